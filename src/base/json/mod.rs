//! JSON as people type it: with comments and trailing commas, and keys in any letter case.

mod conform;
pub mod locate;

use std::collections::HashSet;

use jsonc_parser::{ParseOptions, ast};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use self::conform::{conform, repeated_key, unknown_key, wrong_kind};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer};

/// The text of a file that an editor saved, with or without a byte order mark.
pub fn decode(bytes: &[u8], file: &str) -> Result<String, Diagnostic> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Diagnostic::new(Code::JsonInvalid, "The file is not UTF-8 text.")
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
    let text = decode(bytes, file)?;
    let invalid =
        |cause: String| Diagnostic::new(Code::JsonInvalid, format!("This is not valid JSON: {cause}.")).in_file(file);
    let parsed = jsonc_parser::parse_to_ast(&text, &Default::default(), &syntax()).map_err(|error| {
        invalid(error.kind().to_string())
            .hint("Look for a missing comma, quote or bracket just before this place.")
            .at_line(error.line_display(), error.column_display())
    })?;
    let top = parsed.value.ok_or_else(|| invalid("it is empty".into()).hint("Start with { }."))?;
    refuse_repeats(&top, &mut Vec::new(), file)?;
    Ok(top.into())
}

/// Of two equal keys one would be lost without a word. `steps` lead to `value`.
fn refuse_repeats(value: &ast::Value<'_>, steps: &mut Vec<String>, file: &str) -> Result<(), Diagnostic> {
    let inner: Vec<(String, &ast::Value<'_>)> = match value {
        ast::Value::Object(object) => {
            object.properties.iter().map(|entry| (entry.name.as_str().into(), &entry.value)).collect()
        }
        ast::Value::Array(array) => {
            array.elements.iter().enumerate().map(|(at, entry)| (at.to_string(), entry)).collect()
        }
        _ => return Ok(()),
    };
    let mut seen = HashSet::new();
    for (step, entry) in &inner {
        steps.push(step.clone());
        if !seen.insert(step) {
            return Err(repeated_key(step).at(&steps.iter().fold(Pointer::root(file), |place, step| place.join(step))));
        }
        refuse_repeats(entry, steps, file)?;
        steps.pop();
    }
    Ok(())
}

/// Reads `value`, which stands at `pointer`, as a `T`. Keys and enum values may be in any letter case, and numbers may
/// be in quotes. Every unknown key, wrong type and wrong enum value is reported, each with a suggestion.
pub fn read<T: DeserializeOwned + JsonSchema>(mut value: Value, pointer: &Pointer) -> Result<T, Diagnostics> {
    let schema = schemars::schema_for!(T);
    conform(&mut value, schema.as_value(), schema.as_value(), pointer).into_result(())?;
    deserialize(value, pointer)
}

/// The last step of [`read`], for a value that has been through [`conform`].
pub fn deserialize<T: DeserializeOwned>(value: Value, pointer: &Pointer) -> Result<T, Diagnostics> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let place = error.path().iter().fold(pointer.clone(), |place, step| match step {
            serde_path_to_error::Segment::Seq { index } => place.join(index),
            serde_path_to_error::Segment::Map { key } => place.join(key),
            _ => place,
        });
        Diagnostic::new(Code::ValueInvalid, error.into_inner().to_string()).at(&place).into()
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
