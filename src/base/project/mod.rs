//! A project: an immutable set of files, by path and content hash.

mod left_out;
mod outputs;
mod path;

use std::collections::BTreeMap;

use bytes::Bytes;

pub use self::left_out::{is_left_out, is_left_out_folder, is_unnameable};
pub use self::outputs::{OUTPUT_LIST, listed_outputs};
pub use self::path::{clean_path, extension, file_name, folder, stem, url_path};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};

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

    pub fn get(&self, path: &str) -> Option<&Content> {
        self.files.get(path)
    }

    /// Of every path and its content.
    pub fn hash(&self) -> Hash {
        hash_of(self.files())
    }

    /// Every file, ordered by path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Content)> {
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
