//! Guesses what each column is for, from its header and its cells.

use std::collections::HashSet;

use super::cells::{self, is_prose, whole_number};
use super::words::{self, HEADERS, is_among};
use super::{Column, MOST_COLOURS, Role};
use crate::base::diagnostic::counted;
use crate::base::remote::is_url;
use crate::data::sheet::is_error_value;
use crate::design::assets::{NamedImages, is_image};

const GAME_DATA_HEADERS: [&str; 6] = ["$id", "$uid", "$address", "$tags", "$role", "$prefab"];
/// A larger number under a header such as Amount is more likely money.
const MOST_LIKELY_COPIES: u32 = 60;

/// What is asked again and again of a column.
struct Facts<'a, 'b> {
    column: &'a mut Column<'b>,
    gist: String,
    words: Vec<String>,
    length: usize,
    distinct: usize,
    is_numeric: bool,
    is_file: bool,
    is_found: bool,
    /// It has more pictures than a stray chart or logo would give it.
    is_pictured: bool,
    /// More than half of the rows have a cell in it.
    is_filled: bool,
}

struct Cast<'a, 'b>(Vec<Facts<'a, 'b>>);

/// Gives every column a role. The table has `rows` cards.
pub fn assign(columns: &mut [Column], rows: usize, images: &NamedImages) {
    leave_off(columns, rows);
    let mut cast = Cast(columns.iter_mut().map(|column| Facts::of(column, rows, images)).collect());
    cast.give(Role::Count, |it| words::is_count(it.column.header) && it.suits(Role::Count));
    for (role, names) in HEADERS.into_iter().filter(|(role, _)| *role != Role::Count) {
        if role == Role::SmallPrint {
            cast.give_doubtful_count();
        }
        // Beside a cost that is too long for the corner, a level there would be taken for the cost.
        let has_cost = role == Role::Cost && cast.0.iter().any(|it| it.gist == "cost");
        for name in names.split(' ').filter(|name| !has_cost || *name == "cost") {
            cast.give(role, |it| it.gist == name && it.suits(role));
        }
    }

    // A header of several words is known by its last, as `Mana Cost` is, or by its first, as `Image Name` is.
    let has_word = |it: &Facts, list: &str| it.words.iter().any(|word| is_among(list, word));
    cast.give(Role::Back, |it| has_word(it, "back") && it.is_file);
    cast.give(Role::Art, |it| has_word(it, "art artwork image img picture") && (it.is_file || it.is_found));
    cast.give(Role::Art, |it| it.is_pictured || (it.is_file && it.is_filled));
    cast.give(Role::Art, |it| it.is_file && !it.column.has_pictures);
    cast.give(Role::Flavour, |it| has_word(it, "flavor flavour") && it.suits(Role::Flavour));
    for (role, names) in HEADERS {
        let is_last = |it: &Facts| it.words.last().is_some_and(|word| is_among(names, word));
        match role {
            Role::Name => cast
                .give(role, |it| is_last(it) && it.could_be_title() && (it.is_varied() || it.distinct > MOST_COLOURS)),
            Role::Rules if cast.count(role) == 0 => cast.give(role, |it| is_last(it) && it.suits(role)),
            Role::Cost if cast.0.iter().filter(|it| has_word(it, "cost")).count() == 1 => {
                cast.give(role, |it| is_last(it) && it.suits(role));
            }
            _ => {}
        }
    }
    cast.give_by_cells();
}

impl Cast<'_, '_> {
    fn count(&self, role: Role) -> usize {
        self.0.iter().filter(|it| it.column.has(role)).count()
    }

    /// Gives `role` to the first free columns that fit, as long as a card has room for it.
    fn give(&mut self, role: Role, fits: impl Fn(&Facts) -> bool) {
        let most: usize = match role {
            Role::SmallPrint => 2,
            Role::Kind => 3,
            Role::Rules => 6,
            Role::Detail => 20,
            Role::Stat => 12,
            Role::Unused => usize::MAX,
            _ => 1,
        };
        let room = most.saturating_sub(self.count(role));
        for it in self.0.iter_mut().filter(|it| it.column.role.is_none() && fits(it)).take(room) {
            it.column.role = Some(role);
        }
    }

    fn leave_off(&mut self, reason: &str, fits: impl Fn(&Facts) -> bool) {
        for it in self.0.iter_mut().filter(|it| it.column.role.is_none() && fits(it)) {
            it.column.role = Some(Role::Unused);
            it.column.reason = Some(reason.to_owned());
        }
    }

    /// `Number` is a count, unless it numbers the cards or is their rank in a suit.
    fn give_doubtful_count(&mut self) {
        let has_suits = self.0.iter().any(|it| it.gist == "suit" || it.column.has(Role::Colour));
        let is_ranked = has_suits && self.count(Role::Name) == 0;
        self.give(Role::Count, |it| {
            let is_amount = it.gist.starts_with("am") || it.gist.starts_with("freq");
            words::may_be_count(it.column.header)
                && it.could_be_count()
                && (is_amount || !(is_ranked || it.numbers_the_rows()))
        });
        if is_ranked {
            self.give(Role::Name, |it| it.gist == "number" && !it.is_varied());
        }
    }

    fn give_by_cells(&mut self) {
        let reason = if self.count(Role::Art) > 0 { "a card has one picture" } else { "it has a stray picture" };
        self.leave_off(reason, |it| it.is_file || it.is_pictured);
        self.leave_off("it holds links or codes", |it| it.column.mostly(cells::is_code));
        self.give(Role::Colour, |it| it.column.mostly(cells::is_colour_code));
        self.leave_off("a card has one colour", |it| it.column.mostly(cells::is_colour_code));
        let is_brief = |it: &Facts| it.words.iter().any(|word| is_among("art artwork image illustration", word));
        self.leave_off("it describes the picture", |it| is_brief(it) && it.length > 20);

        self.give(Role::Name, |it| it.could_be_title() && it.is_varied() && !it.column.mostly(cells::is_sentence));
        self.promote_to_title();
        self.give(Role::Name, |it| it.could_be_title() && it.is_varied());
        self.give(Role::Art, |it| it.is_found);
        self.give(Role::SmallPrint, |it| it.is_serial() || (it.column.header == "#" && it.numbers_the_rows()));
        self.leave_off("it only numbers the rows", |it| it.is_row_index());
        if self.count(Role::Rules) == 0 {
            let longest = self.0.iter().filter(|it| it.column.role.is_none()).map(|it| it.length).max();
            self.give(Role::Rules, |it| Some(it.length) == longest && it.length > 20 && it.column.mostly(is_prose));
        }
        // A card with no words of its own, such as a playing card, shows its first value large.
        if self.count(Role::Rules) + self.count(Role::Art) == 0 {
            self.give(Role::Name, |it| it.is_filled && is_among("rank value", &it.gist));
            self.give(Role::Name, |it| it.is_filled);
        }
        if self.count(Role::Kind) < 2 {
            self.give(Role::Kind, |it| it.is_category());
        }
        self.give(Role::Stat, |it| it.length <= if it.is_numeric { 7 } else { 4 });
        self.give(Role::Stat, |it| it.is_numeric && it.column.header.is_empty());
        // Words with no header have no label, and the only words on a card need none.
        let is_alone = self.count(Role::Rules) == 0 && self.0.iter().filter(|it| it.column.role.is_none()).count() == 1;
        self.give(Role::Rules, |it| it.column.header.is_empty() || (is_alone && it.column.mostly(is_prose)));
        self.give(Role::Detail, |_| true);
        self.leave_off("there is no room for it", |_| true);

        if self.count(Role::Count) == 0 {
            let unnamed = self.0.iter_mut().filter(|it| it.column.header.is_empty() && it.column.has(Role::Stat));
            for it in unnamed.filter(|it| it.could_be_count()) {
                let sum = it.column.cells.iter().filter_map(|cell| whole_number(cell)).map(u64::from).sum();
                it.column.reason = Some(format!("as the count, it would give {}", counted(sum, "card")));
            }
        }
    }

    /// In `Class, Ability` the class is what each card is called.
    fn promote_to_title(&mut self) {
        let is_label = |it: &&mut Facts| it.column.has(Role::Kind) || it.column.has(Role::SmallPrint);
        let is_unique = |it: &&mut Facts| it.distinct == it.column.cells.len() && it.distinct > 2;
        if self.count(Role::Name) == 0
            && let Some(it) = self.0.iter_mut().filter(is_label).filter(is_unique).find(|it| it.could_be_title())
        {
            it.column.role = Some(Role::Name);
        }
    }
}

impl<'a, 'b> Facts<'a, 'b> {
    fn of(column: &'a mut Column<'b>, rows: usize, images: &NamedImages) -> Self {
        let is_numeric = column.mostly(cells::is_numeric);
        Self {
            gist: words::gist(column.header),
            words: words::words(column.header),
            length: column.usual_length(),
            distinct: column.values().len(),
            is_numeric,
            is_file: column.mostly(|cell| is_image(cell.split('?').next().unwrap_or_default())),
            is_found: !is_numeric && column.mostly(|cell| cell.len() < 100 && images.find(cell).is_some()),
            is_pictured: column.pictures * 4 > rows || column.pictures > 2,
            is_filled: column.cells.len() * 2 > rows,
            column,
        }
    }

    fn suits(&self, role: Role) -> bool {
        let column = &self.column;
        let is_name = |cell: &str| cell.split(' ').count() <= 3 && cell.contains(char::is_alphanumeric);
        match role {
            Role::Count => {
                column.cells.is_empty()
                    || (column.cells.iter().filter_map(|cell| whole_number(cell)).any(|count| count > 0)
                        && column.cells.iter().filter_map(|cell| whole_number(cell)).count() * 2 >= column.cells.len())
            }
            Role::Art => {
                let is_named = column.mostly(is_name) && !column.mostly(cells::is_yes_or_no);
                column.has_pictures || column.cells.is_empty() || self.is_file || self.is_found || is_named
            }
            Role::Name => !self.is_file && !column.mostly(is_url) && !column.cells.is_empty(),
            Role::Cost => self.length <= 4,
            Role::Kind | Role::SmallPrint => {
                self.length <= 30 && !self.is_file && (role != Role::Kind || !self.is_numeric)
            }
            Role::Colour => !self.is_numeric && (self.distinct <= MOST_COLOURS || column.mostly(cells::is_colour_code)),
            Role::Rules | Role::Flavour => !self.is_numeric && !self.is_file && !column.mostly(cells::is_code),
            _ => true,
        }
    }

    fn is_varied(&self) -> bool {
        self.distinct * 3 > self.column.cells.len() * 2
    }

    fn is_category(&self) -> bool {
        let is_word = (4..=20).contains(&self.length) && !self.column.mostly(cells::is_yes_or_no);
        // The type line has no labels, which `Action 2` and a cost would need.
        let needs_label = self.column.header.contains(char::is_numeric) || self.gist == "cost";
        is_word && !needs_label && !self.is_numeric && !self.is_varied() && !self.column.has_blanks
    }

    fn could_be_title(&self) -> bool {
        self.is_filled && self.length <= 80 && !self.is_numeric && !self.is_serial() && self.suits(Role::Name)
    }

    fn could_be_count(&self) -> bool {
        let is_small = |cell: &&str| whole_number(cell).is_none_or(|count| count <= MOST_LIKELY_COPIES);
        let is_padded = |cell: &&str| cell.len() > 1 && cell.starts_with(['0', '+']);
        let cells = &self.column.cells;
        !cells.is_empty() && self.suits(Role::Count) && cells.iter().all(is_small) && !cells.iter().any(is_padded)
    }

    /// Whether every row has its own code, such as `P17`.
    fn is_serial(&self) -> bool {
        let is_code = |cell: &str| cell.ends_with(|sign: char| sign.is_ascii_digit()) && !cell.contains(' ');
        self.distinct > 3 && self.distinct == self.column.cells.len() && self.column.mostly(is_code) && !self.is_numeric
    }

    /// Whether it is what a program puts before the table: 0, 1, 2, with no header.
    fn is_row_index(&self) -> bool {
        let first = self.column.cells.first().and_then(|cell| whole_number(cell)).filter(|&first| first <= 1);
        let counts_up = |first| self.column.cells.iter().zip(first..).all(|(cell, n)| whole_number(cell) == Some(n));
        self.column.index == 0 && self.column.header.is_empty() && self.distinct > 2 && first.is_some_and(counts_up)
    }

    /// Whether its numbers mostly go up by one, or are many and all differ.
    fn numbers_the_rows(&self) -> bool {
        let numbers: Vec<u32> = self.column.cells.iter().filter_map(|cell| whole_number(cell)).collect();
        let steps = numbers.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count();
        match numbers.len() {
            0..=3 => numbers.first().is_some_and(|&first| first <= 1) && steps + 1 == numbers.len(),
            all => steps * 3 >= all * 2 || (all > 6 && self.distinct == all),
        }
    }
}

/// The columns past the last header, unless they are full and touch the table, and the little tables past a gap.
fn beside_the_table(columns: &[Column], rows: usize) -> HashSet<usize> {
    let Some(last_header) = columns.iter().rfind(|column| !column.header.is_empty()) else { return HashSet::new() };
    let gap = columns.windows(2).position(|pair| pair[1].index > pair[0].index + 1);
    let past_gap = &columns[gap.map_or(columns.len(), |at| at + 1)..];
    let is_sparse = |column: &Column| column.cells.len() * 2 <= rows;
    let has_side_table = past_gap.iter().any(|column| column.header.is_empty() && is_sparse(column));
    let is_beside = |column: &&Column| {
        let is_apart = past_gap.first().is_some_and(|first| column.index >= first.index);
        let is_unheaded = column.index > last_header.index && (is_apart || is_sparse(column));
        !column.has_pictures && (is_unheaded || (has_side_table && is_apart && is_sparse(column)))
    };
    columns.iter().filter(is_beside).map(|column| column.index).collect()
}

/// Takes out the columns that are not for a card, whatever else the sheet has.
fn leave_off(columns: &mut [Column], rows: usize) {
    let headers: HashSet<&str> = columns.iter().map(|column| column.header).collect();
    let is_language = |tag: &str| {
        tag.split('-').next().is_some_and(|code| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    let beside = beside_the_table(columns, rows);
    for column in columns {
        let header = column.header;
        let translates =
            header.rsplit_once([':', ' ']).is_some_and(|(base, tag)| headers.contains(base) && is_language(tag));
        let waits_for_art = is_among("art artwork image img picture illustration", &words::gist(header));
        let reasons = [
            (column.cells.is_empty() && !words::is_count(header) && !waits_for_art, "it is empty"),
            (beside.contains(&column.index), "it looks like notes beside the table"),
            (GAME_DATA_HEADERS.contains(&&*header.to_lowercase()) || header.contains("card_bbox"), "it is game data"),
            (words::is_private(header), "it looks like your own notes"),
            (translates, "it is a translation, which the template's Language chooses"),
            (column.mostly(is_error_value), "its formulas show errors"),
        ];
        column.reason = reasons.into_iter().find_map(|(applies, reason)| applies.then(|| reason.to_owned()));
        column.role = column.reason.as_ref().map(|_| Role::Unused);
    }
}
