//! The distinct faces of a file, each written once.

use indexmap::IndexMap;
use kurbo::{Affine, BezPath, Shape as _};
use rayon::prelude::*;

use super::ink_saver::save_ink;
use super::setup::Setup;
use crate::content::Hash;
use crate::diagnostic::Diagnostic;
use crate::export::pdf::{Artwork, ArtworkId, Document};
use crate::export::settings::Marks;
use crate::export::{Deck, Face, bleed};
use crate::output::Monitor;
use crate::scene::{Node, Paint};

/// This many scenes are in memory at once.
const BATCH: usize = 256;

/// By a hash of all that decides how each is drawn.
#[derive(Default)]
pub struct Faces<'a>(IndexMap<Hash, Wanted<'a>>);

struct Wanted<'a> {
    face: &'a Face<'a>,
    dpi: f64,
    bleed: f64,
    saves_ink: bool,
    is_outlined: bool,
}

pub struct Written {
    pub id: ArtworkId,
    /// The cut line, for `Marks: Outline`.
    pub outline: Option<BezPath>,
}

impl<'a> Faces<'a> {
    /// The face's position among those that [`Self::write`] gives.
    pub fn add(&mut self, face: &'a Face<'a>, deck: &Deck, setup: &Setup) -> usize {
        let (dpi, bleed) = (deck.dpi, setup.bleed);
        let (saves_ink, is_outlined) = (deck.settings.pdf.ink_saver, setup.marks == Marks::Outline);
        let flags = [saves_ink.into(), is_outlined.into()];
        let key = Hash::of_parts([face.hash.as_ref(), &dpi.to_le_bytes(), &bleed.to_le_bytes(), &flags]);
        self.0.insert_full(key, Wanted { face, dpi, bleed, saves_ink, is_outlined }).0
    }

    pub fn hash(&self) -> Hash {
        Hash::of_parts(self.0.keys())
    }

    pub fn write(&self, document: &mut Document, monitor: &Monitor) -> Result<Vec<Written>, Diagnostic> {
        let (wanted, mut written) = (self.0.values().collect::<Vec<_>>(), Vec::new());
        for batch in wanted.chunks(BATCH) {
            let made: Vec<_> = batch.par_iter().map(|one| monitor.proceed().and_then(|()| one.make())).collect();
            let (artworks, outlines): (Vec<_>, Vec<_>) = made.into_iter().collect::<Result<_, _>>()?;
            let ids = document.add_artworks(&artworks)?;
            written.extend(ids.into_iter().zip(outlines).map(|(id, outline)| Written { id, outline }));
        }
        Ok(written)
    }
}

impl Wanted<'_> {
    fn make(&self) -> Result<(Artwork, Option<BezPath>), Diagnostic> {
        let mut scene = self.face.scene()?;
        if self.saves_ink {
            scene = save_ink(&scene).into();
        }
        let trim = scene.size.rect();
        let area = trim.inflate(self.bleed, self.bleed);
        let mut nodes = vec![Node::fill(area.to_path(0.0), Paint::Solid(scene.background))];
        nodes.extend(bleed::extended(&scene, self.bleed));
        if let Some(outline) = &scene.outline {
            let bounds = outline.bounding_box();
            let growth = |side: f64| 1.0 + 2.0 * self.bleed / side;
            let grown = Affine::translate(bounds.center().to_vec2())
                * Affine::scale_non_uniform(growth(bounds.width()), growth(bounds.height()))
                * Affine::translate(-bounds.center().to_vec2());
            nodes = vec![Node::clipped(grown * outline, nodes)];
        }
        let outline = self.is_outlined.then(|| scene.outline.clone().unwrap_or_else(|| trim.to_path(0.0)));
        Ok((Artwork { nodes, area, dpi: self.dpi }, outline))
    }
}
