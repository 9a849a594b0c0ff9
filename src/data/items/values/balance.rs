//! `Tables`: sheets in which each cell sets the property that its row and column headers locate together.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::blocks::{self, Strip};
use super::locate::ambiguous;
use super::path::{Locator, Step, fold};
use super::prefabs::Prefabs;
use super::scalar::is_unset;
use super::tune::{Slot, TableCell};
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Diagnostics, quoted};
use crate::base::output::Monitor;
use crate::data::items::{DeckSpec, Item, SheetId};
use crate::data::sheet::{Loader, Reading, Sheet};

/// Past this many unknown names, the nearest name is not sought for each: that reads all items.
const MOST_SUGGESTIONS: usize = 20;

/// The rows of a deck's tables, each with what it names.
pub struct Balance<'a> {
    rows: Vec<(Target, &'a str, TableRow<'a>)>,
    pub strays: Strays,
}

/// Decks can share a table, so a row is wrong only if no deck knows what it names.
#[derive(Debug, Default)]
pub struct Strays {
    pub known: HashSet<CellRef>,
    pub unknown: Vec<(CellRef, Diagnostic)>,
    /// Whether the tables are the project's, and so also those of decks that this run may have left out.
    pub is_shared: bool,
}

#[derive(Clone, Copy)]
enum Target {
    Item(usize),
    Prefab(usize),
}

struct TableRow<'a> {
    header: &'a str,
    header_cell: CellRef,
    entries: Vec<(Arc<Locator>, TableCell<'a>)>,
}

impl<'a> Balance<'a> {
    pub fn load(spec: &DeckSpec, loader: &Loader, faults: &mut Diagnostics) -> Vec<Arc<Sheet>> {
        let load = |(index, table): (usize, &crate::data::items::settings::TableSource)| {
            let pointer = spec.pointer("Tables").join(index);
            let own = spec.settings.sheet_file.as_ref().filter(|_| table.sheet_id.is_some());
            let sheet = match table.sheet_file.as_ref().or(own) {
                Some(file) => spec.any_sheet().and_then(|any| {
                    let tab = table.sheet_id.as_ref().map(SheetId::tab);
                    loader.load_as(file, &pointer.file, &Reading { tab, orientation: table.orientation, ..any })
                }),
                None => Err(Diagnostic::new(Code::KeyMissing, "\"SheetFile\" is needed here.")
                    .hint("Name the table's file, or give the SheetId of a tab in the deck's own SheetFile.")),
            };
            let sheet = faults.keep(sheet.map_err(|fault| fault.at(&pointer)))?;
            faults.extend(sheet.all_doubts());
            Some(sheet.merged_down())
        };
        spec.settings.tables.iter().enumerate().filter_map(load).collect()
    }

    /// Reads the tables and finds what each row names: an item by its id, else by its name, else a prefab.
    pub fn new(
        sheets: &'a [Arc<Sheet>],
        items: &[Item],
        prefabs: &Prefabs,
        skipped: &HashSet<String>,
        monitor: &Monitor,
        faults: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let mut balance = Self { rows: Vec::new(), strays: Strays::default() };
        let names = Names::new(if sheets.is_empty() { &[] } else { items });
        for sheet in sheets {
            let tables = blocks::tables(sheet, monitor)?;
            if tables.iter().all(|table| table.len() < 2) {
                let fault = Diagnostic::new(Code::TableEmpty, "This sheet holds no balance table.");
                let hint = "A table has properties along its top and names down its left side.";
                faults.push(fault.hint(hint).in_file(&sheet.name().file));
            }
            for row in tables.iter().flat_map(|table| table_rows(sheet, table, faults)).collect::<Vec<_>>() {
                // A name can hold a slash too.
                let (name, rest) = match row.header.split_once('/') {
                    Some(parts) if matches!(names.find(row.header), Ok(None)) => parts,
                    _ => (row.header, ""),
                };
                let cell = row.header_cell.clone();
                let Some(item) = faults.keep(names.find(name).map_err(|fault| fault.at_cell(&cell))) else { continue };
                match item.map(Target::Item).or_else(|| prefabs.position(name).map(Target::Prefab)) {
                    Some(target) => balance.rows.push((target, rest, row)),
                    None if skipped.contains(&fold(name)) => {}
                    None => {
                        let suggest = balance.strays.unknown.len() < MOST_SUGGESTIONS;
                        let known = items.iter().chain(&prefabs.holders).map(|item| &item.name).take_while(|_| suggest);
                        let message = format!("There is no item or prefab {}.", quoted(name.trim()));
                        let fault = Diagnostic::new(Code::TargetUnknown, message).suggest(name.trim(), known);
                        balance.strays.unknown.push((cell.clone(), fault.at_cell(&cell)));
                        continue;
                    }
                }
                balance.strays.known.insert(cell);
            }
        }
        Ok(balance)
    }

    /// Comes before items take their copies, so that a prefab's row reaches all of them.
    pub fn tune_prefabs(&self, prefabs: &mut Prefabs, faults: &mut Diagnostics) {
        for (target, rest, row) in &self.rows {
            if let Target::Prefab(position) = *target {
                row.apply(rest, &mut prefabs.holders[position], faults);
            }
        }
    }

    pub fn tune_items(&self, items: &mut [Item], faults: &mut Diagnostics) {
        for (target, rest, row) in &self.rows {
            if let Target::Item(position) = *target {
                row.apply(rest, &mut items[position], faults);
                // The cards that MergeRowsMax split off follow the first.
                for card in items[position + 1..].iter_mut().take_while(|card| card.split.is_some()) {
                    row.apply(rest, card, faults);
                }
            }
        }
    }
}

impl TableRow<'_> {
    /// `rest` is the row header after the name.
    fn apply(&self, rest: &str, item: &mut Item, faults: &mut Diagnostics) {
        let prefix = row_locator(rest, item).map_err(|fault| fault.at_cell(&self.header_cell));
        let Some(prefix) = faults.keep(prefix) else { return };
        for (column, entry) in &self.entries {
            let tuned = prefix.join(column).and_then(|path| item.tune(&path, entry));
            faults.keep(tuned.map_err(|fault| fault.at_cell(&entry.cell)));
        }
    }
}

/// A bare word at the end of a row header is an object, unless the item has only a property of that name.
fn row_locator(rest: &str, item: &Item) -> Result<Locator, Diagnostic> {
    let as_property = Locator::parse(rest)?;
    if as_property.component.is_some() || as_property.steps.is_empty() || rest.contains('[') {
        return Ok(as_property);
    }
    let as_object = Locator::parse(&format!("{rest}/"))?;
    let mut is_object = false;
    item.each_object(&as_object.objects, &mut |_, _| is_object = true);
    Ok(if is_object || item.candidates(&as_property, &as_property.steps).is_empty() { as_object } else { as_property })
}

fn table_rows<'a>(sheet: &Sheet, table: &[Strip<'a>], faults: &mut Diagnostics) -> Vec<TableRow<'a>> {
    let top = &table[0];
    let left = blocks::left_edge(table);
    let parse = |&(column, text): &(usize, &str)| {
        let locator =
            Locator::parse(text.trim_start_matches('$')).map_err(|fault| fault.at_cell(&top.row.cell(column)));
        (column, faults.keep(locator).map(Arc::new))
    };
    let columns: Vec<(usize, Option<Arc<Locator>>)> =
        top.cells.iter().filter(|cell| cell.0 > left).map(parse).collect();
    let header_of = |column: usize| columns.partition_point(|(start, _)| *start <= column).checked_sub(1);
    let mut rows = Vec::new();
    // A row with a blank header goes on with the one above it.
    for run in table[1..].chunk_by(|_, below| below.cells[0].0 > left) {
        let header = run[0].row.text(left);
        let is_run = fold(header).contains("*]");
        let length =
            run.iter().rposition(|strip| strip.cells.iter().any(|cell| cell.0 > left)).map_or(0, |last| last + 1);
        let mut entries = Vec::new();
        for (offset, Strip { row, cells }) in run.iter().enumerate() {
            let values = &cells[usize::from(cells[0].0 == left)..];
            for under_one in values.chunk_by(|a, b| header_of(a.0) == header_of(b.0)) {
                let (start, locator) = header_of(under_one[0].0).map_or((left, None), |at| columns[at].clone());
                let runs_across = locator.as_ref().is_some_and(|locator| locator.steps.iter().any(Step::is_run));
                for &(column, _) in under_one {
                    if header.is_empty() || (offset > 0 && !is_run) || (column > start && !runs_across) {
                        faults.push(headerless().at_cell(&row.cell(column)));
                        continue;
                    }
                    let across = Slot { offset: column - start, length: under_one[under_one.len() - 1].0 + 1 - start };
                    let slots = [is_run.then_some(Slot { offset, length }), runs_across.then_some(across)];
                    let slots: Vec<Slot> = slots.into_iter().flatten().collect();
                    let text = faults.keep(row.checked(column)).filter(|text| !is_unset(text) || !slots.is_empty());
                    let entry = text.map(|text| TableCell {
                        text,
                        formatting: row.formatting(column),
                        cell: row.cell(column),
                        decimals: sheet.decimals(),
                        slots,
                    });
                    entries.extend(locator.clone().zip(entry));
                }
            }
        }
        // A row with no values is a heading or a note.
        if !entries.is_empty() {
            rows.push(TableRow { header, header_cell: run[0].row.cell(left), entries });
        }
    }
    rows
}

fn headerless() -> Diagnostic {
    Diagnostic::new(Code::TargetUnknown, "This cell lacks a row header or a column header.")
        .hint("Only a header with [*] goes on over blank ones. Part notes from the table by an empty row or column.")
}

/// Items by folded id and by folded name.
struct Names<'a> {
    items: &'a [Item],
    tiers: [HashMap<String, Vec<usize>>; 2],
}

impl<'a> Names<'a> {
    fn new(items: &'a [Item]) -> Self {
        let mut tiers: [HashMap<String, Vec<usize>>; 2] = Default::default();
        for (position, item) in items.iter().enumerate().filter(|(_, item)| item.split.is_none()) {
            tiers[0].entry(fold(&item.id)).or_default().push(position);
            tiers[1].entry(fold(&item.name)).or_default().push(position);
        }
        Self { items, tiers }
    }

    fn find(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        let (name, folded) = (name.trim(), fold(name));
        let Some(alike) = self.tiers.iter().find_map(|tier| tier.get(&folded)) else { return Ok(None) };
        let is_exact = |position: &&usize| self.items[**position].id == name || self.items[**position].name == name;
        match (&alike[..], &alike.iter().filter(is_exact).take(2).collect::<Vec<_>>()[..]) {
            (&[only], _) | (_, &[&only]) => Ok(Some(only)),
            _ => Err(ambiguous(name, alike.iter().map(|&position| self.items[position].id.clone()))),
        }
    }
}
