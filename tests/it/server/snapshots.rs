//! A stored project's snapshots, when they are taken again.

use serde_json::{Value, json};

use super::{SHEET, each, game, route, text};
use crate::support::TestApp;

/// The names of the cards that the owner of a snapshot is to take out, and whether they have any to print.
async fn since(app: &TestApp, snapshot: &str) -> (String, bool) {
    let job = app.render_project("p", &format!("changed_since={snapshot}")).await;
    let discard = app.get(&format!("{}/files/discard.csv", route(&job))).await.text();
    let mut names: Vec<&str> = discard.lines().skip(1).map(|row| row.split(',').nth(2).unwrap()).collect();
    names.sort();
    (names.join(" "), each(&job["files"], "path").contains(&"print.pdf"))
}

async fn snapshots(app: &TestApp) -> Value {
    app.get("/projects/p").await.json()["snapshots"].take()
}

#[tokio::test]
async fn replaced_snapshots_stay_with_their_jobs_until_they_are_deleted() {
    let app = TestApp::start().await;
    let mut jobs = Vec::new();
    let second = SHEET.replace("Deal 1", "Deal 7");
    let third = second.replace("Draw 1", "Draw 7");
    for sheet in [SHEET, &second, &third, &third] {
        app.put_project("p", game(sheet)).await;
        jobs.push(app.render_project("p", "snapshot=printed").await);
    }
    app.store().collect(i64::MAX).await.unwrap();
    assert_eq!(each(&snapshots(&app).await, "name"), ["printed", "printed~1", "printed~2"]);
    assert_eq!(each(&snapshots(&app).await, "job"), [3, 1, 0].map(|at| text(&jobs[at], "id")));
    assert_eq!(since(&app, "printed").await, (String::new(), false));
    assert_eq!(since(&app, "printed~1").await, ("Elf".into(), true));
    assert_eq!(since(&app, "printed~2").await, ("Elf Imp".into(), true));
    assert_eq!(app.post("/projects/p/render?changed_since=printed~3").await.code(), "SNAPSHOT_UNKNOWN");
    assert_eq!(app.post("/projects/p/render?snapshot=printed~1").await.code(), "NAME_INVALID");
    let named = app.put("/projects/p/snapshots/printed~1").json(&json!({"job": jobs[0]["id"]})).await;
    assert_eq!(named.code(), "NAME_INVALID");

    for at in [0, 1, 3] {
        let refusal = app.delete(&route(&jobs[at])).await;
        assert_eq!((refusal.status, &*refusal.code()), (409, "JOB_IN_USE"));
    }
    assert_eq!(app.delete("/projects/p/snapshots/printed~1").await.status, 204);
    assert_eq!(app.delete(&route(&jobs[1])).await.status, 204);

    // The gap is filled, and the order stays.
    app.put_project("p", game(SHEET)).await;
    let last = app.render_project("p", "snapshot=printed").await;
    assert_eq!(each(&snapshots(&app).await, "job"), [&last, &jobs[3], &jobs[0]].map(|job| text(job, "id")));
}

#[tokio::test]
async fn a_filtered_render_updates_only_its_cards_by_either_route() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    app.render_project("p", "snapshot=printed").await;
    app.put_project("p", game("Name,Rules,Count\nElf,Draw 7,1\nOrc,Deal 7,2\nImp,Deal 7,1\n")).await;
    app.render_project("p", "filter=Name:Imp&snapshot=printed").await;
    assert_eq!(since(&app, "printed").await, ("Elf Orc".into(), true));

    let orc = app.render_project("p", "filter=Name:Orc").await;
    for _twice in 0..2 {
        assert_eq!(app.put("/projects/p/snapshots/printed").json(&json!({"job": orc["id"]})).await.status, 204);
    }
    app.store().collect(i64::MAX).await.unwrap();
    assert_eq!(since(&app, "printed").await, ("Elf".into(), true));
    assert_eq!(since(&app, "printed~1").await, ("Elf Orc".into(), true));

    let latest = app.render_project("p", "").await;
    let gallery = app.get(&format!("{}/cards?since={}", route(&latest), text(&orc, "id"))).await.json();
    assert_eq!([&gallery["to_print"], &gallery["to_discard"], &gallery["total"]], [1, 1, 1]);
}
