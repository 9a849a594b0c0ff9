//! The cells of a sliced bitmap. They are cut from one decoding of it, and before they are scaled, so that no cell's
//! colours run into the next.

use std::sync::Arc;

use kurbo::Rect;

use super::{Painter, Pixels};
use crate::base::axes::Axes;
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::units::SizePx;
use crate::paint::scene::{Picture, PictureSource};

/// A joint crosses a few smoothed edges in any art. With more than this share of it translucent, it crosses a veil.
const MOST_TRANSLUCENT: f64 = 0.02;

struct Translucent(bool);

impl Reusable for Translucent {
    const SHELF: Shelf = Shelf::ImageFacts;

    fn bytes(&self) -> usize {
        1
    }
}

impl Painter {
    /// Of the pixels `cell` of a bitmap, the `part` in fractions of their sides, at `size`.
    pub(super) fn part(&self, whole: &Picture, cell: Rect, part: Rect, size: SizePx) -> Result<Pixels, Diagnostic> {
        let all = self.unscaled(whole)?;
        let cell_size = SizePx { width: cell.width() as u32, height: cell.height() as u32 };
        let between = u64::from(cell_size.width.max(size.width)) * u64::from(cell_size.height.max(size.height));
        let _memory = self.take(4 * (all.size.area() + cell_size.area() + between))?;
        let rows = all.pixels().chunks_exact(all.size.width as usize).take(cell.y1 as usize).skip(cell.y0 as usize);
        let data = rows.map(|row| row[cell.x0 as usize..cell.x1 as usize].as_flattened()).collect::<Vec<_>>().concat();
        let mut pixels = Pixels { size: cell_size, data, opaque: all.opaque };
        pixels.opaque = pixels.opaque || pixels.shows_nothing_through();
        let failed = |cause| Diagnostic::new(Code::Internal, format!("A slice cannot be scaled: {cause}."));
        pixels.resized(part, size).map_err(failed)
    }

    /// Whether a bitmap is neither clear nor solid along one of these columns and rows.
    pub fn is_translucent_along(&self, bitmap: &Picture, lines: Axes<[u32; 2]>) -> Result<bool, Diagnostic> {
        let key = Hash::of_parts([bitmap.hash.as_ref(), bytemuck::bytes_of(&[lines.x, lines.y])]);
        if let Some(known) = self.caches.get::<Translucent>(key) {
            return Ok(known.0);
        }
        let all = self.unscaled(bitmap)?;
        let SizePx { width, height } = all.size;
        let is_veiled = |first: usize, step: u32, count: u32| {
            let line = all.pixels()[first..].iter().step_by(step as usize).take(count as usize);
            let veiled = line.filter(|pixel| (4..252).contains(&pixel[3])).count();
            veiled as f64 > MOST_TRANSLUCENT * f64::from(count)
        };
        let mut columns = lines.x.into_iter().filter(|x| (1..width).contains(x));
        let mut rows = lines.y.into_iter().filter(|y| (1..height).contains(y));
        let found = columns.any(|x| is_veiled(x as usize, width, height))
            || rows.any(|y| is_veiled(y as usize * width as usize, 1, width));
        Ok(self.caches.keep(key, Translucent(found)).0)
    }

    fn unscaled(&self, picture: &Picture) -> Result<Arc<Pixels>, Diagnostic> {
        let PictureSource::Bitmap(file) = &picture.source else {
            return Err(Diagnostic::new(Code::Internal, "Only a bitmap is cut into cells."));
        };
        self.picture(picture, Rect::new(0.0, 0.0, 1.0, 1.0), file.size)
    }
}
