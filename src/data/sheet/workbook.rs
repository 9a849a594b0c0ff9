//! What XLSX and ODS share: a zip archive, and tabs.

pub mod conditional;

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use zip::ZipArchive;

use super::grid::TabList;
use super::picture::{Flaw, Picture};
use super::source::Source;
use super::xml::{Element, Xml};
use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};
use crate::base::limits::{Limits, within};
use crate::base::remote::{Tab, TabTitle};

/// How `.xls` files, and workbooks with a password, begin.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
pub const ZIP_FILE: &[u8] = b"PK\x03\x04";

#[derive(Clone)]
pub struct Workbook<'a> {
    archive: ZipArchive<Source<'a>>,
    /// The position of each file, by its path in lower case.
    files: Arc<HashMap<String, usize>>,
    pictures: HashMap<String, Arc<Picture>>,
    /// What the pictures that were read have unpacked to.
    picture_bytes: u64,
    limits: &'a Limits,
}

impl<'a> Workbook<'a> {
    /// Nothing for a file that is text.
    pub fn open(source: Source<'a>, limits: &'a Limits) -> Result<Option<Self>, Diagnostic> {
        if Source::bytes(&source).starts_with(COMPOUND_FILE) {
            return Err(unreadable("it is an old .xls workbook, or has a password"));
        }
        if !Source::bytes(&source).starts_with(ZIP_FILE) {
            return Ok(None);
        }
        let mut archive = ZipArchive::new(source).map_err(unreadable)?;
        let mut files = HashMap::new();
        let mut total = 0u64;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(unreadable)?;
            total = total.saturating_add(entry.size());
            files.insert(String::from_utf8_lossy(entry.name_raw()).replace('\\', "/").to_lowercase(), index);
        }
        within(total, "unzipped_bytes", limits.unzipped_bytes, "bytes in the unzipped workbook")?;
        Ok(Some(Self { archive, files: Arc::new(files), pictures: HashMap::new(), picture_bytes: 0, limits }))
    }

    pub fn is_ods(&self) -> bool {
        self.has("content.xml")
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(&path.to_lowercase())
    }

    pub fn file(&mut self, path: &str) -> Result<Stated<impl Read>, Diagnostic> {
        let index = self.files.get(&path.to_lowercase()).ok_or_else(|| unreadable(format!("it lacks {path}")))?;
        let entry = self.archive.by_index(*index).map_err(unreadable)?;
        Ok(Stated { left: entry.size(), entry })
    }

    /// A small file, whole.
    pub fn xml(&mut self, path: &str) -> Result<Element, Diagnostic> {
        let mut xml = Xml::new(BufReader::new(self.file(path)?));
        let root = xml.root()?;
        xml.whole(root)
    }

    pub fn picture(&mut self, path: &str) -> Result<Arc<Picture>, Diagnostic> {
        if !self.has(path) {
            return Ok(Arc::new(Picture::unreadable(Flaw::Absent)));
        }
        if !self.pictures.contains_key(path) {
            let size = self.file(path)?.left;
            self.picture_bytes += size;
            within(self.picture_bytes, "upload_bytes", self.limits.upload_bytes, "bytes of pictures in the sheet")?;
            let mut bytes = Vec::new();
            self.file(path)?.read_to_end(&mut bytes).map_err(unreadable)?;
            self.pictures.insert(path.to_owned(), Arc::new(Picture::embedded(path, bytes)));
        }
        Ok(self.pictures[path].clone())
    }
}

/// A file of the archive, which fails to be read past the size that is stated for it.
pub struct Stated<R> {
    entry: R,
    left: u64,
}

impl<R: Read> Read for Stated<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.entry.read(buffer)?;
        let too_large = || io::Error::other("a part of it is larger than the archive states");
        self.left = self.left.checked_sub(count as u64).ok_or_else(too_large)?;
        Ok(count)
    }
}

/// The position of `tab`, or with none that of the first visible one. A position in quotes counts when no tab has it
/// as its title.
pub fn pick_tab(tabs: Vec<TabTitle>, tab: Option<&Tab>) -> Result<(usize, TabList), Diagnostic> {
    let (found, asked) = match tab {
        None => (Some(TabTitle::first_visible(&tabs)), "at all".to_owned()),
        Some(Tab::Position(position)) => (Some(*position), position.to_string()),
        Some(Tab::Title(title)) => {
            let wanted = title.trim().to_lowercase();
            let titled = tabs.iter().position(|known| known.title.trim().to_lowercase() == wanted);
            (titled.or(wanted.parse().ok()), quoted(title))
        }
    };
    match found.filter(|&position| position < tabs.len()) {
        Some(position) => Ok((position, TabList { all: tabs, is_by_default: tab.is_none() })),
        None if tabs.is_empty() => Err(unreadable("it has no tabs")),
        None => {
            let titles: Vec<&str> = tabs.iter().map(|tab| tab.title.as_str()).collect();
            Err(Diagnostic::new(Code::TabUnknown, format!("The workbook has no tab {asked}."))
                .hint(format!("Its tabs, counted from 0, are {}.", listing(&titles))))
        }
    }
}

pub fn unreadable(cause: impl Display) -> Diagnostic {
    Diagnostic::new(Code::SheetInvalid, format!("The file cannot be read as a sheet: {cause}."))
        .hint("Save it again as XLSX, ODS or UTF-8 CSV.")
}
