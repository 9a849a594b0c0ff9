//! The results of formulas in a workbook that a script wrote. Scripts calculate nothing, and save 0 or nothing instead.

use std::cell::Cell;

use crate::data::sheet::formula::{Formula, Shown, work_out};
use crate::data::sheet::marks::Address;
use crate::data::sheet::xml::Element;

/// The version that scripts pass themselves off as, which is Excel 2007.
const SCRIPT_VERSION: u32 = 4;

/// Such a workbook asks to be calculated when it is opened, and no spreadsheet of today has saved it.
pub fn is_by_script(workbook: &Element) -> bool {
    let is_spreadsheet = |version: &Element| version.number("lastEdited").is_none_or(|last: u32| last > SCRIPT_VERSION);
    workbook.child("calcPr").is_some_and(|calculation| calculation.is("fullCalcOnLoad"))
        && !workbook.child("fileVersion").is_some_and(is_spreadsheet)
}

/// The formulas of one tab of such a workbook.
#[derive(Default)]
pub struct Results {
    doubtful: Vec<Address>,
    /// The script has supplied a result, so its zeros and empty texts are results too.
    has_real_one: bool,
}

impl Results {
    pub fn note(&mut self, at: Address, saved: &str) {
        match saved {
            "" => {}
            "0" => self.doubtful.push(at),
            _ => self.has_real_one = true,
        }
    }

    /// Whether the empty result of a formula may be the empty text. Unless that is certain, the cell is in doubt.
    pub fn admits_empty(&mut self, at: Address, formula: &str) -> bool {
        if !formula.contains("\"\"") {
            return false;
        }
        let reads_cells = Cell::new(false);
        let result = work_out(&Formula::new(formula), &|_| {
            reads_cells.set(true);
            ""
        });
        match result.filter(|_| !reads_cells.get()) {
            Some(result) => matches!(result, Shown::Text(text) if text.is_empty()),
            None => {
                self.doubtful.push(at);
                true
            }
        }
    }

    pub fn unsaved(self) -> Vec<Address> {
        if self.has_real_one { Vec::new() } else { self.doubtful }
    }
}
