//! Cells round the edge of a box, with one in each corner.
//!
//! Opposite sides have the same number. An odd count leaves the last side one short, and its cells longer.

use kurbo::{Rect, Size};

use super::{Cell, Cells, Order};
use crate::base::axes::{Axes, Axis};
use crate::design::template::choices::{Corner, Facing};

/// However few they are, cells reach no further into the box than this share of its shorter side.
const DEEPEST: f64 = 0.25;
/// Clockwise from the top left: whether each corner is at the far end of each axis.
const CORNERS: [Axes<bool>; 4] =
    [Axes::new(false, false), Axes::new(true, false), Axes::new(true, true), Axes::new(false, true)];

#[derive(Clone, Copy)]
pub struct Track {
    pub start: Corner,
    pub is_clockwise: bool,
    /// Along the top, with both corners.
    pub columns: Option<usize>,
    pub facing: Facing,
}

impl Track {
    pub(super) fn cut(self, order: Order) -> Cells {
        let fixed = order.fixed_size(1.0);
        let steps = self.steps(order, fixed);
        let mut room = Axes::from(order.room);
        let corner = match fixed {
            Some(size) if self.facing == Facing::Up => Axes::from(size),
            Some(size) => Axes::splat(size.height),
            None => Axes::from_fn(|axis| {
                let even = (room[axis] + order.gap) / (steps[axis] + 1) as f64 - order.gap;
                // Corners with no cell between them must meet.
                let most = if steps[axis] == 1 { even } else { order.room.min_side() * DEEPEST };
                even.min(most).max(0.0)
            }),
        };
        // Cells with a size of their own are never laid over each other: the track grows.
        if let Some(size) = fixed {
            for axis in [Axis::X, Axis::Y] {
                let between = (steps[axis] - 1) as f64 * (self.length(size, axis) + order.gap);
                room[axis] = room[axis].max(2.0 * corner[axis] + between + order.gap);
            }
        }

        let mut all = Vec::with_capacity(order.count);
        for side in 0..4 {
            let from = self.corner(side);
            let along = self.axis(side);
            let left = order.count - all.len();
            let count = if side == 3 && left + 1 == steps[along] { left } else { steps[along] };
            let gap = match fixed {
                Some(size) => {
                    let taken = 2.0 * corner[along] + count.saturating_sub(1) as f64 * self.length(size, along);
                    (room[along] - taken) / count as f64
                }
                None => order.gap,
            };
            let side = Side { from, along, count, room, corner, gap };
            all.extend((0..count.min(left)).map(|index| side.cell(index, self.facing)));
        }
        Cells { all, extent: room.to_size().to_rect() }
    }

    /// From one corner to the next, across and down. The cells come as near to their own shape as they can.
    fn steps(self, order: Order, fixed: Option<Size>) -> Axes<usize> {
        let both = order.count.div_ceil(2).max(2);
        let across = match self.columns {
            Some(columns) => columns.saturating_sub(1).clamp(1, u32::MAX as usize),
            None => {
                let size = fixed.unwrap_or(Size::new(1.0, 1.0));
                let fitting = Axes::from_fn(|axis| axis.of(order.room) / self.length(size, axis));
                let columns = (both + 2) as f64 * fitting.x / (fitting.x + fitting.y);
                // The side that is one short must keep a cell between its corners, or the track would have a gap.
                let mut least = Axes::splat(1);
                if !order.count.is_multiple_of(2) && both > 3 {
                    least[self.axis(3)] = 3;
                }
                (columns.round() as usize).saturating_sub(1).clamp(least.x, both - least.y)
            }
        };
        Axes::new(across, both.saturating_sub(across).max(1))
    }

    /// How much of a side along `axis` a cell of this size takes.
    fn length(self, size: Size, axis: Axis) -> f64 {
        if self.facing == Facing::Up { axis.of(size) } else { size.width }
    }

    /// Along which a side runs, counted from 0.
    fn axis(self, side: usize) -> Axis {
        if self.corner(side).x == self.corner(side + 1).x { Axis::Y } else { Axis::X }
    }

    /// The corner that is reached after this many sides.
    fn corner(self, sides: usize) -> Axes<bool> {
        let onward = if self.is_clockwise { sides } else { 4 - sides };
        CORNERS[(self.start as usize + onward) % 4]
    }
}

/// A corner, and the cells up to the next.
struct Side {
    from: Axes<bool>,
    along: Axis,
    count: usize,
    room: Axes<f64>,
    /// The size of a corner's cell.
    corner: Axes<f64>,
    gap: f64,
}

impl Side {
    fn cell(&self, index: usize, facing: Facing) -> Cell {
        let Self { from, along, count, room, corner, gap } = *self;
        let mut size = corner;
        let mut inward = Axes::splat(0.0);
        if index > 0 {
            let pitch = (room[along] - 2.0 * corner[along] - gap) / (count - 1) as f64;
            size[along] = (pitch - gap).max(0.0);
            inward[along] = corner[along] + gap + (index - 1) as f64 * pitch;
        }
        let middle = Axes::from_fn(|axis| {
            let distance = inward[axis] + size[axis] / 2.0;
            if from[axis] { room[axis] - distance } else { distance }
        });

        let outward = match (along, from[along.other()]) {
            (Axis::X, false) => 0.0,
            (Axis::Y, true) => 90.0,
            (Axis::X, true) => 180.0,
            (Axis::Y, false) => 270.0,
        };
        if along == Axis::Y && facing != Facing::Up {
            size = Axes::new(size.y, size.x);
        }
        let area = Rect::from_center_size(middle.to_vec2().to_point(), size.to_size());
        Cell { area, turn_degrees: facing.turn_degrees(outward) }
    }
}
