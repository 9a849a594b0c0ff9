//! What a designer has said of a plan, in place of its guesses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::designs::Design;
use super::role::Role;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::units::{Measure, SIZE_PRESETS, SizeMm};
use crate::data::sheet::Orientation;

const SIDES_MM: std::ops::RangeInclusive<f64> = 8.0..=1000.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choices {
    pub tabs: Vec<TabChoices>,
}

/// What is not given is guessed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TabChoices {
    /// One of the plan's sources.
    pub sheet: String,
    /// Its title. A CSV file has none.
    pub tab: Option<String>,
    pub taken: Option<bool>,
    /// With a card in each column, the rows and columns below are those of the sheet when it is turned.
    pub orientation: Option<Orientation>,
    /// From 1, and 0 for no header.
    pub header_row: Option<u32>,
    pub encoding: Option<String>,
    /// By column letter.
    pub roles: BTreeMap<String, Role>,
    /// By row number, from 1. True keeps a row that would be left out, and false leaves one out.
    pub rows: BTreeMap<u32, bool>,
    pub design: Option<Design>,
    /// As [`parse_size`] takes it.
    pub size: Option<String>,
}

impl TabChoices {
    /// Whether the tab may be understood otherwise than it would be without these.
    pub(super) fn changes_the_guess(&self) -> bool {
        self.orientation.is_some() || self.header_row.is_some() || !self.roles.is_empty() || !self.rows.is_empty()
    }
}

/// A name such as `poker`, or two lengths such as `63x88` or `2.5 x 3.5 in`.
pub fn parse_size(typed: &str) -> Result<SizeMm, Diagnostic> {
    let text = typed.trim().to_lowercase().replace(',', ".");
    if let Some(size) = SizeMm::preset(&text.replace([' ', '-', '_'], "")) {
        return Ok(size);
    }
    let fault = Diagnostic::new(Code::OptionInvalid, format!("{} is not a size.", quoted(typed)));
    if !text.contains(|sign: char| sign.is_ascii_digit()) {
        return Err(fault.suggest(&text, SIZE_PRESETS.iter().map(|(name, _)| name)));
    }
    let sides = text.split_once(['x', '×', '*']).and_then(|(width, height)| {
        let unit = height.trim_start_matches(|sign: char| sign.is_ascii_digit() || ". ".contains(sign));
        let side = |side: &str| {
            let has_unit = !side.trim().ends_with(|sign: char| sign.is_ascii_digit());
            let mm = Measure::WithUnit(format!("{}{}", side.trim(), if has_unit { "" } else { unit })).mm().ok()?;
            SIDES_MM.contains(&mm).then(|| (mm * 100.0).round() / 100.0)
        };
        Some(SizeMm::new(side(width)?, side(height)?))
    });
    sides.ok_or_else(|| fault.hint("Write a name such as poker, or 63x88 or 2.5x3.5in. A side has 8 to 1000 mm."))
}
