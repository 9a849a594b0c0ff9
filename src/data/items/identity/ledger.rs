//! `ids.json`, which remembers every uid that was ever given, and how a server's and a folder's become one.

use std::collections::{BTreeMap, HashSet};

use bytes::Bytes;
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;

use super::matching::{Identity, pair_surely};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::data::items::manifest::json;

pub const UIDS_FILE: &str = "ids.json";

#[derive(Default, Deserialize)]
pub struct Ledger {
    /// By uid, oldest first.
    pub items: IndexMap<String, Identity>,
    /// What the other side of a merge knew an item by, where that differs. Only the next render can tell which is
    /// the newer.
    #[serde(default)]
    alternatives: BTreeMap<String, Identity>,
    /// Each uid that a folder gave up, with the one that the server had for the same item.
    #[serde(default)]
    replaced: BTreeMap<String, String>,
}

/// The `ids.json` that knows all that these two do. Where each gave an item a uid of its own, the server's stays:
/// campaigns and other folders have that one. Either may be empty.
pub fn merge_uids(server: &Bytes, folder: &Bytes) -> Result<Bytes, Diagnostic> {
    if folder.is_empty() || folder == server {
        return Ok(server.clone());
    }
    let other = Ledger::read(folder)?;
    if server.is_empty() {
        return Ok(folder.clone());
    }
    let mut ledger = Ledger::read(server)?;
    ledger.absorb(other);
    Ok(ledger.write())
}

impl Ledger {
    pub fn read(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let text = crate::base::json::decode(bytes, UIDS_FILE)?;
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        serde_json::from_str(&text).map_err(|error| {
            Diagnostic::new(Code::IdsInvalid, format!("The record of uids cannot be read: {error}."))
                .hint("Mend it or restore it from version control. Deleting it gives every item a new uid.")
                .in_file(UIDS_FILE)
                .at_line(error.line(), error.column())
        })
    }

    /// One item a line, oldest first, so that version control shows an edit as that line.
    pub fn write(&self) -> Bytes {
        let mut sections = vec![section("items", self.items.iter().collect())];
        if !self.alternatives.is_empty() {
            sections.push(section("alternatives", self.alternatives.iter().collect()));
        }
        if !self.replaced.is_empty() {
            sections.push(section("replaced", self.replaced.iter().collect()));
        }
        format!("{{{}}}\n", sections.join(",\n")).into()
    }

    pub fn has_given(&self, uid: &str) -> bool {
        self.items.contains_key(uid) || self.replaced.contains_key(uid)
    }

    fn absorb(&mut self, mut other: Self) {
        self.replace_second_uids(&other);
        for (uid, identity) in other.items {
            let alternative = other.alternatives.remove(&uid);
            let uid = self.replaced.get(&uid).filter(|_| !self.items.contains_key(&uid)).cloned().unwrap_or(uid);
            let own = self.items.entry(uid.clone()).or_insert_with(|| identity.clone());
            let differing = [identity].into_iter().chain(alternative).find(|known| !known.removed && known != own);
            self.alternatives.extend(differing.map(|known| (uid, known)));
        }
        for (given_up, uid) in other.replaced {
            self.replaced.entry(given_up).or_insert(uid);
        }
    }

    /// Finds the items to which each side gave a uid of its own.
    fn replace_second_uids(&mut self, other: &Self) {
        let (own_uids, own): (Vec<&String>, Vec<&Identity>) =
            self.items.iter().filter(|(uid, _)| !other.items.contains_key(*uid)).unzip();
        let mut unknown: Vec<_> = other.items.iter().filter(|(uid, _)| !self.has_given(uid)).collect();
        unknown.sort_by_key(|(_, identity)| identity.removed);
        let (unknown_uids, unknown): (Vec<&String>, Vec<&Identity>) = unknown.into_iter().unzip();
        for (second, found) in unknown_uids.into_iter().zip(pair_surely(&own, &unknown)) {
            self.replaced.extend(found.map(|at| (second.clone(), own_uids[at].clone())));
        }
    }

    /// Takes an item's alternative if its own entry fits nothing that is `present`, and the alternative fits an item
    /// that no entry does. The other alternatives are dropped.
    pub fn settle(&mut self, present: &[Identity]) {
        if self.alternatives.is_empty() {
            return;
        }
        let live = self.items.values().filter(|known| !known.removed);
        let known: HashSet<_> = live.flat_map(Identity::signs).collect();
        let is_stranger = |item: &&Identity| !item.signs().any(|sign| known.contains(&sign));
        let strangers: HashSet<_> = present.iter().filter(is_stranger).flat_map(Identity::signs).collect();
        let present: HashSet<_> = present.iter().flat_map(Identity::signs).collect();
        for (uid, alternative) in std::mem::take(&mut self.alternatives) {
            if let Some(own) = self.items.get_mut(&uid)
                && (own.removed || !own.signs().any(|sign| present.contains(&sign)))
                && alternative.signs().any(|sign| strangers.contains(&sign))
            {
                *own = alternative;
            }
        }
    }
}

fn section(name: &str, entries: Vec<(&String, &(impl serde::Serialize + Sync))>) -> String {
    let lines: Vec<String> = entries.par_iter().map(|(uid, entry)| format!("{}: {}", json(uid), json(entry))).collect();
    format!("\"{name}\": {{\n{}\n}}", lines.join(",\n"))
}
