//! The commands other than `new` and `render`.

use serde_json::Value;

use super::harness::{Desk, RUNTIME, Site, assert_has};
use super::outputs::game;

/// The text that the first run of `^` stands under.
fn marked(report: &str) -> String {
    let lines: Vec<&str> = report.lines().collect();
    let at = lines.iter().position(|line| line.contains('^')).unwrap_or_else(|| panic!("{report}"));
    lines[at - 1].chars().zip(lines[at].chars()).filter(|&(_, mark)| mark == '^').map(|(c, _)| c).collect()
}

pub fn get(url: &str) -> (u16, Vec<u8>) {
    RUNTIME.block_on(async {
        let response = deckpress::client_builder().no_proxy().build().unwrap().get(url).send().await.unwrap();
        (response.status().as_u16(), response.bytes().await.unwrap().into())
    })
}

fn stored_files(server: &str) -> Vec<String> {
    let project: Value = serde_json::from_slice(&get(&format!("{server}/projects/game")).1).unwrap();
    project["files"].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap().into()).collect()
}

#[test]
fn a_fault_in_a_template_is_shown_on_its_line() {
    let template = "{\n  // é\n  \"children\": [\n    { \"Type\": \"Text\", \"FontSise\": 9 }\n  ]\n}";
    let desk = Desk::with(&[("cards.json", template), ("syntax.json", "{\n  \"Copies\": @2\n}")]);
    let report = desk.fails("check cards.json");
    assert_has(&report, &["cards.json:4:23", "FontSize"]);
    assert_eq!(marked(&report), "\"FontSise\": 9");
    let report = desk.fails("check syntax.json");
    assert_has(&report, &["error[JSON_INVALID]", "syntax.json:2:13"]);
    assert_eq!(marked(&report), "@");
}

#[test]
fn one_template_finds_the_deck_that_its_card_shows() {
    let lid = r#"{"Children": [{"Type": "Card", "Deck": "heroes", "Id": "foxx"}]}"#;
    let heroes = r#"{"Rows": [{"$id": "fox"}]}"#;
    let desk = Desk::with(&[("lid.deck.json", lid), ("heroes.deck.json", heroes)]);
    assert_has(&desk.fails("check lid.deck.json"), &["ITEM_UNKNOWN", "Did you mean \"fox\"?"]);
}

#[test]
fn a_fault_in_a_sheet_is_shown_in_its_cell() {
    let desk = game("Orc,\"Two\nlines\",1\n\nÉlf,Shoot,several");
    let report = desk.fails("check game");
    assert_has(&report, &["cards.csv:4", "cell C4", "Élf | Shoot | several"]);
    assert_eq!(marked(&report), "several");
    let found: Value = serde_json::from_str(&desk.run("check game --json").out).unwrap();
    assert_eq!(found["diagnostics"][0]["cell"], "C4");
}

#[test]
fn a_check_writes_nothing_and_fails_on_a_warning_only_when_strict() {
    let desk = game(&format!("Orc,{},1", "far too long ".repeat(400)));
    assert_eq!(desk.ok("check game"), "0 errors, 1 warning\n");
    assert_has(&desk.fails("check game --strict"), &["TEXT_OVERFLOW"]);
    assert_eq!(desk.list("game"), ["cards.csv", "cards.deck.json"]);
}

#[test]
fn a_check_covers_frameworks_and_then_needs_no_deck() {
    let report = Desk::with(&[("frameworks/hero.json", "{,")]).fails("check");
    assert_has(&report, &["hero.json"]);
    assert_eq!(report.matches("error[").count(), 1, "{report}");
}

#[test]
fn resolve_finds_an_item_by_name_and_by_the_uid_that_a_render_gave_it() {
    let desk = game("Orc,Hit,1\nHigh Elf,Shoot,1");
    let found = |query: &str| serde_json::from_str::<Value>(&desk.ok(&format!("resolve {query} game --json"))).unwrap();
    assert!(found("high-elf")["matches"][0]["uid"].is_null());
    desk.ok("render game");
    let uid = desk.json("game/out/items.json")["items"][1]["uid"].as_str().unwrap().to_owned();
    assert_eq!(found(&uid)["matches"][0]["name"], "High Elf");
    assert_has(&desk.ok("resolve elf game"), &["High Elf", &uid, "cards.csv"]);
    assert_has(&desk.fails("resolve dragon game"), &["Nothing matches"]);
}

#[test]
fn push_sends_only_what_changed_and_keeps_settings_and_outputs_at_home() {
    let desk = game("Orc,Hit,1");
    for path in ["game/art/é \"1\".txt", "game/old.txt", "game/.env", "game/deckpress.toml", "game/out/print.json"] {
        desk.write(path, "x");
    }
    let (_server, url) = desk.serve("");
    let push = format!("push game --server {url}");
    assert_has(&desk.ok(&push), &["Sent 4 files", "/projects/game"]);
    assert_has(&desk.ok(&push), &["Sent 0 files", "4 unchanged"]);

    std::fs::remove_file(desk.path("game/old.txt")).unwrap();
    desk.write("game/cards.csv", "Name,Count\nElf,2");
    assert_has(&desk.ok(&format!("{push} --render")), &["Sent 1 file ", "2 unchanged, 1 removed", "1 item (2 pieces"]);
    assert_eq!(stored_files(&url), ["art/é \"1\".txt", "cards.csv", "cards.deck.json"]);
    assert_eq!(get(&format!("{url}/projects/game/latest/cards/Elf-x2.png")).0, 200);
}

#[test]
fn a_push_that_is_refused_leaves_the_stored_project_as_it_was() {
    let desk = game("Orc,Hit,1");
    let (_server, url) = desk.serve("");
    let push = format!("push game --server {url}");
    desk.ok(&push);
    desk.write("game/cards.deck.json", r#"{"Copys": 2}"#);
    desk.write("game/new.txt", "x");
    assert_eq!(marked(&desk.fails(&push)), "\"Copys\": 2");
    desk.write("notes/todo.txt", "x");
    assert_has(&desk.fails(&format!("push notes --name game --server {url}")), &["not a folder with a deck"]);
    assert_eq!(stored_files(&url), ["cards.csv", "cards.deck.json"]);
}

#[test]
fn a_push_replaces_what_came_from_elsewhere_only_by_force() {
    let desk = game("Orc,Hit,1");
    desk.write("other/cards.deck.json", desk.text("game/cards.deck.json"));
    desk.write("other/cards.csv", "Name,Count\nElf,1");
    desk.write("other/new.txt", "x");
    let (_server, url) = desk.serve("");
    let push = |flags: &str| format!("push {flags} --name game --server {url}");
    desk.ok(&push("game"));
    assert_has(&desk.fails(&push("other")), &["PUSH_CONFLICT", "cards.csv"]);
    desk.ok(&push("other --force"));
    assert_has(&desk.fails(&push("game")), &["\"cards.csv\", \"new.txt\""]);
    assert_eq!(get(&format!("{url}/projects/game/files/cards.csv")).1, desk.read("other/cards.csv"));

    // Once the folder has taken that work in, it may change it again.
    ["cards.csv", "new.txt"]
        .iter()
        .for_each(|file| desk.write(&format!("game/{file}"), desk.read(&format!("other/{file}"))));
    assert_has(&desk.ok(&push("game")), &["Sent 0 files"]);
    desk.write("game/cards.csv", "Name,Count\nImp,1");
    assert_has(&desk.ok(&push("game")), &["Sent 1 file "]);
}

#[test]
fn a_render_shows_twelve_errors_and_a_check_all() {
    let keys: Vec<String> = ('a'..='n').map(|letter| format!("\"{}\": 1", letter.to_string().repeat(9))).collect();
    let desk = Desk::with(&[("cards.deck.json", &format!("{{{}}}", keys.join(",")))]);
    let errors = |line| desk.fails(line).matches("error[").count();
    assert_eq!([errors("render"), errors("check")], [12, 14]);
}

#[test]
fn push_takes_the_key_from_the_settings_and_shows_it_to_no_proxy() {
    let (mut desk, proxy) = (game("Orc,Hit,1"), Site::new(|_| "proxied"));
    desk.environment = vec![("ALL_PROXY".into(), proxy.url(""))];
    desk.write("key.toml", "[server]\napi_key = \"a-long-enough-test-key-0123456789\"");
    let (_server, url) = desk.serve("--config key.toml");
    assert_has(&desk.fails(&format!("push game --server {url}")), &["DECKPRESS_SERVER__API_KEY"]);
    desk.ok(&format!("push game --server {url} --config key.toml"));
    assert!(proxy.take_requests().is_empty());
}

#[test]
fn a_server_started_on_the_backup_of_a_running_one_has_its_renders() {
    let desk = game("Orc,Hit,1");
    let (_first, url) = desk.serve("--data live");
    desk.ok(&format!("push game --server {url} --render"));
    std::fs::create_dir(desk.path("copy")).unwrap();
    desk.ok("backup copy/deckpress.db --data live");
    desk.fails("backup copy/deckpress.db --data live");
    desk.fails("backup other.db --data nowhere");
    let (_second, copy) = desk.serve("--data copy");
    let [original, restored] = [url, copy].map(|server| get(&format!("{server}/projects/game/latest/print.pdf")));
    assert!(original.0 == 200 && original == restored);
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&Desk::with(&[]).ok(&format!("completions {shell}")), &["render", "changed-since", "odds"]);
    }
}

#[test]
fn a_mistyped_flag_value_gets_a_suggestion() {
    let ran = Desk::with(&[]).run("render --outputs png,pfd");
    assert_eq!(ran.code, Some(2));
    assert_has(&ran.err, &["\"pfd\" is not a kind of output", "pdf"]);
}
