//! A look at how `print.pdf` begins, without writing it.

use kurbo::Shape as _;

use super::booklet::{Booklet, Sides};
use super::{all_steps, has_reverse, lay_out};
use crate::base::diagnostic::Diagnostics;
use crate::base::limits::Limits;
use crate::export::Deck;
use crate::export::pdf::{Page, Placement, Shown};
use crate::paint::raster::Painter;
use crate::paint::scene::{Color, Node, Scene};

pub struct FirstSheet {
    /// The size of the paper: the front, and then the reverse if it is printed.
    pub sides: Vec<Scene>,
    /// How many `print.pdf` has.
    pub sheets: usize,
}

/// Makes the scenes of that sheet's faces only. None if there are no pieces.
pub fn first_sheet(decks: &[Deck], limits: &Limits, painter: &Painter) -> Result<Option<FirstSheet>, Diagnostics> {
    let mut found = Diagnostics::default();
    let (paper_setup, layouts) = lay_out(decks, None, &mut found);
    found.into_result(())?;
    let steps = all_steps(&layouts);
    let sides = if has_reverse(&steps, paper_setup) { Sides::Both } else { Sides::Fronts };
    let (pages, sheets) = Booklet::new(&steps, paper_setup, sides, limits)?.first_sheet("print.pdf", painter)?;
    Ok((sheets > 0).then(|| FirstSheet { sides: pages.into_iter().map(scene).collect(), sheets }))
}

fn scene(page: Page) -> Scene {
    let faces = page.placements.into_iter().filter_map(|Placement { artwork, transform, window }| {
        let Shown::Inline(artwork) = artwork else { return None };
        let shown = window.map_or(artwork.area, |window| window.intersect(artwork.area));
        Some(Node::transformed(transform, vec![Node::clipped(shown.to_path(0.0), artwork.nodes)]))
    });
    let nodes = page.grounds.into_iter().chain(faces).chain(page.marks).collect();
    Scene { size: page.size, bleed_mm: 0.0, outline: None, background: Color::WHITE, nodes }
}
