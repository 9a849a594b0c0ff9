//! A header row and the rows below it.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::grid::{Row, Sheet};
use super::headers::{Headers, loose, unnamed_column};
use super::skipping::RowRule;
use crate::base::diagnostic::{Code, Diagnostic};

pub(super) const SEPARATORS: [u8; 4] = *b",;\t|";

/// How far down a header is sought, in rows that are not blank.
pub const HEADER_SEARCH_ROWS: usize = 20;

#[derive(Debug)]
pub struct Table {
    sheet: Arc<Sheet>,
    /// Its position. A sheet may have none.
    header: Option<usize>,
    headers: Headers,
}

impl Table {
    /// The header is `header_row`, counted from 1, else the earliest row that names most of `wanted`. With 0 there is
    /// none. The table's [`Self::sheet`] has its merged cells filled in and its pictures placed.
    pub fn new(sheet: Arc<Sheet>, wanted: &[String], header_row: Option<u32>) -> Result<Self, Diagnostic> {
        Self::keeping(sheet, wanted, header_row, &[])
    }

    /// As [`Self::new`], but a merged heading that one of `kept` names stays a row.
    pub(crate) fn keeping(
        sheet: Arc<Sheet>,
        wanted: &[String],
        header_row: Option<u32>,
        kept: &[RowRule],
    ) -> Result<Self, Diagnostic> {
        let mut unnamed: BTreeSet<usize> = wanted.iter().filter_map(|name| unnamed_column(name)).collect();
        let wanted: HashSet<String> = wanted.iter().map(|name| loose(name)).collect();
        let number = header_number(&sheet, &wanted, header_row).map_err(|fault| fault.in_file(&sheet.name().file))?;
        if number.is_none() {
            unnamed.extend(sheet.filled_columns());
        }
        let is_wanted = |name: &str| count_named([name].into_iter(), &wanted) > 0;
        let settled = || Arc::new(sheet.under_header(number, &is_wanted, &unnamed, kept));
        let sheet = if sheet.is_settled() { sheet.clone() } else { settled() };
        let header = number.map(|number| sheet.rows().take_while(|row| row.number() < number).count());
        let row = sheet.header_at(header);
        let headers = Headers::new(row, 0).with_unnamed(row, unnamed);
        if !wanted.iter().any(|name| headers.has(name))
            && let Some(fault) = unsplit_header(&sheet, &wanted)
        {
            return Err(fault);
        }
        Ok(Self { sheet, header, headers })
    }

    pub fn sheet(&self) -> &Arc<Sheet> {
        &self.sheet
    }

    /// It is blank if the sheet has none.
    pub fn header(&self) -> Row<'_> {
        self.sheet.header_at(self.header)
    }

    /// Counted from 1, and 0 if the sheet has none.
    pub fn header_row(&self) -> u32 {
        self.header.map_or(0, |position| self.sheet.row(position).number() + 1)
    }

    pub(crate) fn index(&self) -> &Headers {
        &self.headers
    }

    /// By column. One without a name has an empty one.
    pub fn headers(&self) -> &[String] {
        self.headers.names()
    }

    pub fn column(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        self.headers.column(name)
    }

    /// Whether a reference to `name` finds a column, or several.
    pub(super) fn has_column(&self, name: &str) -> bool {
        let name = loose(name);
        self.headers.has(&name) || count_named(self.headers().iter().map(String::as_str), &HashSet::from([name])) > 0
    }

    /// The rows below the header that are not blank.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (self.header.map_or(0, |header| header + 1)..self.sheet.rows().len()).map(|position| self.sheet.row(position))
    }

    /// What is wrong with rows that go on past the header.
    pub fn overflows(&self) -> impl Iterator<Item = Diagnostic> {
        self.rows().filter_map(|row| self.headers.overflow(self.header(), row))
    }
}

/// How many of `wanted`, which are [`loose`], are among `headers`.
pub(super) fn count_named<'a>(headers: impl Iterator<Item = &'a str>, wanted: &HashSet<String>) -> usize {
    // A reference may leave out the upper levels of `$Price.Gold`.
    let last_level = |text: &'a str| text.rsplit('.').next().filter(|_| text.starts_with('$'));
    let names = headers.flat_map(|text| [Some(text), last_level(text)]).flatten().map(loose);
    names.filter(|name| wanted.contains(name)).collect::<HashSet<_>>().len()
}

/// From 0.
fn header_number(sheet: &Sheet, wanted: &HashSet<String>, header_row: Option<u32>) -> Result<Option<u32>, Diagnostic> {
    match header_row {
        Some(0) => Ok(None),
        Some(given) if sheet.rows().any(|row| row.number() == given - 1) => Ok(Some(given - 1)),
        Some(given) => {
            Err(Diagnostic::new(Code::ValueInvalid, format!("HeaderRow is {given}, but that row is blank."))
                .hint("Count rows from 1, as the spreadsheet does."))
        }
        None => best_header(sheet, wanted).map(|row| Some(row.number())).ok_or_else(|| {
            let fault = Diagnostic::new(Code::SheetEmpty, "The sheet is empty.");
            sheet.or_another_tab(fault.hint("Give it a header row and a row for each card."))
        }),
    }
}

fn best_header<'a>(sheet: &'a Sheet, wanted: &HashSet<String>) -> Option<Row<'a>> {
    let top = sheet.rows().take(HEADER_SEARCH_ROWS);
    let named = |row: Row| count_named(row.filled().map(|(_, text)| text), wanted);
    let most = top.clone().map(named).max()?;
    let mut widths: Vec<usize> = top.clone().map(|row| row.filled().len()).collect();
    widths.sort_unstable();
    let is_title = |row: Row| {
        row.filled().len() * 2 <= widths[widths.len() / 2] && !row.filled().any(|(_, text)| text.starts_with('$'))
    };
    // When no row names a column, only its width tells a title from the header.
    top.clone().find(|&row| if most > 0 { named(row) == most } else { !is_title(row) })
}

/// The error for a CSV that was split at the wrong separator, which leaves its headers together in one cell.
fn unsplit_header(sheet: &Sheet, wanted: &HashSet<String>) -> Option<Diagnostic> {
    let lines = sheet.rows().take(HEADER_SEARCH_ROWS).filter(|row| row.fields() == Some(1));
    let (row, separator) =
        lines.flat_map(|row| SEPARATORS.map(|sign| (row, char::from(sign)))).find(|&(row, sign)| {
            let mut names = row.text(0).split(sign).map(|name| loose(name.trim_matches('"')));
            row.text(0).contains(sign) && names.any(|name| wanted.contains(&name))
        })?;
    let typed = separator.escape_default();
    let message = format!("The headers are parted by \"{typed}\", but the file was read with another separator.");
    let hint = format!("Add \"CsvSeparator\": \"{typed}\" to the template, or save the sheet as XLSX.");
    Some(Diagnostic::new(Code::ColumnUnknown, message).hint(hint).at_cell(&row.cell(0)))
}
