//! What the nodes given to vello_cpu will cost it. It keeps every outline until it paints them all in one go.

use kurbo::{Affine, PathEl, Point, Rect, Size};

use crate::paint::scene::{GlyphRun, Paint, Shape, ShapeStyle};

/// For each pixel along an outline.
const BYTES_PER_PX: f64 = 6.0;
/// Against a plain colour.
const SHADED_WORK: f64 = 10.0;
/// The outline of a letter, in ems.
const LETTER_LENGTH: f64 = 4.0;

pub struct Load {
    pub bytes: u64,
    /// In pixels of plain colour.
    pub work: f64,
}

impl Load {
    pub fn of_shape(shape: &Shape, transform: Affine, canvas: Size) -> Self {
        let longest = canvas.width + canvas.height;
        let mut pen = Point::ZERO;
        let mut length = 0.0;
        let mut around = Rect::new(f64::MAX, f64::MAX, f64::MIN, f64::MIN);
        for element in shape.path.elements() {
            let corners = match transform * *element {
                PathEl::MoveTo(to) => {
                    pen = to;
                    &[to][..]
                }
                PathEl::LineTo(to) => &[to],
                PathEl::QuadTo(control, to) => &[control, to],
                PathEl::CurveTo(first, second, to) => &[first, second, to],
                PathEl::ClosePath => &[],
            };
            for &corner in corners {
                length += ((corner.x - pen.x).abs() + (corner.y - pen.y).abs()).min(longest);
                around = around.union_pt(corner);
                pen = corner;
            }
        }
        if let ShapeStyle::Stroke(stroke) = &shape.style {
            let scale = px_per_unit(transform);
            let width = (stroke.width * scale).min(longest);
            let period = stroke.dash_pattern.iter().sum::<f64>() * scale;
            let dash_ends = if period > 0.0 { length / period * stroke.dash_pattern.len() as f64 } else { 0.0 };
            length = 2.0 * length + (dash_ends + shape.path.elements().len() as f64) * width;
            around = around.inflate(width, width);
        }
        let work = around.size().clamp(Size::ZERO, canvas).area();
        let is_shaded = matches!(shape.paint, Paint::Gradient(_));
        Self { bytes: (BYTES_PER_PX * length) as u64, work: if is_shaded { SHADED_WORK * work } else { work } }
    }

    pub fn of_text(run: &GlyphRun, transform: Affine, canvas: Size) -> Self {
        let em = (run.size_mm * px_per_unit(transform)).min(canvas.max_side());
        let letters = run.glyphs.len() as f64;
        Self { bytes: (letters * BYTES_PER_PX * LETTER_LENGTH * em) as u64, work: letters * em * em }
    }

    pub fn image_work(px: u64) -> f64 {
        SHADED_WORK * px as f64
    }
}

pub fn px_per_unit(transform: Affine) -> f64 {
    transform.determinant().abs().sqrt()
}
