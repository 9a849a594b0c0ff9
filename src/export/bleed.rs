//! The art beyond the trim, which keeps a cut that drifts from leaving a white rim.

use kurbo::{Affine, Rect, Shape as _};

use super::pdf::as_shapes;
use crate::paint::scene::{FillRule, Group, Node, Scene};

/// The mirror stands this far inside the design's edge, so that no viewer shows a hairline between the two.
const MIRROR_INSET_MM: f64 = 0.1;

/// Some of a scene's nodes, reaching `bleed_mm` beyond the trim. Past the design's own bleed, its edges are mirrored.
pub fn extended(art: &[Node], scene: &Scene, bleed_mm: f64) -> Vec<Node> {
    if bleed_mm <= scene.bleed_mm {
        return art.to_vec();
    }
    let design = scene.size.rect().inflate(scene.bleed_mm, scene.bleed_mm);
    let axes = design.inset(-MIRROR_INSET_MM);
    let whole = scene.size.rect().inflate(bleed_mm, bleed_mm);
    // For one direction: each band's extent, and the scale and shift that mirror the design into it.
    let bands = |start: f64, near: f64, far: f64, end: f64| {
        [
            (start, near, -1.0, 2.0 * near),
            (near - MIRROR_INSET_MM, far + MIRROR_INSET_MM, 1.0, 0.0),
            (far, end, -1.0, 2.0 * far),
        ]
    };
    let mut nodes = Vec::new();
    for (x0, x1, scale_x, shift_x) in bands(whole.x0, axes.x0, axes.x1, whole.x1) {
        for (y0, y1, scale_y, shift_y) in bands(whole.y0, axes.y0, axes.y1, whole.y1) {
            let mirror = Affine::new([scale_x, 0.0, 0.0, scale_y, shift_x, shift_y]);
            if mirror != Affine::IDENTITY {
                let source = mirror.transform_rect_bbox(Rect::new(x0, y0, x1, y1)).intersect(design);
                let clip = Some((source.to_path(0.0), FillRule::NonZero));
                nodes.push(Node::Group(Group { transform: mirror, clip, ..Group::of(art_in(art, source)) }));
            }
        }
    }
    nodes.push(Node::clipped(design.to_path(0.0), art.to_vec()));
    nodes
}

/// The nodes that reach into `area`, with text as shapes so that a search finds it only once.
fn art_in(nodes: &[Node], area: Rect) -> Vec<Node> {
    let reaching = nodes.iter().filter(|node| node.bounds().is_some_and(|bounds| bounds.overlaps(area)));
    let art = reaching.flat_map(|node| match node {
        Node::Text(run) => as_shapes(run),
        Node::Group(group) => {
            let nodes = art_in(&group.nodes, group.transform.inverse().transform_rect_bbox(area));
            vec![Node::Group(Group { nodes, clip: group.clip.clone(), ..*group })]
        }
        other => vec![other.clone()],
    });
    art.collect()
}
