//! Turns a design into a template for one sheet. Beside a template's own words, a design has these:
//!
//! | Written | Does |
//! |---|---|
//! | `"@use": "picture"` | Starts from that entry of `parts.json` |
//! | `"@if": "art !long\|short"` | Keeps the element if each word holds, or one of its `\|` parts. See `Slots::holds`. |
//! | `"@for": "rules detail"` | Keeps it if those slots have a column, and shows it on cards that fill one in |
//! | `"@unless": "art"` | Shows it on cards that fill in none of them |
//! | `"@each": "stat"` | Repeats it for each column of the slot, as `@for` that one |
//! | `"@join": "type"` | Makes one line of a Text's `Source` for each column |
//! | `{"?long": 8, "?": 9}` | The first value whose words hold, or none |
//! | `@title`, `@type(\|upper)` | The column's reference, with more inside its braces |
//! | `@stat.label`, `@stat.width` | Its header, the room that it needs, and so on: see `Filler::text` |
//! | `"=Padding": 4` | A length that stays as it is on a smaller card, to keep text from the cut |

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value};

use super::artwork::Ground;
use super::playing;
use super::slots::{Slots, label};
use crate::base::units::SizeMm;

const LENGTHS: [&str; 10] =
    ["X", "Y", "Width", "Height", "Margin", "Padding", "Spacing", "CornerRadius", "Stroke", "Arc"];
/// The least that can be read in print.
const SMALLEST_PT: f64 = 5.0;
/// Parts the pieces of a joined line. No cell is likely to hold it.
const SEPARATOR: &str = "¦";

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"@([a-z]+(?:-[a-z]+)?)(?:\.([a-z]+)|\(([^)]*)\))?").expect("a fixed pattern"));

pub struct Filler<'a> {
    slots: &'a Slots<'a>,
    parts: &'a Value,
    size: SizeMm,
    scale: f64,
    /// The slot that is being repeated, and the column whose turn it is.
    current: Option<(String, usize)>,
    placed: BTreeSet<usize>,
}

impl<'a> Filler<'a> {
    pub fn new(slots: &'a Slots<'a>, parts: &'a Value, size: SizeMm, scale: f64) -> Self {
        Self { slots, parts, size, scale, current: None, placed: BTreeSet::new() }
    }

    pub fn root(&mut self, design: &Value) -> Value {
        self.elements(design).pop().unwrap_or_default()
    }

    /// The columns that some element shows.
    pub fn placed(self) -> BTreeSet<usize> {
        self.placed
    }

    /// What becomes of one element of a design: none, one or several.
    fn elements(&mut self, element: &Value) -> Vec<Value> {
        let fields = self.with_part(element);
        let directive = |name: &str| fields.get(name).and_then(Value::as_str);
        if !self.holds(directive("@if").unwrap_or_default()) {
            return Vec::new();
        }
        if let Some(slot) = directive("@each") {
            let mut repeats = Vec::new();
            for &at in self.slots.all(slot) {
                let outer = self.current.replace((slot.to_owned(), at));
                repeats.extend(self.element(&fields, self.cells(&[at], "!=")));
                self.current = outer;
            }
            return repeats;
        }

        let mut conditions = Vec::new();
        if let Some(slots) = directive("@for").or(directive("@join")) {
            let Some(is_filled) = self.cells(&self.columns_of(slots), "!=") else { return Vec::new() };
            conditions.push(is_filled);
        }
        conditions.extend(directive("@unless").and_then(|slots| self.cells(&self.columns_of(slots), "=")));
        let condition = conditions.into_iter().reduce(|first, second| format!("{first} and {second}"));
        let mut filled = self.element(&fields, condition);
        if let (Some(slot), Some(text)) = (directive("@join"), &mut filled) {
            self.join(text, slot, &fields["Source"]);
        }
        filled.into_iter().collect()
    }

    fn with_part(&self, element: &Value) -> Map<String, Value> {
        let mut fields = element["@use"].as_str().map(|name| self.with_part(&self.parts[name])).unwrap_or_default();
        fields.extend(element.as_object().cloned().unwrap_or_default());
        fields
    }

    /// Nothing for a plain group that has lost all its children, unless it holds a space open.
    fn element(&mut self, fields: &Map<String, Value>, condition: Option<String>) -> Option<Value> {
        let mut filled = Map::new();
        for (key, value) in fields.iter().filter(|(key, _)| !key.starts_with('@')) {
            if let Some(value) = self.value(key, value) {
                filled.insert(key.trim_start_matches('=').to_owned(), value);
            }
        }
        if let Some(condition) = condition {
            let own = filled.get("Condition").and_then(Value::as_str).map(|own| format!(" and ({own})"));
            filled.insert("Condition".into(), format!("{condition}{}", own.unwrap_or_default()).into());
        }
        if filled.contains_key("FontSize") {
            filled.insert("MinFontSize".into(), number(SMALLEST_PT));
        }
        drop_repeated_conditions(&mut filled);
        let is_emptied = fields.contains_key("Children") && !filled.contains_key("Children");
        let is_seen = ["Type", "RelativeWeight"].iter().any(|key| filled.contains_key(*key));
        (!is_emptied || is_seen).then(|| in_reading_order(filled))
    }

    fn value(&mut self, key: &str, value: &Value) -> Option<Value> {
        match value {
            Value::Null => None,
            Value::Object(choices) if choices.keys().all(|words| words.starts_with('?')) => {
                let (_, chosen) = choices.iter().find(|(words, _)| self.holds(&words[1..]))?;
                self.value(key, chosen)
            }
            Value::Object(_) => self.elements(value).pop(),
            Value::Array(items) if items.iter().any(Value::is_object) => {
                let elements: Vec<Value> = items.iter().flat_map(|item| self.elements(item)).collect();
                (!elements.is_empty()).then(|| elements.into())
            }
            Value::Array(items) => Some(items.iter().filter_map(|item| self.value(key, item)).collect()),
            Value::Number(length) => Some(number(self.scaled(key, length.as_f64()?))),
            Value::String(text) if text == "@rank.cases" => playing::rank_cases(self.slots.first("rank")?),
            Value::String(text) => {
                let text = self.text(key, text);
                let weight = text.parse().ok().filter(|_| key == "RelativeWeight");
                Some(weight.map_or(text.into(), number))
            }
            Value::Bool(_) => Some(value.clone()),
        }
    }

    fn scaled(&self, key: &str, value: f64) -> f64 {
        match key {
            "FontSize" => ((value * self.scale * 4.0).round() / 4.0).max(SMALLEST_PT),
            _ if key.starts_with('=') => value * self.scale.max(1.0),
            _ if LENGTHS.contains(&key) => value * self.scale,
            _ => value,
        }
    }

    fn text(&mut self, key: &str, text: &str) -> String {
        let filled = PLACEHOLDER.replace_all(text, |found: &Captures| {
            let slot = &found[1];
            let current = self.current.as_ref().filter(|(repeated, _)| repeated == slot).map(|(_, at)| at);
            let Some(&at) = current.or(self.slots.all(slot).first()) else { return String::new() };
            let column = &self.slots.columns[at];
            match found.get(2).map(|word| word.as_str()) {
                Some("label") => label(column),
                Some("lead") if label(column).is_empty() => String::new(),
                Some("lead") => format!("<b>{}:</b> ", label(column)),
                Some("caps") => label(column).to_uppercase(),
                Some("width") => self.slots.stat_weight(column).to_string(),
                Some("symbols") => self.slots.symbol_condition().unwrap_or_default(),
                Some("pictures") => self.slots.back_picture_condition().unwrap_or_default(),
                Some("ground") => match self.slots.usual_ground() {
                    Some(Ground::Plain(plain)) => format!("#{:02x}{:02x}{:02x}", plain.r, plain.g, plain.b),
                    _ => String::new(),
                },
                _ => {
                    self.placed.extend((key == "Source").then_some(at));
                    with_inside(&column.reference(), found.get(3).map_or("", |more| more.as_str()))
                }
            }
        });
        filled.into_owned()
    }

    /// A Textlist leaves no dot dangling beside a blank cell.
    fn join(&mut self, text: &mut Value, slot: &str, source: &Value) {
        let mut pieces = Vec::new();
        for &at in self.slots.all(slot) {
            let outer = self.current.replace((slot.to_owned(), at));
            pieces.push(self.text("Source", source.as_str().unwrap_or_default()));
            self.current = outer;
        }
        if pieces.len() > 1 {
            text["Type"] = "Textlist".into();
            text["Source"] = pieces.join(SEPARATOR).into();
            text["Separator"] = SEPARATOR.into();
            text["Spacer"] = " · ".into();
            text["MaxPerLine"] = pieces.len().into();
        }
    }

    fn holds(&self, words: &str) -> bool {
        let is_true =
            |fact: &str| if fact == "wide" { self.size.width > self.size.height } else { self.slots.holds(fact) };
        let is_met = |word: &str| word.strip_prefix('!').map_or_else(|| is_true(word), |fact| !is_true(fact));
        words.split_whitespace().all(|word| word.split('|').any(is_met))
    }

    fn columns_of(&self, slots: &str) -> Vec<usize> {
        slots.split(' ').flat_map(|slot| self.slots.all(slot)).copied().collect()
    }

    /// Compares the columns' cells with a blank. A bare reference would not do: `0` is false, but must be printed.
    fn cells(&self, columns: &[usize], operator: &str) -> Option<String> {
        let cells: String = columns.iter().map(|&at| self.slots.columns[at].reference()).collect();
        (!cells.is_empty()).then(|| format!("{cells} {operator} ''"))
    }
}

/// A child need not test again what its parent has.
fn drop_repeated_conditions(element: &mut Map<String, Value>) {
    let Some(condition) = element.get("Condition").cloned() else { return };
    let children = element.get_mut("Children").and_then(Value::as_array_mut).into_iter().flatten();
    for child in children.filter(|child| child["Condition"] == condition).filter_map(Value::as_object_mut) {
        child.shift_remove("Condition");
    }
}

/// What an element is comes before how it looks.
fn in_reading_order(element: Map<String, Value>) -> Value {
    const FIRST: [&str; 4] = ["Name", "Type", "Condition", "Source"];
    let mut fields: Vec<(String, Value)> = element.into_iter().collect();
    fields.sort_by_key(|(key, _)| FIRST.iter().position(|first| first == key).unwrap_or(FIRST.len()));
    fields.into_iter().collect()
}

/// `{{Type|upper}}` from `{{Type}}` and `|upper`.
pub fn with_inside(reference: &str, more: &str) -> String {
    format!("{}{more}}}}}", reference.strip_suffix("}}").unwrap_or(reference))
}

/// To two places, and without a point if it is whole.
pub fn number(value: f64) -> Value {
    let rounded = (value * 100.0).round() / 100.0;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}
