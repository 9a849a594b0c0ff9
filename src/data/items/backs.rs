//! `@back` rows: art for the backs of the items whose ids start as theirs do.

use std::collections::HashMap;

use super::item::Item;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};

const MARK: &str = "@back";

/// The `unit` of `unit@back`.
pub fn prefix(id: &str) -> Option<&str> {
    let (prefix, mark) = id.split_at_checked(id.len().checked_sub(MARK.len())?)?;
    mark.eq_ignore_ascii_case(MARK).then(|| prefix.trim_end())
}

/// Gives each item the back with the longest prefix of its id, which is the exact one if there is one.
pub fn assign(items: &mut [Item], backs: &[Item], faults: &mut Diagnostics) {
    let prefixes = backs.iter().enumerate().filter_map(|(position, back)| Some((prefix(&back.id)?, position)));
    let by_prefix: HashMap<&str, usize> = prefixes.collect();
    let Some(longest) = by_prefix.keys().map(|prefix| prefix.len()).max() else { return };
    let mut used = vec![false; backs.len()];
    for item in items {
        let id = if item.exported { item.id.as_str() } else { "" };
        item.back = (0..=id.len().min(longest)).rev().find_map(|end| by_prefix.get(id.get(..end)?)).copied();
        item.back.into_iter().for_each(|back| used[back] = true);
    }
    for (back, _) in backs.iter().zip(used).filter(|(_, used)| !used) {
        let fault = Diagnostic::new(Code::BackUnused, format!("No item has the back {}.", quoted(&back.id)))
            .hint("Before @back, write an item's id or the start that several ids share, in the same letter case.");
        faults.push(fault.at_cell(&back.id_cell()));
    }
}
