//! From scenes to what a designer prints, orders or plays online.
//!
//! An export sees [`Deck`]s of [`Piece`]s of one size, whose faces are scenes that are made on demand. It is checked
//! first, and then writes its files to the sink of a [`Run`]. Before it paints a file it offers the sink that file's
//! key, and skips the work if the sink has it. So an edit repaints only what it touched, and a check paints nothing.

mod bleed;
mod empty_bleed;
mod pdf;
mod print;
mod rim;
mod tabletop;
mod vendor;

use std::borrow::Cow;
use std::sync::Arc;

pub use self::empty_bleed::empty_bleed;
pub use self::print::{FirstSheet, check_pdf, first_sheet, page_capacity, pdf};
pub use self::tabletop::{Tabletop, check_base_url};
pub use self::vendor::Vendor;
use crate::base::content::Hash;
use crate::base::diagnostic::{CellRef, Diagnostic, KeyPlaces};
use crate::base::limits::Limits;
use crate::base::output::{Monitor, Sink};
use crate::base::units::SizeMm;
use crate::data::items::Item;
use crate::data::pnpink::Pages;
use crate::design::template::export_settings::ExportSettings;
use crate::paint::raster::Painter;
use crate::paint::scene::{Color, Scene};

/// What every export works from. Paths in the sink are from the top of the outputs.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub decks: &'a [Deck<'a>],
    pub sink: &'a dyn Sink,
    pub monitor: &'a Monitor,
    pub limits: &'a Limits,
    pub painter: &'a Painter,
    /// Overrides every deck's `Paper`.
    pub paper: Option<&'a str>,
    /// Where the images of a tabletop export will be uploaded.
    pub base_url: Option<&'a str>,
}

pub struct Deck<'a> {
    /// Safe as the name of a folder.
    pub name: &'a str,
    pub settings: &'a ExportSettings,
    pub places: &'a KeyPlaces,
    pub size: SizeMm,
    /// How far the design reaches beyond the trim.
    pub bleed_mm: f64,
    pub dpi: f64,
    pub pieces: Vec<Piece<'a>>,
    /// Where page directives put the pieces. A dataset with several comes to the PDF as several decks of one name.
    pub section: Option<Section>,
}

/// The place of a deck's pieces among those of a dataset.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub pages: Pages,
    /// Of the last directive.
    pub cell: Option<CellRef>,
    pub new_page: bool,
    /// Empty cells in `print.pdf`: the piece that they come before, or the number of pieces for the end, and how
    /// many. They are in order.
    pub gaps: Vec<(usize, u32)>,
}

#[derive(Clone)]
pub struct Piece<'a> {
    pub item: &'a Item,
    /// Safe on every file system, and unique in its folder.
    pub file_stem: String,
    pub group_folder: Option<String>,
    pub copies: u32,
    pub front: Face<'a>,
    pub back: Option<Face<'a>>,
    /// The deck's `Tts` patterns, filled in for this item.
    pub nickname: Option<String>,
    pub description: Option<String>,
}

pub type MakeScene<'a> = Arc<dyn Fn() -> Result<Arc<Scene>, Diagnostic> + Send + Sync + 'a>;

/// A scene that is made when it is needed, so that a deck's scenes are never all in memory.
#[derive(Clone)]
pub struct Face<'a> {
    /// Equal for faces that paint the same.
    pub hash: Hash,
    make: MakeScene<'a>,
}

impl<'a> Face<'a> {
    pub fn new(hash: Hash, make: MakeScene<'a>) -> Self {
        Self { hash, make }
    }

    pub fn scene(&self) -> Result<Arc<Scene>, Diagnostic> {
        (self.make)()
    }
}

/// Raised whenever the same faces and settings would give other bytes, so that no older file is reused.
const VERSION: u32 = 3;

/// The key under which a later build can reuse a file of this `kind` that is made of these `parts`.
fn reuse_key(kind: &str, parts: impl IntoIterator<Item = Hash>) -> Hash {
    let versions = format!("{kind} {VERSION} {} {}", crate::paint::raster::VERSION, env!("CARGO_PKG_VERSION"));
    Hash::of_parts([Hash::of(versions.as_bytes())].into_iter().chain(parts))
}

/// Such as `63.5 x 88.9 mm`.
fn size_text(size: SizeMm) -> String {
    let short = |mm: f64| (mm * 100.0).round() / 100.0;
    format!("{} x {} mm", short(size.width), short(size.height))
}

/// A background as it looks on white card.
fn on_white(background: Color) -> Color {
    Color::WHITE.tinted(background, 1.0)
}

/// Text that a spreadsheet which opens a CSV file will not run as a formula.
pub fn as_spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}").into() } else { text.into() }
}
