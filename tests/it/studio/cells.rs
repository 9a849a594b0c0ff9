//! Reading a sheet's rows, and writing one cell.

use serde_json::{Value, json};

use super::{TEMPLATE, game};
use crate::support::{Reply, TestApp};

async fn write(app: &TestApp, cell: &str, text: &str) -> Reply {
    let hash = app.get("/projects/game/rows").await.json()["hash"].clone();
    app.post("/projects/game/cells").json(&json!({"file": "cards.csv", "hash": hash, "cell": cell, "text": text})).await
}

async fn stored(app: &TestApp) -> Vec<u8> {
    app.get("/projects/game/files/cards.csv").await.body.to_vec()
}

fn cells(row: &Value) -> Vec<String> {
    let shown = |cell: &Value| format!("{}={}", cell["address"].as_str().unwrap(), cell["text"].as_str().unwrap());
    row.as_array().unwrap().iter().map(shown).collect()
}

#[tokio::test]
async fn rows_have_the_addresses_that_a_spreadsheet_shows_and_come_in_pages() {
    let app = game(TEMPLATE, "My cards\n\nName,Rules\nFox,\"a\nb\"\n\nOwl,#REF!\nEel,c\n").await;
    let page = app.get("/projects/game/rows?deck=cards&offset=1&limit=1").await.json();
    assert_eq!((&page["total"], &page["file"], &page["deck"]), (&json!(3), &json!("cards.csv"), &json!("cards")));
    assert_eq!(cells(&page["header"]), ["A3=Name", "B3=Rules"]);
    assert_eq!(cells(&page["rows"][0]), ["A6=Owl", "B6=#REF!"]);

    let holding = app.get("/projects/game/rows?file=cards.csv&cell=b7&limit=2").await.json();
    assert_eq!((&holding["offset"], cells(&holding["rows"][0])), (&json!(2), vec!["A7=Eel".into(), "B7=c".into()]));
    assert_eq!(app.get("/projects/game/rows?cell=7B").await.code(), "OPTION_INVALID");
    for stranger in ["other.csv", &format!("{}/health", app.url)] {
        assert_eq!(app.get(&format!("/projects/game/rows?file={stranger}")).await.code(), "FILE_MISSING");
    }
}

#[tokio::test]
async fn a_sheet_with_an_item_in_each_column_keeps_its_addresses() {
    let template = TEMPLATE.replacen('{', r#"{"Orientation": "ObjectPerColumn","#, 1);
    let app = game(&template, "Name,Fox,Owl\nRules,a,b\n").await;
    assert_eq!(cells(&app.get("/projects/game/rows?cell=C2&limit=1").await.json()["rows"][0]), ["C1=Owl", "C2=b"]);
}

#[tokio::test]
async fn cells_are_read_and_written_in_the_encoding_that_the_root_names() {
    let template = TEMPLATE.replacen('{', r#"{"Encoding": "macintosh","#, 1);
    let app = game(&template, b"Name,Rules\r\x83p\x8Ee,a\r").await;
    assert_eq!(cells(&app.get("/projects/game/rows").await.json()["rows"][0]), ["A2=Épée", "B2=a"]);
    write(&app, "B2", "à").await;
    assert_eq!(stored(&app).await, b"Name,Rules\r\x83p\x8Ee,\x88\r");
}

#[tokio::test]
async fn writing_a_cell_changes_no_other_byte() {
    let cases = [
        ("Name,Rules\r\n\"Fox\", a \r\nOwl,b", "B3", "c", "Name,Rules\r\n\"Fox\", a \r\nOwl,c"),
        ("\u{feff}\"Name\",Rules\nFox,a\n", "A1", "name", "\u{feff}\"name\",Rules\nFox,a\n"),
        ("Name;Rules\nFox;1,5\nOwl;b\n", "B3", "x;\"y\"\nz", "Name;Rules\nFox;1,5\nOwl;\"x;\"\"y\"\"\nz\"\n"),
        (
            "Name,Rules\r\rFox,\"a,\r\"\"b\"\"\"\rOwl,5\" tall\r",
            "A4",
            "Eel",
            "Name,Rules\r\rFox,\"a,\r\"\"b\"\"\"\rEel,5\" tall\r",
        ),
        ("Name,Rules,Cost\nFox\nOwl,b,2\n", "C2", "+1", "Name,Rules,Cost\nFox,,+1\nOwl,b,2\n"),
        ("Name,Rules\nFox,a\n", "B2", "", "Name,Rules\nFox,\n"),
        ("Name,Rules\r\nFox,a\r\n", "B3", "b", "Name,Rules\r\nFox,a\r\n,b\r\n"),
        ("Name,Rules\r\nFox,a", "A3", "Owl", "Name,Rules\r\nFox,a\r\nOwl"),
    ];
    let app = game(TEMPLATE, "").await;
    for (before, cell, text, after) in cases {
        app.put("/projects/game/files/cards.csv").body(before).await;
        assert_eq!(write(&app, cell, text).await.status, 200, "{before:?}");
        assert_eq!(String::from_utf8(stored(&app).await).unwrap(), after);
    }
}

#[tokio::test]
async fn a_cell_is_written_in_the_files_own_encoding_or_not_at_all() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let app = game(TEMPLATE, utf16("\u{feff}Name\tRules\r\nFox\ta\r\n")).await;
    write(&app, "B2", "Ω").await;
    assert_eq!(stored(&app).await, utf16("\u{feff}Name\tRules\r\nFox\tΩ\r\n"));

    app.put("/projects/game/files/cards.csv").body(b"Name,Rules\nCaf\xe9 cr\xe8me,a\n").await;
    write(&app, "B2", "déjà").await;
    assert_eq!(write(&app, "B2", "Ω").await.code(), "CELL_NOT_WRITABLE");
    assert_eq!(write(&app, "A9", "far").await.code(), "CELL_NOT_WRITABLE");
    assert_eq!(stored(&app).await, b"Name,Rules\nCaf\xe9 cr\xe8me,d\xe9j\xe0\n");
}
