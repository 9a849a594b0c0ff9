//! A project's state, live: whoever or whatever changes it, every open page follows.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use futures_util::stream;
use serde::Serialize;

use super::Result;
use crate::server::http::App;
use crate::server::http::extract::Path;
use crate::server::store::{Job, LinkState, ProjectSummary, Status};

/// A look costs a few indexed reads.
const INTERVAL: Duration = Duration::from_millis(120);

#[derive(Serialize)]
struct ProjectState {
    #[serde(flatten)]
    project: ProjectSummary,
    #[serde(flatten)]
    links: LinkState,
    /// Its newest full render.
    render: Option<Job>,
    /// Whether files, or the cells last read, have changed since that was asked for.
    stale: bool,
}

/// Sends the state at once, and again whenever it differs.
pub async fn follow_project(State(app): State<App>, Path(name): Path<String>) -> Result<impl IntoResponse> {
    app.jobs.project_summary(&name).await?;
    let events = stream::unfold((app, name, String::new()), |(app, name, told)| async move {
        loop {
            let state = serde_json::to_string(&look(&app, &name).await.ok()?).ok()?;
            if state != told {
                return Some((Ok::<_, Infallible>(Event::default().data(&state)), (app, name, state)));
            }
            app.stopping.run_until_cancelled(tokio::time::sleep(INTERVAL)).await?;
        }
    });
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}

async fn look(app: &App, name: &str) -> Result<ProjectState> {
    let mut project = app.jobs.project_summary(name).await?;
    let mut render = None;
    if let Some(id) = project.last_full_job.clone() {
        render = app.jobs.job_summary(&id).await.ok();
        // It may have ended between the two reads.
        if render.as_ref().is_some_and(|job: &Job| job.status == Status::Succeeded) {
            project.latest = Some(id);
        }
    }
    let links = app.store.link_state(name).await?;
    let missed_cells = |job: &Job| job.started_at.zip(links.reread_at).is_some_and(|(start, read)| start.0 <= read.0);
    let stale = match &render {
        Some(job) if job.created_at.0 < project.updated_at.0 || missed_cells(job) => true,
        Some(job) => app.store.has_other_files(&job.id).await?,
        None => true,
    };
    Ok(ProjectState { project, links, render, stale })
}
