//! The import step: what is dropped is planned, corrected and accepted.

use serde_json::{Value, json};

use super::{TEMPLATE, game};
use crate::data::book::{Tab, xlsx};
use crate::support::TestApp;

const BIRDS: &str = "Name,Rules,Number\nOwl,Keeps watch at night.,2\nJay,Steals an acorn.,3\n";

/// Gives the import's address, and the choices that it starts with.
pub async fn stage(app: &TestApp, query: &str, files: &[(&'static str, &[u8])]) -> (String, Value) {
    let call = app.post(&format!("/imports?{query}"));
    let parts = files.iter().map(|&(path, bytes)| ("file", path, bytes));
    let reply = if files.is_empty() { call.await } else { call.form(parts).await };
    assert_eq!(reply.status, 201, "{}", reply.text());
    (format!("/imports/{}", reply.json()["id"].as_str().unwrap()), reply.json()["choices"].clone())
}

async fn plan(app: &TestApp, import: &str, choices: &Value) -> Value {
    let question = json!({"choices": choices, "shown": null, "skip": 0, "side": "front"});
    app.post(&format!("{import}/plan")).json(&question).await.json()
}

/// Gives the name of the project.
pub async fn accept(app: &TestApp, import: &str, choices: &Value, name: &str) -> String {
    let reply = app.post(&format!("{import}/accept")).json(&json!({"choices": choices, "name": name})).await;
    assert_eq!(reply.status, 200, "{}", reply.text());
    reply.json()["name"].as_str().unwrap().to_owned()
}

/// The deck, name and copies of each card.
pub async fn rendered(app: &TestApp, project: &str) -> Value {
    app.render_project(project, "dpi=20").await;
    let job = app.get(&format!("/projects/{project}/jobs")).await.json()["jobs"][0]["id"].clone();
    let items = app.get(&format!("/jobs/{}/files/items.json", job.as_str().unwrap())).await.json();
    items["items"].as_array().unwrap().iter().map(|item| json!([item["deck"], item["name"], item["copies"]])).collect()
}

#[tokio::test]
async fn a_sheet_alone_gets_a_template_and_replaces_no_project() {
    let app = game(TEMPLATE, "Name,Rules\nFox,a\n").await;
    let (import, choices) = stage(&app, "", &[("Birds.csv", BIRDS.as_bytes())]).await;
    assert_eq!(accept(&app, &import, &choices, "game").await, "game-2");
    assert_eq!(rendered(&app, "game-2").await, json!([["birds", "Owl", 2], ["birds", "Jay", 3]]));
    assert_eq!(app.get("/projects/game/files/cards.csv").await.text(), "Name,Rules\nFox,a\n");
}

#[tokio::test]
async fn nothing_is_stored_until_it_is_accepted_and_then_only_once() {
    let app = TestApp::start().await;
    let projects = async || app.get("/projects").await.json()["projects"].as_array().unwrap().len();
    let (import, choices) = stage(&app, "", &[("birds.csv", BIRDS.as_bytes())]).await;
    plan(&app, &import, &choices).await;
    assert_eq!(projects().await, 0);

    app.store().collect(0).await.unwrap();
    let names = tokio::join!(accept(&app, &import, &choices, "birds"), accept(&app, &import, &choices, "birds"));
    assert_eq!((&*names.0, &*names.1, projects().await), ("birds", "birds", 1));
    assert_eq!(app.get("/projects/birds/files/birds.csv").await.text(), BIRDS);

    app.delete(&import).await;
    assert_eq!(
        app.post(&format!("{import}/accept")).json(&json!({"choices": [], "name": "a"})).await.code(),
        "IMPORT_UNKNOWN"
    );
}

#[tokio::test]
async fn the_cards_shown_are_the_first_the_middle_and_the_last_and_follow_the_corrections() {
    let app = TestApp::start().await;
    let rows: String = (1..=9).map(|number| format!("Bird {number},Flies far away.,2\n")).collect();
    let (import, _) = stage(&app, "", &[("birds.csv", format!("Name,Rules,Number\n{rows}").as_bytes())]).await;
    let positions =
        |plan: &Value| Vec::from_iter(plan["cards"].as_array().unwrap().iter().map(|card| card["position"].clone()));
    let guessed = plan(&app, &import, &json!([])).await;
    assert_eq!((positions(&guessed), &guessed["tabs"][0]["copies"]), (vec![json!(1), json!(5), json!(9)], &json!(18)));

    let choices = json!([{"sheet": "birds.csv", "roles": {"C": "cost"}, "rows": {"10": false}}]);
    let corrected = plan(&app, &import, &choices).await;
    assert_eq!(
        (positions(&corrected), &corrected["tabs"][0]["copies"]),
        (vec![json!(1), json!(5), json!(8)], &json!(8))
    );
    assert_ne!(corrected["cards"][0], guessed["cards"][0]);
    accept(&app, &import, &choices, "birds").await;
    let expected: Value = (1..=8).map(|number| json!(["birds", format!("Bird {number}"), 1])).collect();
    assert_eq!(rendered(&app, "birds").await, expected);
}

#[tokio::test]
async fn a_zipped_game_is_stored_as_it_is() {
    let app = TestApp::start().await;
    let files =
        [("mine/cards.deck.json", TEMPLATE), ("mine/cards.csv", "Name,Rules\nFox,a\n"), ("mine/notes.csv", "a\nb\n")];
    let staged = app.post("/imports").zip(files).await.json();
    assert_eq!(staged["is_game"], true);
    accept(&app, &format!("/imports/{}", staged["id"].as_str().unwrap()), &json!([]), "mine").await;
    assert_eq!(app.get("/projects/mine").await.json()["files"].as_array().unwrap().len(), 3);
}

#[tokio::test]
async fn the_sample_and_every_design_start_a_sound_game_and_can_all_be_decks_of_one() {
    let app = TestApp::start().await;
    let (import, choices) = stage(&app, "sample=true", &[]).await;
    accept(&app, &import, &choices, "all").await;
    let designs = app.get("/imports/menus").await.json()["designs"].as_array().unwrap().clone();
    assert!(designs.len() >= 10);
    for design in designs.iter().map(|design| design["name"].as_str().unwrap()) {
        assert_eq!(app.get(&format!("/designs/{design}/picture")).await.header("content-type"), "image/png");
        let (import, choices) = stage(&app, &format!("project=all&design={design}"), &[]).await;
        assert_eq!(plan(&app, &import, &choices).await["tabs"][0]["design"], design);
        accept(&app, &import, &choices, "").await;
    }
    assert_eq!(app.get("/projects/all/decks").await.json()["decks"].as_array().unwrap().len(), designs.len() + 1);
    assert_eq!(app.post("/projects/all/check").await.json()["diagnostics"], json!([]));
}

#[tokio::test]
async fn a_second_sheet_of_the_same_name_replaces_nothing() {
    let app = game(TEMPLATE, "Name,Rules\nFox,a\n").await;
    let (import, choices) = stage(&app, "project=game", &[("Cards.csv", BIRDS.as_bytes())]).await;
    let (late, late_choices) = stage(&app, "project=game", &[("Cards.csv", b"Name\nEel\nCod\n")]).await;
    accept(&app, &import, &choices, "").await;
    let refused = app.post(&format!("{late}/accept")).json(&json!({"choices": late_choices, "name": ""})).await;
    assert_eq!(refused.code(), "FILE_CHANGED");
    let expected = json!([["cards-2", "Owl", 2], ["cards-2", "Jay", 3], ["cards", "Fox", 1]]);
    assert_eq!(rendered(&app, "game").await, expected);
}

#[tokio::test]
async fn pictures_that_are_added_in_the_step_are_found() {
    let app = TestApp::start().await;
    let (import, choices) = stage(&app, "", &[("birds.csv", b"Name,Art\nOwl,owl.png\nJay,jay.png\n")]).await;
    let owl = crate::data::book::art([200, 0, 0]);
    for (path, picture) in [("owl.png", &crate::data::book::art([0, 0, 200])), ("newer/Owl.png", &owl)] {
        app.post(&format!("{import}/files")).form([("file", path, picture)]).await;
    }
    let pictures = plan(&app, &import, &choices).await["tabs"][0]["pictures"].clone();
    assert_eq!(pictures, json!({"found": ["owl.png"], "missing": ["jay.png"]}));
    app.store().collect(0).await.unwrap();
    accept(&app, &import, &choices, "birds").await;
    assert!(app.get("/projects/birds/files/owl.png").await.body == owl);
}

#[tokio::test]
async fn another_design_keeps_the_corrections_the_cards_and_the_print_settings() {
    let app = TestApp::start().await;
    let birds = "Name|Rules|Number|Secret\nOwl|Keeps watch.|2|too strong by far\nJay|Steals.|3|cut it\nTit|Sings.|1|";
    let book = xlsx(&[Tab::new(1, "Fish", "Name|Rules\nEel|Swims.\nCod|Dives."), Tab::new(2, "Birds", birds)]);
    let (import, _) = stage(&app, "", &[("zoo.xlsx", &book)]).await;
    let roles = json!({"C": "cost", "D": "unused"});
    let choices =
        json!([{"sheet": "zoo.xlsx", "tab": "Birds", "roles": roles, "rows": {"4": false}, "design": "spell"}]);
    accept(&app, &import, &choices, "zoo").await;
    let template = app.get("/projects/zoo/files/birds.deck.json").await.text();
    let on_letter = template.replacen("\"SheetFile\"", "\"Pdf\": {\"Paper\": \"letter\"}, \"SheetFile\"", 1);
    app.put("/projects/zoo/files/birds.deck.json").body(on_letter).await;
    let before = rendered(&app, "zoo").await;

    let (import, mut choices) = stage(&app, "project=zoo&deck=birds", &[]).await;
    choices[0]["design"] = json!("landscape");
    let tabs = plan(&app, &import, &choices).await["tabs"].clone();
    let roles = Vec::from_iter(tabs[0]["columns"].as_array().unwrap().iter().map(|column| column["role"].clone()));
    assert_eq!(
        (json!(roles), &tabs[0]["cards"], &tabs[1]),
        (json!(["title", "rules", "cost", "unused"]), &json!(2), &Value::Null)
    );
    accept(&app, &import, &choices, "").await;

    assert_eq!(rendered(&app, "zoo").await, before);
    let text = app.get("/projects/zoo/files/birds.deck.json").await.text();
    let root =
        app.post("/edits").json(&json!({"file": "a.json", "text": text, "edits": []})).await.json()["value"].clone();
    assert_eq!((&root["SizeMM"], &root["Pdf"]), (&json!([88, 63]), &json!({"Paper": "letter"})));
}

#[tokio::test]
async fn one_unreadable_sheet_among_several_is_told_and_the_others_become_decks() {
    let app = TestApp::start().await;
    let files: [(&str, &[u8]); 2] = [("birds.csv", BIRDS.as_bytes()), ("torn.xlsx", b"PK\x03\x04 and no more")];
    let (import, choices) = stage(&app, "", &files).await;
    let answer = plan(&app, &import, &choices).await;
    let tabs = answer["tabs"].as_array().unwrap_or_else(|| panic!("{answer}"));
    let torn = tabs.iter().find(|tab| tab["sheet"] == "torn.xlsx").unwrap();
    assert_eq!(torn["taken"], false);
    assert_eq!(torn["reason"].as_str().unwrap(), torn["problems"][0]["message"]);
    let name = accept(&app, &import, &choices, "birds").await;
    assert_eq!(rendered(&app, &name).await, json!([["birds", "Owl", 2], ["birds", "Jay", 3]]));
}

#[tokio::test]
async fn a_tab_that_is_a_deck_already_is_not_ticked_again() {
    let app = TestApp::start().await;
    let fish = Tab::new(1, "Fish", "Name|Rules\nEel|Swims far.\nCod|Dives deep.");
    let birds = Tab::new(2, "Birds", "Name|Rules\nOwl|Keeps watch.\nJay|Steals nuts.");
    let (import, _) = stage(&app, "", &[("zoo.xlsx", &xlsx(&[fish, birds]))]).await;
    accept(&app, &import, &json!([{"sheet": "zoo.xlsx", "tab": "Birds", "taken": false}]), "zoo").await;
    let (import, choices) = stage(&app, "project=zoo&sheet=zoo.xlsx", &[]).await;
    let tabs = plan(&app, &import, &choices).await["tabs"].clone();
    assert_eq!((&tabs[0]["taken"], &tabs[1]["taken"]), (&json!(false), &json!(true)));
}
