//! Opening and migrating the store, and handing out its connections.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use sqlx::SqlSafeStr as _;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use tokio::sync::watch;
use tokio::time::timeout;

use super::connection::{Backend, Db, Options, Transaction};
use super::error::{OpenError, Result};
use super::files;
use super::pools::{Connections, read_turns};
use super::timeout::{STORE_TIMEOUT, with_timeout};

const MIGRATIONS: [(&str, &str); 13] = [
    ("initial", include_str!("../../../../migrations/1_initial.sql")),
    ("instances", include_str!("../../../../migrations/2_instances.sql")),
    ("guard", include_str!("../../../../migrations/3_guard.sql")),
    ("log", include_str!("../../../../migrations/4_log.sql")),
    ("fleet", include_str!("../../../../migrations/5_fleet.sql")),
    ("seals", include_str!("../../../../migrations/6_seals.sql")),
    ("allowances", include_str!("../../../../migrations/7_allowances.sql")),
    ("approvals", include_str!("../../../../migrations/8_approvals.sql")),
    ("uploads", include_str!("../../../../migrations/9_uploads.sql")),
    ("identities", include_str!("../../../../migrations/10_identities.sql")),
    ("audit_details", include_str!("../../../../migrations/11_audit_details.sql")),
    ("contents", include_str!("../../../../migrations/12_contents.sql")),
    ("looks", include_str!("../../../../migrations/13_looks.sql")),
];

pub enum Location {
    /// A folder for SQLite.
    Folder(PathBuf),
    PostgreSql(String),
}

/// For a store that is only inspected, whose tables may be those of an earlier release.
pub async fn has_migration(db: &mut Db, name: &str) -> Result<bool> {
    sql!("SELECT version FROM _sqlx_migrations WHERE description = $1", name).exists(db).await
}

#[derive(Clone)]
pub struct Store(Arc<Connections>);

/// It leaves out the URL, which can hold a password.
impl fmt::Debug for Store {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Store").finish_non_exhaustive()
    }
}

impl Store {
    /// Connects, and creates or upgrades the tables. A folder is made if need be.
    pub async fn open(location: &Location) -> Result<Self, OpenError> {
        Self::connect(location, files::database_in).await?.migrate().await
    }

    /// Connects to a store that exists, and upgrades its tables.
    pub async fn open_existing(location: &Location) -> Result<Self, OpenError> {
        Self::inspect(location).await?.migrate().await
    }

    /// Connects to a store that exists, and leaves it as it is.
    pub async fn inspect(location: &Location) -> Result<Self, OpenError> {
        let store = Self::connect(location, |folder| folder.join(files::DATABASE).canonicalize()).await?;
        read_turns(&store.0.pools().readers).await.map_err(OpenError::NoStore)?;
        Ok(store)
    }

    async fn connect(
        location: &Location,
        database_in: impl FnOnce(&Path) -> io::Result<PathBuf>,
    ) -> Result<Self, OpenError> {
        let options = match location {
            Location::Folder(folder) => {
                Options::sqlite(&database_in(folder).map_err(|cause| OpenError::Folder(folder.clone(), cause))?)
            }
            Location::PostgreSql(url) if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                Options::postgres(url).map_err(OpenError::Connect)?
            }
            Location::PostgreSql(_) => return Err(OpenError::NotPostgreSql),
        };
        // A pool would go on trying, and then report a timeout in place of the cause.
        let first = timeout(STORE_TIMEOUT, async { options.connect().await?.close().await }).await;
        first.unwrap_or_else(|late| Err(io::Error::from(late).into())).map_err(OpenError::Connect)?;
        Ok(Self(Arc::new(Connections::new(options))))
    }

    async fn migrate(self) -> Result<Self, OpenError> {
        let migrations = MIGRATIONS.into_iter().zip(1..).map(|((name, sql), version)| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        let migrator = Migrator::with_migrations(migrations.collect());
        let writers = self.0.pools().writers.clone();
        let migrate = async {
            let writers = match writers {
                Backend::Postgres(writers) => return migrator.run(&writers).await,
                Backend::Sqlite(writers) => writers,
            };
            // The migrator keeps other processes out of PostgreSQL, but not out of SQLite.
            let mut transaction = writers.begin_with("BEGIN IMMEDIATE").await?;
            migrator.run(&mut *transaction).await?;
            Ok(transaction.commit().await?)
        };
        migrate.await.map_err(OpenError::Migrate)?;
        Ok(self)
    }

    /// Waits for calls in progress. SQLite then folds its write-ahead log into the one file.
    pub async fn close(&self) {
        // A database that does not answer must not keep the program from ending.
        let _ = timeout(STORE_TIMEOUT, self.0.pools().close()).await;
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    pub(crate) async fn run_watchdog(self) {
        self.0.run_watchdog().await;
    }

    /// Changes soon after any node commits a transaction that began with [`begin`](Self::begin).
    pub(crate) fn writes(&self) -> watch::Receiver<i64> {
        self.0.writes()
    }

    /// A connection for reading. Drop it before any slow work, and before taking another.
    pub(crate) async fn read(&self) -> Result<Box<Db>> {
        with_timeout(self.0.pools().readers.acquire()).await
    }

    /// For the quick reads that a decision waits for.
    pub(crate) async fn read_to_decide(&self) -> Result<Box<Db>> {
        with_timeout(self.0.pools().deciders.acquire()).await
    }

    /// For a single statement that depends on nothing else in the store.
    pub(crate) async fn write_alone(&self) -> Result<Box<Db>> {
        with_timeout(self.0.pools().writers.acquire()).await
    }

    /// For statements that lock the rows which they depend on. Commit it through [`with_timeout`].
    pub(crate) async fn begin_alone(&self) -> Result<Transaction> {
        with_timeout(self.0.pools().writers.begin()).await
    }

    /// No other such transaction runs until this one ends, in any process. Dropping it undoes it.
    pub(crate) async fn begin(&self) -> Result<Transaction> {
        let mut transaction = self.begin_alone().await?;
        sql!("UPDATE write_lock SET turns = turns + 1").run(&mut transaction).await?;
        Ok(transaction)
    }
}
