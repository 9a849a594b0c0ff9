//! A row, or the rows that `MergeRows` joins, and the variants to be made of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::dataset::{Dataset, Line};
use super::expand::Expanded;
use super::flow;
use crate::base::diagnostic::{CellRef, Code, Diagnostic};
use crate::base::project::Project;
use crate::data::items::{Item, ItemSource};
use crate::data::pnpink::column_a::Stretch;
use crate::data::pnpink::{List, Pattern};
use crate::data::sheet::Row;

pub struct Plan<'a> {
    dataset: &'a Arc<Dataset>,
    pub rows: Vec<Row<'a>>,
    /// Each row's number among the data rows of its dataset, from 1.
    numbers: Vec<usize>,
    /// Each row's cells with iterators, by column.
    patterns: Vec<Vec<(usize, Pattern<'a>)>>,
    /// The length of each level's longest list.
    levels: BTreeMap<usize, u64>,
    /// Column A.
    count: Option<Vec<Stretch>>,
}

impl<'a> Plan<'a> {
    pub fn new(
        dataset: &'a Arc<Dataset>,
        rows: Vec<Row<'a>>,
        numbers: Vec<usize>,
        count: Option<Vec<Stretch>>,
        project: &Project,
    ) -> Result<Self, Diagnostic> {
        let is_read = |column: usize| dataset.columns.get(column).is_some_and(|column| !column.name.is_empty());
        let mut patterns = Vec::new();
        for row in &rows {
            let mut of_row = Vec::new();
            for (column, text) in row.filled().filter(|(column, text)| text.contains('*') && is_read(*column)) {
                let cell = row.cell(column);
                let pattern = if dataset.is_for_svg {
                    Pattern::by_word(text, project, &cell.sheet.file).map_err(|fault| fault.at_cell(&cell))?
                } else {
                    Pattern::whole(text)
                };
                of_row.extend(pattern.map(|pattern| (column, pattern)));
            }
            patterns.push(of_row);
        }
        let mut levels = BTreeMap::new();
        for list in patterns.iter().flatten().flat_map(|(_, pattern)| pattern.lists()) {
            let longest = levels.entry(list.level).or_insert(0);
            *longest = list.len().max(*longest);
        }
        Ok(Self { dataset, rows, numbers, patterns, levels, count })
    }

    fn lists(&self) -> impl Iterator<Item = (CellRef, &List<'a>)> {
        let cells =
            self.rows.iter().zip(&self.patterns).flat_map(|(row, cells)| cells.iter().map(move |cell| (row, cell)));
        cells.flat_map(|(row, (column, pattern))| pattern.lists().map(|list| (row.cell(*column), list)))
    }

    pub fn variants(&self) -> u64 {
        self.levels.values().fold(1, |product, &length| product.saturating_mul(length))
    }

    /// How many places column A asks for, gaps included.
    pub fn places(&self) -> u64 {
        self.count.iter().flatten().map(|(Stretch::Cards(places) | Stretch::Gaps(places))| u64::from(*places)).sum()
    }

    /// At most how much text each variant has.
    pub fn bytes_per_variant(&self) -> usize {
        let of_row = |(row, patterns): (&Row, &Vec<(usize, Pattern)>)| {
            let of_cell = |(column, text): (usize, &str)| match patterns.binary_search_by_key(&column, |(at, _)| *at) {
                Ok(at) => patterns[at].1.longest(),
                Err(_) => text.len(),
            };
            row.filled().map(of_cell).sum::<usize>()
        };
        self.rows.iter().zip(&self.patterns).map(of_row).sum()
    }

    /// The cell to blame for its size.
    pub fn cell(&self) -> CellRef {
        self.lists().max_by_key(|(_, list)| list.len()).map_or_else(|| self.rows[0].cell(0), |(cell, _)| cell)
    }

    pub fn short_lists(&self) -> impl Iterator<Item = Diagnostic> {
        self.lists().filter(|(_, list)| list.len() < self.levels[&list.level]).map(|(cell, list)| {
            let own = list.len();
            let longest = self.levels[&list.level];
            Diagnostic::new(
                Code::IteratorCycles,
                format!("This list has {own} of {longest} values, so it starts over."),
            )
            .hint("Make lists with equal stars equally long. One more star combines a list with the others.")
            .at_cell(&cell)
        })
    }

    pub fn make(&self, dataset: usize, rows_before: usize, per_card: usize, expanded: &mut Expanded) {
        let variants = self.variants();
        let start = expanded.items.len();
        let count = self.count.clone().unwrap_or_else(|| vec![Stretch::Cards(variants as u32)]);
        let total: u64 =
            count.iter().map(|part| if let Stretch::Cards(cards) = *part { cards.into() } else { 0 }).sum();
        for variant in 0..variants {
            let places = self.places_in_levels(variant);
            for (card, first) in (0..self.rows.len()).step_by(per_card).enumerate() {
                expanded.items.push(Item {
                    // Column A is the row's total, dealt out over its variants.
                    copies: (total / variants + u64::from(variant < total % variants)) as u32,
                    row_index: rows_before + self.numbers[first],
                    source: ItemSource { dataset, row: self.numbers[first], variant: variant + 1 },
                    serial: expanded.items.len(),
                    lines: (first..self.rows.len())
                        .take(per_card)
                        .map(|at| self.line(at, rows_before, &places))
                        .collect(),
                    split: (card > 0).then(|| self.line(0, rows_before, &places)),
                    ..Item::new(self.dataset.clone())
                });
            }
        }
        if self.dataset.is_for_svg {
            let variants: Vec<&[Item]> = expanded.items[start..].chunks(self.rows.len().div_ceil(per_card)).collect();
            flow::lay(&count, &variants, &mut expanded.slots);
        }
    }

    /// A variant's number as digits, of which the level with the fewest stars is the lowest.
    fn places_in_levels(&self, mut variant: u64) -> BTreeMap<usize, u64> {
        let digit = |(&level, &length): (&usize, &u64)| {
            let place = variant % length;
            variant /= length;
            (level, place)
        };
        self.levels.iter().map(digit).collect()
    }

    fn line(&self, at: usize, rows_before: usize, places: &BTreeMap<usize, u64>) -> Line {
        let lists_of_words = [self.dataset.core.tags, self.dataset.core.role];
        let choose = |(column, pattern): &(usize, Pattern)| {
            (*column, pattern.text(|level| places[&level], lists_of_words.contains(&Some(*column))))
        };
        Line {
            position: self.rows[at].position(),
            row_index: rows_before + self.numbers[at],
            choices: self.patterns[at].iter().map(choose).collect(),
        }
    }
}
