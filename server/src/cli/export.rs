//! `export`: writes documents in another format.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::bundle;
use super::documents::{self, Docs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    docs: Docs,
    /// The format to write
    #[arg(long)]
    to: Format,
    /// A folder for rego, and a file for the other formats
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// An OPA bundle
    Rego,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let documents = args.docs.load()?;
    match args.to {
        Format::Rego => bundle::write(&codegen::rego::bundle(&documents::policies(&documents)?), &args.out)?,
    }
    Ok(ExitCode::SUCCESS)
}
