//! The styles of today's drawing programs, in art, in icons and in templates.

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::codecs::png::PngEncoder;
use image::{ImageEncoder, Rgba};

use super::*;

const SQUARE: &str = r#"d="M0 0h20v20H0z""#;

pub fn page(inside: &str) -> String {
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 20 20\">\n{inside}\n</svg>")
}

pub fn with_art(template: Value, inside: &str) -> Project {
    deck(&template, &[("a.svg", page(inside).as_bytes())])
}

/// A card of 20 mm that the drawing fills.
pub fn as_art(inside: &str) -> Project {
    with_art(
        json!({"SizeMM": [20, 20], "Pdf": {"Paper": "Card"}, "Children": [{"Type": "Image", "Source": "a"}]}),
        inside,
    )
}

pub fn as_template(inside: &str) -> Project {
    let card = format!(r#"<g><rect id="card_bbox" width="20" height="20" fill="none"/>{inside}</g>"#);
    let text = page(&card).replacen("viewBox", r#"width="20mm" height="20mm" viewBox"#, 1);
    support::project([("a.svg", text), ("a.csv", "card_bbox,_note\n1,x\n".to_owned())])
}

#[track_caller]
pub fn shown(project: &Project) -> RgbaImage {
    let shown = preview_of(project, 1);
    assert!(shown.warnings.is_empty(), "{}", shown.warnings);
    decode(&shown.png)
}

fn printed(project: &Project) -> RgbaImage {
    let rendered = support::render(project, &options(&[OutputKind::Pdf])).unwrap();
    decode(&poppler("pdftoppm", &["-png", "-r", "101.6"], &rendered.files["print.pdf"]))
}

#[track_caller]
pub fn assert_color(found: [u8; 4], expected: [u8; 3], case: &str) {
    assert!(found.iter().zip(expected).all(|(found, wanted)| found.abs_diff(wanted) <= 2), "{case}: {found:?}");
}

fn data_url(image: &RgbaImage, profile: Option<Vec<u8>>) -> String {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = PngEncoder::new(&mut file);
    profile.into_iter().for_each(|profile| encoder.set_icc_profile(profile).unwrap());
    encoder.write_image(image, image.width(), image.height(), image::ExtendedColorType::Rgba8).unwrap();
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(file.into_inner()))
}

#[test]
fn every_way_to_write_a_colour_is_drawn() {
    // The values of red in other spaces are those that CSS Color 4's formulas give.
    for (style, expected) in [
        ("fill:color(display-p3 0.9175 0.2003 0.1386)", [255, 0, 0]),
        ("fill:blue;fill:color(display-p3 0.9175 0.2003 0.1386);fill-opacity:1", [255, 0, 0]),
        ("fill:oklch(0.628 0.2577 29.23)", [255, 0, 0]),
        ("fill:lab(54.29 80.8 69.89)", [255, 0, 0]),
        ("fill:hsl(120 100 25)", [0, 128, 0]),
        ("fill:rgb(0 0 0 / 50%)", [127, 127, 127]),
        ("fill:color-mix(in srgb, red 25%, blue)", [64, 0, 191]),
        ("fill:light-dark(rgb(0, 0, 255), white)", [0, 0, 255]),
        ("fill:#00f icc-color(press, 1, 1, 0, 0)", [0, 0, 255]),
        ("fill:var(--none, rgb(0, 255, 0))", [0, 255, 0]),
        ("--a:var(--b);--b:0 0 255;fill:rgb(var(--a))", [0, 0, 255]),
        ("--a:var(--a);fill:var(--a, red)", [255, 0, 0]),
        ("color:oklch(0.628 0.2577 29.23);fill:currentcolor", [255, 0, 0]),
        (";font:12px/2 Lato;fill:red", [255, 0, 0]),
    ] {
        let inside = format!(r#"<path {SQUARE} style="{style}"/>"#);
        for project in [as_art(&inside), as_template(&inside)] {
            assert_color(color_at(&shown(&project), 10.0, 10.0), expected, style);
        }
    }
}

#[test]
fn styles_reach_an_element_as_in_a_browser() {
    for inside in [
        r#"<style>:root{--c:red}.a{fill:var(--c,blue)}</style><path class="a" D/>"#,
        r#"<style>.a{fill:red!important}#b{fill:var(--c,blue)}</style><path id="b" class="a" D/>"#,
        r#"<style>@media screen{path{fill:red}}@media (prefers-color-scheme:dark){path{fill:blue}}</style><path D/>"#,
        r#"<g fill="red"><path fill="var(--unset)" D/></g>"#,
        r#"<g fill="red"><path fill="" D/></g>"#,
        r##"<symbol id="s"><path fill="var(--c)" D/></symbol><use href="#s" style="--c:blue"/><use href="#s" style="--c:red"/>"##,
        r#"<linearGradient id="g"><stop stop-color="var(--c,red)"/></linearGradient><path fill="url(#g)" D/>"#,
        r#"<g><linearGradient id="g"><stop stop-color="red"/></linearGradient>
            <linearGradient id="g"><stop stop-color="blue"/></linearGradient></g><path fill="url(#g)" D/>"#,
        r#"<path fill="red" filter="url(#gone)" D/>"#,
        r#"<rect x="-20" width="20" height="20" fill="red" style="transform:translateX(20px) rotate(0deg)"/>"#,
        r#"<circle fill="red" style="r:9px;cx:10px;cy:10px"/>"#,
    ] {
        let inside = inside.replace(" D/", &format!(" {SQUARE}/"));
        for project in [as_art(&inside), as_template(&inside)] {
            assert_color(color_at(&shown(&project), 10.0, 10.0), [255, 0, 0], &inside);
        }
    }
}

#[test]
fn a_drawing_inside_another_is_read_alike() {
    let inner = BASE64_STANDARD.encode(page(&format!(r#"<path {SQUARE} fill="var(--c,red)"/>"#)));
    let inside = format!(r#"<image width="20" height="20" href="data:image/svg+xml;base64,{inner}"/>"#);
    assert_eq!(color_at(&shown(&as_art(&inside)), 10.0, 10.0), RED);
}

#[test]
fn recolor_changes_a_colour_that_a_variable_gives() {
    let template =
        json!({"SizeMM": [20, 20], "Children": [{"Type": "Image", "Source": "a", "Recolor": {"red": "blue"}}]});
    let image = shown(&with_art(template, &format!(r#"<path {SQUARE} fill="var(--c, red)"/>"#)));
    assert_eq!(color_at(&image, 10.0, 10.0), BLUE);
}

#[test]
fn an_icon_takes_the_colour_of_its_text_unless_it_sets_its_own() {
    let text = |color| json!({"Type": "Text", "Source": ":a:", "Color": color, "FontSize": 20});
    let template = json!({"SizeMM": [20, 30], "Mode": "Column", "Children": [text("red"), text("blue")]});
    let image = shown(&with_art(template.clone(), &format!(r#"<path {SQUARE} fill="currentColor"/>"#)));
    assert!(extent(&image, is_red)[3] <= extent(&image, is_blue)[1]);
    let image = shown(&with_art(template, &format!(r#"<path {SQUARE} color="lime" fill="currentColor"/>"#)));
    assert!(image.pixels().any(|pixel| pixel.0 == LIME) && !image.pixels().any(|pixel| is_red(pixel.0)));

    let inside = r#"<defs><rect id="pip" width="4" height="4" fill="currentColor"/></defs>
        <text id="title" x="5" y="15" font-size="8" fill="red">Old</text>"#;
    let [left, _, right, _] = extent(&card(inside, "card_bbox,title\n1,:pip:\n"), is_red);
    assert!((right - left - 8.0).abs() <= 0.5, "{left} to {right}");
}

/// How many millimetres of black the row of pixels at `y_mm` holds.
fn ink_across(image: &RgbaImage, y_mm: f64) -> f64 {
    (0..image.width()).map(|x| f64::from(255 - image.get_pixel(x, (y_mm * 4.0) as u32).0[0]) / 255.0 / 4.0).sum()
}

#[test]
fn a_stroke_that_does_not_scale_has_its_own_width_on_the_card() {
    let hairline = "stroke-width:1px;vector-effect:non-scaling-stroke;-inkscape-stroke:hairline";
    for (style, expected_mm) in
        [(hairline, 25.4 / 288.0), ("stroke-width:4;vector-effect:non-scaling-stroke", 25.4 / 24.0)]
    {
        let line = format!(r#"<path id="line" d="M1 0V4" style="stroke:#000;{style}"/>"#);
        let scaled = format!(r#"<g transform="scale(10 5)">{line}</g>"#);
        let cloned = format!(r##"<defs>{line}</defs><use href="#line" transform="scale(10 5)"/>"##);
        let masked = format!(
            r#"<mask id="k"><path {SQUARE} fill="white"/></mask>
            <g mask="url(#k)"><path {SQUARE} fill="white"/><g transform="scale(5)">{line}</g></g>"#
        );
        for project in [as_art(&scaled), as_art(&cloned), as_template(&scaled), as_template(&masked)] {
            let found = ink_across(&shown(&project), 10.0);
            assert!((found / expected_mm - 1.0).abs() < 0.1, "{style}: {found} mm");
        }
    }
}

fn pixel_art(attribute: &str) -> Project {
    let two = RgbaImage::from_fn(2, 2, |x, _| Rgba(if x == 0 { RED } else { BLUE }));
    as_art(&format!(r#"<image width="20" height="20" {attribute} href="{}"/>"#, data_url(&two, None)))
}

fn multiplied(more: Value) -> Project {
    let mut image = json!({"Type": "Image", "Source": "a"});
    image.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let template = json!({"SizeMM": [20, 10], "Background": "yellow", "Pdf": {"Paper": "Card"}, "Children": [image]});
    with_art(template, r#"<path d="M-9 0h40v20H-9z" fill="magenta" style="mix-blend-mode:multiply"/>"#)
}

fn in_pattern() -> Project {
    let profile = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    let url = data_url(&RgbaImage::from_pixel(4, 4, Rgba([234, 51, 35, 255])), Some(profile));
    as_art(&format!(
        r#"<pattern id="p" width="1" height="1"><image width="20" height="20" href="{url}"/></pattern>
        <path {SQUARE} fill="url(#p)"/>"#
    ))
}

fn assert_images_are_drawn(paint: fn(&Project) -> RgbaImage) {
    for attribute in [
        r#"style="image-rendering:pixelated""#,
        r#"image-rendering="crisp-edges""#,
        r#"image-rendering="optimizeSpeed""#,
    ] {
        let image = paint(&pixel_art(attribute));
        assert_eq!([color_at(&image, 9.2, 10.0), color_at(&image, 10.6, 10.0)], [RED, BLUE], "{attribute}");
    }
    let tiles: String =
        (0..7).map(|n| format!(r#"<rect x="{}" width="2.9" height="20"/>"#, f64::from(n) * 2.9)).collect();
    let image = paint(&as_art(&format!(r#"<g fill="red" shape-rendering="crispEdges">{tiles}</g>"#)));
    assert!((1..79).all(|x| image.get_pixel(x, 40).0 == RED), "there are seams");
    for (more, expected) in [
        (json!({}), [255, 0, 0]),
        (json!({"Fit": "Cover"}), [255, 0, 0]),
        (json!({"Fit": "Cover", "CornerRadius": 2, "Opacity": 0.5}), [255, 127, 0]),
    ] {
        assert_color(color_at(&paint(&multiplied(more.clone())), 10.0, 5.0), expected, &more.to_string());
    }
    // That red of Display P3 is the reddest of sRGB.
    let [r, g, b, _] = color_at(&paint(&in_pattern()), 10.0, 10.0);
    assert!(r > 252 && g < 8 && b < 8, "{r} {g} {b}");
}

#[test]
fn pixel_art_blends_and_profiles_in_patterns_are_drawn() {
    assert_images_are_drawn(shown);
}

#[test_with::executable(pdftoppm)]
#[test]
fn pixel_art_blends_and_profiles_in_patterns_are_printed() {
    assert_images_are_drawn(printed);
}

#[test]
fn a_text_is_as_wide_as_its_length() {
    for adjust in ["spacing", "spacingAndGlyphs"] {
        for (place, words) in [(r#"x="10""#, "HHHHHHHHHHHHHHH"), (r#"x="30" text-anchor="middle""#, "HHHHHHHHHH")] {
            let text = format!(
                r#"<text id="title" {place} y="15" font-size="4" fill="red" textLength="40" lengthAdjust="{adjust}"><tspan>{words}</tspan></text>"#
            );
            for csv in [format!("card_bbox,title\n1,{words}\n"), "card_bbox,_note\n1,x\n".to_owned()] {
                let [left, _, right, _] = extent(&card(&text, &csv), |[_, g, ..]| g < 200);
                assert!(
                    (10.0..=10.75).contains(&left) && (49.25..=50.0).contains(&right),
                    "{text} {csv}: {left} {right}"
                );
            }
        }
    }
}

#[test]
fn a_style_changes_the_case_of_fixed_text() {
    let text = |style, words| as_art(&format!(r#"<text y="9" font-size="8" style="{style}">{words}</text>"#));
    assert!(shown(&text("text-transform:uppercase", "orc")) == shown(&text("", "ORC")));
}

#[test]
fn variables_that_grow_without_end_are_refused() {
    let doubling: String = (0..15).map(|n| format!("--v{n}:{};", format!("var(--v{})", n + 1).repeat(10))).collect();
    let inside = format!(r#"<path {SQUARE} style="{doubling}--v15:red;fill:var(--v0)"/>"#);
    assert_eq!(codes(&check(&as_art(&inside))), ["LIMIT_EXCEEDED"]);
}
