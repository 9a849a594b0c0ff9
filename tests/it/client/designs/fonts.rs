//! The fonts that come with the designs.

use skrifa::{FontRef, MetadataProvider};

use super::*;

fn letters(file: &str) -> std::collections::BTreeSet<u32> {
    let bytes = std::fs::read(format!("{}/assets/fonts/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    FontRef::new(&bytes).unwrap().charmap().mappings().map(|(letter, _)| letter).collect()
}

const FILES: [&str; 7] = [
    "DeckpressBook-Regular.otf",
    "DeckpressBook-Italic.otf",
    "DeckpressBook-Bold.otf",
    "DeckpressBook-BoldItalic.otf",
    "DeckpressCapitals-Bold.ttf",
    "DeckpressCondensed-Bold.otf",
    "DeckpressRound-Bold.otf",
];

#[test]
fn lato_has_all_their_letters_so_none_is_ever_a_fallback() {
    let lato = letters("Lato-Regular.ttf");
    for file in FILES {
        assert!(letters(file).is_subset(&lato), "{file}");
    }
}

#[test_with::executable(pdffonts)]
#[test]
fn any_template_finds_them_by_family_name() {
    let source = "<font=Deckpress Book>a *b* **c** <b><i>d</i></b></font> <font=Deckpress Capitals>e</font> \
                  <font=Deckpress Condensed>f</font> <font=Deckpress Round>g</font>";
    let deck = serde_json::json!({"Children": [{"Type": "Text", "Source": source, "Margin": 5}]});
    let desk = Desk::with(&[("game/cards.deck.json", &deck.to_string())]);
    desk.ok("render game --strict --outputs pdf");
    let listed = std::process::Command::new("pdffonts").arg(desk.path("game/out/print.pdf")).output().unwrap();
    let names = FILES.map(|file| &file[..file.len() - 4]);
    assert_has(&String::from_utf8(listed.stdout).unwrap(), &names);
}
