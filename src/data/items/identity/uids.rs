//! Giving each item its uid: the one that it had, or else a new one.

use std::collections::HashMap;

use bytes::Bytes;
use rayon::prelude::*;

use super::Extent;
use super::ledger::Ledger;
use super::matching::{Identity, pair};
use crate::base::content::Hash;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Diagnostics, quoted};
use crate::data::items::repeats::repeated;
use crate::data::items::{Deck, Item};

const PREFIX: &str = "I_";
const LENGTH: usize = 8;

pub fn assign(decks: &mut [Deck], past: Option<&[u8]>, extent: Extent) -> Result<Option<Bytes>, Diagnostics> {
    let every_deck = extent != Extent::SomeDecks;
    let names: Vec<String> = decks.iter().map(|deck| deck.name.clone()).collect();
    let of_decks = decks.iter_mut().zip(&names);
    let mut items: Vec<(&str, &mut Item)> =
        of_decks.flat_map(|(deck, name)| deck.identified().into_iter().map(|item| (name.as_str(), item))).collect();
    let pinned = pinned(&items)?;
    let Some(past) = past else {
        for (deck, item) in items.iter_mut().filter(|(_, item)| item.keyed && item.uid.is_none()) {
            item.uid = Some(uid(Hash::of_parts([*deck, &item.id])));
        }
        return Ok(None);
    };

    let identities = || items.par_iter().map(|(deck, item)| identity(deck, item)).collect::<Vec<_>>();
    let (ledger, identities) = rayon::join(|| Ledger::read(past), identities);
    let mut ledger = ledger?;
    ledger.settle(&identities);
    // The items of a deck that this run left out are not gone, so none of them can have moved here.
    let is_free =
        |(uid, old): &(&String, &Identity)| !pinned.contains_key(*uid) && (every_deck || names.contains(&old.deck));
    let (old_uids, old): (Vec<&String>, Vec<&Identity>) = ledger.items.iter().filter(is_free).unzip();
    let open: Vec<usize> = (0..items.len()).filter(|&at| items[at].1.uid.is_none()).collect();
    let found = pair(&old, &open.iter().map(|&at| &identities[at]).collect::<Vec<_>>());
    for (&at, old) in open.iter().zip(found) {
        items[at].1.uid = old.map(|old| old_uids[old].clone());
    }

    let mut fresh = FreshUids::after(&ledger);
    ledger.items.values_mut().filter(|old| every_deck || names.contains(&old.deck)).for_each(|old| old.removed = true);
    for ((_, item), identity) in items.iter_mut().zip(identities) {
        let unused = || fresh.next(&identity, |uid| ledger.has_given(uid) || pinned.contains_key(uid));
        item.has_passing_uid = item.uid.is_none() && extent != Extent::Full;
        let uid = item.uid.get_or_insert_with(unused).clone();
        ledger.items.insert(uid, identity);
    }
    Ok(Some(ledger.write()))
}

/// New uids follow from the item and from the project's first uid, which is random. So a folder and a server that both
/// see a new row give it the same one, without asking each other.
struct FreshUids {
    seed: Hash,
    /// How many uids have been tried for each sign, as rows can be the same in every cell.
    tries: HashMap<Hash, u64>,
}

impl FreshUids {
    fn after(ledger: &Ledger) -> Self {
        let seed = ledger.items.first().map_or_else(|| Hash(rand::random()), |(uid, _)| Hash::of(uid.as_bytes()));
        Self { seed, tries: HashMap::new() }
    }

    fn next(&mut self, item: &Identity, is_taken: impl Fn(&str) -> bool) -> String {
        let sign = item.surest_sign();
        let tries = self.tries.entry(sign).or_default();
        loop {
            *tries += 1;
            let new = uid(Hash::of_parts([&self.seed.0[..], &sign.0, &tries.to_le_bytes()]));
            if !is_taken(&new) {
                return new;
            }
        }
    }
}

fn identity(deck: &str, item: &Item) -> Identity {
    Identity {
        deck: deck.to_owned(),
        id: item.keyed.then(|| item.id.clone()),
        name: item.named.then(|| item.name.clone()),
        cells: item.typed_cells().map(|(header, text, _)| (header, text)).collect(),
        removed: false,
    }
}

fn uid(hash: Hash) -> String {
    let number = hash.0[..8].iter().fold(0, |all, &byte| all << 8 | u64::from(byte));
    let digits = std::iter::successors(Some(number), |rest| Some(rest / 36)).take(LENGTH);
    PREFIX.chars().chain(digits.filter_map(|rest| char::from_digit((rest % 36) as u32, 36))).collect()
}

/// The uids in `$uid` cells.
fn pinned(items: &[(&str, &mut Item)]) -> Result<HashMap<String, Option<CellRef>>, Diagnostics> {
    let mut cells = HashMap::new();
    let mut faults = Diagnostics::default();
    for (uid, item) in items.iter().filter_map(|(_, item)| Some((item.uid.as_ref()?, item))) {
        let cell = item.dataset.core.uid.and_then(|column| item.cell(column));
        let is_digit = |byte: u8| byte.is_ascii_digit() || byte.is_ascii_lowercase();
        if !uid.strip_prefix(PREFIX).is_some_and(|digits| digits.len() == LENGTH && digits.bytes().all(is_digit)) {
            let fault = Diagnostic::new(Code::ValueInvalid, format!("{} is not a uid.", quoted(uid)));
            faults.push(fault.hint("Write I_ and 8 of 0-9 and a-z, or leave the cell blank.").at_cell(&cell));
        } else if let Some(first) = cells.insert(uid.clone(), cell.clone()) {
            let fault = repeated(Code::UidRepeated, &format!("uid {}", quoted(uid)), first, cell);
            faults.push(fault.hint("Clear the cell of the row that was copied."));
        }
    }
    faults.into_result(cells)
}
