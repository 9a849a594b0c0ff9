//! One run's requests, as blocking calls.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use reqwest::StatusCode;
use reqwest::header::{CACHE_CONTROL, HeaderValue};
use tokio::runtime::Handle;
use url::{Origin, Url};

use super::google::{self, GoogleLink};
use super::saved::{Freshness, LastRead, Stem};
use super::transport::{Reply, Request, shown};
use super::{Cache, Cached, Fetcher, guard};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::output::Monitor;
use crate::base::panics::lock;
use crate::base::remote::{DriveFile, Link, Remote, RemoteSheet, Tab};

/// Files in flight at once: enough to hide the round trips, and few enough not to be throttled.
const SIDE_BY_SIDE: usize = 16;
const CANCEL_CHECK: Duration = Duration::from_millis(50);

/// Answers that are worked out once, however many threads ask.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + std::hash::Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let slot = lock(&self.0).entry(key).or_default().clone();
        slot.get_or_init(make).clone()
    }
}

/// A file, or `None` for one that is really absent.
pub(super) type Fetched = Result<Option<Content>, Diagnostic>;

/// What a file is wanted for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Image,
    Data,
}

/// The network as one run sees it.
pub struct Session {
    pub(super) fetcher: Fetcher,
    pub(super) google: google::RunMemos,
    pub(super) follows_an_edit: bool,
    pub(super) last_read: Arc<LastRead>,
    pub(super) cache: Arc<dyn Cache>,
    monitor: Arc<Monitor>,
    runtime: Handle,
    files: Memo<(Link, Purpose), Fetched>,
    /// Servers that have used up their retries. The run has failed, so its other files there fail at once.
    down: Mutex<HashMap<Origin, Diagnostic>>,
    warnings: Mutex<Vec<Diagnostic>>,
}

impl Session {
    pub(super) fn new(fetcher: Fetcher, cache: Arc<dyn Cache>, monitor: Arc<Monitor>) -> Self {
        Self {
            fetcher,
            google: Default::default(),
            follows_an_edit: false,
            last_read: cache.last_read(),
            cache,
            monitor,
            runtime: Handle::current(),
            files: Default::default(),
            down: Default::default(),
            warnings: Default::default(),
        }
    }

    /// Says whether a webhook started this run. If so, a source that lags behind its edits gives a warning.
    pub fn for_webhook(self, follows_an_edit: bool) -> Self {
        Self { follows_an_edit, ..self }
    }

    pub(super) fn warn(&self, warning: Diagnostic) {
        lock(&self.warnings).push(warning);
    }

    /// Waits for `work`, unless the run is cancelled or out of time first.
    pub(super) fn wait<T>(&self, work: impl Future<Output = Result<T, Diagnostic>>) -> Result<T, Diagnostic> {
        self.runtime.block_on(async {
            let mut work = std::pin::pin!(work);
            loop {
                self.monitor.proceed()?;
                if let Ok(result) = tokio::time::timeout(CANCEL_CHECK, &mut work).await {
                    return result;
                }
            }
        })
    }

    pub(super) fn get(&self, request: &Request) -> Result<Reply, Diagnostic> {
        let origin = request.url.origin();
        if let Some(fault) = lock(&self.down).get(&origin) {
            return Err(fault.clone());
        }
        self.wait(self.fetcher.transport.send(request)).inspect_err(|fault| {
            if fault.code == Code::FetchFailed {
                lock(&self.down).entry(origin).or_insert_with(|| fault.clone());
            }
        })
    }

    pub(super) fn cached(&self, key: &Hash) -> Result<Option<Cached>, Diagnostic> {
        self.cache.get(key).map_err(cache_failed)
    }

    pub(super) fn keep(&self, key: &Hash, validator: &str, bytes: Bytes) -> Fetched {
        self.cache.keep(key, validator, bytes).map(Some).map_err(cache_failed)
    }

    /// Cells, constants and components are always asked for, as an old copy would make wrong cards.
    pub(super) fn freshness(&self, purpose: Purpose) -> Freshness {
        match purpose {
            Purpose::Image => self.last_read.freshness,
            Purpose::Data => Freshness::Revalidated,
        }
    }

    fn fetch_once(&self, link: &Link, purpose: Purpose) -> Fetched {
        self.files.get((link.clone(), purpose), || self.fetch(link, purpose))
    }

    fn fetch(&self, link: &Link, purpose: Purpose) -> Fetched {
        let freshness = self.freshness(purpose);
        let plain = |reply: &Reply, url: &Url| match reply.status {
            StatusCode::OK => Ok(true),
            _ if reply.is_absent() => Ok(false),
            _ => Err(reply.unexpected(url)),
        };
        self.note_resource_key(link.text());
        match link {
            Link::Url(url) => match GoogleLink::parse(url) {
                Some(GoogleLink::File(id) | GoogleLink::Id(id)) => self.drive_file(&id, purpose),
                _ => self.revalidate(Request::new(guard::parse_url(url)?), freshness, plain),
            },
            Link::Drive(source) => self.drive_file(&google::file_id(source)?, purpose),
            Link::Icon(icon) => self.revalidate(self.icon_request(icon)?, freshness, plain),
        }
    }

    fn icon_request(&self, icon: &str) -> Result<Request, Diagnostic> {
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let lower = icon.trim().to_ascii_lowercase();
        match lower.split_once(['/', ':']).filter(|(set, name)| is_name(set) && is_name(name)) {
            Some((set, name)) => {
                Ok(Request::under(&self.fetcher.transport.settings.iconify_url, &[set, &format!("{name}.svg")]))
            }
            None => Err(Diagnostic::new(Code::UrlInvalid, format!("{} is not an Iconify icon.", quoted(icon)))
                .hint("Give the set and the name, as in game-icons/dragon-head.")),
        }
    }

    /// A sheet is read anew each time: a validator that counts in seconds would miss a quick edit.
    fn web_sheet(&self, url: Url, tab: Option<&Tab>) -> Result<RemoteSheet, Diagnostic> {
        let name = shown(&url);
        let mut request = Request::new(url);
        request.headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        let reply = self.get(&request)?;
        if reply.is_absent() {
            Err(Diagnostic::new(Code::FileMissing, format!("There is no sheet at {name}.")).hint("Check the address."))
        } else if reply.status != StatusCode::OK {
            Err(reply.unexpected(&request.url))
        } else if reply.is_web_page() && reply.body.trim_ascii_start().starts_with(b"<") {
            Err(Diagnostic::new(Code::SheetInvalid, format!("{name} is a web page, not a sheet."))
                .hint("Use the address that downloads the file itself, with no sign-in."))
        } else {
            Ok(RemoteSheet::File { name, bytes: reply.body, tab: tab.cloned() })
        }
    }
}

impl Remote for Session {
    fn sheet(&self, source: &str, tab: Option<&Tab>) -> Result<RemoteSheet, Diagnostic> {
        self.note_resource_key(source);
        self.last_read.answer(&Stem::of_sheet(source, tab), source, || match GoogleLink::parse(source) {
            Some(link) => self.google_sheet(link, tab),
            None => self.web_sheet(guard::parse_url(source)?, tab),
        })
    }

    fn file(&self, link: &Link) -> Result<Content, Diagnostic> {
        let fetch = || self.fetch_once(link, Purpose::Data)?.ok_or_else(|| link.absent());
        self.last_read.answer(&Stem::of_file(link), link.text(), fetch)
    }

    fn files(&self, links: &[Link]) -> Vec<Fetched> {
        let once = |link: &Link| self.fetch_once(link, Purpose::Image);
        side_by_side(&Vec::from_iter(BTreeSet::from_iter(links)), |link| drop(once(link)));
        links.iter().map(once).collect()
    }

    fn drive_folder(&self, folder: &str) -> Result<Vec<DriveFile>, Diagnostic> {
        self.list_drive_folder(folder)
    }

    fn folders_hash(&self) -> Hash {
        self.hash_of_listings()
    }

    fn take_warnings(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut lock(&self.warnings))
    }
}

/// For work that mostly waits, so its threads are not taken from the pool that renders.
pub(super) fn side_by_side<T: Sync>(items: &[T], work: impl Fn(&T) + Sync) {
    if let [only] = items {
        return work(only);
    }
    let next = AtomicUsize::new(0);
    let queue = || std::iter::from_fn(|| items.get(next.fetch_add(1, Relaxed)));
    std::thread::scope(|scope| {
        for _ in 0..items.len().min(SIDE_BY_SIDE) {
            scope.spawn(|| queue().for_each(&work));
        }
    });
}

pub(super) fn cache_failed(error: std::io::Error) -> Diagnostic {
    Diagnostic::new(Code::OutputFailed, format!("A fetched file could not be kept: {error}."))
}
