//! A buffer of pixels, and the few ways in which one is laid on another.

use std::ops::Range;

use fast_image_resize::MulDiv;
use fast_image_resize::images::TypedImage;
use fast_image_resize::pixels::U8x4;
use fearless_simd::{Level, dispatch};
use image::RgbaImage;

use crate::base::axes::Axis;
use crate::base::units::SizePx;
use crate::paint::scene::Color;

pub(super) type Pixel = [u8; 4];

#[derive(Clone, Debug)]
pub struct Pixels {
    pub size: SizePx,
    /// Premultiplied RGBA, row by row.
    pub data: Vec<u8>,
    /// No pixel lets anything through.
    pub opaque: bool,
}

impl Pixels {
    pub fn filled(size: SizePx, color: Color) -> Self {
        let data = premultiplied(color).repeat(size.area() as usize);
        Self { size, data, opaque: color.a == 255 }
    }

    pub(super) fn of(image: RgbaImage, may_be_clear: bool) -> Self {
        let size = SizePx { width: image.width(), height: image.height() };
        let mut pixels = Self { size, data: image.into_raw(), opaque: true };
        if may_be_clear && !pixels.shows_nothing_through() {
            pixels.opaque = false;
            MulDiv::new().multiply_alpha_inplace_typed(&mut view(&mut pixels.data)).expect("RGBA has an alpha");
        }
        pixels
    }

    /// Four bytes a pixel, not premultiplied.
    pub fn rgba(&self) -> Vec<u8> {
        let mut rgba = self.data.clone();
        unpremultiply(&mut rgba);
        rgba
    }

    pub(super) fn shows_nothing_through(&self) -> bool {
        self.pixels().chunks(1024).all(|stretch| all_and_any(stretch).0 >> 24 == 255)
    }

    pub(super) fn pixels(&self) -> &[Pixel] {
        self.data.as_chunks().0
    }

    pub(super) fn pixels_mut(&mut self) -> &mut [Pixel] {
        self.data.as_chunks_mut().0
    }

    pub(super) fn alphas(&self) -> impl Iterator<Item = u8> + '_ {
        self.pixels().iter().map(|pixel| pixel[3])
    }

    /// Keeps of each pixel as much as `coverage` says.
    pub(super) fn mask(&mut self, coverage: impl Iterator<Item = u8>) {
        for (pixel, amount) in self.pixels_mut().iter_mut().zip(coverage).filter(|(_, amount)| *amount != 255) {
            *pixel = scaled(*pixel, amount);
        }
        self.opaque = false;
    }

    pub(super) fn mirror(&mut self, axis: Axis) {
        let width = self.size.width as usize;
        if axis == Axis::Y {
            self.pixels_mut().reverse();
        }
        self.pixels_mut().chunks_exact_mut(width).for_each(<[Pixel]>::reverse);
    }

    /// Lays `source` over these with its top left corner at `at`.
    pub(super) fn draw(&mut self, source: &Self, at: (i64, i64)) {
        let level = Level::new();
        self.overlay(source.pixels(), source.size.width, at, |under, above| {
            if source.opaque { under.copy_from_slice(above) } else { dispatch!(level, _simd => lay_row(above, under)) }
        });
    }

    /// Paints `color` through a mask that is `width` wide, with its top left corner at `at`.
    pub(super) fn stamp(&mut self, mask: &[u8], width: u32, at: (i64, i64), color: Color) {
        let ink = premultiplied(color);
        self.overlay(mask, width, at, |under, coverage| {
            for (under, &amount) in under.iter_mut().zip(coverage) {
                *under = over(scaled(ink, amount), *under);
            }
        });
    }

    /// Lets `change` work on some of the pixels as if they were an image of their own.
    pub(super) fn with_part<T>(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        change: impl FnOnce(&mut [u8]) -> T,
    ) -> T {
        let stride = self.size.width as usize;
        let band = &mut self.pixels_mut()[rows.start * stride..rows.end * stride];
        if columns.len() == stride {
            return change(band.as_flattened_mut());
        }
        let mut part = band.chunks_exact(stride).map(|row| &row[columns.clone()]).collect::<Vec<_>>().concat();
        let changed = change(part.as_flattened_mut());
        for (row, new) in band.chunks_exact_mut(stride).zip(part.chunks_exact(columns.len())) {
            row[columns.clone()].copy_from_slice(new);
        }
        changed
    }

    /// Calls `combine` with each pair of rows where `source` overlaps these pixels.
    pub(super) fn overlay<T>(
        &mut self,
        source: &[T],
        width: u32,
        (x, y): (i64, i64),
        combine: impl Fn(&mut [Pixel], &[T]),
    ) {
        let left = x.max(0);
        let right = (x + i64::from(width)).min(self.size.width.into());
        if left >= right {
            return;
        }
        let stride = self.size.width as usize;
        let rows = self.pixels_mut().chunks_exact_mut(stride).skip(y.max(0) as usize);
        for (row, from) in rows.zip(source.chunks_exact(width as usize).skip((-y).max(0) as usize)) {
            combine(&mut row[left as usize..right as usize], &from[(left - x) as usize..(right - x) as usize]);
        }
    }
}

/// A frame is mostly solid or empty, so whole stretches need no arithmetic.
#[inline(always)]
fn lay_row(above: &[Pixel], under: &mut [Pixel]) {
    let (above, above_rest) = above.as_chunks::<32>();
    let (under, under_rest) = under.as_chunks_mut::<32>();
    for (above, under) in above.iter().zip(under) {
        match all_and_any(above) {
            (all, _) if all >> 24 == 255 => *under = *above,
            (_, 0) => {}
            _ => *under = std::array::from_fn(|at| over(above[at], under[at])),
        }
    }
    under_rest.iter_mut().zip(above_rest).for_each(|(under, above)| *under = over(*above, *under));
}

/// The bits that all of the pixels have, and those that any has.
#[inline(always)]
fn all_and_any(pixels: &[Pixel]) -> (u32, u32) {
    let words = pixels.iter().map(|pixel| u32::from_le_bytes(*pixel));
    words.fold((u32::MAX, 0), |(all, any), word| (all & word, any | word))
}

/// Any number of pixels as one row.
fn view(rgba: &mut [u8]) -> TypedImage<'_, U8x4> {
    TypedImage::from_buffer((rgba.len() / 4) as u32, 1, rgba).expect("bytes need no alignment")
}

pub(super) fn unpremultiply(rgba: &mut [u8]) {
    MulDiv::new().divide_alpha_inplace_typed(&mut view(rgba)).expect("RGBA has an alpha");
}

/// Inlined, so that it is compiled for the vectors that its caller has chosen.
#[inline(always)]
pub(super) fn drop_alpha(rgba: &[u8], rgb: &mut [u8]) {
    for (to, from) in rgb.as_chunks_mut::<3>().0.iter_mut().zip(rgba.as_chunks::<4>().0) {
        *to = [from[0], from[1], from[2]];
    }
}

pub(super) fn premultiplied(color: Color) -> Pixel {
    scaled([color.r, color.g, color.b, 255], color.a)
}

/// Each channel times `amount / 255`, rounded. Two channels share each multiplication.
#[inline(always)]
pub(super) fn scaled(pixel: Pixel, amount: u8) -> Pixel {
    let pair = |channels: u32| {
        let product = (channels & 0x00ff_00ff) * u32::from(amount) + 0x0080_0080;
        ((product + ((product >> 8) & 0x00ff_00ff)) >> 8) & 0x00ff_00ff
    };
    let word = u32::from_le_bytes(pixel);
    (pair(word) | pair(word >> 8) << 8).to_le_bytes()
}

#[inline(always)]
fn over(above: Pixel, under: Pixel) -> Pixel {
    let rest = scaled(under, 255 - above[3]);
    std::array::from_fn(|channel| above[channel].saturating_add(rest[channel]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_a_pixel_rounds_every_channel_exactly() {
        for (value, amount) in (0..=255u8).flat_map(|value| (0..=255u8).map(move |amount| (value, amount))) {
            let exact = |channel: u8| (f64::from(channel) * f64::from(amount) / 255.0).round() as u8;
            let pixel = [value, 255 - value, value / 2, 255];
            assert_eq!(scaled(pixel, amount), pixel.map(exact));
        }
    }

    #[test]
    fn a_colour_comes_back_from_premultiplying_as_nearly_as_its_alpha_allows() {
        let image = RgbaImage::from_fn(256, 255, |x, y| image::Rgba([x as u8, 0, 255, y as u8 + 1]));
        let back = Pixels::of(image.clone(), true).rgba();
        for (before, after) in image.as_chunks::<4>().0.iter().zip(back.as_chunks::<4>().0) {
            let allowed = if before[3] == 255 { 0 } else { 128 / before[3] + 1 };
            assert!(before.iter().zip(after).all(|(old, new)| old.abs_diff(*new) <= allowed), "{before:?} {after:?}");
        }
    }
}
