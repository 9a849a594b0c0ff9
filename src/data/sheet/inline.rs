//! Sheets that arrive as cells and not as a file.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::builder::{Builder, hide};
use super::formula::{Formula, shows_picture};
use super::grid::{Sheet, TabList};
use super::number::DecimalStyle;
use crate::base::diagnostic::{Code, Diagnostic, Pointer};
use crate::base::formatting::{Format, Formatting};
use crate::base::json::scalar_text;
use crate::base::limits::Limits;
use crate::base::remote::CellMarks;

/// One object of a template's `Rows`.
pub type InlineRow = IndexMap<String, Value>;

/// `Rows` as the tab "Rows" of its template: the keys are the first row, and each object is a row below.
pub fn from_rows(rows: &[InlineRow], pointer: &Pointer, limits: &Limits) -> Result<Sheet, Diagnostic> {
    let mut cells = Builder::new(&pointer.file, Some("Rows"), limits);
    let mut headers: IndexSet<&str> = IndexSet::new();
    let mut by_lower_case: IndexMap<String, usize> = IndexMap::new();
    for (index, row) in rows.iter().enumerate() {
        for (key, value) in row {
            // Keys that differ in case are one column, unless an object has both.
            let alike = || by_lower_case.get(&key.to_lowercase()).copied().filter(|&at| !row.contains_key(headers[at]));
            let column = headers.get_index_of(key.as_str()).or_else(alike).unwrap_or(headers.len());
            if column == headers.len() {
                headers.insert(key);
                by_lower_case.entry(key.to_lowercase()).or_insert(column);
                cells.push(0, column as u32, key)?;
            }
            let text = cell_text(value).ok_or_else(|| {
                Diagnostic::new(Code::ValueInvalid, "A cell cannot hold nested values.")
                    .hint("Write text, a number or a list of those. A key such as \"$Price.Gold\" nests.")
                    .at(&pointer.join(index).join(key))
            })?;
            cells.push(index as u32 + 1, column as u32, &text)?;
            if let Some(number) = value.as_f64() {
                cells.evidence.observe_value(&text, number);
            }
        }
    }
    cells.finish(DecimalStyle::Unsettled)
}

fn cell_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::Array(entries) => entries.iter().map(scalar_text).collect::<Option<Vec<_>>>().map(|all| all.join(", ")),
        _ => scalar_text(value),
    }
}

/// A tab as Google's API gives it. An empty `tab` is one whose title is not known.
pub fn from_cells(
    name: &str,
    tab: &str,
    rows: &[Vec<String>],
    marks: &CellMarks,
    limits: &Limits,
) -> Result<Sheet, Diagnostic> {
    let cells = Builder::new(name, Some(tab).filter(|tab| !tab.is_empty()), limits);
    fill(cells, rows, marks).map_err(|fault| fault.in_file(name))
}

fn fill(mut cells: Builder, rows: &[Vec<String>], marks: &CellMarks) -> Result<Sheet, Diagnostic> {
    let runs: HashMap<_, _> = marks.formatted.iter().map(|cell| ((cell.row, cell.column), &cell.runs)).collect();
    for (row, texts) in (0..).zip(rows) {
        for (column, text) in (0..).zip(texts) {
            let formatting = runs.get(&(row, column)).map(|runs| formatting(text, runs)).unwrap_or_default();
            cells.push_formatted((row, column), text, &formatting)?;
        }
    }
    for (row, column, formula) in marks.formulas.iter().filter(|(_, _, formula)| shows_picture(formula)) {
        cells.push_formula((*row, *column), Formula::new(formula))?;
    }
    for (rows, columns) in &marks.merges {
        cells.merge(rows.clone(), columns.clone())?;
    }
    for &row in &marks.hidden_rows {
        hide(&mut cells.marks.hidden_rows, row..row.saturating_add(1));
    }
    for &column in &marks.hidden_columns {
        hide(&mut cells.marks.hidden_columns, column..column.saturating_add(1));
    }
    cells.marks.lacks_pictures = marks.lacks_pictures;
    cells.tabs = TabList { all: marks.tabs.clone(), is_by_default: marks.is_by_default };
    cells.finish(DecimalStyle::Unsettled)
}

fn formatting(text: &str, runs: &[(usize, Format)]) -> Formatting {
    let mut formatting = Formatting::default();
    let mut units = 0;
    for (at, letter) in text.char_indices() {
        if let Some((_, format)) = runs[..runs.partition_point(|(start, _)| *start <= units)].last() {
            formatting.set(at..at + letter.len_utf8(), *format);
        }
        units += letter.len_utf16();
    }
    formatting.partial(text)
}
