//! SVG to scene nodes. After a `reading` of its styles, usvg parses it. What a scene cannot express stays a usvg node
//! for resvg to paint.

mod arcs;
mod blending;
mod blocky;
pub mod convert;
mod expansion;
mod glyphs;
mod guard;
mod outline;
mod parse;
mod reading;
mod recolor;
mod resolve;
mod rules;
pub mod strokes;
mod units;

use std::sync::Arc;

use kurbo::{Affine, Rect};
use resvg::usvg;

pub use self::arcs::is_vast;
pub use self::blending::{cropped, pervious};
pub use self::guard::{guard, invalid};
pub use self::parse::Source;
pub use self::reading::{Unsupported, Usage};
pub use self::recolor::{Colors, idle_recolor};
pub use self::resolve::Linked;
pub use self::units::length;
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::units::MM_PER_INCH;
use crate::paint::scene::Drawing;

/// An SVG's own unit is the CSS pixel.
pub const MM_PER_PX: f64 = MM_PER_INCH / 96.0;

/// A parsed SVG file.
pub struct Document {
    /// For messages.
    pub name: String,
    pub tree: usvg::Tree,
    /// Of the text, and of all that it drew on.
    pub hash: Hash,
    pub text_bytes: usize,
    /// About how much memory its clones, markers and images add to that of its text.
    pub copied_bytes: u64,
    /// The images that it links to, with what was found for each.
    pub links: Vec<Linked>,
    /// Missing fonts and images.
    pub warnings: Vec<Diagnostic>,
    pub unsupported: Vec<Unsupported>,
    /// It paints with a `currentColor` that it does not set.
    pub takes_color: bool,
}

/// Finds the file that an SVG links to.
pub type Links<'a> = dyn Fn(&str) -> Result<Option<Content>, Diagnostic> + Sync + 'a;

/// Whether a file that is no known bitmap should be read as SVG.
pub fn is_svg(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_err() && bytes.windows(4).take(1 << 16).any(|window| window == b"<svg")
}

impl Document {
    /// The whole page in mm, and its box.
    pub fn page(&self) -> Result<(Arc<Drawing>, Rect), Diagnostic> {
        let page = Rect::new(0.0, 0.0, self.tree.size().width().into(), self.tree.size().height().into());
        let nodes = convert::Converter::new(&self.name, self.hash).page(&self.tree)?;
        Ok(in_mm(nodes, page))
    }

    /// The object with this id, where it lies on the page, and the box around it.
    pub fn object(&self, id: &str) -> Result<(Arc<Drawing>, Rect), Diagnostic> {
        let Some((node, bounds)) =
            find(self.tree.root(), id).and_then(|node| Some((node, node.abs_layer_bounding_box()?)))
        else {
            let fault = Diagnostic::new(Code::ImageMissing, format!("The drawing has no object {}.", quoted(id)));
            return Err(fault.suggest(id, self.ids()));
        };
        let hash = Hash::of_parts([self.hash.as_ref(), id.as_bytes()]);
        let nodes = convert::Converter::new(&self.name, hash).object(node)?;
        let is_filtered = matches!(node, usvg::Node::Group(group) if !group.filters().is_empty());
        let with_stroke = node.abs_stroke_bounding_box().filter(|_| !is_filtered);
        Ok(in_mm(nodes, convert::rect(with_stroke.unwrap_or(bounds.to_rect()))))
    }

    /// The ids of all that is drawn, in the document's order.
    pub fn ids(&self) -> Vec<&str> {
        let mut ids = Vec::new();
        let mut waiting = self.tree.root().children().iter().rev().collect::<Vec<_>>();
        while let Some(node) = waiting.pop() {
            ids.extend(Some(node.id()).filter(|id| !id.is_empty()));
            if let usvg::Node::Group(group) = node {
                waiting.extend(group.children().iter().rev());
            }
        }
        ids
    }
}

fn in_mm(nodes: Vec<crate::paint::scene::Node>, frame_px: Rect) -> (Arc<Drawing>, Rect) {
    let scale = Affine::scale(MM_PER_PX);
    (Drawing::new(vec![crate::paint::scene::Node::transformed(scale, nodes)]), scale.transform_rect_bbox(frame_px))
}

/// The object with this id.
fn find<'a>(group: &'a usvg::Group, id: &str) -> Option<&'a usvg::Node> {
    group.children().iter().find_map(|node| match node {
        _ if unwrapped(node).unwrap_or(node).id() == id && !id.is_empty() => Some(node),
        usvg::Node::Group(inner) => find(inner, id),
        _ => None,
    })
}

/// The shape, image or text inside the nameless group on which usvg puts its transform, filter and opacity.
pub fn unwrapped(node: &usvg::Node) -> Option<&usvg::Node> {
    let usvg::Node::Group(group) = node else { return None };
    match group.children() {
        [only] if group.id().is_empty() && !matches!(only, usvg::Node::Group(_)) => Some(only),
        _ => None,
    }
}
