//! `deckpress render --watch`.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::local::{Folder, IDS_FILE};
use super::render::Renderer;
use super::{Failed, say};
use crate::content::Hash;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::fetch::NoCache;
use crate::project::{Project, is_ignored};

/// An editor saves a file in several steps. After this much quiet, it is done.
const SETTLE: Duration = Duration::from_millis(60);
/// A file that is written without end must not put the render off for ever.
const LONGEST_SETTLE: Duration = Duration::from_secs(2);

/// The inputs of the last render, and how it ended.
#[derive(Default)]
struct Last {
    files: Option<Hash>,
    /// `None` after a failure, so that the next poll tries again.
    sources: Option<Hash>,
    faults: Diagnostics,
    poll: Option<Duration>,
}

/// Renders, and renders again after each change, until the process is stopped.
pub fn run(renderer: &Renderer) -> Result<(), Failed> {
    let folder = &renderer.workspace.folder;
    let cannot_watch = |error: notify::Error| {
        Diagnostic::error("WATCH_FAILED", format!("{} cannot be watched: {error}.", folder.root.display()))
    };
    let (sender, events) = channel();
    let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(sender, config).map_err(cannot_watch)?;
    watcher.watch(&folder.root, RecursiveMode::Recursive).map_err(cannot_watch)?;
    say(format_args!("Watching {} (Ctrl-C stops)", folder.root.display()));

    let mut last = Last::default();
    let mut is_poll = false;
    loop {
        let started = Instant::now();
        match renderer.workspace.read() {
            Ok(project) => refresh(renderer, &project, is_poll, started, &mut last),
            Err(fault) => {
                super::Report::default().print(&[fault]);
                last = Last::default();
            }
        }
        is_poll = match next_change(&events, folder, last.poll.unwrap_or(Duration::MAX)) {
            Ok(()) => false,
            Err(RecvTimeoutError::Timeout) => true,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(cannot_watch(notify::Error::generic("it stopped")).into());
            }
        };
        let settling = Instant::now();
        while settling.elapsed() < LONGEST_SETTLE && next_change(&events, folder, SETTLE).is_ok() {}
    }
}

/// Renders unless the inputs are those of the last time. That makes events for its own outputs harmless.
fn refresh(renderer: &Renderer, project: &Project, is_poll: bool, started: Instant, last: &mut Last) {
    let inputs = project.files().filter(|&(path, _)| path != IDS_FILE);
    let files = Some(Hash::of_parts(inputs.flat_map(|(path, content)| [path.as_bytes(), content.hash.as_ref()])));
    let same_files = files == last.files;
    let same_sources = || {
        let sources = renderer.workspace.build(project, Arc::new(NoCache), |build| build.sources());
        sources.is_ok_and(|sources| Some(sources.hash) == last.sources)
    };
    // Saving a file unchanged is how one asks for another try after a failure.
    if same_files && last.sources.is_some() && (!is_poll || same_sources()) {
        return;
    }
    let result = renderer.render(project);
    let faults = result.as_ref().err().cloned().unwrap_or_default();
    if same_files && result.is_err() && *faults == *last.faults {
        return;
    }
    let sources = renderer.tell(project, result, started).ok();
    let poll_seconds = match sources {
        Some(sources) => sources.poll_seconds,
        None => renderer.workspace.build(project, Arc::new(NoCache), |build| build.templates().ok()?.poll_seconds),
    };
    *last = Last {
        files,
        sources: sources.map(|sources| sources.hash),
        faults,
        poll: poll_seconds.map(Duration::from_secs),
    };
}

/// Waits for an event that may concern a file of the project.
fn next_change(
    events: &Receiver<notify::Result<Event>>,
    folder: &Folder,
    patience: Duration,
) -> Result<(), RecvTimeoutError> {
    let started = Instant::now();
    loop {
        // An error, or an event with no path, means that some events were lost.
        let Ok(event) = events.recv_timeout(patience.saturating_sub(started.elapsed()))? else { return Ok(()) };
        let hidden = |path: &std::path::PathBuf| folder.relative(path).is_some_and(|path| is_ignored(&path));
        if event.paths.is_empty() || !event.paths.iter().all(hidden) {
            return Ok(());
        }
    }
}
