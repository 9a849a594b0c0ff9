//! Lays out every face before any is painted, so that all faults come together and a failing run wastes no work.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Side;
use crate::content::Hash;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::export;
use crate::items::{Deck, Item};
use crate::layout::{Face, Layout};
use crate::scene::{Node, Scene};
use crate::template::properties as props;

/// Scenes are kept for the outputs up to about this much. The rest are laid out again when they are needed.
const KEPT_BYTES: usize = 64 << 20;
/// Faces between two folds of the diagnostics, which would otherwise grow with the deck.
const BATCH: usize = 4096;

/// What is known of a face once it has been laid out.
#[derive(Clone)]
pub struct Surveyed {
    pub hash: Hash,
    /// Without its volatile elements.
    pub lasting: Hash,
    kept: Option<Arc<Scene>>,
}

pub struct Faces {
    pub front: Surveyed,
    pub back: Option<Surveyed>,
    /// The codes of what laying them out found.
    pub warnings: Vec<String>,
}

/// A deck's items with what lays them out.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub layout: &'a Layout<'a>,
    pub deck: &'a Deck,
}

/// How many bytes of scenes a run still keeps.
pub struct Allowance(AtomicUsize);

impl Default for Allowance {
    fn default() -> Self {
        Self(KEPT_BYTES.into())
    }
}

impl<'a> Source<'a> {
    /// Nothing for a back that the item does not have. An `@back` row is drawn as a front is.
    pub fn face(self, item: &Item, side: Side, trace: bool) -> Option<Face> {
        let size = self.layout.size_of(item);
        match (side, item.back) {
            (Side::Front, _) => Some(self.layout.front(item, size, trace)),
            (Side::Back, Some(row)) => Some(self.layout.front(&self.deck.backs[row], size, trace)),
            (Side::Back, None) => self.layout.back(item, size, trace),
        }
    }

    /// The face as exports take it.
    pub fn lazy(self, item: &'a Item, side: Side, surveyed: &'a Surveyed) -> export::Face<'a> {
        let again = move || self.face(item, side, false).map(|face| Arc::new(face.scene));
        let gone = || Diagnostic::error("INTERNAL", "A face could not be laid out a second time.");
        let make = move || {
            let scene = surveyed.kept.clone().or_else(again).ok_or_else(gone)?;
            // A layout that was stopped half way is not the face that was surveyed.
            self.layout.monitor.proceed().map(|()| scene)
        };
        export::Face::new(surveyed.hash, Arc::new(make))
    }

    /// What `see` makes of each item's front and back, once all the art that they link to has arrived.
    fn each<T: Send>(
        self,
        items: &[Item],
        see: impl Fn(&Item, Face, Option<Face>) -> Result<T, Diagnostic> + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut seen: Vec<Option<T>> = items.iter().map(|_| None).collect();
        loop {
            seen.par_iter_mut().zip(items).filter(|(seen, _)| seen.is_none()).try_for_each(|(seen, item)| {
                self.layout.monitor.proceed()?;
                let (front, back) =
                    (self.layout.front(item, self.layout.size_of(item), false), self.face(item, Side::Back, false));
                if !front.pending && !back.as_ref().is_some_and(|back| back.pending) {
                    *seen = Some(see(item, front, back)?);
                }
                Ok::<_, Diagnostic>(())
            })?;
            if !self.layout.assets.fetch_wanted() {
                return Ok(seen.into_iter().flatten().collect());
            }
        }
    }

    /// The faces of each item, in order. Their faults go to `faults`.
    pub fn survey(self, allowance: &Allowance, faults: &mut Diagnostics) -> Result<Vec<Faces>, Diagnostic> {
        let template = self.layout.template;
        let mut has_volatile = false;
        template.properties(&mut |property| has_volatile |= property.name == props::VOLATILE.name);
        let record = |item: &Item, face: Face, found: &mut Vec<Diagnostic>| {
            let Face { scene, diagnostics, .. } = face;
            found.extend(diagnostics);
            found.extend(
                export::empty_bleed(&scene).map(|empty| empty.at(&template.pointer_of("BleedMM")).of_item(&item.id)),
            );
            let hash = scene.hash();
            let lasting = if has_volatile { scene.lasting_hash() } else { hash };
            let fits =
                allowance.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(weight(&scene.nodes))).is_ok();
            Surveyed { hash, lasting, kept: fits.then(|| Arc::new(scene)) }
        };
        let mut all = Vec::new();
        for batch in self.deck.items.chunks(BATCH) {
            let surveyed = self.each(batch, |item, front, back| {
                let mut found = Vec::new();
                let (front, back) = (record(item, front, &mut found), back.map(|back| record(item, back, &mut found)));
                // One face past a limit is enough to refuse the run, and the next would take as long to find out.
                let limit = found.iter().find(|fault| fault.code == "LIMIT_EXCEEDED").cloned();
                let codes: BTreeSet<String> = found.iter().map(|fault| fault.code.to_string()).collect();
                limit.map_or(Ok((Faces { front, back, warnings: Vec::from_iter(codes) }, found)), Err)
            })?;
            for (faces, found) in surveyed {
                all.push(faces);
                faults.extend(found);
            }
        }
        Ok(all)
    }

    /// The largest size at which every text of each `FitGroup` fits.
    pub fn fit_groups(self) -> Result<HashMap<String, f64>, Diagnostic> {
        let (mut sizes, mut is_used) = (HashMap::new(), false);
        self.layout.template.properties(&mut |property| is_used |= property.name == props::FIT_GROUP.name);
        if is_used {
            let fitted = |_: &Item, front: Face, back: Option<Face>| {
                Ok([front.fitted, back.map(|back| back.fitted).unwrap_or_default()].concat())
            };
            for (group, size_pt) in self.each(&self.deck.items, fitted)?.into_iter().flatten() {
                sizes.entry(group).and_modify(|least: &mut f64| *least = least.min(size_pt)).or_insert(size_pt);
            }
        }
        Ok(sizes)
    }
}

/// About how many bytes `nodes` hold that no other scene shares.
fn weight(nodes: &[Node]) -> usize {
    let own = |node: &Node| match node {
        Node::Shape(shape) => size_of_val(shape.path.elements()),
        Node::Text(run) => size_of_val(run.glyphs.as_slice()) + run.text.len(),
        Node::Group(group) => weight(&group.nodes),
        Node::Image(image) => match &image.picture.source {
            crate::scene::PictureSource::Effect { nodes, .. } => weight(nodes),
            _ => 0,
        },
        Node::Drawing(drawing) if Arc::strong_count(drawing) == 1 => weight(&drawing.nodes),
        Node::Drawing(_) => 0,
    };
    nodes.iter().map(|node| 2 * size_of::<Node>() + own(node)).sum()
}
