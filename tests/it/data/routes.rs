//! Questions about a job's items, over HTTP.

use serde_json::{Value, json};

use super::{Game, each, sheet};
use crate::support::TestApp;

const PIECES: &str = "\
$id,Name,$type,$role,$tags,$suit,$rank,$Price.Gold,Rules,Act
wheat,Wheat,card,resource-card,tradeable food,hearts,13,2,Feeds a worker,Spring
ore,Iron Ore,card,resource-card,tradeable,clubs,1,,,Spring
spy,Wheat Thief,card,action-card,,hearts,2,,Steal,Fall
coin,Coin,chip,,tradeable,,,,,
cube,ore,d6,,,,,,,
";

fn pieces() -> Game {
    sheet(PIECES).root(json!({"Group": "{{Act}}"}))
}

/// Stores and renders the project, and gives the job's id.
async fn render(app: &TestApp, game: &Game) -> String {
    app.put_project("game", game.all_files()).await;
    app.render_project("game", "outputs=items").await["id"].as_str().unwrap().to_owned()
}

#[tokio::test(flavor = "multi_thread")]
async fn items_are_filtered_by_type_role_tag_and_property() {
    let app = TestApp::start().await;
    let job = render(&app, &pieces()).await;
    let cases = [
        ("", json!(["wheat", "ore", "spy", "coin", "cube"])),
        ("type=token&type=die", json!(["coin", "cube"])),
        ("role=action-card", json!(["spy"])),
        ("tag=tradeable&tag=food", json!(["wheat"])),
        ("tag=trade", json!([])),
        ("property=suit:hearts", json!(["wheat", "spy"])),
        ("property=suit:hearts&property=rank:1&property=rank:2", json!(["spy"])),
        ("property=Price.Gold:2", json!(["wheat"])),
    ];
    for (query, ids) in cases {
        assert_eq!(each(&app.get(&format!("/jobs/{job}/items?{query}")).await.json(), "/id"), ids, "{query}");
    }
    let written = app.get(&format!("/jobs/{job}/files/items.json")).await.json();
    assert_eq!(app.get(&format!("/jobs/{job}/items")).await.json()["items"], written["items"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn accepts_takes_any_type_or_role_and_every_tag_and_property() {
    let app = TestApp::start().await;
    let path = format!("/jobs/{}/accepts", render(&app, &pieces()).await);
    let all = json!(["wheat", "ore", "spy", "coin", "cube"]);
    let cases = [
        (json!("card"), json!(["wheat", "ore", "spy"])),
        (
            json!({"types": ["card"], "roles": ["resource-card"], "tags": ["tradeable"], "properties": {"suit": "hearts"}}),
            json!(["wheat"]),
        ),
        (json!({"types": ["token", "d6"]}), json!(["coin", "cube"])),
        (json!({"roles": ["action-card", "resource-card"]}), json!(["wheat", "ore", "spy"])),
        (json!({"tags": ["tradeable", "food"]}), json!(["wheat"])),
        (json!({"properties": {"rank": 13.0, "price": {"gold": 2}}}), json!(["wheat"])),
        (json!({"properties": {"rank": "13"}}), json!([])),
        (json!({"types": [], "roles": []}), all.clone()),
    ];
    for (accepts, ids) in cases {
        assert_eq!(each(&app.post(&path).json(&json!({"accepts": accepts})).await.json(), "/id"), ids, "{accepts}");
    }
    assert_eq!(each(&app.post(&path).json(&json!({})).await.json(), "/id"), all);
    let slip = app.post(&path).json(&json!({"accepts": {"tag": ["food"]}})).await;
    assert!((400..500).contains(&slip.status) && slip.text().contains("tags"), "{}", slip.text());
}

#[tokio::test(flavor = "multi_thread")]
async fn resolve_gives_all_matches_of_the_first_tier_that_has_any() {
    let app = TestApp::start().await;
    let job = render(&app, &pieces()).await;
    let resolve =
        async |query: &str| app.get(&format!("/jobs/{job}/resolve?q={query}")).await.json()["matches"].clone();
    let uid = app.get(&format!("/jobs/{job}/items")).await.json()["items"][0]["uid"].as_str().unwrap().to_owned();
    let wheat = json!({
        "kind": "item", "uid": uid, "id": "wheat", "address": "wheat", "deck": "cards", "group": "Spring",
        "file": "cards.csv", "row": 2, "name": "Wheat", "text": "Feeds a worker · Spring",
    });
    assert_eq!(resolve(&uid).await, json!([wheat]));
    let cases = [
        ("ore", "item Iron Ore"),
        ("wheat-thief", "item Wheat Thief"),
        ("cards/iron-ore", "item Iron Ore"),
        ("IRON%20ORE", "item Iron Ore"),
        ("whea", "item Wheat, item Wheat Thief"),
        ("a%20worker", "item Wheat"),
        ("cards", "deck cards"),
        ("cards/fall", "group Fall"),
        ("tradeable", ""),
    ];
    for (query, expected) in cases {
        let told = |found: &Value| format!("{} {}", found["kind"].as_str().unwrap(), found["name"].as_str().unwrap());
        assert_eq!(
            resolve(query).await.as_array().unwrap().iter().map(told).collect::<Vec<_>>().join(", "),
            expected,
            "{query}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn changes_follow_items_through_renames_and_name_the_cells() {
    let app = TestApp::start().await;
    let game = |csv: &str, table: &str| {
        sheet(csv)
            .file("balance.csv", table)
            .root(json!({"Tables": [{"SheetFile": "balance.csv"}], "Outputs": ["items"]}))
    };
    let before = game("Name,$cost,Rules\nImp,1,Fly\nOrc,2,Hit\nElf,3,Run\nAnt,4,Dig\n", ",cost\nAnt,5\n");
    let after = game("Name,$cost,Rules\nBat,9,Bite\nAnt,4,Dig\nElf,3,Run\nDevil,1,Fly\n", ",cost\nAnt,6\n");
    // Renders that keep no uids come first, while the project has none.
    for stored in [Some("outputs=items"), Some(""), None] {
        let mut jobs = Vec::new();
        for game in [&before, &after] {
            let job = if let Some(options) = stored {
                app.put_project("game", game.all_files()).await;
                app.render_project("game", options).await
            } else {
                app.post("/render?wait=60").zip(game.all_files()).await.succeeded()
            };
            jobs.push(job["id"].as_str().unwrap().to_owned());
        }
        let changes = app.get(&format!("/jobs/{}/changes?since={}", jobs[1], jobs[0])).await.json();
        let names = |list: &str| each(&json!({"items": changes[list]}), "/name");
        assert_eq!(
            ["added", "changed", "removed"].map(names),
            [json!(["Bat"]), json!(["Ant", "Devil"]), json!(["Orc"])]
        );
        let [ant, devil] = [0, 1].map(|at| &changes["changed"][at]);
        assert_eq!(
            ant["cells"],
            json!([{"column": "cost", "file": "balance.csv", "cell": "B2", "before": "5", "after": "6"}])
        );
        assert_eq!(
            devil["cells"],
            json!([{"column": "Name", "file": "cards.csv", "cell": "A5", "before": "Imp", "after": "Devil"}])
        );
        assert_eq!((&ant["fields"], devil["uid"].is_string()), (&json!(["properties"]), stored.is_some()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_published_schema_takes_items_json_and_refuses_a_spoilt_one() {
    let schema = TestApp::start().await.get("/schema/items.json").await.json();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let mut items = pieces().manifest();
    assert!(validator.validate(&items).is_ok());
    items["items"][0]["uid"] = json!("wheat");
    assert!(!validator.is_valid(&items));
}
