//! The art of one run, found by the names that templates and cells give it.
//!
//! Layout never waits for the network. It notes the links that it meets, [`Assets::fetch_wanted`] gets them side by
//! side, and the faces that needed them are laid out again.

mod art;
mod index;
mod named;

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

pub use self::art::{Art, Look};
pub use self::index::is_image;
use self::index::{ImageFile, Index};
pub use self::named::NamedImages;
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic, nearest, quoted};
use crate::base::limits::Limits;
use crate::base::panics::lock;
use crate::base::project::{self, ImageKind, Project, unsupported_image};
use crate::base::remote::{self, Link, Remote};
use crate::data::sheet::Pictures;
use crate::paint::fonts::Fonts;
use crate::paint::raster::Painter;
use crate::paint::scene::{Color, Origin};
use crate::paint::svg::Colors;

/// Why there is no art to draw.
#[derive(Clone, Debug)]
pub enum Miss {
    /// Its link has been noted, and not yet fetched.
    Pending,
    /// A warning if it is absent, else an error.
    Fault(Diagnostic),
}

impl From<Diagnostic> for Miss {
    fn from(fault: Diagnostic) -> Self {
        Self::Fault(fault)
    }
}

/// A source, the file in which it is written, and a colour map.
type Request = (String, Arc<str>, Vec<(Color, Color)>, Option<Color>);

pub struct Assets<'a> {
    pub fonts: Arc<Fonts>,
    project: &'a Project,
    remote: &'a dyn Remote,
    pub painter: Painter,
    limits: Limits,
    index: Index,
    /// Those in the cells of workbooks.
    pictures: Arc<Pictures>,
    loaded: RwLock<HashMap<Request, Result<Art, Diagnostic>>>,
    fetched: RwLock<HashMap<Link, Result<Option<Content>, Diagnostic>>>,
    wanted: Mutex<BTreeSet<Link>>,
    used: Mutex<BTreeSet<String>>,
    /// What the loaded drawings have grown by. They are all kept until the run ends.
    copied_bytes: AtomicU64,
}

impl<'a> Assets<'a> {
    pub fn new(
        project: &'a Project,
        drive_folders: &[String],
        remote: &'a dyn Remote,
        limits: &Limits,
        painter: Painter,
    ) -> Result<Self, Diagnostic> {
        let drive = drive_folders.iter().map(|folder| remote.drive_folder(folder)).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            fonts: Fonts::of(project, &painter.caches)?,
            project,
            remote,
            painter,
            copied_bytes: AtomicU64::default(),
            limits: *limits,
            index: Index::new(project, drive.into_iter().flatten()),
            pictures: Arc::default(),
            loaded: RwLock::default(),
            fetched: RwLock::default(),
            wanted: Mutex::default(),
            used: Mutex::default(),
        })
    }

    pub fn with_pictures(self, pictures: Arc<Pictures>) -> Self {
        Self { pictures, ..self }
    }

    /// The art that `source` names at `origin`.
    pub fn art(&self, source: &str, origin: &Origin, recolor: &[(Color, Color)]) -> Result<Art, Miss> {
        self.colored_art(source, origin, Colors { recolor, current: None })
    }

    pub fn colored_art(&self, source: &str, origin: &Origin, colors: Colors<'_>) -> Result<Art, Miss> {
        let request = (source.to_owned(), origin.pointer.file.clone(), colors.recolor.to_vec(), colors.current);
        if let Some(known) = self.loaded.read().unwrap_or_else(PoisonError::into_inner).get(&request) {
            return Ok(known.clone()?);
        }
        let loaded = match self.load(source, origin, colors) {
            Ok(art) => Ok(art),
            Err(Miss::Fault(fault)) => Err(fault),
            Err(Miss::Pending) => return Err(Miss::Pending),
        };
        self.loaded.write().unwrap_or_else(PoisonError::into_inner).insert(request, loaded.clone());
        Ok(loaded?)
    }

    /// Whether the project or its Drive folders have an image of this name.
    pub fn has(&self, name: &str) -> bool {
        !self.index.matches(split_object(name).0).is_empty() || self.pictures.get(name).is_some()
    }

    /// The name of an image that `name` may be a slip for, without its folder and extension.
    pub fn near(&self, name: &str) -> Option<&str> {
        nearest(name, self.index.stems_around(name))
    }

    /// Fetches the links that layout has met since the last call. False if there were none.
    pub fn fetch_wanted(&self) -> bool {
        let links: Vec<Link> = std::mem::take(&mut *lock(&self.wanted)).into_iter().collect();
        if links.is_empty() {
            return false;
        }
        let files = self.remote.files(&links);
        self.fetched.write().unwrap_or_else(PoisonError::into_inner).extend(links.into_iter().zip(files));
        true
    }

    /// The file behind a link, once it has been fetched.
    pub fn linked(&self, link: &Link) -> Result<Option<Content>, Miss> {
        if let Some(fetched) = self.fetched.read().unwrap_or_else(PoisonError::into_inner).get(link) {
            return Ok(fetched.clone()?);
        }
        lock(&self.wanted).insert(link.clone());
        Err(Miss::Pending)
    }

    fn load(&self, source: &str, origin: &Origin, colors: Colors<'_>) -> Result<Art, Miss> {
        let (name, object) = split_object(source);
        let (path, content) = match self.entry(name, &origin.pointer.file)? {
            Some(ImageFile::File(path)) => (path.clone(), self.file(&path)),
            // What a card calls `orc` must be named in full, if it cannot be drawn.
            Some(ImageFile::Remote(file, link)) if ImageKind::of(&file) == Some(ImageKind::Unsupported) => {
                (file, self.linked(&link)?)
            }
            Some(ImageFile::Remote(_, link)) => (name.to_owned(), self.linked(&link)?),
            Some(ImageFile::LeftOut(path)) => (path, None),
            None => (name.to_owned(), self.pictures.get(name)),
        };
        let content = content.ok_or_else(|| left_out(&path).unwrap_or_else(|| self.missing(name)))?;
        self.limits.allow_file(&path, content.size)?;
        let links = |href: &str| self.svg_link(href, &path);
        let file =
            art::File { name: &path, origin, content: &content, object, colors, copied_bytes: &self.copied_bytes };
        Ok(file.load(&self.fonts, &links, &self.painter)?)
    }

    /// The file that the SVG at `from` links to. Such links are few, so they are fetched as they are met.
    pub fn svg_link(&self, href: &str, from: &str) -> Result<Option<Content>, Diagnostic> {
        if remote::is_url(href) {
            return self.remote.files(&[Link::Url(href.to_owned())]).pop().unwrap_or(Ok(None));
        }
        let path = percent_encoding::percent_decode_str(href.trim_start_matches("file://")).decode_utf8_lossy();
        match self.project.find(&path, from)? {
            Some(path) => Ok(self.file(path)),
            None => left_out(&path).map_or(Ok(None), Err),
        }
    }

    /// The paths of the project's files that have been asked for.
    pub fn used(&self) -> BTreeSet<String> {
        lock(&self.used).clone()
    }

    fn file(&self, path: &str) -> Option<Content> {
        lock(&self.used).insert(path.to_owned());
        self.project.get(path).cloned()
    }

    fn entry(&self, name: &str, from: &str) -> Result<Option<ImageFile>, Diagnostic> {
        if remote::is_url(name) {
            return Ok(Some(ImageFile::Remote(name.to_owned(), Link::Url(name.to_owned()))));
        }
        if let Some(icon) = name.strip_prefix("icon://") {
            return Ok(Some(ImageFile::Remote(name.to_owned(), Link::Icon(icon.to_owned()))));
        }
        let written = project::clean_path(name);
        let beside = project::clean_path(&format!("./{}/{name}", project::folder(from)));
        if let Err(outside) = &written
            && (beside.is_err() || name.starts_with(['/', '\\']) || name.contains(':'))
        {
            return Err(outside.clone());
        }
        let paths: Vec<String> = [beside, written].into_iter().flatten().collect();
        match paths.iter().find(|path| self.project.get(path).is_some()) {
            Some(exact) => Ok(Some(ImageFile::File(exact.clone()))),
            None => self.index.find(&paths),
        }
    }

    fn missing(&self, name: &str) -> Diagnostic {
        let hint = match self.near(project::stem(name)).map(|near| self.index.matches(near)) {
            _ if remote::is_url(name) => "Check the address.".to_owned(),
            Some(near) if !near.is_empty() => format!("Did you mean \"{}\"?", near[0].name()),
            _ => "Add the file to the project.".to_owned(),
        };
        Diagnostic::new(Code::ImageMissing, format!("There is no image {}.", quoted(name))).hint(hint)
    }
}

/// The warning for art of a kind that no project holds.
fn left_out(path: &str) -> Option<Diagnostic> {
    unsupported_image(path, &project::extension(path)).filter(|_| project::is_left_out(path))
}

/// `icons.svg#coin` is the object `coin` of `icons.svg`.
fn split_object(source: &str) -> (&str, Option<&str>) {
    match source.rsplit_once('#') {
        Some((file, object)) if project::extension(file) == "svg" => (file, Some(object)),
        _ => (source, None),
    }
}
