//! Writing one cell of a stored CSV, beside whatever others have changed since it was read.

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Result;
use super::compare::sheets::read_like;
use super::grid::refuse_cell;
use super::merge::Clash;
use super::merge::cell::{Followed, follow};
use super::splice::with_cell;
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::project;
use crate::data::sheet::parse_address;
use crate::pipeline::{Build, Options};
use crate::server::http::download::changed;
use crate::server::http::extract::{Json, Path};
use crate::server::http::{App, Problem};
use crate::server::jobs::ProjectFile;
use crate::server::store::{Condition, FileChange, Lease};

#[derive(Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CellEdit {
    file: String,
    /// The `hash` that came with the rows. `cell` is an address in that state of the file.
    #[schema(value_type = String)]
    hash: Hash,
    /// An address such as `D7`, in a row that the file has or in the one after its last.
    cell: String,
    text: String,
    /// Refuses a text that would fail the render, with the error that it would give.
    #[serde(default)]
    checked: bool,
}

#[derive(Serialize, ToSchema)]
pub struct CellWritten {
    #[serde(flatten)]
    file: ProjectFile,
    /// Where the cell is now.
    cell: String,
    /// For the next write with the addresses that you have read. It is `hash`, unless others have changed the file.
    #[schema(value_type = String)]
    next_hash: Hash,
}

/// A problem with both values.
#[derive(Serialize)]
struct Refusal {
    #[serde(flatten)]
    problem: Problem,
    clash: Clash,
    /// With these two, the text can be written over theirs. There is no cell if it is gone.
    hash: Hash,
    cell: Option<String>,
}

enum Outcome {
    Written { content: Content, cell: String, next_hash: Hash },
    Clashed(Followed),
}

/// Write one cell of a CSV or TSV file
///
/// The rest of the file stays as it is, byte for byte. If others have changed the file, the text goes to the same card
/// and column, wherever they are now. If they have changed or removed that very cell, the answer is 412 `EDIT_CLASH`,
/// and its `clash` has `mine` and `theirs`.
#[utoipa::path(post, path = "/projects/{name}/cells", tag = "Projects", params(("name" = String, Path), Condition),
    request_body = CellEdit, responses((status = 200, description = "The file", body = CellWritten)))]
pub async fn write_cell(
    State(app): State<App>,
    Path(name): Path<String>,
    condition: Condition,
    Json(edit): Json<CellEdit>,
) -> Result<Response> {
    let path = &edit.file;
    loop {
        let files = app.jobs.project(&name).await?;
        let stored = files.project.get(path).ok_or_else(|| Problem::not_found(files.project.missing(path)))?.hash;
        condition.require_part(path, &[stored, files.project.hash()], true)?;
        let seen = files.lease.find(edit.hash).await?.ok_or_else(|| changed(path))?;
        let lease = files.lease.clone();
        let asked = edit.clone();
        let write = move |build: Build<'_>| written(build, &asked, &seen, &lease);
        let (content, cell, next_hash) = match app.jobs.ask(&files, &Options::default(), write).await?? {
            Outcome::Written { content, cell, next_hash } => (content, cell, next_hash),
            Outcome::Clashed(followed) => return Ok(refusal(&edit, followed, stored)),
        };
        files.lease.flush().await?;
        let change = app.store.change_file(&name, path, Some(&content), |now| now == Some(stored)).await?;
        // Otherwise somebody was quicker still, and the cell is sought again.
        if let FileChange::Done { .. } = change {
            let file = ProjectFile::new(&name, path, content.hash, content.size);
            return Ok(Json(CellWritten { file, cell, next_hash }).into_response());
        }
    }
}

fn written(build: Build<'_>, edit: &CellEdit, seen: &Content, lease: &Lease) -> Result<Outcome> {
    let put = |bytes: &[u8], cell: &str| -> Result<Content> {
        let new = with_cell(build, &edit.file, bytes, cell, &edit.text).map_err(|fault| fault.in_file(&edit.file))?;
        Ok(lease.put_input(new.into())?)
    };
    let seen = project::read(seen, &edit.file)?;
    let now = build.project.read(&edit.file)?;
    // The file as its writer now takes it to be.
    let own = put(&seen, &edit.cell)?;
    let next_hash = own.hash;
    let checked = |content: Content, cell: String| -> Result<Outcome> {
        if edit.checked {
            refuse_cell(build, &edit.file, project::read(&content, &edit.file)?.into(), &cell, &edit.text)?;
        }
        Ok(Outcome::Written { content, cell, next_hash })
    };
    if seen == now {
        return checked(own, edit.cell.clone());
    }

    let open = build.sheet(Some(&edit.file), None).map_err(|_| changed(&edit.file))?;
    let table = |bytes: &[u8]| read_like(&open, bytes, build.limits).map_err(|_| changed(&edit.file));
    let followed = follow(&table(&seen)?, &table(&now)?, parse_address(&edit.cell)?, &edit.text);
    match &followed.now {
        Some((cell, text)) if *text == followed.before || text == edit.text.trim() => {
            let cell = cell.address();
            checked(put(&now, &cell)?, cell)
        }
        _ => Ok(Outcome::Clashed(followed)),
    }
}

fn refusal(edit: &CellEdit, Followed { place, now, .. }: Followed, hash: Hash) -> Response {
    let mine = quoted(&edit.text);
    let fault = match &now {
        Some((cell, theirs)) => {
            let message =
                format!("{place} has been changed to {} by somebody else, and you wrote {mine}.", quoted(theirs));
            Diagnostic::new(Code::EditClash, message).hint("Choose which of the two stays.").at_cell(cell)
        }
        None => {
            let message = format!("{place} has been removed or replaced by somebody else, so {mine} is not saved.");
            Diagnostic::new(Code::EditClash, message).hint("Copy your text, and look at the sheet as it is now.")
        }
    };
    let (cell, theirs) = now.map(|(cell, theirs)| (cell.address(), theirs)).unzip();
    let status = StatusCode::PRECONDITION_FAILED;
    let problem = Problem::new(status, fault.in_file(&edit.file));
    let clash = Clash { place, mine: Some(edit.text.clone()), theirs };
    (status, [(CONTENT_TYPE, "application/problem+json")], Json(Refusal { problem, clash, hash, cell })).into_response()
}
