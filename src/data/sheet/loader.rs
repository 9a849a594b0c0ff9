//! Finds the sheets that a run names, and reads each once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use bytes::Bytes;

use super::grid::Sheet;
use super::inline::from_cells;
use super::picture::Pictures;
use super::reading::{Orientation, Reading};
use super::table::Table;
use super::workbook::ZIP_FILE;
use crate::base::cache::{Caches, Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::output::Monitor;
use crate::base::panics::lock;
use crate::base::project::{self, Project, extension};
use crate::base::remote::{Link, Remote, RemoteSheet, Tab, is_google_id, is_url};

impl Reusable for Sheet {
    const SHELF: Shelf = Shelf::Sheets;

    fn bytes(&self) -> usize {
        self.bytes_held()
    }
}

type Loaded = Result<Arc<Sheet>, Diagnostic>;
type Slots<K, V> = Mutex<HashMap<K, Arc<OnceLock<V>>>>;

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
    fetched: Slots<(String, Option<Tab>), Result<Arc<RemoteSheet>, Diagnostic>>,
    loaded: Slots<(Origin, Reading), Loaded>,
    pictures: Arc<Pictures>,
}

impl<'a> Loader<'a> {
    pub fn new(project: &'a Project, remote: &'a dyn Remote, limits: &'a Limits, caches: &'a Caches) -> Self {
        Self {
            project,
            remote,
            limits,
            caches,
            monitor: Monitor::default(),
            fetched: Slots::default(),
            loaded: Slots::default(),
            pictures: Arc::default(),
        }
    }

    /// Reading stops when `monitor` says so.
    pub(crate) fn watched_by(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    pub(crate) fn project(&self) -> &'a Project {
        self.project
    }

    pub(crate) fn caches(&self) -> &'a Caches {
        self.caches
    }

    /// Those of the sheets that it has loaded, or will.
    pub(crate) fn pictures(&self) -> Arc<Pictures> {
        self.pictures.clone()
    }

    /// The sheet that `source` means in the file `from_file`: a project file, else a URL or a Google Sheet.
    pub fn load(&self, source: &str, from_file: &str, tab: Option<&Tab>, separator: Option<char>) -> Loaded {
        self.load_as(source, from_file, &Reading { separator, ..Reading::of_tab(tab) })
    }

    /// As [`Self::load`], with all that a template says.
    pub(crate) fn load_as(&self, source: &str, from_file: &str, reading: &Reading) -> Loaded {
        self.fitting_tab(&self.origin(source.trim(), from_file)?, reading)
    }

    /// As [`Self::load_as`], but a Google id is that of a file in Drive.
    pub(crate) fn load_file(&self, source: &str, from_file: &str, reading: &Reading) -> Loaded {
        let origin = match self.origin(source.trim(), from_file)? {
            Origin::Remote(id) if is_google_id(&id) => Origin::Drive(id),
            other => other,
        };
        self.fitting_tab(&origin, reading)
    }

    /// Of all cells loaded so far, whatever the order of loading.
    pub(crate) fn hash(&self) -> Hash {
        let loaded = lock(&self.loaded);
        let of_sheet = |((origin, reading), slot): (&(Origin, Reading), &Arc<OnceLock<Loaded>>)| {
            let sheet = slot.get()?.as_ref().ok()?;
            Some(Hash::of_parts([format!("{:?}", (origin, &reading.tab)).as_bytes(), &sheet.hash().0]))
        };
        let mut hashes: Vec<Hash> = loaded.iter().filter_map(of_sheet).collect();
        hashes.sort_unstable();
        hashes.dedup();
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

    /// If no tab is named and the first visible one lacks a column, the only other visible one that has them all.
    fn fitting_tab(&self, origin: &Origin, reading: &Reading) -> Loaded {
        let first = self.tab(origin, reading)?;
        let others = first.other_tabs();
        let has_columns = |sheet: &Arc<Sheet>| {
            let table = Table::new(sheet.clone(), &reading.columns, reading.header_row);
            table.is_ok_and(|table| reading.needed.iter().all(|names| names.iter().any(|name| table.has_column(name))))
        };
        if others.is_empty() || reading.needed.is_empty() || has_columns(&first) {
            return Ok(first);
        }
        let mut fitting = Vec::new();
        for position in others {
            let other = self.tab(origin, &Reading { tab: Some(Tab::Position(position)), ..reading.clone() })?;
            fitting.extend(has_columns(&other).then_some(other));
        }
        Ok(if fitting.len() == 1 { fitting.remove(0) } else { first })
    }

    fn tab(&self, origin: &Origin, reading: &Reading) -> Loaded {
        once(&self.loaded, (origin.clone(), reading.clone()), || {
            let sheet = self.fetch(origin, reading)?;
            sheet.marks.all_pictures().for_each(|picture| self.pictures.add(picture));
            Ok(if reading.orientation == Orientation::ObjectPerColumn { Arc::new(sheet.transposed()) } else { sheet })
        })
    }

    fn fetch(&self, origin: &Origin, reading: &Reading) -> Loaded {
        let (name, content) = match origin {
            Origin::Project(path) => (path, self.project.get(path).cloned().ok_or_else(|| self.project.missing(path))?),
            Origin::Drive(id) => (id, self.remote.file(&Link::Drive(id.clone()))?),
            Origin::Remote(source) => return self.fetch_remote(source, reading),
        };
        self.limits.allow_file(name, content.size)?;
        // Decks that differ in the rest share a workbook's tab.
        let is_workbook = matches!(extension(name).as_str(), "xlsx" | "xlsm" | "ods");
        let reading = if is_workbook { &Reading::of_tab(reading.tab.as_ref()) } else { reading };
        self.parse(name, content.hash, reading, &[], || project::read(&content, name))
    }

    fn fetch_remote(&self, source: &str, reading: &Reading) -> Loaded {
        let fetch = || self.remote.sheet(source, reading.tab.as_ref()).map(Arc::new);
        match &*once(&self.fetched, (source.to_owned(), reading.tab.clone()), fetch)? {
            RemoteSheet::Cells { name, tab, rows, marks } => {
                from_cells(name, tab, rows, marks, self.limits).map(Arc::new)
            }
            RemoteSheet::File { name, bytes, tab } => {
                let given = if bytes.starts_with(ZIP_FILE) { Reading::default() } else { reading.clone() };
                self.parse(name, Hash::of(bytes), &Reading { tab: tab.clone(), ..given }, &[], || Ok(bytes.clone()))
            }
            RemoteSheet::Export { name, bytes, position, shown } => {
                let content = Hash::of_parts([bytes, format!("{shown:?}").as_bytes()]);
                self.parse(name, content, &Reading::of_tab(position.map(Tab::Position).as_ref()), shown, || {
                    Ok(bytes.clone())
                })
            }
        }
    }

    fn parse(
        &self,
        name: &str,
        content: Hash,
        reading: &Reading,
        shown: &[Vec<String>],
        bytes: impl FnOnce() -> Result<Bytes, Diagnostic>,
    ) -> Loaded {
        let key = Hash::of_parts([&content.0, format!("{:?}", (name, reading, self.limits)).as_bytes()]);
        let read = || super::read_watched(name, &bytes()?, reading, shown, self.limits, &self.monitor);
        self.caches.get_or_make(key, read)
    }
}

fn once<K: Eq + std::hash::Hash, V: Clone>(slots: &Slots<K, V>, key: K, make: impl FnOnce() -> V) -> V {
    let slot = lock(slots).entry(key).or_default().clone();
    slot.get_or_init(make).clone()
}
