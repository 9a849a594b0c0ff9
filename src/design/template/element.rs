//! An element of a template, with its references parsed.

use regex::{Regex, RegexBuilder};
use serde_json::{Map, Value};

use super::choices::Kind;
use super::condition::Condition;
use super::constants::{Constants, spelt};
use super::properties::{self as props, definitions};
use super::reference::Pattern;
use super::table_values::rows_as_text;
use super::values::FromText;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::base::json::{self, wrong_kind};
use crate::base::limits::{self, Limits};

/// The keys that hold structure rather than a value.
pub const STRUCTURE: [&str; 4] = ["Children", "Cases", "Lookups", "Params"];

#[derive(Clone, Debug, Default)]
pub struct Element {
    pub pointer: Pointer,
    pub properties: Vec<Property>,
    /// The first whose condition holds overrides the properties, and the children if it has any.
    pub cases: Vec<Element>,
    pub children: Vec<Element>,
    /// It has a list of children, which may be empty.
    pub lists_children: bool,
    /// A component's further inputs, with their defaults.
    pub params: Vec<Property>,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    pub pointer: Pointer,
    pub value: Expression,
}

#[derive(Clone, Debug)]
pub enum Expression {
    Text(Pattern),
    Condition(Condition),
    Match {
        source: Pattern,
        regex: Regex,
    },
    /// Each colour, with its replacement.
    Colors(Vec<[Pattern; 2]>),
}

impl Element {
    /// An element that is nothing but the instance of a component.
    pub fn instance(component: &str, pointer: &Pointer) -> Self {
        let value = Expression::Text(Pattern::text(component));
        let properties = vec![Property { name: props::TYPE.name.to_owned(), pointer: pointer.clone(), value }];
        Self { pointer: pointer.clone(), properties, ..Self::default() }
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        named(&self.properties, name)
    }

    /// The text of a property that holds no reference.
    pub fn literal(&self, name: &str) -> Option<&str> {
        self.property(name)?.literal()
    }

    /// Calls `see` with every property of this element and of all inside it.
    pub fn walk<'a>(&'a self, see: &mut impl FnMut(&'a Property)) {
        self.properties.iter().chain(&self.params).for_each(&mut *see);
        self.cases.iter().chain(&self.children).for_each(|inner| inner.walk(see));
    }
}

pub fn named<'a>(properties: &'a [Property], name: &str) -> Option<&'a Property> {
    properties.iter().find(|property| property.name.eq_ignore_ascii_case(name))
}

pub fn regular_expression(typed: &str) -> Result<Regex, Diagnostic> {
    RegexBuilder::new(typed).size_limit(1 << 21).build().map_err(|error| {
        let cause = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
        Diagnostic::new(Code::ValueInvalid, format!("{} is not a regular expression: {cause}.", quoted(typed)))
            .hint("Write a backslash twice in JSON. Look-around and back-references are not available.")
    })
}

impl Property {
    pub fn literal(&self) -> Option<&str> {
        if let Expression::Text(pattern) = &self.value { pattern.literal() } else { None }
    }

    pub fn patterns(&self) -> Vec<&Pattern> {
        match &self.value {
            Expression::Text(pattern) | Expression::Match { source: pattern, .. } => vec![pattern],
            Expression::Condition(condition) => condition.patterns(),
            Expression::Colors(pairs) => pairs.iter().flatten().collect(),
        }
    }
}

/// Turns JSON into elements. Whether their keys and values make sense is checked once all components are known.
pub struct Reader<'a> {
    pub constants: &'a Constants,
    pub limits: &'a Limits,
    /// Each `Lookups` that was met.
    pub lookups: Vec<(Value, Pointer)>,
    pub faults: &'a mut Diagnostics,
    /// Elements read so far. A constant that holds elements can multiply them.
    pub count: u64,
    /// `Table` is the built-in type, as no component has that name.
    pub has_tables: bool,
}

impl Reader<'_> {
    /// A list stands for a group of its entries.
    pub fn element(&mut self, value: &Value, pointer: &Pointer, depth: u64) -> Element {
        let mut element = Element { pointer: pointer.clone(), ..Element::default() };
        self.count += 1;
        match self.constants.whole(value) {
            _ if self.count > self.limits.face_elements => {
                let limit = limits::exceeded("face_elements", self.limits.face_elements, "elements in a template");
                self.faults.extend((self.count == self.limits.face_elements + 1).then(|| limit.in_file(&pointer.file)));
            }
            _ if depth > self.limits.nesting => {
                self.faults
                    .push(limits::exceeded("nesting", self.limits.nesting, "elements inside each other").at(pointer));
                // Nothing more is read, as it could be as deep many times over.
                self.count = u64::MAX / 2;
            }
            Value::Object(fields) => {
                self.fields(
                    &mut element,
                    fields.iter().map(|(key, value)| (key.as_str(), value, pointer.join(key))),
                    depth,
                );
            }
            Value::Array(_) => {
                element.children = self.elements(value, pointer, depth);
                element.lists_children = true;
            }
            other => self.faults.push(wrong_kind(other, "an element, such as {\"Type\": \"Text\"}").at(pointer)),
        }
        element
    }

    pub fn fields<'v>(
        &mut self,
        element: &mut Element,
        fields: impl Iterator<Item = (&'v str, &'v Value, Pointer)>,
        depth: u64,
    ) {
        let fields: Vec<_> = fields.collect();
        let field = |name: &str| fields.iter().find(|(key, ..)| key.eq_ignore_ascii_case(name));
        let raw = field(props::RAW_TEXT.name).and_then(|(_, value, _)| spelt(self.constants.whole(value), " "));
        let raw_flag = raw.as_deref().map(|text| bool::from_text(text, Default::default()));
        let typed = field(props::TYPE.name).and_then(|(_, value, _)| value.as_str());
        let is_table = self.has_tables && typed.and_then(Kind::named) == Some(Kind::Table);
        for (place, (key, value, pointer)) in fields.iter().enumerate() {
            let is = |name: &str| key.eq_ignore_ascii_case(name);
            let as_typed = |name: &str, text: String| Property {
                name: name.into(),
                pointer: pointer.clone(),
                value: Expression::Text(Pattern::text(text)),
            };
            if fields[..place.min(256)].iter().any(|(earlier, ..)| is(earlier)) {
                self.faults.push(json::repeated_key(key).at(pointer));
            } else if is("Children") {
                element.children = self.elements(value, pointer, depth);
                element.lists_children = true;
            } else if is("Cases") {
                element.cases = self.elements(value, pointer, depth);
            } else if is("Lookups") {
                self.lookups.push((Value::clone(value), pointer.clone()));
            } else if is("Params") {
                let params = self.object(value, pointer, "names with their defaults").cloned().unwrap_or_default();
                element.params =
                    params.iter().filter_map(|(name, value)| self.property(name, value, pointer.join(name))).collect();
            } else if is(props::SOURCE.name) && matches!(raw_flag, Some(Ok(true))) {
                element.properties.extend(spelt(value, " ").map(|text| as_typed(props::SOURCE.name, text)));
            } else if is(props::RAW_TEXT.name)
                && matches!(raw_flag, Some(Err(_)))
                && field(props::SOURCE.name).is_none()
            {
                // `RawText` may also hold the text itself.
                let text = spelt(value, " ").unwrap_or_default();
                element
                    .properties
                    .extend([as_typed(props::RAW_TEXT.name, "true".into()), as_typed(props::SOURCE.name, text)]);
            } else if is(props::SOURCE.name)
                && is_table
                && let Some(text) = self.constants.whole(value).as_array().and_then(|rows| rows_as_text(rows))
            {
                element.properties.extend(self.property(key, &text.into(), pointer.clone()));
            } else {
                element.properties.extend(self.property(key, value, pointer.clone()));
            }
        }
    }

    fn elements(&mut self, value: &Value, pointer: &Pointer, depth: u64) -> Vec<Element> {
        match self.constants.whole(value) {
            Value::Array(entries) => entries
                .iter()
                .enumerate()
                .map(|(at, entry)| self.element(entry, &pointer.join(at), depth + 1))
                .collect(),
            other => {
                self.faults.push(wrong_kind(other, "a list in [ ]").at(pointer));
                Vec::new()
            }
        }
    }

    pub fn property(&mut self, key: &str, value: &Value, pointer: Pointer) -> Option<Property> {
        let name = definitions(key).next().map_or(key, |definition| definition.name);
        let value = self.constants.whole(value);
        let expression = match name {
            "Pattern" => self.matcher(value, &pointer)?,
            "Recolor" => {
                let map = self.object(value, &pointer, "colours with their replacements")?;
                let pair = |(from, to): (&String, &Value)| {
                    let pointer = pointer.join(from);
                    Some([self.pattern(&from.as_str().into(), " ", &pointer)?, self.pattern(to, " ", &pointer)?])
                };
                Expression::Colors(map.iter().filter_map(pair).collect())
            }
            "Condition" | "NotCondition" => {
                let text = self.text(value, " ", &pointer)?;
                let parsed = Condition::parse(&text, self.constants, self.limits);
                Expression::Condition(self.faults.keep(parsed.map_err(|fault| fault.at(&pointer)))?)
            }
            _ => Expression::Text(self.pattern(value, if name == props::SOURCE.name { "," } else { " " }, &pointer)?),
        };
        Some(Property { name: name.to_owned(), pointer, value: expression })
    }

    fn matcher(&mut self, value: &Value, pointer: &Pointer) -> Option<Expression> {
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "PascalCase")]
        struct Matcher {
            source: String,
            regex: String,
        }
        let matcher: Matcher = self.faults.keep(json::read(value.clone(), pointer))?;
        let regex = self.constants.expand(&matcher.regex, self.limits).and_then(|regex| regular_expression(&regex));
        let regex = self.faults.keep(regex.map_err(|fault| fault.at(&pointer.join("Regex"))))?;
        Some(Expression::Match { source: self.pattern(&matcher.source.into(), " ", &pointer.join("Source"))?, regex })
    }

    fn pattern(&mut self, value: &Value, separator: &str, pointer: &Pointer) -> Option<Pattern> {
        let text = self.text(value, separator, pointer)?;
        self.faults.keep(Pattern::parse(&text, self.constants, self.limits).map_err(|fault| fault.at(pointer)))
    }

    fn text(&mut self, value: &Value, separator: &str, pointer: &Pointer) -> Option<String> {
        self.faults.keep(spelt(value, separator).ok_or_else(|| wrong_kind(value, "text or a number").at(pointer)))
    }

    fn object<'v>(&mut self, value: &'v Value, pointer: &Pointer, of: &str) -> Option<&'v Map<String, Value>> {
        self.faults.keep(value.as_object().ok_or_else(|| wrong_kind(value, &format!("an object of {of}")).at(pointer)))
    }
}
