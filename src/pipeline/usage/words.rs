//! What a project's templates and sheets say, read as plain words. That needs no template to be sound.

use std::collections::HashMap;

use crate::base::diagnostic::{Diagnostic, Pointer};
use crate::base::project::{extension, stem};
use crate::base::remote::{Tab, is_url};
use crate::data::items::slug;
use crate::data::sheet::{self, Loader, Sheet};
use crate::design::assets::{Assets, Miss, is_image};
use crate::design::starter::is_sheet;
use crate::design::template::Template;
use crate::paint::scene::Origin;
use crate::pipeline::Build;

const MOST_ABSENT: usize = 200;

#[derive(Default)]
pub struct Words {
    /// How often each occurs.
    counts: HashMap<String, usize>,
    /// A warning for each cell that plainly names a picture which is not there.
    pub absent_art: Vec<Diagnostic>,
}

impl Words {
    pub fn of(build: &Build<'_>) -> Self {
        let mut words = Self::default();
        let loader = build.loader();
        let editions = build.editions().unwrap_or_default();
        let decks: Vec<&Template> = editions.iter().flat_map(|edition| &edition.decks).collect();
        // A picture in Drive is not known to be absent.
        let is_local = decks.iter().all(|deck| deck.drive_folders.is_empty());
        let assets = Assets::new(build.project, &[], build.remote, build.limits, build.painter()).ok();
        let assets = assets.filter(|_| is_local);
        for (path, _) in build.project.files() {
            let Some(bytes) = is_worded(path, build).then(|| build.project.read(path).ok()).flatten() else { continue };
            if matches!(&*extension(path), "xlsx" | "ods") {
                let tabs = sheet::tabs(path, &bytes, build.limits).unwrap_or_default();
                let load = |position| loader.load(path, "", Some(&Tab::Position(position)), None).ok();
                (0..tabs.len()).filter_map(load).for_each(|tab| words.add_cells(&tab));
            } else {
                words.add(&String::from_utf8_lossy(&bytes));
            }
        }
        for deck in &decks {
            words.add_deck(build, deck, &loader, assets.as_ref());
        }
        if let Some(assets) = assets.filter(|_| decks.is_empty()) {
            let sheets = build.project.files().filter(|(path, _)| is_sheet(path));
            for sheet in sheets.filter_map(|(path, _)| loader.load(path, "", None, None).ok()) {
                words.add_absent_art(&sheet, &assets);
            }
        }
        words
    }

    /// Whether a reference could put `name` together: each of its words is here. A number may be a row's.
    pub fn has(&self, name: &str) -> bool {
        split(name).iter().all(|word| self.counts.contains_key(word) || word.parse::<u64>().is_ok())
    }

    /// As [`Self::has`], and with one of its words more often than in `earlier`.
    pub fn has_more_of(&self, name: &str, earlier: &Self) -> bool {
        let has_grown = |word: &String| self.counts.get(word) > earlier.counts.get(word);
        self.has(name) && (earlier.counts.is_empty() || split(name).iter().any(has_grown))
    }

    fn add(&mut self, text: &str) {
        for word in split(text) {
            *self.counts.entry(word).or_default() += 1;
        }
    }

    fn add_cells(&mut self, sheet: &Sheet) {
        for (_, text) in sheet.rows().flat_map(|row| row.filled()) {
            self.add(text);
        }
    }

    fn add_deck(&mut self, build: &Build<'_>, deck: &Template, loader: &Loader<'_>, assets: Option<&Assets<'_>>) {
        let Ok(open) = build.sheet_of(deck, loader) else { return };
        let sheet = open.table.sheet();
        if open.source.is_some() {
            self.add_cells(sheet);
        }
        let Some(assets) = assets else { return };
        // A cell may be only a part of a picture's name, unless some cell of its column is a whole one.
        let names_art = |&column: &usize| open.table.rows().any(|row| assets.has(row.text(column)));
        let art = deck.used_columns().art.into_iter().filter_map(|name| open.table.column(&name).ok()?);
        let art: Vec<usize> = art.filter(names_art).collect();
        let cells = open.table.rows().flat_map(|row| row.filled().map(move |(column, text)| (row, column, text)));
        for (row, column, text) in cells.filter(|(_, column, text)| art.contains(column) || is_image(text)) {
            self.note_if_absent(text, assets, |fault| fault.at_cell(&row.cell(column)));
        }
    }

    fn add_absent_art(&mut self, sheet: &Sheet, assets: &Assets<'_>) {
        for row in sheet.rows() {
            for (column, text) in row.filled().filter(|(_, text)| is_image(text)) {
                self.note_if_absent(text, assets, |fault| fault.at_cell(&row.cell(column)));
            }
        }
    }

    fn note_if_absent(&mut self, name: &str, assets: &Assets<'_>, placed: impl FnOnce(Diagnostic) -> Diagnostic) {
        let is_plain_name = !is_url(name) && !name.contains([':', '[', '{', '#']);
        if is_plain_name
            && self.absent_art.len() < MOST_ABSENT
            && !assets.has(name)
            && let Err(Miss::Fault(fault)) = assets.art(name, &Origin { pointer: Pointer::default(), cell: None }, &[])
        {
            self.absent_art.push(placed(fault));
        }
    }
}

/// A template, a sheet, or a drawing that may be a template.
fn is_worded(path: &str, build: &Build<'_>) -> bool {
    let has_sheet = || build.project.get(&format!("{}.csv", stem(path))).is_some();
    is_sheet(path) || extension(path) == "json" || (extension(path) == "svg" && has_sheet())
}

/// As the filter `slug` writes them, so that `Élan Vital` names `elan-vital.png`.
fn split(text: &str) -> Vec<String> {
    slug(text).split('-').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
