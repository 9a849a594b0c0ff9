//! One row, or one variant of a row.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::rows::{Dataset, Line};
use super::values::{Instance, Tuned};
use crate::base::diagnostic::CellRef;

#[derive(Clone, Debug)]
pub struct Item {
    pub id: String,
    pub name: String,
    pub copies: u32,
    pub group: Option<String>,
    /// Its row among the sheet's data rows, from 1.
    pub row_index: usize,
    /// Its place in the deck, from 1.
    pub index: usize,
    /// Its place in [`super::Deck::backs`].
    pub back: Option<usize>,
    /// False for a row with a blank `$id`, which is printed but left out of `items.json`.
    pub exported: bool,
    /// Its `$type`.
    pub kind: String,
    pub roles: Vec<String>,
    pub tags: Vec<String>,
    pub properties: Map<String, Value>,
    /// Its `$uid` until [`super::identify`] has run, as is the case with `address`.
    pub uid: Option<String>,
    pub address: String,
    pub source: ItemSource,

    /// Its place among all that the sheet makes, backs and dropped items too.
    pub(super) serial: usize,
    pub(super) dataset: Arc<Dataset>,
    /// Its row, and those merged with it.
    pub(super) lines: Vec<Line>,
    /// On a card that `MergeRowsMax` split off: the first row of the card that it continues.
    pub(super) split: Option<Line>,
    /// Whether `id` is a `$id` or `Key`, and not a position.
    pub keyed: bool,
    /// The cell that `Key` read.
    pub(super) key_cell: Option<CellRef>,
    /// Whether `name` is from a cell, and not the id.
    pub(super) named: bool,
    /// Whether its uid is new in a run whose uids are not kept.
    pub(super) has_passing_uid: bool,
    pub(super) prefab: Option<Arc<Instance>>,
    /// What balance tables have set, by folded path.
    pub(super) tuned: Option<Arc<IndexMap<String, Tuned>>>,
}

/// Where in the sheet an item comes from. All count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, JsonSchema)]
#[schemars(rename = "Source")]
pub struct ItemSource {
    pub dataset: usize,
    /// Among the dataset's data rows.
    pub row: usize,
    pub variant: u64,
}

impl Item {
    /// One with no row, of which nothing is known yet.
    pub(super) fn new(dataset: Arc<Dataset>) -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            copies: 1,
            group: None,
            row_index: 1,
            index: 1,
            back: None,
            exported: true,
            kind: String::new(),
            roles: Vec::new(),
            tags: Vec::new(),
            properties: Map::new(),
            uid: None,
            address: String::new(),
            source: ItemSource { dataset: 1, row: 1, variant: 1 },
            serial: 0,
            dataset,
            key_cell: None,
            lines: Vec::new(),
            split: None,
            keyed: false,
            named: false,
            has_passing_uid: false,
            prefab: None,
            tuned: None,
        }
    }

    /// The headers that it can be asked for, and its declared fields.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let headers = self.dataset.headers().iter().map(String::as_str).filter(|header| !header.is_empty());
        headers.chain(self.dataset.fields.of(&self.kind).iter().map(|declared| declared.field.name.as_str()))
    }

    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// How many rows it was made of.
    pub fn merged_rows(&self) -> usize {
        self.lines.len()
    }

    /// The `row_index` of one of the rows that it was made of, counted from 0.
    pub fn index_of_row(&self, merged_row: Option<usize>) -> usize {
        merged_row.and_then(|row| self.lines.get(row)).map_or(self.row_index, |line| line.row_index)
    }

    /// A cell of its first row, if it has a row.
    pub fn cell(&self, column: usize) -> Option<CellRef> {
        Some(self.dataset.row(self.lines.first()?)?.cell(column))
    }

    /// Where its id comes from.
    pub(super) fn id_cell(&self) -> Option<CellRef> {
        self.key_cell.clone().or_else(|| self.cell(self.dataset.core.id.unwrap_or(0)))
    }

    /// Each filled cell under a name that no other has, with its iterator's value but otherwise as typed.
    pub(super) fn typed_cells(&self) -> impl Iterator<Item = (String, &str, CellRef)> {
        let rows = self.lines.iter().enumerate().filter_map(|(at, line)| Some((at, line, self.dataset.row(line)?)));
        rows.flat_map(move |(at, line, row)| {
            row.filled().filter_map(move |(column, text)| {
                let name = &self.dataset.columns.get(column)?.name;
                let text = line.chosen(column).unwrap_or(text);
                let unique = || if at == 0 { name.clone() } else { format!("{name} (row {})", at + 1) };
                (!name.is_empty() && !text.is_empty()).then(|| (unique(), text, row.cell(column)))
            })
        })
    }
}

/// The standard type that an alias stands for.
pub(super) fn standard_type(kind: &str) -> &str {
    match kind {
        "chip" => "token",
        "d6" => "die",
        other => other,
    }
}
