//! A sheet's parsed cells, with their addresses.

use std::collections::BTreeSet;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Result;
use super::compare::sheets::is_turned;
use crate::base::content::Hash;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::data::sheet::{self, Row, parse_address};
use crate::fetch::saved::Freshness;
use crate::pipeline::{Build, OpenSheet, Options};
use crate::server::http::App;
use crate::server::http::extract::{Json, Path, Query};

const USUAL_PAGE: usize = 100;
const LARGEST_PAGE: usize = 1000;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct RowQuery {
    /// The deck whose sheet is wanted. The first if left out.
    deck: Option<String>,
    /// In place of `deck`: any sheet, by the `file` that a diagnostic gives.
    file: Option<String>,
    /// The tab of that `file`.
    tab: Option<String>,
    /// How many rows to skip.
    #[serde(default)]
    offset: usize,
    /// In place of `offset`: the page that holds this address, such as `D7`.
    cell: Option<String>,
    /// 100 by default, and at most 1000.
    limit: Option<usize>,
    /// Asks a linked sheet again. Without it, its cells are those last read.
    #[serde(default)]
    fresh: bool,
}

#[derive(Serialize, ToSchema)]
pub struct RowPage {
    /// The deck that takes its items from this sheet.
    deck: Option<String>,
    file: String,
    tab: Option<String>,
    /// The URL or Google id of a sheet that is not in the project.
    source: Option<String>,
    /// The file's hash, if it is a stored CSV or TSV, whose cells can be written.
    #[schema(value_type = Option<String>)]
    hash: Option<Hash>,
    header: Vec<Cell>,
    /// The rows below the header that are not blank. Each has a cell for each of the header's.
    rows: Vec<Vec<Cell>>,
    offset: usize,
    total: usize,
}

#[derive(Serialize, ToSchema)]
#[schema(as = SheetCell)]
struct Cell {
    address: String,
    text: String,
}

/// List a sheet's cells
///
/// They are read as a render reads them, even when the rows have faults.
#[utoipa::path(get, path = "/projects/{name}/rows", tag = "Projects", params(("name" = String, Path), RowQuery),
    responses((status = 200, description = "A page of rows", body = RowPage)))]
pub async fn list_rows(
    State(app): State<App>,
    Path(name): Path<String>,
    Query(query): Query<RowQuery>,
) -> Result<Json<RowPage>> {
    let options = Options { decks: query.deck.iter().cloned().collect(), ..Options::default() };
    let mut files = app.jobs.project(&name).await?;
    if query.fresh {
        files = app.jobs.linked(&name, files, Freshness::Current).await?;
    }
    let rows = app.jobs.ask(&files, &options, move |build| {
        let open = build.sheet(query.file.as_deref(), query.tab.as_deref())?;
        Ok::<_, Diagnostics>(page(build, open, &query)?)
    });
    Ok(Json(rows.await??))
}

fn page(build: Build<'_>, open: OpenSheet, query: &RowQuery) -> Result<RowPage, Diagnostic> {
    let OpenSheet { table, deck, source, is_inline, reading } = open;
    let limit = query.limit.unwrap_or(USUAL_PAGE).clamp(1, LARGEST_PAGE);
    let mut offset = query.offset;
    let mut columns = BTreeSet::new();
    if let Some(address) = &query.cell {
        let (row, column) = parse_address(address)?;
        // In a sheet with an item in each column, the two change places.
        let (along, across) = if is_turned(&table) { (column, row) } else { (row, column) };
        let before = table.rows().take_while(|row| row.number() < along).count();
        offset = before.min(table.rows().len().saturating_sub(1)) / limit * limit;
        columns.insert(across as usize);
    }
    let rows: Vec<Row<'_>> = table.rows().skip(offset).take(limit).collect();
    columns.extend(rows.iter().chain([&table.header()]).flat_map(|row| row.filled()).map(|(column, _)| column));
    let cells = |row: Row<'_>| {
        columns
            .iter()
            .map(|&column| Cell { address: row.cell(column).address(), text: row.text(column).into() })
            .collect()
    };
    let name = table.sheet().name();
    let stored = build.project.get(&name.file).filter(|_| !is_inline && source.is_none());
    let is_text = |_: &_| {
        build.project.read(&name.file).is_ok_and(|bytes| sheet::text_form(&name.file, &bytes, &reading).is_some())
    };
    Ok(RowPage {
        deck,
        file: name.file.clone(),
        tab: name.tab.clone(),
        source,
        hash: stored.map(|file| file.hash).filter(is_text),
        header: cells(table.header()),
        rows: rows.into_iter().map(cells).collect(),
        offset,
        total: table.rows().len(),
    })
}
