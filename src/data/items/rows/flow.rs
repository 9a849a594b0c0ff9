//! How the cards of an SVG template's sheet follow each other on the pages.

use std::collections::HashMap;
use std::sync::Arc;

use super::dataset::Dataset;
use crate::base::diagnostic::{CellRef, Diagnostic, Diagnostics};
use crate::base::units::SizeMm;
use crate::data::items::{Deck, Item};
use crate::data::pnpink::column_a::{self, Stretch};
use crate::data::pnpink::{Directive, Pages};
use crate::data::sheet::Row;

/// What comes next on the pages.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    Card {
        /// Its place in [`Deck::items`].
        item: usize,
        copies: u32,
    },
    /// So many places stay empty.
    Gap(u32),
    Directive(Box<Directive>),
}

impl Slot {
    fn directive(&self) -> Option<&Directive> {
        if let Self::Directive(directive) = self { Some(directive) } else { None }
    }
}

/// A dataset's directives and its rows of only separators, in order, each with the number of its row.
pub type Breaks = Vec<(u32, Slot)>;

/// A `?` in column A: it asks how many of a dataset's cards fill a page.
pub struct FullPage<'a> {
    pub cell: CellRef,
    pub dataset: &'a Dataset,
    pub pages: Pages,
}

/// The answer to each [`FullPage`], by its cell.
pub type FullPageCounts = HashMap<CellRef, Result<u32, Diagnostic>>;

/// The breaks of each dataset. A directive holds on into the datasets after its own.
pub fn breaks(datasets: &[Arc<Dataset>], faults: &mut Diagnostics) -> Vec<Breaks> {
    let mut pages = Pages::default();
    let of_dataset = |(index, dataset): (usize, &Arc<Dataset>)| {
        let end = datasets.get(index + 1).and_then(|next| next.header()).map_or(u32::MAX, Row::number);
        if dataset.is_for_svg { breaks_until(end, dataset, &mut pages, faults) } else { Breaks::new() }
    };
    datasets.iter().enumerate().map(of_dataset).collect()
}

fn breaks_until(end: u32, dataset: &Dataset, pages: &mut Pages, faults: &mut Diagnostics) -> Breaks {
    let (Some(header), Some(sheet)) = (dataset.header(), dataset.sheet()) else { return Breaks::new() };
    let after_marker = header.text(0).split_once("}}").map(|(_, tail)| (header, tail));
    let below = (header.position() + 1..sheet.rows().len()).map(|position| sheet.row(position));
    let below = below.take_while(|row| row.number() < end).map(|row| (row, row.text(0)));
    let mut breaks = Breaks::new();
    for (row, text) in after_marker.into_iter().chain(below) {
        let typed = column_a::Cell::new(text).directives;
        if !typed.is_empty()
            && let Some(directive) = faults.keep(Directive::read(typed, row.cell(0), pages))
        {
            breaks.push((row.number(), Slot::Directive(Box::new(directive))));
        }
    }
    // A spreadsheet exports the empty rows after a table like those that are meant as gaps.
    let last_card = dataset.rows.last().map_or(0, |&position| sheet.row(position).number());
    breaks.extend(sheet.separator_rows(header.number()..last_card).map(|number| (number, Slot::Gap(1))));
    breaks.sort_by_key(|(number, _)| *number);
    breaks
}

pub fn full_pages<'a>(datasets: &'a [Arc<Dataset>], breaks: &[Breaks]) -> Vec<FullPage<'a>> {
    let mut wanted = Vec::new();
    let mut pages = &Pages::default();
    for (dataset, breaks) in datasets.iter().zip(breaks).filter(|(dataset, _)| dataset.is_pnpink) {
        let mut directives = breaks.iter().filter_map(|(number, slot)| Some((*number, slot.directive()?))).peekable();
        for row in dataset.rows.iter().filter_map(|&position| dataset.row_at(position)) {
            while let Some((_, directive)) = directives.next_if(|(number, _)| *number <= row.number()) {
                pages = &directive.pages;
            }
            if column_a::Cell::new(row.text(0)).wants_full_page() {
                wanted.push(FullPage { cell: row.cell(0), dataset, pages: pages.clone() });
            }
        }
        pages = directives.last().map_or(pages, |(_, directive)| &directive.pages);
    }
    wanted
}

/// Adds the slots of a row. Its cards go through `variants` in turn, each of which is one item or the parts of one.
pub fn lay(stretches: &[Stretch], variants: &[&[Item]], slots: &mut Vec<Slot>) {
    let mut turns = variants.iter().cycle();
    for &stretch in stretches {
        let (turns_taken, copies) = match stretch {
            Stretch::Gaps(gaps) => {
                slots.push(Slot::Gap(gaps));
                continue;
            }
            Stretch::Cards(cards) if variants.len() == 1 => (cards.min(1), cards),
            Stretch::Cards(cards) => (cards, 1),
        };
        let items = turns.by_ref().take(turns_taken as usize).copied().flatten();
        slots.extend(items.map(|item| Slot::Card { item: item.serial, copies }));
    }
}

impl Deck {
    /// The size that a directive gives each item, by its index.
    pub fn directed_sizes(&self) -> HashMap<usize, SizeMm> {
        let mut sizes = HashMap::new();
        let mut size = None;
        for slot in self.flow() {
            match slot {
                Slot::Directive(directive) => size = directive.pages.shape(),
                Slot::Card { item, .. } => sizes.extend(size.map(|size| (self.items[item].index, size))),
                Slot::Gap(_) => {}
            }
        }
        sizes
    }

    /// Its cards, gaps and directives in the order of the sheet. Gaps keep the places of a whole deck, so a filtered
    /// one has none.
    pub fn flow(&self) -> Vec<Slot> {
        if self.slots.is_empty() {
            return self.items.iter().zip(0..).map(|(card, item)| Slot::Card { item, copies: card.copies }).collect();
        }
        let is_whole = self.hidden.is_empty() && self.items.len() == self.total;
        let current = |slot: &Slot| match *slot {
            Slot::Card { item: serial, copies } => self
                .items
                .binary_search_by_key(&serial, |item| item.serial)
                .ok()
                .map(|item| Slot::Card { item, copies }),
            Slot::Gap(_) if !is_whole => None,
            _ => Some(slot.clone()),
        };
        self.slots.iter().filter_map(current).collect()
    }
}
