//! One HTTP exchange: the guard at every hop, a bound on the size, and retries.

use std::error::Error;
use std::sync::OnceLock;
use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{CONTENT_TYPE, HeaderMap, IF_MODIFIED_SINCE, LOCATION};
use reqwest::{Client, ClientBuilder, StatusCode};
use url::Url;

use super::FetchSettings;
use super::guard::{self, PublicResolver, ResolveError};
pub use super::message::{Reply, Request, failed, shown};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::within;

const MOST_REDIRECTS: usize = 10;
const FORM: &str = "application/x-www-form-urlencoded";
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Google counts requests by the minute. With these further tries, the default pauses add up to one.
const EXTRA_THROTTLED_RETRIES: u32 = 3;

/// The start of every HTTP client in the program.
pub fn client_builder() -> ClientBuilder {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds with no tool beyond a C compiler")]
    let provider = rustls::crypto::ring::default_provider();
    // This fails only when a provider is installed already.
    provider.install_default().ok();
    Client::builder().user_agent(concat!("deckpress/", env!("CARGO_PKG_VERSION")))
}

fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn Error + 'static)> {
    std::iter::successors(Some(error as &(dyn Error + 'static)), |&cause| cause.source())
}

/// What went wrong at the bottom, such as "Connection refused". The layers above it only say that a request failed.
pub fn root_cause(error: &reqwest::Error) -> String {
    causes(error).last().unwrap_or(error).to_string()
}

/// Why a try failed, and whether another may do better.
enum Failure {
    Passing(Diagnostic),
    Lasting(Diagnostic),
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Lasting(fault)
    }
}

impl Failure {
    fn of(error: reqwest::Error, url: &Url) -> Self {
        // The URL may hold a key, and the message must not.
        let error = error.without_url();
        match causes(&error).find_map(|cause| cause.downcast_ref::<ResolveError>()) {
            Some(ResolveError::NotPublic) => Self::Lasting(guard::blocked(url)),
            Some(unknown) => Self::Lasting(failed(url, &unknown.to_string())),
            None if error.is_timeout() => Self::Lasting(failed(url, "it timed out (fetch.timeout_seconds)")),
            None => Self::Passing(failed(url, &root_cause(&error))),
        }
    }

    fn into_diagnostic(self) -> Diagnostic {
        let (Self::Passing(fault) | Self::Lasting(fault)) = self;
        fault
    }
}

#[derive(Clone, Copy)]
pub enum Route {
    /// To wherever the name leads, through the proxy that the environment names for it.
    Trusted,
    Guarded,
}

pub struct Transport {
    pub settings: FetchSettings,
    content_domain: String,
    most_bytes: u64,
    /// By [`Route`]. They share no connection.
    clients: [OnceLock<Result<Client, Diagnostic>>; 2],
}

impl Transport {
    pub fn new(settings: FetchSettings, content_domain: String, most_bytes: u64) -> Self {
        Self { settings, content_domain, most_bytes, clients: Default::default() }
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.settings.timeout_seconds)
    }

    pub fn route(&self, url: &Url) -> Result<Route, Diagnostic> {
        if !matches!(url.scheme(), "http" | "https") {
            let message = format!("Only http and https addresses can be used, not {}.", url.scheme());
            Err(Diagnostic::new(Code::UrlInvalid, message))
        } else if guard::is_allowed(url, &self.settings.allow_hosts) {
            Ok(Route::Trusted)
        } else if guard::is_inner_literal(url) {
            Err(guard::blocked(url))
        } else {
            Ok(Route::Guarded)
        }
    }

    fn client(&self, route: Route) -> Result<&Client, Diagnostic> {
        let build = || {
            let builder = client_builder().redirect(reqwest::redirect::Policy::none());
            let builder = builder.connect_timeout(self.timeout()).read_timeout(self.timeout());
            let builder = match route {
                Route::Trusted => builder,
                // A proxy would look the name up itself, out of the guard's sight.
                Route::Guarded => builder.no_proxy().dns_resolver(PublicResolver),
            };
            builder.build().map_err(|error| {
                let cause = root_cause(&error);
                Diagnostic::new(Code::FetchFailed, format!("The HTTP client could not start: {cause}."))
                    .hint("Check that the system's CA certificates are installed.")
            })
        };
        self.clients[route as usize].get_or_init(build).as_ref().map_err(Clone::clone)
    }

    pub async fn post(&self, url: &Url, headers: HeaderMap, body: Bytes) -> Result<Reply, Diagnostic> {
        let request = self.client(self.route(url)?)?.post(url.clone()).headers(headers).body(body);
        let response = request.timeout(self.timeout()).send().await;
        let response = response.map_err(|error| Failure::of(error, url).into_diagnostic())?;
        Ok(Reply { status: response.status(), headers: response.headers().clone(), ..Reply::default() })
    }

    /// The first answer that is neither a redirect, throttling nor a 5xx.
    pub async fn send(&self, request: &Request) -> Result<Reply, Diagnostic> {
        let mut backoff = Duration::from_millis(self.settings.retry_milliseconds);
        let mut retries = 0;
        loop {
            let mut allowed = self.settings.retries;
            let mut asked = None;
            let fault = match self.follow(request).await {
                Ok(reply) if reply.is_throttled() || reply.status.is_server_error() => {
                    asked = reply.retry_after();
                    if reply.is_throttled() {
                        allowed = allowed.saturating_add(EXTRA_THROTTLED_RETRIES);
                        failed(&request.url, "the server says that it gets too many requests")
                            .hint("Wait a few minutes. If it is Google, nothing is wrong with how the file is shared.")
                    } else {
                        reply.unexpected(&request.url)
                    }
                }
                Ok(reply) => return Ok(reply),
                Err(Failure::Passing(fault)) => fault,
                Err(Failure::Lasting(fault)) => return Err(fault),
            };
            if retries >= allowed {
                return Err(fault);
            }
            let pause = asked.unwrap_or(backoff).min(LONGEST_PAUSE);
            tokio::time::sleep(pause.mul_f64(rand::random_range(1.0..1.25))).await;
            backoff = backoff.saturating_mul(2);
            retries += 1;
        }
    }

    async fn follow(&self, request: &Request) -> Result<Reply, Failure> {
        let mut url = request.url.clone();
        let mut headers = request.headers.clone();
        let mut is_trusted = request.trusted;
        for hop in 0..=MOST_REDIRECTS {
            let same_origin = url.origin() == request.url.origin();
            // Only a trusted host can pass its trust on.
            is_trusted =
                if same_origin { request.trusted } else { is_trusted && guard::is_below(&url, &self.content_domain) };
            let client = self.client(if is_trusted { Route::Trusted } else { self.route(&url)? })?;
            let mut builder = match request.form.clone().filter(|_| hop == 0) {
                Some(form) => client.post(url.clone()).header(CONTENT_TYPE, FORM).body(form),
                None => client.get(url.clone()).headers(headers.clone()),
            };
            if let Some(token) = request.bearer.as_ref().filter(|_| same_origin) {
                builder = builder.bearer_auth(token);
            }
            let response = builder.send().await.map_err(|error| Failure::of(error, &url))?;
            let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            match location.and_then(|location| url.join(&String::from_utf8_lossy(location.as_bytes())).ok()) {
                Some(next) if is_google_sign_in(&next) => {
                    return Ok(Reply { status: StatusCode::UNAUTHORIZED, ..Reply::default() });
                }
                Some(next) => {
                    // The address may now lead to another file, which is no less different for being older.
                    headers.remove(IF_MODIFIED_SINCE);
                    url = next;
                }
                None => return Ok(Reply { was_redirected: hop > 0, ..self.read(response, &url).await? }),
            }
        }
        Err(failed(&request.url, &format!("it redirects more than {MOST_REDIRECTS} times")).into())
    }

    async fn read(&self, mut response: reqwest::Response, url: &Url) -> Result<Reply, Failure> {
        let bounded = |size| within(size, "fetch_bytes", self.most_bytes, &format!("bytes in {}", shown(url)));
        bounded(response.content_length().unwrap_or(0))?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| Failure::of(error, url))? {
            bounded((body.len() + chunk.len()) as u64)?;
            body.extend_from_slice(&chunk);
        }
        let headers = std::mem::take(response.headers_mut());
        Ok(Reply { status: response.status(), headers, body: body.into(), was_redirected: false })
    }
}

fn is_google_sign_in(url: &Url) -> bool {
    url.host_str() == Some("accounts.google.com") || url.path() == "/ServiceLogin"
}
