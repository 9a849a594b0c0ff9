//! A project's font file: unpacked, and checked for all that drawing will need of it.

use std::sync::Arc;

use bytes::Bytes;
use fontique::Blob;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::ControlBoundsPen;
use skrifa::raw::{FileRef, TableProvider};
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::panics;
use crate::base::project::extension;
use crate::paint::scene::Font;

/// As much as the library unpacks of a WOFF2.
const MOST_UNPACKED_BYTES: u64 = 128 << 20;
const REQUIRED_TABLES: [&[u8; 4]; 5] = [b"cmap", b"head", b"hhea", b"hmtx", b"maxp"];
/// Nothing that is drawn depends on these, so a file may end before they do.
const IDLE_TABLES: [&[u8; 4]; 9] = [b"DSIG", b"FFTM", b"LTSH", b"PCLT", b"VDMX", b"gasp", b"hdmx", b"meta", b"webf"];

pub fn is_font(path: &str) -> bool {
    matches!(&*extension(path), "ttf" | "otf" | "ttc" | "otc" | "otb" | "woff" | "woff2")
}

pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(b"wOFF") || bytes.starts_with(b"wOF2")
}

#[derive(Clone, Copy)]
pub enum Flaw {
    NoFont,
    CutShort,
    Damaged,
    NoOutlines,
}

impl Flaw {
    pub fn warning(self, path: &str) -> Diagnostic {
        const AGAIN: &str = "Download or copy the font again.";
        let (what, hint) = match self {
            Self::NoFont => ("is not a font that can be read", "Use a TTF, OTF, WOFF or WOFF2 file."),
            Self::CutShort => ("is cut short", AGAIN),
            Self::Damaged => ("is damaged", AGAIN),
            Self::NoOutlines => (
                "has no outlines of its letters, as is so with a bitmap font",
                "Use an outline version of the font, which can be printed at any size.",
            ),
        };
        Diagnostic::new(Code::FontInvalid, format!("{path} {what}.")).hint(hint).in_file(path)
    }
}

/// The font as TrueType or OpenType, as far as it can be had, and what is wrong with it.
pub fn read(bytes: Bytes) -> (Blob<u8>, Option<Flaw>) {
    let (bytes, flaw) = match unpacked(&bytes) {
        Ok(font) => (font.clone(), panics::caught(|| check(&font)).unwrap_or(Err(Flaw::Damaged)).err()),
        Err(flaw) => (bytes, Some(flaw)),
    };
    (Blob::new(Arc::new(bytes)), flaw)
}

fn unpacked(bytes: &Bytes) -> Result<Bytes, Flaw> {
    if !is_packed(bytes) {
        return Ok(bytes.clone());
    }
    let number = |at: usize| Some(u64::from(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?)));
    if number(8).is_none_or(|length| length > bytes.len() as u64) {
        return Err(Flaw::CutShort);
    }
    let unpack = if bytes.starts_with(b"wOFF") {
        // The library makes room for whatever size each entry of the table directory declares.
        let tables = (number(12).unwrap_or(0) >> 16) as usize;
        if (0..tables).filter_map(|table| number(44 + 20 * table + 12)).sum::<u64>() > MOST_UNPACKED_BYTES {
            return Err(Flaw::Damaged);
        }
        wuff::decompress_woff1
    } else {
        wuff::decompress_woff2
    };
    panics::caught(|| unpack(bytes)).ok().and_then(Result::ok).map(Bytes::from).ok_or(Flaw::Damaged)
}

fn check(bytes: &[u8]) -> Result<(), Flaw> {
    let file = FileRef::new(bytes).map_err(|_| Flaw::NoFont)?;
    file.fonts().try_for_each(|face| check_face(&face.map_err(|_| Flaw::CutShort)?, bytes.len()))
}

fn check_face(face: &FontRef<'_>, file_bytes: usize) -> Result<(), Flaw> {
    let tables = face.table_directory().table_records();
    let mut needed = tables.iter().filter(|table| !IDLE_TABLES.contains(&&table.tag().to_be_bytes()));
    if tables.is_empty() || needed.any(|table| table.offset() as usize + table.length() as usize > file_bytes) {
        return Err(Flaw::CutShort);
    }
    let has = |table: &[u8; 4]| face.table_data(Tag::new(table)).is_some_and(|data| !data.is_empty());
    let is_painted = (has(b"CBDT") && has(b"CBLC")) || has(b"sbix") || (has(b"COLR") && has(b"CPAL"));
    if !is_painted && !has_outlines(face) {
        let is_of_pictures = has(b"EBDT") || has(b"bdat") || has(b"SVG ");
        return Err(if is_of_pictures { Flaw::NoOutlines } else { Flaw::Damaged });
    }
    let has_size = face.metrics(Size::unscaled(), LocationRef::default()).units_per_em > 0;
    if has_size && REQUIRED_TABLES.into_iter().all(has) { Ok(()) } else { Err(Flaw::Damaged) }
}

/// Whether any letter leaves ink. A bitmap font may come with a blank outline for each, and a real one for "missing".
fn has_outlines(face: &FontRef<'_>) -> bool {
    let outlines = face.outline_glyphs();
    let leaves_ink = |glyph: GlyphId| {
        let mut pen = ControlBoundsPen::new();
        let is_drawn = outlines.get(glyph).is_some_and(|outline| outline.draw(Size::unscaled(), &mut pen).is_ok());
        is_drawn && pen.bounding_box().is_some_and(|ink| ink.x_max > ink.x_min)
    };
    let glyphs = face.metrics(Size::unscaled(), LocationRef::default()).glyph_count;
    (1..glyphs).map(GlyphId::from).any(leaves_ink)
}

impl Font {
    /// Whether it has an OpenType feature, for any script.
    pub fn has_feature(&self, tag: Tag) -> bool {
        let Some(face) = self.face() else { return false };
        let lists =
            [face.gsub().and_then(|table| table.feature_list()), face.gpos().and_then(|table| table.feature_list())];
        lists.into_iter().flatten().any(|list| list.feature_records().iter().any(|record| record.feature_tag() == tag))
    }
}
