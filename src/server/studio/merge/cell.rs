//! Where a cell that somebody read is now, after others have changed its sheet.

use crate::base::diagnostic::CellRef;
use crate::data::sheet::{Row, Table};
use crate::server::studio::compare::sheets::{Naming, SheetPairs, is_turned};

pub struct Followed {
    /// Its card and column, in words.
    pub place: String,
    pub before: String,
    /// Its address and text, unless its row or column is gone.
    pub now: Option<(CellRef, String)>,
}

/// `address` is a row and a column of the file as it was `seen`, and `text` what is to be written there.
pub fn follow(seen: &Table, now: &Table, address: (u32, u32), text: &str) -> Followed {
    let (number, column) = if is_turned(seen) { (address.1, address.0) } else { address };
    let column = column as usize;
    let pairs = SheetPairs::of(seen, now);
    let row = seen.sheet().rows().find(|row| row.number() == number);

    let new_column = match pairs.columns.new_of.get(column) {
        Some(paired) => *paired,
        None => (column >= pairs.columns.old_of.len()).then_some(column),
    };
    let found = new_column.and_then(|column| {
        let number = match row {
            Some(row) => now.sheet().row(pairs.rows.new_of[row.position()]?).number(),
            None if number >= end_of(seen) => new_row(now, &pairs, column, text),
            None => now.sheet().rows().all(|row| row.number() != number).then_some(number)?,
        };
        let in_header = now.header().cell(column);
        let cell =
            if is_turned(now) { CellRef { column: number, ..in_header } } else { CellRef { row: number, ..in_header } };
        Some((cell, now.sheet().text(number, column).to_owned()))
    });

    let card = row.map_or_else(|| "A new row".to_owned(), |row| Naming::of(seen).label(row));
    let place = match seen.header().text(column) {
        "" => card,
        header => format!("{card}: {header}"),
    };
    Followed { place, before: seen.sheet().text(number, column).to_owned(), now: found }
}

/// The number of the row after the last.
fn end_of(table: &Table) -> u32 {
    table.sheet().rows().last().map_or(0, |row| row.number() + 1)
}

/// A new row goes below those that others have added, unless it is there already: the same write may be sent again.
fn new_row(now: &Table, pairs: &SheetPairs, column: usize, text: &str) -> u32 {
    let is_this_write = |row: &Row<'_>| row.filled().eq([(column, text.trim())]);
    let written = pairs.rows.added().map(|position| now.sheet().row(position)).find(is_this_write);
    written.map_or_else(|| end_of(now), Row::number)
}
