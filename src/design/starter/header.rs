//! Guesses which row is the header, if any is.

use super::columns::cells::{has_letters, is_numeric, is_sentence};
use super::columns::words::{is_usual, key};
use crate::base::project::stem;
use crate::data::sheet::{HEADER_SEARCH_ROWS, Row, Sheet};
use crate::design::assets::is_image;

/// How many of the rows below it a row is compared with.
const ROWS_COMPARED: usize = 40;

/// From 1, and 0 for no header.
pub fn guess(sheet: &Sheet) -> u32 {
    let rows: Vec<Row> = sheet.rows().take(HEADER_SEARCH_ROWS + ROWS_COMPARED).collect();
    let mut widths: Vec<usize> = rows.iter().map(|row| row.filled().len()).collect();
    widths.sort_unstable();
    let usual_width = widths.get(widths.len() / 2).copied().unwrap_or(0);
    let below = |row: Row| &rows[row.position() + 1..];
    let top = rows.iter().copied().take(HEADER_SEARCH_ROWS);

    // A title above the table is narrower than the table is.
    let is_title =
        |row: &Row| row.filled().len() * 2 <= usual_width && (row.filled().len() < 3 || usual_words(*row) < 2);
    let Some(first) = top.clone().find(|row| !is_title(row)) else { return 0 };
    let is_worded = |row: &Row| {
        let known = usual_words(*row);
        let is_plain = row.filled().all(|(_, text)| !is_numeric(text) && !is_sentence(text));
        let is_wide = row.filled().len() > 1 || !is_title(row) || (usual_width == 2 && row.text(0).is_empty());
        let is_near = row.position() <= first.position() + 2 && is_wide;
        let has_title = row.filled().any(|(_, text)| ["name", "title"].contains(&&*key(text)));
        let is_unlike_cards = || likeness(*row, below(*row)) <= 0;
        known > 2
            || (has_title && is_near)
            || (known == 2 && ((is_plain && row.position() <= first.position()) || is_unlike_cards()))
            || (known == 1 && is_near && is_plain && is_unlike_cards())
    };
    let best = top.filter(is_worded).min_by_key(|row| std::cmp::Reverse(usual_words(*row)));
    // One usual word further down is more likely a card's, such as `Power`.
    let best =
        best.filter(|best| usual_words(*best) > 1 || best.position() <= first.position() || heads(*best, below(*best)));
    match best {
        Some(row) => row.number() + 1,
        None if is_card(first, below(first), sheet) => 0,
        None => first.number() + 1,
    }
}

/// How many different usual headers a row has.
pub fn usual_words(row: Row) -> usize {
    let mut words: Vec<&str> = row.filled().map(|(_, text)| text).filter(|text| is_usual(text)).collect();
    words.sort_unstable();
    words.dedup();
    words.len()
}

/// Whether it has words over a column of numbers, pictures or sentences.
fn heads(row: Row, below: &[Row]) -> bool {
    likeness(row, below) < 0
}

/// How many of a row's cells are like those below them, less those that are as a header would be.
fn likeness(row: Row, below: &[Row]) -> i32 {
    let of_cell = |(column, text): (usize, &str)| {
        let cells: Vec<&str> = below.iter().map(|row| row.text(column)).filter(|cell| !cell.is_empty()).collect();
        let mostly = |test: fn(&str) -> bool| cells.iter().filter(|cell| test(cell)).count() * 2 > cells.len();
        let is_short = has_letters(text) && text.split(' ').count() <= 2 && !is_sentence(text);
        // A header that is repeated further down says nothing.
        let recurs = below.iter().any(|other| other.text(column) == text && !other.repeats(row));
        if recurs || is_image(text) || (is_sentence(text) && !cells.is_empty()) {
            1
        } else if mostly(is_numeric) {
            if is_numeric(text) { 1 } else { -2 }
        } else if (mostly(is_image) || mostly(is_sentence)) && is_short {
            -1
        } else {
            0
        }
    };
    row.filled().map(of_cell).sum()
}

/// Whether the first row of a table, which has no usual header, is a card.
fn is_card(first: Row, below: &[Row], sheet: &Sheet) -> bool {
    let likeness = likeness(first, below);
    if likeness != 0 || first.filled().len() > 1 {
        return likeness > 0;
    }
    // In a list of words, a header is what the list is called, or stands apart from it.
    let (_, text) = first.filled().next().unwrap_or_default();
    let name = sheet.name();
    let is_its_name = [stem(&name.file), name.tab.as_deref().unwrap_or_default()].map(key).contains(&key(text));
    let has_gap = below.first().is_some_and(|next| next.number() > first.number() + 1);
    let is_capitalised = |row: &Row| row.filled().any(|(_, text)| text.starts_with(char::is_uppercase));
    let stands_out = is_capitalised(&first) && below.len() > 2 && !below.iter().any(is_capitalised);
    !is_its_name && !has_gap && !stands_out && !text.ends_with(':')
}
