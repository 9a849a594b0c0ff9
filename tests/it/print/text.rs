//! Text in a PDF is real text, in subset fonts.

use serde_json::{Value, json};

use super::cards::{Game, with};
use super::painting::{assert_matches_png, square};

fn game(source: &str, style: Value) -> Game {
    let text = with(json!({"Type": "Text", "Margin": 2, "Source": source, "FontSize": 18}), style);
    Game::of(square(json!([text])))
        .file("samples.ttc", include_bytes!("fonts/samples.ttc"))
        .file("bar.ttf", include_bytes!("fonts/bar.ttf"))
}

/// Without the marks that poppler puts around right-to-left text.
fn copied(game: &Game) -> String {
    let text = game.pdf().text(1).replace(['\u{202a}', '\u{202b}', '\u{202c}'], "");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test_with::executable(qpdf, pdftoppm, pdftotext, pdffonts)]
#[test]
fn each_kind_of_font_is_subset_drawn_and_copied() {
    let samples = [
        ("Lato", "An official waffle, AVA", "CID TrueType"),
        ("Sample Han", "火水木", "CID Type 0C"),
        ("Sample Arabic", "سلام عليكم", "CID TrueType"),
        ("Sample Hindi", "किताब", "CID TrueType"),
    ];
    for (font, text, kind) in samples {
        let game = game(text, json!({"Font": font}));
        assert_matches_png(&game);
        let pdf = game.pdf();
        assert_eq!(copied(&game), text);
        let fonts = pdf.table("pdffonts", &[]);
        assert!(
            fonts.iter().any(|row| row[0].contains(&font.replace(' ', "")) && row.join(" ").contains(kind)),
            "{fonts:?}"
        );
        assert!(fonts.iter().all(|row| row.join(" ").contains("yes yes yes")), "{fonts:?}");
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_variable_font_is_embedded_at_each_weight_that_is_used() {
    let game = game("I**I**I", json!({"Font": "Bar", "FontSize": 56.693}));
    assert_matches_png(&game);
    let pdf = game.pdf();
    // At 20 mm to the em, the bars are 4, 12 and 4 mm wide.
    let page = pdf.page_at(1, 4.0);
    let inked = page.colors_in(kurbo::Rect::new(0.0, 10.0, 40.0, 10.25)).filter(|pixel| pixel[0] < 128).count();
    assert!(inked.abs_diff(80) <= 2, "{inked}");
}

#[test_with::executable(qpdf)]
#[test]
fn a_truetype_program_states_its_length() {
    let pdf = game("Imp", json!({})).pdf();
    let program = pdf.objects("/Type", "/FontDescriptor")[0]["/FontFile2"].as_str().unwrap().replace(" 0 R", "");
    let (dictionary, unpacked) = pdf.stream(&program);
    assert!(dictionary.contains(&format!("/Length1 {} ", unpacked.len())), "{dictionary}");
}

#[test]
fn a_subset_is_a_small_part_of_its_font() {
    let size = game("Hi", json!({})).make(deckpress::OutputKind::Pdf).file("print.pdf").len();
    assert!(size < 8000, "{size} bytes");
}

#[test_with::executable(qpdf, pdftoppm, pdftotext)]
#[test]
fn outlined_thickened_slanted_and_translucent_text_is_found_once() {
    let styles = [
        ("<outline=red>Goblin</outline>", json!({"Color": "white"}), "Goblin"),
        ("火水", json!({"Font": "Sample Han", "Style": "BoldItalic"}), "火水"),
        ("Ghost", json!({"Color": "#00000060", "Rotation": 90}), "Ghost"),
    ];
    for (source, style, expected) in styles {
        let game = game(source, style);
        assert_matches_png(&game);
        assert_eq!(copied(&game), expected);
    }
}

#[test_with::executable(qpdf, pdftoppm, pdftotext)]
#[test]
fn text_with_no_colour_is_unseen_but_can_be_found() {
    let game = game("Secret", json!({"Color": "transparent"}));
    let pdf = game.pdf();
    assert!(pdf.page(1).is_blank());
    assert_eq!(copied(&game), "Secret");
}
