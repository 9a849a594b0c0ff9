//! Making copies of what a run reads by link.

use std::collections::BTreeMap;
use std::sync::Mutex;

use bytes::Bytes;

use super::{Form, MARKER, MARKER_TEXT, Note, Stem, to_csv};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::panics::lock;
use crate::base::project;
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

    fn keep(&self, stem: &Stem, name: &str, form: Form, bytes: Bytes) -> Result<(), Diagnostic> {
        let note = Note { name: name.into(), extension: extension_of(&bytes).into(), form };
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
        let stem = Stem::of_sheet(source, tab);
        match &sheet {
            RemoteSheet::Cells { name, tab, rows } => {
                let bytes = to_csv(rows).map_err(|error| not_copied(name, &error))?;
                self.keep(&stem, name, Form::Cells(tab.clone()), bytes)?;
            }
            RemoteSheet::File { name, bytes, tab } => {
                let form = match tab {
                    None => Form::File,
                    Some(Tab::Position(position)) => Form::TabAt(*position),
                    Some(Tab::Title(title)) => Form::TabCalled(title.clone()),
                };
                self.keep(&stem, name, form, bytes.clone())?;
            }
        }
        Ok(sheet)
    }

    fn file(&self, link: &Link) -> Result<Content, Diagnostic> {
        let content = self.remote.file(link)?;
        self.keep(&Stem::of_file(link), link.text(), Form::File, project::read(&content, link.text())?)?;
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

/// Only for those who open the copy. Deckpress tells the kind from the bytes.
fn extension_of(bytes: &[u8]) -> &'static str {
    /// An ODS file has this after the 30 bytes of its first header.
    const ODS: &[u8] = b"mimetypeapplication/vnd.oasis";
    match bytes {
        [b'P', b'K', 3, 4, ..] if bytes.get(30..).is_some_and(|rest| rest.starts_with(ODS)) => "ods",
        [b'P', b'K', 3, 4, ..] => "xlsx",
        _ if bytes.trim_ascii_end().ends_with(b"}") && bytes.trim_ascii_start().starts_with(b"{") => "json",
        _ => "csv",
    }
}

fn not_copied(name: &str, error: &dyn std::error::Error) -> Diagnostic {
    Diagnostic::new(Code::OutputFailed, format!("No copy of {name} could be kept: {error}."))
}
