//! Guesses which tabs are cards, by what they hold and by how they stand to each other.

use std::collections::HashSet;

use super::columns::cells::{is_date, is_numeric, is_sentence};
use super::columns::words::{self, is_among};
use super::columns::{Column, Role, with_role};
use super::lookups::Contents;
use super::understood::Understood;

/// What a tab is called that is about the game, and no part of it.
const ABOUT: &str = "readme notes note instructions changelog changes log todo cover summary overview statistics totals \
                     settings config lookup lookups about info intro contents index credits brainstorm scratch analysis \
                     calculations budget feedback playtests playtesting glossary rulebook howtoplay howtouse defines \
                     options dropdowns validation scores results listen notizen anleitung lisezmoi notas leeme";
/// These may as well be decks.
const MAYBE_ABOUT: &str = "rules history stats legend key ideas balance economy costs playtest help reference lists";
/// The words of a text that explains the workbook.
const SHEET_WORDS: &str = "sheet sheets spreadsheet workbook tab tabs column columns file edit version print";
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
    explains_sheet: bool,
    /// It has no words but a few stray ones.
    is_numbers: bool,
    /// More rows lie above its header than below.
    is_scattered: bool,
    /// In lower case, the cells of its first column, and those of the columns that others may refer to.
    keys: HashSet<String>,
    values: HashSet<String>,
    contents: Contents,
}

impl Evidence {
    /// `name` is the tab's title, or else that of its file.
    pub fn of(name: &str, tab: &Understood) -> Self {
        let columns = &tab.columns;
        let cards = tab.cards.len();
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
            explains_sheet: filled.iter().any(|column| {
                let explains = |cell: &&&str| words::words(cell).iter().any(|word| is_among(SHEET_WORDS, word));
                column.cells.len() < 50 && column.cells.iter().filter(explains).count() * 3 > column.cells.len()
            }),
            is_numbers: filled.iter().all(|column| column.has(Role::Unused) || column.mostly(is_numeric)),
            is_scattered: tab.table.header_row() > 0 && tab.table.header().position() > cards.max(5),
            keys: first.map(lower).unwrap_or_default().into_iter().collect(),
            values: referred.flat_map(|column| lower(column)).chain([name.to_lowercase()]).collect(),
            contents: Contents::of(tab),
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

    /// `Ideas` may be a deck, and `Event ideas` is not yet one.
    fn is_about(&self) -> bool {
        let is_for_later = self.is_called("ideas") && words::words(&self.name).len() > 1;
        self.is_called(ABOUT) || is_for_later || (self.is_called(MAYBE_ABOUT) && !self.is_headed)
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
        let others = || all.iter().filter(|other| !std::ptr::eq(*other, self) && other.cards > 0 && !other.is_hidden);
        let is_elsewhere = |key: &&String| {
            others().any(|other| (other.weight() > weight || other.has_text) && other.values.contains(*key))
        };
        let has_no_face = !self.has_text && !self.has_art;
        let is_whole_card = self.has_art || (self.has_count && self.has_text) || weight >= 3;
        let is_the_cards = self.has_values && is_among("cards deck", &words::key(&self.name));
        let is_brief = self.columns == 1 && !self.is_headed && self.cards < if self.is_prose { 8 } else { 4 };
        let is_cover = is_brief || (self.columns <= 2 && !self.has_count && (self.states_facts || self.explains_sheet));
        let is_outdated = self.version().is_some_and(|own| others().any(|other| other.outdates(&own)));
        let by_itself = [
            (self.is_hidden, "it is hidden"),
            (self.is_retired(), "its name says that it is out of use"),
            (self.is_about() && !is_whole_card, "it looks like notes about the game"),
        ];
        // A file that was given for its one tab is meant.
        let among_others = [
            (others().any(|other| self.name == format!("{} (2)", other.name)), "it is a copy of another tab"),
            (is_outdated, "another tab is a later version"),
            (is_cover, "it looks like a cover"),
            (self.is_dated && !is_whole_card && !self.has_count, "it looks like a log"),
            (self.is_scattered && !self.has_count, "it is not one table"),
            (self.is_priced && has_no_face, "it looks like a calculation"),
            (self.is_numbers && !self.has_count && self.columns > 2, "it looks like a calculation"),
            (
                has_no_face && !is_the_cards && self.keys.iter().filter(is_elsewhere).count() * 2 > self.keys.len(),
                "it only lists what another tab has",
            ),
            (has_no_face && self.cards < 3 && !self.is_headed && !self.has_count, "it has too little to be cards"),
        ];
        let mut doubts = by_itself.into_iter().chain(among_others.into_iter().filter(|_| !self.is_alone));
        let as_lookup = || {
            let in_use = others().filter(|other| !other.is_retired() && !other.is_about());
            let in_use = in_use.filter(|other| other.version().is_none() && !other.name.starts_with(&self.name));
            let in_use: Vec<&Contents> = in_use.map(|other| &other.contents).collect();
            let may_serve = !self.is_alone && !self.has_count && !self.has_art && !in_use.is_empty();
            may_serve.then(|| self.contents.doubt(&in_use)).flatten()
        };
        doubts.find(|(applies, _)| *applies).map(|(_, doubt)| doubt).or_else(as_lookup)
    }

    /// `Old Gods` is a deck, and `Old cards` is not.
    fn is_retired(&self) -> bool {
        let words = words::words(&self.name);
        match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["copy", "of", ..] => true,
            [first, "cards" | "version" | "ideas"] => is_among(RETIRED, first),
            [.., last] => is_among(RETIRED, last),
            [] => false,
        }
    }

    /// The words and the number of a name such as `Cards v2` or `0.9 Alpha`.
    fn version(&self) -> Option<Version> {
        let name = self.name.to_lowercase();
        let start = name.find(|sign: char| sign.is_ascii_digit())?;
        let digits = name[start..].split(|sign: char| !sign.is_ascii_digit() && sign != '.').next()?;
        let number: Vec<u32> = digits.split('.').filter_map(|part| part.parse().ok()).collect();
        let mut words = words::words(&name);
        let before = words.len();
        words.retain(|word| !is_among("v ver version", word));
        let is_version = number.len() > 1 || words.len() < before;
        words.retain(|word| !is_among("card cards alpha beta test playtest", word));
        is_version.then_some(Version { words, number })
    }

    fn outdates(&self, older: &Version) -> bool {
        let is_same_deck = |own: &Version| own.words == older.words || older.words.is_empty();
        self.weight() > 1 && self.version().is_some_and(|own| is_same_deck(&own) && own.number > older.number)
    }
}

struct Version {
    words: Vec<String>,
    number: Vec<u32>,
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
