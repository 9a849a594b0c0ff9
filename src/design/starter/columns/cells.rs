//! What a cell looks like.

use crate::data::sheet::{DecimalStyle, number};

pub fn has_letters(cell: &str) -> bool {
    cell.contains(char::is_alphabetic)
}

/// `3`, `+1` and `2/4` alike.
pub fn is_numeric(cell: &str) -> bool {
    cell.contains(|sign: char| sign.is_ascii_digit()) && (!has_letters(cell) || cell.parse::<f64>().is_ok())
}

/// It may be typed as `x2` or `2×`.
pub fn whole_number(cell: &str) -> Option<u32> {
    let value = number(cell.trim_matches(['x', 'X', '×']), DecimalStyle::Unsettled).ok()?;
    (value >= 0.0 && value.fract() == 0.0).then_some(value as u32)
}

/// Chinese and Japanese sentences have no spaces.
pub fn is_prose(cell: &str) -> bool {
    cell.contains(' ') || !cell.is_ascii()
}

pub fn is_sentence(cell: &str) -> bool {
    let words = cell.split(' ').count();
    let has_stop = cell.ends_with(['.', '!', '?', '。', '？', '！']);
    words > 6 || (has_stop && (words > 2 || cell.len() > 18))
}

pub fn is_yes_or_no(cell: &str) -> bool {
    ["yes", "no", "true", "false", "x", "y", "n"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// `2024-03-01` or `1/3/24`, with or without a time.
pub fn is_date(cell: &str) -> bool {
    let day = cell.split([' ', 'T']).next().unwrap_or_default();
    let parts: Vec<&str> = day.split(['-', '/', '.']).collect();
    let is_part = |part: &&str| (1..=4).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    parts.len() == 3 && parts.iter().all(is_part) && (parts[0].len() == 4 || parts[2].len() >= 2)
}

/// What a program reads: JSON, a UUID, or a path to something that is no picture.
pub fn is_code(cell: &str) -> bool {
    let is_json = ["{\"", "[\"", "[[\"", "[{"].iter().any(|start| cell.starts_with(start));
    let is_object = cell.starts_with('{') && cell.trim_end_matches(',').ends_with('}') && cell.contains(": \"");
    let hex_run = |part: &str| part.len() >= 24 && has_letters(part);
    let is_hash = cell.split(|sign: char| !sign.is_ascii_hexdigit() && sign != '-').any(hex_run);
    is_json || is_object || is_hash || (cell.contains("://") && !cell.contains(' '))
}

pub fn is_colour_code(cell: &str) -> bool {
    let digits = cell.strip_prefix('#').unwrap_or_default();
    [3, 6, 8].contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}
