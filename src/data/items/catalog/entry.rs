//! What the catalog holds for one item, deck or group.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::resolve::{Match, MatchKind};
use crate::base::diagnostic::CellRef;
use crate::data::items::Item;
use crate::data::items::item::standard_type;
use crate::data::items::manifest::{DeckRecord, LevelRecord, Record, json};
use crate::data::items::rows::Role;
use crate::data::items::values::{fold, path_text, tree};

/// Stands before and after each term. No term holds a control character.
pub const GAP: char = '\u{1f}';

/// The kinds of term in the index, as the letters that they start with. The terms of a search are in lower case, so it
/// cannot match one of these.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Term {
    Item = b'K',
    Type = b'T',
    Role = b'R',
    Tag = b'G',
    Property = b'P',
    Uid = b'U',
    Id = b'I',
    Address = b'A',
    Name = b'N',
    Text = b'X',
}

impl Term {
    /// As it stands in a line, gaps and all.
    pub fn of(self, value: &str) -> String {
        let mut line = GAP.to_string();
        self.add(value, &mut line);
        line
    }

    fn add(self, value: &str, line: &mut String) {
        line.push(char::from(self as u8));
        if value.contains(char::is_control) {
            line.push_str(&value.replace(char::is_control, " "));
        } else {
            line.push_str(value);
        }
        line.push(GAP);
    }
}

/// `path=json`, in which 13 differs from "13" but not from 13.0.
pub fn property_term(path: &str, value: &Value) -> String {
    format!("{}={}", fold(path), value.as_f64().map_or_else(|| json(value), |number| number.to_string()))
}

/// A term for each value in `properties`, however deep. An array has one as a whole too.
pub fn property_terms(properties: &Map<String, Value>) -> Vec<String> {
    let mut terms = Vec::new();
    tree::visit(properties, &mut |steps, value| {
        terms.extend((!value.is_object()).then(|| property_term(&path_text(steps), value)));
    });
    terms
}

/// The terms that filters and `accepts` test.
pub fn facets(record: &Record) -> String {
    let mut line = Term::Item.of("");
    Term::Type.add(standard_type(&record.kind), &mut line);
    record.roles.iter().for_each(|role| Term::Role.add(role, &mut line));
    record.tags.iter().for_each(|tag| Term::Tag.add(tag, &mut line));
    property_terms(&record.properties).iter().for_each(|term| Term::Property.add(term, &mut line));
    line
}

/// What is known of an entry beyond `items.json`.
#[derive(Serialize, Deserialize)]
pub struct Detail {
    pub found: Match,
    /// Whether its id is a `$id` or `Key`.
    pub keyed: bool,
    /// Whether its name is from a cell.
    pub named: bool,
    /// Whether it has a uid that other renders know it by.
    pub has_lasting_uid: bool,
    /// The header, text and address of each filled cell of its row.
    pub cells: Vec<(String, String, String)>,
    /// The path, text, address and file of each cell of a balance table that set one of its values.
    pub tuned: Vec<(String, String, String, String)>,
}

pub struct CatalogEntry {
    pub(super) terms: String,
    pub(super) detail: String,
    pub(super) record: String,
}

impl CatalogEntry {
    pub fn of_item(item: &Item, record: &Record, record_json: String, deck_address: &str) -> Self {
        let cell = item.cell(0);
        let found = Match {
            kind: MatchKind::Item,
            uid: record.uid.clone(),
            id: Some(record.id.clone()),
            address: record.address.clone(),
            deck: record.deck.clone(),
            group: record.group.clone(),
            file: cell.as_ref().map(|cell| cell.sheet.file.clone()),
            tab: cell.as_ref().and_then(|cell| cell.sheet.tab.clone()),
            row: cell.as_ref().map(|cell| cell.row + 1),
            name: record.name.clone(),
            text: text(item),
        };
        let cells = item.typed_cells().map(|(header, text, cell)| (header, text.to_owned(), cell.address())).collect();
        let tuned = item.tuned.iter().flat_map(|tuned| tuned.values()).map(|tuned| {
            let cell: &CellRef = &tuned.cell;
            (tuned.path.clone(), tuned.text.clone(), cell.address(), cell.sheet.file.clone())
        });
        let detail = Detail {
            found,
            keyed: item.keyed,
            named: item.named,
            has_lasting_uid: item.uid.is_some() && !item.has_passing_uid,
            cells,
            tuned: tuned.collect(),
        };
        Self::new(facets(record), &detail, Some(deck_address), record_json)
    }

    /// The deck, which is written in `file`, and its groups.
    pub fn of_deck<'a>(deck: &'a DeckRecord, file: &'a str) -> impl Iterator<Item = Self> {
        let entry = move |kind, level: &LevelRecord| {
            let is_group = kind == MatchKind::Group;
            let found = Match {
                kind,
                uid: None,
                id: None,
                address: level.address.clone(),
                deck: deck.level.name.clone(),
                group: is_group.then(|| level.name.clone()),
                file: Some(file.to_owned()),
                tab: None,
                row: None,
                name: level.name.clone(),
                text: String::new(),
            };
            let detail = Detail {
                found,
                keyed: false,
                named: true,
                has_lasting_uid: false,
                cells: Vec::new(),
                tuned: Vec::new(),
            };
            Self::new(GAP.into(), &detail, is_group.then_some(&deck.level.address), String::new())
        };
        let groups = deck.groups.iter().map(move |group| entry(MatchKind::Group, group));
        std::iter::once(entry(MatchKind::Deck, &deck.level)).chain(groups)
    }

    fn new(mut terms: String, detail: &Detail, deck_address: Option<&str>, record: String) -> Self {
        let Match { uid, id, address, name, text, .. } = &detail.found;
        let whole_address = deck_address.map(|deck| format!("{deck}/{address}"));
        let names = [
            (Term::Uid, uid.as_ref()),
            (Term::Id, id.as_ref()),
            (Term::Address, Some(address)),
            (Term::Address, whole_address.as_ref()),
            (Term::Name, Some(name)),
            (Term::Text, Some(text)),
        ];
        for (term, value) in names {
            value.iter().for_each(|value| term.add(&value.to_lowercase(), &mut terms));
        }
        Self { terms, detail: json(detail), record }
    }
}

/// The words on an item: its plain cells, but for its name and bare numbers.
fn text(item: &Item) -> String {
    let plain = item
        .dataset
        .columns
        .iter()
        .enumerate()
        .filter(|(_, column)| matches!(column.role, Role::Plain) && !column.name.is_empty());
    let values = plain.filter_map(|(at, _)| item.value_at(at).ok()).map(|value| value.text);
    values.filter(|text| text.contains(char::is_alphabetic) && *text != item.name).collect::<Vec<_>>().join(" · ")
}
