//! A worker: claims one job at a time, renders it on a pool of its own, and stores the result.
//!
//! Each pool has a thread for every core. One job so uses the whole machine, and the system shares the cores out
//! when a small job arrives beside a large one.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::compute::Run;
use super::past::with_pushed_uids;
use super::{Error, Jobs, Result, catalogs, logged, sleep_until};
use crate::base::diagnostic::Diagnostics;
use crate::base::output::Monitor;
use crate::base::panics::lock;
use crate::server::store::{self, Cause, Claim, Ending, Files, Outputs, Progress, Success};

/// How long to wait before asking a failing store again.
const RETRY: Duration = Duration::from_secs(1);

impl Jobs {
    pub(super) async fn work(self, pool: ThreadPool) {
        let Self(shared) = &self;
        while !shared.stopping.is_cancelled() {
            let asked_at = store::now();
            let claimed = shared.store.claim(|claim| {
                let monitor = self.job_monitor();
                lock(&shared.running).insert(claim.id.clone(), monitor.clone());
                (claim, monitor)
            });
            let retry = Some(asked_at + RETRY.as_millis() as i64);
            let wake_at = match logged("claiming a job", claimed.await) {
                Some(Some((claim, monitor))) => {
                    // Several jobs may have arrived on one signal.
                    shared.work.notify_one();
                    self.run(&pool, &claim, monitor).await;
                    lock(&shared.running).remove(&claim.id);
                    continue;
                }
                Some(None) => shared.store.next_release(asked_at).await.unwrap_or(retry),
                None => retry,
            };
            shared.stopping.run_until_cancelled(sleep_until(&shared.work, wake_at)).await;
        }
    }

    async fn run(&self, pool: &ThreadPool, claim: &Claim, monitor: Arc<Monitor>) {
        let store = &self.0.store;
        let started = Instant::now();
        let render = self.render(pool, claim, monitor.clone());
        let Some(rendered) = self.0.stopping.run_until_cancelled(render).await else {
            logged("putting a job back", store.release(claim).await);
            return;
        };
        let (done, total) = monitor.progress();
        let progress = Progress { done, total };
        let failure = |error: Error| Ending { progress, diagnostics: error.into(), success: None };
        let mut ending = match rendered {
            Ok((success, diagnostics)) => {
                Ending { progress: Progress { done: total, total }, diagnostics, success: Some(success) }
            }
            Err(error) => failure(error),
        };
        while let Err(error) = store.finish(claim, &ending).await {
            tracing::error!(job = claim.id, "storing the result failed: {error}");
            if ending.success.is_some() {
                ending = failure(error.into());
                self.0.garbage.notify_one();
            } else if self.0.stopping.run_until_cancelled(tokio::time::sleep(RETRY)).await.is_none() {
                return;
            }
        }
        self.announce_end(&claim.id);
        if claim.is_passing {
            // The render that it replaces can go.
            self.0.garbage.notify_one();
        }
        let job = &claim.id;
        let seconds = started.elapsed().as_secs_f32();
        match (&ending.success, ending.diagnostics.iter().find(|fault| fault.is_error())) {
            (Some(Success { stats, .. }), _) => {
                self.0.faces.rendered.fetch_add(stats.rendered, Relaxed);
                self.0.faces.reused.fetch_add(stats.reused, Relaxed);
                tracing::info!(job, seconds, stats.items, stats.rendered, stats.reused, "job succeeded");
            }
            (None, fault) => tracing::info!(job, seconds, code = fault.map(|fault| fault.code.as_str()), "job failed"),
        }
    }

    async fn render(&self, pool: &ThreadPool, claim: &Claim, monitor: Arc<Monitor>) -> Result<(Success, Diagnostics)> {
        let store = &self.0.store;
        let project = claim.project.as_deref();
        store.ensure_room(0)?;
        let files = self.inputs(claim).await?;
        let (mut past, publisher) = self.past(project).await?;
        if let Some(name) = &claim.request.changed_since {
            past.printed = Some(self.printed_pieces(project, name).await?);
        }
        let lease = files.lease.clone();
        let outputs = Outputs::new(lease.clone(), project, publisher).await?;
        let options = claim.request.options.clone();
        let run = Run { pool, files, options, monitor, for_webhook: claim.cause == Cause::Hook };
        let written = lease.clone();
        let rendered = self.build(run, move |build| {
            let past = with_pushed_uids(past, build.project)?;
            let outcome = build.render(&past, &outputs)?;
            let success = Success {
                pieces: lease.put(outcome.pieces)?.hash,
                catalog: lease.put(outcome.catalog.clone())?.hash,
                uids: outcome.uids.map(|uids| lease.put(uids)).transpose()?.map(|blob| blob.hash),
                stats: outcome.stats,
                sources: outcome.sources,
                outputs,
            };
            catalogs::prepare(build.caches, success.catalog, outcome.catalog);
            Ok((success, outcome.warnings))
        });
        let rendered = rendered.await?;
        if rendered.is_err() {
            // The pipeline knows only that it could not write. If the store has failed, that says why, and what to do.
            written.flush().await?;
        }
        rendered
    }

    async fn inputs(&self, claim: &Claim) -> Result<Files> {
        let arriving = lock(&self.0.arriving).get(&claim.id).cloned();
        match (arriving, claim.version) {
            (Some(files), _) => Ok(files),
            (None, Some(version)) => Ok(self.0.store.version(version).await?),
            (None, None) => self.project(claim.project.as_deref().unwrap_or_default()).await,
        }
    }
}
