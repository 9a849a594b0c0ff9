//! Which item of an earlier render each item of this one is. Every tier is a hash join, and doubt matches nothing.

use std::collections::HashMap;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::base::content;
use crate::data::items::values::fold;

/// What an item is recognised by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub deck: String,
    /// Its `$id` or `Key`. A generated id is only a position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub cells: Cells,
    /// It was not in the last render.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
}

impl Identity {
    /// What an item plainly shares with itself in another render of its deck.
    pub(super) fn signs(&self) -> impl Iterator<Item = content::Hash> + use<> {
        [self.text_sign("id", &self.id), Some(self.cells_sign()), self.text_sign("name", &self.name)]
            .into_iter()
            .flatten()
    }

    pub(super) fn surest_sign(&self) -> content::Hash {
        self.text_sign("id", &self.id).unwrap_or_else(|| self.cells_sign())
    }

    fn text_sign(&self, kind: &str, text: &Option<String>) -> Option<content::Hash> {
        text.as_deref().map(|text| content::Hash::of_parts([self.deck.as_str(), kind, text]))
    }

    fn cells_sign(&self) -> content::Hash {
        content::Hash::of_parts([self.deck.as_bytes(), &self.cells.sum().to_le_bytes()])
    }
}

/// A sorted hash for each filled cell. Its top bits are those of the header alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Cells(Vec<u64>);

const TEXT_BITS: u32 = 44;

impl<'a, S: AsRef<str>> FromIterator<(S, &'a str)> for Cells {
    fn from_iter<I: IntoIterator<Item = (S, &'a str)>>(cells: I) -> Self {
        let hash = |text: &str| {
            blake3::hash(text.as_bytes()).as_bytes()[..8].iter().fold(0, |all, &byte| all << 8 | u64::from(byte))
        };
        let of_cell = |(header, text): (S, &str)| {
            let header = fold(header.as_ref());
            hash(&header) << TEXT_BITS | hash(&format!("{header}\0{text}")) >> (64 - TEXT_BITS)
        };
        let mut hashes: Vec<u64> = cells.into_iter().map(of_cell).collect();
        hashes.sort_unstable();
        Self(hashes)
    }
}

impl From<Cells> for String {
    fn from(cells: Cells) -> Self {
        cells.0.iter().map(|cell| format!("{cell:016x}")).collect::<Vec<_>>().join(" ")
    }
}

impl TryFrom<String> for Cells {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.split_whitespace().map(|cell| u64::from_str_radix(cell, 16)).collect::<Result<_, _>>().map(Self)
    }
}

impl Cells {
    fn sum(&self) -> u64 {
        self.0.iter().fold(0, |sum, cell| sum.wrapping_add(*cell))
    }

    /// For each cell, the sum of the others and its column.
    fn without_each(&self) -> impl Iterator<Item = (u64, u64)> {
        let sum = self.sum();
        self.0.iter().map(move |cell| (sum.wrapping_sub(*cell), cell >> TEXT_BITS))
    }
}

/// For each of `new`, its position in `old`.
pub fn pair(old: &[&Identity], new: &[&Identity]) -> Vec<Option<usize>> {
    let mut pairs = sure_pairs(old, new);
    pairs.edited_or_restored();
    pairs.found
}

/// As [`pair`], for items that were added in two places. There, two that differ in one cell are two items.
pub fn pair_surely(old: &[&Identity], new: &[&Identity]) -> Vec<Option<usize>> {
    sure_pairs(old, new).found
}

fn sure_pairs<'a>(old: &'a [&'a Identity], new: &'a [&'a Identity]) -> Pairs<'a> {
    let mut pairs = Pairs { old, new, found: vec![None; new.len()], taken: vec![false; old.len()] };
    pairs.in_order(|item| item.id.as_ref().map(|id| (&item.deck, id)));
    pairs.in_order(|item| Some((&item.deck, &item.cells)));
    // Moved to another deck, or its deck renamed. An id alone says too little there, since decks number alike.
    pairs.uniquely(|item| Some(&item.cells));
    pairs.uniquely(|item| item.name.as_ref().map(|name| (&item.deck, name)));
    pairs.uniquely(|item| item.name.as_ref().map(|name| (&item.id, name)));
    pairs
}

struct Pairs<'a> {
    old: &'a [&'a Identity],
    new: &'a [&'a Identity],
    found: Vec<Option<usize>>,
    taken: Vec<bool>,
}

/// How many items have a key, as far as it matters.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Having {
    One(usize),
    Several,
}

impl Having {
    fn and(self, other: Self) -> Self {
        if self == other { self } else { Self::Several }
    }
}

fn index<K: Hash + Eq>(keys: impl IntoIterator<Item = (K, usize)>) -> HashMap<K, Having> {
    let mut index: HashMap<K, Having> = HashMap::new();
    for (key, at) in keys {
        index.entry(key).and_modify(|having| *having = having.and(Having::One(at))).or_insert(Having::One(at));
    }
    index
}

type Left<'a> = Vec<(usize, &'a Identity)>;

impl<'a> Pairs<'a> {
    fn new_left(&self) -> Left<'a> {
        self.new.iter().copied().enumerate().filter(|(at, _)| self.found[*at].is_none()).collect()
    }

    fn old_left(&self, removed: bool) -> Left<'a> {
        self.old.iter().copied().enumerate().filter(|(at, item)| !self.taken[*at] && item.removed == removed).collect()
    }

    fn join(&mut self, new: usize, old: usize) {
        (self.found[new], self.taken[old]) = (Some(old), true);
    }

    /// Pairs items with equal keys, removed ones too. Rows that are the same in every cell pair up in order.
    fn in_order<K: Hash + Eq>(&mut self, key: impl Fn(&'a Identity) -> Option<K>) {
        let old: Left = self.old_left(false).into_iter().chain(self.old_left(true)).collect();
        // The first with each key, and for each the next with the same one.
        let mut first = HashMap::with_capacity(old.len());
        let mut next = vec![None; self.old.len()];
        for &(at, item) in old.iter().rev() {
            next[at] = key(item).and_then(|key| first.insert(key, Some(at))).flatten();
        }
        for (new, item) in self.new_left() {
            if let Some(waiting) = key(item).and_then(|key| first.get_mut(&key))
                && let Some(old) = *waiting
            {
                *waiting = next[old];
                self.join(new, old);
            }
        }
    }

    /// Pairs items of the last render and of this one that alone have their key.
    fn uniquely<K: Hash + Eq>(&mut self, key: impl Fn(&'a Identity) -> Option<K>) {
        let keyed = |left: Left<'a>| index(left.into_iter().filter_map(|(at, item)| Some((key(item)?, at))));
        let old = keyed(self.old_left(false));
        for (key, new) in keyed(self.new_left()) {
            if let (Having::One(new), Some(&Having::One(old))) = (new, old.get(&key)) {
                self.join(new, old);
            }
        }
    }

    /// The weakest signs: an item differs in one cell from one that is gone, or has the name of one removed earlier. An
    /// item that shows both could be either.
    fn edited_or_restored(&mut self) {
        let old = self.old_left(false);
        let new = self.new_left();
        let near_old = one_cell_apart(&new, &old);
        let near_new = one_cell_apart(&old, &new);
        let name = |item: &'a Identity| item.name.as_ref().map(|name| (&item.deck, name));
        let names = |all: &[&'a Identity]| index(all.iter().zip(0..).filter_map(|(item, at)| Some((name(item)?, at))));
        let (old_names, new_names) = if new.is_empty() || self.old_left(true).is_empty() {
            Default::default()
        } else {
            (names(self.old), names(self.new))
        };
        for (at, item) in new {
            let namesake = match name(item).map(|name| (new_names.get(&name), old_names.get(&name))) {
                Some((Some(Having::One(_)), Some(&Having::One(old)))) if self.old[old].removed && !self.taken[old] => {
                    Some(old)
                }
                _ => None,
            };
            match (near_old.get(&at), namesake) {
                (Some(&Having::One(old)), None) if near_new.get(&old) == Some(&Having::One(at)) => self.join(at, old),
                (None, Some(old)) => self.join(at, old),
                _ => {}
            }
        }
    }
}

/// For each of `these`, those of `others` in its deck that differ from it in one cell.
fn one_cell_apart(these: &Left, others: &Left) -> HashMap<usize, Having> {
    let partial =
        || others.iter().flat_map(|&(at, item)| item.cells.without_each().map(move |rest| (&item.deck, rest, at)));
    let changed = index(partial().map(|(deck, rest, at)| ((deck, rest), at)));
    let with_one_more = index(partial().map(|(deck, (sum, _), at)| ((deck, sum), at)));
    let whole = index(others.iter().map(|&(at, item)| ((&item.deck, item.cells.sum()), at)));
    let near = |&(at, Identity { deck, cells, .. }): &(usize, &Identity)| {
        let by_cell = cells.without_each().flat_map(|rest| [changed.get(&(deck, rest)), whole.get(&(deck, rest.0))]);
        let all = by_cell.chain([with_one_more.get(&(deck, cells.sum()))]).flatten().copied();
        Some((at, all.reduce(Having::and)?))
    };
    these.iter().filter_map(near).collect()
}
