//! JSON as people type it: with comments and trailing commas, and keys in any letter case.

mod conform;

use jsonc_parser::ParseOptions;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use self::conform::{repeated_key, unknown_key};
use crate::diagnostic::{Diagnostic, Diagnostics, Pointer};

/// The text of a file that an editor saved, with or without a byte order mark.
pub fn decode(bytes: &[u8], file: &str) -> Result<String, Diagnostic> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Diagnostic::error("JSON_INVALID", "The file is not UTF-8 text.")
            .hint("Save it as UTF-8.")
            .in_file(file)),
    }
}

/// What is allowed beyond strict JSON: comments and trailing commas.
pub fn syntax() -> ParseOptions {
    ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

pub fn parse(bytes: &[u8], file: &str) -> Result<Value, Diagnostic> {
    jsonc_parser::parse_to_serde_value(&decode(bytes, file)?, &syntax()).map_err(|error| {
        Diagnostic::error("JSON_INVALID", format!("This is not valid JSON: {}.", error.kind()))
            .hint("Look for a missing comma, quote or bracket just before this place.")
            .in_file(file)
            .at_line(error.line_display(), error.column_display())
    })
}

/// Reads `value`, which stands at `pointer`, as a `T`. Keys and enum values may be in any letter case, and numbers may
/// be in quotes. Every unknown key, wrong type and wrong enum value is reported, each with a suggestion.
pub fn read<T: DeserializeOwned + JsonSchema>(mut value: Value, pointer: &Pointer) -> Result<T, Diagnostics> {
    conform::conform(&mut value, schemars::schema_for!(T).as_value(), pointer).into_result(())?;
    serde_path_to_error::deserialize(value).map_err(|error| {
        let place = error.path().iter().fold(pointer.clone(), |place, step| match step {
            serde_path_to_error::Segment::Seq { index } => place.join(index),
            serde_path_to_error::Segment::Map { key } => place.join(key),
            _ => place,
        });
        Diagnostic::error("VALUE_INVALID", error.into_inner().to_string()).at(&place).into()
    })
}

/// The entry whose key is `name` but for letter case.
pub fn get<'a>(object: &'a Map<String, Value>, name: &str) -> Option<(&'a String, &'a Value)> {
    object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))
}

/// The text of a string, number or boolean.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
