//! Images by their bare names, in any letter case and with or without an extension.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};
use crate::base::project::{self, ImageKind, Project};
use crate::base::remote::{DriveFile, Link};

#[derive(Clone, Debug, PartialEq)]
pub enum ImageFile {
    File(String),
    /// With its name.
    Remote(String, Link),
    /// The project has only its name.
    LeftOut(String),
}

impl ImageFile {
    pub fn name(&self) -> &str {
        let (Self::File(name) | Self::Remote(name, _) | Self::LeftOut(name)) = self;
        name
    }

    fn kind(&self) -> Option<ImageKind> {
        ImageKind::of(self.name())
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
        let left_out = project.left_out().map(|path| ImageFile::LeftOut(path.to_owned()));
        let mut by_stem: BTreeMap<String, Vec<ImageFile>> = BTreeMap::new();
        for entry in files.chain(drive).chain(left_out).filter(|entry| entry.kind().is_some()) {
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

    /// The images whose paths end in `name`, of the first kind that there is.
    pub fn matches(&self, name: &str) -> Vec<&ImageFile> {
        let name = name.to_lowercase();
        let named = |stem| self.by_stem.get(stem).into_iter().flatten();
        let ends_in_name = |path: &str| {
            let path = path.to_lowercase();
            path.strip_suffix(&name).is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
        };
        let mut found: Vec<&ImageFile> = named(project::stem(&name)).filter(|file| ends_in_name(file.name())).collect();
        if ImageKind::of(&name) != Some(ImageKind::Common) {
            let is_bare_name =
                |file: &&ImageFile| file.name().rsplit_once('.').is_some_and(|(bare, _)| ends_in_name(bare));
            found.extend(named(project::file_name(&name)).filter(is_bare_name));
        }
        let first = found.iter().map(|file| file.kind()).min();
        found.retain(|file| Some(file.kind()) == first);
        found
    }

    /// The image that the first of `names` to fit any stands for. One of an earlier kind is taken wherever it is.
    pub fn find(&self, names: &[String]) -> Result<Option<ImageFile>, Diagnostic> {
        let fitting = names.iter().map(|name| (name, self.matches(name))).filter(|(_, found)| !found.is_empty());
        let Some((name, found)) = fitting.min_by_key(|(_, found)| found[0].kind()) else { return Ok(None) };
        // If none can be drawn, it does not matter which is meant.
        if found.len() == 1 || found[0].kind() == Some(ImageKind::Unsupported) {
            return Ok(Some(found[0].clone()));
        }
        let names: Vec<&str> = found.iter().map(|entry| entry.name()).collect();
        Err(Diagnostic::new(Code::ImageAmbiguous, format!("{} could be {}.", quoted(name), listing(&names)))
            .hint("Give the whole path with its extension, or rename one of the files."))
    }
}

/// Whether this is the name of an image in a format that can be drawn.
pub fn is_image(name: &str) -> bool {
    matches!(ImageKind::of(name), Some(ImageKind::Common | ImageKind::Rare))
}
