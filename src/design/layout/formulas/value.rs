//! What a formula works with, and how its numbers behave as those of a spreadsheet do.

use super::decimals::Mark;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, quoted};
use crate::data::sheet;
use crate::design::layout::Filled;
use crate::design::template::condition::is_true;

/// A fault is passed on as a value is, so one on a branch that is not taken does no harm.
pub type Outcome = Result<Value, Diagnostic>;

/// Each knows a cell that it came from, which a fault is laid at.
#[derive(Clone)]
pub enum Value {
    Number(f64, Option<CellRef>),
    Truth(bool, Option<CellRef>),
    /// In quotes, or made by the formula. A number that is joined to it gets the mark.
    Text(Filled, Mark),
    /// What a reference gave. It is a number wherever one is needed.
    Cell(Filled),
}

impl Value {
    pub fn number(number: f64, cell: Option<CellRef>) -> Outcome {
        if number.is_finite() {
            return Ok(Self::Number(number, cell));
        }
        let what = if number.is_nan() { "a result that is no number" } else { "a number that is too large" };
        let fault = Diagnostic::new(Code::ExpressionFailed, format!("A formula has {what}."));
        Err(fault.hint("Check the values that it is given.").at_cell(&cell))
    }

    pub fn cell(&self) -> Option<CellRef> {
        match self {
            Self::Number(_, cell) | Self::Truth(_, cell) => cell.clone(),
            Self::Text(filled, _) | Self::Cell(filled) => filled.cell.clone(),
        }
    }

    /// The cell of what is made of this and `other`.
    pub fn cell_with(&self, other: &Self) -> Option<CellRef> {
        self.cell().or_else(|| other.cell())
    }

    pub fn text_bytes(&self) -> usize {
        if let Self::Text(filled, _) | Self::Cell(filled) = self { filled.text.len() } else { 0 }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(filled, _) | Self::Cell(filled) if filled.text.trim().is_empty())
    }

    pub fn to_number(&self) -> Result<f64, Diagnostic> {
        match self {
            Self::Number(number, _) => Ok(*number),
            Self::Truth(truth, _) => Ok(f64::from(*truth)),
            Self::Text(filled, _) | Self::Cell(filled) => {
                number_in(filled).map_err(|fault| fault.at_cell(&filled.cell))
            }
        }
    }

    /// As a condition takes it.
    pub fn holds(&self) -> bool {
        match self {
            Self::Text(filled, _) | Self::Cell(filled) if !is_true(&filled.text) => false,
            _ => self.to_number().map_or(true, |number| settled(number) != 0.0),
        }
    }

    pub fn into_filled(self, mark: Mark) -> Filled {
        match self {
            Self::Number(number, cell) if mark == Mark::Comma => {
                Filled { cell, ..Filled::plain(settled(number).to_string().replace('.', ",")) }
            }
            Self::Number(number, cell) => Filled { cell, ..Filled::plain(settled(number).to_string()) },
            Self::Truth(truth, cell) => Filled { cell, ..Filled::plain(truth.to_string()) },
            Self::Text(filled, _) | Self::Cell(filled) => filled,
        }
    }
}

/// A workbook's cell is read as it is shown, so its number may be dressed as `50%`, `-$5` or `2,50 €`.
fn number_in(filled: &Filled) -> Result<f64, Diagnostic> {
    let text = filled.text.trim();
    if text.is_empty() || text.eq_ignore_ascii_case("false") {
        return Ok(0.0);
    }
    if text.eq_ignore_ascii_case("true") {
        return Ok(1.0);
    }
    let is_currency = |sign: char| matches!(sign, '$' | '¢'..='¥' | '₠'..='⃀' | '￥');
    let (sign, unsigned) = text.strip_prefix(['-', '−']).map_or(("", text), |unsigned| ("-", unsigned));
    let (digits, whole) = match unsigned.strip_suffix('%') {
        Some(percent) => (percent, 100.0),
        None => (unsigned.strip_prefix(is_currency).or(unsigned.strip_suffix(is_currency)).unwrap_or(unsigned), 1.0),
    };
    match sheet::number(&format!("{sign}{}", digits.trim()), filled.decimals) {
        Ok(number) => Ok(number / whole),
        Err(fault) if fault.code == Code::NumberAmbiguous => Err(fault),
        Err(_) => Err(Diagnostic::new(Code::ValueInvalid, format!("A formula needs a number, not {}.", quoted(text)))
            .hint("Write a number, or leave the cell blank for 0. To join two cells, write Name + ' ' + Title.")),
    }
}

/// A number as it prints and compares: to 15 digits and 9 places, beyond which lie the errors of binary fractions.
/// It is never -0.
pub fn settled(number: f64) -> f64 {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return number + 0.0;
    }
    let digits: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    format!("{digits:.9}").parse().ok().filter(|places: &f64| places.is_finite()).unwrap_or(number) + 0.0
}
