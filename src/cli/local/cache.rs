//! Fetched files, kept in the output folder for the next render.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{FileSource, STATE_FOLDER, file_content, if_present, replace_file};
use crate::base::content::{Content, Hash};
use crate::base::panics::lock;
use crate::fetch::{Cache, Cached};

/// An entry is two files: `KEY` holds the bytes, and `KEY.json` says which bytes its validator is for.
pub struct FolderCache {
    folder: PathBuf,
    used: Mutex<HashSet<PathBuf>>,
}

#[derive(Serialize, Deserialize)]
struct Note {
    hash: Hash,
    validator: String,
}

impl FolderCache {
    pub fn new(output: &Path) -> Self {
        Self { folder: output.join(STATE_FOLDER).join("fetched"), used: Mutex::default() }
    }

    /// Removes the entries that this run did not ask for. One that cannot be removed only takes up room.
    pub fn forget_unused(&self) {
        let used = lock(&self.used);
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for file in files.filter(|file| !used.contains(&file.with_extension(""))) {
            fs::remove_file(file).ok();
        }
    }

    fn file(&self, key: &Hash) -> PathBuf {
        let file = self.folder.join(key.to_string());
        lock(&self.used).insert(file.clone());
        file
    }
}

impl Cache for FolderCache {
    fn get(&self, key: &Hash) -> io::Result<Option<Cached>> {
        let file = self.file(key);
        let note = if_present(fs::read(file.with_extension("json")))?;
        let note = note.and_then(|note| serde_json::from_slice::<Note>(&note).ok());
        let entry = note.zip(if_present(file_content(&file))?).filter(|(note, content)| note.hash == content.hash);
        Ok(entry.map(|(note, content)| Cached { validator: note.validator, content }))
    }

    fn keep(&self, key: &Hash, validator: &str, bytes: Bytes) -> io::Result<Content> {
        let file = self.file(key);
        let note = Note { hash: Hash::of(&bytes), validator: validator.to_owned() };
        replace_file(&file, &bytes)?;
        replace_file(&file.with_extension("json"), &serde_json::to_vec(&note)?)?;
        Ok(Content::new(note.hash, bytes.len() as u64, Arc::new(FileSource(file))))
    }
}
