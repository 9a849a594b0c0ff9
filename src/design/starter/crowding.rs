//! More room, for a sheet whose text would not fit the usual card.

use super::columns::{Column, Role};
use super::designs::Design;
use crate::base::units::SizeMm;
use crate::data::sheet::Row;

/// What a poker card holds in the smallest type that is read at a table: under a picture, and with none.
const LINES_UNDER_PICTURE: usize = 9;
const MOST_LINES: usize = 20;
const LETTERS_IN_LINE: usize = 56;
/// The labels of the boxes at the foot. Further stats become lines of text.
const LETTERS_IN_BOXES: usize = 46;

/// The lines of text on the fullest card.
#[derive(Clone, Copy)]
pub struct Crowding(usize);

impl Crowding {
    pub fn of(columns: &[Column], cards: &[Row]) -> Self {
        let mut letters = 0;
        let mut is_text = |column: &&Column| match column.role {
            Some(Role::Stat) => {
                letters += column.header.chars().count().max(4) + 2;
                letters > LETTERS_IN_BOXES
            }
            role => matches!(role, Some(Role::Rules | Role::Detail | Role::Flavour)),
        };
        let texts: Vec<usize> = columns.iter().filter(&mut is_text).map(|column| column.index).collect();
        let of_card = |card: &Row| texts.iter().map(|&column| lines(card.text(column))).sum();
        Self(cards.iter().map(of_card).max().unwrap_or(0))
    }

    /// In place of the suggested one, if that gives too much of the card to a picture.
    pub fn design(self, suggested: Design) -> Design {
        if suggested == Design::Trading && self.0 > LINES_UNDER_PICTURE { Design::Spell } else { suggested }
    }

    /// Tarot size in place of the design's own, if that is needed.
    pub fn size(self, design: Design, own: SizeMm) -> SizeMm {
        let is_for_text = matches!(design, Design::Trading | Design::Spell | Design::Playtest);
        SizeMm::preset("tarot").filter(|_| is_for_text && self.0 > MOST_LINES).unwrap_or(own)
    }
}

fn lines(cell: &str) -> usize {
    let paragraphs = cell.lines().flat_map(|line| line.split("%n")).flat_map(|line| line.split("\\n"));
    paragraphs.map(|paragraph| paragraph.chars().count().div_ceil(LETTERS_IN_LINE)).sum()
}
