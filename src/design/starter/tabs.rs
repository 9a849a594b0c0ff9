//! Guesses which tabs are cards, by what they hold and by how they stand to each other.

use std::collections::HashSet;

use super::columns::cells::{is_date, is_numeric, is_sentence};
use super::columns::words::{self, is_among};
use super::columns::{Column, Role, with_role};

/// What a tab is called that is about the game, and no part of it.
const ABOUT: &str = "readme notes note instructions changelog changes history log todo cover summary overview stats \
                     statistics totals settings config lookup lookups legend key about info intro contents index \
                     credits ideas brainstorm scratch balance analysis calculations budget costs feedback playtest \
                     playtests playtesting glossary rules rulebook howtoplay howtouse help defines reference \
                     notizen anleitung lisezmoi notas leeme";
/// What it is called when it is out of use.
const RETIRED: &str = "old backup archive archived unused deprecated cut retired removed scrapped";
const FACTS: &str = "version author authors designer designedby date updated lastupdated players copyright contact \
                     license licence game playtime age status";

/// What a tab shows of being cards.
#[derive(Default)]
pub struct Evidence {
    name: String,
    is_hidden: bool,
    /// It is the only tab of its file.
    is_alone: bool,
    cards: usize,
    columns: usize,
    has_count: bool,
    has_art: bool,
    has_text: bool,
    /// Its title or text has a usual header.
    is_headed: bool,
    /// It has a cost, a type, or several numbers.
    has_values: bool,
    is_dated: bool,
    is_priced: bool,
    is_prose: bool,
    states_facts: bool,
    /// In lower case, the cells of its first column, and those of the columns that others may refer to.
    keys: HashSet<String>,
    values: HashSet<String>,
}

impl Evidence {
    /// `name` is the tab's title, or else that of its file.
    pub fn of(name: &str, cards: usize, columns: &[Column]) -> Self {
        let filled: Vec<&Column> = columns.iter().filter(|column| !column.cells.is_empty()).collect();
        let count = |role| filled.iter().filter(|column| column.has(role)).count();
        let lower = |column: &Column| column.values().into_iter().map(str::to_lowercase).collect::<Vec<_>>();
        let first = with_role(columns, Role::Name).or(filled.first().copied());
        let is_fact =
            |cell: &str| cell.ends_with(':') || is_among(FACTS, &words::key(cell.split(':').next().unwrap_or(cell)));
        let is_price = |cell: &str| is_numeric(cell) && (cell.contains(['$', '€', '£']) || cell.contains('%'));
        let is_wording = |column: &&&Column| column.has(Role::Name) || column.has(Role::Rules);
        let referred =
            filled.iter().filter(|column| column.has(Role::Name) || column.has(Role::Kind) || column.has(Role::Colour));
        Self {
            name: name.to_owned(),
            cards,
            columns: filled.len(),
            has_count: count(Role::Count) > 0,
            has_art: filled.iter().any(|column| column.has(Role::Art) && !column.header.is_empty()),
            has_text: count(Role::Rules) > 0,
            is_headed: filled.iter().filter(is_wording).any(|column| words::is_usual(column.header)),
            has_values: count(Role::Cost) + count(Role::Kind) > 0 || count(Role::Stat) > 1,
            is_dated: filled.iter().any(|column| column.mostly(is_date) || column.key() == "version"),
            is_priced: filled.iter().any(|column| column.mostly(is_price)),
            is_prose: filled.first().is_some_and(|column| column.cells.iter().any(|cell| is_sentence(cell))),
            states_facts: filled.first().is_some_and(|column| {
                let facts = column.cells.iter().chain([&column.header]).filter(|cell| is_fact(cell)).count();
                facts * 3 > column.cells.len()
            }),
            keys: first.map(lower).unwrap_or_default().into_iter().collect(),
            values: referred.flat_map(|column| lower(column)).chain([name.to_lowercase()]).collect(),
            ..Self::default()
        }
    }

    pub fn placed(self, place: Place) -> Self {
        Self { is_hidden: place == Place::Hidden, is_alone: place == Place::Alone, ..self }
    }

    fn is_called(&self, list: &str) -> bool {
        let words = words::words(&self.name);
        is_among(list, &words.concat()) || words.last().is_some_and(|last| is_among(list, last))
    }

    /// How much speaks for it.
    fn weight(&self) -> usize {
        [self.has_count, self.has_art, self.has_text, self.is_headed, self.has_values]
            .into_iter()
            .filter(|&it| it)
            .count()
    }

    /// Why it is not taken for cards.
    fn doubt(&self, all: &[Self]) -> Option<&'static str> {
        let weight = self.weight();
        let richer = || all.iter().filter(|other| !std::ptr::eq(*other, self) && other.cards > 0 && !other.is_hidden);
        let is_elsewhere = |key: &&String| {
            richer().any(|other| (other.weight() > weight || other.has_text) && other.values.contains(*key))
        };
        let is_copy = self.name.to_lowercase().starts_with("copy of ");
        let is_retired =
            is_copy || words::words(&self.name).first().is_some_and(|first| is_among(RETIRED, first) && first != "old");
        let is_whole_card = self.has_art || (self.has_count && self.has_text) || weight >= 3;
        let doubts = [
            (self.is_hidden, "it is hidden"),
            (
                is_retired || self.is_called(RETIRED) || self.name.eq_ignore_ascii_case("old cards"),
                "its name says that it is out of use",
            ),
            (self.is_called(ABOUT) && !is_whole_card, "it looks like notes about the game"),
            (self.is_alone, ""),
            (self.states_facts && self.columns <= 2 && !self.has_count, "it looks like a cover"),
            (
                self.columns == 1 && !self.is_headed && self.cards < 8 && (self.is_prose || self.cards < 4),
                "it looks like a cover",
            ),
            (self.is_dated && !is_whole_card && !self.has_count, "it looks like a log"),
            (self.is_priced && !self.has_text && !self.has_art, "it looks like a calculation"),
            (
                !self.has_text && !self.has_art && self.keys.iter().filter(is_elsewhere).count() * 2 > self.keys.len(),
                "it only lists what another tab has",
            ),
            (
                self.cards < 3 && !self.is_headed && !self.has_count && !self.has_text && !self.has_art,
                "it has too little to be cards",
            ),
        ];
        doubts.into_iter().find(|(applies, _)| *applies).map(|(_, doubt)| doubt).filter(|doubt| !doubt.is_empty())
    }
}

/// Where a tab lies in its file.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Alone,
    AmongOthers,
    Hidden,
}

/// For each tab, why it is not taken. If all are in doubt, the likeliest one is taken all the same.
pub fn doubts(all: &[Evidence]) -> Vec<Option<&'static str>> {
    let mut doubts: Vec<_> = all.iter().map(|tab| tab.doubt(all)).collect();
    let filled = || (0..all.len()).filter(|&at| all[at].cards > 0);
    if filled().all(|at| doubts[at].is_some())
        && let Some(best) = filled().rev().max_by_key(|&at| (!all[at].is_hidden, all[at].weight(), all[at].cards))
    {
        doubts[best] = None;
    }
    doubts
}
