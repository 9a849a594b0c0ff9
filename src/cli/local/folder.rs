//! Reads a folder as a project.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::manifest::Manifest;
use super::{file_content, unreadable};
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::within;
use crate::base::project::{
    Project, clean_path, extension, file_name, folder, is_left_out, is_left_out_art, is_left_out_folder, stem,
};
use crate::design::template::{DECK_SUFFIX, SHARED_FILE, is_deck};
use crate::server::settings::Settings;

pub const OUTPUT_FOLDER: &str = "out";

/// Where a project is.
pub struct Folder {
    /// As it was typed, for messages. Empty for the current folder.
    pub shown: PathBuf,
    /// With every link resolved.
    pub root: PathBuf,
    /// The one template to use, when the path named a file.
    template: Option<String>,
}

#[derive(Default)]
pub(super) struct Listing {
    /// Where each file of the project is.
    pub files: BTreeMap<String, PathBuf>,
    /// Art of which only the name is kept.
    left_out_art: Vec<String>,
}

impl Folder {
    /// `path` is a project's folder, or one template in it.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let (shown, template) = if path.metadata().map_err(|error| unreadable(path, error))?.is_dir() {
            (path.strip_prefix(".").unwrap_or(path), None)
        } else {
            let name = clean_path(&path.file_name().unwrap_or_default().to_string_lossy())?;
            if !matches!(&*extension(&name), "json" | "svg") {
                return Err(Diagnostic::new(Code::OptionInvalid, format!("{} is not a template.", quoted(&name)))
                    .hint(format!("To start from a sheet: deckpress new my-game --from {}", path.display())));
            }
            (path.parent().unwrap_or(Path::new("")), Some(name).filter(|name| name != SHARED_FILE))
        };
        let root = Path::new(".").join(shown).canonicalize().map_err(|error| unreadable(path, error))?;
        Ok(Self { shown: shown.to_owned(), root, template })
    }

    pub fn default_output(&self) -> PathBuf {
        self.shown.join(OUTPUT_FOLDER)
    }

    /// The deck of the one template that the path named.
    pub fn only_deck(&self) -> Option<&str> {
        self.template.as_deref().map(|file| file.strip_suffix(DECK_SUFFIX).unwrap_or(stem(file)))
    }

    /// The named template's file, and the path that makes it a deck of the project.
    fn renamed(&self) -> Option<(&str, String)> {
        let file = self.template.as_deref().filter(|file| extension(file) == "json")?;
        Some((file, format!("{}{DECK_SUFFIX}", self.only_deck()?)))
    }

    /// Where a user finds a file of the project.
    pub fn locate(&self, path: &str) -> PathBuf {
        self.shown.join(self.renamed().filter(|(_, deck)| deck == path).map_or(path, |(file, _)| file))
    }

    /// Every file but hidden ones, the outputs of earlier renders, and all that is in `output`.
    pub fn read(&self, output: &Path, settings: &Settings) -> Result<Project, Diagnostic> {
        let Listing { mut files, left_out_art } = self.list(output, settings)?;
        if self.template.is_some() {
            let chosen = self.renamed().and_then(|(file, deck)| Some((deck, files.remove(file)?)));
            let mut others: BTreeMap<_, _> = files.extract_if(.., |path, _| is_deck(path)).collect();
            files.extend(chosen);
            // The other decks are no part of the project, unless a Card may show them.
            if files.iter().any(|(path, file)| extension(path) == "json" && has_deck_key(file)) {
                let own = format!("{}{DECK_SUFFIX}", self.only_deck().unwrap_or_default());
                others.retain(|path, _| !file_name(path).eq_ignore_ascii_case(&own));
                files.extend(others);
            }
        }
        self.refuse_inner_project(&files)?;
        let hashed = files.into_par_iter().map(|(path, file)| match file_content(&file) {
            Ok(content) => Ok((path, content)),
            Err(error) => Err(unreadable(&self.locate(&path), error)),
        });
        let mut project: Project = hashed.collect::<Result<Vec<_>, _>>()?.into_iter().collect();
        for path in left_out_art {
            project.note_left_out(&path, Content::in_memory(""));
        }
        Ok(project)
    }

    /// Only the `project.json` at the top is read, so the decks beside another would be drawn without their settings.
    fn refuse_inner_project(&self, files: &BTreeMap<String, PathBuf>) -> Result<(), Diagnostic> {
        let shared = files.keys().filter(|path| file_name(path).eq_ignore_ascii_case(SHARED_FILE));
        let has_deck = |inner: &&str| files.keys().any(|path| is_deck(path) && folder(path) == *inner);
        let Some(inner) = shared.map(|path| folder(path)).filter(|inner| !inner.is_empty()).find(has_deck) else {
            return Ok(());
        };
        let message = format!("{} is a project of its own.", self.shown.join(inner).display());
        let hint = format!("Give that folder as the path, or move its {SHARED_FILE} to the top.");
        Err(Diagnostic::new(Code::OptionInvalid, message).hint(hint))
    }

    pub(super) fn list(&self, output: &Path, settings: &Settings) -> Result<Listing, Diagnostic> {
        let output = output.canonicalize().ok();
        let mut left_out: HashSet<PathBuf> = output.iter().flat_map(|folder| Manifest::files_in(folder)).collect();
        left_out.extend(output);
        left_out.extend(settings.google.service_account.canonicalize());

        let mut listing = Listing::default();
        let mut bytes = 0;
        let mut walk = WalkDir::new(&self.root).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let Some(entry) = self.reachable(entry)? else { continue };
            let is_folder = entry.file_type().is_dir();
            if entry.depth() > 0
                && (is_clutter(&entry) || left_out.contains(entry.path()) || self.leads_to(&entry, &left_out)?)
            {
                if is_folder {
                    walk.skip_current_dir();
                } else if !left_out.contains(entry.path()) {
                    let path = self.relative(entry.path()).and_then(|path| clean_path(&path).ok());
                    listing.left_out_art.extend(path.filter(|path| is_left_out_art(path)));
                }
            } else if is_folder {
                left_out.extend(Manifest::files_in(entry.path()));
            } else if entry.file_type().is_file() {
                bytes += entry.metadata().map_or(0, |metadata| metadata.len());
                within(bytes, "unzipped_bytes", settings.limits.unzipped_bytes, "bytes in the project's folder")?;
                listing.files.insert(clean_path(&self.relative(entry.path()).unwrap_or_default())?, entry.into_path());
            }
        }
        Ok(listing)
    }

    /// `None` for a link that leads nowhere or in a circle, and for a file that has just been removed.
    fn reachable(&self, entry: walkdir::Result<DirEntry>) -> Result<Option<DirEntry>, Diagnostic> {
        let error = match entry {
            Ok(entry) => return Ok(Some(entry)),
            Err(error) => error,
        };
        let path = error.path().unwrap_or(&self.root).to_owned();
        match error.into_io_error() {
            Some(error) if path == self.root || path.exists() => Err(unreadable(&path, error)),
            _ => Ok(None),
        }
    }

    /// Whether the entry is a link to one of `left_out`. A link to anything else that is no part of the project is
    /// refused.
    fn leads_to(&self, entry: &DirEntry, left_out: &HashSet<PathBuf>) -> Result<bool, Diagnostic> {
        if !entry.path_is_symlink() {
            return Ok(false);
        }
        let target = entry.path().canonicalize().map_err(|error| unreadable(entry.path(), error))?;
        if left_out.contains(&target) {
            return Ok(true);
        }
        if self.relative(&target).is_some_and(|path| !path.split('/').any(is_left_out_folder)) {
            return Ok(false);
        }
        let link = self.relative(entry.path()).unwrap_or_default();
        Err(Diagnostic::new(Code::PathOutsideProject, format!("{} is a link that leaves the project.", quoted(&link)))
            .hint("Put a copy of what it points to in its place.")
            .in_file(&link))
    }

    /// The path from the project's top, if it is inside.
    fn relative(&self, path: &Path) -> Option<String> {
        let parts = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_string_lossy());
        Some(parts.collect::<Vec<_>>().join("/"))
    }
}

fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.file_type().is_file() { is_left_out(&name) } else { is_left_out_folder(&name) }
}

fn has_deck_key(file: &Path) -> bool {
    std::fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).to_lowercase().contains("\"deck\""))
}
