//! All that the pipeline and the server fetch or post: sheets, images, Google Drive and callbacks.
//!
//! A [`Fetcher`] lasts as long as the process and holds the connections. A [`Session`] lasts for one run, answers the
//! pipeline's [`Remote`](crate::base::remote::Remote) calls, and fetches nothing twice. Between runs, a [`Cache`] keeps
//! each file with what tells whether it has changed. Addresses come from users' templates, so `guard` keeps requests
//! off private networks unless the settings allow the host. `google` turns shared links into downloads and API calls.

mod cache;
mod freshness;
mod google;
mod guard;
mod message;
pub mod saved;
mod session;
mod settings;
mod transport;

use std::sync::Arc;

use bytes::Bytes;
use reqwest::header::HeaderMap;

pub use self::cache::{Cache, Cached, NoCache};
pub use self::session::Session;
pub use self::settings::{FetchSettings, GoogleSettings};
use self::transport::Transport;
pub use self::transport::{Reply, client_builder, root_cause};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::output::Monitor;

/// Cheap to make and to clone: certificates and key files are read at the first request that needs them.
#[derive(Clone)]
pub struct Fetcher {
    transport: Arc<Transport>,
    google: Arc<google::Account>,
}

impl Fetcher {
    pub fn new(fetch: &FetchSettings, google: &GoogleSettings, limits: &Limits) -> Self {
        Self {
            transport: Arc::new(Transport::new(fetch.clone(), google.content_domain.clone(), limits.fetch_bytes)),
            google: Arc::new(google::Account::new(google.clone())),
        }
    }

    /// One run's view of the network. Make it inside the tokio runtime, and use it on threads outside of it.
    pub fn remote(&self, cache: Arc<dyn Cache>, monitor: Arc<Monitor>) -> Session {
        Session::new(self.clone(), cache, monitor)
    }

    /// Refuses a URL that [`Fetcher::post`] would refuse before it looks up the host's name.
    pub(crate) fn check_url(&self, url: &str) -> Result<(), Diagnostic> {
        self.transport.route(&guard::parse_url(url)?).map(drop)
    }

    /// Sends one POST through the guard. It is not retried, follows no redirect, and leaves the answer's body unread.
    pub async fn post(&self, url: &str, headers: HeaderMap, body: Bytes) -> Result<Reply, Diagnostic> {
        self.transport.post(&guard::parse_url(url)?, headers, body).await
    }
}
