use reqwest::Method;
use serde_json::json;

use super::{EDITED, ids, label, newest, rename};
use crate::server::{SHEET, game, text};
use crate::support::{Call, TestApp};

async fn tag(app: &TestApp) -> String {
    app.get("/projects/p").await.header("etag").to_owned()
}

#[tokio::test]
async fn every_write_to_a_project_is_refused_unless_its_condition_holds() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let first = newest(&app, "p").await;
    let job = app.render_project("p", "snapshot=printed").await;
    app.put("/projects/p/webhook").await;
    let writes: [&dyn Fn() -> Call; 14] = [
        &|| app.put("/projects/p").zip(game(EDITED)),
        &|| app.post(&format!("/projects/p/versions/{first}/restore?path=cards.csv")),
        &|| app.call(Method::PATCH, "/projects/p").form([("file", "a", "a")]),
        &|| app.post(&format!("/projects/p/versions/{first}/restore")),
        &|| label(&app, &first, json!("Playtest 3")),
        &|| app.post("/projects/p/render?wait=120"),
        &|| app.put("/projects/p/snapshots/printed").json(&json!({"job": job["id"]})),
        &|| app.delete("/projects/p/snapshots/printed"),
        &|| app.put("/projects/p/webhook"),
        &|| app.delete("/projects/p/webhook"),
        &|| app.delete("/projects/p/published"),
        &|| app.post("/projects/p/copy").json(&json!({"name": "copy"})),
        &|| rename(&app, "p", "p"),
        &|| app.delete("/projects/p"),
    ];
    let mut present = String::new();
    for (index, write) in writes.iter().enumerate() {
        present = tag(&app).await;
        let before = app.get("/projects/p").await.json();
        for (name, value) in [("if-match", "\"0000\""), ("if-none-match", "*"), ("if-none-match", &present)] {
            let reply = write().header(name, value).await;
            assert_eq!((reply.status, &*reply.code()), (412, "FILE_CHANGED"), "{index} {name}");
        }
        assert_eq!(app.get("/projects/p").await.json(), before, "{index}");
        let reply = write().header("if-match", &format!("\"0000\", {present}")).await;
        assert!(reply.status < 300, "{index}: {}", reply.text());
    }

    let trashed = format!("/trash/{}", text(&app.get("/trash").await.json()["projects"][0], "id"));
    let restore = || app.post(&format!("{trashed}/restore"));
    assert_eq!(app.delete(&trashed).header("if-match", "\"0000\"").await.status, 412);
    assert_eq!(restore().header("if-match", "\"0000\"").await.status, 412);
    assert_eq!(restore().header("if-match", &present).await.status, 200);
}

#[tokio::test]
async fn of_uploads_that_race_under_one_condition_one_wins() {
    let app = TestApp::start().await;
    assert_eq!(app.put("/projects/p").header("if-match", "*").zip(game(SHEET)).await.status, 412);
    let race = async |name: &str, value: &str| {
        let upload = |number| app.put("/projects/p").header(name, value).zip([("a.txt", format!("{name} {number}"))]);
        let replies = futures_util::future::join_all((0..4).map(|number| upload(number).into_future())).await;
        let mut statuses: Vec<u16> = replies.iter().map(|reply| reply.status).collect();
        statuses.sort_unstable();
        statuses
    };
    assert_eq!(race("if-none-match", "*").await, [201, 412, 412, 412]);
    assert_eq!(race("if-match", &tag(&app).await).await, [200, 412, 412, 412]);
    assert_eq!(ids(&app, "p").await.len(), 2);
}
