//! A font as the painters need it.

use skrifa::{FontRef, MetadataProvider, Tag};
use vello_cpu::peniko::FontData;

use crate::base::content::Hash;

/// One face of a font file, at one setting of its variation axes.
#[derive(Debug)]
pub struct Font {
    /// Of the file, the face's index and the variations.
    pub hash: Hash,
    pub data: FontData,
    /// Axis values as a designer writes them, such as `wght` 700. Empty for a font that does not vary.
    pub variations: Vec<([u8; 4], f32)>,
    /// The same setting in the font's own normalised form.
    pub coords: Vec<i16>,
    /// Its glyphs are pictures, as emoji are.
    pub is_color: bool,
}

impl Font {
    pub fn new(file: Hash, data: FontData, variations: Vec<([u8; 4], f32)>) -> Self {
        let settings = variations.iter().map(|(tag, value)| (Tag::new(tag), *value));
        let location = FontRef::from_index(data.data.data(), data.index).map(|face| face.axes().location(settings));
        let coords: Vec<i16> = location.unwrap_or_default().coords().iter().map(|coord| coord.to_bits()).collect();
        let hash = Hash::of_parts([file.as_ref(), &data.index.to_le_bytes(), bytemuck::cast_slice(&coords)]);
        let is_color = FontRef::from_index(data.data.data(), data.index).is_ok_and(|face| has_color_glyphs(&face));
        Self { hash, data, variations, coords, is_color }
    }

    /// The font's tables. Text was shaped with this font, so they are missing only if the file has since changed.
    pub fn face(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(self.data.data.data(), self.data.index).ok()
    }

    pub fn location(&self) -> skrifa::instance::LocationRef<'_> {
        skrifa::instance::LocationRef::new(bytemuck::cast_slice(&self.coords))
    }
}

fn has_color_glyphs(face: &FontRef<'_>) -> bool {
    [b"COLR", b"CBDT", b"sbix"].into_iter().any(|table| face.table_data(Tag::new(table)).is_some())
}
