//! The size that a block asks for: that of its content or of its children, whichever is larger, plus its padding.

use kurbo::Size;

use super::lines::{Flexible, column_width, longest, total};
use super::{insets, known_or};
use crate::base::axes::{Axes, Axis};
use crate::design::layout::block::{Block, BlockContent, KnownSize, Measurement};
use crate::design::template::choices::Mode;

impl Block {
    /// `room` is the most that it has to wrap in.
    pub(super) fn measure(&mut self, known: KnownSize, room: Size) -> Size {
        // Without this, each level of content-sized blocks would measure those inside it again.
        if let Some(earlier) = self.measured.iter().find(|earlier| earlier.known == known && earlier.room == room) {
            return earlier.size;
        }
        if let Some(size) = self.fixed_aspect().and_then(|aspect| in_proportion(known, aspect)) {
            return known_or(known, size);
        }
        let outer = known_or(known, room);
        let padding = insets(self.flow.padding, outer).size();
        let inner = self.inner(outer.to_rect()).size();
        let inner_known = Axes::from_fn(|axis| known[axis].map(|_| axis.of(inner)));

        let content = self.content.measure(inner_known, inner);
        let children = self.measure_children(inner_known, inner);
        let asked = Axes::from_fn(|axis| axis.of(content).max(axis.of(children)) + axis.of(padding));
        let size = known_or(known, asked.to_size());
        self.measured.push(Measurement { known, room, size });
        size
    }

    /// That of a shape which its children do not stretch: one that clips them, or is pinned and holds a picture.
    fn fixed_aspect(&self) -> Option<f64> {
        let BlockContent::Shape(shape) = &self.content else { return None };
        let holds_picture = || self.children.iter().any(|child| child.is_in_flow() && child.has_image());
        shape.aspect().filter(|_| self.effects.clip || (!self.is_in_flow() && holds_picture()))
    }

    fn measure_children(&mut self, known: KnownSize, room: Size) -> Size {
        if let Some(figure) = self.flow.figure {
            return known_or(known, self.figure_size(figure, room));
        }
        let width = match (known.x, self.flow.mode) {
            (Some(width), _) => width,
            (None, Mode::Grid) => room.width,
            (None, _) => self.children_length(Axis::X, known, room),
        };
        let height = match (known.y, self.flow.mode) {
            (Some(height), _) => height,
            (None, Mode::Row) => self.row_height(width, room),
            (None, Mode::Grid) => self.grid_height(width, room),
            (None, _) => self.children_length(Axis::Y, known, room),
        };
        Size::new(width, height)
    }

    fn children_length(&mut self, axis: Axis, known: KnownSize, room: Size) -> f64 {
        let slots = self.slots(room, axis, known[axis.other()], Flexible::AreMeasured);
        if self.flow.mode.axis() == Some(axis) {
            total(slots.iter().map(|slot| slot.length), self.flow.spacing.mm(axis.of(room)))
        } else {
            longest(&slots)
        }
    }

    /// How high the children of a row are depends on the width that each is left with.
    fn row_height(&mut self, width: f64, room: Size) -> f64 {
        let row = Size::new(width.min(room.width), room.height);
        let cells = self.line(row.to_rect(), Axis::X);
        let mut highest: f64 = 0.0;
        for (child, cell) in self.flowing_children().zip(cells) {
            let margins = child.margins(room);
            let width = (cell.width() - margins.x).max(0.0);
            let known = Axes::new(Some(width), child.given_size(room).y);
            highest = highest.max(child.measure(known, room).height + margins.y);
        }
        highest
    }

    fn grid_height(&mut self, width: f64, room: Size) -> f64 {
        let columns = self.grid_columns();
        let spacing = self.flow.spacing;
        let cell = Size::new(column_width(width, spacing.mm(width), columns), room.height);
        let slots = self.slots(cell, Axis::Y, Some(cell.width), Flexible::AreMeasured);
        total(slots.chunks(columns).map(longest), spacing.mm(room.height))
    }
}

impl BlockContent {
    /// Width over height, for what keeps its shape.
    pub(super) fn aspect(&self) -> Option<f64> {
        match self {
            Self::Image(image) => image.aspect(),
            Self::Shape(shape) => shape.aspect(),
            Self::Card(card) => Some(card.size().aspect_ratio_width()),
            _ => None,
        }
    }

    /// Where its box lies in a cell that it does not fill, if it says so itself.
    pub(super) fn own_align(&self) -> Axes<Option<f64>> {
        match self {
            Self::Image(image) => image.box_align,
            Self::Line(line) => line.box_align,
            Self::Card(card) => card.align,
            _ => Axes::NONE,
        }
    }

    fn measure(&mut self, known: KnownSize, room: Size) -> Size {
        if let Some(size) = self.aspect().and_then(|aspect| in_proportion(known, aspect)) {
            return size;
        }
        match self {
            Self::Text(text) => text.measure(room.width),
            Self::Image(image) => image.natural_size().unwrap_or_default(),
            Self::Card(card) => card.size(),
            Self::Table(table) => table.measure(room.width),
            Self::Line(line) => Size::new(line.width.mm(room.width), line.width.mm(room.height)),
            _ => Size::ZERO,
        }
    }
}

/// The size that follows from one known side.
fn in_proportion(known: KnownSize, aspect: f64) -> Option<Size> {
    let by_width = known.x.map(|width| Size::new(width, width / aspect));
    by_width.or(known.y.map(|height| Size::new(height * aspect, height)))
}
