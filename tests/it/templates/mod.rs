//! The template language, through the build.

mod arithmetic;
mod art;
mod cards;
mod diagnostics;
mod editions;
mod examples;
mod figures;
mod flow;
mod glossary;
mod images;
mod reference;
mod references;
mod root;
mod runaway;
mod structure;
mod svg;
mod tables;
mod text;
mod typography;

use deckpress::{Diagnostic, Diagnostics, Options, OutputKind, Pick, Preview, Project};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::support::{self, Rendered, folder, poppler, tool, with_build};

/// One pixel is a quarter of a millimetre.
const DPI: f64 = 101.6;
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const RED_SQUARE: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9H0z" fill="red"/></svg>"#;

fn deck(template: &Value, files: &[(&str, &[u8])]) -> Project {
    let text = template.to_string();
    support::project(files.iter().copied().chain([("cards.deck.json", text.as_bytes())]))
}

fn with_sheet(mut template: Value, csv: &str) -> Project {
    template["SheetFile"] = json!("cards.csv");
    deck(&template, &[("cards.csv", csv.as_bytes()), ("fire.svg", RED_SQUARE.as_bytes())])
}

fn options(outputs: &[OutputKind]) -> Options {
    Options { outputs: outputs.to_vec(), dpi: Some(DPI), ..Options::default() }
}

fn pngs(project: &Project) -> Rendered {
    support::render(project, &options(&[OutputKind::Png])).unwrap()
}

fn png_names(rendered: &Rendered) -> Vec<&str> {
    rendered.files.keys().map(String::as_str).filter(|path| path.ends_with(".png")).collect()
}

fn preview_of(project: &Project, item: usize) -> Preview {
    let pick = Pick { item: Some(item.to_string()), ..Pick::default() };
    with_build(project, &options(&[]), |build| build.preview(&pick)).unwrap()
}

fn preview(template: Value) -> Preview {
    preview_of(&deck(&template, &[("fire.svg", RED_SQUARE.as_bytes())]), 1)
}

fn check(project: &Project) -> Diagnostics {
    with_build(project, &options(&[OutputKind::Png]), |build| build.check(&Default::default(), None))
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code.as_str()).collect()
}

/// The only diagnostic of a project.
fn only(project: &Project) -> Diagnostic {
    let all = check(project);
    assert_eq!(all.len(), 1, "{all}");
    all[0].clone()
}

fn decode(png: &[u8]) -> RgbaImage {
    image::load_from_memory(png).unwrap().into_rgba8()
}

fn color_at(image: &RgbaImage, x_mm: f64, y_mm: f64) -> [u8; 4] {
    image.get_pixel((x_mm * 4.0) as u32, (y_mm * 4.0) as u32).0
}

/// Left, top, right and bottom in mm of the pixels that `wanted` picks.
fn extent(image: &RgbaImage, wanted: impl Fn([u8; 4]) -> bool) -> [f64; 4] {
    let places: Vec<_> =
        image.enumerate_pixels().filter(|(.., pixel)| wanted(pixel.0)).map(|(x, y, _)| (x, y)).collect();
    let (xs, ys) = (places.iter().map(|place| place.0), places.iter().map(|place| place.1));
    let edges = [xs.clone().min(), ys.clone().min(), xs.max().map(|x| x + 1), ys.max().map(|y| y + 1)];
    edges.map(|edge| f64::from(edge.expect("no such pixel")) / 4.0)
}

fn is_red([r, g, b, _]: [u8; 4]) -> bool {
    r > 200 && g < 128 && b < 128
}

/// Whether two projects draw the same cards. The expected one spells out what the other works out.
fn assert_same_cards(actual: &Project, expected: &Project) {
    let cards = |project| {
        let rendered = pngs(project);
        assert!(rendered.outcome.warnings.is_empty(), "{}", rendered.outcome.warnings);
        rendered.files.into_iter().filter(|(path, _)| path.ends_with(".png")).map(|(_, png)| png).collect::<Vec<_>>()
    };
    let (actual, expected) = (cards(actual), cards(expected));
    assert_eq!(actual.len(), expected.len());
    for (place, (actual, expected)) in actual.iter().zip(&expected).enumerate() {
        assert!(actual == expected, "card {} differs", place + 1);
    }
}

/// A deck whose cards each show one text, exactly as given.
fn showing(texts: &[&str]) -> Project {
    let cases: Vec<Value> = (texts.iter().zip(1..))
        .map(|(text, row)| json!({"Type": "Text", "Source": text, "RawText": true, "Condition": format!("{{{{RowIndex}}}} = {row}")}))
        .collect();
    deck(&json!({"SizeMM": [63, 30], "Rows": vec![json!({"A": 1}); texts.len()], "Children": cases}), &[])
}

/// A deck of one text element, to compare with [`showing`].
fn one_text(source: &str, more: Value) -> Value {
    let mut template = json!({"SizeMM": [63, 30], "Children": [{"Type": "Text", "Source": source}]});
    template.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    template
}
