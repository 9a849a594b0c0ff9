//! Letters that something is painted over.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgba};

use super::*;

const HIDDEN: [&str; 1] = ["TEXT_HIDDEN"];
const CLEAR: [&str; 0] = [];

/// For a face of 60 x 20 mm, at 10 pixels a millimetre.
fn bitmap(format: ImageFormat, alpha_at_mm: impl Fn(u32, u32) -> u8) -> Vec<u8> {
    let image = DynamicImage::from(RgbaImage::from_fn(600, 200, |x, y| Rgba([0, 128, 0, alpha_at_mm(x / 10, y / 10)])));
    let image = if format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image };
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="60mm" height="20mm" viewBox="0 0 60 20">{body}</svg>"#)
}

/// The words lie between 5 and 50 mm across, and between 6 and 9 mm down.
fn beneath(cover: &Value) -> Diagnostics {
    let is_in_window = |x, y| (3..57).contains(&x) && (3..17).contains(&y);
    let files = [
        ("solid.png", bitmap(ImageFormat::Png, |_, _| 255)),
        ("photo.jpg", bitmap(ImageFormat::Jpeg, |_, _| 255)),
        ("veil.png", bitmap(ImageFormat::Png, |_, _| 80)),
        ("frame.png", bitmap(ImageFormat::Png, |x, y| if is_in_window(x, y) { 0 } else { 255 })),
        ("narrow.png", bitmap(ImageFormat::Png, |x, y| if is_in_window(x, y) && x < 30 { 0 } else { 255 })),
        ("disc.svg", svg(r#"<circle cx="30" cy="8" r="6"/>"#).into()),
        ("ring.svg", svg(r#"<path d="M0 0h60v20H0zM3 3h54v14H3z" fill-rule="evenodd"/>"#).into()),
        ("soot.svg", svg(r#"<path d="M0 0h60v20H0z" style="mix-blend-mode:multiply"/>"#).into()),
        ("glare.svg", svg(r#"<path d="M0 0h60v20H0z" fill="white" style="mix-blend-mode:screen"/>"#).into()),
        ("grain.svg", svg(r#"<path d="M0 0h60v20H0z" fill="tan" style="mix-blend-mode:multiply"/>"#).into()),
    ];
    let text = json!({"Type": "Text", "Source": "Destroy it and draw two", "X": 5, "Y": 5});
    let files = files.each_ref().map(|(name, bytes)| (*name, bytes.as_slice()));
    check(&deck(&json!({"SizeMM": [60, 20], "Children": [text, cover]}), &files))
}

fn image(source: &str) -> Value {
    json!({"Type": "Image", "Source": source})
}

#[test]
fn whatever_is_painted_over_a_letter_hides_it() {
    let glass = json!({"Type": "Rectangle", "FillColor": "red", "Opacity": 0.7});
    for cover in [
        image("solid"),
        image("photo"),
        image("narrow"),
        image("disc"),
        image("soot"),
        image("glare"),
        json!({"Type": "Image", "Source": "photo", "Mask": "disc"}),
        json!({"Type": "Image", "Source": "solid", "TintColor": "red", "CornerRadius": 4, "Rotation": 10}),
        json!({"Type": "Rectangle", "FillColor": "red", "FillOpacity": 0.95}),
        json!({"Type": "Rectangle", "FillColor": "linear-gradient(to right, transparent, red 50%)"}),
        json!({"Type": "Rectangle", "Stroke": 9}),
        json!({"Type": "Rectangle", "FillColor": "red", "X": 10, "Y": 6, "Width": 30, "Height": 5, "Rotation": 45}),
        json!({"Children": [glass, glass]}),
    ] {
        let found = beneath(&cover);
        assert_eq!(codes(&found), HIDDEN, "{cover}");
        assert_eq!(found[0].place.pointer.as_deref(), Some("/Children/0/Source"));
    }
}

#[test]
fn a_window_a_veil_or_a_thin_line_hides_nothing() {
    let red = json!({"Type": "Rectangle", "FillColor": "red"});
    for cover in [
        image("frame"),
        image("veil"),
        image("ring"),
        image("grain"),
        json!({"Type": "Image", "Source": "photo", "Mask": "ring"}),
        json!({"Type": "Image", "Source": "photo", "Opacity": 0.3}),
        json!({"Opacity": 0.7, "Children": [red, red]}),
        json!({"Type": "Rectangle", "FillColor": "linear-gradient(transparent, red)"}),
        json!({"Type": "Rectangle", "OuterColor": "red", "CornerRadius": 3, "Stroke": 1}),
        json!({"Type": "Line", "Y": 7, "Height": 1}),
        // Its box reaches the letters, but its round corner does not.
        json!({"Type": "Circle", "FillColor": "red", "X": 44, "Y": 6, "Width": 40}),
    ] {
        assert_eq!(codes(&beneath(&cover)), CLEAR, "{cover}");
    }
}

#[test]
fn only_the_card_whose_words_reach_the_cover_is_named() {
    let cover = json!({"Type": "Circle", "X": 40, "Y": 2, "Width": 12, "FillColor": "red"});
    let children = json!([{"Type": "Text", "Source": "{{A}}", "X": 5, "Y": 5}, cover]);
    let warning = only(&with_sheet(json!({"Children": children}), "A\nImp\nA name that runs on and on"));
    assert_eq!((warning.code.as_str(), warning.place.cell.as_deref()), ("TEXT_HIDDEN", Some("A3")));
}

#[test]
fn a_watermark_is_told_by_what_it_lies_on() {
    for (root, panel, ink, is_hidden) in [
        ("white", "none", "#eee", false),
        ("white", "none", "#444", true),
        ("white", "none", "white", true),
        ("#111", "ivory", "black", true),
        ("#111", "ivory", "#222", true),
        ("#111", "ivory", "#eed", false),
        ("#111", "none", "#222", false),
        ("#111", "none", "black", true),
    ] {
        let children = json!([
            {"Type": "Rectangle", "FillColor": panel},
            {"Type": "Text", "Source": "Draft", "Color": ink},
            {"Type": "Rectangle", "FillColor": "red"},
        ]);
        let found = check(&deck(&json!({"Background": root, "Children": children}), &[]));
        assert_eq!(codes(&found), &HIDDEN[..usize::from(is_hidden)], "{ink} on {panel} on {root}");
    }
}

#[test]
fn a_drawing_hides_its_own_texts_however_they_are_painted() {
    let warnings = |look: &str, later: &str| {
        let drawing = svg(&format!(
            r#"<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>
            <filter id="f"><feDropShadow dx="0.2" dy="0.2" stdDeviation="0.2"/></filter>
            <g id="card"><rect id="edge" width="60" height="20" fill="ivory"/>
            <text id="title" x="5" y="9" font-family="Lato" font-size="5" {look}>Title</text>{later}</g>"#
        ));
        let files = [("cards.svg", drawing.as_bytes()), ("cards.csv", b"edge,title\n,Destroy it and draw")];
        check(&deck(&json!({"SvgFile": "cards.svg", "SheetFile": "cards.csv"}), &files))
    };
    for look in ["", r#"fill="url(#g)""#, r#"stroke="black" stroke-width="1""#, r#"filter="url(#f)""#] {
        assert_eq!(codes(&warnings(look, r#"<circle cx="30" cy="8" r="5"/>"#)), HIDDEN, "{look}");
        let frame = r#"<rect width="60" height="20" fill="none" stroke="black" stroke-width="3"/>"#;
        assert_eq!(codes(&warnings(look, frame)), CLEAR, "{look}");
    }
}

#[test]
fn an_inline_icon_is_hidden_as_a_letter_is() {
    let gem = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9H0z"/></svg>"#;
    let icons = json!({"Type": "Text", "Source": ":gem::gem:", "X": 6, "Y": 6});
    let under = |later: Value| deck(&json!({"Children": [icons, later]}), &[("gem.svg", gem.as_bytes())]);
    let bar = |x| json!({"Type": "Rectangle", "FillColor": "teal", "X": x, "Y": 5, "Width": 30, "Height": 10});
    let warning = only(&under(bar(10)));
    assert_eq!((warning.code.as_str(), warning.place.pointer.as_deref()), ("TEXT_HIDDEN", Some("/Children/0/Source")));
    assert_eq!(codes(&check(&under(bar(14)))), CLEAR);
    assert_eq!(codes(&check(&under(icons.clone()))), CLEAR);
}

#[test]
fn a_text_in_the_colour_of_its_ground_is_hidden_unless_something_shows_it() {
    let text = |key: &str, value: &str| json!({"Type": "Text", "Source": "Drake", "Margin": 6, key: value});
    let black = text("Color", "black");
    let panel = |color| json!({"Type": "Rectangle", "FillColor": color});
    for (children, is_hidden) in [
        (json!([black]), true),
        (json!([{"Border": "2 red"}, black]), true),
        (json!([panel("red"), text("Color", "red")]), true),
        (json!([panel("red"), black]), false),
        (json!([panel("linear-gradient(red, black)"), black]), false),
        (json!([text("Color", "#222")]), false),
        (json!([text("Color", "transparent")]), false),
        (json!([text("Shadow", "0.3 0.3 0.3 white")]), false),
        (json!([text("Source", "<outline=white>Drake</outline>")]), false),
        (json!([black, text("Color", "white")]), false),
    ] {
        let found = check(&deck(&json!({"Background": "black", "Children": children}), &[]));
        assert_eq!(codes(&found), &HIDDEN[..usize::from(is_hidden)], "{children}");
    }
}
