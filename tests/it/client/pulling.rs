//! A folder and a stored project side by side: `pull`, `push`, and the uids that they share.

use std::collections::BTreeMap;
use std::fs;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use deckpress::Hash;
use reqwest::Method;
use serde_json::{Value, json};

use super::commands::get;
use super::harness::{Desk, RUNTIME, Running, Site, assert_has};
use super::outputs::game;

const HEADER: &str = "Name,Rules,Count";

/// The folder `game`, pushed to a server.
struct Pair {
    desk: Desk,
    url: String,
    _server: Running,
}

/// By name.
type Uids = BTreeMap<String, String>;

fn uids(manifest: &Value) -> Uids {
    let entry = |item: &Value| ["name", "uid"].map(|key| item[key].as_str().unwrap().to_owned()).into();
    manifest["items"].as_array().unwrap().iter().map(entry).collect()
}

impl Pair {
    fn new(rows: &str) -> Self {
        let desk = game(rows);
        let (_server, url) = desk.serve("");
        let pair = Self { desk, url, _server };
        pair.ok("push game");
        pair
    }

    fn line(&self, command: &str) -> String {
        format!("{command} --name game --server {}", self.url)
    }

    #[track_caller]
    fn ok(&self, command: &str) -> String {
        self.desk.ok(&self.line(command))
    }

    #[track_caller]
    fn fails(&self, command: &str) -> String {
        self.desk.fails(&self.line(command))
    }

    fn call(&self, method: Method, route: &str, body: &str) {
        let client = deckpress::client_builder().no_proxy().build().unwrap();
        let request = client.request(method, format!("{}/projects/game/{route}", self.url)).body(body.to_owned());
        RUNTIME.block_on(async { request.send().await }).unwrap().error_for_status().unwrap();
    }

    fn store(&self, path: &str, text: &str) {
        self.call(Method::PUT, &format!("files/{path}"), text);
    }

    fn stored(&self, path: &str) -> String {
        String::from_utf8(get(&format!("{}/projects/game/files/{path}", self.url)).1).unwrap()
    }

    fn render_there(&self) -> Uids {
        self.call(Method::POST, "render?wait=120", "");
        uids(&serde_json::from_slice(&get(&format!("{}/projects/game/latest/items.json", self.url)).1).unwrap())
    }

    fn render_here(&self) -> Uids {
        self.desk.ok("render game");
        uids(&self.desk.json("game/out/items.json"))
    }

    fn edit_there(&self, rows: &str) -> Uids {
        self.store("cards.csv", &format!("{HEADER}\n{rows}"));
        self.render_there()
    }

    fn edit_here(&self, rows: &str) -> Uids {
        self.desk.write("game/cards.csv", format!("{HEADER}\n{rows}"));
        self.render_here()
    }

    /// Both sides have rendered, and have met since.
    fn in_step(rows: &str) -> Self {
        let pair = Self::new(rows);
        pair.ok("push game --render");
        pair
    }
}

#[test]
fn a_new_row_has_one_uid_whichever_side_sees_it_first() {
    let pair = Pair::in_step("Imp,a,1");
    assert_eq!(pair.render_here(), pair.render_there());

    // Edited after its first render, so that only the record can tell.
    pair.edit_here("Imp,a,1\nOgre,b,2");
    let here = pair.edit_here("Imp,a,1\nOgre,c,3");
    pair.ok("push game");
    assert_eq!(pair.render_there(), here);

    pair.edit_there("Imp,a,1\nOgre,c,3\nElf,d,4");
    let there = pair.edit_there("Imp,a,1\nOgre,c,3\nElf,e,5");
    pair.ok("pull game");
    assert_eq!(pair.render_here(), there);
    assert_eq!(there["Ogre"], here["Ogre"]);
}

#[test]
fn a_row_that_both_sides_see_before_they_meet_has_one_uid_from_the_start() {
    let pair = Pair::in_step("Imp,a,1");
    let rows = "Imp,a,1\nOgre,b,2\nElf,c,3";
    assert_eq!(pair.edit_there(rows), pair.edit_here(rows));
}

#[test]
fn of_two_uids_for_one_item_the_servers_stays_for_good() {
    for meeting in ["push game --force", "pull game --force"] {
        let pair = Pair::in_step("Imp,a,1");
        let there = pair.edit_there("Imp,a,1\nOgre,there,2");
        assert_ne!(pair.edit_here("Imp,a,1\nOgre,here,3"), there);
        pair.ok(meeting);
        assert_eq!([pair.render_here(), pair.render_there()], [there.clone(), there.clone()], "{meeting}");
        for rows in ["Imp,a,1\nOgre,other,4", "Imp,a,1\nOgre,here,3"] {
            assert_eq!([pair.edit_here(rows), pair.edit_there(rows)], [there.clone(), there.clone()], "{meeting}");
        }
    }
}

#[test]
fn sides_that_each_made_their_first_uids_agree_once_they_meet() {
    let pair = Pair::new("Imp,a,1\nImp,a,1\nOrc,b,1");
    let there = pair.render_there();
    pair.render_here();
    pair.ok("push game");
    assert_eq!([pair.render_here(), pair.render_there()], [there.clone(), there]);
}

#[test]
fn an_item_that_one_side_changed_step_by_step_keeps_its_uid_on_both() {
    let pair = Pair::in_step("Imp,a,1\nOrc,b,2");
    let first = pair.render_here();
    pair.edit_here("Devil,a,1\nOrc,b,2");
    pair.edit_here("Devil,z,9\nOrc,b,2");
    pair.ok("push game");
    assert_eq!(pair.render_there()["Devil"], first["Imp"]);

    // The ids.json that was pushed is now out of date, and must not win.
    pair.edit_there("Devil,z,9\nTroll,b,2");
    pair.edit_there("Devil,z,9\nTroll,y,8");
    assert_eq!(pair.render_there()["Troll"], first["Orc"]);
    pair.edit_here("Devil,z,7\nOrc,b,2");
    pair.ok("pull game --force");
    assert_eq!(pair.render_here(), pair.render_there());
}

#[test]
fn different_rows_that_each_side_added_keep_their_own_uids() {
    let pair = Pair::in_step("Imp,a,1");
    let there = pair.edit_there("Imp,a,1\nOgre,b,2");
    let here = pair.edit_here("Imp,a,1\nTroll,b,2");
    pair.ok("push game --force");
    let both = pair.edit_there("Imp,a,1\nTroll,b,2\nOgre,b,2");
    assert_eq!([&both["Ogre"], &both["Troll"]], [&there["Ogre"], &here["Troll"]]);
}

#[test]
fn a_push_mends_a_damaged_record_on_the_server() {
    let pair = Pair::in_step("Imp,a,1");
    let first = pair.render_here();
    pair.store("ids.json", "<<<<<<< HEAD");
    assert_has(&pair.fails("pull game"), &["IDS_INVALID"]);
    pair.ok("push game --render");
    assert_eq!(pair.render_there(), first);
}

#[test]
fn a_pull_makes_a_new_folder_with_the_same_cards_and_uids() {
    let pair = Pair::new("Imp,a,1");
    pair.store("notes/é%20%231.txt", "x");
    let there = pair.render_there();
    assert_has(&pair.ok("pull new/copy --render"), &["Received 3 files", "1 item"]);
    assert_eq!(uids(&pair.desk.json("new/copy/out/items.json")), there);
    assert_eq!(pair.desk.text("new/copy/notes/é #1.txt"), "x");
    assert_has(&pair.ok("push new/copy"), &["Sent 0 files"]);
    assert_has(&pair.ok("pull new/copy"), &["Received 0 files"]);

    let report = pair.desk.fails(&format!("pull other --server {}", pair.url));
    assert!(report.contains("PROJECT_UNKNOWN") && !pair.desk.path("other").exists(), "{report}");
}

#[test]
fn a_pull_takes_the_servers_changes_and_keeps_the_folders() {
    let pair = Pair::new("Imp,a,1");
    let desk = &pair.desk;
    for path in ["mine.txt", "theirs.txt", "i-delete.txt", "old/they-delete.txt"] {
        desk.write(&format!("game/{path}"), "first");
    }
    pair.ok("push game");
    desk.write("game/mine.txt", "mine");
    desk.write("game/i-add.txt", "mine");
    std::fs::remove_file(desk.path("game/i-delete.txt")).unwrap();
    pair.store("theirs.txt", "theirs");
    pair.store("old", "a file in the folder's place");
    pair.store("out/stray.txt", "theirs");
    pair.call(Method::DELETE, "files/old/they-delete.txt", "");
    assert_has(&pair.fails("push game"), &["PUSH_CONFLICT", "deckpress pull"]);

    assert_has(&pair.ok("pull game"), &["Received 2 files", "1 removed, 3 local changes kept", "out/stray.txt"]);
    assert_eq!(desk.list("game"), ["cards.csv", "cards.deck.json", "i-add.txt", "mine.txt", "old", "theirs.txt"]);
    assert_eq!([desk.text("game/mine.txt"), desk.text("game/theirs.txt")], ["mine", "theirs"]);
    assert_has(&pair.ok("push game"), &["Sent 2 files", "1 removed"]);
    assert_eq!([pair.stored("mine.txt"), pair.stored("out/stray.txt")], ["mine", "theirs"]);
    assert_has(&pair.ok("pull game"), &["Received 0 files", "0 local changes"]);
}

#[test]
fn files_that_changed_on_both_sides_stop_a_pull_and_force_loses_none() {
    let pair = Pair::new("Imp,a,1");
    let desk = &pair.desk;
    ["edited", "gone-here", "gone-there"].iter().for_each(|name| desk.write(&format!("game/{name}.txt"), "first"));
    pair.ok("push game");
    ["edited", "added", "gone-there"].iter().for_each(|name| desk.write(&format!("game/{name}.txt"), name));
    std::fs::remove_file(desk.path("game/gone-here.txt")).unwrap();
    ["edited", "added", "gone-here", "calm"].iter().for_each(|name| pair.store(&format!("{name}.txt"), "theirs"));
    pair.call(Method::DELETE, "files/gone-there.txt", "");

    let before = desk.list("game");
    let clashes = r#""added.txt", "edited.txt", "gone-here.txt", "gone-there.txt""#;
    assert_has(&pair.fails("pull game"), &["PULL_CONFLICT", clashes, "--force"]);
    assert_eq!((desk.list("game"), desk.text("game/edited.txt")), (before, "edited".into()));

    pair.ok("pull game --force");
    assert_eq!(desk.text("game/edited.txt"), "theirs");
    let kept = desk.list("game/.deckpress/edited").into_iter();
    let mut kept: Vec<String> = kept.map(|file| desk.text(&format!("game/.deckpress/edited/{file}"))).collect();
    kept.sort();
    assert_eq!(kept, ["added", "edited", "gone-there"]);
    assert_has(&pair.ok("push game"), &["Sent 0 files", "0 removed"]);
}

/// A server whose project lists these paths, each as holding `x`, and that sends `body` for any of them.
fn listing(paths: &[&str], body: &'static str) -> Site {
    let files: Vec<Value> =
        paths.iter().map(|path| json!({"path": path, "hash": Hash::of(b"x"), "bytes": 1})).collect();
    let project = json!({"name": "game", "created_at": "now", "updated_at": "2025-01-01T00:00:00Z", "updated_at": "2025-01-01T00:00:00Z", "hash": Hash::of(b""), "files": files});
    Site::new(move |request| match request.uri().path() {
        "/projects/game" => project.to_string().into_response(),
        "/projects/game/uids" => StatusCode::NO_CONTENT.into_response(),
        _ => body.into_response(),
    })
}

#[test]
fn no_path_from_a_server_leaves_the_folder_or_reaches_its_hidden_files() {
    let desk = Desk::with(&[]);
    let pull = |site: &Site| format!("pull inner/game --server {}", site.url(""));
    let absolute = desk.path("escaped.txt");
    for path in ["../escaped.txt", "art/../../escaped.txt", "..\\escaped.txt", absolute.to_str().unwrap(), ""] {
        assert_has(&desk.fails(&pull(&listing(&["fine.txt", path], "x"))), &["PATH_OUTSIDE_PROJECT"]);
        assert!(desk.list("").is_empty(), "{path}");
    }
    desk.ok(&pull(&listing(&["fine.txt", ".git/config", "deckpress.toml"], "x")));
    assert_eq!(desk.list("inner/game"), ["fine.txt"]);
    assert!(!desk.path("inner/game/.git").exists());
}

#[cfg(unix)]
#[test]
fn a_pull_writes_through_no_link_that_leaves_the_folder() {
    let desk = Desk::with(&[("elsewhere/kept.txt", "kept"), ("game/a.txt", "a")]);
    std::os::unix::fs::symlink("../elsewhere", desk.path("game/art")).unwrap();
    let site = listing(&["art/new.txt"], "x");
    assert_has(&desk.fails(&format!("pull game --server {}", site.url(""))), &["PATH_OUTSIDE_PROJECT"]);
    assert_eq!(desk.list("elsewhere"), ["kept.txt"]);
}

#[test]
fn a_file_that_is_not_the_one_listed_is_not_pulled() {
    let desk = Desk::with(&[]);
    let site = listing(&["a.txt"], "something else");
    assert_has(&desk.fails(&format!("pull game --server {}", site.url(""))), &["PULL_FAILED", "a.txt"]);
    assert!(!desk.path("game/a.txt").exists());
}

#[test]
fn a_server_that_was_restored_from_a_backup_takes_no_newer_work_from_the_folder() {
    let mut pair = Pair::new("Imp,a,1");
    fs::create_dir(pair.desk.path("restored")).unwrap();
    pair.desk.ok("backup restored/deckpress.db");
    pair.edit_here("Imp,a,1\nNarwhal,b,1");
    pair.desk.write("game/notes.txt", "new");
    pair.ok("push game");
    (pair._server, pair.url) = pair.desk.serve("--data restored");

    assert_has(&pair.fails("pull game"), &["PULL_CONFLICT", "backup"]);
    assert_has(&pair.fails("push game"), &["PUSH_CONFLICT", "backup"]);
    pair.ok("push game --force");
    assert_has(&pair.stored("cards.csv"), &["Narwhal"]);
    assert_has(&pair.ok("pull game"), &["Received 0 files"]);
    assert_eq!(pair.desk.text("game/notes.txt"), "new");
}

#[test]
fn a_pull_keeps_a_copy_of_what_it_replaces() {
    let pair = Pair::new("Imp,a,1");
    let before = pair.desk.text("game/cards.csv");
    pair.store("cards.csv", "Name\nOrc");
    pair.ok("pull game");
    pair.ok("pull game");
    assert_eq!(pair.desk.text("game/.deckpress/before-pull/cards.csv"), before);
}

#[test]
fn a_renamed_project_is_neither_pushed_anew_nor_said_to_be_missing() {
    let pair = Pair::new("Imp,a,1");
    pair.call(Method::POST, "rename", r#"{"name": "sequel"}"#);
    for command in ["push game", "pull game"] {
        assert_has(&pair.fails(command), &["renamed", "--name sequel"]);
    }
    assert_has(&pair.desk.ok(&format!("push game --name sequel --server {}", pair.url)), &["Sent 0 files"]);
    pair.desk.ok(&format!("push game --name fork --server {}", pair.url));
}
