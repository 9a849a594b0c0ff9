//! Which cards the gallery asks for, and in what order.

use std::cmp::Ordering;
use std::collections::HashSet;

use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::listing::{Card, EditionCards};

/// A column with more values than this is searched, and not chosen from.
const MOST_VALUES: usize = 60;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CardQuery {
    q: String,
    pub deck: Option<String>,
    /// The first if left out or unknown. In a comparison, the first that has changed.
    pub edition: Option<String>,
    group: Option<String>,
    tag: Option<String>,
    warned: bool,
    /// A JSON list.
    #[serde(deserialize_with = "from_json")]
    cells: Vec<CellTest>,
    /// A column.
    sort: Option<String>,
    descending: bool,
    /// An earlier job. Only the cards that differ from it are listed.
    pub since: Option<String>,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellTest {
    Is { column: String, is: String },
    Has { column: String, has: String },
}

fn from_json<'de, D: Deserializer<'de>>(text: D) -> Result<Vec<CellTest>, D::Error> {
    serde_json::from_str(&String::deserialize(text)?).map_err(serde::de::Error::custom)
}

impl CardQuery {
    pub fn page(offset: usize, limit: usize) -> Self {
        Self { offset, limit, ..Self::default() }
    }

    pub fn is_of_deck(&self, deck: &str) -> bool {
        self.deck.as_ref().is_none_or(|wanted| wanted == deck)
    }

    pub fn passes(&self, card: &Card, edition: &EditionCards) -> bool {
        let cell = |column: &String| card.cell(edition.columns.get_index_of(column));
        self.is_of_deck(&card.deck)
            && (self.group.is_none() || self.group == card.group)
            && self.tag.as_ref().is_none_or(|tag| card.facts.tags.contains(tag))
            && (!self.warned || !card.warnings.is_empty())
            && self.q.split_whitespace().all(|word| card.facts.words.contains(&word.to_lowercase()))
            && self.cells.iter().all(|test| match test {
                CellTest::Is { column, is } => cell(column) == is,
                CellTest::Has { column, has } => cell(column).to_lowercase().contains(&has.trim().to_lowercase()),
            })
    }

    /// Cards with equal cells stay in the sheet's order, and those with a blank one come last either way.
    pub fn sort<'a, T>(&self, entries: &mut Vec<T>, card_of: impl Fn(&T) -> Option<(&'a Card, &'a EditionCards)>) {
        let Some(column) = &self.sort else { return };
        let rank = |entry: T| {
            let cell = card_of(&entry).map(|(card, edition)| card.cell(edition.columns.get_index_of(column)));
            (Rank::of(cell.unwrap_or_default()), entry)
        };
        let mut ranked: Vec<(Rank, T)> = entries.drain(..).map(rank).collect();
        ranked.sort_by(|(one, _), (other, _)| match (one, other) {
            (Rank::Number(_) | Rank::Text(_), Rank::Number(_) | Rank::Text(_)) if self.descending => other.order(one),
            _ => one.order(other),
        });
        entries.extend(ranked.into_iter().map(|(_, entry)| entry));
    }
}

/// A cell as a spreadsheet sorts it.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Number(f64),
    /// In lower case and without accents. Digits are padded, so that `Card 9` comes before `Card 10`.
    Text(String),
    Blank,
}

impl Rank {
    fn of(cell: &str) -> Self {
        if cell.is_empty() {
            return Self::Blank;
        }
        if let Some(number) = cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite()) {
            return Self::Number(number);
        }
        let letters: Vec<char> = cell.to_lowercase().nfd().filter(|&letter| !is_combining_mark(letter)).collect();
        let runs = letters.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()).map(String::from_iter);
        let padded = |run: String| if run.as_bytes()[0].is_ascii_digit() { format!("{run:0>12}") } else { run };
        Self::Text(runs.map(padded).collect())
    }

    fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

#[derive(Serialize)]
pub struct Column {
    name: String,
    /// Each text that a card has in it, sorted. None if they are too many.
    values: Option<Vec<String>>,
}

/// Those that any card of the query's deck has a cell in.
pub fn columns(edition: &EditionCards, query: &CardQuery) -> Vec<Column> {
    let of_column = |(at, name): (usize, &String)| {
        let mut texts = HashSet::new();
        for card in edition.cards.iter().filter(|card| query.is_of_deck(&card.deck)) {
            texts.insert(card.cell(Some(at)));
            if texts.len() > MOST_VALUES {
                return Some(Column { name: name.clone(), values: None });
            }
        }
        let mut values: Vec<String> = texts.into_iter().map(str::to_owned).collect();
        values.sort_by(|one, other| Rank::of(one).order(&Rank::of(other)).then(one.cmp(other)));
        values.iter().any(|text| !text.is_empty()).then(|| Column { name: name.clone(), values: Some(values) })
    };
    edition.columns.iter().enumerate().filter_map(of_column).collect()
}
