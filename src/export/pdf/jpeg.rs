//! A JPEG as a PDF holds it: the picture's own data, without what a camera or an editor wrote around that.

use std::ops::Range;

use bytes::Bytes;
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use super::crop::Crop;
use super::file::Body;
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::project;
use crate::base::units::SizePx;
use crate::paint::raster::Painter;
use crate::paint::scene::{Bitmap, Picture};

const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: u8 = 0xd9;
/// Of a part that is cut out and compressed again. At this, the second loss cannot be seen.
const CROP_QUALITY: u8 = 95;

/// The parts of a file that make its picture, in order.
struct PictureData(Vec<Range<usize>>);

impl Reusable for PictureData {
    const SHELF: Shelf = Shelf::ImageFacts;

    fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }
}

struct Cropped(Bytes);

impl Reusable for Cropped {
    const SHELF: Shelf = Shelf::PdfImages;

    fn bytes(&self) -> usize {
        self.0.len()
    }
}

/// The whole picture, with no loss. Its position, author, thumbnails and comments are left behind.
pub fn whole<'a>(bitmap: &'a Bitmap, painter: &Painter) -> Result<Body<'a>, Diagnostic> {
    let content = &bitmap.content;
    let read = || project::read(content, &bitmap.name);
    let data = painter.caches.get_or_make(content.hash, || Ok(PictureData(picture_data(&read()?))))?;
    Ok(Body::Input(content, data.0.clone()))
}

/// A part of the upright picture at `size`, in colour.
pub fn cropped(picture: &Picture, crop: Crop, size: SizePx, painter: &Painter) -> Result<Body<'static>, Diagnostic> {
    let key = Hash::of_parts([crop.key(picture).as_ref(), &size.to_bytes()]);
    if let Some(known) = painter.caches.get::<Cropped>(key) {
        return Ok(Body::Bytes(known.0.clone()));
    }
    let pixels = painter.picture(picture, crop.part(), size)?;
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, CROP_QUALITY);
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    // It is no larger than the JPEG that it is cut from, whose sides fit in 16 bits too.
    let encoded = encoder.encode(&pixels.data, size.width as u16, size.height as u16, ColorType::Rgba);
    encoded
        .map_err(|error| Diagnostic::new(Code::Internal, format!("A cropped picture cannot be written: {error}.")))?;
    Ok(Body::Bytes(painter.caches.keep(key, Cropped(file.into())).0.clone()))
}

/// Every segment up to the end marker that a decoder needs (ITU-T T.81, annex B). Neighbours are joined.
fn picture_data(file: &[u8]) -> Vec<Range<usize>> {
    let mut kept: Vec<Range<usize>> = Vec::new();
    let mut from = 0;
    while let Some(start) = next_marker(file, from) {
        let marker = file[start + 1];
        let mut end = match (marker, &file[start + 2..]) {
            (0x01 | 0xd8 | END_OF_IMAGE, _) => start + 2,
            (_, &[high, low, ..]) => file.len().min(start + 2 + usize::from(u16::from_be_bytes([high, low]))),
            _ => file.len(),
        };
        if marker == START_OF_SCAN {
            end = next_marker(file, end).unwrap_or(file.len());
        }
        if !is_metadata(&file[start..end]) {
            match kept.last_mut() {
                Some(last) if last.end == start => last.end = end,
                _ => kept.push(start..end),
            }
        }
        if marker == END_OF_IMAGE {
            break;
        }
        from = end;
    }
    kept
}

/// Passes over fill bytes, and over the stuffed zeros and restart markers inside a scan.
fn next_marker(file: &[u8], from: usize) -> Option<usize> {
    let mut candidates = memchr::memchr_iter(0xff, &file[from..]).map(|offset| from + offset);
    candidates.find(|&start| !matches!(file.get(start + 1), None | Some(0x00 | 0xd0..=0xd7 | 0xff)))
}

/// Comments and applications' segments. JFIF's and Adobe's, at their bare lengths, only say how colour is stored.
fn is_metadata(segment: &[u8]) -> bool {
    match segment {
        [_, 0xe0, 0, 16, b'J', b'F', b'I', b'F', ..] | [_, 0xee, 0, 14, b'A', b'd', b'o', b'b', b'e', ..] => false,
        [_, 0xe0..=0xef | 0xfe, ..] => true,
        _ => false,
    }
}
