//! Rows to bare items. All are counted before any is made.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::dataset::{Dataset, Line};
use super::iterator::List;
use crate::diagnostic::{CellRef, Diagnostic, Diagnostics, quoted};
use crate::items::deck::count;
use crate::items::values::fold;
use crate::items::{DeckSpec, Item, Source, backs};
use crate::limits::{Limits, within};
use crate::sheet::Row;

#[derive(Default)]
pub struct Expanded {
    pub items: Vec<Item>,
    /// The folded ids and names of the rows that a count of 0 skips. A balance table may still list them.
    pub skipped: HashSet<String>,
}

/// A row, or the rows that `MergeRows` joins, and the variants to be made of it.
struct Plan<'a> {
    dataset: &'a Arc<Dataset>,
    rows: Vec<Row<'a>>,
    /// Each row's number among the data rows of its dataset, from 1.
    numbers: Vec<usize>,
    /// Each row's iterators, with their columns.
    lists: Vec<Vec<(usize, List<'a>)>>,
    /// The length of each level's longest list.
    levels: BTreeMap<usize, u64>,
    /// Column A's total.
    count: Option<u32>,
}

pub fn expand(
    spec: &DeckSpec,
    datasets: &[Arc<Dataset>],
    limits: &Limits,
    faults: &mut Diagnostics,
) -> Result<Expanded, Diagnostic> {
    let per_card = rows_per_card(spec, datasets)?;
    let mut expanded = Expanded::default();
    let (mut plans, mut totals, mut rows_before) = (Vec::new(), Totals::default(), 0);
    for (index, dataset) in datasets.iter().enumerate() {
        for (rows, numbers) in merged(spec, dataset)? {
            let count = if dataset.is_pnpink { column_a(dataset, rows[0], faults) } else { None };
            if count == Some(0) {
                let naming = dataset.core.names.iter().chain([&dataset.core.id]).flatten();
                expanded.skipped.extend(naming.map(|&column| fold(rows[0].text(column))));
                continue;
            }
            let plan = Plan::new(dataset, rows, numbers, count);
            totals.add(&plan, per_card, limits).map_err(|fault| fault.at_cell(&plan.cell()))?;
            faults.extend(plan.short_lists());
            plans.push((index + 1, rows_before, plan));
        }
        rows_before += dataset.rows.len();
    }
    expanded.items.reserve(totals.items as usize);
    for (dataset, rows_before, plan) in plans {
        plan.make(dataset, rows_before, per_card, &mut expanded.items);
    }
    Ok(expanded)
}

fn rows_per_card(spec: &DeckSpec, datasets: &[Arc<Dataset>]) -> Result<usize, Diagnostic> {
    let invalid =
        |message, hint| Diagnostic::error("VALUE_INVALID", message).hint(hint).at(&spec.pointer("MergeRowsMax"));
    match (&spec.settings.merge_rows, spec.settings.merge_rows_max) {
        (None, Some(_)) if !spec.is_shared("MergeRowsMax") => {
            Err(invalid("MergeRowsMax does nothing without MergeRows.", "Name the column to merge by in MergeRows."))
        }
        (_, Some(0)) => Err(invalid("A card cannot hold 0 rows.", "Give 1 or more, or remove MergeRowsMax.")),
        (Some(column), _) if datasets.iter().all(|dataset| matches!(dataset.index.column(column), Ok(None))) => {
            let known = datasets.iter().flat_map(|dataset| dataset.headers()).filter(|header| !header.is_empty());
            let fault = Diagnostic::error("COLUMN_UNKNOWN", format!("The sheet has no column {}.", quoted(column)));
            Err(fault.suggest(column, known).at(&spec.pointer("MergeRows")))
        }
        (_, most) => Ok(most.unwrap_or(usize::MAX)),
    }
}

type Merged<'a> = (Vec<Row<'a>>, Vec<usize>);

/// The rows of each card and their numbers, in the order of their first rows. Backs merge with nothing.
fn merged<'a>(spec: &DeckSpec, dataset: &'a Dataset) -> Result<Vec<Merged<'a>>, Diagnostic> {
    let column = spec.settings.merge_rows.as_ref().map(|name| dataset.index.column(name)).transpose()?.flatten();
    let (mut cards, mut by_key): (Vec<Merged>, HashMap<&str, usize>) = Default::default();
    for (number, row) in (1..).zip(dataset.rows.iter().filter_map(|&position| dataset.row_at(position))) {
        let is_back = dataset.core.id.is_some_and(|id| backs::prefix(row.text(id)).is_some());
        let key = column.map(|column| row.checked(column)).transpose()?.filter(|key| !key.is_empty() && !is_back);
        let at = key.map_or(cards.len(), |key| *by_key.entry(key).or_insert(cards.len()));
        if at == cards.len() {
            cards.push((vec![row], vec![number]));
        } else {
            cards[at].0.push(row);
            cards[at].1.push(number);
        }
    }
    Ok(cards)
}

fn column_a(dataset: &Dataset, row: Row, faults: &mut Diagnostics) -> Option<u32> {
    let total = row.checked(0).and_then(|text| count(text, dataset.decimals(), &dataset.limits));
    faults.keep(total.map_err(|fault| fault.at_cell(&row.cell(0)))).flatten()
}

#[derive(Default)]
struct Totals {
    items: u64,
    cells: u64,
    bytes: u64,
}

impl Totals {
    fn add(&mut self, plan: &Plan, per_card: usize, limits: &Limits) -> Result<(), Diagnostic> {
        let grow = |total: &mut u64, each: usize| {
            *total = total.saturating_add(plan.variants().saturating_mul(each as u64));
            *total
        };
        within(grow(&mut self.items, plan.rows.len().div_ceil(per_card)), "items", limits.items, "items in the deck")?;
        let cells = plan.rows.iter().flat_map(|row| row.filled());
        within(grow(&mut self.cells, cells.clone().count()), "cells", limits.cells, "cells in the deck's items")?;
        let repeated = cells.map(|(_, text)| text).filter(|text| !text.starts_with('*')).map(str::len).sum();
        within(
            grow(&mut self.bytes, repeated),
            "upload_bytes",
            limits.upload_bytes,
            "bytes of text in the deck's items",
        )
    }
}

impl<'a> Plan<'a> {
    fn new(dataset: &'a Arc<Dataset>, rows: Vec<Row<'a>>, numbers: Vec<usize>, count: Option<u32>) -> Self {
        let is_read = |column: usize| dataset.columns.get(column).is_some_and(|column| !column.name.is_empty());
        let iterator = |(column, text)| List::parse(text).filter(|_| is_read(column)).map(|list| (column, list));
        let lists: Vec<Vec<_>> = rows.iter().map(|row| row.filled().filter_map(iterator).collect()).collect();
        let mut levels = BTreeMap::new();
        for (_, list) in lists.iter().flatten() {
            let longest = levels.entry(list.level).or_insert(0);
            *longest = list.len().max(*longest);
        }
        Self { dataset, rows, numbers, lists, levels, count }
    }

    fn variants(&self) -> u64 {
        self.levels.values().fold(1, |product, &length| product.saturating_mul(length))
    }

    /// The cell to blame for its size.
    fn cell(&self) -> CellRef {
        let longest = self.lists[0].iter().max_by_key(|(_, list)| list.len());
        self.rows[0].cell(longest.map_or(0, |(column, _)| *column))
    }

    fn short_lists(&self) -> impl Iterator<Item = Diagnostic> {
        let lists =
            self.rows.iter().zip(&self.lists).flat_map(|(row, lists)| lists.iter().map(move |list| (row, list)));
        lists.filter(|(_, (_, list))| list.len() < self.levels[&list.level]).map(|(row, (column, list))| {
            let (own, longest) = (list.len(), self.levels[&list.level]);
            Diagnostic::warning(
                "ITERATOR_CYCLES",
                format!("This list has {own} of {longest} values, so it starts over."),
            )
            .hint("Make lists with equal stars equally long. One more star combines a list with the others.")
            .at_cell(&row.cell(*column))
        })
    }

    fn make(&self, dataset: usize, rows_before: usize, per_card: usize, items: &mut Vec<Item>) {
        let (variants, core) = (self.variants(), &self.dataset.core);
        for variant in 0..variants {
            let mut rest = variant;
            let mut place = |length: u64| {
                let place = rest % length;
                rest /= length;
                place
            };
            let places: BTreeMap<usize, u64> =
                self.levels.iter().map(|(&level, &length)| (level, place(length))).collect();
            let line = |at: usize| {
                let choose = |(column, list): &(usize, List)| {
                    (*column, list.get(places[&list.level], [core.tags, core.role].contains(&Some(*column))))
                };
                Line { position: self.rows[at].position(), choices: self.lists[at].iter().map(choose).collect() }
            };
            // Column A is the row's total, dealt out over its variants.
            let share =
                |total: u32| (u64::from(total) / variants + u64::from(variant < u64::from(total) % variants)) as u32;
            for (card, first) in (0..self.rows.len()).step_by(per_card).enumerate() {
                items.push(Item {
                    copies: self.count.map_or(1, share),
                    row_index: rows_before + self.numbers[first],
                    source: Source { dataset, row: self.numbers[first], variant: variant + 1 },
                    lines: (first..self.rows.len()).take(per_card).map(line).collect(),
                    split: (card > 0).then(|| (card + 1, line(0))),
                    ..Item::new(self.dataset.clone())
                });
            }
        }
    }
}
