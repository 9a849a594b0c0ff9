use super::*;

/// 80 x 40 mm of blue, with a red spot of 4 mm whose middle is 30% across and 60% down.
fn spotted(x: u32, y: u32) -> [u8; 4] {
    if (88..104).contains(&x) && (88..104).contains(&y) { RED } else { BLUE }
}

const SPOTTED: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 40">
    <path d="M0 0h80v40H0z" fill="blue"/><path d="M22 22h4v4h-4z" fill="red"/></svg>"#;

fn cropped(focus: &str, zoom: f64) -> Value {
    card(json!([{"Type": "Image", "Source": "a", "Fit": "Cover", "Focus": focus, "Zoom": zoom}]))
}

#[test_with::executable(pdftoppm)]
#[test]
fn the_focus_lies_in_the_middle_as_far_as_the_picture_allows() {
    // Stored on its side, with the EXIF orientation 6 that turns it back.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec();
    let turned = encoded(&RgbaImage::from_fn(160, 320, |x, y| Rgba(spotted(319 - y, x))), Some(exif));
    for file in [("a.png", &png(320, 160, spotted)[..]), ("a.png", &turned), ("a.svg", SPOTTED.as_bytes())] {
        for (focus, zoom, spot) in [
            ("30% 60%", 1.0, [18., 22., 22., 26.]),
            ("30% 60%", 1.5, [17., 17., 23., 23.]),
            ("0% 100%", 1.5, [33., 13., 39., 19.]),
        ] {
            for image in png_and_pdf(&cropped(focus, zoom), &[file]) {
                assert_covers(&image, RED, spot);
                assert_covers(&image, BLUE, [0., 0., 40., 40.]);
            }
        }
    }
}

#[test]
fn bleed_on_one_side_does_not_move_the_focus() {
    let mut template = cropped("30% 60%", 2.0);
    template["BleedMM"] = json!(4);
    template["Children"][0]["Width"] = json!(20);
    template["Children"][0]["Bleed"] = json!(true);
    // With its bleed the box is 48 mm high, so the spot is 4 x 1.2 x 2 mm.
    assert_covers(&painted(&template, &[("a.svg", SPOTTED.as_bytes())]), RED, [5.2, 15.2, 14.8, 24.8]);
}

#[test]
fn blank_cells_are_the_default() {
    let project = |element: Value| {
        let mut template = card(json!([element]));
        template["Rows"] = json!([{"Name": "One", "Focus": "", "Zoom": " "}]);
        deck(&template, &[("a.svg", SPOTTED.as_bytes())])
    };
    assert_same_cards(
        &project(json!({"Type": "Image", "Source": "a", "Fit": "Cover", "Focus": "{{Focus}}", "Zoom": "{{Zoom}}"})),
        &project(json!({"Type": "Image", "Source": "a", "Fit": "Cover"})),
    );
}

#[test]
fn a_zoom_counts_towards_low_resolution() {
    let warning = only(&deck(&cropped("50% 50%", 4.0), &[("a.png", &png(320, 160, spotted))]));
    assert!(warning.message.contains("only 25 DPI"), "{warning:?}");
}

#[test_with::executable(pdfimages)]
#[test]
fn a_cropped_drawing_stays_vector() {
    assert_eq!(images_in(&pdf(&cropped("30% 60%", 2.0), &[("a.svg", SPOTTED.as_bytes())])), [""; 0]);
}
