//! A picture's pixels at the size that an output needs, made once.

use std::sync::{Arc, LazyLock};

use image::GrayImage;
use kurbo::{Affine, Rect};
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use resvg::{tiny_skia, usvg};

use super::pixels::{premultiplied, scaled};
use super::{Painter, Pixels, bitmap, onto_pixels};
use crate::content::Hash;
use crate::diagnostic::Diagnostic;
use crate::scene::{Color, Effect, Node, Picture, PictureSource};
use crate::units::SizePx;

/// Room for the frames, backs and icons that cards share. Art that one card uses only passes through.
const CACHE_BYTES: u64 = 64 << 20;

/// The file, the part of it that shows, and the size that it is drawn at.
type Scaling = (Hash, [u32; 4], SizePx);

static SCALED: LazyLock<Cache<Scaling, Arc<Pixels>>> = LazyLock::new(|| {
    Cache::builder()
        .max_capacity(CACHE_BYTES)
        .weigher(|_, pixels: &Arc<Pixels>| u32::try_from(pixels.data.len() + 256).unwrap_or(u32::MAX))
        .eviction_policy(EvictionPolicy::lru())
        .build()
});

/// The JPEGs that have been asked for. Most are one card's art, and keeping those would only push out what is shared.
static SEEN: LazyLock<Cache<Hash, ()>> =
    LazyLock::new(|| Cache::builder().max_capacity(4096).eviction_policy(EvictionPolicy::lru()).build());

impl Painter {
    /// The `part` of a picture, in fractions of its sides, at `size`.
    pub fn picture(&self, picture: &Picture, part: Rect, size: SizePx) -> Result<Arc<Pixels>, Diagnostic> {
        self.allow(size)?;
        // Pixels are made from the rounded part, so that they do not depend on which card asked first.
        const STEPS: f64 = (1 << 24) as f64;
        let steps = [part.x0, part.y0, part.x1, part.y1].map(|edge| (edge.clamp(0.0, 1.0) * STEPS).round() as u32);
        let [x0, y0, x1, y1] = steps.map(|step| f64::from(step) / STEPS);
        let make = || self.make(picture, Rect::new(x0, y0, x1, y1), size).map(Arc::new);
        if matches!(&picture.source, PictureSource::Bitmap(file) if file.jpeg.is_some())
            && SEEN.entry(picture.hash).or_default().is_fresh()
        {
            return make();
        }
        let pixels = SCALED.try_get_with((picture.hash, steps, size), make).map_err(Arc::unwrap_or_clone);
        // The cache evicts only when asked to or after many writes, and these entries are large.
        SCALED.run_pending_tasks();
        pixels
    }

    fn make(&self, picture: &Picture, part: Rect, size: SizePx) -> Result<Pixels, Diagnostic> {
        let of = |area: &Rect| {
            (Affine::translate(area.origin().to_vec2()) * Affine::scale_non_uniform(area.width(), area.height()))
                .transform_rect_bbox(part)
        };
        match &picture.source {
            PictureSource::Bitmap(file) => bitmap::pixels(file, part, size),
            PictureSource::Svg { node, area } => {
                let transform = onto_pixels(of(area), size);
                self.allow_patterns(node, transform).map(|()| svg(node, transform, size))
            }
            PictureSource::Effect { nodes, area, effect } => self.effect(nodes, of(area), effect, size),
        }
    }

    /// resvg paints a pattern's whole tile, however little of it shows.
    fn allow_patterns(&self, node: &usvg::Node, mut transform: Affine) -> Result<(), Diagnostic> {
        let matrix = |t: usvg::Transform| Affine::new([t.sx, t.ky, t.kx, t.sy, t.tx, t.ty].map(f64::from));
        let mut inner: Vec<Result<(), Diagnostic>> = Vec::new();
        let all = |group: &usvg::Group, transform| {
            group.children().iter().try_for_each(|child| self.allow_patterns(child, transform))
        };
        match node {
            usvg::Node::Group(group) => {
                transform *= matrix(group.transform());
                all(group, transform)?;
            }
            usvg::Node::Path(path) => {
                for paint in
                    path.fill().map(usvg::Fill::paint).into_iter().chain(path.stroke().map(usvg::Stroke::paint))
                {
                    let usvg::Paint::Pattern(tile) = paint else { continue };
                    let scaled = transform * matrix(tile.transform());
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

    fn effect(&self, nodes: &[Node], area: Rect, effect: &Effect, size: SizePx) -> Result<Pixels, Diagnostic> {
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
                let (mut pixels, mask) = (paint(nodes)?, paint(mask)?);
                let lightness = |r, g, b| ((54 * u32::from(r) + 183 * u32::from(g) + 19 * u32::from(b)) >> 8) as u8;
                pixels
                    .mask(mask.pixels().iter().map(|&[r, g, b, a]| if *by_lightness { lightness(r, g, b) } else { a }));
                Ok(pixels)
            }
        }
    }

    fn shadow(
        &self,
        nodes: &[Node],
        area: Rect,
        size: SizePx,
        color: Color,
        sigma_mm: f64,
    ) -> Result<Pixels, Diagnostic> {
        // What lies just outside the area blurs into it.
        let px_per_mm = (f64::from(size.width) / area.width(), f64::from(size.height) / area.height());
        let sigma_px = sigma_mm * px_per_mm.0;
        let rim = (3.0 * sigma_px).ceil().min(f64::from(size.width.max(size.height))) as u32;
        let wider = SizePx { width: size.width + 2 * rim, height: size.height + 2 * rim };
        let wider_area = area.inflate(f64::from(rim) / px_per_mm.0, f64::from(rim) / px_per_mm.1);
        let silhouette = self.nodes(nodes, wider_area, wider, Color::TRANSPARENT)?.alphas().collect();
        let mut alpha = GrayImage::from_raw(wider.width, wider.height, silhouette).unwrap_or_default();
        if sigma_px >= 0.5 {
            alpha = image::imageops::fast_blur(&alpha, sigma_px.min(f64::from(rim)) as f32);
        }
        let ink = premultiplied(color);
        let rows = alpha.chunks_exact(wider.width as usize).skip(rim as usize).take(size.height as usize);
        let data = rows.flat_map(|row| &row[rim as usize..][..size.width as usize]).flat_map(|&a| scaled(ink, a));
        Ok(Pixels { size, data: data.collect(), opaque: false })
    }
}

fn svg(node: &usvg::Node, transform: Affine, size: SizePx) -> Pixels {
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
