//! `PollSeconds`: reading a project's sheets and Drive folders again and again, and rendering when they have changed.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::JoinSet;

use super::compute::Run;
use super::{Jobs, Result, logged};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::fetch::saved::Freshness;
use crate::pipeline::Options;
use crate::server::store::{Cause, FetchCache, Files, Polled, ProjectSummary, Reach, Scope, Status};

const TICK: Duration = Duration::from_secs(1);
/// Leaves threads of the previews' pool to those who are waiting for an answer.
const AT_ONCE: usize = 2;
/// Cells that failed to render get another try after this long, since the cause may have lain elsewhere.
const SECOND_CHANCE: Duration = Duration::from_secs(600);
/// And after this long, if the cause was a file that could not be fetched.
const SECOND_FETCH: Duration = Duration::from_secs(60);

/// What a poll comes back with.
enum Found {
    /// `images` is there if one has changed since the latest render.
    Sources {
        cells: Hash,
        images: Option<Hash>,
    },
    /// The links answered, but the cells or the templates have these errors.
    Faults(Vec<Diagnostic>),
    Unreachable(Diagnostics),
}

#[derive(Clone, Copy)]
struct PollState {
    read_at: Instant,
    revision: i64,
    /// The cells and the revision that a render was last started for, and when.
    tried: Option<((Hash, i64), Instant)>,
}

impl Jobs {
    pub(super) async fn poll_sources(self) {
        let mut states = HashMap::new();
        let mut busy = HashSet::new();
        let mut reading = JoinSet::new();
        loop {
            tokio::select! {
                Some(Ok((name, state))) = reading.join_next() => {
                    busy.remove(&name);
                    states.insert(name, state);
                }
                () = tokio::time::sleep(TICK) => {}
            }
            let projects = logged("looking for projects to poll", self.0.store.polled_projects().await);
            let mut projects = projects.unwrap_or_default();
            let names: HashSet<&String> = projects.iter().map(|project| &project.name).collect();
            states.retain(|name, _| names.contains(name));
            projects.sort_by_key(|project| states.get(&project.name).map(|state: &PollState| state.read_at));
            for project in projects {
                let new = PollState { read_at: Instant::now(), revision: 0, tried: None };
                let state = *states.entry(project.name.clone()).or_insert(new);
                let is_due = project.poll_seconds.is_some_and(|seconds| state.read_at.elapsed().as_secs() >= seconds);
                let is_unseen = project.is_stale && state.revision != project.revision;
                if (is_due || is_unseen) && busy.len() < AT_ONCE && busy.insert(project.name.clone()) {
                    reading.spawn(self.clone().visit(project, state, is_due));
                }
            }
        }
    }

    async fn visit(self, project: Polled, mut state: PollState, is_due: bool) -> (String, PollState) {
        state.revision = project.revision;
        if is_due {
            state.read_at = Instant::now();
        }
        // A project is often half edited, so a fault here is no fault of the server's.
        if let Err(error) = self.poll(&project, &mut state, is_due).await {
            let faults = Diagnostics::from(error);
            let code = faults.iter().find(|fault| fault.is_error()).map(|fault| fault.code.as_str());
            tracing::info!(project = project.name, code, "its sources could not be read");
        }
        (project.name, state)
    }

    async fn poll(&self, project: &Polled, state: &mut PollState, is_due: bool) -> Result<()> {
        let name = &project.name;
        if project.is_stale {
            let files = self.project(name).await?;
            let seconds = self.ask(&files, &Options::default(), |build| build.templates()).await??.poll_seconds;
            self.0.store.set_poll_seconds(name, project.revision, seconds).await?;
            if seconds.is_none() {
                return Ok(());
            }
        }
        if !is_due {
            return Ok(());
        }
        let before = self.project_summary(name).await?;
        let found = self.read_sources(name).await?;
        let after = self.project_summary(name).await?;
        if before.read_fault.is_some() && after.read_fault.is_none() {
            state.tried = None;
        }
        let failure = self.last_failure(&after).await?;
        let inputs = match found {
            Found::Unreachable(faults) => return Err(faults.into()),
            Found::Sources { cells, images: None } if project.sources == Some(cells) && failure.is_empty() => {
                state.tried = None;
                return Ok(());
            }
            Found::Sources { cells, images } => Hash::of_parts(images.into_iter().chain([cells])),
            Found::Faults(faults) if faults.iter().all(|fault| failure.contains(fault)) => return Ok(()),
            // The render will fail too, and so say why the cards are not those of the sheet.
            Found::Faults(faults) => Hash::of(format!("{faults:?}").as_bytes()),
        };
        let inputs = (inputs, project.revision);
        let is_unreachable = |fault: &Diagnostic| matches!(fault.code, Code::FetchFailed | Code::FileNotShared);
        let pause = if failure.iter().any(is_unreachable) { SECOND_FETCH } else { SECOND_CHANCE };
        if !state.tried.is_some_and(|(tried, at)| tried == inputs && at.elapsed() < pause) {
            self.sources_changed(name, Cause::Poll, None).await?;
            state.tried = Some((inputs, Instant::now()));
        }
        Ok(())
    }

    /// Asks every link, and keeps the answers for the studio. It has a job's time, to outlast throttling.
    async fn read_sources(&self, name: &str) -> Result<Found> {
        let files = self.project(name).await?.with_links(name, Freshness::Current, Scope::Whole).await?;
        let may_fall_back = self.may_fall_back(Some(name)).await?;
        let run = Run { monitor: self.job_monitor(), may_fall_back, ..self.at_once(&files, &Options::default()) };
        let found = match self.build(run, |build| build.sources()).await.unwrap_or_else(|error| Err(error.into())) {
            Ok(sources) => Found::Sources { cells: sources.hash, images: self.changed_images(&files).await? },
            Err(faults) if files.last_read().has_failed() => Found::Unreachable(faults),
            Err(faults) => Found::Faults(faults.into_iter().filter(Diagnostic::is_error).collect()),
        };
        let reach = if let Found::Sources { .. } = found { Reach::AllLinks } else { Reach::SomeLinks };
        files.settle_links(reach).await?;
        Ok(found)
    }

    async fn changed_images(&self, files: &Files) -> Result<Option<Hash>> {
        let monitor = self.job_monitor();
        let session = self.0.fetcher.remote(Arc::new(FetchCache::new(files.lease.clone())), monitor.clone());
        // A fault is kept as that of a link. It must not hold back new cells, which may have no need of that image.
        self.0.previews.run(&monitor, move || session.poll_images().unwrap_or_default()).await
    }

    /// The errors of the project's newest full render.
    async fn last_failure(&self, project: &ProjectSummary) -> Result<Vec<Diagnostic>> {
        let Some(id) = &project.last_full_job else { return Ok(Vec::new()) };
        let job = self.0.store.job(id).await?.filter(|job| job.status == Status::Failed);
        Ok(job.into_iter().flat_map(|job| job.diagnostics).filter(Diagnostic::is_error).collect())
    }
}
