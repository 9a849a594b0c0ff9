//! Files from a server on their way into a project's folder. They are written aside, and then move into place.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempDir;

use super::folder::OUTPUT_FOLDER;
use super::{
    Folder, STATE_FOLDER, Shared, file_content, if_present, move_file, remove_file, set_aside, unreadable, unwritable,
};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::project::{clean_path, is_left_out};
use crate::data::items::UIDS_FILE;
use crate::server::settings::Settings;

/// Whether a folder would read a file at this path as a part of its project.
pub fn can_hold(path: &str) -> bool {
    !is_left_out(path) && !Path::new(path).starts_with(OUTPUT_FOLDER)
}

/// Refuses a path from a server unless it is plain, and stays inside a folder on this system too.
pub fn check_path(path: &str) -> Result<(), Diagnostic> {
    let is_plain = Path::new(path).components().all(|step| matches!(step, Component::Normal(_)));
    if is_plain && clean_path(path).is_ok_and(|clean| clean == path) { Ok(()) } else { Err(outside(path)) }
}

fn outside(path: &str) -> Diagnostic {
    let message = format!("Nothing was pulled, as the server's {} would not be inside the project.", quoted(path));
    Diagnostic::new(Code::PathOutsideProject, message)
}

pub struct Incoming<'a> {
    folder: &'a Folder,
    /// The project's files before the pull, but for its uids.
    pub present: Shared,
    /// Where those are, as a name on disk may be spelled otherwise.
    files: BTreeMap<String, PathBuf>,
    drafts: TempDir,
}

impl<'a> Incoming<'a> {
    pub fn open(folder: &'a Folder, settings: &Settings) -> Result<Self, Diagnostic> {
        let mut files = folder.list(&folder.default_output(), settings)?.files;
        files.remove(UIDS_FILE);
        let hashed = files.par_iter().map(|(path, file)| match file_content(file) {
            Ok(content) => Ok((path.clone(), content.hash)),
            Err(error) => Err(unreadable(file, error)),
        });
        let present = hashed.collect::<Result<_, _>>()?;
        let state = folder.root.join(STATE_FOLDER);
        let drafts = fs::create_dir_all(&state).and_then(|()| TempDir::new_in(&state));
        Ok(Self { folder, present, files, drafts: drafts.map_err(|error| unwritable(&state, error))? })
    }

    /// Refuses a path that a link in the folder leads out of the project.
    pub fn check_links(&self, path: &str) -> Result<(), Diagnostic> {
        let root = &self.folder.root;
        let nearest = root.join(path).ancestors().skip(1).find_map(|folder| folder.canonicalize().ok());
        if nearest.is_some_and(|folder| folder.starts_with(root)) { Ok(()) } else { Err(outside(path)) }
    }

    /// Where to write a file until all have arrived.
    pub fn draft(&self, number: usize) -> PathBuf {
        self.drafts.path().join(number.to_string())
    }

    /// Gives the file's new place, if the folder has it.
    pub fn set_aside(&self, path: &str) -> Result<Option<PathBuf>, Diagnostic> {
        let found = self.unchanged(path)?;
        found.map(|(file, hash)| set_aside(&self.folder.shown, &file, &hash)).transpose()
    }

    /// Copies the files that are about to be replaced or removed, in place of the copies of the pull before. A server
    /// that has lost its history may not have them.
    pub fn keep_copies(&self, paths: &BTreeSet<&str>) -> Result<(), Diagnostic> {
        let going: Vec<&str> = paths.iter().copied().filter(|path| self.file(path).is_file()).collect();
        if going.is_empty() {
            return Ok(());
        }
        let top = self.folder.root.join(STATE_FOLDER).join("before-pull");
        if_present(fs::remove_dir_all(&top)).map_err(|error| unwritable(&top, error))?;
        for path in going {
            let copy = top.join(path);
            let folder = fs::create_dir_all(copy.parent().unwrap_or(&top));
            folder.and_then(|()| fs::copy(self.file(path), &copy)).map_err(|error| unwritable(&copy, error))?;
        }
        Ok(())
    }

    pub fn remove(&self, path: &str) -> Result<(), Diagnostic> {
        self.unchanged(path)?.map_or(Ok(()), |(file, _)| remove_file(&self.folder.root, &file))
    }

    pub fn place(&self, path: &str, draft: &Path) -> Result<(), Diagnostic> {
        self.unchanged(path)?;
        move_file(draft, &self.file(path))
    }

    fn file(&self, path: &str) -> PathBuf {
        self.files.get(path).cloned().unwrap_or_else(|| self.folder.root.join(path))
    }

    /// The file that is at `path`, if any. It must be the one that was there when the pull began.
    fn unchanged(&self, path: &str) -> Result<Option<(PathBuf, Hash)>, Diagnostic> {
        let file = self.file(path);
        match if_present(file_content(&file)) {
            Ok(None) => Ok(None),
            Ok(Some(now)) if self.present.get(path) == Some(&now.hash) => Ok(Some((file, now.hash))),
            _ => {
                let place = self.folder.shown.join(path);
                let message = format!("The pull stopped at {}: something of yours is in the way.", place.display());
                Err(Diagnostic::new(Code::PullConflict, message).hint("Move it, and pull again for the rest."))
            }
        }
    }
}
