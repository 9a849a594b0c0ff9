//! Small pictures of faces.

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use kurbo::Rect;
use serde::Deserialize;

use super::Result;
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::project;
use crate::base::units::SizePx;
use crate::paint::raster::{self, Painter, Pixels};
use crate::paint::scene::Picture;
use crate::pipeline::{Options, Pick, Side};
use crate::server::http::extract::{Path, Query};
use crate::server::http::{App, Problem};

const LONGEST_SIDE_PX: u32 = 1024;
const JPEG_QUALITY: u8 = 84;

#[derive(Clone)]
pub struct Encoded {
    pub kind: &'static str,
    pub bytes: Bytes,
}

impl Reusable for Encoded {
    const SHELF: Shelf = Shelf::Thumbnails;

    fn bytes(&self) -> usize {
        self.bytes.len()
    }
}

impl Encoded {
    /// A JPEG, unless the piece has an outline to show.
    pub fn new(pixels: &Pixels) -> Self {
        let jpeg = || {
            let mut bytes = Vec::new();
            let mut encoder = Encoder::new(&mut bytes, JPEG_QUALITY);
            // Halving the colours' resolution smears small coloured text.
            encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
            let width = pixels.size.width.try_into().ok()?;
            let height = pixels.size.height.try_into().ok()?;
            encoder.encode(&pixels.data, width, height, ColorType::Rgba).ok()?;
            Some(Self { kind: "image/jpeg", bytes: bytes.into() })
        };
        pixels.opaque.then(jpeg).flatten().unwrap_or_else(|| Self { kind: "image/png", bytes: pixels.png(96.0) })
    }

    /// A face's PNG, with its longer side at most `side_px`.
    fn shrunk(name: &str, png: &Content, side_px: u32, painter: &Painter) -> Result<Self, Diagnostic> {
        let bitmap = raster::inspect(name, png, &project::read(png, name)?)?;
        let SizePx { width, height } = bitmap.size;
        let scale = (f64::from(side_px.min(LONGEST_SIDE_PX)) / f64::from(width.max(height))).min(1.0);
        let [width, height] = [width, height].map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        let whole = Rect::new(0.0, 0.0, 1.0, 1.0);
        Ok(Self::new(&*painter.picture(&Picture::bitmap(bitmap), whole, SizePx { width, height })?))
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
    let absent = || Diagnostic::new(Code::FileMissing, format!("The render has no image {}.", quoted(&path)));
    let png = app.store.output(&job, &path).await?.filter(|_| path.ends_with(".png"));
    let mut png = png.ok_or_else(|| Problem::not_found(absent()))?;
    // By the face's hash, so that a new render finds the thumbnails of its unchanged cards.
    let key = Hash::of_parts([png.blob.hash.as_ref(), &size.to_le_bytes()]);
    let made = match app.jobs.caches().get(key) {
        Some(made) => Encoded::clone(&made),
        None => {
            let mut bytes = Vec::with_capacity(png.blob.size as usize);
            while let Some(part) = png.next().await? {
                bytes.extend_from_slice(&part);
            }
            let png = Content::in_memory(bytes);
            let made = app.jobs.paint(move |painter| Encoded::shrunk(&path, &png, size, painter)).await??;
            app.jobs.caches().keep(key, made.clone());
            made
        }
    };
    Ok(([(CACHE_CONTROL, "private, max-age=31536000, immutable")], made))
}

#[derive(Deserialize)]
pub struct Face {
    deck: String,
    edition: Option<String>,
    item: String,
    side: Side,
    size: u32,
    version: Option<String>,
}

/// For an item whose render has no PNG to shrink, or one of an earlier version.
pub async fn draw_thumbnail(
    State(app): State<App>,
    Path(name): Path<String>,
    Query(Face { deck, edition, item, side, size, version }): Query<Face>,
) -> Result<Encoded> {
    let options = Options { decks: vec![deck], edition, ..Options::default() };
    let pick = Pick { item: Some(item), side, guides: false };
    let files = match &version {
        Some(version) => app.jobs.project_at(&name, version).await?,
        None => app.jobs.project(&name).await?,
    };
    let preview = app.jobs.preview(&files, &options, pick).await?;
    Ok(app
        .jobs
        .paint(move |painter| Encoded::shrunk(&preview.item, &Content::in_memory(preview.png), size, painter))
        .await??)
}
