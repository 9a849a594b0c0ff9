//! A header and its data rows.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::columns::{self, Column, Core};
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Diagnostics, quoted};
use crate::base::limits::Limits;
use crate::data::items::values::{Fields, tree};
use crate::data::pnpink::markers;
use crate::data::sheet::{DecimalStyle, Headers, Row, Sheet, loose};

/// A plain sheet is one dataset. A PnPInk sheet starts another at each `{{…}}` in column A.
#[derive(Debug)]
pub struct Dataset {
    /// With the position of the header in it, if it has one.
    sheet: Option<(Arc<Sheet>, Option<usize>)>,
    pub(in crate::data::items) rows: Vec<usize>,
    pub(in crate::data::items) is_pnpink: bool,
    /// Its sheet has snippets, directives and iterators in any word.
    pub(in crate::data::items) is_for_svg: bool,
    pub(in crate::data::items) index: Headers,
    pub(in crate::data::items) columns: Vec<Column>,
    pub(in crate::data::items) core: Core,
    /// The column of each property, by folded path.
    by_label: HashMap<String, usize>,
    /// Every property that a header or a field provides for, as null. A path means the same for all items, whichever
    /// of their cells are blank.
    pub(in crate::data::items) shape: Map<String, Value>,
    pub(in crate::data::items) fields: Arc<Fields>,
    pub(in crate::data::items) limits: Limits,
}

/// A row as one item has it.
#[derive(Clone, Debug)]
pub struct Line {
    pub position: usize,
    /// Among the sheet's data rows, from 1.
    pub row_index: usize,
    /// The value that each iterator of the row has in this variant, ordered by column.
    pub choices: Vec<(usize, String)>,
}

impl Line {
    pub fn chosen(&self, column: usize) -> Option<&str> {
        self.choices.binary_search_by_key(&column, |(column, _)| *column).ok().map(|at| self.choices[at].1.as_str())
    }
}

impl Dataset {
    pub(in crate::data::items) fn without_rows(fields: &Arc<Fields>, limits: &Limits) -> Self {
        let mut shape = Map::new();
        for declared in fields.of_items() {
            tree::entry(&mut shape, &declared.steps);
        }
        Self {
            sheet: None,
            rows: Vec::new(),
            is_pnpink: false,
            is_for_svg: false,
            index: Headers::default(),
            columns: Vec::new(),
            core: Core::default(),
            by_label: HashMap::new(),
            shape,
            fields: fields.clone(),
            limits: *limits,
        }
    }

    pub(super) fn with_rows(
        mut self,
        sheet: Arc<Sheet>,
        header: Row,
        rows: Vec<usize>,
        index: Headers,
        has_prefabs: bool,
        faults: &mut Diagnostics,
    ) -> Self {
        self.index = index;
        let data = rows.iter().map(|&position| sheet.row(position));
        faults.extend(data.clone().filter_map(|row| self.index.overflow(header, row)));
        let width = data.filter_map(|row| row.filled().next_back()).map(|(last, _)| last + 1).max().unwrap_or(0);
        (self.columns, self.core) = columns::classify(&self.index, width, &self.fields, has_prefabs, faults);
        self.by_label = columns::lay_out(&self.columns, &self.index, header, &mut self.shape, faults);
        let position = header.filled().next().map(|_| header.position());
        Self { sheet: Some((sheet, position)), rows, ..self }
    }

    /// By column. Column A of a PnPInk dataset has an empty one.
    pub fn headers(&self) -> &[String] {
        self.index.names()
    }

    /// The header row as typed, with column A.
    pub fn header(&self) -> Option<Row<'_>> {
        self.sheet.as_ref().map(|(sheet, header)| sheet.header_at(*header))
    }

    /// The id in column A of the header, which names the element that bounds an SVG template.
    pub fn bounds_id(&self) -> Option<(&str, CellRef)> {
        let header = self.header().filter(|_| self.is_pnpink)?;
        Some((markers::bounds_id(header.text(0)), header.cell(0)))
    }

    /// The column whose header is `name` but for the marks of an SVG template: `_note`, `art+` or `art=sword`.
    pub(in crate::data::items) fn marked_column(&self, name: &str) -> Option<usize> {
        let bare = |header: &String| loose(header.trim_start_matches('_').split(['+', '=']).next().unwrap_or_default());
        let name = Some(loose(name)).filter(|name| self.is_for_svg && !name.is_empty())?;
        self.headers().iter().position(|header| bare(header) == name)
    }

    /// The error for a column that is not among the `known` ones.
    pub fn no_column<'a>(&self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let fault = Diagnostic::new(Code::ColumnUnknown, format!("The sheet has no column {}.", quoted(name)));
        match self.sheet() {
            Some(sheet) => sheet.or_another_tab(fault.suggest(name, known)),
            None => fault.hint("Name a sheet with SheetFile, or give the data as Rows.").suggest(name, known),
        }
    }

    pub(in crate::data::items) fn sheet(&self) -> Option<&Sheet> {
        self.sheet.as_ref().map(|(sheet, _)| &**sheet)
    }

    pub(in crate::data::items) fn row_at(&self, position: usize) -> Option<Row<'_>> {
        self.sheet.as_ref().map(|(sheet, _)| sheet.row(position))
    }

    pub(in crate::data::items) fn row(&self, line: &Line) -> Option<Row<'_>> {
        self.row_at(line.position)
    }

    pub(in crate::data::items) fn text<'a>(&'a self, line: &'a Line, column: usize) -> &'a str {
        line.chosen(column).or_else(|| self.row(line).map(|row| row.text(column))).unwrap_or_default()
    }

    pub(in crate::data::items) fn decimals(&self) -> DecimalStyle {
        self.sheet.as_ref().map(|(sheet, _)| sheet.decimals()).unwrap_or_default()
    }

    pub(in crate::data::items) fn column_of(&self, label: &str) -> Option<usize> {
        self.by_label.get(label).copied()
    }
}
