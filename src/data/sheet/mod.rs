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
mod source;
mod table;
mod workbook;
mod xlsx;

pub use self::address::parse_address;
pub use self::copies::copies;
pub use self::grid::{Row, Sheet, is_error_value};
pub use self::inline::{InlineRow, from_rows};
pub use self::loader::Loader;
pub use self::number::{DecimalStyle, number};
use self::source::Source;
pub use self::table::{HEADER_SEARCH_ROWS, Headers, Table, loose};
use self::workbook::Workbook;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::Limits;
use crate::base::output::Monitor;
use crate::base::remote::Tab;

/// One tab of a CSV, TSV, XLSX or ODS file. The bytes tell which it is; `name` stands for it in diagnostics.
pub fn read(
    name: &str,
    bytes: &[u8],
    tab: Option<&Tab>,
    separator: Option<char>,
    limits: &Limits,
) -> Result<Sheet, Diagnostic> {
    read_watched(name, bytes, tab, separator, limits, &Monitor::default())
}

fn read_watched(
    name: &str,
    bytes: &[u8],
    tab: Option<&Tab>,
    separator: Option<char>,
    limits: &Limits,
    monitor: &Monitor,
) -> Result<Sheet, Diagnostic> {
    let source = &Source::new(bytes, monitor);
    let sheet = Workbook::open(source, limits).and_then(|workbook| match (workbook, tab) {
        (Some(Workbook::Xlsx), _) => xlsx::read(name, source, tab, limits),
        (Some(Workbook::Ods), _) => ods::read(name, source, tab, limits),
        (None, None | Some(Tab::Position(0))) => delimited::read(name, bytes, separator, limits, monitor),
        (None, Some(_)) => Err(Diagnostic::new(Code::TabUnknown, "A CSV or TSV file has no tabs to choose from.")
            .hint("Remove SheetId, or use the workbook that has the tab.")),
    });
    // A reader that was stopped says only that the file broke off.
    monitor.proceed()?;
    sheet.map_err(|fault| fault.in_file(name))
}

/// The encoding and separator with which [`read`] reads a CSV or TSV file. A workbook has none.
pub fn text_form(name: &str, bytes: &[u8], separator: Option<char>) -> Option<(&'static encoding_rs::Encoding, u8)> {
    delimited::decode(name, bytes, separator).ok().map(|(_, encoding, separator)| (encoding, separator))
}

/// The titles of a workbook's tabs. A CSV or TSV file has none.
pub fn tabs(name: &str, bytes: &[u8], limits: &Limits) -> Result<Vec<String>, Diagnostic> {
    let monitor = Monitor::default();
    let source = &Source::new(bytes, &monitor);
    let titles = Workbook::open(source, limits).and_then(|workbook| match workbook {
        Some(Workbook::Xlsx) => xlsx::tabs(source),
        Some(Workbook::Ods) => ods::tabs(source),
        None => Ok(Vec::new()),
    });
    titles.map_err(|fault| fault.in_file(name))
}
