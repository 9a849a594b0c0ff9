//! Sets one property of an item from one cell.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::fields::Declared;
use super::locate::ambiguous;
use super::path::{Locator, Step, fold, path_text};
use super::scalar::{self, is_unset};
use super::tree;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, quoted};
use crate::base::formatting::Formatting;
use crate::data::items::Item;
use crate::data::sheet::DecimalStyle;

/// A cell that sets a property.
pub struct TableCell<'a> {
    pub text: &'a str,
    pub formatting: &'a Formatting,
    pub cell: CellRef,
    pub decimals: DecimalStyle,
    /// Its place in each run of its path, in order.
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub offset: usize,
    /// How many slots the run has, up to its last filled cell.
    pub length: usize,
}

/// A value that was set, kept so that a card prints it as typed and a fault can name its cell.
#[derive(Clone, Debug)]
pub struct Tuned {
    pub path: String,
    pub text: String,
    pub formatting: Formatting,
    pub cell: CellRef,
    pub decimals: DecimalStyle,
}

impl Item {
    pub(in crate::data::items) fn tune(&mut self, path: &Locator, entry: &TableCell) -> Result<(), Diagnostic> {
        let (anchor, rest) = path.steps.split_at(path.steps.iter().position(Step::is_run).unwrap_or(path.steps.len()));
        let mut spot = self.locate(path, anchor)?.ok_or_else(|| self.no_such_property(path))?;
        let dataset = self.dataset.clone();
        let declared = dataset.fields.get(&self.kind, &fold(&spot.to_string()));
        let is_nested = |value: &Value| value.is_object() || value.is_array();
        let shape = tree::get(&dataset.shape, &spot.steps).filter(|_| spot.component.is_none());
        if rest.is_empty() && shape.is_some_and(is_nested) {
            return Err(holds_several());
        } else if !rest.is_empty() && shape.is_some_and(|shape| !shape.is_array()) {
            return Err(self.no_such_property(path));
        }
        let start = self.properties_at(&spot).and_then(|properties| tree::entry(properties, &spot.steps));
        let node = match start {
            Some(start) => descend(start, rest, entry, &mut spot.steps)?,
            None => None,
        };
        let Some(node) = node else { return Err(self.no_such_property(path)) };
        if is_unset(entry.text) {
            return Ok(());
        }
        *node = read_as(node, declared, entry)?;
        let text = node.as_str().unwrap_or(entry.text).to_owned();
        let formatting = entry.formatting.traced(entry.text, &text);
        let tuned =
            Tuned { path: spot.to_string(), text, formatting, cell: entry.cell.clone(), decimals: entry.decimals };
        Arc::make_mut(self.tuned.get_or_insert_default()).insert(fold(&tuned.path), tuned);
        Ok(())
    }

    fn properties_at(&mut self, spot: &Locator) -> Option<&mut Map<String, Value>> {
        let Some(component) = &spot.component else { return Some(&mut self.properties) };
        let root = &mut Arc::make_mut(self.prefab.as_mut()?).root;
        spot.objects.iter().try_fold(root, |object, name| object.children.get_mut(name))?.components.get_mut(component)
    }
}

/// Follows `steps` from the array of the first run, sizing each array to its run, and adds the way taken to `trail`.
fn descend<'a>(
    mut node: &'a mut Value,
    mut steps: &[Step],
    entry: &TableCell,
    trail: &mut Vec<Step>,
) -> Result<Option<&'a mut Value>, Diagnostic> {
    let mut slots = entry.slots.iter();
    while let Some(step) = steps.first() {
        let (next, taken) = match step {
            Step::Run(start) => {
                let (Some(slot), Some(entries)) = (slots.next(), tree::array(node)) else { return Ok(None) };
                if *start > entries.len() {
                    return Ok(None);
                }
                let index = start + slot.offset;
                entries.truncate(start + slot.length);
                if index > entries.len() || (index == entries.len() && is_unset(entry.text)) {
                    return Err(Diagnostic::new(
                        Code::ValueInvalid,
                        "The run goes past the array's end with a gap in it.",
                    )
                    .hint("A new slot has no old value to keep, so give each one a value."));
                } else if index == entries.len() {
                    // A new slot is like the one before it, which gives it its type and its other properties.
                    entries.push(entries.last().cloned().unwrap_or_default());
                }
                (entries.get_mut(index), vec![Step::Index(index)])
            }
            Step::Index(index) => (node.get_mut(index), vec![step.clone()]),
            Step::Key(_) => {
                let Some(object) = node.as_object_mut() else { return Ok(None) };
                let part = &steps[..steps.iter().position(Step::is_run).unwrap_or(steps.len())];
                let mut found = tree::search(object, part);
                if found.len() > 1 {
                    return Err(ambiguous(&path_text(part), found.iter().map(|whole| path_text(whole))));
                }
                let Some(whole) = found.pop() else { return Ok(None) };
                steps = &steps[part.len() - 1..];
                (tree::entry(object, &whole), whole)
            }
        };
        let Some(next) = next else { return Ok(None) };
        trail.extend(taken);
        (node, steps) = (next, &steps[1..]);
    }
    Ok(Some(node))
}

/// A cell read by its field's type, else by the type of the value that it replaces.
fn read_as(old: &Value, declared: Option<&Declared>, entry: &TableCell) -> Result<Value, Diagnostic> {
    match (declared, old) {
        (Some(declared), _) => declared.field.read(entry.text, entry.decimals),
        (_, Value::Number(_)) => scalar::number(entry.text, entry.decimals),
        (_, Value::Bool(_)) => scalar::boolean(entry.text),
        (_, Value::String(_)) => Ok(entry.text.into()),
        (_, Value::Null) => Ok(scalar::infer(entry.text)),
        (_, Value::Array(_) | Value::Object(_)) => Err(holds_several()),
    }
}

fn holds_several() -> Diagnostic {
    Diagnostic::new(Code::ValueInvalid, "The property holds several values, and a cell holds one.").hint(format!(
        "Name one of them, as in {} or {}, or start a run with [*].",
        quoted("Price.Gold"),
        quoted("Delays[0]")
    ))
}
