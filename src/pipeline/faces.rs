//! Lays out all the faces of a prepared deck, side by side.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use kurbo::Rect;
use rayon::prelude::*;

use super::prepare::PreparedDeck;
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer};
use crate::base::output::Side;
use crate::data::items::Item;
use crate::design::layout::{BoxMm, Face, FitSizes, PlacedElement, Showing, Trace};
use crate::design::template::properties as props;
use crate::export;
use crate::paint::scene::{Node, PictureSource, Scene};

/// Scenes are kept for the outputs up to about this much. The rest are laid out again when they are needed.
const KEPT_BYTES: usize = 64 << 20;
/// Faces between two folds of the diagnostics, which would otherwise grow with the deck.
const BATCH: usize = 4096;

/// What is known of a face once it has been laid out.
pub struct LaidOutFace {
    pub hash: Hash,
    /// Without its volatile elements.
    pub lasting_hash: Hash,
    /// Unless there was no room to keep it.
    pub scene: Option<Arc<Scene>>,
}

pub struct ItemFaces {
    pub front: LaidOutFace,
    pub back: Option<LaidOutFace>,
    /// Of what laying them out found, by name.
    pub codes: Vec<Code>,
}

/// How many bytes of scenes a run still keeps.
pub struct SceneBudget(AtomicUsize);

impl Default for SceneBudget {
    fn default() -> Self {
        Self(KEPT_BYTES.into())
    }
}

impl SceneBudget {
    fn keep(&self, scene: Scene) -> Option<Arc<Scene>> {
        let bytes = weight(&scene.nodes);
        let has_room = self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).is_ok();
        has_room.then(|| Arc::new(scene))
    }
}

impl PreparedDeck<'_> {
    /// The largest size at which every text of each `FitGroup` fits.
    pub fn fit_sizes(&self) -> Result<FitSizes, Diagnostic> {
        self.fit_sizes_showing(self.showing())
    }

    pub fn fit_sizes_showing(&self, showing: Showing<'_>) -> Result<FitSizes, Diagnostic> {
        let mut sizes = FitSizes::new();
        if !self.template().has_property(props::FIT_GROUP.name) {
            return Ok(sizes);
        }
        let fitted = self.map_faces(&self.data.items, &FitSizes::new(), showing, |_, front, back| {
            Ok([front.fitted, back.map(|back| back.fitted).unwrap_or_default()].concat())
        })?;
        for (group, size_pt) in fitted.into_iter().flatten() {
            sizes.entry(group).and_modify(|least| *least = least.min(size_pt)).or_insert(size_pt);
        }
        Ok(sizes)
    }

    /// The faces of each item, in order. Their faults go to `faults`.
    pub fn lay_out_faces(
        &self,
        fit_sizes: &FitSizes,
        budget: &SceneBudget,
        faults: &mut Diagnostics,
    ) -> Result<Vec<ItemFaces>, Diagnostic> {
        let template = self.template();
        let has_volatile = template.has_property(props::VOLATILE.name) || self.showcase.is_some();
        let record = |item: &Item, side: Side, Face { scene, diagnostics, .. }: Face, found: &mut Vec<Diagnostic>| {
            found.extend(diagnostics);
            if let Some((empty, art)) = export::empty_bleed(&scene) {
                let element = self.element_at(art, item, side, fit_sizes);
                found.push(empty.at(&element.unwrap_or_else(|| template.pointer_of("BleedMM"))).of_item(&item.id));
            }
            let hash = scene.hash();
            let lasting_hash = if has_volatile { scene.lasting_hash() } else { hash };
            LaidOutFace { hash, lasting_hash, scene: budget.keep(scene) }
        };
        let record_both = |item: &Item, front: Face, back: Option<Face>| {
            let mut found = Vec::new();
            let front = record(item, Side::Front, front, &mut found);
            let back = back.map(|back| record(item, Side::Back, back, &mut found));
            // One face past a limit is enough to refuse the run, and the next would take as long to find out.
            if let Some(limit) = found.iter().find(|fault| fault.code == Code::LimitExceeded) {
                return Err(limit.clone());
            }
            Ok((ItemFaces { front, back, codes: distinct_codes(&found) }, found))
        };
        let mut all = Vec::new();
        for batch in self.data.items.chunks(BATCH) {
            for (faces, found) in self.map_faces(batch, fit_sizes, self.showing(), record_both)? {
                all.push(faces);
                faults.extend(found);
            }
        }
        Ok(all)
    }

    /// The element whose box is most like `area`, and of equal ones the uppermost that is not a text.
    fn element_at(&self, area: Rect, item: &Item, side: Side, fit_sizes: &FitSizes) -> Option<Pointer> {
        let elements = self.face(item, side, fit_sizes, Trace::Elements)?.elements;
        let distance = |element: &PlacedElement| {
            let BoxMm { x, y, width, height } = element.box_mm;
            (x - area.x0).abs() + (y - area.y0).abs() + (x + width - area.x1).abs() + (y + height - area.y1).abs()
        };
        let rank = |element: &PlacedElement| (distance(element).round() as u64, element.font_size.is_some());
        let nearest = elements.into_iter().rev().min_by_key(rank)?;
        Some(Pointer { file: nearest.file.into(), path: nearest.pointer.into() })
    }

    /// What `see` makes of each item's front and back, once all the art that they link to has arrived.
    fn map_faces<T: Send>(
        &self,
        items: &[Item],
        fit_sizes: &FitSizes,
        showing: Showing<'_>,
        see: impl Fn(&Item, Face, Option<Face>) -> Result<T, Diagnostic> + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let layout = &self.design.layout;
        let mut seen: Vec<Option<T>> = items.iter().map(|_| None).collect();
        loop {
            seen.par_iter_mut().zip(items).filter(|(seen, _)| seen.is_none()).try_for_each(|(seen, item)| {
                layout.references.monitor.proceed()?;
                let request = self.request(item, fit_sizes, showing);
                let front = self.design.front(request);
                let back = self.side(Side::Back, request);
                if !front.pending && !back.as_ref().is_some_and(|back| back.pending) {
                    *seen = Some(see(item, front, back)?);
                }
                Ok::<_, Diagnostic>(())
            })?;
            if !self.fetch_wanted() {
                return Ok(seen.into_iter().flatten().collect());
            }
        }
    }
}

fn distinct_codes(found: &[Diagnostic]) -> Vec<Code> {
    let mut codes: Vec<Code> = found.iter().map(|fault| fault.code).collect();
    codes.sort_unstable_by_key(|code| code.as_str());
    codes.dedup();
    codes
}

/// About how many bytes `nodes` hold that no other scene shares.
fn weight(nodes: &[Node]) -> usize {
    let own = |node: &Node| match node {
        Node::Shape(shape) => size_of_val(shape.path.elements()),
        Node::Text(run) => size_of_val(run.glyphs.as_slice()) + run.text.len(),
        Node::Group(group) => weight(&group.nodes),
        Node::Image(image) => match &image.picture.source {
            // The shadows inside a shadow lie beside it too, so following them would double the work at each level.
            PictureSource::Effect { nodes, .. } if image.picture.shadow_depth > 2 => 2 * size_of_val(nodes.as_slice()),
            PictureSource::Effect { nodes, .. } => weight(nodes),
            _ => 0,
        },
        Node::Drawing(drawing) if Arc::strong_count(drawing) == 1 => weight(&drawing.nodes),
        Node::Drawing(_) => 0,
    };
    nodes.iter().map(|node| 2 * size_of::<Node>() + own(node)).sum()
}
