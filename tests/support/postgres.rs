//! A throwaway PostgreSQL, which most tests share. It listens on a socket in a private folder, and on no port.

use std::io::{BufRead as _, BufReader, Write as _};
use std::os::unix::fs::{MetadataExt as _, chown};
use std::os::unix::process::CommandExt as _;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs};

use sqlx::{AnyConnection, AssertSqlSafe, Connection as _};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

/// `$0` is the folder of PostgreSQL's programs, and `$1` the cluster's. Nothing is dropped when a test binary ends, so
/// this takes orders from its standard input until that closes, which happens however the tests end.
const KEEPER: &str = r#"
    trap '"$0/pg_ctl" stop -s -m immediate -D "$1/data"; rm -rf "$1"' EXIT
    "$0/initdb" -D "$1/data" -U tests -A trust -E UTF8 --no-locale --no-sync >/dev/null || exit
    options="-k '$1' -p 5432 -c listen_addresses= -c fsync=off -c max_connections=1000"
    while read -r order; do
        "$0/pg_ctl" "$order" -s -w -m immediate -D "$1/data" -l "$1/log" -o "$options" </dev/null || exit
        echo done
    done
"#;

static SHARED: LazyLock<Cluster> = LazyLock::new(Cluster::start);

pub struct Cluster {
    folder: PathBuf,
    keeper: Child,
}

impl Cluster {
    pub fn start() -> Self {
        let programs = programs().expect(
            "these tests start a PostgreSQL of their own, and found no initdb. \
             Install it with `apt install postgresql` or `brew install postgresql`",
        );
        let folder = tempfile::Builder::new().prefix("policy-canvas-pg-").tempdir_in("/tmp").unwrap().keep();
        let mut keeper = Command::new("sh");
        keeper.args(["-c", KEEPER]).args([&programs, &folder]).current_dir("/");
        if fs::metadata(&folder).unwrap().uid() == 0 {
            chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
            keeper.uid(NOBODY).gid(NOBODY);
        }
        // In a process group of its own, Ctrl-C does not keep it from cleaning up.
        let keeper = keeper.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut cluster = Self { folder, keeper };
        cluster.order("start");
        cluster
    }

    /// `start`, or `stop`, which is as sudden as a crash.
    pub fn order(&mut self, order: &str) {
        writeln!(self.keeper.stdin.as_mut().unwrap(), "{order}").unwrap();
        let said = BufReader::new(self.keeper.stdout.as_mut().unwrap()).lines().next();
        assert!(said.is_some_and(|line| line.unwrap() == "done"), "PostgreSQL did not {order}");
    }

    /// The URL of a new, empty database.
    pub async fn database(&self) -> String {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        sqlx::any::install_default_drivers();
        let url = |name: &str| format!("postgres://tests@localhost:5432/{name}?host={}", self.folder.display());
        let name = format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let mut connection = AnyConnection::connect(&url("postgres")).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut connection).await.unwrap();
        url(&name)
    }
}

fn programs() -> Option<PathBuf> {
    let on_path: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
    let configured = Command::new("pg_config").arg("--bindir").output().ok();
    let configured = configured.map(|output| String::from_utf8_lossy(&output.stdout).trim().into());
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders = on_path.into_iter().chain(configured).chain(debian.map(|version| version.path().join("bin")));
    folders.find(|folder| folder.join("initdb").is_file())
}

pub async fn database() -> String {
    SHARED.database().await
}
