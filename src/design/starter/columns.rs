//! Guesses what each column of a sheet is for, from its header and its cells.

use std::collections::HashSet;

use super::images::Images;
pub use super::role::Role;
use crate::base::remote::is_url;
use crate::data::items::is_count_column;
use crate::design::assets::is_image;

/// For each role: the headers that suggest it, best first, and how many columns can have it.
const HEADERS: [(Role, usize, &str); 9] = [
    (Role::Count, 1, "duplication duplicates"),
    (Role::Name, 1, "name cardname title cardtitle card titel nom titre nombre nome"),
    (Role::Art, 1, "art artwork image img picture illustration photo icon imagefile imageurl bild imagen"),
    (Role::Cost, 1, "cost mana manacost price level kosten coût coste"),
    (Role::Colour, 1, "color colour farbe couleur"),
    (Role::Kind, 3, "faction suit class element type cardtype kind category subtype rarity typ tipo"),
    (Role::Rules, 3, "rules rulestext rule text cardtext effect ability description body regeln effet texte texto"),
    (Role::Flavour, 1, "flavor flavour flavortext flavourtext quote lore"),
    (Role::SmallPrint, 2, "id cardid number cardnumber no nr code artist illustrator"),
];
const PRIVATE_HEADERS: &str = "notes note comments comment remarks todo status designnotes designernotes";
const GAME_DATA_HEADERS: [&str; 7] = ["$id", "$uid", "$address", "$tags", "$role", "$prefab", "card_bbox"];
const MOST_STATS: usize = 5;
const MOST_DETAILS: usize = 6;
/// With more values than this, colours no longer tell them apart.
pub const MOST_COLOURS: usize = 10;

/// A column of the sheet. A deck with no column of art also has one that stands for the pictures named after its
/// titles: its role is `Art`, its cells are the pictures found so far, and its reference is blank for any other card.
pub struct Column<'a> {
    /// As typed, for a label. It may be blank.
    pub header: &'a str,
    /// What stands between `{{` and `}}` for it, before a fallback or a filter.
    pub name: String,
    /// The cells that are not blank.
    pub cells: Vec<&'a str>,
    pub has_blanks: bool,
    /// In or over its cells.
    pub has_pictures: bool,
    pub role: Option<Role>,
    /// Why it is left off.
    pub reason: Option<&'static str>,
    /// Of the pictures that it names, as far as they are at hand.
    pub look: Look,
}

/// What a column's pictures are like.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// They are symbols or figures on a transparent ground, and must not be cropped.
    pub is_cut_out: bool,
    /// They are cut out and so light that they need a dark ground.
    pub is_light: bool,
    /// Width by height.
    pub aspect: Option<f64>,
}

impl<'a> Column<'a> {
    pub fn new(header: &'a str, all: impl Iterator<Item = &'a str>) -> Self {
        let (cells, blanks): (Vec<_>, Vec<_>) = all.partition(|cell| !cell.is_empty());
        Self {
            header,
            name: header.to_owned(),
            cells,
            has_blanks: !blanks.is_empty(),
            has_pictures: false,
            role: None,
            reason: None,
            look: Look::default(),
        }
    }

    /// How a template names its cell.
    pub fn reference(&self) -> String {
        format!("{{{{{}}}}}", self.name)
    }

    pub fn key(&self) -> String {
        key(self.header)
    }

    /// The distinct cells, in the order of their first rows. As in a condition, letter case does not count.
    pub fn values(&self) -> Vec<&'a str> {
        let mut seen = HashSet::new();
        self.cells.iter().copied().filter(|cell| seen.insert(cell.to_lowercase())).collect()
    }

    /// The length in characters that nine cells in ten stay within.
    pub fn usual_length(&self) -> usize {
        let mut lengths: Vec<usize> = self.cells.iter().map(|cell| cell.chars().count()).collect();
        lengths.sort_unstable();
        lengths.get(lengths.len() * 9 / 10).copied().unwrap_or(0)
    }

    pub fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.cells.iter().filter(|cell| test(cell)).count() * 2 > self.cells.len()
    }

    fn is_numeric(&self) -> bool {
        self.mostly(|cell| cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic))
    }

    fn is_varied(&self) -> bool {
        self.values().len() * 3 > self.cells.len() * 2
    }

    /// Whether every row has its own code, such as `P17`.
    fn is_serial(&self) -> bool {
        let is_code = |cell: &str| cell.ends_with(|c: char| c.is_ascii_digit()) && !cell.contains(' ');
        self.cells.len() > 3 && self.values().len() == self.cells.len() && self.mostly(is_code) && !self.is_numeric()
    }

    fn suits(&self, role: Role, images: &Images) -> bool {
        match role {
            Role::Art => {
                self.has_pictures || self.mostly(|cell| is_image(cell) || is_url(cell) || images.find(cell).is_some())
            }
            Role::Name => !self.mostly(is_image),
            Role::Cost => self.usual_length() <= 3,
            Role::Kind | Role::SmallPrint => self.usual_length() <= 30,
            Role::Colour => self.values().len() <= MOST_COLOURS || self.mostly(|cell| cell.starts_with('#')),
            Role::Rules | Role::Flavour => !self.is_numeric(),
            _ => true,
        }
    }
}

/// A header without its case, spaces and punctuation.
fn key(header: &str) -> String {
    header.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Headers that people often give, which tell a CSV's separator before there is a template.
pub fn usual_headers() -> Vec<String> {
    HEADERS.iter().flat_map(|(.., names)| names.split(' ')).map(str::to_owned).collect()
}

pub fn looks_like_cards(headers: &[String]) -> bool {
    let mut titles = HEADERS.iter().filter(|(role, ..)| *role == Role::Name).flat_map(|(.., names)| names.split(' '));
    titles.any(|title| headers.iter().any(|header| key(header) == title))
}

/// Chinese and Japanese sentences have no spaces.
fn is_prose(cell: &str) -> bool {
    cell.contains(' ') || !cell.is_ascii()
}

/// Gives every column a role.
pub fn assign(columns: &mut [Column], images: &Images) {
    let headers: Vec<&str> = columns.iter().map(|column| column.header).collect();
    let mut seen = HashSet::new();
    let repeated: HashSet<&str> = headers.iter().copied().filter(|header| !seen.insert(*header)).collect();
    for column in columns.iter_mut() {
        column.reason = reason_to_leave_out(column, &seen, &repeated);
        column.role = column.reason.map(|_| Role::Unused);
    }

    let mut cast = Cast(columns);
    cast.give(Role::Count, 1, |column| is_count_column(column.header));
    for (role, most, names) in HEADERS {
        for name in names.split(' ') {
            cast.give(role, most, |column| column.key() == name && column.suits(role, images));
        }
    }
    cast.give(Role::Art, 1, |column| column.has_pictures || column.mostly(is_image));
    cast.give(Role::Name, 1, |column| {
        !column.is_numeric()
            && !column.is_serial()
            && column.is_varied()
            && column.usual_length() <= 80
            && !column.mostly(is_url)
    });
    cast.give(Role::SmallPrint, 1, |column| column.is_serial());
    if !cast.has(Role::Rules) {
        cast.give(Role::Rules, 1, |column| column.usual_length() > 20 && column.mostly(is_prose));
    }
    // A card with no words of its own, such as a playing card, shows its first value large.
    if !cast.has(Role::Rules) {
        cast.give(Role::Name, 1, |_| true);
    }
    let is_category = |column: &Column| !column.is_numeric() && !column.is_varied() && !column.has_blanks;
    let is_yes_or_no = |cell: &str| ["yes", "no", "true", "false", "x"].contains(&&*cell.to_lowercase());
    cast.give(Role::Kind, 2, |column| {
        is_category(column) && (4..=20).contains(&column.usual_length()) && !column.mostly(is_yes_or_no)
    });
    cast.give(Role::Stat, MOST_STATS, |column| column.usual_length() <= if column.is_numeric() { 7 } else { 4 });
    // The only words on a card need no label.
    if !cast.has(Role::Rules) && cast.0.iter().filter(|column| column.role.is_none()).count() == 1 {
        cast.give(Role::Rules, 1, |column| column.mostly(is_prose));
    }
    cast.give(Role::Detail, MOST_DETAILS, |column| !column.mostly(is_url));
    cast.give(Role::Unused, usize::MAX, |_| true);
}

fn reason_to_leave_out(column: &Column, headers: &HashSet<&str>, repeated: &HashSet<&str>) -> Option<&'static str> {
    let header = column.header;
    let is_language = |tag: &str| {
        tag.split('-').next().is_some_and(|code| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    let translates =
        header.rsplit_once([':', ' ']).is_some_and(|(base, tag)| headers.contains(base) && is_language(tag));
    let reasons = [
        (repeated.contains(header), "its header is repeated"),
        (header.contains(['{', '}', '[', ']', '=', '|']), "a template cannot name a header with { } [ ] = or |"),
        (column.cells.is_empty() && !is_count_column(header), "it is empty"),
        (GAME_DATA_HEADERS.contains(&&*header.to_lowercase()), "it is game data"),
        (PRIVATE_HEADERS.split(' ').any(|name| name == column.key()), "it looks like your own notes"),
        (translates, "it is a translation, which the template's Language chooses"),
    ];
    reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}

struct Cast<'a, 'b>(&'a mut [Column<'b>]);

impl Cast<'_, '_> {
    fn has(&self, role: Role) -> bool {
        self.0.iter().any(|column| column.role == Some(role))
    }

    /// Gives `role` to the first free columns that fit, until `most` have it.
    fn give(&mut self, role: Role, most: usize, fits: impl Fn(&Column) -> bool) {
        let room = most.saturating_sub(self.0.iter().filter(|column| column.role == Some(role)).count());
        for column in self.0.iter_mut().filter(|column| column.role.is_none() && fits(column)).take(room) {
            column.role = Some(role);
        }
    }
}
