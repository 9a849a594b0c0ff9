//! Where pieces, marks and page text lie on the paper.

use deckpress::{Options, OutputKind};
use serde_json::{Value, json};

use super::cards::{Game, Made, css, deck, front, only, two_sided};
use super::reader::{Picture, WHITE, area, assert_near};

fn is_inked(page: &Picture, x: f64, y: f64) -> bool {
    !page.is_all(area(x - 0.3, y - 0.3, 0.6, 0.6), WHITE)
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn nine_cards_fit_a4_and_letter_at_their_true_size() {
    for (paper, width, height) in [("A4", 210.0, 297.0), ("letter", 215.9, 279.4)] {
        let options = Options { paper: Some(paper.into()), ..only(OutputKind::Pdf) };
        let pdf = Game::of(deck(9, json!({}))).try_with(&options).unwrap().pdf("print.pdf");
        assert_eq!(pdf.pages(), 1);
        assert_eq!(pdf.objects("/Type", "/Catalog")[0]["/ViewerPreferences"]["/PrintScaling"], "/None");
        // Each edge is read in a strip across it, at 50 pixels a millimetre.
        let (left, top) = ((width - 189.0) / 2.0, (height - 264.0) / 2.0);
        for line in 0..3 {
            let (x, y) = (left + 63.0 * line as f64, top + 88.0 * line as f64);
            let (row, column) = (
                pdf.part(1, area(0.0, y + 40.0, width, 0.1), 50.0),
                pdf.part(1, area(x + 30.0, 0.0, 0.1, height), 50.0),
            );
            for step in 0..3 {
                let across = area(left + 63.0 * step as f64, 0.0, 63.0, 0.1);
                assert_near(row.find(front(3 * line + step)), across, 0.025);
                assert_near(column.find(front(3 * step + line)), area(0.0, top + 88.0 * step as f64, 0.1, 88.0), 0.025);
            }
        }
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn no_paper_shows_between_cards_that_touch() {
    let dark = json!({"Children": [{"Type": "Rectangle", "FillColor": "#202020"}]});
    let pdf = Game::of(deck(9, dark)).pdf();
    for per_mm in [1.3, 2.83, 3.78] {
        assert!(pdf.page_at(1, per_mm).is_all(area(12.0, 18.0, 186.0, 261.0), [32; 3]), "at {per_mm} px a mm");
    }
}

#[test_with::executable(qpdf)]
#[test]
fn each_paper_has_its_size_and_the_orientation_that_holds_more() {
    let papers = [
        (json!("A3"), [420.0, 297.0]),
        (json!("A5"), [148.0, 210.0]),
        (json!("Legal"), [355.6, 215.9]),
        (json!("Tabloid"), [431.8, 279.4]),
        (json!(["4in", "6in"]), [152.4, 101.6]),
    ];
    // Upright and on its side, they hold 16 and 18 cards, 4 and 3, 9 and 10, 16 and 18, and 1 and 2.
    for (paper, size) in papers {
        let pdf = Game::of(deck(1, json!({"Pdf": {"Paper": paper}}))).pdf();
        let media = &pdf.objects("/Type", "/Page")[0]["/MediaBox"];
        let mm = [2, 3].map(|index| (media[index].as_f64().unwrap() * 254.0 / 72.0).round() / 10.0);
        assert_eq!(mm, size, "{paper}");
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_chosen_grid_is_centred_with_its_spacing() {
    let game = Game::of(deck(5, json!({"Pdf": {"Columns": 2, "Rows": 2, "Spacing": [4, "1cm"], "Margin": 20}})));
    let pdf = game.pdf();
    assert_eq!(pdf.pages(), 2);
    assert_near(pdf.page(1).find(front(0)), area(40.0, 55.5, 63.0, 88.0), 0.5);
    assert_near(pdf.page(1).find(front(3)), area(107.0, 153.5, 63.0, 88.0), 0.5);
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn each_kind_of_mark_is_where_it_belongs() {
    // On a cut: in the margin, far out in the margin, and on the card's own edge.
    let places = [(73.5, 13.0), (73.5, 3.0), (73.5, 60.0)];
    let kinds = [
        ("Crop", [true, false, false]),
        ("Lines", [true, true, true]),
        ("Outline", [false, false, true]),
        ("None", [false; 3]),
    ];
    for (marks, expected) in kinds {
        let pdf = Game::of(deck(1, json!({"Children": [], "Pdf": {"Marks": marks}}))).pdf();
        let page = pdf.page_at(1, 4.0);
        assert_eq!(places.map(|(x, y)| is_inked(&page, x, y)), expected, "{marks}");
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn an_outline_follows_a_round_piece() {
    let pdf = json!({"Marks": "Outline", "Columns": 1, "Rows": 1});
    let pdf = Game::of(deck(1, json!({"SizeMM": [40, 40], "Shape": "Circle", "Children": [], "Pdf": pdf}))).pdf();
    let (page, diagonal) = (pdf.page_at(1, 4.0), 20.0 / 2f64.sqrt());
    assert!(is_inked(&page, 105.0 + diagonal, 148.5 + diagonal));
    assert!(!is_inked(&page, 125.0, 168.5));
}

#[test_with::executable(qpdf, pdftotext)]
#[test]
fn page_text_counts_pages_and_sheets() {
    let text = "{File}: page {Page} of {Pages}, sheet {sheet} of {Sheets}, {Side}";
    for paper in ["A4", "Letter"] {
        let pdf = Game::of(two_sided(10, json!({"Pdf": {"PageText": text, "Paper": paper}}))).pdf();
        assert_eq!(pdf.text(1).trim(), "print.pdf: page 1 of 4, sheet 1 of 2, Front");
        assert_eq!(pdf.text(4).trim(), "print.pdf: page 4 of 4, sheet 2 of 2, Back");
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn card_paper_is_one_face_a_page_with_trim_and_bleed_boxes() {
    let pdf = Game::of(two_sided(2, json!({"Pdf": {"Paper": "Card", "Bleed": 3}}))).pdf();
    let pages = pdf.objects("/Type", "/Page");
    assert_eq!(pages.len(), 4);
    for page in pages {
        let mm = |name: &str| {
            [0, 1, 2, 3].map(|index| (page[name][index].as_f64().unwrap() * 2540.0 / 72.0).round() / 100.0)
        };
        assert_eq!(mm("/TrimBox"), [3.0, 3.0, 66.0, 91.0]);
        assert_eq!([mm("/BleedBox"), mm("/MediaBox")], [[0.0, 0.0, 69.0, 94.0]; 2]);
    }
    assert_near(pdf.page(3).find(front(1)), area(0.0, 0.0, 69.0, 94.0), 0.5);
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn decks_of_one_size_share_a_sheet_and_another_size_starts_its_own() {
    let second = json!({"Rows": [{"Name": "x", "Front": css(front(7))}]});
    let game = Game::default()
        .deck("a", deck(2, json!({})))
        .deck("b", deck(1, json!({"SizeMM": "tarot"})))
        .deck("c", deck(0, second));
    let pdf = game.pdf();
    assert_eq!(pdf.pages(), 2);
    assert_near(pdf.page(1).find(front(7)), area(136.5, 16.5, 63.0, 88.0), 0.5);
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn each_group_has_a_pdf_of_its_own_cards() {
    let row = |n, set| json!({"Name": format!("c{n}"), "Front": css(front(n)), "Set": set});
    let rows = [row(0, "Core"), row(1, "Promo"), row(2, "Core")];
    let made = Game::of(deck(0, json!({"Rows": rows, "Group": "{{Set}}"}))).make(OutputKind::Pdf);
    for (path, expected) in
        [("print.pdf", [true; 3]), ("cards/Core.pdf", [true, false, true]), ("cards/Promo.pdf", [false, true, false])]
    {
        let page = made.pdf(path).page(1);
        assert_eq!([0, 1, 2].map(|card| page.find(front(card)).is_some()), expected, "{path}");
    }
}

/// The values of `Pdf` that each place a copy in another way.
fn ways_to_place_a_copy() -> [Value; 3] {
    [json!({}), json!({"Paper": "Card", "Bleed": 3}), json!({"PageText": "{Page}", "Marks": "Outline"})]
}

fn copies_of_one_card(copies: u32, pdf: &Value) -> Made {
    Game::of(two_sided(1, json!({"Copies": copies, "Pdf": pdf}))).make(OutputKind::Pdf)
}

#[test]
fn a_thousand_copies_add_under_200_bytes_each() {
    for pdf in ways_to_place_a_copy() {
        let size = |copies| copies_of_one_card(copies, &pdf).file("print.pdf").len();
        assert!(size(1001) - size(1) < 200 * 1000, "{pdf}");
    }
}

#[test_with::executable(qpdf)]
#[test]
fn a_thousand_copies_fill_their_pages_from_one_form_for_each_side() {
    for pdf in ways_to_place_a_copy() {
        let read = copies_of_one_card(1001, &pdf).pdf("print.pdf");
        assert_eq!(read.pages(), 2 * if pdf["Paper"] == "Card" { 1001 } else { 1001usize.div_ceil(9) });
        assert_eq!(read.objects("/Subtype", "/Form").len(), 2);
    }
}
