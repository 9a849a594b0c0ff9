//! Duplicating, renaming and removing a project's decks.

use serde_json::{Value, json};

use super::imports::rendered;
use super::{TEMPLATE, game};
use crate::support::TestApp;

const SHEET: &str = "Name,Rules\nFox,a\nOwl,b\n";
const ADVERT: &str = r#"{"SizeMM": [30, 40], "Children": [{"Type": "Card", "Deck": "Cards", /* kept */ "Id": "FOX"}]}"#;

async fn names(app: &TestApp) -> Value {
    app.get("/projects/game/decks").await.json()["decks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|deck| deck["name"].clone())
        .collect()
}

async fn uids(app: &TestApp) -> Vec<Value> {
    app.render_project("game", "").await;
    let items = app.get("/projects/game/latest/items.json").await.json();
    items["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|item| item["deck"] != "advert")
        .map(|item| item["uid"].clone())
        .collect()
}

#[tokio::test]
async fn a_renamed_deck_keeps_its_uids_and_the_cards_that_show_it_follow() {
    let app = game(TEMPLATE, "$id,Name,Rules\nFOX,Fox,a\nOWL,Owl,b\n").await;
    app.put("/projects/game/files/advert.deck.json").body(ADVERT).await;
    let before = uids(&app).await;
    assert_eq!(app.post("/projects/game/decks/cards/rename").json(&json!({"name": "Wild Tiere"})).await.status, 204);
    assert_eq!(names(&app).await, json!(["Wild Tiere", "advert"]));
    assert_eq!(uids(&app).await, before);
    assert_eq!(app.get("/projects/game/files/advert.deck.json").await.text(), ADVERT.replace("Cards", "Wild Tiere"));
    assert_eq!(app.post("/projects/game/decks/cards/rename").json(&json!({"name": "b"})).await.code(), "DECK_UNKNOWN");
}

#[tokio::test]
async fn a_deck_that_another_shows_is_not_removed() {
    let app = game(TEMPLATE, "$id,Name,Rules\nFOX,Fox,a\n").await;
    app.put("/projects/game/files/advert.deck.json").body(ADVERT).await;
    assert_eq!(app.delete("/projects/game/decks/cards").await.status, 422);
    for deck in ["advert", "cards"] {
        assert_eq!(app.delete(&format!("/projects/game/decks/{deck}")).await.status, 204);
    }
    assert_eq!(app.get("/projects/game/decks").await.json(), json!({"decks": [], "sheets": ["cards.csv"]}));
}

#[tokio::test]
async fn a_duplicate_has_a_sheet_of_its_own_or_shares_one() {
    let app = game(&TEMPLATE.replacen('{', r#"{"Address": "pack", "#, 1), SHEET).await;
    for (name, own_sheet) in [("own", true), ("shared", false)] {
        let copying = json!({"name": name, "own_sheet": own_sheet});
        assert_eq!(app.post("/projects/game/decks/cards/copy").json(&copying).await.status, 204);
    }
    app.put("/projects/game/files/cards.csv").body("Name,Rules\nEel,c\n").await;
    let expected = json!([["cards", "Eel", 1], ["own", "Fox", 1], ["own", "Owl", 1], ["shared", "Eel", 1]]);
    assert_eq!(rendered(&app, "game").await, expected);
}

#[tokio::test]
async fn a_name_that_is_taken_or_is_no_file_name_changes_nothing() {
    let app = game(TEMPLATE, SHEET).await;
    app.put("/projects/game/files/more.deck.json").body(TEMPLATE).await;
    let long = "a".repeat(65);
    let invalid =
        ["", ".hidden", "../up", "a/b", "a\\b", "why?", "line\nbreak", &long].map(|name| (name, "NAME_INVALID"));
    for (name, code) in invalid.into_iter().chain([("MORE", "DECK_REPEATED")]) {
        assert_eq!(
            app.post("/projects/game/decks/cards/rename").json(&json!({"name": name})).await.code(),
            code,
            "{name}"
        );
        let copying = json!({"name": name, "own_sheet": true});
        assert_eq!(app.post("/projects/game/decks/cards/copy").json(&copying).await.code(), code, "{name}");
    }
    assert_eq!(names(&app).await, json!(["cards", "more"]));
}

#[tokio::test]
async fn a_drawing_beside_its_sheet_is_duplicated_renamed_and_removed_like_any_deck() {
    let app = TestApp::start().await;
    let drawing: &[u8] = include_bytes!("../../../examples/apothecary/cards.svg");
    app.put_project(
        "game",
        [("cards.svg", drawing), ("cards.csv", include_bytes!("../../../examples/apothecary/cards.csv"))],
    )
    .await;
    app.post("/projects/game/decks/cards/copy").json(&json!({"name": "twin", "own_sheet": true})).await;
    app.post("/projects/game/decks/cards/rename").json(&json!({"name": "potions"})).await;
    assert_eq!(names(&app).await, json!(["potions", "twin"]));
    app.delete("/projects/game/decks/potions").await;
    assert_eq!(names(&app).await, json!(["twin"]));
    app.render_project("game", "dpi=20").await;
    app.delete("/projects/game/decks/twin").await;
    assert_eq!(names(&app).await, json!([]));
}
