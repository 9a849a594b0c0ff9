//! Finds the sheets that a run names, and reads each once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use bytes::Bytes;

use super::grid::Sheet;
use super::inline::from_cells;
use crate::base::cache::{Caches, Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::output::Monitor;
use crate::base::panics::lock;
use crate::base::project::{self, Project};
use crate::base::remote::{Link, Remote, RemoteSheet, Tab, is_google_id, is_url};

impl Reusable for Sheet {
    const SHELF: Shelf = Shelf::Sheets;

    fn bytes(&self) -> usize {
        self.bytes_held()
    }
}

type Loaded = Result<Arc<Sheet>, Diagnostic>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Request {
    origin: Origin,
    tab: Option<Tab>,
    separator: Option<char>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Origin {
    Project(String),
    Remote(String),
    Drive(String),
}

pub struct Loader<'a> {
    project: &'a Project,
    remote: &'a dyn Remote,
    limits: &'a Limits,
    caches: &'a Caches,
    monitor: Monitor,
    loaded: Mutex<HashMap<Request, Arc<OnceLock<Loaded>>>>,
}

impl<'a> Loader<'a> {
    pub fn new(project: &'a Project, remote: &'a dyn Remote, limits: &'a Limits, caches: &'a Caches) -> Self {
        Self { project, remote, limits, caches, monitor: Monitor::default(), loaded: Mutex::default() }
    }

    /// Reading stops when `monitor` says so.
    pub(crate) fn watched_by(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    pub(crate) fn project(&self) -> &'a Project {
        self.project
    }

    /// The sheet that `source` means in the file `from_file`: a project file, else a URL or a Google Sheet.
    pub fn load(&self, source: &str, from_file: &str, tab: Option<&Tab>, separator: Option<char>) -> Loaded {
        self.once(Request { origin: self.origin(source.trim(), from_file)?, tab: tab.cloned(), separator })
    }

    /// As [`Self::load`], but a Google id is that of a file in Drive.
    pub(crate) fn load_file(
        &self,
        source: &str,
        from_file: &str,
        tab: Option<&Tab>,
        separator: Option<char>,
    ) -> Loaded {
        let origin = match self.origin(source.trim(), from_file)? {
            Origin::Remote(id) if is_google_id(&id) => Origin::Drive(id),
            other => other,
        };
        self.once(Request { origin, tab: tab.cloned(), separator })
    }

    /// Of all cells loaded so far, whatever the order of loading.
    pub(crate) fn hash(&self) -> Hash {
        let loaded = lock(&self.loaded);
        let of_sheet = |(request, slot): (&Request, &Arc<OnceLock<Loaded>>)| {
            let sheet = slot.get()?.as_ref().ok()?;
            Some(Hash::of_parts([format!("{request:?}").as_bytes(), &sheet.hash().0]))
        };
        let mut hashes: Vec<Hash> = loaded.iter().filter_map(of_sheet).collect();
        hashes.sort_unstable();
        Hash::of_parts(hashes)
    }

    fn origin(&self, source: &str, from_file: &str) -> Result<Origin, Diagnostic> {
        if is_url(source) {
            return Ok(Origin::Remote(source.to_owned()));
        }
        match self.project.find(source, from_file)? {
            Some(path) => Ok(Origin::Project(path.to_owned())),
            None if is_google_id(source) => Ok(Origin::Remote(source.to_owned())),
            None => Err(self.project.missing(source)),
        }
    }

    fn once(&self, request: Request) -> Loaded {
        let mut loaded = lock(&self.loaded);
        let slot = loaded.entry(request.clone()).or_default().clone();
        drop(loaded);
        slot.get_or_init(|| self.fetch(&request)).clone()
    }

    fn fetch(&self, Request { origin, tab, separator }: &Request) -> Loaded {
        let (name, content) = match origin {
            Origin::Project(path) => (path, self.project.get(path).cloned().ok_or_else(|| self.project.missing(path))?),
            Origin::Drive(id) => (id, self.remote.file(&Link::Drive(id.clone()))?),
            Origin::Remote(source) => {
                return match self.remote.sheet(source, tab.as_ref())? {
                    RemoteSheet::Cells { name, tab, rows } => from_cells(&name, &tab, &rows, self.limits).map(Arc::new),
                    RemoteSheet::File { name, bytes, tab } => {
                        self.parse(&name, Hash::of(&bytes), tab.as_ref(), *separator, || Ok(bytes))
                    }
                };
            }
        };
        self.limits.allow_file(name, content.size)?;
        self.parse(name, content.hash, tab.as_ref(), *separator, || project::read(&content, name))
    }

    fn parse(
        &self,
        name: &str,
        content: Hash,
        tab: Option<&Tab>,
        separator: Option<char>,
        bytes: impl FnOnce() -> Result<Bytes, Diagnostic>,
    ) -> Loaded {
        let key = Hash::of_parts([&content.0, format!("{:?}", (name, tab, separator, self.limits)).as_bytes()]);
        self.caches
            .get_or_make(key, || super::read_watched(name, &bytes()?, tab, separator, self.limits, &self.monitor))
    }
}
