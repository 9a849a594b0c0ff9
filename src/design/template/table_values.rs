//! The values of a Table: its `Header`, those that it has one of for each column, and its `Source` as a list of rows.

use serde_json::{Value, json};

use super::constants::spelt;
use super::values::{Extent, FromText, Length};
use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::DecimalStyle;

/// What a `Header` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    FirstRow,
    Absent,
    /// It is the header's text.
    Given,
}

impl FromText for Heading {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        Ok(bool::from_text(text, decimals)
            .map_or(Self::Given, |is_on| if is_on { Self::FirstRow } else { Self::Absent }))
    }

    fn schema() -> Value {
        json!({"type": ["string", "boolean"]})
    }
}

/// From the left. `Auto` leaves a column to the table, as do all beyond the last.
#[derive(Clone, Debug)]
pub struct PerColumn<T>(Vec<Option<T>>);

impl<T: Copy> PerColumn<T> {
    pub fn get(&self, column: usize) -> Option<T> {
        self.0.get(column).copied().flatten()
    }
}

impl PerColumn<Extent> {
    pub fn length(&self, column: usize) -> Option<Length> {
        self.get(column).map(|extent| extent.0)
    }
}

impl<T: FromText> FromText for PerColumn<T> {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let words = text.split_whitespace().map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty());
        let read = |word: &str| (!word.eq_ignore_ascii_case("auto")).then(|| T::from_text(word, decimals)).transpose();
        words.map(read).collect::<Result<_, _>>().map(Self)
    }

    fn schema() -> Value {
        json!({"type": ["array", "string", "number"]})
    }
}

/// A list of rows as one text: a line for each, with a tab between the cells of one that is a list itself.
pub fn rows_as_text(rows: &[Value]) -> Option<String> {
    let line = |row: &Value| Some(spelt(row, "\t")?.replace('\n', "<br>"));
    Some(rows.iter().map(line).collect::<Option<Vec<_>>>()?.join("\n"))
}
