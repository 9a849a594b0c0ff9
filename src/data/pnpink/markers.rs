//! The cells in column A that start a dataset or a comment.

use crate::data::sheet::{Row, Sheet, is_error_value};

/// Each PnPInk header from `first` on, with the positions of its data rows.
pub fn sections<'a>(sheet: &'a Sheet, first: Row<'a>) -> Vec<(Row<'a>, Vec<usize>)> {
    let mut sections = Vec::new();
    let mut current = (first, Vec::new());
    for row in sheet.rows().skip(first.position() + 1).filter(|&row| !is_comment(row)) {
        if starts_dataset(row) {
            sections.push(std::mem::replace(&mut current, (row, Vec::new())));
        } else if row.filled().any(|(column, _)| column > 0) {
            current.1.push(row.position());
        }
    }
    sections.push(current);
    sections
}

/// A count whose formula failed starts with `#` too, and must not hide its row.
pub fn is_comment(row: Row) -> bool {
    row.text(0).starts_with('#') && !is_error_value(row.text(0))
}

pub fn is_card_bbox(row: Row) -> bool {
    row.text(0).eq_ignore_ascii_case("card_bbox")
}

pub fn starts_dataset(row: Row) -> bool {
    is_card_bbox(row) || (row.text(0).starts_with("{{") && row.text(0).contains("}}"))
}

/// The id of the element that bounds a card, from the cell that starts a dataset: `frame`, `{{frame}}` or `{{t=frame}}`.
pub fn bounds_id(cell: &str) -> &str {
    let braced = cell.strip_prefix("{{").and_then(|rest| rest.split_once("}}"));
    let marker = braced.map_or(cell, |(marker, _)| marker);
    let named = marker.split_once('=').filter(|(key, _)| ["t", "template_bbox"].contains(&key.trim()));
    named.map_or(marker, |(_, id)| id).trim()
}
