//! Answering for a link from the project's copy of it.

use std::sync::Mutex;

use super::{Copied, MARKER, Note, Stem};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::json;
use crate::base::panics::lock;
use crate::base::project::Project;
use crate::base::remote::{DriveFile, Link, Remote, RemoteSheet, Tab};

/// With the [`MARKER`], a copy is read in place of its link. Without it, only when the link cannot be read. Either way
/// there is a warning.
pub struct StandIn<'a> {
    project: &'a Project,
    remote: &'a dyn Remote,
    covers_failures: bool,
    warnings: Mutex<Vec<Diagnostic>>,
}

impl<'a> StandIn<'a> {
    pub fn new(project: &'a Project, remote: &'a dyn Remote) -> Self {
        Self { project, remote, covers_failures: true, warnings: Mutex::default() }
    }

    /// Says whether a copy may stand in for a link that cannot be read.
    pub fn covering_failures(self, covers_failures: bool) -> Self {
        Self { covers_failures, ..self }
    }

    fn answer<T: Copied>(&self, stem: &Stem, fetch: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        let note_path = stem.note();
        if self.project.get(&note_path).is_none() {
            return fetch();
        }
        let hint = if self.project.get(MARKER).is_some() {
            format!("Delete {MARKER} to follow the link again.")
        } else {
            match fetch() {
                Err(fault) if self.covers_failures => fault.message,
                fetched => return fetched,
            }
        };
        let note = json::parse(&self.project.read(&note_path)?, &note_path)?;
        let note: Note = serde_json::from_value(note).map_err(|error| damaged(&note_path, &error))?;
        let path = stem.rows(&note);
        let message = format!("{} was not read: its copy {path} was, which lacks any later edits.", note.name);
        lock(&self.warnings).push(Diagnostic::new(Code::SheetStale, message).hint(hint));
        T::from_copy(note, self.project.read(&path)?).map_err(|error| damaged(&path, &error))
    }
}

impl Remote for StandIn<'_> {
    fn sheet(&self, source: &str, tab: Option<&Tab>) -> Result<RemoteSheet, Diagnostic> {
        self.answer(&Stem::of_sheet(source, tab), || self.remote.sheet(source, tab))
    }

    fn file(&self, link: &Link) -> Result<Content, Diagnostic> {
        self.answer(&Stem::of_file(link), || self.remote.file(link))
    }

    fn files(&self, links: &[Link]) -> Vec<Result<Option<Content>, Diagnostic>> {
        self.remote.files(links)
    }

    fn drive_folder(&self, folder: &str) -> Result<Vec<DriveFile>, Diagnostic> {
        self.remote.drive_folder(folder)
    }

    fn folders_hash(&self) -> Hash {
        self.remote.folders_hash()
    }

    fn take_warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.remote.take_warnings();
        warnings.append(&mut lock(&self.warnings));
        warnings
    }
}

fn damaged(path: &str, error: &dyn std::error::Error) -> Diagnostic {
    Diagnostic::new(Code::FileUnreadable, format!("The copy of a linked sheet cannot be read: {error}."))
        .hint("Download the project again, or delete the folder linked-sheets to follow the links.")
        .in_file(path)
}
