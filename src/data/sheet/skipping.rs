//! The rules by which `SkipRows` and `KeepRows` name rows.

use std::collections::HashSet;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grid::Row;
use super::headers::Headers;
use crate::base::diagnostic::{Code, Diagnostic, quoted};

const TOTAL_WORDS: &str = "total totals subtotal subtotals sum summe gesamt insgesamt zwischensumme totale totaal \
                           totalt razem suma итого всего 合計 合计 总计 小計 小计";
/// What stands beside those in a label such as `Total number of cards`.
const FILLERS: &str = "grand sub all card cards deck count copies number no of in the qty karten cartes cartas de";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum RowRule {
    /// From 1, as the spreadsheet counts.
    Number(u32),
    Kind(RowKind),
    /// The rows that have all these cells, in any letter case. An empty text stands for a blank cell.
    Cells(IndexMap<String, String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum RowKind {
    /// Rows of numbers with no words but a label such as Total or Spells subtotal.
    Totals,
    /// Rows with just one cell, or whose only words are merged over several.
    Headings,
}

impl RowRule {
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        let cells = if let Self::Cells(cells) = self { Some(cells) } else { None };
        cells.into_iter().flat_map(IndexMap::keys)
    }

    /// Whether it names the merged heading with these words, in the row `number` from 0.
    pub(super) fn names(&self, number: u32, words: &str) -> bool {
        match self {
            Self::Number(row) => row.checked_sub(1) == Some(number),
            Self::Kind(kind) => *kind == RowKind::Headings,
            Self::Cells(cells) => !words.is_empty() && cells.values().any(|text| folded(text) == folded(words)),
        }
    }
}

impl RowKind {
    pub fn fits(self, row: Row) -> bool {
        let has_letters = |text: &&str| text.contains(char::is_alphabetic);
        let mut words = row.filled().map(|(_, text)| text).filter(has_letters);
        match self {
            Self::Totals => {
                words.next().is_some_and(is_total_label)
                    && words.all(is_total_label)
                    && row.filled().any(|(_, text)| !has_letters(&text))
            }
            Self::Headings if row.has_merge() => words.next().is_some_and(|first| words.all(|text| text == first)),
            Self::Headings => row.filled().len() == 1 && row.filled().all(|(at, _)| row.picture(at).is_none()),
        }
    }
}

/// Whether a word in lower case means a sum.
pub fn is_total_word(word: &str) -> bool {
    TOTAL_WORDS.split(' ').any(|known| known == word)
}

/// `Total War` is a card.
fn is_total_label(text: &str) -> bool {
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split(|sign: char| !sign.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_filler = |word: &&str| is_total_word(word) || FILLERS.split(' ').any(|known| known == *word);
    let Some(at) = words.iter().position(|word| is_total_word(word)) else { return false };
    let is_suffix = words[at].contains("total") && text.ends_with(words[at]);
    words.iter().all(is_filler) || (words.len() <= 4 && (is_suffix || words[at] == "subtotal" || text.ends_with(':')))
}

fn folded(text: &str) -> String {
    text.trim().to_lowercase()
}

/// Rules, with their columns found in one table.
#[derive(Default)]
pub struct RowRules {
    numbers: HashSet<u32>,
    kinds: Vec<RowKind>,
    /// For each list of columns, the texts that are sought in them.
    cells: IndexMap<Vec<usize>, HashSet<Vec<String>>>,
}

impl RowRules {
    pub fn new(rules: &[RowRule], headers: &Headers) -> Result<Self, Diagnostic> {
        let column = |name: &String| {
            headers.column(name)?.ok_or_else(|| {
                Diagnostic::new(Code::ColumnUnknown, format!("The sheet has no column {}.", quoted(name)))
                    .suggest(name, headers.names().iter().filter(|header| !header.is_empty()))
            })
        };
        let mut found = Self::default();
        for rule in rules {
            match rule {
                RowRule::Number(0) => return Err(invalid("There is no row 0.", "Count rows from 1.")),
                RowRule::Number(number) => found.numbers.extend([number - 1]),
                RowRule::Kind(kind) => found.kinds.push(*kind),
                RowRule::Cells(cells) if cells.is_empty() => {
                    return Err(invalid(
                        "A rule with no cells would fit every row.",
                        "Write it as {\"Name\": \"Orc\"}.",
                    ));
                }
                RowRule::Cells(cells) => {
                    let columns = cells.keys().map(column).collect::<Result<_, _>>()?;
                    found.cells.entry(columns).or_default().insert(cells.values().map(|text| folded(text)).collect());
                }
            }
        }
        Ok(found)
    }

    /// Whether any of them names the row.
    pub fn name(&self, row: Row) -> bool {
        self.numbers.contains(&row.number())
            || self.kinds.iter().any(|kind| kind.fits(row))
            || self.fitting_columns(row).next().is_some()
    }

    pub fn has(&self, kind: RowKind) -> bool {
        self.kinds.contains(&kind)
    }

    /// Whether one names the row by its cell in this column.
    pub(super) fn name_by_cell(&self, row: Row, column: usize) -> bool {
        self.fitting_columns(row).any(|columns| columns.contains(&column))
    }

    /// The columns of each rule of cells that fits the row.
    fn fitting_columns(&self, row: Row) -> impl Iterator<Item = &Vec<usize>> {
        let has_cells = move |(columns, texts): &(&Vec<usize>, &HashSet<Vec<String>>)| {
            texts.contains(&columns.iter().map(|&column| folded(row.text(column))).collect::<Vec<_>>())
        };
        self.cells.iter().filter(has_cells).map(|(columns, _)| columns)
    }
}

fn invalid(message: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::ValueInvalid, message).hint(hint)
}
