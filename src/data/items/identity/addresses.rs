//! Readable names for game code to aim at. A deck's is unique in the project; a group's and an item's in their deck.

use std::collections::HashMap;

use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::data::items::Deck;
use crate::data::items::groups::Level;
use crate::data::items::repeats::repeated;

/// Lower case, with apostrophes dropped and every other run of what is no letter or digit as `-`.
pub fn slug(name: &str) -> String {
    let is_letter = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    let name = name.replace(['\'', '’'], "").to_lowercase();
    name.split(|c| !is_letter(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

pub fn assign(decks: &mut [Deck], faults: &mut Diagnostics) {
    assign_levels(decks.iter_mut().map(|deck| (&deck.name, &mut deck.level)).collect(), "deck", faults);
    for deck in decks {
        assign_levels(deck.groups.iter_mut().collect(), "group", faults);
        let mut items = deck.identified();
        let slots = items.iter_mut().map(|item| (item.name.as_str(), &mut item.address)).collect();
        for (first, second) in fill(slots, "item") {
            let cell = |at: usize| items[at].dataset.core.address.and_then(|column| items[at].cell(column));
            let what = format!("address {}", quoted(&items[second].address));
            faults.push(repeated(Code::AddressRepeated, &what, cell(first), cell(second)).hint(HINT));
        }
    }
}

const HINT: &str = "Change one of them, or leave it blank to have one made from the name.";

fn assign_levels(mut levels: Vec<(&String, &mut Level)>, kind: &str, faults: &mut Diagnostics) {
    for (first, second) in
        fill(levels.iter_mut().map(|(name, level)| (name.as_str(), &mut level.address)).collect(), kind)
    {
        let (one, _) = &levels[first];
        let (other, level) = &levels[second];
        let message = format!(
            "The {kind}s {} and {} both have the address {}.",
            quoted(one),
            quoted(other),
            quoted(&level.address)
        );
        faults.push(Diagnostic::new(Code::AddressRepeated, message).hint(HINT).at(&level.address_pointer));
    }
}

/// Makes each empty address from the name beside it, and gives the positions of pinned ones that clash.
fn fill(mut slots: Vec<(&str, &mut String)>, unnamed: &str) -> Vec<(usize, usize)> {
    let mut taken = HashMap::new();
    let mut clashes = Vec::new();
    let mut numbered = Vec::new();
    for (at, (_, pinned)) in slots.iter().enumerate().filter(|(_, (_, pinned))| !pinned.is_empty()) {
        let first = *taken.entry(pinned.to_lowercase()).or_insert(at);
        clashes.extend((first != at).then_some((first, at)));
    }
    // Numbers are given last, so that a second "Imp" does not take the address of "Imp 2".
    for (at, (name, address)) in slots.iter_mut().enumerate().filter(|(_, (_, address))| address.is_empty()) {
        **address = Some(slug(name)).filter(|slug| !slug.is_empty()).unwrap_or_else(|| unnamed.to_owned());
        numbered.extend((*taken.entry(address.clone()).or_insert(at) != at).then_some(at));
    }
    let mut last_number: HashMap<String, usize> = HashMap::new();
    for at in numbered {
        let stem = slots[at].1.clone();
        let number = last_number.entry(stem.clone()).or_insert(1);
        while taken.contains_key(&*slots[at].1) {
            *number += 1;
            *slots[at].1 = format!("{stem}-{number}");
        }
        taken.insert(slots[at].1.clone(), at);
    }
    clashes
}
