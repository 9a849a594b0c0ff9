//! Where a build's files go, and how it is watched and stopped.

use std::io;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bytes::Bytes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::exceeded;

/// Takes a build's files from many threads. Nothing in it is published until its owner says that the build succeeded.
pub trait Sink: Sync {
    /// Puts the file that an earlier build made under `key` at `path`. False if there is none.
    fn reuse(&self, path: &str, key: &Hash) -> io::Result<bool>;

    /// Starts the file at `path`. A later build can reuse it under `key`, a hash of all that decides its bytes.
    fn create(&self, path: &str, key: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>>;

    /// Publishes a finished file under a lasting address that needs no key, and gives that URL. Only a stored project's
    /// sink does so.
    fn publish(&self, _path: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// Writes a whole file.
    fn put(&self, path: &str, key: Option<Hash>, bytes: Bytes) -> io::Result<()> {
        let mut file = self.create(path, key)?;
        file.write(bytes)?;
        file.finish()
    }
}

/// A file that is written in parts. The store keeps equal parts once, so a writer hands over what is likely to recur,
/// such as an image, as a part of its own.
pub trait OutputFile: Send {
    fn write(&mut self, part: Bytes) -> io::Result<()>;

    /// Appends these parts of an input file. The store does so without copying them.
    fn include(&mut self, content: &Content, parts: &[Range<usize>]) -> io::Result<()> {
        let file = content.read()?;
        parts.iter().try_for_each(|part| self.write(file.slice(part.clone())))
    }

    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// A sink's failure, such as a full disk, as a diagnostic.
pub fn write_failed(error: io::Error) -> Diagnostic {
    Diagnostic::new(Code::OutputFailed, format!("An output could not be written: {error}."))
}

/// Shared between a running build and whoever waits for it. A clone watches the same build.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<Watched>);

#[derive(Debug, Default)]
struct Watched {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    deadline: Option<Deadline>,
}

#[derive(Debug)]
struct Deadline {
    start: Instant,
    setting: &'static str,
    seconds: u64,
}

impl PartialEq for Monitor {
    /// Whether both watch the same build.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Monitor {
    /// For a build that may take `limits.<setting>` seconds from now.
    pub(crate) fn with_time_limit(setting: &'static str, seconds: u64) -> Self {
        let deadline = Some(Deadline { start: Instant::now(), setting, seconds });
        Self(Arc::new(Watched { deadline, ..Watched::default() }))
    }

    /// Items done, and their total.
    pub(crate) fn progress(&self) -> (u64, u64) {
        (self.0.done.load(Relaxed), self.0.total.load(Relaxed))
    }

    pub(crate) fn set_progress(&self, done: u64, total: u64) {
        self.0.total.store(total, Relaxed);
        self.0.done.fetch_max(done, Relaxed);
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// Long work calls this between its steps, and stops on an error.
    pub(crate) fn proceed(&self) -> Result<(), Diagnostic> {
        match &self.0.deadline {
            _ if self.is_cancelled() => Err(Diagnostic::new(Code::Cancelled, "The work was cancelled.")),
            Some(limit) if limit.start.elapsed() > Duration::from_secs(limit.seconds) => {
                Err(exceeded(limit.setting, limit.seconds, "seconds of work"))
            }
            _ => Ok(()),
        }
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, utoipa::ToSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    #[default]
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OutputKind {
    /// `items.json`, which is always written.
    Items,
    Png,
    Pdf,
    Tts,
    Screentop,
    PlayingCards,
    Foundry,
    GameCrafter,
    Mpc,
    DriveThru,
}

impl FromStr for OutputKind {
    type Err = Diagnostic;

    fn from_str(typed: &str) -> Result<Self, Diagnostic> {
        crate::base::json::read(typed.into(), &Default::default()).map_err(|faults| Diagnostic {
            hint: faults.first().and_then(|fault| fault.hint.clone()),
            ..Diagnostic::new(Code::OptionInvalid, format!("{} is not a kind of output.", quoted(typed)))
        })
    }
}
