//! Snapshots of a folder, and whose an output folder is.

use std::fs;

use super::harness::{Desk, assert_has, pdf_words};
use super::outputs::game;

fn set_rows(desk: &Desk, rows: &str) {
    desk.write("game/cards.csv", format!("Name,Rules,Count\n{rows}"));
}

/// The names of the cards that the owner of a snapshot is to take out, and whether they have any to print.
fn since(desk: &Desk, snapshot: &str) -> (Vec<String>, bool) {
    fs::remove_dir_all(desk.path("since")).ok();
    desk.ok(&format!("render game --changed-since {snapshot} -o since"));
    let discard = desk.text("since/discard.csv");
    let mut names: Vec<String> = discard.lines().skip(1).map(|row| row.split(',').nth(2).unwrap().into()).collect();
    names.sort();
    (names, desk.path("since/print.pdf").exists())
}

fn outdated(names: &[&str]) -> (Vec<String>, bool) {
    (names.iter().map(|&name| name.into()).collect(), !names.is_empty())
}

#[test]
fn replaced_snapshots_stay_newest_first_and_a_repeat_pushes_none_away() {
    let desk = game("");
    for rows in ["Imp,a,1\nOrc,b,1", "Imp,A,1\nOrc,b,1", "Imp,A,1\nOrc,B,1", "Orc,B,1\nImp,A,1"] {
        set_rows(&desk, rows);
        desk.ok("render game --snapshot printed");
    }
    assert_eq!(desk.list("game/.deckpress/snapshots"), ["printed", "printed~1", "printed~2"]);
    assert_eq!(since(&desk, "printed"), outdated(&[]));
    assert_eq!(since(&desk, "printed~1"), outdated(&["Orc"]));
    assert_eq!(since(&desk, "printed~2"), outdated(&["Imp", "Orc"]));
    assert_has(&desk.fails("render game --changed-since printed~3"), &["SNAPSHOT_UNKNOWN", "\"printed~2\""]);
    for flags in ["--snapshot printed~1", "--changed-since printed~0", "--changed-since ../printed~1"] {
        assert_eq!(desk.run(&format!("render game {flags}")).code, Some(2), "{flags}");
    }
}

#[test]
fn a_filtered_snapshot_updates_only_its_cards_though_rows_move_and_names_repeat() {
    let desk = game("Imp,a,1\nImp,b,2\nOrc,c,1");
    desk.ok("render game --snapshot printed");
    desk.ok("render game --filter Name:Orc --snapshot printed");
    assert_eq!(desk.list("game/.deckpress/snapshots"), ["printed"]);
    assert_eq!(since(&desk, "printed"), outdated(&[]));

    set_rows(&desk, "Orc,C,1\nImp,a,1\nImp,B,2");
    desk.ok("render game --filter Count:2 --snapshot printed");
    assert_eq!(since(&desk, "printed"), outdated(&["Orc"]));
    assert_eq!(since(&desk, "printed~1"), outdated(&["Imp", "Orc"]));
}

#[test]
fn a_filtered_snapshot_knows_cards_that_have_no_lasting_uid_by_name() {
    let desk = game("Imp,a,1\nOrc,b,1");
    desk.ok("render game --outputs pdf --snapshot printed");
    set_rows(&desk, "Orc,B,1\nImp,A,1");
    desk.ok("render game --filter Name:Imp --snapshot printed");
    assert_eq!(since(&desk, "printed"), outdated(&["Orc"]));
}

#[test]
fn a_snapshot_of_one_deck_keeps_the_others_and_forgets_its_own_removed_cards() {
    let desk = game("Imp,a,1\nOrc,b,1");
    desk.write("game/tokens.deck.json", super::harness::template(r#""Rows": [{"Name": "Coin"}],"#));
    desk.ok("render game --snapshot printed");
    set_rows(&desk, "Imp,A,1");
    desk.ok("render game --deck Cards --snapshot printed");
    assert_eq!(since(&desk, "printed"), outdated(&[]));
}

#[test_with::executable(pdftotext)]
#[test]
fn a_render_that_finds_nothing_changed_leaves_the_last_reprint() {
    let desk = game("Imp,a,1\nOrc,b,1");
    desk.ok("render game --snapshot printed");
    set_rows(&desk, "Imp,new,1\nOrc,b,1");
    let reprint = "render game --changed-since printed --snapshot printed -o re";
    desk.ok(reprint);
    let made = || ["re/print.pdf", "re/discard.csv"].map(|path| desk.read(path));
    let first = made();
    assert_eq!(pdf_words(&first[0]), ["Imp", "new"]);
    for flags in ["--paper Letter", "", "--dpi 20"] {
        assert_has(&desk.run(&format!("{reprint} {flags}")).err, &["NOTHING_CHANGED", "last reprint"]);
        assert!(made() == first, "{flags}");
    }

    set_rows(&desk, "Imp,new,1");
    desk.ok(reprint);
    assert!(desk.text("re/discard.csv").contains("Orc") && !desk.path("re/print.pdf").exists());
}

#[test]
fn the_whole_deck_is_not_left_to_be_taken_for_a_reprint() {
    let desk = game("Imp,a,1");
    desk.ok("render game --snapshot printed");
    desk.ok("render game --changed-since printed");
    assert!(!desk.path("game/out/print.pdf").exists());
}

fn copy(desk: &Desk, from: &str, to: &str) {
    for entry in walkdir::WalkDir::new(desk.path(from)).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        let inside = entry.path().strip_prefix(desk.path(from)).unwrap();
        desk.write(&format!("{to}/{}", inside.display()), fs::read(entry.path()).unwrap());
    }
}

#[test]
fn a_folder_with_another_projects_outputs_is_refused_and_left_as_it_is() {
    let desk = game("Imp,a,1");
    desk.ok("render game -o shared");
    copy(&desk, "game", "sequel");
    desk.write("sequel/cards.csv", "Name,Count\nElf,1");
    let everything = || Vec::from_iter(desk.list("shared").iter().map(|path| desk.read(&format!("shared/{path}"))));
    let before = everything();
    assert_has(&desk.fails("render sequel -o shared --snapshot printed"), &["OUTPUT_FOREIGN", "game"]);
    assert!(everything() == before && !desk.path("sequel/.deckpress").exists());
    assert_has(&desk.ok("render game -o shared"), &["0 faces rendered"]);

    // Another game is refused even when the first is gone, until the outputs are too.
    fs::remove_dir_all(desk.path("game")).unwrap();
    desk.write("sequel/cards.deck.json", super::harness::template(r#""SheetFile": "cards.csv","#));
    assert_has(&desk.fails("render sequel -o shared"), &["OUTPUT_FOREIGN"]);
    desk.list("shared").iter().for_each(|path| fs::remove_file(desk.path(&format!("shared/{path}"))).unwrap());
    desk.ok("render sequel -o shared");
}

#[test]
fn outputs_stay_their_projects_when_either_is_moved_or_both_are_copied() {
    let desk = game("Imp,a,1");
    let reuses = |line: &str| assert_has(&desk.ok(line), &["0 faces rendered, 1 reused"]);
    let rename = |from: &str, to: &str| fs::rename(desk.path(from), desk.path(to)).unwrap();
    desk.ok("render game");
    desk.ok("render game -o apart");
    copy(&desk, "game", "copy");
    reuses("render copy");
    rename("game", "moved");
    reuses("render moved");
    reuses("render moved -o apart");
    rename("moved/out", "older");
    reuses("render moved -o older");
}

#[test]
fn a_project_that_was_edited_and_then_moved_still_owns_its_outputs() {
    let desk = game("Imp,a,1");
    desk.ok("render game -o apart");
    desk.write("game/cards.deck.json", super::harness::template(r#""SheetFile": "cards.csv","#));
    fs::rename(desk.path("game"), desk.path("moved")).unwrap();
    desk.ok("render moved -o apart");
}

#[test]
fn a_folder_of_the_projects_art_or_of_another_game_takes_no_outputs() {
    let desk = game("Imp,a,1");
    desk.write("game/art/imp.svg", "<svg/>");
    copy(&desk, "game", "sequel");
    for folder in ["game/art", "sequel"] {
        let before = desk.list(folder);
        assert_has(&desk.fails(&format!("render game -o {folder}")), &["OUTPUT_FOREIGN", folder]);
        assert_eq!(desk.list(folder), before);
    }
}

#[test]
fn a_list_of_outputs_that_names_no_project_is_taken_over() {
    let desk = game("Imp,a,1");
    desk.ok("render game -o shared");
    let mut list = desk.json("shared/.deckpress/outputs.json");
    list.as_object_mut().unwrap().remove("owner").unwrap();
    desk.write("shared/.deckpress/outputs.json", list.to_string());
    assert_has(&desk.ok("render game -o shared"), &["0 faces rendered, 1 reused"]);
    copy(&desk, "game", "sequel");
    assert_has(&desk.fails("render sequel -o shared"), &["OUTPUT_FOREIGN"]);
}
