//! Drops, settings, and what is missing or unused while a project has an error.

use serde_json::{Value, json};

use super::{TEMPLATE, game};
use crate::data::book::{Tab, xlsx};
use crate::support::TestApp;

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9"/></svg>"#;
const WITH_ART: &str = r#"{"OutputDPI": 10, "SheetFile": "cards.csv", "Copies": "{{Count}}", "Children": [
    {"Type": "Image", "Source": "{{Art}}", "Height": 40}, {"Type": "Text", "Source": "{{Rules}}", "Y": 50}]}"#;
const SHEET: &str = "Name,Art,Rules,Count\nOld fox,fox,Pay :coin: or :ruby:,1\nEel,eel.svg,,1\n";

async fn with_art(sheet: &str) -> TestApp {
    let app = game(WITH_ART, sheet).await;
    for name in ["fox", "coin", "old", "spare"] {
        app.put(&format!("/projects/game/files/art/{name}.svg")).body(SVG).await;
    }
    app
}

/// The unused paths, and the names that are missing.
async fn usage(app: &TestApp) -> (Value, Vec<String>) {
    let usage = app.get("/projects/game/usage").await.json();
    let name = |fault: &Value| fault["message"].as_str().unwrap().split(['"', ':']).nth(1).unwrap().to_owned();
    let mut missing: Vec<String> = usage["missing"].as_array().unwrap().iter().map(name).collect();
    missing.sort();
    (usage["unused"].clone(), missing)
}

async fn versions(app: &TestApp) -> usize {
    app.get("/projects/game/versions").await.json()["versions"].as_array().unwrap().len()
}

#[tokio::test]
async fn missing_and_unused_cover_icons_and_follow_changes_through_an_error() {
    let app = with_art(SHEET).await;
    let sound = (json!(["art/old.svg", "art/spare.svg"]), vec!["eel.svg".to_owned(), "ruby".to_owned()]);
    assert_eq!(usage(&app).await, sound);
    app.render_project("game", "").await;
    app.put("/projects/game/files/cards.deck.json").body(&WITH_ART[..WITH_ART.len() - 1]).await;
    assert_eq!(usage(&app).await, sound);

    app.put("/projects/game/files/art/ruby.svg").body(SVG).await;
    app.delete("/projects/game/files/art/fox.svg").await;
    app.put("/projects/game/files/cards.csv").body(format!("{SHEET}Bee,spare,,1\nAnt,ant.png,,1\n")).await;
    let (unused, missing) = usage(&app).await;
    assert_eq!((unused, missing), (json!(["art/old.svg"]), ["ant.png", "eel.svg", "fox"].map(String::from).into()));
}

#[tokio::test]
async fn art_that_a_project_names_is_not_unused_though_it_has_never_rendered() {
    let app = with_art("Name,Art,Rules,Count\nFox,fox,Pay :coin:,many\nEel,eel,,1\n").await;
    assert_eq!(usage(&app).await, (json!(["art/old.svg", "art/spare.svg"]), vec!["eel".to_owned()]));

    let twice = with_art("Name,Art,Rules,Count\nFox,fox,:coin:,1\n").await;
    twice.render_project("game", "").await;
    twice.put("/projects/game/files/copy/fox.svg").body(SVG).await;
    assert_eq!(usage(&twice).await.0, json!(["art/old.svg", "art/spare.svg"]));
}

#[tokio::test]
async fn a_font_is_listed_by_its_family() {
    let app = game(TEMPLATE, "Name,Rules\nFox,a\n").await;
    let font = include_bytes!("../../../examples/demo/fonts/NotoSerifDisplay-Bold.ttf");
    app.post("/projects/game/drop").form([("file", "a.ttf", &font[..]), ("file", "cut.ttf", &font[..99])]).await;
    assert_eq!(app.get("/projects/game/fonts").await.json(), json!({"a.ttf": ["Noto Serif Display"], "cut.ttf": []}));
}

#[tokio::test]
async fn a_drop_is_one_version_whatever_errors_there_are_and_replaces_nothing_unseen() {
    let app = game(TEMPLATE, "Name,Rules\nFox,a\n").await;
    let seen = app.get("/projects/game").await.header("etag").to_owned();
    app.put("/projects/game/files/cards.deck.json").body("{").await;
    let files = [("file", "cards.csv", "Name\nOwl\n"), ("file", "art/owl.svg", SVG), ("file", "art/owl.psd", "")];
    assert_eq!(app.post("/projects/game/drop").header("if-match", &seen).form(files).await.status, 412);
    assert_eq!(versions(&app).await, 2);
    assert_eq!(app.post("/projects/game/drop").form(files).await.status, 204);
    assert_eq!(versions(&app).await, 3);
    let project = app.get("/projects/game").await.json();
    assert_eq!((project["files"].as_array().unwrap().len(), &project["left_out"]), (3, &json!(["art/owl.psd"])));
    assert_eq!(app.post("/projects/nobody/drop").form(files).await.status, 404);
}

#[tokio::test]
async fn a_setting_holds_for_all_decks_at_once_unless_it_would_fail_the_render() {
    let app = game(TEMPLATE, "Name,Rules\nFox,a\n").await;
    app.put("/projects/game/files/tokens.deck.json").body(r#"{"Pdf": {"Margin": 5}}"#).await;
    let set =
        |margin: u32| app.post("/projects/game/setting").json(&json!({"pointer": "/Pdf/Margin", "value": margin}));
    assert_eq!(set(500).await.code(), "PDF_DOES_NOT_FIT");
    assert_eq!(versions(&app).await, 2);

    // An error that was there before is no reason to refuse.
    app.put("/projects/game/files/cards.csv").body("Name\nFox\n").await;
    assert_eq!(set(9).await.status, 204);
    assert_eq!(versions(&app).await, 4);
    for file in ["project.json", "tokens.deck.json"] {
        assert_eq!(app.get(&format!("/projects/game/files/{file}")).await.json(), json!({"Pdf": {"Margin": 9}}));
    }
    assert_eq!(app.get("/projects/game/files/cards.deck.json").await.text(), TEMPLATE);
}

#[tokio::test]
async fn the_tabs_are_listed_although_the_deck_names_one_that_is_gone() {
    let app = TestApp::start().await;
    let book = xlsx(&[Tab::new(0, "Read me", "Hello"), Tab::new(1, "Spells", "Name\nZap")]);
    let template = br#"{"SheetFile": "cards.xlsx", "SheetId": "Cards"}"#;
    app.put_project("game", [("cards.deck.json", &template[..]), ("cards.xlsx", &book)]).await;
    assert_eq!(app.get("/projects/game/tabs?deck=cards").await.json(), json!(["Read me", "Spells"]));
}

#[tokio::test]
async fn a_trial_names_the_errors_of_any_card_and_stores_nothing() {
    let app = game(TEMPLATE, "Name,Rules\nFox,red\nOwl,hoots\n").await;
    let template = TEMPLATE.replacen('{', r#"{"Background": "{{Rules}}","#, 1);
    let errors = app.post("/projects/game/trial").form([("file", "cards.deck.json", template)]).await.json();
    assert_eq!((errors.as_array().unwrap().len(), &errors[0]["cell"]), (1, &json!("B3")));
    assert_eq!(versions(&app).await, 1);
}
