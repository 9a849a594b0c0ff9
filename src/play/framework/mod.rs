//! A Framework: a kind of element, with its attributes, its derived values, its actions and its Frames.

mod action;
mod file;

use indexmap::IndexMap;

pub use self::action::{Action, Input, LogBinding};
pub(super) use self::file::FrameworkFile;
pub use self::file::{Audience, InputKind, Targets};
use super::expression::{self, Expression, Variables};
use super::frame::Frame;
use super::value::{Kind, Scalar, Values};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, listing, quoted};

/// Of attributes with derived values, of actions, and of one action's inputs with its requirements and settings.
const MOST_NAMES: usize = 500;

#[derive(Debug)]
pub struct Framework {
    pub id: String,
    pub children: Vec<String>,
    /// Each attribute with its starting value, which also tells its kind.
    pub defaults: Values,
    /// Each after those that it reads.
    derived: Vec<(String, Expression)>,
    /// A value of the right kind for each attribute and derived value, to try expressions on.
    samples: Values,
    pub actions: IndexMap<String, Action>,
    pub frames: IndexMap<String, Frame>,
}

impl Framework {
    /// The attributes and derived values. Actions and Frames follow when those of every Framework are known.
    pub(super) fn new(file: &FrameworkFile, pointer: &Pointer, faults: &mut Diagnostics) -> Result<Self, Diagnostic> {
        check_count(file.attributes.len() + file.derived.len(), pointer)?;
        check_count(file.actions.len(), &pointer.join("actions"))?;
        let mut defaults = Values::new();
        for (name, attribute) in &file.attributes {
            let place = pointer.join("attributes").join(name);
            faults.keep(check_name(name, &defaults, &place));
            let default = attribute.default.clone().and_then(|default| {
                faults.keep(
                    unquoted(default, attribute.kind)
                        .fit(attribute.kind, name)
                        .map_err(|fault| fault.at(&place.join("default"))),
                )
            });
            defaults.insert(name.clone(), default.unwrap_or(attribute.kind.blank()));
        }
        let mut framework = Self {
            id: file.id.clone(),
            children: file.children.clone(),
            samples: defaults.iter().map(|(name, default)| (name.clone(), sample(default.kind()))).collect(),
            defaults,
            derived: Vec::new(),
            actions: IndexMap::new(),
            frames: IndexMap::new(),
        };
        framework.derive(&file.derived, &pointer.join("derived"), faults);
        Ok(framework)
    }

    fn derive(&mut self, derived: &IndexMap<String, String>, pointer: &Pointer, faults: &mut Diagnostics) {
        let reads = |text| expression::words(text).map(|word| word.name).filter(|name| derived.contains_key(*name));
        let mut waiting: Vec<(&String, Vec<&str>)> =
            derived.iter().map(|(name, text)| (name, reads(text).collect())).collect();
        let mut variables = Variables::of(&self.samples);
        while let Some(next) =
            waiting.iter().position(|(_, reads)| reads.iter().all(|name| self.kind_of(name).is_some()))
        {
            let (name, _) = waiting.remove(next);
            let place = pointer.join(name);
            faults.keep(check_name(name, &self.samples, &place));
            let (expression, kind) = faults.keep(Expression::compile(&derived[name], &mut variables, &place)).unzip();
            self.derived.extend(expression.map(|expression| (name.clone(), expression)));
            let value = sample(kind.flatten().unwrap_or(Kind::Number));
            variables.add(name, &value);
            self.samples.insert(name.clone(), value);
        }
        let names: Vec<&String> = waiting.iter().map(|(name, _)| *name).collect();
        if let Some(first) = names.first() {
            let message = format!("Working out {} would never end, since it leads back to itself.", listing(&names));
            let fault = Diagnostic::new(Code::ExpressionInvalid, message).hint("Base one of them on attributes alone.");
            faults.push(fault.at(&pointer.join(first)));
        }
        self.samples.extend(names.into_iter().map(|name| (name.clone(), sample(Kind::Number))));
    }

    /// The kind of an attribute or a derived value.
    pub(super) fn kind_of(&self, name: &str) -> Option<Kind> {
        self.samples.get(name).map(Scalar::kind)
    }

    /// The names of the attributes and derived values.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.samples.keys().map(String::as_str)
    }

    /// The kind of an attribute that can be written.
    pub(super) fn writable(&self, name: &str) -> Result<Kind, Diagnostic> {
        self.defaults.get(name).map(Scalar::kind).ok_or_else(|| {
            let message = format!("The Framework {} has no attribute {}.", quoted(&self.id), quoted(name));
            let fault = Diagnostic::new(Code::AttributeUnknown, message);
            match self.kind_of(name) {
                Some(_) => fault.hint("It is a derived value: set the attributes that it is derived from."),
                None => fault.suggest(name, self.defaults.keys()),
            }
        })
    }

    /// An element's attributes, followed by its derived values.
    pub fn values(&self, stored: &Values) -> Result<Values, Diagnostic> {
        let current = |(name, default): (&String, &Scalar)| (name.clone(), stored.get(name).unwrap_or(default).clone());
        let mut values: Values = self.defaults.iter().map(current).collect();
        let mut variables = Variables::of(&values);
        for (name, expression) in &self.derived {
            let value = expression.evaluate(&mut variables, None, name)?;
            variables.add(name, &value);
            values.insert(name.clone(), value);
        }
        Ok(values)
    }
}

/// As in the project's other JSON files, a number or a boolean may be in quotes.
fn unquoted(default: Scalar, kind: Kind) -> Scalar {
    match &default {
        Scalar::Text(text) if kind != Kind::String => serde_json::from_str(&text.to_lowercase()).unwrap_or(default),
        _ => default,
    }
}

fn sample(kind: Kind) -> Scalar {
    if kind == Kind::Number { Scalar::Whole(1) } else { kind.blank() }
}

fn check_name(name: &str, taken: &Values, place: &Pointer) -> Result<(), Diagnostic> {
    let (why, hint) = match (expression::is_name(name), taken.contains_key(name)) {
        (true, false) => return Ok(()),
        (true, true) => ("is the name of an attribute or a derived value already", "Rename one of the two."),
        (false, _) => (
            "cannot be used in an expression",
            "Start with a letter, go on with letters, digits and _, and avoid reserved words such as \"if\" and \"new\".",
        ),
    };
    Err(Diagnostic::new(Code::NameInvalid, format!("{} {why}.", quoted(name))).hint(hint).at(place))
}

fn check_count(count: usize, pointer: &Pointer) -> Result<(), Diagnostic> {
    if count <= MOST_NAMES {
        return Ok(());
    }
    let message = format!("There are more than {MOST_NAMES} entries here.");
    Err(Diagnostic::new(Code::LimitExceeded, message).hint("Split them up.").at(pointer))
}
