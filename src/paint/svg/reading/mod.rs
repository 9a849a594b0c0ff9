//! A drawing as a browser reads it. usvg passes over what it does not know without a word, so this comes first.
//!
//! The `cascade` works out each element's styles, and puts their `values` in the words that usvg knows. The `audit` walks
//! through all that shows, and holds it against the lists of `elements` and `properties` that are drawn or cannot change
//! a picture. The rest is [`Unsupported`]. Most drawings mean the same to usvg as they stand, and the others are
//! written out again by `rewrite`.

mod audit;
mod cascade;
mod colors;
mod css;
mod elements;
mod faces;
mod fixed_stroke;
mod properties;
mod rewrite;
mod sheet;
mod showing;
mod survey;
mod values;

use roxmltree::{Document, Node};

use self::audit::Audit;
use self::cascade::Cascade;
use self::rewrite::{Clones, Plan, Purpose};
pub use self::showing::Extent;
use self::showing::Parts;
pub use self::survey::off_page;
use super::guard::too_large;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::paint::fonts::Fonts;
use crate::paint::scene::Color;

/// A part of a drawing that shows, and that cannot be drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Unsupported {
    /// Such as `a mesh gradient`.
    pub what: String,
    pub hint: &'static str,
    pub tag: String,
    pub id: Option<String>,
    pub line: Option<u32>,
}

impl Unsupported {
    fn at(node: Node<'_, '_>, what: String, hint: &'static str) -> Self {
        Self {
            what,
            hint,
            tag: node.tag_name().name().to_owned(),
            id: node.attribute("id").map(str::to_owned),
            line: Some(node.document().text_pos_at(node.range().start).row),
        }
    }

    pub fn warning(&self, file: &str) -> Diagnostic {
        let id = self.id.as_ref().map(|id| format!(" {}", quoted(id))).unwrap_or_default();
        let line = self.line.map(|line| format!(" on line {line}")).unwrap_or_default();
        let message = format!("{file} has {}, which cannot be drawn: <{}>{id}{line}.", self.what, self.tag);
        Diagnostic::new(Code::ArtUnsupported, message).hint(self.hint)
    }
}

/// How a drawing is used, which decides what of it shows.
#[derive(Clone, Copy, Default)]
pub struct Usage<'a> {
    pub extent: Extent<'a>,
    /// The ids of texts that a template lays out itself.
    pub texts: &'a [String],
    /// The ids of placeholders, of which only the box is wanted.
    pub boxes: &'a [String],
    /// It lies in another drawing, where usvg follows none of its links to files.
    pub is_nested: bool,
}

pub struct Reading {
    /// The text to give to usvg, if that would misread the drawing's own.
    pub rewritten: Option<String>,
    pub unsupported: Vec<Unsupported>,
    /// It paints with a `currentColor` that it does not set.
    pub takes_color: bool,
}

/// `current` is the `currentColor` where the drawing sets none.
pub fn read(
    name: &str,
    xml: &Document<'_>,
    usage: Usage<'_>,
    current: Color,
    fonts: &Fonts,
) -> Result<Reading, Diagnostic> {
    let sheets = sheet::texts(xml);
    let cascade = Cascade::new(xml, &sheets, current);
    let unseen = showing::unseen(&cascade, usage.extent);
    let found = Audit::run(&cascade, usage, &unseen, fonts);
    let plan = Plan { purpose: Purpose::Draw { unseen: &unseen }, clones: found.clones, small_caps: &found.small_caps };
    let rewritten = (!found.is_plain || !unseen.is_empty()).then(|| rewrite::all(&cascade, plan));
    cascade.allow().map_err(|cause| too_large(name, cause))?;
    Ok(Reading { rewritten, unsupported: found.unsupported, takes_color: found.takes_color })
}

/// The text from whose tree [`off_page`] learns where each part lies.
pub fn for_survey(name: &str, xml: &Document<'_>) -> Result<String, Diagnostic> {
    let sheets = sheet::texts(xml);
    let cascade = Cascade::new(xml, &sheets, Color::BLACK);
    let purpose = Purpose::Survey { marked: &showing::separable(xml) };
    let text = rewrite::all(&cascade, Plan { purpose, clones: Clones::Copied, small_caps: &Parts::new() });
    cascade.allow().map_err(|cause| too_large(name, cause))?;
    Ok(text)
}
