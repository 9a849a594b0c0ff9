//! The HTML shells and their assets.

use std::io::Read;

use regex::Regex;

use crate::support::TestApp;

const VIEWS: [&str; 9] = ["gallery", "decks", "editor", "data", "files", "history", "print", "connect", "campaigns"];

#[tokio::test]
async fn every_page_forbids_other_sources_and_links_only_to_assets_that_exist() {
    let app = TestApp::start().await;
    let linked = Regex::new(r#"<(?:link|script|img)[^>]* (?:href|src)="([^"]*)""#).unwrap();
    for path in VIEWS.map(|view| format!("/studio/game/{view}")).into_iter().chain(["/".into(), "/table/1".into()]) {
        let page = app.get(&path).await;
        let policy = page.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe") && !policy.contains("http"));
        let text = page.text();
        let assets: Vec<&str> = linked.captures_iter(&text).map(|found| found.get(1).unwrap().as_str()).collect();
        assert!(assets.iter().any(|asset| asset.ends_with("/main.js")), "{path}");
        for asset in assets {
            let (plain, zipped) = (app.get(asset).await, app.get(asset).header("accept-encoding", "gzip").await);
            let mut unzipped = Vec::new();
            flate2::read::GzDecoder::new(&*zipped.body).read_to_end(&mut unzipped).unwrap();
            assert_eq!((plain.status, &*plain.body), (200, &*unzipped), "{asset}");
        }
    }
    assert_eq!(app.get("/studio/game/galery").await.json()["diagnostics"][0]["hint"], "Did you mean \"gallery\"?");
    assert_eq!(app.get("/studio/%3Cb%3E").await.status, 404);
}

#[tokio::test]
async fn with_a_key_the_page_asks_for_it_and_its_routes_need_it() {
    let app = TestApp::with(|settings| settings.server.api_key = "a-long-enough-test-key".into()).await;
    assert!(app.get("/studio/game/editor").await.text().contains(r#"data-view="signin""#));
    assert!(
        app.get("/studio/game/editor").bearer("a-long-enough-test-key").await.text().contains(r#"data-view="editor""#)
    );
    assert!(app.get("/table/1").await.text().contains(r#"data-view="table""#));
    let reads = ["overview", "decks", "rows", "events", "outline", "usage", "first-sheet", "thumbnail"]
        .map(|route| format!("/projects/game/{route}"));
    for path in reads.iter().map(String::as_str).chain(["/jobs/1/cards", "/jobs/1/thumbnails/a.png"]) {
        assert_eq!(app.get(path).await.status, 401, "{path}");
    }
    for path in ["/edits", "/projects/game/cells", "/imports", "/imports/1/accept", "/projects/game/decks/cards/copy"] {
        assert_eq!(app.post(path).await.status, 401, "{path}");
    }
}
