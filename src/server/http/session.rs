//! Trading the API key for a cookie, so that a page never has to keep the key.
//!
//! The cookie is its own expiry time, signed with the key. It needs no storage, and a new key ends every session.

use axum::extract::State;
use axum::http::header::{COOKIE, ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{AppendHeaders, IntoResponse};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{is_key, unauthorized};
use super::extract::{bearer, header};
use super::{App, Result};
use crate::server::store;

pub(super) const COOKIE_NAME: &str = "deckpress_session";
const SECONDS: i64 = 14 * 24 * 3600;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(open_session, close_session))
}

fn signature(key: &str, expiry: i64) -> blake3::Hash {
    blake3::keyed_hash(&blake3::derive_key("deckpress session cookie", key.as_bytes()), &expiry.to_le_bytes())
}

/// Whether the request has a cookie that was given for this key and has not expired.
pub(super) fn is_open(headers: &HeaderMap, key: &str) -> bool {
    let cookies = Cookie::split_parse(header(headers, COOKIE).unwrap_or_default());
    cookies.flatten().any(|cookie| cookie.name() == COOKIE_NAME && is_valid(cookie.value(), key))
}

fn is_valid(value: &str, key: &str) -> bool {
    let Some((expiry, signed)) = value.split_once('.') else { return false };
    let Ok(expiry) = expiry.parse::<i64>() else { return false };
    // blake3 compares its hashes in constant time.
    let is_signed = blake3::Hash::from_hex(signed).is_ok_and(|signed| signed == signature(key, expiry));
    is_signed && expiry > store::now() / 1000
}

fn set_cookie(headers: &HeaderMap, value: &str, seconds: i64) -> (HeaderName, String) {
    let is_https = header(headers, ORIGIN).is_some_and(|origin| origin.starts_with("https:"));
    let cookie = Cookie::build((COOKIE_NAME, value))
        .max_age(Duration::seconds(seconds))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(is_https);
    (SET_COOKIE, cookie.to_string())
}

/// Trade the API key for a cookie
///
/// Send the key as the bearer token. For 14 days the cookie then stands for it, on this server's own pages.
#[utoipa::path(post, path = "/session", tag = "Server", security(("key" = [])),
    responses((status = 204, description = "The cookie is set, unless the server has no key")))]
async fn open_session(State(app): State<App>, headers: HeaderMap) -> Result<impl IntoResponse> {
    let expiry = store::now() / 1000 + SECONDS;
    let value = match (app.settings.server.api_key.get(), bearer(&headers)) {
        (None, _) => None,
        (Some(key), Some(token)) if is_key(token, key) => Some(format!("{expiry}.{}", signature(key, expiry))),
        _ => return Err(unauthorized()),
    };
    let cookie = value.map(|value| set_cookie(&headers, &value, SECONDS));
    Ok((StatusCode::NO_CONTENT, AppendHeaders(cookie)))
}

/// Make the browser forget the cookie
#[utoipa::path(delete, path = "/session", tag = "Server", security(()),
    responses((status = 204, description = "The cookie is cleared")))]
async fn close_session(headers: HeaderMap) -> impl IntoResponse {
    (StatusCode::NO_CONTENT, [set_cookie(&headers, "", 0)])
}
