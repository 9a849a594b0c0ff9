//! A picture's pixels at the size that an output needs, made once.

use std::sync::Arc;

use kurbo::{Affine, Rect};

use super::load::px_per_unit;
use super::{Painter, Pixels, bitmap, budget, onto_pixels};
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizePx;
use crate::paint::scene::{Picture, PictureSource};

impl Reusable for Pixels {
    const SHELF: Shelf = Shelf::Pictures;

    fn bytes(&self) -> usize {
        self.data.len()
    }
}

/// A JPEG has been asked for before. Most are one card's art, and keeping those would only push out what is shared.
struct Seen;

impl Reusable for Seen {
    const SHELF: Shelf = Shelf::ImageFacts;

    fn bytes(&self) -> usize {
        0
    }
}

impl Painter {
    /// The `part` of a picture, in fractions of its sides, at `size`.
    pub fn picture(&self, picture: &Picture, part: Rect, size: SizePx) -> Result<Arc<Pixels>, Diagnostic> {
        self.monitor.proceed()?;
        let _room = self.reserve(size, 4)?;
        // Pixels are made from the rounded part, so that they do not depend on which card asked first.
        const STEPS: f64 = (1 << 24) as f64;
        let steps = [part.x0, part.y0, part.x1, part.y1].map(|edge| (edge.clamp(0.0, 1.0) * STEPS).round() as u32);
        let [x0, y0, x1, y1] = steps.map(|step| f64::from(step) / STEPS);
        let make = || self.make(picture, Rect::new(x0, y0, x1, y1), size);
        let is_jpeg = matches!(&picture.source, PictureSource::Bitmap(file) if file.jpeg.is_some());
        if is_jpeg && self.caches.get::<Seen>(picture.hash).is_none() {
            self.caches.keep(picture.hash, Seen);
            return make().map(Arc::new);
        }
        let key = Hash::of_parts([picture.hash.as_ref(), bytemuck::bytes_of(&steps), &size.to_bytes()]);
        if budget::holds_much() {
            // A thread that is making the same picture may be waiting for this one's memory.
            return self.caches.get(key).map_or_else(|| Ok(self.caches.keep(key, make()?)), Ok);
        }
        self.caches.get_or_make(key, make)
    }

    fn make(&self, picture: &Picture, part: Rect, size: SizePx) -> Result<Pixels, Diagnostic> {
        let of = |area: &Rect| {
            (Affine::translate(area.origin().to_vec2()) * Affine::scale_non_uniform(area.width(), area.height()))
                .transform_rect_bbox(part)
        };
        match &picture.source {
            PictureSource::Bitmap(file) => bitmap::pixels(self, file, part, size),
            PictureSource::Part { whole, pixels } => self.part(whole, *pixels, part, size),
            PictureSource::Svg { file, node, area } => self.svg(file, node, onto_pixels(of(area), size), size),
            PictureSource::Effect { nodes, area, effect } => {
                let area = of(area);
                match self.deep_shadow(picture, px_per_unit(onto_pixels(area, size)))? {
                    Some(shadow) => Ok(shadow.pixels(area, size)),
                    None => self.effect(nodes, area, effect, size),
                }
            }
        }
    }
}
