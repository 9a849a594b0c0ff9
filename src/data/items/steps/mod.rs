//! The steps from a sheet to a deck: [`Rows`], [`Variants`], [`Described`], and then the [`Deck`].
//!
//! Between two steps the caller works out what only the template knows, and hands it to the next. A step that gives
//! nothing has added the reason to the faults.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::deck::{Deck, DeckSpec};
use super::describe::Pass;
use super::item::Item;
use super::repeats::repeated_ids;
use super::rows::{self, Breaks, Dataset, FullPage, FullPageCounts, Slot};
use super::settings::HiddenRows;
use super::values::{Balance, Fields, Prefabs, Strays};
use super::{backs, blank_rows, counts, doubts, filter, groups};
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Diagnostics, quoted};
use crate::base::limits::Limits;
use crate::base::output::Monitor;
use crate::base::project::Project;
use crate::data::sheet::{self, Loader, Sheet};

/// What a key of the Root, such as `Copies`, gives for one item.
#[derive(Clone)]
pub struct FilledKey {
    pub text: String,
    pub cell: Option<CellRef>,
    /// Not always the sheet's: the 1.125 of a formula is never a thousand and more.
    pub decimals: sheet::DecimalStyle,
}

/// A key of the Root for each item in order. Empty if the Root lacks the key.
pub type FilledKeys = Vec<Result<FilledKey, Diagnostic>>;

/// What every step has.
struct Shared<'a> {
    spec: DeckSpec<'a>,
    limits: &'a Limits,
    monitor: &'a Monitor,
    /// Of this deck alone.
    faults: &'a mut Diagnostics,
    fields: Arc<Fields>,
}

/// A deck's sheets, read and parted into datasets.
pub struct Rows<'a> {
    shared: Shared<'a>,
    project: &'a Project,
    prefabs: Prefabs,
    tables: Vec<Arc<Sheet>>,
    datasets: Vec<Arc<Dataset>>,
    breaks: Vec<Breaks>,
}

/// An item for each variant of each row, with what its own cells say.
pub struct Variants<'a> {
    shared: Shared<'a>,
    prefabs: Prefabs,
    tables: Vec<Arc<Sheet>>,
    items: Vec<Item>,
    slots: Vec<Slot>,
    skipped: HashSet<String>,
}

/// Items with their ids, names and properties, and the backs apart.
pub struct Described<'a> {
    shared: Shared<'a>,
    prefabs: Prefabs,
    strays: Strays,
    items: Vec<Item>,
    backs: Vec<Item>,
    slots: Vec<Slot>,
}

impl<'a> Rows<'a> {
    pub fn read(
        spec: DeckSpec<'a>,
        loader: &Loader<'a>,
        limits: &'a Limits,
        monitor: &'a Monitor,
        faults: &'a mut Diagnostics,
    ) -> Option<Self> {
        let project = loader.project();
        let fields = Arc::new(Fields::new(&spec.settings.fields, &spec.pointer("Fields"), faults));
        let no_fields = Arc::new(Dataset::without_rows(&Arc::default(), limits));
        let prefabs = faults.keep(Prefabs::load(&spec, project, &no_fields))?;
        let tables = Balance::load(&spec, loader, faults);
        let datasets = rows::datasets(&spec, &fields, loader, limits, faults);
        let datasets = faults.keep(datasets)?;
        let counted_once = counts::check_columns(&spec, &datasets, faults);
        faults.keep(counted_once)?;
        let breaks = rows::breaks(&datasets, faults);
        let shared = Shared { spec, limits, monitor, faults, fields };
        Some(Self { shared, project, prefabs, tables, datasets, breaks })
    }

    /// The questions whose answers [`Self::expand`] needs.
    pub fn full_pages(&self) -> Vec<FullPage<'_>> {
        rows::full_pages(&self.datasets, &self.breaks)
    }

    pub fn expand(self, full_pages: &FullPageCounts) -> Option<Variants<'a>> {
        let Self { mut shared, project, prefabs, tables, datasets, breaks } = self;
        let Shared { spec, limits, .. } = shared;
        let expanded = rows::expand(&spec, &datasets, breaks, full_pages, project, limits, shared.faults);
        let rows::Expanded { mut items, slots, skipped } = shared.faults.keep(expanded)?;
        let has_header_conflict = shared.faults.iter().any(|fault| fault.code == Code::HeaderConflict);
        if datasets.is_empty() {
            items.push(Item::new(Arc::new(Dataset::without_rows(&shared.fields, limits))));
        } else if has_header_conflict || (items.is_empty() && shared.faults.has_errors()) {
            // Going on would only report what follows from that.
            return None;
        }
        shared.each(&mut items, |_, item, faults| {
            faults.extend(item.read_type().err());
            item.read_properties(Pass::BeforeTables, faults);
            item.read_position(spec.name);
        })?;
        Some(Variants { shared, prefabs, tables, items, slots, skipped })
    }
}

impl<'a> Variants<'a> {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// `keys` are of the Root's `Key`.
    pub fn describe(self, keys: &FilledKeys) -> Option<Described<'a>> {
        let Self { mut shared, mut prefabs, tables, mut items, slots, skipped } = self;
        // A balance table finds an item by its id or its name.
        shared.each(&mut items, |place, item, faults| faults.extend(item.read_id(keys.get(place)).err()))?;
        number_split_cards(&mut items);
        shared.each(&mut items, |_, item, faults| faults.extend(item.read_name().err()))?;
        let is_back = |item: &Item| item.dataset.core.id.is_some() && backs::prefix(&item.id).is_some();
        let mut backs: Vec<Item> = items.extract_if(.., |item| is_back(item)).collect();

        let balance = Balance::new(&tables, &items, &prefabs, &skipped, shared.monitor, shared.faults);
        let balance = shared.faults.keep(balance)?;
        balance.tune_prefabs(&mut prefabs, shared.faults);
        shared.faults.extend(items.iter_mut().chain(&mut backs).filter_map(|item| prefabs.give(item).err()));
        shared.each(&mut items, |_, item, faults| item.read_prefab_columns(faults))?;
        balance.tune_items(&mut items, shared.faults);

        // The rest can depend on a table.
        for items in [&mut backs, &mut items] {
            shared.each(items, |_, item, faults| {
                item.read_properties(Pass::AfterTables, faults);
                faults.extend(item.read_name().err());
                faults.extend(item.read_labels().err());
                faults.extend(item.unknown_variables());
            })?;
        }
        let strays = Strays { is_shared: shared.spec.is_shared("Tables"), ..balance.strays };
        Some(Described { shared, prefabs, strays, items, backs, slots })
    }
}

impl Described<'_> {
    /// Without the backs.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// `copies` and `groups` are of the Root's `Copies` and `Group`. Nothing if any step has found an error.
    pub fn finish(self, copies: &FilledKeys, groups: &FilledKeys) -> Option<Deck> {
        let Self { mut shared, prefabs, strays, mut items, mut backs, slots } = self;
        let Shared { spec, limits, .. } = shared;
        shared.each(&mut items, |place, item, faults| {
            faults.extend(copies.get(place).and_then(|copies| item.read_copies(copies, &spec, limits).err()));
            faults.extend(groups.get(place).and_then(|group| item.read_group(group).err()));
        })?;
        let Shared { faults, fields, .. } = shared;
        faults.extend(counts::drop_total_row(&spec, &mut items));
        backs::assign(&mut items, &backs, faults);
        let (level, groups) = groups::gather(&spec, &fields, &mut items, faults);
        items.retain(|item| item.copies > 0);
        faults.extend(repeated_ids(items.iter().chain(&backs)));
        if items.is_empty() {
            faults.push(no_items(&spec, &backs));
            return None;
        }

        let hidden = filter::apply_template_filter(&spec, &mut items);
        doubts::report(&spec, items.iter().chain(&backs), hidden.as_deref().unwrap_or_default(), faults);
        let hidden = faults.keep(hidden)?;
        blank_rows::report(&spec, &items, faults);
        for numbered in [&mut items, &mut backs] {
            for (index, item) in (1..).zip(numbered) {
                item.index = index;
            }
        }
        let name = spec.name.to_owned();
        let total = items.len();
        let deck = Deck { name, total, items, backs, hidden, slots, level, groups, fields, prefabs, strays };
        (!faults.has_errors()).then_some(deck)
    }
}

impl Shared<'_> {
    /// Runs a step for all items side by side, and keeps its faults in the order of the items. The step is given each
    /// item's place. Nothing if the run was stopped.
    fn each(&mut self, items: &mut [Item], step: impl Fn(usize, &mut Item, &mut Vec<Diagnostic>) + Sync) -> Option<()> {
        const BATCH: usize = 512;
        let monitor = self.monitor;
        let run = |(number, batch): (usize, &mut [Item])| {
            let mut faults = Vec::new();
            for (place, item) in (number * BATCH..).zip(batch) {
                monitor.proceed()?;
                step(place, item, &mut faults);
            }
            Ok(faults)
        };
        let found: Result<Vec<_>, Diagnostic> = items.par_chunks_mut(BATCH).enumerate().map(run).collect();
        let found = self.faults.keep(found)?;
        self.faults.extend(found.into_iter().flatten());
        Some(())
    }
}

impl Item {
    /// A blank leaves the count that it has.
    fn read_copies(
        &mut self,
        copies: &Result<FilledKey, Diagnostic>,
        spec: &DeckSpec,
        limits: &Limits,
    ) -> Result<(), Diagnostic> {
        let FilledKey { text, cell, decimals } = copies.as_ref().map_err(Clone::clone)?;
        let copies = sheet::copies(text, *decimals, limits);
        let copies = copies.map_err(|fault| fault.at_cell(cell).at(&spec.pointer("Copies")))?;
        self.copies = copies.unwrap_or(self.copies);
        Ok(())
    }

    fn read_group(&mut self, group: &Result<FilledKey, Diagnostic>) -> Result<(), Diagnostic> {
        let name = group.as_ref().map_err(Clone::clone)?.text.trim();
        self.group = (!name.is_empty()).then(|| name.to_owned());
        Ok(())
    }
}

/// The cards that `MergeRowsMax` split off take the id of the first, with a number.
fn number_split_cards(items: &mut [Item]) {
    for cards in items.chunk_by_mut(|_, next| next.split.is_some()) {
        let Some((first, further)) = cards.split_first_mut() else { continue };
        for (number, card) in (2..).zip(further) {
            card.id = format!("{}-{number}", first.id);
            card.keyed = first.keyed;
            card.exported = first.exported;
        }
    }
}

fn no_items(spec: &DeckSpec, backs: &[Item]) -> Diagnostic {
    let cause = match spec.settings.hidden_rows {
        Some(HiddenRows::Skip) => "All rows are hidden or have the count 0",
        _ if backs.is_empty() => "All counts are 0",
        _ => "All counts are 0, or all rows are backs",
    };
    Diagnostic::new(Code::NoItems, format!("{cause}, so the deck {} has no cards.", quoted(spec.name)))
        .hint("Give a row a count of 1 or more. A blank count is 1.")
        .at(&spec.pointer("Copies"))
}

#[cfg(test)]
mod tests;
