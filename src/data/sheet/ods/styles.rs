//! The styles of an ODS, as far as they say what is bold, what is hidden and how large a row is.

use std::collections::{HashMap, HashSet};

use crate::base::formatting::Format;
use crate::data::sheet::xml::Element;

/// A style may be its own ancestor in a damaged file.
const MOST_ANCESTORS: usize = 16;

/// The settings of a picture's style, each with the value at which it changes nothing.
const PLAIN_PICTURE: [(&str, &str); 5] = [
    ("mirror", "none"),
    ("color-mode", "standard"),
    ("color-inversion", "false"),
    ("shadow", "hidden"),
    ("stroke", "none"),
];
const ZERO_WHEN_PLAIN: [&str; 8] =
    ["clip", "luminance", "contrast", "red", "green", "blue", "glow-radius", "softedge-radius"];
const FULL_WHEN_PLAIN: [&str; 2] = ["gamma", "image-opacity"];

#[derive(Default)]
pub struct Styles {
    /// By family and name.
    all: HashMap<String, HashMap<String, Style>>,
    /// The shown names of those that set a number format.
    numbered: HashSet<String>,
}

#[derive(Default)]
pub struct Style {
    parent: Option<String>,
    formats: Vec<(Format, Option<bool>)>,
    /// A row's height or a column's width, in points.
    pub length: Option<f64>,
    /// Of a tab.
    pub is_hidden: bool,
    /// Of a picture that does not look as its file does.
    pub is_altered: bool,
}

impl Styles {
    pub fn add(&mut self, list: &Element) {
        for entry in list.children().filter(|entry| entry.name() == "style") {
            let [family, name] = ["family", "name"].map(|key| entry.get(key).unwrap_or_default().into_owned());
            if entry.get("data-style-name").is_some() {
                self.numbered.insert(entry.get("display-name").map_or_else(|| name.clone(), String::from));
            }
            self.all.entry(family).or_default().insert(name, Style::of(entry));
        }
    }

    /// The style that an element names.
    pub fn of(&self, family: &str, element: &Element) -> Option<&Style> {
        self.all.get(family)?.get(&*element.get("style-name")?)
    }

    /// Whether the cell style that is shown under this name sets a number format.
    pub fn has_number_format(&self, name: &str) -> bool {
        self.numbered.contains(name)
    }

    /// `outer` with what a style and its ancestors say.
    pub fn format(&self, family: &str, name: Option<&str>, outer: Format) -> Format {
        let named = |name: Option<&str>| self.all.get(family)?.get(name?);
        let line = std::iter::successors(named(name), |style| named(style.parent.as_deref()));
        let line: Vec<&Style> = line.take(MOST_ANCESTORS).collect();
        outer.changed(line.iter().rev().flat_map(|style| style.formats.iter().copied()))
    }
}

impl Style {
    fn of(entry: &Element) -> Self {
        let get = |name: &str| entry.children().find_map(|properties| properties.get(name));
        let is_not = |name, plain: &str| get(name).map(|value| value != plain);
        // LibreOffice may write either of the two without the other.
        let has_line = |line: &str| {
            let given = ["style", "type"].map(|part| get(&format!("{line}-{part}")).map(|value| value != "none"));
            given.into_iter().flatten().min()
        };
        let is_bold = get("font-weight").map(|weight| weight == "bold" || weight.parse().is_ok_and(|n: u32| n >= 600));
        let rise = get("text-position").map(|position| match position.split([' ', '%']).next() {
            Some("super") => 1.0,
            Some("sub") => -1.0,
            percent => percent.and_then(|percent| percent.parse().ok()).unwrap_or(0.0),
        });
        Self {
            parent: entry.get("parent-style-name").map(Into::into),
            formats: vec![
                (Format::BOLD, is_bold),
                (Format::ITALIC, is_not("font-style", "normal")),
                (Format::UNDERLINE, has_line("text-underline")),
                (Format::STRIKE, has_line("text-line-through")),
                (Format::SUPERSCRIPT, rise.map(|rise| rise > 0.0)),
                (Format::SUBSCRIPT, rise.map(|rise| rise < 0.0)),
            ],
            length: get("row-height").or(get("column-width")).and_then(|length| points(&length)),
            is_hidden: get("display").is_some_and(|display| display == "false"),
            is_altered: entry.child("graphic-properties").is_some_and(alters_picture),
        }
    }
}

fn alters_picture(properties: &Element) -> bool {
    let is_not = |name: &str, plain: &str| properties.get(name).is_some_and(|value| value != plain);
    let is_set =
        |name: &&str| properties.get(name).is_some_and(|value| value.contains(|digit| ('1'..='9').contains(&digit)));
    let is_on_white = !is_not("fill", "solid") && !is_not("fill-color", "#ffffff");
    PLAIN_PICTURE.iter().any(|(name, plain)| is_not(name, plain))
        || ZERO_WHEN_PLAIN.iter().any(is_set)
        || FULL_WHEN_PLAIN.iter().any(|name| is_not(name, "100%"))
        || (is_not("fill", "none") && !is_on_white)
}

pub fn points(length: &str) -> Option<f64> {
    let units = [("cm", 72.0 / 2.54), ("mm", 72.0 / 25.4), ("in", 72.0), ("pt", 1.0), ("pc", 12.0), ("px", 0.75)];
    units.into_iter().find_map(|(unit, each)| Some(length.strip_suffix(unit)?.parse::<f64>().ok()? * each))
}
