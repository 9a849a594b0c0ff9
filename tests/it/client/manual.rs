//! The `sh` examples in the manual, run in order.

use super::commands::get;
use super::harness::{Desk, assert_has};
use super::mock::{Google, SHEET, Tab};

/// The lines of a page's fenced blocks in one language.
fn examples<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
    blocks.flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn run(desk: &Desk, line: &str) {
    // Small PNGs keep an unoptimised build quick.
    desk.write("my-game/project.json", r#"{"OutputDPI": 30}"#);
    desk.ok(line.strip_prefix("deckpress ").unwrap());
}

#[test]
fn the_command_line_page_works_from_top_to_bottom() {
    let (page, desk) = (include_str!("../../../docs/command-line.md"), Desk::with(&[]));
    examples(page, "sh").into_iter().for_each(|line| run(&desk, line));
    assert_has(&desk.list("reprint").join(" "), &["discard.csv"]);

    desk.write("my-game/cards.csv", desk.text("my-game/cards.csv").replace("0,2,2", "0,2,two"));
    assert_has(&desk.fails("check my-game").replace('\\', "/"), &examples(page, "text"));
}

#[test]
fn the_guide_leads_from_a_sheet_to_a_stored_deck() {
    let page = include_str!("../../../docs/google.md");
    let table = page.lines().filter_map(|line| line.strip_prefix("   | ")?.strip_suffix(" |"));
    let google = Google::with_tabs([Tab::new(0, "Sheet1", &table.collect::<Vec<_>>().join("\n"))]);
    let mut desk = Desk::with(&[]);
    desk.environment = google.environment();
    let (_server, url) = desk.serve("");
    let link = format!("https://docs.google.com/spreadsheets/d/{SHEET}/edit?gid=0#gid=0");
    for line in examples(page, "sh") {
        run(&desk, &line.replace("\"$SHEET_LINK\"", &link).replace("\"$SERVER\"", &url));
    }
    let fronts: Vec<_> =
        desk.list("my-game/out/cards").into_iter().filter(|path| !path.starts_with("backs/")).collect();
    assert_eq!(fronts, ["ogre.png", "scout-x3.png"]);
    assert_eq!(get(&format!("{url}/projects/my-game/latest/print.pdf")), (200, desk.read("my-game/out/print.pdf")));

    desk.write("settings.toml", examples(page, "toml").join("\n"));
    desk.ok("roll d6 --config settings.toml");
}
