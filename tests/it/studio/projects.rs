//! Looking into a project.

use serde_json::json;

use super::{TEMPLATE, game};
use crate::support::TestApp;

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9"/></svg>"#;

#[tokio::test]
async fn a_file_is_unused_only_if_no_face_of_any_edition_shows_it() {
    let template = json!({
        "Rows": [{"Art": "fox", "Rules": "Pay :coin:"}, {"Art": "lost", "Rules": ""}],
        "Variants": {"plain": {"Back": "plain"}, "gilt": {"Back": "gilt"}},
        "Children": [{"Type": "Image", "Source": "{{Art}}"}, {"Type": "Text", "Source": "{{Rules}}", "Font": "Noto Serif Display"}],
        "Back": [{"Type": "Image", "Source": "[[Back]]"}],
    });
    let template = template.to_string();
    let images = ["art/fox.svg", "art/old.svg", "coin.svg", "plain.svg", "gilt.svg"].map(|path| (path, SVG.as_bytes()));
    let others: [(&str, &[u8]); 3] = [
        ("cards.deck.json", template.as_bytes()),
        ("serif.ttf", include_bytes!("../../../examples/demo/fonts/NotoSerifDisplay-Bold.ttf")),
        ("light.ttf", include_bytes!("../../../assets/fonts/Lato-Light.ttf")),
    ];
    let app = TestApp::start().await;
    app.put_project("game", images.into_iter().chain(others)).await;
    let usage = app.get("/projects/game/usage").await.json();
    assert_eq!(usage["unused"], json!(["art/old.svg", "light.ttf"]));
    assert_eq!(usage["missing"][0]["message"], "There is no image \"lost\".");
}

#[tokio::test]
async fn the_first_sheet_has_both_sides_and_counts_all_sheets() {
    // Nine poker cards fit on A4.
    let template = json!({"Copies": 10, "Outputs": ["png"], "Back": [{"Type": "Rectangle", "FillColor": "red"}]});
    let app = game(&template.to_string(), "").await;
    let sheet = app.get("/projects/game/first-sheet").await.json();
    assert_eq!((&sheet["sheets"], sheet["sides"].as_array().unwrap().len()), (&json!(2), 2));
}

#[tokio::test]
async fn the_overview_names_broken_decks_and_drawings_and_leaves_out_the_art() {
    let app = game(TEMPLATE, "Name,Rules\nFox,a\n").await;
    let files = [("cards.deck.json", "{"), ("Tiles.svg", SVG), ("tiles.csv", "a\n"), ("logo.svg", SVG)];
    for (path, text) in files {
        app.put(&format!("/projects/game/files/{path}")).body(text).await;
    }
    let overview = app.get("/projects/game/overview").await.json();
    let decks = json!([{"name": "cards", "file": "cards.deck.json"}, {"name": "Tiles", "file": "Tiles.svg"}]);
    assert_eq!((&overview["decks"], overview["files"].as_array().unwrap().len()), (&decks, 4));
}
