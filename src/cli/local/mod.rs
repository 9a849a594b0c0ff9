//! A folder on this machine in the roles that the store has on a server: inputs, outputs, fetched files and history.

mod cache;
mod folder;
mod history;
mod manifest;
mod sink;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

pub use self::cache::FolderCache;
pub use self::folder::Folder;
pub use self::history::{Pushed, inputs_hash};
pub use self::manifest::Basis;
pub use self::sink::FolderSink;
use crate::base::content::{Content, Hash, Source};
use crate::base::diagnostic::{Code, Diagnostic};

/// Deckpress's own notes, inside a project or an output folder. Its leading dot keeps it out of the project.
const STATE_FOLDER: &str = ".deckpress";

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
