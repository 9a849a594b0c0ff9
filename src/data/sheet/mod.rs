//! Bytes to cells that know their address.
//!
//! [`read`] gives the [`Sheet`] in a file, a [`Loader`] finds that file and its tab for a template, and a [`Table`] is a
//! sheet whose header row has been found. Every cell is text, as the spreadsheet shows it. What else it shows, such as
//! bold words, pictures and hidden rows, is kept beside the text.

mod address;
mod builder;
mod copies;
mod delimited;
mod doubts;
mod encoding;
mod error_values;
mod formula;
mod grid;
mod headers;
mod inline;
mod lengths;
mod loader;
mod marks;
mod number;
mod ods;
mod picture;
mod plainly_skipped;
mod reading;
mod separator;
mod settle;
mod skipping;
mod source;
mod table;
mod workbook;
mod xlsx;
mod xml;

pub use self::address::{parse_address, parse_column};
pub use self::copies::copies;
pub use self::encoding::named_encoding;
pub use self::error_values::is_error_value;
pub use self::grid::{Row, Sheet};
pub use self::headers::{Headers, loose, unnamed};
pub use self::inline::{InlineRow, from_rows};
pub use self::loader::Loader;
pub use self::number::{DecimalStyle, number};
pub use self::picture::{Flaw, Picture, Pictures};
pub use self::plainly_skipped::Cards;
pub use self::reading::{Orientation, Reading};
pub use self::skipping::{RowKind, RowRule, RowRules, is_total_word};
use self::source::Source;
pub use self::table::{HEADER_SEARCH_ROWS, Table};
use self::workbook::Workbook;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::Limits;
use crate::base::output::Monitor;
use crate::base::remote::{Tab, TabTitle};

/// One tab of a CSV, TSV, XLSX or ODS file. The bytes tell which it is; `name` stands for it in diagnostics.
pub fn read(
    name: &str,
    bytes: &[u8],
    tab: Option<&Tab>,
    separator: Option<char>,
    limits: &Limits,
) -> Result<Sheet, Diagnostic> {
    read_as(name, bytes, &Reading { separator, ..Reading::of_tab(tab) }, limits)
}

/// As [`read`], with all that a template says. The sheet is not yet turned.
pub fn read_as(name: &str, bytes: &[u8], reading: &Reading, limits: &Limits) -> Result<Sheet, Diagnostic> {
    read_watched(name, bytes, reading, &[], limits, &Monitor::default())
}

/// `shown` is the tab as Google shows it, if the bytes are its export.
fn read_watched(
    name: &str,
    bytes: &[u8],
    reading: &Reading,
    shown: &[Vec<String>],
    limits: &Limits,
    monitor: &Monitor,
) -> Result<Sheet, Diagnostic> {
    let tab = reading.tab.as_ref();
    let sheet = Workbook::open(Source::new(bytes, monitor), limits).and_then(|workbook| match (workbook, tab) {
        (Some(mut workbook), _) if workbook.is_ods() => ods::read(name, &mut workbook, tab, limits),
        (Some(mut workbook), _) => xlsx::read(name, &mut workbook, tab, shown, limits),
        (None, None | Some(Tab::Position(0))) => delimited::read(name, bytes, reading, limits, monitor),
        (None, Some(_)) => Err(Diagnostic::new(Code::TabUnknown, "A CSV or TSV file has no tabs to choose from.")
            .hint("Remove SheetId, or use the workbook that has the tab.")),
    });
    // A reader that was stopped says only that the file broke off.
    monitor.proceed()?;
    sheet.map_err(|fault| fault.in_file(name))
}

/// The encoding and separator with which [`read_as`] reads a CSV or TSV file. A workbook has none.
pub fn text_form(name: &str, bytes: &[u8], reading: &Reading) -> Option<(&'static encoding_rs::Encoding, u8)> {
    delimited::Text::of(name, bytes, reading).ok().map(|text| (text.encoding, text.separator))
}

/// The tabs of a workbook. A CSV or TSV file has none.
pub fn tabs(name: &str, bytes: &[u8], limits: &Limits) -> Result<Vec<TabTitle>, Diagnostic> {
    let monitor = Monitor::default();
    let tabs = Workbook::open(Source::new(bytes, &monitor), limits).and_then(|workbook| match workbook {
        Some(mut workbook) if workbook.is_ods() => ods::tabs(&mut workbook),
        Some(mut workbook) => xlsx::tabs(&mut workbook),
        None => Ok(Vec::new()),
    });
    tabs.map_err(|fault| fault.in_file(name))
}
