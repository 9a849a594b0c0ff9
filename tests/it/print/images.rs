//! How pictures are stored in a PDF.

use std::io::Cursor;

use deckpress::OutputKind;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat, RgbImage, RgbaImage};
use serde_json::{Value, json};

use super::cards::{Game, with};
use super::painting::{assert_matches_png, square};

/// No two corners are alike.
pub fn art(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| [(255 * x / width) as u8, (255 * y / height) as u8, 90].into())
}

pub fn saved(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn showing(name: &str, file: Vec<u8>, style: Value) -> Game {
    Game::of(square(json!([with(json!({"Type": "Image", "Source": name}), style)]))).file(name, file)
}

fn jpeg_with_orientation(orientation: u8) -> Vec<u8> {
    oriented(&art(160, 128), orientation)
}

pub fn oriented(picture: &RgbImage, orientation: u8) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".as_slice(), &[orientation, 0, 0, 0, 0, 0, 0, 0]];
    encoder.set_exif_metadata(exif.concat()).unwrap();
    encoder.encode_image(picture).unwrap();
    file
}

#[test]
fn a_jpeg_goes_in_with_no_loss_whatever_its_exif_orientation() {
    let bare = saved(art(160, 128), ImageFormat::Jpeg);
    for file in (1..=8).map(jpeg_with_orientation) {
        let game = showing("art.jpg", file, json!({"Fit": "Cover"}));
        assert!(game.make(OutputKind::Pdf).file("print.pdf").windows(bare.len()).any(|part| part == bare));
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_jpeg_is_upright_whatever_its_exif_orientation() {
    for file in (1..=8).map(jpeg_with_orientation) {
        assert_matches_png(&showing("art.jpg", file, json!({"Fit": "Cover"})));
    }
}

#[test_with::executable(qpdf, pdfimages)]
#[test]
fn other_pictures_keep_every_pixel() {
    let color = art(128, 128);
    let gray = DynamicImage::from(color.clone()).into_luma8();
    let files = [
        (saved(color.clone(), ImageFormat::Png), color.clone()),
        (saved(color.clone(), ImageFormat::WebP), color.clone()),
        (saved(DynamicImage::from(color.clone()).into_rgba16(), ImageFormat::Png), color),
        (saved(gray.clone(), ImageFormat::Png), DynamicImage::from(gray).into_rgb8()),
    ];
    for (file, expected) in files {
        let pdf = showing("art.png", file, json!({})).pdf();
        assert!(pdf.first_image() == expected);
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn alpha_becomes_a_soft_mask() {
    let fading = RgbaImage::from_fn(128, 128, |x, y| [200, 30, y as u8, if y < 20 { 0 } else { 2 * x as u8 }].into());
    assert_matches_png(&showing("art.png", saved(fading, ImageFormat::Png), json!({})));
}

#[test_with::executable(qpdf)]
#[test]
fn a_picture_is_stored_once_at_up_to_twice_the_deck_s_resolution_where_it_is_largest() {
    // At 1 pixel a millimetre, the widest use of 30 mm needs 60 pixels.
    let rows = json!([{"W": 10}, {"W": 30}, {"W": 20}]);
    let children = json!([{"Type": "Image", "Source": "art.png", "X": 0, "Y": 0, "Width": "{{W}}", "Height": "{{W}}"}]);
    for (own_px, stored_px) in [(100, "60"), (40, "40")] {
        let game = Game::of(json!({"OutputDPI": 25.4, "Rows": rows, "Children": children}));
        let pdf = game.file("art.png", saved(art(own_px, own_px), ImageFormat::Png)).pdf();
        let stored = pdf.objects("/Subtype", "/Image");
        assert_eq!(stored.iter().map(|image| image["/Width"].to_string()).collect::<Vec<_>>(), [stored_px]);
    }
}

#[test]
fn a_damaged_png_is_not_passed_on() {
    let mut file = saved(art(128, 128), ImageFormat::Png);
    file.truncate(file.len() / 2);
    assert_eq!(showing("art.png", file, json!({})).refusal(OutputKind::Pdf).code.as_str(), "IMAGE_INVALID");
}
