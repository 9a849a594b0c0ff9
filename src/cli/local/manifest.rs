//! The list that an output folder keeps of the files that Deckpress put there.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::owner::Owner;
use super::{file_content, replace_file};
use crate::base::content::Hash;
use crate::base::project::{OUTPUT_LIST, clean_path, listed_outputs};

/// While outputs are being replaced, a path has two records. Its stamp tells which of them is true.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    /// `None` while outputs are being replaced.
    pub basis: Option<Basis>,
    pub records: Vec<Record>,
    /// A list that names none is taken over by the next project to render here.
    pub owner: Option<Owner>,
}

/// The game that the outputs show, whatever their kinds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Basis {
    /// Of the files, the sheets and the options that choose or change cards.
    pub inputs: Hash,
    /// Of the faces, which may show fetched art. `None` if none was drawn.
    pub looks: Option<Hash>,
}

impl Basis {
    /// The basis of both renders, if they show the same game.
    pub fn shared_with(self, earlier: Self) -> Option<Self> {
        let look_alike = self.looks.zip(earlier.looks).is_none_or(|(new, old)| new == old);
        (self.inputs == earlier.inputs && look_alike).then_some(Self { looks: self.looks.or(earlier.looks), ..self })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub path: String,
    /// What a later render can reuse the file under.
    pub key: Option<Hash>,
    pub hash: Hash,
    pub stamp: Stamp,
}

/// Tells without reading a file that nobody has changed it.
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

    /// Copying or syncing a folder gives its files other times, though nobody has edited them.
    pub fn renew_stamp(&mut self, folder: &Path) {
        let file = folder.join(&self.path);
        let Ok(stamp) = Stamp::of(&file) else { return };
        if stamp != self.stamp && file_content(&file).is_ok_and(|content| content.hash == self.hash) {
            self.stamp = stamp;
        }
    }
}

impl Manifest {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(OUTPUT_LIST)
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
        fs::File::open(Self::path(folder)).into_iter().flat_map(listed_outputs).map(|path| folder.join(path))
    }
}
