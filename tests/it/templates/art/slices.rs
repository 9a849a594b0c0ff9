use super::*;

/// 12 x 12 mm: red corners of 3 mm, green sides and a blue middle.
fn frame(x: u32, y: u32) -> [u8; 4] {
    let edges = [x, y].into_iter().filter(|place| !(12..36).contains(place)).count();
    [BLUE, GREEN, RED][edges]
}

fn drawing(inside: &str) -> Vec<u8> {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="12mm" height="12mm" viewBox="0 0 12 12">{inside}</svg>"#)
        .into()
}

const FRAME: &str = r#"<path d="M0 0h12v12H0z" fill="red"/><path d="M3 0h6v12H3zM0 3h12v6H0z" fill="lime"/>
    <path d="M3 3h6v6H3z" fill="blue"/>"#;

fn sliced(more: Value) -> Value {
    let mut element = json!({"Type": "Image", "Source": "a", "Slice": 3});
    element.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    card(json!([element]))
}

#[test_with::executable(pdftoppm)]
#[test]
fn edges_keep_their_size_while_the_middle_stretches() {
    for file in [("a.png", &png(48, 48, frame)[..]), ("a.svg", &drawing(FRAME))] {
        for (more, middle) in [
            (json!({"Width": 36, "Height": 20}), [3., 3., 33., 17.]),
            (json!({"Slice": "25%", "Zoom": 1.5}), [4.5, 4.5, 35.5, 35.5]),
            (json!({"Slice": [0, 3], "Height": 24}), [3., 6., 37., 18.]),
            (json!({"X": 2, "Y": 2, "Width": 36, "Height": 20, "Flip": "Both"}), [5., 5., 35., 19.]),
        ] {
            png_and_pdf(&sliced(more), &[file]).iter().for_each(|image| assert_covers(image, BLUE, middle));
        }
        // No colour runs from a corner into the side that is stretched beside it.
        let image = painted(&sliced(json!({})), &[file]);
        assert_eq!([2.8, 3.1, 36.8, 37.1].map(|x| color_at(&image, x, 1.0)), [RED, GREEN, GREEN, RED]);
        // In a box of half their height, the corners are half as wide too.
        let image = painted(&sliced(json!({"Height": 3})), &[file]);
        assert_covers(&image, GREEN, [1.5, 0., 38.5, 3.]);
    }
}

#[test_with::executable(pdftoppm, pdftocairo)]
#[test]
fn slices_have_no_seams() {
    let shaded =
        r##"<linearGradient id="g"><stop stop-color="#000"/><stop offset="1" stop-color="#010101"/></linearGradient>"##;
    for (name, file, grey) in [
        ("a.png", png(48, 48, |_, _| BLACK), 0),
        ("a.png", png(48, 48, |_, _| [0, 0, 0, 128]), 127),
        ("a.svg", drawing(r#"<path d="M0 0h12v12H0z" fill-opacity="0.5"/>"#), 127),
        ("a.svg", drawing(&format!(r#"{shaded}<path d="M0 0h12v12H0z" fill="url(#g)"/>"#)), 0),
        ("a.svg", drawing(&format!(r#"{shaded}<path d="M0 0h12v12H0z" fill="url(#g)" fill-opacity="0.5"/>"#)), 127),
    ] {
        for rotation in [0, 7] {
            let template =
                sliced(json!({"X": 4.13, "Y": 4.37, "Width": 31.3, "Height": 30.9, "Slice": 5, "Rotation": rotation}));
            let files = [(name, &file[..])];
            let pdf = pdf(&template, &files);
            for image in [painted(&template, &files), page(&pdf, 97.0), page(&pdf, 233.0), cairo_page(&pdf, 131.0)] {
                let inside = image.width() * 7 / 40..image.width() * 33 / 40;
                for (x, y, pixel) in
                    image.enumerate_pixels().filter(|(x, y, _)| inside.contains(x) && inside.contains(y))
                {
                    assert!(is_near(pixel.0, [grey, grey, grey, 255], 4), "{name} {rotation} {x} {y} {pixel:?}");
                }
            }
        }
    }
}

#[test]
fn a_sliced_image_grows_with_its_text() {
    let boxed = |more: Value| {
        let image = painted(&sliced(more), &[("a.svg", &drawing(FRAME))]);
        (extent(&image, is_red), extent(&image, |pixel| is_near(pixel, [255, 255, 0, 255], 60)))
    };
    let text = |words: &str| json!([{"Type": "Text", "Source": words, "FontSize": 9, "Background": "yellow"}]);
    let [short, long, wrapped] = [
        boxed(json!({"Padding": 4, "Children": text("Imp")})),
        boxed(json!({"Padding": 4, "Children": text("Imp of the fen")})),
        boxed(json!({"Padding": 4, "Width": 22, "Children": text("Imp of the fen")})),
    ];
    for (frame, words) in [short, long, wrapped] {
        assert!((frame[2] - words[2] - 4.0).abs() <= 0.3 && (frame[3] - words[3] - 4.0).abs() <= 0.3, "{frame:?}");
    }
    assert!(long.0[2] > short.0[2] + 10.0 && long.0[3] == short.0[3], "{short:?} {long:?}");
    assert!(wrapped.0[3] > long.0[3] + 3.0 && wrapped.0[3] < 20.0, "{wrapped:?}");
}

#[test_with::executable(pdfimages)]
#[test]
fn a_pdf_holds_a_drawing_as_vectors_and_a_bitmap_once_for_all_sizes() {
    let mut template = sliced(json!({"Width": "{{Width}}"}));
    template["Rows"] = (20..30).map(|width| json!({"Width": width})).collect();
    assert_eq!(images_in(&pdf(&template, &[("a.svg", &drawing(FRAME))])), [""; 0]);
    let images = images_in(&pdf(&template, &[("a.png", &png(48, 48, frame))]));
    let objects: std::collections::HashSet<_> = images.iter().map(|line| line.split_whitespace().nth(10)).collect();
    assert_eq!((images.len(), objects.len()), (90, 9));
}

#[test]
fn edges_that_overlap_are_an_error_and_edges_that_meet_are_not() {
    let file = png(48, 48, frame);
    let fault = only(&deck(&sliced(json!({"Slice": 7})), &[("a.png", &file)]));
    assert!(fault.is_error() && fault.message.contains("only 12.0 x 12.0 mm"), "{fault:?}");
    for file in [("a.png", &file[..]), ("a.svg", &drawing(FRAME))] {
        assert_covers(&painted(&sliced(json!({"Slice": "50%"})), &[file]), BLUE, [3., 3., 37., 37.]);
    }
}

#[test_with::executable(pdftoppm)]
#[test]
fn the_ink_saver_leaves_no_corners_behind() {
    let mut template = sliced(json!({}));
    template["Pdf"]["InkSaver"] = json!(true);
    let shaded = r##"<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="#e00"/></linearGradient>
        <path d="M0 0h12v12H0z" fill="url(#g)"/>"##;
    for file in [("a.png", &png(48, 48, frame)[..]), ("a.svg", &drawing(shaded))] {
        assert!(!page(&pdf(&template, &[file]), DPI).pixels().any(|pixel| is_red(pixel.0)), "{}", file.0);
    }
}
