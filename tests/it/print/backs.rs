//! Each back ends up behind its own front.

use deckpress::OutputKind;
use kurbo::{Affine, Point};
use serde_json::json;

use super::cards::{Game, back, deck, front, one_without_a_back, two_sided};
use super::reader::{BLACK, Picture, area, assert_near};

/// Where a point of a page comes to lie when the paper turns about its upright or its level middle line.
fn turn(page: &Picture, about_upright: bool) -> Affine {
    let (short, long) = (210.0, 297.0);
    let (width, height) = if page.is_landscape() { (long, short) } else { (short, long) };
    Affine::new(if about_upright { [-1.0, 0.0, 0.0, 1.0, width, 0.0] } else { [1.0, 0.0, 0.0, -1.0, 0.0, height] })
}

/// Seen through the card from its front, a back's top left corner is at the top right.
#[track_caller]
fn assert_behind(card: usize, fronts: &Picture, backs: &Picture, turn: Affine) {
    let place = fronts.find(front(card)).unwrap();
    assert_eq!(fronts.at((place.x0 + 7.0, place.y0 + 7.0)), BLACK);
    assert_near(backs.find(back(card)), turn.transform_rect_bbox(place), 0.6);
    assert_eq!(backs.at(turn * Point::new(place.x1 - 7.0, place.y0 + 7.0)), BLACK, "back {card} is the wrong way up");
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn ten_backs_lie_behind_their_fronts_for_both_flips_in_both_orientations() {
    let cases = [
        ("Portrait", "LongEdge", 9, true),
        ("Portrait", "ShortEdge", 9, false),
        ("Landscape", "LongEdge", 8, false),
        ("Landscape", "ShortEdge", 8, true),
    ];
    for (orientation, flip, on_a_sheet, about_upright) in cases {
        let game = Game::of(two_sided(10, json!({"Pdf": {"Orientation": orientation, "Backs": flip}})));
        let pdf = game.pdf();
        assert_eq!(pdf.pages(), 4);
        assert_eq!(pdf.objects("/Type", "/Catalog")[0]["/ViewerPreferences"]["/Duplex"], format!("/DuplexFlip{flip}"));
        let pages = [1, 2, 3, 4].map(|page| pdf.page(page));
        assert_eq!(pages[0].is_landscape(), orientation == "Landscape");
        for card in 0..10 {
            let first = card / on_a_sheet * 2;
            assert_behind(card, &pages[first], &pages[first + 1], turn(&pages[first], about_upright));
        }
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn sheets_after_tokens_with_no_backs_still_pair_up() {
    let game = Game::default()
        .deck("a", two_sided(2, json!({})))
        .deck("b", deck(3, json!({"SizeMM": [20, 20]})))
        .deck("c", two_sided(1, json!({"SizeMM": [60, 90]})));
    let pdf = game.pdf();
    assert_eq!(pdf.pages(), 6);
    assert!(!pdf.page(3).is_blank() && pdf.page(4).is_blank());
    let (fronts, backs) = (pdf.page(5), pdf.page(6));
    assert_behind(0, &fronts, &backs, turn(&fronts, true));
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_card_with_no_back_leaves_a_gap_and_moves_no_other() {
    let pdf = Game::of(one_without_a_back(json!({}))).pdf();
    let (fronts, backs) = (pdf.page(1), pdf.page(2));
    for card in [0, 2] {
        assert_behind(card, &fronts, &backs, turn(&fronts, true));
    }
    assert!(backs.is_all(fronts.find(front(1)).unwrap().inset(-1.0), [255; 3]));
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn there_are_no_reverse_pages_without_backs_or_when_they_are_turned_off() {
    for template in [deck(10, json!({})), two_sided(10, json!({"Pdf": {"Backs": "None"}}))] {
        let pdf = Game::of(template).pdf();
        assert_eq!(pdf.pages(), 2);
        assert!(pdf.page(2).find(front(9)).is_some());
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_fold_brings_each_back_behind_its_front() {
    // Four poker cards fit beside an upright fold. Four in a row fit only above a level one.
    for (columns, about_upright) in [(None, true), (Some(4), false)] {
        let game = Game::of(two_sided(5, json!({"Pdf": {"Backs": "Fold", "Columns": columns}})));
        let pdf = game.pdf();
        assert_eq!(pdf.pages(), 2);
        for card in 0..5 {
            let page = pdf.page(card / 4 + 1);
            assert_behind(card, &page, &page, turn(&page, about_upright));
        }
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn separate_backs_are_a_second_file_with_the_same_sheets() {
    let made = Game::of(two_sided(10, json!({"Pdf": {"Backs": "Separate"}}))).make(OutputKind::Pdf);
    let fronts = made.pdf("print.pdf");
    let backs = made.pdf("print-backs.pdf");
    assert_eq!((fronts.pages(), backs.pages()), (2, 2));
    for (card, page) in [(0, 1), (8, 1), (9, 2)] {
        assert_behind(card, &fronts.page(page), &backs.page(page), turn(&fronts.page(page), true));
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn back_offset_moves_only_the_backs_right_and_down_for_either_flip() {
    for (flip, x, y) in [("LongEdge", 136.5, 16.5), ("ShortEdge", 10.5, 192.5)] {
        let game = Game::of(two_sided(1, json!({"Pdf": {"Backs": flip, "BackOffset": [2, -3]}})));
        let pdf = game.pdf();
        assert_near(pdf.page(1).find(front(0)), area(10.5, 16.5, 63.0, 88.0), 0.5);
        assert_near(pdf.page(2).find(back(0)), area(x + 2.0, y - 3.0, 63.0, 88.0), 0.5);
    }
}

#[test_with::executable(qpdf, pdftoppm, pdftotext)]
#[test]
fn calibration_adds_a_last_sheet_with_a_centred_cross_and_rulers_behind_it() {
    let pdf = Game::of(two_sided(1, json!({"Pdf": {"Calibration": true}}))).pdf();
    assert_eq!(pdf.pages(), 4);
    assert!(pdf.text(4).contains("BackOffset"));
    let (cross, rulers) = (pdf.page_at(3, 8.0), pdf.page_at(4, 8.0));
    let is_inked = |page: &Picture, x, y| page.colors_in(area(x - 0.2, y - 0.2, 0.4, 0.4)).any(|pixel| pixel[0] < 200);
    // Each arm of the cross passes through the tick at 0. The ticks at whole millimetres are the long ones.
    for (x, y) in [(105.0, 148.5 - 17.5), (105.0 + 17.5, 148.5)] {
        assert!(is_inked(&cross, x, y) && is_inked(&rulers, x, y));
    }
    assert!(!is_inked(&cross, 105.5, 131.0) && !is_inked(&rulers, 105.5, 131.0));
}

#[test_with::executable(qpdf, pdftoppm, pdftotext)]
#[test]
fn a_board_is_tiled_at_full_size_and_each_tile_has_the_part_of_the_back_behind_it() {
    // 360 x 250 mm is two portrait tiles of 180 x 250 mm, each centred on its page.
    let pdf = Game::of(two_sided(1, json!({"SizeMM": [360, 250]}))).pdf();
    assert_eq!(pdf.pages(), 4);
    let pages = [1, 2, 3, 4].map(|page| pdf.page(page));
    assert_near(pages[0].find(front(0)), area(15.0, 23.5, 183.0, 250.0), 0.5);
    assert_near(pages[2].find(front(0)), area(12.0, 23.5, 183.0, 250.0), 0.5);
    let squares = pages.each_ref().map(|page| page.at((22.0, 30.5)) == BLACK);
    assert_eq!(squares, [true, false, false, true]);
    assert!(pdf.text(1).contains("Join to row 1 column 2") && pdf.text(3).contains("Join to row 1 column 1"));
}
