//! The parts of an SVG that a scene cannot express, painted by resvg.

use kurbo::Affine;
use resvg::{tiny_skia, usvg};

use super::{Painter, Pixels};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizePx;
use crate::paint::scene::Color;

pub fn affine(t: usvg::Transform) -> Affine {
    Affine::new([t.sx, t.ky, t.kx, t.sy, t.tx, t.ty].map(f64::from))
}

impl Painter {
    pub(super) fn svg(&self, node: &usvg::Node, transform: Affine, size: SizePx) -> Result<Pixels, Diagnostic> {
        self.allow_patterns(node, transform).map(|()| paint(node, transform, size))
    }

    /// resvg paints a pattern's whole tile, however little of it shows.
    fn allow_patterns(&self, node: &usvg::Node, mut transform: Affine) -> Result<(), Diagnostic> {
        let mut inner: Vec<Result<(), Diagnostic>> = Vec::new();
        let all = |group: &usvg::Group, transform| {
            group.children().iter().try_for_each(|child| self.allow_patterns(child, transform))
        };
        match node {
            usvg::Node::Group(group) => {
                transform *= affine(group.transform());
                all(group, transform)?;
            }
            usvg::Node::Path(path) => {
                for paint in
                    path.fill().map(usvg::Fill::paint).into_iter().chain(path.stroke().map(usvg::Stroke::paint))
                {
                    let usvg::Paint::Pattern(tile) = paint else { continue };
                    let scaled = transform * affine(tile.transform());
                    let [a, b, c, d, ..] = scaled.as_coeffs();
                    let side = |units: f32, scale: f64| (f64::from(units) * scale) as u32;
                    self.allow(SizePx {
                        width: side(tile.rect().width(), a.hypot(b)),
                        height: side(tile.rect().height(), c.hypot(d)),
                    })?;
                    all(tile.root(), scaled)?;
                }
                return Ok(());
            }
            usvg::Node::Text(text) => return all(text.flattened(), transform),
            usvg::Node::Image(_) => {}
        }
        node.subroots(|root| inner.push(all(root, transform)));
        inner.into_iter().collect()
    }
}

fn paint(node: &usvg::Node, transform: Affine, size: SizePx) -> Pixels {
    let mut pixels = Pixels::filled(size, Color::TRANSPARENT);
    let target = tiny_skia::PixmapMut::from_bytes(&mut pixels.data, size.width, size.height);
    if let (Some(mut target), Some(bounds)) = (target, node.abs_layer_bounding_box()) {
        // resvg moves the node's box to the origin, which is undone here.
        let placed = transform * Affine::translate((f64::from(bounds.x()), f64::from(bounds.y())));
        let [a, b, c, d, e, f] = placed.as_coeffs().map(|coefficient| coefficient as f32);
        resvg::render_node(node, tiny_skia::Transform::from_row(a, b, c, d, e, f), &mut target);
    }
    pixels
}
