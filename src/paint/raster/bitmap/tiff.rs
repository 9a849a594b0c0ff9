//! TIFF files: what the samples of the first page mean.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, Rgba, RgbaImage};
use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, Tag};

use super::tiff_samples::{self, Depth, Samples};
use super::{Failure, Header, Stored, Unsupported, jpeg};
use crate::base::units::SizePx;
use crate::paint::raster::profile::{Model, Profile};

const MOST_CHANNELS: usize = 16;
/// A tile may reach past a small picture, up to this size.
const USUAL_TILE_PX: u32 = 1024;
const INK_SET: Tag = Tag::Unknown(332);

type Tags<'a> = Decoder<Cursor<&'a [u8]>>;

struct Page {
    size: SizePx,
    orientation: Orientation,
    channels: usize,
    depth: Depth,
    colors: Colors,
    alpha: Option<Alpha>,
    profile: Profile,
}

enum Colors {
    Gray,
    InvertedGray,
    /// All reds, then all greens, then all blues.
    Palette {
        map: Vec<u16>,
        step: u16,
    },
    Rgb,
    LumaAndChroma,
    Cmyk,
}

#[derive(Clone, Copy)]
struct Alpha {
    channel: usize,
    is_premultiplied: bool,
}

pub fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

pub fn header(bytes: &[u8]) -> Result<Header, Failure> {
    let Page { size, orientation, channels, depth, profile, .. } = Page::read(bytes)?;
    let (sample_bytes, pixel_bytes) = match depth {
        // A JPEG strip is decoded beside its place.
        Depth::Bits(_) => (2, 8),
        Depth::Sixteen => (2, 12),
        Depth::Float => (4, 12),
    };
    let bytes_per_px = channels as u8 * sample_bytes + pixel_bytes;
    Ok(Header { stored: size, orientation, jpeg: None, bytes_per_px, profile })
}

pub fn decode(bytes: &[u8]) -> Result<Stored, Failure> {
    let page = Page::read(bytes)?;
    let SizePx { width, height } = page.size;
    let samples = Samples::read(bytes, page.channels, page.depth)?;
    let pixel = |x, y| page.pixel(&samples, x, y);
    let narrow = || RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y).map(to_byte)));
    let image: DynamicImage = match (&page.colors, page.depth) {
        (Colors::Cmyk, _) => {
            let mut image = narrow();
            let printed = page.profile.press().print(&image, width, height)?;
            for ((x, y, pixel), &image::Rgb([red, green, blue])) in image.enumerate_pixels_mut().zip(printed.pixels()) {
                *pixel = Rgba([red, green, blue, to_byte(page.opacity(&samples, x, y))]);
            }
            image.into()
        }
        (_, Depth::Bits(_)) => narrow().into(),
        _ => ImageBuffer::from_fn(width, height, |x, y| Rgba(pixel(x, y))).into(),
    };
    drop(samples);
    Ok(Stored { image: page.profile.to_srgb(image)?, may_be_clear: page.alpha.is_some(), profile: Profile::Srgb })
}

impl Page {
    fn read(bytes: &[u8]) -> Result<Self, Failure> {
        let mut tags = tiff_samples::open(Cursor::new(bytes), bytes.len())?;
        let (width, height) = tags.dimensions()?;
        let size = SizePx { width, height };
        if number(&mut tags, Tag::NewSubfileType, 0)? & 1 == 1 {
            return Err(Unsupported("a TIFF that starts with a preview, as a camera's raw file does").into());
        }
        let compression = compression(&mut tags)?;
        check_chunks(&mut tags, bytes, size, compression)?;
        let depth = depth(&mut tags)?;
        let colors = colors(&mut tags, depth, compression)?;
        let (model, color_channels) = match colors {
            Colors::Gray | Colors::InvertedGray => (Model::Gray, 1),
            Colors::Palette { .. } => (Model::Rgb, 1),
            Colors::Rgb | Colors::LumaAndChroma => (Model::Rgb, 3),
            Colors::Cmyk => (Model::Cmyk, 4),
        };
        let channels = number(&mut tags, Tag::SamplesPerPixel, 1)? as usize;
        if !(color_channels..=MOST_CHANNELS).contains(&channels) {
            return Err(Unsupported("a TIFF with an unusual number of channels").into());
        }

        // The library misplaces the last row of such tiles.
        let is_planar = channels > 1 && number(&mut tags, Tag::PlanarConfiguration, 1)? == 2;
        if is_planar && tags.get_chunk_type() == ChunkType::Tile {
            return Err(Unsupported("a TIFF with separate tiles for each channel").into());
        }

        // An extra channel of kind 0 is a saved selection, which does not show. One of no stated kind is alpha.
        let extras = tags.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or(vec![2]);
        let alpha = (color_channels..channels).zip(extras).find(|(_, kind)| matches!(kind, 1 | 2));
        let orientation = Orientation::from_exif(number(&mut tags, Tag::Orientation, 1)? as u8);
        let icc = tags.find_tag(Tag::IccProfile)?.map(|icc| icc.into_u8_vec()).transpose()?;
        Ok(Self {
            size,
            orientation: orientation.unwrap_or(Orientation::NoTransforms),
            channels,
            depth,
            colors,
            alpha: alpha.map(|(channel, kind)| Alpha { channel, is_premultiplied: kind == 1 }),
            profile: Profile::embedded(icc, model),
        })
    }

    fn opacity(&self, samples: &Samples, x: u32, y: u32) -> u16 {
        self.alpha.map_or(u16::MAX, |alpha| samples.get(x, y, alpha.channel))
    }

    /// Red, green, blue and alpha, or the four inks. It is not premultiplied.
    fn pixel(&self, samples: &Samples, x: u32, y: u32) -> [u16; 4] {
        let opacity = self.opacity(samples, x, y);
        let divisor = if self.alpha.is_some_and(|alpha| alpha.is_premultiplied) { opacity.max(1) } else { u16::MAX };
        let sample = |channel| match samples.get(x, y, channel) {
            sample if divisor == u16::MAX => sample,
            sample => (u32::from(sample.min(divisor)) * 65535 / u32::from(divisor)) as u16,
        };
        let [red, green, blue] = match &self.colors {
            Colors::Gray => [sample(0); 3],
            Colors::InvertedGray => [!sample(0); 3],
            Colors::Palette { map, step } => {
                let index = usize::from(samples.get(x, y, 0) / step);
                [0, 1, 2].map(|channel| map[channel * map.len() / 3 + index])
            }
            Colors::Rgb => [0, 1, 2].map(sample),
            Colors::LumaAndChroma => {
                jpeg::from_luma_and_chroma([0, 1, 2].map(sample).map(to_byte)).map(|level| u16::from(level) * 257)
            }
            Colors::Cmyk => return [0, 1, 2, 3].map(sample),
        };
        [red, green, blue, opacity]
    }
}

fn to_byte(sample: u16) -> u8 {
    ((u32::from(sample) + 128) / 257) as u8
}

/// A tag's first value.
fn number(tags: &mut Tags<'_>, tag: Tag, default: u32) -> Result<u32, Failure> {
    Ok(tags.find_tag_unsigned_vec(tag)?.and_then(|values| values.first().copied()).unwrap_or(default))
}

fn compression(tags: &mut Tags<'_>) -> Result<CompressionMethod, Failure> {
    use CompressionMethod::{Deflate, Fax4, LZW, ModernJPEG, OldDeflate, PackBits};
    let has_reversed_bits = number(tags, Tag::FillOrder, 1)? != 1;
    match CompressionMethod::from_u16_exhaustive(number(tags, Tag::Compression, 1)? as u16) {
        known @ (CompressionMethod::None | LZW | Deflate | OldDeflate | PackBits | ModernJPEG | Fax4)
            if !has_reversed_bits =>
        {
            Ok(known)
        }
        _ => Err(Unsupported("a TIFF with a rare compression").into()),
    }
}

fn depth(tags: &mut Tags<'_>) -> Result<Depth, Failure> {
    const WHOLE: u32 = 1;
    const FLOAT: u32 = 3;
    match (number(tags, Tag::SampleFormat, WHOLE)?, number(tags, Tag::BitsPerSample, 1)?) {
        (WHOLE, bits @ (1 | 2 | 4 | 8)) => Ok(Depth::Bits(bits as u8)),
        (WHOLE, 16) => Ok(Depth::Sixteen),
        (FLOAT, 32) => Ok(Depth::Float),
        _ => Err(Unsupported("a TIFF of an unusual bit depth").into()),
    }
}

fn colors(tags: &mut Tags<'_>, depth: Depth, compression: CompressionMethod) -> Result<Colors, Failure> {
    use PhotometricInterpretation::{BlackIsZero, CMYK, RGB, RGBPalette, WhiteIsZero, YCbCr};
    let kind = PhotometricInterpretation::from_u16(tags.get_tag_unsigned(Tag::PhotometricInterpretation)?);
    Ok(match (kind, depth) {
        (Some(BlackIsZero), _) => Colors::Gray,
        (Some(WhiteIsZero), _) => Colors::InvertedGray,
        (Some(RGB), _) => Colors::Rgb,
        (Some(RGBPalette), Depth::Bits(bits)) => {
            let map = tags.get_tag_u16_vec(Tag::ColorMap)?;
            if map.len() != 3 << bits {
                return Err("its palette has the wrong size".into());
            }
            Colors::Palette { map, step: tiff_samples::step(bits) }
        }
        // Outside a JPEG, chroma is stored at half the size unless the file says otherwise.
        (Some(YCbCr), Depth::Bits(8))
            if compression == CompressionMethod::ModernJPEG || number(tags, Tag::ChromaSubsampling, 2)? == 1 =>
        {
            Colors::LumaAndChroma
        }
        (Some(CMYK), _) if number(tags, INK_SET, 1)? == 1 => Colors::Cmyk,
        _ => return Err(Unsupported("a TIFF that is not in RGB, CMYK, grey or indexed colours").into()),
    })
}

/// Each strip or tile must be in the file, and need no more memory than the picture's size lets one expect.
fn check_chunks(tags: &mut Tags<'_>, file: &[u8], size: SizePx, method: CompressionMethod) -> Result<(), Failure> {
    let fits = |part: SizePx| {
        let room = |side: u32| side.saturating_add(16).max(USUAL_TILE_PX);
        part.width <= room(size.width) && part.height <= room(size.height)
    };
    let (width, height) = tags.chunk_dimensions();
    let (offsets, lengths) = match tags.get_chunk_type() {
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        ChunkType::Tile if fits(SizePx { width, height }) => (Tag::TileOffsets, Tag::TileByteCounts),
        ChunkType::Tile => return Err("its tiles are larger than the picture".into()),
    };
    for (offset, length) in tags.get_tag_u64_vec(offsets)?.into_iter().zip(tags.get_tag_u64_vec(lengths)?) {
        let chunk =
            file.get(offset as usize..).and_then(|rest| rest.get(..length as usize)).ok_or("it is cut short")?;
        if method == CompressionMethod::ModernJPEG && !jpeg::declared_size(chunk).is_some_and(fits) {
            return Err("a part of it is damaged".into());
        }
    }
    Ok(())
}
