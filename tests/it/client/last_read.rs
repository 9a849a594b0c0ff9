//! A stored project's linked sources: who asks Google, what the rest work from, and what is said when it fails.

use std::time::Duration;

use deckpress::Remote;
use serde_json::{Value, json};

use super::harness::{PATIENCE, assert_has, session};
use super::mock::{Access, Body, Google, READS_A_MINUTE, SHEET, Tab};
use crate::support::TestApp;

const FOLDER: &str = "1Folder_0123456789-abcdefghij";
const FRAME: &str = "1Frame_0123456789-abcdefghij";
const ICON: &str = "1Icon_0123456789-abcdefghijk";
const THEME: &str = "1Theme_0123456789-abcdefghij";

fn square(color: &str) -> Body {
    let path = format!(r#"<path d="M0 0H1V1H0" fill="{color}"/>"#);
    Body::File(format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">{path}</svg>"#).into())
}

fn cards(count: usize, rules: &str) -> [Tab; 1] {
    let rows: String = (1..=count).map(|number| format!("\nc{number}|{rules}|1")).collect();
    [Tab::new(0, "Cards", &format!("Name|Rules|Count\n{rows}"))]
}

/// Its rows, constants, a folder and an image with a link of its own are all at Google.
fn template() -> Value {
    json!({"SheetFile": SHEET, "Constants": THEME, "DriveFolders": [FOLDER], "OutputDPI": 20, "Copies": "{{Count}}",
    "Children": [
        {"Type": "Image", "Source": format!("https://drive.google.com/file/d/{FRAME}/view"), "Fit": "Fill"},
        {"Type": "Image", "Source": "icon", "Width": 5, "Height": 5},
        {"Type": "Text", "Source": "{{Name}} {{Rules}}", "Color": "[[Ink]]", "Y": 70, "Height": 10},
    ]})
}

/// The project `p`, rendered once.
async fn rendered(count: usize, poll_seconds: Option<u32>) -> (Google, TestApp) {
    let google = Google::with_tabs(cards(count, "Hit"));
    google.put(FOLDER, "Art", None, Body::Folder);
    google.put(ICON, "icon.svg", Some(FOLDER), square("green"));
    google.put(FRAME, "frame.svg", None, square("red"));
    google.put(THEME, "theme.json", None, Body::File(r#"{"Ink": "white"}"#.into()));
    let wanted = google.settings_with_key();
    let app = TestApp::with(|settings| (settings.google, settings.fetch) = (wanted.google, wanted.fetch)).await;
    let mut template = template();
    if let Some(seconds) = poll_seconds {
        template["PollSeconds"] = seconds.into();
    }
    app.put_project("p", [("cards.deck.json", template.to_string())]).await;
    app.render_project("p", "").await;
    google.site.take_requests();
    (google, app)
}

async fn project(app: &TestApp) -> Value {
    app.get("/projects/p").await.json()
}

async fn first_rules(app: &TestApp) -> Value {
    app.get("/projects/p/rows").await.json()["rows"][0][1]["text"].take()
}

async fn ended(app: &TestApp, job: &Value) -> Value {
    app.get(&format!("/jobs/{}?wait=120", job.as_str().unwrap())).await.json()
}

async fn refresh(app: &TestApp) -> Value {
    ended(app, &app.post("/projects/p/refresh").await.json()["id"]).await
}

/// Saves a template, and renders as an open studio then does.
async fn save(app: &TestApp, template: &Value) -> Value {
    app.put("/projects/p/files/cards.deck.json").json(template).await;
    let key = format!("studio p {}", rand::random::<u64>());
    app.post("/projects/p/render?wait=120").header("idempotency-key", &key).await.json()
}

async fn until(app: &TestApp, holds: impl Fn(&Value) -> bool) -> Value {
    let waiting = async {
        loop {
            let project = project(app).await;
            if holds(&project) {
                return project;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(PATIENCE, waiting).await.unwrap()
}

#[test]
fn the_mock_refuses_reads_beyond_the_quota_until_it_is_refilled() {
    let google = Google::with_tabs(cards(1, "Hit"));
    let read = || session(&google.settings_with_key()).sheet(SHEET, None).map(drop);
    read().unwrap();
    let requests = google.site.take_requests().len();
    (1..READS_A_MINUTE / requests).for_each(|_| read().unwrap());
    assert_has(&read().unwrap_err().message, &["too many requests"]);
    google.state().refill_quota();
    read().unwrap();
}

#[tokio::test]
async fn scrolling_40_cards_and_working_in_every_view_asks_google_nothing_even_after_a_restart() {
    let (google, mut app) = rendered(40, None).await;
    app.store().collect(0).await.unwrap();
    app.restart().await;
    let outline = app.get("/projects/p/outline?deck=cards").await.json();
    let items = outline["items"].as_array().unwrap();
    assert_eq!(items.len(), 40);
    for item in items {
        let id = item["id"].as_str().unwrap();
        let thumbnail = app.get(&format!("/projects/p/thumbnail?deck=cards&item={id}&side=front&size=64")).await;
        assert_eq!(thumbnail.status, 200, "{}", thumbnail.text());
    }
    for view in ["rows", "rows?offset=20&limit=20", "usage", "first-sheet", "overview"] {
        assert_eq!(app.get(&format!("/projects/p/{view}")).await.status, 200, "{view}");
    }
    let mut edited = template();
    edited["Children"][2]["Y"] = 60.into();
    let unsaved = app.post("/projects/p/preview").form([("file", "cards.deck.json", edited.to_string())]).await;
    assert_eq!(unsaved.status, 200);
    let before = project(&app).await;
    assert_eq!(save(&app, &edited).await["stats"]["rendered"], 40);
    assert_eq!(google.site.take_requests(), [""; 0]);
    assert!(before["read_at"].is_string());
    assert_eq!(project(&app).await["read_at"], before["read_at"]);
}

#[tokio::test]
async fn a_render_a_check_refresh_and_the_fresh_option_each_read_anew_for_all_who_come_after() {
    let (google, app) = rendered(1, None).await;
    let mut known = "Hit";
    for route in ["render?wait=120", "render?wait=120&outputs=items", "check", "preview?fresh=true", "refresh"] {
        google.set_tabs(cards(1, route));
        assert_eq!(first_rules(&app).await, known);
        let reply = app.post(&format!("/projects/p/{route}")).await;
        if reply.status == 202 {
            ended(&app, &reply.json()["id"]).await;
        }
        assert_eq!(first_rules(&app).await, route);
        known = route;
    }
    google.set_tabs(cards(1, "Last"));
    assert_eq!(app.get("/projects/p/rows?fresh=true").await.json()["rows"][0][1]["text"], "Last");
}

#[tokio::test]
async fn cells_that_fail_to_render_are_still_the_ones_that_the_studio_shows() {
    let (google, app) = rendered(1, None).await;
    google.set_tabs([Tab::new(0, "Cards", "Name|Rules|Count\nc1|Broken|many")]);
    assert_eq!(refresh(&app).await["status"], "failed");
    assert_eq!(first_rules(&app).await, "Broken");
    assert_eq!(project(&app).await["read_fault"], Value::Null);
}

#[tokio::test]
async fn a_fault_stays_through_saves_and_restarts_and_goes_with_the_next_reading() {
    let (google, mut app) = rendered(1, None).await;
    let read_at = project(&app).await["read_at"].take();
    google.share(SHEET, Access::PrivateBy401);
    assert_eq!(refresh(&app).await["status"], "failed");
    let mut edited = template();
    edited["OutputDPI"] = 21.into();
    assert_eq!(save(&app, &edited).await["status"], "succeeded");
    app.restart().await;
    let failing = project(&app).await;
    assert_eq!((&failing["read_fault"]["code"], &failing["read_at"]), (&json!("SHEET_NOT_SHARED"), &read_at));
    assert_eq!(first_rules(&app).await, "Hit");

    google.share(SHEET, Access::Link);
    assert_eq!(refresh(&app).await["cause"], "refresh");
    let mended = project(&app).await;
    assert!(mended["read_fault"].is_null() && mended["read_at"] != read_at);
}

#[tokio::test]
async fn a_link_that_was_only_typed_or_has_been_taken_out_leaves_no_fault() {
    let (google, app) = rendered(1, None).await;
    let mut mistyped = template();
    mistyped["SheetFile"] = format!("{SHEET}x").into();
    for _ in 0..3 {
        let preview = app.post("/projects/p/preview").form([("file", "cards.deck.json", mistyped.to_string())]).await;
        assert_eq!(preview.code(), "FILE_MISSING");
    }
    assert_eq!(google.site.take_requests().len(), 1);
    assert_eq!(project(&app).await["read_fault"], Value::Null);

    save(&app, &mistyped).await;
    assert_eq!(project(&app).await["read_fault"]["code"], "FILE_MISSING");
    save(&app, &json!({"OutputDPI": 20})).await;
    let unlinked = project(&app).await;
    assert!(unlinked["read_fault"].is_null() && unlinked["read_at"].is_null());
}

#[tokio::test]
async fn a_poll_says_why_it_fails_and_the_next_good_one_clears_the_failed_render_too() {
    let (google, app) = rendered(1, Some(10)).await;
    google.state().is_down = true;
    until(&app, |project| project["read_fault"]["code"] == "FETCH_FAILED").await;
    let failed = refresh(&app).await;
    google.state().is_down = false;
    let mended = until(&app, |project| project["last_full_job"] != failed["id"]).await;
    assert_eq!(mended["read_fault"], Value::Null);
    assert_eq!(ended(&app, &mended["last_full_job"]).await["status"], "succeeded");
}

#[tokio::test]
async fn a_poll_that_finds_faulty_cells_starts_the_render_that_reports_them() {
    let (google, app) = rendered(1, Some(10)).await;
    google.set_tabs([Tab::new(0, "Cards", "Name|Rules|Count\nc1|Broken|many")]);
    let polled = until(&app, |project| project["last_full_job"] != project["latest"]).await;
    assert_eq!(ended(&app, &polled["last_full_job"]).await["diagnostics"][0]["cell"], "C2");
}

#[tokio::test]
async fn a_linked_image_is_polled_by_its_checksum() {
    let (google, app) = rendered(1, Some(10)).await;
    let mut edited = template();
    edited["PollSeconds"] = 10.into();
    let saved = save(&app, &edited).await;
    let first = project(&app).await;
    let polled = until(&app, |project| project["read_at"] != first["read_at"]).await;
    let requests = google.site.take_requests();
    assert!(requests.iter().any(|request| request.contains(FRAME)));
    assert!(!requests.iter().any(|request| request.contains("alt=media")));
    assert_eq!(polled["last_job"], saved["id"]);

    google.put(FRAME, "frame.svg", None, square("blue"));
    let changed = until(&app, |project| project["latest"] != saved["id"]).await;
    assert_eq!(app.get("/projects/p/jobs").await.json()["jobs"][1]["id"], saved["id"], "no poll before it rendered");
    let files = ended(&app, &changed["latest"]).await["files"].take();
    let mut urls = files.as_array().unwrap().iter().map(|file| file["url"].as_str().unwrap());
    let card = app.get(urls.find(|url| url.ends_with(".png")).unwrap()).await.body;
    assert_eq!(image::load_from_memory(&card).unwrap().to_rgb8().get_pixel(10, 15).0, [0, 0, 255]);
}

#[tokio::test]
async fn refresh_asks_for_an_image_whose_max_age_still_holds() {
    let Body::File(art) = square("red") else { unreachable!() };
    let site = super::harness::Site::new(move |_| ([("cache-control", "max-age=3600")], art.clone()));
    let app = TestApp::with(|settings| settings.fetch.allow_hosts = vec![site.address.to_string()]).await;
    let template = json!({"OutputDPI": 20, "Children": [{"Type": "Image", "Source": site.url("/a.svg")}]});
    app.put_project("p", [("cards.deck.json", template.to_string())]).await;
    app.render_project("p", "").await;
    app.render_project("p", "").await;
    assert_eq!(site.take_requests().len(), 1);
    refresh(&app).await;
    assert_eq!(site.take_requests().len(), 1);
}
