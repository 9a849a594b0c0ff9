//! Numbers with no header may be counts, but also costs or strengths, and a wrong count prints the wrong deck.

use super::cells::whole_number;
use super::facts::Facts;
use super::{Column, Role};
use crate::base::diagnostic::counted;
use crate::data::sheet::Row;

/// Makes a column the count if the sheet itself shows that it is one.
pub fn give(all: &mut [Facts], totals: &[Row]) {
    let is_summed = |column: &Column| {
        let is_sum = |row: &Row| whole_number(row.text(column.index)).map(u64::from) == Some(sum(column));
        column.cells.len() > 1 && totals.iter().any(is_sum)
    };
    let is_only_sum = all.iter().filter(|it| is_summed(it.column)).count() == 1;
    let is_times = |cell: &&str| cell.contains(['x', 'X', '×']) && whole_number(cell).is_some();
    for it in all.iter_mut().filter(|it| it.column.role.is_none() && is_candidate(it)) {
        let reason = if it.column.cells.iter().all(is_times) {
            "its cells are written as x2 is"
        } else if is_only_sum && is_summed(it.column) {
            "it is the one column that the total adds up"
        } else {
            continue;
        };
        it.column.role = Some(Role::Count);
        it.column.reason = Some(reason.into());
        return;
    }
}

/// Says of each other such column what it would give as the count.
pub fn offer(all: &mut [Facts]) {
    for it in all.iter_mut().filter(|it| it.column.has(Role::Stat) && is_candidate(it)) {
        it.column.reason = Some(format!("as the count, it would give {}", counted(sum(it.column), "card")));
    }
}

fn is_candidate(it: &Facts) -> bool {
    it.column.header.is_empty() && it.could_be_count()
}

fn sum(column: &Column) -> u64 {
    column.cells.iter().filter_map(|cell| whole_number(cell)).map(u64::from).sum()
}
