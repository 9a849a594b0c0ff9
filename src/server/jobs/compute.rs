//! Running the pipeline, which blocks, beside the runtime.

use std::io;
use std::num::NonZero;
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

use super::{Error, Jobs, Result, logged};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::STACK_BYTES;
use crate::base::output::Monitor;
use crate::base::panics;
use crate::fetch::saved::StandIn;
use crate::pipeline::{Build, Options};
use crate::server::store::{FetchCache, Files};

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

pub(super) fn pool(name: &'static str, threads: usize) -> io::Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    // Without a handler, a panic in detached work would abort the process.
    builder.thread_name(move |_| name.to_owned()).panic_handler(drop).build().map_err(io::Error::other)
}

/// Runs `work` on `pool`. A panic in it fails this call alone.
async fn run<T: Send + 'static>(pool: &ThreadPool, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (answer, answered) = oneshot::channel();
    pool.spawn(move || drop(answer.send(panics::caught(work))));
    answered.await.unwrap_or_else(|closed| Err(closed.to_string())).map_err(|panic| {
        let message = format!("Deckpress itself failed on this input: {}.", panic.trim_end_matches('.'));
        let hint =
            "A damaged font or image can cause this: try without the newest one. Please report it, with the project.";
        Error::Panicked(Diagnostic::new(Code::Internal, message).hint(hint))
    })
}

/// One call into the pipeline.
pub(super) struct Run<'a> {
    pub pool: &'a ThreadPool,
    pub files: Files,
    pub options: Options,
    pub monitor: Arc<Monitor>,
    pub for_webhook: bool,
    /// Whether the project's copy of a linked sheet will do when the link cannot be read.
    pub may_fall_back: bool,
}

/// Stops work whose caller has gone.
struct CancelOnDrop(Arc<Monitor>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Jobs {
    /// Runs short blocking work on the previews' pool, for at most `limits.preview_seconds`.
    pub async fn compute<T: Send + 'static>(&self, work: impl FnOnce(&Monitor) -> T + Send + 'static) -> Result<T> {
        let monitor = self.preview_monitor();
        let _cancel = CancelOnDrop(monitor.clone());
        run(&self.0.previews, move || work(&monitor)).await
    }

    pub(super) fn preview_monitor(&self) -> Arc<Monitor> {
        Arc::new(Monitor::with_time_limit("preview_seconds", self.0.settings.limits.preview_seconds))
    }

    pub(super) fn job_monitor(&self) -> Arc<Monitor> {
        Arc::new(Monitor::with_time_limit("job_seconds", self.0.settings.limits.job_seconds))
    }

    /// Asks the pipeline a question that is answered at once, as a preview is.
    pub async fn ask<T: Send + 'static>(
        &self,
        files: &Files,
        options: &Options,
        call: impl FnOnce(Build<'_>) -> T + Send + 'static,
    ) -> Result<T> {
        self.build(self.at_once(files, options), call).await
    }

    pub(super) fn at_once(&self, files: &Files, options: &Options) -> Run<'_> {
        let files = files.clone();
        let options = options.clone();
        Run {
            pool: &self.0.previews,
            files,
            options,
            monitor: self.preview_monitor(),
            for_webhook: false,
            may_fall_back: true,
        }
    }

    pub(super) async fn build<T: Send + 'static>(
        &self,
        Run { pool, files, options, monitor, for_webhook, may_fall_back }: Run<'_>,
        call: impl FnOnce(Build<'_>) -> T + Send + 'static,
    ) -> Result<T> {
        let _cancel = CancelOnDrop(monitor.clone());
        let cache = Arc::new(FetchCache::new(files.lease.clone()));
        let remote = self.0.fetcher.remote(cache.clone(), monitor.clone()).for_webhook(for_webhook);
        let limits = self.0.settings.limits;
        let caches = self.0.caches.clone();
        let answer = run(pool, move || {
            let files = files;
            let remote = StandIn::new(&files.project, &remote).covering_failures(may_fall_back);
            call(Build {
                project: &files.project,
                options: &options,
                limits: &limits,
                caches: &caches,
                remote: &remote,
                monitor: &monitor,
            })
        });
        let answer = answer.await;
        logged("keeping fetched files", cache.save().await);
        answer
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[tokio::test]
    async fn a_panic_on_any_thread_fails_its_call_and_leaves_the_pool_working() {
        let pool = pool("test", 2).unwrap();
        let failed = run(&pool, || (0..64).into_par_iter().for_each(|card| assert!(card != 40, "bad decoder"))).await;
        assert!(matches!(failed, Err(Error::Panicked(fault)) if fault.message.contains("bad decoder")));
        assert_eq!(run(&pool, || (1..=4).into_par_iter().sum::<i32>()).await.unwrap(), 10);
    }
}
