//! What the engine asks of the network. `fetch` answers; every call blocks.

use std::ops::Range;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::formatting::Format;

/// A tab of a workbook.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    /// From 0.
    Position(usize),
    Title(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TabTitle {
    pub title: String,
    pub is_hidden: bool,
}

impl TabTitle {
    /// The position of the tab that is read when none is named.
    pub fn first_visible(tabs: &[Self]) -> usize {
        tabs.iter().position(|tab| !tab.is_hidden).unwrap_or(0)
    }
}

/// Something outside the project that holds a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    Url(String),
    /// A Google Drive file, by id or pasted link.
    Drive(String),
    /// An Iconify icon, as `set/name`.
    Icon(String),
}

impl Link {
    pub fn text(&self) -> &str {
        let (Self::Url(text) | Self::Drive(text) | Self::Icon(text)) = self;
        text
    }

    /// The error for a file that must exist, and does not.
    pub(crate) fn absent(&self) -> Diagnostic {
        Diagnostic::new(Code::FileMissing, format!("There is no file at {}.", self.text()))
    }
}

/// A sheet as it arrived. `name` stands for it in diagnostics.
pub enum RemoteSheet {
    /// CSV, TSV, XLSX or ODS. `tab` is still to be picked from it.
    File { name: String, bytes: Bytes, tab: Option<Tab> },
    /// One tab's cells as the spreadsheet shows them. Rows may be ragged.
    Cells { name: String, tab: String, rows: Vec<Vec<String>>, marks: Box<CellMarks> },
    /// A Google Sheet as XLSX, with the cells of the tab at `position`, or else of its first, as the spreadsheet shows them.
    Export { name: String, bytes: Bytes, position: Option<usize>, shown: Vec<Vec<String>> },
}

/// What Google's API tells of a tab besides its texts. Rows and columns count from 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CellMarks {
    pub tabs: Vec<TabTitle>,
    /// Neither the template nor the link has named the tab.
    pub is_by_default: bool,
    /// The rows and the columns of each.
    pub merges: Vec<(Range<u32>, Range<u32>)>,
    pub hidden_rows: Vec<u32>,
    pub hidden_columns: Vec<u32>,
    pub formatted: Vec<FormattedCell>,
    /// The row, column and formula of the cells that show no text.
    pub formulas: Vec<(u32, u32, String)>,
    /// Pictures that were pasted in are not among the cells.
    pub lacks_pictures: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FormattedCell {
    pub row: u32,
    pub column: u32,
    /// Where each starts, in UTF-16 units.
    pub runs: Vec<(usize, Format)>,
}

/// A file in a Google Drive folder. Names can repeat.
#[derive(Clone, Debug)]
pub struct DriveFile {
    pub name: String,
    pub link: Link,
}

/// One run's view of the network.
pub trait Remote: Send + Sync {
    /// The sheet that a `SheetFile` names: a URL, or a Google Sheet's id or link.
    fn sheet(&self, source: &str, tab: Option<&Tab>) -> Result<RemoteSheet, Diagnostic>;

    /// The files behind `links`, fetched side by side and answered in order. `None` is a file that is really absent;
    /// one that could not be reached is an error.
    fn files(&self, links: &[Link]) -> Vec<Result<Option<Content>, Diagnostic>>;

    /// What a Google Drive folder, given by id or pasted link, holds.
    fn drive_folder(&self, folder: &str) -> Result<Vec<DriveFile>, Diagnostic>;

    /// Of the folders listed so far. It changes when a file in one is added, removed, renamed or replaced.
    fn folders_hash(&self) -> Hash;

    /// The warnings that the calls so far gave rise to.
    fn take_warnings(&self) -> Vec<Diagnostic>;

    /// One file that must exist.
    fn file(&self, link: &Link) -> Result<Content, Diagnostic> {
        self.files(std::slice::from_ref(link)).pop().transpose()?.flatten().ok_or_else(|| link.absent())
    }
}

/// Whether a user's text is a web address rather than a path.
pub fn is_url(source: &str) -> bool {
    let scheme = source.split_once("://").map_or("", |(scheme, _)| scheme);
    scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
}

/// Whether a user's text has the form of a Google Sheet's or Drive file's id.
pub fn is_google_id(source: &str) -> bool {
    source.len() >= 20 && source.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
}

/// For a build that has no network.
pub struct Offline;

impl Offline {
    fn refusal(source: &str) -> Diagnostic {
        Diagnostic::new(Code::FetchFailed, format!("{source} cannot be fetched here."))
    }
}

impl Remote for Offline {
    fn sheet(&self, source: &str, _: Option<&Tab>) -> Result<RemoteSheet, Diagnostic> {
        Err(Self::refusal(source))
    }

    fn files(&self, links: &[Link]) -> Vec<Result<Option<Content>, Diagnostic>> {
        links.iter().map(|link| Err(Self::refusal(link.text()))).collect()
    }

    fn drive_folder(&self, folder: &str) -> Result<Vec<DriveFile>, Diagnostic> {
        Err(Self::refusal(folder))
    }

    fn folders_hash(&self) -> Hash {
        Hash::of(&[])
    }

    fn take_warnings(&self) -> Vec<Diagnostic> {
        Vec::new()
    }
}
