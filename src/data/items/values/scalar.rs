//! A cell's text as a JSON value.

use serde_json::Value;

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::data::sheet::{self, DecimalStyle};

/// A JSON reader keeps this many digits of a number.
const EXACT_DIGITS: usize = 15;

/// Whether a cell leaves its property at the default, or at the old value.
pub fn is_unset(text: &str) -> bool {
    matches!(text, "" | "-" | "–" | "—")
}

/// The value of a cell that no field gives a type. What could be a code, such as `007` or `1e3`, stays text.
pub fn infer(text: &str) -> Value {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = is_digits(whole)
        && is_digits(decimals)
        && (whole == "0" || !whole.starts_with('0'))
        && whole.len() <= EXACT_DIGITS;
    match (text.parse().ok().filter(|_| is_number), truth(text)) {
        (Some(number), _) => from_number(number),
        (_, Some(truth)) => truth.into(),
        _ if is_any(text, ["null", "none"]) => Value::Null,
        _ => text.into(),
    }
}

pub fn number(text: &str, decimals: DecimalStyle) -> Result<Value, Diagnostic> {
    sheet::number(text, decimals).map(from_number)
}

pub fn boolean(text: &str) -> Result<Value, Diagnostic> {
    truth(text)
        .or(["0", "1"].iter().position(|digit| *digit == text).map(|digit| digit == 1))
        .map(Value::from)
        .ok_or_else(|| {
            Diagnostic::new(Code::ValueInvalid, format!("{} is neither true nor false.", quoted(text)))
                .hint("Write true, false, yes or no.")
        })
}

/// Whole numbers are written without `.0`, and equal numbers are equal values.
fn from_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

fn truth(text: &str) -> Option<bool> {
    is_any(text, ["true", "yes"]).then_some(true).or(is_any(text, ["false", "no"]).then_some(false))
}

fn is_any(text: &str, words: [&str; 2]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}
