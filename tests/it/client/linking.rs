//! Linking a deck to a Google Sheet from the studio, and unlinking it.

use serde_json::{Value, json};

use super::mock::{Google, SHEET, Tab};
use crate::data::book::Cell;
use crate::support::{Reply, TestApp};

const TEMPLATE: &str = r#"{"OutputDPI": 40, "SheetFile": "cards.csv",
    "Children": [{"Type": "Text", "Source": "{{Name}} {{Rules}}"}]}"#;

async fn game(wanted: deckpress::Settings) -> TestApp {
    let app = TestApp::with(|settings| (settings.google, settings.fetch) = (wanted.google, wanted.fetch)).await;
    app.put_project("game", [("cards.deck.json", TEMPLATE), ("cards.csv", "Name,Rules\nOld,Rests\n")]).await;
    app
}

async fn link(app: &TestApp, link: &str) -> Reply {
    app.post("/projects/game/link").json(&json!({"deck": "cards", "link": link})).await
}

async fn unlink(app: &TestApp, may_change: usize) -> Value {
    app.post("/projects/game/unlink").json(&json!({"deck": "cards", "may_change": may_change})).await.json()
}

async fn first_card(app: &TestApp) -> Vec<u8> {
    app.post("/projects/game/preview").await.body.to_vec()
}

fn with_bold_word() -> [Tab; 1] {
    let rules = Cell::Runs(vec![("", "Deal "), ("b", "two")]);
    [Tab::new(0, "Cards", "Name|Rules\nFox|x\nOwl|Hoots").with("B2", rules)]
}

#[tokio::test]
async fn a_sheet_is_linked_only_if_it_makes_the_cards_and_unlinking_keeps_them() {
    let google = Google::with_tabs([Tab::new(0, "Cards", "Title|Text\nFox|Runs")]);
    let app = game(google.settings()).await;
    assert_eq!(link(&app, "my sheet").await.code(), "URL_INVALID");
    assert_eq!(link(&app, SHEET).await.code(), "COLUMN_UNKNOWN");
    assert_eq!(app.get("/projects/game/files/cards.deck.json").await.text(), TEMPLATE);

    google.set_tabs([Tab::new(0, "Cards", "Name|Rules\nFox|Runs, hides")]);
    assert_eq!(link(&app, SHEET).await.status, 204);
    let sheet = &app.get("/projects/game/sheets").await.json()[0];
    assert_eq!((&sheet["source"], &sheet["is_linked"]), (&json!(SHEET), &json!(true)));
    let linked = first_card(&app).await;

    google.set_tabs([Tab::new(0, "Cards", "Name|Rules\nUnseen|Edit")]);
    for _ in 0..2 {
        assert_eq!(unlink(&app, 0).await, json!({"file": "cards-2.csv", "changed": 0}));
    }
    assert_eq!(app.get("/projects/game/files/cards-2.csv").await.text(), "Name,Rules\nFox,\"Runs, hides\"\n");
    assert_eq!(first_card(&app).await, linked);
}

#[tokio::test]
async fn a_sheet_with_bold_words_is_kept_as_a_workbook() {
    let google = Google::with_tabs(with_bold_word());
    let app = game(google.settings()).await;
    link(&app, SHEET).await;
    let linked = first_card(&app).await;
    assert_eq!(unlink(&app, 0).await, json!({"file": "cards.xlsx", "changed": 0}));
    assert_eq!(first_card(&app).await, linked);
}

#[tokio::test]
async fn cards_that_no_copy_would_keep_need_agreement() {
    let google = Google::with_tabs(with_bold_word());
    let app = game(google.settings_with_key()).await;
    link(&app, SHEET).await;
    assert_eq!(unlink(&app, 0).await, json!({"file": null, "changed": 1}));
    assert_eq!(app.get("/projects/game/sheets").await.json()[0]["is_linked"], true);
    assert_eq!(unlink(&app, 1).await, json!({"file": "cards-2.csv", "changed": 1}));
}
