use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgba};

use super::*;

/// 80 x 40 px, red on the left and blue on the right.
fn flag() -> DynamicImage {
    DynamicImage::from(RgbaImage::from_fn(80, 40, |x, _| Rgba(if x < 40 { RED } else { BLUE }))).into_rgb8().into()
}

fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn image_deck(mut element: Value, files: &[(&str, &[u8])]) -> Project {
    element["Type"] = json!("Image");
    deck(&json!({"SizeMM": [10, 10], "OutputDPI": 203.2, "Children": [element]}), files)
}

fn red_part(element: Value, files: &[(&str, &[u8])]) -> [f64; 4] {
    let shown = preview_of(&image_deck(element, files), 1);
    assert!(shown.warnings.is_empty(), "{}", shown.warnings);
    extent(&decode(&shown.png), is_red)
}

#[test]
fn every_format_is_read_by_its_content() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif] {
        assert_eq!(
            red_part(json!({"Source": "a"}), &[("a.png", &encoded(&flag(), format))]),
            [0., 2.5, 5., 7.5],
            "{format:?}"
        );
    }
}

#[test]
fn fits_and_anchors_place_the_picture() {
    let png = encoded(&flag(), ImageFormat::Png);
    for (mut element, expected) in [
        (json!({"Align": "Bottom"}), [0., 5., 5., 10.]),
        (json!({"Fit": "Fill"}), [0., 0., 5., 10.]),
        (json!({"Fit": "Cover"}), [0., 0., 5., 10.]),
        (json!({"Fit": "Cover", "ImageAnchor": "Left"}), [0., 0., 10., 10.]),
        (json!({"Fit": "None", "Width": 8, "Align": "TopLeft"}), [0., 0., 5., 5.]),
    ] {
        element["Source"] = json!("a.png");
        assert_eq!(red_part(element.clone(), &[("a.png", &png)]), expected, "{element}");
    }
}

#[test]
fn a_photo_is_turned_upright_by_its_exif_data() {
    // A TIFF header with one entry: orientation 6, which is a quarter turn clockwise.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    flag().write_with_encoder(encoder).unwrap();
    assert_eq!(red_part(json!({"Source": "a.jpg"}), &[("a.jpg", &jpeg)]), [2.5, 0., 7.5, 5.]);
    let linking = br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><image href="a.jpg" width="9" height="9"/></svg>"#;
    assert_eq!(red_part(json!({"Source": "b"}), &[("a.jpg", &jpeg), ("b.svg", linking)]), [2.5, 0., 7.5, 5.]);
}

#[test]
fn a_cropped_photo_shows_the_same_whichever_way_it_is_stored() {
    let upright = RgbaImage::from_fn(160, 80, |x, y| Rgba([x as u8, 3 * y as u8, 0, 255]));
    let shown = |image: &DynamicImage, orientation: u8| {
        let (mut png, exif) = (Vec::new(), b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0");
        let mut encoder = PngEncoder::new(&mut png);
        encoder.set_exif_metadata([exif.as_slice(), &[orientation, 0, 0, 0, 0, 0, 0, 0]].concat()).unwrap();
        image.write_with_encoder(encoder).unwrap();
        let element = json!({"Source": "a", "Fit": "Cover", "ImageAnchor": "Right", "Y": -3, "Height": 12});
        decode(&preview_of(&image_deck(element, &[("a.png", &png)]), 1).png)
    };
    let image = DynamicImage::from(upright);
    // What EXIF's orientations 2 to 8 undo.
    let stored = [
        image.fliph(),
        image.rotate180(),
        image.flipv(),
        image.rotate90().fliph(),
        image.rotate270(),
        image.rotate270().fliph(),
        image.rotate90(),
    ];
    let expected = shown(&image, 1);
    for (stored, orientation) in stored.iter().zip(2..) {
        assert!(shown(stored, orientation).iter().zip(&*expected).all(|(a, b)| a.abs_diff(*b) <= 1), "{orientation}");
    }
}

#[test]
fn a_gradient_of_no_length_is_its_last_colour() {
    let svg = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><linearGradient id="g" x1="0.5" x2="0.5">
        <stop stop-color="blue"/><stop offset="1" stop-color="red"/></linearGradient><path d="M0 0h10v10H0z" fill="url(#g)"/></svg>"##;
    assert_eq!(red_part(json!({"Source": "a"}), &[("a.svg", svg.as_bytes())]), [0., 0., 10., 10.]);
}

#[test]
fn a_name_is_found_however_it_is_typed_and_two_candidates_are_an_error() {
    let files =
        [("art/units/Fée.svg", RED_SQUARE.as_bytes()), ("a/orc.svg", RED_SQUARE.as_bytes()), ("b/orc.png", b"")];
    for source in
        ["fée", "FÉE.SVG", "fe\u{301}e", "art\\units\\Fée.svg", "units/fée", "./art/units/fée", "a/orc", "orc.svg"]
    {
        assert_eq!(red_part(json!({"Source": source}), &files), [0., 0., 10., 10.], "{source}");
    }
    let fault = only(&image_deck(json!({"Source": "orc"}), &files));
    assert!(
        fault.code.as_str() == "IMAGE_AMBIGUOUS"
            && fault.message.contains("a/orc.svg")
            && fault.message.contains("b/orc.png")
    );
}

#[test]
fn an_image_that_is_replaced_under_its_name_shows_in_the_next_render() {
    for color in [RED, BLUE, RED] {
        let png = encoded(&RgbaImage::from_pixel(40, 40, Rgba(color)).into(), ImageFormat::Png);
        let linking = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><image href="a.png" width="9" height="9"/></svg>"#;
        for source in ["a.png", "frame.svg"] {
            let project = image_deck(json!({"Source": source}), &[("a.png", &png), ("frame.svg", linking.as_bytes())]);
            assert_eq!(color_at(&decode(&preview_of(&project, 1).png), 5.0, 5.0), color, "{source}");
        }
    }
}

#[test]
fn a_missing_image_is_a_placeholder_and_a_warning_and_a_blank_one_is_nothing() {
    let project = with_sheet(
        json!({"SizeMM": [30, 30], "Children": [{"Type": "Image", "Source": "{{Art}}"}]}),
        "$id,Art\na,\nb,fier\nc,fier",
    );
    let rendered = pngs(&project);
    let warning = &rendered.outcome.warnings[0];
    assert_eq!(
        (warning.code.as_str(), warning.place.cell.as_deref(), warning.count),
        ("IMAGE_MISSING", Some("B3"), Some(2))
    );
    assert_eq!(warning.hint.as_deref(), Some("Did you mean \"fire.svg\"?"));
    let is_blank = |path: &str| decode(&rendered.files[path]).pixels().all(|pixel| pixel.0 == WHITE);
    assert!(is_blank("cards/image1.png") && !is_blank("cards/image2.png"));
}

#[test]
fn a_bitmap_with_under_half_the_resolution_warns() {
    // 10 mm at 101.6 DPI are 40 px.
    for (side, expected) in [(19, vec!["IMAGE_LOW_RESOLUTION"]), (21, vec![])] {
        let png = encoded(&RgbaImage::new(side, side).into(), ImageFormat::Png);
        assert_eq!(codes(&check(&image_deck(json!({"Source": "a"}), &[("a.png", &png)]))), expected);
    }
}

#[test]
fn a_damaged_image_fails_every_kind_of_output_at_its_cell() {
    let noise = DynamicImage::from(image::RgbImage::from_fn(99, 99, |x, y| image::Rgb([(x * y * 37) as u8; 3])));
    let (jpeg, png) = (encoded(&noise, ImageFormat::Jpeg), encoded(&noise, ImageFormat::Png));
    for bytes in [&jpeg[..jpeg.len() / 2], &png[..png.len() / 2], b"", b"<html>Sign in</html>", b"<svg><path"] {
        for output in [OutputKind::Png, OutputKind::Pdf] {
            let template = json!({"SizeMM": [10, 10], "SheetFile": "cards.csv", "Children": [{"Type": "Image", "Source": "{{Art}}"}]});
            let project = deck(&template, &[("cards.csv", b"Art\na.png"), ("a.png", bytes)]);
            let faults = support::render(&project, &options(&[output])).unwrap_err();
            assert_eq!(
                (faults[0].code.as_str(), faults[0].place.cell.as_deref()),
                ("IMAGE_INVALID", Some("A2")),
                "{faults}"
            );
        }
    }
}

#[test]
fn neither_a_template_nor_a_drawing_reads_outside_the_project() {
    let outside = tempfile::Builder::new().suffix(".svg").tempfile().unwrap();
    std::fs::write(&outside, RED_SQUARE).unwrap();
    let absolute = outside.path().to_str().unwrap();
    for path in [absolute, "../a.svg", &format!("file://{absolute}")] {
        let linking =
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg"><image href="{path}" width="9" height="9"/></svg>"#);
        assert_eq!(
            only(&image_deck(json!({"Source": "a"}), &[("a.svg", linking.as_bytes())])).code.as_str(),
            "PATH_OUTSIDE_PROJECT",
            "{path}"
        );
    }
    for path in [absolute, "../a.svg", "..\\a.svg", "C:\\a.svg"] {
        assert_eq!(only(&image_deck(json!({"Source": path}), &[])).code.as_str(), "PATH_OUTSIDE_PROJECT", "{path}");
    }
}

#[test]
fn a_tint_moves_bitmaps_and_drawings_alike() {
    let png = encoded(&RgbaImage::from_pixel(40, 40, Rgba(RED)).into(), ImageFormat::Png);
    for source in ["a.png", "a.svg"] {
        let element = json!({"Source": source, "TintColor": "blue", "TintAmount": 0.2});
        let project = image_deck(element, &[("a.png", &png), ("a.svg", RED_SQUARE.as_bytes())]);
        assert_eq!(color_at(&decode(&preview_of(&project, 1).png), 5.0, 5.0), [204, 0, 51, 255]);
    }
}

#[test]
fn a_black_and_white_mask_shows_the_picture_where_it_is_white() {
    let mask =
        DynamicImage::from(image::GrayImage::from_fn(40, 40, |_, y| image::Luma([if y < 20 { 255 } else { 0 }])));
    let files = [("a.svg", RED_SQUARE.as_bytes()), ("m.png", &encoded(&mask, ImageFormat::Png))];
    assert_eq!(red_part(json!({"Source": "a", "Mask": "m"}), &files), [0., 0., 10., 5.]);
}

/// A card that shows the Adobe RGB colour (150, 0, 0) from a PNG, and one that shows it from a JPEG.
fn cards_in_adobe_red() -> [Rendered; 2] {
    let icc = moxcms::ColorProfile::new_adobe_rgb().encode().unwrap();
    let image = image::RgbImage::from_pixel(60, 60, image::Rgb([150, 0, 0]));

    let mut png = Vec::new();
    let mut as_png = PngEncoder::new(&mut png);
    as_png.set_icc_profile(icc.clone()).unwrap();
    image.write_with_encoder(as_png).unwrap();

    let mut jpeg = Vec::new();
    let mut as_jpeg = JpegEncoder::new_with_quality(&mut jpeg, 100);
    as_jpeg.set_icc_profile(icc).unwrap();
    image.write_with_encoder(as_jpeg).unwrap();

    let template =
        json!({"SizeMM": [10, 10], "Pdf": {"Paper": "Card"}, "Children": [{"Type": "Image", "Source": "a"}]});
    [png, jpeg].map(|file| support::render(&deck(&template, &[("a.png", &file)]), &options(&[])).unwrap())
}

#[track_caller]
fn assert_is_that_red_in_srgb(card: &[u8]) {
    // Adobe RGB has a gamma of 2.2, and its red is 1.398 times that of sRGB.
    let expected = 255.0 * (1.055 * (1.398 * (150f64 / 255.0).powf(2.2)).powf(1.0 / 2.4) - 0.055);
    let [r, g, b, _] = color_at(&decode(card), 5.0, 5.0);
    assert!((f64::from(r) - expected).abs() <= 3.0 && g <= 3 && b <= 3, "{r} {g} {b}");
}

#[test]
fn an_image_with_another_colour_profile_is_converted_to_srgb() {
    for rendered in cards_in_adobe_red() {
        assert_is_that_red_in_srgb(&rendered.files[png_names(&rendered)[0]]);
    }
}

#[test_with::executable(pdftoppm)]
#[test]
fn an_image_with_another_colour_profile_keeps_its_colour_in_the_pdf() {
    for rendered in cards_in_adobe_red() {
        assert_is_that_red_in_srgb(&poppler("pdftoppm", &["-png", "-r", "101.6"], &rendered.files["print.pdf"]));
    }
}

#[test]
fn only_a_coarse_image_is_marked_for_smoothing_in_a_pdf() {
    // 10 mm at 101.6 DPI are 40 px.
    for (side, mark) in [(19, "/Interpolate true"), (21, "/Interpolate false")] {
        let png = encoded(&RgbaImage::from_pixel(side, side, Rgba(RED)).into(), ImageFormat::Png);
        let project = image_deck(json!({"Source": "a"}), &[("a.png", &png)]);
        let rendered = support::render(&project, &options(&[OutputKind::Pdf])).unwrap();
        assert!(String::from_utf8_lossy(&rendered.files["print.pdf"]).contains(mark), "{side}");
    }
}

#[test]
fn a_line_of_endless_dashes_is_drawn_solid() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><path d="M0 5h10" stroke="red" stroke-width="4" stroke-dasharray="0.000001"/></svg>"#;
    assert_eq!(red_part(json!({"Source": "a"}), &[("a.svg", svg.as_bytes())]), [0., 3., 10., 7.]);
}

#[test]
fn recolouring_leaves_a_drawings_masks_alone() {
    let svg = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><mask id="m"><path d="M0 0h5v10H0z" fill="white"/></mask>
        <path d="M0 0h10v10H0z" fill="#fff" mask="url(#m)"/></svg>"##;
    assert_eq!(
        red_part(json!({"Source": "a", "Recolor": {"white": "red"}}), &[("a.svg", svg.as_bytes())]),
        [0., 0., 5., 10.]
    );
}

#[test]
fn a_vast_arc_is_refused_and_a_nearly_straight_one_is_drawn() {
    let drawing = |shape: &str| {
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10'>\n<{shape} fill='red'/></svg>")
    };
    for shape in [
        "path d='M1 1e30A1e30 5 0 0 1 9 9'",
        "path d='M0 0v1e25a1 1e-4 0 0 0 0-1e25'",
        "path d='M0 0&#65;5 1e30 0 1 1 9 9'",
        "circle r='1e38'",
    ] {
        let fault = only(&image_deck(json!({"Source": "a"}), &[("a.svg", drawing(shape).as_bytes())]));
        assert!(fault.message.contains("a.svg") && fault.message.contains("arc on line 2"), "{fault}");
    }
    let flat = drawing("path d='M0 0h5a1e12 1e12 0 0 1 0 10H0z'");
    assert_eq!(red_part(json!({"Source": "a"}), &[("a.svg", flat.as_bytes())]), [0., 0., 5., 10.]);
}

#[test]
fn clones_of_clones_are_drawn_until_they_would_fill_the_memory() {
    let drawing = |levels: usize| {
        let path = format!("<path id='g0' fill='red' d='M0 0h5v10H0z{}'/>", "m0 0".repeat(250));
        let level = |at: usize| format!("<g id='g{}'>{}</g>", at + 1, format!("<use href='#g{at}'/>").repeat(10));
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10'>{path}{}</svg>",
            (0..levels).map(level).collect::<String>()
        )
    };
    assert_eq!(red_part(json!({"Source": "a"}), &[("a.svg", drawing(2).as_bytes())]), [0., 0., 5., 10.]);
    for levels in [5, 40] {
        let fault = only(&image_deck(json!({"Source": "a"}), &[("a.svg", drawing(levels).as_bytes())]));
        assert!(fault.message.contains("a.svg") && fault.message.contains("clones"), "{fault}");
    }
}

#[test]
fn a_pattern_with_a_huge_tile_is_refused() {
    let svg = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><pattern id="p" width="9000" height="9000"
        patternUnits="userSpaceOnUse"><path d="M0 0h5v5z"/></pattern><path d="M0 0h10v10H0z" fill="url(#p)"/></svg>"##;
    let faults = support::render(
        &image_deck(json!({"Source": "a"}), &[("a.svg", svg.as_bytes())]),
        &options(&[OutputKind::Png]),
    );
    assert_eq!(codes(&faults.unwrap_err()), ["LIMIT_EXCEEDED"]);
}

#[test]
fn an_isolated_drawing_blends_with_its_own_parts_and_not_with_the_card() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10" style="isolation:isolate">
        <path d="M0 0h5v10H0z" fill="yellow"/>
        <path d="M0 0h10v10H0z" fill="magenta" style="mix-blend-mode:multiply"/></svg>"#;
    let template = json!({"SizeMM": [10, 10], "Background": "black", "Children": [{"Type": "Image", "Source": "a"}]});
    let image = decode(&preview_of(&deck(&template, &[("a.svg", svg.as_bytes())]), 1).png);
    assert_eq!((color_at(&image, 2.0, 5.0), color_at(&image, 8.0, 5.0)), (RED, [255, 0, 255, 255]));
}
