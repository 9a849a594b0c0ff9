//! Conditional formatting, as far as it changes the text of a cell. No workbook saves that text.

use ssfmt::ast::Condition;

use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::address::parse_address;
use crate::data::sheet::builder::Builder;
use crate::data::sheet::marks::{Address, Merge};

/// So many tests of an area cost about as much as reading one cell.
const TESTS_PER_CELL: u64 = 1000;

pub struct Rule<F> {
    pub areas: Vec<Merge>,
    /// What a number must meet. Nothing for a rule that is not worked out here.
    pub conditions: Option<Vec<Condition>>,
    /// Nothing for one that only changes colours and the like.
    pub format: Option<F>,
    /// No later rule counts where it holds.
    pub stops: bool,
}

pub enum Applied<F> {
    Surely(F),
    Perhaps(F),
}

/// In the order of their priority.
pub struct Rules<F>(Vec<Rule<F>>);

impl<F> Rules<F> {
    /// Nothing if none has a number format. They are to be tried on `count` cells.
    pub fn new(rules: Vec<Rule<F>>, count: usize, cells: &Builder) -> Result<Option<Self>, Diagnostic> {
        if rules.iter().all(|rule| rule.format.is_none()) {
            return Ok(None);
        }
        let areas: u64 = rules.iter().map(|rule| rule.areas.len().max(1) as u64).sum();
        cells.make_room(areas.saturating_mul(count as u64) / TESTS_PER_CELL, 0)?;
        Ok(Some(Self(rules)))
    }

    /// The formats that may take the place of a cell's own. `number` is nothing for a text.
    pub fn applied(&self, (row, column): Address, number: Option<f64>) -> Vec<Applied<&F>> {
        let covers = |area: &Merge| area.rows.contains(&row) && area.columns.contains(&column);
        let mut applied = Vec::new();
        let mut is_sure = true;
        for rule in self.0.iter().filter(|rule| rule.areas.iter().any(covers)) {
            let holds = rule.conditions.as_ref().zip(number);
            let holds = holds.map(|(conditions, number)| conditions.iter().all(|one| one.evaluate(number)));
            if holds == Some(false) || (rule.format.is_none() && !rule.stops) {
                continue;
            }
            is_sure &= holds.is_some();
            applied.extend(rule.format.as_ref().map(if is_sure { Applied::Surely } else { Applied::Perhaps }));
            if holds.is_some() {
                break;
            }
        }
        applied
    }
}

/// The cells from one corner, such as `B2`, to another.
pub fn area(first: &str, last: &str) -> Option<Merge> {
    let [first, last] = [first, last].map(|corner| parse_address(&corner.replace('$', "")).ok());
    let (first, last) = first.zip(last)?;
    Some(Merge { rows: first.0..last.0 + 1, columns: first.1..last.1 + 1 })
}
