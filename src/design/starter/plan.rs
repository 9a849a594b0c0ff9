//! What was understood of some sheets, for a designer to look over.

use std::collections::BTreeSet;

use serde::Serialize;

use super::designs::Design;
use super::role::Role;
use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizeMm;
use crate::data::sheet::{Orientation, Row};

#[derive(Debug, Serialize)]
pub struct Plan {
    /// Every tab of every sheet.
    pub tabs: Vec<TabPlan>,
}

#[derive(Debug, Serialize)]
pub struct TabPlan {
    pub sheet: String,
    /// Its title. A CSV file has none.
    pub tab: Option<String>,
    /// Whether it becomes a deck. One with no cards never does.
    pub taken: bool,
    /// Why it is not taken.
    pub reason: Option<String>,
    pub cards: usize,
    /// Of all its cards together.
    pub copies: u64,
    /// With a card in each column, the rows and columns below are those of the sheet when it is turned.
    pub orientation: Orientation,
    /// From 1, and 0 for no header.
    pub header_row: u32,
    /// To choose a header from.
    pub first_rows: Vec<RowText>,
    /// Of a CSV file that is not Unicode.
    pub encoding: Option<EncodingPlan>,
    pub columns: Vec<ColumnPlan>,
    pub left_out: Vec<LeftOut>,
    pub pictures: Pictures,
    pub design: Design,
    pub size_mm: SizeMm,
    /// What the render will say of the sheet's cells. An error among these will fail it.
    pub problems: Vec<Diagnostic>,
    /// Such as `cards.deck.json`.
    pub path: String,
    /// Empty for a tab with no cards.
    pub template: String,
}

#[derive(Debug, Serialize)]
pub struct RowText {
    /// From 1.
    pub row: u32,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct EncodingPlan {
    pub name: &'static str,
    pub guessed: bool,
}

#[derive(Debug, Serialize)]
pub struct ColumnPlan {
    pub letter: String,
    /// Empty if it has none.
    pub header: String,
    pub samples: Vec<String>,
    pub role: Role,
    /// Why it is not on the card, or what else there is to know of its role.
    pub reason: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct LeftOut {
    /// From 1.
    pub row: u32,
    pub text: String,
    pub reason: String,
    /// False if only another header row, or a change to the sheet, makes it a card.
    pub can_keep: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Pictures {
    /// Those of the given images that the cards show.
    pub found: BTreeSet<String>,
    /// As the cells name them.
    pub missing: BTreeSet<String>,
}

impl TabPlan {
    /// For a tab of which nothing is known.
    pub(super) fn empty(sheet: &str, tab: Option<&str>) -> Self {
        Self {
            sheet: sheet.to_owned(),
            tab: tab.map(str::to_owned),
            taken: false,
            reason: None,
            cards: 0,
            copies: 0,
            orientation: Orientation::default(),
            header_row: 0,
            first_rows: Vec::new(),
            encoding: None,
            columns: Vec::new(),
            left_out: Vec::new(),
            pictures: Pictures::default(),
            design: Design::Trading,
            size_mm: Design::Trading.size_mm(),
            problems: Vec::new(),
            path: String::new(),
            template: String::new(),
        }
    }
}

impl RowText {
    pub(super) fn of(row: Row) -> Self {
        let cells: Vec<&str> = row.filled().map(|(_, text)| text).take(12).collect();
        Self { row: row.number() + 1, text: shortened(&cells.join(" · ")) }
    }
}

/// As much of a text as is needed to know it again, on one line.
pub(super) fn shortened(text: &str) -> String {
    const MOST_LETTERS: usize = 80;
    let shown: String =
        text.chars().take(MOST_LETTERS).map(|sign| if sign.is_control() { ' ' } else { sign }).collect();
    if text.chars().nth(MOST_LETTERS).is_some() { shown + "…" } else { shown }
}
