use super::{EDITED, cards, newest, unzip};
use crate::client::Desk;
use crate::server::{SHEET, each, game, noise};
use crate::support::TestApp;

#[tokio::test(flavor = "multi_thread")]
async fn a_downloaded_version_gives_the_same_cards_and_uids_by_every_way_in() {
    let app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    app.put("/projects/p/files/art/é.bin").body(noise(1, 3 << 20)).await;
    app.render_project("p", "").await;
    let version = newest(&app, "p").await;
    let expected = cards(&app, "p").await;
    app.put("/projects/p/files/cards.csv").body(EDITED).await;
    app.render_project("p", "").await;
    app.store().collect(0).await.unwrap();

    assert_eq!(unzip(&app.get("/projects/p/archive.zip").await.body)["cards.csv"], EDITED.as_bytes());
    let zip = app.get(&format!("/projects/p/archive.zip?version={version}")).await.body;
    let folder = unzip(&zip);
    assert_eq!(Vec::from_iter(folder.keys()), ["art/é.bin", "cards.csv", "cards.deck.json", "ids.json"]);
    assert!(folder["art/é.bin"] == noise(1, 3 << 20));

    assert_eq!(app.put("/projects/put").header("content-type", "application/zip").body(&zip).await.status, 201);
    let dropped = app.post("/imports").header("content-type", "application/zip").body(&zip).await.json();
    let accept = app.post(&format!("/imports/{}/accept", dropped["id"].as_str().unwrap()));
    accept.json(&serde_json::json!({"choices": [], "name": "started"})).await;
    for name in ["put", "started"] {
        app.render_project(name, "").await;
        assert!(cards(&app, name).await == expected, "{name}");
    }
    let desk = Desk::with(&[]);
    folder.iter().for_each(|(path, bytes)| desk.write(path, bytes));
    desk.ok("render .");
    let uids: Vec<&str> = expected.iter().map(|(_, uid, _)| &**uid).collect();
    assert_eq!(each(&desk.json("out/items.json")["items"], "uid"), uids);
    for (front, (.., picture)) in each(&desk.json("out/items.json")["items"], "front").iter().zip(&expected) {
        assert!(desk.read(&format!("out/{front}")) == *picture, "{front}");
    }
}

#[tokio::test]
async fn a_project_that_is_all_in_one_folder_comes_back_with_that_folder() {
    let app = TestApp::start().await;
    app.put("/projects/p").form([("file", "art/a.txt", "a")]).await;
    let zip = app.get("/projects/p/archive.zip").await.body;
    let again = app.put("/projects/q").header("content-type", "application/zip").body(zip).await.json();
    assert_eq!(each(&again["files"], "path"), ["art/a.txt", "ids.json"]);
}
