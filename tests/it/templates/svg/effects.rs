//! Filters, masks and clips on what cells fill in. resvg's drawing of the same thing, unfilled, is what is expected.

use super::*;

const EFFECTS: &str = r##"<defs>
  <filter id="shadow"><feDropShadow dx="0.5" dy="0.5" stdDeviation="0.2" flood-color="blue"/></filter>
  <filter id="far" x="-0.01" y="-0.01" width="1.02" height="1.02"><feOffset dx="20"/></filter>
  <filter id="grey"><feColorMatrix type="saturate" values="0"/></filter>
  <filter id="pinned" filterUnits="userSpaceOnUse" x="4" y="8" width="20" height="15"><feColorMatrix/></filter>
  <mask id="left" maskContentUnits="objectBoundingBox"><rect width="0.5" height="1" fill="white"/></mask>
  <clipPath id="two"><rect width="25" height="40"/><rect x="35" width="25" height="40"/></clipPath>
</defs>"##;

fn with_effects(inside: &str, csv: &str) -> RgbaImage {
    card(&format!("{EFFECTS}{inside}"), csv)
}

#[track_caller]
fn assert_alike(found: &RgbaImage, expected: &RgbaImage, case: &str) {
    let differs = |(one, other): &(&u8, &u8)| one.abs_diff(**other) > 96;
    let (wrong, inked) =
        (found.iter().zip(expected.iter()).filter(differs).count(), expected.iter().filter(|&&one| one < 160).count());
    assert!(inked > 500 && wrong * 20 < inked, "{case}: {wrong} of {inked} differ");
}

#[test]
fn placed_art_gets_the_filter_mask_and_clip_of_its_groups() {
    for effect in [
        r#"filter="url(#grey)""#,
        r#"mask="url(#left)""#,
        r#"clip-path="url(#two)""#,
        r#"style="filter:url(#shadow);opacity:0.8" mask="url(#left)" transform="translate(5 -5) scale(1.25)""#,
    ] {
        let red = r#"<rect x="20" y="10" width="20" height="20" fill="red"/>"#;
        let expected = with_effects(&format!("<g {effect}>{red}</g>"), "card_bbox,_n\n,1");
        assert_alike(&with_effects(&format!("<g {effect}>{ART}</g>"), "card_bbox,art\n,red"), &expected, effect);
    }
}

#[test]
fn a_replaced_text_keeps_its_shadow() {
    let text = |id: &str, words: &str| {
        format!(r#"<text id="{id}" x="5" y="20" font-size="12" fill="red" filter="url(#shadow)">{words}</text>"#)
    };
    let found = with_effects(&text("title", "Old"), "card_bbox,title\n,Hedge");
    let expected = with_effects(&text("other", "Hedge"), "card_bbox,_n\n,1");
    assert_near(extent(&found, is_red), extent(&expected, is_red));
    assert_near(extent(&found, is_blue), extent(&expected, is_blue));
}

#[test]
fn a_filters_region_grows_to_hold_what_it_moves() {
    let moved = with_effects(&format!(r#"<g filter="url(#far)">{ART}</g>"#), "card_bbox,art\n,red~o7");
    assert_eq!(extent(&moved, is_red), [30., 10., 40., 20.]);
}

#[test]
fn a_filter_made_for_the_placeholder_cuts_nothing_off_a_longer_text() {
    let drawn = |filter: &str| {
        let text = format!(r#"<text id="title" x="5" y="20" font-size="12" fill="red" {filter}>Old</text>"#);
        extent(&with_effects(&text, "card_bbox,title\n,Hedgehog"), is_red)
    };
    assert_near(drawn(r#"filter="url(#pinned)""#), drawn(""));
}

#[test_with::executable(pdftotext, pdftoppm)]
#[test]
fn the_pdf_shows_a_filtered_text_and_its_reader_finds_the_words() {
    let inside = format!(r#"{EFFECTS}<text id="title" x="5" y="20" font-size="12" filter="url(#shadow)">Old</text>"#);
    let pdf = support::render(&stencil(&inside, "card_bbox,title\n,Hedge"), &options(&[OutputKind::Pdf])).unwrap();
    let text = poppler("pdftotext", &[], &pdf.files["print.pdf"]);
    assert_eq!(String::from_utf8(text).unwrap().trim(), "Hedge");
    let page = poppler("pdftoppm", &["-png", "-singlefile", "-r", "101.6"], &pdf.files["print.pdf"]);
    assert!(decode(&page).pixels().any(|pixel| is_blue(pixel.0)));
}
