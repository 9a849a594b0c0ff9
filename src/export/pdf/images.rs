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
use crate::content::Hash;
use crate::diagnostic::Diagnostic;
use crate::output::{Monitor, write_failed};
use crate::raster::Painter;
use crate::scene::{Bitmap, Image, Jpeg, Picture, PictureSource};
use crate::units::SizePx;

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
}

impl Images {
    pub fn add(&mut self, image: &Image, to_pixels: Affine, ids: &mut Ids) {
        let (picture, size) = (&image.picture, resolution(image, to_pixels));
        self.ids.entry(picture.hash).or_insert_with(|| {
            let id = ids.fresh();
            self.waiting.insert(picture.hash, Wanted { id, picture: picture.clone(), size });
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

fn resolution(image: &Image, to_pixels: Affine) -> SizePx {
    let [a, b, c, d, ..] = to_pixels.as_coeffs();
    let shown = [Vec2::new(a, b).length() * image.rect.width(), Vec2::new(c, d).length() * image.rect.height()];
    let [width, height] = match &image.picture.source {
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
    let upright = Affine::new(match orientation.unwrap_or(Orientation::NoTransforms) {
        Orientation::NoTransforms => [1.0, 0.0, 0.0, -1.0, 0.0, 1.0],
        Orientation::FlipHorizontal => [-1.0, 0.0, 0.0, -1.0, 1.0, 1.0],
        Orientation::Rotate180 => [-1.0, 0.0, 0.0, 1.0, 1.0, 0.0],
        Orientation::FlipVertical => [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        Orientation::Rotate90 => [0.0, 1.0, 1.0, 0.0, 0.0, 0.0],
        Orientation::Rotate90FlipH => [0.0, 1.0, -1.0, 0.0, 1.0, 0.0],
        Orientation::Rotate270 => [0.0, -1.0, -1.0, 0.0, 1.0, 1.0],
        Orientation::Rotate270FlipH => [0.0, -1.0, 1.0, 0.0, 0.0, 1.0],
    });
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
                write_plane(id, alpha, wanted.size, None, file).map(|()| id)
            });
            let written =
                mask.transpose().and_then(|mask| write_plane(wanted.id, &raster.color, wanted.size, mask, file));
            written.map_err(write_failed)?;
        }
    }
    let mut jpegs = images.iter().filter_map(|wanted| Some((wanted.id, passed_through(&wanted.picture)?)));
    jpegs.try_for_each(|(id, (bitmap, jpeg))| write_jpeg(id, bitmap, jpeg, file)).map_err(write_failed)
}

fn write_jpeg(id: Ref, bitmap: &Bitmap, jpeg: Jpeg, file: &mut File) -> io::Result<()> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let stored = match bitmap.orientation {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => {
            SizePx { width: bitmap.size.height, height: bitmap.size.width }
        }
        _ => bitmap.size,
    };
    file.stream(id, Body::Input(&bitmap.content), |dict| {
        describe(dict.pair(Name(b"Filter"), Name(b"DCTDecode")), stored, jpeg == Jpeg::Gray);
    })
}

fn write_plane(id: Ref, plane: &Plane, size: SizePx, mask: Option<Ref>, file: &mut File) -> io::Result<()> {
    const PNG_PREDICTORS: i32 = 15;
    file.deflated(id, plane.rows.clone(), |dict| {
        describe(dict, size, plane.gray);
        if let Some(mask) = mask {
            dict.pair(Name(b"SMask"), mask);
        }
        let mut parameters = dict.insert(Name(b"DecodeParms")).dict();
        parameters.pair(Name(b"Predictor"), PNG_PREDICTORS).pair(Name(b"Columns"), size.width as i32);
        parameters.pair(Name(b"Colors"), if plane.gray { 1 } else { 3 });
    })
}

fn describe(dict: &mut Dict, size: SizePx, gray: bool) {
    dict.pair(Name(b"Type"), Name(b"XObject")).pair(Name(b"Subtype"), Name(b"Image"));
    dict.pair(Name(b"Width"), size.width as i32).pair(Name(b"Height"), size.height as i32);
    dict.pair(Name(b"ColorSpace"), if gray { Name(b"DeviceGray") } else { Name(b"DeviceRGB") });
    dict.pair(Name(b"BitsPerComponent"), 8).pair(Name(b"Interpolate"), true);
}
