//! Images by their bare names, in any letter case and with or without an extension.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};
use crate::base::project::{self, Project};
use crate::base::remote::{DriveFile, Link};

const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "webp", "gif", "svg"];

#[derive(Clone, Debug, PartialEq)]
pub enum ImageFile {
    File(String),
    /// With its name.
    Remote(String, Link),
}

impl ImageFile {
    pub fn name(&self) -> &str {
        let (Self::File(name) | Self::Remote(name, _)) = self;
        name
    }
}

pub struct Index {
    /// By file name in lower case, without its extension.
    by_stem: BTreeMap<String, Vec<ImageFile>>,
}

impl Index {
    pub fn new(project: &Project, drive: impl Iterator<Item = DriveFile>) -> Self {
        let files = project.files().map(|(path, _)| ImageFile::File(path.to_owned()));
        let drive = drive.map(|file| ImageFile::Remote(file.name.nfc().collect(), file.link));
        let mut by_stem: BTreeMap<String, Vec<ImageFile>> = BTreeMap::new();
        for entry in files.chain(drive).filter(|entry| is_image(entry.name())) {
            let alike = by_stem.entry(project::stem(entry.name()).to_lowercase()).or_default();
            if matches!(entry, ImageFile::File(_)) || !alike.contains(&entry) {
                alike.push(entry);
            }
        }
        Self { by_stem }
    }

    /// The names on either side of `name` in the alphabet: all of them, unless there are very many.
    pub fn stems_around(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        const EACH_SIDE: usize = 200;
        let name = name.to_lowercase();
        let before = self.by_stem.range(..name.clone()).rev().take(EACH_SIDE);
        before.chain(self.by_stem.range(name..).take(EACH_SIDE)).map(|(stem, _)| stem.as_str())
    }

    /// Every image whose path ends in `name`.
    pub fn matches(&self, name: &str) -> Vec<&ImageFile> {
        let name = name.to_lowercase();
        let stem = if is_image(&name) { project::stem(&name) } else { project::file_name(&name) };
        let ends_in_name = |entry: &&ImageFile| {
            let path = format!("/{}", entry.name().to_lowercase());
            let path = if is_image(&name) { &path } else { path.rsplit_once('.').map_or("", |(bare, _)| bare) };
            path.strip_suffix(&name).is_some_and(|folders| folders.ends_with('/'))
        };
        self.by_stem.get(stem).into_iter().flatten().filter(ends_in_name).collect()
    }

    pub fn find(&self, name: &str) -> Result<Option<ImageFile>, Diagnostic> {
        match self.matches(name)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only.clone())),
            ref several => {
                let names: Vec<&str> = several.iter().map(|entry| entry.name()).collect();
                Err(Diagnostic::new(Code::ImageAmbiguous, format!("{} could be {}.", quoted(name), listing(&names)))
                    .hint("Give the whole path with its extension, or rename one of the files."))
            }
        }
    }
}

pub fn is_image(name: &str) -> bool {
    EXTENSIONS.contains(&project::extension(name).as_str())
}
