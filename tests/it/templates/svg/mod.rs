//! SVG templates with PnPInk datasets.

mod art;
mod effects;
mod faults;
mod pages;
mod root;
mod sheet;
mod showing;
mod styles;
mod text;
mod unsupported;

use super::*;

/// A page in mm. On it lie a card of 60 x 40 with `inside` in it, and a library: `red` and `blue` are 10 x 10, `wide`
/// is red and 20 x 10, and `half` is 20 x 10 with a red left half and a blue right one.
fn drawing(inside: &str) -> String {
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
    xmlns:xlink="http://www.w3.org/1999/xlink" width="210mm" height="297mm" viewBox="0 0 210 297">
  <defs><rect id="frame" x="5" y="5" width="50" height="20"/></defs>
  <g inkscape:groupmode="layer" style="display:none">
    <rect id="red" x="200" width="10" height="10" fill="red"/>
    <g transform="scale(2)"><rect id="blue" x="-50" width="5" height="5" fill="blue"/></g>
    <rect id="wide" width="20" height="10" fill="red"/>
    <g id="half"><rect width="10" height="10" fill="red"/><rect x="10" width="10" height="10" fill="blue"/></g>
  </g>
  <g inkscape:groupmode="layer" transform="translate(30 0)">
    <rect x="70" y="50" width="60" height="40" fill="green"/>
    <g transform="translate(70 50)">
      <g><rect id="card_bbox" inkscape:label="Outline" width="60" height="40" fill="none"><title>Edge</title></rect></g>
      {inside}
    </g>
    <g transform="translate(0 200)"><rect id="rear" width="30" height="20" fill="blue"/><rect id="crest" width="10" height="10"/></g>
  </g>
</svg>"##
    )
}

const ART: &str = r#"<rect id="art" x="10" y="10" width="40" height="20" fill="lime"/>"#;
const TITLE: &str = r#"<text id="title" x="5" y="15" font-size="4.23333">Old</text>"#;
const LIME: [u8; 4] = [0, 255, 0, 255];

fn stencil(inside: &str, csv: &str) -> Project {
    let files =
        [("cards.svg", drawing(inside)), ("cards.csv", csv.to_owned()), ("art/fire.svg", RED_SQUARE.to_owned())];
    support::project(files)
}

fn card(inside: &str, csv: &str) -> RgbaImage {
    let shown = preview_of(&stencil(inside, csv), 1);
    assert!(shown.warnings.is_empty(), "{}", shown.warnings);
    decode(&shown.png)
}

fn is_blue([r, g, b, _]: [u8; 4]) -> bool {
    is_red([b, g, r, 255])
}

fn manifest(rendered: &Rendered) -> Value {
    serde_json::from_slice::<Value>(&rendered.files["items.json"]).unwrap()["items"].take()
}

#[track_caller]
fn assert_near(found: [f64; 4], expected: [f64; 4]) {
    assert!(
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= 0.25),
        "{found:?} is not {expected:?}"
    );
}
