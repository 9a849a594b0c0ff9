//! What the outline of a path costs resvg, apart from the pixels inside it.

use kurbo::{Affine, Point, Size};
use resvg::{tiny_skia, usvg};

const WORK_PER_PIECE: f64 = 150.0;
const WORK_PER_PX: f64 = 15.0;
const BYTES_PER_PIECE: f64 = 100.0;

#[derive(Clone, Copy)]
pub struct Edges {
    pieces: f64,
    /// No piece counts for more than can lie on the canvas.
    length_px: f64,
    /// In the path's own units.
    length: f64,
    px_per_unit: f64,
    canvas_px: f64,
}

impl Edges {
    pub fn of(path: &tiny_skia::Path, transform: Affine, canvas: Size) -> Self {
        let [a, b, c, d, ..] = transform.as_coeffs();
        let px_per_unit = a.hypot(b).max(c.hypot(d));
        let canvas_px = canvas.max_side().max(1.0);
        let mut edges =
            Self { pieces: path.points().len() as f64, length_px: 0.0, length: 0.0, px_per_unit, canvas_px };
        let mut pen = Point::ZERO;
        for segment in path.segments() {
            let corners = match segment {
                tiny_skia::PathSegment::MoveTo(to) => {
                    pen = point(to);
                    continue;
                }
                tiny_skia::PathSegment::LineTo(to) => [to; 3],
                tiny_skia::PathSegment::QuadTo(control, to) => [control, to, to],
                tiny_skia::PathSegment::CubicTo(first, second, to) => [first, second, to],
                tiny_skia::PathSegment::Close => continue,
            };
            for corner in corners.map(point) {
                let length = pen.distance(corner);
                edges.length += length;
                edges.length_px += (length * px_per_unit).min(canvas_px);
                pen = corner;
            }
        }
        edges
    }

    /// The edges of its stroke: two sides, and two ends for each dash.
    pub fn stroked(self, stroke: &usvg::Stroke, most_dash_ends: f64) -> Self {
        let pattern = stroke.dasharray().unwrap_or_default();
        let period = f64::from(pattern.iter().sum::<f32>());
        let ends = if period > 0.0 { (self.length / period * pattern.len() as f64).min(most_dash_ends) } else { 0.0 };
        let pieces = 4.0 * (self.pieces + ends);
        Self { pieces, length_px: 2.0 * self.length_px + (ends + self.pieces) * self.width_px(stroke), ..self }
    }

    /// The most that its stroke can cover.
    pub fn ink_px(self, stroke: &usvg::Stroke) -> f64 {
        let width = self.width_px(stroke) + 1.0;
        (self.length_px + self.pieces * width) * width
    }

    /// Edges are kept in order along each row, so long ones that cross cost the square of their number.
    pub fn work(self) -> f64 {
        let long_edges = self.length_px / self.canvas_px;
        WORK_PER_PIECE * self.pieces + WORK_PER_PX * self.length_px + long_edges * long_edges
    }

    pub fn bytes(self) -> f64 {
        BYTES_PER_PIECE * self.pieces
    }

    fn width_px(self, stroke: &usvg::Stroke) -> f64 {
        (f64::from(stroke.width().get()) * self.px_per_unit).min(self.canvas_px)
    }
}

fn point(at: tiny_skia::Point) -> Point {
    Point::new(at.x.into(), at.y.into())
}
