//! Cells that overlap like a hand of cards. Their middles lie on an arc, and each is turned with it.

use kurbo::{Point, Rect, Size};

use super::{Cell, Cells, Order};
use crate::design::template::DEFAULT_SIZE;
use crate::design::template::values::Length;

const STEP_DEGREES: f64 = 12.0;
const WIDEST_DEGREES: f64 = 70.0;
/// From one middle to the next, as a share of a cell's width: enough to show a card's corner and some of its art.
const STEP_SHARE: f64 = 0.38;
/// With more steps than this the cells move closer, so that a whole deck is still a hand.
const MOST_FULL_STEPS: f64 = 7.0;
/// Enough to find the size to within a millionth of the box.
const HALVINGS: u32 = 20;

#[derive(Clone, Copy)]
pub struct Fan {
    /// From the first cell's turn to the last one's.
    pub sweep_degrees: Option<f64>,
    /// From one middle to the next. A share is of a cell's width.
    pub spacing: Option<Length>,
}

impl Fan {
    pub(super) fn cut(self, order: Order) -> Cells {
        let card = DEFAULT_SIZE.width / DEFAULT_SIZE.height;
        if let Some(size) = order.fixed_size(card) {
            return self.cells(order.count, size);
        }
        let aspect = order.aspect.unwrap_or(card);
        let of_height = |height: f64| self.cells(order.count, Size::new(height * aspect, height));
        let mut fitting = 0.0;
        let mut too_large = order.room.max_side();
        for _ in 0..HALVINGS {
            let middle = f64::midpoint(fitting, too_large);
            let fits = (order.room - of_height(middle).extent.size()).min_side() >= 0.0;
            if fits { fitting = middle } else { too_large = middle }
        }
        // A spacing that is too wide by itself leaves the cells as high as the box, and the fan sticks out.
        of_height(if fitting > 0.0 { fitting } else { order.room.height })
    }

    fn cells(self, count: usize, size: Size) -> Cells {
        let steps = (count - 1).max(1) as f64;
        let step_degrees = self.sweep_degrees.unwrap_or((STEP_DEGREES * steps).min(WIDEST_DEGREES)) / steps;
        let usual = Length::Share(STEP_SHARE * (MOST_FULL_STEPS / steps).min(1.0));
        let spacing = self.spacing.unwrap_or(usual).mm(size.width);
        let cell = |index: usize| {
            let from_middle = index as f64 - (count - 1) as f64 / 2.0;
            let turn_degrees = from_middle * step_degrees;
            let middle = if step_degrees == 0.0 {
                Point::new(from_middle * spacing, 0.0)
            } else {
                let radius = spacing / step_degrees.to_radians();
                let (sine, cosine) = turn_degrees.to_radians().sin_cos();
                Point::new(radius * sine, radius * (1.0 - cosine))
            };
            Cell { area: Rect::from_center_size(middle, size), turn_degrees }
        };
        Cells::of((0..count).map(cell).collect())
    }
}
