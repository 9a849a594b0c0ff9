//! Changes to a JSON file's text that leave all else as it was typed: comments, order and line breaks.

use std::collections::HashMap;

use axum::extract::State;
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::cst::{CstNode, CstRootNode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Result;
use crate::base::diagnostic::{Code, Diagnostic, Pointer, quoted};
use crate::base::json;
use crate::base::json::locate::{Reached, descend, steps, tree};
use crate::server::http::App;
use crate::server::http::extract::Json;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edits {
    file: String,
    text: String,
    edits: Vec<Edit>,
}

/// Pointers find keys in any letter case, as templates are read.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
pub enum Edit {
    /// Objects on the way are made as needed. The step `-` is the end of a list.
    Set {
        pointer: String,
        value: Value,
    },
    Remove {
        pointer: String,
    },
    Swap {
        pointer: String,
        with: String,
    },
}

#[derive(Serialize)]
pub struct Edited {
    text: String,
    value: Value,
    /// Where each pointer's value starts and ends, in the UTF-16 units that a browser counts.
    spans: HashMap<String, [usize; 2]>,
}

/// Stores nothing. With no edits, it only parses.
pub async fn edit_json(State(app): State<App>, Json(request): Json<Edits>) -> Result<Json<Edited>> {
    let edited = app.jobs.compute(move |monitor| {
        let Edits { file, mut text, edits } = request;
        let mut value = json::parse(text.as_bytes(), &file)?;
        for edit in &edits {
            monitor.proceed()?;
            text = apply(&text, edit).ok_or_else(|| nowhere(edit).in_file(&file))?;
            value = json::parse(text.as_bytes(), &file)?;
        }
        Ok::<_, Diagnostic>(Edited { spans: spans(&text), value, text })
    });
    Ok(Json(edited.await??))
}

/// The text with this value for a key of its top object. None if it is no object.
pub fn with_key(text: &str, key: &str, value: Value) -> Option<String> {
    apply(text, &Edit::Set { pointer: format!("/{key}"), value })
}

/// None if its top object has no such key.
pub fn without_key(text: &str, key: &str) -> Option<String> {
    removed(text, &[key.to_owned()])
}

fn nowhere(edit: &Edit) -> Diagnostic {
    let (Edit::Set { pointer, .. } | Edit::Remove { pointer } | Edit::Swap { pointer, .. }) = edit;
    Diagnostic::new(Code::EditInvalid, format!("The file has no place {} for this change.", quoted(pointer)))
        .hint("It may come from a constant. Make the change in the text.")
}

fn apply(text: &str, edit: &Edit) -> Option<String> {
    let top = tree(text)?;
    match edit {
        Edit::Set { pointer, value } => match descend(&top, &steps(pointer)) {
            Reached { value: old, beyond: [], .. } => {
                Some([&text[..old.start()], &written(value), &text[old.end()..]].concat())
            }
            Reached { value: parent, beyond: [step, deeper @ ..], .. } => {
                let wrap = |inner: Value, step: &String| match step.as_str() {
                    "-" => Value::Array(vec![inner]),
                    _ => Value::Object([(step.clone(), inner)].into_iter().collect()),
                };
                added(text, parent, step, &deeper.iter().rev().fold(value.clone(), wrap))
            }
        },
        Edit::Remove { pointer } => removed(text, &steps(pointer)),
        Edit::Swap { pointer, with } => {
            let find = |pointer| match descend(&top, &steps(pointer)) {
                Reached { value, beyond: [], .. } => Some(value.range()),
                _ => None,
            };
            let mut both = [find(pointer)?, find(with)?];
            both.sort_by_key(|range| range.start);
            let [one, other] = both.map(|range| with_comments_above(text, range.start)..range.end);
            let between = text.get(one.end..other.start)?;
            Some([&text[..one.start], &text[other.clone()], between, &text[one], &text[other.end..]].concat())
        }
    }
}

/// The text of `file` after all `edits`.
pub fn edited(file: &str, text: String, mut edits: impl Iterator<Item = Edit>) -> Result<String, Diagnostic> {
    edits.try_fold(text, |text, edit| apply(&text, &edit).ok_or_else(|| nowhere(&edit).in_file(file)))
}

/// Where the lines of comment begin that stand right above the value at `start`, as they belong to it.
fn with_comments_above(text: &str, start: usize) -> usize {
    let mut lines = text[..start].rsplit('\n');
    let indent = lines.next().unwrap_or_default();
    if !indent.trim().is_empty() {
        return start;
    }
    let mut line_start = start - indent.len();
    let mut first = start;
    for comment in lines.take_while(|line| line.trim_start().starts_with("//")) {
        line_start -= comment.len() + 1;
        first = line_start + comment.len() - comment.trim_start().len();
    }
    first
}

/// On one line, spaced as people write it.
pub fn written(value: &Value) -> String {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let fields: Vec<_> = fields.iter().map(|(key, value)| entry(key, value)).collect();
            format!("{{ {} }}", fields.join(", "))
        }
        Value::Array(values) => format!("[{}]", values.iter().map(written).collect::<Vec<_>>().join(", ")),
        scalar => scalar.to_string(),
    }
}

fn entry(key: &str, value: &Value) -> String {
    format!("{}: {}", Value::from(key), written(value))
}

/// The new entry follows the last one's style: on its line, or on a line of its own with the same indent. A key goes
/// before `Children`, which reads best last.
fn added(text: &str, parent: &Node<'_>, step: &str, value: &Value) -> Option<String> {
    let (new, entries): (String, Vec<Range>) = match parent {
        Node::Array(array) if step == "-" => (written(value), array.elements.iter().map(Ranged::range).collect()),
        Node::Object(object) => {
            let kept =
                object.properties.iter().rposition(|entry| !entry.name.as_str().eq_ignore_ascii_case("Children"));
            let earlier = &object.properties[..kept.map_or(object.properties.len(), |last| last + 1)];
            (entry(step, value), earlier.iter().map(Ranged::range).collect())
        }
        _ => return None,
    };
    let Some(last) = entries.last() else {
        let (before, after) = text.split_at(parent.start() + 1);
        return Some([before, &new, after].concat());
    };
    let (before, after) = text.split_at(last.end);
    let indent = text[..last.start].rsplit('\n').next().unwrap_or_default();
    let rest_of_line = after.lines().next().unwrap_or_default();
    let (has_comma, remark) = match rest_of_line.trim_start().strip_prefix(',') {
        Some(remark) => (true, remark.trim()),
        None => (false, rest_of_line.trim()),
    };
    let has_later_comma = !has_comma && after.trim_start().starts_with(',');
    let ends_line = (remark.is_empty() || remark.starts_with("//")) && !has_later_comma;
    if !indent.trim().is_empty() || !ends_line {
        return Some(format!("{before}, {new}{after}"));
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (early, late) = if has_comma { ("", ",") } else { (",", "") };
    Some([before, early, rest_of_line, line_end, indent, &new, late, &after[rest_of_line.len()..]].concat())
}

/// What is not there counts as removed.
fn removed(text: &str, steps: &[String]) -> Option<String> {
    let root = CstRootNode::parse(text, &json::syntax()).ok()?;
    let inner = |node: CstNode, step: &String| match (node.as_object(), node.as_array()) {
        (Some(object), _) => {
            let is_named = |name: String| name.eq_ignore_ascii_case(step);
            object.properties().into_iter().find(|entry| entry.decoded_name().is_some_and(is_named))?.value()
        }
        (_, array) => array?.elements().into_iter().nth(step.parse().ok()?),
    };
    if let Some(node) = steps.iter().try_fold(root.value()?, inner) {
        match node.parent()?.as_object_prop() {
            Some(entry) => entry.remove(),
            None => node.remove(),
        }
    }
    Some(root.to_string())
}

fn spans(text: &str) -> HashMap<String, [usize; 2]> {
    let mut units = Vec::with_capacity(text.len() + 1);
    let total = text.chars().fold(0, |before, letter| {
        units.extend(std::iter::repeat_n(before, letter.len_utf8()));
        before + letter.len_utf16()
    });
    units.push(total);
    let top = tree(text);
    let mut spans = HashMap::new();
    let mut open: Vec<_> = top.iter().map(|top| (Pointer::default(), top)).collect();
    while let Some((pointer, node)) = open.pop() {
        spans.insert(pointer.path.to_string(), [units[node.start()], units[node.end()]]);
        match node {
            Node::Object(object) => {
                open.extend(object.properties.iter().map(|entry| (pointer.join(entry.name.as_str()), &entry.value)));
            }
            Node::Array(array) => open.extend((0..).zip(&array.elements).map(|(at, entry)| (pointer.join(at), entry))),
            _ => {}
        }
    }
    spans
}
