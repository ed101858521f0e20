//! The database. SQLite and PostgreSQL run the same statements, and differ only in how they are opened.

#[macro_use]
mod query;
mod row;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyConnection, AnyPool, ConnectOptions as _, Connection as _, SqlSafeStr as _, Transaction};
use tokio::time::timeout;
use wire::{Page, Result};

use crate::fault;
pub(crate) use query::{Json, Query};

const MIGRATIONS: [(&str, &str); 6] = [
    ("initial", include_str!("../../../../migrations/1_initial.sql")),
    ("instances", include_str!("../../../../migrations/2_instances.sql")),
    ("guard", include_str!("../../../../migrations/3_guard.sql")),
    ("log", include_str!("../../../../migrations/4_log.sql")),
    ("fleet", include_str!("../../../../migrations/5_fleet.sql")),
    ("seals", include_str!("../../../../migrations/6_seals.sql")),
];
const SQLITE_FILE: &str = "policy-canvas.db";
const SQLITE_SETUP: &str = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
/// How long a call waits for the database before it fails.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
pub(crate) const PAGE_ITEMS: u32 = 50;

pub(crate) type Db = AnyConnection;

pub enum Location {
    /// A folder for SQLite. It is made if need be.
    Folder(PathBuf),
    PostgreSql(String),
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot use the data folder {}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error("the database URL must begin with postgres:// or postgresql://")]
    NotPostgreSql,
    #[error("cannot open the database: {0}")]
    Connect(sqlx::Error),
    #[error("cannot bring the database's tables up to date: {0}")]
    Migrate(MigrateError),
}

#[derive(Clone, Debug)]
pub struct Store {
    readers: AnyPool,
    /// SQLite has one writer at a time. With one connection they queue in order, instead of polling for its lock.
    writers: AnyPool,
}

impl Store {
    /// Connects, and creates or upgrades the tables.
    pub async fn open(location: &Location) -> Result<Self, OpenError> {
        sqlx::any::install_default_drivers();
        let pool = AnyPoolOptions::new().acquire_timeout(PATIENCE);
        let (options, pool, writers) = match location {
            Location::Folder(folder) => {
                let options = sqlite_options(folder).map_err(|cause| OpenError::Folder(folder.clone(), cause))?;
                let pool = pool.test_before_acquire(false).after_connect(|db, _| {
                    Box::pin(async move { sqlx::Executor::execute(db, SQLITE_SETUP).await.map(drop) })
                });
                (options, pool, 1)
            }
            Location::PostgreSql(url) if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                (url.parse().map_err(OpenError::Connect)?, pool, 4)
            }
            Location::PostgreSql(_) => return Err(OpenError::NotPostgreSql),
        };
        // A pool would go on trying, and then report a timeout in place of the cause.
        options.connect().await.map_err(OpenError::Connect)?.close().await.map_err(OpenError::Connect)?;
        let store = Self {
            readers: pool.clone().max_connections(8).connect_lazy_with(options.clone()),
            writers: pool.max_connections(writers).connect_lazy_with(options),
        };
        let migrations = MIGRATIONS.into_iter().zip(1..).map(|((name, sql), version)| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        Migrator::with_migrations(migrations.collect()).run(&store.writers).await.map_err(OpenError::Migrate)?;
        Ok(store)
    }

    /// Waits for calls in progress. SQLite then folds its write-ahead log into the one file.
    pub async fn close(&self) {
        // A database that does not answer must not keep the program from ending.
        let _ = timeout(PATIENCE, async { tokio::join!(self.readers.close(), self.writers.close()) }).await;
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.readers.is_closed()
    }

    /// Let go of it before any slow work, and before taking another.
    pub(crate) async fn read(&self) -> Result<PoolConnection<Any>> {
        self.readers.acquire().await.map_err(fault)
    }

    /// For a single statement that depends on nothing else in the store.
    pub(crate) async fn write_alone(&self) -> Result<PoolConnection<Any>> {
        self.writers.acquire().await.map_err(fault)
    }

    /// For statements that lock the rows which they depend on.
    pub(crate) async fn begin_alone(&self) -> Result<Transaction<'static, Any>> {
        self.writers.begin().await.map_err(fault)
    }

    /// No other such transaction runs until this one ends, in any process. Dropping it undoes it.
    pub(crate) async fn begin(&self) -> Result<Transaction<'static, Any>> {
        let mut transaction = self.begin_alone().await?;
        sql!("UPDATE write_lock SET turns = turns + 1").run(&mut transaction).await?;
        Ok(transaction)
    }
}

/// Makes a page of up to `PAGE_ITEMS + 1` rows. The extra one only shows that there are more.
pub(crate) fn page<T, Cursor>(mut items: Vec<T>, cursor: impl Fn(&T) -> Cursor) -> Page<T, Cursor> {
    let more = items.len() > PAGE_ITEMS as usize;
    items.truncate(PAGE_ITEMS as usize);
    Page { next: items.last().filter(|_| more).map(cursor), items }
}

fn sqlite_options(folder: &Path) -> io::Result<AnyConnectOptions> {
    fs::create_dir_all(folder)?;
    let file = folder.canonicalize()?.join(SQLITE_FILE);
    if !file.exists() {
        // A folder with other things in it is not ours to lock. SQLite gives its side files the main file's mode.
        if fs::read_dir(folder)?.next().is_none() {
            keep_to_owner(folder)?;
        }
        fs::File::options().append(true).create(true).open(&file)?;
        keep_to_owner(&file)?;
    }
    let path = file.to_str().ok_or_else(|| io::Error::other("its name is not UTF-8"))?;
    let mut options: AnyConnectOptions = "sqlite:///".parse().map_err(io::Error::other)?;
    options.database_url.set_path(&path.replace('%', "%25"));
    Ok(options)
}

fn keep_to_owner(path: &Path) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt as _;
        fs::Permissions::from_mode(permissions.mode() & 0o700)
    };
    fs::set_permissions(path, permissions)
}
