//! `deckpress render`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::local::{Basis, FolderCache, FolderSink, inputs_hash};
use super::workspace::{OptionFlags, Workspace, usage};
use super::{Failed, say, watch};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, counted};
use crate::base::output::Monitor;
use crate::base::project::Project;
use crate::pipeline::{Options, Outcome, Past, PrintedDeck, Sources, Stats, name_and_age};
use crate::server::jobs::check_name;
use crate::server::settings::Settings;

const PROGRESS_TICK: Duration = Duration::from_millis(80);

#[derive(clap::Args)]
pub struct Render {
    /// A project's folder, or one template
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Where the outputs go [default: "out" in the project's folder]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Render again whenever a file changes, or a sheet that has PollSeconds
    #[arg(short, long, conflicts_with = "snapshot")]
    watch: bool,
    #[command(flatten)]
    options: OptionFlags,
    /// Remember this render under a name, such as "printed"
    #[arg(long, value_name = "NAME", value_parser = snapshot_name)]
    snapshot: Option<String>,
    /// Put in the PDF only what the owner of that snapshot lacks, and list in discard.csv what to take out.
    /// NAME~1 is the snapshot before it was last taken
    #[arg(long, value_name = "NAME", value_parser = any_snapshot_name)]
    changed_since: Option<String>,
}

/// The server's rule for these names also makes them safe as names of files.
fn snapshot_name(typed: &str) -> Result<String, String> {
    check_name("snapshot", typed).map(|()| typed.to_owned()).map_err(usage)
}

/// Also that of a snapshot which was replaced.
fn any_snapshot_name(typed: &str) -> Result<String, String> {
    snapshot_name(name_and_age(typed).0).map(|_| typed.to_owned())
}

/// Renders a folder as `deckpress render` does with no flags.
pub fn render_folder(path: &Path, settings: Settings) -> Result<(), Failed> {
    let workspace = Workspace::open(path, None, Options::default(), settings)?;
    Renderer { workspace, snapshot: None, changed_since: None }.run_once()
}

impl Render {
    pub fn run(self, settings: Settings) -> Result<(), Failed> {
        let workspace = Workspace::open(&self.path, self.out, self.options.into(), settings)?;
        let renderer = Renderer { workspace, snapshot: self.snapshot, changed_since: self.changed_since };
        if self.watch { watch::run(&renderer) } else { renderer.run_once() }
    }
}

pub struct Renderer {
    pub workspace: Workspace,
    snapshot: Option<String>,
    changed_since: Option<String>,
}

pub struct Rendered {
    outcome: Outcome,
    /// How many outdated outputs went.
    removed: u64,
}

impl Renderer {
    fn run_once(&self) -> Result<(), Failed> {
        let started = Instant::now();
        let project = self.workspace.read()?;
        self.tell(&project, self.render(&project), started).map(drop)
    }

    pub fn render(&self, project: &Project) -> Result<Rendered, Diagnostics> {
        let Workspace { folder, output, .. } = &self.workspace;
        let sink = FolderSink::open(output, folder, project)?;
        let past = folder.past(self.changed_since.as_deref())?;
        let cache = Arc::new(FolderCache::new(output));
        let mut outcome = self
            .workspace
            .build(project, cache.clone(), |build| with_progress_bar(build.monitor, || build.render(&past, &sink)))?;
        let basis = self.basis(project, &past, &outcome);
        if self.snapshot.is_some() && basis.looks.is_none() {
            let fault = Diagnostic::new(Code::OptionInvalid, "This render draws no cards, so it cannot be a snapshot.");
            return Err(fault.hint("Take it with the render that you print.").into());
        }
        if outcome.is_idle_reprint && sink.keep_last_reprint() {
            outcome.warnings = outcome.warnings.into_iter().map(with_reprint_hint).collect();
        }
        let tidied = sink.commit(basis)?;
        outcome.warnings.extend(tidied.warnings);
        if self.workspace.is_full && self.changed_since.is_none() {
            outcome.warnings.extend(outcome.uids.as_ref().and_then(|uids| folder.keep_uids(uids).err()));
            cache.forget_unused();
        }
        if let Some(name) = &self.snapshot {
            folder.take_snapshot(name, outcome.pieces.clone())?;
        }
        Ok(Rendered { outcome, removed: tidied.removed })
    }

    fn basis(&self, project: &Project, past: &Past, outcome: &Outcome) -> Basis {
        let printed = Hash::of(past.printed.as_deref().unwrap_or_default());
        let inputs = [inputs_hash(project), outcome.sources.hash, self.workspace.choice_hash(), printed];
        let drawn = PrintedDeck::from_bytes(&outcome.pieces).ok();
        let looks = drawn.map(|drawn| Hash::of_parts(drawn.pieces.iter().map(|piece| piece.look)));
        Basis { inputs: Hash::of_parts(inputs), looks }
    }

    /// Prints how a render ended.
    pub fn tell(
        &self,
        project: &Project,
        result: Result<Rendered, Diagnostics>,
        started: Instant,
    ) -> Result<Sources, Failed> {
        let seconds = started.elapsed().as_secs_f64();
        let report = self.workspace.report(project);
        let Rendered { outcome, removed } = result.map_err(|faults| report.failure(&faults))?;
        report.print(&outcome.warnings);
        let made = summary(outcome.stats);
        let folder = self.workspace.output.display();
        let removal = (removed > 0).then(|| format!(", and removed {}", counted(removed, "earlier output")));
        say(format_args!("Wrote {made} to {folder} in {seconds:.2} s{}", removal.unwrap_or_default()));
        Ok(outcome.sources)
    }
}

fn with_reprint_hint(warning: Diagnostic) -> Diagnostic {
    match warning.code {
        Code::NothingChanged => {
            warning.hint("The PDF and discard.csv in the folder are still those of the last reprint.")
        }
        _ => warning,
    }
}

pub fn summary(Stats { items, copies, rendered, reused }: Stats) -> String {
    let faces = format!("; {} rendered, {reused} reused", counted(rendered, "face"));
    let faces = if rendered + reused > 0 { faces.as_str() } else { "" };
    format!("{} ({}{faces})", counted(items, "item"), counted(copies, "piece"))
}

/// The bar is drawn only on a terminal, and only once `work` has taken long enough for somebody to wait.
fn with_progress_bar<T>(monitor: &Monitor, work: impl FnOnce() -> T) -> T {
    let style = |template| ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
    let bar = ProgressBar::no_length().with_style(style("{spinner} Reading the project, {elapsed}"));
    let (working, ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(PROGRESS_TICK) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = monitor.progress();
                if total > 0 {
                    bar.set_style(style("{spinner} [{bar:40}] {pos}/{len} items, {elapsed}"));
                    bar.set_length(total);
                    bar.set_position(done);
                }
                bar.tick();
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work()
    })
}
