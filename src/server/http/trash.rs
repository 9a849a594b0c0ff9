//! Deleted projects.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::{Json, Path};
use super::projects::project_answer;
use super::{App, Result};
use crate::server::jobs::ProjectView;
use crate::server::store::{Condition, TrashedProject};

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_trash)).routes(routes!(restore_project)).routes(routes!(purge_project))
}

#[derive(Serialize, ToSchema)]
struct Trash {
    /// The last deleted first.
    projects: Vec<TrashedProject>,
}

/// List deleted projects
#[utoipa::path(get, path = "/trash", tag = "Projects",
    responses((status = 200, description = "Those that can still be restored", body = Trash)))]
async fn list_trash(State(app): State<App>) -> Result<Json<Trash>> {
    Ok(Json(Trash { projects: app.store.trash().await? }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RestoreAs {
    /// In place of its old name. If the name is taken, the answer is 409.
    name: Option<String>,
}

/// Bring back a deleted project
#[utoipa::path(post, path = "/trash/{id}/restore", tag = "Projects", params(("id" = String, Path), Condition),
    request_body = Option<RestoreAs>, responses((status = 200, description = "The project", body = ProjectView)))]
async fn restore_project(
    State(app): State<App>,
    Path(id): Path<String>,
    condition: Condition,
    body: Option<Json<RestoreAs>>,
) -> Result<Response> {
    let name = app.jobs.untrash(&id, body.and_then(|body| body.0.name), &condition).await?;
    project_answer(&app, &name).await
}

/// Remove a deleted project for good
#[utoipa::path(delete, path = "/trash/{id}", tag = "Projects", params(("id" = String, Path), Condition),
    responses((status = 204, description = "It is gone, and its disk is free")))]
async fn purge_project(State(app): State<App>, Path(id): Path<String>, condition: Condition) -> Result<StatusCode> {
    app.jobs.purge_trashed(&id, &condition).await?;
    Ok(StatusCode::NO_CONTENT)
}
