//! CSV files that are not Unicode.

use serde_json::json;

use super::sheet;

const POUNDS: &[u8] = b"Name;Rules\r\nGo;Collect \xA3200\r\nTax;Pay \xA315\r\n";
const MAC: &[u8] = b"Name\r\x83p\x8Ee rouill\x8Ee\r";
const POLISH: &[u8] = b"Name\n\xA3\xF3d\x9F i \x9Cwi\xB9tynia\n";

#[test]
fn the_guess_is_western_unless_the_deck_s_language_says_otherwise() {
    assert_eq!(sheet(POUNDS).shown("{{Rules}}"), ["Collect £200", "Pay £15"]);
    assert_eq!(sheet(POLISH).root(json!({"Language": "pl-PL"})).shown("{{Name}}"), ["Łódź i świątynia"]);
}

#[test]
fn a_guess_is_reported_only_for_a_cell_that_is_used_and_shows_the_word() {
    let game = sheet(POUNDS);
    game.warns(&[]);
    let game = game.root(json!({"Group": "{{Rules}}"}));
    game.warns(&[("ENCODING_GUESSED", "B2")]);
    assert!(game.render().outcome.warnings[0].message.contains("\"£200\""));
    game.clone().root(json!({"Filter": {"Name": "Tax"}})).warns(&[("ENCODING_GUESSED", "B3")]);
    game.root(json!({"Encoding": "windows-1252"})).warns(&[]);
    sheet(b"Name,Price\nPay ${Price},\xA35\n").warns(&[("ENCODING_GUESSED", "A2")]);
    sheet(b"Name,Set\na,Core\nb,For\xEAt\n")
        .root(json!({"Filter": {"Set": "Core"}}))
        .warns(&[("ENCODING_GUESSED", "B3")]);
}

#[test]
fn encoding_names_it_and_leaves_unicode_alone() {
    for name in ["macintosh", "Mac Roman"] {
        assert_eq!(sheet(MAC).root(json!({"Encoding": name})).shown("{{Name}}"), ["Épée rouillée"]);
    }
    assert_eq!(sheet("Name\nÉpée\n").root(json!({"Encoding": "macintosh"})).shown("{{Name}}"), ["Épée"]);
    sheet(MAC).root(json!({"Encoding": "klingon"})).fails("VALUE_INVALID", None);
    sheet(MAC).root(json!({"Encoding": "utf-8"})).fails("SHEET_INVALID", "A2");
}

#[test]
fn lookups_tables_and_replacements_follow_the_same_rule() {
    let others: [(_, &[u8]); 3] = [
        (
            json!({"Lookups": [{"Name": "T", "SheetFile": "t.csv"}], "Group": "{{{T:K={{Name}}:V}}}"}),
            b"K,V\nImp,\xA35\n",
        ),
        (json!({"Tables": [{"SheetFile": "t.csv"}]}), b"Unit,price\nImp,\xA35\n"),
        (json!({"Replace": "t.csv"}), b"from,to\n{p},\xA35\n"),
    ];
    for (root, bytes) in others {
        let game = sheet("Name,$price\nImp,x\n").file("t.csv", bytes).root(root);
        game.warns(&[("ENCODING_GUESSED", "B2")]);
        game.root(json!({"Encoding": "windows-1252"})).warns(&[]);
    }
}

#[test]
fn a_used_cell_with_a_letter_that_cannot_be_read_stops_an_order() {
    let mixed = sheet(b"\xEF\xBB\xBFName,Note\nCaf\xC3\xA9,\xDC\n\xDCber,x\n");
    mixed.warns(&[("LETTER_LOST", "A3")]);
    mixed.clone().root(json!({"Encoding": "windows-1252"})).warns(&[("LETTER_LOST", "A3")]);
    mixed.clone().root(json!({"Filter": {"Name": "Café"}})).warns(&[("LETTER_LOST", "A3")]);
    sheet(b"Name\n\x8Fuk\n").root(json!({"Encoding": "windows-1252"})).warns(&[("LETTER_LOST", "A2")]);
    sheet("Name,Price\nPay ${Price},\u{fffd}5\n").warns(&[("LETTER_LOST", "A2")]);
    let mut order = mixed.drawing("{{Name}}");
    order.options.outputs = vec![serde_json::from_value(json!("gamecrafter")).unwrap()];
    order.fails("LETTER_LOST", "A3");
}

#[test]
fn a_guessed_header_is_reported_if_the_template_names_it() {
    let game = sheet(b"Name;Co\xFBt\nImp;2\n");
    game.warns(&[]);
    game.clone().root(json!({"Group": "{{Coût}}"})).warns(&[("ENCODING_GUESSED", "B1")]);
    game.root(json!({"Filter": {"Coût": 2}})).warns(&[("ENCODING_GUESSED", "B1")]);
    sheet("Name\nImp\n")
        .file("t.csv", b"K,Co\xFBt\nImp,2\n")
        .root(json!({"Lookups": [{"Name": "T", "SheetFile": "t.csv"}], "Group": "{{{T:K={{Name}}:Coût}}}"}))
        .warns(&[("ENCODING_GUESSED", "B1")]);
}
