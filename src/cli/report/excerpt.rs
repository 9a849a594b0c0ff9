//! Finds the text that a diagnostic's place points to.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::diagnostic::Place;
use crate::base::json::{self, locate};
use crate::base::limits::Limits;
use crate::base::project::Project;
use crate::base::remote::Tab;
use crate::data::sheet::{self, Sheet};

/// How much of the marked cell, and of each neighbour, is quoted.
const CELL_CHARS: usize = 70;
const NEIGHBOUR_CHARS: usize = 16;

pub struct Excerpt {
    pub file: String,
    /// The cell's address, or the JSON pointer.
    pub label: String,
    /// `None` when the file is not at hand, as a Google Sheet is not.
    pub quote: Option<Quote>,
}

pub struct Quote {
    pub text: String,
    /// The number of its first line.
    pub line: usize,
    pub span: Range<usize>,
}

pub struct Excerpts<'a> {
    source: Option<(&'a Project, &'a Limits)>,
    /// By file and tab, so that a large sheet with many faults is read once.
    sheets: HashMap<(String, Option<String>), Option<Sheet>>,
}

impl<'a> Excerpts<'a> {
    pub fn new(source: Option<(&'a Project, &'a Limits)>) -> Self {
        Self { source, sheets: HashMap::new() }
    }

    /// The cell, then the part of the template, as far as the place has them.
    pub fn of(&mut self, place: &Place) -> Vec<Excerpt> {
        let Some(file) = &place.file else { return Vec::new() };
        let mut excerpts = Vec::new();
        if let Some(cell) = &place.cell {
            let label =
                place.tab.as_ref().map_or_else(|| format!("cell {cell}"), |tab| format!("cell {cell} of {tab}"));
            excerpts.push(Excerpt { file: file.clone(), label, quote: self.cell(file, &place.tab, cell) });
        } else if place.pointer.is_none() || place.template.is_some() {
            let quote = place.line.and_then(|line| at_line(self.text(file)?, line, place.column.unwrap_or(1)));
            excerpts.push(Excerpt { file: file.clone(), label: String::new(), quote });
        }
        if let Some(pointer) = &place.pointer {
            let file = place.template.as_ref().unwrap_or(file);
            let quote = self.text(file).and_then(|text| at_pointer(text, pointer));
            excerpts.push(Excerpt { file: file.clone(), label: pointer.clone(), quote });
        }
        excerpts
    }

    fn text(&self, file: &str) -> Option<String> {
        json::decode(&self.source?.0.read(file).ok()?, file).ok()
    }

    /// The cell between its neighbours, which tell the reader what row it is in.
    fn cell(&mut self, file: &str, tab: &Option<String>, address: &str) -> Option<Quote> {
        let (project, limits) = self.source?;
        let read =
            || sheet::read(file, &project.read(file).ok()?, tab.clone().map(Tab::Title).as_ref(), None, limits).ok();
        let sheet = self.sheets.entry((file.to_owned(), tab.clone())).or_insert_with(read).as_ref()?;
        let (row, column) = sheet::parse_address(address).map(|(row, column)| (row, column as usize)).ok()?;
        let shown = |column, most| shorten(sheet.text(row, column), most);
        let mut text = String::new();
        if column > 2 {
            text += &format!("{} | … | ", shown(0, NEIGHBOUR_CHARS));
        }
        let before = if column > 2 { column - 1 } else { 0 };
        text.extend((before..column).map(|column| shown(column, NEIGHBOUR_CHARS) + " | "));
        let start = text.len();
        text += &shown(column, CELL_CHARS);
        let span = start..text.len();
        text += format!(" | {}", shown(column + 1, NEIGHBOUR_CHARS)).trim_end();
        Some(Quote { text, line: row as usize + 1, span })
    }
}

fn shorten(cell: &str, most: usize) -> String {
    let shown = cell.chars().take(most).map(|c| if c.is_control() { ' ' } else { c });
    shown.chain(cell.chars().nth(most).map(|_| '…')).collect()
}

fn at_line(text: String, line: u32, column: u32) -> Option<Quote> {
    let text = text.lines().nth((line as usize).checked_sub(1)?)?.to_owned();
    let marked = text.char_indices().nth((column as usize).saturating_sub(1));
    let span = marked.map_or(text.len()..text.len(), |(start, c)| start..start + c.len_utf8());
    Some(Quote { text, line: line as usize, span })
}

/// Marks the first line of what the pointer names, or of the nearest thing around it that the file has.
fn at_pointer(text: String, pointer: &str) -> Option<Quote> {
    let range = locate::descend(&locate::tree(&text)?, &locate::steps(pointer)).entry;
    let first_line = text[range.start..range.end].lines().next().unwrap_or_default();
    let span = range.start..range.start + first_line.trim_end().len();
    Some(Quote { text, line: 1, span })
}
