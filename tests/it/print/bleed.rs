//! Art beyond the trim, in a PDF.

use deckpress::OutputKind;
use kurbo::{Point, Vec2};
use serde_json::{Value, json};

use super::cards::{Game, back, deck, front, two_sided, with};
use super::reader::{BLACK, Rgb, WHITE, area, assert_near, is_close};

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn bleed_never_covers_a_neighbour_and_crop_marks_never_cross_art() {
    for design_bleed in [0, 3] {
        let pdf = Game::of(two_sided(8, json!({"BleedMM": design_bleed, "Pdf": {"Bleed": 3}}))).pdf();
        let (fronts, backs) = (pdf.page(1), pdf.page(2));
        for card in 0..8 {
            let (column, row) = ((card % 3) as f64, (card / 3) as f64);
            let trim = |column: f64| area(10.5 + 63.0 * column, 16.5 + 88.0 * row, 63.0, 88.0).inset(-0.5);
            assert!(
                fronts.colors_in(trim(column)).all(|pixel| pixel == front(card) || pixel[0] < 200 && pixel[1] < 200)
            );
            assert!(
                backs
                    .colors_in(trim(2.0 - column))
                    .all(|pixel| pixel == back(card) || pixel[2] < 200 && pixel[1] < 200)
            );
        }
        // Outwards, and towards the empty ninth cell, it runs in full. No mark interrupts it.
        assert_near(fronts.find(front(0)), area(7.5, 13.5, 66.0, 91.0), 0.5);
        assert_near(fronts.find(front(7)), area(73.5, 192.5, 66.0, 91.0), 0.5);
        assert!(fronts.is_all(area(8.0, 14.0, 65.0, 5.0), front(0)));
        assert!(fronts.is_all(area(134.0, 196.0, 5.0, 87.0), front(7)));
        assert!(!fronts.is_all(area(73.0, 9.0, 1.0, 3.0), WHITE));
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn neighbours_share_the_gap_between_them() {
    let pdf = Game::of(deck(2, json!({"Pdf": {"Bleed": 3, "Spacing": 2}}))).pdf();
    assert_near(pdf.page(1).find(front(0)), area(5.5, 11.5, 67.0, 94.0), 0.5);
    assert_near(pdf.page(1).find(front(1)), area(72.5, 11.5, 67.0, 94.0), 0.5);
}

#[test_with::executable(qpdf, pdftoppm, pdftotext)]
#[test]
fn the_design_s_own_bleed_is_drawn_and_the_rest_is_mirrored() {
    let children = json!([
        {"Type": "Rectangle", "FillColor": "{{Front}}"},
        {"Type": "Rectangle", "X": -1, "Y": 20, "Width": 1, "Height": 10, "FillColor": "black"},
        {"Type": "Text", "X": 0, "Y": 50, "Width": 40, "Height": 10, "Source": "Edgewise"},
    ]);
    let root = json!({"BleedMM": 2, "Children": children, "Pdf": {"Paper": "Card", "Bleed": 6}});
    let pdf = Game::of(deck(1, root)).pdf();
    // The design ends 4 mm into the page, and its bar lies from 5 to 6 mm. So the bar's image lies from 2 to 3 mm.
    let page = pdf.page_at(1, 4.0);
    let colors = [0.5, 1.5, 2.7, 3.7, 4.5, 5.5, 6.5].map(|x| page.at((x, 31.0)));
    assert_eq!(colors, [front(0), front(0), BLACK, front(0), front(0), BLACK, front(0)]);
    assert!(page.is_all(area(0.0, 0.0, 75.0, 20.0), front(0)), "a hairline shows at the mirror");
    assert_eq!(pdf.text(1).trim(), "Edgewise");
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn what_blends_with_the_background_still_does_so_when_it_is_mirrored() {
    let drawing = r##"<svg xmlns="http://www.w3.org/2000/svg" width="40mm" height="40mm" viewBox="0 0 40 40">
        <g id="card"><rect id="box" width="40" height="40" fill="none"/>
        <rect y="10" width="20" height="20" fill="#48c" style="mix-blend-mode:multiply"/></g></svg>"##;
    let game = Game::default().file("cards.svg", drawing).file("cards.csv", "box,_note\n1,a");
    let root = json!({"Background": "#e84", "Pdf": {"Paper": "Card", "Bleed": 4}});
    let pdf = game.file("project.json", root.to_string()).pdf();
    let (page, product) = (pdf.page(1), [63, 73, 54]);
    assert!([2.0, 14.0].iter().all(|&x| is_close(page.at((x, 24.0)), product, 2)));
}

const RED: Rgb = [255, 0, 0];
const BLUE: Rgb = [0, 0, 255];

/// A 30 mm piece on a page of its own, so that its middle is at (18, 18).
fn with_3_mm_of_bleed(root: Value) -> Game {
    Game::of(with(json!({"SizeMM": [30, 30], "Background": "#c84", "Pdf": {"Paper": "Card", "Bleed": 3}}), root))
}

fn from_the_middle(degrees: u32, mm: f64) -> Point {
    Point::new(18.0, 18.0) + Vec2::from_angle(f64::from(degrees).to_radians()) * mm
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_border_fills_all_of_the_bleed_whatever_the_shape() {
    for shape in
        [json!({}), json!({"CornerRadius": 4}), json!({"Shape": "Circle"}), json!({"Shape": "Circle", "BleedMM": 1})]
    {
        let root = with(json!({"Border": "1 black", "Children": []}), shape.clone());
        let page = with_3_mm_of_bleed(root).pdf().page_at(1, 8.0);
        assert!([0, 90, 180, 270].iter().all(|&side| page.at(from_the_middle(side, 17.6)) == BLACK), "{shape}");
        assert_eq!(page.at(from_the_middle(0, 13.5)), [204, 136, 68], "{shape}");
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_token_s_edge_goes_on_outwards_in_the_colour_that_it_has_there() {
    let ring = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-15 -15 30 30">
        <path d="M0 -15a15 15 0 0 1 0 30z" fill="red"/><path d="M0 -15a15 15 0 0 0 0 30z" fill="blue"/>
        <circle r="14" fill="lime"/></svg>"#;
    let root = json!({"Shape": "Circle", "Children": [{"Type": "Image", "Source": "ring.svg"}]});
    let page = with_3_mm_of_bleed(root).file("ring.svg", ring).pdf().page_at(1, 8.0);
    for degrees in (0..360).step_by(3).filter(|degrees| degrees % 180 != 90) {
        let expected = if (90..270).contains(&degrees) { BLUE } else { RED };
        for mm in [14.5, 15.0, 15.5, 16.5, 17.7] {
            assert!(is_close(page.at(from_the_middle(degrees, mm)), expected, 2), "{degrees}°, {mm} mm");
        }
    }
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn art_with_round_transparent_corners_leaves_no_star_in_a_pdf_or_an_upload() {
    // Its corners are a little rounder than the card's.
    let art = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63 88">
        <rect width="63" height="88" rx="3.2" fill="blue"/></svg>"#;
    let children = json!([{"Type": "Image", "Source": "art.svg"}]);
    let root = json!({"CornerRadius": 3, "Children": children, "Pdf": {"Paper": "Card", "Bleed": 3}});
    let game = Game::of(root).file("art.svg", art);
    let page = game.pdf().page_at(1, 8.0);
    assert!(page.colors_in(area(0.2, 0.2, 68.6, 93.6)).all(|pixel| is_close(pixel, BLUE, 40)));
    let made = game.make(OutputKind::Mpc);
    let upload = made.image("mpc/cards/fronts/001-image1.png").into_rgb8();
    assert!(upload.pixels().all(|pixel| is_close(pixel.0, BLUE, 40)));
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn a_page_of_one_face_has_the_design_s_bleed_unless_it_is_told_otherwise() {
    for (pdf, bleed) in [(json!({"Paper": "Card"}), 3.0), (json!({"Paper": "Card", "Bleed": 0}), 0.0)] {
        let page = Game::of(deck(1, json!({"BleedMM": 3, "Pdf": pdf}))).pdf().page(1);
        assert_near(page.find(front(0)), area(0.0, 0.0, 63.0 + 2.0 * bleed, 88.0 + 2.0 * bleed), 0.5);
    }
}

/// Root keys, and an element whose black edge is the cut.
fn edged() -> Vec<(Value, Value)> {
    let round = |radius| json!({"Type": "Rectangle", "FillColor": "wheat", "CornerRadius": radius, "Stroke": 2});
    let corners = json!([[15, 0], [30, 7.5], [30, 22.5], [15, 30], [0, 22.5], [0, 7.5]]);
    let hex = json!({"Type": "Polygon", "Points": corners, "Stroke": 2});
    vec![
        (json!({"CornerRadius": 2}), round(2)),
        (json!({"CornerRadius": 3}), round(4)),
        (json!({}), round(3)),
        (json!({}), round(10)),
        (json!({"CornerRadius": 3}), json!({"Type": "Rectangle", "FillColor": "black", "CornerRadius": 3})),
        (json!({}), json!({"Border": "2 black"})),
        (json!({"Shape": "Circle"}), json!({"Type": "Circle", "FillColor": "gold", "Stroke": 2})),
        (json!({"Shape": "Circle"}), json!({"Type": "Circle", "FillColor": "black"})),
        (json!({"Shape": "Hex"}), hex),
    ]
}

#[test_with::executable(qpdf, pdftoppm)]
#[test]
fn an_edge_that_is_the_cut_goes_on_into_the_bleed_and_leaves_the_card_as_it_is() {
    for (root, element) in edged() {
        let game = |bleed| with_3_mm_of_bleed(with(json!({"BleedMM": bleed, "Children": [element]}), root.clone()));
        assert!(game(3).make(OutputKind::Pdf).warnings.is_empty(), "{root} {element}");
        let page = game(3).pdf().page_at(1, 8.0);
        for (side, mm) in [0, 90, 180, 270].into_iter().flat_map(|side| [14.5, 15.0, 17.5].map(|mm| (side, mm))) {
            assert_eq!(page.at(from_the_middle(side, mm)), BLACK, "{root} {element}");
        }
        let png = |bleed| {
            let files = game(bleed).make(OutputKind::Png).files;
            let (_, bytes) = files.into_iter().find(|(name, _)| name.contains(".png")).unwrap();
            image::load_from_memory(&bytes).unwrap().into_rgba8()
        };
        // Only the smoothing of an edge may differ.
        let differs =
            |(one, other): &(&image::Rgba<u8>, &image::Rgba<u8>)| one[3] == u8::MAX && one[0].abs_diff(other[0]) > 100;
        assert_eq!(png(0).pixels().zip(png(3).pixels()).filter(differs).count(), 0, "{root} {element}");
    }
}

#[test]
fn a_stroke_or_border_that_is_kept_out_of_the_bleed_is_reported() {
    for (root, element) in edged() {
        let children = json!([with(element, json!({"Bleed": false}))]);
        assert!(warns(with(json!({"BleedMM": 3, "SizeMM": [30, 30], "Children": children}), root)), "{children}");
    }
    for border in ["0.1 black", "0.3 black", "2 black"] {
        assert!(!warns(json!({"BleedMM": 3, "CornerRadius": 3, "Border": border})), "{border}");
    }
}

fn warns(root: Value) -> bool {
    Game::of(deck(1, root)).make(OutputKind::Pdf).codes().contains(&"BLEED_EMPTY")
}

#[test]
fn art_that_stops_at_the_trim_of_a_design_with_bleed_is_reported() {
    let banner = |bleeds| json!([{"Type": "Rectangle", "X": 0, "Y": 0, "Width": 63, "Height": 12, "FillColor": "red", "Bleed": bleeds}]);
    assert!(warns(json!({"BleedMM": 3, "Children": banner(false)})));
    assert!(warns(
        json!({"BleedMM": 3, "SizeMM": [30, 30], "Shape": "Circle", "Children": [{"Type": "Circle", "FillColor": "red", "Bleed": false}]})
    ));

    assert!(!warns(json!({"BleedMM": 3, "Children": banner(true)})));
    assert!(!warns(json!({"Children": banner(false)})));
    assert!(!warns(json!({"BleedMM": 3})));
    let pip = json!([{"Type": "Circle", "X": 0, "Y": 20, "Width": 6, "Height": 6, "FillColor": "red"}]);
    assert!(!warns(json!({"BleedMM": 3, "Children": pip})));
}

#[test]
fn the_warning_points_at_the_element_that_stops_short() {
    let band = |y| json!({"Type": "Rectangle", "X": 0, "Y": y, "Width": 63, "Height": 12, "FillColor": "red"});
    let children = json!([with(band(0), json!({"Bleed": true})), with(band(40), json!({"Bleed": false}))]);
    let made = Game::of(deck(1, json!({"BleedMM": 3, "Children": children}))).make(OutputKind::Pdf);
    assert_eq!(made.warnings[0].place.pointer.as_deref(), Some("/Children/1"));
}
