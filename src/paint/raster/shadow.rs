//! The blurred silhouette of some nodes.

use image::GrayImage;
use kurbo::Rect;

use super::pixels::{premultiplied, scaled};
use super::{Painter, Pixels};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizePx;
use crate::paint::scene::{Color, Node};

impl Painter {
    pub(super) fn shadow(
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
        let mut data = Vec::with_capacity(size.area() as usize);
        for row in rows {
            data.extend(row[rim as usize..][..size.width as usize].iter().map(|&alpha| scaled(ink, alpha)));
        }
        Ok(Pixels { size, data: data.into_flattened(), opaque: false })
    }
}
