//! The Root's `Pdf` and `Tts` keys, as a designer types them.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::paper::{Orientation, PaperName};
use crate::base::units::Measure;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "PascalCase")]
pub struct ExportSettings {
    /// How the pieces lie on the sheets of `print.pdf`.
    pub pdf: PdfSettings,
    /// What Tabletop Simulator calls each piece.
    pub tts: TtsSettings,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "PascalCase")]
pub struct PdfSettings {
    /// A name, `[width, height]`, or `Card` for one face a page. A4 by default.
    pub paper: Option<Paper>,
    /// By default, whichever holds more pieces.
    pub orientation: Option<Orientation>,
    /// The least distance from a piece to the paper's edge. 5 mm by default.
    pub margin: Option<Measure>,
    /// The gap between pieces: one length, or `[across, down]`. 0 by default.
    pub spacing: Option<Spacing>,
    /// By default, as many as fit.
    pub columns: Option<u32>,
    /// By default, as many as fit.
    pub rows: Option<u32>,
    /// What shows where to cut. `Crop` by default.
    pub marks: Option<Marks>,
    /// How backs get behind their fronts. `LongEdge` by default.
    pub backs: Option<Backs>,
    /// Moves every back page `[right, down]`, to correct a printer's drift.
    pub back_offset: Option<[Measure; 2]>,
    /// Adds a sheet that measures `BackOffset`.
    pub calibration: bool,
    /// How far the art continues around each piece. It stops halfway to a neighbour. 0 by default.
    pub bleed: Option<Measure>,
    /// A line in the margin. It may hold `{Page}`, `{Pages}`, `{Sheet}`, `{Sheets}`, `{Side}` and `{File}`.
    pub page_text: Option<String>,
    /// Leaves out raster art and backgrounds, and darkens light text.
    pub ink_saver: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "PascalCase")]
pub struct TtsSettings {
    /// The name that players see and search, such as `{{Name}} ({{Cost}})`. By default the item's name.
    pub nickname: Option<String>,
    /// The text of the tooltip, such as `{{Rules}}`.
    pub description: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PaperSpacing")]
pub enum Spacing {
    Even(Measure),
    AcrossAndDown([Measure; 2]),
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Paper {
    Named(PaperName),
    Size([Measure; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Marks {
    /// Short lines in the margins.
    Crop,
    /// Lines across the whole page.
    Lines,
    /// A line around each piece, which follows its shape.
    Outline,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Backs {
    /// For two-sided printing that flips on the paper's long edge.
    LongEdge,
    /// For two-sided printing that flips on the paper's short edge.
    ShortEdge,
    /// Fronts and backs on one side of the paper, to be folded and glued.
    Fold,
    /// The backs in a file of their own, for feeding the sheets again by hand.
    Separate,
    None,
}
