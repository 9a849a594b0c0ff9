//! Heavy work beside light work.

use std::io::Cursor;

use futures_util::future::join_all;
use serde_json::json;

use super::{SHEET, game, text};
use crate::support::TestApp;

/// One face that takes many minutes, in steps that are each within every limit.
fn endless_face() -> [(&'static str, String); 1] {
    let veil = json!({"Type": "Circle", "FillColor": "radial-gradient(red, blue)", "Opacity": 0.5});
    let veils = json!({"Opacity": 0.5, "Children": vec![veil; 5000]});
    [("a.deck.json", json!({"Outputs": ["png"], "OutputDPI": 1200, "Children": [veils]}).to_string())]
}

#[tokio::test]
async fn workers_in_the_middle_of_a_face_are_freed_by_cancel_and_by_delete() {
    let app = TestApp::with(|settings| settings.jobs.workers = 2.try_into().unwrap()).await;
    let mut routes = Vec::new();
    for _ in 0..2 {
        let job = app.post("/render").zip(endless_face()).await.json();
        let route = format!("/jobs/{}", text(&job, "id"));
        // The total is known once the face is laid out.
        while app.get(&route).await.json()["progress"]["total"] != 1 {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        routes.push(route);
    }
    assert_eq!(app.post(&format!("{}/cancel", routes[0])).await.json()["status"], "cancelled");
    app.post("/render?wait=120").zip(game(SHEET)).await.succeeded();
    assert_eq!(app.get(&routes[1]).await.json()["status"], "running");
    assert_eq!(app.delete(&routes[1]).await.status, 204);
}

#[tokio::test]
async fn a_time_limit_ends_jobs_and_previews_in_the_middle_of_a_face() {
    let app = TestApp::with(|settings| (settings.limits.job_seconds, settings.limits.preview_seconds) = (2, 2)).await;
    let job = app.post("/render?wait=120").zip(endless_face()).into_future();
    let previews = join_all((0..6).map(|_| app.post("/preview").zip(endless_face()).into_future()));
    let (job, previews) = tokio::join!(job, previews);
    assert!(job.json()["status"] == "failed" && job.text().contains("limits.job_seconds"), "{}", job.text());
    for preview in previews {
        assert!(preview.text().contains("limits.preview_seconds"), "{}", preview.text());
    }
}

#[tokio::test]
async fn work_that_must_take_turns_for_memory_all_ends_with_the_same_card() {
    let app = TestApp::start().await;
    // Each clone counts as a copy of the shape's long class, though it is quick to read.
    let shape = format!("<rect id='r' width='9' height='9' class='{}'/>", "a".repeat(1 << 20));
    let clones = "<use href='#r'/>".repeat(400);
    let art = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10'>{shape}{clones}</svg>");
    let template = json!({"OutputDPI": 30, "Children": [{"Type": "Image", "Source": "art"}]}).to_string();
    let preview = |_| app.post("/preview").zip([("a.deck.json", &template), ("art.svg", &art)]).into_future();
    let previews = join_all((0..4).map(preview)).await;
    assert!(previews.iter().all(|preview| preview.status == 200 && preview.body == previews[0].body));
}

#[tokio::test]
async fn the_memory_limit_refuses_an_image_by_its_bytes_and_not_by_its_pixels() {
    let app = TestApp::with(|settings| settings.limits.memory_bytes = 2 << 20).await;
    let template = json!({"OutputDPI": 30, "Children": [{"Type": "Image", "Source": "art"}]}).to_string();
    let preview = |image: image::DynamicImage| {
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, image::ImageFormat::Png).unwrap();
        app.post("/preview").zip([("a.deck.json", template.as_bytes()), ("art.png", png.get_ref())]).into_future()
    };
    // 250,000 pixels take 1 MB at four bytes each, and 3 MB at eight that then become four.
    assert_eq!(preview(image::DynamicImage::new_rgba8(500, 500)).await.status, 200);
    let refused = preview(image::DynamicImage::new_rgba16(500, 500)).await;
    assert_eq!(refused.code(), "LIMIT_EXCEEDED");
    assert!(refused.text().contains("art.png") && refused.text().contains("limits.memory_bytes"), "{}", refused.text());
}
