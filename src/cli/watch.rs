//! `deckpress render --watch`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::local::{FolderCache, inputs_hash, unwritable};
use super::render::Renderer;
use super::report::Report;
use super::workspace::Workspace;
use super::{Failed, say};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::project::Project;
use crate::fetch::NoCache;

/// An editor saves a file in several steps. After this much quiet, it is done.
const SETTLE: Duration = Duration::from_millis(60);
/// A file that is written without end must not put the render off for ever.
const LONGEST_SETTLE: Duration = Duration::from_secs(2);

/// The inputs of the last render, and how it ended.
#[derive(Default)]
struct LastRender {
    files: Option<Hash>,
    /// `None` after a failure, so that the next poll or save tries again.
    sources: Option<Hash>,
    faults: Diagnostics,
    poll: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Files,
    Poll,
}

/// Renders, and renders again after each change, until the process is stopped.
pub fn run(renderer: &Renderer) -> Result<(), Failed> {
    let (_watcher, changes) = watch(&renderer.workspace)?;
    say(format_args!("Watching {} (Ctrl-C stops)", renderer.workspace.folder.root.display()));
    let mut last = LastRender::default();
    let mut cause = Cause::Files;
    loop {
        let started = Instant::now();
        match renderer.workspace.read() {
            Ok(project) => refresh(renderer, &project, cause, started, &mut last),
            Err(fault) => {
                Report::default().print(&[fault]);
                last = LastRender::default();
            }
        }
        cause = match changes.recv_timeout(last.poll.unwrap_or(Duration::MAX)) {
            Ok(()) => Cause::Files,
            Err(RecvTimeoutError::Timeout) => Cause::Poll,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(cannot_watch(notify::Error::generic("it stopped")).into());
            }
        };
        let settling = Instant::now();
        while settling.elapsed() < LONGEST_SETTLE && changes.recv_timeout(SETTLE).is_ok() {}
    }
}

/// Signals each event that may concern a file of the project, for as long as the watcher is kept.
fn watch(Workspace { folder, output, .. }: &Workspace) -> Result<(RecommendedWatcher, Receiver<()>), Diagnostic> {
    let resolved = std::fs::create_dir_all(output).and_then(|()| output.canonicalize());
    let root = folder.root.clone();
    let output = resolved.map_err(|error| unwritable(output, error))?;
    let is_irrelevant = move |path: &PathBuf| {
        let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
        (path.starts_with(&output) && !root.starts_with(&output))
            || path.strip_prefix(&root).is_ok_and(|inside| inside.iter().any(is_hidden))
    };
    let (sender, changes) = channel();
    let on_event = move |event: notify::Result<Event>| {
        // An error, or an event with no path, means that some events were lost.
        if !event.is_ok_and(|event| !event.paths.is_empty() && event.paths.iter().all(&is_irrelevant)) {
            sender.send(()).ok();
        }
    };
    let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(on_event, config).map_err(cannot_watch)?;
    watcher.watch(&folder.root, RecursiveMode::Recursive).map_err(cannot_watch)?;
    Ok((watcher, changes))
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::new(Code::WatchFailed, format!("The project's folder cannot be watched: {error}."))
}

/// Renders unless the inputs are those of the last success, and says nothing of a failure that it has just reported.
fn refresh(renderer: &Renderer, project: &Project, cause: Cause, started: Instant, last: &mut LastRender) {
    let files = Some(inputs_hash(project));
    let same_files = files == last.files;
    let same_sources = || {
        let cache = Arc::new(FolderCache::new(&renderer.workspace.output));
        let sources = renderer.workspace.build(project, cache, |build| build.sources());
        sources.is_ok_and(|sources| Some(sources.hash) == last.sources) && renderer.workspace.has_same_images()
    };
    if same_files && last.sources.is_some() && (cause == Cause::Files || same_sources()) {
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
    let sources = sources.map(|sources| sources.hash);
    let poll = poll_seconds.map(Duration::from_secs);
    *last = LastRender { files, sources, faults, poll };
}
