use super::{SHEET, eventually, game, noise, route, text};
use crate::support::TestApp;

#[tokio::test]
async fn old_jobs_expire_with_their_disk_while_latest_and_snapshots_stay() {
    let mut app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let snapshot = app.render_project("p", "snapshot=printed").await;
    let replaced = app.render_project("p", "").await;
    app.put_project("p", game("Name,Rules,Count\nBat,Fly,1\n")).await;
    let latest = app.render_project("p", "").await;
    let partial = app.render_project("p", "outputs=items").await;
    let mut files: Vec<(&str, Vec<u8>)> = game(SHEET).into_iter().map(|(path, text)| (path, text.into())).collect();
    files.push(("unused.bin", noise(1, 12 << 20)));
    let one_off = app.post("/render?wait=120").zip(files).await.succeeded();

    app.settings.store.keep_days = 1e-9;
    app.restart().await;
    assert!(app.store().size_on_disk() > 12 << 20);
    eventually("the disk is given back", async || app.store().size_on_disk() < 6 << 20).await;
    for job in [replaced, partial, one_off] {
        assert_eq!(app.get(&route(&job)).await.code(), "JOB_UNKNOWN");
    }
    for file in [snapshot, latest].iter().flat_map(|job| job["files"].as_array().unwrap()) {
        assert_eq!(file["bytes"], app.get(text(file, "url")).await.body.len());
    }
    app.render_project("p", "changed_since=printed").await;
}

#[tokio::test]
async fn with_the_disk_nearly_full_new_work_gets_507_and_stored_work_stays() {
    let mut app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let job = app.render_project("p", "").await;
    app.settings.store.min_free_bytes = u64::MAX;
    app.restart().await;
    for call in [
        app.post("/render").zip(game(SHEET)),
        app.post("/projects/p/render"),
        app.put("/projects/p").zip([("a", "x")]),
        app.put("/projects/p/files/cards.csv").body("x"),
    ] {
        let reply = call.await;
        assert_eq!((reply.status, &*reply.code()), (507, "STORE_FULL"));
    }
    assert_eq!(app.get("/projects/p/files/cards.csv").await.text(), SHEET);
    assert_eq!(app.get("/projects/p/latest/print.pdf").await.status, 200);
    assert_eq!(app.delete(&route(&job)).await.status, 204);
}

#[tokio::test]
async fn a_write_that_finds_the_disk_full_fails_one_request() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    // SQLite then fails just as it does when the disk has no more room: about 4 MiB from now.
    let mut tx = app.store().write().await.unwrap();
    let pages: i64 = sqlx::query_scalar("PRAGMA page_count").fetch_one(&mut *tx).await.unwrap();
    sqlx::query(sqlx::AssertSqlSafe(format!("PRAGMA max_page_count = {}", pages + 64)))
        .execute(&mut *tx)
        .await
        .unwrap();
    tx.commit().await.unwrap();

    let large = || [("file", "large.bin", noise(1, 12 << 20)), ("template", "a.json", "{\"OutputDPI\": 9}".into())];
    for call in [app.put("/projects/p").form(large()), app.post("/render").form(large())] {
        let reply = call.await;
        assert_eq!((reply.status, &*reply.code()), (507, "STORE_FULL"));
        app.store().collect(0).await.unwrap();
    }
    assert_eq!(app.get("/jobs").await.json()["jobs"], serde_json::json!([]));
    assert_eq!(app.render_project("p", "").await["stats"]["items"], 3);
}
