//! Sheets and the items made of them.

mod balance;
pub mod book;
mod delimited;
mod encodings;
mod examples;
mod fields;
mod formatting;
mod iterators;
mod metadata;
mod pictures;
mod root_keys;
mod routes;
mod stray_rows;
mod structure;
mod uids;
mod workbooks;

use deckpress::{Diagnostic, Diagnostics, Options, OutputKind, Past};
use serde_json::{Value, json};

use crate::support::{self, Rendered};

/// A project with the deck `cards`, whose sheet is `cards.csv` unless the Root says otherwise.
#[derive(Clone)]
struct Game {
    root: Value,
    files: Vec<(String, Vec<u8>)>,
    options: Options,
}

fn sheet(bytes: impl AsRef<[u8]>) -> Game {
    let options = Options { outputs: vec![OutputKind::Items], dpi: Some(30.0), ..Options::default() };
    Game { root: json!({"SheetFile": "cards.csv"}), files: Vec::new(), options }.file("cards.csv", bytes)
}

fn workbook(bytes: Vec<u8>) -> Game {
    sheet("").file("book", bytes).root(json!({"SheetFile": "book"}))
}

/// The same tabs as XLSX and as ODS.
fn books(tabs: &[book::Tab]) -> [Game; 2] {
    [book::xlsx(tabs), book::ods(tabs)].map(workbook)
}

impl Game {
    fn file(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.push((path.to_owned(), bytes.as_ref().to_vec()));
        self
    }

    /// Sets keys of the Root. A null removes one.
    fn root(mut self, keys: Value) -> Self {
        let root = self.root.as_object_mut().unwrap();
        root.extend(keys.as_object().unwrap().clone());
        root.retain(|_, value| !value.is_null());
        self
    }

    fn filter(mut self, column: &str, value: &str) -> Self {
        self.options.filter.push((column.to_owned(), value.to_owned()));
        self
    }

    /// Draws PNGs that show `source`.
    fn drawing(mut self, source: &str) -> Self {
        self.options.outputs = vec![OutputKind::Png];
        self.root(json!({"Children": [{"Type": "Text", "Source": source, "FontSize": 30}]}))
    }

    fn all_files(&self) -> Vec<(String, Vec<u8>)> {
        [vec![("cards.deck.json".to_owned(), self.root.to_string().into_bytes())], self.files.clone()].concat()
    }

    fn render_after(&self, past: &Past) -> Result<Rendered, Diagnostics> {
        support::render_after(&support::project(self.all_files()), &self.options, past)
    }

    #[track_caller]
    fn render(&self) -> Rendered {
        self.render_after(&Past::default()).unwrap_or_else(|faults| panic!("{faults}"))
    }

    #[track_caller]
    fn manifest(&self) -> Value {
        manifest(&self.render())
    }

    #[track_caller]
    fn fronts(&self) -> Vec<bytes::Bytes> {
        faces(&self.render(), "front")
    }

    /// What each item has at a JSON pointer, as a list.
    #[track_caller]
    fn each(&self, pointer: &str) -> Value {
        each(&self.manifest(), pointer)
    }

    /// The text that references give for each item, seen through the Root's `Group`.
    #[track_caller]
    fn shown(&self, references: &str) -> Vec<String> {
        let groups = self.clone().root(json!({"Group": format!("<{references}>")})).each("/group");
        let unwrap = |group: &Value| group.as_str().map(|text| text[1..text.len() - 1].to_owned()).unwrap();
        groups.as_array().unwrap().iter().map(unwrap).collect()
    }

    #[track_caller]
    fn errors(&self) -> Vec<Diagnostic> {
        let faults = self.render_after(&Past::default()).map(|rendered| manifest(&rendered)).unwrap_err();
        faults.into_iter().filter(Diagnostic::is_error).collect()
    }

    /// The only error, which must have this code and be at this cell.
    #[track_caller]
    fn fails(&self, code: &str, cell: impl Into<Option<&'static str>>) -> Diagnostic {
        let errors = self.errors();
        assert_eq!(places(&errors), [(code, cell.into())], "{errors:#?}");
        assert!(errors[0].hint.is_some() && errors[0].place.file.is_some(), "{errors:#?}");
        errors[0].clone()
    }

    #[track_caller]
    fn warns(&self, expected: &[(&str, &str)]) {
        let warnings = self.render().outcome.warnings;
        let expected: Vec<_> = expected.iter().map(|&(code, cell)| (code, Some(cell))).collect();
        assert_eq!(places(&warnings), expected, "{warnings}");
    }
}

fn manifest(rendered: &Rendered) -> Value {
    serde_json::from_slice(&rendered.files["items.json"]).unwrap()
}

fn each(answer: &Value, pointer: &str) -> Value {
    answer["items"].as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

fn places(faults: &[Diagnostic]) -> Vec<(&str, Option<&str>)> {
    faults.iter().map(|fault| (fault.code.as_str(), fault.place.cell.as_deref())).collect()
}

/// The PNG of each item's front or back.
fn faces(rendered: &Rendered, side: &str) -> Vec<bytes::Bytes> {
    let paths = each(&manifest(rendered), &format!("/{side}"));
    paths.as_array().unwrap().iter().map(|path| rendered.files[path.as_str().unwrap()].clone()).collect()
}

/// What [`Game::drawing`] makes of a text that comes from no sheet.
fn card_showing(text: &str) -> bytes::Bytes {
    faces(&sheet("").root(json!({"SheetFile": null})).drawing(text).render(), "front").remove(0)
}
