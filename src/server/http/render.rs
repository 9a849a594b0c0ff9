//! Rendering, previewing and checking, for an uploaded project and for a stored one.

use std::time::Duration;

use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::download::Binary;
use super::extract::{Json, Path, header};
use super::options::{AtVersion, Described, FromQuery, Kind, Pairs, Params, Wait, invalid};
use super::upload::{Changes, Upload};
use super::{App, Problem, Result};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::fetch::saved::Freshness;
use crate::pipeline::{Options, Pick, PlacedElement, Side};
use crate::server::jobs::Submission;
use crate::server::store::{Condition, Files, Job, Request};

const LONGEST_IDEMPOTENCY_KEY: usize = 255;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(render_upload))
        .routes(routes!(preview_upload))
        .routes(routes!(check_upload))
        .routes(routes!(render_project))
        .routes(routes!(preview_project))
        .routes(routes!(check_project))
}

/// Each part is a file, at the path in its `filename`.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body in the OpenAPI document")]
pub struct FileParts {
    /// A deck's template, whatever its file is called.
    pub template: Option<Binary>,
    pub file: Option<Vec<Binary>>,
}

struct RenderOptions {
    request: Request,
    wait: Option<Duration>,
}

impl FromQuery for RenderOptions {
    fn described() -> Vec<Described> {
        let own = vec![
            ("snapshot", Kind::Text, "A name for this render of a stored project, under which it is kept."),
            ("changed_since", Kind::Text, "A snapshot or a job. The PDF holds only what the owner of that deck lacks."),
            ("callback", Kind::Text, "A URL that gets a signed POST of the job when it ends."),
        ];
        [Wait::described(), Options::described(), own].concat()
    }

    fn read(query: &Pairs, limits: &Limits) -> Result<Self, Diagnostic> {
        let request = Request {
            options: Options::read(query, limits)?,
            snapshot: query.text("snapshot"),
            changed_since: query.text("changed_since"),
            callback: query.text("callback"),
        };
        Ok(Self { request, wait: Wait::read(query, limits)?.0 })
    }
}

/// Render a project
///
/// The templates are checked at once. When the answer comes, the job is on disk.
#[utoipa::path(post, path = "/render", tag = "Rendering",
    params(Params<RenderOptions>, ("Idempotency-Key" = Option<String>, Header,
        description = "A repeat gets the first job.")),
    request_body(description = "A template, files or a zipped folder",
        content((Object = "application/json"), (FileParts = "multipart/form-data"), (Binary = "application/zip"))),
    responses((status = 202, description = "The job", body = Job),
        (status = 200, description = "It ended within `wait`", body = Job)))]
async fn render_upload(
    State(app): State<App>,
    Params(options): Params<RenderOptions>,
    headers: HeaderMap,
    Upload(files): Upload,
) -> Result<Response> {
    render(&app, files, None, options, &headers).await
}

/// Render a stored project
///
/// Its jobs run one at a time, in order. A full render that succeeds becomes its `latest`.
#[utoipa::path(post, path = "/projects/{name}/render", tag = "Projects",
    params(("name" = String, Path), Params<RenderOptions>, Condition,
        ("Idempotency-Key" = Option<String>, Header, description = "A repeat gets the first job.")),
    responses((status = 202, description = "The job", body = Job),
        (status = 200, description = "It ended within `wait`", body = Job)))]
async fn render_project(
    State(app): State<App>,
    Path(name): Path<String>,
    Params(options): Params<RenderOptions>,
    condition: Condition,
    headers: HeaderMap,
) -> Result<Response> {
    let files = app.jobs.project(&name).await?;
    condition.require(&name, Some(files.project.hash()))?;
    render(&app, files, Some(name), options, &headers).await
}

async fn render(
    app: &App,
    files: Files,
    project: Option<String>,
    options: RenderOptions,
    headers: &HeaderMap,
) -> Result<Response> {
    let idempotency_key = header(headers, "idempotency-key").filter(|key| !key.is_empty()).map(str::to_owned);
    if idempotency_key.as_ref().is_some_and(|key| key.len() > LONGEST_IDEMPOTENCY_KEY) {
        return Err(Problem::bad_request(invalid(format!(
            "An Idempotency-Key has at most {LONGEST_IDEMPOTENCY_KEY} bytes."
        ))));
    }
    let id = app.jobs.submit(Submission { files, project, request: options.request, idempotency_key }).await?;
    let job = app.jobs.wait(&id, options.wait.unwrap_or_default()).await?;
    let status = if options.wait.is_some() && job.status.is_final() { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok((status, [(LOCATION, format!("/jobs/{id}"))], Json(job)).into_response())
}

struct PreviewOptions {
    options: Options,
    pick: Pick,
    as_json: bool,
}

impl FromQuery for PreviewOptions {
    fn described() -> Vec<Described> {
        let own = [
            ("item", Kind::Text, "An id, or a position from 1. The first item if left out."),
            ("side", Kind::Text, "`front` or `back`."),
            ("guides", Kind::Flag, "Shows the bleed, and draws the trim and the safe zone."),
            (
                "format",
                Kind::Text,
                "`png`, or `json` for the image with its diagnostics and the places of its elements.",
            ),
        ];
        let shared =
            Options::described().into_iter().filter(|(name, ..)| !matches!(*name, "outputs" | "paper" | "base_url"));
        own.into_iter().chain(shared).collect()
    }

    fn read(query: &Pairs, limits: &Limits) -> Result<Self, Diagnostic> {
        let side = query.choice("side", &[("front", Side::Front), ("back", Side::Back)])?.unwrap_or_default();
        Ok(Self {
            options: Options::read(query, limits)?,
            pick: Pick { item: query.text("item"), side, guides: query.flag("guides")? },
            as_json: query.choice("format", &[("png", false), ("json", true)])?.unwrap_or_default(),
        })
    }
}

struct StoredPreviewOptions {
    preview: PreviewOptions,
    version: Option<String>,
    freshness: Freshness,
}

impl FromQuery for StoredPreviewOptions {
    fn described() -> Vec<Described> {
        let own = vec![("fresh", Kind::Flag, "Asks the project's links again. Without it, they are as last read.")];
        [PreviewOptions::described(), AtVersion::described(), own].concat()
    }

    fn read(query: &Pairs, limits: &Limits) -> Result<Self, Diagnostic> {
        Ok(Self {
            preview: PreviewOptions::read(query, limits)?,
            version: AtVersion::read(query, limits)?.0,
            freshness: if query.flag("fresh")? { Freshness::Current } else { Freshness::LastRead },
        })
    }
}

#[derive(Serialize, ToSchema)]
struct PreviewDetails {
    /// The PNG, as a `data:` URL.
    image: String,
    deck: String,
    item: String,
    /// The part of the face that the image shows, in mm: x, y, width and height.
    area: [f64; 4],
    elements: Vec<PlacedElement>,
    diagnostics: Vec<Diagnostic>,
}

/// Draw one face at once
#[utoipa::path(post, path = "/preview", tag = "Rendering", params(Params<PreviewOptions>),
    request_body(description = "A template, files or a zipped folder",
        content((Object = "application/json"), (FileParts = "multipart/form-data"), (Binary = "application/zip"))),
    responses((status = 200, description = "The face", content((Binary = "image/png"),
        (PreviewDetails = "application/json")))))]
async fn preview_upload(
    State(app): State<App>,
    Params(options): Params<PreviewOptions>,
    Upload(files): Upload,
) -> Result<Response> {
    preview(&app, &files, options).await
}

/// Draw one face of a stored project at once
#[utoipa::path(post, path = "/projects/{name}/preview", tag = "Projects",
    params(("name" = String, Path), Params<StoredPreviewOptions>),
    request_body(description = "Unsaved files, which stand in for the stored ones in this request",
        content = Option<FileParts>, content_type = "multipart/form-data"),
    responses((status = 200, description = "The face", content((Binary = "image/png"),
        (PreviewDetails = "application/json")))))]
async fn preview_project(
    State(app): State<App>,
    Path(name): Path<String>,
    Params(options): Params<StoredPreviewOptions>,
    Changes(unsaved): Changes,
) -> Result<Response> {
    let files = match &options.version {
        Some(version) => app.jobs.project_at(&name, version).await?.with(&unsaved),
        None => app.jobs.project_with(&name, &unsaved).await?,
    };
    let files = app.jobs.linked(&name, files, options.freshness).await?;
    preview(&app, &files, options.preview).await
}

async fn preview(
    app: &App,
    files: &Files,
    PreviewOptions { options, pick, as_json }: PreviewOptions,
) -> Result<Response> {
    let preview = app.jobs.preview(files, &options, pick).await?;
    if !as_json {
        return Ok(([(CONTENT_TYPE, "image/png")], preview.png).into_response());
    }
    let area_mm = preview.area_mm;
    let details = PreviewDetails {
        image: format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(preview.png)),
        deck: preview.deck,
        item: preview.item,
        area: [area_mm.x0, area_mm.y0, area_mm.width(), area_mm.height()],
        elements: preview.elements,
        diagnostics: preview.warnings.into(),
    };
    Ok(Json(details).into_response())
}

#[derive(Serialize, ToSchema)]
struct Verdict {
    /// Whether none of the diagnostics is an error.
    ok: bool,
    diagnostics: Vec<Diagnostic>,
}

/// Find every fault, with no output
#[utoipa::path(post, path = "/check", tag = "Rendering", params(Params<Options>),
    request_body(description = "A template, files or a zipped folder",
        content((Object = "application/json"), (FileParts = "multipart/form-data"), (Binary = "application/zip"))),
    responses((status = 200, description = "What a render would report", body = Verdict)))]
async fn check_upload(
    State(app): State<App>,
    Params(options): Params<Options>,
    Upload(files): Upload,
) -> Result<Json<Verdict>> {
    check(&app, None, &files, &options).await
}

/// Find every fault of a stored project
#[utoipa::path(post, path = "/projects/{name}/check", tag = "Projects",
    params(("name" = String, Path), Params<Options>),
    request_body(description = "Unsaved files, which stand in for the stored ones in this request",
        content = Option<FileParts>, content_type = "multipart/form-data"),
    responses((status = 200, description = "What a render would report", body = Verdict)))]
async fn check_project(
    State(app): State<App>,
    Path(name): Path<String>,
    Params(options): Params<Options>,
    Changes(unsaved): Changes,
) -> Result<Json<Verdict>> {
    let files = app.jobs.project_with(&name, &unsaved).await?;
    let files = app.jobs.linked(&name, files, Freshness::Current).await?;
    check(&app, Some(&name), &files, &options).await
}

async fn check(app: &App, project: Option<&str>, files: &Files, options: &Options) -> Result<Json<Verdict>> {
    let diagnostics = app.jobs.check(project, files, options).await?;
    Ok(Json(Verdict { ok: !diagnostics.has_errors(), diagnostics: diagnostics.into() }))
}
