//! A downloaded project whose sheet is a Google Sheet.

use std::io::Cursor;

use super::commands::get;
use super::harness::{Desk, assert_has, template};
use super::mock::{API_KEY, Google, SHEET, Tab};

#[test]
fn an_old_version_renders_its_own_cards_with_no_network() {
    for has_key in [false, true] {
        let tabs = |rows| [Tab::new(5, "Other", "Name\nWrong"), Tab::new(7, "Héros", rows)];
        let google = Google::with_tabs(tabs("Name|Rules\nElf|Draw, then \"go\"\n|\nOrc|"));
        let root = format!(r#""SheetFile": "{SHEET}", "SheetId": "Héros","#);
        let mut desk = Desk::with(&[("game/cards.deck.json", &template(&root))]);
        desk.environment = google.environment();
        desk.environment.extend(has_key.then(|| ("DECKPRESS_GOOGLE__API_KEY".into(), API_KEY.into())));
        let (_server, url) = desk.serve("");
        let download = |rest: &str| get(&format!("{url}/projects/game/{rest}")).1;
        let push = format!("push game --render --server {url}");
        desk.ok(&push);
        let outputs = ["cards/Elf.png", "cards/Orc.png", "items.json"];
        let expected = outputs.map(|path| download(&format!("latest/{path}")));
        google.set_tabs(tabs("Name|Rules\nElf|Fly"));
        desk.ok(&push);

        let list: serde_json::Value = serde_json::from_slice(&download("versions")).unwrap();
        let zip = download(&format!("archive.zip?version={}", list["versions"][1]["id"].as_str().unwrap()));
        zip::ZipArchive::new(Cursor::new(zip)).unwrap().extract(desk.path("old")).unwrap();
        google.site.take_requests();
        assert_has(&desk.run("render old").err, &["SHEET_STALE", "USE-THESE-ROWS.txt"]);
        assert_eq!(google.site.take_requests(), [""; 0]);
        for (path, bytes) in outputs.iter().zip(expected) {
            assert!(desk.read(&format!("old/out/{path}")) == bytes, "{path}");
        }
    }
}
