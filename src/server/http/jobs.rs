//! Jobs: their list, status and events, and stopping and removing them.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use futures_util::stream;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::{Json, Path};
use super::options::{Described, FromQuery, Kind, Pairs, Params, Wait};
use super::{App, Result};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::server::store::{Job, Progress, Status};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_jobs))
        .routes(routes!(list_project_jobs))
        .routes(routes!(show_job, delete_job))
        .routes(routes!(follow_job))
        .routes(routes!(cancel_job))
}

struct Page {
    status: Option<Status>,
    cursor: i64,
    limit: u32,
}

impl FromQuery for Page {
    fn described() -> Vec<Described> {
        vec![
            ("status", Kind::Text, "Only jobs with this status."),
            ("limit", Kind::Count, "How many: 50 unless given, and at most 1000."),
            ("cursor", Kind::Text, "The `next` of the page before."),
        ]
    }

    fn read(query: &Pairs, _: &Limits) -> Result<Self, Diagnostic> {
        use Status::*;
        let statuses = [
            ("queued", Queued),
            ("running", Running),
            ("succeeded", Succeeded),
            ("failed", Failed),
            ("cancelled", Cancelled),
        ];
        Ok(Self {
            status: query.choice("status", &statuses)?,
            cursor: query.number("cursor", |_| true, "the next of a page")?.unwrap_or(i64::MAX),
            limit: query.limit(50, 1000)?,
        })
    }
}

#[derive(Serialize, ToSchema)]
struct JobList {
    /// Newest first.
    jobs: Vec<Job>,
    /// The `cursor` of the next page, if there is one.
    next: Option<String>,
}

async fn list(app: &App, project: Option<&str>, page: Page) -> Result<Json<JobList>> {
    let mut jobs = app.jobs.list(project, page.status, page.cursor, page.limit + 1).await?;
    let has_more = jobs.len() > page.limit as usize;
    jobs.truncate(page.limit as usize);
    let next = jobs.last().filter(|_| has_more).map(|last| last.seq.to_string());
    Ok(Json(JobList { jobs, next }))
}

/// List jobs
#[utoipa::path(get, path = "/jobs", tag = "Jobs", params(Params<Page>),
    responses((status = 200, description = "A page of jobs", body = JobList)))]
async fn list_jobs(State(app): State<App>, Params(page): Params<Page>) -> Result<Json<JobList>> {
    list(&app, None, page).await
}

/// List a project's jobs
#[utoipa::path(get, path = "/projects/{name}/jobs", tag = "Projects", params(("name" = String, Path), Params<Page>),
    responses((status = 200, description = "A page of jobs", body = JobList)))]
async fn list_project_jobs(
    State(app): State<App>,
    Path(name): Path<String>,
    Params(page): Params<Page>,
) -> Result<Json<JobList>> {
    app.jobs.project_summary(&name).await?;
    list(&app, Some(&name), page).await
}

/// Show a job
#[utoipa::path(get, path = "/jobs/{id}", tag = "Jobs", params(("id" = String, Path), Params<Wait>),
    responses((status = 200, description = "The job", body = Job),
        (status = 202, description = "`wait` ran out", body = Job)))]
async fn show_job(
    State(app): State<App>,
    Path(id): Path<String>,
    Params(Wait(wait)): Params<Wait>,
) -> Result<impl IntoResponse> {
    let job = app.jobs.wait(&id, wait.unwrap_or_default()).await?;
    Ok((if wait.is_some() && !job.status.is_final() { StatusCode::ACCEPTED } else { StatusCode::OK }, Json(job)))
}

/// Follow a job
///
/// Each event's data is the job: `progress` whenever its status or progress has changed, and `done` when it has ended.
#[utoipa::path(get, path = "/jobs/{id}/events", tag = "Jobs", params(("id" = String, Path)),
    responses((status = 200, description = "Server-sent events", body = String, content_type = "text/event-stream")))]
async fn follow_job(State(app): State<App>, Path(id): Path<String>) -> Result<impl IntoResponse> {
    app.jobs.job(&id).await?;
    let events = stream::unfold((app, id, None), |(app, id, told)| async move {
        let job = next_change(&app, &id, told).await?;
        let event = Event::default().event(if job.status.is_final() { "done" } else { "progress" }).json_data(&job);
        Some((event, (app, id, Some((job.status, job.progress)))))
    });
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}

/// `None` when there is nothing more to tell.
async fn next_change(app: &App, id: &str, told: Option<(Status, Progress)>) -> Option<Job> {
    let Some(told) = told else { return app.jobs.job(id).await.ok() };
    while !told.0.is_final() && !app.stopping.is_cancelled() {
        let job = app.jobs.wait(id, PROGRESS_INTERVAL).await.ok()?;
        if (job.status, job.progress) != told {
            return Some(job);
        }
    }
    None
}

/// Stop a job
#[utoipa::path(post, path = "/jobs/{id}/cancel", tag = "Jobs", params(("id" = String, Path)),
    responses((status = 200, description = "The job: cancelled, unless it had ended already", body = Job)))]
async fn cancel_job(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Job>> {
    Ok(Json(app.jobs.cancel(&id).await?))
}

/// Remove a job
///
/// It stops if it is running. Its outputs go too. One that a snapshot or a campaign uses stays (409).
#[utoipa::path(delete, path = "/jobs/{id}", tag = "Jobs", params(("id" = String, Path)),
    responses((status = 204, description = "It is gone")))]
async fn delete_job(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode> {
    app.jobs.delete(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
