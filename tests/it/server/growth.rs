//! Renders that nobody was promised do not pile up.

use std::io::Cursor;

use serde_json::{Value, json};

use super::hooks::sign;
use super::{SHEET, each, ended, eventually, game, noise, route, text};
use crate::support::TestApp;

/// Asks for a render as an open studio does after a save, and gives the job once it has ended.
async fn studio_render(app: &TestApp, save: usize) -> Value {
    let job = app.post("/projects/p/render").header("Idempotency-Key", &format!("studio p {save}")).await.json();
    ended(app, &job).await
}

async fn job_ids(app: &TestApp) -> Vec<String> {
    each(&app.get("/projects/p/jobs").await.json()["jobs"], "id").into_iter().map(Into::into).collect()
}

/// Three cards that a noisy picture fills, each with the number of the save on it.
fn illustrated(save: usize) -> String {
    let children = json!([
        {"Type": "Image", "Source": "art.png"},
        {"Type": "Text", "Source": format!("{{{{Name}}}} {save}")},
    ]);
    json!({"SheetFile": "cards.csv", "OutputDPI": 100, "Outputs": ["png"], "Children": children}).to_string()
}

#[tokio::test]
async fn a_hundred_saves_in_an_open_studio_leave_at_most_three_renders_worth() {
    let app = TestApp::start().await;
    let mut art = Cursor::new(Vec::new());
    let pixels = image::RgbImage::from_raw(250, 350, noise(1, 250 * 350 * 3)).unwrap();
    pixels.write_to(&mut art, image::ImageFormat::Png).unwrap();
    let files =
        [("cards.deck.json", illustrated(0).into()), ("cards.csv", SHEET.into()), ("art.png", art.into_inner())];
    app.put_project("p", files).await;
    let store = app.store();
    eventually("the log is folded in", async || !has_log(&app)).await;
    let before = store.size_on_disk();

    let mut render_bytes = 0;
    for save in 1..=100 {
        app.put("/projects/p/files/cards.deck.json").body(illustrated(save)).await;
        let job = studio_render(&app, save).await;
        assert_eq!(job["stats"]["rendered"], 3, "{job}");
        render_bytes = job["files"].as_array().unwrap().iter().map(|file| file["bytes"].as_u64().unwrap()).sum();
    }
    assert!(render_bytes > 500_000, "the deck is too small to tell: {render_bytes}");
    eventually("the disk is given back", async || store.size_on_disk() <= before + 3 * render_bytes).await;
    assert_eq!(app.get("/projects/p/latest/cards/image1.png").await.status, 200);
}

fn has_log(app: &TestApp) -> bool {
    std::fs::metadata(app.settings.store.data.join("deckpress.db-wal")).is_ok_and(|log| log.len() > 0)
}

#[tokio::test]
async fn only_jobs_that_nobody_was_promised_go_when_they_are_replaced() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let secret = text(&app.put("/projects/p/webhook").await.json(), "secret").to_owned();
    let hook = async |id: &str| {
        let time = jiff::Timestamp::now().as_second().to_string();
        let call = app.post("/hooks/p").header("webhook-id", id).header("webhook-timestamp", &time);
        call.header("webhook-signature", &sign(&secret, id, &time, b"{}")).body("{}").await.json()
    };

    let asked_for = app.render_project("p", "").await;
    let with_key = ended(&app, &app.post("/projects/p/render").header("Idempotency-Key", "mine").await.json()).await;
    let printed = studio_render(&app, 1).await;
    app.put("/projects/p/snapshots/printed").json(&json!({"job": printed["id"]})).await;
    let followed = ended(&app, &hook("followed").await).await;
    let unvisited = hook("unvisited").await;
    studio_render(&app, 2).await;
    let latest = studio_render(&app, 3).await;
    app.put("/projects/p/files/cards.csv").body("Other\n1\n").await;
    let failed = studio_render(&app, 4).await;
    assert_eq!(failed["status"], "failed");

    let kept = [&failed, &latest, &unvisited, &followed, &printed, &with_key, &asked_for];
    eventually("the others go", async || job_ids(&app).await == kept.map(|job| text(job, "id"))).await;
    assert_eq!(app.get(&format!("{}/files/print.pdf", route(&followed))).await.status, 200);
}
