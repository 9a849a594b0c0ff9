//! Writes a template as a person would: an element to a line, with comments.

use serde_json::{Map, Value};

/// The key whose value is written as a comment above its object.
pub const COMMENT: &str = "//";

/// Each entry is a comment or none, a key of the Root, and its value.
pub fn root(entries: &[(&str, &str, Value)]) -> String {
    let entry =
        |(comment, key, value): &(&str, &str, Value)| format!("{}  \"{key}\": {}", above(comment, 1), text(value, 1));
    format!("{{\n{}\n}}\n", entries.iter().map(entry).collect::<Vec<_>>().join(",\n"))
}

fn above(comment: &str, depth: usize) -> String {
    comment.lines().map(|line| format!("{}// {line}\n", "  ".repeat(depth))).collect()
}

fn text(value: &Value, depth: usize) -> String {
    match value {
        Value::Object(object) if depth == 1 && object.len() > 3 && object.values().all(Value::is_string) => {
            format!("{{\n    {}\n  }}", properties(object, depth).join(",\n    "))
        }
        Value::Object(object) => format!("{{ {} }}", properties(object, depth).join(", ")),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            let indent = "  ".repeat(depth);
            let line = |item: &Value| {
                let comment = above(item[COMMENT].as_str().unwrap_or_default(), depth + 1);
                format!("{comment}{indent}  {}", text(item, depth + 1))
            };
            format!("[\n{}\n{indent}]", items.iter().map(line).collect::<Vec<_>>().join(",\n"))
        }
        Value::Array(items) => format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
        scalar => scalar.to_string(),
    }
}

/// Lists of objects come last, so that an element's own properties stay on its first line.
fn properties(object: &Map<String, Value>, depth: usize) -> Vec<String> {
    let mut entries: Vec<_> = object.iter().filter(|(key, _)| *key != COMMENT).collect();
    entries.sort_by_key(|(_, value)| value[0].is_object());
    entries.into_iter().map(|(key, value)| format!("\"{key}\": {}", text(value, depth))).collect()
}
