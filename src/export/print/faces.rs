//! The distinct faces of a file, each written once.

use std::collections::HashMap;

use indexmap::IndexMap;
use kurbo::{BezPath, Shape as _};
use rayon::prelude::*;

use super::ink_saver::save_ink;
use super::setup::Setup;
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::design::template::export_settings::Marks;
use crate::export::pdf::{Artwork, ArtworkId, Document, Shown, hide_unseen};
use crate::export::{Deck, Face, bleed, rim};
use crate::paint::raster::Painter;
use crate::paint::scene::{Color, Node, Paint, Scene, Shape, ShapeStyle, blends};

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

/// What a page needs to know of a face, to draw around it.
#[derive(Clone)]
pub struct Edge {
    /// The cut line, for `Marks: Outline`.
    pub outline: Option<BezPath>,
    /// The colour that lies beneath all of a rectangular face.
    pub ground: Option<Color>,
}

/// The faces of a file, once those that it shows several times are in it.
pub struct Stored<'a> {
    faces: &'a Faces<'a>,
    repeated: HashMap<usize, (ArtworkId, Edge)>,
    painter: &'a Painter,
}

impl<'a> Faces<'a> {
    /// Gives the face's position, by which [`Stored::show`] knows it.
    pub fn add(&mut self, face: &'a Face<'a>, uses: u64, deck: &Deck, setup: &Setup) -> usize {
        let dpi = deck.dpi;
        let bleed = setup.bleed;
        let saves_ink = deck.settings.pdf.ink_saver;
        let is_outlined = setup.marks == Marks::Outline;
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

    /// For a look at a page, with no document.
    pub fn unstored(&'a self, painter: &'a Painter) -> Stored<'a> {
        Stored { faces: self, repeated: HashMap::new(), painter }
    }

    pub fn store(&'a self, document: &mut Document, painter: &'a Painter) -> Result<Stored<'a>, Diagnostic> {
        let positions: Vec<usize> = (0..self.0.len()).filter(|&position| self.0[position].uses > 1).collect();
        let mut repeated = HashMap::new();
        for batch in positions.chunks(BATCH) {
            let made: Vec<_> = batch.par_iter().map(|&position| self.0[position].make(painter)).collect();
            let (artworks, edges): (Vec<_>, Vec<_>) = made.into_iter().collect::<Result<_, _>>()?;
            repeated.extend(batch.iter().copied().zip(document.store(&artworks)?.into_iter().zip(edges)));
        }
        Ok(Stored { faces: self, repeated, painter })
    }
}

impl Stored<'_> {
    pub fn show(&self, position: usize) -> Result<(Shown, Edge), Diagnostic> {
        match self.repeated.get(&position) {
            Some((id, edge)) => Ok((Shown::Stored(*id), edge.clone())),
            None => self.faces.0[position].make(self.painter).map(|(art, edge)| (Shown::Inline(art), edge)),
        }
    }
}

impl Wanted<'_> {
    fn make(&self, painter: &Painter) -> Result<(Artwork, Edge), Diagnostic> {
        painter.monitor.proceed()?;
        let mut scene = self.face.scene()?;
        if self.saves_ink {
            scene = save_ink(&scene).into();
        }
        if let Some(continued) = rim::continued(&scene, self.bleed, painter)? {
            scene = continued.into();
        }
        let trim = scene.size.rect();
        let area = trim.inflate(self.bleed, self.bleed);
        let (ground, hidden) = ground(&scene);
        let art = &scene.nodes[hidden..];
        let under = vec![Node::fill(area.to_path(0.0), Paint::Solid(ground))];
        let extended = |art: &[Node]| bleed::extended(art, &scene, self.bleed);
        let mut nodes = match ground {
            // Nothing blends with bare paper, or with what lies outside the clip of a mirror.
            _ if blends(art) => extended(&[&under, art].concat()),
            // Paper is white already, and white that is painted would lighten the edge of the next piece.
            Color::WHITE => extended(art),
            _ => under.into_iter().chain(extended(art)).collect(),
        };
        // A card is cut square before its corners are rounded, so its bleed is square too.
        let shapes_ink = |outline: &&BezPath| self.bleed == 0.0 || !rim::is_rounded_rectangle(outline);
        if let Some(outline) = scene.outline.as_ref().filter(shapes_ink) {
            nodes = vec![Node::clipped(rim::grown(outline, self.bleed), nodes)];
        }
        hide_unseen(&mut nodes, area);
        let outline = self.is_outlined.then(|| scene.outline.clone().unwrap_or_else(|| trim.to_path(0.0)));
        let ground =
            Some(ground).filter(|&color| color.a == u8::MAX && color != Color::WHITE && scene.outline.is_none());
        Ok((Artwork { nodes, area, dpi: self.dpi }, Edge { outline, ground }))
    }
}

/// The background, or the last of the first nodes that hide it with a plain colour, and how many those are.
fn ground(scene: &Scene) -> (Color, usize) {
    let design = scene.size.rect().inflate(scene.bleed_mm, scene.bleed_mm).inset(-1e-3);
    let cover = |node: &Node| match node {
        Node::Shape(Shape { path, paint: Paint::Solid(color), style: ShapeStyle::Fill(_) }) if color.a == u8::MAX => {
            let bounds = path.bounding_box();
            (bounds.contains_rect(design) && (path.area().abs() - bounds.area()).abs() < 1e-6).then_some(*color)
        }
        _ => None,
    };
    scene.nodes.iter().map_while(cover).zip(1..).last().unwrap_or((scene.background, 0))
}
