//! Hairlines, and other strokes that keep their width however their drawing is scaled.
//!
//! usvg knows no such stroke, and has no room for a mark that would follow it through clones. So its width is the mark:
//! it is multiplied by [`FIXED`], which no real width comes near, and gets its true one when its place on a card is known.

use kurbo::{Affine, Stroke};

use super::MM_PER_PX;
use crate::paint::scene::{Drawing, Group, Node, Paint, Shape, ShapeStyle, visit};

/// A power of two, so that no digit of a width is lost.
pub const FIXED: f64 = 1.0 / (1u128 << 80) as f64;
/// A quarter of a point: the thinnest line that a press holds, and one pixel at 300 DPI.
pub const HAIRLINE_PX: f64 = 1.0 / 3.0;

pub fn is_fixed(width: f64) -> bool {
    width > 0.0 && width < FIXED * 1e6
}

pub fn has_fixed(nodes: &[Node]) -> bool {
    let mut has_fixed = false;
    visit(nodes, Affine::IDENTITY, &mut |node, _| {
        has_fixed |= matches!(node, Node::Shape(Shape { style: ShapeStyle::Stroke(line), .. }) if is_fixed(line.width));
    });
    has_fixed
}

/// The node with true widths, where `to_mm` leads from its space to that of the card.
pub fn settled(node: Node, to_mm: Affine) -> Node {
    let all = |nodes: Vec<Node>, to_mm| nodes.into_iter().map(|node| settled(node, to_mm)).collect();
    match node {
        Node::Group(group) => Node::Group(Group { nodes: all(group.nodes, to_mm * group.transform), ..group }),
        Node::Drawing(drawing) if has_fixed(&drawing.nodes) => {
            Node::Drawing(Drawing::new(all(drawing.nodes.clone(), to_mm)))
        }
        Node::Shape(Shape { path, mut paint, style: ShapeStyle::Stroke(line) })
            if is_fixed(line.width) && to_mm.determinant().is_normal() =>
        {
            if let Paint::Gradient(gradient) = &mut paint {
                gradient.transform = to_mm * gradient.transform;
            }
            let dashes: Vec<f64> = line.dash_pattern.iter().map(|dash| dash * MM_PER_PX).collect();
            let offset = line.dash_offset * MM_PER_PX;
            let line = Stroke { width: line.width / FIXED * MM_PER_PX, ..*line }.with_dashes(offset, dashes);
            Node::transformed(to_mm.inverse(), vec![Node::stroke(to_mm * path, paint, line)])
        }
        other => other,
    }
}
