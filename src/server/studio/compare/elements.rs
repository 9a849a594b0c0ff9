//! The entries of a template's lists and objects: which is which, and what a designer calls them.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::Value;

use super::pairing::{Features, Pairs, Rules};
use crate::base::json;
use crate::server::studio::edit::written;

const LONGEST_LABEL: usize = 40;

const ELEMENTS: Rules = Rules {
    anywhere: |old, new| old.is_much_like(new) || (old.is_namesake(new) && old.is_half_like(new)),
    in_place: |old, new| {
        let is_anonymous = old.kind.is_empty() && old.name.is_empty();
        (old.is_namesake(new) && !is_anonymous) || old.is_half_like(new)
    },
};

pub fn pair_elements(old: &[Value], new: &[Value]) -> Pairs {
    let all = |list: &[Value]| list.iter().map(features).collect::<Vec<_>>();
    Pairs::of(&all(old), &all(new), &ELEMENTS)
}

/// Keys are one in any letter case, as templates are read, and the exact one wins.
pub fn pair_keys(old: &[&str], new: &[&str]) -> Pairs {
    let mut pairs = Pairs::none(old.len(), new.len());
    pairs.join_in_order(old, new, Some);
    pairs.join_in_order(old, new, |key| Some(key.to_ascii_lowercase()));
    pairs
}

fn features(element: &Value) -> Features {
    let mut parts = BTreeSet::new();
    add_parts(element, "", &mut parts);
    let kind = match element {
        Value::Object(_) => text_of(element, "Type").unwrap_or_default().to_lowercase(),
        _ => "plain value".to_owned(),
    };
    Features { kind, name: name_of(element).unwrap_or_default(), parts, ..Features::default() }
}

/// A group is known by what it holds, in whatever order.
fn add_parts(value: &Value, key: &str, parts: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            for (inner, value) in fields {
                add_parts(value, &inner.to_ascii_lowercase(), parts);
            }
        }
        Value::Array(entries) if entries.iter().any(Value::is_object) => {
            for entry in entries {
                add_parts(entry, key, parts);
            }
        }
        _ => {
            parts.insert(format!("{key}={value}"));
        }
    }
}

fn text_of(element: &Value, key: &str) -> Option<String> {
    json::scalar_text(json::get(element.as_object()?, key)?.1)
}

/// The later keys are those of rows that are written in a template.
fn name_of(element: &Value) -> Option<String> {
    ["Source", "Name", "Title", "$id"].into_iter().find_map(|key| text_of(element, key))
}

/// What an entry of a list shows, or else what it is.
pub fn label(element: &Value) -> String {
    let label = match element {
        Value::Object(_) => name_of(element).or_else(|| text_of(element, "Type")).unwrap_or_else(|| "Group".into()),
        other => shown(other),
    };
    label.replace("{{", "").replace("}}", "").chars().take(LONGEST_LABEL).collect()
}

/// A value as a designer reads it: a text has no quotes.
pub fn shown(value: &Value) -> String {
    json::scalar_text(value).unwrap_or_else(|| written(value))
}

/// A place in a template, in words such as `Title: FontSize`.
#[derive(Clone, Default)]
pub struct Place {
    is_on_back: bool,
    element: String,
    /// Those that lead on from the element, or from the top.
    keys: Vec<String>,
}

impl Place {
    pub fn key(&self, key: &str) -> Self {
        let mut inner = self.clone();
        inner.is_on_back |= self.element.is_empty() && self.keys.is_empty() && key.eq_ignore_ascii_case("Back");
        inner.keys.push(key.to_owned());
        inner
    }

    /// An entry of the list that is here.
    pub fn entry(&self, entry: &Value) -> Self {
        if !entry.is_object() {
            return self.clone();
        }
        let side = if self.is_on_back { " on the back" } else { "" };
        Self { is_on_back: self.is_on_back, element: label(entry) + side, keys: Vec::new() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.element.as_str(), self.keys.join(" ").as_str()) {
            ("", "") => out.write_str("The whole file"),
            (only, "") | ("", only) => out.write_str(only),
            (element, keys) => write!(out, "{element}: {keys}"),
        }
    }
}
