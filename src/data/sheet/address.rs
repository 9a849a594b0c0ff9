//! A cell's address, as people type it.

use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// The row and column, both from 0, of an address such as `AB7`.
pub fn parse_address(typed: &str) -> Result<(u32, u32), Diagnostic> {
    let parsed = || {
        let (letters, digits) = typed.split_at(typed.find(|c: char| !c.is_ascii_alphabetic()).filter(|&at| at <= 3)?);
        let column = letters.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter.to_ascii_uppercase() - b'@'));
        Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
    };
    parsed().ok_or_else(|| {
        Diagnostic::new(Code::OptionInvalid, format!("{} is not a cell's address.", quoted(typed)))
            .hint("Write the column's letters and the row's number, such as D7.")
    })
}
