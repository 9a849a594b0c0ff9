use super::*;

const MODES: [&str; 16] = [
    "normal",
    "multiply",
    "screen",
    "overlay",
    "darken",
    "lighten",
    "color-dodge",
    "color-burn",
    "hard-light",
    "soft-light",
    "difference",
    "exclusion",
    "hue",
    "saturation",
    "color",
    "luminosity",
];

fn filled(color: &str) -> Value {
    json!({"Type": "Rectangle", "FillColor": color})
}

#[test_with::executable(pdftoppm)]
#[test]
fn every_blend_mode_gives_the_colours_that_poppler_gives() {
    let grounds = ["#c86432", "#1e3cf0", "white", "black"].map(filled);
    for (ink, opacity, [hue, saturation]) in [
        ("#50b4dc", 1.0, [[45, 152, 195, 255], [195, 102, 55, 255]]),
        ("#e6285a", 0.6, [[215, 85, 89, 255], [212, 96, 38, 255]]),
    ] {
        let stripes =
            MODES.map(|mode| json!({"Type": "Rectangle", "FillColor": ink, "Blend": mode, "Opacity": opacity}));
        let template = card(json!([{"Mode": "Column", "Children": grounds}, {"Mode": "Row", "Children": stripes}]));
        let [ours, theirs] = png_and_pdf(&template, &[]);
        // Poppler strays from the formulas for hue and saturation, so those colours are worked out from them.
        for (x, expected) in [(31.25, hue), (33.75, saturation)] {
            assert!(is_near(color_at(&ours, x, 5.), expected, 1), "{:?}", color_at(&ours, x, 5.));
        }
        for (mode, x) in MODES
            .iter()
            .zip((0..).map(|place| 1.25 + 2.5 * f64::from(place)))
            .filter(|(mode, _)| !["hue", "saturation"].contains(*mode))
        {
            for y in [5., 15., 25., 35.] {
                let [ours, theirs] = [&ours, &theirs].map(|image| color_at(image, x, y));
                assert!(is_near(ours, theirs, 3), "{mode} {y}: {ours:?} {theirs:?}");
            }
        }
    }
}

#[test_with::executable(pdftoppm)]
#[test]
fn a_texture_blends_with_the_card_through_corners_masks_and_clips() {
    let texture = png(160, 160, |_, _| [128, 255, 64, 255]);
    let with = |key: &str, value: Value| json!({"Type": "Image", "Source": "a", "Blend": "Multiply", key: value});
    for element in [
        with("Fit", json!("Fill")),
        with("CornerRadius", json!(5)),
        with("Mask", json!("a")),
        with("Rotation", json!(10)),
        json!({"Type": "Circle", "Clip": true, "Children": [with("Fit", json!("Fill"))]}),
    ] {
        let mut template = card(json!([element]));
        template["Background"] = json!("rgb(200, 100, 40)");
        // As a mask, the texture lets its lightness through: 214 of 255.
        let expected = if element["Mask"].is_null() { [100, 100, 10, 255] } else { [116, 100, 15, 255] };
        for image in png_and_pdf(&template, &[("a.png", &texture)]) {
            assert!(is_near(color_at(&image, 20., 20.), expected, 2), "{element} {:?}", color_at(&image, 20., 20.));
        }
    }
}

#[test]
fn a_blend_does_not_meet_the_shadow_of_what_it_is_in() {
    let wash = json!({"Type": "Rectangle", "FillColor": "rgb(200, 100, 40)", "Blend": "Multiply"});
    let template = card(json!([{"Margin": 4, "Shadow": "1 1 1 black", "Children": [wash]}]));
    assert_eq!(color_at(&painted(&template, &[]), 20., 20.), [200, 100, 40, 255]);
}

#[test]
fn only_a_blend_that_takes_the_contrast_hides_a_text() {
    let under = |color: &str| {
        let wash = json!({"Type": "Rectangle", "FillColor": color, "Blend": "Multiply"});
        check(&deck(&card(json!([{"Type": "Text", "Source": "Rules"}, wash])), &[]))
    };
    assert_eq!(codes(&under("wheat")), [""; 0]);
    assert_eq!(codes(&under("black")), ["TEXT_HIDDEN"]);
}

#[test_with::executable(pdftoppm)]
#[test]
fn the_ink_saver_keeps_the_words_beneath_a_blend() {
    let wash = json!({"Type": "Rectangle", "Height": 30, "FillColor": "wheat", "Blend": "Multiply"});
    let mut template = card(json!([{"Type": "Text", "Source": "H", "X": 5, "Y": 5, "FontSize": 40}, wash]));
    let letter = extent(&painted(&template, &[]), |pixel| is_near(pixel, BLACK, 100));
    template["Pdf"]["InkSaver"] = json!(true);
    let draft = page(&pdf(&template, &[]), DPI);
    assert_eq!(color_at(&draft, letter[0] + 0.5, letter[1] + 2.0), BLACK);
    assert_eq!(color_at(&draft, 30., 20.), WHITE);
}

#[test_with::executable(pdftoppm)]
#[test]
fn a_flip_mirrors_all_that_is_in_an_element_before_it_is_turned() {
    let corner = png(80, 40, |x, y| if x < 20 && y < 12 { RED } else { BLUE });
    for (flip, rotation, red) in [
        ("Horizontal", 0, [25., 10., 30., 13.]),
        ("Vertical", 0, [10., 17., 15., 20.]),
        ("Both", 0, [25., 17., 30., 20.]),
        ("Horizontal", 90, [22., 20., 25., 25.]),
    ] {
        let template = card(json!([{
            "X": 10, "Y": 10, "Width": 20, "Height": 10, "Flip": flip, "Rotation": rotation,
            "Children": [{"Type": "Image", "Source": "a"}]
        }]));
        png_and_pdf(&template, &[("a.png", &corner)]).iter().for_each(|image| assert_covers(image, RED, red));
    }
}

#[test_with::executable(pdftoppm)]
#[test]
fn a_clip_cuts_children_to_the_shape_and_keeps_its_line_on_top() {
    let disc = br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>"#;
    let clipping = |mut element: Value| {
        let large = json!({"Type": "Rectangle", "X": -10, "Y": -10, "Width": 40, "Height": 40, "FillColor": "red"});
        let common = json!({"X": 10, "Y": 10, "Width": 20, "Height": 20, "Clip": true, "Children": [large]});
        element.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        png_and_pdf(&card(json!([element])), &[("disc.svg", disc), ("fire.svg", RED_SQUARE.as_bytes())])
    };
    for (element, corner) in [
        (json!({}), RED),
        (json!({"Type": "Circle"}), WHITE),
        (json!({"Type": "Rectangle", "CornerRadius": 8}), WHITE),
        (json!({"Type": "Path", "Source": "M1 0H2V2H0V1Z"}), WHITE),
        (json!({"Type": "Image", "Source": "fire", "Mask": "Circle"}), WHITE),
        (json!({"Type": "Image", "Source": "fire", "Mask": "disc"}), WHITE),
    ] {
        for image in clipping(element) {
            assert_covers(&image, RED, [10., 10., 30., 30.]);
            assert_eq!(color_at(&image, 11., 11.), corner);
        }
    }
    for image in clipping(json!({"Type": "Circle", "Stroke": 2})) {
        assert_covers(&image, RED, [12., 12., 28., 28.]);
    }
}

#[test_with::executable(pdftoppm)]
#[test]
fn a_clip_at_the_cut_lets_its_children_bleed() {
    let child = json!({"Type": "Rectangle", "Height": 30, "FillColor": "red", "Bleed": true});
    let mut template = card(json!([{"Height": 10, "Clip": true, "Children": [child]}]));
    template["BleedMM"] = json!(3);
    assert_covers(&painted(&template, &[]), RED, [0., 0., 40., 10.]);
    assert_covers(&page(&pdf(&template, &[]), DPI), RED, [0., 0., 46., 13.]);
}

#[test]
fn letters_that_a_clip_cuts_off_are_reported() {
    let at = |x: f64| {
        let text = json!({"Type": "Text", "Source": "Rules", "X": x, "Y": 2, "Width": 15, "FontSize": 9});
        check(&deck(&card(json!([{"Width": 20, "Clip": true, "Children": [text]}])), &[]))
    };
    assert_eq!(codes(&at(2.0)), [""; 0]);
    assert_eq!(codes(&at(16.0)), ["TEXT_HIDDEN"]);
}

#[test_with::executable(pdftoppm)]
#[test]
fn a_flipped_element_bleeds_on_the_side_that_meets_the_cut() {
    let art = json!({"Type": "Image", "Source": "fire", "Fit": "Fill", "Bleed": true});
    let mut flipped = art.clone();
    flipped["Flip"] = json!("Both");
    for (flip, child) in [("None", flipped), ("Horizontal", art)] {
        let mut template = card(json!([{"Width": 10, "Height": 20, "Flip": flip, "Children": [child]}]));
        template["BleedMM"] = json!(3);
        assert_covers(&page(&pdf(&template, &[("fire.svg", RED_SQUARE.as_bytes())]), DPI), RED, [0., 0., 13., 23.]);
    }
}
