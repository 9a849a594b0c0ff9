//! Writes the editions of a render, each into a folder of its own with its `items.json`.

use std::io;

use bytes::Bytes;

use super::laid_out::LaidOutEdition;
use super::names::UniqueNames;
use super::outputs::Outputs;
use super::pngs::PngCounts;
use super::reprint::{DISCARD_LIST, Reprint};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostics;
use crate::base::output::{OutputFile, Sink, write_failed};
use crate::data::items::{self, Catalog, Drawn, FacePaths};

pub struct Writer<'a> {
    sink: &'a dyn Sink,
    folders: UniqueNames,
    pub counts: PngCounts,
    /// The first edition's, with the others' after it.
    pub catalog: Option<Bytes>,
}

impl<'a> Writer<'a> {
    pub fn new(sink: &'a dyn Sink, items: u64) -> Self {
        Self { sink, folders: UniqueNames::default(), counts: PngCounts::new(items), catalog: None }
    }

    pub fn edition(
        &mut self,
        outputs: &Outputs<'_>,
        reprint: Option<&Reprint>,
        warnings: &mut Diagnostics,
    ) -> Result<(), Diagnostics> {
        let edition = outputs.edition;
        let prefix = edition.name.map_or(String::new(), |name| format!("{}/", self.folders.folder(name)));
        let folder = InFolder { sink: self.sink, prefix: &prefix };
        if let Some(reprint) = reprint {
            folder.put(DISCARD_LIST, None, reprint.discard_csv.clone()).map_err(write_failed)?;
        }
        let paths = outputs.write(&folder, &prefix, &self.counts, warnings)?;
        let manifest = items::write(&drawn(edition, &paths, ""), &prefix);
        folder.put("items.json", None, manifest.json).map_err(write_failed)?;
        if let Some(earlier) = &mut self.catalog {
            *earlier = Catalog::with_edition(earlier, edition.name.unwrap_or_default(), &manifest.catalog);
        } else {
            self.catalog = Some(manifest.catalog);
            // The first edition stands for the whole render.
            if !prefix.is_empty() {
                let from_top = items::write(&drawn(edition, &paths, &prefix), "");
                self.sink.put("items.json", None, from_top.json).map_err(write_failed)?;
            }
        }
        Ok(())
    }
}

/// Each deck with the paths of its PNGs, and `prefix` before those.
fn drawn<'a>(edition: &'a LaidOutEdition<'_>, paths: &[Vec<FacePaths>], prefix: &str) -> Vec<Drawn<'a>> {
    let prefixed = |path: &Option<String>| path.as_ref().map(|path| format!("{prefix}{path}"));
    let decks = edition.decks.iter().map(|deck| &deck.prepared).zip(paths).map(|(deck, paths)| {
        let faces = deck.data.items.iter().enumerate().map(|(place, item)| FacePaths {
            front: paths.get(place).and_then(|paths| prefixed(&paths.front)),
            back: paths.get(place).and_then(|paths| prefixed(&paths.back)),
            size_mm: Some(deck.design.size_of(item)),
        });
        Drawn { deck: &deck.data, size_mm: deck.template().nominal_size(), faces: faces.collect() }
    });
    decks.collect()
}

/// An edition's folder of the outputs.
struct InFolder<'a> {
    sink: &'a dyn Sink,
    /// Empty, or ending in `/`.
    prefix: &'a str,
}

impl Sink for InFolder<'_> {
    fn reuse(&self, path: &str, key: &Hash) -> io::Result<bool> {
        self.sink.reuse(&format!("{}{path}", self.prefix), key)
    }

    fn create(&self, path: &str, key: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        self.sink.create(&format!("{}{path}", self.prefix), key)
    }

    fn publish(&self, path: &str) -> io::Result<Option<String>> {
        self.sink.publish(&format!("{}{path}", self.prefix))
    }
}
