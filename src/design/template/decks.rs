//! Which decks a project has, and the Root of each.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value;

use super::root::Root;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::json;
use crate::base::project::{self, Project};

pub const DECK_SUFFIX: &str = ".deck.json";
pub const SHARED_FILE: &str = "project.json";

/// Each deck's name and file, by its name in lower case.
type DeckFiles<'a> = IndexMap<String, (&'a str, &'a str)>;

pub fn deck_names(project: &Project) -> Vec<String> {
    deck_files(project, &mut Diagnostics::default()).0.into_values().map(|(name, _)| name.to_owned()).collect()
}

pub fn unknown_deck(name: &str, decks: impl IntoIterator<Item = impl AsRef<str>>) -> Diagnostic {
    Diagnostic::new(Code::DeckUnknown, format!("The project has no deck {}.", quoted(name))).suggest(name, decks)
}

/// Also gives the Root of each drawing that is a deck with no template.
fn deck_files<'a>(project: &'a Project, faults: &mut Diagnostics) -> (DeckFiles<'a>, HashMap<&'a str, Value>) {
    let mut files = DeckFiles::new();
    for (path, _) in project.files() {
        let Some(name) = deck_name(path) else { continue };
        if let Some((_, other)) = files.insert(name.to_lowercase(), (name, path)) {
            let message = format!("{other} and {path} are both the deck {}.", quoted(name));
            faults.push(Diagnostic::new(Code::DeckRepeated, message).hint("Rename one of them.").in_file(path));
        }
    }
    // A drawing beside its sheet is a deck too, unless a template of that name, or any that names it, takes it.
    let mut drawn: HashMap<&str, Value> = HashMap::new();
    for (path, sheet) in drawings_with_sheets(project) {
        if !files.contains_key(&project::stem(path).to_lowercase())
            && !is_named(project, path, files.values().map(|(_, file)| *file))
        {
            drawn.insert(path, serde_json::json!({"SvgFile": path, "SheetFile": sheet}));
        }
    }
    files.extend(drawn.keys().map(|&path| (project::stem(path).to_lowercase(), (project::stem(path), path))));
    files.sort_by(|_, (_, one), _, (_, other)| one.cmp(other));
    (files, drawn)
}

/// The decks that are `wanted`, or all if none is named.
pub fn roots(project: &Project, wanted: &[String], faults: &mut Diagnostics) -> Vec<(String, Root)> {
    let (mut files, mut drawn) = deck_files(project, faults);
    for name in wanted.iter().filter(|name| !files.contains_key(&name.to_lowercase())) {
        faults.push(unknown_deck(name, files.values().map(|(name, _)| name)));
    }
    files.retain(|name, _| wanted.is_empty() || wanted.iter().any(|one| one.to_lowercase() == *name));
    let mut over = |under: &Root, path: &str| {
        let read = || project.read(path).and_then(|bytes| json::parse(&bytes, path));
        let value = faults.keep(drawn.remove(path).map_or_else(read, Ok))?;
        Some(under.with(path, value, faults))
    };
    let shared = match project.find(SHARED_FILE, "") {
        Ok(Some(path)) => over(&Root::default(), path),
        _ => Some(Root::default()),
    };
    let decks = files.into_values().filter_map(|(name, path)| Some((name.to_owned(), over(shared.as_ref()?, path)?)));
    decks.collect()
}

/// Each `NAME.svg` at the top that has a `NAME.csv` beside it, with that.
fn drawings_with_sheets(project: &Project) -> impl Iterator<Item = (&str, &str)> {
    let drawings =
        project.files().map(|(path, _)| path).filter(|path| !path.contains('/') && project::extension(path) == "svg");
    let sheets: HashMap<String, &str> = (project.files().map(|(path, _)| path))
        .filter(|path| !path.contains('/') && project::extension(path) == "csv")
        .map(|path| (project::stem(path).to_lowercase(), path))
        .collect();
    drawings.filter_map(move |path| Some((path, *sheets.get(&project::stem(path).to_lowercase())?)))
}

/// Whether one of the `templates` names a drawing or its sheet, which are then that template's own.
fn is_named<'a>(project: &Project, drawing: &str, templates: impl Iterator<Item = &'a str>) -> bool {
    let names = ["svg", "csv"].map(|extension| format!("\"{}.{extension}\"", project::stem(drawing).to_lowercase()));
    templates.chain([SHARED_FILE]).any(|template| names.iter().any(|name| mentions(project, template, name)))
}

/// Whether a file holds `text`, which is in lower case.
pub fn mentions(project: &Project, path: &str, text: &str) -> bool {
    project.read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).to_lowercase().contains(text))
}

pub fn is_deck(path: &str) -> bool {
    deck_name(path).is_some()
}

/// `cards` for `cards.deck.json`.
fn deck_name(path: &str) -> Option<&str> {
    let name = project::file_name(path);
    let (stem, suffix) = name.split_at_checked(name.len().checked_sub(DECK_SUFFIX.len())?)?;
    (suffix.eq_ignore_ascii_case(DECK_SUFFIX) && !stem.is_empty()).then_some(stem)
}
