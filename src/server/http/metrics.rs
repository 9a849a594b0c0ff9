//! Liveness, the request log, and figures for Prometheus.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::Method;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::Json;
use super::{App, Result};
use crate::base::panics::lock;

/// The count and the seconds of requests, by their labels.
pub(super) type Requests = Mutex<BTreeMap<String, (u64, f64)>>;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(show_health)).routes(routes!(show_metrics))
}

/// Only a route's pattern is noted: a path or query can hold a secret, and has no bound on its variety.
pub(super) async fn observe(State(app): State<App>, request: Request, next: Next) -> Response {
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("other", MatchedPath::as_str);
    let usual = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
    let method = usual.iter().find(|method| *method == request.method()).map_or("other", Method::as_str);
    let started = Instant::now();
    let response = next.run(request).await;
    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    if app.settings.server.log_requests {
        tracing::info!(method, route, status, seconds, "answered");
    }
    let mut requests = lock(&app.requests);
    let tally = requests.entry(format!(r#"{{method="{method}",route="{route}",status="{status}"}}"#)).or_default();
    *tally = (tally.0 + 1, tally.1 + seconds);
    response
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
    version: &'static str,
}

/// Whether the server is up
#[utoipa::path(get, path = "/health", tag = "Server", security(()),
    responses((status = 200, description = "It is", body = Health)))]
async fn show_health() -> Json<Health> {
    Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") })
}

/// Figures for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "Server",
    responses((status = 200, description = "In the text format", body = String, content_type = "text/plain")))]
async fn show_metrics(State(app): State<App>) -> Result<impl IntoResponse> {
    let counts: BTreeMap<String, i64> = app.store.job_counts().await?.into_iter().collect();
    let jobs = ["queued", "running", "succeeded", "failed", "cancelled"]
        .map(|status| format!(r#"{{status="{status}"}} {}"#, counts.get(status).unwrap_or(&0)));
    let faces = app.jobs.face_counts();
    let faces = [("rendered", &faces.rendered), ("reused", &faces.reused)]
        .map(|(how, count)| format!(r#"{{how="{how}"}} {}"#, count.load(Relaxed)));
    let requests: Vec<String> = lock(&app.requests)
        .iter()
        .flat_map(|(labels, (count, seconds))| [format!("_count{labels} {count}"), format!("_sum{labels} {seconds}")])
        .collect();
    let text = [
        family("jobs", "gauge", "Jobs in the store.", &jobs),
        family("faces_total", "counter", "PNG faces of the jobs that succeeded.", &faces),
        family(
            "store_bytes",
            "gauge",
            "The size of the database and its log.",
            &[format!(" {}", app.store.size_on_disk())],
        ),
        family("http_request_seconds", "summary", "The time until an answer began.", &requests),
    ];
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text.concat()))
}

/// Each of `samples` is what follows the name on its line.
fn family(name: &str, kind: &str, help: &str, samples: &[String]) -> String {
    let head = format!("# HELP deckpress_{name} {help}\n# TYPE deckpress_{name} {kind}\n");
    samples.iter().fold(head, |text, sample| text + "deckpress_" + name + sample.as_str() + "\n")
}
