//! Questions about the items of a finished render.
//!
//! A catalog is text in two parts. The index has a line for each item, deck and group, made of the terms that it can be
//! found by and the place of its JSON in the second part. A query scans the index and parses only what it answers
//! with, so that a catalog of 100,000 items needs no loading.

mod changes;
mod entry;
mod query;
mod resolve;

use bytes::Bytes;
use serde::de::DeserializeOwned;

pub use self::changes::{CellChange, Changes};
pub(super) use self::entry::CatalogEntry;
use self::entry::{Detail, GAP, Term};
pub use self::query::{Accepts, ItemFilter, ItemPage};
pub use self::resolve::Match;
use super::manifest::Record;
use crate::base::diagnostic::{Code, Diagnostic};

/// Neither the index nor JSON holds this byte.
const EDITION_START: u8 = 0;

#[derive(Debug)]
pub struct Catalog {
    index: String,
    /// For each entry, a line with its [`Detail`] and one with its [`Record`]. Later editions follow.
    bodies: Bytes,
}

pub(super) fn write(entries: Vec<CatalogEntry>) -> Bytes {
    let mut index = String::new();
    let mut offset = 0;
    for entry in &entries {
        index.extend([&offset.to_string(), &entry.terms, "\n"]);
        offset += entry.detail.len() + entry.record.len() + 2;
    }
    let mut text = String::with_capacity(index.len() + offset + 24);
    text.extend([&index.len().to_string(), "\n", &index]);
    for entry in entries {
        text.extend([&entry.detail, "\n", &entry.record, "\n"]);
    }
    text.into()
}

fn edition_label(name: &str) -> String {
    serde_json::Value::from(name).to_string()
}

impl Catalog {
    pub fn from_bytes(bytes: Bytes) -> Result<Self, Diagnostic> {
        let split = || {
            let start = bytes.iter().position(|&byte| byte == b'\n')? + 1;
            let end = start.checked_add(str::from_utf8(&bytes[..start - 1]).ok()?.parse().ok()?)?;
            Some(Self { index: str::from_utf8(bytes.get(start..end)?).ok()?.to_owned(), bodies: bytes.slice(end..) })
        };
        split().ok_or_else(|| {
            Diagnostic::new(Code::CatalogInvalid, "The record of this render's items is damaged.").hint("Render again.")
        })
    }

    pub fn stored_bytes(&self) -> usize {
        self.index.len() + self.bodies.len()
    }

    /// A stored catalog, with that of a later edition after it.
    pub(crate) fn with_edition(stored: &[u8], name: &str, catalog: &[u8]) -> Bytes {
        [stored, &[EDITION_START], edition_label(name).as_bytes(), catalog].concat().into()
    }

    /// That of an edition other than the first, if the render has kept one.
    pub(crate) fn of_edition(&self, name: &str) -> Option<Self> {
        let label = edition_label(name);
        let mut later = self.bodies.split(|&byte| byte == EDITION_START).skip(1);
        Self::from_bytes(self.bodies.slice_ref(later.find_map(|part| part.strip_prefix(label.as_bytes()))?)).ok()
    }

    /// Every item in order, with the header and the text of each of its filled cells.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Record, Vec<(String, String)>)> {
        self.item_lines().filter_map(|line| {
            let cells = self.detail(line)?.cells.into_iter().map(|(header, text, _)| (header, text));
            Some((self.record(line)?, cells.collect()))
        })
    }

    /// The lines of the index that hold `text`.
    fn lines_with<'a>(&'a self, text: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        // A text too long to make a searcher of is in no line.
        let searcher = regex::Regex::new(&regex::escape(text)).ok();
        let mut rest = self.index.as_str();
        std::iter::from_fn(move || {
            let hit = searcher.as_ref()?.find(rest)?.start();
            let start = rest[..hit].rfind('\n').map_or(0, |before| before + 1);
            let (line, after) = rest[start..].split_once('\n')?;
            rest = after;
            Some(line)
        })
    }

    fn item_lines(&self) -> impl Iterator<Item = &str> {
        self.lines_with(&Term::Item.of(""))
    }

    fn body<T: DeserializeOwned>(&self, line: &str, part: usize) -> Option<T> {
        let offset: usize = line.split_once(GAP)?.0.parse().ok()?;
        serde_json::from_slice(self.bodies.get(offset..)?.split(|&byte| byte == b'\n').nth(part)?).ok()
    }

    fn detail(&self, line: &str) -> Option<Detail> {
        self.body(line, 0)
    }

    fn record(&self, line: &str) -> Option<Record> {
        self.body(line, 1)
    }
}
