//! The sheets that a PnPInk dataset's page directives ask for.

use deckpress::OutputKind;

use super::cards::{Game, css, front};
use super::reader::{WHITE, area, assert_near};

const CARD: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="63mm" height="88mm" viewBox="0 0 63 88">
    <g id="card"><rect id="frame" width="63" height="88"/></g></svg>"#;

/// Each row is its column A, and the number of its colour if it is a card.
fn game(rows: &[(&str, Option<usize>)]) -> Game {
    let rows =
        rows.iter().map(|(control, color)| format!("{control},{}\n", color.map(front).map(css).unwrap_or_default()));
    let sheet: String = ["{{frame}},frame[fill]\n".to_owned()].into_iter().chain(rows).collect();
    Game::default().file("cards.svg", CARD).file("cards.csv", sheet)
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn directives_choose_the_paper_grid_gap_size_and_marks_until_they_are_changed() {
    let rows = [
        ("{A4^ b=-10}.L{2x1 g=?}", None),
        ("1", Some(0)),
        ("1", Some(1)),
        ("{200x300}.L{2x2 g=4 s=50x70}.M{} 1", Some(2)),
        ("{} 1", Some(3)),
    ];
    let pdf = game(&rows).pdf();
    assert_eq!(pdf.pages(), 3);
    let spread = pdf.page(1);
    assert_near(spread.find(front(0)), area(10.0, 61.0, 63.0, 88.0), 0.5);
    assert_near(spread.find(front(1)), area(224.0, 61.0, 63.0, 88.0), 0.5);
    assert!(spread.is_all(area(0.0, 0.0, 296.0, 60.0), WHITE), "there are no marks before .M");
    for (page, card) in [(2, 2), (3, 3)] {
        assert_near(pdf.page(page).find(front(card)), area(48.0, 78.0, 50.0, 70.0), 0.5);
        assert!(!pdf.page(page).is_all(area(0.0, 0.0, 199.0, 77.0), WHITE));
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn gaps_leave_cells_empty_and_a_question_mark_is_a_pageful() {
    let pdf = game(&[("{A4} [1 2- 1]", Some(0)), ("1", Some(1)), ("{} ?", Some(2))]).pdf();
    assert_eq!(pdf.pages(), 2);
    let page = pdf.page(1);
    let cells =
        [0, 1, 2, 3, 4].map(|cell| page.at((40.0 + 63.0 * f64::from(cell % 3), 60.0 + 88.0 * f64::from(cell / 3))));
    assert_eq!(cells, [front(0), WHITE, WHITE, front(0), front(1)]);
    assert_near(pdf.page(2).find(front(2)), area(10.5, 16.5, 189.0, 264.0), 0.5);
}

#[test]
fn a_directive_that_cannot_work_is_refused_at_its_cell() {
    for (directive, code) in [("{A4}.L{5x5} 1", "PDF_DOES_NOT_FIT"), ("{A4}.L{s=hexgrid} 1", "SYNTAX_UNSUPPORTED")] {
        let fault = game(&[("1", Some(0)), (directive, Some(1))]).refusal(OutputKind::Pdf);
        assert_eq!((fault.code.as_str(), fault.place.cell.as_deref()), (code, Some("A3")));
    }
}

#[test]
fn cards_of_two_sizes_in_one_dataset_overwrite_none_of_each_other_s_exports() {
    let game = game(&[(".L{s=poker} 1", Some(0)), (".L{s=tarot} 1", Some(1))]);
    let count =
        |kind, ending| game.make(kind).files.keys().filter(|path| path.contains('/') && path.ends_with(ending)).count();
    assert_eq!([count(OutputKind::Foundry, ".json"), count(OutputKind::PlayingCards, ".csv")], [2, 2]);
    let made = game.make(OutputKind::Mpc);
    assert_eq!(made.under("mpc/").iter().filter(|path| path.contains("/fronts/001-")).count(), 2);
}
