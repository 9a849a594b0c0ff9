//! A project's history, and the project as a zip.

use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::download::{Binary, streamed};
use super::extract::{Json, Path};
use super::options::{AtVersion, Described, FromQuery, Kind, Pairs, Params};
use super::projects::project_answer;
use super::{App, Result, archive};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::project::clean_path;
use crate::server::jobs::ProjectView;
use crate::server::store::{Condition, Version, VersionId};

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_versions))
        .routes(routes!(label_version))
        .routes(routes!(restore_version))
        .routes(routes!(download_project))
}

struct Page {
    before: VersionId,
    limit: u32,
}

impl FromQuery for Page {
    fn described() -> Vec<Described> {
        vec![
            ("limit", Kind::Count, "How many: 50 unless given, and at most 1000."),
            ("before", Kind::Text, "Only versions before this one: give the `next` of a page."),
            ("cursor", Kind::Text, "The same, by the name that other lists use."),
        ]
    }

    fn read(query: &Pairs, _: &Limits) -> Result<Self, Diagnostic> {
        let position = |name| query.number(name, |_: &VersionId| true, "the next of a page");
        let before = position("before")?.or(position("cursor")?);
        Ok(Self { before: before.unwrap_or(VersionId::ABOVE_ALL), limit: query.limit(50, 1000)? })
    }
}

#[derive(Serialize, ToSchema)]
struct VersionList {
    /// Newest first.
    versions: Vec<Version>,
    /// The `before` of the next page, if there is one.
    next: Option<String>,
}

/// List a project's versions
#[utoipa::path(get, path = "/projects/{name}/versions", tag = "Projects", params(("name" = String, Path), Params<Page>),
    responses((status = 200, description = "A page of versions", body = VersionList)))]
async fn list_versions(
    State(app): State<App>,
    Path(name): Path<String>,
    Params(page): Params<Page>,
) -> Result<Json<VersionList>> {
    let (versions, has_more) = app.jobs.versions(&name, page.before, page.limit).await?;
    let next = versions.last().filter(|_| has_more).map(|last| last.id.clone());
    Ok(Json(VersionList { versions, next }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct VersionLabel {
    /// Null or blank takes the label off.
    // Said outright, so that a body without it is refused and takes no label off.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    label: Option<String>,
}

/// Label a version
///
/// A version with a label is kept for ever.
#[utoipa::path(patch, path = "/projects/{name}/versions/{id}", tag = "Projects",
    params(("name" = String, Path), ("id" = String, Path), Condition), request_body = VersionLabel,
    responses((status = 200, description = "The version", body = Version)))]
async fn label_version(
    State(app): State<App>,
    Path((name, id)): Path<(String, String)>,
    condition: Condition,
    Json(VersionLabel { label }): Json<VersionLabel>,
) -> Result<Json<Version>> {
    Ok(Json(app.jobs.label_version(&name, &id, &label.unwrap_or_default(), &condition).await?))
}

struct OnlyPath(Option<String>);

impl FromQuery for OnlyPath {
    fn described() -> Vec<Described> {
        vec![("path", Kind::Text, "Only this file.")]
    }

    fn read(query: &Pairs, _: &Limits) -> Result<Self, Diagnostic> {
        query.all("path").next().map(clean_path).transpose().map(Self)
    }
}

/// Bring back a version's files
///
/// That makes a new version, so it can be undone in turn. A linked sheet is not written to.
#[utoipa::path(post, path = "/projects/{name}/versions/{id}/restore", tag = "Projects",
    params(("name" = String, Path), ("id" = String, Path), Params<OnlyPath>, Condition),
    responses((status = 200, description = "The project", body = ProjectView)))]
async fn restore_version(
    State(app): State<App>,
    Path((name, id)): Path<(String, String)>,
    Params(OnlyPath(path)): Params<OnlyPath>,
    condition: Condition,
) -> Result<Response> {
    app.jobs.restore(&name, &id, path.as_deref(), &condition).await?;
    project_answer(&app, &name).await
}

/// Download a project as a zip
///
/// It holds the files, the uids as `ids.json`, and copies of the linked sheets.
#[utoipa::path(get, path = "/projects/{name}/archive.zip", tag = "Projects",
    params(("name" = String, Path), Params<AtVersion>),
    responses((status = 200, description = "The zip", body = Binary, content_type = "application/zip")))]
async fn download_project(
    State(app): State<App>,
    Path(name): Path<String>,
    Params(AtVersion(version)): Params<AtVersion>,
) -> Result<Response> {
    let export = app.jobs.export(&name, version.as_deref()).await?;
    let suffix = version.map(|version| format!("-{version}")).unwrap_or_default();
    let headers = [
        (CONTENT_TYPE, "application/zip".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}{suffix}.zip\"")),
    ];
    Ok((headers, streamed(|client| archive::write_project(export, client))).into_response())
}
