//! `Pdf` keys that cannot work.

use deckpress::{Options, OutputKind};
use serde_json::json;

use super::cards::{Game, deck, only, two_sided};

#[test]
fn a_layout_that_cannot_fit_gives_the_sizes() {
    let fault = Game::of(deck(1, json!({"Pdf": {"Columns": 4, "Rows": 3}}))).refusal(OutputKind::Pdf);
    assert_eq!((fault.code.as_str(), fault.place.pointer.as_deref()), ("PDF_DOES_NOT_FIT", Some("/Pdf")));
    for size in ["63 x 88 mm", "252 x 264 mm", "210 x 297 mm", "200 x 287 mm"] {
        assert!(fault.message.contains(size), "{}", fault.message);
    }
    let too_large = [json!({"Pdf": {"Margin": 90}}), json!({"SizeMM": [190, 190], "Pdf": {"Backs": "Fold"}})];
    for root in too_large {
        assert_eq!(Game::of(two_sided(1, root)).refusal(OutputKind::Pdf).code.as_str(), "PDF_DOES_NOT_FIT");
    }
}

#[test]
fn a_wrong_value_is_refused_at_its_key() {
    let wrong = [
        ("Margin", json!(-1)),
        ("Margin", json!("wide")),
        ("Spacing", json!([1, 1e300])),
        ("Columns", json!(0)),
        ("Bleed", json!(400)),
        ("BackOffset", json!([0, 90])),
        ("Paper", json!([0, 100])),
        ("Paper", json!("A44")),
        ("Backs", json!("Long")),
        ("PageText", json!("{Pgae}")),
    ];
    for (key, value) in wrong {
        let fault = Game::of(deck(1, json!({"Pdf": {key: value}}))).refusal(OutputKind::Pdf);
        assert_eq!(
            (fault.code.as_str(), fault.place.pointer),
            ("VALUE_INVALID", Some(format!("/Pdf/{key}"))),
            "{value}"
        );
        assert!(fault.hint.is_some());
    }
    let options = Options { paper: Some("napkin".into()), ..only(OutputKind::Pdf) };
    assert_eq!(Game::of(deck(1, json!({}))).try_with(&options).err().unwrap()[0].code.as_str(), "OPTION_INVALID");
}

#[test]
fn decks_that_disagree_on_paper_or_backs_are_sent_to_project_json() {
    for (key, one, other) in [("Paper", "A4", "Letter"), ("Backs", "Fold", "LongEdge")] {
        let game = Game::of(deck(1, json!({"Pdf": {key: one}}))).deck("more", deck(1, json!({"Pdf": {key: other}})));
        let fault = game.refusal(OutputKind::Pdf);
        assert_eq!(
            (fault.code.as_str(), fault.place.file.as_deref()),
            ("PDF_SETTINGS_CONFLICT", Some("more.deck.json"))
        );
        assert!(fault.hint.unwrap().contains("project.json"));
    }
}

#[test]
fn a_key_that_can_have_no_effect_is_reported() {
    let unused = [
        json!({"Backs": "Fold", "BackOffset": [1, 0]}),
        json!({"Backs": "None", "Calibration": true}),
        json!({"Paper": "Card", "Orientation": "Landscape"}),
    ];
    for pdf in unused {
        assert_eq!(Game::of(two_sided(1, json!({"Pdf": pdf}))).make(OutputKind::Pdf).codes(), ["PDF_KEY_UNUSED"]);
    }
}

#[test]
fn tiles_count_towards_the_limit_on_copies() {
    let game = Game::of(deck(1, json!({"SizeMM": [2000, 2000], "Copies": 20_000})));
    assert_eq!(game.refusal(OutputKind::Pdf).code.as_str(), "LIMIT_EXCEEDED");
}
