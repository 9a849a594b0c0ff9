//! The store's folder, and how much room is left in it.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use super::{Error, Result, Store};

/// Room for small writes, such as a job's failure or a deletion, when blobs get no more.
const RESERVE_BYTES: u64 = 24 << 20;

#[derive(Clone)]
pub(super) struct Folder(pub PathBuf);

impl Folder {
    pub fn database(&self) -> PathBuf {
        self.0.join("deckpress.db")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("deckpress.db-wal")
    }

    /// Refuses a bulk write that would leave too little disk to fold the log into the database. Without that, the log
    /// could never be emptied, and not even a deletion could be written.
    pub fn ensure_log_can_grow(&self) -> Result<()> {
        self.ensure_free(size(self.log()) + RESERVE_BYTES)
    }

    fn ensure_free(&self, bytes: u64) -> Result<()> {
        if fs4::available_space(&self.0)? < bytes { Err(Error::Full) } else { Ok(()) }
    }
}

fn size(file: PathBuf) -> u64 {
    fs::metadata(file).map_or(0, |file| file.len())
}

impl Store {
    /// Refuses new work of about this size when it would leave too little disk for the work already accepted.
    pub(crate) fn ensure_room(&self, bytes: u64) -> Result<()> {
        self.0.folder.ensure_free(self.0.min_free_bytes.saturating_add(bytes))
    }

    /// The bytes that the database and its log take.
    pub fn size_on_disk(&self) -> u64 {
        size(self.0.folder.database()) + size(self.0.folder.log())
    }

    /// A file with no name on the store's disk. The system's temporary folder may be memory.
    pub(crate) fn scratch_file(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.0.folder.0)
    }
}
