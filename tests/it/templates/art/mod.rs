//! Crops, slices, clips, blends, dashes, paths and QR codes, each in a PNG and in a PDF.

mod crops;
mod effects;
mod qr;
mod shapes;
mod slices;

use image::codecs::png::PngEncoder;
use image::{ImageEncoder, Rgba};

use super::*;

const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    encoded(&RgbaImage::from_fn(width, height, |x, y| Rgba(color(x, y))), None)
}

fn encoded(image: &RgbaImage, exif: Option<Vec<u8>>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    exif.into_iter().for_each(|exif| encoder.set_exif_metadata(exif).unwrap());
    encoder.write_image(image, image.width(), image.height(), image::ExtendedColorType::Rgba8).unwrap();
    file
}

/// A card of 40 x 40 mm, on which a bitmap has four pixels to the millimetre.
fn card(children: Value) -> Value {
    json!({"SizeMM": [40, 40], "OutputDPI": DPI, "Pdf": {"Paper": "Card"}, "Children": children})
}

fn painted(template: &Value, files: Files) -> RgbaImage {
    let shown = preview_of(&deck(template, files), 1);
    assert!(shown.warnings.is_empty(), "{}", shown.warnings);
    decode(&shown.png)
}

fn pdf(template: &Value, files: Files) -> Vec<u8> {
    support::render(&deck(template, files), &options(&[OutputKind::Pdf])).unwrap().files["print.pdf"].to_vec()
}

fn page(pdf: &[u8], dpi: f64) -> RgbaImage {
    decode(&poppler("pdftoppm", &["-png", "-singlefile", "-r", &dpi.to_string()], pdf))
}

/// As [`page`], by another painter.
fn cairo_page(pdf: &[u8], dpi: f64) -> RgbaImage {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pdf).unwrap();
    let arguments = ["-png", "-singlefile", "-r", &dpi.to_string()];
    decode(&tool("pdftocairo").args(arguments).arg(file.path()).arg("-").output().unwrap().stdout)
}

fn png_and_pdf(template: &Value, files: Files) -> [RgbaImage; 2] {
    [painted(template, files), page(&pdf(template, files), DPI)]
}

/// The lines of `pdfimages -list` that are pictures.
fn images_in(pdf: &[u8]) -> Vec<String> {
    let list = String::from_utf8(poppler("pdfimages", &["-list"], pdf)).unwrap();
    list.lines().skip(2).filter(|line| line.contains(" image ")).map(str::to_owned).collect()
}

fn is_near(one: [u8; 4], other: [u8; 4], by: u8) -> bool {
    one.into_iter().zip(other).all(|(one, other)| one.abs_diff(other) <= by)
}

/// To within a pixel, which two painters round differently.
#[track_caller]
fn assert_covers(image: &RgbaImage, color: [u8; 4], expected: [f64; 4]) {
    let found = extent(image, |pixel| is_near(pixel, color, 100));
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= 0.3), "{found:?}");
}

/// The only diagnostic of one element, whose cell `{{A}}` holds `cell`.
fn fault(element: Value, cell: &str) -> Diagnostic {
    only(&with_sheet(card(json!([element])), &format!("Name,A\nOne,\"{cell}\"\n")))
}

#[test]
fn a_bad_value_is_an_error_at_its_pointer_or_its_cell() {
    let too_long = "q".repeat(3000);
    for (kind, key, values) in [
        ("Image", "Focus", &["30 60", "30%", "130% 10%", "middling"][..]),
        ("Image", "Zoom", &["0", "-1", "big", "1e9"]),
        ("Image", "Slice", &["-1", "1 2 3 4 5", "wide"]),
        ("Image", "Blend", &["Burnt"]),
        ("Image", "Flip", &["Over"]),
        ("Line", "Dash", &["0 0", "-2 1", "10% 5%", "dotted"]),
        ("Path", "Source", &["L1 1", "M0 0 L", "M0 0 L9 9 ?", "M5 5", "M0 0A1e300 1e300 0 1 1 1 0", "M0 0L1e99 1"]),
        ("QR", "Source", &[&too_long]),
    ] {
        for value in values {
            let element = |value: &str| {
                let mut element = json!({"Type": kind});
                if kind == "Image" {
                    element["Source"] = json!("fire");
                    element["Fit"] = json!(if key == "Slice" { "Fill" } else { "Cover" });
                }
                element[key] = json!(value);
                element
            };
            for (typed, cell) in [(*value, None), ("{{A}}", Some("B2"))] {
                let fault = serde_json::to_value(fault(element(typed), value)).unwrap();
                assert_eq!(fault["code"], "VALUE_INVALID", "{fault}");
                assert_eq!(fault["pointer"], format!("/Children/0/{key}"), "{fault}");
                assert_eq!(fault["cell"].as_str(), cell, "{fault}");
            }
        }
    }
}

#[test]
fn a_key_that_can_do_nothing_is_reported() {
    for (key, element) in [
        ("Focus", json!({"Type": "Image", "Source": "fire", "Focus": "0% 0%"})),
        ("Focus", json!({"Type": "Image", "Source": "fire", "Slice": "10%", "Focus": "0% 0%"})),
        ("Fit", json!({"Type": "Image", "Source": "fire", "Slice": "10%", "Fit": "Cover"})),
        ("Dash", json!({"Type": "Circle", "FillColor": "red", "Dash": [2, 1]})),
        ("Clip", json!({"Type": "Circle", "FillColor": "red", "Clip": true})),
    ] {
        let warning = fault(element, "");
        assert!(warning.message.starts_with(&format!("{key} has no effect")), "{warning:?}");
    }
}

#[test]
fn a_component_called_like_a_new_element_still_takes_its_place() {
    for name in ["Card", "Table", "Path", "QR"] {
        let mut template = card(json!([{"Type": name}]));
        template["Components"] = json!({name: {"Type": "Rectangle", "Width": 10, "FillColor": "red"}});
        assert_covers(&painted(&template, &[]), RED, [0., 0., 10., 40.]);
    }
}
