//! Writing a cell of a sheet that others have changed since it was read.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{TEMPLATE, game};
use crate::support::{Reply, TestApp};

const SHEET: &str = "Name,Cost,Rules\nImp,2,Flies\nOrc,2,Hits\n";

/// Gives the hash.
async fn store(app: &TestApp, sheet: &str) -> Value {
    app.put("/projects/game/files/cards.csv").body(sheet).await.json()["hash"].clone()
}

async fn write(app: &TestApp, hash: &Value, cell: &str, text: &str) -> Reply {
    app.post("/projects/game/cells").json(&json!({"file": "cards.csv", "hash": hash, "cell": cell, "text": text})).await
}

async fn stored(app: &TestApp) -> String {
    app.get("/projects/game/files/cards.csv").await.text()
}

#[tokio::test]
async fn a_cell_follows_its_card_and_its_column() {
    // The Imp's cost is to become 9.
    let outcomes = [
        ("Name,Cost,Rules\nImp,?,Soars\nOrc,3,Hits\n", "B2"),
        ("Name,Cost,Rules\nOgre,2,Flies\n\nImp,?,Soars\nOrc,2,Hits\n", "B4"),
        ("Name,Cost,Rules\nOrc,2,Hits\nImp,?,Flies\n", "B3"),
        ("Name,Cost,Rules\nGoblin,?,Flies\nOrc,2,Hits\n", "B2"),
        ("Name,Power,Rules,Cost\nImp,2,Flies,?\nOrc,2,Hits,2\n", "D2"),
        ("Name,Price,Rules\nImp,?,Flies\nOrc,2,Hits\n", "B2"),
        ("Name;Cost;Rules\nImp;?;Flies\nOrc;2;Hits\n", "B2"),
    ];
    let app = game(TEMPLATE, SHEET).await;
    for (outcome, cell) in outcomes {
        let seen = store(&app, SHEET).await;
        store(&app, &outcome.replace('?', "2")).await;
        assert_eq!(write(&app, &seen, "B2", "9").await.json()["cell"], cell, "{outcome}");
        assert_eq!(stored(&app).await, outcome.replace('?', "9"));
    }
}

#[tokio::test]
async fn a_cell_whose_card_or_column_is_gone_is_written_nowhere() {
    let others = [
        "Name,Cost,Rules\nOrc,2,Hits\n",
        "Name,Cost,Rules\nOgre,2,Stomps\nOrc,2,Hits\n",
        "Name,Cost,Rules\nOrc,2,Hits\nBat,2,Flies\n",
        "Name,Rules\nImp,Flies\nOrc,Hits\n",
    ];
    let app = game(TEMPLATE, SHEET).await;
    for theirs in others {
        let seen = store(&app, SHEET).await;
        store(&app, theirs).await;
        let refusal = write(&app, &seen, "B2", "9").await;
        assert_eq!(refusal.json()["clash"], json!({"place": "Imp: Cost", "mine": "9", "theirs": null}), "{theirs}");
        assert_eq!(stored(&app).await, theirs);
    }
    assert_eq!(write(&app, &json!("0".repeat(64)), "B2", "9").await.code(), "FILE_CHANGED");
}

#[tokio::test]
async fn a_clash_has_both_values_and_says_how_to_write_over_theirs() {
    let app = game(TEMPLATE, SHEET).await;
    let seen = store(&app, SHEET).await;
    store(&app, "Name,Cost,Rules\nOgre,5,Stomps\nImp,3,Flies\n").await;
    assert_eq!(write(&app, &seen, "B2", "3").await.status, 200);
    let reply = write(&app, &seen, "B2", "9").await;
    assert_eq!((reply.status, reply.code()), (412, "EDIT_CLASH".into()));
    let refusal = reply.json();
    assert_eq!(refusal["clash"], json!({"place": "Imp: Cost", "mine": "9", "theirs": "3"}));
    write(&app, &refusal["hash"], refusal["cell"].as_str().unwrap(), "9").await;
    assert_eq!(stored(&app).await, "Name,Cost,Rules\nOgre,5,Stomps\nImp,9,Flies\n");
}

#[tokio::test]
async fn with_if_match_any_change_to_the_file_refuses_the_write() {
    let app = game(TEMPLATE, SHEET).await;
    let seen = store(&app, SHEET).await;
    for (cell, status) in [("B2", 200), ("B3", 412)] {
        let edit = json!({"file": "cards.csv", "hash": seen, "cell": cell, "text": "9"});
        let reply = app.post("/projects/game/cells").header("if-match", &seen.to_string()).json(&edit).await;
        assert_eq!(reply.status, status);
    }
    assert_eq!(stored(&app).await, SHEET.replace("Imp,2", "Imp,9"));
}

#[tokio::test]
async fn two_people_who_add_a_row_get_one_each() {
    let app = game(TEMPLATE, SHEET).await;
    let seen = store(&app, SHEET).await;
    write(&app, &seen, "A4", "Ogre").await;
    write(&app, &seen, "A4", "Troll").await;
    let sent_again = write(&app, &seen, "A4", "Troll").await.json();
    write(&app, &sent_again["next_hash"], "B4", "7").await;
    assert_eq!(stored(&app).await, format!("{SHEET}Ogre\nTroll,7\n"));
}

#[tokio::test]
async fn in_a_turned_sheet_a_cell_follows_its_cards_column() {
    let template = TEMPLATE.replacen('{', r#"{"Orientation": "ObjectPerColumn","#, 1);
    let app = game(&template, "").await;
    let seen = store(&app, "Name,Fox,Owl\nRules,a,b\n").await;
    store(&app, "Name,Eel,Fox,Owl\nRules,a,a,b\n").await;
    write(&app, &seen, "B2", "x").await;
    assert_eq!(stored(&app).await, "Name,Eel,Fox,Owl\nRules,a,x,b\n");
}

#[tokio::test]
async fn writes_at_the_same_moment_all_arrive() {
    let app = game(TEMPLATE, SHEET).await;
    let seen = store(&app, SHEET).await;
    futures_util::future::join_all(["B2", "C2", "B3", "C3"].map(|cell| write(&app, &seen, cell, cell))).await;
    assert_eq!(stored(&app).await, "Name,Cost,Rules\nImp,B2,C2\nOrc,B3,C3\n");
}

#[tokio::test]
async fn after_random_changes_a_write_lands_in_its_own_card_or_clashes() {
    let csv = |cards: &[[usize; 3]]| {
        let rows = cards.iter().map(|[name, cost, rules]| format!("Card {name},{cost},Rule {rules}\n"));
        format!("Name,Cost,Rules\n{}", rows.collect::<String>())
    };
    let app = game(TEMPLATE, SHEET).await;
    for seed in 0..80 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut cards: Vec<[usize; 3]> = (0..6).map(|name| [name, random.random_range(1..3), 0]).collect();
        let seen = store(&app, &csv(&cards)).await;
        let [name, cost, _] = cards[random.random_range(0..6)];

        cards.retain(|_| random.random_bool(0.8));
        for card in &mut cards {
            card[random.random_range(1..3)] += random.random_range(0..2);
        }
        for added in 6..random.random_range(6..10) {
            cards.insert(random.random_range(0..=cards.len()), [added, cost, added]);
        }
        if random.random_bool(0.3) {
            cards.shuffle(&mut random);
        }
        store(&app, &csv(&cards)).await;

        let untouched = cards.iter_mut().find(|card| card[..2] == [name, cost]);
        let status = if untouched.is_some() { 200 } else { 412 };
        if let Some(card) = untouched {
            card[1] = 9;
        }
        assert_eq!(write(&app, &seen, &format!("B{}", name + 2), "9").await.status, status, "seed {seed}");
        assert_eq!(stored(&app).await, csv(&cards), "seed {seed}");
    }
}
