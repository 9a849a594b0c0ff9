//! What people call a card. That is its name, unless the sheet has no column of names or the card is translated.

use std::sync::LazyLock;

use regex::Regex;

use super::prepare::PreparedDeck;
use crate::data::items::{Item, Lookup};
use crate::design::template::choices::Kind;
use crate::design::template::element::{Element, Property};
use crate::design::template::{in_language, properties as props};

const MOST_LETTERS: usize = 60;
const NAME_COLUMNS: [&str; 2] = ["Name", "Title"];

static MARKUP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<[^<>]*>|:[a-zA-Z][\w-]*:|[*~]+|__").expect("a valid pattern"));

pub struct Titles<'a> {
    deck: &'a PreparedDeck<'a>,
    /// The sources of the front's texts, the one in the largest letters first.
    texts: Vec<&'a Property>,
}

impl<'a> Titles<'a> {
    pub fn of(deck: &'a PreparedDeck<'a>) -> Self {
        let mut texts = Vec::new();
        gather(&deck.template().front, &mut texts);
        texts.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        Self { deck, texts: texts.into_iter().map(|(_, source)| source).collect() }
    }

    pub fn other_than_name(&self, item: &Item) -> Option<String> {
        let translated = self.translated_name(item);
        // An item with no name of its own goes by its id.
        if translated.is_some() || item.name != item.id {
            return translated;
        }
        Some(self.heading(item).unwrap_or_else(|| format!("Card {}", item.index)))
    }

    fn translated_name(&self, item: &Item) -> Option<String> {
        let language = self.deck.template().language.as_deref()?;
        let mut headers = NAME_COLUMNS.iter().flat_map(|column| in_language(column, language));
        headers.find_map(|header| cell(item, &header))
    }

    /// The largest words that come from its row, else the first words in that row, else the largest number.
    fn heading(&self, item: &Item) -> Option<String> {
        let filled = self.texts.iter().filter_map(|source| self.deck.design.layout.fill(source, item).ok());
        let printed = filled.filter(|filled| filled.cell.is_some()).map(|filled| filled.text);
        let named = NAME_COLUMNS.iter().filter_map(|header| cell(item, header));
        let typed = item.columns().filter(|header| !header.starts_with('$')).filter_map(|header| cell(item, header));
        let mut lines = named.chain(printed).chain(typed).filter_map(|text| first_line(&text)).peekable();
        let first = lines.peek().cloned();
        lines.find(|line| line.contains(char::is_alphabetic)).or(first)
    }
}

fn cell(item: &Item, header: &str) -> Option<String> {
    let value = item.value(header, Lookup::default()).ok()??;
    Some(value.text.into_owned()).filter(|text| !text.is_empty())
}

/// Each text's size in points, or 0 if that is not a plain number, with its source.
fn gather<'a>(element: &'a Element, texts: &mut Vec<(f64, &'a Property)>) {
    if element.literal(props::TYPE.name).and_then(Kind::named) == Some(Kind::Text) {
        let size_pt = element.literal(props::FONT_SIZE.name).and_then(|size| size.parse().ok());
        texts.extend(element.property(props::SOURCE.name).map(|source| (size_pt.unwrap_or_default(), source)));
    }
    for child in &element.children {
        gather(child, texts);
    }
}

fn first_line(text: &str) -> Option<String> {
    let plain = MARKUP.replace_all(text, "");
    let line = plain.lines().map(str::trim).find(|line| !line.is_empty())?;
    Some(match line.char_indices().nth(MOST_LETTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    })
}
