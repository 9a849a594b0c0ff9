//! Shadows of shadows of shadows.
//!
//! A shadow is cast by all that an element shows, its children's shadows included. Painted exactly, each asks for a
//! slightly different part of every one inside it, and the work doubles with each level. So a deep one is painted once
//! and whole, no finer than its blur needs, and every part that is asked for is read from that.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use image::GrayImage;
use kurbo::{Affine, Rect, Size};

use super::load::px_per_unit;
use super::pixels::{premultiplied, scaled};
use super::{Painter, Pixels, onto_pixels};
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::panics::lock;
use crate::base::units::SizePx;
use crate::paint::scene::{self, Color, Effect, Node, Picture, PictureSource};

/// Up to this depth, shadows are painted exactly.
const SHALLOW: u32 = 3;
/// Three box blurs of 15 pixels have just this deviation. What they leave can be enlarged without a visible loss.
const SIGMA_PX: f64 = 7.484;

/// The shadows painted so far inside one deep shadow. The cache alone might drop them too early.
pub(super) type Nest = Arc<Mutex<HashMap<Hash, Arc<Cast>>>>;

/// All of a shadow that can be seen.
#[derive(Default)]
pub struct Cast {
    alpha: GrayImage,
    ink: [u8; 4],
    /// In the space of its nodes.
    pub area: Rect,
}

impl Reusable for Cast {
    const SHELF: Shelf = Shelf::Pictures;

    fn bytes(&self) -> usize {
        self.alpha.len()
    }
}

/// The resolution beyond which a picture gains nothing, if it is a deep shadow.
pub fn finest_px_per_mm(picture: &Picture) -> Option<f64> {
    match picture.source {
        PictureSource::Effect { effect: Effect::Shadow { sigma_mm, .. }, .. } if picture.shadow_depth > SHALLOW => {
            Some(SIGMA_PX / sigma_mm)
        }
        _ => None,
    }
}

impl Painter {
    /// The picture, if it is a deep shadow or a shadow inside one, for showing at `px_per_mm`.
    pub(super) fn deep_shadow(&self, picture: &Picture, px_per_mm: f64) -> Result<Option<Arc<Cast>>, Diagnostic> {
        let PictureSource::Effect { nodes, effect: Effect::Shadow { color, sigma_mm }, .. } = &picture.source else {
            return Ok(None);
        };
        if picture.shadow_depth <= SHALLOW && self.nest.is_none() {
            return Ok(None);
        }
        // In powers of two, so that sizes that differ only by rounding share one painting.
        let px_per_mm = (px_per_mm.log2() - 0.01).ceil().exp2().min(SIGMA_PX / sigma_mm);
        let key = Hash::of_parts([picture.hash.as_ref(), &px_per_mm.to_le_bytes()]);
        let nest = self.nest.clone().unwrap_or_default();
        let known = lock(&nest).get(&key).cloned();
        let cast = match known.or_else(|| self.caches.get(key)) {
            Some(cast) => cast,
            None => {
                let inside = Self { nest: Some(nest.clone()), ..self.clone() };
                self.caches.keep(key, inside.cast(nodes, *color, *sigma_mm, px_per_mm)?)
            }
        };
        lock(&nest).insert(key, cast.clone());
        Ok(Some(cast))
    }

    fn cast(&self, nodes: &[Node], color: Color, sigma_mm: f64, px_per_mm: f64) -> Result<Cast, Diagnostic> {
        let to_pixels = Affine::scale(px_per_mm);
        let Some(reach) = self.reach(nodes, to_pixels)? else { return Ok(Cast::default()) };
        let rim = 3.0 * sigma_mm * px_per_mm + 1.0;
        let grid = reach.inflate(rim, rim).expand();
        let area = to_pixels.inverse().transform_rect_bbox(grid);
        let size = SizePx { width: grid.width() as u32, height: grid.height() as u32 };
        let kept: usize =
            self.nest.iter().map(|nest| lock(nest).values().map(|cast| cast.bytes()).sum::<usize>()).sum();
        let _kept = self.take(kept as u64)?;
        let alpha = self.blurred_silhouette(nodes, area, size, sigma_mm * px_per_mm)?;
        Ok(Cast { alpha, ink: premultiplied(color), area }.trimmed())
    }

    /// A box around all that the nodes paint, in pixels. Shadows fade out well inside their own boxes.
    fn reach(&self, nodes: &[Node], to_pixels: Affine) -> Result<Option<Rect>, Diagnostic> {
        let Some(all) = scene::bounds(nodes) else { return Ok(None) };
        let mut leaves = Vec::new();
        scene::visit(nodes, to_pixels, &mut |node, transform| leaves.push((node, transform)));
        let mut boxes = Vec::new();
        for (node, transform) in leaves {
            let cast = match node {
                Node::Image(image) => self.deep_shadow(&image.picture, px_per_unit(transform))?,
                _ => None,
            };
            let seen = cast.map(|cast| cast.area).or_else(|| node.bounds()).filter(|seen| seen.area() > 0.0);
            boxes.extend(seen.map(|seen| transform.transform_rect_bbox(seen)));
        }
        let seen = boxes.into_iter().reduce(|all, one| all.union(one));
        Ok(seen.map(|seen| seen.intersect(to_pixels.transform_rect_bbox(all))))
    }
}

impl Cast {
    fn size(&self) -> SizePx {
        SizePx { width: self.alpha.width(), height: self.alpha.height() }
    }

    /// Without its empty rows and columns, but for one on each side.
    fn trimmed(self) -> Self {
        let rows = self.alpha.chunks_exact(self.alpha.width() as usize).enumerate();
        let spans = rows.filter_map(|(y, row)| {
            let left = row.iter().position(|&alpha| alpha > 0)?;
            let right = row.iter().rposition(|&alpha| alpha > 0)?;
            Some(Rect::new(left as f64, y as f64, right as f64 + 1.0, y as f64 + 1.0))
        });
        let Some(seen) = spans.reduce(|all, one| all.union(one)) else { return Self::default() };
        let whole = Size::new(self.alpha.width().into(), self.alpha.height().into()).to_rect();
        let kept = seen.inflate(1.0, 1.0).intersect(whole);
        let [x, y, width, height] = [kept.x0, kept.y0, kept.width(), kept.height()].map(|px| px as u32);
        Self {
            alpha: image::imageops::crop_imm(&self.alpha, x, y, width, height).to_image(),
            area: onto_pixels(self.area, self.size()).inverse().transform_rect_bbox(kept),
            ink: self.ink,
        }
    }

    /// Any area at any size, each pixel from the four nearest.
    pub fn pixels(&self, area: Rect, size: SizePx) -> Pixels {
        let mut pixels = Pixels::filled(size, Color::TRANSPARENT);
        if self.alpha.is_empty() {
            return pixels;
        }
        let source = onto_pixels(self.area, self.size()).transform_rect_bbox(area);
        let columns = neighbours(source.x0, source.x1, size.width, self.alpha.width());
        let rows = neighbours(source.y0, source.y1, size.height, self.alpha.height());
        let inks: Vec<_> = (0..=u8::MAX).map(|alpha| scaled(self.ink, alpha)).collect();
        let stride = self.alpha.width() as usize;
        let line = |row: usize| &self.alpha.as_raw()[row * stride..][..stride];
        let mut mixed = vec![0; stride];
        for (out, (above, below, share)) in pixels.pixels_mut().chunks_exact_mut(size.width as usize).zip(rows) {
            for ((mixed, &above), &below) in mixed.iter_mut().zip(line(above)).zip(line(below)) {
                *mixed = u32::from(above) * (256 - share) + u32::from(below) * share;
            }
            for (out, &(left, right, share)) in out.iter_mut().zip(&columns) {
                *out = inks[((mixed[left] * (256 - share) + mixed[right] * share + (1 << 15)) >> 16) as usize];
            }
        }
        pixels
    }
}

/// For each of `count` pixels between two edges: the two of `stored` around it, and the second's share of 256.
fn neighbours(start: f64, end: f64, count: u32, stored: u32) -> Vec<(usize, usize, u32)> {
    let step = (end - start) / f64::from(count);
    let last = f64::from(stored - 1);
    let centres = (0..count).map(|at| (start + (f64::from(at) + 0.5) * step - 0.5).clamp(0.0, last));
    centres.map(|at| (at as usize, at.ceil() as usize, (at.fract() * 256.0).round() as u32)).collect()
}
