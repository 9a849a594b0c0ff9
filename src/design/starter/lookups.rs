//! Tabs that serve the others: legends, lookup lists and tables to read a value from. They have names and texts as
//! cards do, so only their ties to the other tabs give them away.

use std::collections::HashSet;

use super::columns::cells::whole_number;
use super::columns::words::{is_among, words};
use super::columns::{Column, Role, with_role};
use super::understood::Understood;

/// What the rows of a track or a table of results go by.
const STEPS: &str = "round rounds turn turns roll rolls dice die d players points score";
/// A longer list is more likely the deck from which another tab draws.
const MOST_LEGEND_ROWS: usize = 60;

/// What a tab holds, in lower case.
#[derive(Default)]
pub struct Contents {
    cards: usize,
    headers: HashSet<String>,
    cells: HashSet<String>,
    /// The cells of its title, its main text, and its first column if that is all symbols.
    titles: HashSet<String>,
    texts: HashSet<String>,
    symbols: HashSet<String>,
    /// It has no numbers in boxes or in the corner.
    is_wordy: bool,
    is_track: bool,
}

impl Contents {
    pub fn of(tab: &Understood) -> Self {
        let lower = |column: &Column| column.cells.iter().map(|cell| cell.to_lowercase()).collect::<HashSet<_>>();
        let printed = || tab.columns.iter().filter(|column| !column.has(Role::Unused));
        let title = with_role(&tab.columns, Role::Name);
        let first = printed().next();
        let is_symbol = |cell: &&str| !cell.is_ascii() && !cell.contains(char::is_alphanumeric);
        let is_untitled = title.zip(first).is_none_or(|(title, first)| title.index == first.index);
        Self {
            cards: tab.cards.len(),
            headers: printed().map(|column| column.header.to_lowercase()).collect(),
            cells: printed().flat_map(lower).collect(),
            titles: title.map(lower).unwrap_or_default(),
            texts: with_role(&tab.columns, Role::Rules).map(lower).unwrap_or_default(),
            symbols: first.filter(|first| first.cells.iter().all(is_symbol)).map(lower).unwrap_or_default(),
            is_wordy: !printed().skip(1).any(|it| it.has(Role::Cost) || (it.has(Role::Stat) && it.mostly(is_number))),
            is_track: is_untitled && first.is_some_and(counts_steps),
        }
    }

    /// Why it is no deck beside `others`, for a tab with neither counts nor pictures.
    pub fn doubt(&self, others: &[&Self]) -> Option<&'static str> {
        let most = |own: &HashSet<String>, is_there: &dyn Fn(&Self, &String) -> bool| {
            let found = own.iter().filter(|cell| others.iter().any(|other| is_there(other, cell)));
            own.len() > 2 && found.count() * 3 >= own.len() * 2
        };
        let is_short = self.cards <= MOST_LEGEND_ROWS;
        let is_header = |other: &Self, cell: &String| other.headers.contains(cell);
        let is_used = |other: &Self, symbol: &String| {
            !other.symbols.contains(symbol) && other.cells.iter().any(|cell| cell.contains(symbol))
        };
        // Tabs under the same headers are decks side by side, as for two players, and may share cards.
        let is_in_longer = |other: &Self, cell: &String| {
            other.cards > self.cards && other.headers != self.headers && other.cells.contains(cell)
        };
        let is_in_richer =
            |other: &Self, cell: &String| other.headers.len() > self.headers.len() + 2 && other.cells.contains(cell);
        let is_list = self.texts.is_empty() && self.is_wordy;
        if self.is_track {
            Some("it looks like a track or a table of results")
        } else if is_short && most(&self.titles, &is_header) {
            Some("it explains the columns of another tab")
        } else if is_short && self.is_wordy && most(&self.symbols, &is_used) {
            Some("it explains the symbols of another tab")
        } else if self.is_wordy && most(&self.texts, &is_in_longer) {
            Some("another tab has the same texts")
        } else {
            (is_list && most(&self.titles, &is_in_richer)).then_some("it only lists what another tab has")
        }
    }
}

fn is_number(cell: &str) -> bool {
    whole_number(cell).is_some()
}

/// Whether it goes up by one under a header such as Round.
fn counts_steps(column: &Column) -> bool {
    let numbers: Vec<Option<u32>> = column.cells.iter().map(|cell| whole_number(cell)).collect();
    let is_step = |pair: &[Option<u32>]| pair[1].is_some() && pair[0].and_then(|it| it.checked_add(1)) == pair[1];
    let is_headed = words(column.header).last().is_some_and(|word| is_among(STEPS, word));
    is_headed && numbers.len() > 2 && numbers.windows(2).all(is_step)
}
