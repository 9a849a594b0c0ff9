//! Glyphs as a path.

use kurbo::{Affine, BezPath, Point};
use skrifa::instance::Size;
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{GlyphId, MetadataProvider};

use super::{Glyph, GlyphRun};

/// The size at which a font is asked for outlines and boxes.
pub(super) const EM: f32 = 1000.0;

impl GlyphRun {
    pub fn path(&self) -> BezPath {
        let mut pen = Pen { path: BezPath::new(), place: Affine::IDENTITY };
        let Some(outlines) = self.font.face().map(|face| face.outline_glyphs()) else { return pen.path };
        for glyph in &self.glyphs {
            pen.place = self.place(glyph);
            if let Some(outline) = outlines.get(GlyphId::new(glyph.id)) {
                // A broken outline draws as far as it goes, as it does in a PDF's viewer.
                _ = outline.draw(DrawSettings::unhinted(Size::new(EM), self.font.location()), &mut pen);
            }
        }
        pen.path
    }

    /// From the font's space at [`EM`], where y points up, to the run's.
    pub(super) fn place(&self, glyph: &Glyph) -> Affine {
        let scale = self.size_mm / f64::from(EM);
        Affine::new([scale, 0.0, self.slant * scale, -scale, glyph.x.into(), glyph.y.into()])
    }
}

struct Pen {
    path: BezPath,
    place: Affine,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> Point {
        self.place * Point::new(x.into(), y.into())
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.at(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.at(x, y));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.path.quad_to(self.at(cx, cy), self.at(x, y));
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.path.curve_to(self.at(cx0, cy0), self.at(cx1, cy1), self.at(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
