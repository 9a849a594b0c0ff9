//! The names by which references find columns.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::address::parse_column;
use super::grid::Row;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Severity, column_letters, quoted};

/// These mean something else between `{{` and `}}`.
const SIGNS: [char; 6] = ['{', '}', '[', ']', '=', '|'];
const UNNAMED: &str = "Column ";

/// `Column C`, the name of a column that has no header.
pub fn unnamed(column: usize) -> String {
    format!("{UNNAMED}{}", column_letters(column))
}

/// The column that [`unnamed`] gives this name.
pub(super) fn unnamed_column(name: &str) -> Option<usize> {
    let letters = name.strip_prefix(UNNAMED)?;
    parse_column(letters).filter(|_| letters.bytes().all(|letter| letter.is_ascii_uppercase()))
}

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
#[derive(Clone, Debug, Default)]
pub struct Headers {
    names: Vec<String>,
    cells: HashMap<usize, CellRef>,
    exact: HashMap<String, Vec<usize>>,
    alike: HashMap<String, Vec<usize>>,
    /// Other names, for the columns whose headers are repeated or have [`SIGNS`].
    aliases: HashMap<usize, String>,
    by_alias: HashMap<String, usize>,
}

impl Headers {
    /// The cells of `row` from the column `first` on.
    pub fn new(row: Row, first: usize) -> Self {
        let mut headers = Self::default();
        for (column, name) in row.filled().filter(|&(column, _)| column >= first) {
            headers.add(row, column, name);
        }
        headers.give_aliases();
        headers
    }

    /// Calls those of `columns` that have no header by their letters.
    pub(super) fn with_unnamed(mut self, row: Row, columns: impl IntoIterator<Item = usize>) -> Self {
        for column in columns {
            let name = unnamed(column);
            if row.text(column).is_empty() && !self.has(&loose(&name)) {
                self.add(row, column, &name);
            }
        }
        self
    }

    fn add(&mut self, row: Row, column: usize, name: &str) {
        self.names.resize(self.names.len().max(column + 1), String::new());
        name.clone_into(&mut self.names[column]);
        self.cells.insert(column, row.cell(column));
        self.exact.entry(name.to_owned()).or_default().push(column);
        self.alike.entry(loose(name)).or_default().push(column);
    }

    /// `Cost mana` for `Cost [mana]`, and `Text (1)` and `Text (2)` for two columns headed `Text`.
    fn give_aliases(&mut self) {
        let mut numbers: HashMap<String, usize> = HashMap::new();
        for (column, header) in self.names.iter().enumerate().filter(|(_, header)| !header.is_empty()) {
            let is_repeated = self.exact[header].len() > 1;
            if !is_repeated && !header.contains(SIGNS) {
                continue;
            }
            let words = header.replace(SIGNS, " ").split_whitespace().collect::<Vec<_>>().join(" ");
            let is_free = |name: &str| !name.is_empty() && !self.has(&loose(name));
            let number = numbers.entry(loose(&words)).or_default();
            let mut alias = words.clone();
            while !is_free(&alias) || (is_repeated && alias == words) {
                *number += 1;
                alias = format!("{words} ({number})").trim_start().to_owned();
            }
            self.by_alias.insert(loose(&alias), column);
            self.aliases.insert(column, alias);
        }
    }

    /// Whether a column answers to a name that is [`loose`].
    pub(super) fn has(&self, name: &str) -> bool {
        self.alike.contains_key(name) || self.by_alias.contains_key(name)
    }

    /// What a reference calls a column: its header, unless that cannot be written or would fit another too.
    pub fn reference(&self, column: usize) -> &str {
        self.aliases.get(&column).or(self.names.get(column)).map_or("", String::as_str)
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
        let key = loose(name);
        let alike = self.alike.get(&key).map_or(&[][..], Vec::as_slice);
        if alike.len() < 2 {
            return Ok(alike.first().or_else(|| self.by_alias.get(&key)).copied());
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
