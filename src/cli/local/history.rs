//! What a folder remembers: the items' uids, snapshots, and what it has pushed. These are kept with the project,
//! because they cannot be made again as the outputs can.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::{Folder, STATE_FOLDER, if_present, replace_file, unreadable, unwritable};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::project::{Project, hash_of};
use crate::pipeline::Past;

const IDS_FILE: &str = "ids.json";

/// A stored project's files, by path.
pub type Pushed = BTreeMap<String, Hash>;

/// Of every file but the one that a render itself writes.
pub fn inputs_hash(project: &Project) -> Hash {
    hash_of(project.files().filter(|&(path, _)| path != IDS_FILE))
}

impl Folder {
    pub fn past(&self, changed_since: Option<&str>) -> Result<Past, Diagnostic> {
        let printed = changed_since.map(|name| self.snapshot(name)).transpose()?;
        Ok(Past { uids: Some(self.uids()?.into()), printed: printed.map(Into::into) })
    }

    fn uids(&self) -> Result<Vec<u8>, Diagnostic> {
        let file = self.shown.join(IDS_FILE);
        Ok(if_present(fs::read(&file)).map_err(|error| unreadable(&file, error))?.unwrap_or_default())
    }

    pub fn keep_uids(&self, uids: &[u8]) -> Result<(), Diagnostic> {
        if self.uids()? == uids {
            return Ok(());
        }
        replace_file(&self.root.join(IDS_FILE), uids).map_err(|error| {
            let file = self.shown.join(IDS_FILE);
            Diagnostic::new(Code::UidsNotKept, format!("{} cannot be written: {error}.", file.display()))
                .hint("Until it can, new items may get other uids at each render.")
        })
    }

    fn snapshots(&self) -> PathBuf {
        self.shown.join(STATE_FOLDER).join("snapshots")
    }

    fn snapshot(&self, name: &str) -> Result<Vec<u8>, Diagnostic> {
        let file = self.snapshots().join(name);
        if_present(fs::read(&file)).map_err(|error| unreadable(&file, error))?.ok_or_else(|| {
            let entries = fs::read_dir(self.snapshots()).into_iter().flatten().flatten();
            let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            names.sort();
            Diagnostic::new(Code::SnapshotUnknown, format!("The project has no snapshot {}.", quoted(name)))
                .hint(format!("Take it when you print, with --snapshot {name}."))
                .suggest(name, names)
        })
    }

    pub fn keep_snapshot(&self, name: &str, pieces: &[u8]) -> Result<(), Diagnostic> {
        let file = self.snapshots().join(name);
        replace_file(&file, pieces).map_err(|error| unwritable(&file, error))
    }

    fn push_note(&self, stored: Hash) -> PathBuf {
        self.shown.join(STATE_FOLDER).join("pushed").join(format!("{stored:.16}.json"))
    }

    /// What this folder last left in a stored project. Nothing, if it cannot tell.
    pub fn pushed(&self, stored: Hash) -> Pushed {
        let note = fs::read(self.push_note(stored)).ok();
        note.and_then(|note| serde_json::from_slice(&note).ok()).unwrap_or_default()
    }

    /// A folder that cannot be written can still be pushed. Its next push then needs `--force`.
    pub fn keep_pushed(&self, stored: Hash, files: &Pushed) {
        replace_file(&self.push_note(stored), serde_json::json!(files).to_string().as_bytes()).ok();
    }
}
