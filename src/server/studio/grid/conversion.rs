//! A workbook's tab as a CSV, which can be edited here. The templates follow, and the cards stay the same.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::uses::{columns_called, count_column, read_by};
use super::{Rewritten, commit, flipped, header_of, with_files};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Pointer, SheetName, counted, listing, quoted};
use crate::base::json;
use crate::base::project::{Project, folder};
use crate::base::remote::Tab;
use crate::data::items::{HiddenRows, slug};
use crate::data::sheet::{Pictures, Row, Table, loose, unnamed};
use crate::design::template::properties as props;
use crate::design::text::markup::with_tags;
use crate::pipeline::{Build, Options, Reader, TriedCard};
use crate::server::http::App;
use crate::server::http::extract::{Json, Path};
use crate::server::studio::Result;
use crate::server::studio::edit::{Edit, edited};
use crate::server::studio::splice::{Csv, refused};

const NAMES_TOLD: usize = 5;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    file: String,
    tab: String,
    /// The `path` of an earlier answer, once its notes are accepted. Without it nothing is changed.
    path: Option<String>,
}

#[derive(Serialize)]
pub struct Conversion {
    path: String,
    /// What a CSV cannot hold, and what becomes of it.
    notes: Vec<String>,
}

pub async fn convert_tab(
    State(app): State<App>,
    Path(name): Path<String>,
    Json(request): Json<Request>,
) -> Result<Json<Conversion>> {
    loop {
        let files = app.jobs.project(&name).await?;
        // Another tab has done it, or this one, whose answer was lost.
        if let Some(path) = request.path.clone().filter(|path| files.project.get(path).is_some()) {
            return Ok(Json(Conversion { path, notes: Vec::new() }));
        }
        let asked = request.clone();
        let (conversion, rewritten) =
            app.jobs.ask(&files, &Options::default(), move |build| plan(build, &asked)).await??;
        if request.path.is_none() || commit(&app, &name, &files, rewritten).await? {
            return Ok(Json(conversion));
        }
    }
}

fn plan(build: Build<'_>, request: &Request) -> Result<(Conversion, Rewritten), Diagnostics> {
    let open = build.sheet(Some(&request.file), Some(&request.tab))?;
    let sheet = open.table.sheet().name();
    if open.source.is_some() || open.is_inline {
        return Err(refused("Only a tab of a stored workbook can be made a CSV.", "Upload the workbook first.").into());
    }
    let readers = build.readers(sheet)?;
    let path = free_path(build.project, sheet, &request.tab);
    let loader = build.loader();
    loader.load(&sheet.file, "", Some(&Tab::Title(request.tab.clone())), None)?;
    let mut copy = Transcript::new(&open.table, &readers, loader.pictures());
    let mut files = vec![(path.clone(), copy.csv(build.project)?)];
    files.extend(std::mem::take(&mut copy.pictures));
    files.extend(templates(build.project, &readers, &path, copy.added_count.as_deref())?);

    let project = with_files(build.project, &files);
    let after = Build { project: &project, ..build };
    let csv = SheetName { file: path.clone(), tab: None };
    let old = build.trial(sheet, &readers, |_| true);
    let new = after.trial(&csv, &after.readers(&csv)?, |_| true);
    let mut notes =
        vec!["Formulas become the values that they show now. Colours and comments are not kept.".to_owned()];
    notes.extend(copy.notes);
    match (&old.cards, &new.cards) {
        (Some(before), Some(now)) => notes.extend(differences(before, now)?),
        (Some(_), None) => return Err(new.faults.into()),
        (None, _) if old.errors().next().is_some() => {
            notes.push("The deck has an error, so its cards before and after could not be compared.".into());
        }
        (None, _) => {}
    }
    notes.push(format!("{} stays in the project, but the cards no longer follow this tab of it.", sheet.file));
    Ok((Conversion { path, notes }, files))
}

/// Beside the workbook.
fn free_path(project: &Project, sheet: &SheetName, tab: &str) -> String {
    let stem = Some(slug(tab)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| "cards".into());
    let stem = format!("{}/{stem}", folder(&sheet.file)).trim_start_matches('/').replace("//", "/");
    // A drawing of the same name would make a deck with it.
    let is_taken = |stem: &String| {
        ["csv", "svg"].iter().any(|kind| !matches!(project.find(&format!("{stem}.{kind}"), ""), Ok(None)))
    };
    let mut stems = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    format!("{}.csv", stems.find(|stem| !is_taken(stem)).unwrap_or_default())
}

fn differences(before: &[TriedCard], now: &[TriedCard]) -> Result<Option<String>, Diagnostic> {
    let outline = |card: &TriedCard| (card.id.clone(), card.copies);
    if !before.iter().map(outline).eq(now.iter().map(outline)) {
        let why = "As a CSV, this tab would give other cards, or other ids.";
        return Err(refused(why, "Go on changing it in your spreadsheet program."));
    }
    let changed = before.iter().zip(now).filter(|(old, new)| old.looks != new.looks);
    let names: BTreeSet<String> = changed.map(|(old, _)| quoted(&old.name)).collect();
    let some: Vec<&String> = names.iter().take(NAMES_TOLD).collect();
    let count = counted(names.len() as u64, "card");
    Ok((!names.is_empty()).then(|| format!("{count} will look different, such as {}.", listing(&some))))
}

/// A table's cells as plain text, each at the address that it has.
struct Transcript<'a> {
    table: &'a Table,
    embedded: Arc<Pictures>,
    /// The columns that are printed, and give no card its name or id.
    marked_up: BTreeSet<usize>,
    art: BTreeSet<usize>,
    count: Option<usize>,
    skips_hidden: bool,
    /// The header of a column that had to be added for the hidden rows.
    added_count: Option<String>,
    pictures: BTreeMap<String, Vec<u8>>,
    notes: BTreeSet<String>,
}

impl<'a> Transcript<'a> {
    fn new(table: &'a Table, readers: &[Reader], embedded: Arc<Pictures>) -> Self {
        let mut copy = Self {
            table,
            embedded,
            marked_up: BTreeSet::new(),
            art: BTreeSet::new(),
            count: count_column(table, readers),
            skips_hidden: false,
            added_count: None,
            pictures: BTreeMap::new(),
            notes: BTreeSet::new(),
        };
        for template in readers.iter().filter(|reader| reader.is_own).map(|reader| &reader.template) {
            let used = template.used_columns();
            let keys = read_by(template, props::KEY.name, table);
            let is_plain = |column: usize| {
                let header = &table.headers()[column];
                keys.contains(&column) || header.starts_with('$') || matches!(&*loose(header), "name" | "title")
            };
            if template.data.cell_formatting != Some(false) {
                copy.marked_up.extend(columns_called(table, &used.texts).into_iter().filter(|&at| !is_plain(at)));
            }
            copy.art.extend(columns_called(table, &used.art));
            copy.skips_hidden |= template.data.hidden_rows == Some(HiddenRows::Skip);
        }
        copy
    }

    fn csv(&mut self, project: &Project) -> Result<Vec<u8>, Diagnostic> {
        let table = self.table;
        let last_columns = table.sheet().rows().filter_map(|row| row.filled().next_back());
        let mut width = last_columns.map(|(column, _)| column + 1).max().unwrap_or(0);
        let mut cells = BTreeMap::new();
        for row in table.sheet().rows() {
            let columns: BTreeSet<usize> = row.filled().map(|(column, _)| column).chain(self.count).collect();
            cells.extend(columns.into_iter().map(|at| ((row.number() as usize, at), self.text(project, row, at))));
        }
        let hidden: Vec<usize> = table.rows().filter(|row| row.is_hidden()).map(|row| row.number() as usize).collect();
        if self.skips_hidden && !hidden.is_empty() {
            if self.count.is_none() {
                let mut names = (0..).map(|tries| format!("Copies{}", "+".repeat(tries)));
                let name = header_of(table).and_then(|_| names.find(|name| matches!(table.column(name), Ok(None))));
                cells.extend(header_of(table).map(|header| (header, width)).zip(name.clone()));
                self.added_count = Some(name.unwrap_or_else(|| unnamed(width)));
                self.count = Some(width);
                width += 1;
            }
            cells.extend(hidden.iter().filter_map(|&row| Some(((row, self.count?), "0".to_owned()))));
            self.note("Hidden rows are shown, with 0 copies, so they still make no cards.");
        } else if !hidden.is_empty() {
            self.note("Hidden rows are shown like any other.");
        }
        if !table.sheet().warnings().is_empty() {
            self.note("Headings across the table, and pictures that lie on no card's cell, are left out.");
        }

        let (_, fields) = flipped(table, (cells.keys().last().map_or(0, |(row, _)| row + 1), width));
        let mut csv = Csv::empty();
        for (at, text) in cells {
            let (row, column) = flipped(table, at);
            csv.widen(row, fields);
            csv.set(row, column, &text)?;
        }
        csv.bytes()
    }

    fn text(&mut self, project: &Project, row: Row<'_>, column: usize) -> String {
        let text = row.text(column);
        if let Some(picture) = row.picture(column).filter(|picture| !picture.source.is_empty()) {
            if let Some(bytes) = self.embedded.get(&picture.source).and_then(|content| content.read().ok()) {
                self.note("Pictures in cells become files in the folder art, and their cells name them.");
                let is_stored = project.files().any(|(path, _)| path.ends_with(&picture.source));
                self.pictures.extend((!is_stored).then(|| (format!("art/{}", picture.source), bytes.to_vec())));
            }
            if self.art.contains(&column) {
                return picture.source.clone();
            }
        }
        if self.count == Some(column) {
            return self.table.sheet().typed_count(&row.cell(column), text).into_owned();
        }
        if row.formatting(column).is_plain() {
            text.to_owned()
        } else if self.marked_up.contains(&column) {
            self.note("Bold and italic words are written with tags, such as <b>this</b>, and print as before.");
            with_tags(text, row.formatting(column))
        } else {
            self.note("Bold and italic words are not kept in names, ids and columns that are not printed.");
            text.to_owned()
        }
    }

    fn note(&mut self, note: &str) {
        self.notes.insert(note.to_owned());
    }
}

fn templates(project: &Project, readers: &[Reader], csv: &str, count: Option<&str>) -> Result<Rewritten, Diagnostic> {
    let mut edits: Vec<(Pointer, Option<Value>)> = Vec::new();
    for Reader { template, is_own, tables } in readers {
        for table in tables {
            if table.is_the_sheet {
                edits.push((table.pointer.join("SheetFile"), Some(csv.into())));
                edits.push((table.pointer.join("SheetId"), None));
            } else if *is_own && table.follows_deck {
                let from = template.pointer_of("SheetFile").file;
                let workbook = template.data.sheet_file.as_ref().and_then(|file| project.find(file, &from).ok()?);
                edits.push((table.pointer.join("SheetFile"), workbook.map(Value::from)));
            }
        }
        if *is_own {
            let root = &template.places.root;
            // What project.json says may be meant for other decks too, so it is overruled.
            let is_tab_shared = template.pointer_of("SheetId").file != root.file;
            edits.push((root.join("SheetFile"), Some(csv.into())));
            edits.push((root.join("CsvFile"), None));
            edits.push((root.join("SheetId"), is_tab_shared.then(|| 0.into())));
            edits.extend(count.map(|count| (root.join("Copies"), Some(format!("{{{{{count}}}}}").into()))));
        }
    }
    let mut texts = BTreeMap::new();
    for (Pointer { file, path }, value) in edits {
        let text = match texts.remove(&file) {
            Some(text) => text,
            None => json::decode(&project.read(&file)?, &file)?,
        };
        let pointer = path.to_string();
        let edit = match value {
            Some(value) => Edit::Set { pointer, value },
            None => Edit::Remove { pointer },
        };
        texts.insert(file.clone(), edited(&file, text, [edit].into_iter())?);
    }
    Ok(texts.into_iter().map(|(file, text)| (file.to_string(), text.into_bytes())).collect())
}
