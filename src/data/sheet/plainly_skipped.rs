//! Tells the skipped rows that are plainly no cards from those that may have been meant as cards.

use std::collections::HashMap;

use super::grid::Row;
use super::skipping::{RowKind, RowRules};

const MOST_HEADING_WORDS: usize = 8;

/// The cards of a table, against which its skipped rows are judged.
pub struct Cards<'a> {
    rows: HashMap<usize, Row<'a>>,
    /// The median number of their cells.
    usual_cells: usize,
    /// By column.
    sums: HashMap<usize, i64>,
}

impl<'a> Cards<'a> {
    pub fn new(rows: impl Iterator<Item = Row<'a>>) -> Self {
        let rows: HashMap<usize, Row> = rows.map(|row| (row.position(), row)).collect();
        let mut widths: Vec<usize> = rows.values().map(|row| row.filled().len()).collect();
        widths.sort_unstable();
        Self { usual_cells: widths.get(widths.len() / 2).copied().unwrap_or(0), sums: sums(rows.values()), rows }
    }

    /// Whether `row`, which `rules` leave out, is a total, a heading, or a scrap that they name by its words.
    pub fn is_plainly_none(&self, row: Row, rules: &RowRules) -> bool {
        let is_slight = row.filled().len() * 2 <= self.usual_cells;
        let is_stated = |kind: RowKind| rules.has(kind) && kind.fits(row);
        let mut worded = row.filled().filter(|(_, text)| text.contains(char::is_alphabetic));
        let Some((_, words)) = worded.clone().next() else {
            return (is_slight && row.filled().len() == 1 && row.filled().all(|(at, _)| row.picture(at).is_none()))
                || self.is_added_up_by(row);
        };
        // A lone name that heads no cards is as likely the next card, as is one among cards of two cells.
        let is_title = words.split(' ').count() <= MOST_HEADING_WORDS && !words.ends_with('.');
        let heads_cards = is_title && self.usual_cells > 2 && self.rows.contains_key(&(row.position() + 1));
        is_stated(RowKind::Totals)
            || (is_stated(RowKind::Headings) && (row.has_merge() || heads_cards))
            || (is_slight && worded.all(|(column, _)| rules.name_by_cell(row, column)))
    }

    /// Whether each of its cells is the sum of all cards, or of those just above it.
    fn is_added_up_by(&self, row: Row) -> bool {
        let above: Vec<&Row> = (0..row.position()).rev().map_while(|position| self.rows.get(&position)).collect();
        let has_all = |sums: &HashMap<usize, i64>| {
            row.filled().all(|(column, text)| text.parse().ok() == Some(sums.get(&column).copied().unwrap_or(0)))
        };
        (self.rows.len() > 1 && has_all(&self.sums)) || (above.len() > 1 && has_all(&sums(above.into_iter())))
    }
}

fn sums<'a, 'b: 'a>(rows: impl Iterator<Item = &'a Row<'b>>) -> HashMap<usize, i64> {
    let mut sums = HashMap::new();
    for (column, text) in rows.flat_map(|row| row.filled()) {
        *sums.entry(column).or_default() += text.parse::<i32>().map_or(0, i64::from);
    }
    sums
}
