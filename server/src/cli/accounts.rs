//! `user` and `token`: accounts without the pages. They work beside a running server too.

use std::io::{self, BufRead as _, Write as _};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use service::{Caller, Mode};
use wire::Role;

use super::{input, store};

#[derive(clap::Subcommand)]
pub enum User {
    /// Create an account
    Add {
        name: String,
        /// author, reviewer, admin, operator or agent. Repeat it for several
        #[arg(long = "role", value_name = "ROLE", required = true, value_delimiter = ',')]
        roles: Vec<Role>,
        /// Read the password from the first line of standard input. An agent needs none
        #[arg(long)]
        password_stdin: bool,
        #[command(flatten)]
        store: store::Args,
    },
    /// Set an account's password, and end its sign-ins
    Password {
        name: String,
        /// Read the password from the first line of standard input
        #[arg(long, required = true)]
        password_stdin: bool,
        #[command(flatten)]
        store: store::Args,
    },
}

#[derive(clap::Subcommand)]
pub enum Token {
    /// Print a new API token for an account. It cannot be shown again
    Add {
        name: String,
        /// What the token is for, as the admin page lists it
        #[arg(long, default_value = "Made on the command line")]
        label: String,
        #[command(flatten)]
        store: store::Args,
    },
}

pub fn user(command: User) -> Result<ExitCode> {
    let caller = Caller::command_line();
    match command {
        User::Add { name, roles, password_stdin, store } => {
            ensure!(password_stdin || roles.contains(&Role::Agent), "a person needs a password: add --password-stdin");
            let password = password_stdin.then(read_password).transpose()?;
            store::run(store, Mode::Normal, async |service| {
                let account = service.create_account(&caller, name, roles.into_iter().collect(), password).await?;
                Ok(writeln!(io::stderr(), "Created the account {}.", account.name)?)
            })
        }
        User::Password { name, store, .. } => {
            let password = read_password()?;
            store::run(store, Mode::Normal, async |service| {
                let account = service.find_account(&caller, &name).await?;
                service.reset_password(&caller, account.id, password).await?;
                Ok(writeln!(io::stderr(), "Set the password of {}.", account.name)?)
            })
        }
    }
}

pub fn token(Token::Add { name, label, store }: Token) -> Result<ExitCode> {
    let caller = Caller::command_line();
    store::run(store, Mode::Normal, async |service| {
        let account = service.find_account(&caller, &name).await?;
        ensure!(!account.disabled, "the account {} is disabled, so a token for it would not work", account.name);
        Ok(writeln!(io::stdout(), "{}", service.create_token(&caller, account.id, label).await?)?)
    })
}

fn read_password() -> Result<String> {
    let line = input::open(Path::new("-"))?.lines().next().transpose();
    Ok(line.context("cannot read the password from standard input")?.unwrap_or_default())
}
