//! Drafts that use little ink.

use std::io::Cursor;

use serde_json::json;

use super::cards::Game;
use super::reader::{WHITE, area};

#[test_with::executable(qpdf, pdftoppm, pdftotext)]
#[test]
fn art_and_backgrounds_go_while_text_and_icons_stay_legible() {
    let mut art = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(64, 64, [90, 0, 0].into()).write_to(&mut art, image::ImageFormat::Png).unwrap();
    let white_icon =
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="white"/></svg>"#;
    let children = json!([
        {"Type": "Rectangle", "FillColor": "#102040"},
        {"Type": "Image", "X": 5, "Y": 5, "Width": 30, "Height": 30, "Source": "art.png"},
        {"Type": "Text", "X": 5, "Y": 40, "Width": 50, "Height": 10, "Source": "Pale words", "Color": "white", "FontSize": 20},
        {"Type": "Circle", "X": 5, "Y": 55, "Width": 9, "Height": 9, "FillColor": "black", "Children": [
            {"Type": "Text", "Source": "7", "Color": "yellow", "Align": "Center", "VAlign": "Middle", "Style": "Bold"},
        ]},
        {"Type": "Circle", "X": 30, "Y": 55, "Width": 4, "Height": 4, "FillColor": "red"},
        {"Type": "Image", "X": 45, "Y": 55, "Width": 5, "Height": 5, "Source": "moon.svg"},
    ]);
    let root = json!({"OutputDPI": 50, "Background": "black", "Children": children, "Pdf": {"Paper": "Card", "InkSaver": true}});
    let pdf = Game::of(root).file("art.png", art.into_inner()).file("moon.svg", white_icon).pdf();
    let page = pdf.page_at(1, 8.0);
    let darkest = |place| page.colors_in(place).map(|[r, g, b]| r.max(g).max(b)).min().unwrap();

    assert!(pdf.objects("/Subtype", "/Image").is_empty());
    assert!(page.is_all(area(0.0, 0.0, 63.0, 39.0), WHITE));
    assert!(pdf.text(1).contains("Pale words"));
    assert!(darkest(area(5.0, 40.0, 50.0, 10.0)) < 30);
    assert_eq!(page.at((6.5, 59.5)), WHITE, "the disc beneath the number is emptied");
    assert!(darkest(area(8.0, 57.5, 3.0, 4.0)) < 130);
    assert_eq!(page.at((32.0, 57.0)), [255, 0, 0]);
    assert!(darkest(area(44.0, 54.0, 7.0, 7.0)) < 130, "the white icon has an outline");
}
