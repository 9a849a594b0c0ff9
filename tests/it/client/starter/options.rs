//! The options that correct a plan.

use super::super::harness::{Desk, assert_has};
use super::Import;

const SHEET: &str = "Name,Alias,Qty,Mass\nAnt,Emmet,2,5\nBee,Drone,1,7";

#[test]
fn a_role_is_given_by_header_or_letter_and_by_any_of_its_names() {
    for options in ["--role Alias:title --role Mass:count", "--role b:Name --role mass:copies"] {
        let import = Import::csv_with(SHEET, options);
        assert_eq!(import.roles()[1..], ["title", "unused", "count"]);
        assert_eq!(import.cards(), ["drone-x7", "emmet-x5"]);
    }
    let import = Import::csv_with(SHEET, "--role Qty:unused");
    assert_eq!(import.desk.ok("check game"), "0 errors, 0 warnings\n");
    assert_eq!(import.cards(), ["ant", "bee"]);
}

#[test]
fn the_header_row_can_be_named_or_done_without() {
    assert_eq!(Import::csv_with("Who,What\nAnt,Hit", "--header-row 0").cards(), ["ant", "who"]);
    assert_eq!(Import::csv_with("Ant,1\nBee,2\nCat,3", "--header-row 1 --role Ant:title").cards(), ["bee", "cat"]);
    assert_eq!(Import::csv_with("Name,Qty\nAnt,9\nName,Qty\nBee,2", "--header-row 3").cards(), ["bee-x2"]);
}

#[test]
fn a_design_and_a_size_are_those_of_the_cards() {
    for (size, pixels) in [("mini", (44, 67)), ("50x70", (50, 70)), ("2x3in", (51, 76))] {
        let import = Import::csv_with(SHEET, &format!("--design playtest --size {size}"));
        assert_has(&import.plan, &["Design: playtest"]);
        import.desk.ok("render game --outputs png --dpi 25.4");
        let card = image::load_from_memory(&import.desk.read("game/out/cards/bee.png")).unwrap();
        assert_eq!((card.width(), card.height()), pixels);
    }
}

#[test]
fn a_design_with_no_sheet_starts_from_its_sample() {
    let desk = Desk::with(&[]);
    assert_has(&desk.ok("new game --design hex"), &["Design: hex"]);
    assert_has(&desk.text("game/cards.deck.json"), &["\"Shape\""]);
    desk.ok("render game --strict --outputs png --dpi 20");
}

#[test]
fn an_option_that_names_nothing_is_refused_with_a_suggestion_and_nothing_is_written() {
    let desk = Desk::with(&[("cards.csv", SHEET)]);
    let refusals = [
        ("--role Alais:title", "Did you mean \"Alias\""),
        ("--role Alias:titel", "Did you mean \"title\""),
        ("--role Alias", "Amount:count"),
        ("--role A:count --role B:count", "cannot both be"),
        ("--header-row 9", "1, 2, 3"),
        ("--skip-row 9", "rows 2 to 3"),
        ("--keep-row 1", "it is the header"),
        ("--size pokr", "Did you mean \"poker\""),
        ("--size 0x88", "63x88"),
        ("--tab Cards", "has no tabs"),
        ("--encoding elvish", "windows-1252"),
    ];
    for (options, hint) in refusals {
        assert_has(&desk.fails(&format!("new game --from cards.csv {options}")), &[hint]);
    }
    assert_has(&desk.run("new game --design tradng").err, &["Did you mean \"trading\""]);
    assert_has(&desk.ok("new game --from cards.csv --dry-run"), &["2 cards, 3 in all"]);
    assert_eq!(desk.list(""), ["cards.csv"]);
}

#[test]
fn the_manual_shows_what_is_printed() {
    let page = include_str!("../../../../docs/importing.md");
    let block = |language: &str| page.split("```").find_map(|block| block.strip_prefix(language)).unwrap();
    let desk = Desk::with(&[("cards.csv", block("csv cards.csv\n"))]);
    let said: Vec<String> =
        block("sh\n").lines().map(|line| desk.ok(line.strip_prefix("deckpress ").unwrap())).collect();
    assert_has(&said[0], &[block("text\n")]);
}
