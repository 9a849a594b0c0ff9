//! What a Google Sheet shows besides its texts, read with and without credentials and from a project's copy.

use std::io::Cursor;

use super::commands::get;
use super::harness::{Desk, assert_has};
use super::mock::{API_KEY, Google, SHEET, Tab};
use crate::data::book::{Cell, art};

const CHILDREN: &str = r#""Output": "{{Name}}", "OutputDPI": 30, "Outputs": ["png"], "Mode": "Column", "Children": [
    {"Type": "Text", "Source": "{{Faction}} {{Rules}} {{Cost}}", "FontSize": 24}, {"Type": "Image", "Source": "{{Art}}"}]"#;
const EXPECTED: &str = "Name,Faction,Rules,Cost,Art\nImp,Fire,<b>𝐀 Deal </b><s>2</s>3,\"1,5\",red\nOrc,Fire,,,\n";

fn cards() -> Tab {
    let rows = "Name|Faction|Rules|Cost|Art\nCreatures\nImp|Fire|||\nOrc\nElf";
    let rules = Cell::Runs(vec![("b", "𝐀 Deal "), ("s", "2"), ("", "3")]);
    let tab = Tab::new(7, "Cards", rows).merged("A2:E2 B3:B4").with("C3", rules).with("D3", Cell::Number(1.5, "1,5"));
    Tab { hidden_rows: vec![4], ..tab }
}

/// The project `game` reads the sheet, and `plain` has the same cards in a CSV.
fn desk(google: &Google, link: &str, has_key: bool) -> Desk {
    let template = |sheet: &str| format!(r#"{{"SheetFile": "{sheet}", "HiddenRows": "Skip", {CHILDREN}}}"#);
    let mut desk = Desk::with(&[
        ("game/cards.deck.json", &template(link)),
        ("plain/cards.deck.json", &template("cards.csv")),
        ("plain/cards.csv", EXPECTED),
    ]);
    desk.write("game/red.png", art([200, 0, 0]));
    desk.write("plain/red.png", art([200, 0, 0]));
    desk.environment = google.environment();
    desk.environment.extend(has_key.then(|| ("DECKPRESS_GOOGLE__API_KEY".into(), API_KEY.into())));
    desk.run("render plain");
    desk
}

#[track_caller]
fn assert_as_plain(desk: &Desk, project: &str) {
    for path in ["out/cards/Imp.png", "out/cards/Orc.png"] {
        assert!(desk.read(&format!("{project}/{path}")) == desk.read(&format!("plain/{path}")), "{path}");
    }
    assert!(!desk.path(&format!("{project}/out/cards/Elf.png")).exists());
}

#[test]
fn merges_formats_hidden_rows_and_image_formulas_are_read_and_kept_in_the_copy() {
    let old = Tab::new(5, "Old", "Name|Faction|Rules|Cost|Art\nWrong").hidden();
    let google = Google::with_tabs([old, cards().with("E3", Cell::Formula("IMAGE(\"red\")".into()))]);
    for has_key in [false, true] {
        let desk = desk(&google, &format!("https://docs.google.com/spreadsheets/d/{SHEET}/edit#gid=7"), has_key);
        assert_has(&desk.run("render game").err, &["HEADING_ROW"]);
        assert_as_plain(&desk, "game");

        let (_server, url) = desk.serve("");
        desk.run(&format!("push game --render --server {url}"));
        let list: serde_json::Value = serde_json::from_slice(&get(&format!("{url}/projects/game/versions")).1).unwrap();
        let zip =
            get(&format!("{url}/projects/game/archive.zip?version={}", list["versions"][0]["id"].as_str().unwrap()));
        zip::ZipArchive::new(Cursor::new(zip.1)).unwrap().extract(desk.path("copy")).unwrap();
        google.site.take_requests();
        desk.run("render copy");
        assert_eq!(google.site.take_requests(), [""; 0]);
        assert_as_plain(&desk, "copy");
    }
}

#[test]
fn a_hidden_tab_and_a_cover_are_passed_over() {
    let old = Tab::new(5, "Old", "Name|Faction|Rules|Cost|Art\nWrong").hidden();
    let cards = cards().with("D3", Cell::Text("1,5".into())).with("E3", Cell::Text("red".into()));
    let google = Google::with_tabs([old, Tab::new(6, "Cover", "My game"), cards]);
    for has_key in [false, true] {
        let desk = desk(&google, SHEET, has_key);
        desk.run("render game");
        assert_as_plain(&desk, "game");
        desk.run(&format!("new fresh --from {SHEET}"));
        assert_has(str::from_utf8(&desk.read("fresh/cards.deck.json")).unwrap(), &["\"SheetId\": \"Cards\""]);
    }
}

#[test]
fn an_inserted_picture_comes_with_the_export_and_its_absence_from_the_api_is_said() {
    let google = Google::with_tabs([cards().picture("E3", [200, 0, 0])]);
    let keyless = desk(&google, SHEET, false);
    assert!(!keyless.run("render game").err.contains("ART_UNSUPPORTED"));
    assert_as_plain(&keyless, "game");
    assert_has(&desk(&google, SHEET, true).run("render game").err, &["ART_UNSUPPORTED", "E1", "Google's API"]);
}
