//! What differs between two renders, item by item.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Catalog;
use super::entry::Detail;
use crate::data::items::identity::{Identity, pair};
use crate::data::items::manifest::Record;

#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Changes {
    pub added: Vec<Change>,
    pub changed: Vec<Change>,
    pub removed: Vec<Change>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Change {
    pub uid: Option<String>,
    pub id: String,
    pub deck: String,
    pub name: String,
    /// The cells that differ, in its row and in balance tables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<CellChange>,
    /// The keys of its entry in `items.json` that differ. Its position and its files' names do not count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct CellChange {
    /// The header, or the path that a balance table sets.
    pub column: String,
    pub file: Option<String>,
    /// Where it is now, or where it was if it is blank now.
    pub cell: String,
    pub before: String,
    pub after: String,
}

struct Known {
    record: Record,
    detail: Detail,
}

impl Catalog {
    /// Items are paired by uid. One without a lasting uid is recognised as it would be to give it one.
    pub fn changes(&self, since: &Self) -> Changes {
        let old = since.known();
        let new = self.known();
        let by_uid: HashMap<&String, usize> =
            old.iter().zip(0..).filter_map(|(old, at)| Some((old.record.uid.as_ref()?, at))).collect();
        let mut found: Vec<Option<usize>> =
            new.iter().map(|new| by_uid.get(new.record.uid.as_ref()?).copied()).collect();
        let mut taken = vec![false; old.len()];
        found.iter().flatten().for_each(|&at| taken[at] = true);

        let all_have_uids = |items: &[Known]| items.iter().all(|item| item.detail.has_lasting_uid);
        if !all_have_uids(&old) || !all_have_uids(&new) {
            let old_left: Vec<usize> = (0..old.len()).filter(|&at| !taken[at]).collect();
            let new_left: Vec<usize> = (0..new.len()).filter(|&at| found[at].is_none()).collect();
            let identities =
                |items: &[Known], left: &[usize]| left.iter().map(|&at| items[at].identity()).collect::<Vec<_>>();
            let before = identities(&old, &old_left);
            let now = identities(&new, &new_left);
            let pairs = pair(&before.iter().collect::<Vec<_>>(), &now.iter().collect::<Vec<_>>());
            for (new, old) in new_left.into_iter().zip(pairs).filter_map(|(new, old)| Some((new, old_left[old?]))) {
                (found[new], taken[old]) = (Some(old), true);
            }
        }

        let mut changes = Changes::default();
        for (item, earlier) in new.iter().zip(found) {
            match earlier.map(|at| (item.cells_since(&old[at]), item.fields_since(&old[at]))) {
                None => changes.added.push(item.change()),
                Some((cells, fields)) if cells.is_empty() && fields.is_empty() => {}
                Some((cells, fields)) => changes.changed.push(Change { cells, fields, ..item.change() }),
            }
        }
        changes.removed = old.iter().zip(taken).filter(|(_, taken)| !taken).map(|(item, _)| item.change()).collect();
        changes
    }

    fn known(&self) -> Vec<Known> {
        self.item_lines()
            .filter_map(|line| Some(Known { record: self.record(line)?, detail: self.detail(line)? }))
            .collect()
    }
}

impl Known {
    fn identity(&self) -> Identity {
        Identity {
            deck: self.record.deck.clone(),
            id: self.detail.keyed.then(|| self.record.id.clone()),
            name: self.detail.named.then(|| self.record.name.clone()),
            cells: self.detail.cells.iter().map(|(header, text, _)| (header, text.as_str())).collect(),
            removed: false,
        }
    }

    fn change(&self) -> Change {
        let Record { uid, id, deck, name, .. } = &self.record;
        Change {
            uid: uid.clone(),
            id: id.clone(),
            deck: deck.clone(),
            name: name.clone(),
            cells: Vec::new(),
            fields: Vec::new(),
        }
    }

    /// The text, address and file of each cell, by whether it is in a table and by its header.
    fn cells(&self) -> IndexMap<(bool, &String), (&String, &String, Option<&String>)> {
        let Detail { cells, tuned, found, .. } = &self.detail;
        let own = cells.iter().map(|(header, text, cell)| ((false, header), (text, cell, found.file.as_ref())));
        own.chain(tuned.iter().map(|(path, text, cell, file)| ((true, path), (text, cell, Some(file))))).collect()
    }

    fn cells_since(&self, old: &Self) -> Vec<CellChange> {
        let before = old.cells();
        let after = self.cells();
        let cleared = before.iter().filter(|(key, _)| !after.contains_key(*key));
        let change = |(key, &(_, cell, file)): (&(bool, &String), &(&String, &String, Option<&String>))| {
            let [before, after] =
                [before.get(key), after.get(key)].map(|cell| cell.map_or("", |(text, ..)| text.as_str()));
            (before != after).then(|| CellChange {
                column: key.1.clone(),
                file: file.cloned(),
                cell: cell.clone(),
                before: before.to_owned(),
                after: after.to_owned(),
            })
        };
        after.iter().chain(cleared).filter_map(change).collect()
    }

    fn fields_since(&self, old: &Self) -> Vec<String> {
        let a = &old.record;
        let b = &self.record;
        let differences = [
            ("id", (old.detail.keyed || self.detail.keyed) && a.id != b.id),
            ("deck", a.deck != b.deck),
            ("group", a.group != b.group),
            ("name", (old.detail.named || self.detail.named) && a.name != b.name),
            ("type", a.kind != b.kind),
            ("roles", a.roles != b.roles),
            ("tags", a.tags != b.tags),
            ("properties", a.properties != b.properties),
            ("components", a.components != b.components),
            ("children", a.children != b.children),
            ("sizeMM", a.size_mm != b.size_mm),
            ("copies", a.copies != b.copies),
        ];
        differences.into_iter().filter(|(_, differs)| *differs).map(|(key, _)| key.to_owned()).collect()
    }
}
