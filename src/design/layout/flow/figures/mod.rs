//! The modes that set children out in a figure: `HexGrid`, `Ring`, `Fan` and `Track`.
//!
//! All cells of a figure have one size. That is the size of the first child if it has one in mm, and otherwise the
//! largest at which the figure fits its box. Each mode cuts its cells wherever it likes, and they are then moved into
//! the box together.

mod fan;
mod hexes;
mod ring;
mod track;

use kurbo::{Affine, Rect, Size};

pub use self::fan::Fan;
pub use self::ring::Ring;
pub use self::track::Track;
use crate::base::axes::{Axes, Axis};
use crate::design::layout::block::{Block, KnownSize};
use crate::design::template::choices::Facing;
use crate::design::template::hexes::HexBoard;
use crate::design::template::values::Length;

#[derive(Clone, Copy)]
pub enum Figure {
    Hexes(HexBoard),
    Ring(Ring),
    Fan(Fan),
    Track(Track),
}

/// What a figure is cut for.
#[derive(Clone, Copy)]
struct Order {
    /// One or more.
    count: usize,
    room: Size,
    /// The first child's, with its margins.
    size: KnownSize,
    /// The first child's width over its height, if it keeps a shape.
    aspect: Option<f64>,
    gap: f64,
}

#[derive(Clone, Copy)]
struct Cell {
    /// Before it is turned about its middle.
    area: Rect,
    turn_degrees: f64,
}

struct Cells {
    all: Vec<Cell>,
    /// What the figure takes up, with its empty places.
    extent: Rect,
}

impl Block {
    /// The box of each child. The turn of its cell is added to its rotation.
    pub(super) fn arrange_figure(&mut self, figure: Figure, inner: Rect) -> Vec<Rect> {
        let Cells { all, extent } = self.cut(figure, inner.size());
        let align = self.flow.align;
        let spare = Axes::from_fn(|axis| (axis.of(inner.size()) - axis.of(extent.size())) * align[axis]);
        let shift = inner.origin() + spare.to_vec2() - extent.origin();
        let middle = Axes::splat(0.5);
        let mut cells = all.into_iter();
        let place = |child: &mut Self| {
            let Some(cell) = child.is_in_flow().then(|| cells.next()).flatten() else {
                return child.box_in(inner, inner.size(), middle, None);
            };
            let area = cell.area + shift;
            let own = child.box_in(area, area.size(), middle, None);
            child.effects.rotation_degrees += cell.turn_degrees - child.placement.turn_degrees;
            child.placement.turn_degrees = cell.turn_degrees;
            let turn = Affine::rotate_about(cell.turn_degrees.to_radians(), area.center());
            Rect::from_center_size(turn * own.center(), own.size())
        };
        self.children.iter_mut().map(place).collect()
    }

    /// What the figure takes up when it is given `room`.
    pub(super) fn figure_size(&mut self, figure: Figure, room: Size) -> Size {
        self.cut(figure, room).extent.size()
    }

    /// The scale at which the figure would lie within `room`.
    pub fn figure_scale(&mut self, figure: Figure, room: Size) -> f64 {
        let size = self.figure_size(figure, room);
        if room.is_zero_area() { 1.0 } else { (room.width / size.width).min(room.height / size.height) }
    }

    fn cut(&mut self, figure: Figure, room: Size) -> Cells {
        let count = self.flowing_children().count();
        let first = self.children.iter().find_map(Self::ground);
        let Some(first) = first else { return Cells::of(vec![Cell::upright(Rect::ZERO); count]) };
        let margins = first.margins(Size::ZERO);
        let fixed = |axis: Axis| match first.placement.size[axis]? {
            Length::Mm(mm) => Some(mm + margins[axis]),
            Length::Share(_) => None,
        };
        let order = Order {
            count,
            room,
            size: Axes::from_fn(fixed),
            aspect: first.content.aspect(),
            gap: self.flow.spacing.mm(room.min_side()),
        };
        match figure {
            Figure::Hexes(board) => hexes::cut(board, order),
            Figure::Ring(ring) => ring.cut(order),
            Figure::Fan(fan) => fan.cut(order),
            Figure::Track(track) => track.cut(order),
        }
    }

    /// The element that gives a cell its size: the block itself, or the first in one repeat of a list.
    fn ground(&self) -> Option<&Self> {
        match self.kind {
            _ if !self.is_in_flow() => None,
            Some(_) => Some(self),
            None if self.children.is_empty() => None,
            None if self.placement.size.has_any() || self.flow.mode.axis().is_some() => Some(self),
            None => self.children.iter().find(|child| child.is_in_flow()).or(Some(self)),
        }
    }
}

impl Order {
    /// A cell's size, if the first child gives one side or both. `aspect` is for one that keeps no shape.
    fn fixed_size(&self, aspect: f64) -> Option<Size> {
        let aspect = self.aspect.unwrap_or(aspect);
        let width = self.size.x.or(self.size.y.map(|height| height * aspect))?;
        Some(Size::new(width, self.size.y.unwrap_or(width / aspect)))
    }
}

impl Cell {
    fn upright(area: Rect) -> Self {
        Self { area, turn_degrees: 0.0 }
    }

    fn bounds(&self) -> Rect {
        Affine::rotate_about(self.turn_degrees.to_radians(), self.area.center()).transform_rect_bbox(self.area)
    }
}

impl Cells {
    fn of(all: Vec<Cell>) -> Self {
        let extent = all.iter().map(Cell::bounds).reduce(|extent, one| extent.union(one)).unwrap_or_default();
        Self { all, extent }
    }
}

impl Facing {
    /// How far a cell is turned, for which outward is this many degrees clockwise from up.
    fn turn_degrees(self, outward: f64) -> f64 {
        match self {
            Self::Up => 0.0,
            Self::Outward => outward.rem_euclid(360.0),
            Self::Inward => (outward + 180.0).rem_euclid(360.0),
        }
    }
}
