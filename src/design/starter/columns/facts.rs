//! What a column's header and cells show of it.

use super::cells::{self, whole_number};
use super::{Column, MOST_COLOURS, Role, words};
use crate::base::remote::is_url;
use crate::design::assets::{NamedImages, is_image};

/// A larger number under a header such as Amount is more likely money.
const MOST_LIKELY_COPIES: u32 = 60;

/// What is asked again and again of a column.
pub struct Facts<'a, 'b> {
    pub column: &'a mut Column<'b>,
    pub gist: String,
    pub words: Vec<String>,
    pub length: usize,
    pub distinct: usize,
    pub is_numeric: bool,
    pub is_file: bool,
    pub is_found: bool,
    /// It has more pictures than a stray chart or logo would give it.
    pub is_pictured: bool,
    /// More than half of the rows have a cell in it.
    pub is_filled: bool,
}

impl<'a, 'b> Facts<'a, 'b> {
    pub fn of(column: &'a mut Column<'b>, rows: usize, images: &NamedImages) -> Self {
        let is_numeric = column.mostly(cells::is_numeric);
        Self {
            gist: words::gist(column.header),
            words: words::words(column.header),
            length: column.usual_length(),
            distinct: column.values().len(),
            is_numeric,
            is_file: column.mostly(|cell| is_image(cell.split('?').next().unwrap_or_default())),
            is_found: !is_numeric && column.mostly(|cell| cell.len() < 100 && images.find(cell).is_some()),
            is_pictured: column.pictures * 4 > rows || column.pictures > 2,
            is_filled: column.cells.len() * 2 > rows,
            column,
        }
    }

    pub fn suits(&self, role: Role) -> bool {
        let column = &self.column;
        let is_name = |cell: &str| cell.split(' ').count() <= 3 && cell.contains(char::is_alphanumeric);
        match role {
            Role::Count => {
                column.cells.is_empty()
                    || (column.cells.iter().filter_map(|cell| whole_number(cell)).any(|count| count > 0)
                        && column.cells.iter().filter_map(|cell| whole_number(cell)).count() * 2 >= column.cells.len())
            }
            Role::Art => {
                let is_named = column.mostly(is_name) && !column.mostly(cells::is_yes_or_no);
                column.has_pictures || column.cells.is_empty() || self.is_file || self.is_found || is_named
            }
            Role::Name => !self.is_file && !column.mostly(is_url) && !column.cells.is_empty(),
            Role::Cost => self.length <= 4,
            Role::Kind | Role::SmallPrint => {
                self.length <= 30 && !self.is_file && (role != Role::Kind || !self.is_numeric)
            }
            Role::Colour => !self.is_numeric && (self.distinct <= MOST_COLOURS || column.mostly(cells::is_colour_code)),
            Role::Rules | Role::Flavour => !self.is_numeric && !self.is_file && !column.mostly(cells::is_code),
            _ => true,
        }
    }

    /// What its header may share with others: the 2 of `Action 2`, or the first of two words.
    pub fn group(&self) -> Option<String> {
        let number: String = self.column.header.matches(|sign: char| sign.is_ascii_digit()).collect();
        match &self.words[..] {
            [_, ..] if !number.is_empty() => Some(number),
            [first, last] if first != "card" && (last == "cost" || words::suggests(last, Role::Rules)) => {
                Some(first.clone())
            }
            _ => None,
        }
    }

    pub fn is_varied(&self) -> bool {
        self.distinct * 3 > self.column.cells.len() * 2
    }

    pub fn is_category(&self) -> bool {
        let is_word = (4..=20).contains(&self.length) && !self.column.mostly(cells::is_yes_or_no);
        // The type line has no labels, which `Action 2` and a cost would need.
        let needs_label = self.column.header.contains(char::is_numeric) || self.gist == "cost";
        is_word && !needs_label && !self.is_numeric && !self.is_varied() && !self.column.has_blanks
    }

    pub fn could_be_title(&self) -> bool {
        self.is_filled && self.length <= 80 && !self.is_numeric && !self.is_serial() && self.suits(Role::Name)
    }

    pub fn could_be_count(&self) -> bool {
        let is_small = |cell: &&str| whole_number(cell).is_none_or(|count| count <= MOST_LIKELY_COPIES);
        let is_padded = |cell: &&str| cell.len() > 1 && cell.starts_with(['0', '+', '-']);
        let cells = &self.column.cells;
        !cells.is_empty() && self.suits(Role::Count) && cells.iter().all(is_small) && !cells.iter().any(is_padded)
    }

    /// Whether every row has its own code, such as `P17`.
    pub fn is_serial(&self) -> bool {
        let is_code = |cell: &str| cell.ends_with(|sign: char| sign.is_ascii_digit()) && !cell.contains(' ');
        self.distinct > 3 && self.distinct == self.column.cells.len() && self.column.mostly(is_code) && !self.is_numeric
    }

    /// Whether it is what a program puts before the table: 0, 1, 2, with no header.
    pub fn is_row_index(&self) -> bool {
        let first = self.column.cells.first().and_then(|cell| whole_number(cell)).filter(|&first| first <= 1);
        let counts_up = |first| self.column.cells.iter().zip(first..).all(|(cell, n)| whole_number(cell) == Some(n));
        self.column.index == 0 && self.column.header.is_empty() && self.distinct > 2 && first.is_some_and(counts_up)
    }

    /// Whether its numbers mostly go up by one, or are many and all differ.
    pub fn numbers_the_rows(&self) -> bool {
        let numbers: Vec<u32> = self.column.cells.iter().filter_map(|cell| whole_number(cell)).collect();
        let steps = numbers.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count();
        match numbers.len() {
            0..=3 => numbers.first().is_some_and(|&first| first <= 1) && steps + 1 == numbers.len(),
            all => steps * 3 >= all * 2 || (all > 6 && self.distinct == all),
        }
    }
}
