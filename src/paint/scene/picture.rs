//! Whatever a scene shows as pixels.

use std::sync::Arc;

use image::metadata::Orientation;
use kurbo::{Affine, Rect};
use resvg::usvg;

use super::{Color, Node, bounds, digest, visit};
use crate::base::content::{Content, Hash};
use crate::base::units::SizePx;

#[derive(Debug)]
pub struct Picture {
    /// Of all that decides its pixels.
    pub hash: Hash,
    pub source: PictureSource,
    /// 1 for a shadow, 2 for the shadow of something that has one, and so on.
    pub shadow_depth: u32,
}

#[derive(Debug)]
pub enum PictureSource {
    Bitmap(Bitmap),
    /// Whole pixels of an upright bitmap: one cell of a sliced image.
    Part {
        whole: Arc<Picture>,
        pixels: Rect,
    },
    /// The `area` of an SVG node that a scene cannot express, such as one with a filter, in its parent's space.
    Svg {
        /// For messages.
        file: Arc<str>,
        node: Box<usvg::Node>,
        area: Rect,
    },
    /// The `area` of some nodes, with an effect applied.
    Effect {
        nodes: Vec<Node>,
        area: Rect,
        effect: Effect,
    },
}

/// An image file.
#[derive(Clone, Debug)]
pub struct Bitmap {
    /// For messages.
    pub name: String,
    /// A place that names it.
    pub origin: Option<Arc<super::Origin>>,
    pub content: Content,
    /// Once upright.
    pub size: SizePx,
    /// What turns the stored pixels upright.
    pub orientation: Orientation,
    /// Set when a PDF can hold the file unchanged.
    pub jpeg: Option<Jpeg>,
    /// The most that decoding it holds at once.
    pub decoding_bytes_per_px: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jpeg {
    Gray,
    Rgb,
}

#[derive(Clone, Debug)]
pub enum Effect {
    /// The nodes as they are. Colour glyphs reach a PDF this way.
    Flatten,
    /// Their silhouette in one colour, blurred with this standard deviation.
    Shadow { color: Color, sigma_mm: f64 },
    /// Moved towards a colour by an amount from 0 to 1.
    Tint { color: Color, amount: f64 },
    /// Shown only where the mask is opaque, or where it is light.
    Mask { mask: Vec<Node>, by_lightness: bool },
    /// Through the filters, mask and clip of the group `id` in an SVG, where they take the place of [`Self::CONTENT`].
    Svg { file: String, svg: String, id: String },
}

impl Effect {
    pub const CONTENT: &str = "deckpress-content";
}

impl Picture {
    pub fn bitmap(bitmap: Bitmap) -> Arc<Self> {
        Arc::new(Self { hash: bitmap.content.hash, source: PictureSource::Bitmap(bitmap), shadow_depth: 0 })
    }

    pub fn part(whole: &Arc<Self>, pixels: Rect) -> Arc<Self> {
        let edges = [pixels.x0, pixels.y0, pixels.x1, pixels.y1];
        let hash = Hash::of_parts([whole.hash.as_ref(), b"part", bytemuck::bytes_of(&edges)]);
        Arc::new(Self { hash, source: PictureSource::Part { whole: whole.clone(), pixels }, shadow_depth: 0 })
    }

    /// The shadow of `nodes`, as far as its blur reaches. Nothing if they paint nothing.
    pub fn shadow(nodes: Vec<Node>, color: Color, sigma_mm: f64) -> Option<Node> {
        let reach = 3.0 * sigma_mm + 0.1;
        let blurred = bounds(&nodes)?.inflate(reach, reach);
        Some(Self::effect(nodes, blurred, Effect::Shadow { color, sigma_mm }))
    }

    /// An image of `area` that shows `nodes` with an effect.
    pub fn effect(nodes: Vec<Node>, area: Rect, effect: Effect) -> Node {
        let hash = digest::of_effect(&nodes, area, &effect);
        let mut shadow_depth = 0;
        if let Effect::Shadow { .. } = effect {
            visit(&nodes, Affine::IDENTITY, &mut |node, _| {
                if let Node::Image(image) = node {
                    shadow_depth = shadow_depth.max(image.picture.shadow_depth);
                }
            });
            shadow_depth += 1;
        }
        let picture = Arc::new(Self { hash, source: PictureSource::Effect { nodes, area, effect }, shadow_depth });
        Node::Image(super::Image { picture, rect: area, visible: area })
    }
}
