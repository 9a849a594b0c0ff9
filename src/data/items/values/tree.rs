//! Paths through nested JSON.

use serde_json::{Map, Value};

use super::path::{Step, same};

type Object = Map<String, Value>;

fn child<'a>(object: &'a Object, key: &str) -> Option<(&'a String, &'a Value)> {
    object.get_key_value(key).or_else(|| object.iter().find(|(known, _)| same(known, key)))
}

/// The value at `steps`. `spelled` is given each step as the tree spells it.
fn walk<'a>(root: &'a Object, steps: &[Step], mut spelled: impl FnMut(Option<&str>, &Step)) -> Option<&'a Value> {
    let mut node: Option<&Value> = None;
    for step in steps {
        let (key, next) = match step {
            Step::Key(key) => {
                child(node.map_or(Some(root), Value::as_object)?, key).map(|(key, next)| (Some(key.as_str()), next))?
            }
            Step::Index(index) => (None, node?.as_array()?.get(*index)?),
            Step::Run(_) => return None,
        };
        spelled(key, step);
        node = Some(next);
    }
    node
}

pub fn get<'a>(root: &'a Object, steps: &[Step]) -> Option<&'a Value> {
    walk(root, steps, |_, _| {})
}

/// `steps` as the tree spells them, if they lead to a value.
pub fn spell(root: &Object, steps: &[Step]) -> Option<Vec<Step>> {
    let mut trail = Vec::new();
    walk(root, steps, |key, step| trail.push(key.map_or_else(|| step.clone(), |key| Step::Key(key.to_owned()))))?;
    Some(trail)
}

/// The whole paths that `steps` can mean: itself, else all that end with it.
pub fn search(root: &Object, steps: &[Step]) -> Vec<Vec<Step>> {
    spell(root, steps).map(|whole| vec![whole]).unwrap_or_else(|| {
        let mut found = Vec::new();
        visit(root, &mut |trail, node| {
            found.extend(node.as_object().and_then(|inner| spell(inner, steps)).map(|end| [trail, &end].concat()));
        });
        found
    })
}

/// Calls `each` with every value under `root` and its path, outermost first.
pub fn visit<'a>(root: &'a Object, each: &mut dyn FnMut(&[Step], &'a Value)) {
    fn descend<'a>(step: Step, node: &'a Value, trail: &mut Vec<Step>, each: &mut dyn FnMut(&[Step], &'a Value)) {
        trail.push(step);
        each(trail, node);
        match node {
            Value::Object(inner) => {
                inner.iter().for_each(|(key, next)| descend(Step::Key(key.clone()), next, trail, each))
            }
            Value::Array(inner) => (0..).zip(inner).for_each(|(at, next)| descend(Step::Index(at), next, trail, each)),
            _ => {}
        }
        trail.pop();
    }
    let mut trail = Vec::new();
    root.iter().for_each(|(key, node)| descend(Step::Key(key.clone()), node, &mut trail, each));
}

/// The place for a value at `steps`, made as null if it is not there. `None` if another kind of value is in the way.
pub fn entry<'a>(root: &'a mut Object, steps: &[Step]) -> Option<&'a mut Value> {
    fn slot<'a>(object: &'a mut Object, key: &str) -> &'a mut Value {
        let key = child(object, key).map_or(key, |(known, _)| known).to_owned();
        object.entry(key).or_insert(Value::Null)
    }
    let (Step::Key(first), rest) = steps.split_first()? else { return None };
    rest.iter().try_fold(slot(root, first), |node, step| match step {
        Step::Key(key) => {
            if node.is_null() {
                *node = Value::Object(Map::new());
            }
            Some(slot(node.as_object_mut()?, key))
        }
        Step::Index(index) => {
            let entries = array(node)?;
            entries.resize(entries.len().max(index + 1), Value::Null);
            entries.get_mut(*index)
        }
        Step::Run(_) => None,
    })
}

/// `node` as an array, which it becomes if it is null.
pub fn array(node: &mut Value) -> Option<&mut Vec<Value>> {
    if node.is_null() {
        *node = Value::Array(Vec::new());
    }
    node.as_array_mut()
}

/// Puts `value` at `steps`. Headers and fields were checked not to be in each other's way.
pub fn set(root: &mut Object, steps: &[Step], value: Value) {
    if let Some(place) = entry(root, steps) {
        *place = value;
    }
}
