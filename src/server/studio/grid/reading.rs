//! A whole sheet, with its blank rows and what stands above its header.

use std::collections::HashSet;

use axum::extract::State;
use serde::{Deserialize, Serialize};

use super::uses::{ColumnUse, column_uses};
use super::{flipped, header_of, place_of};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostics};
use crate::base::project;
use crate::data::sheet::{self, Row, RowKind, Table};
use crate::pipeline::{Build, OpenSheet, Options};
use crate::server::http::App;
use crate::server::http::extract::{Json, Path, Query};
use crate::server::studio::Result;
use crate::server::studio::compare::sheets::{SheetPairs, is_turned, read_like};
use crate::server::studio::splice::Csv;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SheetQuery {
    deck: Option<String>,
    file: Option<String>,
    tab: Option<String>,
    /// The `hash` of the file as the page has it.
    since: Option<Hash>,
}

#[derive(Serialize)]
pub struct WholeSheet {
    deck: Option<String>,
    file: String,
    tab: Option<String>,
    /// The URL or Google id of a sheet that is not in the project.
    source: Option<String>,
    /// Only a stored CSV or TSV has one, and only that can be changed.
    hash: Option<Hash>,
    /// The tabs of a stored workbook.
    tabs: Vec<String>,
    is_turned: bool,
    header: Option<usize>,
    width: usize,
    /// Each up to its last text.
    rows: Vec<Vec<String>>,
    uses: Vec<ColumnUse>,
    /// The rows below the header that have text and make no card. Unknown while the deck has an error.
    idle: Option<Vec<u32>>,
    /// The row that adds up the counts.
    total: Option<usize>,
    /// If the file has changed `since`.
    pairs: Option<Pairing>,
}

/// Each row and column that is recognised: where it was, and where it is.
#[derive(Default, Serialize)]
struct Pairing {
    rows: Vec<(usize, usize)>,
    columns: Vec<(usize, usize)>,
}

pub async fn show_sheet(
    State(app): State<App>,
    Path(name): Path<String>,
    Query(query): Query<SheetQuery>,
) -> Result<Json<WholeSheet>> {
    let options = Options { decks: query.deck.iter().cloned().collect(), ..Options::default() };
    let files = app.jobs.project(&name).await?;
    let seen = match query.since {
        Some(hash) => files.lease.find(hash).await?,
        None => None,
    };
    let sheet = app.jobs.ask(&files, &options, move |build| {
        let open = build.sheet(query.file.as_deref(), query.tab.as_deref())?;
        let mut sheet = whole(Build { options: &Options::default(), ..build }, &open)?;
        if query.since.is_some() && query.since != sheet.hash {
            sheet.pairs = Some(seen.and_then(|seen| pairing(build, &open, &seen)).unwrap_or_default());
        }
        Ok::<_, Diagnostics>(sheet)
    });
    Ok(Json(sheet.await??))
}

fn whole(build: Build<'_>, open: &OpenSheet) -> Result<WholeSheet, Diagnostics> {
    let table = &open.table;
    let name = table.sheet().name();
    let stored = build.project.get(&name.file).filter(|_| !open.is_inline && open.source.is_none());
    let bytes = stored.map(|stored| project::read(stored, &name.file)).transpose()?;
    let csv = bytes.as_ref().and_then(|bytes| Csv::new(&name.file, bytes, &open.reading).ok());
    let tabs = bytes.map(|bytes| sheet::tabs(&name.file, &bytes, build.limits)).transpose()?;

    let (height, width) = flipped(table, csv.as_ref().map(Csv::size).unwrap_or_default());
    let mut rows = texts(table);
    rows.resize(rows.len().max(height), Vec::new());

    let readers = build.readers(name).unwrap_or_default();
    let trial = build.trial(name, &readers, |_| false);
    let idle: Option<Vec<u32>> = trial.cards.filter(|_| open.deck.is_some()).map(|cards| {
        let used: HashSet<u32> = cards.into_iter().flat_map(|card| card.rows).collect();
        table.rows().map(|row| row.number()).filter(|row| !used.contains(row)).collect()
    });
    let total =
        trial.faults.iter().filter(|fault| fault.code == Code::TotalRow).find_map(|fault| place_of(fault, table));
    let is_idle = |row: &Row<'_>| idle.as_ref().is_some_and(|idle| idle.contains(&row.number()));
    let skipped_total = table.rows().last().filter(|last| RowKind::Totals.fits(*last)).filter(is_idle);
    let total = total.map(|(row, _)| row).or(skipped_total.map(|row| row.number() as usize));
    Ok(WholeSheet {
        deck: open.deck.clone(),
        file: name.file.clone(),
        tab: name.tab.clone(),
        source: open.source.clone(),
        hash: csv.and(stored).map(|stored| stored.hash),
        tabs: tabs.into_iter().flatten().map(|tab| tab.title).collect(),
        is_turned: is_turned(table),
        header: header_of(table),
        width: rows.iter().map(Vec::len).max().unwrap_or(0).max(width),
        rows,
        uses: column_uses(build.project, table, &readers),
        idle,
        total,
        pairs: None,
    })
}

/// By row and column, each up to its last text.
pub fn texts(table: &Table) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for row in table.sheet().rows() {
        let mut cells = Vec::new();
        for (column, text) in row.filled() {
            cells.resize(column, String::new());
            cells.push(text.to_owned());
        }
        rows.resize(row.number() as usize, Vec::new());
        rows.push(cells);
    }
    rows
}

fn pairing(build: Build<'_>, open: &OpenSheet, seen: &Content) -> Option<Pairing> {
    let old = read_like(open, &seen.read().ok()?, build.limits).ok()?;
    let pairs = SheetPairs::of(&old, &open.table);
    let paired = |new_of: Vec<Option<usize>>| new_of.into_iter().enumerate().filter_map(|(old, new)| Some((old, new?)));
    let number = |table: &Table, position: usize| table.sheet().row(position).number() as usize;
    Some(Pairing {
        rows: paired(pairs.rows.new_of).map(|(from, to)| (number(&old, from), number(&open.table, to))).collect(),
        columns: paired(pairs.columns.new_of).collect(),
    })
}
