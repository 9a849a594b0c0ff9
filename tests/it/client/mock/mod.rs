//! Google as its documentation describes it, on loopback. A request that Google would not understand fails the test.

mod api;
mod grid;
mod keyless;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::Request;
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use deckpress::Settings;
use percent_encoding::percent_decode_str;
use serde_json::json;

use super::harness::{self, Site};
pub use crate::data::book::{Tab, xlsx};

pub const API_KEY: &str = "test-api-key-4711";
pub const EMAIL: &str = "cards@test-project.iam.gserviceaccount.com";
pub const SHEET: &str = "1Sheet_0123456789-abcdefghij";
/// The Sheets API's read requests for one user. The quota is refilled each minute, and until then the answer is 429.
pub const READS_A_MINUTE: usize = 60;

/// Who may read a sheet, file or folder. The last three differ in how a stranger is turned away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Link,
    /// By a link that has this resource key.
    OldLink(&'static str),
    ServiceAccount,
    PrivateBy401,
    PrivateByRedirect,
    PrivateByPage,
}

pub enum Body {
    Sheet(Vec<Tab>),
    File(Vec<u8>),
    Folder,
    Shortcut(String),
}

pub struct Entry {
    pub name: String,
    pub parent: Option<String>,
    pub access: Access,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub enum Fault {
    TooManyRequests,
    DriveRateLimit,
    /// The web page with which Google turns a busy client away.
    AutomatedQueries,
    Unavailable,
}

/// Google does not say what such an export holds, so each answer is tried.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum XlsxOfAGid {
    #[default]
    ThatTab,
    AllTabs,
    Refused,
}

#[derive(Default)]
pub struct State {
    pub entries: BTreeMap<String, Entry>,
    /// Each takes the place of one answer.
    pub faults: VecDeque<Fault>,
    pub is_down: bool,
    pub xlsx_of_a_gid: XlsxOfAGid,
    /// When this minute of the quota began, and the reads since.
    minute: Option<(Instant, usize)>,
    /// The JSON Web Tokens that were traded for access tokens.
    pub assertions: Vec<String>,
    /// Exports that wait on the content host, by path.
    exports: HashMap<String, (&'static str, Vec<u8>)>,
    unexpected: Vec<String>,
}

/// A request, taken apart.
struct Call {
    path: Vec<String>,
    query: BTreeMap<String, String>,
    authorization: Option<String>,
    resource_keys: Option<String>,
}

impl Call {
    fn of(request: &Request) -> Self {
        // Google reads a plus as a space in a path too.
        let decode = |part: &str| percent_decode_str(&part.replace('+', " ")).decode_utf8().unwrap().into_owned();
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap().into());
        Self {
            path: request.uri().path().split('/').skip(1).map(decode).collect(),
            query: url::form_urlencoded::parse(request.uri().query().unwrap_or("").as_bytes()).into_owned().collect(),
            authorization: header("authorization"),
            resource_keys: header("x-goog-drive-resource-keys"),
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.query.get(name).map(String::as_str)
    }

    /// `None` if there is a parameter that the route does not have.
    fn only(&self, names: &[&str]) -> Option<()> {
        self.query.keys().all(|name| names.contains(&name.as_str())).then_some(())
    }
}

pub struct Google {
    state: Arc<Mutex<State>>,
    /// Stands for all four configured hosts, each under a path of its own.
    pub site: Site,
    /// Stands for `*.googleusercontent.com`, where exports are redirected.
    content: Site,
}

impl Google {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let content = Site::new(move |request| {
            let mut state = shared.lock().unwrap();
            let call = Call::of(&request);
            let export = state.exports.remove(request.uri().path());
            let export = export.filter(|_| call.authorization.is_none() && call.query.is_empty());
            state.or_unexpected(
                &request,
                export.map(|(kind, bytes)| ([(header::CONTENT_TYPE, kind)], bytes).into_response()),
            )
        });
        let (shared, content_url) = (state.clone(), content.url(""));
        let site = Site::waiting(move |request: Request| {
            let (shared, content_url) = (shared.clone(), content_url.clone());
            async move {
                let (head, body) = request.into_parts();
                let body = axum::body::to_bytes(body, 1 << 20).await.unwrap();
                let request = Request::from_parts(head, Default::default());
                let mut state = shared.lock().unwrap();
                let answer = state.answer(&request, &body, &content_url);
                state.or_unexpected(&request, answer)
            }
        });
        Self { state, site, content }
    }

    /// With [`SHEET`], shared by link.
    pub fn with_tabs(tabs: impl Into<Vec<Tab>>) -> Self {
        let google = Self::start();
        google.set_tabs(tabs);
        google
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn set_tabs(&self, tabs: impl Into<Vec<Tab>>) {
        self.put(SHEET, "Cards", None, Body::Sheet(tabs.into()));
    }

    pub fn put(&self, id: &str, name: &str, parent: Option<&str>, body: Body) {
        let entry = Entry { name: name.into(), parent: parent.map(Into::into), access: Access::Link, body };
        self.state().entries.insert(id.into(), entry);
    }

    pub fn share(&self, id: &str, access: Access) {
        self.state().entries.get_mut(id).unwrap().access = access;
    }

    /// With no credentials.
    pub fn settings(&self) -> Settings {
        let mut settings = harness::settings(&[&self.content]);
        let (google, base) = (&mut settings.google, |path| self.site.url(path).parse().unwrap());
        (google.docs_url, google.sheets_url) = (base("/docs"), base("/sheets"));
        (google.drive_url, google.download_url) = (base("/apis/"), base("/usercontent"));
        settings
    }

    pub fn settings_with_key(&self) -> Settings {
        let mut settings = self.settings();
        settings.google.api_key = API_KEY.into();
        settings
    }

    /// The same as [`Self::settings`], for the binary.
    pub fn environment(&self) -> Vec<(String, String)> {
        let Settings { google, fetch, .. } = self.settings();
        let values = [
            ("GOOGLE__DOCS_URL", google.docs_url.to_string()),
            ("GOOGLE__SHEETS_URL", google.sheets_url.to_string()),
            ("GOOGLE__DRIVE_URL", google.drive_url.to_string()),
            ("GOOGLE__DOWNLOAD_URL", google.download_url.to_string()),
            ("FETCH__ALLOW_HOSTS", fetch.allow_hosts.join(",")),
            ("FETCH__RETRY_MILLISECONDS", "1".into()),
        ];
        values.map(|(name, value)| (format!("DECKPRESS_{name}"), value)).into()
    }
}

impl Drop for Google {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.state().unexpected, [""; 0], "requests that Google would not understand");
        }
    }
}

impl State {
    /// As when a minute has passed.
    pub fn refill_quota(&mut self) {
        self.minute = None;
    }

    fn take_read(&mut self) -> bool {
        let minute = self.minute.filter(|(start, _)| start.elapsed() < Duration::from_secs(60));
        let (start, reads) = minute.unwrap_or((Instant::now(), 0));
        self.minute = Some((start, reads + 1));
        reads < READS_A_MINUTE
    }

    fn or_unexpected(&mut self, request: &Request, answer: Option<Response>) -> Response {
        answer.unwrap_or_else(|| {
            self.unexpected.push(format!("{} {}", request.method(), request.uri()));
            StatusCode::IM_A_TEAPOT.into_response()
        })
    }

    fn answer(&mut self, request: &Request, body: &[u8], content_url: &str) -> Option<Response> {
        let call = Call::of(request);
        let path: Vec<&str> = call.path.iter().map(String::as_str).collect();
        if request.method() != Method::GET {
            return (request.method() == Method::POST && path == ["token"]).then(|| self.token(body)).flatten();
        }
        let over_quota = (path[0] == "sheets" && !self.take_read()).then_some(Fault::TooManyRequests);
        if let Some(fault) = self.faults.pop_front().or(self.is_down.then_some(Fault::Unavailable)).or(over_quota) {
            return Some(match fault {
                Fault::TooManyRequests => refusal(429, "RESOURCE_EXHAUSTED", "Quota exceeded.", "rateLimitExceeded"),
                Fault::DriveRateLimit => refusal(403, "PERMISSION_DENIED", "Slow down.", "userRateLimitExceeded"),
                Fault::AutomatedQueries => {
                    let page = "<title>Sorry...</title><p>We're sorry... but your computer or network may be sending \
                        automated queries.</p>";
                    (StatusCode::FORBIDDEN, Html(page)).into_response()
                }
                Fault::Unavailable => refusal(503, "UNAVAILABLE", "The service is unavailable.", "backendError"),
            });
        }
        match path[..] {
            ["docs" | "usercontent", ..] if call.authorization.is_some() => None,
            ["docs", "spreadsheets", "d", id, "export"] => self.export(id, "format", &call, content_url),
            ["docs", "spreadsheets", "d", "e", id, "pub"] => self.export(id, "output", &call, content_url),
            ["usercontent", "download"] => self.download(&call),
            ["sheets", "v4", "spreadsheets", id] if call.get("ranges").is_some() => self.grid(id, &call),
            ["sheets", "v4", "spreadsheets", id] => self.tabs(id, &call),
            ["apis", "drive", "v3", "files"] => self.list(&call),
            ["apis", "drive", "v3", "files", id] if call.get("alt").is_none() => self.metadata(id, &call),
            ["apis", "drive", "v3", "files", id] => self.media(id, &call),
            _ => None,
        }
    }
}

fn refusal(code: u16, status: &str, message: &str, reason: &str) -> Response {
    let error = json!({"code": code, "message": message, "status": status, "errors": [{"reason": reason}]});
    (StatusCode::from_u16(code).unwrap(), Json(json!({ "error": error }))).into_response()
}
