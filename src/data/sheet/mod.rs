//! Bytes to cells that know their address.
//!
//! [`read`] gives the [`Sheet`] in a file, a [`Loader`] finds that file for a template, and a [`Table`] is a sheet whose
//! header row has been found. Every cell is text, as the spreadsheet shows it.

mod address;
mod copies;
mod delimited;
mod formats;
mod grid;
mod inline;
mod loader;
mod number;
mod ods;
mod table;
mod workbook;
mod xlsx;

pub use self::address::parse_address;
pub use self::copies::copies;
pub use self::grid::{Row, Sheet, is_error_value};
pub use self::inline::{InlineRow, from_rows};
pub use self::loader::Loader;
pub use self::number::{DecimalStyle, number};
pub use self::table::{HEADER_SEARCH_ROWS, Headers, Table, loose};
use self::workbook::Workbook;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::Limits;
use crate::base::remote::Tab;

/// One tab of a CSV, TSV, XLSX or ODS file. The bytes tell which it is; `name` stands for it in diagnostics.
pub fn read(
    name: &str,
    bytes: &[u8],
    tab: Option<&Tab>,
    separator: Option<char>,
    limits: &Limits,
) -> Result<Sheet, Diagnostic> {
    let sheet = Workbook::open(bytes, limits).and_then(|workbook| match (workbook, tab) {
        (Some(Workbook::Xlsx), _) => xlsx::read(name, bytes, tab, limits),
        (Some(Workbook::Ods), _) => ods::read(name, bytes, tab, limits),
        (None, None | Some(Tab::Position(0))) => delimited::read(name, bytes, separator, limits),
        (None, Some(_)) => Err(Diagnostic::new(Code::TabUnknown, "A CSV or TSV file has no tabs to choose from.")
            .hint("Remove SheetId, or use the workbook that has the tab.")),
    });
    sheet.map_err(|fault| fault.in_file(name))
}

/// The encoding and separator with which [`read`] reads a CSV or TSV file. A workbook has none.
pub fn text_form(name: &str, bytes: &[u8], separator: Option<char>) -> Option<(&'static encoding_rs::Encoding, u8)> {
    delimited::decode(name, bytes, separator).ok().map(|(_, encoding, separator)| (encoding, separator))
}

/// The titles of a workbook's tabs. A CSV or TSV file has none.
pub fn tabs(name: &str, bytes: &[u8], limits: &Limits) -> Result<Vec<String>, Diagnostic> {
    let titles = Workbook::open(bytes, limits).and_then(|workbook| match workbook {
        Some(Workbook::Xlsx) => xlsx::tabs(bytes),
        Some(Workbook::Ods) => ods::tabs(bytes),
        None => Ok(Vec::new()),
    });
    titles.map_err(|fault| fault.in_file(name))
}
