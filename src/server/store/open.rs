//! Opening, closing and copying the database.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteAutoVacuum, SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use sqlx::{ConnectOptions, Connection};
use tokio::runtime::Handle;

use super::disk::Folder;
use super::{Error, Result, Shared, Store, blobs, writer};
use crate::server::settings::StoreSettings;

const READERS: u32 = 8;
/// 384 MiB. Past this the writer itself folds what is left of the log into the database, and starts the log anew.
const MOST_LOG_PAGES: &str = "6144";

static MIGRATIONS: Migrator = sqlx::migrate!();

impl Store {
    /// Makes the store if there is none, and brings an older one up to date.
    pub async fn open(settings: &StoreSettings) -> Result<Self> {
        let folder = Folder(settings.data.clone());
        create_private_folder(&folder.0)?;
        let lock = File::create(folder.0.join("deckpress.lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Locked,
            TryLockError::Error(error) => error.into(),
        })?;
        if folder.database().exists() {
            refuse_newer(&folder).await?;
        } else {
            create_private_file(&folder.database())?;
        }

        let writing = options(&folder)
            .page_size(65536)
            .auto_vacuum(SqliteAutoVacuum::Incremental)
            .journal_mode(SqliteJournalMode::Wal)
            .pragma("wal_autocheckpoint", MOST_LOG_PAGES)
            // In KiB. A batch of chunks must fit, or SQLite writes its pages twice.
            .pragma("cache_size", "-12288");
        let writer = pool(1).connect_with(writing).await?;
        MIGRATIONS.run(&writer).await.map_err(|error| Error::Failed(error.to_string()))?;
        let reading = options(&folder).pragma("query_only", "ON");
        let readers = pool(READERS).min_connections(2).connect_with(reading).await?;

        let store = Self(Arc::new(Shared {
            blob_queue: writer::Queue::start(writer.clone(), folder.clone()),
            memory: blobs::memory(),
            pins: Arc::default(),
            collecting: Default::default(),
            runtime: Handle::current(),
            min_free_bytes: settings.min_free_bytes,
            folder,
            readers,
            writer,
            lock,
        }));
        store.begin_histories().await?;
        Ok(store)
    }

    /// Leaves the database as one file, free for the next server.
    pub async fn close(&self) -> Result<()> {
        self.0.readers.close().await;
        self.0.writer.close().await;
        Ok(self.0.lock.unlock()?)
    }

    /// Copies the store in `folder`, which may be in use, to the new file `to`.
    pub async fn backup(folder: &Path, to: &Path) -> Result<()> {
        let folder = Folder(folder.into());
        if !folder.database().exists() {
            return Err(Error::Failed(format!("there is no store in {}", folder.0.display())));
        }
        if to.exists() {
            return Err(Error::Failed(format!("{} exists already", to.display())));
        }
        // The copy gets its name only when it is whole.
        let to = std::path::absolute(to)?;
        let copy = tempfile::NamedTempFile::new_in(to.parent().unwrap_or(&to))?;
        let mut source = options(&folder).read_only(true).connect().await?;
        sqlx::query("VACUUM INTO ?").bind(copy.path().to_string_lossy().as_ref()).execute(&mut source).await?;
        source.close().await?;
        copy.as_file().sync_all()?;
        copy.persist_noclobber(to).map_err(|failure| failure.error)?;
        Ok(())
    }
}

pub(super) fn options(folder: &Folder) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(folder.database())
        .busy_timeout(Duration::from_secs(30))
        .pragma("temp_store", "MEMORY")
        // On macOS a plain fsync leaves the writes in the drive's cache. Elsewhere this changes nothing.
        .pragma("fullfsync", "ON")
        .disable_statement_logging()
}

fn pool(connections: u32) -> SqlitePoolOptions {
    SqlitePoolOptions::new()
        .max_connections(connections)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
        .acquire_timeout(Duration::from_secs(300))
}

/// The store holds webhook secrets and unpublished games.
fn create_private_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// The folder may have been there, and open to all. SQLite gives its log the permissions of this file.
fn create_private_file(file: &Path) -> std::io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(file).map(drop)
}

/// Looks through a connection that cannot write, since merely opening the writer changes the file.
async fn refuse_newer(folder: &Folder) -> Result<()> {
    let mut connection = options(folder).read_only(true).connect().await?;
    // A first start that was cut short has no such table. Any other failure shows again when the writer opens.
    let applied = sqlx::query_scalar("SELECT version FROM _sqlx_migrations").fetch_all(&mut connection).await;
    connection.close().await?;
    let applied: Vec<i64> = applied.unwrap_or_default();
    let knows_all = applied.into_iter().all(|version| MIGRATIONS.version_exists(version));
    if knows_all { Ok(()) } else { Err(Error::Newer) }
}
