//! Art that asks for square pixels or hard edges. A scene has neither, so resvg paints it.

use std::cell::LazyCell;

use resvg::usvg::{self, ImageKind, ImageRendering};

/// An image with more pixels to a side is seldom enlarged on a card, and is better scaled smoothly.
const LARGEST_BLOCKY_PX: f32 = 256.0;

/// Whether it is a bitmap whose pixels show as squares.
pub fn is_blocky(image: &usvg::Image) -> bool {
    match image.rendering_mode() {
        _ if matches!(image.kind(), ImageKind::SVG(_)) => false,
        ImageRendering::Pixelated | ImageRendering::CrispEdges => true,
        // Inkscape writes this for pixel art, and for photos too.
        ImageRendering::OptimizeSpeed => image.size().width().min(image.size().height()) <= LARGEST_BLOCKY_PX,
        _ => false,
    }
}

/// Whether it is made of tiles that ask for hard edges. Smoothed ones would let the card show through between them.
pub fn is_pixel_art(group: &usvg::Group) -> bool {
    const FEWEST_TILES: usize = 4;
    let thinnest = LazyCell::new(|| group.bounding_box().map_or(0.0, |area| area.height() / LARGEST_BLOCKY_PX));
    let is_tile = |node: &usvg::Node| {
        let usvg::Node::Path(path) = node else { return false };
        // A thin line might fall between the pixels.
        path.rendering_mode() == usvg::ShapeRendering::CrispEdges
            && path.stroke().is_none_or(|line| line.width().get() >= *thinnest)
    };
    group.children().len() >= FEWEST_TILES && group.children().iter().all(is_tile)
}
