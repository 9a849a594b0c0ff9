//! A number of copies, as people type it.

use super::{DecimalStyle, number};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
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
            .hint("Write a whole number. Blank is 1, and 0 leaves the row out.")),
    }
}
