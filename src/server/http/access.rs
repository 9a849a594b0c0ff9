//! Who may call what.
//!
//! With no API key, the server trusts this machine, so it must refuse what a web page or a tunnel brings in from
//! elsewhere. With a key, it trusts whoever shows the key, or the cookie that was given for it.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use super::extract::{bearer, header};
use super::{App, Problem, Result, session};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, quoted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    /// A signature or an unguessable address is its protection, so it works through a tunnel.
    World,
    /// It needs no API key: it tells nothing, or it checks a credential of its own.
    Keyless,
    Operator,
}

pub(super) fn audience(path: &str) -> Audience {
    match path.trim_start_matches('/').split_once('/') {
        Some(("hooks" | "published", _)) => Audience::World,
        Some(("campaigns", campaign)) if !campaign.is_empty() => Audience::Keyless,
        // The page's shells and static files hold no data.
        Some(("studio" | "table" | "assets", _)) => Audience::Keyless,
        None if matches!(path, "/health" | "/session" | "/" | "/studio" | "/table") => Audience::Keyless,
        _ => Audience::Operator,
    }
}

pub(super) async fn guard(State(app): State<App>, request: Request, next: Next) -> Result<Response> {
    let headers = request.headers();
    match (audience(request.uri().path()), app.settings.server.api_key.get()) {
        (Audience::World, _) | (Audience::Keyless, Some(_)) => {}
        (_, None) => require_local(&app, headers)?,
        (_, Some(key)) => match bearer(headers) {
            Some(token) if is_key(token, key) => {}
            Some(_) => return Err(unauthorized()),
            None => {
                let session = session::of_request(&app, headers).ok_or_else(unauthorized)?;
                // A browser sends the cookie from any port of this host too, so the calling page must be this server's.
                require_own_origin(&app, headers)?;
                return Ok(session::ending_with(session, next.run(request).await));
            }
        },
    }
    Ok(next.run(request).await)
}

/// For a page that needs no key but shows more to whoever has it.
pub fn is_operator(app: &App, headers: &HeaderMap) -> bool {
    let has_session = || session::of_request(app, headers).is_some();
    let has = |key| bearer(headers).map_or_else(has_session, |token| is_key(token, key));
    app.settings.server.api_key.get().is_none_or(has)
}

/// Compares hashes, so that the time taken tells nothing of the key.
pub(super) fn is_key(token: &str, key: &str) -> bool {
    Hash::of(token.as_bytes()) == Hash::of(key.as_bytes())
}

pub(super) fn unauthorized() -> Problem {
    let fault = Diagnostic::new(Code::Unauthorized, "This needs the server's API key.");
    Problem::new(StatusCode::UNAUTHORIZED, fault.hint("Send it in the header Authorization: Bearer KEY."))
}

fn require_local(app: &App, headers: &HeaderMap) -> Result<()> {
    let refuse = |code, message: String| {
        let fault = Diagnostic::new(code, message).hint("Set server.api_key to serve other machines.");
        Err(Problem::new(StatusCode::FORBIDDEN, fault))
    };
    let is_forwarding = |name: &str| {
        name.starts_with("x-forwarded-")
            || matches!(name, "forwarded" | "via" | "x-real-ip" | "cf-connecting-ip" | "true-client-ip")
    };
    if let Some(name) = headers.keys().find(|name| is_forwarding(name.as_str())) {
        return refuse(
            Code::ForwardedRefused,
            format!("The request came through a proxy or tunnel: it has the header {name}."),
        );
    }
    let host = header(headers, HOST).unwrap_or_default();
    if !is_loopback(host) {
        return refuse(Code::HostRefused, format!("{} is not a name of this machine.", quoted(host)));
    }
    require_own_origin(app, headers)
}

fn is_loopback(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|ip: IpAddr| ip.to_canonical().is_loopback())
}

fn require_own_origin(app: &App, headers: &HeaderMap) -> Result<()> {
    if !headers.contains_key(ORIGIN) {
        return Ok(());
    }
    let origin = header(headers, ORIGIN).unwrap_or_default();
    let host = header(headers, HOST).unwrap_or_default();
    let is_host = origin.split_once("://").is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host));
    // A reverse proxy may have replaced the Host.
    let server = &app.settings.server;
    let is_public =
        || url::Url::parse(&server.public_url).is_ok_and(|url| url.origin().ascii_serialization() == origin);
    if is_host || (server.api_key.get().is_some() && is_public()) {
        return Ok(());
    }
    let fault =
        Diagnostic::new(Code::OriginRefused, format!("A page from {} may not call this server.", quoted(origin)));
    Err(Problem::new(StatusCode::FORBIDDEN, fault))
}
