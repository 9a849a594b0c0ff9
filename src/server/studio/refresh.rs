//! The Refresh button.

use axum::extract::State;
use axum::http::StatusCode;

use super::Result;
use crate::server::http::App;
use crate::server::http::extract::{Json, Path};
use crate::server::store::Job;

pub async fn refresh_project(State(app): State<App>, Path(name): Path<String>) -> Result<(StatusCode, Json<Job>)> {
    let job = app.jobs.refresh(&name).await?;
    Ok((StatusCode::ACCEPTED, Json(app.jobs.job_summary(&job).await?)))
}
