//! Making copies of what a run reads by link.

use std::collections::BTreeMap;
use std::sync::Mutex;

use bytes::Bytes;

use super::{Copied, MARKER, MARKER_TEXT, Stem, not_copied};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::Diagnostic;
use crate::base::panics::lock;
use crate::base::remote::{DriveFile, Link, Remote, RemoteSheet, Tab};

pub struct Recorder<'a> {
    remote: &'a dyn Remote,
    files: Mutex<BTreeMap<String, Bytes>>,
}

impl<'a> Recorder<'a> {
    pub fn new(remote: &'a dyn Remote) -> Self {
        Self { remote, files: Mutex::default() }
    }

    /// The copies by path, with the [`MARKER`] if there are any.
    pub fn into_files(self) -> BTreeMap<String, Bytes> {
        std::mem::take(&mut lock(&self.files))
    }

    fn keep(&self, stem: &Stem, name: &str, answer: &impl Copied) -> Result<(), Diagnostic> {
        let (note, bytes) = answer.to_copy(name)?;
        let written = serde_json::to_vec_pretty(&note).map_err(|error| not_copied(name, &error))?;
        let mut files = lock(&self.files);
        files.insert(stem.rows(&note), bytes);
        files.insert(stem.note(), written.into());
        files.insert(MARKER.into(), MARKER_TEXT.into());
        Ok(())
    }
}

impl Remote for Recorder<'_> {
    fn sheet(&self, source: &str, tab: Option<&Tab>) -> Result<RemoteSheet, Diagnostic> {
        let sheet = self.remote.sheet(source, tab)?;
        self.keep(&Stem::of_sheet(source, tab), source, &sheet)?;
        Ok(sheet)
    }

    fn file(&self, link: &Link) -> Result<Content, Diagnostic> {
        let content = self.remote.file(link)?;
        self.keep(&Stem::of_file(link), link.text(), &content)?;
        Ok(content)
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
        self.remote.take_warnings()
    }
}
