//! The steps from a sheet to a deck's items, in order.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::counts::{self, count};
use super::describe::Pass;
use super::groups::{self, Level};
use super::item::Item;
use super::rows::{self, Dataset, Pageful, Slot};
use super::settings::Settings;
use super::values::{Balance, Fields, Prefabs, Strays};
use super::{backs, filter};
use crate::diagnostic::{CellRef, Diagnostic, Diagnostics, Pointer, quoted};
use crate::limits::Limits;
use crate::output::Monitor;
use crate::sheet::Loader;

/// The keys of a Root whose references are filled in for each item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    Key,
    Copies,
    Group,
}

pub struct Filled {
    pub text: String,
    pub cell: Option<CellRef>,
}

pub trait Formulas: Sync {
    fn has(&self, formula: Formula) -> bool;
    fn fill(&self, formula: Formula, item: &Item) -> Result<Option<Filled>, Diagnostic>;
}

/// For a deck with no template to fill, or one whose sheet is only being found.
pub struct NoFormulas;

impl Formulas for NoFormulas {
    fn has(&self, _: Formula) -> bool {
        false
    }

    fn fill(&self, _: Formula, _: &Item) -> Result<Option<Filled>, Diagnostic> {
        Ok(None)
    }
}

#[derive(Clone, Copy)]
pub struct DeckSpec<'a> {
    pub name: &'a str,
    pub settings: &'a Settings,
    /// Where a key of the Root is written.
    pub pointer_of: &'a dyn Fn(&str) -> Pointer,
    /// The columns that the template reads, by which the header is found.
    pub used_columns: &'a [String],
    /// Given for an SVG template, whose sheet has more syntax.
    pub svg: Option<Pageful<'a>>,
    pub formulas: &'a dyn Formulas,
}

impl DeckSpec<'_> {
    pub(super) fn pointer(&self, key: &str) -> Pointer {
        (self.pointer_of)(key)
    }

    /// Whether a key comes from `project.json`, and so is not meant for this deck alone.
    pub(super) fn is_shared(&self, key: &str) -> bool {
        self.pointer(key).file.eq_ignore_ascii_case("project.json")
    }
}

#[derive(Debug)]
pub struct Deck {
    pub name: String,
    pub items: Vec<Item>,
    /// The `@back` rows.
    pub backs: Vec<Item>,
    /// How many items it has before a run's filter.
    pub total: usize,
    /// What the template's `Filter` left out. They keep their uids and addresses from others.
    pub(super) hidden: Vec<Item>,
    pub(super) slots: Vec<Slot>,
    pub(super) level: Level,
    pub(super) groups: IndexMap<String, Level>,
    pub(super) fields: Arc<Fields>,
    pub(super) prefabs: Prefabs,
    pub(super) strays: Strays,
}

/// The items of one deck, or `None` if there is an error among what was added to `faults`.
pub fn read(
    spec: DeckSpec,
    loader: &Loader,
    limits: &Limits,
    monitor: &Monitor,
    faults: &mut Diagnostics,
) -> Option<Deck> {
    let mut steps = Steps { spec, limits, monitor, faults: Diagnostics::default() };
    let deck = steps.run(loader);
    let deck = steps.faults.keep(deck).filter(|_| !steps.faults.has_errors());
    faults.extend(steps.faults);
    deck
}

struct Steps<'a> {
    spec: DeckSpec<'a>,
    limits: &'a Limits,
    monitor: &'a Monitor,
    faults: Diagnostics,
}

impl Steps<'_> {
    fn run(&mut self, loader: &Loader) -> Result<Deck, Diagnostics> {
        let (spec, limits) = (self.spec, self.limits);
        let fields = Arc::new(Fields::new(&spec.settings.fields, &spec.pointer("Fields"), &mut self.faults));
        let blank = Arc::new(Dataset::without_rows(&fields, limits));
        let no_fields = Arc::new(Dataset::without_rows(&Arc::default(), limits));
        let mut prefabs = Prefabs::load(&spec, loader.project(), &no_fields)?;
        let tables = Balance::load(&spec, loader, &mut self.faults);
        let datasets = rows::datasets(&spec, &fields, loader, limits, &mut self.faults)?;
        counts::check_columns(&spec, &datasets, &mut self.faults)?;
        let mut expanded = rows::expand(&spec, &datasets, loader.project(), limits, &mut self.faults)?;
        if datasets.is_empty() {
            expanded.items.push(Item::new(blank));
        } else if self.faults.iter().any(|fault| fault.code == "HEADER_CONFLICT")
            || (expanded.items.is_empty() && self.faults.has_errors())
        {
            // Going on would only report what follows from that.
            return Err(Diagnostics::default());
        }

        self.describe(&mut expanded.items)?;
        let is_back = |item: &Item| item.dataset.core.id.is_some() && backs::prefix(&item.id).is_some();
        let mut backs: Vec<Item> = expanded.items.extract_if(.., |item| is_back(item)).collect();
        let mut items = expanded.items;

        let balance = Balance::new(&tables, &items, &prefabs, &expanded.skipped, self.monitor, &mut self.faults)?;
        balance.tune_prefabs(&mut prefabs, &mut self.faults);
        self.faults.extend(items.iter_mut().chain(&mut backs).filter_map(|item| prefabs.give(item).err()));
        self.each(&mut items, |item, faults| item.read_prefab_columns(faults))?;
        balance.tune_items(&mut items, &mut self.faults);
        self.complete(&mut backs)?;
        self.complete(&mut items)?;
        self.count_and_group(&mut items)?;
        self.faults.extend(counts::drop_total_row(&mut items));

        backs::assign(&mut items, &backs, &mut self.faults);
        let (level, groups) = groups::gather(&spec, &fields, &mut items, &mut self.faults);
        items.retain(|item| item.copies > 0);
        self.faults.extend(repeated_ids(items.iter().chain(&backs)));
        let hidden = self.filter(&mut items, !backs.is_empty())?;
        (1..).zip(&mut backs).for_each(|(index, back)| back.index = index);
        let strays = Strays { is_shared: spec.is_shared("Tables"), ..balance.strays };
        Ok(Deck {
            name: spec.name.into(),
            total: items.len(),
            items,
            backs,
            hidden,
            slots: expanded.slots,
            level,
            groups,
            fields,
            prefabs,
            strays,
        })
    }

    /// Runs a step for all items side by side, and keeps its faults in the order of the items.
    fn each(
        &mut self,
        items: &mut [Item],
        step: impl Fn(&mut Item, &mut Vec<Diagnostic>) + Sync,
    ) -> Result<(), Diagnostic> {
        const BATCH: usize = 512;
        let monitor = self.monitor;
        let run = |batch: &mut [Item]| {
            let mut faults = Vec::new();
            for item in batch {
                monitor.proceed()?;
                step(item, &mut faults);
            }
            Ok(faults)
        };
        let faults: Vec<Vec<Diagnostic>> = items.par_chunks_mut(BATCH).map(run).collect::<Result<_, Diagnostic>>()?;
        self.faults.extend(faults.into_iter().flatten());
        Ok(())
    }

    /// All that a table needs to find an item and its properties.
    fn describe(&mut self, items: &mut [Item]) -> Result<(), Diagnostic> {
        let (deck, formulas) = (self.spec.name, self.spec.formulas);
        self.each(items, |item, faults| {
            faults.extend(item.read_type().err());
            item.read_properties(Pass::BeforeTables, faults);
            faults.extend(item.read_id(deck, formulas).err());
        })?;
        for cards in items.chunk_by_mut(|_, next| next.split.is_some()) {
            let Some((first, further)) = cards.split_first_mut() else { continue };
            for (number, card) in (2..).zip(further) {
                (card.id, card.keyed, card.exported) = (format!("{}-{number}", first.id), first.keyed, first.exported);
            }
        }
        self.each(items, |item, faults| faults.extend(item.read_name().err()))
    }

    /// All that can depend on a table.
    fn complete(&mut self, items: &mut [Item]) -> Result<(), Diagnostic> {
        self.each(items, |item, faults| {
            item.read_properties(Pass::AfterTables, faults);
            faults.extend([item.read_name(), item.read_labels()].into_iter().filter_map(Result::err));
            faults.extend(item.unknown_variables());
        })
    }

    fn count_and_group(&mut self, items: &mut [Item]) -> Result<(), Diagnostic> {
        let (formulas, limits, pointer) = (self.spec.formulas, self.limits, self.spec.pointer("Copies"));
        let fill = |formula, item: &Item| if formulas.has(formula) { formulas.fill(formula, item) } else { Ok(None) };
        let copies = |item: &Item| match fill(Formula::Copies, item)? {
            Some(Filled { text, cell }) => {
                count(&text, item.dataset.decimals(), limits).map_err(|fault| fault.at_cell(&cell).at(&pointer))
            }
            None => Ok(None),
        };
        self.each(items, |item, faults| {
            faults.extend(copies(item).map(|copies| item.copies = copies.unwrap_or(item.copies)).err());
            let group = fill(Formula::Group, item).map(|group| group.map(|group| group.text.trim().to_owned()));
            faults.extend(group.map(|group| item.group = group.filter(|group| !group.is_empty())).err());
        })
    }

    /// Applies the template's `Filter`, numbers what it keeps, and gives the rest.
    fn filter(&self, items: &mut Vec<Item>, has_backs: bool) -> Result<Vec<Item>, Diagnostic> {
        if items.is_empty() {
            let cause = if has_backs { "All counts are 0, or all rows are backs" } else { "All counts are 0" };
            let fault =
                Diagnostic::error("NO_ITEMS", format!("{cause}, so the deck {} has no cards.", quoted(self.spec.name)));
            return Err(fault
                .hint("Give a row a count of 1 or more. A blank count is 1.")
                .at(&self.spec.pointer("Copies")));
        }
        let verdicts = filter::verdicts(items.iter(), &filter::of_template(self.spec.settings));
        let mut verdicts = verdicts.map_err(|fault| fault.at(&self.spec.pointer("Filter")))?.into_iter();
        let hidden = items.extract_if(.., |_| verdicts.next() == Some(false)).collect();
        (1..).zip(items.iter_mut()).for_each(|(index, item)| item.index = index);
        Ok(hidden)
    }
}

fn repeated_ids<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<Diagnostic> {
    let mut seen: HashMap<&str, &Item> = HashMap::new();
    let repeat = |item: &'a Item| {
        let first = *seen.entry(&item.id).or_insert(item);
        if std::ptr::eq(first, item) {
            return None;
        }
        let hint = if first.id_cell() == item.id_cell() {
            "Each variant of a row needs its own id, such as ${rank}-${suit}."
        } else {
            "Give each item an id of its own."
        };
        Some(repeated("ID_REPEATED", &format!("id {}", quoted(&item.id)), first.id_cell(), item.id_cell()).hint(hint))
    };
    items.filter_map(repeat).collect()
}

/// The error for something that must be unique and is in two cells.
pub(super) fn repeated(code: &'static str, what: &str, first: Option<CellRef>, second: Option<CellRef>) -> Diagnostic {
    let same_sheet = first.as_ref().map(|cell| &cell.sheet) == second.as_ref().map(|cell| &cell.sheet);
    let place =
        |cell: &CellRef| if same_sheet { cell.address() } else { format!("{} {}", cell.sheet.file, cell.address()) };
    let message = match (&first, &second) {
        (Some(one), Some(other)) if one != other => {
            format!("The {what} is in both {} and {}.", place(one), place(other))
        }
        (Some(both), _) => format!("The {what} is that of several variants of {}.", place(both)),
        _ => format!("The {what} is given twice."),
    };
    Diagnostic::error(code, message).at_cell(&second)
}
