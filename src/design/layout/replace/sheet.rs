//! A glossary's sheet: what to find, its replacement, and perhaps the columns `Match` and `Once`.

use std::sync::Arc;

use crate::base::diagnostic::{CellRef, Diagnostic, Diagnostics, Pointer};
use crate::data::sheet::{DecimalStyle, Loader, Row, Sheet};
use crate::design::template::Template;
use crate::design::template::choices::Match;
use crate::design::template::glossary::{Rule, RuleFault};
use crate::design::template::values::FromText;
use crate::design::text::markup;

/// A header does no harm unless a card quotes it, so only the usual ones are known.
const LABELS: [&str; 8] = ["find", "from", "to", "replace", "replacement", "with", "key", "value"];

struct Columns {
    has_header: bool,
    find: usize,
    replace: usize,
    matching: Option<usize>,
    once: Option<usize>,
}

/// The rule of each row, with the cell of its text.
pub fn rules(
    file: &str,
    pointer: &Pointer,
    template: &Template,
    loader: &Loader<'_>,
    faults: &mut Diagnostics,
) -> Vec<(Arc<Rule>, Option<CellRef>)> {
    let sheet =
        template.any_sheet().and_then(|reading| Ok(loader.load_as(file, &pointer.file, &reading)?.merged_down()));
    let Some(sheet) = faults.keep(sheet.map_err(|fault| fault.at(pointer))) else { return Vec::new() };
    let Some(columns) = Columns::of(&sheet) else { return Vec::new() };
    faults.extend(sheet.doubts(sheet.rows().flat_map(|row| [(row, columns.find), (row, columns.replace)])));
    let rows = sheet.rows().filter(|row| !row.text(columns.find).is_empty()).skip(usize::from(columns.has_header));
    let read = |row: Row<'_>| {
        let rule = faults.keep(columns.rule(row, template).map_err(|fault| fault.at(pointer)))?;
        Some((Arc::new(rule), Some(row.cell(columns.find))))
    };
    rows.filter_map(read).collect()
}

impl Columns {
    /// None for a sheet with no rule.
    fn of(sheet: &Sheet) -> Option<Self> {
        let first = sheet.rows().find(|row| !row.text(0).is_empty())?;
        let named = |name: &str| first.filled().find(|(_, text)| text.eq_ignore_ascii_case(name)).map(|(at, _)| at);
        let (matching, once) = (named("Match"), named("Once"));
        if let (Some(find), Some(replace), Some(_)) = (named("Find"), named("Replace"), matching.or(once)) {
            return Some(Self { has_header: true, find, replace, matching, once });
        }

        // Else the first two columns are the rule, and the others may be notes.
        let [matching, once] = [matching, once].map(|column| column.filter(|&column| column > 1));
        let is_label = |column| LABELS.iter().any(|label| first.text(column).eq_ignore_ascii_case(label));
        let has_header = is_label(0) || is_label(1) || matching.or(once).is_some();
        let mut third = sheet.rows().map(|row| row.text(2)).filter(|text| !text.is_empty()).peekable();
        let is_unheaded_match = third.peek().is_some() && third.all(|text| Match::named(text).is_some());
        Some(Self { has_header, find: 0, replace: 1, matching: matching.or(is_unheaded_match.then_some(2)), once })
    }

    fn rule(&self, row: Row<'_>, template: &Template) -> Result<Rule, Diagnostic> {
        let find = row.text(self.find);
        let typed = markup::with_tags(row.checked(self.replace)?, template.drawn(row.formatting(self.replace)));
        if self.matching.or(self.once).is_none() {
            return Ok(Rule::pair(find, &typed));
        }
        let matching = option(row, self.matching)?.unwrap_or(Match::Anywhere);
        let rule = Rule::new(find, &typed, matching).map_err(|fault| match fault {
            RuleFault::Find(fault) => fault.at_cell(&row.cell(self.find)),
            RuleFault::Replace(fault) => fault.at_cell(&row.cell(self.replace)),
        })?;
        Ok(Rule { once: option(row, self.once)?.unwrap_or(false), ..rule })
    }
}

fn option<T: FromText>(row: Row<'_>, column: Option<usize>) -> Result<Option<T>, Diagnostic> {
    let Some(column) = column.filter(|&column| !row.text(column).is_empty()) else { return Ok(None) };
    T::from_text(row.text(column), DecimalStyle::Point).map(Some).map_err(|fault| fault.at_cell(&row.cell(column)))
}
