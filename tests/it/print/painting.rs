//! A page that poppler paints looks like the PNG of the same face.

use deckpress::{Options, OutputKind};
use image::imageops::{FilterType, resize};
use serde_json::{Value, json};

use super::cards::{Game, only, with};
use super::reader::is_close;

const SIZE_PX: u32 = 240;

/// A face of 40 x 40 mm, at 6 pixels a millimetre, alone on its page.
pub fn square(children: Value) -> Value {
    json!({"SizeMM": [40, 40], "OutputDPI": 152.4, "Output": "face", "Pdf": {"Paper": "Card"}, "Children": children})
}

/// The two smooth edges differently, so they are compared as averages over a millimetre or so.
#[track_caller]
pub fn assert_matches_png(game: &Game) {
    let options = Options { outputs: vec![OutputKind::Png, OutputKind::Pdf], strict: true, ..Options::default() };
    let made = game.try_with(&options).unwrap_or_else(|faults| panic!("{faults}"));
    let pdf = made.pdf("print.pdf");
    let mut png = image::RgbaImage::from_pixel(SIZE_PX, SIZE_PX, [255; 4].into());
    image::imageops::overlay(&mut png, &made.image("cards/face.png").into_rgba8(), 0, 0);
    let png = image::DynamicImage::from(png).into_rgb8();
    let page = pdf.part(1, kurbo::Rect::new(0.0, 0.0, 40.0, 40.0), 12.0).pixels;
    let [png, page] = [png, page].map(|picture| resize(&picture, 40, 40, FilterType::Triangle));
    assert!(png.pixels().any(|pixel| pixel != png.get_pixel(0, 0)), "the face shows nothing");
    let differences: Vec<u8> = png.iter().zip(page.iter()).map(|(one, other)| one.abs_diff(*other)).collect();
    let mean = differences.iter().map(|&difference| f64::from(difference)).sum::<f64>() / differences.len() as f64;
    let worst = differences.into_iter().max().unwrap();
    assert!(mean < 2.0 && worst < 30, "they differ by {mean} on average, and by {worst} at worst");
}

fn drawing(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40">{body}</svg>"#)
}

fn svg(body: &str) -> Game {
    Game::of(square(json!([{"Type": "Image", "Source": "art.svg"}]))).file("art.svg", drawing(body))
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn fills_and_strokes() {
    assert_matches_png(&svg(r#"<path d="M2 2h16v16H2zM6 6h8v8H6z" fill-rule="evenodd" fill="teal"/>
        <path d="M22 16Q30 -8 38 16z" fill="gold" stroke="navy" stroke-width="2" stroke-linejoin="round" fill-opacity=".5"/>
        <path d="M4 25h32" stroke="red" stroke-width="3" stroke-dasharray="4 5" stroke-dashoffset="2" stroke-linecap="round"/>
        <path d="M4 36l8-5 8 5" fill="none" stroke="black" stroke-opacity=".4" stroke-width="3" stroke-linecap="square"/>"#));
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn gradients_with_alpha_hard_stops_and_a_focus() {
    assert_matches_png(&svg(
        r##"<linearGradient id="a" x2="1" y2="1"><stop stop-color="red"/><stop offset="1" stop-color="blue" stop-opacity="0"/></linearGradient>
        <linearGradient id="b"><stop offset=".2" stop-color="red"/><stop offset=".5" stop-color="gold"/>
          <stop offset=".5" stop-color="green"/><stop offset=".9" stop-color="black"/></linearGradient>
        <radialGradient id="c" fx=".3" fy=".3"><stop stop-color="white" stop-opacity=".6"/><stop offset="1" stop-color="purple" stop-opacity=".6"/></radialGradient>
        <rect y="8" width="40" height="4"/><rect width="20" height="20" fill="url(#a)"/>
        <rect x="20" width="20" height="20" fill="url(#c)"/><rect y="22" width="40" height="6" fill="url(#b)"/>
        <path d="M2 32L38 36" stroke="url(#a)" stroke-width="4"/>"##,
    ));
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn layers_clips_and_blend_modes() {
    assert_matches_png(&svg(
        r##"<clipPath id="c"><circle cx="30" cy="10" r="8"/></clipPath><rect y="20" width="40" height="14" fill="#e84"/>
        <g opacity=".5"><rect width="12" height="12" fill="red"/><rect x="6" y="6" width="12" height="12" fill="blue"/></g>
        <g clip-path="url(#c)"><rect x="20" width="12" height="20" fill="green" transform="rotate(10 30 10)"/></g>
        <rect x="2" y="24" width="10" height="8" fill="#48c" style="mix-blend-mode:multiply"/>
        <rect x="15" y="24" width="10" height="8" fill="#48c" style="mix-blend-mode:screen"/>
        <rect x="28" y="24" width="10" height="8" fill="#48c" style="mix-blend-mode:difference"/>"##,
    ));
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_blend_reaches_the_card_but_stops_at_a_clip_or_an_isolated_group() {
    const BLUE: &str = r##"<rect x="5" y="5" width="30" height="30" fill="#48c" style="mix-blend-mode:multiply"/>"##;
    let over_orange = |group: &str| {
        svg(&format!(
            r##"<clipPath id="c"><circle cx="20" cy="20" r="14"/></clipPath><rect width="40" height="40" fill="#e84"/>
            <g {group}>{BLUE}</g>"##
        ))
    };
    let on_orange = with(square(json!([{"Type": "Image", "Source": "art.svg"}])), json!({"Background": "#e84"}));
    let (blue, product) = ([0x44, 0x88, 0xcc], [63, 73, 54]);
    for (game, expected) in [
        (over_orange(""), product),
        (over_orange(r#"clip-path="url(#c)""#), blue),
        (over_orange(r#"style="isolation:isolate""#), blue),
        (Game::of(on_orange).file("art.svg", drawing(BLUE)), product),
    ] {
        let pdf = game.pdf();
        let found = pdf.page(1).at((20.0, 20.0));
        assert!(is_close(found, expected, 2), "{found:?} is not {expected:?}");
        assert_matches_png(&game);
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_fill_with_no_area_paints_nothing() {
    let lines = svg(r#"<path d="M2 10h36M2 20l18 9l18 9" stroke="white" stroke-width="2" stroke-dasharray="4 6"/>"#);
    let bar = |radius| json!({"Type": "Rectangle", "X": 9, "Width": 0, "CornerRadius": radius, "FillColor": "black"});
    for game in [lines, Game::of(square(json!([bar(0), bar(2)])))] {
        let pdf = game.pdf();
        assert!(pdf.page_at(1, 12.0).is_blank());
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_line_of_no_length_has_its_caps_and_dashes_may_start_early() {
    assert_matches_png(&svg(r#"<path d="M10 8zM20 8h0" stroke="red" stroke-width="6" stroke-linecap="round"/>
        <path d="M10 20zM20 20h0" stroke="red" stroke-width="6" stroke-linecap="square"/>
        <path d="M2 32h36" stroke="blue" stroke-width="6" stroke-dasharray="4 6 1" stroke-dashoffset="-27"/>"#));
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn filters_and_shadows() {
    assert_matches_png(&svg(
        r##"<filter id="f"><feGaussianBlur stdDeviation="1"/></filter><circle cx="20" cy="20" r="12" fill="crimson" filter="url(#f)"/>"##,
    ));
    let card =
        json!([{"Type": "Rectangle", "Margin": 8, "FillColor": "gold", "Shadow": "2 2 2 black", "Rotation": 15}]);
    assert_matches_png(&Game::of(square(card)));
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_shaped_piece_is_cut_to_its_outline() {
    assert_matches_png(&Game::of(with(square(json!([])), json!({"Shape": "Hex", "Background": "navy"}))));
}

fn alphabet_with_one_icon() -> Game {
    let rows: Vec<Value> = ('a'..='z').map(|letter| json!({"Name": format!("{letter} :gem: fin")})).collect();
    let children = json!([
        {"Type": "Rectangle", "FillColor": "linear-gradient(red, transparent)", "Opacity": 0.5},
        {"Type": "Text", "Source": "{{Name}}"},
    ]);
    let gem = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>"#;
    Game::of(json!({"Rows": rows, "Children": children})).file("gem.svg", gem)
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let game = alphabet_with_one_icon();
    let [one, many] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| game.try_with(&only(OutputKind::Pdf)).unwrap())
    });
    assert!(one.file("print.pdf") == many.file("print.pdf"));
}

#[test_with::executable(qpdf)]
#[test]
fn an_icon_on_every_card_is_stored_once() {
    let pdf = alphabet_with_one_icon().pdf();
    // Beside the layers, which are groups, the only form is the icon.
    assert_eq!(pdf.objects("/Subtype", "/Form").iter().filter(|form| form["/Group"].is_null()).count(), 1);
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_very_short_fade_still_fills_its_whole_shape() {
    let stops = r#"<stop stop-color="red"/><stop offset="1" stop-color="blue" stop-opacity=".5"/>"#;
    for (kind, geometry) in [("linear", r#"x1="20" x2="20.001""#), ("radial", r#"cx="9" cy="9" r=".001""#)] {
        assert_matches_png(&svg(&format!(
            r#"<{kind}Gradient id="g" gradientUnits="userSpaceOnUse" {geometry}>{stops}</{kind}Gradient>
            <rect width="40" height="36" fill="url(#g)"/>"#
        )));
    }
}
