//! A cell's address, as people type it.

use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// The column, from 0, of letters such as `AB`.
pub fn parse_column(letters: &str) -> Option<usize> {
    let is_column = letters.len() <= 3 && letters.bytes().all(|letter| letter.is_ascii_alphabetic());
    let places = letters.bytes().map(|letter| usize::from(letter.to_ascii_uppercase() - b'@'));
    is_column.then(|| places.fold(0, |sum, place| sum * 26 + place))?.checked_sub(1)
}

/// The row and column, both from 0, of an address such as `AB7`.
pub fn parse_address(typed: &str) -> Result<(u32, u32), Diagnostic> {
    let parsed = || {
        let (letters, digits) = typed.split_at(typed.find(|c: char| !c.is_ascii_alphabetic())?);
        Some((digits.parse::<u32>().ok()?.checked_sub(1)?, parse_column(letters)? as u32))
    };
    parsed().ok_or_else(|| {
        Diagnostic::new(Code::OptionInvalid, format!("{} is not a cell's address.", quoted(typed)))
            .hint("Write the column's letters and the row's number, such as D7.")
    })
}
