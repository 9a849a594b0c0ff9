//! The project that `deckpress new` writes.

use super::super::harness::{Desk, assert_has, pdf_words};
use super::super::mock::{Tab, xlsx};
use super::Import;

const ART: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0H1V1H0" fill="lime"/></svg>"#;

#[test]
fn the_sample_game_renders_without_a_warning() {
    let desk = Desk::with(&[]);
    desk.ok("new game");
    assert_has(&desk.ok("render game --strict --dpi 30"), &["4 items (9 pieces"]);
}

const ZEROS_AND_BLANKS: &str = "Name,Cost,Armour,Type\nOrc,0,0,Bob's\nElf,,,Fire and Ice";
const ODD_HEADERS: &str = "Name,Rules,Pros and Cons,Bob's <b>,HP > 3\nOrc,Hit,quite tough,seldom seen,7";

/// The PDF of a new project for this sheet, which must render without a warning.
fn starter_pdf(csv: &str) -> Vec<u8> {
    let desk = Desk::with(&[("cards.csv", csv)]);
    desk.ok("new game --from cards.csv");
    desk.ok("render game --strict --outputs pdf");
    desk.read("game/out/print.pdf")
}

#[test]
fn zeros_blanks_and_odd_headers_render_without_a_warning() {
    for csv in [ZEROS_AND_BLANKS, ODD_HEADERS] {
        assert!(starter_pdf(csv).starts_with(b"%PDF"));
    }
}

#[test_with::executable(pdftotext)]
#[test]
fn a_zero_is_printed_and_a_blank_takes_its_label_with_it() {
    let words = pdf_words(&starter_pdf(ZEROS_AND_BLANKS));
    let count = |word: &str| words.iter().filter(|found| *found == word).count();
    assert_eq!((count("0"), count("ARMOUR")), (2, 1), "{words:?}");
}

#[test]
fn the_art_that_the_cards_show_is_copied_and_no_other() {
    for sheet in ["Name,Image\nOrc,pics\\ORC.svg", "Name,Rules\nOrc,Hit"] {
        let desk = Desk::with(&[("in/cards.csv", sheet), ("in/pics/orc.svg", ART), ("in/pics/holiday.svg", ART)]);
        desk.ok("new game --from in/cards.csv");
        assert_eq!(desk.list("game"), ["cards.csv", "cards.deck.json", "pics/orc.svg"]);
        desk.ok("render game --strict --dpi 25.4");
        let card = image::load_from_memory(&desk.read("game/out/cards/orc.png")).unwrap().to_rgb8();
        assert_eq!(card.get_pixel(31, 30).0, [0, 255, 0]);
    }
}

#[test]
fn icons_in_the_text_are_copied_too() {
    let sheet = "Name,Rules\nOrc,holiday: pay 2 :coin::gem:";
    let desk = Desk::with(&[("cards.csv", sheet), ("coin.svg", ART), ("gem.svg", ART), ("holiday.svg", ART)]);
    assert_has(&desk.ok("new game --from cards.csv"), &["From now on, edit game"]);
    assert_eq!(desk.list("game"), ["cards.csv", "cards.deck.json", "coin.svg", "gem.svg"]);
    assert_eq!(desk.ok("check game"), "0 errors, 0 warnings\n");
}

#[test]
fn a_sheet_as_people_type_it_gives_its_copies_and_names() {
    let desk = Desk::with(&[("cards.csv", "Card name;# in deck\nGolem;3\nBandit;x2\nTotal;5")]);
    desk.ok("new game --from cards.csv");
    assert_has(&desk.ok("render game --outputs items"), &["2 items (5 pieces"]);
    assert_eq!(desk.json("game/out/items.json")["items"][1]["name"], "Bandit");
}

#[test]
fn a_type_has_one_colour_however_it_is_capitalised() {
    let desk = Desk::with(&[("cards.csv", "Name,Type\nOrc,Unit\nElf,unit\nZap,Spell")]);
    desk.ok("new game --from cards.csv");
    assert_eq!(desk.text("game/cards.deck.json").matches("{{Type}} = ").count(), 2);
}

#[test]
fn each_tab_of_cards_becomes_a_deck() {
    let tabs = [("Blank", ""), ("Base Set", "Name\nOrc"), ("Costs", "Printer|Price\nA|9"), ("Extra", "Title\nElf")];
    let desk = Desk::with(&[]);
    desk.write("all.xlsx", xlsx(&tabs.map(|(title, rows)| Tab::new(0, title, rows))));
    desk.ok("new game --from all.xlsx");
    desk.ok("render game --outputs png --dpi 30");
    let fronts: Vec<String> = desk.list("game/out").into_iter().filter(|path| !path.contains("/backs/")).collect();
    assert_eq!(fronts, ["base-set/orc.png", "extra/elf.png", "items.json"]);
}

#[test]
fn a_project_can_grow_around_its_sheet_but_no_file_is_replaced() {
    let desk = Desk::with(&[("cards.csv", "Name\nOrc")]);
    desk.ok("new . --from cards.csv");
    desk.write("cards.deck.json", "my work");
    for line in ["new . --from cards.csv", "new ."] {
        assert_has(&desk.fails(line), &["exists already"]);
    }
    assert_eq!(
        (desk.list(""), desk.text("cards.deck.json")),
        (vec!["cards.csv".into(), "cards.deck.json".into()], "my work".into())
    );
}

#[test]
fn a_sheet_with_no_cards_makes_no_project() {
    let desk = Desk::with(&[("empty.csv", ""), ("header.csv", "Name,Rules\n")]);
    for sheet in ["empty.csv", "header.csv"] {
        assert_has(&desk.fails(&format!("new game --from {sheet}")), &["SHEET_EMPTY", sheet]);
    }
    assert!(!desk.path("game").exists());
}

#[test_with::executable(pdftotext)]
#[test]
fn headers_that_look_like_conditions_or_markup_stay_text() {
    let words = pdf_words(&starter_pdf(ODD_HEADERS));
    assert_has(&words.join(" "), &["Cons:", "tough", "Bob's", "seldom", "7"]);
}

#[test]
fn cards_that_share_a_name_or_a_row_get_files_of_their_own() {
    for sheet in ["Name,Rules\nOrc,Hit\norc!,Bite", "Name,Suit\nAce,*[hearts spades]"] {
        let desk = Desk::with(&[("cards.csv", sheet)]);
        desk.ok("new game --from cards.csv");
        assert_has(&desk.ok("render game --strict --dpi 20 --outputs png"), &["2 items"]);
    }
}

#[test]
fn guessed_headers_are_reported_and_their_encoding_can_be_named() {
    let desk = Desk::with(&[]);
    desk.write("cards.csv", b"Nazwa;Tre\x9C\xE6\nKot;Mruczy\nPies;Szczeka\n");
    assert_has(&desk.run("new guess --from cards.csv").err, &["ENCODING_GUESSED", "B1", "--encoding"]);
    assert_has(&desk.text("guess/cards.deck.json"), &["\"Encoding\": "]);
    assert_has(&desk.ok("new game --from cards.csv --encoding windows-1250"), &["Treść"]);
    desk.ok("render game --strict --dpi 30");
}

#[test]
fn one_column_is_not_split_at_a_sign_that_every_card_has() {
    for cards in ["Draw; then discard\nRun; hide\nSit; stand", "a;b\nc;d\ne;f", "Name, rank, age\nA, b, c\nD, e, f"] {
        let desk = Desk::with(&[("cards.csv", &format!("Prompt\n{cards}\n"))]);
        assert_has(&desk.ok("new game --from cards.csv"), &["  Prompt  "]);
        assert_has(&desk.ok("render game --strict --dpi 30"), &["3 items"]);
    }
}

#[test]
fn a_table_under_a_bare_title_is_still_split() {
    for table in ["\nWho;What\nOrc;Hit\nElf;Run", "Who;Might\nOrc;3\nElf;2", "Name;What\nOrc;Hit\nElf;Run"] {
        assert_eq!(Import::csv(&format!("My game\n{table}\n")).roles().len(), 2, "{table}");
    }
}
