//! The examples of the manual: each gives the picture from docs/reference that is printed below it, in PNG and in PDF.
//!
//! `RENEW=1 cargo test --test it templates::reference` writes the pictures anew. Look at them before committing.

use std::path::Path;

use image::imageops::{FilterType, resize};
use rayon::prelude::*;

use super::*;

const PICTURE_DPI: f64 = 150.0;

/// Each JSON block of a page, with the picture that follows it.
fn examples(page: &str) -> Vec<(&str, Option<&str>)> {
    let blocks = page.split("```json\n").skip(1).map(|rest| rest.split_once("```").unwrap());
    let picture = |after: &'_ str| after.trim_start().starts_with("![");
    blocks.map(|(json, after)| (json, picture(after).then(|| after.split(['(', ')']).nth(1).unwrap()))).collect()
}

/// The examples that have a picture, from every page of the manual.
fn pictured() -> Vec<(String, String)> {
    let pages = folder("docs").into_iter().filter(|(path, _)| path.ends_with(".md"));
    let of_page = |(_, bytes): (String, Vec<u8>)| {
        let page = String::from_utf8(bytes).unwrap();
        let own = |(json, picture): (&str, Option<&str>)| {
            Some((json.to_owned(), picture.filter(|path| path.starts_with("reference/"))?.to_owned()))
        };
        examples(&page).into_iter().filter_map(own).collect::<Vec<_>>()
    };
    pages.flat_map(of_page).collect()
}

fn on_white(mut image: RgbaImage) -> RgbaImage {
    for image::Rgba([r, g, b, a]) in image.pixels_mut() {
        for channel in [r, g, b] {
            *channel = 255 - ((255 - u32::from(*channel)) * u32::from(*a) / 255) as u8;
        }
        *a = 255;
    }
    image
}

fn largest_difference(a: &RgbaImage, b: &RgbaImage) -> u8 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

fn render_example(json: &str, dpi: f64, output: OutputKind) -> Rendered {
    let mut files = folder("docs/reference");
    files.retain(|(path, _)| !path.ends_with(".png"));
    files.push(("cards.deck.json".into(), json.into()));
    files.push(("project.json".into(), br#"{"Pdf": {"Paper": "Card", "Bleed": 0}}"#.into()));
    let options = Options { dpi: Some(dpi), strict: true, decks: vec!["cards".into()], ..options(&[output]) };
    support::render(&support::project(files), &options).unwrap_or_else(|faults| panic!("{json}\n{faults}"))
}

fn first_png(rendered: &Rendered) -> &[u8] {
    let front = png_names(rendered).into_iter().find(|path| !path.contains("/backs/"));
    &rendered.files[front.unwrap()]
}

#[test]
fn each_element_looks_as_its_picture_shows() {
    let all = pictured();
    assert!(all.len() > 20);
    all.par_iter().for_each(|(json, picture)| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(picture);
        let rendered = render_example(json, PICTURE_DPI, OutputKind::Png);
        if std::env::var_os("RENEW").is_some() {
            decode(first_png(&rendered)).save(&path).unwrap();
        }
        let difference = largest_difference(&decode(first_png(&rendered)), &decode(&std::fs::read(&path).unwrap()));
        // Processors round a little differently.
        assert!(difference <= 4, "{} differs by {difference}", path.display());
    });
}

#[test_with::executable(pdftoppm)]
#[test]
fn the_pdf_of_each_element_matches_its_picture() {
    for (json, picture) in pictured() {
        let expected =
            on_white(decode(&std::fs::read(format!("{}/docs/{picture}", env!("CARGO_MANIFEST_DIR"))).unwrap()));
        let (width, height) = (expected.width(), expected.height());
        let pdf = render_example(&json, 300.0, OutputKind::Pdf);
        let size = [width * 2, height * 2].map(|side| side.to_string());
        let arguments = ["-png", "-singlefile", "-scale-to-x", &size[0], "-scale-to-y", &size[1]];
        // Each edition has its own, and the picture is of the first.
        let (_, first) = pdf.files.iter().find(|(path, _)| path.ends_with("print.pdf")).unwrap();
        let page = poppler("pdftoppm", &arguments, first);
        // In cells of about a millimetre, because two painters smooth edges differently.
        let coarse = |image: &RgbaImage| resize(image, width / 6, height / 6, FilterType::Triangle);
        let difference = largest_difference(&coarse(&decode(&page)), &coarse(&expected));
        assert!(difference <= 36, "the PDF of {picture:?} differs by {difference}");
    }
}

#[test]
fn the_examples_of_the_templates_page_write_the_files_that_it_names() {
    let all = examples(include_str!("../../../docs/templates.md"));
    assert_eq!(png_names(&render_example(all[0].0, 30.0, OutputKind::Png)), ["cards/imp-x2.png"]);
    assert_eq!(
        png_names(&render_example(all[1].0, 30.0, OutputKind::Png)),
        ["deutsch/cards/image1.png", "english/cards/image1.png"]
    );
}

#[test]
fn the_schema_for_editors_takes_every_example_and_refuses_slips() {
    let schema = jsonschema::validator_for(&deckpress::template_schema()).unwrap();
    let unpictured = examples(include_str!("../../../docs/templates.md")).into_iter().map(|(json, _)| json.to_owned());
    let in_docs =
        pictured().into_iter().map(|(json, _)| json).chain(unpictured).map(|json| (json.clone(), json.into()));
    let decks = folder("examples").into_iter().filter(|(path, _)| path.ends_with(".deck.json"));
    for (name, bytes) in in_docs.chain(decks) {
        let template = deckpress::parse_json(&bytes, "example").unwrap();
        schema.validate(&template).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
    assert!(!schema.is_valid(&json!({"SizeMN": [1, 2]})));
    assert!(!schema.is_valid(&json!({"Children": [{"Type": "Text", "Align": "Sideways"}]})));
}
