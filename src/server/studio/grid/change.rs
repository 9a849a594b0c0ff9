//! A change to a CSV, and all that follows from it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::blame::{self, Refusal, Stage};
use super::reading::texts;
use super::renaming::Renaming;
use super::uses::count_column;
use super::{At, Rewritten, flipped, header_of, with_files};
use crate::base::content::Hash;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::limits::within;
use crate::data::sheet::Table;
use crate::pipeline::{Build, OpenSheet, Reader};
use crate::server::studio::compare::sheets::is_turned;
use crate::server::studio::splice::{Csv, is_read_as, misread, refused};

/// A row, a column and the text.
pub type Written = (usize, usize, String);
pub type Cells = BTreeMap<At, String>;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub file: String,
    pub hash: Hash,
    is_turned: bool,
    /// For each row that the sheet is to have: where it is now, or nothing for a new one.
    pub rows: Vec<Option<usize>>,
    pub columns: Vec<Option<usize>>,
    /// At their new places.
    cells: Vec<Written>,
    /// The new place of the row that adds up the counts.
    total: Option<usize>,
    /// It has been sent before, and no answer came.
    #[serde(default)]
    pub is_repeated: bool,
}

pub struct Made {
    /// Of the sheet.
    pub hash: Hash,
    pub also: Vec<Written>,
    /// The sheet first.
    pub files: Rewritten,
}

pub enum Unmade {
    Refused(Vec<Refusal>),
    Outdated,
}

impl From<Diagnostic> for Unmade {
    fn from(fault: Diagnostic) -> Self {
        Self::Refused(vec![Refusal::new(None, fault)])
    }
}

impl From<Diagnostics> for Unmade {
    fn from(faults: Diagnostics) -> Self {
        Self::Refused(faults.into_iter().map(|fault| Refusal::new(None, fault)).collect())
    }
}

impl From<Vec<Refusal>> for Unmade {
    fn from(refusals: Vec<Refusal>) -> Self {
        Self::Refused(refusals)
    }
}

impl Change {
    pub fn make(&self, build: Build<'_>) -> Result<Made, Unmade> {
        let open = build.sheet(Some(&self.file), None)?;
        if is_turned(&open.table) != self.is_turned {
            return Err(Unmade::Outdated);
        }
        let header = self.check(build, &open.table)?;
        let typed: Cells = self.cells.iter().map(|(row, column, text)| ((*row, *column), text.clone())).collect();
        let readers = build.readers(open.table.sheet().name());

        // The templates and other cells follow a header.
        let mut cells = typed.clone();
        let moved = Moved { change: self, table: &open.table, header };
        let renaming = Renaming::new(build, &moved, &typed, readers.as_ref().ok().map(Vec::as_slice))?;
        let readers = readers.unwrap_or_default();
        cells.extend(renaming.cells(&moved, &typed));
        let mut files = renaming.templates(build, &readers)?;
        files.insert(0, (self.file.clone(), self.written(build, &open, &cells)?));

        let project = with_files(build.project, &files);
        let after = Build { project: &project, ..build };
        let new = after.sheet(Some(&self.file), None)?;
        let before = Stage { build, table: &open.table, readers: &readers };
        let new_readers = after.readers(new.table.sheet().name()).unwrap_or_default();
        let after = Stage { build: after, table: &new.table, readers: &new_readers };
        renaming.check(self, &before, &after)?;
        if !moved.is_read_as(&cells, &new) {
            return Err(blame::all(typed.keys().copied(), misread()).into());
        }
        blame::refuse(&before, &after, &self.rows, &typed)?;

        if let Some((at, count, bytes)) = self.mended_total(&before, &open, &after, &cells) {
            cells.insert(at, count);
            files[0].1 = bytes;
        }
        let also = cells.into_iter().filter(|(at, text)| typed.get(at) != Some(text));
        let also = also.map(|((row, column), text)| (row, column, text)).collect();
        Ok(Made { hash: Hash::of(&files[0].1), also, files })
    }

    /// Gives the header's new place.
    fn check(&self, build: Build<'_>, table: &Table) -> Result<Option<usize>, Diagnostic> {
        let count = self.rows.len() as u64 * self.columns.len() as u64;
        within(count, "cells", build.limits.cells, "cells in the sheet")?;
        if self.cells.iter().any(|(row, column, _)| *row >= self.rows.len() || *column >= self.columns.len()) {
            return Err(refused("A cell of this change is outside the sheet.", "Reload the page."));
        }
        let removed = || refused("The row of headers cannot be removed.", "Remove the rows below it.");
        header_of(table).map(|old| self.rows.iter().position(|row| *row == Some(old)).ok_or_else(removed)).transpose()
    }

    fn written(&self, build: Build<'_>, open: &OpenSheet, cells: &Cells) -> Result<Vec<u8>, Unmade> {
        let bytes = build.project.read(&self.file)?;
        let old = Csv::new(&self.file, &bytes, &open.reading)?.exactly(&bytes)?;
        let (rows, columns) = if self.is_turned { (&self.columns, &self.rows) } else { (&self.rows, &self.columns) };
        let usual = old.fields_in(open.table.header().cell(0).row as usize);
        let width = columns.iter().rposition(|column| column.is_none_or(|old| old < usual)).map_or(0, |last| last + 1);
        let mut csv = old.rearranged(rows, columns, usual);
        let mut refusals = Vec::new();
        for (&at, text) in cells {
            let (row, column) = flipped(&open.table, at);
            if csv.fields_in(row) == 0 {
                csv.widen(row, width);
            }
            refusals.extend(csv.set(row, column, text).err().map(|fault| Refusal::new(Some(at), fault)));
        }
        if refusals.is_empty() { Ok(csv.bytes()?) } else { Err(refusals.into()) }
    }

    /// A CSV has no formulas, and a total that no longer adds up may be taken for a card. Then it gets the new sum. If
    /// even that is a card, as in a deck of one, it gets no copies.
    fn mended_total(
        &self,
        before: &Stage<'_>,
        open: &OpenSheet,
        after: &Stage<'_>,
        cells: &Cells,
    ) -> Option<(At, String, Vec<u8>)> {
        let total = self.total.filter(|&total| cells.keys().all(|(row, _)| *row != total))?;
        let at = (total, count_column(after.table, after.readers)?);
        let name = after.table.sheet().name();
        // Nothing if the total is no card.
        let sum_of_others = |build: Build<'_>, readers: &[Reader]| {
            let cards = build.trial(name, readers, |_| false).cards?;
            let copies: BTreeSet<_> = cards.iter().map(|card| (&card.rows, &card.id, card.copies)).collect();
            let (own, others): (Vec<_>, Vec<_>) = copies.iter().partition(|card| card.0.contains(&(total as u32)));
            (!own.is_empty()).then(|| others.iter().map(|card: &&(_, _, u32)| u64::from(card.2)).sum::<u64>())
        };
        [sum_of_others(after.build, after.readers)?, 0].into_iter().find_map(|count| {
            let mut cells = cells.clone();
            cells.insert(at, count.to_string());
            let bytes = self.written(before.build, open, &cells).ok()?;
            let project = with_files(after.build.project, &vec![(self.file.clone(), bytes.clone())]);
            let is_mended = sum_of_others(Build { project: &project, ..after.build }, after.readers).is_none();
            is_mended.then(|| (at, count.to_string(), bytes))
        })
    }
}

/// The old table's cells at their new places.
pub struct Moved<'a> {
    pub change: &'a Change,
    pub table: &'a Table,
    pub header: Option<usize>,
}

impl<'a> Moved<'a> {
    pub fn text(&self, (row, column): At) -> &'a str {
        let old = self.change.rows[row].and_then(|row| u32::try_from(row).ok()).zip(self.change.columns[column]);
        old.map_or("", |(row, column)| self.table.sheet().text(row, column))
    }

    pub fn places(&self) -> impl Iterator<Item = At> + use<> {
        let width = self.change.columns.len();
        (0..self.change.rows.len()).flat_map(move |row| (0..width).map(move |column| (row, column)))
    }

    /// The encoding, the separator and the header are told from the file's content, which has just changed.
    fn is_read_as(&self, cells: &Cells, new: &OpenSheet) -> bool {
        let read = texts(&new.table);
        let is_as_meant = |at: At| {
            let read = read.get(at.0).and_then(|row| row.get(at.1)).map_or("", String::as_str);
            is_read_as(cells.get(&at).map_or_else(|| self.text(at), String::as_str), read)
        };
        let keeps_header = new.deck.is_none() || header_of(&new.table) == self.header;
        keeps_header && self.places().all(is_as_meant)
    }
}
