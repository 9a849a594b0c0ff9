use serde_json::json;

use super::{changes, ids, label, newest, versions};
use crate::server::{SHEET, game, noise};
use crate::support::TestApp;

async fn save(app: &TestApp, path: &str, bytes: impl AsRef<[u8]>) -> String {
    app.put(&format!("/projects/p/files/{path}")).body(bytes).await;
    newest(app, "p").await
}

fn time(text: &str) -> i64 {
    text.parse::<jiff::Timestamp>().unwrap().as_millisecond()
}

/// Gives the versions these times, oldest first.
async fn backdate(app: &TestApp, times: &[&str]) {
    let mut tx = app.store().write().await.unwrap();
    for (revision, at) in (1..).zip(times) {
        let update = sqlx::query("UPDATE versions SET at = ? WHERE revision = ?").bind(time(at)).bind(revision);
        update.execute(&mut *tx).await.unwrap();
    }
    tx.commit().await.unwrap();
}

#[tokio::test]
async fn old_versions_thin_to_the_last_of_each_day_and_then_of_each_month() {
    // The server's own collector must find nothing old enough.
    let app = TestApp::with(|settings| settings.store.keep_days = 1e6).await;
    app.put_project("p", game(SHEET)).await;
    let mut made = vec![newest(&app, "p").await];
    for (path, text) in [("a", "1"), ("b", "1"), ("a", "2"), ("a", "1"), ("c", "1"), ("c", "2"), ("c", "3")] {
        made.push(save(&app, path, text).await);
    }
    let times = [
        "2020-01-05T10:00Z",
        "2020-01-20T10:00Z",
        "2020-06-01T10:00Z",
        "2020-06-01T11:00Z",
        "2020-06-01T12:00Z",
        "2020-06-02T10:00Z",
        "2020-07-01T10:00Z",
        "2020-07-01T10:01Z",
    ];
    backdate(&app, &times).await;
    app.store().collect(time("2020-07-01T00:00Z")).await.unwrap();

    assert_eq!(ids(&app, "p").await, [7, 6, 5, 4, 1].map(|index| &*made[index]));
    let listed = versions(&app, "p").await;
    assert_eq!(changes(&listed[3]), ["added b"], "a went back to what it was");
    assert_eq!(changes(&listed[4]), ["added a", "added cards.csv", "added cards.deck.json"]);
}

#[tokio::test]
async fn labelled_snapshotted_and_played_versions_keep_their_files_and_the_others_free_theirs() {
    let app = TestApp::with(|settings| settings.store.keep_days = 1e6).await;
    let framework = ("frameworks/hero.json", json!({"id": "hero"}).to_string());
    app.put_project("p", [game(SHEET), vec![framework]].concat()).await;
    let art = |seed| noise(seed, 100_000);
    let played = save(&app, "art.bin", art(0)).await;
    assert_eq!(app.post("/campaigns").json(&json!({"project": "p"})).await.status, 201);
    let labelled = save(&app, "art.bin", art(1)).await;
    label(&app, &labelled, json!("Playtest 3")).await;
    let snapshotted = save(&app, "art.bin", art(2)).await;
    app.render_project("p", "snapshot=printed").await;
    let plain = save(&app, "art.bin", art(3)).await;
    app.render_project("p", "").await;
    let last = save(&app, "art.bin", art(4)).await;
    app.render_project("p", "").await;

    backdate(&app, &["2020-01-05T10:00Z"; 6]).await;
    app.store().collect(i64::MAX).await.unwrap();
    assert_eq!(ids(&app, "p").await, [&*last, &snapshotted, &labelled, &played]);
    for (seed, version) in [(0, played), (1, labelled), (2, snapshotted), (4, last)] {
        assert!(app.get(&format!("/projects/p/files/art.bin?version={version}")).await.body == art(seed));
    }
    assert_eq!(app.post(&format!("/projects/p/versions/{plain}/restore")).await.code(), "VERSION_UNKNOWN");
    let kept = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM chunks WHERE length(data) = 100000");
    assert_eq!(kept.fetch_one(app.store().readers()).await.unwrap(), 4);
}
