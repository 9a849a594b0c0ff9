//! SVG templates: a drawing whose objects are filled in from a PnPInk dataset.
//!
//! The file is read once into a `tree` of its own. A dataset's `columns` are matched with its elements, which gives a
//! `plan` for each side of a card. usvg sees only an `excerpt` of the drawing, with no more than one card's group or
//! one object of the library needs, so art that no card uses costs nothing after that. The `deck` keeps each card's
//! group `cut` into scene nodes with `holes` where the texts and placeholders are, once for each set of `style` cells.
//! `fill` then puts each item's text and art into the holes, with the code that JSON templates use.

mod columns;
mod cut;
mod deck;
mod excerpt;
mod fill;
mod holes;
mod languages;
mod plan;
mod sheets;
mod spans;
mod style;
mod tree;
mod wrapping;

use std::sync::Arc;

pub use self::deck::SvgDeck;
pub use self::tree::SvgTemplate;
use self::tree::{ElementId, ROOT, urls};
use crate::base::cache::{Caches, Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::project::Project;
use crate::paint::svg;

impl Reusable for SvgTemplate {
    const SHELF: Shelf = Shelf::SvgTemplates;

    fn bytes(&self) -> usize {
        // The tree is a few times the size of its text.
        self.text_bytes * 3 + 4096
    }
}

impl SvgTemplate {
    pub fn load(project: &Project, path: &str, limits: &Limits, caches: &Caches) -> Result<Arc<Self>, Diagnostic> {
        let content = project.get(path).ok_or_else(|| project.missing(path))?;
        let key = Hash::of_parts([content.hash.as_ref(), path.as_bytes(), &limits.face_elements.to_le_bytes()]);
        caches.get_or_make(key, || {
            let bytes = project.read(path)?;
            let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
            if is_malformed {
                return Err(svg::invalid(path, "it is not UTF-8 text").hint("Save it as UTF-8.").in_file(path));
            }
            Self::parse(path, &text, limits).map_err(|fault| fault.in_file(path))
        })
    }
}
