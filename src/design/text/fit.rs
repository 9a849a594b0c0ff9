//! Breaking lines, and finding the largest size at which a text fits its box.

use kurbo::Size;

use super::{BlockStyle, Shaped};
use crate::base::units::MM_PER_PT;

/// Sizes are tried in these steps, so that cards share glyphs and differ by no step too small to see.
pub const STEP_PT: f64 = 0.25;
/// What single-precision rounding may add to a line.
const SLACK_MM: f64 = 0.002;

#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub size_pt: f64,
    /// Even the smallest size allowed is too large.
    pub overflows: bool,
}

impl Shaped {
    /// The room that the text takes at `size_pt`, wrapped to a width in mm.
    pub fn measure(&mut self, width_mm: Option<f64>, size_pt: f64) -> Size {
        self.break_lines(width_mm, size_pt / self.size_pt())
    }

    /// The largest size up to `most_pt` at which the text fits `room` both ways, with no word broken but at a soft hyphen.
    pub fn fit(&mut self, room: Size, most_pt: f64) -> Fit {
        let full_pt = self.size_pt();
        let least_pt = self.style.min_size_pt.min(most_pt).min(full_pt);
        let most_pt = most_pt.min(full_pt);
        let mut fits = |size_pt: f64| {
            let taken = self.break_lines(Some(room.width), size_pt / full_pt);
            taken.width <= room.width + SLACK_MM && taken.height <= room.height + SLACK_MM
        };
        if fits(most_pt) {
            return Fit { size_pt: most_pt, overflows: false };
        }
        let size_at = |steps: u32| (most_pt - f64::from(steps) * STEP_PT).max(least_pt);
        let mut too_large = 0;
        let mut fitting = ((most_pt - least_pt) / STEP_PT).ceil() as u32;
        if !fits(size_at(fitting)) {
            return Fit { size_pt: least_pt, overflows: true };
        }
        while fitting - too_large > 1 {
            let middle = too_large.midpoint(fitting);
            if fits(size_at(middle)) { fitting = middle } else { too_large = middle }
        }
        Fit { size_pt: size_at(fitting), overflows: false }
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
        let width = width_mm.filter(|_| self.style.wrap).map(|mm| (mm + SLACK_MM / 2.0) / mm_per_unit);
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
