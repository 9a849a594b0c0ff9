//! A larger card, for a sheet whose text would not fit the usual one.

use super::columns::{Column, Role};
use super::designs::Design;
use crate::base::units::SizeMm;
use crate::data::sheet::Row;

/// What a poker card holds with no picture, in the smallest type that is read at a table.
const MOST_LINES: usize = 20;
const LETTERS_IN_LINE: usize = 56;
/// Further stats become lines of text.
const MOST_BOXES: usize = 5;

/// Tarot size in place of poker size, if the fullest of the `cards` needs it.
pub fn with_room(size: SizeMm, design: Design, columns: &[Column], cards: &[Row]) -> SizeMm {
    let is_for_text = matches!(design, Design::Trading | Design::Spell | Design::Playtest);
    let is_crowded = is_for_text && cards.iter().any(|&card| lines(card, columns) > MOST_LINES);
    SizeMm::preset("tarot").filter(|_| is_crowded).unwrap_or(size)
}

fn lines(card: Row, columns: &[Column]) -> usize {
    let unboxed = columns.iter().filter(|column| column.has(Role::Stat)).skip(MOST_BOXES);
    let texts = columns.iter().filter(|it| it.has(Role::Rules) || it.has(Role::Detail) || it.has(Role::Flavour));
    let cells = texts.chain(unboxed).map(|column| card.text(column.index));
    let paragraphs = cells.flat_map(str::lines).flat_map(|line| line.split("%n")).flat_map(|line| line.split("\\n"));
    paragraphs.map(|paragraph| paragraph.chars().count().div_ceil(LETTERS_IN_LINE)).sum()
}
