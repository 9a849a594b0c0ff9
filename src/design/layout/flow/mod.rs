//! Where a block's children lie, in mm.
//!
//! A parent first cuts its inner area into cells: one for all in a stack, one each in a row, column or grid (`lines`).
//! Each child then finds its box in its cell, from its margin, size and anchor. Where a size depends on what a block
//! holds, `measure` works it out, and `shrink` sizes the texts of a full column.
//! The `figures` cut their cells on a hex grid, a ring, a fan or a track.
//! A pinned child is out of the flow, and has the whole inner area as its cell.

mod figures;
mod lines;
mod measure;
mod shrink;

use kurbo::{Affine, Insets, Rect, Size};

pub use self::figures::{Fan, Figure, Ring, Track};
use super::block::{Block, BlockContent, KnownSize};
use crate::base::axes::{Axes, Axis};
use crate::design::template::choices::Mode;
use crate::design::template::values::Sides;

/// The point of its room that a box is held to.
#[derive(Clone, Copy)]
struct Hold {
    /// 0 at the left or top, 0.5 in the middle, and 1 at the right or bottom.
    anchor: Axes<f64>,
    /// Inward from the anchor.
    offset: Axes<f64>,
}

impl Block {
    /// `area` without the padding.
    pub fn inner(&self, area: Rect) -> Rect {
        inside(area, insets(self.flow.padding, area.size()))
    }

    /// The box of each child, when this block's own is `area`.
    pub fn arrange(&mut self, area: Rect) -> Vec<Rect> {
        let inner = self.inner(area);
        if let Some(figure) = self.flow.figure {
            return self.arrange_figure(figure, inner);
        }
        let mode = self.flow.mode;
        let align = self.flow.align;
        let cells = match mode {
            Mode::Row => self.line(inner, Axis::X),
            Mode::Column => self.line(inner, Axis::Y),
            Mode::Grid => self.grid(inner),
            _ => Vec::new(),
        };
        let mut cells = cells.into_iter();
        let place = |child: &mut Self| {
            if !child.is_in_flow() || mode == Mode::Stack {
                return child.box_in(inner, inner.size(), align, None);
            }
            let cell = cells.next().unwrap_or(inner);
            let align = Axes::from_fn(|axis| child.content.own_align()[axis].unwrap_or(align[axis]));
            // In a grid, percentages are of the cell.
            let parent = if mode == Mode::Grid { cell.size() } else { inner.size() };
            child.box_in(cell, parent, align, mode.axis())
        };
        self.children.iter_mut().map(place).collect()
    }

    pub fn is_in_flow(&self) -> bool {
        self.placement.pin.is_none()
    }

    fn flowing_children(&mut self) -> impl Iterator<Item = &mut Self> {
        self.children.iter_mut().filter(|child| child.is_in_flow())
    }

    /// Its `Width` and `Height`.
    fn given_size(&self, parent: Size) -> KnownSize {
        Axes::from_fn(|axis| self.placement.size[axis].map(|length| length.mm(axis.of(parent))))
    }

    /// For each axis, the margins of both sides together.
    fn margins(&self, parent: Size) -> Axes<f64> {
        insets(self.placement.margin, parent).size().into()
    }

    /// `along` is the axis of the row or column that it is in. Along that, the cell has its size already.
    fn box_in(&mut self, cell: Rect, parent: Size, align: Axes<f64>, along: Option<Axis>) -> Rect {
        let room = inside(cell, insets(self.placement.margin, parent));
        let hold = match self.placement.pin {
            Some(pin) => {
                Hold { anchor: pin.anchor, offset: Axes::from_fn(|axis| pin.offset[axis].mm(axis.of(parent))) }
            }
            None => Hold { anchor: align, offset: Axes::splat(0.0) },
        };
        let available = hold.leaves(room);
        let mut known = self.given_size(parent);
        let is_pinned = !self.is_in_flow();
        let is_turned_text = self.effects.rotation_degrees != 0.0 && matches!(self.content, BlockContent::Text(_));
        if is_pinned && is_turned_text && !known.has_any() {
            return self.turned_text_box(room, available, hold);
        }

        // A side that is not given follows from the shape or the content, or else fills what is available.
        let keeps_shape = (is_pinned || along.is_some()) && self.content.aspect().is_some() && known.has_any();
        let hugs_content = self.placement.by_content == Some(true) && along.is_none();
        if let Some(axis) = along {
            known[axis] = Some(axis.of(room.size()));
        }
        let otherwise = if keeps_shape && is_pinned {
            self.measure(known, available)
        } else if keeps_shape || hugs_content {
            let natural = self.measure(known, available);
            Size::new(natural.width.min(available.width), natural.height.min(available.height))
        } else {
            available
        };
        hold.place(known_or(known, otherwise), room)
    }

    /// An unsized text turns about itself, and it is the turned text that lies at the anchor.
    fn turned_text_box(&mut self, room: Rect, available: Size, hold: Hold) -> Rect {
        let turn = Affine::rotate(self.effects.rotation_degrees.to_radians());
        let [cosine, sine, ..] = turn.as_coeffs();
        let runs_down = sine.abs() > cosine.abs();
        let most = if runs_down { Size::new(available.height, available.width) } else { available };
        let size = self.measure(Axes::NONE, most).min(most);
        let turned = turn.transform_rect_bbox(size.to_rect()).size();
        Rect::from_center_size(hold.place(turned, room).center(), size)
    }
}

impl Hold {
    /// What the offset leaves of `room`. From the middle, an offset only moves the box.
    fn leaves(self, room: Rect) -> Size {
        let left = |axis: Axis| {
            let taken = if self.anchor[axis] == 0.5 { 0.0 } else { self.offset[axis] };
            (axis.of(room.size()) - taken).max(0.0)
        };
        Axes::from_fn(left).to_size()
    }

    fn place(self, size: Size, room: Rect) -> Rect {
        let start = |axis: Axis| {
            let spare = axis.of(room.size()) - axis.of(size);
            let inward = if self.anchor[axis] == 1.0 { -self.offset[axis] } else { self.offset[axis] };
            spare * self.anchor[axis] + inward
        };
        Rect::from_origin_size(room.origin() + Axes::from_fn(start).to_vec2(), size)
    }
}

fn known_or(known: KnownSize, otherwise: Size) -> Size {
    Size::new(known.x.unwrap_or(otherwise.width), known.y.unwrap_or(otherwise.height))
}

fn insets(sides: Sides, parent: Size) -> Insets {
    let [top, right, bottom, left] = sides.0;
    Insets::new(left.mm(parent.width), top.mm(parent.height), right.mm(parent.width), bottom.mm(parent.height))
}

/// What is left of `area` inside `insets`, which is never less than nothing.
fn inside(area: Rect, insets: Insets) -> Rect {
    let x0 = area.x0 + insets.x0;
    let y0 = area.y0 + insets.y0;
    Rect::new(x0, y0, (area.x1 - insets.x1).max(x0), (area.y1 - insets.y1).max(y0))
}
