//! What a server does with projects, whichever front asks: renders, previews, stored projects and webhooks.
//!
//! A render is a job. It is in the store before its id is given out, so it survives a crash. A worker claims it, runs
//! the pipeline on a pool of threads, and commits its outputs with its status. A preview or a check is no job: it runs
//! at once on another pool, and stops if its caller leaves. The store is the queue, and the signals in [`Jobs`] only
//! wake those who wait on it. Background tasks send callbacks, poll sheets and give disk back.

mod callbacks;
mod catalogs;
mod compute;
mod control;
mod error;
mod history;
mod hooks;
mod links;
mod past;
mod polling;
mod pools;
mod previews;
mod projects;
pub mod signature;
mod submit;
mod trash;
mod upkeep;
mod worker;

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, broadcast};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use self::error::{Error, Result, unknown_job, unknown_project};
pub use self::history::Export;
pub use self::hooks::Webhook;
use self::pools::Pools;
pub use self::projects::{ProjectFile, ProjectView, check_name};
pub use self::submit::Submission;
use crate::base::cache::Caches;
use crate::base::output::Monitor;
use crate::fetch::Fetcher;
use crate::server::settings::{self, Settings};
use crate::server::store::{self, Files, Store};

/// Far more than cores, because a preview may be waiting for a sheet or for memory while a light one could be answered.
const PREVIEWS_AT_ONCE: usize = 16;

/// Cheap to clone.
#[derive(Clone)]
pub struct Jobs(Arc<Shared>);

struct Shared {
    settings: Arc<Settings>,
    store: Store,
    fetcher: Fetcher,
    /// Where others reach this server, with no slash at the end.
    public_url: String,
    previews: Pools,
    renders: Pools,
    /// Jobs whose upload is still being written. Their worker shares its lease, and so learns if that fails.
    arriving: Mutex<HashMap<String, Files>>,
    running: Mutex<HashMap<String, Arc<Monitor>>>,
    caches: Caches,
    work: Notify,
    callback_due: Notify,
    garbage: Notify,
    /// The id of each job that has ended or been removed.
    ended: broadcast::Sender<String>,
    faces: FaceCounts,
    stopping: CancellationToken,
    tasks: TaskTracker,
}

/// PNG faces since the server started.
#[derive(Default)]
pub struct FaceCounts {
    pub rendered: AtomicU64,
    pub reused: AtomicU64,
}

impl Jobs {
    /// Resumes what the last server left, and works until `stopping` is cancelled.
    pub async fn start(
        settings: Arc<Settings>,
        store: Store,
        public_url: String,
        stopping: CancellationToken,
    ) -> Result<Self> {
        if settings.callbacks.secret.get().is_some_and(|secret| signature::Key::parse(secret).is_none()) {
            return Err(settings::invalid("callbacks.secret must be whsec_ followed by base64").into());
        }
        store.recover().await?;
        let jobs = Self(Arc::new(Shared {
            fetcher: Fetcher::new(&settings.fetch, &settings.google, &settings.limits),
            previews: Pools::new("preview", PREVIEWS_AT_ONCE),
            renders: Pools::new("render", settings.jobs.workers.get() as usize),
            arriving: Mutex::default(),
            running: Mutex::default(),
            caches: Caches::new(settings.cache.bytes),
            work: Notify::new(),
            callback_due: Notify::new(),
            garbage: Notify::new(),
            ended: broadcast::Sender::new(256),
            faces: FaceCounts::default(),
            tasks: TaskTracker::new(),
            settings,
            store,
            public_url,
            stopping,
        }));
        let tasks = &jobs.0.tasks;
        for _ in 0..jobs.0.settings.jobs.workers.get() {
            tasks.spawn(jobs.clone().work());
        }
        jobs.in_background(jobs.clone().send_callbacks());
        jobs.in_background(jobs.clone().poll_sources());
        jobs.in_background(jobs.clone().collect_garbage());
        jobs.in_background(jobs.clone().checkpoint());
        Ok(jobs)
    }

    /// After `stopping` is cancelled, waits until running jobs are back in the queue.
    pub async fn stopped(&self) {
        self.0.tasks.close();
        self.0.tasks.wait().await;
    }

    pub fn caches(&self) -> &Caches {
        &self.0.caches
    }

    pub fn face_counts(&self) -> &FaceCounts {
        &self.0.faces
    }

    /// Runs a task that may be dropped at any await when the server stops.
    fn in_background(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.0.tasks.spawn(self.0.stopping.clone().run_until_cancelled_owned(task));
    }

    fn announce_end(&self, id: &str) {
        // An error only says that nobody is waiting.
        self.0.ended.send(id.to_owned()).ok();
        self.0.work.notify_one();
        self.0.callback_due.notify_one();
    }
}

/// For background work, which has nobody to tell of a failure and tries again later.
fn logged<T>(task: &str, result: Result<T, impl std::fmt::Display>) -> Option<T> {
    result.inspect_err(|error| tracing::error!("{task} failed: {error}")).ok()
}

/// Sleeps until `signal`, or until the time `at` if there is one.
async fn sleep_until(signal: &Notify, at: Option<i64>) {
    let pause = at.map_or(Duration::MAX, |at| Duration::from_millis((at - store::now()).max(0) as u64));
    tokio::time::timeout(pause, signal.notified()).await.ok();
}
