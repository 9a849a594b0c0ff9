//! The parser cuts an arc into more curves the larger it is, without end. One slip in a number can so use up the memory.

use std::f64::consts::TAU;

use kurbo::{Arc, Point, SvgArc, Vec2};
use svgtypes::{Length, PathParser, PathSegment};

/// A whole circle of this radius becomes about 50 curves.
const LARGEST_RADIUS: f64 = 1e9;

/// Whether an attribute holds an arc that is far larger than any drawing.
pub fn is_vast(attribute: &str, value: &str) -> bool {
    match attribute {
        "r" | "rx" | "ry" => value.parse::<Length>().is_ok_and(|radius| radius.number > LARGEST_RADIUS),
        "d" => value.contains(['a', 'A']) && arcs(value).any(|arc| is_too_long(&arc)),
        _ => false,
    }
}

/// The curves grow as the sweep, and as the sixth root of the radius. So a nearly straight arc is harmless.
fn is_too_long(arc: &Arc) -> bool {
    let share = (arc.radii.x.max(arc.radii.y) / LARGEST_RADIUS).powf(1.0 / 6.0) * arc.sweep_angle.abs() / TAU;
    share > 1.0
}

fn arcs(path: &str) -> impl Iterator<Item = Arc> {
    use PathSegment::*;
    let mut pen = Point::ZERO;
    let mut start = Point::ZERO;
    PathParser::from(path).map_while(Result::ok).filter_map(move |segment| {
        let from = pen;
        let origin = if segment.is_abs() { Point::ZERO } else { pen };
        pen = match segment {
            MoveTo { x, y, .. }
            | LineTo { x, y, .. }
            | CurveTo { x, y, .. }
            | SmoothCurveTo { x, y, .. }
            | Quadratic { x, y, .. }
            | SmoothQuadratic { x, y, .. }
            | EllipticalArc { x, y, .. } => origin + Vec2::new(x, y),
            HorizontalLineTo { x, .. } => Point::new(origin.x + x, from.y),
            VerticalLineTo { y, .. } => Point::new(from.x, origin.y + y),
            ClosePath { .. } => start,
        };
        if let MoveTo { .. } = segment {
            start = pen;
        }
        let EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, .. } = segment else { return None };
        let radii = Vec2::new(rx, ry);
        let x_rotation = x_axis_rotation.to_radians();
        Arc::from_svg_arc(&SvgArc { from, to: pen, radii, x_rotation, large_arc, sweep })
    })
}
