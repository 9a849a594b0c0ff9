//! Outputs: of a job, of a project's latest render, and those that are published.

use axum::extract::State;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::download::{Binary, respond, streamed};
use super::extract::Path;
use super::{App, Problem, Result, archive};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::server::store::Condition;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(download_output))
        .routes(routes!(download_archive))
        .routes(routes!(download_latest))
        .routes(routes!(download_published))
        .routes(routes!(withdraw_published))
}

/// Download an output
///
/// `Range`, `If-Range`, `If-Match` and `If-None-Match` are honoured.
#[utoipa::path(get, path = "/jobs/{id}/files/{*path}", tag = "Jobs",
    params(("id" = String, Path), ("path" = String, Path)),
    responses((status = 200, description = "The file", content_type = "*/*"),
        (status = 206, description = "The range", content_type = "*/*"),
        (status = 304, description = "Unchanged")))]
async fn download_output(
    State(app): State<App>,
    Path((id, path)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Response> {
    output(&app, &id, &path, &headers).await
}

async fn output(app: &App, job: &str, path: &str, headers: &HeaderMap) -> Result<Response> {
    if let Some(download) = app.store.output(job, path).await? {
        return Ok(respond(download, path, headers));
    }
    app.jobs.require_success(job).await?;
    let files = app.jobs.job(job).await?.files.unwrap_or_default();
    let fault = Diagnostic::new(Code::FileMissing, format!("The render has no output {}.", quoted(path)));
    Err(Problem::not_found(fault.suggest(path, files.iter().map(|file| &file.path))))
}

/// Download all outputs as a zip
#[utoipa::path(get, path = "/jobs/{id}/archive.zip", tag = "Jobs", params(("id" = String, Path)),
    responses((status = 200, description = "The zip", body = Binary, content_type = "application/zip")))]
async fn download_archive(State(app): State<App>, Path(id): Path<String>) -> Result<Response> {
    app.jobs.require_success(&id).await?;
    let files = app.store.outputs(&id).await?;
    let headers = [(CONTENT_TYPE, "application/zip"), (CONTENT_DISPOSITION, "attachment")];
    Ok((headers, streamed(|client| archive::write_outputs(files, client))).into_response())
}

/// Download an output of the latest render
///
/// That is the newest successful render with no option that changes its outputs.
#[utoipa::path(get, path = "/projects/{name}/latest/{*path}", tag = "Projects",
    params(("name" = String, Path), ("path" = String, Path)),
    responses((status = 200, description = "The file", content_type = "*/*"),
        (status = 206, description = "The range", content_type = "*/*"),
        (status = 304, description = "Unchanged")))]
async fn download_latest(
    State(app): State<App>,
    Path((name, path)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Response> {
    let job = app.jobs.project_summary(&name).await?.latest.ok_or_else(|| {
        let fault = Diagnostic::new(Code::NoRender, "The project has had no full render that succeeded.");
        Problem::not_found(fault.hint(format!("POST /projects/{name}/render with no option that changes the outputs.")))
    })?;
    output(&app, &job, &path, &headers).await
}

/// Download a published image
///
/// Tabletop exports point here. The address cannot be guessed, needs no key, and never shows another image.
#[utoipa::path(get, path = "/published/{file}", tag = "Projects", params(("file" = String, Path)),
    responses((status = 200, description = "The image", body = Binary, content_type = "image/*"),
        (status = 206, description = "The range", body = Binary, content_type = "image/*"),
        (status = 304, description = "Unchanged")))]
async fn download_published(State(app): State<App>, Path(file): Path<String>, headers: HeaderMap) -> Result<Response> {
    let absent = || Problem::not_found(Diagnostic::new(Code::FileMissing, "Nothing is published at this address."));
    let download = app.store.published(&file).await?.ok_or_else(absent)?;
    let file = respond(download, &file, &headers);
    if file.status().is_client_error() {
        return Ok(file);
    }
    // Tabletops that run in a browser read the pixels. Shared caches stay out, so that a withdrawal takes effect.
    let shared = [(ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (CACHE_CONTROL, "private, max-age=31536000, immutable")];
    Ok((shared, file).into_response())
}

/// Withdraw a project's published images
///
/// Their addresses stop working for good. A later render publishes under new ones.
#[utoipa::path(delete, path = "/projects/{name}/published", tag = "Projects", params(("name" = String, Path), Condition),
    responses((status = 204, description = "They are withdrawn")))]
async fn withdraw_published(
    State(app): State<App>,
    Path(name): Path<String>,
    condition: Condition,
) -> Result<StatusCode> {
    app.store.withdraw_published(&name, &condition).await?;
    Ok(StatusCode::NO_CONTENT)
}
