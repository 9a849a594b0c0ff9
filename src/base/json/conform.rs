//! Brings a value into the spelling that a type's JSON Schema has, and reports all that does not fit it.

use serde_json::{Map, Value};

use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};

/// `schema` is `root` or a part of it.
pub fn conform(value: &mut Value, schema: &Value, root: &Value, pointer: &Pointer) -> Diagnostics {
    let mut walk = Walk { root, faults: Diagnostics::default() };
    walk.value(value, schema, pointer);
    walk.faults
}

struct Walk<'a> {
    root: &'a Value,
    faults: Diagnostics,
}

impl<'a> Walk<'a> {
    /// The plain schemas that `schema` allows, with references followed and unions opened.
    fn forms(&self, schema: &'a Value) -> Vec<&'a Value> {
        if let Some(target) = schema["$ref"].as_str().and_then(|link| self.root.pointer(&link[1..])) {
            return self.forms(target);
        }
        match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            Some(union) => union.iter().flat_map(|member| self.forms(member)).collect(),
            None => vec![schema],
        }
    }

    fn value(&mut self, value: &mut Value, schema: &'a Value, pointer: &Pointer) {
        let forms = self.forms(schema);
        if !forms.iter().any(|form| allows(form, value)) {
            let fitting = converted(value).find(|other| forms.iter().any(|form| allows(form, other)));
            match fitting {
                Some(other) => *value = other,
                None => return self.faults.push(wrong_type(value, &forms).at(pointer)),
            }
        }
        let fitting: Vec<&Value> = forms.into_iter().filter(|form| allows(form, value)).collect();
        match value {
            Value::String(text) => self.word(text, &fitting, pointer),
            Value::Array(entries) => {
                for (index, entry) in entries.iter_mut().enumerate() {
                    let inner = fitting[0]["prefixItems"].get(index).unwrap_or(&fitting[0]["items"]);
                    self.value(entry, inner, &pointer.join(index));
                }
            }
            Value::Object(_) if fitting.len() > 1 => self.best_form(value, &fitting, pointer),
            Value::Object(object) => self.object(object, fitting[0], pointer),
            _ => {}
        }
    }

    fn word(&mut self, text: &mut String, forms: &[&Value], pointer: &Pointer) {
        let known: Vec<&str> = forms.iter().flat_map(|form| words(form)).collect();
        if let Some(word) = known.iter().find(|word| word.eq_ignore_ascii_case(text.trim())) {
            *text = (*word).to_owned();
        } else if forms.iter().all(|form| words(form).next().is_some()) {
            let fault = Diagnostic::new(Code::ValueInvalid, format!("{} is not a value that fits here.", quoted(text)));
            self.faults.push(fault.suggest(text, known).at(pointer));
        }
    }

    /// Of several object forms, takes the one with the fewest faults. A form whose tag differs is taken last.
    fn best_form(&mut self, value: &mut Value, forms: &[&'a Value], pointer: &Pointer) {
        let tag_differs = |form: &Value| {
            let mut fields = form["properties"].as_object().into_iter().flatten();
            fields.any(|(key, field)| match (field["const"].as_str(), value[key].as_str()) {
                (Some(tag), Some(typed)) => !tag.eq_ignore_ascii_case(typed),
                _ => false,
            })
        };
        let tagged_alike: Vec<&Value> = forms.iter().copied().filter(|form| !tag_differs(form)).collect();
        let tries = if tagged_alike.is_empty() { forms } else { &tagged_alike }.iter().map(|form| {
            let mut copy = value.clone();
            let mut walk = Walk { root: self.root, faults: Diagnostics::default() };
            walk.value(&mut copy, form, pointer);
            (copy, walk.faults)
        });
        if let Some((best, faults)) = tries.min_by_key(|(_, faults)| faults.len()) {
            *value = best;
            self.faults.extend(faults);
        }
    }

    fn object(&mut self, object: &mut Map<String, Value>, form: &'a Value, pointer: &Pointer) {
        let fields = form["properties"].as_object();
        for (typed, mut value) in std::mem::take(object) {
            let place = pointer.join(&typed);
            let (key, schema) = match fields.and_then(|fields| super::get(fields, &typed)) {
                Some((key, schema)) => (key.clone(), schema),
                None if fields.is_some() && !is_open(form) => {
                    self.faults.push(unknown_key(&typed, fields.into_iter().flat_map(Map::keys)).at(&place));
                    continue;
                }
                None => (typed, &form["additionalProperties"]),
            };
            self.value(&mut value, schema, &place);
            if object.insert(key.clone(), value).is_some() {
                self.faults.push(repeated_key(&key).at(&place));
            }
        }
        for key in form["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            if !object.contains_key(key) {
                let fault = Diagnostic::new(Code::KeyMissing, format!("\"{key}\" is needed here."));
                self.faults.push(fault.hint(format!("Add \"{key}\".")).at(pointer));
            }
        }
    }
}

pub fn unknown_key<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Diagnostic {
    Diagnostic::new(Code::KeyUnknown, format!("{} is not a key that is known here.", quoted(typed)))
        .suggest(typed, known)
}

pub fn repeated_key(key: &str) -> Diagnostic {
    Diagnostic::new(Code::KeyRepeated, format!("{} is given twice.", quoted(key))).hint("Remove one of them.")
}

fn is_open(form: &Value) -> bool {
    form["additionalProperties"].is_object() || form["additionalProperties"] == true
}

fn words(form: &Value) -> impl Iterator<Item = &str> {
    form["enum"].as_array().into_iter().flatten().chain([&form["const"]]).filter_map(Value::as_str)
}

fn types(form: &Value) -> impl Iterator<Item = &str> {
    form["type"].as_array().into_iter().flatten().chain([&form["type"]]).filter_map(Value::as_str)
}

fn allows(form: &Value, value: &Value) -> bool {
    let fits = |name| match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    };
    types(form).next().is_none() || types(form).any(fits)
}

/// The other types that a scalar can stand for, as `"300"` and `300.0` do for 300.
fn converted(value: &Value) -> impl Iterator<Item = Value> {
    let unquoted = value.as_str().and_then(|text| text.trim().to_lowercase().parse::<Value>().ok());
    let whole = value.as_f64().filter(|number| number.fract() == 0.0).map(|number| Value::from(number as i64));
    let scalar = |other: &Value| other.is_number() || other.is_boolean();
    unquoted.filter(scalar).into_iter().chain(whole).chain(super::scalar_text(value).map(Value::from))
}

fn wrong_type(value: &Value, forms: &[&Value]) -> Diagnostic {
    let mut wanted: Vec<&str> = Vec::new();
    for name in forms.iter().flat_map(|form| types(form)) {
        let plain = match name {
            "boolean" => "true or false",
            "integer" => "a whole number",
            "number" => "a number",
            "string" => "text in quotes",
            "array" => "a list in [ ]",
            "object" => "an object in { }",
            _ => continue,
        };
        if !wanted.contains(&plain) {
            wanted.push(plain);
        }
    }
    wrong_kind(value, &wanted.join(", or "))
}

pub fn wrong_kind(value: &Value, wanted: &str) -> Diagnostic {
    let typed = quoted(&super::scalar_text(value).unwrap_or_else(|| value.to_string()));
    Diagnostic::new(Code::ValueInvalid, format!("{typed} is the wrong kind of value here."))
        .hint(format!("Write {wanted}."))
}
