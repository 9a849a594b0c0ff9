//! Millimetres on the card, points for type, pixels in the output.

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Code, Diagnostic, quoted};

pub const MM_PER_INCH: f64 = 25.4;
pub const MM_PER_PT: f64 = MM_PER_INCH / 72.0;

/// No length on a card comes near this, and beyond it single precision fails.
pub const LONGEST_MM: f64 = 100_000.0;

/// The millimetres in a unit of length. No unit means millimetres.
pub fn mm_per(unit: &str) -> Option<f64> {
    let units = [("", 1.0), ("mm", 1.0), ("cm", 10.0), ("in", MM_PER_INCH), ("\"", MM_PER_INCH), ("pt", MM_PER_PT)];
    units.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(unit)).map(|(_, mm)| mm)
}

/// Millimetres, or text with a unit such as `"0.25in"`.
#[derive(Clone, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub enum Measure {
    Mm(f64),
    WithUnit(String),
}

impl Measure {
    pub fn mm(&self) -> Result<f64, Diagnostic> {
        let typed = match self {
            Self::Mm(mm) => &mm.to_string(),
            Self::WithUnit(typed) => typed.trim(),
        };
        let digits = typed.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '"');
        let mm = digits.trim().parse::<f64>().ok().zip(mm_per(&typed[digits.len()..])).map(|(number, mm)| number * mm);
        mm.filter(|mm| mm.abs() <= LONGEST_MM).ok_or_else(|| {
            Diagnostic::new(Code::ValueInvalid, format!("{} is not a length.", quoted(typed)))
                .hint("Give millimetres, or a unit: 12, \"2.5in\", \"1cm\" or \"9pt\".")
        })
    }
}

/// Written as `[width, height]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct SizeMm {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SizePx {
    pub width: u32,
    pub height: u32,
}

impl SizeMm {
    pub const fn new(width: f64, height: f64) -> Self {
        Self { width, height }
    }

    /// The one place where a size is rounded to pixels.
    pub fn at_dpi(self, dpi: f64) -> SizePx {
        let pixels = |mm: f64| (mm * dpi / MM_PER_INCH).round().max(1.0) as u32;
        SizePx { width: pixels(self.width), height: pixels(self.height) }
    }

    pub fn rect(self) -> kurbo::Rect {
        kurbo::Rect::new(0.0, 0.0, self.width, self.height)
    }

    /// A standard size by its name in any letter case.
    pub fn preset(name: &str) -> Option<Self> {
        SIZE_PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name)).map(|&(_, size)| size)
    }
}

impl SizePx {
    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// As part of a key.
    pub fn to_bytes(self) -> [u8; 8] {
        bytemuck::cast([self.width, self.height])
    }
}

impl From<[f64; 2]> for SizeMm {
    fn from([width, height]: [f64; 2]) -> Self {
        Self { width, height }
    }
}

impl From<SizeMm> for [f64; 2] {
    fn from(size: SizeMm) -> Self {
        [size.width, size.height]
    }
}

pub const SIZE_PRESETS: &[(&str, SizeMm)] = &[
    ("poker", SizeMm::new(63.0, 88.0)),
    ("mini", SizeMm::new(44.0, 67.0)),
    ("tarot", SizeMm::new(70.0, 120.0)),
    ("bridge", SizeMm::new(56.0, 87.0)),
    ("euro", SizeMm::new(59.0, 92.0)),
    ("asia", SizeMm::new(57.5, 89.0)),
    ("minieuro", SizeMm::new(45.0, 68.0)),
    ("miniasia", SizeMm::new(43.0, 65.0)),
    ("miniusa", SizeMm::new(41.0, 63.0)),
    ("dixit", SizeMm::new(80.0, 120.0)),
    ("square", SizeMm::new(70.0, 70.0)),
    ("creditcard", SizeMm::new(54.0, 85.6)),
];

pub fn valid_dpi(dpi: f64) -> Result<f64, Diagnostic> {
    let wrong = || Diagnostic::new(Code::ValueInvalid, format!("{dpi} is not a resolution from 1 to 100000 DPI."));
    (1.0..=100_000.0).contains(&dpi).then_some(dpi).ok_or_else(|| wrong().hint("Printers use 300."))
}
