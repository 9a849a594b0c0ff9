//! axum's extractors, failing as problem documents.

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header::{AUTHORIZATION, AsHeaderName, CONTENT_LENGTH, TRANSFER_ENCODING};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Problem;
use crate::base::diagnostic::{Code, Diagnostic};

pub struct Json<T>(pub T);
pub struct Path<T>(pub T);
pub struct Query<T>(pub T);

/// A whole body, up to [`SMALL_BODY_BYTES`].
pub(super) struct SmallBody(pub Bytes);

/// For JSON bodies and webhook calls. Uploads are streamed, and have `limits.upload_bytes`.
pub(super) const SMALL_BODY_BYTES: usize = 1 << 20;

fn rejected(status: StatusCode, code: Code, reason: &str) -> Problem {
    Problem::new(status, Diagnostic::new(code, format!("{}.", reason.trim_end_matches('.'))))
}

impl<S: Send + Sync> FromRequest<S> for SmallBody {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        Bytes::from_request(request, state).await.map(Self).map_err(|why| match why.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                rejected(status, Code::LimitExceeded, &format!("This route takes at most {SMALL_BODY_BYTES} bytes"))
            }
            status => rejected(status, Code::BodyInvalid, &why.body_text()),
        })
    }
}

impl<T: DeserializeOwned> Json<T> {
    /// Whatever the `Content-Type`, since `curl -d` calls JSON a form.
    fn parse(SmallBody(bytes): SmallBody) -> Result<Self, Problem> {
        let body = axum::Json::from_bytes(&bytes);
        body.map(|body| Self(body.0)).map_err(|why| rejected(why.status(), Code::BodyInvalid, &why.body_text()))
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        Self::parse(SmallBody::from_request(request, state).await?)
    }
}

impl<S: Send + Sync, T: DeserializeOwned> axum::extract::OptionalFromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Option<Self>, Problem> {
        Some(SmallBody::from_request(request, state).await?)
            .filter(|body| !body.0.is_empty())
            .map(Self::parse)
            .transpose()
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|why| rejected(why.status(), Code::PathInvalid, &why.body_text()))
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|why| rejected(why.status(), Code::OptionInvalid, &why.body_text()))
    }
}

/// A header's value, if it is there and is text.
pub fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    std::str::from_utf8(headers.get(name)?.as_bytes()).ok()
}

/// The token of `Authorization: Bearer`.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// The size of a request's body, unless it comes in chunks.
pub(super) fn declared_size(headers: &HeaderMap) -> Option<u64> {
    if headers.contains_key(TRANSFER_ENCODING) {
        None
    } else {
        header(headers, CONTENT_LENGTH).unwrap_or("0").parse().ok()
    }
}
