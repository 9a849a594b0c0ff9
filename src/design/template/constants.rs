//! A deck's constants. They are put in before anything else is read.

use indexmap::IndexMap;
use serde_json::Value;

use super::reference::bracketed;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::base::json;
use crate::base::limits::{Limits, within};

#[derive(Clone, Debug, Default)]
pub struct Constants {
    /// By name in lower case, with the name as typed.
    values: IndexMap<String, (String, Value)>,
}

impl Constants {
    /// Adds or overrides one.
    pub fn set(&mut self, name: &str, value: Value) {
        self.values.insert(name.trim().to_lowercase(), (name.to_owned(), value));
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(&name.to_lowercase()).map(|(_, value)| value)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.values().map(|(name, _)| name.as_str())
    }

    /// The constant itself where a value is nothing but its name, so that a constant can be a list or an object.
    pub fn whole<'a>(&'a self, mut value: &'a Value) -> &'a Value {
        for _ in 0..self.values.len() {
            let alone = value.as_str().and_then(|text| bracketed(text, 2).filter(|(_, length)| *length == text.len()));
            match alone.and_then(|(name, _)| self.get(name)) {
                Some(constant) => value = constant,
                None => break,
            }
        }
        value
    }

    /// `text` with every constant put in. A `[[Name]]` that is no constant stays.
    pub fn expand(&self, text: &str, limits: &Limits) -> Result<String, Diagnostic> {
        let mut expanded = String::new();
        self.expand_into(text, &mut expanded, &mut Vec::new(), &mut 0, limits)?;
        Ok(expanded)
    }

    fn expand_into(
        &self,
        mut text: &str,
        out: &mut String,
        within_names: &mut Vec<String>,
        steps: &mut u64,
        limits: &Limits,
    ) -> Result<(), Diagnostic> {
        while let Some(start) = text.find("[[") {
            out.push_str(&text[..start]);
            text = &text[start..];
            let found = bracketed(text, 2).and_then(|(name, length)| Some((name, length, self.get(name)?)));
            let Some((name, length, value)) = found else {
                let kept = bracketed(text, 3).map_or(1, |(_, length)| length);
                out.push_str(&text[..kept]);
                text = &text[kept..];
                continue;
            };
            if within_names.iter().any(|outer| outer.eq_ignore_ascii_case(name)) {
                return Err(cycle(name));
            }
            within_names.push(name.to_owned());
            *steps += 1;
            within(within_names.len() as u64, "nesting", limits.nesting, "constants inside each other")?;
            within(*steps + out.len() as u64, "face_text_bytes", limits.face_text_bytes, "bytes of text")?;
            let inner = spelt(value, " ").ok_or_else(|| {
                Diagnostic::new(Code::ValueInvalid, format!("The constant {} is an object, not text.", quoted(name)))
            })?;
            self.expand_into(&inner, out, within_names, steps, limits)?;
            within_names.pop();
            text = &text[length..];
        }
        out.push_str(text);
        Ok(())
    }

    /// Puts the constants into every text of a setting, which can hold no other reference.
    pub fn fill(&self, value: &mut Value, pointer: &Pointer, limits: &Limits, faults: &mut Diagnostics) {
        let whole = self.whole(value);
        if !std::ptr::eq(whole, value) {
            let Some(text) = whole.as_str() else { return *value = whole.clone() };
            *value = text.into();
        }
        match value {
            Value::String(text) => match self.expand(text, limits) {
                Ok(expanded) => {
                    let left = expanded.match_indices("[[").find_map(|(at, _)| bracketed(&expanded[at..], 2));
                    faults.extend(left.map(|(name, _)| unknown_name(name, self.names()).at(pointer)));
                    *text = expanded;
                }
                Err(fault) => faults.push(fault.at(pointer)),
            },
            Value::Array(entries) => {
                entries
                    .iter_mut()
                    .enumerate()
                    .for_each(|(at, entry)| self.fill(entry, &pointer.join(at), limits, faults));
            }
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(key, field)| self.fill(field, &pointer.join(key), limits, faults));
            }
            _ => {}
        }
    }
}

/// A scalar's text, or that of a list's entries with `separator` between them.
pub fn spelt(value: &Value, separator: &str) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::Array(entries) => {
            Some(entries.iter().map(|entry| spelt(entry, separator)).collect::<Option<Vec<_>>>()?.join(separator))
        }
        scalar => json::scalar_text(scalar),
    }
}

pub fn unknown_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    Diagnostic::new(Code::NameUnknown, format!("{} is neither a constant nor a property here.", quoted(name)))
        .hint(format!("Add it to Constants. A column is written {{{{{name}}}}}."))
        .correct(name, known)
}

pub fn cycle(name: &str) -> Diagnostic {
    Diagnostic::new(Code::ReferenceCycle, format!("{} depends on itself.", quoted(name)))
        .hint("Give one of the names in the circle a value of its own.")
}
