//! Choosing one edition, and the gallery's titles, columns and sizes.

use serde_json::{Value, json};

use super::{TEMPLATE, game};
use crate::support::{TestApp, poppler};

const BILINGUAL: &str = r#"{"SizeMM": [30, 40], "OutputDPI": 40, "SheetFile": "cards.csv", "Language": "[[Lang]]",
    "Variants": {"english": {"Lang": "en"}, "deutsch": {"Lang": "de"}},
    "Children": [{"Type": "Text", "Source": "{{Name}}"}]}"#;
const ANIMALS: &str = "Name en,Name de\nFox,Fuchs\nOwl,Eule\n";

async fn render(app: &TestApp, options: &str) -> String {
    app.render_project("game", options).await["id"].as_str().unwrap().to_owned()
}

async fn page(app: &TestApp, job: &str, query: &str) -> Value {
    app.get(&format!("/jobs/{job}/cards?limit=9&{query}")).await.json()
}

fn each(page: &Value, key: &str) -> Value {
    page["entries"].as_array().unwrap().iter().map(|entry| entry["now"][key].clone()).collect()
}

#[tokio::test]
async fn each_edition_has_its_own_titles_pictures_and_changes() {
    let app = game(BILINGUAL, ANIMALS).await;
    let printed = render(&app, "").await;
    assert_eq!(each(&page(&app, &printed, "").await, "name"), json!(["Fox", "Owl"]));
    let german = page(&app, &printed, "edition=deutsch").await;
    assert_eq!(each(&german, "name"), json!(["Fuchs", "Eule"]));
    assert_eq!(each(&german, "front"), json!(["deutsch/cards/image1.png", "deutsch/cards/image2.png"]));
    let outline = app.get("/projects/game/outline?deck=cards&edition=deutsch").await.json();
    assert_eq!(outline["items"][1]["name"], "Eule");

    app.put("/projects/game/files/cards.csv").body(ANIMALS.replace("Eule", "Kauz")).await;
    let job = render(&app, "").await;
    let changes = page(&app, &job, &format!("since={printed}")).await;
    assert_eq!((&changes["edition"], each(&changes, "name")), (&json!("deutsch"), json!(["Kauz"])));
    assert_eq!(changes["entries"][0]["cells"][0]["before"], "Eule");
    let english = page(&app, &job, &format!("since={printed}&edition=english")).await;
    assert_eq!([&english["total"], &english["to_print"], &english["editions"][1]["changes"]], [0, 0, 1]);
}

#[test_with::executable(pdftotext)]
#[tokio::test]
async fn a_render_of_one_edition_prints_it_alone_and_its_snapshot_keeps_the_others() {
    let app = game(BILINGUAL, ANIMALS).await;
    // This deck names no variants of its own.
    app.put("/projects/game/files/tokens.deck.json").body(r#"{"OutputDPI": 10}"#).await;
    render(&app, "snapshot=printed").await;
    app.put("/projects/game/files/cards.csv").body("Name en,Name de\nVixen,Fähe\nOwl,Eule\n").await;
    let german = render(&app, "edition=deutsch&snapshot=printed").await;
    let pdf = app.get(&format!("/jobs/{german}/files/deutsch/print.pdf")).await.body;
    let text = String::from_utf8(poppler("pdftotext", &[], &pdf)).unwrap();
    assert!(text.contains("Fähe") && !text.contains("Vixen"), "{text}");
    assert_eq!(app.get(&format!("/jobs/{german}/files/english/print.pdf")).await.status, 404);

    let tokens = render(&app, "edition=deutsch&deck=tokens&snapshot=printed").await;
    assert_eq!(app.get(&format!("/jobs/{tokens}/files/deutsch/print.pdf")).await.status, 200);
    let changes = page(&app, &render(&app, "").await, &format!("since={tokens}")).await;
    assert_eq!([&changes["editions"][0]["to_print"], &changes["editions"][1]["to_print"]], [1, 0]);

    let refusal = app.post("/projects/game/preview?edition=deutch").await.json();
    assert_eq!(refusal["diagnostics"][0]["hint"], "Did you mean \"deutsch\"?");
}

#[tokio::test]
async fn a_card_with_no_name_is_called_by_its_largest_words() {
    let template = json!({"OutputDPI": 10, "SheetFile": "cards.csv", "Children": [
        {"Type": "Text", "Source": "{{Effect}}", "FontSize": 8, "Y": 40},
        {"Type": "Text", "Source": "{{Cost}}", "FontSize": 20, "Y": 20},
        {"Type": "Text", "Source": "**{{Event}}**", "FontSize": 14},
    ]});
    let app = game(&template.to_string(), "Effect,Cost,Event\nDraw,1,Storm\nRest,2,\n,3,\n").await;
    assert_eq!(each(&page(&app, &render(&app, "").await, "").await, "name"), json!(["Storm", "Rest", "3"]));
    let bare = game(r#"{"OutputDPI": 10}"#, "").await;
    assert_eq!(each(&page(&bare, &render(&bare, "").await, "").await, "name"), json!(["Card 1"]));
}

#[tokio::test]
async fn cards_are_filtered_and_sorted_by_any_column() {
    let sheet = "Name,Rules,Cost\nOrc 10,Hits,10\nÉlan,Runs,\nOrc 9,Hits hard,9\nZed,Hits,2\n";
    let app = game(TEMPLATE, sheet).await;
    let job = render(&app, "").await;
    let wanted = [
        ("sort=Cost", json!(["Zed", "Orc 9", "Orc 10", "Élan"])),
        ("sort=Cost&descending=true", json!(["Orc 10", "Orc 9", "Zed", "Élan"])),
        ("sort=Name", json!(["Élan", "Orc 9", "Orc 10", "Zed"])),
        (r#"cells=[{"column":"Rules","is":"Hits"}]"#, json!(["Orc 10", "Zed"])),
        (r#"cells=[{"column":"Rules","has":"HITS"},{"column":"Name","has":"orc"}]"#, json!(["Orc 10", "Orc 9"])),
        (r#"cells=[{"column":"Cost","is":""}]"#, json!(["Élan"])),
    ];
    for (query, names) in wanted {
        assert_eq!(each(&page(&app, &job, query).await, "name"), names, "{query}");
    }
    let all = page(&app, &job, "").await;
    assert_eq!(all["columns"][2], json!({"name": "Cost", "values": ["2", "9", "10", ""]}));
    assert_eq!(all["extent_mm"], json!([30.0, 40.0]));
}
