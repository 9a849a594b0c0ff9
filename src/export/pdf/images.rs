//! Which images a document holds, and at what resolution.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use image::metadata::Orientation;
use indexmap::IndexMap;
use kurbo::{Affine, Vec2};
use pdf_writer::{Dict, Name, Ref};
use rayon::prelude::*;

use super::file::{Body, File, Ids};
use super::raster::{self, Plane};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::output::{Monitor, write_failed};
use crate::base::units::SizePx;
use crate::paint::raster::Painter;
use crate::paint::raster::orientation::{to_upright, turned};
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
    size: SizePx,
    /// It has so few pixels that a viewer would show them as squares. Other images are not marked for smoothing, as
    /// Ghostscript then leaves a white line between two that touch.
    is_coarse: bool,
}

impl Images {
    pub fn add(&mut self, image: &Image, to_pixels: Affine, ids: &mut Ids) {
        let [a, b, c, d, ..] = to_pixels.as_coeffs();
        let shown = [Vec2::new(a, b).length() * image.rect.width(), Vec2::new(c, d).length() * image.rect.height()];
        let picture = &image.picture;
        let size = resolution(&image.picture, shown);
        let is_coarse = shown[0] > 2.0 * f64::from(size.width) || shown[1] > 2.0 * f64::from(size.height);
        self.ids.entry(picture.hash).or_insert_with(|| {
            let id = ids.fresh();
            self.waiting.insert(picture.hash, Wanted { id, picture: picture.clone(), size, is_coarse });
            id
        });
        if let Some(Wanted { size: largest, .. }) = self.waiting.get_mut(&picture.hash) {
            *largest = SizePx { width: largest.width.max(size.width), height: largest.height.max(size.height) };
        }
    }

    pub fn get(&self, picture: &Picture) -> Ref {
        self.ids[&picture.hash]
    }

    /// The images that are ready to be written. The rest wait, as a later face may show them larger.
    pub fn take_settled(&mut self) -> Vec<Wanted> {
        let settled = |wanted: &Wanted| match &wanted.picture.source {
            PictureSource::Bitmap(bitmap) => wanted.size == bitmap.size,
            _ => true,
        };
        self.waiting.extract_if(.., |_, wanted| settled(wanted)).map(|(_, wanted)| wanted).collect()
    }

    pub fn take_rest(&mut self) -> Vec<Wanted> {
        self.waiting.drain(..).map(|(_, wanted)| wanted).collect()
    }
}

/// `shown` is its width and height in the deck's pixels.
fn resolution(picture: &Picture, shown: [f64; 2]) -> SizePx {
    let [width, height] = match &picture.source {
        PictureSource::Bitmap(bitmap) if bitmap.jpeg.is_some() => return bitmap.size,
        PictureSource::Bitmap(bitmap) => {
            let [width, height] = shown.map(|pixels| (pixels * MOST_OVERSAMPLING).ceil() as u32);
            [width.min(bitmap.size.width), height.min(bitmap.size.height)]
        }
        _ => shown.map(|pixels| pixels.round() as u32),
    };
    SizePx { width: width.max(1), height: height.max(1) }
}

fn passed_through(picture: &Picture) -> Option<(&Bitmap, Jpeg)> {
    match &picture.source {
        PictureSource::Bitmap(bitmap) => bitmap.jpeg.map(|jpeg| (bitmap, jpeg)),
        _ => None,
    }
}

/// From a PDF image's unit square, whose first row is at y = 1, to where the picture lies upright.
pub fn placement(image: &Image) -> Affine {
    let orientation = passed_through(&image.picture).map(|(bitmap, _)| bitmap.orientation);
    let rows_down = Affine::new([1.0, 0.0, 0.0, -1.0, 0.0, 1.0]);
    let upright = to_upright(orientation.unwrap_or(Orientation::NoTransforms)) * rows_down;
    Affine::new([image.rect.width(), 0.0, 0.0, image.rect.height(), image.rect.x0, image.rect.y0]) * upright
}

pub fn write(images: &[Wanted], file: &mut File, painter: &Painter, monitor: &Monitor) -> Result<(), Diagnostic> {
    let rasters: Vec<&Wanted> = images.iter().filter(|wanted| passed_through(&wanted.picture).is_none()).collect();
    for few in rasters.chunks(rayon::current_num_threads() * 4) {
        monitor.proceed()?;
        let encoded: Vec<_> = few.par_iter().map(|wanted| raster::of(&wanted.picture, wanted.size, painter)).collect();
        for (wanted, raster) in few.iter().zip(encoded) {
            let raster = raster?;
            let mask = raster.alpha.as_ref().map(|alpha| {
                let id = file.ids.fresh();
                write_plane(id, alpha, wanted, None, file).map(|()| id)
            });
            let written = mask.transpose().and_then(|mask| write_plane(wanted.id, &raster.color, wanted, mask, file));
            written.map_err(write_failed)?;
        }
    }
    let mut jpegs = images.iter().filter_map(|wanted| Some((wanted, passed_through(&wanted.picture)?)));
    jpegs.try_for_each(|(wanted, (bitmap, jpeg))| write_jpeg(wanted, bitmap, jpeg, file)).map_err(write_failed)
}

fn write_jpeg(wanted: &Wanted, bitmap: &Bitmap, jpeg: Jpeg, file: &mut File) -> io::Result<()> {
    let stored = turned(bitmap.size, bitmap.orientation);
    file.stream(wanted.id, Body::Input(&bitmap.content), |dict| {
        describe(dict.pair(Name(b"Filter"), Name(b"DCTDecode")), stored, jpeg == Jpeg::Gray, wanted.is_coarse);
    })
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
