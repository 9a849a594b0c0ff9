//! A text that is made as wide as its `textLength`.

use crate::base::diagnostic::Diagnostic;
use crate::design::svg_template::wrapping::{Adjust, TextLength};
use crate::design::text::Shaped;

/// Far more than a ligature saves, so that the width which it adds tells how many letters there are.
const PROBE_MM: f64 = 100.0;

pub struct Stretched {
    pub shaped: Shaped,
    /// The spacing that was added after the last letter, which is no part of the length.
    pub trailing_mm: f64,
    /// By how much the shaped text is to be widened.
    pub stretch: f64,
}

impl Stretched {
    /// `shape` gives the text with so many more millimetres after each letter.
    pub fn new(
        length: Option<TextLength>,
        mm_per_unit: f64,
        mut shape: impl FnMut(f64) -> Result<Shaped, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut shaped = shape(0.0)?;
        let Some(length) = length else { return Ok(Self { shaped, trailing_mm: 0.0, stretch: 1.0 }) };
        let length_mm = length.units * mm_per_unit;
        let mut trailing_mm = 0.0;
        if length.adjust == Adjust::Spacing {
            let natural_mm = width_mm(&mut shaped);
            let gaps = ((width_mm(&mut shape(PROBE_MM)?) - natural_mm) / PROBE_MM).round() - 1.0;
            if gaps < 1.0 {
                return Ok(Self { shaped, trailing_mm, stretch: 1.0 });
            }
            trailing_mm = (length_mm - natural_mm) / gaps;
            shaped = shape(trailing_mm)?;
        }
        let stretch = length_mm / (width_mm(&mut shaped) - trailing_mm);
        Ok(Self { shaped, trailing_mm, stretch: if stretch.is_normal() && stretch > 0.0 { stretch } else { 1.0 } })
    }
}

fn width_mm(shaped: &mut Shaped) -> f64 {
    shaped.measure(None, shaped.size_pt()).width
}
