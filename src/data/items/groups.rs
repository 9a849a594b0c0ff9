//! A deck and its groups as things with tags, an address and game data of their own.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::deck::DeckSpec;
use super::item::Item;
use super::settings::OneOrMany;
use super::values::Fields;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::data::pnpink;

#[derive(Debug)]
pub struct Level {
    /// The one that it pins, or empty, until [`super::identify`] has run.
    pub address: String,
    pub address_pointer: Pointer,
    /// Its own, after those of the levels above.
    pub tags: Vec<String>,
    /// Its declared fields, defaults included.
    pub values: Map<String, Value>,
}

/// The deck's level and those of its groups. Items get the tags of theirs.
pub fn gather(
    spec: &DeckSpec,
    fields: &Fields,
    items: &mut [Item],
    faults: &mut Diagnostics,
) -> (Level, IndexMap<String, Level>) {
    let settings = spec.settings;
    let deck = Level {
        address: settings.address.clone().unwrap_or_default(),
        address_pointer: spec.pointer("Address"),
        tags: joined(&[], listed(settings.tags.as_ref())),
        values: fields.read_game_data("deck", &settings.game_data, &spec.pointer("GameData"), faults),
    };
    let mut groups: IndexMap<String, Level> = IndexMap::new();
    for item in items {
        let level = match &item.group {
            Some(name) => groups.entry(name.clone()).or_insert_with(|| group(spec, fields, &deck, name, faults)),
            None => &deck,
        };
        item.tags = joined(&level.tags, item.tags.iter().map(String::as_str));
    }
    faults.extend(unknown_groups(spec, &groups));
    (deck, groups)
}

fn group(spec: &DeckSpec, fields: &Fields, deck: &Level, name: &str, faults: &mut Diagnostics) -> Level {
    let settings = spec.settings;
    let (key, data) = of_group(&settings.group_game_data, name).map_or((name, None), |(key, data)| (key, Some(data)));
    let pointer = spec.pointer("GroupGameData").join(key);
    let address = of_group(&settings.group_addresses, name);
    Level {
        address: address.map(|(_, address)| address.clone()).unwrap_or_default(),
        address_pointer: spec.pointer("GroupAddresses").join(address.map_or(name, |(key, _)| key)),
        tags: joined(&deck.tags, listed(of_group(&settings.group_tags, name).map(|(_, tags)| tags))),
        values: fields.read_game_data("group", data.unwrap_or(&IndexMap::new()), &pointer, faults),
    }
}

fn of_group<'a, T>(by_name: &'a IndexMap<String, T>, name: &str) -> Option<(&'a str, &'a T)> {
    let alike = || by_name.iter().find(|(key, _)| key.to_lowercase() == name.to_lowercase());
    by_name.get_key_value(name).or_else(alike).map(|(key, value)| (key.as_str(), value))
}

/// What `project.json` says may be meant for another deck's groups.
fn unknown_groups(spec: &DeckSpec, groups: &IndexMap<String, Level>) -> Vec<Diagnostic> {
    let settings = spec.settings;
    let named = (settings.group_tags.keys().map(|name| ("GroupTags", name)))
        .chain(settings.group_game_data.keys().map(|name| ("GroupGameData", name)))
        .chain(settings.group_addresses.keys().map(|name| ("GroupAddresses", name)));
    let unknown = named.filter(|(key, name)| !spec.is_shared(key) && of_group(groups, name).is_none());
    let warn = |(key, name): (&str, &String)| {
        Diagnostic::new(Code::GroupUnknown, format!("No item is in the group {}.", quoted(name)))
            .hint("The Root's Group says which group an item is in.")
            .suggest(name, groups.keys())
            .at(&spec.pointer(key).join(name))
    };
    unknown.map(warn).collect()
}

/// The entries of a JSON list are whole tags. A single text is split as a cell is.
fn listed(tags: Option<&OneOrMany<String>>) -> Vec<&str> {
    match tags {
        None => Vec::new(),
        Some(OneOrMany::One(text)) => pnpink::tags(text),
        Some(OneOrMany::Many(tags)) => tags.iter().map(|tag| tag.trim()).filter(|tag| !tag.is_empty()).collect(),
    }
}

fn joined<'a>(outer: &'a [String], own: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let all: IndexSet<&str> = outer.iter().map(String::as_str).chain(own).collect();
    all.into_iter().map(Into::into).collect()
}
