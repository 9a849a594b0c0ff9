//! Uids, and `ids.json`, which remembers every one that was ever given.

use std::collections::HashMap;

use bytes::Bytes;
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;

use super::Extent;
use super::matching::{Identity, pair};
use crate::base::content::Hash;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Diagnostics, quoted};
use crate::data::items::manifest::json;
use crate::data::items::repeats::repeated;
use crate::data::items::{Deck, Item};

const FILE: &str = "ids.json";
const PREFIX: &str = "I_";
const LENGTH: usize = 8;

#[derive(Default, Deserialize)]
struct Ledger {
    items: IndexMap<String, Identity>,
}

pub fn assign(decks: &mut [Deck], past: Option<&[u8]>, extent: Extent) -> Result<Option<Bytes>, Diagnostics> {
    let every_deck = extent != Extent::SomeDecks;
    let names: Vec<String> = decks.iter().map(|deck| deck.name.clone()).collect();
    let of_decks = decks.iter_mut().zip(&names);
    let mut items: Vec<(&str, &mut Item)> =
        of_decks.flat_map(|(deck, name)| deck.identified().into_iter().map(|item| (name.as_str(), item))).collect();
    let pinned = pinned(&items)?;
    let Some(past) = past else {
        for (deck, item) in items.iter_mut().filter(|(_, item)| item.keyed && item.uid.is_none()) {
            let hash = Hash::of_parts([*deck, &item.id]).0;
            item.uid = Some(uid(hash[..8].iter().fold(0, |all, &byte| all << 8 | u64::from(byte))));
        }
        return Ok(None);
    };

    let identities = || items.par_iter().map(|(deck, item)| identity(deck, item)).collect::<Vec<_>>();
    let (ledger, identities) = rayon::join(|| read(past), identities);
    let mut ledger = ledger?.items;
    // The items of a deck that this run left out are not gone, so none of them can have moved here.
    let is_free =
        |(uid, old): &(&String, &Identity)| !pinned.contains_key(*uid) && (every_deck || names.contains(&old.deck));
    let (old_uids, old): (Vec<&String>, Vec<&Identity>) = ledger.iter().filter(is_free).unzip();
    let open: Vec<usize> = (0..items.len()).filter(|&at| items[at].1.uid.is_none()).collect();
    let found = pair(&old, &open.iter().map(|&at| &identities[at]).collect::<Vec<_>>());
    for (&at, old) in open.iter().zip(found) {
        items[at].1.uid = old.map(|old| old_uids[old].clone());
    }

    ledger.values_mut().filter(|old| every_deck || names.contains(&old.deck)).for_each(|old| old.removed = true);
    for ((_, item), identity) in items.iter_mut().zip(identities) {
        let unused = || loop {
            let new = uid(rand::random());
            if !ledger.contains_key(&new) && !pinned.contains_key(&new) {
                break new;
            }
        };
        item.has_passing_uid = item.uid.is_none() && extent != Extent::Full;
        let uid = item.uid.get_or_insert_with(unused).clone();
        ledger.insert(uid, identity);
    }
    Ok(Some(write(&ledger)))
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

fn uid(number: u64) -> String {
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

fn read(past: &[u8]) -> Result<Ledger, Diagnostic> {
    let text = crate::base::json::decode(past, FILE)?;
    if text.trim().is_empty() {
        return Ok(Ledger::default());
    }
    serde_json::from_str(&text).map_err(|error| {
        Diagnostic::new(Code::IdsInvalid, format!("The record of uids cannot be read: {error}."))
            .hint("Mend it or restore it from version control. Deleting it gives every item a new uid.")
            .in_file(FILE)
            .at_line(error.line(), error.column())
    })
}

/// One item a line, oldest first, so that version control shows an edit as that line.
fn write(ledger: &IndexMap<String, Identity>) -> Bytes {
    let entries: Vec<_> = ledger.iter().collect();
    let line = |(uid, identity): &(&String, &Identity)| format!("{}: {}", json(uid), json(identity));
    let lines: Vec<String> = entries.par_iter().map(line).collect();
    format!("{{\"items\": {{\n{}\n}}}}\n", lines.join(",\n")).into()
}
