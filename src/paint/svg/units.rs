//! The lengths of SVG.

use svgtypes::{Length, LengthUnit};

/// A length in user units, where an em or 100% is `font_size`.
pub fn length(typed: &str, font_size: f64) -> Option<f64> {
    let Length { number, unit } = typed.parse().ok()?;
    let per_unit = match unit {
        LengthUnit::None | LengthUnit::Px => 1.0,
        LengthUnit::Em => font_size,
        LengthUnit::Ex => font_size / 2.0,
        LengthUnit::Percent => font_size / 100.0,
        LengthUnit::In => 96.0,
        LengthUnit::Cm => 96.0 / 2.54,
        LengthUnit::Mm => 96.0 / 25.4,
        LengthUnit::Pt => 96.0 / 72.0,
        LengthUnit::Pc => 16.0,
    };
    Some(number * per_unit)
}
