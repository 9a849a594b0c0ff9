//! The studio's routes. What the page does with them is tested in a browser, in `tests/browser`.

mod cards;
mod cells;
mod decks;
mod editions;
mod edits;
mod files;
mod grid;
mod history;
mod imports;
mod merging;
mod pages;
mod projects;
mod shared_sheets;

use crate::support::TestApp;

const TEMPLATE: &str = r#"{"SizeMM": [30, 40], "OutputDPI": 40, "SheetFile": "cards.csv",
    "Children": [{"Type": "Text", "Source": "{{Name}} {{Rules}}"}]}"#;

/// A server with the project `game`.
async fn game(template: &str, sheet: impl AsRef<[u8]>) -> TestApp {
    let app = TestApp::start().await;
    app.put_project("game", [("cards.deck.json", template.as_bytes()), ("cards.csv", sheet.as_ref())]).await;
    app
}
