use serde_json::json;

use super::{EDITED, cards, hook, ids, new_secret, publish};
use crate::server::upstream::Upstream;
use crate::server::{SHEET, each, eventually, game, noise, route, text};
use crate::support::TestApp;

/// The route of the project that was deleted last.
async fn trashed(app: &TestApp) -> String {
    format!("/trash/{}", text(&app.get("/trash").await.json()["projects"][0], "id"))
}

#[tokio::test]
async fn a_deleted_project_is_out_of_reach_at_once_and_comes_back_whole() {
    let mut app = TestApp::start().await;
    app.put_project("p", game(EDITED)).await;
    app.put_project("p", game(SHEET)).await;
    let job = app.render_project("p", "snapshot=printed").await;
    let image = publish(&app, "p").await;
    let secret = new_secret(&app, "p").await;
    let before = (app.get("/projects/p").await.json(), ids(&app, "p").await, cards(&app, "p").await);

    assert_eq!(app.delete("/projects/p").await.status, 204);
    assert_eq!(hook(&app, "p", &secret, "a").await.status, 401);
    for gone in [&image, &route(&job), text(&job["files"][0], "url"), "/projects/p/versions"] {
        assert_eq!(app.get(gone).await.status, 404, "{gone}");
    }
    assert_eq!(app.get("/projects").await.json()["projects"], json!([]));
    assert_eq!(app.get("/jobs").await.json()["jobs"], json!([]));
    assert_eq!(each(&app.get("/trash").await.json()["projects"], "name"), ["p"]);

    app.restart().await;
    app.store().collect(0).await.unwrap();
    let restore = format!("{}/restore", trashed(&app).await);
    assert_eq!(app.post(&restore).await.status, 200);
    assert!((app.get("/projects/p").await.json(), ids(&app, "p").await, cards(&app, "p").await) == before);
    assert_eq!(app.get(&image).await.status, 200);
    assert_eq!(hook(&app, "p", &secret, "b").await.status, 202);
    assert_eq!(app.post(&restore).await.code(), "TRASH_UNKNOWN");
}

#[tokio::test]
async fn a_project_whose_name_is_taken_again_comes_back_under_another() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    app.delete("/projects/p").await;
    app.put_project("p", game(EDITED)).await;
    assert_eq!(ids(&app, "p").await.len(), 1);

    let restore = format!("{}/restore", trashed(&app).await);
    let taken = app.post(&restore).await;
    assert_eq!((taken.status, &*taken.code()), (409, "PROJECT_EXISTS"));
    assert_eq!(app.post(&restore).json(&json!({"name": "a b"})).await.code(), "NAME_INVALID");
    assert_eq!(app.post(&restore).json(&json!({"name": "q"})).await.json()["name"], "q");
    assert_eq!(app.get("/projects/q/files/cards.csv").await.text(), SHEET);
    assert_eq!(app.get("/projects/p/files/cards.csv").await.text(), EDITED);
}

#[tokio::test]
async fn deleting_cancels_the_jobs_that_have_not_ended() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|_| {}).await;
    app.put("/projects/p").json(&upstream.template()).await;
    upstream.hold();
    for _running_then_waiting in 0..2 {
        app.post("/projects/p/render").await;
    }
    upstream.has_been_read(1).await;
    app.delete("/projects/p").await;
    upstream.release();
    app.post(&format!("{}/restore", trashed(&app).await)).await;
    assert_eq!(each(&app.get("/projects/p/jobs").await.json()["jobs"], "status"), ["cancelled"; 2]);
    app.render_project("p", "").await;
}

#[tokio::test]
async fn purging_and_expiry_give_the_disk_back() {
    let app = TestApp::start().await;
    for way in ["purge", "empty", "expire"] {
        app.put_project("p", [("big.bin", noise(1, 10 << 20))]).await;
        app.put_project("p", game(SHEET)).await;
        app.delete(&format!("/projects/p?purge={}", way == "purge")).await;
        if way != "purge" {
            app.store().collect(0).await.unwrap();
            assert!(app.store().size_on_disk() > 10 << 20);
        }
        match way {
            "empty" => assert_eq!(app.delete(&trashed(&app).await).await.status, 204),
            "expire" => app.store().collect(i64::MAX).await.unwrap(),
            _ => {}
        }
        assert_eq!(app.get("/trash").await.json()["projects"], json!([]));
        eventually(way, async || app.store().size_on_disk() < 6 << 20).await;
    }
}
