//! Column A: how many cards a row makes and, with an SVG template, how they lie on the pages.

use super::dataset::Dataset;
use crate::diagnostic::{CellRef, Diagnostic, quoted};
use crate::items::counts::count;
use crate::items::{Deck, Item};
use crate::sheet::Row;

/// Page, layout and mark settings as typed, such as `{A4 b=-5}.L{3x3}.M{}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Directive {
    pub text: String,
    pub cell: CellRef,
}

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
    Directive(Directive),
}

/// How many cards of a dataset fill a page, under the directives so far.
pub type Pageful<'a> = &'a dyn Fn(&[Directive], &Dataset) -> Result<u32, Diagnostic>;

/// A part of a row's count.
#[derive(Clone, Copy, Debug)]
pub enum Stretch {
    Cards(u32),
    Gaps(u32),
}

/// The directives and the count of a cell in column A.
fn parts(text: &str) -> (&str, &str) {
    let (directives, count) = text.split_at(text.rfind('}').map_or(0, |end| end + 1));
    (directives.trim(), count.trim())
}

/// The directives and the rows of only separators from a dataset's header up to the row `end`, by row number.
pub fn breaks(dataset: &Dataset, end: u32) -> Vec<(u32, Slot)> {
    let (Some(header), Some(sheet)) = (dataset.header(), dataset.sheet()) else { return Vec::new() };
    let directive = |row: Row, text: &str| {
        let text = Some(parts(text).0).filter(|text| !text.is_empty())?.to_owned();
        Some((row.number(), Slot::Directive(Directive { text, cell: row.cell(0) })))
    };
    let of_header = header.text(0).split_once("}}").and_then(|(_, tail)| directive(header, tail));
    let below =
        (header.position() + 1..sheet.rows().len()).map(|at| sheet.row(at)).take_while(|row| row.number() < end);
    // A spreadsheet exports the empty rows after a table like those that are meant as gaps.
    let last_card = dataset.rows.last().map_or(0, |&position| sheet.row(position).number());
    let gaps = sheet.separator_rows(header.number()..last_card).map(|number| (number, Slot::Gap(1)));
    let mut breaks: Vec<_> =
        of_header.into_iter().chain(below.filter_map(|row| directive(row, row.text(0)))).chain(gaps).collect();
    breaks.sort_by_key(|(number, _)| *number);
    breaks
}

/// The count in a row's column A. `None` is one card of each variant.
pub fn stretches(
    dataset: &Dataset,
    row: Row,
    pageful: Option<&dyn Fn() -> Result<u32, Diagnostic>>,
) -> Result<Option<Vec<Stretch>>, Diagnostic> {
    let number = |text: &str| count(text, dataset.decimals(), &dataset.limits);
    let text = row.checked(0)?;
    let Some(pageful) = pageful else { return Ok(number(text)?.map(|total| vec![Stretch::Cards(total)])) };
    let unsupported = |fault: Diagnostic| match &*fault.code {
        "VALUE_INVALID" => {
            Diagnostic::error("SYNTAX_UNSUPPORTED", format!("{} is not a count.", quoted(parts(text).1)))
                .hint("Write a number, ? or a list such as [2 - 3 4- 5]. Ranges and symbol rows are not supported.")
        }
        _ => fault,
    };
    let stretch = |word: &str| match word.strip_suffix('-') {
        Some(gaps) => Ok(Stretch::Gaps(number(gaps).map_err(unsupported)?.unwrap_or(1))),
        None if word == "?" => pageful().map(Stretch::Cards),
        None => Ok(Stretch::Cards(number(word).map_err(unsupported)?.unwrap_or(1))),
    };
    match parts(text).1 {
        "" => Ok(None),
        count => match count.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
            Some(list) => {
                list.split([' ', ',']).filter(|word| !word.is_empty()).map(stretch).collect::<Result<_, _>>().map(Some)
            }
            None => stretch(count).map(|only| Some(vec![only])),
        },
    }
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
