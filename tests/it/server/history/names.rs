use serde_json::json;

use super::{EDITED, cards, hook, ids, new_secret, publish, rename};
use crate::server::upstream::Upstream;
use crate::server::{SHEET, each, ended, game, route, text};
use crate::support::TestApp;

#[tokio::test]
async fn a_renamed_project_keeps_everything_and_a_new_one_under_its_old_name_gets_nothing() {
    let mut app = TestApp::start().await;
    let framework = ("frameworks/hero.json", json!({"id": "hero"}).to_string());
    app.put_project("old", [game(SHEET), vec![framework]].concat()).await;
    let job = app.render_project("old", "snapshot=printed").await;
    let image = publish(&app, "old").await;
    let secret = new_secret(&app, "old").await;
    let first_call = ended(&app, &hook(&app, "old", &secret, "first").await.json()).await;
    let campaign = app.post("/campaigns").json(&json!({"project": "old"})).await.json();
    let history = ids(&app, "old").await;

    assert_eq!(rename(&app, "old", "between").await.json()["name"], "between");
    assert_eq!(rename(&app, "between", "new").await.status, 200);
    assert_eq!(app.get("/projects/old").await.status, 404);
    app.put_project("old", game(EDITED)).await;
    let other_secret = new_secret(&app, "old").await;
    app.restart().await;

    assert_eq!(ids(&app, "new").await, history);
    assert_eq!(app.get(&route(&job)).await.json()["project"], "new");
    assert_eq!(each(&app.get("/projects/new").await.json()["snapshots"], "job"), [text(&job, "id")]);
    assert_eq!(app.get(&image).await.status, 200);
    assert_eq!(each(&app.get("/campaigns?project=new").await.json()["campaigns"], "id"), [text(&campaign, "id")]);
    let update = app.post(&format!("/campaigns/{}/update", text(&campaign, "id"))).bearer(text(&campaign, "token"));
    assert_eq!(update.await.status, 200);
    assert_eq!(app.get("/projects/old/jobs").await.json()["jobs"], json!([]));

    assert_eq!(hook(&app, "old", &secret, "first").await.json()["id"], first_call["id"]);
    for address in ["old", "between", "new"] {
        assert_eq!(hook(&app, address, &secret, address).await.json()["project"], "new");
    }
    assert_eq!(hook(&app, "old", &other_secret, "other").await.json()["project"], "old");
    assert_eq!(hook(&app, "new", &other_secret, "stray").await.status, 401);
}

#[tokio::test]
async fn jobs_that_run_or_wait_during_a_rename_end_in_the_renamed_project() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|_| {}).await;
    app.put("/projects/old").json(&upstream.template()).await;
    upstream.hold();
    let running = app.post("/projects/old/render?snapshot=printed").await.json();
    let waiting = app.post("/projects/old/render?outputs=items").await.json();
    upstream.has_been_read(1).await;
    rename(&app, "old", "new").await;
    app.put_project("old", game(EDITED)).await;
    upstream.release();

    assert_eq!(ended(&app, &waiting).await["status"], "succeeded");
    assert_eq!(each(&app.get("/projects/new").await.json()["snapshots"], "job"), [text(&running, "id")]);
    assert_eq!(app.get("/projects/old").await.json()["snapshots"], json!([]));
    let first = cards(&app, "new").await;
    app.render_project("new", "").await;
    assert!(cards(&app, "new").await == first);
}

#[tokio::test]
async fn a_campaign_of_a_deleted_project_cannot_update_into_an_older_one_that_is_given_its_name() {
    let app = TestApp::start().await;
    for name in ["older", "p"] {
        app.put_project(name, [("frameworks/hero.json", json!({"id": "hero"}).to_string())]).await;
    }
    let campaign = app.post("/campaigns").json(&json!({"project": "p"})).await.json();
    app.delete("/projects/p").await;
    rename(&app, "older", "p").await;
    let update = app.post(&format!("/campaigns/{}/update", text(&campaign, "id"))).bearer(text(&campaign, "token"));
    assert_eq!(update.await.code(), "UPDATE_CONFLICT");
}

#[tokio::test]
async fn a_copy_has_the_same_cards_and_a_life_of_its_own_and_no_name_is_taken_over() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    app.render_project("p", "").await;
    new_secret(&app, "p").await;
    let expected = cards(&app, "p").await;
    let copy = app.post("/projects/p/copy").json(&json!({"name": "q"})).await;
    assert_eq!((copy.status, &copy.json()["webhook"]), (201, &json!(false)));

    for route in ["rename", "copy"] {
        let call = |name| app.post(&format!("/projects/p/{route}")).json(&json!({"name": name}));
        let taken = call("q").await;
        assert_eq!((taken.status, &*taken.code()), (409, "PROJECT_EXISTS"));
        assert_eq!(call("~a b").await.code(), "NAME_INVALID");
    }
    app.delete("/projects/p?purge=true").await;
    app.render_project("q", "").await;
    assert!(cards(&app, "q").await == expected);
    assert_eq!(ids(&app, "q").await.len(), 1);
}
