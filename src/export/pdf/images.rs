//! Which images a document holds, and at what resolution.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use image::metadata::Orientation;
use indexmap::IndexMap;
use kurbo::{Affine, Size, Vec2};
use pdf_writer::{Dict, Name, Ref};
use rayon::prelude::*;

use super::crop::Crop;
use super::file::{Body, File, Ids};
use super::jpeg;
use super::raster::{self, Plane, Raster};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::output::{Monitor, write_failed};
use crate::base::units::SizePx;
use crate::paint::raster::orientation::{to_upright, turned};
use crate::paint::raster::{Painter, finest_px_per_mm};
use crate::paint::scene::{Bitmap, Image, Jpeg, Picture, PictureSource};

/// A bitmap keeps its own resolution up to this multiple of the deck's.
const MOST_OVERSAMPLING: f64 = 2.0;

#[derive(Default)]
pub struct Images {
    ids: HashMap<Hash, Ref>,
    /// Not yet written. Each grows to the largest size at which it is shown.
    waiting: IndexMap<Hash, Wanted>,
}

pub struct Wanted {
    id: Ref,
    picture: Arc<Picture>,
    crop: Option<Crop>,
    size: SizePx,
    /// It has so few pixels that a viewer would show them as squares. Other images are not marked for smoothing, as
    /// Ghostscript then leaves a white line between two that touch.
    is_coarse: bool,
}

impl Images {
    pub fn add(&mut self, image: &Image, to_pixels: Affine, ids: &mut Ids) {
        let crop = Crop::of(image);
        let rect = crop.map_or(image.rect, |crop| crop.within(image.rect));
        let [a, b, c, d, ..] = to_pixels.as_coeffs();
        let shown = Size::new(Vec2::new(a, b).length() * rect.width(), Vec2::new(c, d).length() * rect.height());
        let size = resolution(&image.picture, crop, shown);
        let is_coarse = shown.width > 2.0 * f64::from(size.width) || shown.height > 2.0 * f64::from(size.height);
        let key = key_of(image);
        self.ids.entry(key).or_insert_with(|| {
            let id = ids.fresh();
            self.waiting.insert(key, Wanted { id, picture: image.picture.clone(), crop, size, is_coarse });
            id
        });
        if let Some(Wanted { size: largest, .. }) = self.waiting.get_mut(&key) {
            *largest = SizePx { width: largest.width.max(size.width), height: largest.height.max(size.height) };
        }
    }

    pub fn get(&self, image: &Image) -> Ref {
        self.ids[&key_of(image)]
    }

    /// The images that are ready to be written. The rest wait, as a later face may show them larger.
    pub fn take_settled(&mut self) -> Vec<Wanted> {
        let settled = |wanted: &Wanted| match &wanted.picture.source {
            PictureSource::Bitmap(bitmap) => wanted.size == wanted.crop.map_or(bitmap.size, Crop::size),
            PictureSource::Part { .. } => false,
            _ => true,
        };
        self.waiting.extract_if(.., |_, wanted| settled(wanted)).map(|(_, wanted)| wanted).collect()
    }

    pub fn take_rest(&mut self) -> Vec<Wanted> {
        self.waiting.drain(..).map(|(_, wanted)| wanted).collect()
    }
}

fn key_of(image: &Image) -> Hash {
    Crop::of(image).map_or(image.picture.hash, |crop| crop.key(&image.picture))
}

/// `shown` is in the deck's pixels.
fn resolution(picture: &Picture, crop: Option<Crop>, shown: Size) -> SizePx {
    let size = match &picture.source {
        PictureSource::Bitmap(bitmap) if bitmap.jpeg.is_some() && crop.is_none() => return bitmap.size,
        PictureSource::Bitmap(bitmap) => {
            let own = crop.map_or(bitmap.size, Crop::size);
            (shown * MOST_OVERSAMPLING).ceil().min(Size::new(own.width.into(), own.height.into()))
        }
        // Never so coarse that it is marked for smoothing, since it touches the next cell.
        PictureSource::Part { pixels, .. } => pixels.size().min(shown * MOST_OVERSAMPLING).max(shown / 2.0).ceil(),
        PictureSource::Effect { area, .. } if let Some(finest) = finest_px_per_mm(picture) => {
            shown.min(area.size() * finest).round()
        }
        _ => shown.round(),
    };
    SizePx { width: (size.width as u32).max(1), height: (size.height as u32).max(1) }
}

/// A bitmap whose file a PDF reader can decode.
fn as_jpeg(picture: &Picture) -> Option<(&Bitmap, Jpeg)> {
    match &picture.source {
        PictureSource::Bitmap(bitmap) => bitmap.jpeg.map(|jpeg| (bitmap, jpeg)),
        _ => None,
    }
}

/// From a PDF image's unit square, whose first row is at y = 1, to where the picture lies upright.
pub fn placement(image: &Image) -> Affine {
    let crop = Crop::of(image);
    let rect = crop.map_or(image.rect, |crop| crop.within(image.rect));
    // Only a whole JPEG lies as its file has it.
    let orientation = as_jpeg(&image.picture).filter(|_| crop.is_none()).map(|(bitmap, _)| bitmap.orientation);
    let rows_down = Affine::new([1.0, 0.0, 0.0, -1.0, 0.0, 1.0]);
    let upright = to_upright(orientation.unwrap_or(Orientation::NoTransforms)) * rows_down;
    Affine::new([rect.width(), 0.0, 0.0, rect.height(), rect.x0, rect.y0]) * upright
}

/// An image that is ready to be written.
enum Encoded<'a> {
    Lossless(Raster),
    Jpeg { body: Body<'a>, size: SizePx, colors: Jpeg },
}

pub fn write(images: &[Wanted], file: &mut File, painter: &Painter, monitor: &Monitor) -> Result<(), Diagnostic> {
    // Those that take longest come first.
    let (jpegs, others): (Vec<_>, Vec<_>) = images.iter().partition(|wanted| as_jpeg(&wanted.picture).is_some());
    for few in [others, jpegs].concat().chunks(rayon::current_num_threads() * 4) {
        monitor.proceed()?;
        let encoded: Vec<_> = few.par_iter().map(|wanted| wanted.encode(painter)).collect();
        for (wanted, encoded) in few.iter().zip(encoded) {
            wanted.write(encoded?, file).map_err(write_failed)?;
        }
    }
    Ok(())
}

impl Wanted {
    fn encode(&self, painter: &Painter) -> Result<Encoded<'_>, Diagnostic> {
        Ok(match (as_jpeg(&self.picture), self.crop) {
            (None, crop) => Encoded::Lossless(raster::of(&self.picture, crop, self.size, painter)?),
            (Some((bitmap, colors)), None) => {
                let size = turned(bitmap.size, bitmap.orientation);
                Encoded::Jpeg { body: jpeg::whole(bitmap, painter)?, size, colors }
            }
            (Some(_), Some(crop)) => {
                let body = jpeg::cropped(&self.picture, crop, self.size, painter)?;
                Encoded::Jpeg { body, size: self.size, colors: Jpeg::Rgb }
            }
        })
    }

    fn write(&self, encoded: Encoded<'_>, file: &mut File) -> io::Result<()> {
        match encoded {
            Encoded::Jpeg { body, size, colors } => file.stream(self.id, body, |dict| {
                describe(dict.pair(Name(b"Filter"), Name(b"DCTDecode")), size, colors == Jpeg::Gray, self.is_coarse);
            }),
            Encoded::Lossless(Raster { color, alpha }) => {
                let mut mask = None;
                if let Some(alpha) = &alpha {
                    write_plane(*mask.insert(file.ids.fresh()), alpha, self, None, file)?;
                }
                write_plane(self.id, &color, self, mask, file)
            }
        }
    }
}

fn write_plane(
    id: Ref,
    plane: &Plane,
    &Wanted { size, is_coarse, .. }: &Wanted,
    mask: Option<Ref>,
    file: &mut File,
) -> io::Result<()> {
    const PNG_PREDICTORS: i32 = 15;
    file.deflated(id, plane.rows.clone(), |dict| {
        describe(dict, size, plane.gray, is_coarse);
        if let Some(mask) = mask {
            dict.pair(Name(b"SMask"), mask);
        }
        let mut parameters = dict.insert(Name(b"DecodeParms")).dict();
        parameters.pair(Name(b"Predictor"), PNG_PREDICTORS).pair(Name(b"Columns"), size.width as i32);
        parameters.pair(Name(b"Colors"), if plane.gray { 1 } else { 3 });
    })
}

fn describe(dict: &mut Dict, size: SizePx, gray: bool, is_coarse: bool) {
    dict.pair(Name(b"Type"), Name(b"XObject")).pair(Name(b"Subtype"), Name(b"Image"));
    dict.pair(Name(b"Width"), size.width as i32).pair(Name(b"Height"), size.height as i32);
    dict.pair(Name(b"ColorSpace"), if gray { Name(b"DeviceGray") } else { Name(b"DeviceRGB") });
    dict.pair(Name(b"BitsPerComponent"), 8).pair(Name(b"Interpolate"), is_coarse);
}
