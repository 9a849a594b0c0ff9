//! Copies of what a project's links gave, as files in its folder `linked-sheets`.
//!
//! A [`Recorder`] makes them during a render, and a [`StandIn`] answers from them, so an old version or a downloaded
//! project has its own rows. Each copy is two files: the rows, which a spreadsheet program opens, and a note of how they
//! arrived. Constants and components that come by link are copied too. Images are not.

mod recorder;
mod stand_in;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use self::recorder::Recorder;
pub use self::stand_in::StandIn;
use crate::base::content::Hash;
use crate::base::remote::{Link, Tab};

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
struct Note {
    /// What stands for it in diagnostics.
    name: String,
    /// Of the file with the rows.
    extension: String,
    form: Form,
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
}

/// The path that a copy's files start with.
struct Stem(String);

impl Stem {
    fn of_sheet(source: &str, tab: Option<&Tab>) -> Self {
        match tab {
            None => Self::of(["sheet", source, ""]),
            Some(Tab::Position(position)) => Self::of(["tab at", source, &position.to_string()]),
            Some(Tab::Title(title)) => Self::of(["tab called", source, title]),
        }
    }

    fn of_file(link: &Link) -> Self {
        Self::of(["file", link.text(), ""])
    }

    fn of(request: [&str; 3]) -> Self {
        Self(format!("{FOLDER}/{:.12}", Hash::of_parts(request)))
    }

    fn note(&self) -> String {
        format!("{}{NOTE_SUFFIX}", self.0)
    }

    fn rows(&self, note: &Note) -> String {
        format!("{}.{}", self.0, note.extension)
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
