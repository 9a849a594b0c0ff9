//! Pixels at another size.

use std::cell::RefCell;
use std::f64::consts::PI;
use std::sync::LazyLock;

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x4;
use fast_image_resize::{Filter, FilterType, ResizeAlg, ResizeOptions, Resizer};
use kurbo::Rect;

use super::Pixels;
use super::bitmap::Failure;
use crate::base::units::SizePx;

/// The most that a thread keeps of the scaler's buffer, which spares it clearing a new one for each card.
const KEPT_BYTES: usize = 8 << 20;
const LOBES: usize = 3;
/// Enough that a straight line between two samples errs by less than the scaler's 16-bit weights do.
const SAMPLES_PER_LOBE: usize = 512;

thread_local! {
    static RESIZER: RefCell<Resizer> = Resizer::new().into();
}

impl Pixels {
    /// The `part` of these, in fractions of their sides, at `size`.
    pub(super) fn resized(self, part: Rect, size: SizePx) -> Result<Self, Failure> {
        if size == self.size && part == Rect::new(0.0, 0.0, 1.0, 1.0) {
            return Ok(self);
        }
        let width = f64::from(self.size.width);
        let height = f64::from(self.size.height);
        let left = part.x0 * width;
        let top = part.y0 * height;
        // Rounding must not carry the far edge outside the image.
        let span = |fraction: f64, whole: f64, start: f64| (fraction * whole).min((whole - start).next_down());
        // Lanczos keeps the most detail when shrinking, but rings when enlarging.
        let filter = match part.width() * width > f64::from(size.width) {
            true => FilterType::Custom(Filter::new("Lanczos3", lanczos, LOBES as f64)?),
            false => FilterType::CatmullRom,
        };
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(filter))
            .crop(left, top, span(part.width(), width, left), span(part.height(), height, top))
            .use_alpha(false);
        let mut pixels = Self { size, data: vec![0; size.area() as usize * 4], opaque: self.opaque };
        let source = TypedImageRef::<U8x4>::from_buffer(self.size.width, self.size.height, &self.data)?;
        let mut target = TypedImage::from_buffer(size.width, size.height, &mut pixels.data)?;
        RESIZER.with_borrow_mut(|resizer| {
            let resized = resizer.resize_typed(&source, &mut target, &options);
            if resizer.size_of_internal_buffers() > KEPT_BYTES {
                resizer.reset_internal_buffers();
            }
            resized
        })?;
        if !pixels.opaque {
            // The filter overshoots at sharp edges, and no premultiplied channel may pass its alpha.
            pixels.pixels_mut().iter_mut().for_each(|pixel| *pixel = pixel.map(|channel| channel.min(pixel[3])));
        }
        Ok(pixels)
    }
}

/// From a table: the scaler weighs every image anew, and for a card's art the sines would be a quarter of its work.
fn lanczos(x: f64) -> f64 {
    static SAMPLES: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let sinc = |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
        let places = (0..=LOBES * SAMPLES_PER_LOBE).map(|at| at as f64 / SAMPLES_PER_LOBE as f64);
        places.map(|x| sinc(x) * sinc(x / LOBES as f64)).collect()
    });
    let place = x.abs() * SAMPLES_PER_LOBE as f64;
    match SAMPLES.get(place as usize..) {
        Some([before, after, ..]) => before + (after - before) * (place - place as usize as f64),
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_follows_the_lanczos_window() {
        for x in (-400..400).map(|step| (f64::from(step) + 0.37) / 100.0) {
            let exact =
                if x.abs() < 3.0 { 3.0 * (PI * x).sin() * (PI * x / 3.0).sin() / (PI * x).powi(2) } else { 0.0 };
            assert!((lanczos(x) - exact).abs() < 1e-5, "{x}");
        }
    }
}
