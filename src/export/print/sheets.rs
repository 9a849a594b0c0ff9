//! Pieces dealt onto sheets, and each side of a sheet as a page.

use kurbo::{Affine, BezPath, Rect, Shape as _};

use super::faces::{Edge, Stored};
use super::grid::{Grid, mirror};
use super::marks;
use super::page_text::Position;
use super::setup::Setup;
use crate::base::diagnostic::Diagnostic;
use crate::base::output::Side;
use crate::design::template::export_settings::Marks;
use crate::export::pdf::{Page, Placement};
use crate::paint::scene::{Node, Paint};

/// One copy of a piece, by the positions of those of its faces that the file holds. A gap has neither.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pair {
    pub front: Option<usize>,
    pub back: Option<usize>,
}

/// Pieces that share sheets.
#[derive(Debug)]
pub struct Section<'a> {
    pub setup: &'a Setup,
    pub grid: Grid,
    pub copies: Vec<Pair>,
}

/// The cells of one side of a sheet.
#[derive(Default)]
struct Cells {
    placements: Vec<Placement>,
    /// A viewer smooths the edge of each clip, so that paper shows where two pieces meet. These close that seam.
    grounds: Vec<Node>,
    trims: Vec<Rect>,
    outlines: BezPath,
}

impl Section<'_> {
    pub fn sheets(&self) -> usize {
        (self.copies.len() * self.grid.tiles_a_piece()).div_ceil(self.grid.capacity())
    }

    pub fn page(&self, sheet: usize, position: &Position, faces: &Stored) -> Result<Page, Diagnostic> {
        let grid = &self.grid;
        let setup = self.setup;
        let is_front = position.side == Side::Front;
        let Cells { mut placements, mut grounds, mut trims, outlines } = self.cells(sheet, position.side, faces)?;
        let mut block = if is_front { grid.block() } else { self.behind().transform_rect_bbox(grid.block()) };
        if grid.folded {
            let backs = self.cells(sheet, Side::Back, faces)?;
            placements.extend(backs.placements);
            grounds.extend(backs.grounds);
            trims.extend(backs.trims);
            block = block.union(grid.behind().transform_rect_bbox(block));
        }
        let art = block.inflate(grid.reach, grid.reach);

        let mut nodes = Vec::new();
        let mut room = grid.page.rect();
        if let Some(pattern) = &setup.page_text {
            let (text, rest) = marks::page_text(&pattern.fill(position), grid.page, art);
            nodes.push(text);
            room = rest;
        }
        let is_tiled = grid.tiles_a_piece() > 1;
        // The cut is made from the front. A line on the back would only show where the printer drifts.
        match setup.marks {
            Marks::Crop => nodes.push(marks::crop(&trims, art, room)),
            Marks::Lines if is_front => nodes.push(marks::across(&trims, room)),
            Marks::Outline if is_front && is_tiled => {
                let line = marks::hairline(outlines, marks::GUIDE);
                nodes.push(Node::clipped(art.to_path(0.0), vec![line]));
                nodes.push(marks::crop(&trims, art, room));
            }
            Marks::Outline if is_front => nodes.push(marks::hairline(outlines, marks::GUIDE)),
            _ => {}
        }
        if grid.folded {
            nodes.push(marks::fold(grid, room));
        }
        if is_tiled && is_front && setup.marks != Marks::None {
            nodes.extend(marks::joins(grid, sheet % grid.tiles_a_piece()));
        }
        let is_one_face = setup.paper.is_none() && !grid.folded;
        let boxes = is_one_face.then(|| [block, art].map(|area| area.intersect(grid.page.rect())));
        Ok(Page { size: grid.page, grounds, placements, marks: nodes, boxes })
    }

    fn behind(&self) -> Affine {
        self.grid.behind().then_translate(self.setup.back_offset)
    }

    fn cells(&self, sheet: usize, side: Side, faces: &Stored) -> Result<Cells, Diagnostic> {
        let grid = &self.grid;
        let tiles = self.grid.tiles_a_piece();
        let first = sheet * grid.capacity();
        let filled = grid.capacity().min(self.copies.len() * tiles - first);
        let mut cells = Cells::default();
        for index in 0..filled {
            let copy = self.copies[(first + index) / tiles];
            let tile = grid.tile((first + index) % tiles);
            let face = match side {
                Side::Front => copy.front,
                Side::Back => copy.back,
            };
            let Some(face) = face else { continue };
            let (artwork, Edge { outline, ground }) = faces.show(face)?;
            let cell = grid.cell(index);
            let as_front = Affine::translate(cell.origin() - tile.origin());
            // A back's own left edge lies behind its front's right edge, so the two mirrors cancel.
            let (onto_page, from_face) = match side {
                Side::Front => (Affine::IDENTITY, Affine::IDENTITY),
                Side::Back => (self.behind(), mirror(self.setup.size.width)),
            };
            let transform = onto_page * as_front * from_face;
            let shown = (as_front * from_face).inverse().transform_rect_bbox(grid.cell_with_bleed(index, filled));
            cells.placements.push(Placement { artwork, transform, window: (grid.reach > 0.0).then_some(shown) });
            let with_bleed = self.setup.size.rect().inflate(self.setup.bleed, self.setup.bleed);
            let painted = transform.transform_rect_bbox(shown.intersect(with_bleed));
            cells.grounds.extend(ground.map(|color| Node::fill(painted.to_path(0.0), Paint::Solid(color))));
            cells.trims.push(onto_page.transform_rect_bbox(cell));
            cells.outlines.extend(outline.iter().flat_map(|outline| transform * outline));
        }
        Ok(cells)
    }
}
