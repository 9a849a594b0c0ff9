//! What duplicating, renaming and removing a deck do to a project's files.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::{Range, Ranged};
use serde_json::{Value, json};

use super::DeckSheet;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::json::{self, locate};
use crate::base::project::{Project, clean_path, extension, file_name, is_left_out, stem};
use crate::design::template::{DECK_SUFFIX, is_deck};
use crate::pipeline::Build;
use crate::server::store::Lease;
use crate::server::studio::edit::{with_key, without_key};
use crate::server::studio::overview::DeckFile;

const LONGEST_NAME: usize = 64;
/// A deck's name is also that of a file and of a folder, on any system.
const NOT_IN_NAMES: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

/// A project's files while one of its decks is changed.
pub struct DeckFiles<'a> {
    build: Build<'a>,
    deck: &'a DeckFile,
    all_decks: &'a [DeckFile],
    lease: &'a Lease,
    project: Project,
}

impl<'a> DeckFiles<'a> {
    pub fn new(build: Build<'a>, deck: &'a DeckFile, all_decks: &'a [DeckFile], lease: &'a Lease) -> Self {
        Self { build, deck, all_decks, lease, project: build.project.clone() }
    }

    pub fn into_project(self) -> Project {
        self.project
    }

    /// The Card elements that show the deck follow it.
    pub fn rename(&mut self, name: &str) -> Result<(), Diagnostics> {
        let is_own_name = name.to_lowercase() == self.deck.name.to_lowercase();
        let new_path = self.path_for(name)?;
        if !is_own_name {
            self.require_free(name)?;
        }
        let (path, text) = self.template()?;
        self.project.remove(&path);
        self.write(new_path, text)?;

        let paths = self.project.files().map(|(path, _)| path.to_owned());
        for path in paths.filter(|path| extension(path) == "json").collect::<Vec<_>>() {
            if let Some(text) = self.text(&path).ok().and_then(|text| with_cards_of(&text, &self.deck.name, name)) {
                self.write(path, text)?;
            }
        }
        Ok(())
    }

    /// Gives the path of the new template.
    pub fn copy(&mut self, name: &str) -> Result<String, Diagnostics> {
        let new_path = self.path_for(name)?;
        self.require_free(name)?;
        let (_, text) = self.template()?;
        // No two decks have one address.
        self.write(new_path.clone(), without_key(&text, "Address").unwrap_or(text))?;
        Ok(new_path)
    }

    /// Points `template` at a copy of the deck's sheet, which lies beside that and is called `name`.
    pub fn give_own_sheet(&mut self, template: &str, name: &str) -> Result<(), Diagnostics> {
        let DeckSheet { sheet, .. } = DeckSheet::of(self.build, &self.deck.name)?;
        let sheet = sheet.unwrap_or_default();
        let content = self.project.get(&sheet).ok_or_else(|| self.project.missing(&sheet))?.clone();
        let copy = free_path(&self.project, &beside(&sheet, &format!("{name}.{}", extension(&sheet))));
        self.project.insert(copy.clone(), content);

        let text = self.text(template)?;
        let text = without_key(&text, "CsvFile").unwrap_or(text);
        let text = with_key(&text, "SheetFile", copy.into()).ok_or_else(|| self.project.missing(template))?;
        self.write(template.to_owned(), text)
    }

    pub fn remove(&mut self) {
        self.project.remove(&self.deck.file);

        // With no template to name it, the deck's drawing would be a deck by itself.
        let decks = Build { project: &self.project, ..self.build }.templates().map(|found| found.decks);
        let was_there = |name: &str| name != self.deck.name && self.all_decks.iter().any(|deck| deck.name == name);
        let risen: Vec<String> = decks.into_iter().flatten().filter(|name| !was_there(name)).collect();
        let is_risen = |path: &String| {
            !path.contains('/') && extension(path) == "svg" && risen.iter().any(|name| name == stem(path))
        };
        for path in self.build.project.files().map(|(path, _)| path.to_owned()).filter(is_risen) {
            self.project.remove(&path);
        }
    }

    /// The path and text of the deck's template. A drawing beside its sheet is given one, which says just that.
    fn template(&mut self) -> Result<(String, String), Diagnostics> {
        let DeckFile { name, file } = self.deck;
        if is_deck(file) {
            return Ok((file.clone(), self.text(file)?));
        }
        let sheet = self.project.find(&format!("{name}.csv"), "")?;
        let text = format!("{:#}\n", json!({"SvgFile": file, "SheetFile": sheet}));
        let path = format!("{name}{DECK_SUFFIX}");
        self.write(path.clone(), text.clone())?;
        Ok((path, text))
    }

    /// In the deck's own folder, from which its template finds its files.
    fn path_for(&self, name: &str) -> Result<String, Diagnostic> {
        let path = clean_path(&beside(&self.deck.file, &format!("{name}{DECK_SUFFIX}")));
        let is_plain = !name.contains(NOT_IN_NAMES) && !name.ends_with('.') && name.trim() == name;
        let has_length = (1..=LONGEST_NAME).contains(&name.chars().count());
        path.ok().filter(|path| is_plain && has_length && !is_left_out(path)).ok_or_else(|| {
            let rule =
                format!("It has up to {LONGEST_NAME} letters, no dot at either end, and none of / \\ : * ? \" < > |.");
            Diagnostic::new(Code::NameInvalid, format!("{} cannot be the name of a deck. {rule}", quoted(name)))
        })
    }

    fn require_free(&self, name: &str) -> Result<(), Diagnostic> {
        match self.all_decks.iter().find(|deck| deck.name.to_lowercase() == name.to_lowercase()) {
            Some(other) => {
                Err(Diagnostic::new(Code::DeckRepeated, format!("There is a deck {} already.", quoted(&other.name))))
            }
            None => Ok(()),
        }
    }

    fn text(&self, path: &str) -> Result<String, Diagnostic> {
        json::decode(&self.project.read(path)?, path)
    }

    fn write(&mut self, path: String, text: String) -> Result<(), Diagnostics> {
        let content = self
            .lease
            .put_input(text.into())
            .map_err(|error| Diagnostic::new(Code::FileUnreadable, format!("{path} could not be stored: {error}.")))?;
        self.project.insert(path, content);
        Ok(())
    }
}

fn beside(path: &str, name: &str) -> String {
    format!("{}{name}", &path[..path.len() - file_name(path).len()])
}

/// `path`, with a number in its name if a file in any folder has that name, as a template may name a file alone.
pub fn free_path(project: &Project, path: &str) -> String {
    let is_free = |path: &String| {
        let name = file_name(path).to_lowercase();
        project.files().all(|(other, _)| file_name(other).to_lowercase() != name)
    };
    let numbered = (2..).map(|number| beside(path, &format!("{}-{number}.{}", stem(path), extension(path))));
    [path.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

/// The text with `new` as the `Deck` of each Card element that has `old`. None if there is no such element.
fn with_cards_of(text: &str, old: &str, new: &str) -> Option<String> {
    let mut places = Vec::new();
    find_cards(&locate::tree(text)?, old, &mut places);
    places.sort_by_key(|place| place.start);
    let mut text = (!places.is_empty()).then(|| text.to_owned())?;
    for place in places.iter().rev() {
        text.replace_range(place.start..place.end, &Value::from(new).to_string());
    }
    Some(text)
}

fn find_cards(node: &Node<'_>, deck: &str, places: &mut Vec<Range>) {
    match node {
        Node::Array(list) => list.elements.iter().for_each(|inner| find_cards(inner, deck, places)),
        Node::Object(object) => {
            let with_word = |key: &str, word: &str| {
                let entry = object.properties.iter().find(|entry| entry.name.as_str().eq_ignore_ascii_case(key))?;
                entry.value.as_string_lit().filter(|text| text.value.trim().to_lowercase() == word.to_lowercase())
            };
            places.extend(with_word("Type", "Card").and(with_word("Deck", deck)).map(Ranged::range));
            object.properties.iter().for_each(|entry| find_cards(&entry.value, deck, places));
        }
        _ => {}
    }
}
