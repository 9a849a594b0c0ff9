//! A project: an immutable set of files, by path and content hash.

mod image_kind;
mod left_out;
mod outputs;
mod path;

use std::collections::BTreeMap;

use bytes::Bytes;

pub use self::image_kind::{ImageKind, unsupported_image};
pub use self::left_out::{is_left_out, is_left_out_art, is_left_out_folder, is_unnameable};
pub use self::outputs::{OUTPUT_LIST, listed_outputs};
pub use self::path::{clean_path, extension, file_name, folder, stem, url_path};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};

/// A project keeps the name of art that was left out of it, such as `orc.psd`, for the message to a card that wants
/// `orc`. Each is an empty entry in this folder, which no upload can write to as it is hidden.
const LEFT_OUT: &str = ".left-out/";

#[derive(Clone, Debug, Default)]
pub struct Project {
    files: BTreeMap<String, Content>,
}

pub fn hash_of<'a>(files: impl Iterator<Item = (&'a str, &'a Content)>) -> Hash {
    Hash::of_parts(files.flat_map(|(path, content)| [path.as_bytes(), content.hash.as_ref()]))
}

impl Project {
    /// Adds or replaces a file. `path` has been through [`clean_path`].
    pub fn insert(&mut self, path: String, content: Content) {
        self.files.insert(path, content);
    }

    /// Removes a file, or the name of one that was left out.
    pub(crate) fn remove(&mut self, path: &str) {
        self.files.remove(path);
        self.files.remove(&format!("{LEFT_OUT}{path}"));
    }

    /// `nothing` is an empty content, kept wherever the project's files are.
    pub(crate) fn note_left_out(&mut self, path: &str, nothing: Content) {
        self.files.insert(format!("{LEFT_OUT}{path}"), nothing);
    }

    /// The paths of the art that was left out.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = &str> {
        self.entries().filter_map(|(path, _)| path.strip_prefix(LEFT_OUT))
    }

    pub fn get(&self, path: &str) -> Option<&Content> {
        self.files.get(path)
    }

    /// Of every path and its content.
    pub fn hash(&self) -> Hash {
        hash_of(self.entries())
    }

    /// Every file, ordered by path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Content)> {
        self.entries().filter(|(path, _)| !path.starts_with(LEFT_OUT))
    }

    /// All that a store must keep: the files, and the names of those left out.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Content)> {
        self.files.iter().map(|(path, content)| (path.as_str(), content))
    }

    /// The path of the file that `name` means when it is written in the file `from`: beside that file, else from the
    /// project's top. Letter case decides only between files that differ in nothing else.
    pub fn find(&self, name: &str, from: &str) -> Result<Option<&str>, Diagnostic> {
        let beside = clean_path(&format!("./{}/{name}", folder(from)));
        let from_top = clean_path(name);
        if let Err(outside) = &from_top
            && (beside.is_err() || name.starts_with(['/', '\\']))
        {
            return Err(outside.clone());
        }
        for wanted in [beside, from_top].into_iter().flatten() {
            if let Some((path, _)) = self.files.get_key_value(&wanted) {
                return Ok(Some(path));
            }
            let lower = wanted.to_lowercase();
            let alike: Vec<&String> = self.files.keys().filter(|path| path.to_lowercase() == lower).collect();
            match alike[..] {
                [] => {}
                [path] => return Ok(Some(path)),
                _ => {
                    let message = format!("{} could be {}.", quoted(name), listing(&alike));
                    return Err(Diagnostic::new(Code::FileAmbiguous, message).hint("Write the name exactly."));
                }
            }
        }
        Ok(None)
    }

    /// The bytes of the file at exactly this path.
    pub fn read(&self, path: &str) -> Result<Bytes, Diagnostic> {
        read(self.get(path).ok_or_else(|| self.missing(path))?, path)
    }

    /// The error for a file that the project lacks.
    pub(crate) fn missing(&self, name: &str) -> Diagnostic {
        let alike = self.files.keys().filter(|path| extension(path) == extension(name));
        Diagnostic::new(Code::FileMissing, format!("The project has no file {}.", quoted(name)))
            .hint("Add the file to the project.")
            .suggest(name, alike)
    }
}

impl FromIterator<(String, Content)> for Project {
    fn from_iter<I: IntoIterator<Item = (String, Content)>>(files: I) -> Self {
        Self { files: files.into_iter().collect() }
    }
}

/// The bytes of a file, with a failure told as a diagnostic that names it.
pub fn read(content: &Content, name: &str) -> Result<Bytes, Diagnostic> {
    content.read().map_err(|error| Diagnostic::new(Code::FileUnreadable, format!("{name} cannot be read: {error}.")))
}
