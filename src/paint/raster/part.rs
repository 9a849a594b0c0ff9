//! The cells of a sliced bitmap. They are cut from one decoding of it, and before they are scaled, so that no cell's
//! colours run into the next.

use std::sync::Arc;

use kurbo::Rect;

use super::{Painter, Pixels};
use crate::base::axes::{Axes, Axis};
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::units::SizePx;
use crate::paint::scene::{Picture, PictureSource};

/// A joint crosses a few smoothed edges in any art. Up to this share of it may let something through.
const MOST_SHOWING: f64 = 0.02;

struct HidesOverlaps(bool);

impl Reusable for HidesOverlaps {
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

    /// Whether the edges of a bitmap, which end at these columns and rows, would hide its middle reaching beneath them.
    pub fn hides_overlaps(&self, bitmap: &Picture, joints: Axes<[u32; 2]>) -> Result<bool, Diagnostic> {
        let key = Hash::of_parts([bitmap.hash.as_ref(), bytemuck::bytes_of(&[joints.x, joints.y])]);
        if let Some(known) = self.caches.get::<HidesOverlaps>(key) {
            return Ok(known.0);
        }
        let all = self.unscaled(bitmap)?;
        let size = Axes::new(all.size.width, all.size.height);
        let hides = |axis: Axis, edge: u32, middle: u32| {
            let alpha = |across: u32, along: u32| {
                let (x, y) = if axis == Axis::X { (across, along) } else { (along, across) };
                all.pixels()[y as usize * size.x as usize + x as usize][3]
            };
            let length = size[axis.other()];
            let showing = (0..length).filter(|&along| alpha(middle, along) > 3 && alpha(edge, along) < 252).count();
            showing as f64 <= MOST_SHOWING * f64::from(length)
        };
        let is_hidden = [Axis::X, Axis::Y].into_iter().all(|axis| {
            let [first, last] = joints[axis];
            (first == 0 || hides(axis, first - 1, first)) && (last == size[axis] || hides(axis, last, last - 1))
        });
        Ok(self.caches.keep(key, HidesOverlaps(is_hidden)).0)
    }

    fn unscaled(&self, picture: &Picture) -> Result<Arc<Pixels>, Diagnostic> {
        let PictureSource::Bitmap(file) = &picture.source else {
            return Err(Diagnostic::new(Code::Internal, "Only a bitmap is cut into cells."));
        };
        self.picture(picture, Rect::new(0.0, 0.0, 1.0, 1.0), file.size)
    }
}
