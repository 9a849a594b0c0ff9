//! What follows a header that is renamed or moved: its translations, the cells that name it, and the templates.

mod text;

use std::collections::BTreeSet;

use self::text::{Names, Rewriter};
use super::blame::{Refusal, Stage};
use super::change::{Cells, Change, Moved, Unmade};
use super::uses::{lookup_names, named_columns, own_names};
use super::{At, Rewritten};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::data::sheet::loose;
use crate::design::template::in_language;
use crate::pipeline::{Build, Reader};
use crate::server::studio::splice::refused;

pub struct Renaming {
    /// With no language at their ends.
    names: Names,
    /// Each way in which a language ends a header, such as `:de`.
    endings: BTreeSet<String>,
    /// The headers that were typed over.
    places: Vec<At>,
    /// The header's new number, from 1, if it has moved.
    header_row: Option<usize>,
}

impl Renaming {
    /// There are no `readers` while a template has an error.
    pub fn new(moved: &Moved<'_>, typed: &Cells, readers: Option<&[Reader]>) -> Result<Self, Unmade> {
        let header = moved.header;
        let templates = readers.into_iter().flatten().filter(|reader| reader.reads()).map(|reader| &reader.template);
        let languages = templates.flat_map(|template| template.language.iter().chain(&template.fallback_language));
        let mut endings: BTreeSet<String> = languages.flat_map(|language| in_language("", language)).collect();
        let tagged = moved.table.headers().iter().filter_map(|name| name.get(name.rfind(':')?..));
        endings.extend(tagged.filter(|ending| is_language(&ending[1..])).map(str::to_owned));

        let name_at = |at: At| typed.get(&at).map_or_else(|| moved.text(at), String::as_str);
        let mut renaming = Self {
            names: Names::default(),
            endings,
            places: Vec::new(),
            header_row: (header != moved.table.header().number() as usize).then_some(header + 1),
        };
        for (&at, new) in typed.range((header, 0)..(header + 1, 0)) {
            let refuse = |fault: Diagnostic| Err(vec![Refusal::new(Some(at), fault)].into());
            let mut others = (0..moved.change.columns.len()).filter(|&column| column != at.1);
            if !new.is_empty() && others.any(|column| is_same_name(name_at((header, column)), new)) {
                let fault = Diagnostic::new(Code::ColumnRepeated, format!("There is a column {} already.", quoted(new)));
                return refuse(fault.hint("Give this one another name."));
            }
            let old = moved.text(at);
            if old.is_empty() {
                continue;
            }
            if readers.is_none() {
                let why = "A template has an error, so it cannot follow the column's new name.";
                return refuse(refused(why, "Mend the template in the editor first."));
            }
            renaming.places.push(at);
            if !new.is_empty() {
                let stems = renaming.endings.iter().find_map(|ending| stem(old, ending).zip(stem(new, ending)));
                let (old, new) = stems.unwrap_or((old, new));
                renaming.names.add(old, new);
            }
        }
        Ok(renaming)
    }

    /// The headers of a renamed column's translations, and the cells that have it as `${name}`.
    pub fn cells(&self, moved: &Moved<'_>, typed: &Cells) -> Cells {
        if self.names.is_empty() {
            return Cells::new();
        }
        let follow = |at: At| {
            let text = moved.text(at);
            let new = if at.0 == moved.header { self.translated(text)? } else { self.names.in_cell(text)? };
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
        if self.names.is_empty() && self.header_row.is_none() {
            return Ok(Vec::new());
        }
        let mut rewriter = Rewriter::new(build, &self.names, self.header_row);
        for reader in readers.iter().filter(|reader| reader.reads()) {
            rewriter.add(&reader.template, reader.is_own, lookup_names(reader));
        }
        rewriter.finish()
    }

    /// Each deck must find the columns that it found before, and no deck of another sheet may have been touched.
    pub fn check(&self, change: &Change, before: &Stage<'_>, after: &Stage<'_>) -> Result<(), Vec<Refusal>> {
        if self.places.is_empty() {
            return Ok(());
        }
        let refuse = |why: String, hint: &str| {
            Err(self.places.iter().map(|&at| Refusal::new(Some(at), refused(&why, hint))).collect())
        };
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
                    None => "Give it a name of letters, digits and spaces. A translation keeps its language at the end.",
                };
                return refuse(format!("The deck {deck} uses this column, and would no longer find it."), hint);
            }
        }
        Ok(())
    }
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
