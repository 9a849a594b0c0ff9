//! Stored files as answers: streamed, cacheable, in ranges, and never run by a browser.

use std::io;
use std::ops::Range;

use axum::body::Body;
use axum::http::header::{
    ACCEPT_RANGES, CACHE_CONTROL, CONTENT_LENGTH, CONTENT_RANGE, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_MATCH,
    IF_NONE_MATCH, IF_RANGE, RANGE,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use bytes::Bytes;
use futures_util::stream;
use http_range_header::{RangeUnsatisfiableError, parse_range_header};
use tokio::sync::mpsc;
use utoipa::ToSchema;

use super::Problem;
use super::extract::header;
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::server::jobs;
use crate::server::store::{Download, Refusal, is_listed};

/// A file's bytes.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes a body in the OpenAPI document")]
pub struct Binary(pub Bytes);

pub(super) fn etag(hash: Hash) -> String {
    format!("\"{hash}\"")
}

pub fn changed(path: &str) -> Problem {
    jobs::Error::from(Refusal::Changed(path.into())).into()
}

/// `path` decides the content type.
pub fn respond(download: Download, path: &str, request: &HeaderMap) -> Response {
    let size = download.blob.size;
    let tag = etag(download.blob.hash);
    let caching = [(ETAG, tag.as_str()), (CACHE_CONTROL, "private, no-cache"), (ACCEPT_RANGES, "bytes")];
    // Some clients resume a download under this condition, and must not get the rest of a newer file.
    if header(request, IF_MATCH).is_some_and(|tags| !is_listed(tags, download.blob.hash)) {
        return changed(path).into_response();
    }
    if header(request, IF_NONE_MATCH).is_some_and(|tags| is_listed(tags, download.blob.hash)) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    let is_same_file = header(request, IF_RANGE).is_none_or(|known| known == tag);
    let Ok(range) = header(request, RANGE).filter(|_| is_same_file).map_or(Ok(None), |range| single_range(range, size))
    else {
        let fault = Diagnostic::new(Code::RangeUnsatisfiable, format!("The file has only {size} bytes."));
        let problem = Problem::new(StatusCode::RANGE_NOT_SATISFIABLE, fault);
        return ([(CONTENT_RANGE, format!("bytes */{size}"))], problem).into_response();
    };
    let status = if range.is_some() { StatusCode::PARTIAL_CONTENT } else { StatusCode::OK };
    let content_range =
        range.as_ref().map(|range| (CONTENT_RANGE, format!("bytes {}-{}/{size}", range.start, range.end - 1)));
    let range = range.unwrap_or(0..size);
    let (content_type, policy) = presentation(path);
    let content = [
        (CONTENT_TYPE, content_type),
        (CONTENT_SECURITY_POLICY, policy.to_owned()),
        (CONTENT_LENGTH, (range.end - range.start).to_string()),
    ];
    let mut download = download.within(range);
    let body = streamed(|client| async move {
        while let Some(bytes) = download.next().await? {
            client.send(bytes).await?;
        }
        Ok(())
    });
    (status, caching, content, AppendHeaders(content_range), body).into_response()
}

/// `None` for a header that may be ignored: one that is malformed, or asks for several ranges.
fn single_range(header: &str, size: u64) -> Result<Option<Range<u64>>, ()> {
    match parse_range_header(header).and_then(|ranges| ranges.validate(size)).as_deref() {
        Ok([only]) => Ok(Some(*only.start()..only.end() + 1)),
        Err(RangeUnsatisfiableError::Unsatisfiable) => Err(()),
        _ => Ok(None),
    }
}

/// The content type, and the policy under which a browser shows the file without running or loading anything in it.
fn presentation(path: &str) -> (String, &'static str) {
    const INERT: &str = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'";
    let guess = mime_guess::from_path(path).first_or_octet_stream();
    match (guess.type_().as_str(), guess.subtype().as_str()) {
        // Browsers' PDF viewers do not open in a sandbox. They run apart from the site anyway.
        (_, "pdf") => (guess.to_string(), "script-src 'none'"),
        (_, "html" | "xhtml" | "javascript") => ("text/plain; charset=utf-8".into(), INERT),
        _ => (guess.to_string(), INERT),
    }
}

/// The receiving end of a streamed answer.
pub(super) struct Client(mpsc::Sender<Bytes>);

impl Client {
    pub async fn send(&self, bytes: Bytes) -> io::Result<()> {
        self.0.send(bytes).await.map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

/// A body that a task writes, reading a little ahead. If the task fails, the connection breaks, so that a part is never
/// taken for the whole.
pub(super) fn streamed<F>(write: impl FnOnce(Client) -> F) -> Body
where
    F: Future<Output = io::Result<()>> + Send + 'static,
{
    let (parts, received) = mpsc::channel(2);
    let writing = tokio::spawn(write(Client(parts)));
    Body::from_stream(stream::try_unfold((received, writing), |(mut received, writing)| async move {
        match received.recv().await {
            Some(bytes) => Ok(Some((bytes, (received, writing)))),
            None => writing.await?.map(|()| None),
        }
    }))
}
