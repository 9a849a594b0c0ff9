//! Where a JSON pointer leads in a file's text.

use jsonc_parser::ast::Value;
use jsonc_parser::common::{Range, Ranged};

/// The last value on a pointer's way that the file has.
pub struct Reached<'n, 't, 's> {
    pub value: &'n Value<'t>,
    /// Of the value, with its key if it has one.
    pub entry: Range,
    /// The steps that lead on from it. None if the pointer names this value.
    pub beyond: &'s [String],
}

/// The file's values with their places, if it is valid.
pub fn tree(text: &str) -> Option<Value<'_>> {
    jsonc_parser::parse_to_ast(text, &Default::default(), &super::syntax()).ok()?.value
}

pub fn steps(pointer: &str) -> Vec<String> {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect()
}

/// Keys are found in any letter case, as templates are read, and the exact one wins.
pub fn descend<'n, 't, 's>(top: &'n Value<'t>, steps: &'s [String]) -> Reached<'n, 't, 's> {
    let mut reached = Reached { value: top, entry: top.range(), beyond: steps };
    while let [step, beyond @ ..] = reached.beyond {
        let inner = match reached.value {
            Value::Object(object) => {
                let alike = || object.properties.iter().find(|entry| entry.name.as_str().eq_ignore_ascii_case(step));
                object.get(step).or_else(alike).map(|entry| (&entry.value, entry.range()))
            }
            Value::Array(array) => {
                step.parse().ok().and_then(|index: usize| array.elements.get(index)).map(|item| (item, item.range()))
            }
            _ => None,
        };
        let Some((value, entry)) = inner else { break };
        reached = Reached { value, entry, beyond };
    }
    reached
}
