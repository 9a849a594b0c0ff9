use serde_json::{Value, json};

use super::{each, route, text};
use crate::support::TestApp;

const PIECES: &str = "Name,$type,$role,$tags,$suit,$rank\n\
                      Ace,card,,red,hearts,1\nKing,card,trump,red,hearts,13\n\
                      Jack,card,trump,,spades,11\nCoin,token,,,,\n";

async fn rendered(app: &TestApp, sheet: &str, options: &str) -> Value {
    app.put_project("p", [("game.deck.json", r#"{"SheetFile": "game.csv", "OutputDPI": 10}"#), ("game.csv", sheet)])
        .await;
    app.render_project("p", options).await
}

#[tokio::test]
async fn a_jobs_items_can_be_filtered_paged_tested_and_resolved() {
    let app = TestApp::start().await;
    let job = route(&rendered(&app, PIECES, "outputs=items").await);
    for (query, total, names) in [
        ("type=token", 1, &["Coin"][..]),
        ("role=trump&tag=red", 1, &["King"]),
        ("property=suit:hearts&property=rank:1", 1, &["Ace"]),
        ("type=card,token&offset=1&limit=2", 4, &["King", "Jack"]),
    ] {
        let page = app.get(&format!("{job}/items?{query}")).await.json();
        assert_eq!((&page["total"], &*each(&page["items"], "name")), (&json!(total), names), "{query}");
    }
    let accepts = |accepts: Value| app.post(&format!("{job}/accepts")).json(&json!({"accepts": accepts}));
    assert_eq!(
        each(&accepts(json!({"properties": {"suit": "hearts"}})).await.json()["items"], "name"),
        ["Ace", "King"]
    );
    assert_eq!(accepts(json!({"tag": ["red"]})).await.code(), "BODY_INVALID");
    assert_eq!(each(&app.get(&format!("{job}/resolve?q=jack")).await.json()["matches"], "name"), ["Jack"]);
    assert_eq!(app.get(&format!("{job}/resolve")).await.code(), "OPTION_INVALID");
    assert_eq!(app.get("/jobs/none/items").await.code(), "JOB_UNKNOWN");

    let schema = jsonschema::validator_for(&app.get("/schema/items.json").await.json()).unwrap();
    schema.validate(&app.get(&format!("{job}/files/items.json")).await.json()).unwrap();
    let schema = jsonschema::validator_for(&app.get("/schema/deck.json").await.json()).unwrap();
    assert!(schema.is_valid(&super::template("cards.csv")) && !schema.is_valid(&json!({"Children": 1})));
}

#[tokio::test]
async fn changes_since_a_job_or_a_snapshot_name_the_cells_that_differ() {
    let app = TestApp::start().await;
    let before = rendered(&app, PIECES, "snapshot=v1").await;
    let after = rendered(&app, &PIECES.replace("13", "14").replace("Coin,token,,,,", "Die,die,,six,,6"), "").await;
    for since in [text(&before, "id"), "v1"] {
        let changes = app.get(&format!("{}/changes?since={since}", route(&after))).await.json();
        assert_eq!(
            ["added", "changed", "removed"].map(|kind| each(&changes[kind], "name")),
            [["Die"], ["King"], ["Coin"]]
        );
        assert_eq!(each(&changes["changed"][0]["cells"], "cell"), ["F3"]);
    }
    assert_eq!(app.get(&format!("{}/changes?since=v2", route(&after))).await.code(), "SNAPSHOT_UNKNOWN");
}
