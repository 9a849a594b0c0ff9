//! A header row and the rows below it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::grid::{Row, Sheet};
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Severity, quoted};

pub(super) const SEPARATORS: [u8; 4] = *b",;\t|";

/// How far down a header is sought, in rows that are not blank.
pub const HEADER_SEARCH_ROWS: usize = 20;

/// A column's name without what does not tell columns apart: letter case, spaces and a leading `$`.
pub fn loose(name: &str) -> String {
    let name = name.trim_start();
    let letters = name.strip_prefix('$').unwrap_or(name).chars().filter(|c| !c.is_whitespace());
    if name.is_ascii() {
        letters.map(|c| c.to_ascii_lowercase()).collect()
    } else {
        letters.flat_map(char::to_lowercase).nfc().collect()
    }
}

/// The names of a table's columns.
#[derive(Debug, Default)]
pub struct Headers {
    names: Vec<String>,
    cells: HashMap<usize, CellRef>,
    exact: HashMap<String, Vec<usize>>,
    alike: HashMap<String, Vec<usize>>,
}

impl Headers {
    /// The cells of `row` from the column `first` on.
    pub fn new(row: Row, first: usize) -> Self {
        let mut headers = Self::default();
        for (column, name) in row.filled().filter(|&(column, _)| column >= first) {
            headers.names.resize(column, String::new());
            headers.names.push(name.to_owned());
            headers.cells.insert(column, row.cell(column));
            headers.exact.entry(name.to_owned()).or_default().push(column);
            headers.alike.entry(loose(name)).or_default().push(column);
        }
        headers
    }

    /// By column, up to the last that has a name.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The column with exactly this header, else the only one that [`loose`] makes equal to it.
    pub fn column(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        match self.exact.get(name) {
            Some(columns) => self.only(columns, name),
            None => self.nearest(name, name.starts_with('$')),
        }
    }

    /// As [`Self::column`], but `$suit` wins over `suit`.
    pub fn semantic_column(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        let is_semantic = |&column: &usize| self.names[column].starts_with('$');
        if self.alike.get(&loose(name)).is_some_and(|columns| columns.iter().any(is_semantic)) {
            self.nearest(name, true)
        } else {
            self.column(name)
        }
    }

    /// Of columns that are alike, those with a `$` are taken if `semantic`, and those without one if not.
    fn nearest(&self, name: &str, semantic: bool) -> Result<Option<usize>, Diagnostic> {
        let alike = self.alike.get(&loose(name)).map_or(&[][..], Vec::as_slice);
        if alike.len() < 2 {
            return Ok(alike.first().copied());
        }
        let is_preferred = |&column: &usize| self.names[column].starts_with('$') == semantic;
        let preferred: Vec<usize> = alike.iter().copied().filter(is_preferred).collect();
        self.only(if preferred.is_empty() { alike } else { &preferred }, name)
    }

    fn only(&self, columns: &[usize], name: &str) -> Result<Option<usize>, Diagnostic> {
        match *columns {
            [first, second, ..] => Err(self.repeated(name, first, second)),
            _ => Ok(columns.first().copied()),
        }
    }

    /// The error for two columns that both answer to `name`.
    pub fn repeated(&self, name: &str, first: usize, second: usize) -> Diagnostic {
        let [one, other] = [first, second].map(|column| self.cells[&column].address());
        Diagnostic::new(Code::ColumnRepeated, format!("{} is the header of both {one} and {other}.", quoted(name)))
            .hint("Rename one of the columns.")
            .at_cell(&self.cells[&second])
    }

    /// The fault of a row that goes on past the last header. A CSV line with more fields than its header has most
    /// likely been split at a separator in its text, which moves every later cell.
    pub fn overflow(&self, header: Row, row: Row) -> Option<Diagnostic> {
        let (last, _) = row.filled().next_back()?;
        if last < self.names.len() || self.names.last().is_some_and(|name| name.contains("*]")) {
            return None;
        }
        let (column, _) = row.filled().find(|&(column, _)| column >= self.names.len())?;
        let fault = if header.fields().is_some_and(|fields| last >= fields) {
            Diagnostic::new(Code::CellBeyondHeader, "The row has more cells than the header.")
                .with_severity(Severity::Error)
                .hint("Put quotes around a cell that holds the separator, or give the column a header.")
        } else {
            Diagnostic::new(Code::CellBeyondHeader, "This cell has no header, so it is not used.")
                .hint("Give the column a header, or clear the cell.")
        };
        Some(fault.at_cell(&row.cell(column)))
    }
}

#[derive(Debug)]
pub struct Table {
    sheet: Arc<Sheet>,
    header: usize,
    headers: Headers,
}

impl Table {
    /// The header is `header_row`, counted from 1, else the earliest row that names most of `wanted`. The table's
    /// [`Self::sheet`] has its merged cells filled in and its pictures placed.
    pub fn new(sheet: Arc<Sheet>, wanted: &[String], header_row: Option<u32>) -> Result<Self, Diagnostic> {
        let wanted: HashSet<String> = wanted.iter().map(|name| loose(name)).collect();
        let header = match header_row {
            None => best_header(&sheet, &wanted).ok_or_else(|| {
                let fault = Diagnostic::new(Code::SheetEmpty, "The sheet is empty.");
                sheet.or_another_tab(fault.hint("Give it a header row and a row for each card."))
            }),
            Some(number) => sheet.rows().find(|row| row.number().checked_add(1) == Some(number)).ok_or_else(|| {
                Diagnostic::new(Code::ValueInvalid, format!("HeaderRow is {number}, but that row is blank."))
                    .hint("Count rows from 1, as the spreadsheet does.")
            }),
        };
        let header = header.map_err(|fault| fault.in_file(&sheet.name().file))?;
        let number = header.number();
        let is_wanted = |name: &str| count_named([name].into_iter(), &wanted) > 0;
        let sheet = if sheet.is_settled() { sheet } else { Arc::new(sheet.under_header(number, &is_wanted)) };
        let header = sheet.rows().take_while(|row| row.number() < number).count();
        let headers = Headers::new(sheet.row(header), 0);
        if !wanted.iter().any(|name| headers.alike.contains_key(name))
            && let Some(fault) = unsplit_header(&sheet, &wanted)
        {
            return Err(fault);
        }
        Ok(Self { sheet, header, headers })
    }

    pub fn sheet(&self) -> &Arc<Sheet> {
        &self.sheet
    }

    pub fn header(&self) -> Row<'_> {
        self.sheet.row(self.header)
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
        count_named(self.headers().iter().map(String::as_str), &HashSet::from([loose(name)])) > 0
    }

    /// The rows below the header that are not blank.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (self.header + 1..self.sheet.rows().len()).map(|position| self.sheet.row(position))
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
