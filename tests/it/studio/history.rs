//! What a version changed, in words and as cards.

use serde_json::{Value, json};

use super::game;
use crate::support::TestApp;

const TEMPLATE: &str = r#"{"SizeMM": [30, 40], "OutputDPI": 40, "SheetFile": "cards.csv", "Children": [
    {"Type": "Text", "Source": "{{Title}}", "FontSize": 12},
    {"Type": "Text", "Source": "{{Cost}}"}]}"#;
const SHEET: &str = "Title,Cost,Notes\nImp,2,\nOrc,3,Too strong\nElf,1,\n";

/// Writes a file, and asks `route` about the version that this makes.
async fn after_writing(app: &TestApp, path: &str, text: &str, route: &str) -> Value {
    app.put(&format!("/projects/game/files/{path}")).body(text).await;
    let listed = app.get("/projects/game/versions").await.json();
    let [id, since] = [0, 1].map(|at| listed["versions"][at]["id"].as_str().unwrap());
    app.get(&format!("/projects/game/versions/{id}/{route}since={since}")).await.json()
}

async fn words(app: &TestApp, path: &str, text: &str) -> Value {
    let files = after_writing(app, path, text, "words?").await;
    assert_eq!((files.as_array().unwrap().len(), &files[0]["path"]), (1, &json!(path)));
    files[0]["lines"].clone()
}

#[tokio::test]
async fn a_sheets_changes_are_told_by_card_and_column() {
    let app = game(TEMPLATE, SHEET).await;
    let edited = "Title,Cost,Notes\nOgre,5,\nImp,3,\nOrc,3,\n";
    let told = ["Ogre added", "Imp: Cost 2 to 3", "Orc: Notes “Too strong” to blank", "Elf removed"];
    assert_eq!(words(&app, "cards.csv", edited).await, json!(told));
    let rearranged = "Title,Power,Cost,Notes\nImp,1,3,\nOrc,2,3,\nOgre,3,5,\n";
    assert_eq!(words(&app, "cards.csv", rearranged).await, json!(["The column Power added", "Rows reordered"]));
}

#[tokio::test]
async fn a_templates_changes_are_told_by_element_and_property() {
    let app = game(TEMPLATE, SHEET).await;
    let edited = TEMPLATE
        .replace("12}", r#"14, "Color": "red"}"#)
        .replace("[30, 40]", r#"[30, 45], "Back": {}"#)
        .replace("\"Children\": [", r#""Children": [{"Type": "Circle"},"#);
    let told = [
        "SizeMM [30, 40] to [30, 45]",
        "Back added",
        "Circle added",
        "Title: FontSize 12 to 14",
        "Title: Color set to red",
    ];
    assert_eq!(words(&app, "cards.deck.json", &edited).await, json!(told));
    let remarked = words(&app, "cards.deck.json", &format!("// Mine.\n{edited}")).await;
    assert_eq!(remarked, json!(["cards.deck.json changed, with the same values"]));
    assert_eq!(words(&app, "cards.deck.json", "{ half").await, json!(["cards.deck.json replaced"]));
}

#[tokio::test]
async fn other_files_are_added_or_replaced() {
    let app = game(TEMPLATE, SHEET).await;
    assert_eq!(words(&app, "art/orc.png", "one").await, json!(["art/orc.png added"]));
    assert_eq!(words(&app, "art/orc.png", "two").await, json!(["art/orc.png replaced"]));
}

#[tokio::test]
async fn only_the_cards_that_look_different_are_listed_although_all_have_moved() {
    let app = game(TEMPLATE, SHEET).await;
    let edited = "Title,Cost,Notes\nOgre,5,New\nImp,4,\nOrc,3,Too strong\nElf,1,\n";
    let page = after_writing(&app, "cards.csv", edited, "cards?limit=9&").await;
    let entries = &page["entries"];
    assert_eq!((&page["total"], &entries[0]["before"]), (&json!(2), &Value::Null), "{page}");
    assert_eq!((&entries[1]["cells"][0]["before"], &entries[1]["cells"][0]["after"]), (&json!("2"), &json!("4")));

    let larger = after_writing(&app, "cards.deck.json", &TEMPLATE.replace("12", "14"), "cards?limit=1&").await;
    assert_eq!((&larger["total"], larger["entries"].as_array().unwrap().len()), (&json!(4), 1));
    assert_eq!(after_writing(&app, "cards.deck.json", "{", "cards?limit=1&").await["code"], "JSON_INVALID");
}
