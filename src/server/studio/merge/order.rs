//! The order of a list that two people have added to, removed from and rearranged.

use std::collections::{HashMap, HashSet};

use super::agreed;
use crate::server::studio::compare::pairing::Pairs;

/// In a longer list, two rearrangements are not put together.
const MOST_REARRANGED: usize = 1000;

/// One entry, by its position in each list that has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    pub base: Option<usize>,
    pub mine: Option<usize>,
    pub theirs: Option<usize>,
}

/// The entries of each person's list.
pub struct Slots {
    pub mine: Vec<Slot>,
    pub theirs: Vec<Slot>,
}

impl Slots {
    /// `mine` and `theirs` pair the base with each list. `twins` pairs my list with theirs, where both added one thing.
    pub fn new(mine: &Pairs, theirs: &Pairs, twins: &Pairs) -> Self {
        let kept = |base: usize| Slot { base: Some(base), mine: mine.new_of[base], theirs: theirs.new_of[base] };
        let my_slot =
            |at: usize| mine.old_of[at].map_or(Slot { base: None, mine: Some(at), theirs: twins.new_of[at] }, kept);
        let their_slot =
            |at: usize| theirs.old_of[at].map_or(Slot { base: None, mine: twins.old_of[at], theirs: Some(at) }, kept);
        Self {
            mine: (0..mine.old_of.len()).map(my_slot).collect(),
            theirs: (0..theirs.old_of.len()).map(their_slot).collect(),
        }
    }

    /// The entries that all three lists have, in an order that keeps both people's moves. None if there is no such.
    pub fn agreed_order(&self) -> Option<Vec<Slot>> {
        let mine = lasting(&self.mine);
        let theirs = lasting(&self.theirs);
        let mut base = mine.clone();
        base.sort_by_key(|slot| slot.base);
        if let Some(order) = agreed(&base, &mine, &theirs) {
            return Some(order.clone());
        }
        if base.len() > MOST_REARRANGED {
            return None;
        }
        // Two entries change places if either person made them. That is an order if no two then share a place.
        let is_before = |one: &Slot, other: &Slot| {
            agreed(one.base < other.base, one.mine < other.mine, one.theirs < other.theirs) == Some(true)
        };
        let mut order = vec![None; base.len()];
        for slot in &base {
            order[base.iter().filter(|other| is_before(other, slot)).count()] = Some(*slot);
        }
        order.into_iter().collect()
    }

    /// Every entry that either list has, around those in `order`.
    pub fn around(&self, order: Vec<Slot>) -> Vec<Slot> {
        woven(woven(order, &self.theirs), &self.mine)
    }
}

/// Those that all three lists have.
pub fn lasting(slots: &[Slot]) -> Vec<Slot> {
    slots.iter().copied().filter(|slot| slot.base.and(slot.mine).and(slot.theirs).is_some()).collect()
}

/// Adds the entries of `list` that `order` lacks, each after the one that it follows there. What is last stays last.
fn woven(order: Vec<Slot>, list: &[Slot]) -> Vec<Slot> {
    let placed: HashSet<Slot> = order.iter().copied().collect();
    let (inner, last) = list.split_at(list.iter().rposition(|slot| placed.contains(slot)).map_or(0, |at| at + 1));
    let mut followers: HashMap<Option<Slot>, Vec<Slot>> = HashMap::new();
    let mut leader = None;
    for &slot in inner {
        if placed.contains(&slot) {
            leader = Some(slot);
        } else {
            followers.entry(leader).or_default().push(slot);
        }
    }
    let mut woven = followers.remove(&None).unwrap_or_default();
    for slot in order {
        woven.push(slot);
        woven.extend(followers.remove(&Some(slot)).unwrap_or_default());
    }
    woven.extend(last);
    woven
}
