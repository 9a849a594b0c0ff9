//! What follows a column's new name or a row's new number: translations, cells that name it, and the templates.

mod files;
mod names;

use std::collections::BTreeSet;

use self::files::{Numbers, Rewriter};
use self::names::Names;
use super::blame::{self, Refusal, Stage};
use super::change::{Cells, Change, Moved, Unmade};
use super::uses::{lookup_names, named_columns, own_names};
use super::{At, Rewritten};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::data::sheet::{self, Headers, Table, loose, unnamed};
use crate::design::template::in_language;
use crate::pipeline::{Build, Reader};
use crate::server::studio::splice::{Csv, refused};

pub struct Renaming {
    /// With no language at their ends.
    names: Names,
    /// Each way in which a language ends a header, such as `:de`.
    endings: BTreeSet<String>,
    /// The headers that were typed over.
    places: Vec<At>,
    /// The new number of each row that stays, by its old one, from 1. None if no row has another number.
    numbers: Option<Numbers>,
}

impl Renaming {
    /// There are no `readers` while a template has an error.
    pub fn new(build: Build<'_>, moved: &Moved<'_>, typed: &Cells, readers: Option<&[Reader]>) -> Result<Self, Unmade> {
        let Change { rows, columns, .. } = moved.change;
        let places = typed.keys().copied().filter(|(row, _)| Some(*row) == moved.header).collect();
        let endings = endings(moved.table, readers.unwrap_or_default());
        let mut renaming = Self { names: Names::default(), endings, places, numbers: numbers(moved.table, rows) };

        let header = |column: usize| {
            let at = moved.header.map(|row| (row, column));
            at.map_or("", |at| typed.get(&at).map_or_else(|| moved.text(at), String::as_str))
        };
        let headers: Vec<&str> = (0..columns.len()).map(header).collect();
        for &at in &renaming.places {
            let new = headers[at.1];
            if !new.is_empty() && headers.iter().filter(|other| is_same_name(other, new)).count() > 1 {
                let fault =
                    Diagnostic::new(Code::ColumnRepeated, format!("There is a column {} already.", quoted(new)));
                return Err(vec![Refusal::new(Some(at), fault.hint("Give this one another name."))].into());
            }
        }

        let index = moved.table.index();
        for (column, (was, new)) in columns.iter().zip(references(build, &headers)?).enumerate() {
            match was {
                Some(was) => renaming.add(index.reference(*was), &new),
                None if new == unnamed(column) => renaming.add(&removed(column), &new),
                None => {}
            }
        }
        // Otherwise the next column would take its letter, and be printed in its place.
        let is_gone = |&was: &usize| index.reference(was) == unnamed(was) && !columns.contains(&Some(was));
        (0..index.names().len()).filter(is_gone).for_each(|was| renaming.add(&unnamed(was), &removed(was)));

        let moves_columns = columns.iter().enumerate().any(|(now, was)| was.is_some_and(|was| was != now));
        if readers.is_none() && (!renaming.places.is_empty() || renaming.numbers.is_some() || moves_columns) {
            let why = "A template has an error, so it cannot follow this change.";
            return Err(renaming.refusals(refused(why, "Mend the template in the editor first.")).into());
        }
        Ok(renaming)
    }

    fn add(&mut self, old: &str, new: &str) {
        if !old.is_empty() && old != new {
            let stems = self.endings.iter().find_map(|ending| stem(old, ending).zip(stem(new, ending)));
            let (old, new) = stems.unwrap_or((old, new));
            self.names.add(old, new);
        }
    }

    fn refusals(&self, fault: Diagnostic) -> Vec<Refusal> {
        blame::all(self.places.iter().copied(), fault)
    }

    /// The headers of a renamed column's translations, and the cells that have it as `${name}`.
    pub fn cells(&self, moved: &Moved<'_>, typed: &Cells) -> Cells {
        if self.names.is_empty() {
            return Cells::new();
        }
        let follow = |at: At| {
            let text = moved.text(at);
            let new = if Some(at.0) == moved.header { self.translated(text)? } else { self.names.in_cell(text)? };
            (new != text).then_some((at, new))
        };
        moved.places().filter(|at| !typed.contains_key(at)).filter_map(follow).collect()
    }

    fn translated(&self, header: &str) -> Option<String> {
        self.endings.iter().map(String::as_str).chain([""]).find_map(|ending| {
            let old = stem(header, ending)?;
            Some(format!("{}{}", self.names.exactly(old)?, &header[old.len()..]))
        })
    }

    pub fn templates(&self, build: Build<'_>, readers: &[Reader]) -> Result<Rewritten, Diagnostic> {
        if self.names.is_empty() && self.numbers.is_none() {
            return Ok(Vec::new());
        }
        let mut rewriter = Rewriter::new(build, &self.names, self.numbers.as_ref());
        for reader in readers.iter().filter(|reader| reader.reads()) {
            rewriter.add(&reader.template, reader.is_own, lookup_names(reader));
        }
        rewriter.finish()
    }

    /// Each deck must find the columns that it found before, and no deck of another sheet may have been touched.
    pub fn check(&self, change: &Change, before: &Stage<'_>, after: &Stage<'_>) -> Result<(), Vec<Refusal>> {
        if self.names.is_empty() {
            return Ok(());
        }
        let refuse = |why: String, hint: &str| Err(self.refusals(refused(&why, hint)));
        let plain = "Give it a name of letters, digits and spaces.";
        if before.readers.len() != after.readers.len() {
            return refuse("A template cannot name a column so.".into(), plain);
        }
        for (old, new) in before.readers.iter().zip(after.readers) {
            let deck = quoted(&old.template.name);
            if !old.is_own && own_names(&old.template) != own_names(&new.template) {
                let why = format!("The deck {deck} shares the part of the design that shows this column.");
                return refuse(why + " Its own sheet has the old name.", "Keep the name, or part the two designs.");
            }
            let was_found = named_columns(before.build.project, before.table, old);
            let is_found = named_columns(after.build.project, after.table, new);
            let mut kept = change.columns.iter().enumerate().filter_map(|(now, was)| Some((now, (*was)?)));
            if kept.any(|(now, was)| was_found.contains(&was) && !is_found.contains(&now)) {
                let hint = match old.template.svg_file {
                    Some(_) => "Its drawing has an object of that name. Rename the object first.",
                    None => {
                        "Give it a name of letters, digits and spaces. A translation keeps its language at the end."
                    }
                };
                return refuse(format!("The deck {deck} uses this column, and would no longer find it."), hint);
            }
        }
        Ok(())
    }
}

fn endings(table: &Table, readers: &[Reader]) -> BTreeSet<String> {
    let templates = readers.iter().filter(|reader| reader.reads()).map(|reader| &reader.template);
    let languages = templates.flat_map(|template| template.language.iter().chain(&template.fallback_language));
    let tags = table.headers().iter().filter_map(|name| name.get(name.rfind(':')?..));
    let tagged = tags.filter(|ending| is_language(&ending[1..])).map(str::to_owned);
    languages.flat_map(|language| in_language("", language)).chain(tagged).collect()
}

fn numbers(table: &Table, rows: &[Option<usize>]) -> Option<Numbers> {
    let numbers: Numbers = (1..).zip(rows).filter_map(|(now, was)| Some(((*was)? as u64 + 1, now))).collect();
    let mut filled = table.sheet().rows().map(|row| u64::from(row.number()) + 1);
    filled.any(|number| numbers.get(&number) != Some(&number)).then_some(numbers)
}

/// What a template calls the columns that have these headers.
fn references(build: Build<'_>, headers: &[&str]) -> Result<Vec<String>, Diagnostic> {
    let mut csv = Csv::empty();
    headers.iter().enumerate().try_for_each(|(column, header)| csv.set(0, column, header))?;
    let line = sheet::read("headers.csv", &csv.bytes()?, None, Some(','), build.limits)?;
    let index = line.rows().next().map(|row| Headers::new(row, 0)).unwrap_or_default();
    let reference = |column| match index.reference(column) {
        "" => unnamed(column),
        name => name.to_owned(),
    };
    Ok((0..headers.len()).map(reference).collect())
}

/// What a template calls a column with no header after it has been removed, until that is undone.
fn removed(column: usize) -> String {
    format!("{} (removed)", unnamed(column))
}

/// `$suit` and `suit` are two columns.
fn is_same_name(one: &str, other: &str) -> bool {
    loose(one) == loose(other) && one.starts_with('$') == other.starts_with('$')
}

/// Such as `de` or `pt-BR`.
fn is_language(tag: &str) -> bool {
    let language = tag.split('-').next().unwrap_or_default();
    language.len() == 2 && language.bytes().all(|letter| letter.is_ascii_lowercase())
}

fn stem<'a>(header: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, end) = header.split_at_checked(header.len().checked_sub(ending.len())?)?;
    (end.eq_ignore_ascii_case(ending) && !stem.is_empty()).then_some(stem)
}
