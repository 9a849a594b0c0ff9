//! A number of copies, as people type it.

use std::borrow::Cow;

use super::{DecimalStyle, Sheet, number};
use crate::base::diagnostic::{CellRef, Code, Diagnostic, quoted};
use crate::base::limits::{Limits, within};

/// It may be typed as `x2` or `2×`. `None` for a blank.
pub fn copies(text: &str, decimals: DecimalStyle, limits: &Limits) -> Result<Option<u32>, Diagnostic> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let text = text.trim();
    let times = ['x', 'X', '×'];
    match number(text.strip_prefix(times).or(text.strip_suffix(times)).unwrap_or(text), decimals) {
        Ok(count) if count >= 0.0 && count.fract() == 0.0 => {
            within(count as u64, "copies", limits.copies.min(u32::MAX.into()), "copies")?;
            Ok(Some(count as u32))
        }
        Err(ambiguous) if ambiguous.code == Code::NumberAmbiguous => Err(ambiguous),
        _ => Err(Diagnostic::new(Code::ValueInvalid, format!("{} is not a number of copies.", quoted(text)))
            .hint("Write a whole number. Blank is 1, and 0 leaves the row out. In a workbook, check the cell's number format too.")),
    }
}

/// The count in a cell whose format hides it or adds to it, as `2 copies` does, or `-` for 0. A date is none.
pub(super) fn disguised_count(shown: &str, value: f64) -> Option<u32> {
    let count = value as u32;
    let is_bare = !shown.is_empty() && shown.bytes().all(|byte| byte.is_ascii_digit());
    if is_bare || f64::from(count) != value {
        return None;
    }
    let digits = shown.trim_matches(|sign: char| !sign.is_ascii_digit());
    let is_hidden = shown.is_empty() || (digits.is_empty() && count == 0);
    (is_hidden || (!digits.is_empty() && digits.parse() == Ok(value))).then_some(count)
}

impl Sheet {
    /// What to give [`copies`] for a `text` that comes from `cell`: the number that was typed, whatever its format.
    pub(crate) fn typed_count<'a>(&self, cell: &CellRef, text: &'a str) -> Cow<'a, str> {
        let at = if self.transposed { (cell.column, cell.row) } else { (cell.row, cell.column) };
        let count = self.marks.counts.get(&at).filter(|_| cell.sheet == *self.name());
        let is_only_the_cell = |_: &&u32| [text.trim(), ""].contains(&self.text(at.0, at.1 as usize));
        count.filter(is_only_the_cell).map_or(text.into(), |count| count.to_string().into())
    }
}
