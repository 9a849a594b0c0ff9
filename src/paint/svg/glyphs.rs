//! A font may hold its glyphs as drawings. usvg parses those with no guard, and would read any file that they link to.

use skrifa::raw::TableProvider;

use super::guard::{invalid, with_xml};
use crate::base::cache::{Caches, Reusable, Shelf};
use crate::base::diagnostic::Diagnostic;
use crate::paint::scene::Font;

/// The most that one glyph of a font grows by when it is parsed.
struct Growth(f64);

impl Reusable for Growth {
    const SHELF: Shelf = Shelf::ImageFacts;

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

/// The bytes that each letter in this font may add to a drawing, beyond those of an outline.
pub fn copied_bytes(font: &Font, caches: &Caches) -> Result<f64, Diagnostic> {
    let Some(list) = font.face().and_then(|face| face.svg().ok()?.svg_document_list().ok()) else { return Ok(0.0) };
    if let Some(known) = caches.get::<Growth>(font.hash) {
        return Ok(known.0);
    }
    let mut most = 0.0f64;
    for record in list.document_records() {
        let start = record.svg_doc_offset() as usize;
        let bytes = list.offset_data().as_bytes().get(start..start + record.svg_doc_length() as usize);
        // One that is compressed or damaged is not drawn.
        let Some(text) = bytes.and_then(|bytes| str::from_utf8(bytes).ok()) else { continue };
        let glyphs = record.end_glyph_id().to_u16().saturating_sub(record.start_glyph_id().to_u16());
        most = most.max(copied_by(text)? / (f64::from(glyphs) + 1.0));
    }
    Ok(caches.keep(font.hash, Growth(most)).0)
}

fn copied_by(text: &str) -> Result<f64, Diagnostic> {
    const NAME: &str = "of a letter in a font";
    with_xml(NAME, text, |xml, expansion| {
        let images = xml.descendants().filter(|node| matches!(node.tag_name().name(), "image" | "feImage"));
        let mut links = images.flat_map(|image| image.attributes()).filter(|link| link.name() == "href");
        let is_own = |link: &str| ["data:image/png;", "data:image/jpeg;"].iter().any(|start| link.starts_with(start));
        if links.any(|link| !is_own(link.value())) {
            return Err(invalid(NAME, "it links to another file").hint("Use another font."));
        }
        Ok(expansion.copied_bytes)
    })
}
