//! A project's webhook.

use axum::extract::State;
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::download::Binary;
use super::extract::{Json, Path, SmallBody, header};
use super::{App, Result};
use crate::server::jobs::signature::Message;
use crate::server::jobs::{Error, Webhook};
use crate::server::store::{Condition, Job};

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(rotate_webhook, show_webhook, delete_webhook)).routes(routes!(call_webhook))
}

/// Create the webhook, or replace its secret
#[utoipa::path(put, path = "/projects/{name}/webhook", tag = "Webhooks", params(("name" = String, Path), Condition),
    responses((status = 200, description = "The webhook", body = Webhook)))]
async fn rotate_webhook(
    State(app): State<App>,
    Path(name): Path<String>,
    condition: Condition,
) -> Result<Json<Webhook>> {
    Ok(Json(app.jobs.rotate_webhook(&name, &condition).await?))
}

/// Show the webhook
#[utoipa::path(get, path = "/projects/{name}/webhook", tag = "Webhooks", params(("name" = String, Path)),
    responses((status = 200, description = "The webhook", body = Webhook)))]
async fn show_webhook(State(app): State<App>, Path(name): Path<String>) -> Result<Json<Webhook>> {
    Ok(Json(app.jobs.webhook(&name).await?))
}

/// Turn the webhook off
#[utoipa::path(delete, path = "/projects/{name}/webhook", tag = "Webhooks", params(("name" = String, Path), Condition),
    responses((status = 204, description = "Its secret is gone")))]
async fn delete_webhook(State(app): State<App>, Path(name): Path<String>, condition: Condition) -> Result<StatusCode> {
    app.store.set_webhook_secret(&name, None, &condition).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Say that a project's sheet has changed
///
/// Signed as Standard Webhooks describes. Calls that come close together share one job, and a repeated id
/// starts nothing.
#[utoipa::path(post, path = "/hooks/{name}", tag = "Webhooks",
    params(("name" = String, Path),
        ("webhook-id" = String, Header, description = "Different for each call."),
        ("webhook-timestamp" = String, Header, description = "Seconds since 1970, within 300 of the server's time."),
        ("webhook-signature" = String, Header,
        description = "`v1,` and the base64 of the HMAC-SHA256 of `id.timestamp.body`.")),
    request_body(description = "Anything: it is signed, and not read", content = Option<Binary>, content_type = "*/*"),
    responses((status = 202, description = "The job that will show the change", body = Job),
        (status = 204, description = "The call is a repeat, and its job has been deleted")))]
async fn call_webhook(
    State(app): State<App>,
    Path(name): Path<String>,
    headers: HeaderMap,
    SmallBody(body): SmallBody,
) -> Result<Response> {
    let field = |name| header(&headers, name).unwrap_or_default();
    let message = Message { id: field("webhook-id"), timestamp: field("webhook-timestamp"), body: &body };
    let id = app.jobs.hook(&name, message, field("webhook-signature")).await?;
    match app.jobs.job(&id).await {
        // Any answer but a 2xx would make the sender try again.
        Err(Error::NotFound(_)) => Ok(StatusCode::NO_CONTENT.into_response()),
        job => Ok((StatusCode::ACCEPTED, [(LOCATION, format!("/jobs/{id}"))], Json(job?)).into_response()),
    }
}
