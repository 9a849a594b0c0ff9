//! A deck's items, and what they are read from.

use std::sync::Arc;

use indexmap::IndexMap;

use super::groups::Level;
use super::item::Item;
use super::rows::Slot;
use super::settings::Settings;
use super::values::{Fields, Prefabs, Strays};
use crate::base::diagnostic::{KeyPlaces, Pointer};

/// What a template says of its deck's data.
#[derive(Clone, Copy)]
pub struct DeckSpec<'a> {
    pub name: &'a str,
    pub settings: &'a Settings,
    pub places: &'a KeyPlaces,
    pub used_columns: &'a UsedColumns,
    pub language: Option<&'a str>,
    /// The sheet of an SVG template has more syntax.
    pub has_svg_template: bool,
    /// The Root has a `Copies` key.
    pub has_copies: bool,
}

/// The columns that a template reads.
#[derive(Debug, Default)]
pub struct UsedColumns {
    /// In every language that they may be read in. The header is found by them.
    pub names: Vec<String>,
    /// Those that it cannot do without, each with its translations.
    pub needed: Vec<Vec<String>>,
    /// Those that give an Image or an icon its source.
    pub art: Vec<String>,
    /// Those that a Text prints.
    pub texts: Vec<String>,
    /// A cell says which column is read, so any may be.
    pub is_open: bool,
}

impl DeckSpec<'_> {
    pub(super) fn pointer(&self, key: &str) -> Pointer {
        self.places.of(key)
    }

    /// Whether a key comes from `project.json`, and so is not meant for this deck alone.
    pub(super) fn is_shared(&self, key: &str) -> bool {
        self.pointer(key).file.eq_ignore_ascii_case("project.json")
    }
}

#[derive(Debug)]
pub struct Deck {
    pub name: String,
    pub items: Vec<Item>,
    /// The `@back` rows.
    pub backs: Vec<Item>,
    /// How many items it has before a run's filter.
    pub total: usize,
    /// What the template's `Filter` left out. They keep their uids and addresses from others.
    pub(super) hidden: Vec<Item>,
    pub(super) slots: Vec<Slot>,
    pub(super) level: Level,
    pub(super) groups: IndexMap<String, Level>,
    pub(super) fields: Arc<Fields>,
    pub(super) prefabs: Prefabs,
    pub(super) strays: Strays,
}
