//! Rows to bare items. All are counted before any is made.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::dataset::Dataset;
use super::flow::{Breaks, FullPageCounts, Slot};
use super::plan::Plan;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::limits::{Limits, within};
use crate::base::project::Project;
use crate::data::items::settings::HiddenRows;
use crate::data::items::values::fold;
use crate::data::items::{DeckSpec, Item, backs};
use crate::data::pnpink::column_a::{self, Stretch};
use crate::data::sheet::{self, Row};

#[derive(Default)]
pub struct Expanded {
    pub items: Vec<Item>,
    /// For an SVG template. A card is named by its item's `serial`.
    pub slots: Vec<Slot>,
    /// The folded ids and names of the rows that a count of 0 or `HiddenRows` skips. A balance table may still list them.
    pub skipped: HashSet<String>,
}

impl Expanded {
    fn skip(&mut self, dataset: &Dataset, row: Row) {
        let naming = dataset.core.names.iter().chain([&dataset.core.id]).flatten();
        self.skipped.extend(naming.map(|&column| fold(row.text(column))));
    }
}

/// What the sheet has next.
enum Next<'a> {
    Row { plan: Plan<'a>, dataset: usize, rows_before: usize },
    Break(Slot),
}

pub fn expand(
    spec: &DeckSpec,
    datasets: &[Arc<Dataset>],
    breaks: Vec<Breaks>,
    full_pages: &FullPageCounts,
    project: &Project,
    limits: &Limits,
    faults: &mut Diagnostics,
) -> Result<Expanded, Diagnostic> {
    let per_card = rows_per_card(spec, datasets)?;
    let mut expanded = Expanded::default();
    let mut sequence = Vec::new();
    let mut totals = Totals::default();
    let mut rows_before = 0;
    for (index, (dataset, breaks)) in datasets.iter().zip(breaks).enumerate() {
        let mut breaks = breaks.into_iter().peekable();
        for card in merged(spec, dataset)?.into_iter().map(Some).chain([None]) {
            let reached = card.as_ref().map_or(u32::MAX, |(rows, _)| rows[0].number());
            while let Some((_, slot)) = breaks.next_if(|(number, _)| *number <= reached) {
                sequence.push(Next::Break(slot));
            }
            let Some((rows, numbers)) = card else { break };
            let first = rows[0];
            let Some(count) = faults.keep(count(spec, dataset, first, full_pages)) else { continue };
            if matches!(count.as_deref(), Some([Stretch::Cards(0)])) {
                expanded.skip(dataset, first);
                continue;
            }
            let Some(plan) = faults.keep(Plan::new(dataset, rows, numbers, count, project)) else { continue };
            totals.add(&plan, per_card, limits).map_err(|fault| fault.at_cell(&plan.cell()))?;
            faults.extend(plan.short_lists());
            sequence.push(Next::Row { plan, dataset: index + 1, rows_before });
        }
        let rows = dataset.rows.iter().filter_map(|&position| dataset.row_at(position));
        rows.filter(|&row| is_skipped(spec, row)).for_each(|row| expanded.skip(dataset, row));
        rows_before += dataset.rows.len();
    }
    expanded.items.reserve(totals.items as usize);
    for next in sequence {
        match next {
            Next::Row { plan, dataset, rows_before } => plan.make(dataset, rows_before, per_card, &mut expanded),
            Next::Break(slot) => expanded.slots.push(slot),
        }
    }
    Ok(expanded)
}

fn is_skipped(spec: &DeckSpec, row: Row) -> bool {
    spec.settings.hidden_rows == Some(HiddenRows::Skip) && row.is_hidden()
}

/// The count in a row's column A. `None` is one card of each variant.
fn count(
    spec: &DeckSpec,
    dataset: &Dataset,
    row: Row,
    full_pages: &FullPageCounts,
) -> Result<Option<Vec<Stretch>>, Diagnostic> {
    if !dataset.is_pnpink {
        return Ok(None);
    }
    let cell = row.cell(0);
    let text = row.checked(0)?;
    let text = dataset.sheet().map_or(text.into(), |sheet| sheet.typed_count(&cell, text));
    let text = &*text;
    let count = if spec.has_svg_template {
        column_a::Cell::new(text).stretches(full_pages.get(&cell), dataset.decimals(), &dataset.limits)
    } else {
        sheet::copies(text, dataset.decimals(), &dataset.limits).map(|total| Some(vec![Stretch::Cards(total?)]))
    };
    count.map_err(|fault| fault.at_cell(&cell))
}

fn rows_per_card(spec: &DeckSpec, datasets: &[Arc<Dataset>]) -> Result<usize, Diagnostic> {
    let invalid = |message, hint, key| Diagnostic::new(Code::ValueInvalid, message).hint(hint).at(&spec.pointer(key));
    match (&spec.settings.merge_rows, spec.settings.merge_rows_max) {
        (None, Some(_)) if !spec.is_shared("MergeRowsMax") => Err(invalid(
            "MergeRowsMax does nothing without MergeRows.",
            "Name the column to merge by in MergeRows.",
            "MergeRowsMax",
        )),
        (_, Some(0)) => {
            Err(invalid("A card cannot hold 0 rows.", "Give 1 or more, or remove MergeRowsMax.", "MergeRowsMax"))
        }
        (Some(column), _) if datasets.iter().all(|dataset| matches!(dataset.index.column(column), Ok(None))) => {
            let known = datasets.iter().flat_map(|dataset| dataset.headers()).filter(|header| !header.is_empty());
            let Some(first) = datasets.first() else {
                return Err(invalid("MergeRows has no rows to merge.", "Name a sheet with SheetFile.", "MergeRows"));
            };
            Err(first.no_column(column, known.map(String::as_str)).at(&spec.pointer("MergeRows")))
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
        if is_skipped(spec, row) {
            continue;
        }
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

#[derive(Default)]
struct Totals {
    items: u64,
    places: u64,
    cells: u64,
    bytes: u64,
}

impl Totals {
    fn add(&mut self, plan: &Plan, per_card: usize, limits: &Limits) -> Result<(), Diagnostic> {
        let grow = |total: &mut u64, times: u64, each: usize| {
            *total = total.saturating_add(times.saturating_mul(each as u64));
            *total
        };
        let variants = plan.variants();
        let cards = plan.rows.len().div_ceil(per_card);
        within(grow(&mut self.items, variants, cards), "items", limits.items, "items in the deck")?;
        within(grow(&mut self.places, plan.places(), cards), "copies", limits.copies, "copies in the deck")?;
        let cells = plan.rows.iter().flat_map(|row| row.filled());
        within(
            grow(&mut self.cells, variants, cells.clone().count()),
            "cells",
            limits.cells,
            "cells in the deck's items",
        )?;
        let bytes = grow(&mut self.bytes, variants, plan.bytes_per_variant());
        within(bytes, "upload_bytes", limits.upload_bytes, "bytes of text in the deck's items")
    }
}
