//! Liveness, the request log, and figures for Prometheus.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use prometheus::{
    HistogramOpts, HistogramVec, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, TEXT_FORMAT, TextEncoder,
};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::Json;
use super::{App, Problem, Result};
use crate::base::diagnostic::{Code, Diagnostic};

/// The count and the seconds of requests, by method, route and status.
pub(super) struct RequestTimes(HistogramVec);

impl RequestTimes {
    pub fn new() -> prometheus::Result<Self> {
        let options = HistogramOpts::new("deckpress_http_request_seconds", "The time until an answer began.");
        // Only the count and the sum are wanted, and each bucket would be a series for every route and status.
        let options = options.buckets(vec![f64::INFINITY]);
        HistogramVec::new(options, &["method", "route", "status"]).map(Self)
    }
}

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
    let status = response.status();
    let seconds = started.elapsed().as_secs_f64();
    if app.settings.server.log_requests {
        tracing::info!(method, route, status = status.as_u16(), seconds, "answered");
    }
    app.request_times.0.with_label_values(&[method, route, status.as_str()]).observe(seconds);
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
    let job_counts = app.store.job_counts().await?.into_iter().collect();
    let text = encode(&app, &job_counts).map_err(|error| {
        let fault = Diagnostic::new(Code::Internal, format!("The metrics could not be written: {error}."));
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, fault)
    })?;
    Ok(([(CONTENT_TYPE, format!("{TEXT_FORMAT}; charset=utf-8"))], text))
}

/// The store and the jobs keep their own figures, so each scrape copies them into a registry of its own.
fn encode(app: &App, job_counts: &BTreeMap<String, i64>) -> prometheus::Result<String> {
    let jobs = IntGaugeVec::new(Opts::new("deckpress_jobs", "Jobs in the store."), &["status"])?;
    for status in ["queued", "running", "succeeded", "failed", "cancelled"] {
        jobs.with_label_values(&[status]).set(job_counts.get(status).copied().unwrap_or(0));
    }

    let faces = Opts::new("deckpress_faces_total", "PNG faces of the jobs that succeeded.");
    let faces = IntCounterVec::new(faces, &["how"])?;
    let face_counts = app.jobs.face_counts();
    faces.with_label_values(&["rendered"]).inc_by(face_counts.rendered.load(Relaxed));
    faces.with_label_values(&["reused"]).inc_by(face_counts.reused.load(Relaxed));

    let store_bytes = IntGauge::new("deckpress_store_bytes", "The size of the database and its log.")?;
    store_bytes.set(app.store.size_on_disk() as i64);

    let registry = Registry::new();
    registry.register(Box::new(jobs))?;
    registry.register(Box::new(faces))?;
    registry.register(Box::new(store_bytes))?;
    registry.register(Box::new(app.request_times.0.clone()))?;
    TextEncoder::new().encode_to_string(&registry.gather())
}
