//! The API's descriptions: OpenAPI, a page to read and try it on, and the JSON Schemas.

mod page;

use axum::extract::State;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse};
use serde_json::Value;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::Json;
use super::{App, Result};
use crate::data::items;
use crate::design::template;
use crate::server::store::new_id;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(show_openapi))
        .routes(routes!(show_docs))
        .routes(routes!(show_deck_schema))
        .routes(routes!(show_items_schema))
}

/// This API, in OpenAPI
#[utoipa::path(get, path = "/openapi.yaml", tag = "Server",
    responses((status = 200, description = "The document", body = String, content_type = "application/yaml")))]
async fn show_openapi(State(app): State<App>) -> Result<impl IntoResponse> {
    Ok(([(CONTENT_TYPE, "application/yaml")], app.api.to_yaml().map_err(std::io::Error::other)?))
}

/// This API, as a page on which it can be tried
#[utoipa::path(get, path = "/docs", tag = "Server",
    responses((status = 200, description = "The page", body = String, content_type = "text/html")))]
async fn show_docs(State(app): State<App>) -> Result<impl IntoResponse> {
    let nonce = new_id();
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; \
         img-src blob: data:; form-action 'none'; frame-ancestors 'none'"
    );
    let page = page::render(&app.api, &nonce).map_err(std::io::Error::from)?;
    Ok(([(CONTENT_SECURITY_POLICY, policy)], Html(page.into_string())))
}

/// The JSON Schema of a template, for editors
#[utoipa::path(get, path = "/schema/deck.json", tag = "Server",
    responses((status = 200, description = "The schema", body = Object)))]
async fn show_deck_schema() -> Json<Value> {
    Json(template::schema())
}

/// The JSON Schema of `items.json`
#[utoipa::path(get, path = "/schema/items.json", tag = "Server",
    responses((status = 200, description = "The schema", body = Object)))]
async fn show_items_schema() -> Json<Value> {
    Json(items::schema())
}
