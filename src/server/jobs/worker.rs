//! A worker: claims one job at a time, renders it, and stores the result.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::compute::Run;
use super::past::with_pushed_uids;
use super::{Error, Jobs, Result, catalogs, logged, sleep_until};
use crate::base::diagnostic::Diagnostics;
use crate::base::output::Monitor;
use crate::base::panics::lock;
use crate::fetch::saved::Recorder;
use crate::pipeline::{Build, Past};
use crate::server::store::{self, Cause, Claim, Ending, Files, Outputs, Progress, Reach, Reading, Sheets, Success};

/// How long to wait before asking a failing store again.
const RETRY: Duration = Duration::from_secs(1);

/// What a job takes from the store before it runs.
struct Start {
    files: Files,
    past: Past,
    outputs: Outputs,
    may_fall_back: bool,
}

impl Jobs {
    pub(super) async fn work(self) {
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
                    self.run(&claim, monitor).await;
                    lock(&shared.running).remove(&claim.id);
                    continue;
                }
                Some(None) => shared.store.next_release(asked_at).await.unwrap_or(retry),
                None => retry,
            };
            shared.stopping.run_until_cancelled(sleep_until(&shared.work, wake_at)).await;
        }
    }

    async fn run(&self, claim: &Claim, monitor: Arc<Monitor>) {
        let store = &self.0.store;
        let started = Instant::now();
        let render = self.render(claim, monitor.clone());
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

    async fn render(&self, claim: &Claim, monitor: Arc<Monitor>) -> Result<(Success, Diagnostics)> {
        self.0.store.ensure_room(0)?;
        let Start { files, past, outputs, may_fall_back } = self.start_of(claim).await?;
        let inputs = files.clone();
        let last_read = claim.request.is_full().then(|| files.last_read());
        let lease = files.lease.clone();
        let is_stored = claim.project.is_some();
        let options = claim.request.options.clone();
        let pool = &self.0.renders;
        let run = Run { pool, files, options, monitor, for_webhook: claim.cause == Cause::Hook, may_fall_back };
        let written = lease.clone();
        let rendered = self.build(run, move |build| {
            let past = with_pushed_uids(past, build.project)?;
            let recorder = Recorder::new(build.remote);
            let remote = if is_stored { &recorder } else { build.remote };
            let outcome = Build { remote, ..build }.render(&past, &outputs)?;
            if let Some(last_read) = last_read {
                last_read.poll_its_images()?;
            }
            let mut sheets = Sheets::new();
            for (path, bytes) in recorder.into_files() {
                sheets.insert(path, lease.put(bytes)?);
            }
            let success = Success {
                pieces: lease.put(outcome.pieces)?.hash,
                catalog: lease.put(outcome.catalog.clone())?.hash,
                uids: outcome.uids.map(|uids| lease.put(uids)).transpose()?.map(|blob| blob.hash),
                stats: outcome.stats,
                sources: outcome.sources,
                reading: is_stored.then(|| Reading { files: build.project.hash(), sheets }),
                outputs,
            };
            catalogs::prepare(build.caches, success.catalog, outcome.catalog);
            Ok((success, outcome.warnings))
        });
        let rendered = rendered.await;
        let reach = if let Ok(Ok(_)) = rendered { Reach::AllLinks } else { Reach::SomeLinks };
        logged("keeping what the links gave", inputs.settle_links(reach).await);
        let rendered = rendered?;
        if rendered.is_err() {
            // The pipeline knows only that it could not write. If the store has failed, that says why, and what to do.
            written.flush().await?;
        }
        rendered
    }

    /// It is all looked up by the project's name, and so again if that has changed meanwhile.
    async fn start_of(&self, claim: &Claim) -> Result<Start> {
        let mut project = claim.project.clone();
        loop {
            let start = self.start_in(project.as_deref(), claim).await;
            if project.is_none() {
                return start;
            }
            match self.0.store.project_of(claim).await? {
                Some(renamed) if project.as_ref() != Some(&renamed) => project = Some(renamed),
                _ => return start,
            }
        }
    }

    async fn start_in(&self, project: Option<&str>, claim: &Claim) -> Result<Start> {
        let mut files = self.inputs(project, claim).await?;
        if let Some(project) = project {
            files = self.linked_for_job(project, files, claim).await?;
        }
        let (mut past, publisher) = self.past(project).await?;
        if let Some(name) = &claim.request.changed_since {
            past.printed = Some(self.printed_pieces(project, name).await?);
        }
        let outputs = Outputs::new(files.lease.clone(), project, publisher).await?;
        Ok(Start { files, past, outputs, may_fall_back: self.may_fall_back(project).await? })
    }

    async fn inputs(&self, project: Option<&str>, claim: &Claim) -> Result<Files> {
        let arriving = lock(&self.0.arriving).get(&claim.id).cloned();
        match (arriving, claim.version) {
            (Some(files), _) => Ok(files),
            (None, Some(version)) => Ok(self.0.store.version(version).await?),
            (None, None) => self.project(project.unwrap_or_default()).await,
        }
    }
}
