//! What a folder remembers: the items' uids, snapshots, and what it shares with a server. These are kept with the project,
//! because they cannot be made again as the outputs can.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use bytes::Bytes;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Folder, STATE_FOLDER, if_present, replace_file, unreadable, unwritable};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};
use crate::base::project::{Project, hash_of};
use crate::data::items::{UIDS_FILE, merge_uids};
use crate::pipeline::{Past, SnapshotUpdate, name_and_age};

/// The files that a folder and a stored project have in common, by path.
pub type Shared = BTreeMap<String, Hash>;

/// A stored project as it was at a folder's last push or pull.
#[derive(Serialize, Deserialize)]
pub struct Meeting {
    pub name: String,
    pub updated_at: Timestamp,
}

/// Of every file but the one that a render itself writes.
pub fn inputs_hash(project: &Project) -> Hash {
    hash_of(project.files().filter(|&(path, _)| path != UIDS_FILE))
}

impl Folder {
    pub fn past(&self, changed_since: Option<&str>) -> Result<Past, Diagnostic> {
        let printed = changed_since.map(|name| self.snapshot(name)).transpose()?;
        Ok(Past { uids: Some(self.uids()?), printed: printed.map(Into::into) })
    }

    /// Empty if it has none yet.
    fn uids(&self) -> Result<Bytes, Diagnostic> {
        let file = self.shown.join(UIDS_FILE);
        Ok(if_present(fs::read(&file)).map_err(|error| unreadable(&file, error))?.unwrap_or_default().into())
    }

    /// Its uids together with those that a project has `stored`. `shared` is what the two last had in common.
    pub fn uids_with(&self, stored: &Bytes, shared: &Shared) -> Result<Bytes, Diagnostic> {
        let own = self.uids()?;
        let has_nothing_new = !stored.is_empty() && shared.get(UIDS_FILE) == Some(&Hash::of(&own));
        if has_nothing_new { Ok(stored.clone()) } else { merge_uids(stored, &own) }
    }

    pub fn keep_uids(&self, uids: &[u8]) -> Result<(), Diagnostic> {
        if self.uids()? == uids {
            return Ok(());
        }
        replace_file(&self.root.join(UIDS_FILE), uids).map_err(|error| {
            let file = self.shown.join(UIDS_FILE);
            Diagnostic::new(Code::UidsNotKept, format!("{} cannot be written: {error}.", file.display()))
                .hint("Until it can, new items may get other uids at each render.")
        })
    }

    fn snapshots(&self) -> PathBuf {
        self.shown.join(STATE_FOLDER).join("snapshots")
    }

    fn snapshot_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.snapshots()).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    fn read_snapshot(&self, name: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        let file = self.snapshots().join(name);
        if_present(fs::read(&file)).map_err(|error| unreadable(&file, error))
    }

    fn snapshot(&self, name: &str) -> Result<Vec<u8>, Diagnostic> {
        self.read_snapshot(name)?.ok_or_else(|| {
            let fault =
                Diagnostic::new(Code::SnapshotUnknown, format!("The project has no snapshot {}.", quoted(name)));
            let names = self.snapshot_names();
            match name_and_age(name) {
                (_, 0) => fault.hint(format!("Take it when you print, with --snapshot {name}.")).suggest(name, names),
                _ if names.is_empty() => fault,
                _ => fault.hint(format!("It has {}.", listing(&names))),
            }
        })
    }

    /// `pieces` are those of a render's outcome.
    pub fn take_snapshot(&self, name: &str, pieces: Bytes) -> Result<(), Diagnostic> {
        let write = |name: &str, record: &[u8]| {
            let file = self.snapshots().join(name);
            replace_file(&file, record).map_err(|error| unwritable(&file, error))
        };
        let present = self.read_snapshot(name)?;
        let update = SnapshotUpdate::new(name, pieces, present.as_deref(), |name| self.snapshots().join(name).exists());
        // They are copied, so that an interruption leaves every name in place.
        for (from, to) in &update.moves {
            write(to, &self.snapshot(from)?)?;
        }
        write(name, &update.record)
    }

    fn shared_note(&self, stored: Hash) -> PathBuf {
        self.shown.join(STATE_FOLDER).join("pushed").join(format!("{stored:.16}.json"))
    }

    /// What this folder and a stored project had in common after their last push or pull, if it can tell.
    pub fn shared(&self, stored: Hash) -> Option<Shared> {
        serde_json::from_slice(&fs::read(self.shared_note(stored)).ok()?).ok()
    }

    fn meeting_note(&self, stored: Hash) -> PathBuf {
        self.shared_note(stored).with_extension("met.json")
    }

    pub fn last_meeting(&self, stored: Hash) -> Option<Meeting> {
        serde_json::from_slice(&fs::read(self.meeting_note(stored)).ok()?).ok()
    }

    /// A folder that cannot be written can still be pushed. Its next push then needs `--force`.
    pub fn keep_shared(&self, stored: Hash, meeting: &Meeting, files: &Shared) {
        replace_file(&self.meeting_note(stored), serde_json::json!(meeting).to_string().as_bytes()).ok();
        replace_file(&self.shared_note(stored), serde_json::json!(files).to_string().as_bytes()).ok();
    }
}
