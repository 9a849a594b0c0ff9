//! Breaking lines, and finding the largest size at which a text fits its box.

use kurbo::{Rect, Size};

use super::lines::{ENDLESS_MM, Room};
use super::{BlockStyle, Contour, Shaped};
use crate::base::units::MM_PER_PT;

/// Sizes are tried in these steps, so that cards share glyphs and differ by no step too small to see.
pub const STEP_PT: f64 = 0.25;
/// What single-precision rounding may add to a line.
pub(super) const SLACK_MM: f64 = 0.002;
/// A text is squeezed in these steps, for the same reason.
const SCALE_X_STEP: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub size_pt: f64,
    /// Even the smallest size allowed is too large.
    pub overflows: bool,
}

impl Shaped {
    /// The room that the text takes at `size_pt`, wrapped to a width in mm.
    pub fn measure(&mut self, width_mm: Option<f64>, size_pt: f64) -> Size {
        self.measure_squeezed(width_mm, size_pt, 1.0)
    }

    /// As [`Self::measure`], at `scale_x` times its width.
    pub fn measure_squeezed(&mut self, width_mm: Option<f64>, size_pt: f64, scale_x: f64) -> Size {
        if !self.needs_pieces() {
            return self.break_lines(width_mm, size_pt / self.size_pt());
        }
        self.cut_into_pieces();
        let unit = self.unit(size_pt, scale_x);
        let width_mm = width_mm.unwrap_or(ENDLESS_MM);
        match self.style.arc {
            Some(radius) => self.bent(radius, Size::new(width_mm, 0.0), unit).size,
            None => self.measure_lines(width_mm, unit),
        }
    }

    /// As [`Self::measure_squeezed`], but the height that it takes among its contours.
    pub fn height_among_contours(&mut self, width_mm: f64, size_pt: f64, scale_x: f64) -> f64 {
        let lowest = self.contours.iter().map(Contour::bottom).fold(0.0, f64::max);
        let floor = lowest + self.measure_squeezed(Some(width_mm), size_pt, scale_x).height;
        self.cut_into_pieces();
        let band = Rect::new(0.0, 0.0, width_mm, floor);
        let room = Room { band, contours: &self.contours, unit: self.unit(size_pt, scale_x) };
        self.set(self.tightest(room, 0.0)).bottom
    }

    fn fits(&mut self, room: Size, size_pt: f64, scale_x: f64) -> bool {
        if self.is_plain() {
            let taken = self.break_lines(Some(room.width), size_pt / self.size_pt());
            return taken.width <= room.width + SLACK_MM && taken.height <= room.height + SLACK_MM;
        }
        self.cut_into_pieces();
        let unit = self.unit(size_pt, scale_x);
        match self.style.arc {
            Some(radius) => self.bent(radius, room, unit).fits,
            None => self.set(Room { band: room.to_rect(), contours: &self.contours, unit }).fit_above(room.height),
        }
    }

    /// The share of its width at which it fits `room`, squeezed no more than it must be.
    pub(super) fn scale_x(&mut self, room: Size, size_pt: f64) -> f64 {
        let least = self.style.min_scale_x;
        if least == 1.0 || self.fits(room, size_pt, 1.0) {
            return 1.0;
        }
        let scale_at = |steps: u32| (1.0 - f64::from(steps) * SCALE_X_STEP).max(least);
        let most_steps = ((1.0 - least) / SCALE_X_STEP).ceil() as u32;
        scale_at(fewest_steps(most_steps, |steps| self.fits(room, size_pt, scale_at(steps))))
    }

    /// The largest size up to `most_pt` at which the text fits `room` both ways, with no word broken but at a soft hyphen.
    pub fn fit(&mut self, room: Size, most_pt: f64) -> Fit {
        let full_pt = self.size_pt();
        let least_pt = self.style.min_size_pt.min(most_pt).min(full_pt);
        let most_pt = most_pt.min(full_pt);
        let scale_x = self.style.min_scale_x;
        let mut fits = |size_pt: f64| self.fits(room, size_pt, scale_x);
        if fits(most_pt) {
            return Fit { size_pt: most_pt, overflows: false };
        }
        let size_at = |steps: u32| (most_pt - f64::from(steps) * STEP_PT).max(least_pt);
        let most_steps = ((most_pt - least_pt) / STEP_PT).ceil() as u32;
        if !fits(size_at(most_steps)) {
            return Fit { size_pt: least_pt, overflows: true };
        }
        Fit { size_pt: size_at(fewest_steps(most_steps, |steps| fits(size_at(steps)))), overflows: false }
    }

    /// The largest of its sizes that is at most `scale` times the full one, or else its smallest.
    pub fn scaled_pt(&self, scale: f64) -> f64 {
        let full_pt = self.size_pt();
        let steps = (full_pt * (1.0 - scale) / STEP_PT - 1e-6).ceil();
        (full_pt - steps * STEP_PT).max(self.style.min_size_pt).min(full_pt)
    }

    pub fn style(&self) -> &BlockStyle {
        &self.style
    }

    pub fn first_baseline_mm(&self) -> f64 {
        self.blocks.first().and_then(|block| block.layout.first_baseline()).map_or(0.0, f64::from) * MM_PER_PT
    }

    /// Breaks the lines for the text at `scale` times its full size, and gives the room that it then takes.
    pub(super) fn break_lines(&mut self, width_mm: Option<f64>, scale: f64) -> Size {
        let mm_per_unit = scale * MM_PER_PT;
        let width = width_mm.filter(|_| self.style.wraps()).map(|mm| (mm + SLACK_MM / 2.0) / mm_per_unit);
        let mut taken = Size::ZERO;
        for index in 0..self.blocks.len() {
            taken.height += self.gap_before(index);
            let block = &mut self.blocks[index];
            let longest = block.wrap(width.map(|width| (width - block.indent_pt).max(0.0) as f32));
            taken.width = taken.width.max(f64::from(longest) + block.indent_pt);
            taken.height += f64::from(block.layout.height());
        }
        taken * mm_per_unit
    }

    /// In points at full size.
    pub(super) fn gap_before(&self, block: usize) -> f64 {
        if block == 0 || self.blocks[block].continues { 0.0 } else { self.style.paragraph_spacing_mm / MM_PER_PT }
    }
}

/// The first of 1 to `most` steps after which a text fits, or else `most`.
fn fewest_steps(most: u32, mut fits: impl FnMut(u32) -> bool) -> u32 {
    let mut too_few = 0;
    let mut enough = most;
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        if fits(middle) { enough = middle } else { too_few = middle }
    }
    enough
}
