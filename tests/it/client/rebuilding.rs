//! From an edit in a Google Sheet to a new deck, through the real server and the command line.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;

use super::commands::get;
use super::harness::{Desk, RUNTIME, Running, assert_has, pdf_words, template};
use super::mock::{Access, Google, SHEET, Tab};

fn cards(rules: &str) -> [Tab; 2] {
    [Tab::new(3, "Notes", "Todo\nBalance"), Tab::new(8, "Cards", &format!("Name|Rules\nOrc|{rules}\nElf|Shoot"))]
}

fn desk(google: &Google, root: &str) -> Desk {
    let root =
        format!(r#""SheetFile": "https://docs.google.com/spreadsheets/d/{SHEET}/edit", "SheetId": "Cards", {root}"#);
    let mut desk = Desk::with(&[("game/cards.deck.json", &template(&root))]);
    desk.environment = google.environment();
    desk
}

/// A stored project with a webhook.
struct Connected {
    _server: Running,
    url: String,
    secret: Vec<u8>,
    _desk: Desk,
}

fn send(request: impl FnOnce(reqwest::Client) -> reqwest::RequestBuilder) -> Value {
    let client = deckpress::client_builder().no_proxy().build().unwrap();
    RUNTIME.block_on(async { request(client).send().await.unwrap().error_for_status().unwrap().json().await.unwrap() })
}

impl Connected {
    fn new(google: &Google) -> Self {
        let desk = desk(google, "");
        let (_server, url) = desk.serve("");
        desk.ok(&format!("push game --server {url} --render"));
        let hook = send(|client| client.put(format!("{url}/projects/game/webhook")));
        let secret = STANDARD.decode(hook["secret"].as_str().unwrap().strip_prefix("whsec_").unwrap()).unwrap();
        Self { _server, url, secret, _desk: desk }
    }

    /// Calls the hook as the sheet's script does, and gives the job once it has ended.
    fn call_hook(&self) -> Value {
        let (id, time) = (format!("msg_{}", rand::random::<u64>()), jiff::Timestamp::now().as_second());
        let mac = Hmac::<sha2::Sha256>::new_from_slice(&self.secret).unwrap().chain_update(format!("{id}.{time}.{{}}"));
        let signature = format!("v1,{}", STANDARD.encode(mac.finalize().into_bytes()));
        let job = send(|client| {
            let request = client.post(format!("{}/hooks/game", self.url)).body("{}");
            request.header("webhook-id", id).header("webhook-timestamp", time).header("webhook-signature", signature)
        });
        send(|client| client.get(format!("{}/jobs/{}?wait=120", self.url, job["id"].as_str().unwrap())))
    }

    fn latest_pdf(&self) -> Vec<u8> {
        let (status, pdf) = get(&format!("{}/projects/game/latest/print.pdf", self.url));
        assert_eq!(status, 200);
        pdf
    }
}

#[test]
fn an_edit_and_a_call_of_the_hook_paint_only_the_edited_card() {
    let google = Google::with_tabs(cards("Hit"));
    let project = Connected::new(&google);
    google.set_tabs(cards("Smash"));
    let job = project.call_hook();
    assert_eq!([&job["stats"]["rendered"], &job["stats"]["reused"]], [1, 1], "{job}");
}

#[test_with::executable(pdftotext)]
#[test]
fn an_edit_and_a_call_of_the_hook_put_the_new_text_in_the_latest_pdf() {
    let google = Google::with_tabs(cards("Hit"));
    let project = Connected::new(&google);
    google.set_tabs(cards("Smash"));
    project.call_hook();
    assert_eq!(pdf_words(&project.latest_pdf()), ["Elf", "Orc", "Shoot", "Smash"]);
}

#[test]
fn latest_stays_the_last_good_deck_through_every_fault_at_google() {
    let google = Google::with_tabs(cards("Hit"));
    let project = Connected::new(&google);
    let good = project.latest_pdf();
    let fails_with = |code: &str| {
        let job = project.call_hook();
        assert_eq!([&job["status"], &job["diagnostics"][0]["code"]], ["failed", code], "{job}");
        assert!(project.latest_pdf() == good);
    };
    google.share(SHEET, Access::PrivateByPage);
    fails_with("SHEET_NOT_SHARED");
    google.set_tabs([Tab::new(8, "Renamed", "Name\nOrc")]);
    fails_with("TAB_UNKNOWN");
    google.set_tabs([Tab::new(8, "Cards", "Nam|Rules\nOrc|Hit")]);
    fails_with("COLUMN_UNKNOWN");
    google.set_tabs(cards("Smash"));
    google.state().is_down = true;
    fails_with("FETCH_FAILED");

    google.state().is_down = false;
    assert_eq!(project.call_hook()["status"], "succeeded");
    assert!(project.latest_pdf() != good);
}

#[test]
fn the_command_line_reads_the_same_sheet_and_reports_the_same_faults() {
    let google = Google::with_tabs(cards("Hit"));
    let desk = desk(&google, "");
    desk.ok("render game");
    google.set_tabs(cards("Smash"));
    assert_has(&desk.ok("render game"), &["1 face rendered, 1 reused"]);
    let last_good = desk.read("game/out/print.pdf");

    google.share(SHEET, Access::PrivateByRedirect);
    assert_has(&desk.fails("render game"), &["SHEET_NOT_SHARED", "Anyone with the link"]);
    google.set_tabs([Tab::new(8, "Renamed", "Name\nOrc")]);
    assert_has(&desk.fails("render game"), &["TAB_UNKNOWN", "Renamed"]);
    google.state().is_down = true;
    assert_has(&desk.fails("render game"), &["FETCH_FAILED", "503"]);
    assert!(desk.read("game/out/print.pdf") == last_good);
}

#[test_with::executable(pdftotext)]
#[test]
fn the_command_line_puts_an_edit_of_the_sheet_in_the_pdf() {
    let google = Google::with_tabs(cards("Hit"));
    let desk = desk(&google, "");
    desk.ok("render game");
    google.set_tabs(cards("Smash"));
    desk.ok("render game");
    assert_eq!(pdf_words(&desk.read("game/out/print.pdf")), ["Elf", "Orc", "Shoot", "Smash"]);
}

#[test]
fn watching_polls_a_sheet_that_has_poll_seconds() {
    let google = Google::with_tabs(cards("Hit"));
    let desk = desk(&google, r#""PollSeconds": 10,"#);
    let watch = desk.start("render game --watch");
    watch.line_with("2 faces rendered");
    google.set_tabs(cards("Smash"));
    assert_has(&watch.line_with("Wrote"), &["1 face rendered, 1 reused"]);
}

#[test]
fn a_project_is_started_from_the_link_of_a_tab() {
    let google = Google::with_tabs(cards("Hit"));
    let desk = desk(&google, "");
    desk.ok(&format!("new fresh --from https://docs.google.com/spreadsheets/d/{SHEET}/edit?gid=8#gid=8"));
    desk.ok("render fresh --strict --dpi 30");
    let fronts: Vec<_> = desk.list("fresh/out/cards").into_iter().filter(|path| !path.starts_with("backs/")).collect();
    assert_eq!(fronts, ["elf.png", "orc.png"]);
}

#[test]
fn a_watch_whose_first_render_fails_does_not_wake_itself() {
    let google = Google::with_tabs(cards("Hit"));
    google.share(SHEET, Access::PrivateBy401);
    let desk = desk(&google, "");
    let watch = desk.start("render game --watch");
    watch.line_with("SHEET_NOT_SHARED");
    google.site.take_requests();
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert!(google.site.take_requests().is_empty());
}
