//! A bitmap's colours are those that its file describes, in a PNG and in a PDF.

use deckpress::OutputKind;
use image::codecs::jpeg::JpegEncoder;
use image::{GrayImage, ImageEncoder};
use jpeg_encoder::ColorType::{Cmyk, CmykAsYcck};
use moxcms::ColorProfile;
use png::chunk::{self, ChunkType};
use serde_json::json;

use super::images::showing;
use super::reader::{Rgb, is_close};

pub const SIDE: u32 = 128;
const SAMPLE: Rgb = [50, 120, 200];

#[track_caller]
pub fn assert_shows(file: Vec<u8>, expected: Rgb, tolerance: u8) {
    let game = showing("art.png", file, json!({}));
    let made = game.make(OutputKind::Png);
    assert!(made.warnings.is_empty(), "{}", made.warnings);
    let in_png = made.image("cards/face.png").into_rgb8().get_pixel(120, 120).0;
    for found in [in_png, game.pdf().page(1).at((20.0, 20.0))] {
        assert!(is_close(found, expected, tolerance), "{found:?} is not {expected:?}");
    }
}

/// The sRGB level of a share of full light (IEC 61966-2-1).
pub fn level(light: f64) -> u8 {
    let value = if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (255.0 * value).round() as u8
}

fn with_power(sample: u8, power: f64) -> u8 {
    level((f64::from(sample) / 255.0).powf(power))
}

type Chunk = (ChunkType, Vec<u8>);

fn png_of(pixel: &[u8], color: png::ColorType, chunks: &[Chunk]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE, SIDE);
    encoder.set_color(color);
    encoder.set_depth(if pixel.len() > color.samples() { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    let mut writer = encoder.write_header().unwrap();
    for (kind, data) in chunks {
        writer.write_chunk(*kind, data).unwrap();
    }
    writer.write_image_data(&pixel.repeat((SIDE * SIDE) as usize)).unwrap();
    writer.finish().unwrap();
    file
}

fn sample_with(chunks: &[Chunk]) -> Vec<u8> {
    png_of(&SAMPLE, png::ColorType::Rgb, chunks)
}

fn gamma(scaled: u32) -> Chunk {
    (chunk::gAMA, scaled.to_be_bytes().into())
}

fn corners(red: [u32; 2], green: [u32; 2], blue: [u32; 2]) -> Chunk {
    (chunk::cHRM, [[31270, 32900], red, green, blue].as_flattened().iter().flat_map(|n| n.to_be_bytes()).collect())
}

fn icc(profile: &ColorProfile) -> Chunk {
    let mut packed = flate2::write::ZlibEncoder::new(b"name\0\0".to_vec(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, &profile.encode().unwrap()).unwrap();
    (chunk::iCCP, packed.finish().unwrap())
}

/// With the primaries of sRGB.
fn code_points(transfer: u8) -> Chunk {
    (chunk::cICP, vec![1, transfer, 0, 1])
}

pub fn rgb_profile(power: f32) -> ColorProfile {
    let mut profile = ColorProfile::new_srgb();
    profile.cicp = None;
    for curve in [&mut profile.red_trc, &mut profile.green_trc, &mut profile.blue_trc] {
        *curve = Some(moxcms::curve_from_gamma(power));
    }
    profile
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_png_follows_the_first_of_its_colour_chunks() {
    const LINEAR: u8 = 8;
    let all = [code_points(LINEAR), icc(&rgb_profile(3.0)), (chunk::sRGB, vec![0]), gamma(66_667)];
    for (first, power) in [Some(1.0), Some(3.0), None, Some(1.5)].into_iter().enumerate() {
        let expected = SAMPLE.map(|sample| power.map_or(sample, |power| with_power(sample, power)));
        assert_shows(sample_with(&all[first..]), expected, 1);
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn the_gamma_and_corners_that_programs_write_for_srgb_change_nothing() {
    let srgb = corners([64000, 33000], [30000, 60000], [15000, 6000]);
    assert_shows(png_of(&[3, 10, 20], png::ColorType::Rgb, &[gamma(45455), srgb]), [3, 10, 20], 0);
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_png_s_own_primaries_are_followed() {
    let red_for_green = corners([30000, 60000], [64000, 33000], [15000, 6000]);
    assert_shows(sample_with(&[gamma(100_000), red_for_green]), [120, 50, 200].map(|one| with_power(one, 1.0)), 1);
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn linear_light_of_16_bits_keeps_its_shadows() {
    // In 8 bits, all three would be 0.
    let samples = [40_u16, 80, 120];
    let file = png_of(samples.map(u16::to_be_bytes).as_flattened(), png::ColorType::Rgb, &[gamma(100_000)]);
    assert_shows(file, samples.map(|sample| level(f64::from(sample) / 65535.0)), 1);
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn grey_follows_its_gamma_or_profile() {
    let mut profile = ColorProfile::new_gray_with_gamma(1.0);
    profile.pcs = moxcms::DataColorSpace::Xyz;
    for sample in [2, 100] {
        let mut jpeg = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, 100);
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        encoder.encode_image(&GrayImage::from_pixel(SIDE, SIDE, [sample].into())).unwrap();
        for file in [
            jpeg,
            png_of(&[sample], png::ColorType::Grayscale, &[icc(&profile)]),
            png_of(&[sample, 255], png::ColorType::GrayscaleAlpha, &[icc(&profile)]),
            png_of(&[sample], png::ColorType::Grayscale, &[gamma(100_000)]),
        ] {
            assert_shows(file, [with_power(sample, 1.0); 3], 1);
        }
    }
}

#[test]
fn hdr_stops_an_order() {
    const PERCEPTUAL_QUANTIZER: u8 = 16;
    let made = showing("sun.png", sample_with(&[code_points(PERCEPTUAL_QUANTIZER)]), json!({})).make(OutputKind::Png);
    assert_eq!(made.codes(), ["ART_UNSUPPORTED"]);
    assert!(made.warnings[0].message.contains("sun.png"));
}

/// Each with what Little CMS makes of it with `swop.icc`, and black point compensation.
pub const INKS: [([u8; 4], Rgb); 4] = [
    ([0, 0, 0, 0], [255, 255, 255]),
    ([0, 255, 0, 0], [233, 0, 132]),
    ([255, 0, 255, 0], [0, 162, 81]),
    ([0, 0, 0, 255], [39, 39, 39]),
];

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn cmyk_with_no_profile_has_a_press_s_colours() {
    for (inks, expected) in INKS {
        for stored in [Cmyk, CmykAsYcck] {
            let mut file = Vec::new();
            let pixels = inks.repeat((SIDE * SIDE) as usize);
            jpeg_encoder::Encoder::new(&mut file, 100).encode(&pixels, SIDE as u16, SIDE as u16, stored).unwrap();
            assert_shows(file, expected, 4);
        }
    }
}

/// The built-in profile with its curves for cyan and magenta flattened, so that it prints neither.
pub fn press_without_cyan_or_magenta() -> Vec<u8> {
    let mut profile = include_bytes!("../../../assets/profiles/swop.icc").to_vec();
    let tables: Vec<usize> = memchr::memmem::find_iter(&profile, b"mft2\0\0\0\0\x04").collect();
    for table in tables {
        let entries = usize::from(u16::from_be_bytes([profile[table + 48], profile[table + 49]]));
        profile[table + 52..][..2 * 2 * entries].fill(0);
    }
    profile
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn cmyk_follows_its_own_profile() {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 100);
    encoder.add_icc_profile(&press_without_cyan_or_magenta()).unwrap();
    encoder.encode(&[255, 255, 0, 0].repeat((SIDE * SIDE) as usize), SIDE as u16, SIDE as u16, Cmyk).unwrap();
    assert_shows(file, [255; 3], 2);
}
