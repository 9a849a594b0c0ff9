//! Guesses what each column is for, from its header and its cells.

use super::cells::{self, is_prose};
use super::facts::Facts;
use super::words::{self, HEADERS, is_among};
use super::{Column, MOST_COLOURS, Role, unheaded_count, unused};
use crate::data::sheet::Row;
use crate::design::assets::NamedImages;

struct Cast<'a, 'b>(Vec<Facts<'a, 'b>>);

/// Gives every column a role. The table has `rows` cards, and these rows of `totals`.
pub fn assign(columns: &mut [Column], rows: usize, totals: &[Row], images: &NamedImages) {
    unused::leave_off(columns, rows);
    let mut cast = Cast(columns.iter_mut().map(|column| Facts::of(column, rows, images)).collect());
    cast.give(Role::Count, |it| words::is_count(it.column.header) && it.suits(Role::Count));
    for (role, names) in HEADERS.into_iter().filter(|(role, _)| *role != Role::Count) {
        if role == Role::SmallPrint {
            cast.give_doubtful_count();
        }
        let costs = if role == Role::Cost { cast.0.iter().filter(|it| it.gist == "cost").count() } else { 0 };
        // Of three or more, none is the card's own.
        if costs > 2 {
            continue;
        }
        // Beside a cost that is too long for the corner, a level there would be taken for the cost.
        let has_cost = costs > 0;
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
    if cast.count(Role::Rules) == 0 {
        cast.give_texts();
    }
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
    if cast.count(Role::Count) == 0 {
        unheaded_count::give(&mut cast.0, totals);
    }
    cast.give_by_cells();
    if cast.count(Role::Count) == 0 {
        unheaded_count::offer(&mut cast.0);
    }
    cast.keep_pairs_together();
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

    /// `Description EN` is the main text, and the single words under `Target Rule` are not. `Day Text` and `Night Text`
    /// need their labels.
    fn give_texts(&mut self) {
        let is_headed = |it: &Facts| it.words.iter().any(|word| words::suggests(word, Role::Rules));
        let is_text = |it: &Facts| is_headed(it) && it.column.mostly(cells::is_sentence) && it.suits(Role::Rules);
        if self.0.iter().filter(|it| it.column.role.is_none() && is_text(it)).count() > 1 {
            self.give(Role::Detail, |it| is_headed(it) && it.suits(Role::Rules));
        } else {
            self.give(Role::Rules, is_text);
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
    }

    /// A box at the foot would part `Cost 2` from `Action 2`, and `Night Cost` from `Night Text`.
    fn keep_pairs_together(&mut self) {
        let lines = self.0.iter().filter(|it| it.column.has(Role::Detail));
        let groups: Vec<String> = lines.filter_map(Facts::group).collect();
        let is_paired =
            |it: &&mut Facts| it.column.has(Role::Stat) && it.group().is_some_and(|own| groups.contains(&own));
        self.0.iter_mut().filter(is_paired).for_each(|it| it.column.role = Some(Role::Detail));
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
