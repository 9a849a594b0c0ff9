//! The image formats that are read, and the message for those that are not.

use std::io::Cursor;

use deckpress::OutputKind;
use image::{ImageFormat, RgbImage};
use serde_json::json;
use tiff::encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, colortype};

use super::cards::Game;
use super::colors::{INKS, SIDE, assert_shows, level, press_without_cyan_or_magenta, rgb_profile};
use super::images::{art, saved, showing};
use super::painting::{assert_matches_png, square};

const BITS: u16 = 258;
const COMPRESSION: u16 = 259;
const PHOTOMETRIC: u16 = 262;
const CHANNELS: u16 = 277;
const COLOR_MAP: u16 = 320;
const EXTRA_SAMPLES: u16 = 338;
const HEIC: &[u8] = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic";

/// A TIFF 6.0 file of one strip. Its tags are shorts, but for the profile.
fn tiff_of(strip: &[u8], tags: &[(u16, &[u16])], icc: &[u8]) -> Vec<u8> {
    let long = |tag: u16, value: usize| (tag, 4_u16, 1, (value as u32).to_le_bytes().to_vec());
    let side = SIDE as usize;
    let mut entries = vec![long(256, side), long(257, side), long(273, 8), long(279, strip.len())];
    let shorts = |values: &[u16]| values.iter().flat_map(|value| value.to_le_bytes()).collect();
    entries.extend(tags.iter().map(|(tag, values)| (*tag, 3, values.len(), shorts(values))));
    entries.extend((!icc.is_empty()).then(|| (34675, 7, icc.len(), icc.to_vec())));
    entries.sort();
    let mut file = [b"II*\0\0\0\0\0", strip].concat();
    let mut directory = (entries.len() as u16).to_le_bytes().to_vec();
    for (tag, kind, count, mut value) in entries {
        if value.len() > 4 {
            let offset = file.len() as u32;
            file.append(&mut value);
            value.extend(offset.to_le_bytes());
        }
        value.resize(4, 0);
        directory.extend([&tag.to_le_bytes()[..], &kind.to_le_bytes(), &(count as u32).to_le_bytes(), &value].concat());
    }
    let offset = file.len() as u32;
    file[4..8].copy_from_slice(&offset.to_le_bytes());
    [file, directory, vec![0; 4]].concat()
}

fn flat(pixel: &[u8]) -> Vec<u8> {
    pixel.repeat((SIDE * SIDE) as usize)
}

/// Of one colour, with 8 bits a sample.
fn flat_tiff(photometric: u16, pixel: &[u8], more: &[(u16, &[u16])], icc: &[u8]) -> Vec<u8> {
    let tags = [(BITS, &[8][..]), (PHOTOMETRIC, &[photometric]), (CHANNELS, &[pixel.len() as u16])];
    tiff_of(&flat(pixel), &[&tags, more].concat(), icc)
}

#[test_with::executable(qpdf, pdfimages)]
#[test]
fn a_tiff_or_bmp_keeps_every_pixel() {
    let picture = art(SIDE, SIDE);
    let deep: Vec<u16> = picture.iter().map(|&sample| u16::from(sample) * 257).collect();
    let mut files = vec![saved(picture.clone(), ImageFormat::Bmp)];
    for (compression, predictor) in [
        (Compression::Uncompressed, Predictor::None),
        (Compression::Packbits, Predictor::None),
        (Compression::Lzw, Predictor::Horizontal),
        (Compression::Deflate(DeflateLevel::Fast), Predictor::Horizontal),
    ] {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(compression).with_predictor(predictor);
        encoder.write_image::<colortype::RGB8>(SIDE, SIDE, &picture).unwrap();
        files.push(file.into_inner());
    }
    let mut big = Cursor::new(Vec::new());
    TiffEncoder::new_big(&mut big).unwrap().write_image::<colortype::RGB16>(SIDE, SIDE, &deep).unwrap();
    files.push(big.into_inner());
    for file in files {
        assert!(showing("art.tif", file, json!({})).pdf().first_image() == picture);
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_tiff_s_samples_mean_what_its_tags_say() {
    let extra = |pixel: &[u8], kind| flat_tiff(2, pixel, &[(EXTRA_SAMPLES, &[kind])], &[]);
    // A fifth of red, on the white card.
    assert_shows(extra(&[255, 0, 0, 51], 2), [255, 204, 204], 1);
    assert_shows(extra(&[51, 0, 0, 51], 1), [255, 204, 204], 1);
    assert_shows(extra(&[255, 0, 0, 51], 0), [255, 0, 0], 0);
    assert_shows(flat_tiff(1, &[0, 51], &[(EXTRA_SAMPLES, &[2])], &[]), [204; 3], 1);
    assert_shows(flat_tiff(0, &[55], &[], &[]), [200; 3], 0);
    assert_shows(flat_tiff(2, &[51; 3], &[], &rgb_profile(1.0).encode().unwrap()), [level(0.2); 3], 1);

    let mut map = [0; 48];
    [map[5], map[16 + 5], map[32 + 5]] = [10 * 257, 120 * 257, 230 * 257];
    let indexed = [(BITS, &[4][..]), (PHOTOMETRIC, &[3]), (COLOR_MAP, &map)];
    assert_shows(tiff_of(&flat(&[0x55]), &indexed, &[]), [10, 120, 230], 0);

    let photo = saved(RgbImage::from_pixel(SIDE, SIDE, [200, 90, 30].into()), ImageFormat::Jpeg);
    let as_jpeg = [(BITS, &[8][..]), (COMPRESSION, &[7]), (PHOTOMETRIC, &[6]), (CHANNELS, &[3])];
    assert_shows(tiff_of(&photo, &as_jpeg, &[]), [200, 90, 30], 3);
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_cmyk_tiff_has_its_own_press_s_colours_or_the_usual_one_s() {
    for (inks, expected) in INKS {
        assert_shows(flat_tiff(5, &inks, &[], &[]), expected, 4);
    }
    assert_shows(flat_tiff(5, &[255, 255, 0, 0], &[], &press_without_cyan_or_magenta()), [255; 3], 2);
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_drawing_can_show_a_bmp() {
    let drawing =
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><image href="a.bmp" width="9" height="9"/></svg>"#;
    assert_matches_png(
        &showing("art.svg", drawing.into(), json!({})).file("a.bmp", saved(art(SIDE, SIDE), ImageFormat::Bmp)),
    );
}

#[test]
fn a_tiff_that_is_cut_short_is_refused() {
    let whole = flat_tiff(2, &[1, 2, 3], &[], &[]);
    for length in [6, whole.len() / 2, whole.len() - 20] {
        let fault = showing("art.tif", whole[..length].to_vec(), json!({})).refusal(OutputKind::Pdf);
        assert_eq!(fault.code.as_str(), "IMAGE_INVALID");
    }
}

fn wanting_orc() -> Game {
    Game::of(square(json!([{"Type": "Image", "Source": "orc"}])))
}

fn middle(game: &Game) -> [u8; 3] {
    let made = game.make(OutputKind::Png);
    assert!(made.warnings.is_empty(), "{}", made.warnings);
    made.image("cards/face.png").into_rgb8().get_pixel(120, 120).0
}

fn plain(color: [u8; 3], format: ImageFormat) -> Vec<u8> {
    saved(RgbImage::from_pixel(SIDE, SIDE, color.into()), format)
}

#[test]
fn a_bare_name_finds_every_extension_and_the_content_decides() {
    for name in ["orc.jfif", "orc.JPE", "art/orc.tif", "orc.tiff", "orc.bmp", "orc.heic"] {
        assert_eq!(middle(&wanting_orc().file(name, plain([0, 0, 255], ImageFormat::Bmp))), [0, 0, 255], "{name}");
    }
}

#[test]
fn a_bare_name_takes_the_export_before_its_master() {
    let masters = wanting_orc().file("orc.bmp", plain([0, 0, 255], ImageFormat::Bmp)).file("orc.heic", HEIC);
    assert_eq!(middle(&masters), [0, 0, 255]);
    assert_eq!(middle(&masters.file("art/orc.png", plain([255, 0, 0], ImageFormat::Png))), [255, 0, 0]);
}

#[test]
fn a_format_that_cannot_be_drawn_is_named_with_what_to_save_it_as() {
    let lab = flat_tiff(8, &[1, 2, 3], &[], &[]);
    for (name, bytes, what) in [
        ("art/orc.heic", HEIC, "HEIC"),
        ("orc.jpg", HEIC, "HEIC"),
        ("orc.avif", b"\0\0\0\x1cftypavif", "AVIF"),
        ("orc.png", b"8BPS\0\x01", "Photoshop"),
        ("orc.eps", b"%!PS-Adobe-3.0", "PostScript"),
        ("orc.cdr", b"RIFF", "drawing"),
        ("orc.tif", &lab, "TIFF"),
    ] {
        let made = wanting_orc().file(name, bytes).make(OutputKind::Png);
        assert_eq!(made.codes(), ["ART_UNSUPPORTED"]);
        let message = &made.warnings[0].message;
        assert!([name, what, "Save it as", "PNG"].iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn art_that_cannot_be_drawn_stops_an_order() {
    let game = Game::of(json!({"Children": [{"Type": "Image", "Source": "orc"}]})).file("orc.heic", HEIC);
    assert_eq!(game.refusal(OutputKind::Mpc).code.as_str(), "ART_UNSUPPORTED");
}
