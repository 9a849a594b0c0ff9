//! The HTTP front. Handlers parse a request, make a call or two on [`Jobs`], [`Campaigns`] or [`Store`], and shape the
//! answer.

mod access;
mod archive;
mod condition;
mod connections;
mod demo;
mod docs;
pub mod download;
mod drain;
pub mod extract;
mod files;
mod hooks;
mod items;
mod jobs;
mod metrics;
mod names;
mod options;
mod play;
mod problem;
mod projects;
mod render;
mod routes;
mod server;
mod session;
mod trash;
mod uids;
mod upload;
mod versions;

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

pub use self::access::is_operator;
pub use self::problem::Problem;
pub use self::server::{Server, serve};
pub use self::upload::Upload;
use crate::server::campaigns::Campaigns;
use crate::server::jobs::Jobs;
use crate::server::sessions::Sessions;
use crate::server::settings::Settings;
use crate::server::store::Store;

type Result<T, E = Problem> = std::result::Result<T, E>;

/// What every handler has. Cheap to clone.
#[derive(Clone)]
pub struct App(Arc<AppState>);

pub struct AppState {
    pub settings: Arc<Settings>,
    pub store: Store,
    pub jobs: Jobs,
    campaigns: Campaigns,
    sessions: Sessions,
    /// Cancelled when the server begins to stop. Long answers end on it.
    pub stopping: CancellationToken,
    /// Bytes of request bodies that may be in memory. The rest waits on disk.
    upload_memory: Arc<Semaphore>,
    request_times: metrics::RequestTimes,
    api: utoipa::openapi::OpenApi,
}

impl Deref for App {
    type Target = AppState;

    fn deref(&self) -> &AppState {
        &self.0
    }
}

impl AppState {
    /// How long a client may send or read nothing.
    fn stall(&self) -> Duration {
        Duration::from_secs(self.settings.server.stall_seconds.get())
    }
}
