//! One throwaway PostgreSQL for all tests. It listens on a socket in a private folder, and on no port.

use std::io::{BufRead as _, BufReader};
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
/// this waits for its standard input to close, which happens however the tests end.
const KEEPER: &str = r#"
    trap '"$0/pg_ctl" stop -s -m immediate -D "$1/data"; rm -rf "$1"' EXIT
    "$0/initdb" -D "$1/data" -U tests -A trust -E UTF8 --no-locale --no-sync >/dev/null || exit
    options="-k '$1' -p 5432 -c listen_addresses= -c fsync=off -c max_connections=1000"
    "$0/pg_ctl" start -s -w -D "$1/data" -l "$1/log" -o "$options" || exit
    echo ready
    read -r _
"#;

static CLUSTER: LazyLock<(PathBuf, Child)> = LazyLock::new(|| {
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
    let mut keeper = keeper.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(keeper.stdout.take().unwrap()).lines().next();
    assert!(said.is_some_and(|line| line.unwrap() == "ready"), "PostgreSQL did not start");
    (folder, keeper)
});

fn programs() -> Option<PathBuf> {
    let on_path: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
    let configured = Command::new("pg_config").arg("--bindir").output().ok();
    let configured = configured.map(|output| String::from_utf8_lossy(&output.stdout).trim().into());
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders = on_path.into_iter().chain(configured).chain(debian.map(|version| version.path().join("bin")));
    folders.find(|folder| folder.join("initdb").is_file())
}

/// The URL of a new, empty database.
pub async fn database() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let url = |name: &str| format!("postgres://tests@localhost:5432/{name}?host={}", CLUSTER.0.display());
    let name = format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed));
    let mut connection = AnyConnection::connect(&url("postgres")).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut connection).await.unwrap();
    url(&name)
}
