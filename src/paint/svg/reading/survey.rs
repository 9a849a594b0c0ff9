//! Where the parts of a drawing lie. It is written out with a numbered group around each part, and with a box for
//! each that cannot be drawn, and usvg measures those.

use kurbo::{Affine, Rect};
use resvg::usvg;
use roxmltree::NodeId;

use super::showing::Parts;
use crate::paint::svg::convert::{affine, rect};

const MARK: &str = "deckpress-part-";

/// The id of the group around a part.
pub fn mark(part: NodeId) -> String {
    format!("{MARK}{}", part.get())
}

/// The parts that lie wholly beside the page of a tree that was made from [`super::for_survey`].
pub fn off_page(tree: &usvg::Tree) -> Parts {
    let page = Rect::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into());
    let mut parts = Parts::new();
    let mut waiting = vec![(tree.root(), Affine::IDENTITY)];
    while let Some((group, outer)) = waiting.pop() {
        let to_page = outer * affine(group.transform());
        let area = group.layer_bounding_box().map(|area| to_page.transform_rect_bbox(rect(area.to_rect())));
        let part = group.id().strip_prefix(MARK).and_then(|number| number.parse().ok());
        if let Some(part) = part.filter(|&part| part < u32::MAX)
            && area.is_some_and(|area| area.intersect(page).is_zero_area())
        {
            parts.insert(NodeId::new(part));
        } else if group.filters().is_empty() {
            // A filter may carry any of its parts onto the page.
            for node in group.children() {
                if let usvg::Node::Group(inner) = node {
                    waiting.push((inner, to_page));
                }
            }
        }
    }
    parts
}
