//! Which of the cells that are to be written would fail the render.

use std::collections::HashSet;

use serde::Serialize;

use super::change::Cells;
use super::{At, flipped, header_of, place_of, with_files};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::data::sheet::{Table, parse_address};
use crate::pipeline::{Build, Reader, Trial};

#[derive(Serialize)]
pub struct Refusal {
    at: Option<At>,
    fault: Diagnostic,
}

impl Refusal {
    pub fn new(at: Option<At>, fault: Diagnostic) -> Self {
        Self { at, fault }
    }
}

/// The project before or after a change.
pub struct Stage<'a> {
    pub build: Build<'a>,
    pub table: &'a Table,
    pub readers: &'a [Reader],
}

impl Stage<'_> {
    /// Lays out the cards of these rows, and those of a deck that only looks things up in the sheet.
    fn trial(&self, rows: impl Iterator<Item = usize>) -> Trial {
        let mut rows: HashSet<u32> = rows.map(|row| row as u32).collect();
        // Any card shows whether a header is still found.
        if header_of(self.table).is_some_and(|header| rows.contains(&(header as u32))) {
            rows.extend(self.table.rows().next().map(|first| first.number()));
        }
        let is_wanted = |own: &[u32]| own.is_empty() || own.iter().any(|row| rows.contains(row));
        self.build.trial(self.table.sheet().name(), self.readers, is_wanted)
    }

    fn text(&self, (row, column): At) -> &str {
        self.table.sheet().text(row as u32, column)
    }
}

/// Refuses each of the cells, or with none the whole change.
pub fn all(places: impl ExactSizeIterator<Item = At>, fault: Diagnostic) -> Vec<Refusal> {
    if places.len() == 0 {
        return vec![Refusal::new(None, fault)];
    }
    places.map(|at| Refusal::new(Some(at), fault.clone())).collect()
}

/// An error that was there before refuses nothing, or a sheet with two could not be mended. Nor does one at a blank
/// cell that is not being written, as a new row is filled one cell at a time. `old_rows` has the place that each row had.
pub fn refuse(
    before: &Stage<'_>,
    after: &Stage<'_>,
    old_rows: &[Option<usize>],
    cells: &Cells,
) -> Result<(), Vec<Refusal>> {
    if cells.is_empty() {
        return Ok(());
    }
    let trial = after.trial(cells.keys().map(|(row, _)| *row));
    if trial.errors().next().is_none() {
        return Ok(());
    }
    let earlier = before.trial(cells.keys().filter_map(|(row, _)| old_rows.get(*row).copied()?));
    // An error in the items hides all that would come after it.
    let is_new = |error: &Diagnostic| {
        let is_alike = |old: &Diagnostic| old.code == error.code && old.place.pointer == error.place.pointer;
        earlier.cards.is_some() && !earlier.errors().any(is_alike)
    };
    let header = header_of(after.table);
    let mut refused = HashSet::new();
    let mut refusals = Vec::new();
    for error in trial.errors() {
        let place = place_of(error, after.table);
        if place.is_some_and(|at| refused.contains(&at)) {
            continue;
        }
        let written = |test: &dyn Fn(At) -> bool| cells.keys().copied().filter(|&at| test(at)).collect::<Vec<_>>();
        let is_twin = |at: At, of: At| at.1 == of.1 && after.text(at) == after.text(of);
        let culprits = match place {
            // Of cells that must differ, the first may stay.
            Some(place) if cells.contains_key(&place) => written(&|at| at >= place && is_twin(at, place)),
            _ if !is_new(error) || matches!(error.code, Code::NoItems | Code::SheetEmpty) => continue,
            Some(place) if after.text(place).is_empty() => continue,
            Some(place) if !written(&|at| is_twin(at, place)).is_empty() => written(&|at| is_twin(at, place)),
            Some(place) => written(&|at| at.0 == place.0 || (Some(at.0) == header && at.1 == place.1)),
            None => written(&|at| Some(at.0) == header),
        };
        let fresh = culprits.into_iter().filter(|&at| refused.insert(at));
        refusals.extend(fresh.map(|at| Refusal::new(Some(at), error.clone())));
    }
    if refusals.is_empty() { Ok(()) } else { Err(refusals) }
}

/// Fails if `file` would not render as `bytes`, which differ from it in one cell.
pub fn refuse_cell(build: Build<'_>, file: &str, bytes: Vec<u8>, cell: &str, text: &str) -> Result<(), Diagnostics> {
    let project = with_files(build.project, &vec![(file.to_owned(), bytes)]);
    let after = Build { project: &project, ..build };
    let old = build.sheet(Some(file), None)?.table;
    let new = after.sheet(Some(file), None)?.table;
    let readers = build.readers(old.sheet().name()).unwrap_or_default();
    let (row, column) = parse_address(cell)?;
    let at = flipped(&old, (row as usize, column as usize));
    let rows: Vec<_> = (0..=at.0).map(Some).collect();
    let before = Stage { build, table: &old, readers: &readers };
    let after = Stage { build: after, table: &new, readers: &readers };
    let verdict = refuse(&before, &after, &rows, &Cells::from([(at, text.to_owned())]));
    verdict.map_err(|refusals| refusals.into_iter().map(|refusal| refusal.fault).collect())
}
