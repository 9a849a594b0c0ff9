//! A request, and the reply to it.

use std::time::Duration;

use bytes::Bytes;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::StatusCode;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, RETRY_AFTER};
use url::{Position, Url};

use crate::base::diagnostic::{Code, Diagnostic};

/// From Drive's page for a file whose own quota of downloads is used up.
const TOO_POPULAR: &str = "too many users have viewed or downloaded this file";

/// A GET, unless it has a form.
pub struct Request {
    pub url: Url,
    /// The URL was made from a base in the settings, so its origin passes the guard.
    pub trusted: bool,
    pub headers: HeaderMap,
    /// Goes only to the origin of `url`.
    pub bearer: Option<String>,
    /// Is posted, and only to `url` itself.
    pub form: Option<String>,
}

impl Request {
    /// To a URL that a user gave.
    pub fn new(url: Url) -> Self {
        Self { url, trusted: false, headers: HeaderMap::new(), bearer: None, form: None }
    }

    /// To a path under a base from the settings. Each segment is escaped, so that none can lead out of it.
    pub fn under(base: &Url, segments: &[&str]) -> Self {
        let mut url = base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        // A path may hold these as they are, but Google reads a plus as a space, and a colon as the start of a verb.
        url.set_path(&url.path().replace('+', "%2B").replace(':', "%3A"));
        Self { trusted: true, ..Self::new(url) }
    }

    pub fn query(mut self, name: &str, value: &str) -> Self {
        self.url.query_pairs_mut().append_pair(name, value);
        self
    }
}

#[derive(Default)]
pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub was_redirected: bool,
}

impl Reply {
    pub fn header(&self, name: HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Whether this is a page for people, such as a sign-in form, rather than a file.
    pub fn is_web_page(&self) -> bool {
        self.header(CONTENT_TYPE).is_some_and(|kind| kind.to_ascii_lowercase().starts_with("text/html"))
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.status, StatusCode::NOT_FOUND | StatusCode::GONE)
    }

    /// `Retry-After`, which is a number of seconds or a date.
    pub fn retry_after(&self) -> Option<Duration> {
        let asked = self.header(RETRY_AFTER)?;
        asked.parse().map(Duration::from_secs).ok().or_else(|| {
            let date = DateTimeParser::new().parse_timestamp(asked).ok()?;
            Timestamp::now().duration_until(date).try_into().ok()
        })
    }

    /// Besides a 429, Drive throttles with a 403 that names a rate limit, and its download addresses with a web page.
    pub(super) fn is_throttled(&self) -> bool {
        let says = |phrases: &[&str]| {
            let text = String::from_utf8_lossy(&self.body).to_lowercase();
            let text = Vec::from_iter(text.split_whitespace()).join(" ");
            phrases.iter().any(|phrase| text.contains(phrase))
        };
        match self.status {
            StatusCode::TOO_MANY_REQUESTS => true,
            StatusCode::FORBIDDEN => says(&["ratelimitexceeded", "automated queries", TOO_POPULAR]),
            StatusCode::OK => self.is_web_page() && says(&[TOO_POPULAR]),
            _ => false,
        }
    }

    /// The error for a status that the caller has no better words for.
    pub fn unexpected(&self, url: &Url) -> Diagnostic {
        failed(url, &format!("the answer was {}", self.status))
    }
}

/// A URL for a message: without the password and the query, which may hold secrets.
pub fn shown(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath])
}

pub fn failed(url: &Url, cause: &str) -> Diagnostic {
    let hint = "Check that the address opens in a private browser window, or try again later.";
    Diagnostic::new(Code::FetchFailed, format!("{} could not be fetched: {cause}.", shown(url))).hint(hint)
}
