//! A sheet's columns, and what each is for.

pub mod cells;
mod chosen;
mod facts;
mod guess;
mod unheaded_count;
mod unused;
pub mod words;

use std::collections::HashSet;

pub use self::chosen::choose;
pub use self::guess::assign;
pub use super::role::Role;
use crate::data::sheet::{Row, Table};

/// With more values than this, colours no longer tell them apart.
pub const MOST_COLOURS: usize = 10;

/// A column of the sheet. A deck with no column of art also has one that stands for the pictures named after its
/// titles: its role is `Art`, its cells are the pictures found so far, and its reference is blank for any other card.
#[derive(Clone)]
pub struct Column<'a> {
    /// From 0.
    pub index: usize,
    /// As typed, for a label. It may be blank.
    pub header: &'a str,
    /// What stands between `{{` and `}}` for it, before a fallback or a filter.
    pub name: String,
    /// The cells that are not blank.
    pub cells: Vec<&'a str>,
    pub has_blanks: bool,
    /// In or over its cells.
    pub has_pictures: bool,
    pub pictures: usize,
    pub role: Option<Role>,
    /// Why it is left off, or what else there is to know of its role.
    pub reason: Option<String>,
}

impl<'a> Column<'a> {
    /// Those of a table that have a name, with the cells of `rows`.
    pub fn all_of(table: &'a Table, rows: &[Row<'a>]) -> Vec<Self> {
        let named = (0..table.headers().len()).filter(|&index| !table.headers()[index].is_empty());
        let column = |index| {
            let mut column = Self {
                index,
                header: table.header().text(index),
                name: table.index().reference(index).replace('\n', " "),
                cells: Vec::new(),
                has_blanks: false,
                has_pictures: false,
                pictures: 0,
                role: None,
                reason: None,
            };
            column.read(rows);
            column
        };
        named.map(column).collect()
    }

    /// Takes its cells from these rows.
    pub fn read(&mut self, rows: &[Row<'a>]) {
        self.cells = rows.iter().map(|row| row.text(self.index)).filter(|cell| !cell.is_empty()).collect();
        self.has_blanks = self.cells.len() < rows.len();
        let pictures = rows.iter().filter_map(|row| row.picture(self.index));
        self.pictures = pictures.filter(|picture| !picture.source.is_empty()).count();
        self.has_pictures = self.pictures > 0;
    }

    /// How a template names its cell.
    pub fn reference(&self) -> String {
        format!("{{{{{}}}}}", self.name)
    }

    pub fn key(&self) -> String {
        words::key(self.header)
    }

    pub fn has(&self, role: Role) -> bool {
        self.role == Some(role)
    }

    /// The distinct cells, in the order of their first rows. As in a condition, letter case does not count.
    pub fn values(&self) -> Vec<&'a str> {
        let mut seen = HashSet::new();
        self.cells.iter().copied().filter(|cell| seen.insert(cell.to_lowercase())).collect()
    }

    /// The length in characters that nine cells in ten stay within.
    pub fn usual_length(&self) -> usize {
        let mut lengths: Vec<usize> = self.cells.iter().map(|cell| cell.chars().count()).collect();
        lengths.sort_unstable();
        lengths.get(lengths.len() * 9 / 10).copied().unwrap_or(0)
    }

    pub fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.cells.iter().filter(|cell| test(cell)).count() * 2 > self.cells.len()
    }
}

/// The first column that has a role.
pub fn with_role<'a, 'b>(columns: &'a [Column<'b>], role: Role) -> Option<&'a Column<'b>> {
    columns.iter().find(|column| column.has(role))
}
