//! The columns that are not for a card, whatever else the sheet has.

use std::collections::HashSet;

use super::words::{self, is_among};
use super::{Column, Role};
use crate::data::sheet::is_error_value;

const GAME_DATA_HEADERS: [&str; 6] = ["$id", "$uid", "$address", "$tags", "$role", "$prefab"];

/// The columns past the last header, unless they are full and touch the table, and the little tables past a gap.
fn beside_the_table(columns: &[Column], rows: usize) -> HashSet<usize> {
    let Some(last_header) = columns.iter().rfind(|column| !column.header.is_empty()) else { return HashSet::new() };
    let gap = columns.windows(2).position(|pair| pair[1].index > pair[0].index + 1);
    let past_gap = &columns[gap.map_or(columns.len(), |at| at + 1)..];
    let is_sparse = |column: &Column| column.cells.len() * 2 <= rows;
    let has_side_table = past_gap.iter().any(|column| column.header.is_empty() && is_sparse(column));
    let is_beside = |column: &&Column| {
        let is_apart = past_gap.first().is_some_and(|first| column.index >= first.index);
        let is_unheaded = column.index > last_header.index && (is_apart || is_sparse(column));
        !column.has_pictures && (is_unheaded || (has_side_table && is_apart && is_sparse(column)))
    };
    columns.iter().filter(is_beside).map(|column| column.index).collect()
}

/// Marks them, each with its reason. The table has `rows` cards.
pub fn leave_off(columns: &mut [Column], rows: usize) {
    let headers: HashSet<&str> = columns.iter().map(|column| column.header).collect();
    let is_language = |tag: &str| {
        tag.split('-').next().is_some_and(|code| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    let beside = beside_the_table(columns, rows);
    for column in columns {
        let header = column.header;
        let translates =
            header.rsplit_once([':', ' ']).is_some_and(|(base, tag)| headers.contains(base) && is_language(tag));
        let waits_for_art = is_among("art artwork image img picture illustration", &words::gist(header));
        let is_always = |text: &str| {
            column.cells.len() > 4 && !column.has_blanks && column.cells.iter().all(|it| it.eq_ignore_ascii_case(text))
        };
        let reasons = [
            (column.cells.is_empty() && !words::is_count(header) && !waits_for_art, "it is empty"),
            (beside.contains(&column.index), "it looks like notes beside the table"),
            (GAME_DATA_HEADERS.contains(&&*header.to_lowercase()) || header.contains("card_bbox"), "it is game data"),
            (words::is_private(header), "it looks like your own notes"),
            (translates, "it is a translation, which the template's Language chooses"),
            (column.mostly(is_error_value), "its formulas show errors"),
            (is_always("true") || is_always("false"), "it is a switch that is the same for every card"),
            (is_always(header) && column.index > 0, "it only repeats its header"),
        ];
        column.reason = reasons.into_iter().find_map(|(applies, reason)| applies.then(|| reason.to_owned()));
        column.role = column.reason.as_ref().map(|_| Role::Unused);
    }
}
