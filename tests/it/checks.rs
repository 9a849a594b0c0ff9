//! A check is a render that paints nothing, and the command line and the server make the same one.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use bytes::Bytes;
use deckpress::{Code, Diagnostics, Hash, Options, OutputFile, OutputKind, Past, Project, Sink};
use serde_json::{Value, json};

use crate::client::Desk;
use crate::support::{TestApp, folder, project, render, with_build};

type Files = Vec<(String, Vec<u8>)>;

const PLAIN_KINDS: [&str; 3] = ["items", "png", "pdf"];
const TABLETOPS: [&str; 4] = ["tts", "screentop", "playingcards", "foundry"];
const VENDORS: [&str; 3] = ["gamecrafter", "mpc", "drivethru"];

fn every_kind() -> Vec<&'static str> {
    [&PLAIN_KINDS[..], &TABLETOPS, &VENDORS].concat()
}

/// Keeps the unoptimised build quick.
const LOW_DPI: f64 = 10.0;

/// It is only written into outputs. Nothing is sent to it.
const PUBLIC_URL: &str = "https://cards.example/";

const DECK: &str =
    r#"{"OutputDPI": 20, "Rows": [{"Name": "Orc"}], "Children": [{"Type": "Text", "Source": "{{Name}}"}]}"#;

const LAMP_FILE: &str = "frameworks/lamp.json";

static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(Example::all);

struct Example {
    name: String,
    files: Files,
    project: Project,
    first_deck: String,
    first_id: String,
}

impl Example {
    fn all() -> Vec<Self> {
        let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).unwrap();
        let folders = entries.map(Result::unwrap).filter(|entry| entry.path().is_dir());
        let all: Vec<Self> = folders.map(|entry| Self::read(entry.file_name().into_string().unwrap())).collect();
        assert!(all.iter().any(|example| example.name == "demo"));
        all
    }

    fn read(name: String) -> Self {
        let files = example_files(&name);
        let project = project(files.clone());
        let listed = render(&project, &Options { outputs: vec![OutputKind::Items], ..Options::default() }).unwrap();
        let (_, items) = listed.files.iter().find(|(path, _)| path.ends_with("items.json")).unwrap();
        let items: Value = serde_json::from_slice(items).unwrap();
        let of_first = |key: &str| items["items"][0][key].as_str().unwrap().to_owned();
        Self { name, files, project, first_deck: of_first("deck"), first_id: of_first("id") }
    }

    /// An unoptimised build is slow to lay out, and vendors paint at 300 dpi whatever is asked. So only the PDF has
    /// the whole example, and the other kinds have its first item.
    fn options(&self, kind: &str) -> Options {
        let whole = Options { outputs: vec![kind.parse().unwrap()], dpi: Some(LOW_DPI), ..Options::default() };
        if kind == "pdf" {
            return whole;
        }
        Options { decks: vec![self.first_deck.clone()], filter: vec![("$id".into(), self.first_id.clone())], ..whole }
    }
}

/// An example's options by their names, which are the same on the command line and in a query.
fn named(kind: &str, options: &Options) -> Vec<(&'static str, String)> {
    let mut named = vec![("outputs", kind.to_owned())];
    named.extend(options.dpi.map(|dpi| ("dpi", dpi.to_string())));
    named.extend(options.decks.iter().map(|deck| ("deck", deck.clone())));
    named.extend(options.filter.iter().map(|(column, value)| ("filter", format!("{column}:{value}"))));
    named
}

/// Without what a render by hand may have left in the folder.
fn example_files(name: &str) -> Files {
    let mut files = folder(&format!("examples/{name}"));
    files.retain(|(path, _)| !path.starts_with("out/") && !path.starts_with('.'));
    files
}

fn desk_with(files: &Files) -> Desk {
    let desk = Desk::with(&[]);
    files.iter().for_each(|(path, bytes)| desk.write(path, bytes));
    desk
}

fn checked(project: &Project, options: &Options) -> Diagnostics {
    with_build(project, options, |build| build.check(&Past::default(), None))
}

/// Has each file painted the first time that it is asked for, as an output folder does, and keeps no bytes.
#[derive(Default)]
struct PaintOnce(Mutex<HashSet<Hash>>);

impl Sink for PaintOnce {
    fn reuse(&self, _: &str, hash: &Hash) -> io::Result<bool> {
        Ok(!self.0.lock().unwrap().insert(*hash))
    }

    fn create(&self, _: &str, _: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        Ok(Box::new(Discarded))
    }
}

struct Discarded;

impl OutputFile for Discarded {
    fn write(&mut self, _: Bytes) -> io::Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

/// Compares a check with a render of every example, with and without `strict`, and gives the codes that came up.
fn assert_checks_equal_renders(kinds: &[&str]) -> BTreeSet<&'static str> {
    let mut met = BTreeSet::new();
    for example in EXAMPLES.iter() {
        for kind in kinds {
            let sink = PaintOnce::default();
            for strict in [false, true] {
                let options = Options { strict, ..example.options(kind) };
                let outcome = with_build(&example.project, &options, |build| build.render(&Past::default(), &sink));
                let reported = outcome.map_or_else(|faults| faults, |outcome| outcome.warnings);
                assert_eq!(checked(&example.project, &options)[..], reported[..], "{}: {options:?}", example.name);
                met.extend(reported.iter().map(|diagnostic| diagnostic.code.as_str()));
            }
        }
    }
    met
}

/// What `deckpress check --json` prints, with which its exit code must agree.
#[track_caller]
fn check_json(desk: &Desk, flags: &str) -> Value {
    let ran = desk.run(&format!("check --json {flags}"));
    let verdict: Value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{flags}: {ran:?}"));
    assert_eq!(ran.code, Some(if verdict["ok"] == true { 0 } else { 1 }), "{flags}: {ran:?}");
    verdict
}

/// Of a verdict or a job.
#[track_caller]
fn codes(answer: &Value) -> Vec<&str> {
    let diagnostics = answer["diagnostics"].as_array().unwrap_or_else(|| panic!("no diagnostics in {answer:#}"));
    diagnostics.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}

fn sound() -> Value {
    json!({"ok": true, "diagnostics": []})
}

#[test]
fn a_check_reports_what_a_render_of_items_pngs_or_a_pdf_does() {
    assert_eq!(assert_checks_equal_renders(&PLAIN_KINDS), BTreeSet::new(), "the examples are sound");
}

#[test]
fn a_check_reports_what_a_render_for_a_tabletop_does() {
    assert_eq!(assert_checks_equal_renders(&TABLETOPS), ["STRICT", "TTS_URL_LOCAL"].into());
}

#[test]
fn a_check_reports_what_a_render_for_a_vendor_does() {
    // No vendor has every example's size.
    assert!(assert_checks_equal_renders(&VENDORS).contains("VENDOR_SIZE_UNKNOWN"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_and_the_server_give_the_same_json_for_every_example_and_output() {
    let app = TestApp::start().await;
    let mut met = BTreeSet::new();
    for example in EXAMPLES.iter() {
        let desk = desk_with(&example.files);
        for kind in every_kind() {
            let options = named(kind, &example.options(kind));
            let flags: String = options.iter().map(|(name, value)| format!(" --{name} {value}")).collect();
            let query: Vec<String> = options.iter().map(|(name, value)| format!("{name}={value}")).collect();
            let answered = app.post(&format!("/check?{}", query.join("&"))).zip(example.files.clone()).await.json();
            assert_eq!(check_json(&desk, &flags), answered, "{}{flags}", example.name);
            met.extend(codes(&answered).into_iter().map(str::to_owned));
        }
    }
    // The two would also agree if both found nothing, or both stopped at their options.
    assert!(met.contains("TTS_URL_LOCAL") && met.contains("VENDOR_SIZE_UNKNOWN"), "{met:?}");
}

#[test]
fn a_strict_tabletop_export_fails_its_check_and_its_render_until_it_has_a_public_address() {
    let desk = Desk::with(&[("cards.deck.json", DECK)]);
    let verdict = check_json(&desk, "--outputs tts --strict");
    assert_eq!(verdict["ok"], false);
    assert_eq!(codes(&verdict), ["TTS_URL_LOCAL", "STRICT"]);
    let refusal = desk.fails("render --outputs tts --strict");
    assert!(refusal.contains("[TTS_URL_LOCAL]") && refusal.contains("[STRICT]"), "{refusal}");

    let public = format!("--outputs tts --strict --base-url {PUBLIC_URL}");
    assert_eq!(check_json(&desk, &public), sound());
    desk.ok(&format!("render {public}"));
}

#[tokio::test]
async fn a_stored_project_s_strict_tabletop_export_passes_both_only_if_the_server_has_a_public_address() {
    for (public_url, expected) in [(PUBLIC_URL, &[][..]), ("", &["TTS_URL_LOCAL", "STRICT"])] {
        let app = TestApp::with(|settings| settings.server.public_url = public_url.into()).await;
        app.put_project("p", [("cards.deck.json", DECK)]).await;
        let verdict = app.post("/projects/p/check?outputs=tts&strict").await.json();
        let job = app.post("/projects/p/render?outputs=tts&strict&wait=120").await.json();
        assert_eq!(codes(&verdict), expected);
        assert_eq!(verdict["diagnostics"], job["diagnostics"]);
        assert_eq!(verdict["ok"], expected.is_empty());
        assert_eq!(job["status"] == "succeeded", expected.is_empty(), "{job:#}");
    }
}

/// A project of one Framework, and no deck.
fn lamp(is_lit: &str) -> Files {
    let framework = json!({"id": "lamp", "attributes": {"oil": {"type": "number"}}, "derived": {"lit": is_lit}});
    vec![(LAMP_FILE.into(), framework.to_string().into())]
}

#[tokio::test]
async fn a_project_of_only_frameworks_passes_every_check() {
    let files = lamp("oil > 0");
    let app = TestApp::start().await;
    app.put_project("p", files.clone()).await;
    assert_eq!(check_json(&desk_with(&files), ""), sound());
    assert_eq!(app.post("/check").zip(files).await.json(), sound());
    assert_eq!(app.post("/projects/p/check").await.json(), sound());
}

#[tokio::test]
async fn a_broken_framework_fails_every_check_alike() {
    let broken = lamp("wax > 0");
    let verdict = check_json(&desk_with(&broken), "");
    assert_eq!(verdict["ok"], false);
    assert_eq!(codes(&verdict), ["EXPRESSION_INVALID"]);

    let app = TestApp::start().await;
    assert_eq!(app.post("/check").zip(broken.clone()).await.json(), verdict);
    // The server will not store a broken project, so the Framework comes as an unsaved file.
    app.put_project("p", lamp("oil > 0")).await;
    assert_eq!(app.post("/projects/p/check").form([("file", LAMP_FILE, &broken[0].1)]).await.json(), verdict);
}

#[test]
fn a_damaged_record_of_uids_fails_a_check_as_it_fails_a_render() {
    let desk = Desk::with(&[("cards.deck.json", DECK), ("ids.json", "{\"cut short")]);
    assert_eq!(codes(&check_json(&desk, "")), ["IDS_INVALID"]);
    assert_eq!(desk.fails("check"), desk.fails("render"));
}

#[test]
fn a_check_writes_nothing_into_the_folder() {
    let desk = Desk::with(&[("cards.deck.json", DECK)]);
    assert_eq!(check_json(&desk, &format!("--outputs {} --base-url {PUBLIC_URL}", every_kind().join(",")))["ok"], true);
    let left: Vec<_> = std::fs::read_dir(desk.path("")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["cards.deck.json"]);
    assert_eq!(desk.text("cards.deck.json"), DECK);
}

#[test]
fn an_svg_template_too_large_to_paint_fails_a_check_as_it_fails_a_render() {
    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg" width="100mm" height="100mm" viewBox="0 0 100 100">
        <g id="card"><rect id="box" width="100" height="100" fill="teal"/></g></svg>"#;
    let project = project([("cards.svg", drawing), ("cards.csv", "box,_note\n1,a")]);
    let at = |dpi| Options { outputs: vec![OutputKind::Png], dpi: Some(dpi), ..Options::default() };
    assert!(checked(&project, &at(LOW_DPI)).is_empty());

    // At 200 pixels a millimetre the card has 400 megapixels, and the default limit is 256.
    let too_fine = at(200.0 * 25.4);
    let found = checked(&project, &too_fine);
    assert_eq!(found.iter().map(|fault| fault.code).collect::<Vec<_>>(), [Code::LimitExceeded]);
    assert_eq!(found[..], render(&project, &too_fine).unwrap_err()[..]);
}

#[tokio::test]
async fn a_server_with_no_cache_renders_the_demo_to_the_same_bytes() {
    let outputs = async |app: TestApp| {
        let job = app.post("/render?wait=120&dpi=30&outputs=png,pdf").zip(example_files("demo")).await.succeeded();
        let mut files = BTreeMap::new();
        for file in job["files"].as_array().unwrap() {
            let reply = app.get(file["url"].as_str().unwrap()).await;
            assert_eq!(reply.status, 200);
            files.insert(file["path"].as_str().unwrap().to_owned(), blake3::hash(&reply.body));
        }
        files
    };
    let usual = outputs(TestApp::start().await).await;
    assert!(usual.contains_key("print.pdf") && usual.keys().any(|path| path.ends_with(".png")), "{usual:?}");
    assert_eq!(outputs(TestApp::with(|settings| settings.cache.bytes = 0).await).await, usual);
}
