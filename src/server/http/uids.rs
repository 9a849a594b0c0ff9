//! A stored project's uids, for the folders that push to it and pull from it.

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::Path;
use super::{App, Result};

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(download_uids))
}

/// Download a project's uids
///
/// Those that its renders have given, with those in the `ids.json` among its files.
#[utoipa::path(get, path = "/projects/{name}/uids", tag = "Projects", params(("name" = String, Path)),
    responses((status = 200, description = "An `ids.json`", body = Object),
        (status = 204, description = "It has none yet")))]
async fn download_uids(State(app): State<App>, Path(name): Path<String>) -> Result<Response> {
    let uids = app.jobs.uids(&name).await?;
    if uids.is_empty() {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    Ok(([(CONTENT_TYPE, "application/json")], uids).into_response())
}
