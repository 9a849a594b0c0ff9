//! Outputs carry a picture's pixels, and only those that a card shows.

use deckpress::OutputKind;
use image::ImageFormat;
use serde_json::{Value, json};

use super::cards::Game;
use super::images::{art, oriented, saved, showing};
use super::painting::assert_matches_png;
use super::reader::Pdf;
use crate::support::TestApp;

const SECRET: &[u8] = b"GPS 51.5007 N, 0.1246 W";

fn holds(file: &[u8], part: &[u8]) -> bool {
    file.windows(part.len()).any(|window| window == part)
}

/// A JPEG without metadata, and the same with [`SECRET`] wherever programs put theirs.
fn bare_and_told(is_progressive: bool) -> (Vec<u8>, Vec<u8>) {
    let mut bare = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bare, 90);
    encoder.set_progressive(is_progressive);
    encoder.set_restart_interval(4);
    encoder.encode(&art(160, 128), 160, 128, jpeg_encoder::ColorType::Rgb).unwrap();

    let segment = |marker: u8| [&[0xff, marker, 0, SECRET.len() as u8 + 2], SECRET].concat();
    let (start, rest) = bare.split_at(2);
    let (scans, end) = rest.split_at(rest.len() - 2);
    // Exif or XMP, a thumbnail's place, Photoshop's captions, a comment after the scans, and a second picture.
    let before = [segment(0xe1), segment(0xe0), segment(0xed)].concat();
    let told = [start, &before, scans, &segment(0xfe), end, start, SECRET, end].concat();
    (bare, told)
}

#[test]
fn a_pdf_holds_a_jpegs_picture_and_none_of_its_metadata() {
    for (bare, told) in [false, true].map(bare_and_told) {
        let made = showing("art.jpg", told, json!({"Fit": "Cover"})).make(OutputKind::Pdf);
        assert!(holds(made.file("print.pdf"), &bare));
        assert!(!holds(made.file("print.pdf"), SECRET));
    }
}

#[tokio::test]
async fn no_stored_output_has_a_pictures_metadata() {
    let (bare, told) = bare_and_told(false);
    let template = json!({"Children": [{"Type": "Image", "Source": "art.jpg"}]}).to_string();
    let files = [("a.deck.json", template.into_bytes()), ("art.jpg", told)];
    let app = TestApp::start().await;
    let render = app.post("/render?wait=120&dpi=30&outputs=png,pdf,tts,foundry,drivethru").zip(files);
    let job = render.await.succeeded();
    for file in job["files"].as_array().unwrap() {
        let output = app.get(file["url"].as_str().unwrap()).await.body;
        assert!(!holds(&output, SECRET), "{file}");
        assert_eq!(holds(&output, &bare), file["path"] == "print.pdf", "{file}");
    }
}

/// The width and height of each image in the deck's PDF.
fn embedded(game: &Game) -> Vec<(u32, u32)> {
    let rows = Pdf::open(game.make(OutputKind::Pdf).file("print.pdf")).table("pdfimages", &["-list"]);
    rows.iter().map(|row| (row[3].parse().unwrap(), row[4].parse().unwrap())).collect()
}

#[test_with::executable(qpdf, pdftoppm, pdfimages)]
#[test]
fn a_picture_that_is_mostly_cropped_away_is_embedded_cropped() {
    for (name, format) in [("art.jpg", ImageFormat::Jpeg), ("art.png", ImageFormat::Png)] {
        let covering = |width| showing(name, saved(art(width, 400), format), json!({"Fit": "Cover"}));
        // A square card shows 400 columns, and two more are kept on either side.
        assert_eq!(embedded(&covering(1600)), [(404, 400)], "{name}");
        assert_matches_png(&covering(1600));
        assert_eq!(embedded(&covering(760)), [(760, 400)], "{name}");
    }
}

#[test_with::executable(qpdf, pdftoppm, pdfimages)]
#[test]
fn what_lies_off_the_card_is_cropped_too_whatever_the_exif_orientation() {
    let oversized: Value = json!({"Fit": "Fill", "X": 0, "Y": 0, "Width": "400%", "Height": "200%"});
    for orientation in 1..=8 {
        let game = showing("art.jpg", oriented(&art(640, 512), orientation), oversized.clone());
        // From 5 on, the 640 x 512 pixels are turned. A quarter shows across, and half down.
        let expected = if orientation < 5 { (162, 258) } else { (130, 322) };
        assert_eq!(embedded(&game), [expected], "orientation {orientation}");
        assert_matches_png(&game);
    }
}

#[test_with::executable(qpdf, pdftoppm, pdfimages)]
#[test]
fn a_photo_that_a_drawing_clips_is_cropped_too() {
    let drawing = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
        <clipPath id="window"><rect width="50" height="100"/></clipPath>
        <image href="photo.jpg" width="400" height="100" clip-path="url(#window)"/></svg>"##;
    let game = showing("art.svg", drawing.into(), json!({})).file("photo.jpg", saved(art(400, 100), ImageFormat::Jpeg));
    assert_eq!(embedded(&game), [(52, 100)]);
    assert_matches_png(&game);
}
