//! The pictures of an import, and those that come after it.

use super::super::harness::{Desk, assert_has};
use super::Import;

const LIME: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0H1V1H0" fill="lime"/></svg>"#;

/// Whether the lime picture fills a good part of a PNG of the render of `folder`.
fn shows_art(desk: &Desk, folder: &str, card: &str) -> bool {
    desk.ok(&format!("render {folder} --outputs png --dpi 25.4"));
    let path = desk.list(&format!("{folder}/out")).into_iter().find(|path| path.contains(card)).unwrap();
    let pixels = image::load_from_memory(&desk.read(&format!("{folder}/out/{path}"))).unwrap().to_rgb8();
    pixels.pixels().filter(|pixel| pixel.0 == [0, 255, 0]).count() > 300
}

#[test]
fn art_is_found_beside_the_folder_of_the_sheet_however_a_cell_leads_to_it() {
    for cell in ["art/owl.svg", "../art/owl.svg", "owl", "OWL.png", r"C:\Users\me\art\owl.svg", ""] {
        let sheet = format!("Name,Art,Rules\nOwl,{cell},Look at the top card.");
        let desk = Desk::with(&[("data/cards.csv", &sheet), ("art/owl.svg", LIME), ("art/holiday.svg", LIME)]);
        let import = Import::of(desk, "data/cards.csv");
        assert_has(&import.plan, &["Pictures: 1 found"]);
        assert_eq!(import.desk.list("game"), ["art/owl.svg", "cards.csv", "cards.deck.json"]);
        assert!(shows_art(&import.desk, "game", "owl"), "{cell}");
    }
}

#[test]
fn a_file_that_a_cell_names_is_sought_in_any_folder_beside_that_of_the_sheet() {
    let desk = Desk::with(&[("data/cards.csv", "Name,Art\nOwl,birds/owl.svg"), ("birds/owl.svg", LIME)]);
    assert!(Import::of(desk, "data/cards.csv").desk.path("game/birds/owl.svg").exists());
}

#[test]
fn a_sheet_inside_the_project_is_used_where_it_lies() {
    let desk = Desk::with(&[("data/cards.csv", "Name,Art,Rules\nOwl,art/owl.svg,Look."), ("art/owl.svg", LIME)]);
    desk.ok("new . --from data/cards.csv");
    assert_eq!(desk.list(""), ["art/owl.svg", "cards.deck.json", "data/cards.csv"]);
    assert!(shows_art(&desk, ".", "owl"));
}

#[test]
fn art_that_comes_after_the_import_appears_without_a_change_to_the_template() {
    let sheets = [
        "Name,Art,Rules\nSnow Owl,snow_owl,Look.\nFox,fox,Steal.",
        "Name,Image,Rules\nSnow Owl,images/snow_owl.png,Look.\nFox,images/fox.png,Steal.",
        "Name,Art,Rules\nSnow Owl,,Look.\nFox,,Steal.",
        "Name,Rules\nSnow Owl,Look.\nFox,Steal.",
        "Name\nSnow Owl\nFox",
    ];
    for sheet in sheets {
        let import = Import::csv(sheet);
        assert!(!shows_art(&import.desk, "game", "snow-owl"));
        import.desk.write("game/art/snow_owl.svg", LIME);
        assert!(shows_art(&import.desk, "game", "snow-owl"), "{sheet}");
        assert!(!shows_art(&import.desk, "game", "fox"));
    }
}

#[test]
fn missing_art_is_told_by_the_plan_and_by_the_render_with_its_cell() {
    for cell in ["owl", "owl.png", "../art/owl.png"] {
        let import = Import::csv(&format!("Name,Art,Rules\nOwl,{cell},Look."));
        assert_has(&import.plan, &["0 found, 1 missing: \"owl"]);
        assert_has(&import.desk.run("check game").err, &["IMAGE_MISSING", "B2"]);
    }
}

#[test]
fn a_column_of_backs_gives_backs() {
    let desk = Desk::with(&[("cards.csv", "Name,Rules,Back\nOwl,Look.,lime.svg"), ("lime.svg", LIME)]);
    let import = Import::of(desk, "cards.csv");
    assert!(shows_art(&import.desk, "game", "backs/"));
    assert!(!shows_art(&import.desk, "game", "cards/owl"));
}
