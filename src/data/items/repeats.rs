//! What must be unique, and is not.

use std::collections::HashMap;

use super::item::Item;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, quoted};

pub(super) fn repeated_ids<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<Diagnostic> {
    let mut seen: HashMap<&str, &Item> = HashMap::new();
    let repeat = |item: &'a Item| {
        let first = *seen.entry(&item.id).or_insert(item);
        if std::ptr::eq(first, item) {
            return None;
        }
        let hint = if first.id_cell() == item.id_cell() {
            "Each variant of a row needs its own id, such as ${rank}-${suit}."
        } else {
            "Give each item an id of its own."
        };
        Some(
            repeated(Code::IdRepeated, &format!("id {}", quoted(&item.id)), first.id_cell(), item.id_cell()).hint(hint),
        )
    };
    items.filter_map(repeat).collect()
}

/// The error for something that must be unique and is in two cells.
pub(super) fn repeated(code: Code, what: &str, first: Option<CellRef>, second: Option<CellRef>) -> Diagnostic {
    let same_sheet = first.as_ref().map(|cell| &cell.sheet) == second.as_ref().map(|cell| &cell.sheet);
    let place =
        |cell: &CellRef| if same_sheet { cell.address() } else { format!("{} {}", cell.sheet.file, cell.address()) };
    let message = match (&first, &second) {
        (Some(one), Some(other)) if one != other => {
            format!("The {what} is in both {} and {}.", place(one), place(other))
        }
        (Some(both), _) => format!("The {what} is that of several variants of {}.", place(both)),
        _ => format!("The {what} is given twice."),
    };
    Diagnostic::new(code, message).at_cell(&second)
}
