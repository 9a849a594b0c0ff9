//! Decks in which a colour tells which face is which, and a black square which way up it is.

use std::collections::BTreeMap;

use bytes::Bytes;
use deckpress::{Diagnostic, Diagnostics, Options, OutputKind, Project};
use serde_json::{Value, json};

use super::reader::{Pdf, Rgb};
use crate::support;

pub fn front(index: usize) -> Rgb {
    [230, 20 + 18 * (index % 12) as u8, 10 + 18 * (index / 12) as u8]
}

pub fn back(index: usize) -> Rgb {
    let [strong, first, second] = front(index);
    [second, first, strong]
}

pub fn css([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// The square is 6 mm wide, and its centre is 7 mm from the top and from the left.
pub fn face(column: &str) -> Value {
    json!([
        {"Type": "Rectangle", "FillColor": format!("{{{{{column}}}}}")},
        {"Type": "Rectangle", "X": 4, "Y": 4, "Width": 6, "Height": 6, "FillColor": "black"},
    ])
}

/// `count` cards with no backs, and the Root keys of `extra`.
pub fn deck(count: usize, extra: Value) -> Value {
    let row = |n| json!({"Name": format!("Card {n}"), "Front": css(front(n)), "Rear": css(back(n))});
    let rows: Vec<Value> = (0..count).map(row).collect();
    with(json!({"Rows": rows, "Output": "{{Name}}", "OutputDPI": 25.4, "Children": face("Front")}), extra)
}

/// Each card has a back of its own.
pub fn two_sided(count: usize, extra: Value) -> Value {
    with(deck(count, json!({"Back": {"Children": face("Rear")}})), extra)
}

/// Three cards, of which the second has no back.
pub fn one_without_a_back(extra: Value) -> Value {
    let row = |id, color| json!({"$id": id, "Name": id, "Front": css(color)});
    let rows =
        [row("a", front(0)), row("b", front(1)), row("c", front(2)), row("a@back", back(0)), row("c@back", back(2))];
    with(deck(0, json!({"Rows": rows})), extra)
}

pub fn with(mut base: Value, extra: Value) -> Value {
    let Value::Object(extra) = extra else { panic!("Root keys are an object") };
    base.as_object_mut().unwrap().extend(extra);
    base
}

#[derive(Default)]
pub struct Game(Vec<(String, Vec<u8>)>);

pub struct Made {
    pub files: BTreeMap<String, Bytes>,
    pub warnings: Diagnostics,
}

impl Game {
    /// With one deck, `cards`.
    pub fn of(template: Value) -> Self {
        Self::default().deck("cards", template)
    }

    pub fn deck(self, name: &str, template: Value) -> Self {
        self.file(&format!("{name}.deck.json"), template.to_string())
    }

    pub fn file(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.push((path.to_owned(), bytes.into()));
        self
    }

    fn project(&self) -> Project {
        support::project(self.0.iter().map(|(path, bytes)| (path.as_str(), bytes.clone())))
    }

    pub fn try_with(&self, options: &Options) -> Result<Made, Diagnostics> {
        let rendered = support::render(&self.project(), options)?;
        Ok(Made { files: rendered.files, warnings: rendered.outcome.warnings })
    }

    pub fn make(&self, kind: OutputKind) -> Made {
        self.try_with(&only(kind)).unwrap_or_else(|faults| panic!("{faults}"))
    }

    /// The first error.
    pub fn refusal(&self, kind: OutputKind) -> Diagnostic {
        let faults = self.try_with(&only(kind)).err().expect("the export is refused");
        faults.into_iter().find(Diagnostic::is_error).unwrap()
    }

    pub fn pdf(&self) -> Pdf {
        self.make(OutputKind::Pdf).pdf("print.pdf")
    }
}

pub fn only(kind: OutputKind) -> Options {
    Options { outputs: vec![kind], ..Options::default() }
}

impl Made {
    pub fn file(&self, path: &str) -> &Bytes {
        self.files.get(path).unwrap_or_else(|| panic!("{path} is not among {:?}", self.files.keys()))
    }

    pub fn pdf(&self, path: &str) -> Pdf {
        Pdf::open(self.file(path))
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_slice(self.file(path)).unwrap()
    }

    pub fn image(&self, path: &str) -> image::DynamicImage {
        image::load_from_memory(self.file(path)).unwrap()
    }

    /// The paths inside a folder, from there.
    pub fn under(&self, folder: &str) -> Vec<&str> {
        self.files.keys().filter_map(|path| path.strip_prefix(folder)).collect()
    }

    pub fn codes(&self) -> Vec<&str> {
        self.warnings.iter().map(|warning| warning.code.as_str()).collect()
    }
}
