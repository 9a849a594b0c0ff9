//! Renaming and copying a project.

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::{Json, Path};
use super::projects::project_answer;
use super::{App, Result};
use crate::server::jobs::{ProjectView, check_name};
use crate::server::store::Condition;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(rename_project)).routes(routes!(copy_project))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewName {
    /// One that no project has, or else 409.
    name: String,
}

/// Rename a project
///
/// It keeps its history, jobs, snapshots, campaigns and published images. Its webhook answers at the old address too.
#[utoipa::path(post, path = "/projects/{name}/rename", tag = "Projects", params(("name" = String, Path), Condition),
    request_body = NewName, responses((status = 200, description = "The project", body = ProjectView)))]
async fn rename_project(
    State(app): State<App>,
    Path(name): Path<String>,
    condition: Condition,
    Json(new): Json<NewName>,
) -> Result<Response> {
    check_name("project", &new.name)?;
    app.store.rename_project(&name, &new.name, &condition).await?;
    project_answer(&app, &new.name).await
}

/// Copy a project
///
/// The copy has the files and the uids, and a history of its own.
#[utoipa::path(post, path = "/projects/{name}/copy", tag = "Projects", params(("name" = String, Path), Condition),
    request_body = NewName, responses((status = 201, description = "The copy", body = ProjectView)))]
async fn copy_project(
    State(app): State<App>,
    Path(name): Path<String>,
    condition: Condition,
    Json(new): Json<NewName>,
) -> Result<impl IntoResponse> {
    check_name("project", &new.name)?;
    app.store.ensure_room(0)?;
    app.store.copy_project(&name, &new.name, &condition).await?;
    let location = [(LOCATION, format!("/projects/{}", new.name))];
    Ok((StatusCode::CREATED, location, project_answer(&app, &new.name).await?))
}
