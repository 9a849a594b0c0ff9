//! The pictures in and over cells.
//!
//! One that a workbook holds gets a name from its bytes. That name is the text of a cell that has no other, so it goes
//! wherever a file's name would, and the run's [`Pictures`] give the bytes back.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::panics::lock;
use crate::base::project::{extension, file_name};
use crate::base::remote::is_url;

#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// What an Image draws. Empty if there is nothing that it could.
    pub source: String,
    pub(super) content: Option<Content>,
    pub flaw: Option<Flaw>,
}

/// Why a card cannot show a picture as the spreadsheet does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Absent,
    Formula,
    Altered,
    Several,
    Shape,
    InText,
}

impl Picture {
    /// The file at `path` in a workbook.
    pub(super) fn embedded(path: &str, bytes: Vec<u8>) -> Self {
        let content = Content::in_memory(bytes);
        let source = format!("picture-{:.16}.{}", content.hash, extension(path));
        Self { source, content: Some(content), flaw: None }
    }

    /// A path on its author's machine can only be sought in the project, by its last part.
    pub(super) fn linked(target: &str) -> Self {
        let path = percent_encoding::percent_decode_str(target).decode_utf8_lossy().replace('\\', "/");
        Self { source: if is_url(target) { target } else { file_name(&path) }.to_owned(), ..Self::default() }
    }

    pub(super) fn unreadable(flaw: Flaw) -> Self {
        Self { flaw: Some(flaw), ..Self::default() }
    }

    pub(super) fn with_flaw(&self, flaw: Option<Flaw>) -> Self {
        Self { flaw: self.flaw.or(flaw), ..self.clone() }
    }

    pub(super) fn is_shape(&self) -> bool {
        self.flaw == Some(Flaw::Shape)
    }
}

impl Flaw {
    pub fn warning(self) -> Diagnostic {
        let as_file = "Add the picture to the project as a file, and type its name in the cell.";
        let (message, hint) = match self {
            Self::Absent => ("The workbook does not hold the picture of this cell.", as_file),
            Self::Formula => (
                "The address of this cell's picture cannot be worked out from its formula.",
                "Work the address out in another cell of the tab, and write =IMAGE(F2) with that cell.",
            ),
            Self::Altered => (
                "The spreadsheet crops, turns, recolours or frames this picture, but it is drawn as its file has it.",
                "Edit the picture in an image editor, and insert it again.",
            ),
            Self::Several => {
                ("Several pictures lie on this cell, and only the top one is drawn.", "Move or delete the others.")
            }
            Self::Shape => ("A shape, chart or text box lies on this cell, and is not drawn.", as_file),
            Self::InText => (
                "This cell has a picture, but is shown only as text.",
                "Show its column as an image, or move the picture to a column that is.",
            ),
        };
        Diagnostic::new(Code::ArtUnsupported, message).hint(hint)
    }
}

/// The embedded pictures of all sheets that a run has read, by their names.
#[derive(Default)]
pub struct Pictures(Mutex<HashMap<String, Content>>);

impl Pictures {
    pub fn get(&self, name: &str) -> Option<Content> {
        lock(&self.0).get(name).cloned()
    }

    pub(super) fn add(&self, picture: &Picture) {
        lock(&self.0).extend(picture.content.clone().map(|content| (picture.source.clone(), content)));
    }
}
