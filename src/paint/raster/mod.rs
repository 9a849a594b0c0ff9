//! Scenes to pixels.
//!
//! Paths go to vello_cpu. What makes up most of a card does not: an upright image is scaled once and copied, and upright
//! text is stamped from cached glyph masks.

mod bitmap;
mod blend;
mod budget;
mod canvas;
mod deep_shadow;
mod effect;
mod glyphs;
mod kept;
mod load;
pub mod orientation;
mod part;
mod picture;
mod pixels;
mod png;
mod profile;
mod scale;
mod shadow;
mod svg;
mod svg_cost;
mod svg_edges;
mod vector;

use std::sync::Arc;

use kurbo::{Affine, Rect};

pub use self::bitmap::{decode, decoding_bytes, inspect};
pub use self::budget::holds_much;
use self::canvas::Canvas;
pub use self::canvas::is_axis_aligned;
pub use self::deep_shadow::finest_px_per_mm;
pub use self::pixels::Pixels;
pub use self::svg::affine;
pub use self::svg_cost::allow_drawing;
use crate::base::cache::Caches;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::{Limits, within};
use crate::base::output::Monitor;
use crate::base::units::SizePx;
use crate::paint::scene::{Color, Effect, Node, Paint, Picture, Scene};

/// Raised whenever the same scene would give other bytes, so that no older image is reused.
pub const VERSION: u32 = 4;

/// vello_cpu counts pixels in 16 bits, and works in tiles that may reach past the edge.
const LONGEST_SIDE_PX: u32 = 65_000;

/// For each pixel of a face that is painted and then compressed.
pub const PNG_BYTES_PER_PX: u64 = 5;

#[derive(Clone)]
pub struct Painter {
    megapixels: u64,
    pub memory_bytes: u64,
    pub monitor: Monitor,
    /// Set while a deep shadow is being painted.
    nest: Option<deep_shadow::Nest>,
    kept: Arc<kept::Kept>,
    pub caches: Caches,
}

impl Painter {
    pub fn new(limits: &Limits, caches: &Caches, monitor: &Monitor) -> Self {
        let Limits { megapixels, memory_bytes, .. } = *limits;
        let kept = Arc::new(kept::Kept::new(monitor));
        Self { kept, megapixels, memory_bytes, monitor: monitor.clone(), nest: None, caches: caches.clone() }
    }

    /// The trimmed face, transparent outside its outline.
    pub fn face(&self, scene: &Scene, dpi: f64) -> Result<Pixels, Diagnostic> {
        let area = scene.size.rect();
        let size = scene.size.at_dpi(dpi);
        let _room = self.reserve(size, if scene.outline.is_some() { 8 } else { 4 })?;
        let mut pixels = self.area(scene, area, size)?;
        if let Some(outline) = &scene.outline {
            // As a picture, so that it is painted once for the deck.
            let inside = Node::fill(outline.clone(), Paint::Solid(Color::BLACK));
            if let Node::Image(inside) = Picture::effect(vec![inside], area, Effect::Flatten) {
                pixels.mask(self.picture(&inside.picture, Rect::new(0.0, 0.0, 1.0, 1.0), size)?.alphas());
            }
        }
        Ok(pixels)
    }

    /// Any part of a face or its bleed, not cut to the outline.
    pub fn area(&self, scene: &Scene, area_mm: Rect, size: SizePx) -> Result<Pixels, Diagnostic> {
        self.nodes(&scene.nodes, area_mm, size, scene.background)
    }

    pub fn nodes(&self, nodes: &[Node], area_mm: Rect, size: SizePx, background: Color) -> Result<Pixels, Diagnostic> {
        self.allow(size)?;
        Canvas::paint(self, nodes, onto_pixels(area_mm, size), size, background)
    }

    /// Refuses a size past the limit.
    pub fn allow(&self, size: SizePx) -> Result<(), Diagnostic> {
        within(size.area().div_ceil(1_000_000), "megapixels", self.megapixels, "megapixels in one image")?;
        if size.width.max(size.height) > LONGEST_SIDE_PX {
            let message = format!("An image is {} x {} px; a side can be {LONGEST_SIDE_PX}.", size.width, size.height);
            return Err(Diagnostic::new(Code::LimitExceeded, message).hint("Use a lower resolution."));
        }
        Ok(())
    }
}

fn onto_pixels(area: Rect, size: SizePx) -> Affine {
    Affine::scale_non_uniform(f64::from(size.width) / area.width(), f64::from(size.height) / area.height())
        * Affine::translate(-area.origin().to_vec2())
}
