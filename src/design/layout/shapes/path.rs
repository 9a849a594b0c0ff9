//! SVG path data, fitted to a box.

use kurbo::{Affine, BezPath, PathEl, PathSeg, Rect};

use crate::base::axes::Axes;
use crate::design::template::choices::PathFit;
use crate::design::template::values::Length;
use crate::design::template::values::art::PathData;

#[derive(Clone)]
pub struct PathForm {
    data: PathData,
    fit: PathFit,
    /// It has ends, and so no inside for its line to lie in. The line is centred on it.
    pub is_open: bool,
    /// The width of such a line, for which it leaves room in its box.
    line: Length,
}

impl PathForm {
    pub fn new(data: PathData, fit: PathFit, stroke: Option<Length>) -> Self {
        let mut parts = data.path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        let is_open = parts.any(|part| part.len() > 1 && part.last() != Some(&PathEl::ClosePath));
        Self { data, fit, is_open, line: stroke.filter(|_| is_open).unwrap_or_default() }
    }

    pub fn square() -> Self {
        let bounds = Rect::new(0.0, 0.0, 1.0, 1.0);
        Self::new(PathData { path: super::rectangle(bounds), bounds }, PathFit::Contain, None)
    }

    pub fn corners(&self) -> usize {
        self.data.path.elements().len()
    }

    pub fn aspect(&self) -> Option<f64> {
        let bounds = self.data.bounds;
        (self.fit == PathFit::Contain && !bounds.is_zero_area()).then(|| bounds.aspect_ratio_width())
    }

    pub fn fitted(&self, area: Rect) -> BezPath {
        let PathData { path, bounds } = &self.data;
        let line = self.line.mm(area.width());
        // A straight line has no extent on one axis, and that does not limit it.
        let most = Axes::from_fn(|axis| {
            let extent = axis.of(bounds.size());
            (extent > 1e-9 * bounds.size().max_side()).then(|| (axis.of(area.size()) - line).max(0.0) / extent)
        });
        let scale = match self.fit {
            PathFit::Contain => Axes::splat(most.into_iter().flatten().fold(f64::MAX, f64::min)),
            PathFit::Fill => most.map(|scale| scale.unwrap_or(0.0)),
            PathFit::None => return Affine::translate(area.origin().to_vec2()) * path,
        };
        Affine::translate(area.center().to_vec2())
            * Affine::scale_non_uniform(scale.x, scale.y)
            * Affine::translate(-bounds.center().to_vec2())
            * path
    }
}

/// The segments of each outline in a path, with the one that closes it when it is filled. None of them is empty.
pub fn closed_parts(path: &BezPath) -> impl Iterator<Item = Vec<PathSeg>> {
    let parts = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let closed = parts.map(|part| kurbo::segments(part.iter().copied().chain([PathEl::ClosePath])).collect::<Vec<_>>());
    closed.filter(|part| !part.is_empty())
}
