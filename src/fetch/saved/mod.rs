//! Copies of what a project's links gave, as files in its folder `linked-sheets`.
//!
//! A [`Recorder`] makes them during a render, and a [`StandIn`] answers from them, so an old version or a downloaded
//! project has its own rows. Each copy is two files: the rows, which a spreadsheet program opens, and a note of how they
//! arrived. Constants and components that come by link are copied too. Images are not.
//!
//! [`LastRead`] has copies of the same form, but only the newest, whether or not they made a render. The studio works
//! from those.

mod last_read;
mod recorder;
mod stand_in;

use std::io;

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::last_read::{Attempt, Freshness, KnownLink, LastRead, LinkedImage, LinkedImages};
pub use self::recorder::Recorder;
pub use self::stand_in::StandIn;
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::project;
use crate::base::remote::{CellMarks, Link, RemoteSheet, Tab};

const FOLDER: &str = "linked-sheets";
const NOTE_SUFFIX: &str = ".link.json";

/// While a project has this file, its copies are read in place of their links.
pub const MARKER: &str = "linked-sheets/USE-THESE-ROWS.txt";
const MARKER_TEXT: &str = "\
While this file is here, the cards are made from the copies in this folder, and not from the linked sheets.
Delete it to follow the links again.
";

/// Whether a file that a [`Recorder`] has made holds what a link gave.
pub fn is_rows(path: &str) -> bool {
    path != MARKER && !path.ends_with(NOTE_SUFFIX)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Note {
    /// What stands for it in diagnostics.
    name: String,
    /// Of the file with the rows.
    extension: String,
    form: Form,
    /// What a CSV cannot say of [`Form::Cells`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    marks: Option<Box<CellMarks>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    /// The cells of the tab with this title, written as CSV.
    Cells(String),
    /// The bytes as they came.
    File,
    /// A workbook as it came, with the tab that is meant.
    TabAt(usize),
    TabCalled(String),
    /// Google's export, with the position and the cells of the tab that is shown.
    Export(Option<usize>, Vec<Vec<String>>),
}

impl Note {
    fn of(name: &str, form: Form, bytes: Bytes) -> (Self, Bytes) {
        (Self { name: name.into(), extension: extension_of(&bytes).into(), form, marks: None }, bytes)
    }
}

/// An answer that can be kept, and given again.
pub(super) trait Copied: Sized {
    fn to_copy(&self, link: &str) -> Result<(Note, Bytes), Diagnostic>;

    fn from_copy(note: Note, bytes: Bytes) -> io::Result<Self>;
}

impl Copied for RemoteSheet {
    fn to_copy(&self, _: &str) -> Result<(Note, Bytes), Diagnostic> {
        match self {
            Self::Cells { name, tab, rows, marks } => {
                let bytes = to_csv(rows).map_err(|error| not_copied(name, &error))?;
                let (note, bytes) = Note::of(name, Form::Cells(tab.clone()), bytes);
                Ok((Note { marks: Some(marks.clone()), ..note }, bytes))
            }
            Self::Export { name, bytes, position, shown } => {
                Ok(Note::of(name, Form::Export(*position, shown.clone()), bytes.clone()))
            }
            Self::File { name, bytes, tab } => {
                let form = match tab {
                    None => Form::File,
                    Some(Tab::Position(position)) => Form::TabAt(*position),
                    Some(Tab::Title(title)) => Form::TabCalled(title.clone()),
                };
                Ok(Note::of(name, form, bytes.clone()))
            }
        }
    }

    fn from_copy(Note { name, form, marks, .. }: Note, bytes: Bytes) -> io::Result<Self> {
        let tab = match form {
            Form::Cells(tab) => {
                return Ok(Self::Cells { name, tab, rows: from_csv(&bytes)?, marks: marks.unwrap_or_default() });
            }
            Form::Export(position, shown) => return Ok(Self::Export { name, bytes, position, shown }),
            Form::File => None,
            Form::TabAt(position) => Some(Tab::Position(position)),
            Form::TabCalled(title) => Some(Tab::Title(title)),
        };
        Ok(Self::File { name, bytes, tab })
    }
}

impl Copied for Content {
    fn to_copy(&self, link: &str) -> Result<(Note, Bytes), Diagnostic> {
        Ok(Note::of(link, Form::File, project::read(self, link)?))
    }

    fn from_copy(_: Note, bytes: Bytes) -> io::Result<Self> {
        Ok(Self::in_memory(bytes))
    }
}

/// An answer that is no file, such as a folder's listing.
pub(super) struct Json<T>(pub T);

impl<T: Serialize + DeserializeOwned> Copied for Json<T> {
    fn to_copy(&self, link: &str) -> Result<(Note, Bytes), Diagnostic> {
        let bytes = serde_json::to_vec(&self.0).map_err(|error| not_copied(link, &error))?;
        Ok(Note::of(link, Form::File, bytes.into()))
    }

    fn from_copy(_: Note, bytes: Bytes) -> io::Result<Self> {
        Ok(Self(serde_json::from_slice(&bytes)?))
    }
}

/// What names the copy of one link.
pub(super) struct Stem {
    /// The path that its files start with.
    path: String,
    /// For [`LastRead`]. Its first word is the kind of link.
    key: String,
}

impl Stem {
    pub fn of_sheet(source: &str, tab: Option<&Tab>) -> Self {
        match tab {
            None => Self::of("sheet", ["sheet", source, ""]),
            Some(Tab::Position(position)) => Self::of("sheet", ["tab at", source, &position.to_string()]),
            Some(Tab::Title(title)) => Self::of("sheet", ["tab called", source, title]),
        }
    }

    pub fn of_file(link: &Link) -> Self {
        Self::of("file", ["file", link.text(), ""])
    }

    pub fn of_folder(id: &str) -> Self {
        Self::of("folder", ["folder", id, ""])
    }

    pub fn of_images() -> Self {
        Self::of("images", ["images", "", ""])
    }

    fn of(kind: &str, request: [&str; 3]) -> Self {
        let hash = Hash::of_parts(request);
        Self { path: format!("{FOLDER}/{hash:.12}"), key: format!("{kind} {hash}") }
    }

    fn note(&self) -> String {
        format!("{}{NOTE_SUFFIX}", self.path)
    }

    fn rows(&self, note: &Note) -> String {
        format!("{}.{}", self.path, note.extension)
    }
}

fn to_csv(rows: &[Vec<String>]) -> csv::Result<Bytes> {
    let mut bytes = Vec::new();
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(&mut bytes);
    for row in rows {
        // A reader would skip a line with nothing on it, and the rows below would move up.
        if row.is_empty() { writer.write_record([""]) } else { writer.write_record(row) }?;
    }
    writer.flush()?;
    drop(writer);
    Ok(bytes.into())
}

fn from_csv(bytes: &[u8]) -> csv::Result<Vec<Vec<String>>> {
    let reader = csv::ReaderBuilder::new().flexible(true).has_headers(false).from_reader(bytes);
    reader.into_records().map(|record| Ok(record?.iter().map(str::to_owned).collect())).collect()
}

/// Only for those who open the copy. Deckpress tells the kind from the bytes.
pub fn extension_of(bytes: &[u8]) -> &'static str {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ragged_and_empty_rows_keep_their_places() {
        let rows: [&[&str]; 4] = [&["Name", "Rules"], &[], &["Imp"], &["", "Say \"no\",\nthen; go", "007"]];
        let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|&cell| cell.into()).collect()).collect();
        let read = from_csv(&to_csv(&rows).unwrap()).unwrap();
        assert_eq!(read, [rows[0].clone(), vec![String::new()], rows[2].clone(), rows[3].clone()]);
    }
}
