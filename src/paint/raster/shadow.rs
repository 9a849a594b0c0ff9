//! The blurred silhouette of some nodes.

use image::GrayImage;
use kurbo::Rect;

use super::pixels::{premultiplied, scaled};
use super::{Painter, Pixels};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizePx;
use crate::paint::scene::{Color, Node};

/// The painted nodes, and their alpha.
const BYTES_PER_PX: u64 = 5;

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
        let _room = self.reserve(wider, BYTES_PER_PX)?;
        let alpha = self.blurred_silhouette(nodes, wider_area, wider, sigma_px.min(f64::from(rim)))?;
        let ink = premultiplied(color);
        let rows = alpha.chunks_exact(wider.width as usize).skip(rim as usize).take(size.height as usize);
        let mut data = Vec::with_capacity(size.area() as usize);
        for row in rows {
            data.extend(row[rim as usize..][..size.width as usize].iter().map(|&alpha| scaled(ink, alpha)));
        }
        Ok(Pixels { size, data: data.into_flattened(), opaque: false })
    }

    pub(super) fn blurred_silhouette(
        &self,
        nodes: &[Node],
        area: Rect,
        size: SizePx,
        sigma_px: f64,
    ) -> Result<GrayImage, Diagnostic> {
        let _room = self.reserve(size, BYTES_PER_PX)?;
        let silhouette = self.nodes(nodes, area, size, Color::TRANSPARENT)?.alphas().collect();
        let alpha = GrayImage::from_raw(size.width, size.height, silhouette).unwrap_or_default();
        self.monitor.proceed()?;
        Ok(if sigma_px >= 0.5 { image::imageops::fast_blur(&alpha, sigma_px as f32) } else { alpha })
    }
}
