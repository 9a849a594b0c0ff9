//! Collects a tab's cells, in any order and within the limits.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::copies::disguised_count;
use super::error_values::is_error_value;
use super::formula::{self, Formula, Shown};
use super::grid::{Cell, Row, Sheet, TabList};
use super::marks::{Address, Marks};
use super::number::{DecimalEvidence, DecimalStyle};
use super::picture::{Flaw, Picture};
use crate::base::diagnostic::{CellRef, Diagnostic, SheetName};
use crate::base::formatting::Formatting;
use crate::base::limits::{Limits, within};

pub(super) struct Builder<'a> {
    name: Arc<SheetName>,
    limits: &'a Limits,
    text: String,
    cells: Vec<Cell>,
    /// From the bottom one to the top one.
    floating: Vec<(Address, Arc<Picture>)>,
    picture_formulas: Vec<(Address, Formula)>,
    pub marks: Marks,
    pub fields: Vec<(u32, usize)>,
    pub separator_rows: Vec<u32>,
    pub tabs: TabList,
    pub evidence: DecimalEvidence,
}

impl<'a> Builder<'a> {
    pub fn new(file: &str, tab: Option<&str>, limits: &'a Limits) -> Self {
        let name = Arc::new(SheetName { file: file.to_owned(), tab: tab.map(str::to_owned) });
        Self {
            name,
            limits,
            text: String::new(),
            cells: Vec::new(),
            floating: Vec::new(),
            picture_formulas: Vec::new(),
            marks: Marks::default(),
            fields: Vec::new(),
            separator_rows: Vec::new(),
            tabs: TabList::default(),
            evidence: DecimalEvidence::default(),
        }
    }

    pub fn cell(&self, row: u32, column: u32) -> CellRef {
        CellRef { sheet: self.name.clone(), row, column }
    }

    /// Refuses `count` more cells of `bytes` each if they would pass a limit. A workbook stores a repeated text once,
    /// so its text is held to the size of the largest CSV.
    pub fn make_room(&self, count: u64, bytes: usize) -> Result<(), Diagnostic> {
        let held = self.cells.len() + self.floating.len() + self.picture_formulas.len() + self.marks.merges.len();
        let held = held + self.marks.counts.len();
        within(count.saturating_add(held as u64), "cells", self.limits.cells, "cells in the sheet")?;
        let total = count.saturating_mul(bytes as u64).saturating_add(self.text.len() as u64);
        within(total, "upload_bytes", self.limits.upload_bytes, "bytes of text in the sheet")
    }

    pub fn push(&mut self, row: u32, column: u32, text: &str) -> Result<(), Diagnostic> {
        let text = trimmed(text);
        if !text.is_empty() {
            self.make_room(1, text.len())?;
            self.evidence.observe(text);
            let start = self.text.len();
            if text.contains('\r') {
                self.text.push_str(&with_plain_newlines(text));
            } else {
                self.text.push_str(text);
            }
            self.cells.push(Cell { row, column, text: start..self.text.len() });
        }
        Ok(())
    }

    pub fn push_formatted(&mut self, at: Address, text: &str, formatting: &Formatting) -> Result<(), Diagnostic> {
        let start = self.text.len();
        self.push(at.0, at.1, text)?;
        if !formatting.is_plain() {
            let kept = trimmed(text);
            let formatting = formatting.of_part(text, kept).rewritten(kept, &self.text[start..], with_plain_newlines);
            self.marks.formatting.extend((!formatting.is_plain()).then_some((start, formatting)));
        }
        Ok(())
    }

    /// Takes note of the number that a workbook's cell stores, beside the text that it shows.
    pub fn note_number(&mut self, at: Address, shown: &str, value: f64) -> Result<(), Diagnostic> {
        self.evidence.observe_value(shown.trim(), value);
        if let Some(count) = disguised_count(shown.trim(), value) {
            self.make_room(1, 0)?;
            self.marks.counts.insert(at, count);
        }
        Ok(())
    }

    /// Gives cells other texts, which may be blank.
    pub fn replace(&mut self, texts: &BTreeMap<Address, String>) -> Result<(), Diagnostic> {
        if !texts.is_empty() {
            self.cells.retain(|cell| !texts.contains_key(&(cell.row, cell.column)));
        }
        texts.iter().try_for_each(|(at, text)| self.push(at.0, at.1, text))
    }

    /// A picture that is the cell's value.
    pub fn push_picture(&mut self, at: Address, picture: Arc<Picture>) -> Result<(), Diagnostic> {
        self.push(at.0, at.1, &picture.source)?;
        self.marks.pictures.insert(at, picture);
        Ok(())
    }

    /// A picture that lies over a cell, and over those given before it.
    pub fn float(&mut self, at: Address, picture: Arc<Picture>) -> Result<(), Diagnostic> {
        self.make_room(1, picture.source.len())?;
        self.floating.push((at, picture));
        Ok(())
    }

    /// A formula that [`formula::shows_picture`]. Its result is worked out once all cells are known.
    pub fn push_formula(&mut self, at: Address, formula: Formula) -> Result<(), Diagnostic> {
        self.make_room(1, 0)?;
        self.picture_formulas.push((at, formula));
        Ok(())
    }

    pub fn merge(&mut self, rows: Range<u32>, columns: Range<u32>) -> Result<(), Diagnostic> {
        self.make_room(1, 0)?;
        if !rows.is_empty() && !columns.is_empty() && (rows.len() > 1 || columns.len() > 1) {
            self.marks.merges.push(super::marks::Merge { rows, columns });
        }
        Ok(())
    }

    /// `otherwise` is the style of numbers when no cell shows it.
    pub fn finish(mut self, otherwise: DecimalStyle) -> Result<Sheet, Diagnostic> {
        self.work_out_pictures()?;
        let covered = self.covered()?;
        // A spreadsheet may keep what a merge hides.
        if !covered.is_empty() {
            self.cells.retain(|cell| !covered.contains_key(&(cell.row, cell.column)));
            self.marks.pictures.retain(|at, _| !covered.contains_key(at));
            self.marks.counts.retain(|at, _| !covered.contains_key(at));
        }
        for (at, picture) in self.floating {
            let at = covered.get(&at).copied().unwrap_or(at);
            let beneath = self.marks.floating.get(&at).or(self.marks.pictures.get(&at));
            let picture = match beneath.filter(|beneath| !beneath.is_shape()) {
                Some(beneath) if picture.is_shape() || beneath.source == picture.source => beneath.clone(),
                Some(_) => Arc::new(picture.with_flaw(Some(Flaw::Several))),
                None => picture,
            };
            self.marks.floating.insert(at, picture);
        }
        self.marks.hidden_rows.sort_by_key(|rows| rows.start);
        self.marks.hidden_columns.sort_by_key(|columns| columns.start);
        let sheet = Sheet::new(self.name, self.text, self.cells, self.marks, self.evidence.style(otherwise));
        Ok(sheet.with_lines(self.fields, self.separator_rows).with_tabs(self.tabs))
    }

    fn work_out_pictures(&mut self) -> Result<(), Diagnostic> {
        if self.picture_formulas.is_empty() {
            return Ok(());
        }
        let texts: HashMap<Address, Range<usize>> =
            self.cells.iter().map(|cell| ((cell.row, cell.column), cell.text.clone())).collect();
        let mut blanked = BTreeSet::new();
        for (at, formula) in std::mem::take(&mut self.picture_formulas) {
            let text_at = |at: Address| texts.get(&at).map_or("", |text| &self.text[text.clone()]);
            // That is what programs save for a picture, or for a function that they do not know.
            let has_result = !matches!(text_at(at), "" | "0") && !is_error_value(text_at(at));
            let picture = match formula::work_out(&formula, &text_at) {
                Some(Shown::Picture(source)) => Picture { source: source.trim().to_owned(), ..Picture::default() },
                _ if has_result => continue,
                Some(Shown::Text(text)) if text.is_empty() => Picture::default(),
                _ => Picture::unreadable(Flaw::Formula),
            };
            if picture.source.is_empty() {
                blanked.insert(at);
            }
            if !picture.source.is_empty() || picture.flaw.is_some() {
                self.push_picture(at, Arc::new(picture))?;
            }
        }
        self.cells.retain(|cell| !blanked.contains(&(cell.row, cell.column)));
        Ok(())
    }

    /// The first cell of its merge, for each other cell of one. Only rows and columns that hold something count, so a
    /// merge down to the last row of the sheet costs no more than the table does.
    fn covered(&self) -> Result<HashMap<Address, Address>, Diagnostic> {
        let mut covered = HashMap::new();
        if self.marks.merges.is_empty() {
            return Ok(covered);
        }
        let filled = self.cells.iter().map(|cell| (cell.row, cell.column));
        let (rows, columns): (BTreeSet<u32>, BTreeSet<u32>) =
            filled.chain(self.floating.iter().map(|(at, _)| *at)).unzip();
        let mut count = 0;
        for merge in &self.marks.merges {
            let width = columns.range(merge.columns.clone()).count().max(1);
            count += (rows.range(merge.rows.clone()).count().max(1) * width) as u64;
            within(count, "cells", self.limits.cells, "merged cells in the sheet")?;
            for &row in rows.range(merge.rows.clone()) {
                let inside = columns.range(merge.columns.clone()).map(|&column| (row, column));
                covered.extend(inside.filter(|&at| at != merge.origin()).map(|at| (at, merge.origin())));
            }
        }
        Ok(covered)
    }
}

impl Sheet {
    /// The same sheet with other cells, each given by the row and column that it is made from, and its text.
    pub(crate) fn with_cells<'a>(
        &self,
        cells: impl Iterator<Item = Result<(Row<'a>, usize, String), Diagnostic>>,
        keeps_row: impl Fn(u32) -> bool,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let mut builder = Builder::new(&self.name().file, self.name().tab.as_deref(), limits);
        builder.marks = Marks { formatting: Default::default(), ..self.marks.clone() };
        builder.marks.floating.retain(|&(row, _), _| keeps_row(row));
        for cell in cells {
            let (row, column, text) = cell?;
            let formatting = row.formatting(column).traced(row.text(column), &text);
            builder.push_formatted((row.number(), column as u32), &text, &formatting)?;
        }
        builder.fields.clone_from(&self.fields);
        builder.tabs.clone_from(&self.tabs);
        builder.separator_rows = self.separator_rows.iter().copied().filter(|&row| keeps_row(row)).collect();
        let mut sheet = builder.finish(self.decimals)?;
        sheet.transposed = self.transposed;
        sheet.decimals = self.decimals;
        Ok(sheet)
    }
}

/// Adds rows or columns that come after all of `hidden`.
pub(super) fn hide(hidden: &mut Vec<Range<u32>>, more: Range<u32>) {
    match hidden.last_mut() {
        Some(last) if last.end == more.start => last.end = more.end,
        _ => hidden.push(more),
    }
}

pub(super) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}')
}

pub(super) fn with_plain_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
