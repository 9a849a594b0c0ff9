//! The two identifiers of an item: a uid that never changes, and an address that people can read.

mod addresses;
mod ledger;
mod matching;
mod uids;

use bytes::Bytes;

pub use self::addresses::slug;
pub use self::ledger::{UIDS_FILE, merge_uids};
pub use self::matching::{Identity, pair};
use super::deck::Deck;
use crate::base::diagnostic::Diagnostics;
use crate::base::limits::{Limits, within};

/// How much of its project a run makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All of it, as the project asks. Only such a run's `ids.json` is kept.
    Full,
    EveryDeck,
    SomeDecks,
}

/// Settles what concerns all decks of a run: addresses, uids, the limits, and table rows that no deck knows.
///
/// `past` is the `ids.json` of the last render, empty before the first, and `None` for a render that has no past. The
/// result is the next `ids.json`.
pub fn identify(
    decks: &mut [Deck],
    past: Option<&[u8]>,
    extent: Extent,
    limits: &Limits,
) -> Result<Option<Bytes>, Diagnostics> {
    let mut faults = Diagnostics::default();
    faults.keep(within(decks.iter().map(|deck| deck.items.len() as u64).sum(), "items", limits.items, "items"));
    for strays in
        decks.iter().map(|deck| &deck.strays).filter(|strays| extent != Extent::SomeDecks || !strays.is_shared)
    {
        let unknown =
            strays.unknown.iter().filter(|(cell, _)| decks.iter().all(|deck| !deck.strays.known.contains(cell)));
        faults.extend(unknown.map(|(_, fault)| fault.clone()));
    }
    addresses::assign(decks, &mut faults);
    let ids = faults.keep(uids::assign(decks, past, extent)).flatten();
    faults.into_result(ids)
}

impl Deck {
    /// Its exported items in the order of the sheet, whatever the template's `Filter` keeps.
    fn identified(&mut self) -> Vec<&mut super::Item> {
        let mut items: Vec<_> = self.items.iter_mut().chain(&mut self.hidden).filter(|item| item.exported).collect();
        items.sort_by_key(|item| (item.row_index, item.source.variant));
        items
    }
}
