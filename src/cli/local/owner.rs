//! Which project an output folder belongs to.

use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Folder;
use crate::base::content::Hash;
use crate::base::project::Project;
use crate::data::items::UIDS_FILE;

const FILES_NOTED: usize = 16;

/// Both folders can be moved, so a project is known in three ways.
#[derive(Clone, Serialize, Deserialize)]
pub struct Owner {
    /// The way from the output folder to the project. It stays when both are moved or copied together.
    way: String,
    /// Of the project's whole path, which stays when only the outputs are moved. A hash, as outputs are handed round.
    place: Hash,
    /// Of some of its files, for when only the project is moved. Not all of them are edited between two renders.
    files: Vec<Hash>,
}

impl Owner {
    /// `output` must exist.
    pub fn new(folder: &Folder, project: &Project, output: &Path) -> io::Result<Self> {
        let output = output.canonicalize()?;
        let shared = output.components().zip(folder.root.components()).take_while(|(one, other)| one == other).count();
        let up = output.components().skip(shared).map(|_| Component::ParentDir);
        let way: PathBuf = up.chain(folder.root.components().skip(shared)).collect();
        let sources = project.files().filter(|(path, _)| *path != UIDS_FILE);
        let mut files: Vec<Hash> = sources.map(|(_, file)| file.hash).collect();
        // The lowest hashes, so that the choice changes little when files come and go.
        files.sort_by_key(|hash| hash.0);
        files.truncate(FILES_NOTED);
        Ok(Self {
            way: way.iter().map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/"),
            place: Hash::of(folder.root.as_os_str().as_encoded_bytes()),
            files,
        })
    }

    /// Whether this is the project that wrote to `output` as `earlier`. A copy is not, while the original is there.
    pub fn is(&self, earlier: &Self, output: &Path) -> bool {
        let shares_a_file = self.files.iter().any(|file| earlier.files.contains(file));
        self.way == earlier.way || self.place == earlier.place || (shares_a_file && earlier.find(output).is_none())
    }

    /// The folder in which the project was, if that is still there.
    pub fn find(&self, output: &Path) -> Option<PathBuf> {
        output.join(&self.way).canonicalize().ok()
    }
}
