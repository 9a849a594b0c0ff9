//! The cells of one tab. Only filled cells are kept, so a stray cell far from the rest costs nothing.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::encoding::has_lost_letter;
use super::error_values::{UNCALCULATED, UNSHOWN, is_error_value};
use super::marks::Marks;
use super::number::DecimalStyle;
use super::picture::Picture;
use crate::base::content::Hash;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, SheetName, listing, quoted};
use crate::base::formatting::Formatting;
use crate::base::remote::TabTitle;

#[derive(Debug)]
pub struct Sheet {
    name: Arc<SheetName>,
    pub(super) text: String,
    /// In reading order.
    pub(super) cells: Vec<Cell>,
    /// The `cells` of each row that has any.
    rows: Vec<Range<usize>>,
    /// How many fields each line of a CSV has, blank ones too. Empty for other sheets.
    pub(super) fields: Vec<(u32, usize)>,
    pub(super) separator_rows: Vec<u32>,
    /// What parts the cells of a CSV.
    pub(crate) separator: Option<char>,
    pub(super) marks: Marks,
    pub(super) tabs: TabList,
    pub(super) transposed: bool,
    pub(super) decimals: DecimalStyle,
    pub(super) has_lost_letters: bool,
    hash: Hash,
}

#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub row: u32,
    pub column: u32,
    pub text: Range<usize>,
}

/// The tabs of a sheet's workbook.
#[derive(Clone, Debug, Default)]
pub(super) struct TabList {
    pub all: Vec<TabTitle>,
    /// Nobody has named the one that was read.
    pub is_by_default: bool,
}

impl Sheet {
    pub(super) fn new(
        name: Arc<SheetName>,
        text: String,
        mut cells: Vec<Cell>,
        marks: Marks,
        decimals: DecimalStyle,
    ) -> Self {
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
        let hash = hasher.update(&marks.hash().0).finalize().into();
        Self {
            name,
            has_lost_letters: has_lost_letter(&text),
            text,
            cells,
            rows,
            fields: Vec::new(),
            separator_rows: Vec::new(),
            separator: None,
            marks,
            tabs: TabList::default(),
            transposed: false,
            decimals,
            hash,
        }
    }

    /// With what the lines of a CSV show.
    pub(super) fn with_lines(self, fields: Vec<(u32, usize)>, separator_rows: Vec<u32>) -> Self {
        // Such a row is a gap between the cards of an SVG template, so it is part of what the sheet says.
        let gaps: Vec<u8> = separator_rows.iter().flat_map(|row| row.to_le_bytes()).collect();
        Self { hash: Hash::of_parts([&self.hash.0[..], &gaps]), fields, separator_rows, ..self }
    }

    pub(super) fn with_tabs(self, tabs: TabList) -> Self {
        Self { tabs, ..self }
    }

    /// The same tab of a workbook, with other content.
    pub(super) fn remade(&self, text: String, cells: Vec<Cell>, marks: Marks) -> Self {
        let remade = Self::new(self.name.clone(), text, cells, marks, self.decimals);
        Self { transposed: self.transposed, tabs: self.tabs.clone(), ..remade }
    }

    pub fn name(&self) -> &Arc<SheetName> {
        &self.name
    }

    /// All tabs of its workbook. A CSV or TSV file has none.
    pub(crate) fn tabs(&self) -> &[TabTitle] {
        &self.tabs.all
    }

    /// The encoding of a file that is not Unicode, if nobody has named it.
    pub(crate) fn guessed_encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        self.marks.guessed
    }

    /// The merged headings that its table leaves out: the row and column of each, and its words.
    pub(crate) fn headings(&self) -> &[((u32, u32), String)] {
        &self.marks.headings
    }

    /// The positions of the visible tabs that could be meant in place of this one.
    pub(crate) fn other_tabs(&self) -> Vec<usize> {
        let is_other = |tab: &TabTitle| !tab.is_hidden && Some(&tab.title) != self.name.tab.as_ref();
        let tabs = self.tabs.all.iter().enumerate().filter(|_| self.tabs.is_by_default);
        tabs.filter(|(_, tab)| is_other(tab)).map(|(position, _)| position).collect()
    }

    /// For a fault that would follow from reading the wrong tab, such as a cover: its hint also names the others. So it
    /// does an encoding that was guessed.
    pub(crate) fn or_another_tab(&self, fault: Diagnostic) -> Diagnostic {
        let more = match (&self.name.tab, self.marks.guessed) {
            (Some(own), _) if self.tabs.all.len() > 1 => {
                let others: Vec<&String> =
                    self.tabs.all.iter().map(|tab| &tab.title).filter(|title| *title != own).collect();
                format!("This is the tab {}; SheetId chooses another: {}.", quoted(own), listing(&others))
            }
            (_, Some(guessed)) => format!("The file was taken for {}; Encoding names another.", guessed.name()),
            _ => return fault,
        };
        let before = fault.hint.clone().unwrap_or_default();
        fault.hint(format!("{before} {more}").trim_start())
    }

    /// Of headings and pictures that are no part of its table.
    pub(crate) fn warnings(&self) -> &[Diagnostic] {
        &self.marks.warnings
    }

    /// Whether it has nothing that [`Self::doubts`], [`Row::picture`], [`Row::formatting`] or [`Row::is_hidden`] would tell of.
    pub(crate) fn is_plain(&self) -> bool {
        let Marks { guessed, pictures, hidden_rows, lacks_pictures, formatting, .. } = &self.marks;
        let is_legible = guessed.is_none() && !self.has_lost_letters;
        is_legible && formatting.is_empty() && pictures.is_empty() && hidden_rows.is_empty() && !lacks_pictures
    }

    /// Whether a blank cell may have a picture that was not handed over.
    pub(crate) fn lacks_pictures(&self) -> bool {
        self.marks.lacks_pictures
    }

    pub(crate) fn is_transposed(&self) -> bool {
        self.transposed
    }

    /// The place in the file of what is here at this row and column.
    pub(super) fn cell(&self, along: u32, across: u32) -> CellRef {
        let (row, column) = if self.transposed { (across, along) } else { (along, across) };
        CellRef { sheet: self.name.clone(), row, column }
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

    /// The row at a header's position, or a blank one for a sheet that has no header.
    pub(crate) fn header_at(&self, position: Option<usize>) -> Row<'_> {
        position.map_or(Row { sheet: self, cells: &[], position: self.rows.len() }, |position| self.row(position))
    }

    /// The columns that hold a text or a picture.
    pub(crate) fn filled_columns(&self) -> BTreeSet<usize> {
        let pictured = self.marks.floating.keys().map(|&(_, column)| column);
        self.cells.iter().map(|cell| cell.column).chain(pictured).map(|column| column as usize).collect()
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
        Self { transposed: !self.transposed, ..self.remade(self.text.clone(), cells, self.marks.transposed()) }
    }

    /// The lines of a CSV, among these row numbers, that have separators and nothing else.
    pub(crate) fn separator_rows(&self, numbers: Range<u32>) -> impl Iterator<Item = u32> {
        let first = self.separator_rows.partition_point(|&row| row < numbers.start);
        self.separator_rows[first..].iter().copied().take_while(move |&row| row < numbers.end)
    }

    pub(super) fn bytes_held(&self) -> usize {
        let index = size_of_val(&*self.cells) + size_of_val(&*self.rows) + size_of_val(&*self.fields);
        self.text.len() + index + self.marks.bytes_held()
    }
}

/// A row with at least one filled cell, or the header of a sheet that has none. Columns count from 0.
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
        self.cells.first().map_or(0, |cell| cell.row)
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
                    "Give it a plain one, such as dd.mm.yyyy, that no condition changes, or save the sheet as CSV.",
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
        self.sheet.cell(self.number(), column as u32)
    }

    /// Of [`Self::text`].
    pub(crate) fn formatting(self, column: usize) -> &'a Formatting {
        let all = &self.sheet.marks.formatting;
        if all.is_empty() {
            return Formatting::PLAIN;
        }
        let found = self.cells.binary_search_by_key(&column, |cell| cell.column as usize).ok();
        found.and_then(|index| all.get(&self.cells[index].text.start)).unwrap_or(Formatting::PLAIN)
    }

    pub(crate) fn picture(self, column: usize) -> Option<&'a Arc<Picture>> {
        self.sheet.marks.pictures.get(&(self.number(), column as u32))
    }

    /// By hand, by a filter or in a closed group.
    pub(crate) fn is_hidden(self) -> bool {
        let hidden = &self.sheet.marks.hidden_rows;
        hidden[..hidden.partition_point(|rows| rows.start <= self.number())]
            .last()
            .is_some_and(|rows| rows.end > self.number())
    }

    /// Whether one of its cells is merged over several columns.
    pub(crate) fn has_merge(self) -> bool {
        self.sheet.marks.merged_rows.contains(&self.number())
    }

    /// Whether it says again what `header` says, as where two tables were pasted together.
    pub(crate) fn repeats(self, header: Row) -> bool {
        let mut headed = self.filled().map(|(at, text)| (text, header.text(at))).filter(|(_, name)| !name.is_empty());
        match headed.clone().take(2).count() {
            // One word may well be a card's.
            0 | 1 => self.filled().eq(header.filled()),
            _ => headed.all(|(text, name)| text.eq_ignore_ascii_case(name)),
        }
    }

    /// How many fields its line has, in a CSV.
    pub(crate) fn fields(self) -> Option<usize> {
        let lines = &self.sheet.fields;
        lines.binary_search_by_key(&self.cells.first()?.row, |&(row, _)| row).ok().map(|index| lines[index].1)
    }
}
