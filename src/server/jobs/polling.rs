//! `PollSeconds`: reading a project's sheets and Drive folders again and again, and rendering when they have changed.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use tokio::task::JoinSet;

use super::{Jobs, Result, logged};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostics;
use crate::pipeline::Options;
use crate::server::store::Polled;

const TICK: Duration = Duration::from_secs(1);
/// Leaves threads of the previews' pool to those who are waiting for an answer.
const AT_ONCE: usize = 2;
/// Cells that failed to render get another try after this long, since the cause may have lain elsewhere.
const SECOND_CHANCE: Duration = Duration::from_secs(600);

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
        let files = self.project(&project.name).await?;
        let options = Options::default();
        if project.is_stale {
            let seconds = self.ask(&files, &options, |build| build.templates()).await??.poll_seconds;
            self.0.store.set_poll_seconds(&project.name, project.revision, seconds).await?;
            if seconds.is_none() {
                return Ok(());
            }
        }
        if !is_due {
            return Ok(());
        }
        let cells = self.ask(&files, &options, |build| build.sources()).await??.hash;
        let inputs = (cells, project.revision);
        if project.sources == Some(cells) {
            state.tried = None;
        } else if !state.tried.is_some_and(|(tried, at)| tried == inputs && at.elapsed() < SECOND_CHANCE) {
            self.sources_changed(&project.name, None).await?;
            state.tried = Some((inputs, Instant::now()));
        }
        Ok(())
    }
}
