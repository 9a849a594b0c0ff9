//! The ranks and suits of playing cards, as sheets spell them.

use serde_json::{Value, json};

use super::slots::compare;
use crate::design::starter::columns::Column;

const SUITS: [(&str, &str); 4] = [
    ("♠", "♠ ♤ spade spades pik pique piques picas"),
    ("♥", "♥ ♡ heart hearts herz cœur coeur corazones"),
    ("♦", "♦ ♢ diamond diamonds karo carreau diamantes"),
    ("♣", "♣ ♧ club clubs kreuz trèfle tréboles"),
];
/// For a card of no known suit, such as a joker.
const OTHER_SUIT: &str = "★";
/// Each rank that is written as a word, with its index.
const RANKS: [(&str, &str); 5] = [("ace", "A"), ("jack", "J"), ("queen", "Q"), ("king", "K"), ("joker", "")];

pub fn suit(value: &str) -> Option<&'static str> {
    let value = value.to_lowercase().replace('\u{fe0f}', "");
    SUITS.iter().find(|(_, words)| words.split(' ').any(|word| word == value)).map(|(symbol, _)| *symbol)
}

pub fn symbol(value: &str) -> &'static str {
    suit(value).unwrap_or(OTHER_SUIT)
}

/// Only if each suit has its own symbol, since their names are not printed.
pub fn has_suits(column: &Column) -> bool {
    let others = column.values().into_iter().filter(|value| suit(value).is_none()).count();
    others <= 1 && column.mostly(|cell| suit(cell).is_some())
}

fn index(value: &str) -> Option<&'static str> {
    RANKS.iter().find(|(word, _)| word.eq_ignore_ascii_case(value)).map(|(_, index)| *index)
}

/// Whether each cell fits in a corner, and none is a short name such as `Orc`.
pub fn has_ranks(column: &Column) -> bool {
    let is_index = |cell: &str| cell.chars().count() <= 3 && cell.matches(char::is_alphabetic).count() <= 1;
    column.cells.iter().all(|cell| is_index(cell) || index(cell).is_some())
}

/// The cases that shorten ranks for the corners, if any is a word.
pub fn rank_cases(ranks: &Column) -> Option<Value> {
    let case = |value: &str| Some(json!({"Condition": compare(ranks, "=", value)?, "Source": index(value)?}));
    let cases: Vec<Value> = ranks.values().into_iter().filter_map(case).collect();
    (!cases.is_empty()).then(|| cases.into())
}
