//! A deck's Root: its own keys over those of `project.json`, read into settings.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::choices::PieceShape;
use super::constants::Constants;
use super::export_settings::ExportSettings;
use super::properties::{DEFINITIONS, Holders};
use super::values::invalid;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, KeyPlaces, Pointer};
use crate::base::json;
use crate::base::limits::Limits;
use crate::base::output::OutputKind;
use crate::base::units::{Measure, SIZE_PRESETS, SizeMm};
use crate::data::items;

/// The keys that hold templates or their parts, and are read one by one.
const PARTS: [&str; 9] =
    ["Children", "Cases", "Lookups", "Back", "Components", "Constants", "Variants", "Icons", "Replace"];
const DATA_SOURCES: [&str; 3] = ["SheetFile", "CsvFile", "Rows"];

/// The Root's settings that are the same for every item.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase", default)]
pub struct Settings {
    /// The trimmed size in mm as [width, height], or a preset such as poker, mini or tarot.
    #[serde(rename = "SizeMM")]
    pub size: Option<Size>,
    /// A drawing to fill in from a PnPInk dataset, in place of Children.
    pub svg_file: Option<String>,
    /// The resolution of the images. 300 unless given.
    #[serde(rename = "OutputDPI")]
    pub dpi: Option<f64>,
    /// How far the design reaches beyond the trim.
    #[serde(rename = "BleedMM")]
    pub bleed: Option<Measure>,
    /// The piece's outline. The image is transparent outside it.
    #[schemars(extend("enum" = PieceShape::WORDS))]
    pub shape: Option<String>,
    /// What a render writes: png and pdf unless given.
    pub outputs: Option<Vec<OutputKind>>,
    /// Google Drive folders in which images are sought.
    pub drive_folders: Vec<String>,
    /// With "de", {{Rules}} reads the column "Rules de".
    pub language: Option<String>,
    /// The language that stands in for a missing translation.
    pub fallback_language: Option<String>,
    /// A stored project reads its sheets this often, and renders when they have changed. 10 or more.
    pub poll_seconds: Option<u64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Size {
    Sides(Vec<Measure>),
    Preset(String),
}

/// A sheet that `{{{Name:…}}}` reads.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct LookupSheet {
    pub name: String,
    /// The deck's own workbook unless given.
    #[serde(default)]
    pub sheet_file: Option<String>,
    /// The tab's position from 0, or its title.
    #[serde(default)]
    pub sheet_id: Option<items::SheetId>,
    #[serde(skip)]
    pub pointer: Pointer,
}

impl LookupSheet {
    pub fn tab(&self) -> Option<crate::base::remote::Tab> {
        self.sheet_id.as_ref().map(items::SheetId::tab)
    }
}

pub fn at_least(length: &Measure, least_mm: f64) -> Result<f64, Diagnostic> {
    let mm = length.mm()?;
    let short = || invalid(&format!("{mm} mm"), &format!("{least_mm} mm or more"), "Give a larger length.");
    (mm >= least_mm).then_some(mm).ok_or_else(short)
}

impl Size {
    pub fn mm(&self) -> Result<SizeMm, Diagnostic> {
        match self {
            Self::Preset(name) if name.contains(|digit: char| digit.is_ascii_digit()) => {
                Err(invalid(name, "a known size", "Write [63, 88], or [\"2.5in\", \"3.5in\"]."))
            }
            Self::Preset(name) => SizeMm::preset(name.trim()).ok_or_else(|| {
                invalid(name, "a known size", "").suggest(name, SIZE_PRESETS.iter().map(|(preset, _)| preset))
            }),
            Self::Sides(sides) => match &sides[..] {
                [width, height] => Ok(SizeMm::new(at_least(width, 1.0)?, at_least(height, 1.0)?)),
                _ => Err(Diagnostic::new(Code::ValueInvalid, "A size has two numbers.").hint("Write [63, 88].")),
            },
        }
    }
}

fn keys_of<T: JsonSchema>() -> Vec<String> {
    let schema = schemars::schema_for!(T);
    schema.as_value()["properties"].as_object().into_iter().flat_map(Map::keys).cloned().collect()
}

/// Every key of the Root.
static KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let properties = DEFINITIONS.iter().filter(|known| known.holders.meets(Holders::ROOT)).map(|known| known.name);
    let settings = [keys_of::<Settings>(), keys_of::<items::Settings>(), keys_of::<ExportSettings>()].concat();
    settings.into_iter().chain(properties.chain(PARTS).map(str::to_owned)).collect()
});

/// One key's value in one file.
#[derive(Clone, Debug)]
pub struct KeyValue {
    pub value: Arc<Value>,
    pub pointer: Pointer,
}

/// The keys of a deck, each with what `project.json` says and then what the deck says.
#[derive(Clone, Debug, Default)]
pub struct Root {
    pub pointer: Pointer,
    entries: IndexMap<String, Vec<KeyValue>>,
}

impl Root {
    /// These keys with those of `file` over them.
    pub fn with(&self, file: &str, value: Value, faults: &mut Diagnostics) -> Self {
        let mut root = Self { pointer: Pointer::root(file), entries: self.entries.clone() };
        let Value::Object(fields) = value else {
            faults.push(json::wrong_kind(&value, "a template: an object in { }").at(&root.pointer));
            return root;
        };
        if DATA_SOURCES.iter().any(|source| json::get(&fields, source).is_some()) {
            root.entries.retain(|key, _| !DATA_SOURCES.contains(&key.as_str()));
        }
        for (typed, value) in fields.into_iter().filter(|(key, _)| key != "$schema") {
            let pointer = root.pointer.join(&typed);
            // Other properties may be set for elements to inherit; whether any does is checked later.
            let inheritable = super::properties::definitions(&typed).next().map(|known| known.name);
            let Some(key) =
                KEYS.iter().map(String::as_str).find(|key| key.eq_ignore_ascii_case(&typed)).or(inheritable)
            else {
                faults.push(json::unknown_key(&typed, KEYS.iter()).at(&pointer));
                continue;
            };
            let entries = root.entries.entry(key.to_owned()).or_default();
            if entries.last().is_some_and(|entry| entry.pointer.file == pointer.file) {
                faults.push(json::repeated_key(key).at(&pointer));
            }
            entries.push(KeyValue { value: Arc::new(value), pointer });
        }
        root
    }

    pub fn all(&self, key: &str) -> &[KeyValue] {
        self.entries.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn pointer_of(&self, key: &str) -> Pointer {
        self.all(key).last().map_or_else(|| self.pointer.clone(), |entry| entry.pointer.clone())
    }

    pub fn places(&self) -> KeyPlaces {
        let keys = self.entries.keys().map(|key| (key.clone(), self.pointer_of(key)));
        KeyPlaces { root: self.pointer.clone(), keys: keys.collect() }
    }

    /// The keys that make the Root an element.
    pub fn element_fields(&self) -> impl Iterator<Item = (&str, &Value, Pointer)> {
        let is_field = |key: &str| {
            matches!(key, "Children" | "Cases")
                || (!matches!(key, "Orientation" | "Replace") && super::properties::definitions(key).next().is_some())
        };
        let last = self.entries.iter().filter_map(|(key, entries)| Some((key.as_str(), entries.last()?)));
        last.filter(move |(key, _)| is_field(key)).map(|(key, entry)| (key, &*entry.value, entry.pointer.clone()))
    }

    /// The keys that a `T` has, with constants put in. A deck's own value wins, maps merge, and tags add up.
    pub fn settings<T>(&self, constants: &Constants, limits: &Limits, faults: &mut Diagnostics) -> Option<T>
    where
        T: DeserializeOwned + JsonSchema,
    {
        let schema = schemars::schema_for!(T);
        let mut merged = Map::new();
        let mut found = Diagnostics::default();
        for (key, field) in schema.as_value()["properties"].as_object().into_iter().flatten() {
            for entry in self.all(key) {
                let mut value = Value::clone(&entry.value);
                // Rows are cells, and Tts holds patterns: references in those are not for this stage.
                if !matches!(key.as_str(), "Rows" | "Tts") {
                    constants.fill(&mut value, &entry.pointer, limits, &mut found);
                }
                found.extend(json::conform(&mut value, field, schema.as_value(), &entry.pointer));
                merge(merged.entry(key).or_insert(Value::Null), value, key);
            }
        }
        let sound = !found.has_errors();
        faults.extend(found);
        sound.then(|| faults.keep(json::deserialize(merged.into(), &self.pointer)))?
    }
}

fn merge(shared: &mut Value, own: Value, key: &str) {
    match (shared, own) {
        (Value::Object(shared), Value::Object(own)) if key != "Filter" => {
            own.into_iter().for_each(|(name, value)| merge(shared.entry(name).or_insert(Value::Null), value, key));
        }
        (Value::Array(shared), Value::Array(own)) if key.ends_with("Tags") => shared.extend(own),
        (shared, own) => *shared = own,
    }
}
