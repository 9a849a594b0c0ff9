//! Cells at even angles on a circle.

use std::f64::consts::FRAC_1_SQRT_2;

use kurbo::{Point, Rect, Size, Vec2};

use super::{Cell, Cells, Order};
use crate::design::template::choices::Facing;

/// However few they are, cells take no more than this share of the ring's diameter.
const LARGEST_CELL: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Ring {
    /// Clockwise from the top.
    pub start_degrees: f64,
    /// Negative for a ring that runs anticlockwise.
    pub sweep_degrees: f64,
    pub facing: Facing,
}

impl Ring {
    pub(super) fn cut(self, order: Order) -> Cells {
        // An arc has a cell at each end. On a whole circle those would be in one place.
        let steps = if self.sweep_degrees.abs() >= 360.0 { order.count } else { order.count - 1 };
        let step_degrees = if steps == 0 { 360.0 } else { self.sweep_degrees / steps as f64 };
        let size = order.fixed_size(1.0).unwrap_or_else(|| largest_square(step_degrees, order));

        let taken = if self.facing == Facing::Up { size } else { Size::new(size.height, size.height) };
        let diameter = (order.room - taken).min_side().max(0.0);
        let cell = |index: usize| {
            let degrees = self.start_degrees + index as f64 * step_degrees;
            let middle = Vec2::from_angle((degrees - 90.0).to_radians()) * diameter / 2.0;
            Cell {
                area: Rect::from_center_size(middle.to_point(), size),
                turn_degrees: self.facing.turn_degrees(degrees),
            }
        };
        Cells {
            all: (0..order.count).map(cell).collect(),
            extent: Rect::from_center_size(Point::ZERO, taken + Size::new(diameter, diameter)),
        }
    }
}

/// That at which neighbours keep apart, however they are turned.
fn largest_square(step_degrees: f64, order: Order) -> Size {
    let outer = order.room.min_side();
    let share = (step_degrees.abs().min(180.0) / 2.0).to_radians().sin() * FRAC_1_SQRT_2;
    let side = (outer * share - order.gap * FRAC_1_SQRT_2) / (1.0 + share);
    let side = side.min(outer * LARGEST_CELL).max(0.0);
    Size::new(side, side)
}
