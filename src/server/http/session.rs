//! Trading the API key for a cookie, so that a page never has to keep the key.

use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, COOKIE, ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use cookie::{Cookie, SameSite};
use futures_util::StreamExt;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{is_key, unauthorized};
use super::extract::{bearer, header};
use super::{App, Result};
use crate::server::sessions::{LIFETIME, Session};

pub(super) const COOKIE_NAME: &str = "deckpress_session";

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(open_session, close_session))
}

/// The open session that the request's cookie stands for.
pub(super) fn of_request(app: &App, headers: &HeaderMap) -> Option<Session> {
    let key = app.settings.server.api_key.get()?;
    tokens(headers).iter().find_map(|token| app.sessions.find(token, key))
}

fn tokens(headers: &HeaderMap) -> Vec<String> {
    let cookies = Cookie::split_parse(header(headers, COOKIE).unwrap_or_default()).flatten();
    cookies.filter(|cookie| cookie.name() == COOKIE_NAME).map(|cookie| cookie.value().to_owned()).collect()
}

async fn end_own(app: &App, headers: &HeaderMap, key: &str) -> Result<()> {
    for token in tokens(headers) {
        app.sessions.end(&token, key).await?;
    }
    Ok(())
}

/// An event stream has no end of its own, so it gets that of the session which opened it.
pub(super) fn ending_with(session: Session, response: Response) -> Response {
    if header(response.headers(), CONTENT_TYPE) != Some("text/event-stream") {
        return response;
    }
    response.map(|body| Body::from_stream(body.into_data_stream().take_until(session.ended())))
}

fn set_cookie(headers: &HeaderMap, value: &str, lifetime: Duration) -> (HeaderName, String) {
    let is_https = header(headers, ORIGIN).is_some_and(|origin| origin.starts_with("https:"));
    let cookie = Cookie::build((COOKIE_NAME, value))
        .max_age(cookie::time::Duration::ZERO + lifetime)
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
    let Some(key) = app.settings.server.api_key.get() else { return Ok((StatusCode::NO_CONTENT, AppendHeaders(None))) };
    if !bearer(&headers).is_some_and(|token| is_key(token, key)) {
        return Err(unauthorized());
    }
    // The browser is about to forget the cookie that it has, and could then never sign that session out.
    end_own(&app, &headers, key).await?;
    let cookie = set_cookie(&headers, &app.sessions.start(key).await?, LIFETIME);
    Ok((StatusCode::NO_CONTENT, AppendHeaders(Some(cookie))))
}

/// Sign out
///
/// The cookie stops working, wherever a copy of it is, and the event streams that it opened end.
#[utoipa::path(delete, path = "/session", tag = "Server", security(()),
    responses((status = 204, description = "The session is over, and the cookie is cleared")))]
async fn close_session(State(app): State<App>, headers: HeaderMap) -> Result<impl IntoResponse> {
    if let Some(key) = app.settings.server.api_key.get() {
        end_own(&app, &headers, key).await?;
    }
    Ok((StatusCode::NO_CONTENT, [set_cookie(&headers, "", Duration::ZERO)]))
}
