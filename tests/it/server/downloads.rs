use std::io::{Cursor, Read};

use serde_json::json;

use super::{SHEET, each, game, route, text};
use crate::support::TestApp;

#[tokio::test]
async fn a_file_can_be_revalidated_and_fetched_in_ranges() {
    let app = TestApp::start().await;
    app.put_project("p", [("digits.txt", "0123456789"), ("empty.txt", "")]).await;
    let get = || app.get("/projects/p/files/digits.txt");
    let tag = format!("\"{}\"", blake3::hash(b"0123456789"));
    assert_eq!(get().await.header("etag"), tag);
    assert_eq!(get().header("if-none-match", &format!("\"old\", W/{tag}")).await.status, 304);

    for (range, body, told) in [("2-4", "234", "2-4"), ("7-", "789", "7-9"), ("-2", "89", "8-9"), ("8-99", "89", "8-9")]
    {
        let reply = get().header("range", &format!("bytes={range}")).header("if-range", &tag).await;
        assert_eq!(
            (reply.status, &*reply.text(), reply.header("content-range")),
            (206, body, &*format!("bytes {told}/10"))
        );
    }
    for ignored in [get().header("range", "bytes=2-4").header("if-range", "\"old\""), get().header("range", "lines=1")]
    {
        assert_eq!(ignored.await.text(), "0123456789");
    }
    let beyond = get().header("range", "bytes=10-").await;
    assert_eq!(
        (beyond.status, beyond.header("content-range"), &*beyond.code()),
        (416, "bytes */10", "RANGE_UNSATISFIABLE")
    );
    assert_eq!(app.get("/projects/p/files/empty.txt").header("range", "bytes=-5").await.status, 200);
}

#[tokio::test]
async fn a_download_is_not_resumed_with_the_rest_of_a_newer_file() {
    let app = TestApp::start().await;
    app.put_project("p", [("digits.txt", "0123456789")]).await;
    let tag = app.get("/projects/p/files/digits.txt").await.header("etag").to_owned();
    let resume = || app.get("/projects/p/files/digits.txt").header("range", "bytes=5-").header("if-match", &tag);
    assert_eq!(resume().await.text(), "56789");
    app.put_project("p", [("digits.txt", "9876543210")]).await;
    let refused = resume().await;
    assert_eq!((refused.status, &*refused.code()), (412, "FILE_CHANGED"));
}

#[tokio::test]
async fn an_uploaded_page_or_drawing_is_served_so_that_nothing_in_it_runs() {
    let app = TestApp::start().await;
    app.put_project("p", [("a.html", "<p>"), ("a.js", "1"), ("b.svg", "<svg/>"), ("c", "<p>")]).await;
    for (path, content_type) in [
        ("a.html", "text/plain"),
        ("a.js", "text/plain"),
        ("b.svg", "image/svg+xml"),
        ("c", "application/octet-stream"),
    ] {
        let reply = app.get(&format!("/projects/p/files/{path}")).await;
        assert!(reply.header("content-type").starts_with(content_type), "{path}");
        assert!(reply.header("content-security-policy").starts_with("sandbox; default-src 'none'"));
        assert_eq!(reply.header("x-content-type-options"), "nosniff");
    }
}

#[tokio::test]
async fn the_archive_holds_every_output_under_its_name() {
    let app = TestApp::start().await;
    let job = app.post("/render?wait=120").zip(game("Name,Rules,Count\nHéros 50% & co,Win,1\n")).await.succeeded();
    let mut archive =
        zip::ZipArchive::new(Cursor::new(app.get(&format!("{}/archive.zip", route(&job))).await.body)).unwrap();
    assert_eq!(archive.len(), 3);
    for file in job["files"].as_array().unwrap() {
        let mut bytes = Vec::new();
        archive.by_name(text(file, "path")).unwrap().read_to_end(&mut bytes).unwrap();
        assert!(bytes == app.get(text(file, "url")).await.body, "{file}");
    }
    let slip = app.get(&format!("{}/files/prnt.pdf", route(&job))).await;
    assert_eq!(slip.json()["diagnostics"][0]["hint"], "Did you mean \"print.pdf\"?");
}

/// The address of the first sheet in a Tabletop Simulator export.
pub async fn face_url(app: &TestApp, job: &serde_json::Value) -> String {
    let files = each(&job["files"], "url");
    let saved = files.iter().find(|url| url.contains("tts") && url.ends_with(".json")).unwrap();
    let saved = app.get(saved).bearer("key").await.json();
    let decks = saved["ObjectStates"][0]["CustomDeck"].as_object().unwrap();
    text(decks.values().next().unwrap(), "FaceURL").to_owned()
}

#[tokio::test]
async fn a_projects_tabletop_images_are_public_until_they_are_withdrawn() {
    let app = TestApp::with(|settings| {
        settings.server.api_key = "key".into();
        settings.server.public_url = "https://cards.example/".into();
    })
    .await;
    let publish = async |name| {
        app.put_project(name, game(SHEET)).await;
        let job = app.render_project(name, "outputs=tts").await;
        let url = face_url(&app, &job).await;
        app.delete(&route(&job)).bearer("key").await;
        url.strip_prefix("https://cards.example").unwrap().to_owned()
    };
    let (first, other) = (publish("a").await, publish("b").await);
    assert!(first != other && first == publish("a").await);
    app.store().collect(i64::MAX).await.unwrap();
    image::load_from_memory(&app.get(&first).await.body).unwrap();

    assert_eq!(app.delete("/projects/a/published").bearer("key").await.status, 204);
    assert_ne!(publish("a").await, first);
    assert_eq!((app.get(&first).await.status, app.get(&other).await.status), (404, 200));
    app.delete("/projects/b").bearer("key").await;
    assert_eq!(app.get(&other).await.status, 404);
}

#[tokio::test]
async fn a_one_off_render_publishes_nothing_and_points_at_its_base_url() {
    let app = TestApp::start().await;
    let job =
        app.post("/render?wait=120&outputs=tts&base_url=https://cdn.example/game").zip(game(SHEET)).await.succeeded();
    assert!(face_url(&app, &job).await.starts_with("https://cdn.example/game/"));
    let published: i64 =
        sqlx::query_scalar("SELECT count(*) FROM published").fetch_one(app.store().readers()).await.unwrap();
    assert_eq!((published, &job["diagnostics"]), (0, &json!([])));
}
