//! One face, at once.

use bytes::Bytes;
use kurbo::{Affine, Rect, Shape as _, Stroke};

use super::prepare::{Inputs, PreparedDeck, PreparedEdition};
use super::{Build, PlacedElement, Side};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, nearest, quoted};
use crate::base::units::SizeMm;
use crate::data::items::Item;
use crate::design::layout::{Trace, no_back};
use crate::paint::raster;
use crate::paint::scene::{Color, Node, Paint, Scene};

/// How far inside the trim printers ask text to stay: an eighth of an inch.
const SAFE_MM: f64 = 3.175;

/// The face that a preview shows.
#[derive(Clone, Debug, Default)]
pub struct Pick {
    /// An id, or a position from 1. The first item if none is given.
    pub item: Option<String>,
    pub side: Side,
    /// Shows the bleed too, and draws the trim and the safe zone.
    pub guides: bool,
}

#[derive(Debug)]
pub struct Preview {
    pub png: Bytes,
    pub warnings: Diagnostics,
    pub deck: String,
    pub item: String,
    /// The part of the face that the image shows, in mm.
    pub area_mm: Rect,
    pub elements: Vec<PlacedElement>,
}

/// The face that was picked, laid out but not painted.
pub(super) struct PickedFace {
    scene: Scene,
    dpi: f64,
    warnings: Diagnostics,
    deck: String,
    item: String,
    pub elements: Vec<PlacedElement>,
}

impl Build<'_> {
    /// A project with variants is shown in its first, unless the options name another.
    pub fn preview(&self, pick: &Pick) -> Result<Preview, Diagnostics> {
        let PickedFace { mut scene, dpi, warnings, deck, item, elements } = self.lay_out_pick(pick)?;
        let bleed_mm = if pick.guides { scene.bleed_mm } else { 0.0 };
        let area_mm = scene.size.rect().inflate(bleed_mm, bleed_mm);
        let size = SizeMm::new(area_mm.width(), area_mm.height()).at_dpi(dpi);
        let painter = self.painter();
        let _permit = painter.reserve(size, raster::PNG_BYTES_PER_PX)?;
        let pixels = if pick.guides {
            scene.nodes.extend(guides(&scene));
            painter.area(&scene, area_mm, size)?
        } else {
            painter.face(&scene, dpi)?
        };
        Ok(Preview { png: pixels.png(dpi), warnings, deck, item, area_mm, elements })
    }

    pub(super) fn lay_out_pick(&self, pick: &Pick) -> Result<PickedFace, Diagnostics> {
        let inputs = Inputs::with_decks(*self)?;
        let (edition, mut faults) = inputs.prepare_alone(inputs.shown())?;
        let (deck, item) = picked(&edition, &self.options.filter, pick)?;
        let fit_sizes = deck.fit_sizes()?;
        let layout = &deck.design.layout;
        // The face is laid out again for as long as it meets art that is still to be fetched.
        let face = loop {
            let face =
                deck.face(item, pick.side, &fit_sizes, Trace::Elements).ok_or_else(|| no_back(&quoted(&item.id)))?;
            if !deck.fetch_wanted() {
                break face;
            }
        };
        faults.extend(face.diagnostics);
        self.verdict(&mut faults)?;
        Ok(PickedFace {
            scene: face.scene,
            dpi: layout.dpi,
            warnings: faults,
            deck: deck.data.name.clone(),
            item: item.id.clone(),
            elements: face.elements,
        })
    }
}

/// Among the items that the filter keeps: the one with that id, else the one at that position.
fn picked<'a>(
    edition: &'a PreparedEdition<'a>,
    filter: &[(String, String)],
    pick: &Pick,
) -> Result<(&'a PreparedDeck<'a>, &'a Item), Diagnostics> {
    let all = edition.decks.iter().flat_map(|deck| deck.data.items.iter().map(move |item| (deck, item)));
    let matches = edition.matches(filter)?.concat();
    let kept: Vec<_> = all.zip(matches).filter(|(_, is_kept)| *is_kept).map(|(found, _)| found).collect();
    let by_id = pick.item.as_ref().and_then(|id| kept.iter().find(|(_, item)| item.id == *id));
    let wanted = pick.item.as_deref().unwrap_or("1");
    let by_position = || kept.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    by_id.or_else(by_position).copied().ok_or_else(|| {
        let hint = match nearest(wanted, kept.iter().map(|(_, item)| item.id.as_str())) {
            Some(id) => format!("Did you mean \"{id}\"?"),
            None => format!("Give an id, or a position from 1 to {}.", kept.len()),
        };
        Diagnostic::new(Code::ItemUnknown, format!("There is no item {}.", quoted(wanted))).hint(hint).into()
    })
}

/// The cut in red, and the safe zone dashed in blue.
fn guides(scene: &Scene) -> [Node; 2] {
    let trim = scene.size.rect();
    let cut = scene.outline.clone().unwrap_or_else(|| trim.to_path(0.0));
    let shrink = |side: f64| (1.0 - 2.0 * SAFE_MM / side).max(0.0);
    let centre = Affine::translate(trim.center().to_vec2());
    let safe = centre
        * Affine::scale_non_uniform(shrink(trim.width()), shrink(trim.height()))
        * centre.inverse()
        * cut.clone();
    let dash = trim.size().max_side() / 80.0;
    [
        Node::stroke(cut, Paint::Solid(Color::rgb(0xe0, 0x20, 0x40)), Stroke::new(0.2)),
        Node::stroke(safe, Paint::Solid(Color::rgb(0x10, 0x80, 0xf0)), Stroke::new(0.2).with_dashes(0.0, [dash, dash])),
    ]
}
