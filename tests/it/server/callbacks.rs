use serde_json::{Value, json};

use super::hooks::sign;
use super::upstream::Upstream;
use super::{SHEET, eventually, game, route, text};
use crate::support::{Call, TestApp};

const SECRET: &str = "whsec_c2VjcmV0IGZvciB0ZXN0cw==";

async fn callback_reaches(app: &TestApp, job: &Value, key: &str, value: Value) -> Value {
    let state = async || app.get(&route(job)).await.json()["callback"].take();
    eventually("the callback gets that far", async || state().await[key] == value).await;
    state().await
}

/// The id and the job of each callback received, all of which must be signed with `secret`.
fn received(upstream: &Upstream, secret: &str) -> Vec<(String, Value)> {
    let callbacks = upstream.seen.lock().unwrap().callbacks.clone();
    let read = callbacks.into_iter().map(|(headers, body)| {
        let [id, timestamp, signature] =
            ["id", "timestamp", "signature"].map(|name| headers[format!("webhook-{name}")].to_str().unwrap());
        assert_eq!(signature, sign(secret, id, timestamp, &body));
        (id.to_owned(), serde_json::from_slice(&body).unwrap())
    });
    read.collect()
}

#[tokio::test]
async fn a_callback_is_signed_and_tried_again_after_a_restart() {
    let upstream = Upstream::start().await;
    let mut app = upstream
        .app(|settings| (settings.callbacks.secret, settings.callbacks.retry_seconds) = (SECRET.into(), 3600))
        .await;
    upstream.seen.lock().unwrap().refusals = 1;
    let job = app.post(&format!("/render?callback=http://{}/done", upstream.address)).zip(game(SHEET)).await.json();
    let state = callback_reaches(&app, &job, "attempts", json!(1)).await;
    assert!(state["status"] == "pending" && text(&state, "error").contains("503"), "{state}");
    app.store().collect(i64::MAX).await.unwrap();

    app.restart().await;
    assert_eq!(callback_reaches(&app, &job, "status", json!("delivered")).await["attempts"], 2);
    let posts = received(&upstream, SECRET);
    assert!(posts.len() == 2 && posts[0] == posts[1]);
    assert_eq!((&posts[0].1["id"], text(&posts[0].1, "status")), (&job["id"], "succeeded"));
}

#[tokio::test]
async fn a_failed_job_calls_back_with_its_projects_secret_until_the_attempts_run_out() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|settings| settings.callbacks.attempts = 2.try_into().unwrap()).await;
    upstream.seen.lock().unwrap().refusals = 9;
    app.put_project("p", game("Other\n1\n")).await;
    let render = || app.post(&format!("/projects/p/render?callback=http://{}/done", upstream.address));
    assert_eq!(render().await.code(), "CALLBACK_SECRET_MISSING");

    let webhook = app.put("/projects/p/webhook").await.json();
    callback_reaches(&app, &render().await.json(), "status", json!("failed")).await;
    let posts = received(&upstream, text(&webhook, "secret"));
    assert_eq!((posts.len(), text(&posts[1].1, "status")), (2, "failed"));
}

#[tokio::test]
async fn a_receiver_that_is_gone_is_left_alone_and_a_busy_one_until_the_time_it_names() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|settings| settings.callbacks.secret = SECRET.into()).await;
    let tried_once = async |path: &str| {
        let render =
            app.post("/render?outputs=items").0.query(&[("callback", format!("http://{}{path}", upstream.address))]);
        callback_reaches(&app, &Call(render).zip(game(SHEET)).await.json(), "attempts", json!(1)).await
    };
    assert_eq!(tried_once("/gone").await["status"], "failed");

    for later in ["3600", "Fri,+01+Jan+2100+00:00:00+GMT"] {
        assert_eq!(tried_once(&format!("/busy?{later}")).await["status"], "pending");
    }
    let pending = app.store().pending_callbacks(9).await.unwrap();
    let hours = pending.iter().map(|callback| ((callback.due - deckpress::store::now()) as f64 / 3.6e6).round());
    assert_eq!(Vec::from_iter(hours), [1.0, 24.0], "no pause is longer than a day");
}

#[tokio::test]
async fn a_callback_to_a_private_address_is_refused_unless_it_is_allowed() {
    let upstream = Upstream::start().await;
    let app = TestApp::with(|settings| settings.callbacks.secret = SECRET.into()).await;
    let reply = app.post(&format!("/render?callback=http://{}/done", upstream.address)).zip(game(SHEET)).await;
    assert!(reply.status == 422 && reply.text().contains("fetch.allow_hosts"), "{}", reply.text());
    assert_eq!(app.get("/jobs").await.json()["jobs"], json!([]));
}
