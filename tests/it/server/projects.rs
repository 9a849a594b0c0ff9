use deckpress::{Options, Past};
use reqwest::Method;
use serde_json::{Value, json};

use super::upstream::Upstream;
use super::{SHEET, each, ended, game, route, text};
use crate::support::{TestApp, project, render_after};

async fn latest_items(app: &TestApp) -> Value {
    app.get("/projects/p/latest/items.json").await.json()["items"].take()
}

#[tokio::test]
async fn a_project_is_created_replaced_listed_and_removed() {
    let mut app = TestApp::start().await;
    assert_eq!(app.put("/projects/p").zip([("old.txt", "x")]).await.status, 201);
    assert_eq!(app.put("/projects/p").zip(game(SHEET)).await.status, 200);
    assert_eq!(app.put("/projects/p").json(&json!({"Childs": []})).await.status, 422);
    assert_eq!(app.put("/projects/p").zip([(".DS_Store", "x")]).await.code(), "NO_DECK");
    assert_eq!(app.put("/projects/a%20b").zip(game(SHEET)).await.code(), "NAME_INVALID");
    assert_eq!(app.get("/projects/p/latest/print.pdf").await.code(), "NO_RENDER");
    let job = app.render_project("p", "").await;

    app.restart().await;
    let project = app.get("/projects/p").await.json();
    assert_eq!(each(&project["files"], "path"), ["cards.csv", "cards.deck.json"]);
    assert_eq!(app.get(text(&project["files"][0], "url")).await.text(), SHEET);
    assert_eq!(each(&app.get("/projects").await.json()["projects"], "latest"), [text(&job, "id")]);

    assert_eq!(app.delete("/projects/p").await.status, 204);
    assert_eq!(app.get(&route(&job)).await.status, 404);
    for (method, rest) in [
        ("GET", ""),
        ("DELETE", ""),
        ("PATCH", ""),
        ("GET", "/jobs"),
        ("GET", "/files/a"),
        ("PUT", "/files/a"),
        ("GET", "/latest/a"),
        ("POST", "/render"),
        ("POST", "/preview"),
        ("POST", "/check"),
        ("PUT", "/webhook"),
        ("DELETE", "/published"),
    ] {
        let reply = app.call(method.parse().unwrap(), &format!("/projects/p{rest}")).await;
        assert_eq!((reply.status, &*reply.code()), (404, "PROJECT_UNKNOWN"), "{method} {rest}");
    }
}

#[tokio::test]
async fn of_two_edits_to_the_same_version_of_a_file_one_is_refused() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let file = "/projects/p/files/cards.csv";
    let read = app.get(file).await;
    let edit = |text| app.put(file).header("if-match", read.header("etag")).body(text).into_future();
    let (one, other) = tokio::join!(edit("one"), edit("other"));
    let (won, lost, kept) = if one.status == 200 { (one, other, "one") } else { (other, one, "other") };
    assert_eq!((won.status, lost.status, &*app.get(file).await.text()), (200, 412, kept));

    assert_eq!(app.put(file).header("if-none-match", "*").body("x").await.code(), "FILE_CHANGED");
    assert_eq!(app.delete(file).header("if-match", read.header("etag")).await.status, 412);
    assert_eq!(app.delete(file).header("if-match", won.header("etag")).await.status, 204);
    assert_eq!((app.delete(file).await.status, app.get(file).await.status), (404, 404));
    assert_eq!(app.put(file).header("if-match", "*").body("x").await.status, 412);
    assert_eq!(app.put(file).header("if-none-match", "*").body("x").await.status, 201);
}

#[tokio::test]
async fn a_patch_changes_all_of_its_files_or_none_and_loses_no_other_patch() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let patch =
        |query: &str, path, text| app.call(Method::PATCH, &format!("/projects/p?{query}")).form([("file", path, text)]);
    assert_eq!(patch("remove=cards.csv", "cards.deck.json", "{\"Childs\": 1}").await.status, 422);
    assert_eq!(app.get("/projects/p/files/cards.csv").await.text(), SHEET);

    let patches = [("", "a"), ("", "b"), ("remove=cards.deck.json", "c")]
        .map(|(query, path)| patch(query, path, "x").into_future());
    futures_util::future::join_all(patches).await;
    assert_eq!(each(&app.get("/projects/p").await.json()["files"], "path"), ["a", "b", "c", "cards.csv"]);

    let read = app.get("/projects/p").await.json()["hash"].to_string();
    assert_eq!(patch("", "a", "mine").header("If-Match", &read).await.status, 200);
    assert_eq!(patch("", "a", "late").header("If-Match", &read).await.status, 412);
    assert_eq!(app.get("/projects/p/files/a").await.text(), "mine");
}

#[tokio::test]
async fn only_a_full_render_that_succeeds_moves_latest() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let good = app.render_project("p", "strict=true&snapshot=first").await;
    for partial in ["filter=Name:Imp", "outputs=items", "dpi=20", "changed_since=first"] {
        app.render_project("p", partial).await;
    }
    app.put("/projects/p/files/cards.csv").body("Name,Rul").await;
    let failed = app.post("/projects/p/render?wait=120").await.json();
    assert_eq!(failed["status"], "failed");

    assert_eq!(app.get("/projects/p").await.json()["latest"], good["id"]);
    assert_eq!(each(&latest_items(&app).await, "name"), ["Imp", "Orc", "Elf"]);
    let jobs = app.get("/projects/p/jobs").await.json();
    assert_eq!((each(&jobs["jobs"], "id").len(), &jobs["jobs"][0]["id"]), (6, &failed["id"]));
}

#[tokio::test]
async fn a_projects_jobs_run_in_order_each_on_the_files_that_it_was_given() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|_| {}).await;
    upstream.hold();
    app.put("/projects/p").json(&upstream.template()).await;
    let first = app.post("/projects/p/render").await.json();
    upstream.has_been_read(1).await;
    app.put_project("p", game("Name,Rules,Count\nBat,Fly,1\n")).await;
    let second = app.post("/projects/p/render?wait=0.3").await.json();
    assert_eq!(second["status"], "queued");
    app.put_project("p", game("Name,Rules,Count\nRat,Gnaw,1\n")).await;
    app.store().collect(i64::MAX).await.unwrap();

    upstream.release();
    assert_eq!(ended(&app, &second).await["status"], "succeeded");
    assert_eq!(ended(&app, &first).await["stats"]["items"], 3);
    assert_eq!(each(&latest_items(&app).await, "name"), ["Bat"]);
}

#[tokio::test]
async fn uids_follow_their_rows_across_edits_and_a_restart() {
    let mut app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    app.render_project("p", "").await;
    let before = latest_items(&app).await;

    app.restart().await;
    app.put_project("p", game("Name,Rules,Count\nElf,Draw 1,1\nGoblin,Deal 1,1\nOrc,Deal 9,2\n")).await;
    app.render_project("p", "filter=Name:Elf").await;
    app.store().collect(i64::MAX).await.unwrap();
    app.render_project("p", "").await;
    let old = each(&before, "uid");
    assert_eq!(each(&latest_items(&app).await, "uid"), [old[2], old[0], old[1]]);
}

#[tokio::test]
async fn unsaved_files_stand_in_for_one_preview_or_check() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let edited = "Name,Rules,Count\nImp,Deal 100,1\n";
    let stored = app.post("/projects/p/preview").await.body;
    let unsaved = app.post("/projects/p/preview").form([("file", "cards.csv", edited)]).await.body;
    assert!(unsaved != stored && unsaved == app.post("/preview").zip(game(edited)).await.body);
    assert!(app.post("/projects/p/preview").await.body == stored);
    assert_eq!(app.post("/projects/p/check").form([("file", "cards.csv", "Other\n1\n")]).await.json()["ok"], false);
    assert_eq!(app.post("/projects/p/check").await.json()["ok"], true);
}

#[tokio::test]
async fn a_project_that_brings_its_ids_json_starts_with_those_uids() {
    let app = TestApp::start().await;
    let first = Past { uids: Some(Default::default()), printed: None };
    let local = render_after(&project(game(&SHEET.replace("Imp", "Old name"))), &Options::default(), &first).unwrap();
    let ids = String::from_utf8(local.outcome.uids.unwrap().into()).unwrap();
    app.put_project("p", [game(SHEET), vec![("ids.json", ids)]].concat()).await;
    app.render_project("p", "").await;
    let items: Value = serde_json::from_slice(&local.files["items.json"]).unwrap();
    assert_eq!(each(&latest_items(&app).await, "uid"), each(&items["items"], "uid"));
}

#[tokio::test]
async fn a_render_that_was_queued_after_an_edit_with_the_files_from_before_it_is_stale() {
    let app = TestApp::start().await;
    let is_stale = async || {
        let mut events = app.get("/projects/p/events").0.send().await.unwrap();
        String::from_utf8_lossy(&events.chunk().await.unwrap().unwrap()).contains(r#""stale":true"#)
    };
    app.put_project("p", game(SHEET)).await;
    app.render_project("p", "").await;
    assert!(!is_stale().await);

    app.put("/projects/p/files/cards.csv").body("Name,Rules,Count\nBat,Fly,1\n").await;
    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(app.settings.store.data.join("deckpress.db"));
    let database = sqlx::SqlitePool::connect_with(options).await.unwrap();
    sqlx::query("UPDATE jobs SET created_at = created_at + 60000").execute(&database).await.unwrap();
    assert!(is_stale().await);
}
