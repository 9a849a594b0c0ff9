use std::collections::BTreeMap;

use bytes::Bytes;
use deckpress::Options;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{SHEET, each, game, route, text};
use crate::support::{TestApp, poppler, project, render};

async fn outputs(app: &TestApp, job: &Value) -> BTreeMap<String, Bytes> {
    let mut files = BTreeMap::new();
    for file in job["files"].as_array().unwrap() {
        files.insert(text(file, "path").to_owned(), app.get(text(file, "url")).await.body);
    }
    files
}

fn painted_and_reused(job: &Value) -> (u64, u64) {
    (job["stats"]["rendered"].as_u64().unwrap(), job["stats"]["reused"].as_u64().unwrap())
}

fn picture(red: u8) -> Vec<u8> {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(64, 64, image::Rgb([red, 0, 0])).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    jpeg.into_inner()
}

#[tokio::test]
async fn one_edited_cell_paints_one_face_and_a_new_count_only_renames_its_file() {
    let mut app = TestApp::start().await;
    app.put_project("p", game(SHEET)).await;
    let cold = app.render_project("p", "").await;
    app.restart().await;
    let again = app.render_project("p", "").await;
    assert_eq!([&cold, &again].map(painted_and_reused), [(3, 0), (0, 3)]);
    assert_eq!(outputs(&app, &cold).await, outputs(&app, &again).await);

    app.put("/projects/p/files/cards.csv").body(SHEET.replace("Draw 1", "Draw 5").replace("2,2", "2,3")).await;
    let edited = app.render_project("p", "").await;
    assert_eq!(painted_and_reused(&edited), (1, 2));
    assert_eq!(each(&edited["files"], "path")[..3], ["cards/Elf.png", "cards/Imp.png", "cards/Orc-x3.png"]);
    assert_eq!(app.get("/projects/p/latest/cards/Orc-x2.png").await.status, 404);
}

/// Four cards. Each shows one thing that no other does: a picture, a constant, a component or a font.
#[derive(Default)]
struct Deck {
    red: u8,
    constant: u8,
    component: u8,
    is_font_bold: bool,
    rows: Vec<String>,
}

impl Deck {
    fn new() -> Self {
        Self {
            rows: ["picture", "constant", "component", "font"].map(|shows| format!("{shows},{shows},1")).into(),
            ..Self::default()
        }
    }

    fn files(&self) -> Vec<(&'static str, Vec<u8>)> {
        let when = |shows: &str| format!("{{{{Shows}}}} = {shows}");
        let template = json!({"SheetFile": "cards.csv", "Output": "{{Name}}", "Copies": "{{Count}}", "OutputDPI": 20,
        "Constants": {"Motto": format!("Motto {}", self.constant)},
        "Components": {"Badge": {"Type": "Circle", "FillColor": format!("rgb({}, 0, 0)", self.component)}},
        "Children": [
            {"Type": "Image", "Source": "art.jpg", "Width": 20, "Height": 20, "Condition": when("picture")},
            {"Type": "Text", "Source": "[[Motto]]", "Condition": when("constant")},
            {"Type": "Badge", "Condition": when("component")},
            {"Type": "Text", "Source": "Own font", "Font": "Lota", "Condition": when("font")},
            {"Type": "Text", "Source": "{{Name}}", "Y": 70, "Height": 10},
        ]});
        let sheet = format!("Name,Shows,Count\n{}\n", self.rows.join("\n"));
        vec![
            ("cards.deck.json", template.to_string().into()),
            ("cards.csv", sheet.into()),
            ("art.jpg", picture(self.red)),
            ("own.ttf", renamed_lato(self.is_font_bold)),
        ]
    }
}

/// A built-in font as the family "Lota", so that only text which asks for it gets it.
fn renamed_lato(is_bold: bool) -> Vec<u8> {
    let style = if is_bold { "Bold" } else { "Regular" };
    let mut font = std::fs::read(format!("{}/assets/fonts/Lato-{style}.ttf", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for (name, new) in [(&b"\0L\0a\0t\0o"[..], &b"\0L\0o\0t\0a"[..]), (b"Lato", b"Lota")] {
        let places: Vec<usize> = regex::bytes::Regex::new(std::str::from_utf8(name).unwrap())
            .unwrap()
            .find_iter(&font)
            .map(|found| found.start())
            .collect();
        places.into_iter().for_each(|at| font[at..at + new.len()].copy_from_slice(new));
    }
    font
}

#[tokio::test]
async fn a_changed_picture_constant_component_or_font_paints_exactly_the_face_that_uses_it() {
    let (app, mut deck) = (TestApp::start().await, Deck::new());
    app.put_project("p", deck.files()).await;
    let mut before = outputs(&app, &app.render_project("p", "outputs=png&strict=true").await).await;
    for changed in ["picture", "constant", "component", "font"] {
        match changed {
            "picture" => deck.red = 200,
            "constant" => deck.constant = 1,
            "component" => deck.component = 200,
            _ => deck.is_font_bold = true,
        }
        app.put_project("p", deck.files()).await;
        let job = app.render_project("p", "outputs=png&strict=true").await;
        assert_eq!(painted_and_reused(&job), (1, 3), "{changed}");
        let after = outputs(&app, &job).await;
        let different: Vec<&String> =
            after.keys().filter(|path| path.ends_with(".png") && after[*path] != before[*path]).collect();
        assert_eq!(different, [&format!("cards/{changed}.png")]);
        before = after;
    }
}

#[tokio::test]
async fn any_series_of_edits_gives_the_bytes_of_a_cold_render() {
    let (app, mut deck, mut random) = (TestApp::start().await, Deck::new(), StdRng::seed_from_u64(4));
    for step in 0..16 {
        let row = random.random_range(0..deck.rows.len());
        match random.random_range(0..8) {
            0 => deck.red = random.random_range(0..3) * 100,
            1 => deck.constant = random.random_range(0..3),
            2 => deck.component = random.random_range(0..3) * 100,
            3 => deck.is_font_bold ^= true,
            4 => deck.rows.swap(0, row),
            5 => deck.rows.push(format!("new {step},picture,2")),
            6 if deck.rows.len() > 1 => drop(deck.rows.remove(row)),
            _ => deck.rows[row].insert(0, 'x'),
        }
        app.put_project("p", deck.files()).await;
        let job = app.render_project("p", "").await;
        let (mut warm, mut cold) =
            (outputs(&app, &job).await, render(&project(deck.files()), &Options::default()).unwrap().files);
        // Only a stored project has uids.
        warm.remove("items.json").and(cold.remove("items.json")).unwrap();
        assert!(warm == cold, "step {step}");
        if random.random_bool(0.3) {
            app.store().collect(i64::MAX).await.unwrap();
        }
    }
}

/// Gives the job of the snapshot `printed`. Since then the Imp was changed, the Bat gave way to a Yak, and there is
/// one more Orc.
async fn print_and_then_edit(app: &TestApp) -> Value {
    app.put_project("p", game("Name,Rules,Count\nImp,Deal 1,1\nOrc,Deal 2,2\nElf,Draw 1,1\nBat,Fly,1\nRat,Gnaw,1\n"))
        .await;
    let printed = app.render_project("p", "snapshot=printed").await;
    app.put_project(
        "p",
        game("Name,Rules,Count\nRat,Gnaw,1\nYak,Charge,1\nElf,Draw 1,1\nOrc,Deal 2,3\nImp,Deal 7,1\n"),
    )
    .await;
    app.render_project("p", "").await;
    app.store().collect(i64::MAX).await.unwrap();
    printed
}

#[tokio::test]
async fn a_snapshot_is_found_by_its_name_or_its_job_and_tells_what_to_discard_until_it_is_deleted() {
    let app = TestApp::start().await;
    let printed = print_and_then_edit(&app).await;
    let files = outputs(&app, &app.render_project("p", "changed_since=printed").await).await;
    let by_id = app.render_project("p", &format!("changed_since={}", text(&printed, "id"))).await;
    assert_eq!(outputs(&app, &by_id).await, files);
    let discard = String::from_utf8_lossy(&files["discard.csv"]).into_owned();
    assert!(discard.lines().count() == 3 && discard.contains("Imp") && discard.contains("Bat"), "{discard}");

    let slip = app.post("/projects/p/render?changed_since=printd").await;
    assert_eq!(
        (&*slip.code(), &slip.json()["diagnostics"][0]["hint"]),
        ("SNAPSHOT_UNKNOWN", &json!("Did you mean \"printed\"?"))
    );
    assert_eq!(app.post("/render?snapshot=printed").zip(game(SHEET)).await.code(), "OPTION_INVALID");
    let name = |job: &Value| app.put("/projects/p/snapshots/mended").json(&json!({"job": job["id"]}));
    assert_eq!(name(&by_id).await.status, 204);
    assert_eq!(app.get("/projects/p").await.json()["snapshots"][0]["job"], by_id["id"]);
    assert_eq!(name(&app.post("/render?wait=120").zip(game(SHEET)).await.succeeded()).await.code(), "SNAPSHOT_INVALID");
    assert_eq!(app.delete("/projects/p/snapshots/printed").await.status, 204);
    app.store().collect(i64::MAX).await.unwrap();
    assert_eq!(app.get(&route(&printed)).await.status, 404);
}

#[test_with::executable(pdftotext)]
#[tokio::test]
async fn after_a_snapshot_the_pdf_holds_only_what_its_owner_lacks() {
    let app = TestApp::start().await;
    print_and_then_edit(&app).await;
    let files = outputs(&app, &app.render_project("p", "changed_since=printed").await).await;
    let words = String::from_utf8(poppler("pdftotext", &[], &files["print.pdf"])).unwrap();
    assert_eq!(["Imp", "Orc", "Yak", "Elf", "Bat", "Rat"].map(|name| words.matches(name).count()), [1, 1, 1, 0, 0, 0]);
}

#[tokio::test]
async fn a_volatile_footer_another_dpi_and_other_file_names_are_no_change() {
    let app = TestApp::start().await;
    let files = |revision: u8, sheet: &str| {
        let mut deck = super::template("cards.csv");
        let footer =
            json!({"Type": "Text", "Source": format!("Revision {revision}"), "Y": 75, "Height": 10, "Volatile": true});
        deck["Children"].as_array_mut().unwrap().push(footer);
        (deck["Output"], deck["OutputDPI"]) = (json!(format!("{revision} {{{{Name}}}}")), json!(20 + revision));
        [("cards.deck.json", deck.to_string()), ("cards.csv", sheet.to_owned())]
    };
    let printed = app.post("/render?wait=120").zip(files(1, SHEET)).await.succeeded();
    let since = format!("/render?wait=120&changed_since={}", text(&printed, "id"));
    let files =
        outputs(&app, &app.post(&since).zip(files(2, &SHEET.replace("Draw 1", "Draw 5"))).await.succeeded()).await;
    let discard = String::from_utf8_lossy(&files["discard.csv"]);
    assert!(discard.lines().count() == 2 && discard.contains("Elf"), "{discard}");
}

#[tokio::test]
async fn a_volatile_footer_is_no_change_in_the_shadows_that_it_casts() {
    let app = TestApp::start().await;
    let files = |revision: &str, sheet: &str| {
        let mut deck = super::template("cards.csv");
        let footer = json!({"Type": "Text", "Source": revision, "Volatile": true});
        let label = json!({"Shadow": "1 1 1 red", "Children": [{"Type": "Text", "Source": "No.", "X": 30}, footer]});
        let panel = json!({"Y": 75, "Height": 10, "Shadow": "1 1 1 blue", "Children": [label]});
        deck["Children"].as_array_mut().unwrap().push(panel);
        [("cards.deck.json", deck.to_string()), ("cards.csv", sheet.to_owned())]
    };
    let printed = app.post("/render?wait=120").zip(files("a", SHEET)).await.succeeded();
    let since = format!("/render?wait=120&changed_since={}", text(&printed, "id"));
    let edited = files("Thirty", &SHEET.replace("Draw 1", "Draw 5"));
    let files = outputs(&app, &app.post(&since).zip(edited).await.succeeded()).await;
    let discard = String::from_utf8_lossy(&files["discard.csv"]);
    assert!(discard.lines().count() == 2 && discard.contains("Elf"), "{discard}");
}
