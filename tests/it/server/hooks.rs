use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use super::upstream::Upstream;
use super::{SHEET, each, ended, eventually, game, route, text};
use crate::support::{Call, TestApp, tool};

/// Standard Webhooks, written out apart from the server's own code.
pub fn sign(secret: &str, id: &str, timestamp: &str, body: &[u8]) -> String {
    let key = BASE64.decode(secret.trim_start_matches("whsec_")).unwrap();
    let signed = [id.as_bytes(), b".", timestamp.as_bytes(), b".", body].concat();
    let digest = Hmac::<sha2::Sha256>::new_from_slice(&key).unwrap().chain_update(signed).finalize();
    format!("v1,{}", BASE64.encode(digest.into_bytes()))
}

fn call(app: &TestApp, secret: &str, id: &str, seconds_ago: i64) -> Call {
    let timestamp = (jiff::Timestamp::now().as_second() - seconds_ago).to_string();
    let call = app.post("/hooks/p").header("webhook-id", id).header("webhook-timestamp", &timestamp);
    call.header("webhook-signature", &sign(secret, id, &timestamp, b"{}")).body("{}")
}

async fn new_secret(app: &TestApp) -> String {
    text(&app.put("/projects/p/webhook").await.json(), "secret").to_owned()
}

async fn jobs(app: &TestApp) -> Vec<Value> {
    app.get("/projects/p/jobs").await.json()["jobs"].as_array().unwrap().clone()
}

async fn latest_has(app: &TestApp, name: &str) -> bool {
    app.get(&format!("/projects/p/latest/cards/{name}.png")).await.status == 200
}

#[tokio::test]
async fn a_bad_stale_or_outdated_signature_starts_nothing() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let (old, secret) = (new_secret(&app).await, new_secret(&app).await);
    for refused in [
        app.post("/hooks/p"),
        call(&app, &old, "a", 0),
        call(&app, &secret, "b", 330),
        call(&app, &secret, "c", -330),
        call(&app, &secret, "d", 0).body("{ }"),
    ] {
        let reply = refused.await;
        assert_eq!((reply.status, &*reply.code()), (401, "SIGNATURE_INVALID"));
    }
    assert_eq!(app.get("/projects/p/webhook").await.json()["secret"], secret);
    assert!(!app.get("/projects/p").await.text().contains(&secret));
    assert_eq!(app.delete("/projects/p/webhook").await.status, 204);
    assert_eq!(call(&app, &secret, "e", 0).await.status, 401);
    assert!(jobs(&app).await.is_empty());
}

#[tokio::test]
async fn a_repeated_call_starts_nothing_even_after_a_restart() {
    let mut app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let secret = new_secret(&app).await;
    let first = call(&app, &secret, "once", 250).await;
    assert_eq!((first.status, text(&ended(&app, &first.json()).await, "status")), (202, "succeeded"));
    app.restart().await;
    assert_eq!(call(&app, &secret, "once", 0).await.json()["id"], first.json()["id"]);
    assert_eq!(jobs(&app).await.len(), 1);
    assert_eq!(each(&app.get("/projects/p").await.json()["hook_calls"], "id"), ["once"]);

    app.delete(&route(&first.json())).await;
    assert_eq!(call(&app, &secret, "once", 0).await.status, 204, "a sender takes only a 2xx for a delivery");
    assert!(jobs(&app).await.is_empty());
}

#[tokio::test]
async fn calls_during_a_render_share_one_job_which_reads_the_last_edit() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|_| {}).await;
    app.put_project("p", [("cards.deck.json", upstream.template().to_string())]).await;
    let secret = new_secret(&app).await;
    upstream.hold();
    call(&app, &secret, "first", 0).await;
    upstream.has_been_read(1).await;
    let burst = (0..100).map(|number| call(&app, &secret, &number.to_string(), 0).into_future());
    let replies = futures_util::future::join_all(burst).await;
    upstream.edit("Name,Rules,Count\nLast,Edit,1\n");
    upstream.release();

    assert!(replies.iter().all(|reply| reply.json()["id"] == replies[0].json()["id"]));
    ended(&app, &replies[0].json()).await;
    assert!(latest_has(&app, "Last").await);
    let jobs = jobs(&app).await;
    let [second, first] = [0, 1].map(|index| text(&jobs[index], "started_at").parse::<jiff::Timestamp>().unwrap());
    assert!(jobs.len() == 2 && second.as_millisecond() - first.as_millisecond() >= 1000, "{jobs:?}");
}

#[tokio::test]
async fn a_call_does_not_join_a_job_that_an_older_version_would_follow() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|_| {}).await;
    app.put("/projects/p").json(&upstream.template()).await;
    let secret = new_secret(&app).await;
    upstream.hold();
    app.post("/projects/p/render").await;
    upstream.has_been_read(1).await;
    call(&app, &secret, "waiting", 0).await;
    let older = app.post("/projects/p/render").await.json();
    app.put_project("p", game("Name,Rules,Count\nLast,Edit,1\n")).await;
    let last = call(&app, &secret, "last", 0).await.json();
    upstream.release();
    for job in [older, last] {
        assert_eq!(ended(&app, &job).await["status"], "succeeded");
    }
    assert!(latest_has(&app, "Last").await);
}

#[test_with::executable(node)]
#[tokio::test(flavor = "multi_thread")]
async fn the_apps_script_installs_one_change_trigger_and_its_calls_arrive_and_an_outage_leaves_it_most_of_its_quota() {
    let mut node = tool("node");
    let app = TestApp::with(|settings| settings.server.api_key = "key".into()).await;
    app.put_project("p", game(SHEET)).await;
    let webhook = app.put("/projects/p/webhook").bearer("key").await.json();
    assert_eq!(webhook["url"], format!("{}/hooks/p", app.url));

    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/server/apps_script_host.js"))
        .arg(text(&webhook, "apps_script"));
    let ran = tokio::task::block_in_place(|| node.output().unwrap());
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let mut report: Value = serde_json::from_slice(&ran.stdout).unwrap();
    let minutes: [f64; 3] = serde_json::from_value(report.as_object_mut().unwrap().remove("minutes").unwrap()).unwrap();
    assert!(minutes.iter().all(|&spent| spent > 0.0 && spent < 90.0 / 2.0), "{minutes:?}");
    assert_eq!(report, json!({"triggers": ["someone else's", "ON_CHANGE"], "statuses": [202, 202, 202, 202]}));
    let calls = app.get("/projects/p").bearer("key").await.json()["hook_calls"].take();
    assert_eq!(each(&calls, "id").len(), 3 + 3, "the call whose answer was lost counts once, and each outage one");
}

#[tokio::test]
async fn polling_renders_when_the_cells_change_and_not_otherwise() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|_| {}).await;
    let mut template = upstream.template();
    for name in ["p", "unchanged"] {
        app.put_project(name, game(SHEET)).await;
    }
    template["PollSeconds"] = json!(10);
    app.put("/projects/p/files/cards.deck.json").json(&template).await;
    template["SheetFile"] = json!("cards.csv");
    app.put("/projects/unchanged/files/cards.deck.json").json(&template).await;
    for name in ["p", "unchanged"] {
        app.render_project(name, "").await;
    }

    upstream.edit("Name,Rules,Count\nLast,Edit,1\n");
    eventually("the edit is in latest", async || latest_has(&app, "Last").await).await;
    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    assert_eq!(each(&app.get("/jobs").await.json()["jobs"], "cause"), ["poll", "request", "request"]);
    assert_eq!(app.get("/projects/unchanged").await.json()["poll_seconds"], 10);
}
