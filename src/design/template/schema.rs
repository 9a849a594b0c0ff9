//! The JSON Schema of a template, for editors. It is made from the same tables that read one.

use schemars::SchemaGenerator;
use serde_json::{Map, Value, json};

use super::choices::Kind;
use super::export_settings::ExportSettings;
use super::glossary::GlossaryRule;
use super::properties::{DEFINITIONS, Holders};
use super::root::{LookupSheet, Settings};
use crate::data::items;
use crate::paint::fonts::{BUNDLED_FAMILIES, DEFAULT_FONT};

pub fn schema() -> Value {
    let mut generator = SchemaGenerator::default();
    let mut root = Map::new();
    let settings = [
        generator.root_schema_for::<Settings>(),
        generator.root_schema_for::<items::Settings>(),
        generator.root_schema_for::<ExportSettings>(),
    ];
    for mut schema in settings {
        if let Some(Value::Object(fields)) = schema.remove("properties") {
            root.extend(fields.into_iter().map(|(key, field)| (key, or_reference(field))));
        }
    }
    let lookup = generator.subschema_for::<LookupSheet>();
    let rule = generator.subschema_for::<GlossaryRule>();
    let mut definitions = generator.take_definitions(true);

    let element = json!({"$ref": "#/$defs/Element"});
    let tree = json!({"anyOf": [element, {"type": "array", "items": element}, {"type": "string"}]});
    let structure = json!({
        "Children": {"description": "Later ones paint over earlier ones.", "type": "array", "items": element},
        "Cases": {
            "description": "The first whose Condition holds overrides the properties that it has.",
            "type": "array", "items": {"type": "object"}
        },
        "Lookups": {"description": "Sheets that {{{Name:Key=…:Column}}} reads.", "type": "array", "items": lookup},
    });
    let map_of = |about: &str, entry: &Value| json!({"description": about, "type": ["object", "string"], "additionalProperties": entry});
    let with_structure = |mut fields: Map<String, Value>| {
        fields.extend(structure.as_object().cloned().unwrap_or_default());
        fields
    };
    root.extend(with_structure(properties(Holders::ROOT)));
    let icon =
        json!({"type": ["object", "string"], "properties": properties(Holders::ICON), "additionalProperties": false});
    let parts = json!({
        "$schema": {"type": "string"},
        "Back": {"description": "An element tree, a component's name, or a file.", "anyOf": [tree, {"type": "null"}]},
        "Components": map_of("Layouts by name, for use as a Type or an icon.", &tree),
        "Constants": map_of("Values that [[Name]] reads.", &json!(true)),
        "Variants": map_of("Sets of constants. Each gets its own folder of outputs.", &json!({"type": ["object", "string"]})),
        "Icons": map_of("How each :name: is drawn.", &icon),
        "Replace": {
            "description": "Replacements made in cells before markup is read: a map, a list of rules, or a sheet.",
            "type": ["object", "array", "string"], "additionalProperties": {"type": "string"}, "items": rule
        },
    });
    root.extend(parts.as_object().cloned().unwrap_or_default());

    let mut common = with_structure(Map::new());
    common.insert("Type".into(), json!({"type": "string", "examples": Kind::WORDS}));
    common.insert(
        "Params".into(),
        json!({"description": "A component's inputs, with their defaults.", "type": "object"}),
    );
    let mut by_type = Vec::new();
    for (name, kind) in Kind::WORDS.iter().filter_map(|name| Some((*name, Kind::named(name)?))) {
        definitions.insert(format!("{name}Element"), json!({"properties": properties(Holders::of(kind))}));
        let required: &[&str] = if kind == Kind::None { &[] } else { &["Type"] };
        by_type.push(json!({
            "if": {"properties": {"Type": {"const": name}}, "required": required},
            "then": {"$ref": format!("#/$defs/{name}Element")},
        }));
    }
    definitions.insert("Element".into(), json!({"type": "object", "properties": common, "allOf": by_type}));
    definitions.insert("Reference".into(), json!({"type": "string", "pattern": r"\{\{|\[\[|\$\{"}));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Deckpress template",
        "type": "object",
        "properties": root,
        "additionalProperties": false,
        "$defs": definitions,
    })
}

fn properties(holders: Holders) -> Map<String, Value> {
    let fitting = DEFINITIONS.iter().filter(|definition| definition.holders.meets(holders));
    let described = fitting.map(|definition| {
        let mut schema = match definition.name {
            "Pattern" | "Recolor" => json!({"type": "object"}),
            "Condition" | "NotCondition" | "RawText" => json!({"type": ["string", "boolean", "number"]}),
            "Source" => json!({"type": ["string", "number", "array"]}),
            "Font" => json!({"type": "string", "examples": ([&[DEFAULT_FONT], &BUNDLED_FAMILIES[..]].concat())}),
            _ => (definition.schema)(),
        };
        schema["description"] = definition.doc.into();
        (definition.name.to_owned(), or_reference(schema))
    });
    described.collect()
}

/// The value's own schema comes first, which is where the studio's form finds it.
fn or_reference(schema: Value) -> Value {
    json!({"description": schema["description"].as_str().unwrap_or_default(), "anyOf": [schema, {"$ref": "#/$defs/Reference"}]})
}
