use base64::Engine;
use serde_json::{Value, json};

use super::upstream::Upstream;
use super::{SHEET, each, ended, game, route, template, text};
use crate::support::TestApp;

#[tokio::test]
async fn a_render_is_accepted_at_once_and_ends_with_its_files() {
    let app = TestApp::start().await;
    let reply = app.post("/render").zip(game(SHEET)).await;
    assert_eq!((reply.status, reply.header("location")), (202, &*route(&reply.json())));
    let job = ended(&app, &reply.json()).await;
    assert_eq!(job["stats"], json!({"items": 3, "copies": 4, "rendered": 3, "reused": 0}));
    assert_eq!(job["progress"], json!({"done": 3, "total": 3}));
    assert_eq!(
        each(&job["files"], "path"),
        ["cards/Elf.png", "cards/Imp.png", "cards/Orc-x2.png", "items.json", "print.pdf"]
    );
    for file in job["files"].as_array().unwrap() {
        assert_eq!(file["bytes"], app.get(text(file, "url")).await.body.len());
    }
    let metrics = app.get("/metrics").await.text();
    for line in [
        r#"deckpress_jobs{status="succeeded"} 1"#,
        r#"deckpress_faces_total{how="rendered"} 3"#,
        r#"deckpress_http_request_seconds_count{method="POST",route="/render",status="202"} 1"#,
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} in {metrics}");
    }
}

#[tokio::test]
async fn a_failed_job_names_the_cause_and_publishes_nothing() {
    let app = TestApp::start().await;
    let reply = app.post("/render?wait=120").zip(game("Name,Rules,Count\nImp,Deal 1,1\nOrc,Deal 2,many\n")).await;
    let job = reply.json();
    assert_eq!((reply.status, text(&job, "status"), &job["files"]), (200, "failed", &json!([])));
    assert_eq!(each(&job["diagnostics"], "cell"), ["C3"]);
    for path in ["files/items.json", "archive.zip"] {
        assert_eq!(app.get(&format!("{}/{path}", route(&job))).await.code(), "JOB_HAS_NO_OUTPUTS");
    }
}

#[tokio::test]
async fn a_small_job_and_a_preview_pass_a_job_that_takes_long() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|_| {}).await;
    upstream.hold();
    let slow = app.post("/render?wait=0.05").json(&upstream.template()).await;
    assert_eq!(slow.status, 202);
    upstream.has_been_read(1).await;

    app.post("/render?wait=120").zip(game(SHEET)).await.succeeded();
    assert_eq!(app.post("/preview").zip(game(SHEET)).await.status, 200);
    let still = app.get(&format!("{}?wait=0.05", route(&slow.json()))).await;
    assert_eq!((still.status, text(&still.json(), "status")), (202, "running"));
    upstream.release();
    assert_eq!(ended(&app, &slow.json()).await["status"], "succeeded");
}

#[tokio::test]
async fn cancelling_ends_a_queued_or_running_job_and_frees_its_worker() {
    let upstream = Upstream::start().await;
    let app = upstream
        .app(|settings| (settings.jobs.workers, settings.limits.queued_jobs) = (1.try_into().unwrap(), 1))
        .await;
    upstream.hold();
    let submit = || app.post("/render").json(&upstream.template());
    let running = submit().await.json();
    upstream.has_been_read(1).await;
    let queued = submit().await.json();
    let refused = submit().await;
    assert_eq!((refused.status, &*refused.code()), (429, "LIMIT_EXCEEDED"));
    assert!(refused.text().contains("limits.queued_jobs") && refused.headers.contains_key("retry-after"));

    for job in [&queued, &running] {
        assert_eq!(app.post(&format!("{}/cancel", route(job))).await.json()["status"], "cancelled");
    }
    let next = app.post("/render?wait=120").zip(game(SHEET)).await.succeeded();
    assert_eq!(ended(&app, &running).await["status"], "cancelled");
    assert_eq!(upstream.seen.lock().unwrap().reads, 1, "the queued job never ran");
    app.post(&format!("{}/cancel", route(&next))).await.succeeded();

    assert_eq!(app.delete(&route(&next)).await.status, 204);
    assert_eq!(app.get(&format!("{}/files/items.json", route(&next))).await.code(), "JOB_UNKNOWN");
    assert_eq!(app.delete(&route(&next)).await.status, 404);
}

#[tokio::test]
async fn a_job_or_preview_past_its_time_limit_names_the_setting() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|settings| (settings.limits.job_seconds, settings.limits.preview_seconds) = (1, 2)).await;
    upstream.hold();
    let (job, preview) = tokio::join!(
        app.post("/render?wait=120").json(&upstream.template()).into_future(),
        app.post("/preview").json(&upstream.template()).into_future()
    );
    assert!(job.json()["status"] == "failed" && job.text().contains("limits.job_seconds"), "{}", job.text());
    assert!(
        preview.code() == "LIMIT_EXCEEDED" && preview.text().contains("limits.preview_seconds"),
        "{}",
        preview.text()
    );
}

#[tokio::test]
async fn events_tell_each_change_and_end_with_the_job() {
    let upstream = Upstream::start().await;
    let app = upstream.app(|_| {}).await;
    upstream.hold();
    let job = app.post("/render").json(&upstream.template()).await.json();
    upstream.has_been_read(1).await;
    let mut events = app.get(&format!("{}/events", route(&job))).0.send().await.unwrap();
    assert_eq!(events.headers()["content-type"], "text/event-stream");
    let first = String::from_utf8(events.chunk().await.unwrap().unwrap().into()).unwrap();
    assert!(first.starts_with("event: progress\n") && first.contains(r#""status":"running""#), "{first}");

    upstream.release();
    let rest = events.text().await.unwrap();
    let last: Value = serde_json::from_str(rest.split_once("event: done\ndata: ").unwrap().1).unwrap();
    assert_eq!(last, ended(&app, &job).await);
}

#[tokio::test]
async fn a_repeated_idempotency_key_gives_the_first_job_unless_the_request_differs() {
    let app = TestApp::start().await;
    let post =
        |sheet| app.post("/render?outputs=items").header("idempotency-key", "once").zip(game(sheet)).into_future();
    let replies = futures_util::future::join_all([SHEET; 4].map(post)).await;
    let jobs = app.get("/jobs").await.json();
    assert_eq!(each(&jobs["jobs"], "id").len(), 1);
    assert!(replies.iter().all(|reply| reply.status == 202 && reply.json()["id"] == jobs["jobs"][0]["id"]));
    assert_eq!(post("Name,Rules,Count\nBat,Fly,1\n").await.code(), "IDEMPOTENCY_KEY_REUSED");
}

#[tokio::test]
async fn a_repeated_idempotency_key_gives_the_first_job_after_the_project_is_broken() {
    let app = TestApp::start().await;
    app.put("/projects/p").zip(game(SHEET)).await;
    let post = || app.post("/projects/p/render?outputs=items").header("idempotency-key", "once");
    let first = post().await.json();
    assert_eq!(app.put("/projects/p").zip([("notes.txt", "no deck")]).await.status, 200);
    assert_eq!(post().await.json()["id"].as_str().unwrap(), first["id"]);
}

#[tokio::test]
async fn jobs_are_listed_newest_first_in_pages() {
    let app = TestApp::start().await;
    let mut ids = Vec::new();
    for sheet in [SHEET, "Other\n1\n", SHEET] {
        ids.push(text(&app.post("/render?outputs=items&wait=120").zip(game(sheet)).await.json(), "id").to_owned());
    }
    let first = app.get("/jobs?limit=2").await.json();
    let second = app.get(&format!("/jobs?limit=2&cursor={}", text(&first, "next"))).await.json();
    assert_eq!(each(&first["jobs"], "id"), [&ids[2], &ids[1]]);
    assert_eq!((each(&second["jobs"], "id"), &second["next"]), (vec![&*ids[0]], &Value::Null));
    assert_eq!(each(&app.get("/jobs?status=failed").await.json()["jobs"], "id"), [&ids[1]]);
}

#[tokio::test]
async fn options_in_the_query_reach_the_render() {
    let app = TestApp::start().await;
    let mut deck = template("cards.csv");
    deck["Constants"] = json!({"Set": "core"});
    deck["Output"] = json!("[[Set]] {{Name}}");
    let files = [("a.deck.json", deck.to_string()), ("b.deck.json", deck.to_string()), ("cards.csv", SHEET.into())];
    let query = "wait=120&outputs=PNG&deck=b&filter=Name:Imp&filter=Name:Elf&const=Set:promo&dpi=25.4";
    let job = app.post(&format!("/render?{query}")).zip(files).await.succeeded();
    assert_eq!(each(&job["files"], "path"), ["b/promo Elf.png", "b/promo Imp.png", "items.json"]);
    let card = image::load_from_memory(&app.get(text(&job["files"][0], "url")).await.body).unwrap();
    assert_eq!((card.width(), card.height()), (63, 88));
}

#[tokio::test]
async fn a_preview_is_the_rendered_face_and_can_say_where_its_elements_are() {
    let app = TestApp::start().await;
    let job = app.post("/render?wait=120&outputs=png").zip(game(SHEET)).await.succeeded();
    let rendered = app.get(&format!("{}/files/cards/Elf.png", route(&job))).await.body;
    let preview = |query: &str| app.post(&format!("/preview?item=3&{query}")).zip(game(SHEET));
    let pixels = |png: &[u8]| image::load_from_memory(png).unwrap().to_rgba8();
    assert!(pixels(&preview("").await.body) == pixels(&rendered));
    assert!(pixels(&preview("guides=true").await.body) != pixels(&rendered));

    let absent = preview("side=back").await;
    assert_eq!((absent.status, &*absent.code()), (404, "BACK_MISSING"));

    let details = preview("format=json").await.json();
    let image = text(&details, "image").strip_prefix("data:image/png;base64,").unwrap();
    assert!(pixels(&base64::engine::general_purpose::STANDARD.decode(image).unwrap()) == pixels(&rendered));
    let rules = details["elements"].as_array().unwrap().iter().find(|one| one["pointer"] == "/Children/1").unwrap();
    assert_eq!((&rules["cells"], &rules["box"][1], &rules["font_size"]), (&json!(["B4"]), &json!(40.0), &json!(12.0)));
    assert_eq!(app.get("/jobs").await.json()["jobs"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_check_gives_its_verdict_with_every_diagnostic() {
    let app = TestApp::start().await;
    assert_eq!(app.post("/check").zip(game(SHEET)).await.json(), json!({"ok": true, "diagnostics": []}));
    let verdict = app.post("/check").zip(game("Name,Rulez,Count\nImp,Deal 1,1\n")).await.json();
    assert_eq!((&verdict["ok"], each(&verdict["diagnostics"], "code")), (&json!(false), vec!["COLUMN_UNKNOWN"]));
}
