//! Finds the text that a diagnostic's place points to.

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use crate::diagnostic::Place;
use crate::json;
use crate::limits::Limits;
use crate::project::Project;
use crate::remote::Tab;
use crate::sheet::{self, Sheet};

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
        let (row, column) = parse_address(address)?;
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

/// The row and column, from 0, of an address such as `AB7`.
fn parse_address(address: &str) -> Option<(u32, usize)> {
    let (letters, digits) = address.split_at(address.find(|c: char| !c.is_ascii_uppercase())?);
    let column = letters
        .bytes()
        .try_fold(0usize, |sum, letter| sum.checked_mul(26)?.checked_add(usize::from(letter - b'A') + 1))?;
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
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
    let root = jsonc_parser::parse_to_ast(&text, &Default::default(), &json::syntax()).ok()?.value?;
    let (mut value, mut range) = (&root, root.range());
    for step in pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")) {
        let inner = match value {
            Value::Object(object) => {
                let alike = || object.properties.iter().find(|entry| entry.name.as_str().eq_ignore_ascii_case(&step));
                object.get(&step).or_else(alike).map(|entry| (&entry.value, entry.range()))
            }
            Value::Array(array) => {
                step.parse().ok().and_then(|index: usize| array.elements.get(index)).map(|item| (item, item.range()))
            }
            _ => None,
        };
        let Some(inner) = inner else { break };
        (value, range) = inner;
    }
    let first_line = text[range.start..range.end].lines().next().unwrap_or_default();
    let span = range.start..range.start + first_line.trim_end().len();
    Some(Quote { text, line: 1, span })
}
