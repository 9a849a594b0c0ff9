//! Pairs the entries of two lists that have no ids, the surest signs first. An entry in doubt is paired with none.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// Beyond this many pairs of entries, likeness is not weighed.
const MOST_WEIGHED: usize = 100_000;

/// What an entry is recognised by. What it lacks is empty.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Features {
    pub kind: String,
    pub id: String,
    pub name: String,
    pub parts: BTreeSet<String>,
}

impl Features {
    fn shared(&self, other: &Self) -> usize {
        self.parts.intersection(&other.parts).count()
    }

    /// Half of the smaller one's parts are in both.
    pub fn is_half_like(&self, other: &Self) -> bool {
        self.shared(other) * 2 >= self.parts.len().min(other.parts.len()).max(1)
    }

    /// Three quarters of the larger one's parts are in both.
    pub fn is_much_like(&self, other: &Self) -> bool {
        self.shared(other) * 4 >= self.parts.len().max(other.parts.len()) * 3
    }

    pub fn is_namesake(&self, other: &Self) -> bool {
        self.kind == other.kind && self.name == other.name
    }
}

type Test = fn(&Features, &Features) -> bool;

/// When two entries that differ may be one that was edited.
pub struct Rules {
    pub anywhere: Test,
    /// Between the same neighbours.
    pub in_place: Test,
}

pub struct Pairs {
    /// For each new entry, its position in the old list.
    pub old_of: Vec<Option<usize>>,
    /// For each old entry, its position in the new list.
    pub new_of: Vec<Option<usize>>,
}

impl Pairs {
    pub fn none(old: usize, new: usize) -> Self {
        Self { old_of: vec![None; new], new_of: vec![None; old] }
    }

    pub fn of(old: &[Features], new: &[Features], rules: &Rules) -> Self {
        let mut pairs = Self::none(old.len(), new.len());
        pairs.join_unique(old, new, |entry| Some(&entry.id).filter(|id| !id.is_empty()));
        pairs.join_unique(old, new, Some);
        pairs.join_unique(old, new, |entry| (!entry.name.is_empty()).then_some((&entry.kind, &entry.name)));
        let everywhere = Gap { old: pairs.removed().collect(), new: pairs.added().collect() };
        pairs.join_likest(old, new, &everywhere, rules.anywhere);
        for gap in pairs.gaps() {
            if gap.old.len() == gap.new.len() {
                for (&from, &to) in gap.old.iter().zip(&gap.new) {
                    if (rules.in_place)(&old[from], &new[to]) {
                        pairs.join(from, to);
                    }
                }
            }
            pairs.join_likest(old, new, &gap, rules.in_place);
        }
        pairs.join_in_order(old, new, Some);
        pairs
    }

    pub fn removed(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.new_of.len()).filter(|&at| self.new_of[at].is_none())
    }

    pub fn added(&self) -> impl Iterator<Item = usize> {
        (0..self.old_of.len()).filter(|&at| self.old_of[at].is_none())
    }

    /// Does nothing if either has a partner.
    pub fn join(&mut self, old: usize, new: usize) {
        if self.new_of[old].is_none() && self.old_of[new].is_none() {
            self.new_of[old] = Some(new);
            self.old_of[new] = Some(old);
        }
    }

    /// Pairs entries that alone have their key, in both lists.
    pub fn join_unique<'a, T, K: Hash + Eq>(&mut self, old: &'a [T], new: &'a [T], key: impl Fn(&'a T) -> Option<K>) {
        let index = |entries: &'a [T]| {
            let mut index = HashMap::new();
            for (at, entry) in entries.iter().enumerate() {
                if let Some(key) = key(entry) {
                    index.entry(key).and_modify(|only| *only = None).or_insert(Some(at));
                }
            }
            index
        };
        let before = index(old);
        for (key, only) in index(new) {
            if let (Some(&Some(from)), Some(to)) = (before.get(&key), only) {
                self.join(from, to);
            }
        }
    }

    /// Pairs the entries that are left and have equal keys, first with first.
    pub fn join_in_order<'a, T, K: Hash + Eq>(&mut self, old: &'a [T], new: &'a [T], key: impl Fn(&'a T) -> Option<K>) {
        let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
        for from in self.removed().rev() {
            if let Some(key) = key(&old[from]) {
                waiting.entry(key).or_default().push(from);
            }
        }
        for to in self.added().collect::<Vec<_>>() {
            if let Some(from) = key(&new[to]).and_then(|key| waiting.get_mut(&key)?.pop()) {
                self.join(from, to);
            }
        }
    }

    /// Pairs entries of which each is more like the other than like any third.
    fn join_likest(&mut self, old: &[Features], new: &[Features], among: &Gap, may_be_one: Test) {
        if among.old.len().saturating_mul(among.new.len()) > MOST_WEIGHED {
            return;
        }
        let likeness = |from: usize, to: usize| {
            let is_free = self.new_of[from].is_none() && self.old_of[to].is_none();
            let (old, new) = (&old[from], &new[to]);
            let weigh = || (old.is_namesake(new), old.shared(new), Reverse(old.parts.len() + new.parts.len()));
            (is_free && may_be_one(old, new)).then(weigh)
        };
        let likest_old: HashMap<usize, Option<usize>> =
            among.new.iter().map(|&to| (to, only_best(&among.old, |from| likeness(from, to)))).collect();
        let mutual = |&from: &usize| {
            let to = only_best(&among.new, |to| likeness(from, to))?;
            (likest_old[&to] == Some(from)).then_some((from, to))
        };
        let found: Vec<_> = among.old.iter().filter_map(mutual).collect();
        for (from, to) in found {
            self.join(from, to);
        }
    }

    /// The runs of unpaired entries that follow the same entry in both lists, or else come before the same one.
    fn gaps(&self) -> Vec<Gap> {
        let old_runs = unpaired_runs(&self.new_of);
        let by_start: HashMap<usize, &Vec<usize>> = old_runs.iter().map(|run| (run[0], run)).collect();
        let by_end: HashMap<usize, &Vec<usize>> = old_runs.iter().map(|run| (run[0] + run.len(), run)).collect();
        let gap = |new: Vec<usize>| {
            let start = new[0].checked_sub(1).and_then(|before| self.old_of[before]).map_or(0, |before| before + 1);
            let end = self.old_of.get(new[0] + new.len()).copied().flatten().unwrap_or(self.new_of.len());
            let old = by_start.get(&start).or(by_end.get(&end))?;
            Some(Gap { old: old.to_vec(), new })
        };
        unpaired_runs(&self.old_of).into_iter().filter_map(gap).collect()
    }
}

/// Positions in the two lists.
struct Gap {
    old: Vec<usize>,
    new: Vec<usize>,
}

fn unpaired_runs(partners: &[Option<usize>]) -> Vec<Vec<usize>> {
    let unpaired: Vec<usize> = (0..partners.len()).filter(|&at| partners[at].is_none()).collect();
    unpaired.chunk_by(|one, next| one + 1 == *next).map(<[usize]>::to_vec).collect()
}

fn only_best<S: Ord>(candidates: &[usize], score: impl Fn(usize) -> Option<S>) -> Option<usize> {
    let scored: Vec<(S, usize)> = candidates.iter().filter_map(|&at| Some((score(at)?, at))).collect();
    let (best, at) = scored.iter().max()?;
    (scored.iter().filter(|(score, _)| score == best).count() == 1).then_some(*at)
}
