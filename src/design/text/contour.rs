//! Shapes that a text keeps inside or outside of, and the stretches of a line that they leave free.

use std::ops::Range;

use kurbo::{BezPath, Line, PathEl, PathSeg, Point, Rect, Shape as _};

use crate::paint::polygon;

/// Letters may come this much nearer than asked, so that a box that merely touches a shape is not obstructed by it.
const TOUCH_MM: f64 = 0.005;

/// Where the text belongs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Inside,
    Outside,
}

pub struct Contour {
    polygon: BezPath,
    side: Side,
    distance_mm: f64,
    /// The box around the polygon and its distance.
    reach: Rect,
}

impl Contour {
    pub fn new(path: impl IntoIterator<Item = PathEl>, side: Side, distance_mm: f64) -> Self {
        let polygon = polygon::of(path);
        let reach = polygon.control_box().inflate(distance_mm, distance_mm);
        Self { polygon, side, distance_mm: (distance_mm - TOUCH_MM).max(0.0), reach }
    }

    pub fn side(&self) -> Side {
        self.side
    }

    pub fn bottom(&self) -> f64 {
        self.reach.y1
    }

    pub fn corners(&self) -> usize {
        self.polygon.elements().len()
    }

    /// Whether it may have a say in what lies in `area`.
    pub fn bears_on(&self, area: Rect) -> bool {
        self.side == Side::Inside || self.reach.overlaps(area)
    }

    /// From left to right, where `band` comes too near to an edge. That is within two discs and the strip between them.
    fn blocked(&self, edge: Line, band: Rect) -> Option<Range<f64>> {
        let distance = self.distance_mm;
        if edge.p0.y.min(edge.p1.y) - distance >= band.y1 || edge.p0.y.max(edge.p1.y) + distance <= band.y0 {
            return None;
        }
        let disc = |center: Point| {
            let rise = center.y - center.y.clamp(band.y0, band.y1);
            let half = (rise.abs() <= distance).then(|| (distance * distance - rise * rise).sqrt())?;
            Some([center.x - half, center.x + half])
        };
        let along = edge.p1 - edge.p0;
        let side = |sign: f64| {
            let start = (along.y != 0.0).then(|| edge.p0 + along.turn_90().normalize() * distance * sign)?;
            let [top, bottom] = [band.y0, band.y1].map(|y| (y - start.y) / along.y);
            let is_in_band = top.min(bottom) <= 1.0 && top.max(bottom) >= 0.0;
            is_in_band.then(|| [top, bottom].map(|share| start.x + along.x * share.clamp(0.0, 1.0)))
        };
        let ends = [disc(edge.p0), disc(edge.p1), side(1.0), side(-1.0)].into_iter().flatten().flatten();
        Some(ends.clone().reduce(f64::min)?..ends.reduce(f64::max)?)
    }
}

/// The stretches of `band` that are on the right side of every contour and at least `least_mm` long, from left to right.
pub fn free_spans<'a>(contours: impl IntoIterator<Item = &'a Contour>, band: Rect, least_mm: f64) -> Vec<Range<f64>> {
    let near: Vec<&Contour> = contours.into_iter().filter(|contour| contour.bears_on(band)).collect();
    let core = band.inflate(0.0, -TOUCH_MM.min(band.height() / 2.0)).abs();
    let mut blocked = Vec::new();
    for contour in &near {
        let edges = contour.polygon.segments().filter_map(|segment| match segment {
            PathSeg::Line(edge) => Some(edge),
            _ => None,
        });
        blocked.extend(edges.filter_map(|edge| contour.blocked(edge, core)));
    }
    blocked.retain(|span| span.end > band.x0 + TOUCH_MM && span.start < band.x1 - TOUCH_MM);
    blocked.sort_by(|one, other| one.start.total_cmp(&other.start));

    // No edge crosses a gap between those, so its middle tells which side all of it is on.
    let least_mm = least_mm.min(band.width());
    let mut spans = Vec::new();
    let mut start = band.x0;
    for next in blocked.into_iter().chain(std::iter::once(band.x1..band.x1)) {
        let middle = Point::new(start.midpoint(next.start), band.center().y);
        let allows = |contour: &&Contour| contour.polygon.contains(middle) == (contour.side == Side::Inside);
        if next.start - start >= least_mm && near.iter().all(allows) {
            spans.push(start..next.start);
        }
        start = start.max(next.end);
    }
    spans
}
