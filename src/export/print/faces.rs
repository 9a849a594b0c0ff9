//! The distinct faces of a file, each written once.

use std::collections::HashMap;

use indexmap::IndexMap;
use kurbo::{Affine, BezPath, Shape as _};
use rayon::prelude::*;

use super::ink_saver::save_ink;
use super::setup::Setup;
use crate::content::Hash;
use crate::diagnostic::Diagnostic;
use crate::export::pdf::{Artwork, ArtworkId, Document, Shown};
use crate::export::settings::Marks;
use crate::export::{Deck, Face, bleed};
use crate::output::Monitor;
use crate::scene::{Node, Paint};

/// About this many scenes are in memory at once.
pub const BATCH: usize = 256;

/// By a hash of all that decides how each is drawn.
#[derive(Default)]
pub struct Faces<'a>(IndexMap<Hash, Wanted<'a>>);

struct Wanted<'a> {
    face: &'a Face<'a>,
    dpi: f64,
    bleed: f64,
    saves_ink: bool,
    is_outlined: bool,
    /// How many cells show it.
    uses: u64,
}

/// The cut line, for `Marks: Outline`.
type Outline = Option<BezPath>;

/// The faces of a file, once those that it shows several times are in it.
pub struct Stored<'a> {
    faces: &'a Faces<'a>,
    repeated: HashMap<usize, (ArtworkId, Outline)>,
    monitor: &'a Monitor,
}

impl<'a> Faces<'a> {
    /// Gives the face's position, by which [`Stored::show`] knows it.
    pub fn add(&mut self, face: &'a Face<'a>, uses: u64, deck: &Deck, setup: &Setup) -> usize {
        let (dpi, bleed) = (deck.dpi, setup.bleed);
        let (saves_ink, is_outlined) = (deck.settings.pdf.ink_saver, setup.marks == Marks::Outline);
        let flags = [saves_ink.into(), is_outlined.into()];
        let entry =
            self.0.entry(Hash::of_parts([face.hash.as_ref(), &dpi.to_le_bytes(), &bleed.to_le_bytes(), &flags]));
        let position = entry.index();
        entry.or_insert(Wanted { face, dpi, bleed, saves_ink, is_outlined, uses: 0 }).uses += uses;
        position
    }

    pub fn hash(&self) -> Hash {
        Hash::of_parts(self.0.keys())
    }

    pub fn store(&'a self, document: &mut Document, monitor: &'a Monitor) -> Result<Stored<'a>, Diagnostic> {
        let positions: Vec<usize> = (0..self.0.len()).filter(|&position| self.0[position].uses > 1).collect();
        let mut repeated = HashMap::new();
        for batch in positions.chunks(BATCH) {
            let made: Vec<_> = batch.par_iter().map(|&position| self.0[position].make(monitor)).collect();
            let (artworks, outlines): (Vec<_>, Vec<_>) = made.into_iter().collect::<Result<_, _>>()?;
            repeated.extend(batch.iter().copied().zip(document.store(&artworks)?.into_iter().zip(outlines)));
        }
        Ok(Stored { faces: self, repeated, monitor })
    }
}

impl Stored<'_> {
    pub fn show(&self, position: usize) -> Result<(Shown, Outline), Diagnostic> {
        match self.repeated.get(&position) {
            Some((id, outline)) => Ok((Shown::Stored(*id), outline.clone())),
            None => self.faces.0[position].make(self.monitor).map(|(art, outline)| (Shown::Inline(art), outline)),
        }
    }
}

impl Wanted<'_> {
    fn make(&self, monitor: &Monitor) -> Result<(Artwork, Outline), Diagnostic> {
        monitor.proceed()?;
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
