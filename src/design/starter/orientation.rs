//! Guesses whether a sheet has a card in each row or in each column.

use std::sync::Arc;

use serde_json::json;

use super::columns::cells::{is_numeric, is_sentence};
use super::columns::words::is_usual;
use super::draft::Entry;
use super::header::usual_words;
use crate::data::sheet::{HEADER_SEARCH_ROWS, Orientation, Row, Sheet};

/// With more rows than this, they are the cards.
const MOST_HEADERS: usize = 40;

/// Columns, if the usual headers run down the first column, and cells are like those beside them sooner than below.
pub fn guess(sheet: &Sheet) -> Orientation {
    if sheet.rows().len() > MOST_HEADERS {
        return Orientation::ObjectPerRow;
    }
    let turned = sheet.transposed();
    // A list of facts, such as a cover has, would be a single card.
    let Some(labels) = turned.rows().next().filter(|_| turned.rows().len() > 2) else {
        return Orientation::ObjectPerRow;
    };
    let down = usual_words(labels);
    let across = sheet.rows().take(HEADER_SEARCH_ROWS).map(usual_words).max().unwrap_or(0);
    let has_headers = down > across.max(1) && down * 4 >= labels.filled().len();
    let is_turned = has_headers && changes(&turned) <= changes(sheet) && !heads_numbers(sheet);
    if is_turned { Orientation::ObjectPerColumn } else { Orientation::ObjectPerRow }
}

/// The share of the cells that are of another kind than the one below, the first row and column aside.
fn changes(sheet: &Sheet) -> f64 {
    let kind = |text: &str| (is_numeric(text), is_sentence(text));
    let body: Vec<Row> = sheet.rows().skip(1).collect();
    let mut pairs = 0_u32;
    let mut unlike = 0_u32;
    for rows in body.windows(2) {
        for (column, text) in rows[0].filled().skip(1).filter(|&(column, _)| !rows[1].text(column).is_empty()) {
            pairs += 1;
            unlike += u32::from(kind(text) != kind(rows[1].text(column)));
        }
    }
    f64::from(unlike) / f64::from(pairs.max(1))
}

/// Cards called Attack and Defence look like headers. Their own header then has a usual word over nothing but numbers.
fn heads_numbers(sheet: &Sheet) -> bool {
    let is_of_numbers = |column| sheet.rows().skip(1).all(|row| is_numeric(row.text(column)));
    sheet.row(0).filled().any(|(column, text)| is_usual(text) && is_of_numbers(column))
}

/// The sheet with a card in each row.
pub fn by_rows(sheet: &Arc<Sheet>, orientation: Orientation) -> Arc<Sheet> {
    match orientation {
        Orientation::ObjectPerRow => sheet.clone(),
        Orientation::ObjectPerColumn => Arc::new(sheet.transposed()),
    }
}

/// The key of the Root that says so, if one is needed.
pub fn key(orientation: Orientation) -> Option<Entry> {
    let comment = "This sheet has a card in each column, so read columns for rows.";
    (orientation == Orientation::ObjectPerColumn).then(|| (comment, "Orientation", json!(orientation)))
}
