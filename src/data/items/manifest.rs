//! `items.json`.

use bytes::Bytes;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::catalog;
use super::deck::Deck;
use super::groups::Level;
use super::item::{Item, ItemSource};
use super::values::{Field, Fields, Object};
use crate::base::units::SizeMm;

const SCHEMA_VERSION: u32 = 2;

/// Everything that a render knows about a game's pieces.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(title = "Deckpress items.json")]
struct Manifest {
    /// The version of this format.
    #[schemars(range(min = SCHEMA_VERSION, max = SCHEMA_VERSION))]
    schema: u32,
    /// The declared fields of each type, whose defaults fill in what a gameData leaves out.
    game_data_fields: IndexMap<String, Vec<Field>>,
    decks: Vec<DeckRecord>,
    /// The prefabs that no item takes, by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    objects: IndexMap<String, Object>,
    items: Vec<Record>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct DeckRecord {
    #[serde(flatten)]
    pub level: LevelRecord,
    pub groups: Vec<LevelRecord>,
}

/// A deck or a group.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct LevelRecord {
    pub name: String,
    pub address: String,
    /// Its own tags, after those of the levels above it.
    tags: Vec<String>,
    /// The declared fields that differ from their defaults.
    game_data: Map<String, Value>,
}

/// An item: one row, or one variant of a row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schema(as = Item)]
#[schemars(rename = "Item")]
pub struct Record {
    /// Its `$id`, its `Key`, or its position. Unique in its deck.
    pub id: String,
    /// Survives editing, renaming and reordering. Null in a one-off render of an item with no `$id` or `Key`.
    #[schemars(regex(pattern = "^I_[0-9a-z]{8}$"))]
    pub uid: Option<String>,
    /// A readable name for game code to aim at. Unique in its deck.
    pub address: String,
    pub deck: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    pub name: String,
    /// The same as `name`.
    pub label: String,
    /// What it physically is, such as card, tile or token.
    #[serde(rename = "type")]
    pub kind: String,
    /// What it does in the game.
    pub roles: Vec<String>,
    /// Those of the project, its deck, its group and its row, in that order.
    pub tags: Vec<String>,
    /// Its `$` columns and declared fields, defaults included.
    #[schema(value_type = Object)]
    pub properties: Map<String, Value>,
    /// The declared fields that differ from their defaults.
    #[schema(value_type = Object)]
    pub game_data: Map<String, Value>,
    /// The components of its prefab.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub components: Option<IndexMap<String, Map<String, Value>>>,
    /// The objects inside its prefab.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub children: Option<IndexMap<String, Object>>,
    /// The path of its PNG. Null when no PNGs were asked for.
    pub front: Option<String>,
    /// Null too when it has no back.
    pub back: Option<String>,
    /// Width and height.
    #[serde(rename = "sizeMM")]
    #[schema(value_type = Vec<f64>)]
    pub size_mm: [serde_json::Number; 2],
    /// How many of it the game has.
    pub copies: u32,
    pub source: ItemSource,
}

/// A deck and the files that were drawn for it.
pub struct Drawn<'a> {
    pub deck: &'a Deck,
    pub size_mm: SizeMm,
    /// One for each item, or none when no PNGs were asked for.
    pub faces: Vec<FacePaths>,
}

#[derive(Clone, Debug, Default)]
pub struct FacePaths {
    pub front: Option<String>,
    pub back: Option<String>,
    /// Where it is not the deck's.
    pub size_mm: Option<SizeMm>,
}

pub struct Written {
    /// `items.json`.
    pub json: Bytes,
    /// What [`super::Catalog::from_bytes`] reads.
    pub catalog: Bytes,
}

/// The JSON Schema of `items.json`.
pub fn schema() -> Value {
    let settings = schemars::generate::SchemaSettings::draft2020_12().for_serialize();
    settings.into_generator().into_root_schema_for::<Manifest>().to_value()
}

/// `path_prefix` is the folder that `items.json` is put in, which the catalog's paths start with.
pub fn write(decks: &[Drawn], path_prefix: &str) -> Written {
    // A reader has one default for each field. Where decks disagree the first counts, and the others override it.
    let mut fields = Fields::default();
    decks.iter().for_each(|drawn| fields.merge(&drawn.deck.fields));
    let manifest = Manifest {
        schema: SCHEMA_VERSION,
        game_data_fields: fields.definitions(),
        decks: decks.iter().map(|drawn| deck_record(drawn.deck, &fields)).collect(),
        objects: untaken_prefabs(decks),
        items: Vec::new(),
    };
    let mut lines = Vec::new();
    let mut entries = Vec::new();
    for (drawn, deck) in decks.iter().zip(&manifest.decks) {
        let write_item = |(at, item): (usize, &Item)| {
            let mut record = record(drawn, at, item, &fields);
            let line = json(&record);
            for path in [&mut record.front, &mut record.back].into_iter().flatten() {
                path.insert_str(0, path_prefix);
            }
            let in_catalog = if path_prefix.is_empty() { line.clone() } else { json(&record) };
            (line, catalog::CatalogEntry::of_item(item, &record, in_catalog, &deck.level.address))
        };
        let exported = drawn.deck.items.par_iter().enumerate().filter(|(_, item)| item.exported);
        let (more_lines, more_entries): (Vec<_>, Vec<_>) = exported.map(write_item).unzip();
        lines.extend(more_lines);
        entries
            .extend(catalog::CatalogEntry::of_deck(deck, &drawn.deck.level.address_pointer.file).chain(more_entries));
    }
    Written { json: with_items(&manifest, lines), catalog: catalog::write(entries) }
}

/// The manifest indented, with an item on each line, so that it is easy to search and to compare.
fn with_items(manifest: &Manifest, lines: Vec<String>) -> Bytes {
    let head = serde_json::to_string_pretty(manifest).expect("the manifest has only string keys");
    let mut text = String::with_capacity(head.len() + lines.iter().map(|line| line.len() + 6).sum::<usize>() + 8);
    text += head.strip_suffix("]\n}").expect("the manifest ends with its empty list of items");
    for (at, line) in lines.into_iter().enumerate() {
        text.extend([if at == 0 { "\n    " } else { ",\n    " }, &line]);
    }
    (text + "\n  ]\n}\n").into()
}

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("records have only string keys")
}

fn record(drawn: &Drawn, at: usize, item: &Item, fields: &Fields) -> Record {
    let FacePaths { front, back, size_mm } = drawn.faces.get(at).cloned().unwrap_or_default();
    let size = |mm: f64| serde_json::Number::from_f64(mm).filter(|_| mm.fract() != 0.0).unwrap_or((mm as u64).into());
    Record {
        id: item.id.clone(),
        uid: item.uid.clone(),
        address: item.address.clone(),
        deck: drawn.deck.name.clone(),
        group: item.group.clone(),
        name: item.name.clone(),
        label: item.name.clone(),
        kind: item.kind.clone(),
        roles: item.roles.clone(),
        tags: item.tags.clone(),
        properties: item.properties.clone(),
        game_data: fields.overrides(&item.kind, &item.properties),
        components: item.prefab.as_ref().map(|prefab| prefab.root.components.clone()),
        children: item.prefab.as_ref().map(|prefab| prefab.root.children.clone()),
        front,
        back,
        size_mm: <[f64; 2]>::from(size_mm.unwrap_or(drawn.size_mm)).map(|mm| size((mm * 1e6).round() / 1e6)),
        copies: item.copies,
        source: item.source,
    }
}

fn deck_record(deck: &Deck, fields: &Fields) -> DeckRecord {
    let record = |name: &String, level: &Level, kind| LevelRecord {
        name: name.clone(),
        address: level.address.clone(),
        tags: level.tags.clone(),
        game_data: fields.overrides(kind, &level.values),
    };
    let used: IndexSet<&String> = deck.items.iter().filter_map(|item| item.group.as_ref()).collect();
    let groups = deck.groups.iter().filter(|(name, _)| used.contains(name));
    DeckRecord {
        level: record(&deck.name, &deck.level, "deck"),
        groups: groups.map(|(name, level)| record(name, level, "group")).collect(),
    }
}

/// Of a prefab that decks share, the copy that a table has set values in is the one that counts.
fn untaken_prefabs(decks: &[Drawn]) -> IndexMap<String, Object> {
    let mut objects = IndexMap::new();
    for holder in decks.iter().flat_map(|drawn| &drawn.deck.prefabs.holders) {
        let is_taken = decks.iter().any(|drawn| drawn.deck.prefabs.is_taken(&holder.name));
        if let Some(prefab) = holder.prefab.as_ref().filter(|_| !is_taken)
            && (holder.tuned.is_some() || !objects.contains_key(&prefab.name))
        {
            objects.insert(prefab.name.clone(), prefab.root.clone());
        }
    }
    objects
}
