//! Curves as straight edges, for asking what lies inside them.
//!
//! kurbo's `contains` can be wrong beside a curve that is symmetrical about its top or bottom, as a circle's may be.

use kurbo::{BezPath, PathEl, Point, Rect, Shape as _};

/// How far the edges may stray from the curves that they stand for.
const TOLERANCE_MM: f64 = 0.01;

/// Each of its parts is closed, as filling would close it.
pub fn of(path: impl IntoIterator<Item = PathEl>) -> BezPath {
    let mut polygon = BezPath::new();
    let close = |polygon: &mut BezPath| {
        if let Some(PathEl::LineTo(_)) = polygon.elements().last() {
            polygon.close_path();
        }
    };
    kurbo::flatten(path, TOLERANCE_MM, |element| {
        if let PathEl::MoveTo(_) = element {
            close(&mut polygon);
        }
        polygon.push(element);
    });
    close(&mut polygon);
    polygon
}

/// How often a path goes round a point. Only the curves near it are flattened: for any other, its chord counts the same.
pub fn winding(path: &BezPath, point: Point) -> i32 {
    if !path.iter().any(|element| matches!(element, PathEl::QuadTo(..) | PathEl::CurveTo(..))) {
        return path.winding(point);
    }
    let mut part_start = Point::ZERO;
    let mut at = Point::ZERO;
    let simplified = path.iter().map(|element| {
        let start = at;
        at = element.end_point().unwrap_or(part_start);
        let controls = match element {
            PathEl::QuadTo(control, _) => [control; 2],
            PathEl::CurveTo(first, second, _) => [first, second],
            PathEl::MoveTo(_) => {
                part_start = at;
                return element;
            }
            _ => return element,
        };
        let hull = controls.into_iter().fold(Rect::from_points(start, at), |hull, control| hull.union_pt(control));
        if hull.inflate(TOLERANCE_MM, TOLERANCE_MM).contains(point) { element } else { PathEl::LineTo(at) }
    });
    of(simplified).winding(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_goes_round_just_the_points_within_its_radius() {
        // Its curves are symmetrical about its top, bottom and sides.
        let circle = kurbo::Arc::new((30.0, 30.0), (30.0, 30.0), 45f64.to_radians(), std::f64::consts::TAU, 0.0);
        let path = circle.to_path(0.1);
        for (x, y) in (0..120).flat_map(|x| (0..600).map(move |y| (f64::from(x) / 2.0, f64::from(y) / 10.0))) {
            let beyond = (x - 30.0).hypot(y - 30.0) - 30.0;
            assert!(beyond.abs() < 0.1 || (winding(&path, Point::new(x, y)) != 0) == (beyond < 0.0), "{x}, {y}");
        }
    }
}
