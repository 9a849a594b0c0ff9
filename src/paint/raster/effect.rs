//! What is done to nodes once they are pixels.

use std::sync::Arc;

use kurbo::Rect;
use resvg::usvg::{self, ImageKind};

use super::pixels::scaled;
use super::{PNG_BYTES_PER_PX, Painter, Pixels, affine, onto_pixels};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::units::SizePx;
use crate::paint::scene::{self, Color, Effect, Node};

impl Painter {
    pub(super) fn effect(
        &self,
        nodes: &[Node],
        area: Rect,
        effect: &Effect,
        size: SizePx,
    ) -> Result<Pixels, Diagnostic> {
        let paint = |nodes| self.nodes(nodes, area, size, Color::TRANSPARENT);
        match effect {
            Effect::Flatten => paint(nodes),
            Effect::Shadow { color, sigma_mm } => self.shadow(nodes, area, size, *color, *sigma_mm),
            Effect::Tint { color, amount } => {
                let mut pixels = paint(nodes)?;
                for pixel in pixels.pixels_mut() {
                    let [r, g, b, a] = *pixel;
                    let [to_r, to_g, to_b, _] = scaled([color.r, color.g, color.b, 0], a);
                    let mixed = Color { r, g, b, a }.tinted(Color { r: to_r, g: to_g, b: to_b, a: color.a }, *amount);
                    *pixel = [mixed.r, mixed.g, mixed.b, a];
                }
                Ok(pixels)
            }
            Effect::Mask { mask, by_lightness } => {
                let mut pixels = paint(nodes)?;
                let _memory = self.take(pixels.data.len() as u64)?;
                let mask = paint(mask)?;
                let lightness = |r, g, b| ((54 * u32::from(r) + 183 * u32::from(g) + 19 * u32::from(b)) >> 8) as u8;
                pixels
                    .mask(mask.pixels().iter().map(|&[r, g, b, a]| if *by_lightness { lightness(r, g, b) } else { a }));
                Ok(pixels)
            }
            Effect::Svg { file, svg, id } => self.through_svg(nodes, area, size, file, svg, id),
        }
    }

    /// The nodes are painted, and resvg gets them as an image inside the group.
    fn through_svg(
        &self,
        nodes: &[Node],
        area: Rect,
        size: SizePx,
        file: &str,
        svg: &str,
        id: &str,
    ) -> Result<Pixels, Diagnostic> {
        // The image's pixels are those of the result. It may go past the area, as what lies outside blurs into that.
        let to_pixels = onto_pixels(area, size);
        let near = scene::bounds(nodes).unwrap_or(area).intersect(area.inflate(area.width(), area.height()));
        let grid = to_pixels.transform_rect_bbox(near).inflate(1.0, 1.0).expand();
        let source = to_pixels.inverse().transform_rect_bbox(grid);
        let source_size = SizePx { width: grid.width() as u32, height: grid.height() as u32 };
        let _room = self.reserve(source_size, PNG_BYTES_PER_PX)?;
        let png = Arc::new(Vec::from(self.nodes(nodes, source, source_size, Color::TRANSPARENT)?.png(96.0)));

        let x = source.x0;
        let y = source.y0;
        let width = source.width();
        let height = source.height();
        let place = format!("x='{x}' y='{y}' width='{width}' height='{height}' preserveAspectRatio='none'");
        let svg =
            svg.replacen(Effect::CONTENT, &format!("<image href='content' {place} image-rendering='pixelated'/>"), 1);
        let mut resolvers = usvg::Resolvers::default();
        resolvers.image_href.resolve_string = Box::new(|_, _, _| Some(ImageKind::PNG(png.clone())));
        let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers).map_err(|error| {
            Diagnostic::new(Code::ImageInvalid, format!("The filter or mask of {id} cannot be drawn: {error}."))
        })?;
        match tree.node_by_id(id) {
            Some(node @ usvg::Node::Group(group)) => {
                self.svg(file, node, to_pixels * affine(group.transform()).inverse(), size)
            }
            _ => Ok(Pixels::filled(size, Color::TRANSPARENT)),
        }
    }
}
