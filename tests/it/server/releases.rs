//! Stores that releases have written, by `stores/write.sh`, still work.

use std::fs::File;

use serde_json::json;

use super::{each, route, text};
use crate::support::TestApp;

#[tokio::test]
async fn the_store_of_every_release_opens_with_all_that_was_in_it() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/server/stores")).unwrap();
    let stores: Vec<_> =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "gz").collect();
    assert!(!stores.is_empty());
    for store in stores {
        let app = TestApp::with(|settings| {
            let mut database = File::create(settings.store.data.join("deckpress.db")).unwrap();
            std::io::copy(&mut flate2::read::GzDecoder::new(File::open(&store).unwrap()), &mut database).unwrap();
        })
        .await;
        app.store().collect(i64::MAX).await.unwrap();
        let pdf = app.get("/projects/game/latest/print.pdf").await.body;
        assert!(pdf.starts_with(b"%PDF") && pdf.trim_ascii_end().ends_with(b"%%EOF"), "{store:?}");
        assert_eq!(app.get("/projects/game/webhook").await.status, 200);
        let before = app.get("/projects/game/latest/items.json").await.json();

        app.put("/projects/game/files/cards.csv").body("Name\nOrc\nImp\nElf\n").await;
        let job = route(&app.render_project("game", "changed_since=printed").await);
        let after = app.get(&format!("{job}/files/items.json")).await.json();
        let uids = each(&before["items"], "uid");
        assert_eq!(each(&after["items"], "uid")[..2], [uids[1], uids[0]]);
        assert_eq!(each(&app.get(&format!("{job}/changes?since=printed")).await.json()["added"], "name"), ["Elf"]);
        let discard = app.get(&format!("{job}/files/discard.csv")).await;
        assert_eq!((discard.status, discard.text().lines().count()), (200, 1), "the printed cards are still good");

        let campaign = app.get("/projects/game/files/campaign.txt").await.json();
        let hurt = format!("/campaigns/{}/elements/{}/actions/hurt", text(&campaign, "id"), text(&campaign, "hero"));
        assert_eq!(app.post(&hurt).bearer(text(&campaign, "token")).await.json()["attributes"], json!({"hp": 8}));
    }
}
