//! The samples of a TIFF, as they are stored.
//!
//! The library refuses palettes, and garbles an image with a spare channel once it has a predictor. It does give every
//! channel of a grey image untouched, so each image is shown to it as a grey one.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use tiff::decoder::{Decoder, Limits};
use tiff::tags::{PhotometricInterpretation, Tag};

use super::Failure;

pub struct Samples {
    bytes: Vec<u8>,
    depth: Depth,
    row_bytes: usize,
    /// In samples, from one pixel to the next.
    pixel_step: usize,
    /// In bytes, if the channels lie one after the other.
    plane_bytes: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// 1, 2, 4 or 8.
    Bits(u8),
    Sixteen,
    Float,
}

impl Samples {
    pub fn read(file: &[u8], channels: usize, depth: Depth) -> Result<Self, Failure> {
        let mut decoder = open(AsGray::new(file).ok_or("it does not say what its colours are")?, file.len())?;
        let layout = decoder.image_buffer_layout()?;
        let mut bytes = vec![0; layout.complete_len];
        decoder.read_image_bytes(&mut bytes)?;
        let plane_bytes = layout.plane_stride.filter(|_| layout.planes > 1).map(usize::from);
        let row_bytes = layout.row_stride.ok_or("it has no rows")?.get();
        Ok(Self { bytes, depth, row_bytes, pixel_step: if plane_bytes.is_some() { 1 } else { channels }, plane_bytes })
    }

    /// From 0 to 65,535, whatever the depth.
    pub fn get(&self, x: u32, y: u32, channel: usize) -> u16 {
        let first = x as usize * self.pixel_step;
        let (plane, at) = self.plane_bytes.map_or((0, first + channel), |bytes| (channel * bytes, first));
        let row = &self.bytes[plane + y as usize * self.row_bytes..];
        match self.depth {
            Depth::Bits(8) => u16::from(row[at]) * 257,
            Depth::Bits(bits) => {
                let bit = at * usize::from(bits);
                let value = (row[bit / 8] << (bit % 8)) >> (8 - bits);
                u16::from(value) * step(bits)
            }
            Depth::Sixteen => u16::from_ne_bytes(row.as_chunks().0[at]),
            Depth::Float => (f32::from_ne_bytes(row.as_chunks().0[at]) * 65535.0).round() as u16,
        }
    }
}

/// What [`Samples::get`] gives for a 1 of so many bits.
pub fn step(bits: u8) -> u16 {
    u16::MAX / (u16::MAX >> (16 - bits))
}

pub fn open<R: Read + Seek>(file: R, file_bytes: usize) -> Result<Decoder<R>, Failure> {
    let mut limits = Limits::default();
    // The whole picture may be one strip.
    limits.intermediate_buffer_size = file_bytes;
    Ok(Decoder::new(file)?.with_limits(limits))
}

/// A file with another value in its first image's `PhotometricInterpretation`.
struct AsGray<'a> {
    file: Cursor<&'a [u8]>,
    /// Of that value's low byte.
    place: u64,
}

impl<'a> AsGray<'a> {
    fn new(file: &'a [u8]) -> Option<Self> {
        let is_big_endian = file.starts_with(b"MM");
        let number = |at: usize, length: usize| {
            let bytes = file.get(at..)?.get(..length)?.iter();
            let push = |number: usize, byte: &u8| number << 8 | usize::from(*byte);
            Some(if is_big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) })
        };
        // BigTIFF has wider offsets and counts.
        let (offset_bytes, count_bytes) = if number(2, 2)? == 43 { (8, 8) } else { (4, 2) };
        let directory = number(offset_bytes, offset_bytes)?;
        let count = number(directory, count_bytes)?;
        let mut entries = (directory + count_bytes..file.len()).step_by(4 + 2 * offset_bytes).take(count);
        let entry = entries.rfind(|&entry| number(entry, 2) == Some(Tag::PhotometricInterpretation.to_u16().into()))?;
        let is_short = number(entry + 2, 2)? == 3;
        let low_byte = if !is_big_endian {
            0
        } else if is_short {
            1
        } else {
            3
        };
        Some(Self { file: Cursor::new(file), place: (entry + 4 + offset_bytes + low_byte) as u64 })
    }
}

impl Read for AsGray<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let ahead = self.place.checked_sub(self.file.position());
        let read = self.file.read(into)?;
        if let Some(byte) = ahead.and_then(|ahead| into[..read].get_mut(ahead as usize)) {
            *byte = PhotometricInterpretation::BlackIsZero.to_u16() as u8;
        }
        Ok(read)
    }
}

impl Seek for AsGray<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
