//! The Data view's routes: a whole sheet, a change to it, and a workbook's tab as a CSV.
//!
//! The page keeps its unsaved changes and puts them together with other people's, helped by the pairs of rows that
//! `reading` gives. So a save is made only on the very file that the page has seen.
//!
//! Rows and columns count from 0, and are those of the table: in a turned sheet, a row is a column of the file.

mod blame;
mod change;
mod conversion;
mod reading;
mod renaming;
mod saving;
mod uses;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use utoipa_axum::router::OpenApiRouter;

pub use self::blame::refuse_cell;
use crate::base::content::Content;
use crate::base::diagnostic::Diagnostic;
use crate::base::project::Project;
use crate::data::sheet::{Table, parse_address};
use crate::server::http::App;
use crate::server::jobs;
use crate::server::store::{Condition, FileChange, Files};
use crate::server::studio::Result;
use crate::server::studio::compare::sheets::is_turned;

/// In bytes. A paste may be a whole sheet.
const LARGEST_CHANGE: usize = 32 << 20;

/// A row and a column.
type At = (usize, usize);

/// New contents, by path.
type Rewritten = Vec<(String, Vec<u8>)>;

pub fn router() -> OpenApiRouter<App> {
    let save = post(saving::save_sheet).layer(DefaultBodyLimit::max(LARGEST_CHANGE));
    OpenApiRouter::new()
        .route("/projects/{name}/sheet", get(reading::show_sheet).merge(save))
        .route("/projects/{name}/sheet/csv", post(conversion::convert_tab))
}

/// The number of its header, unless it has none.
fn header_of(table: &Table) -> Option<usize> {
    (table.header_row() as usize).checked_sub(1)
}

/// The same cell in the table if it is given as in the file, and the other way round.
fn flipped(table: &Table, (row, column): At) -> At {
    if is_turned(table) { (column, row) } else { (row, column) }
}

/// None if the fault is not at a cell of this table.
fn place_of(fault: &Diagnostic, table: &Table) -> Option<At> {
    let name = table.sheet().name();
    let is_here = fault.place.file.as_ref() == Some(&name.file) && fault.place.tab == name.tab;
    let (row, column) = parse_address(fault.place.cell.as_ref().filter(|_| is_here)?).ok()?;
    Some(flipped(table, (row as usize, column as usize)))
}

fn with_files(project: &Project, rewritten: &Rewritten) -> Project {
    let mut project = project.clone();
    for (path, bytes) in rewritten {
        project.insert(path.clone(), Content::in_memory(bytes.clone()));
    }
    project
}

/// Makes one version of them. False if the project is no longer as `files` has it.
async fn commit(app: &App, name: &str, files: &Files, rewritten: Rewritten) -> Result<bool> {
    let lease = files.lease.clone();
    let stored = app.jobs.compute(move |_| {
        let stored = rewritten.into_iter().map(|(path, bytes)| Ok((path, lease.put_input(bytes.into())?)));
        stored.collect::<std::io::Result<Project>>()
    });
    let changes = Files { project: stored.await??, lease: files.lease.clone() };
    // One file is saved whatever else has changed, and although a template has a fault.
    let written: Vec<_> = changes.project.files().collect();
    if let [(path, content)] = written[..] {
        files.lease.flush().await?;
        let read = files.project.get(path).map(|read| read.hash);
        let change = app.store.change_file(name, path, Some(content), |now| now == read).await?;
        return Ok(matches!(change, FileChange::Done { .. }));
    }
    let present = files.lease.project_files(name).await?.project;
    let hash_in = |project: &Project, path: &str| project.get(path).map(|content| content.hash);
    if changes.project.files().any(|(path, _)| hash_in(&present, path) != hash_in(&files.project, path)) {
        return Ok(false);
    }
    match app.jobs.patch_project(name, &changes, &[], &Condition::exactly(present.hash())).await {
        Err(jobs::Error::Changed(_)) => Ok(false),
        saved => Ok(saved.map(|()| true)?),
    }
}
