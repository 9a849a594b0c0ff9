use super::{EDITED, cards, changes, ids, newest, unzip, versions};
use crate::server::upstream::Upstream;
use crate::server::{SHEET, each, ended, text};
use crate::support::TestApp;

async fn linked_project() -> (Upstream, TestApp) {
    let upstream = Upstream::start().await;
    let app = upstream.app(|_| {}).await;
    app.put("/projects/p").json(&upstream.template()).await;
    app.render_project("p", "").await;
    (upstream, app)
}

async fn put_zip(app: &TestApp, name: &str, zip: &[u8]) {
    let reply = app.put(&format!("/projects/{name}")).header("content-type", "application/zip").body(zip).await;
    assert!(reply.status < 300, "{}", reply.text());
}

#[tokio::test]
async fn a_render_makes_a_version_when_the_linked_cells_differ_and_each_keeps_its_own_rows() {
    let (upstream, app) = linked_project().await;
    let picture = app.post("/projects/p/preview").await.body;
    app.render_project("p", "").await;
    assert_eq!(ids(&app, "p").await.len(), 1);
    app.put("/projects/p/files/notes.txt").body("x").await;
    upstream.edit(EDITED);
    app.render_project("p", "").await;
    app.store().collect(0).await.unwrap();

    let listed = versions(&app, "p").await;
    let path = text(&listed[0]["changes"][0], "path");
    assert_eq!(changes(&listed[0]), [format!("changed {path}")]);
    assert_eq!(changes(&listed[1]), ["added notes.txt"]);
    assert_eq!(each(&listed, "id").len(), 3);
    for (version, rows) in each(&listed, "id").into_iter().zip([EDITED, SHEET, SHEET]) {
        assert_eq!(app.get(&format!("/projects/p/files/{path}?version={version}")).await.text(), rows);
        let preview = app.post(&format!("/projects/p/preview?version={version}")).await;
        assert_eq!((preview.status, preview.body == picture), (200, rows == SHEET));
    }
    assert_eq!(each(&app.get("/projects/p").await.json()["files"], "path"), ["deck.deck.json", "notes.txt"]);
}

#[tokio::test]
async fn rows_that_were_read_before_an_edit_of_the_files_go_with_the_files_that_were_rendered() {
    let (upstream, app) = linked_project().await;
    upstream.edit(EDITED);
    upstream.hold();
    let job = app.post("/projects/p/render").await.json();
    upstream.has_been_read(2).await;
    app.put("/projects/p/files/notes.txt").body("x").await;
    let present = newest(&app, "p").await;
    upstream.release();
    ended(&app, &job).await;

    let ids = ids(&app, "p").await;
    assert_eq!((ids.len(), &ids[0]), (3, &present));
    let rendered = unzip(&app.get(&format!("/projects/p/archive.zip?version={}", ids[1])).await.body);
    assert!(rendered.values().any(|bytes| bytes == EDITED.as_bytes()) && !rendered.contains_key("notes.txt"));
}

#[tokio::test]
async fn an_old_version_that_is_uploaded_keeps_to_its_rows_and_says_so_until_it_is_told_otherwise() {
    let (upstream, app) = linked_project().await;
    let expected = cards(&app, "p").await;
    let zip = app.get(&format!("/projects/p/archive.zip?version={}", newest(&app, "p").await)).await.body;
    upstream.edit(EDITED);
    app.render_project("p", "").await;

    put_zip(&app, "p", &zip).await;
    assert_eq!(each(&app.render_project("p", "").await["diagnostics"], "code"), ["SHEET_STALE"]);
    assert!(cards(&app, "p").await == expected);
    assert_eq!(upstream.seen.lock().unwrap().reads, 2);

    assert_eq!(app.delete("/projects/p/files/linked-sheets/USE-THESE-ROWS.txt").await.status, 204);
    assert_eq!(app.render_project("p", "strict=true").await["stats"]["items"], 2);
}

#[tokio::test]
async fn the_present_project_follows_its_link_and_its_copy_never_replaces_a_latest_render() {
    let (upstream, app) = linked_project().await;
    let expected = cards(&app, "p").await;
    let zip = app.get("/projects/p/archive.zip").await.body;
    upstream.edit(EDITED);
    put_zip(&app, "q", &zip).await;
    assert_eq!(app.render_project("q", "strict=true").await["stats"]["items"], 2);

    let cut_off = TestApp::start().await;
    put_zip(&cut_off, "q", &zip).await;
    assert_eq!(each(&cut_off.render_project("q", "").await["diagnostics"], "code"), ["SHEET_STALE"]);
    assert!(cards(&cut_off, "q").await == expected);
    assert_eq!(cut_off.post("/projects/q/render?wait=120").await.json()["status"], "failed");
}
