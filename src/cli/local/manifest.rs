//! The list that an output folder keeps of the files that Deckpress put there.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{STATE_FOLDER, replace_file};
use crate::content::Hash;
use crate::project::clean_path;

/// While outputs are being replaced, a path has two records. Its stamp tells which of them is true.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    pub records: Vec<Record>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub path: String,
    /// What a later render can reuse the file under.
    pub key: Option<Hash>,
    pub stamp: Stamp,
}

/// Tells whether somebody has changed a file since it was written.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    bytes: u64,
    modified: SystemTime,
}

impl Stamp {
    pub fn of(file: &Path) -> io::Result<Self> {
        let metadata = file.symlink_metadata()?;
        Ok(Self { bytes: metadata.len(), modified: metadata.modified()? })
    }
}

impl Record {
    pub fn is_intact(&self, folder: &Path) -> bool {
        Stamp::of(&folder.join(&self.path)).is_ok_and(|stamp| stamp == self.stamp)
    }
}

impl Manifest {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(STATE_FOLDER).join("outputs.json")
    }

    /// A missing or damaged list claims no file, so nothing is removed on its word.
    pub fn read(folder: &Path) -> Self {
        let read = || serde_json::from_slice::<Self>(&fs::read(Self::path(folder)).ok()?).ok();
        let mut manifest = read().unwrap_or_default();
        manifest.records.retain(|record| clean_path(&record.path).is_ok());
        manifest
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        replace_file(&Self::path(folder), &serde_json::to_vec(self)?)
    }

    /// The outputs in `folder`, if it is an output folder.
    pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
        Self::read(folder).records.into_iter().map(|record| folder.join(record.path))
    }
}
