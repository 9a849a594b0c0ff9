//! An image with `Slice`: nine cells, of which the corners keep their size and the rest stretch.

use std::sync::Arc;

use kurbo::{Affine, Insets, Point, Rect, Size};

use super::warp;
use crate::base::axes::{Axes, Axis};
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::design::assets::{Art, Look};
use crate::design::layout::Pass;
use crate::design::layout::paint::Setting;
use crate::design::layout::shapes::CORNERS_PER_ELEMENT;
use crate::design::template::values::art::Slice;
use crate::paint::raster::is_axis_aligned;
use crate::paint::scene::{Drawing, Effect, Group, Image, Node, Origin, Picture, visit};

/// What is left to stretch of a picture whose edges meet, in mm.
const LEAST_MIDDLE_MM: f64 = 0.001;

/// How far the cells of a bitmap that stretch reach beneath those that do not, so that no viewer shows a gap.
const TUCK_MM: f64 = 0.25;

/// The edges of a picture at its natural size.
#[derive(Clone, Copy, Default)]
pub struct Edges {
    natural: Size,
    /// On each axis, the first and the last, in mm.
    sides: Axes<[f64; 2]>,
}

impl Edges {
    pub fn new(slice: Slice, natural: Size, source: &str) -> Result<Self, Diagnostic> {
        let [top, right, bottom, left] = slice.0.0;
        let sides = Axes::new([left, right], [top, bottom]);
        let sides = Axes::from_fn(|axis| sides[axis].map(|side| side.mm(axis.of(natural))));
        let edges = Self { natural, sides };
        let excess = edges.size() - natural;
        // A bitmap's size in mm is seldom round, so edges that are meant to meet may pass each other a little.
        if excess.max_side() > 0.1 {
            let Size { width, height } = natural;
            let message = format!("The edges in Slice overlap, as {source} is only {width:.1} x {height:.1} mm.");
            let hint = "Give smaller lengths, or percentages of the picture. Zoom then sets how large they print.";
            return Err(Diagnostic::new(Code::ValueInvalid, message).hint(hint));
        }
        Ok(edges)
    }

    /// Of opposite edges together.
    pub fn size(&self) -> Size {
        self.sides.map(|[first, last]| first + last).to_size()
    }

    /// How large they are drawn in a box. In one too small for them they all shrink alike, and so keep their shape.
    pub fn scale_in(&self, room: Size, zoom: f64) -> f64 {
        let taken = self.size();
        zoom.min(room.width / taken.width).min(room.height / taken.height)
    }
}

/// The lines that part the cells, with the outer edges: in the picture, and where they are drawn.
pub struct Grid {
    pub from: Axes<[f64; 4]>,
    pub to: Axes<[f64; 4]>,
}

impl Grid {
    /// The picture's side is counted in `units` to the millimetre.
    fn new(edges: &Edges, units: f64, area: Rect, scale: f64) -> Self {
        let from = |axis: Axis| {
            let [first, last] = edges.sides[axis];
            let whole = axis.of(edges.natural);
            let start = first.min(whole - LEAST_MIDDLE_MM).max(0.0);
            [0.0, start, (whole - last).max(start + LEAST_MIDDLE_MM), whole].map(|line| line * units)
        };
        let to = |axis: Axis| {
            let [first, last] = edges.sides[axis];
            let whole = axis.of(area.size());
            [0.0, first * scale, whole - last * scale, whole]
                .map(|line| line + axis.of(area.origin().to_vec2().to_size()))
        };
        Self { from: Axes::from_fn(from), to: Axes::from_fn(to) }
    }

    /// Each cell that shows, in the picture and where it is drawn, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Rect, Rect)> {
        self.shown(0..9).map(|at| self.cell(at))
    }

    /// As [`Self::cells`], from the middle to the sides to the corners, each reaching a little beneath the later ones.
    fn tucked_cells(&self) -> impl Iterator<Item = (Rect, Rect)> {
        self.shown([4, 1, 3, 5, 7, 0, 2, 6, 8]).map(|at| {
            let tucks = Axes::from_fn(|axis| match self.to[axis] {
                [start, first, last, end] if at[axis] == 1 => {
                    [first - start, end - last].map(|edge| TUCK_MM.min(edge / 2.0))
                }
                _ => [0.0; 2],
            });
            let (from, to) = self.cell(at);
            (from, to + Insets::new(tucks.x[0], tucks.y[0], tucks.x[1], tucks.y[1]))
        })
    }

    /// The column and row of those of these cells that have a size. They are numbered row by row.
    fn shown(&self, numbers: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Axes<usize>> {
        numbers.into_iter().map(|number| Axes::new(number % 3, number / 3)).filter(|&at| {
            let (from, to) = self.cell(at);
            from.size().min_side() > 0.0 && to.size().min_side() > 1e-9
        })
    }

    fn cell(&self, at: Axes<usize>) -> (Rect, Rect) {
        let of = |lines: &Axes<[f64; 4]>| Rect::new(lines.x[at.x], lines.y[at.y], lines.x[at.x + 1], lines.y[at.y + 1]);
        (of(&self.from), of(&self.to))
    }

    /// The transform of the cell that a point of the picture lies in, or is nearest to.
    pub fn transform_at(&self, point: Point) -> Affine {
        let index = |axis: Axis| match (self.from[axis], axis.of(point.to_vec2().to_size())) {
            ([start, first, ..], place) if place < first && start < first => 0,
            ([.., last, end], place) if place > last && last < end => 2,
            _ => 1,
        };
        let (from, to) = self.cell(Axes::from_fn(index));
        Affine::translate(to.origin().to_vec2())
            * Affine::scale_non_uniform(to.width() / from.width(), to.height() / from.height())
            * Affine::translate(-from.origin().to_vec2())
    }

    /// With a bitmap's lines between its pixels, and at least one pixel in each cell that is drawn.
    fn on_pixels(mut self) -> Self {
        for axis in [Axis::X, Axis::Y] {
            let [_, first, last, whole] = self.from[axis];
            let whole = whole.round();
            let pixels = |edge: f64| if edge > 1e-6 { edge.round().max(1.0) } else { 0.0 };
            let last = (whole - pixels(whole - last)).max(1.0);
            self.from[axis] = [0.0, pixels(first).min(last - 1.0), last, whole];
        }
        self
    }
}

/// A drawing that is stretched to one size.
struct Warped {
    drawing: Arc<Drawing>,
    corners: usize,
}

impl Reusable for Warped {
    const SHELF: Shelf = Shelf::SvgArt;

    fn bytes(&self) -> usize {
        1024 + self.corners * size_of::<kurbo::PathEl>()
    }
}

impl Pass<'_> {
    /// The art over `area`, with its edges at `scale` times their natural size.
    pub(super) fn sliced(
        &mut self,
        (art, origin): (&Art, &Origin),
        edges: &Edges,
        area: Rect,
        scale: f64,
        setting: Setting,
    ) -> Node {
        let made = match &art.look {
            Look::Bitmap(picture) => {
                let grid = Grid::new(edges, art.frame.width() / edges.natural.width, area, scale).on_pixels();
                self.sliced_bitmap(picture, &grid, area, setting)
            }
            Look::Drawing(drawing) => self.sliced_drawing(art, drawing, edges, area, scale),
        };
        made.unwrap_or_else(|fault| {
            self.report(origin.locate(fault));
            art.placed(area, area)
        })
    }

    /// Each cell is a picture of its own, which all cards share whatever their sizes.
    fn sliced_bitmap(
        &self,
        whole: &Arc<Picture>,
        grid: &Grid,
        area: Rect,
        setting: Setting,
    ) -> Result<Node, Diagnostic> {
        let image = |(from, to)| Node::Image(Image { picture: Picture::part(whole, from), rect: to, visible: to });
        let joints = grid.from.map(|[_, first, last, _]| [first as u32, last as u32]);
        if is_axis_aligned(setting.transform) && self.layout.assets.painter.hides_overlaps(whole, joints)? {
            return Ok(Node::Group(Group::of(grid.tucked_cells().map(image).collect())));
        }

        // Cells that are turned or translucent would show their joints, so they become one picture.
        let corner = area.origin().to_vec2();
        let cells = grid.cells().map(|(from, to)| image((from, to - corner))).collect();
        let picture = Picture::effect(cells, area - corner, Effect::Flatten);
        Ok(Node::transformed(Affine::translate(corner), vec![picture]))
    }

    fn sliced_drawing(
        &mut self,
        art: &Art,
        drawing: &Drawing,
        edges: &Edges,
        area: Rect,
        scale: f64,
    ) -> Result<Node, Diagnostic> {
        let grid = Grid::new(edges, scale, area.size().to_rect(), scale);
        let lines = [grid.from.x, grid.from.y, grid.to.x, grid.to.y];
        let frame = [art.frame.x0, art.frame.y0];
        let key = Hash::of_parts([drawing.hash.as_ref(), bytemuck::bytes_of(&lines), bytemuck::bytes_of(&frame)]);
        let warped = self.layout.assets.painter.caches.get_or_make(key, || {
            let unstretched = (edges.natural * scale).to_rect();
            let nodes = warp::nodes(&[art.placed(unstretched, unstretched)], Affine::IDENTITY, &grid);
            let mut corners = 0;
            visit(&nodes, Affine::IDENTITY, &mut |node, _| {
                corners += if let Node::Shape(shape) = node { shape.path.elements().len() } else { 1 };
            });
            Ok(Warped { drawing: Drawing::new(nodes), corners })
        })?;
        self.resolver.count_blocks(warped.corners / CORNERS_PER_ELEMENT)?;
        Ok(Node::transformed(Affine::translate(area.origin().to_vec2()), vec![Node::Drawing(warped.drawing.clone())]))
    }
}
