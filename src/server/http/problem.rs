//! Every error answer is an RFC 9457 problem document.

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::server::jobs;
use crate::server::store;

pub(super) const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: `code` tells problems apart.
    #[serde(rename = "type")]
    kind: &'static str,
    /// The name of the status.
    title: &'static str,
    status: u16,
    /// The code of the first error.
    code: String,
    /// The message of the first error.
    detail: String,
    diagnostics: Vec<Diagnostic>,
}

impl Problem {
    pub fn new(status: StatusCode, diagnostics: impl Into<Diagnostics>) -> Self {
        let diagnostics: Vec<Diagnostic> = diagnostics.into().into();
        let first = diagnostics.iter().find(|one| one.is_error()).or(diagnostics.first());
        let (code, detail) = first.map(|first| (first.code.to_string(), first.message.clone())).unwrap_or_default();
        let title = status.canonical_reason().unwrap_or_default();
        Self { kind: "about:blank", title, status: status.as_u16(), code, detail, diagnostics }
    }

    pub fn not_found(fault: Diagnostic) -> Self {
        Self::new(StatusCode::NOT_FOUND, fault)
    }

    pub fn bad_request(fault: Diagnostic) -> Self {
        Self::new(StatusCode::BAD_REQUEST, fault)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        if status.is_server_error() {
            tracing::error!(code = self.code, "{}", self.detail);
        }
        let mut response = (status, [(CONTENT_TYPE, MEDIA_TYPE)], axum::Json(self)).into_response();
        match status {
            StatusCode::UNAUTHORIZED => {
                response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
            }
            StatusCode::TOO_MANY_REQUESTS => response.headers_mut().insert(RETRY_AFTER, HeaderValue::from_static("10")),
            _ => None,
        };
        response
    }
}

impl From<jobs::Error> for Problem {
    fn from(error: jobs::Error) -> Self {
        let status = match &error {
            jobs::Error::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            jobs::Error::NotFound(_) => StatusCode::NOT_FOUND,
            jobs::Error::Conflict(_) => StatusCode::CONFLICT,
            jobs::Error::Changed(_) => StatusCode::PRECONDITION_FAILED,
            jobs::Error::Unsigned(_) => StatusCode::UNAUTHORIZED,
            jobs::Error::Busy(_) => StatusCode::TOO_MANY_REQUESTS,
            jobs::Error::Store(store::Error::Full) => StatusCode::INSUFFICIENT_STORAGE,
            jobs::Error::Store(_) | jobs::Error::Panicked(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error)
    }
}

impl From<Diagnostics> for Problem {
    fn from(faults: Diagnostics) -> Self {
        jobs::Error::from(faults).into()
    }
}

impl From<Diagnostic> for Problem {
    fn from(fault: Diagnostic) -> Self {
        jobs::Error::from(fault).into()
    }
}

impl From<store::Error> for Problem {
    fn from(error: store::Error) -> Self {
        jobs::Error::from(error).into()
    }
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        store::Error::from(error).into()
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        store::Error::from(error).into()
    }
}
