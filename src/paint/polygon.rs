//! Curves as straight edges, for asking what lies inside them.
//!
//! kurbo's `contains` can be wrong beside a curve that is symmetrical about its top or bottom, as a circle's may be.

use kurbo::{BezPath, PathEl};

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
