//! The PNG of each front, and of each distinct back.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::Side;
use super::laid_out::LaidOutDeck;
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::output::write_failed;
use crate::data::items::FacePaths;
use crate::export::{Face, Run};
use crate::paint::raster;

/// How far the PNGs of a whole run have come.
#[derive(Default)]
pub struct PngCounts {
    items: u64,
    fronts_done: AtomicU64,
    pub rendered: AtomicU64,
    pub reused: AtomicU64,
}

impl PngCounts {
    pub fn new(items: u64) -> Self {
        Self { items, ..Self::default() }
    }
}

struct Png<'a> {
    path: String,
    side: Side,
    face: Face<'a>,
}

/// Writes a deck's faces into `folder`, and gives the paths of each item's.
pub fn write(
    run: &Run<'_>,
    deck: &LaidOutDeck<'_>,
    folder: &str,
    counts: &PngCounts,
) -> Result<Vec<FacePaths>, Diagnostic> {
    let mut paths = Vec::new();
    let mut pngs = Vec::new();
    let mut backs = HashSet::new();
    for (item, card) in deck.cards() {
        let mut add = |path: &str, side, face| {
            pngs.push(Png { path: path.to_owned(), side, face: deck.export_face(item, side, face) });
        };
        let front = format!("{folder}/{}", card.file_name.png(item.copies));
        add(&front, Side::Front, &card.faces.front);
        let back = card.faces.back.as_ref().map(|face| {
            let path = format!("{folder}/backs/{:.10}.png", face.hash);
            if backs.insert(path.clone()) {
                add(&path, Side::Back, face);
            }
            path
        });
        paths.push(FacePaths { front: Some(front), back, size_mm: None });
    }
    let dpi = deck.prepared.design.layout.dpi;
    pngs.par_iter().with_max_len(4).try_for_each(|png| png.write(run, dpi, counts))?;
    Ok(paths)
}

impl Png<'_> {
    fn write(&self, run: &Run<'_>, dpi: f64, counts: &PngCounts) -> Result<(), Diagnostic> {
        run.monitor.proceed()?;
        let renderer = format!("png {} {} {dpi}", env!("CARGO_PKG_VERSION"), raster::VERSION);
        let key = Hash::of_parts([self.face.hash.as_ref(), renderer.as_bytes()]);
        if run.sink.reuse(&self.path, &key).map_err(write_failed)? {
            counts.reused.fetch_add(1, Relaxed);
        } else {
            let scene = self.face.scene()?;
            let permit = run.painter.reserve(scene.size.at_dpi(dpi), raster::PNG_BYTES_PER_PX)?;
            let png = run.painter.face(&scene, dpi)?.png(dpi);
            drop(permit);
            run.sink.put(&self.path, Some(key), png).map_err(write_failed)?;
            counts.rendered.fetch_add(1, Relaxed);
        }
        if self.side == Side::Front {
            // The last step is left for the end, as other outputs may follow.
            let done = counts.fronts_done.fetch_add(1, Relaxed) + 1;
            run.monitor.set_progress(done.min(counts.items - 1), counts.items);
        }
        Ok(())
    }
}
