//! A folder on this machine in the roles that the store has on a server: inputs, outputs, fetched files and history.

mod cache;
mod folder;
mod history;
mod incoming;
mod manifest;
mod owner;
mod sink;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

pub use self::cache::FolderCache;
pub use self::folder::Folder;
pub use self::history::{Meeting, Shared, inputs_hash};
pub use self::incoming::{Incoming, can_hold, check_path};
pub use self::manifest::Basis;
pub use self::sink::FolderSink;
use crate::base::content::{Content, Hash, Source};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::design::template::is_deck;

/// Deckpress's own notes, inside a project or an output folder. Its leading dot keeps it out of the project.
const STATE_FOLDER: &str = ".deckpress";

/// Whether a project's file is one that a deck can be made from.
pub fn is_template(path: &str) -> bool {
    is_deck(path) || (!path.contains('/') && path.ends_with(".svg"))
}

/// A file's content, hashed now and read when it is needed.
pub fn file_content(path: &Path) -> io::Result<Content> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok(Content::new(hasher.finalize().into(), hasher.count(), Arc::new(FileSource(path.to_owned()))))
}

struct FileSource(PathBuf);

impl Source for FileSource {
    /// Faces are reused by the hashes of their inputs, so other bytes must never pass under this one.
    fn read(&self, hash: &Hash) -> io::Result<Bytes> {
        let bytes = fs::read(&self.0)?;
        if Hash::of(&bytes) == *hash { Ok(bytes.into()) } else { Err(io::Error::other("it changed during the run")) }
    }
}

/// Replaces a file in one step, so that an interruption leaves the old one whole.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Created like any other file, since a temporary file's own permissions are for its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(bytes)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

fn move_file(from: &Path, to: &Path) -> Result<(), Diagnostic> {
    let moved = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
    moved.map_err(|error| unwritable(to, error).hint("Close it if another program has it open."))
}

/// Moves somebody's work out of the way in the folder `top`, and gives its new place.
fn set_aside(top: &Path, file: &Path, hash: &Hash) -> Result<PathBuf, Diagnostic> {
    let name = format!("{hash:.8}-{}", file.file_name().unwrap_or_default().display());
    let kept = top.join(STATE_FOLDER).join("edited").join(name);
    move_file(file, &kept)?;
    Ok(kept)
}

/// Removes a file, and the folders below `top` that this leaves empty.
fn remove_file(top: &Path, file: &Path) -> Result<(), Diagnostic> {
    fs::remove_file(file).map_err(|error| unwritable(file, error))?;
    let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != top);
    folders.try_for_each(fs::remove_dir).ok();
    Ok(())
}

/// Makes a file that does not exist `None`.
fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

pub fn unreadable(path: &Path, error: io::Error) -> Diagnostic {
    if error.kind() == io::ErrorKind::NotFound {
        return Diagnostic::new(Code::FileMissing, format!("{} does not exist.", path.display()));
    }
    Diagnostic::new(Code::FileUnreadable, format!("{} cannot be read: {error}.", path.display()))
}

pub fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::new(Code::OutputFailed, format!("{} cannot be written: {error}.", path.display()))
}
