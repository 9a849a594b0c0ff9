//! Stored projects and their files.

use axum::extract::State;
use axum::http::header::ETAG;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::download::{Binary, changed, etag, respond};
use super::extract::{Json, Path, Query};
use super::options::{AtVersion, Described, FromQuery, Kind, Pairs, Params};
use super::render::FileParts;
use super::upload::{Changes, FileBody, Upload};
use super::{App, Problem, Result};
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::Limits;
use crate::base::project::{clean_path, extension, is_left_out, is_left_out_art, unsupported_image};
use crate::server::jobs::{ProjectFile, ProjectView, check_name, unknown_project};
use crate::server::store::{Condition, FileChange, ProjectSummary};

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_projects))
        .routes(routes!(show_project, put_project, patch_project, delete_project))
        .routes(routes!(download_file, put_file, delete_file))
        .routes(routes!(put_snapshot, delete_snapshot))
}

#[derive(Serialize, ToSchema)]
struct ProjectList {
    projects: Vec<ProjectSummary>,
}

/// List projects
#[utoipa::path(get, path = "/projects", tag = "Projects",
    responses((status = 200, description = "All of them, by name", body = ProjectList)))]
async fn list_projects(State(app): State<App>) -> Result<Json<ProjectList>> {
    Ok(Json(ProjectList { projects: app.store.projects(None).await? }))
}

/// Show a project
#[utoipa::path(get, path = "/projects/{name}", tag = "Projects", params(("name" = String, Path)),
    responses((status = 200, description = "The project", body = ProjectView)))]
async fn show_project(State(app): State<App>, Path(name): Path<String>) -> Result<Response> {
    project_answer(&app, &name).await
}

/// The project, with the `ETag` that the next write can name.
pub(super) async fn project_answer(app: &App, name: &str) -> Result<Response> {
    let project = app.jobs.view_project(name).await?;
    Ok(([(ETAG, etag(project.hash))], Json(project)).into_response())
}

/// Create a project, or replace its files
///
/// Its templates and Frameworks are checked first. Its history, jobs, uids, snapshots and webhook stay.
#[utoipa::path(put, path = "/projects/{name}", tag = "Projects", params(("name" = String, Path), Condition),
    request_body(description = "A template, files or a zipped folder",
        content((Object = "application/json"), (FileParts = "multipart/form-data"), (Binary = "application/zip"))),
    responses((status = 201, description = "It is new", body = ProjectView),
        (status = 200, description = "It existed", body = ProjectView)))]
async fn put_project(
    State(app): State<App>,
    Path(name): Path<String>,
    condition: Condition,
    Upload(files): Upload,
) -> Result<impl IntoResponse> {
    let is_new = app.jobs.save_project(&name, &files, &condition).await?;
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, project_answer(&app, &name).await?))
}

struct Removals(Vec<String>);

impl FromQuery for Removals {
    fn described() -> Vec<Described> {
        vec![("remove", Kind::Texts, "The path of a file to remove.")]
    }

    fn read(query: &Pairs, _: &Limits) -> Result<Self, Diagnostic> {
        query.all("remove").map(clean_path).collect::<Result<_, _>>().map(Self)
    }
}

/// Write and remove several files at once
///
/// The result is checked as a whole, and then all changes are made or none.
#[utoipa::path(patch, path = "/projects/{name}", tag = "Projects", params(("name" = String, Path), Params<Removals>, Condition),
    request_body(description = "New and changed files", content = Option<FileParts>,
        content_type = "multipart/form-data"),
    responses((status = 200, description = "The project", body = ProjectView)))]
async fn patch_project(
    State(app): State<App>,
    Path(name): Path<String>,
    Params(Removals(remove)): Params<Removals>,
    condition: Condition,
    Changes(changes): Changes,
) -> Result<Response> {
    app.jobs.patch_project(&name, &changes, &remove, &condition).await?;
    project_answer(&app, &name).await
}

struct Purge(bool);

impl FromQuery for Purge {
    fn described() -> Vec<Described> {
        vec![("purge", Kind::Flag, "Removes it for good, and frees its disk now.")]
    }

    fn read(query: &Pairs, _: &Limits) -> Result<Self, Diagnostic> {
        query.flag("purge").map(Self)
    }
}

/// Move a project to the trash
///
/// Its jobs, webhook and published images stop at once. Campaigns keep what they play with.
#[utoipa::path(delete, path = "/projects/{name}", tag = "Projects",
    params(("name" = String, Path), Params<Purge>, Condition),
    responses((status = 204, description = "It is in the trash, or gone")))]
async fn delete_project(
    State(app): State<App>,
    Path(name): Path<String>,
    Params(Purge(purge)): Params<Purge>,
    condition: Condition,
) -> Result<StatusCode> {
    app.jobs.delete_project(&name, purge, &condition).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Any other option is let through, since a page may add one to get past a cache.
#[derive(Deserialize)]
struct FileQuery {
    version: Option<String>,
}

/// Download a project's file
#[utoipa::path(get, path = "/projects/{name}/files/{*path}", tag = "Projects",
    params(("name" = String, Path), ("path" = String, Path), Params<AtVersion>),
    responses((status = 200, description = "The file, with its `ETag`", content_type = "*/*"),
        (status = 206, description = "The range", content_type = "*/*"),
        (status = 304, description = "Unchanged")))]
async fn download_file(
    State(app): State<App>,
    Path((name, path)): Path<(String, String)>,
    Query(FileQuery { version }): Query<FileQuery>,
    headers: HeaderMap,
) -> Result<Response> {
    let path = clean_path(&path)?;
    if let Some(version) = version {
        let files = app.jobs.project_at(&name, &version).await?;
        let content = files.project.get(&path).ok_or_else(|| Problem::not_found(files.project.missing(&path)))?;
        return Ok(respond(files.lease.download(content), &path, &headers));
    }
    match app.store.project_file(&name, &path).await? {
        Some(download) => Ok(respond(download, &path, &headers)),
        None => Err(Problem::not_found(app.jobs.project(&name).await?.project.missing(&path))),
    }
}

/// Write a project's file
///
/// It is stored unchecked, so that work can be saved half done.
#[utoipa::path(put, path = "/projects/{name}/files/{*path}", tag = "Projects",
    params(("name" = String, Path), ("path" = String, Path), Condition),
    request_body(content = Binary, content_type = "*/*"),
    responses((status = 201, description = "It is new", body = ProjectFile),
        (status = 200, description = "It existed", body = ProjectFile)))]
async fn put_file(
    State(app): State<App>,
    Path((name, path)): Path<(String, String)>,
    condition: Condition,
    FileBody(content, lease): FileBody,
) -> Result<impl IntoResponse> {
    let path = clean_path(&path)?;
    if is_left_out_art(&path)
        && let Some(unsupported) = unsupported_image(&path, &extension(&path))
    {
        return Err(Diagnostic::new(Code::PathInvalid, unsupported.message).into());
    }
    if is_left_out(&path) {
        let fault = Diagnostic::new(
            Code::PathInvalid,
            format!("{} is a hidden, settings or working file, and no part of a project.", quoted(&path)),
        );
        return Err(fault.into());
    }
    lease.flush().await?;
    let status = if change_file(&app, &name, &path, Some(&content), &condition).await? {
        StatusCode::OK
    } else {
        StatusCode::CREATED
    };
    Ok((status, [(ETAG, etag(content.hash))], Json(ProjectFile::new(&name, &path, content.hash, content.size))))
}

/// Remove a project's file
#[utoipa::path(delete, path = "/projects/{name}/files/{*path}", tag = "Projects",
    params(("name" = String, Path), ("path" = String, Path), Condition),
    responses((status = 204, description = "It is gone")))]
async fn delete_file(
    State(app): State<App>,
    Path((name, path)): Path<(String, String)>,
    condition: Condition,
) -> Result<StatusCode> {
    let path = clean_path(&path)?;
    match change_file(&app, &name, &path, None, &condition).await? {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(Problem::not_found(app.jobs.project(&name).await?.project.missing(&path))),
    }
}

/// Whether the file existed.
async fn change_file(
    app: &App,
    name: &str,
    path: &str,
    content: Option<&Content>,
    condition: &Condition,
) -> Result<bool> {
    match app.store.change_file(name, path, content, |hash| condition.allows(hash)).await? {
        FileChange::Done { existed } => Ok(existed),
        FileChange::ProjectUnknown => Err(unknown_project(name).into()),
        FileChange::Refused => Err(changed(path)),
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SnapshotOf {
    /// A job of this project that has succeeded.
    job: String,
}

/// Keep a finished render as a snapshot
///
/// A snapshot of that name stays as `NAME~1`. A filtered render updates only its own cards.
#[utoipa::path(put, path = "/projects/{name}/snapshots/{snapshot}", tag = "Projects",
    params(("name" = String, Path), ("snapshot" = String, Path), Condition), request_body = SnapshotOf,
    responses((status = 204, description = "It is kept")))]
async fn put_snapshot(
    State(app): State<App>,
    Path((name, snapshot)): Path<(String, String)>,
    condition: Condition,
    Json(SnapshotOf { job }): Json<SnapshotOf>,
) -> Result<StatusCode> {
    check_name("snapshot", &snapshot)?;
    app.jobs.project_summary(&name).await?;
    if app.store.save_snapshot(&name, &snapshot, &job, &condition).await? {
        return Ok(StatusCode::NO_CONTENT);
    }
    app.jobs.require_success(&job).await?;
    Err(Diagnostic::new(Code::SnapshotInvalid, "That job is not a render of this project.").into())
}

/// Remove a snapshot
///
/// Its job then expires like any other.
#[utoipa::path(delete, path = "/projects/{name}/snapshots/{snapshot}", tag = "Projects",
    params(("name" = String, Path), ("snapshot" = String, Path), Condition),
    responses((status = 204, description = "It is gone")))]
async fn delete_snapshot(
    State(app): State<App>,
    Path((name, snapshot)): Path<(String, String)>,
    condition: Condition,
) -> Result<StatusCode> {
    app.jobs.project_summary(&name).await?;
    let absent =
        || Diagnostic::new(Code::SnapshotUnknown, format!("The project has no snapshot {}.", quoted(&snapshot)));
    if app.store.delete_snapshot(&name, &snapshot, &condition).await? {
        Ok(StatusCode::NO_CONTENT)
    } else {
        Err(Problem::not_found(absent()))
    }
}
