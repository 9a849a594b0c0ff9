use std::fs::File;

use reqwest::Method;
use serde_json::{Value, json};

use super::{EDITED, changes, ids, label, newest, versions};
use crate::server::{SHEET, each, game, text};
use crate::support::TestApp;

#[tokio::test]
async fn every_route_that_changes_files_makes_one_version_and_an_idle_write_makes_none() {
    let app = TestApp::start().await;
    for _twice in 0..2 {
        app.put_project("p", game(SHEET)).await;
    }
    for _twice in 0..2 {
        app.put("/projects/p/files/art/a.txt").body("a").await;
    }
    for _twice in 0..2 {
        let patch = app.call(Method::PATCH, "/projects/p?remove=art/a.txt");
        assert_eq!(patch.form([("file", "b.txt", "b"), ("file", "cards.csv", EDITED)]).await.status, 200);
    }
    for _twice in 0..2 {
        app.delete("/projects/p/files/b.txt").await;
    }
    let hash = app.get("/projects/p").await.json()["files"][0]["hash"].take();
    let cell = json!({"file": "cards.csv", "hash": hash, "cell": "B2", "text": "Deal 6"});
    assert_eq!(app.post("/projects/p/cells").json(&cell).await.status, 200);
    assert_eq!(app.put("/projects/p").json(&json!({"Childs": []})).await.status, 422);
    app.render_project("p", "").await;

    let listed: Vec<_> = versions(&app, "p").await.as_array().unwrap().iter().map(changes).collect();
    let expected: [&[&str]; 5] = [
        &["changed cards.csv"],
        &["removed b.txt"],
        &["removed art/a.txt", "added b.txt", "changed cards.csv"],
        &["added art/a.txt"],
        &["added cards.csv", "added cards.deck.json"],
    ];
    assert_eq!(listed, expected);
}

#[tokio::test]
async fn pages_of_versions_join_up() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    for number in 0..3 {
        app.put(&format!("/projects/p/files/{number}.txt")).body("x").await;
    }
    let first = app.get("/projects/p/versions?limit=2").await.json();
    let second = app.get(&format!("/projects/p/versions?limit=2&before={}", text(&first, "next"))).await.json();
    let joined = [&first, &second].into_iter().flat_map(|page| page["versions"].as_array().unwrap().clone());
    assert_eq!(Value::from_iter(joined), versions(&app, "p").await);
    assert_eq!(second["next"], Value::Null);
    assert_eq!(app.get("/projects/p/versions?before=x").await.code(), "OPTION_INVALID");
}

#[tokio::test]
async fn an_old_version_is_read_previewed_and_restored_whole_or_by_the_file() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let first = newest(&app, "p").await;
    let picture = app.post("/projects/p/preview").await.body;
    app.put("/projects/p/files/cards.csv").body(EDITED).await;
    app.put("/projects/p/files/notes.txt").body("keep").await;
    let edited = newest(&app, "p").await;

    assert_eq!(app.get(&format!("/projects/p/files/cards.csv?version={first}")).await.text(), SHEET);
    assert_eq!(app.get(&format!("/projects/p/files/notes.txt?version={first}")).await.code(), "FILE_MISSING");
    assert!(app.post(&format!("/projects/p/preview?version={first}")).await.body == picture);
    assert!(app.post("/projects/p/preview").await.body != picture);

    let restore = |version: &str, query| app.post(&format!("/projects/p/versions/{version}/restore{query}"));
    assert_eq!(restore(&first, "?path=notes.txt").await.code(), "FILE_MISSING");
    assert_eq!(restore(&first, "?path=cards.csv").await.status, 200);
    assert_eq!(changes(&versions(&app, "p").await[0]), ["changed cards.csv"]);
    assert_eq!(each(&restore(&first, "").await.json()["files"], "path"), ["cards.csv", "cards.deck.json"]);
    assert!(app.post("/projects/p/preview").await.body == picture);
    restore(&edited, "").await;
    assert_eq!(app.get("/projects/p/files/notes.txt").await.text(), "keep");
    assert_eq!(ids(&app, "p").await.len(), 6);
}

#[tokio::test]
async fn a_version_of_another_project_or_of_none_is_unknown() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    app.put_project("other", game(EDITED)).await;
    for id in [&*newest(&app, "other").await, "nonsense"] {
        for call in [
            label(&app, id, json!("x")),
            app.post(&format!("/projects/p/versions/{id}/restore")),
            app.post(&format!("/projects/p/preview?version={id}")),
            app.get(&format!("/projects/p/archive.zip?version={id}")),
            app.get(&format!("/projects/p/files/cards.csv?version={id}")),
        ] {
            let reply = call.await;
            assert_eq!((reply.status, &*reply.code()), (404, "VERSION_UNKNOWN"));
        }
    }
    assert_eq!(app.get("/projects/none/versions").await.code(), "PROJECT_UNKNOWN");
}

#[tokio::test]
async fn a_label_is_set_and_taken_off_but_not_by_a_body_that_lacks_it() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let id = newest(&app, "p").await;
    for nothing in [Value::Null, json!("  ")] {
        assert_eq!(label(&app, &id, json!(" Playtest 3 ")).await.json()["label"], "Playtest 3");
        let empty = app.call(Method::PATCH, &format!("/projects/p/versions/{id}")).json(&json!({}));
        assert_eq!(empty.await.code(), "BODY_INVALID");
        assert_eq!(label(&app, &id, json!("x".repeat(201))).await.status, 422);
        assert_eq!(versions(&app, "p").await[0]["label"], "Playtest 3");
        label(&app, &id, nothing).await;
        assert_eq!(versions(&app, "p").await[0]["label"], Value::Null);
    }
}

#[tokio::test]
async fn a_save_among_thousands_of_files_adds_one_row() {
    let app = TestApp::start().await;
    let files = |sheet| (0..2000).map(|number| (format!("{number}.txt"), "x")).chain([("cards.csv".into(), sheet)]);
    app.put_project("p", files(SHEET)).await;
    app.put_project("p", files(EDITED)).await;
    app.put("/projects/p/files/7.txt").body("y").await;
    let rows = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM file_history");
    assert_eq!(rows.fetch_one(app.store().readers()).await.unwrap(), 2001 + 2);
}

#[tokio::test]
async fn a_project_from_before_there_was_a_history_has_its_files_as_its_first_version() {
    let mut app = TestApp::with(|settings| {
        let store = File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/server/stores/0.1.0.db.gz")).unwrap();
        let mut database = File::create(settings.store.data.join("deckpress.db")).unwrap();
        std::io::copy(&mut flate2::read::GzDecoder::new(store), &mut database).unwrap();
    })
    .await;
    app.restart().await;
    let listed = versions(&app, "game").await;
    let paths = ["campaign.txt", "cards.csv", "deck.deck.json", "frameworks/hero.json"];
    assert_eq!(each(&listed, "id").len(), 1);
    assert_eq!(changes(&listed[0]), paths.map(|path| format!("added {path}")));
    assert_eq!(listed[0]["at"], app.get("/projects/game").await.json()["updated_at"]);

    app.put_project("game", game(SHEET)).await;
    assert_eq!(super::rename(&app, "game", "p").await.status, 200);
    app.post(&format!("/projects/p/versions/{}/restore", text(&listed[0], "id"))).await;
    assert_eq!(app.get("/projects/p/files/cards.csv").await.text(), "Name\nImp\nOrc\n");
    let campaign = app.get("/projects/p/files/campaign.txt").await.json();
    let update = app.post(&format!("/campaigns/{}/update", text(&campaign, "id"))).bearer(text(&campaign, "token"));
    assert_eq!(update.await.status, 200);
}
