//! What docs/type.md promises.

mod arcs;
mod clearance;
mod letters;
mod lines;

use super::*;

const RULES: &str = "When this enters, look at the top three cards of your deck. Put one into your hand and the others back \
    in any order. At dusk, each opponent who has no lantern discards a card, and you may move a traveller along a road.";

fn with(mut element: Value, more: Value) -> Value {
    element.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    element
}

/// A black text in the box from 5, 5 to 55, 35.
fn text(source: &str, more: Value) -> Value {
    with(json!({"Type": "Text", "Source": source, "X": 5, "Y": 5, "Width": 50, "Height": 30}), more)
}

fn card(children: &[Value]) -> Value {
    json!({"SizeMM": [60, 60], "Children": children})
}

/// A face that gives no warning.
fn shown(template: Value) -> Preview {
    let shown = preview(template.clone());
    assert!(shown.warnings.is_empty(), "{template}\n{}", shown.warnings);
    shown
}

fn image(children: &[Value]) -> RgbaImage {
    decode(&shown(card(children)).png)
}

/// The size of the first text.
fn size_pt(children: &[Value]) -> f64 {
    shown(card(children)).elements.iter().find_map(|element| element.font_size).unwrap()
}

fn is_ink([r, g, b, _]: [u8; 4]) -> bool {
    r.max(g).max(b) < 170
}

/// The middle of each dark pixel, in mm.
fn ink(image: &RgbaImage) -> Vec<(f64, f64)> {
    let dark = image.enumerate_pixels().filter(|(.., pixel)| is_ink(pixel.0));
    dark.map(|(x, y, _)| ((f64::from(x) + 0.5) / 4.0, (f64::from(y) + 0.5) / 4.0)).collect()
}

/// The least and the most of a measure of the ink.
fn range(image: &RgbaImage, measure: impl Fn(f64, f64) -> f64) -> (f64, f64) {
    let all = ink(image).into_iter().map(|(x, y)| measure(x, y));
    all.fold((f64::MAX, f64::MIN), |(least, most), one| (least.min(one), most.max(one)))
}

#[track_caller]
fn assert_near(is: f64, should: f64, within: f64) {
    assert!((is - should).abs() <= within, "{is} is not within {within} of {should}");
}

/// The lines that poppler reads in the PDF.
fn pdf_lines(template: Value) -> Vec<String> {
    let project = deck(&template, &[("fire.svg", RED_SQUARE.as_bytes())]);
    let rendered = support::render(&project, &options(&[OutputKind::Pdf])).unwrap();
    let text = String::from_utf8(poppler("pdftotext", &["-raw"], &rendered.files["print.pdf"])).unwrap();
    text.lines().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
}

#[test]
fn a_bad_value_is_an_error_at_its_pointer_or_cell() {
    for (key, bad) in [
        ("MinScaleX", "0"),
        ("MinScaleX", "80"),
        ("KeepClear", "-1"),
        ("Arc", "round"),
        ("Columns", "0"),
        ("Columns", "1000"),
        ("Features", "oldstyle"),
        ("Features", "liga=x"),
        ("SmallCaps", "some"),
        ("Outline", "-1 black"),
        ("Outline", "0.4 blak"),
        ("Color", "linear-gradient(red)"),
        ("Hyphenate", "de"),
        ("SmartQuotes", "curly"),
        ("Wrap", "Evn"),
    ] {
        let pointer = format!("/Children/0/{key}");
        let typed = only(&deck(&card(&[text("", json!({key: bad}))]), &[]));
        assert_eq!((typed.code.as_str(), typed.place.pointer.as_deref()), ("VALUE_INVALID", Some(&*pointer)), "{bad}");
        let from_cell = only(&with_sheet(card(&[text("", json!({key: "{{A}}"}))]), &format!("A\n{bad}")));
        assert_eq!((from_cell.is_error(), from_cell.place.cell.as_deref()), (true, Some("A2")), "{key} {bad}");
    }
}

#[test]
fn no_mixture_of_properties_and_odd_boxes_fails() {
    let all = json!({"MinScaleX": 0.1, "Wrap": "Even", "Hyphenate": true, "SmartQuotes": true, "SmallCaps": true,
        "Outline": "1 red", "Color": "radial-gradient(red, blue)", "Align": "Justify", "VAlign": "Middle", "KeepClear": 1});
    let sources =
        ["<hr>", " \n\n\"", "ß ǰ ı ŉ :fire:<ul><li>'a<hr><li><u>ﬁne</u></ul>\u{ad}", "\"12\" a\u{301}\u{ad}b"];
    let shapes =
        [json!({}), json!({"Columns": 100}), json!({"Arc": 0.001}), json!({"Arc": -900}), json!({"LineHeight": 0})];
    let boxes = [json!({}), json!({"Width": 0}), json!({"Height": 0}), json!({"LetterSpacing": -9})];
    for shape in shapes {
        let texts =
            sources.iter().flat_map(|source| boxes.iter().map(|size| with(text(source, all.clone()), size.clone())));
        let texts: Vec<Value> = texts.map(|text| with(text, shape.clone())).collect();
        let circle = json!({"Type": "Circle", "Clip": true, "Children": texts});
        let faults = check(&deck(&card(&[circle]), &[("fire.svg", RED_SQUARE.as_bytes())]));
        assert!(!faults.iter().any(Diagnostic::is_error), "{faults}");
    }
}
