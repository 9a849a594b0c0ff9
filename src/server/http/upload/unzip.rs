//! A zipped folder into the store. It blocks.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::io::{self, Read};

use rayon::prelude::*;
use zip::ZipArchive;

use super::code_page::CodePage;
use super::spool::{Reader, Spool};
use super::{Paths, malformed, too_large, with_left_out};
use crate::base::content::Content;
use crate::base::diagnostic::quoted;
use crate::base::limits::{Limits, within};
use crate::base::project::{
    OUTPUT_LIST, Project, clean_path, extension, folder, is_left_out, is_left_out_art, is_unnameable, listed_outputs,
};
use crate::pipeline::allow_project_file;
use crate::server::http::{Problem, Result};
use crate::server::store::Lease;

/// Folders that mean something at a project's top, and so are not taken for a wrapping folder.
const OWN_FOLDERS: [&str; 2] = ["frameworks", "layouts"];
const LONGEST_LINK: u64 = 4096;
/// Of all lists of outputs together: room for those of 100,000 files.
const LISTS_BYTES: u64 = 32 << 20;
const MOST_LISTS: usize = 100;
/// Of the sheets and templates that are read to tell the code page of names: each, and how many.
const SAMPLE_BYTES: u64 = 256 << 10;
const MOST_SAMPLES: usize = 16;
/// A workbook is a zip too, which must be whole to be opened.
const WORKBOOK_BYTES: u64 = 8 << 20;

/// By their paths in the project.
struct Entries {
    files: BTreeMap<String, ZippedFile>,
    /// Art of which only the name is kept.
    left_out: Vec<String>,
}

struct ZippedFile {
    index: usize,
    size: u64,
    is_link: bool,
}

pub(super) fn unzip(spool: &Spool, lease: &Lease, limits: &Limits) -> Result<Project> {
    let mut archive = ZipArchive::new(spool.reader(0..spool.size())).map_err(unreadable)?;
    let Entries { files, left_out } = entries(&mut archive, limits)?;
    let (links, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|(_, entry)| entry.is_link);
    let stored = files.into_par_iter().map_init(
        || archive.clone(),
        |archive, (path, entry)| store(archive, &entry, lease, &path).map(|content| (path, content)),
    );
    let mut project: Project = stored.collect::<Result<Vec<_>>>()?.into_iter().collect();
    for (path, link) in links {
        let mut target = String::new();
        archive
            .by_index(link.index)
            .map_err(unreadable)?
            .take(LONGEST_LINK)
            .read_to_string(&mut target)
            .map_err(unreadable)?;
        let joined = if target.starts_with(['/', '\\']) { target } else { format!("./{}/{target}", folder(&path)) };
        let target = clean_path(&joined).map_err(|outside| outside.in_file(&path))?;
        let content = project.get(&target).cloned().ok_or_else(|| project.missing(&target).in_file(&path))?;
        project.insert(path, content);
    }
    with_left_out(project, &left_out, lease)
}

/// Limits are checked on the sizes that the zip declares, before any file is stored.
fn entries(archive: &mut ZipArchive<Reader<'_>>, limits: &Limits) -> Result<Entries> {
    let mut all = Vec::new();
    for (name, entry) in named_files(archive)? {
        if !is_unnameable(&name) {
            all.push((clean_path(&name)?, entry));
        }
    }
    let rendered = rendered_files(archive, &all)?;
    all.retain(|(path, _)| !rendered.contains(path));
    let left_out = all.iter().map(|(path, _)| path).filter(|path| is_left_out_art(path));
    let left_out: Vec<String> = left_out.take(limits.files as usize).cloned().collect();
    let mut entries = Paths::default();
    let mut total = 0_u64;
    for (path, entry) in all.into_iter().filter(|(path, _)| !is_left_out(path)) {
        allow_project_file(&path, entry.size, limits).map_err(too_large)?;
        total = total.saturating_add(entry.size);
        entries.add(path, entry, limits)?;
    }
    within(total, "unzipped_bytes", limits.unzipped_bytes, "bytes in the zip's files").map_err(too_large)?;
    let wrapping = wrapping_folder(&entries.0).to_owned();
    let unwrapped = |path: String| path.strip_prefix(&wrapping).unwrap_or(&path).to_owned();
    Ok(Entries {
        files: entries.0.into_iter().map(|(path, entry)| (unwrapped(path), entry)).collect(),
        left_out: left_out.into_iter().map(unwrapped).collect(),
    })
}

fn named_files(archive: &mut ZipArchive<Reader<'_>>) -> Result<Vec<(String, ZippedFile)>> {
    let mut named = Vec::new();
    let mut encoded = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(unreadable)?;
        let file = ZippedFile { index, size: entry.size(), is_link: entry.is_symlink() };
        // macOS writes UTF-8 names without saying so.
        match std::str::from_utf8(entry.name_raw()) {
            _ if entry.is_dir() => {}
            Ok(name) => named.push((name.to_owned(), file)),
            Err(_) => encoded.push((entry.name_raw().to_vec(), file)),
        }
    }
    if !encoded.is_empty() {
        let names: Vec<&[u8]> = encoded.iter().map(|(name, _)| &name[..]).collect();
        let texts: Vec<_> = (0..archive.len()).filter_map(|index| sample(archive, index)).take(MOST_SAMPLES).collect();
        let page = CodePage::of(&names, &texts);
        named.extend(encoded.into_iter().map(|(name, file)| (page.decode(&name), file)));
    }
    Ok(named)
}

/// The start of a sheet's or a template's text.
fn sample(archive: &mut ZipArchive<Reader<'_>>, index: usize) -> Option<Vec<u8>> {
    fn start(file: impl Read, most: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        file.take(most).read_to_end(&mut bytes).ok().map(|_| bytes)
    }
    let name = String::from_utf8_lossy(archive.by_index_data(index).ok()?.name_raw()).into_owned();
    let inner = match &*extension(&name) {
        _ if is_left_out(&name) => return None,
        "csv" | "tsv" | "json" => return start(archive.by_index(index).ok()?, SAMPLE_BYTES),
        "xlsx" => "xl/sharedStrings.xml",
        "ods" => "content.xml",
        _ => return None,
    };
    let workbook = start(archive.by_index(index).ok()?, WORKBOOK_BYTES);
    let text = || start(ZipArchive::new(io::Cursor::new(workbook?)).ok()?.by_name(inner).ok()?, SAMPLE_BYTES);
    // One that gives nothing still counts, so that only so many are opened.
    Some(text().unwrap_or_default())
}

/// What `deckpress render` wrote into the folder before it was zipped. Those cards would be taken for art.
fn rendered_files(archive: &mut ZipArchive<Reader<'_>>, all: &[(String, ZippedFile)]) -> Result<HashSet<String>> {
    let mut rendered = HashSet::new();
    let mut room = LISTS_BYTES;
    let lists = all.iter().filter_map(|(path, entry)| Some((path.strip_suffix(OUTPUT_LIST)?, entry)));
    for (folder, entry) in lists.take(MOST_LISTS) {
        let mut list = archive.by_index(entry.index).map_err(unreadable)?.take(room);
        let listed: HashSet<String> = listed_outputs(&mut list).collect();
        room = list.limit();
        let is_listed = |path: &&String| path.strip_prefix(folder).is_some_and(|output| listed.contains(output));
        rendered.extend(all.iter().map(|(path, _)| path).filter(is_listed).cloned());
    }
    Ok(rendered)
}

/// The folders that all paths start with, each with its slash.
fn wrapping_folder<T>(entries: &BTreeMap<String, T>) -> &str {
    let (Some(first), Some(last)) = (entries.keys().next(), entries.keys().next_back()) else { return "" };
    let shared = first.split_inclusive('/').zip(last.split_inclusive('/')).take_while(|(one, other)| {
        one == other && one.strip_suffix('/').is_some_and(|name| !OWN_FOLDERS.contains(&name))
    });
    &first[..shared.map(|(name, _)| name.len()).sum()]
}

fn store(archive: &mut ZipArchive<Reader<'_>>, entry: &ZippedFile, lease: &Lease, path: &str) -> Result<Content> {
    let damaged = |why: &dyn Display| unreadable(format_args!("{}: {why}", quoted(path)));
    let file = archive.by_index(entry.index).map_err(|error| damaged(&error))?;
    // One byte more than it declares, so that a longer file is noticed and a true one is read to its checksum.
    let mut file = FailureTracker { inner: file.take(entry.size.saturating_add(1)), has_failed: false };
    match lease.put_from(&mut file, entry.size) {
        Ok(content) if content.size == entry.size => Ok(content),
        Ok(_) => Err(damaged(&"its size is not the one declared")),
        Err(error) if file.has_failed => Err(damaged(&error)),
        Err(error) => Err(error.into()),
    }
}

/// Tells a fault of the zip from a fault of the store.
struct FailureTracker<R> {
    inner: R,
    has_failed: bool,
}

impl<R: Read> Read for FailureTracker<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.inner.read(into).inspect_err(|_| self.has_failed = true)
    }
}

fn unreadable(why: impl Display) -> Problem {
    malformed(
        format!("The zip cannot be read: {why}."),
        "Zip the folder again with no password, and send it with --data-binary.",
    )
}
