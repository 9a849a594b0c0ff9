//! `Fields`: properties that are declared with a type and a default.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::path::{Step, fold, path_text, property_steps};
use super::{scalar, tree};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, listing, quoted};
use crate::base::json::{repeated_key, scalar_text, unknown_key};
use crate::data::items::item::standard_type;
use crate::data::sheet::DecimalStyle;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// The property, which is read from the column of that name, with or without a $.
    pub name: String,
    #[serde(rename = "type")]
    pub kind: FieldType,
    /// The value where the cell is blank or "-".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    /// What an enum can be.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// A note on what the field is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub purpose: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FieldType {
    Text,
    Multiline,
    Number,
    Boolean,
    Enum,
}

impl Field {
    pub fn read(&self, text: &str, decimals: DecimalStyle) -> Result<Value, Diagnostic> {
        let invalid = |what: &str| {
            Diagnostic::new(Code::ValueInvalid, format!("{} {what} {}.", quoted(text), quoted(&self.name)))
        };
        match self.kind {
            FieldType::Text if text.contains('\n') => {
                Err(invalid("has several lines, which is too many for").hint("Give the field the type \"multiline\"."))
            }
            FieldType::Text | FieldType::Multiline => Ok(text.into()),
            FieldType::Number => scalar::number(text, decimals),
            FieldType::Boolean => scalar::boolean(text),
            FieldType::Enum => {
                let lower = text.to_lowercase();
                let exact = self.values.iter().find(|value| *value == text);
                let found = exact.or_else(|| self.values.iter().find(|value| value.to_lowercase() == lower));
                found
                    .map(|value| value.as_str().into())
                    .ok_or_else(|| invalid("is not a value of").hint(format!("Choose from {}.", listing(&self.values))))
            }
        }
    }

    fn read_json(&self, value: &Value) -> Result<Value, Diagnostic> {
        let text = scalar_text(value).ok_or_else(|| {
            Diagnostic::new(Code::ValueInvalid, format!("{} takes a single value.", quoted(&self.name)))
                .hint("Write text, a number, true or false.")
        })?;
        self.read(&text, DecimalStyle::Point)
    }
}

/// A field that was checked. Its name is spelled as its key in `properties`.
#[derive(Clone, Debug)]
pub struct Declared {
    pub field: Field,
    pub steps: Vec<Step>,
    /// The folded path.
    pub label: String,
}

impl Declared {
    fn new(typed: &Field, pointer: &Pointer) -> Result<Self, Diagnostic> {
        let invalid = |message, hint| Diagnostic::new(Code::ValueInvalid, message).hint(hint);
        let steps = property_steps(typed.name.trim().trim_start_matches('$'));
        let mut field = Field { name: path_text(&steps), ..typed.clone() };
        if field.name.is_empty() || steps.iter().any(|step| !matches!(step, Step::Key(_))) {
            let fault = invalid("This cannot be the name of a field.", "Write a name such as cost or price.gold.");
            return Err(fault.at(&pointer.join("name")));
        }
        if (field.kind == FieldType::Enum) == field.values.is_empty() {
            let fault =
                invalid("An enum needs \"values\", and no other type takes them.", "Change the type or the values.");
            return Err(fault.at(pointer));
        }
        let default = typed.default.as_ref().map(|default| field.read_json(default)).transpose();
        field.default = default.map_err(|fault| fault.at(&pointer.join("default")))?;
        Ok(Self { label: fold(&field.name), field, steps })
    }
}

/// The fields of each type.
#[derive(Clone, Debug, Default)]
pub struct Fields(IndexMap<String, Vec<Declared>>);

impl Fields {
    pub fn new(typed: &IndexMap<String, Vec<Field>>, pointer: &Pointer, faults: &mut Diagnostics) -> Self {
        let mut fields = Self::default();
        for (kind, list) in typed {
            let known = fields.0.entry(kind.trim().to_lowercase()).or_default();
            for (index, field) in list.iter().enumerate() {
                let pointer = pointer.join(kind).join(index);
                let Some(new) = faults.keep(Declared::new(field, &pointer)) else { continue };
                let holds = |outer: &Declared, inner: &Declared| {
                    inner.label.strip_prefix(&outer.label).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                };
                if known.iter().any(|old| holds(old, &new) || holds(&new, old)) {
                    faults.push(repeated_key(&field.name).at(&pointer));
                } else {
                    known.push(new);
                }
            }
        }
        fields
    }

    /// An alias has the fields of its standard type unless it has its own.
    pub fn of(&self, kind: &str) -> &[Declared] {
        self.0.get(kind).or_else(|| self.0.get(standard_type(kind))).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, kind: &str, label: &str) -> Option<&Declared> {
        self.of(kind).iter().find(|declared| declared.label == label)
    }

    /// Those of all types but `deck` and `group`.
    pub fn of_items(&self) -> impl Iterator<Item = &Declared> {
        self.0.iter().filter(|(kind, _)| !["deck", "group"].contains(&kind.as_str())).flat_map(|(_, list)| list)
    }

    /// Adds the fields of another deck that are not among these.
    pub fn merge(&mut self, other: &Self) {
        for (kind, list) in &other.0 {
            let new: Vec<_> =
                list.iter().filter(|declared| self.get(kind, &declared.label).is_none()).cloned().collect();
            let inherited = self.of(kind).to_vec();
            self.0.entry(kind.clone()).or_insert(inherited).extend(new);
        }
    }

    pub fn definitions(&self) -> IndexMap<String, Vec<Field>> {
        let fields = |list: &[Declared]| list.iter().map(|declared| declared.field.clone()).collect();
        self.0.iter().map(|(kind, list)| (kind.clone(), fields(list))).collect()
    }

    pub fn defaults(&self, kind: &str) -> Map<String, Value> {
        let mut values = Map::new();
        for Declared { field, steps, .. } in self.of(kind) {
            field.default.iter().for_each(|default| tree::set(&mut values, steps, default.clone()));
        }
        values
    }

    /// The declared ones of `values` that differ from their defaults.
    pub fn overrides(&self, kind: &str, values: &Map<String, Value>) -> Map<String, Value> {
        let mut sparse = Map::new();
        for Declared { field, steps, .. } in self.of(kind) {
            let differing = tree::get(values, steps).filter(|&value| Some(value) != field.default.as_ref());
            differing.into_iter().for_each(|value| tree::set(&mut sparse, steps, value.clone()));
        }
        sparse
    }

    /// The full values of a deck or a group, from its `GameData`.
    pub fn read_game_data(
        &self,
        kind: &str,
        typed: &IndexMap<String, Value>,
        pointer: &Pointer,
        faults: &mut Diagnostics,
    ) -> Map<String, Value> {
        let mut values = self.defaults(kind);
        for (name, value) in typed {
            let read = match self.get(kind, &fold(name)) {
                Some(declared) => {
                    declared.field.read_json(value).map(|read| tree::set(&mut values, &declared.steps, read))
                }
                None => Err(unknown_key(name, [""; 0])
                    .hint(format!("Declare it in Fields, under the type \"{kind}\"."))
                    .suggest(name, self.of(kind).iter().map(|declared| &declared.field.name))),
            };
            faults.keep(read.map_err(|fault| fault.at(&pointer.join(name))));
        }
        values
    }
}
