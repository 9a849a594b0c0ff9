//! One face, at once.

use kurbo::{Affine, Shape as _, Stroke};

use super::survey::Source;
use super::{Build, Pick, Preview};
use crate::diagnostic::{Diagnostic, Diagnostics, quoted};
use crate::items::{self, Deck, Item};
use crate::raster::{self, Painter, Pixels};
use crate::scene::{Color, Node, Paint, Scene};
use crate::units::SizeMm;

/// How far inside the trim printers ask text to stay: an eighth of an inch.
const SAFE_MM: f64 = 3.175;

impl Build<'_> {
    /// A project with variants is shown in its first.
    pub fn preview(&self, pick: &Pick) -> Result<Preview, Diagnostics> {
        let (editions, loader, mut faults) = (self.editions_with_decks()?, self.loader(), Diagnostics::default());
        let Some((mut layouts, mut decks)) = self.read(&editions[0], &editions[0], &loader, &mut faults) else {
            return Err(faults);
        };
        items::identify(&mut decks, None, self.options.extent(), self.limits)?;
        let at = if self.options.filter.is_empty() { Some(picked(&decks, pick)?.0) } else { None };
        for (_, (layout, deck)) in
            layouts.iter_mut().zip(&decks).enumerate().filter(|(deck, _)| at.is_none_or(|at| at == *deck))
        {
            layout.fit_groups = Source { layout, deck }.fit_groups()?;
        }
        items::narrow(&mut decks, &self.options.filter)?;
        let (at, item) = picked(&decks, pick)?;
        let source = Source { layout: &layouts[at], deck: &decks[at] };
        let face = loop {
            let no_back = || {
                Diagnostic::error("BACK_MISSING", format!("{} has no back.", quoted(&item.id)))
                    .hint("Give the template a Back.")
            };
            let face = source.face(item, pick.side, true).ok_or_else(no_back)?;
            if !source.layout.assets.fetch_wanted() {
                break face;
            }
        };
        faults.extend(face.diagnostics);
        self.verdict(&mut faults)?;

        let (mut scene, dpi, painter) = (face.scene, source.layout.dpi, Painter::new(self.limits));
        let bleed = if pick.guides { scene.bleed_mm } else { 0.0 };
        let area = scene.size.rect().inflate(bleed, bleed);
        let size = SizeMm::new(area.width(), area.height()).at_dpi(dpi);
        painter.allow(size)?;
        let _permit = raster::reserve(size);
        let pixels: Pixels = if pick.guides {
            scene.nodes.extend(guides(&scene));
            painter.area(&scene, area, size)?
        } else {
            painter.face(&scene, dpi)?
        };
        Ok(Preview {
            png: pixels.png(dpi),
            warnings: faults,
            deck: source.deck.name.clone(),
            item: item.id.clone(),
            area_mm: [area.x0, area.y0, area.width(), area.height()],
            elements: face.elements,
        })
    }
}

/// The item with that id, else at that position, and the place of its deck.
fn picked<'a>(decks: &'a [Deck], pick: &Pick) -> Result<(usize, &'a Item), Diagnostic> {
    let all = || decks.iter().enumerate().flat_map(|(at, deck)| deck.items.iter().map(move |item| (at, item)));
    let by_id = pick.item.as_ref().and_then(|id| all().find(|(_, item)| item.id == *id));
    let wanted = pick.item.as_deref().unwrap_or("1");
    by_id.or_else(|| all().nth(wanted.parse::<usize>().ok()?.checked_sub(1)?)).ok_or_else(|| {
        let near = crate::diagnostic::nearest(wanted, all().map(|(_, item)| item.id.as_str()));
        let hint = near.map_or_else(
            || format!("Give an id, or a position from 1 to {}.", all().count()),
            |id| format!("Did you mean \"{id}\"?"),
        );
        Diagnostic::error("ITEM_UNKNOWN", format!("There is no item {}.", quoted(wanted))).hint(hint)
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
