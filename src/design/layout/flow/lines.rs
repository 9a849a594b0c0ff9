//! Rows, columns and grids, cut into cells.
//!
//! Each child asks for a [`Slot`]: a length of its own, or a share of what the others leave. When a line is too full,
//! its texts give up length, and shrink to fit what they keep.

use kurbo::{Point, Rect, Size};

use crate::base::axes::{Axes, Axis};
use crate::design::layout::block::{Block, BlockContent};
use crate::design::template::choices::Kind;

/// What one child asks of a row or column.
#[derive(Default)]
pub struct Slot {
    /// With its margins.
    pub length: f64,
    /// Its share of the free space.
    weight: f64,
    /// How much of its length it gives up when the line is too full: a text's, which then shrinks.
    pub yields: f64,
    /// What it gets of the free space even if texts must shrink for it.
    least: f64,
}

impl Slot {
    /// What the slots leave of a line, which is negative if it is too full.
    pub fn free(slots: &[Self], line: f64, gap: f64) -> f64 {
        line - total(slots.iter().map(|slot| slot.length), gap)
    }

    /// The free space that a line must have.
    pub fn least(slots: &[Self]) -> f64 {
        slots.iter().map(|slot| slot.least).fold(0.0, f64::max)
    }
}

/// What becomes of the children that have no length of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flexible {
    ShareFreeSpace,
    /// For a parent whose own size follows from theirs, and so has no free space yet.
    AreMeasured,
}

impl Block {
    /// The cells of the children of a row or column.
    pub(super) fn line(&mut self, inner: Rect, axis: Axis) -> Vec<Rect> {
        let room = Axes::from(inner.size());
        let gap = self.flow.spacing.mm(room[axis]);
        let mut slots = self.slots(inner.size(), axis, Some(room[axis.other()]), Flexible::ShareFreeSpace);
        match axis {
            Axis::X => self.keep_words_whole(inner.size(), &mut slots),
            Axis::Y => slots = self.shrink_together(inner.size(), gap, slots),
        }
        let mut lengths: Vec<f64> = lengths(&slots, room[axis], gap).collect();

        // What nobody took lies before and after the cells, as the alignment says. A last text that is aligned to the
        // far end takes it, and so gets there.
        let spare = (room[axis] - total(lengths.iter().copied(), gap)).max(0.0);
        let is_at_start = self.flow.align[axis] == 0.0;
        if let Some((child, length)) = self.flowing_children().last().zip(lengths.last_mut())
            && is_at_start
            && child.is_measured(axis)
            && matches!(&child.content, BlockContent::Text(text) if text.lies_at_end(axis))
        {
            *length += spare;
        }
        let mut corner = Axes::splat(0.0);
        corner[axis] = spare * self.flow.align[axis];
        let mut cells = Vec::with_capacity(slots.len());
        for length in lengths {
            let mut size = room;
            size[axis] = length;
            cells.push(Rect::from_origin_size(inner.origin() + corner.to_vec2(), size.to_size()));
            corner[axis] += length + gap;
        }
        cells
    }

    /// A text that shares a row's free space is not squeezed out by a longer one. It keeps room for its longest word or
    /// run of icons, up to half the row.
    fn keep_words_whole(&mut self, room: Size, slots: &mut [Slot]) {
        if slots.iter().all(|slot| slot.yields == 0.0) {
            return;
        }
        let all_weights: f64 = slots.iter().map(|slot| slot.weight).sum();
        for (child, slot) in self.flowing_children().zip(slots) {
            if slot.weight > 0.0 && matches!(child.content, BlockContent::Text(_)) {
                let narrowest = child.measure(Axes::NONE, Size::new(0.0, room.height)).width;
                slot.least = slot.least.max((narrowest * all_weights / slot.weight).min(room.width / 2.0));
            }
        }
    }

    /// The cells of a grid, row after row.
    pub(super) fn grid(&mut self, inner: Rect) -> Vec<Rect> {
        let columns = self.grid_columns();
        let gap = Axes::from(inner.size()).map(|side| self.flow.spacing.mm(side));
        let width = column_width(inner.width(), gap.x, columns);
        let slots = self.slots(Size::new(width, inner.height()), Axis::Y, Some(width), Flexible::ShareFreeSpace);

        // A row is as high as its children say. The rows that say nothing share the rest.
        let own_height = |row: &[Slot]| row.iter().all(|slot| slot.weight == 0.0).then(|| longest(row));
        let heights: Vec<Option<f64>> = slots.chunks(columns).map(own_height).collect();
        let taken = total(heights.iter().map(|height| height.unwrap_or(0.0)), gap.y);
        let free = (inner.height() - taken).max(0.0);
        let sharing_rows = heights.iter().filter(|height| height.is_none()).count();

        let above = if sharing_rows == 0 { free * self.flow.align.y } else { 0.0 };
        let mut y = inner.y0 + above;
        let mut cells = Vec::with_capacity(slots.len());
        for (height, row) in heights.into_iter().zip(slots.chunks(columns)) {
            let height = height.unwrap_or(free / sharing_rows as f64);
            for column in 0..row.len() {
                let x = inner.x0 + column as f64 * (width + gap.x);
                cells.push(Rect::from_origin_size(Point::new(x, y), (width, height)));
            }
            y += height + gap.y;
        }
        cells
    }

    /// Without `Columns`, a grid is about square.
    pub(super) fn grid_columns(&mut self) -> usize {
        let count = self.flowing_children().count();
        self.flow.columns.unwrap_or_else(|| (count as f64).sqrt().ceil() as usize).max(1)
    }

    /// `breadth` is the line's size on the other axis, if that is settled.
    pub(super) fn slots(&mut self, room: Size, axis: Axis, breadth: Option<f64>, flexible: Flexible) -> Vec<Slot> {
        self.flowing_children().map(|child| child.slot(room, axis, breadth, flexible)).collect()
    }

    fn slot(&mut self, room: Size, axis: Axis, breadth: Option<f64>, flexible: Flexible) -> Slot {
        let mut known = self.given_size(room);
        let margins = self.margins(room);
        if let Some(length) = known[axis] {
            return Slot { length: length + margins[axis], ..Slot::default() };
        }

        if flexible == Flexible::AreMeasured || self.is_measured(axis) {
            let across = axis.other();
            let within_margins = breadth.map(|breadth| (breadth - margins[across]).max(0.0));
            known[across] = known[across].or(within_margins);
            let length = axis.of(self.measure(known, room));
            let yields = if self.has_text() { length } else { 0.0 };
            return Slot { length: length + margins[axis], yields, ..Slot::default() };
        }

        // Art is not squeezed out by a long text: it keeps a quarter of the line, or its own shape.
        let quarter = if self.has_image() { axis.of(room) / 4.0 } else { 0.0 };
        let least = match (self.content.aspect(), breadth, axis) {
            (Some(aspect), Some(height), Axis::X) => (height * aspect).min(quarter),
            (Some(aspect), Some(width), Axis::Y) => (width / aspect).min(quarter),
            _ => quarter,
        };
        Slot { length: margins[axis], weight: self.placement.weight.unwrap_or(1.0), yields: 0.0, least }
    }

    /// Whether it takes its content's size along a row or column, and no share of the free space.
    pub(super) fn is_measured(&self, axis: Axis) -> bool {
        self.placement.size[axis].is_none() && self.placement.weight.is_none() && self.sizes_itself(axis)
    }

    /// Whether it would, if it had no size or weight.
    fn sizes_itself(&self, axis: Axis) -> bool {
        if let Some(by_content) = self.placement.by_content {
            return by_content;
        }
        match &self.content {
            BlockContent::Text(_) => true,
            // An empty table takes no room.
            _ if self.kind == Some(Kind::Table) => true,
            BlockContent::Line(line) => line.axis != axis,
            // One repeat of a list is as large as what it holds.
            BlockContent::Nothing if self.kind.is_none() => self.children_settle_length(axis),
            content => content.aspect().is_some() && self.placement.size[axis.other()].is_some(),
        }
    }

    /// Children that follow each other along `axis` must all have a length. Of those side by side, one is enough.
    fn children_settle_length(&self, axis: Axis) -> bool {
        let has_length = |child: &Self| child.placement.size[axis].is_some() || child.is_measured(axis);
        let mut flowing = self.children.iter().filter(|child| child.is_in_flow()).peekable();
        if self.flow.mode.axis() == Some(axis) {
            flowing.peek().is_some() && flowing.all(has_length)
        } else {
            flowing.any(has_length)
        }
    }
}

/// The length that each slot gets of a line.
pub fn lengths(slots: &[Slot], line: f64, gap: f64) -> impl Iterator<Item = f64> {
    // Texts give up what the line lacks, and what its art must have.
    let free = Slot::free(slots, line, gap);
    let all_yields: f64 = slots.iter().map(|slot| slot.yields).sum();
    let given_up = (Slot::least(slots) - free).clamp(0.0, all_yields);

    // What is then free is shared by weight.
    let shared = (free + given_up).max(0.0);
    let all_weights: f64 = slots.iter().map(|slot| slot.weight).sum();
    slots.iter().map(move |slot| {
        let gained = shared * share(slot.weight, all_weights);
        let lost = given_up * share(slot.yields, all_yields);
        slot.length + gained - lost
    })
}

pub fn column_width(grid_width: f64, gap: f64, columns: usize) -> f64 {
    ((grid_width + gap) / columns as f64 - gap).max(0.0)
}

/// The lengths end to end, with a gap between each two.
pub fn total(lengths: impl Iterator<Item = f64>, gap: f64) -> f64 {
    lengths.reduce(|sum, length| sum + gap + length).unwrap_or(0.0)
}

pub fn longest(slots: &[Slot]) -> f64 {
    slots.iter().map(|slot| slot.length).fold(0.0, f64::max)
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
