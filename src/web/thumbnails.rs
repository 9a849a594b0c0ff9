//! Small pictures of faces.

use std::sync::LazyLock;

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use kurbo::Rect;
use moka::sync::Cache;
use serde::Deserialize;

use super::Result;
use crate::build::{Options, Pick, Side};
use crate::content::{Content, Hash};
use crate::diagnostic::{Diagnostic, quoted};
use crate::http::extract::{Path, Query};
use crate::http::{App, Problem};
use crate::limits::Limits;
use crate::raster::{self, Painter, Pixels};
use crate::scene::Picture;
use crate::units::SizePx;

const LONGEST_SIDE_PX: u32 = 1024;
const JPEG_QUALITY: u8 = 84;
const CACHE_BYTES: u64 = 32 << 20;

/// By the face's hash and the size asked for, so that a new render finds those of its unchanged cards.
static MADE: LazyLock<Cache<(Hash, u32), Encoded>> = LazyLock::new(|| {
    Cache::builder().max_capacity(CACHE_BYTES).weigher(|_, made: &Encoded| made.bytes.len() as u32).build()
});

#[derive(Clone)]
pub struct Encoded {
    pub kind: &'static str,
    pub bytes: Bytes,
}

impl Encoded {
    /// A JPEG, unless the piece has an outline to show.
    pub fn new(pixels: &Pixels) -> Self {
        let jpeg = || {
            let mut bytes = Vec::new();
            let mut encoder = Encoder::new(&mut bytes, JPEG_QUALITY);
            // Halving the colours' resolution smears small coloured text.
            encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
            let (width, height) = (pixels.size.width.try_into().ok()?, pixels.size.height.try_into().ok()?);
            encoder.encode(&pixels.data, width, height, ColorType::Rgba).ok()?;
            Some(Self { kind: "image/jpeg", bytes: bytes.into() })
        };
        pixels.opaque.then(jpeg).flatten().unwrap_or_else(|| Self { kind: "image/png", bytes: pixels.png(96.0) })
    }

    /// A face's PNG, with its longer side at most `side_px`.
    fn shrunk(name: &str, png: &Content, side_px: u32, limits: &Limits) -> Result<Self, Diagnostic> {
        let bitmap = raster::inspect(name, png, &crate::project::read(png, name)?)?;
        let SizePx { width, height } = bitmap.size;
        let scale = (f64::from(side_px.min(LONGEST_SIDE_PX)) / f64::from(width.max(height))).min(1.0);
        let [width, height] = [width, height].map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        let whole = Rect::new(0.0, 0.0, 1.0, 1.0);
        Ok(Self::new(&*Painter::new(limits).picture(&Picture::bitmap(bitmap), whole, SizePx { width, height })?))
    }
}

impl IntoResponse for Encoded {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, self.kind)], self.bytes).into_response()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Size {
    size: u32,
}

pub async fn shrink_output(
    State(app): State<App>,
    Path((job, path)): Path<(String, String)>,
    Query(Size { size }): Query<Size>,
) -> Result<impl IntoResponse> {
    let absent = || Diagnostic::error("FILE_MISSING", format!("The render has no image {}.", quoted(&path)));
    let png = app.store.output(&job, &path).await?.filter(|_| path.ends_with(".png"));
    let mut png = png.ok_or_else(|| Problem::not_found(absent()))?;
    let key = (png.blob.hash, size);
    let made = match MADE.get(&key) {
        Some(made) => made,
        None => {
            let mut bytes = Vec::with_capacity(png.blob.size as usize);
            while let Some(part) = png.next().await? {
                bytes.extend_from_slice(&part);
            }
            let (png, limits) = (Content::in_memory(bytes), app.settings.limits);
            let made = app.jobs.compute(move |_| Encoded::shrunk(&path, &png, size, &limits)).await??;
            MADE.insert(key, made.clone());
            made
        }
    };
    Ok(([(CACHE_CONTROL, "private, max-age=31536000, immutable")], made))
}

#[derive(Deserialize)]
pub struct Face {
    deck: String,
    item: String,
    side: Side,
    size: u32,
}

/// For an item whose render has no PNG to shrink.
pub async fn draw_thumbnail(
    State(app): State<App>,
    Path(name): Path<String>,
    Query(Face { deck, item, side, size }): Query<Face>,
) -> Result<Encoded> {
    let (options, limits) = (Options { decks: vec![deck], ..Options::default() }, app.settings.limits);
    let pick = Pick { item: Some(item), side, guides: false };
    let preview = app.jobs.preview(&app.jobs.project(&name).await?, &options, pick).await?;
    Ok(app
        .jobs
        .compute(move |_| Encoded::shrunk(&preview.item, &Content::in_memory(preview.png), size, &limits))
        .await??)
}
