//! What the commands that read a local project share: its folder, the options, and the way to the network.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::runtime::Runtime;

use super::local::Folder;
use super::report::Report;
use crate::base::cache::Caches;
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::STACK_BYTES;
use crate::base::output::Monitor;
use crate::base::panics::lock;
use crate::base::project::Project;
use crate::fetch::saved::{LinkedImages, StandIn};
use crate::fetch::{Cache, Fetcher, NoCache, Session};
use crate::pipeline::{Build, Options, OutputKind, name_and_value};
use crate::server::settings::Settings;

/// The query options of a render, as flags.
#[derive(clap::Args)]
pub struct OptionFlags {
    /// What to make, in place of the template's Outputs: png, pdf, items, tts, screentop, playingcards, foundry,
    /// gamecrafter, mpc, drivethru
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = output_kind)]
    outputs: Vec<OutputKind>,
    /// Keep only the items with this value. Repeatable
    #[arg(long, value_name = "COLUMN:VALUE", value_parser = pair)]
    filter: Vec<(String, String)>,
    /// Keep only this deck. Repeatable
    #[arg(long, value_name = "NAME")]
    deck: Vec<String>,
    /// Make only this one of the Variants
    #[arg(long, value_name = "NAME")]
    edition: Option<String>,
    /// The resolution of the PNGs, in place of the template's OutputDPI
    #[arg(long, value_name = "N")]
    dpi: Option<f64>,
    /// The paper of the PDF, such as A4 or Letter
    #[arg(long, value_name = "NAME")]
    paper: Option<String>,
    /// Set a constant. Repeatable
    #[arg(long = "const", value_name = "NAME:VALUE", value_parser = pair)]
    constants: Vec<(String, String)>,
    /// Where you will upload the images of a tabletop export
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Fail on warnings
    #[arg(long)]
    strict: bool,
}

impl From<OptionFlags> for Options {
    fn from(flags: OptionFlags) -> Self {
        let OptionFlags { outputs, filter, deck, edition, dpi, paper, constants, base_url, strict } = flags;
        Self { outputs, filter, decks: deck, edition, dpi, paper, constants, strict, base_url }
    }
}

fn output_kind(typed: &str) -> Result<OutputKind, String> {
    typed.trim().parse().map_err(usage)
}

fn pair(typed: &str) -> Result<(String, String), String> {
    name_and_value(typed).map_err(usage)
}

/// A fault in a flag's value, as clap wants it.
pub fn usage(fault: Diagnostic) -> String {
    format!("{} {}", fault.message, fault.hint.unwrap_or_default())
}

/// The network, for a command that is not itself asynchronous.
pub struct Network {
    fetcher: Fetcher,
    runtime: Runtime,
}

impl Network {
    pub fn new(settings: &Settings) -> Result<Self, Diagnostic> {
        let fetcher = Fetcher::new(&settings.fetch, &settings.google, &settings.limits);
        Ok(Self { fetcher, runtime: super::runtime()? })
    }

    pub fn session(&self, cache: Arc<dyn Cache>, monitor: Arc<Monitor>) -> Session {
        let _inside = self.runtime.enter();
        self.fetcher.remote(cache, monitor)
    }
}

pub struct Workspace {
    pub folder: Folder,
    pub output: PathBuf,
    /// Whether the flags leave the outputs as the project asks for them.
    pub is_full: bool,
    options: Options,
    settings: Settings,
    network: Network,
    caches: Caches,
    pool: ThreadPool,
    /// Those that its builds have used.
    images: Mutex<LinkedImages>,
}

impl Workspace {
    pub fn open(
        path: &Path,
        output: Option<PathBuf>,
        mut options: Options,
        settings: Settings,
    ) -> Result<Self, Diagnostic> {
        let folder = Folder::open(path)?;
        let is_full = options.is_full();
        if options.decks.is_empty() {
            options.decks.extend(folder.only_deck().map(str::to_owned));
        }
        let output = output.unwrap_or_else(|| folder.default_output());
        let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(super::no_threads)?;
        let network = Network::new(&settings)?;
        let caches = Caches::new(settings.cache.bytes);
        Ok(Self { folder, output, is_full, options, settings, network, caches, pool, images: Mutex::default() })
    }

    pub fn read(&self) -> Result<Project, Diagnostic> {
        self.pool.install(|| self.folder.read(&self.output, &self.settings))
    }

    /// Runs `work` on the pipeline for `project`, with a fresh view of the network.
    pub fn build<T: Send>(&self, project: &Project, cache: Arc<dyn Cache>, work: impl FnOnce(Build) -> T + Send) -> T {
        let limits = &self.settings.limits;
        let monitor = Arc::new(Monitor::with_time_limit("job_seconds", limits.job_seconds));
        let session = self.network.session(cache, monitor.clone());
        let remote = StandIn::new(project, &session);
        let Self { options, caches, .. } = self;
        let answer =
            self.pool.install(|| work(Build { project, options, limits, caches, remote: &remote, monitor: &monitor }));
        lock(&self.images).extend(session.linked_images());
        answer
    }

    /// Whether Drive's checksums of the linked images are still the same. If not, the next render finds them anew.
    pub fn has_same_images(&self) -> bool {
        let mut images = lock(&self.images);
        let now = self.network.session(Arc::new(NoCache), Arc::default()).recheck(&images);
        let is_same = now.is_ok_and(|now| now == *images);
        if !is_same {
            images.clear();
        }
        is_same
    }

    /// Of the options that choose or change cards, and not only what is made of them.
    pub fn choice_hash(&self) -> Hash {
        let Options { filter, decks, dpi, constants, .. } = &self.options;
        Hash::of(serde_json::json!([filter, decks, dpi, constants]).to_string().as_bytes())
    }

    pub fn report<'a>(&'a self, project: &'a Project) -> Report<'a> {
        Report::of(&self.folder, project, &self.settings.limits)
    }
}
