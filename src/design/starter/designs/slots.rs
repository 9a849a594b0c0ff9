//! Which columns stand in each place of a design, and what a design can ask about them.

use std::collections::HashMap;

use serde_json::Value;

use super::artwork::{Artwork, Ground, lightness};
use super::{Design, colours, playing};
use crate::design::starter::columns::{Column, Role};
use crate::paint::scene::Color;

/// Each role's slot, how many columns that holds unless the design says otherwise, and where the rest go.
const SLOTS: [(Role, &str, usize, Option<&str>); 11] = [
    (Role::Name, "title", 1, Some("detail")),
    (Role::Art, "art", 1, None),
    (Role::Back, "back", 1, None),
    (Role::Cost, "cost", 1, Some("stat")),
    (Role::Colour, "colour", 1, Some("type")),
    (Role::Kind, "type", usize::MAX, Some("detail")),
    (Role::Rules, "rules", usize::MAX, None),
    (Role::Flavour, "flavour", usize::MAX, None),
    (Role::Stat, "stat", usize::MAX, Some("detail")),
    (Role::Detail, "detail", usize::MAX, None),
    (Role::SmallPrint, "small-print", usize::MAX, Some("detail")),
];
/// A line break leaves about this many letters' room empty.
const BREAK_LETTERS: usize = 20;
/// As much as a corner's badge holds.
const MOST_COST_LETTERS: usize = 4;

pub struct Slots<'a> {
    pub columns: &'a [Column<'a>],
    pub artwork: &'a Artwork,
    /// Positions among the columns.
    held: HashMap<&'static str, Vec<usize>>,
    /// In letters.
    stat_room: usize,
}

pub fn is_printed(column: &Column) -> bool {
    !column.cells.is_empty() && SLOTS.iter().any(|(role, ..)| column.role == Some(*role))
}

impl<'a> Slots<'a> {
    /// `room` is how many letters the design has for a slot, at its own size. What does not fit moves on, whole.
    pub fn new(design: Design, room: &Value, scale: f64, columns: &'a [Column<'a>], artwork: &'a Artwork) -> Self {
        let room = |slot: &str| room[slot].as_f64().map_or(usize::MAX, |letters| (letters * scale.min(1.0)) as usize);
        let mut slots = Self { columns, artwork, held: HashMap::new(), stat_room: room("stat") };
        for (role, slot, ..) in SLOTS {
            slots.held.insert(slot, (0..columns.len()).filter(|&at| columns[at].role == Some(role)).collect());
        }
        slots.adapt_to(design);

        for (_, slot, most, next) in SLOTS {
            let mut letters = room(slot);
            let mut kept = Vec::new();
            for at in slots.held.remove(slot).unwrap_or_default() {
                let needed = letters_needed(slot, &columns[at]);
                if kept.len() < most && needed <= letters && (slot != "cost" || needed <= MOST_COST_LETTERS) {
                    letters -= needed;
                    kept.push(at);
                } else if let Some(next) = next {
                    slots.held.entry(next).or_default().push(at);
                }
            }
            slots.held.insert(slot, kept);
        }
        slots
    }

    fn adapt_to(&mut self, design: Design) {
        match design {
            Design::Playtest => self.shift(&["colour"], "type", |column| !colours::has_codes(column)),
            Design::Playing => {
                self.shift(&["colour", "type", "title", "stat", "detail"], "suit", playing::has_suits);
                // An index has no label, so it takes no stat that would be a riddle without one.
                let is_untitled = !self.holds("title");
                let needs_no_label = |column: &Column| is_untitled || ["rank", "value"].contains(&&*column.key());
                self.shift(&["title"], "rank", playing::has_ranks);
                self.shift(&["stat", "type", "detail"], "rank", |it| playing::has_ranks(it) && needs_no_label(it));
                self.shift(&["cost"], "rank", playing::has_ranks);
            }
            // These have little but a title, so a card's only words take its place.
            Design::Party | Design::Token | Design::Counter => self.shift(&["rules"], "title", |_| true),
            _ => {}
        }
    }

    /// Moves the first column that fits from one of some slots to another, if that is empty or takes several.
    fn shift(&mut self, from: &[&'static str], to: &'static str, fits: impl Fn(&Column) -> bool) {
        if to != "type" && !self.all(to).is_empty() {
            return;
        }
        for slot in from {
            let held = self.held.entry(slot).or_default();
            if let Some(place) = held.iter().position(|&at| fits(&self.columns[at])) {
                let at = held.remove(place);
                return self.held.entry(to).or_default().push(at);
            }
        }
    }

    pub fn all(&self, slot: &str) -> &[usize] {
        self.held.get(slot).map_or(&[], Vec::as_slice)
    }

    pub fn first(&self, slot: &str) -> Option<&'a Column<'a>> {
        self.all(slot).first().map(|&at| &self.columns[at])
    }

    /// Whether a slot has a column, or a word about the sheet is true.
    pub fn holds(&self, fact: &str) -> bool {
        let title_letters = || self.first("title").map_or(0, Column::usual_length);
        let are_symbols = |ground| self.holds("symbols") && self.usual_ground() == Some(ground);
        match fact {
            // Pictures that are named after the titles may come later.
            "art" => self.first("art").is_some_and(|art| !art.cells.is_empty() || art.has_pictures),
            "art-column" => !self.all("art").is_empty(),
            "text" => ["rules", "detail", "flavour"].iter().any(|slot| self.holds(slot)),
            "short" => self.most_letters() <= 110 && self.all("detail").len() < 2,
            "long" => self.most_letters() > 260,
            "very-long" => self.most_letters() > 480,
            "few-stats" => self.all("stat").len() <= 2 && self.widest_stat() <= 14,
            "tiny-title" => title_letters() <= 3,
            "wordy-title" => title_letters() > 18,
            "long-title" => title_letters() > 32,
            "symbols" if self.artwork.pictures.is_empty() => {
                self.first("art").is_some_and(|art| ["icon", "symbol"].iter().any(|word| art.key().contains(word)))
            }
            "symbols" => self.artwork.is_mostly_symbols(),
            "some-symbols" => !self.holds("symbols") && self.symbol_condition().is_some(),
            "light-symbols" => are_symbols(Ground::ClearRoundLight),
            "dark-symbols" => are_symbols(Ground::ClearRoundDark),
            "plain-symbols" => self.holds("symbols") && matches!(self.usual_ground(), Some(Ground::Plain(_))),
            "pale" => self.first("colour").is_some_and(has_pale_codes),
            "back-pictures" => self.back_words().len() < self.first("back").map_or(0, |back| back.values().len()),
            "back-words" => !self.back_words().is_empty(),
            "long-back" => self.back_words().iter().any(|word| word.chars().count() > 24),
            slot => !self.all(slot).is_empty(),
        }
    }

    /// A stat's share of their row. All are equally wide if that leaves room for the widest.
    pub fn stat_weight(&self, stat: &Column) -> usize {
        let is_roomy = self.widest_stat() * self.all("stat").len() <= self.stat_room;
        if is_roomy { 1 } else { letters_needed("stat", stat) }
    }

    fn widest_stat(&self) -> usize {
        self.all("stat").iter().map(|&at| letters_needed("stat", &self.columns[at])).max().unwrap_or(0)
    }

    /// The ground that all symbols share.
    pub fn usual_ground(&self) -> Option<Ground> {
        let first = self.artwork.symbols().next()?.ground;
        self.artwork.symbols().all(|symbol| symbol.ground == first).then_some(first)
    }

    /// Holds on the cards whose picture is known to be a symbol.
    pub fn symbol_condition(&self) -> Option<String> {
        let art = self.first("art")?;
        let tests = self.artwork.symbols().filter_map(|symbol| compare(art, "=", &symbol.cell));
        tests.reduce(|all, test| format!("{all} or {test}"))
    }

    pub fn back_words(&self) -> Vec<&'a str> {
        let Some(back) = self.first("back").filter(|back| !back.has_pictures) else { return Vec::new() };
        back.values().into_iter().filter(|cell| !self.artwork.is_back_picture(cell)).collect()
    }

    /// Holds on the cards whose back is a picture.
    pub fn back_picture_condition(&self) -> Option<String> {
        let back = self.first("back")?;
        let tests = [""].into_iter().chain(self.back_words()).filter_map(|word| compare(back, "!=", word));
        tests.reduce(|all, test| format!("{all} and {test}"))
    }

    /// The room that the main text needs, were each column's longest cell on one card.
    fn most_letters(&self) -> usize {
        let mut letters = 0;
        for slot in ["rules", "detail", "flavour"] {
            letters += self.all(slot).iter().map(|&at| longest(&self.columns[at]) + BREAK_LETTERS).sum::<usize>();
        }
        letters
    }
}

fn longest(column: &Column) -> usize {
    let breaks = |cell: &str| ["\n", "\\n", "%n", "<br"].iter().map(|sign| cell.matches(sign).count()).sum::<usize>();
    column.cells.iter().map(|cell| cell.chars().count() + breaks(cell) * BREAK_LETTERS).max().unwrap_or(0)
}

/// The width of a column's place, in small letters. A stat's value is twice as large as its label.
fn letters_needed(slot: &str, column: &Column) -> usize {
    match slot {
        "stat" => label(column).chars().count().max(longest(column).min(12) * 3 / 2).max(4) + 2,
        "cost" => longest(column),
        _ => longest(column) + 3,
    }
}

/// A header as words to print.
pub fn label(column: &Column) -> String {
    let words = column.header.trim_start_matches('$').replace(['_', '*', '~', '<', '\n', '{', '}', '[', ']'], " ");
    words.trim().trim_end_matches(':').to_owned()
}

/// `None` for a value that would not stay text inside a condition.
pub fn compare(column: &Column, operator: &str, value: &str) -> Option<String> {
    let quote = ['\'', '"'].into_iter().find(|quote| !value.contains(*quote))?;
    (!value.contains(['{', '[', ']', '\n'])).then(|| format!("{} {operator} {quote}{value}{quote}", column.reference()))
}

/// A sheet's own colours may be too light to carry white text.
fn has_pale_codes(column: &Column) -> bool {
    let is_pale = |cell: &&str| Color::parse(cell).is_some_and(|colour| lightness(colour) > 0.62);
    colours::has_codes(column) && column.cells.iter().any(is_pale)
}
