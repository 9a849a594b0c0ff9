//! Whether the text of a sheet will fit its cards, and has a font.

use super::super::harness::{Desk, assert_has};
use super::Import;

#[test]
fn a_crowded_sheet_gets_a_larger_card_unless_a_size_is_given() {
    let steps = |count: usize| (1..=count).map(|n| format!("Take step {n} now.")).collect::<Vec<_>>().join("\n");
    let sheet = |count| format!("Name,Rules\nAnt,Bite a rival.\nBee,\"{}\"", steps(count));
    assert_has(&Import::csv(&sheet(12)).plan, &["63 x 88 mm"]);
    assert_has(&Import::csv_with(&sheet(24), "--size poker").plan, &["63 x 88 mm"]);
    let import = Import::csv(&sheet(24));
    assert_has(&import.plan, &["70 x 120 mm"]);
    import.desk.ok("check game --strict");
}

#[test]
fn a_letter_that_no_font_has_is_told_with_its_cell_before_any_render() {
    // A system's fonts are never asked for a private code.
    let sheet = "Name,Rules,Notes\nŁoś,Pay 2 ♥\u{fe0f}.,\u{f8a1}\nBee,Pay \u{f8a0} or \u{f8a0}.,";
    let ran = Desk::with(&[("cards.csv", sheet)]).run("new game --from cards.csv --dry-run");
    assert_has(&ran.err, &["U+F8A0", "B3"]);
    assert_eq!(ran.err.matches("GLYPH_MISSING").count(), 1, "{}", ran.err);
}

#[test]
fn numbers_that_no_box_holds_get_the_room_of_the_picture() {
    let headers: Vec<String> = ('a'..='n').map(|letter| format!("Yield of field {letter}")).collect();
    let numbers = ["1"; 14].join(",");
    let import = Import::csv(&format!("Name,{}\nAnt,{numbers}\nBee,{numbers}", headers.join(",")));
    assert_has(&import.plan, &["Design: spell, 63 x 88 mm"]);
    import.desk.ok("check game --strict");
}

#[test]
fn the_line_breaks_of_other_programs_are_line_breaks() {
    let import = Import::csv("Name,Rules\nAnt,Bite.</br>Then run.\nBee,Sting.%nThen fly.");
    assert_has(&import.desk.text("game/cards.deck.json"), &[r#""%n": "\n""#, r#""</br>": "\n""#]);
    import.desk.ok("check game --strict");
}
