//! The cells of one tab. Only filled cells are kept, so a stray cell far from the rest costs nothing.

use std::ops::Range;
use std::sync::Arc;

use super::number::{DecimalEvidence, DecimalStyle};
use crate::base::content::Hash;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, SheetName, listing, quoted};
use crate::base::limits::{Limits, within};

/// Stands for a formula that was saved without its result.
pub(super) const UNCALCULATED: &str = "#UNCALCULATED!";
/// Stands for a number whose format cannot be applied.
pub(super) const UNSHOWN: &str = "#UNSHOWN!";

#[derive(Debug)]
pub struct Sheet {
    name: Arc<SheetName>,
    text: String,
    /// In reading order.
    cells: Vec<Cell>,
    /// The `cells` of each row that has any.
    rows: Vec<Range<usize>>,
    /// How many fields each line of a CSV has, blank ones too. Empty for other sheets.
    fields: Vec<(u32, usize)>,
    separator_rows: Vec<u32>,
    /// The titles of all tabs of its workbook.
    tabs: Vec<String>,
    transposed: bool,
    decimals: DecimalStyle,
    hash: Hash,
}

#[derive(Clone, Debug)]
struct Cell {
    row: u32,
    column: u32,
    text: Range<usize>,
}

impl Sheet {
    fn new(name: Arc<SheetName>, text: String, mut cells: Vec<Cell>, decimals: DecimalStyle) -> Self {
        // Of two cells at one address the later stays.
        cells.reverse();
        cells.sort_by_key(|cell| (cell.row, cell.column));
        cells.dedup_by_key(|cell| (cell.row, cell.column));
        let mut rows = Vec::new();
        let mut hasher = blake3::Hasher::new();
        let mut record = Vec::new();
        let mut start = 0;
        for row in cells.chunk_by(|a, b| a.row == b.row) {
            rows.push(start..start + row.len());
            start += row.len();
            record.clear();
            for cell in row {
                record.extend([cell.row, cell.column, cell.text.len() as u32].map(u32::to_le_bytes).as_flattened());
                record.extend(text[cell.text.clone()].as_bytes());
            }
            hasher.update(&record);
        }
        let hash = hasher.finalize().into();
        Self {
            name,
            text,
            cells,
            rows,
            fields: Vec::new(),
            separator_rows: Vec::new(),
            tabs: Vec::new(),
            transposed: false,
            decimals,
            hash,
        }
    }

    pub fn name(&self) -> &Arc<SheetName> {
        &self.name
    }

    /// For a fault that would follow from reading the wrong tab, such as a cover: its hint also names the others.
    pub(crate) fn or_another_tab(&self, fault: Diagnostic) -> Diagnostic {
        let Some(own) = self.name.tab.as_ref().filter(|_| self.tabs.len() > 1) else { return fault };
        let others: Vec<&String> = self.tabs.iter().filter(|title| *title != own).collect();
        let before = fault.hint.clone().unwrap_or_default();
        let own = quoted(own);
        let others = listing(&others);
        fault.hint(format!("{before} This is the tab {own}; SheetId chooses another: {others}.").trim_start())
    }

    /// How the file writes numbers, as far as it shows.
    pub(crate) fn decimals(&self) -> DecimalStyle {
        self.decimals
    }

    /// Of the cells and their addresses.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// The rows that are not blank.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.rows.len()).map(|position| self.row(position))
    }

    /// The row at a [`Row::position`].
    pub fn row(&self, position: usize) -> Row<'_> {
        Row { sheet: self, cells: &self.cells[self.rows[position].clone()], position }
    }

    /// The cell at an address. Both numbers count from 0.
    pub fn text(&self, row: u32, column: usize) -> &str {
        let position = self.rows.binary_search_by_key(&row, |cells| self.cells[cells.start].row);
        position.map_or("", |position| self.row(position).text(column))
    }

    /// The sheet with its rows as columns. Cells keep their addresses.
    pub(crate) fn transposed(&self) -> Self {
        let turn = |cell: &Cell| Cell { row: cell.column, column: cell.row, text: cell.text.clone() };
        let cells = self.cells.iter().map(turn).collect();
        let turned = Self::new(self.name.clone(), self.text.clone(), cells, self.decimals);
        Self { transposed: !self.transposed, tabs: self.tabs.clone(), ..turned }
    }

    /// The same sheet with other cells, each given by the number of its row, its column and its text.
    pub(crate) fn with_cells(
        &self,
        cells: impl Iterator<Item = Result<(u32, usize, String), Diagnostic>>,
        keeps_row: impl Fn(u32) -> bool,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let mut builder = Builder::new(&self.name.file, self.name.tab.as_deref(), limits);
        for cell in cells {
            let (row, column, text) = cell?;
            builder.push(row, column as u32, &text)?;
        }
        builder.fields.clone_from(&self.fields);
        builder.tabs.clone_from(&self.tabs);
        builder.separator_rows = self.separator_rows.iter().copied().filter(|&row| keeps_row(row)).collect();
        Ok(Self { transposed: self.transposed, decimals: self.decimals, ..builder.finish(self.decimals) })
    }

    /// The lines of a CSV, among these row numbers, that have separators and nothing else.
    pub(crate) fn separator_rows(&self, numbers: Range<u32>) -> impl Iterator<Item = u32> {
        let first = self.separator_rows.partition_point(|&row| row < numbers.start);
        self.separator_rows[first..].iter().copied().take_while(move |&row| row < numbers.end)
    }

    pub(super) fn bytes_held(&self) -> usize {
        self.text.len() + size_of_val(&*self.cells) + size_of_val(&*self.rows) + size_of_val(&*self.fields)
    }
}

/// A row with at least one filled cell. Columns count from 0.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    sheet: &'a Sheet,
    cells: &'a [Cell],
    position: usize,
}

impl<'a> Row<'a> {
    /// Its place among the rows that are not blank.
    pub fn position(self) -> usize {
        self.position
    }

    /// Its place among all rows, from 0.
    pub fn number(self) -> u32 {
        self.cells[0].row
    }

    /// Trimmed, and empty for a blank cell.
    pub fn text(self, column: usize) -> &'a str {
        let found = self.cells.binary_search_by_key(&column, |cell| cell.column as usize);
        found.map_or("", |index| &self.sheet.text[self.cells[index].text.clone()])
    }

    /// The text of a cell that is being used, which must not be an error value.
    pub(crate) fn checked(self, column: usize) -> Result<&'a str, Diagnostic> {
        let fault = match self.text(column) {
            UNCALCULATED => Diagnostic::new(Code::CellError, "The formula was saved without its result.")
                .hint("Open the workbook in a spreadsheet program and save it again."),
            UNSHOWN => {
                Diagnostic::new(Code::CellError, "The cell's format cannot be shown as the spreadsheet shows it.").hint(
                    "Give it a plain one, such as dd.mm.yyyy, or save the sheet as ODS or CSV, which hold the text.",
                )
            }
            text if is_error_value(text) => {
                Diagnostic::new(Code::CellError, format!("The cell shows the error {text}."))
                    .hint("Mend its formula in the spreadsheet.")
            }
            text => return Ok(text),
        };
        Err(fault.at_cell(&self.cell(column)))
    }

    /// The column and text of each cell that is not blank.
    pub fn filled(self) -> impl ExactSizeIterator<Item = (usize, &'a str)> + DoubleEndedIterator + Clone {
        self.cells.iter().map(move |cell| (cell.column as usize, &self.sheet.text[cell.text.clone()]))
    }

    pub fn cell(self, column: usize) -> CellRef {
        let along = self.number();
        let across = column as u32;
        let (row, column) = if self.sheet.transposed { (across, along) } else { (along, across) };
        CellRef { sheet: self.sheet.name.clone(), row, column }
    }

    /// How many fields its line has, in a CSV.
    pub(super) fn fields(self) -> Option<usize> {
        let lines = &self.sheet.fields;
        lines.binary_search_by_key(&self.number(), |&(row, _)| row).ok().map(|index| lines[index].1)
    }
}

/// Whether this is what a spreadsheet shows for a formula that failed. They export it to CSV as it is.
pub fn is_error_value(text: &str) -> bool {
    const ERRORS: [&str; 12] = [
        "#DIV/0!",
        "#N/A",
        "#NAME?",
        "#NULL!",
        "#NUM!",
        "#REF!",
        "#VALUE!",
        "#SPILL!",
        "#CALC!",
        "#ERROR!",
        UNCALCULATED,
        UNSHOWN,
    ];
    let is_libre_office_code = |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
    (text.starts_with('#') && ERRORS.contains(&text)) || text.strip_prefix("Err:").is_some_and(is_libre_office_code)
}

/// Collects cells, in any order, within the limits.
pub(super) struct Builder<'a> {
    name: Arc<SheetName>,
    limits: &'a Limits,
    text: String,
    cells: Vec<Cell>,
    pub fields: Vec<(u32, usize)>,
    pub separator_rows: Vec<u32>,
    pub tabs: Vec<String>,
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
            fields: Vec::new(),
            separator_rows: Vec::new(),
            tabs: Vec::new(),
            evidence: DecimalEvidence::default(),
        }
    }

    pub fn cell(&self, row: u32, column: u32) -> CellRef {
        CellRef { sheet: self.name.clone(), row, column }
    }

    /// Refuses `count` more cells of `bytes` each if they would pass a limit. A workbook stores a repeated text once,
    /// so its text is held to the size of the largest CSV.
    pub fn make_room(&self, count: u64, bytes: usize) -> Result<(), Diagnostic> {
        within(count.saturating_add(self.cells.len() as u64), "cells", self.limits.cells, "cells in the sheet")?;
        let total = count.saturating_mul(bytes as u64).saturating_add(self.text.len() as u64);
        within(total, "upload_bytes", self.limits.upload_bytes, "bytes of text in the sheet")
    }

    pub fn push(&mut self, row: u32, column: u32, text: &str) -> Result<(), Diagnostic> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}');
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

    /// `otherwise` is the style of numbers when no cell shows it.
    pub fn finish(self, otherwise: DecimalStyle) -> Sheet {
        let sheet = Sheet::new(self.name, self.text, self.cells, self.evidence.style(otherwise));
        // Such a row is a gap between the cards of an SVG template, so it is part of what the sheet says.
        let gaps: Vec<u8> = self.separator_rows.iter().flat_map(|row| row.to_le_bytes()).collect();
        let hash = Hash::of_parts([&sheet.hash.0[..], &gaps]);
        Sheet { fields: self.fields, separator_rows: self.separator_rows, tabs: self.tabs, hash, ..sheet }
    }
}

pub(super) fn with_plain_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
