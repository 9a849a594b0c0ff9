//! Hexes that tile. Each cell is the box round one.

use kurbo::Rect;

use super::{Cell, Cells, Order};
use crate::base::axes::Axes;
use crate::design::template::hexes::{HexBoard, HexCell};

/// A hex's measure between two sides, over that between two corners.
const SIDES_OVER_CORNERS: f64 = 0.866_025_403_784_438_6;

pub(super) fn cut(board: HexBoard, order: Order) -> Cells {
    // A hexagon that is not full keeps the place and size that it has when it is.
    let places = board.outline.cell_count().unwrap_or(order.count).max(order.count);
    let cells: Vec<HexCell> = board.cells().take(places).collect();
    let most_steps = Axes::from_fn(|axis| cells.iter().map(|cell| cell.steps[axis]).fold(0.0, f64::max));

    // For hexes of 1 mm between their sides: the size of one, and how far it is to the next.
    let across = board.top.line_axis().other();
    let unit = Axes::from_fn(|axis| if axis == across { 1.0 / SIDES_OVER_CORNERS } else { 1.0 });
    let pitch = Axes::from_fn(|axis| if axis == across { SIDES_OVER_CORNERS } else { 1.0 });

    let given = Axes::from_fn(|axis| order.size[axis].map(|side| side / unit[axis]));
    let fitting = Axes::from_fn(|axis| {
        let reach = most_steps[axis] * pitch[axis];
        (axis.of(order.room) - reach * order.gap) / (reach + unit[axis])
    });
    let between_sides = given.into_iter().flatten().reduce(f64::min).unwrap_or(fitting.x.min(fitting.y).max(0.0));

    let size = unit.map(|side| side * between_sides).to_size();
    let area = |steps: Axes<f64>| {
        let corner = Axes::from_fn(|axis| steps[axis] * pitch[axis] * (between_sides + order.gap));
        Rect::from_origin_size(corner.to_vec2().to_point(), size)
    };
    Cells {
        all: cells.iter().take(order.count).map(|cell| Cell::upright(area(cell.steps))).collect(),
        extent: size.to_rect().union(area(most_steps)),
    }
}
