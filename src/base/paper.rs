//! The sheets that cards are printed on.

use schemars::JsonSchema;
use serde::Deserialize;

use super::units::SizeMm;

/// 200 inches, the most that a PDF's page may measure.
pub const LONGEST_PAGE_MM: f64 = 5080.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum PaperName {
    A3,
    A4,
    A5,
    Letter,
    Legal,
    Tabloid,
    Card,
}

impl PaperName {
    /// None for a page that takes its size from the piece.
    pub fn size(self) -> Option<SizeMm> {
        let size = match self {
            Self::A3 => [297.0, 420.0],
            Self::A4 => [210.0, 297.0],
            Self::A5 => [148.0, 210.0],
            Self::Letter => [215.9, 279.4],
            Self::Legal => [215.9, 355.6],
            Self::Tabloid => [279.4, 431.8],
            Self::Card => return None,
        };
        Some(size.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[schemars(rename = "PaperOrientation")]
pub enum Orientation {
    Portrait,
    Landscape,
}
