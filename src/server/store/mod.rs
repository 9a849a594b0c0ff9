//! One SQLite file that holds everything, and all the SQL that reaches it.
//!
//! File contents are blobs, named by hash and kept once. Projects, jobs, outputs and campaigns are rows that refer to
//! them, and the collector takes the blobs that no row does. So a blob is written through a [`Lease`], which keeps it
//! until its row is there. There is one writing connection and a pool of readers. Blobs are written in the background
//! and do not wait for the disk: the [`Store::write`] that promises something to a caller makes them durable too.

mod blobs;
mod callbacks;
mod collect;
mod columns;
mod condition;
mod disk;
mod download;
mod fetched;
mod find;
mod history;
mod hooks;
mod jobs;
mod last_read;
mod lease;
mod names;
mod open;
mod outputs;
pub mod play;
mod projects;
mod queue;
mod readings;
mod refusal;
mod revisions;
mod sessions;
mod snapshots;
mod succession;
mod thinning;
mod trash;
mod versions;
mod writer;

use std::fs::File;
use std::io;
use std::sync::Arc;

use sqlx::{Sqlite, SqlitePool};
use tokio::runtime::Handle;

pub use self::blobs::{Blob, BlobWriter};
pub use self::callbacks::DueCallback;
pub use self::columns::Time;
pub use self::condition::{Condition, is_listed};
pub use self::download::Download;
pub use self::fetched::FetchCache;
pub use self::history::{Sheets, Version, VersionId};
pub use self::hooks::HookCall;
pub use self::jobs::{CallbackStatus, Cause, Job, JobFile, Progress, Request, Status};
pub use self::last_read::{LinkState, Reach, Scope};
pub use self::lease::Lease;
pub use self::outputs::{Outputs, Publisher};
pub use self::projects::{Polled, ProjectSummary};
pub use self::queue::{Admission, Claim, Ending, NewJob, Success};
pub use self::readings::Reading;
pub use self::refusal::Refusal;
pub use self::revisions::FileChange;
pub use self::snapshots::Snapshot;
pub use self::trash::TrashedProject;
pub use self::versions::{Files, pin, unpin};

pub type Transaction = sqlx::Transaction<'static, Sqlite>;
pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the disk is full, or nearly so (store.min_free_bytes)")]
    Full,
    #[error("another server is using it")]
    Locked,
    #[error("a newer release of Deckpress wrote it")]
    Newer,
    #[error("{0}")]
    Failed(String),
    #[error("{}", .0.diagnostic().message)]
    Refused(Refusal),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        const SQLITE_FULL: &str = "13";
        match error.as_database_error().and_then(|error| error.code()) {
            Some(code) if code == SQLITE_FULL => Self::Full,
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::Full,
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Full => io::ErrorKind::StorageFull,
            _ => io::ErrorKind::Other,
        };
        Self::new(kind, error)
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    folder: disk::Folder,
    min_free_bytes: u64,
    readers: SqlitePool,
    writer: SqlitePool,
    blob_queue: writer::Queue,
    memory: blobs::Memory,
    pins: Arc<lease::Pins>,
    /// Held by the one collector at work.
    collecting: tokio::sync::Mutex<()>,
    /// Render threads are outside the runtime, and reach the database through this.
    runtime: Handle,
    /// Keeps a second server off the folder.
    lock: File,
}

impl Store {
    pub fn readers(&self) -> &SqlitePool {
        &self.0.readers
    }

    /// Takes the one writer. When the commit returns, it and all commits before it are on disk.
    pub async fn write(&self) -> Result<Transaction> {
        Ok(self.0.writer.begin_with("PRAGMA synchronous = FULL; BEGIN IMMEDIATE").await?)
    }

    /// For what nobody has been promised yet. A power cut may undo it, until the next [`Store::write`] commits.
    async fn write_unsynced(&self) -> Result<Transaction> {
        writer::begin_unsynced(&self.0.writer).await
    }

    /// Runs a query from a thread outside the runtime.
    fn block_on<T>(&self, query: impl Future<Output = Result<T>>) -> io::Result<T> {
        Ok(self.0.runtime.block_on(query)?)
    }
}

/// Milliseconds since 1970.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// 128 secure random bits, in hex.
pub fn new_id() -> String {
    format!("{:032x}", rand::random::<u128>())
}
