//! What must not be kept or shown: a session that was signed out, and the files that are no part of a project.

use super::{SHEET, each, game};
use crate::support::{Call, TestApp};

const KEY: &str = "a-long-key-for-tests";

async fn with_project() -> TestApp {
    let app = TestApp::with(|settings| settings.server.api_key = KEY.into()).await;
    assert_eq!(app.put("/projects/p").bearer(KEY).zip(game(SHEET)).await.status, 201);
    app
}

async fn sign_in(call: Call) -> String {
    call.bearer(KEY).await.header("set-cookie").split_once(';').unwrap().0.to_owned()
}

async fn status_with(app: &TestApp, cookie: &str) -> u16 {
    app.get("/projects/p").header("cookie", cookie).await.status
}

#[tokio::test]
async fn signing_out_ends_that_session_alone_and_for_good() {
    let mut app = with_project().await;
    let ended = sign_in(app.post("/session")).await;
    let other = sign_in(app.post("/session")).await;
    assert_eq!(status_with(&app, &ended).await, 200);

    for _ in 0..2 {
        assert_eq!(app.delete("/session").header("cookie", &ended).await.status, 204);
    }
    assert_eq!(app.put("/projects/p/files/a.txt").header("cookie", &ended).body("x").await.status, 401);
    assert_eq!((status_with(&app, &ended).await, status_with(&app, &other).await), (401, 200));
    app.restart().await;
    assert_eq!((status_with(&app, &ended).await, status_with(&app, &other).await), (401, 200));
}

#[tokio::test]
async fn signing_out_closes_the_sessions_event_streams() {
    let app = with_project().await;
    let cookie = sign_in(app.post("/session")).await;
    let mut events = app.get("/projects/p/events").header("cookie", &cookie).0.send().await.unwrap();
    assert!(events.chunk().await.unwrap().is_some());

    app.delete("/session").header("cookie", &cookie).await;
    let rest = tokio::time::timeout(std::time::Duration::from_secs(60), events.text()).await;
    assert!(rest.expect("the stream is still open").is_ok());
}

#[tokio::test]
async fn signing_in_again_ends_the_session_whose_cookie_is_replaced() {
    let app = with_project().await;
    let first = sign_in(app.post("/session")).await;
    assert_eq!(app.post("/session").header("cookie", &first).bearer("wrong").await.status, 401);
    assert_eq!(status_with(&app, &first).await, 200);

    let second = sign_in(app.post("/session").header("cookie", &first)).await;
    assert_eq!((status_with(&app, &first).await, status_with(&app, &second).await), (401, 200));
}

#[tokio::test]
async fn an_expired_session_is_refused() {
    let mut app = with_project().await;
    let cookie = sign_in(app.post("/session")).await;
    let mut tx = app.store().write().await.unwrap();
    sqlx::query("UPDATE sessions SET expires_at = expires_at - 14 * 24 * 3600 * 1000").execute(&mut *tx).await.unwrap();
    tx.commit().await.unwrap();
    app.restart().await;
    assert_eq!(status_with(&app, &cookie).await, 401);
}

const LEFT_OUT: [&str; 9] = [
    "deckpress.toml",
    "art/orc.PSD",
    "rules.pdf",
    "deckpress-data/store.db",
    "cards.csv~",
    "~$cards.xlsx",
    ".env",
    "node_modules/a/index.json",
    "art/Icon\r",
];

#[tokio::test]
async fn a_zip_and_a_form_leave_out_what_a_folder_does() {
    let app = TestApp::start().await;
    let files = || [("a.deck.json", "{}"), ("art/notes.txt", "x")].into_iter().chain(LEFT_OUT.map(|path| (path, "x")));
    // A browser writes the carriage return so.
    let part = |(path, text)| ("file", if path == "art/Icon\r" { "art/Icon%0D" } else { path }, text);
    for upload in [app.put("/projects/zip").zip(files()), app.put("/projects/form").form(files().map(part))] {
        assert_eq!(each(&upload.await.json()["files"], "path"), ["a.deck.json", "art/notes.txt"]);
    }
}

#[tokio::test]
async fn such_a_file_sent_alone_is_refused() {
    let app = TestApp::start().await;
    app.put("/projects/p").zip(game(SHEET)).await;
    for path in LEFT_OUT.into_iter().filter(|path| !path.ends_with('\r')) {
        assert_eq!(app.put(&format!("/projects/p/files/{path}")).body("x").await.code(), "PATH_INVALID", "{path}");
    }
}
