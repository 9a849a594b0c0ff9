//! Running the pipeline, which blocks, beside the runtime.

use std::sync::Arc;

use super::pools::Pools;
use super::{Jobs, Result, logged};
use crate::base::output::Monitor;
use crate::fetch::saved::StandIn;
use crate::paint::raster::Painter;
use crate::pipeline::{Build, Options};
use crate::server::store::{FetchCache, Files};

/// One call into the pipeline.
pub(super) struct Run<'a> {
    pub pool: &'a Pools,
    pub files: Files,
    pub options: Options,
    pub monitor: Arc<Monitor>,
    pub for_webhook: bool,
    /// Whether the project's copy of a linked sheet will do when the link cannot be read.
    pub may_fall_back: bool,
}

impl Jobs {
    /// Runs short blocking work on the previews' pool, for at most `limits.preview_seconds`.
    pub async fn compute<T: Send + 'static>(&self, work: impl FnOnce(&Monitor) -> T + Send + 'static) -> Result<T> {
        let monitor = self.preview_monitor();
        self.0.previews.run(&Monitor::clone(&monitor), move || work(&monitor)).await
    }

    /// As [`Self::compute`], for work on pixels.
    pub async fn paint<T: Send + 'static>(&self, work: impl FnOnce(&Painter) -> T + Send + 'static) -> Result<T> {
        let limits = self.0.settings.limits;
        let caches = self.0.caches.clone();
        self.compute(move |monitor| work(&Painter::new(&limits, &caches, monitor))).await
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
        let watched = monitor.clone();
        let cache = Arc::new(FetchCache::new(files.lease.clone()));
        let remote = self.0.fetcher.remote(cache.clone(), monitor.clone()).for_webhook(for_webhook);
        let limits = self.0.settings.limits;
        let caches = self.0.caches.clone();
        let answer = pool.run(&watched, move || {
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
