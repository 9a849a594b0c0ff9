//! The parts of an SVG that a scene cannot express, painted by resvg.

use kurbo::Affine;
use resvg::{tiny_skia, usvg};

use super::{Painter, Pixels, svg_cost};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizePx;
use crate::paint::scene::Color;

pub fn affine(t: usvg::Transform) -> Affine {
    Affine::new([t.sx, t.ky, t.kx, t.sy, t.tx, t.ty].map(f64::from))
}

impl Painter {
    /// resvg cannot be stopped, so its work is counted first.
    pub(super) fn svg(
        &self,
        file: &str,
        node: &usvg::Node,
        transform: Affine,
        size: SizePx,
    ) -> Result<Pixels, Diagnostic> {
        let bytes = svg_cost::peak_bytes(file, node, transform, size)?;
        let _memory = self.take(bytes).map_err(|fault| fault.caused_by(file))?;
        Ok(paint(node, transform, size))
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
