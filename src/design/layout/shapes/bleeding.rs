//! The outline of a shape that goes on into the bleed. What lies inside the cut stays as it is.

use std::f64::consts::{FRAC_PI_2, PI};

use kurbo::{Arc, BezPath, ParamCurve, PathSeg, Point, Rect, Shape as _, Vec2};

use super::{Form, TOLERANCE_MM, closed_parts, rectangle};
use crate::paint::polygon;

/// An edge this near to the cut lies on it.
const ON_CUT_MM: f64 = 0.05;
/// What a card's corner up to this radius leaves bare is too small to need bleed of its own.
const SMALL_RADIUS_MM: f64 = 5.0;
/// The ground goes on into the bleed from where a curve has left the cut by this much.
const GAP_MM: f64 = 0.5;

/// How far a block reaches beyond the cut, in its own space.
pub struct Bleed {
    /// Its box, with the bleed at each edge of the card that it touches.
    pub area: Rect,
    pub cut: BezPath,
}

impl Bleed {
    /// `form` in `area` with its bleed, to be filled by [`Form::bled_rule`]. Nothing if its edge is not the cut.
    pub fn outline(&self, form: &Form, area: Rect) -> Option<BezPath> {
        match form {
            Form::Rectangle(radii) => {
                let side = area.size().min_side();
                Some(self.rounded(area, radii.0.map(|radius| radius.mm(side).min(side / 2.0).max(0.0))))
            }
            Form::Path(path) if !self.is_covered_by(&path.fitted(area)) => self.pushed_out(&path.fitted(area), area),
            _ => self.is_covered_by(&form.path(area)).then(|| rectangle(self.area)),
        }
    }

    /// A path whose straight sides along the cut go round by the edge of the bleed. Nothing if it has no such side.
    fn pushed_out(&self, path: &BezPath, area: Rect) -> Option<BezPath> {
        let push = |place: f64, [start, end]: [f64; 2], [before, after]: [f64; 2]| match place {
            _ if before < start && (place - start).abs() < ON_CUT_MM => Some(before),
            _ if after > end && (place - end).abs() < ON_CUT_MM => Some(after),
            _ => None,
        };
        let beyond = |point: Point| {
            let x = push(point.x, [area.x0, area.x1], [self.area.x0, self.area.x1]);
            (x, push(point.y, [area.y0, area.y1], [self.area.y0, self.area.y1]))
        };
        let mut outline = BezPath::new();
        let mut is_pushed = false;
        for part in closed_parts(path) {
            outline.move_to(part[0].start());
            for segment in part {
                let ends = [segment.start(), segment.end()];
                let [from, to] = ends.map(beyond);
                let shares_side = (from.0.is_some() && from.0 == to.0) || (from.1.is_some() && from.1 == to.1);
                if shares_side && matches!(segment, PathSeg::Line(_)) {
                    is_pushed = true;
                    for (end, (x, y)) in ends.into_iter().zip([from, to]) {
                        outline.line_to((x.unwrap_or(end.x), y.unwrap_or(end.y)));
                    }
                }
                outline.push(segment.as_path_el());
            }
            outline.close_path();
        }
        is_pushed.then_some(outline)
    }

    fn is_covered_by(&self, path: &BezPath) -> bool {
        let middle = self.cut.bounding_box().center();
        let mut points = self.cut.segments().flat_map(|segment| [0.0, 0.25, 0.5, 0.75].map(|t| segment.eval(t)));
        points.all(|point| polygon::winding(path, point + (middle - point).normalize() * ON_CUT_MM) != 0)
    }

    /// A round corner that the cut takes away becomes square. One that shows on the card keeps its curve.
    fn rounded(&self, area: Rect, radii: [f64; 4]) -> BezPath {
        if radii == [0.0; 4] {
            return rectangle(self.area);
        }
        let clockwise = |Rect { x0, y0, x1, y1 }| [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
        let mut outline = BezPath::new();
        let mut holes = BezPath::new();
        for (index, radius) in radii.into_iter().enumerate() {
            let corner = clockwise(area)[index];
            let far = clockwise(self.area)[index];
            // The ways out of the sides before and after the corner.
            let angle = PI + FRAC_PI_2 * index as f64;
            let before = Vec2::from_angle(angle);
            let after = Vec2::from_angle(angle + FRAC_PI_2);
            let center = corner - (before + after) * radius;
            let curve = Arc::new(center, (radius, radius), angle, FRAC_PI_2, 0.0).append_iter(TOLERANCE_MM);
            let start = center + before * radius;

            let shows = |share: f64| {
                self.cut.contains(center + Vec2::from_angle(angle + share * FRAC_PI_2) * (radius + ON_CUT_MM))
            };
            let [bleeds_before, bleeds_after] = [before, after].map(|way| (far - corner).dot(way) > TOLERANCE_MM);
            if radius == 0.0 || ![0.0, 0.25, 0.5, 0.75, 1.0].into_iter().any(shows) {
                go_to(&mut outline, far);
            } else if bleeds_before && bleeds_after && radius <= SMALL_RADIUS_MM {
                go_to(&mut outline, far);
                holes.move_to(start);
                holes.extend(curve);
                holes.line_to(corner);
                holes.close_path();
            } else {
                let bare = (radius - (2.0 * radius * GAP_MM).sqrt()).max(0.0);
                if bleeds_before {
                    go_to(&mut outline, far - after * ((far - corner).dot(after) + bare));
                    outline.line_to(corner - after * bare);
                }
                go_to(&mut outline, start);
                outline.extend(curve);
                if bleeds_after {
                    outline.line_to(corner - before * bare);
                    outline.line_to(far - before * ((far - corner).dot(before) + bare));
                }
            }
        }
        outline.close_path();
        outline.extend(holes);
        outline
    }
}

fn go_to(path: &mut BezPath, point: Point) {
    if path.elements().is_empty() { path.move_to(point) } else { path.line_to(point) }
}
