use super::*;

fn is_ink(pixel: [u8; 4]) -> bool {
    pixel[1] < 160
}

fn ink(inside: &str, cell: &str) -> [f64; 4] {
    extent(&card(inside, &format!("card_bbox,title\n,\"{cell}\"")), is_ink)
}

#[test]
fn replaced_text_lies_where_usvg_draws_the_same_words() {
    for attributes in [
        r#"x="5" y="15" font-size="6""#,
        r#"x="30" y="20" style="font-size:5px;text-anchor:middle;font-weight:bold""#,
        r#"x="55" y="20" font-size="5" text-anchor="end" font-style="italic""#,
        r#"x="5" y="20" dy="2" font-size="5" dominant-baseline="central" word-spacing="2""#,
        r#"x="5" y="20" font-size="5" dominant-baseline="hanging""#,
        r#"transform="matrix(0.2 0 0 0.4 5 20)" font-size="16" letter-spacing="2""#,
        r#"transform="translate(10 35) rotate(-90)" font-size="5" stroke="black" stroke-width="0.6" fill="none""#,
    ] {
        let element = |id: &str, words: &str| format!(r#"<text id="{id}" {attributes}><tspan>{words}</tspan></text>"#);
        let untouched = extent(&card(&element("other", "Hedge &amp; 3 &lt; 4"), "card_bbox,_n\n,1"), is_ink);
        assert_near(ink(&element("title", "Old"), "Hedge & 3 < 4"), untouched);
    }
}

#[test]
fn flowed_text_wraps_and_shrinks_as_in_a_json_template() {
    let rules = "Pay two coins to move any card on your road to its far end, then draw a card. ".repeat(2);
    let json = json!({"SizeMM": [60, 40], "Children": [{"Type": "Text", "Source": rules, "X": 6, "Y": 6, "Width": 48, "Height": 18,
        "Align": "Center", "LineHeight": 1.1}]});
    let expected = preview(json);
    assert!(expected.elements[0].font_size < Some(12.0));
    let style = "font-size:4.23333px;text-align:center;line-height:110%;shape-padding:1";
    for inside in [
        format!(r#"<text id="title" style="{style};shape-inside:url(#frame)"><tspan x="20" y="9">Old</tspan></text>"#),
        format!(
            r#"<flowRoot id="title" style="{style}"><flowRegion><rect x="5" y="5" width="50" height="20"/></flowRegion><flowPara>Old</flowPara></flowRoot>"#
        ),
        format!(
            r#"<style>g .rules {{{style};shape-inside:url(#frame)}} text {{text-align:end}}</style><text id="title" class="rules">Old</text>"#
        ),
    ] {
        let shown = preview_of(&stencil(&inside, &format!("card_bbox,title\n,\"{rules}\"")), 1);
        assert_eq!(shown.elements[0].font_size, expected.elements[0].font_size);
        assert_near(extent(&decode(&shown.png), is_ink), extent(&decode(&expected.png), is_ink));
    }
}

#[test]
fn inline_size_wraps_below_the_first_baseline_and_a_typed_break_breaks() {
    let sized = r#"<text id="title" x="5" y="10" style="font-size:5px;line-height:2;inline-size:18">Old</text>"#;
    // Each H is 3.8 mm wide and stands on its baseline, so three lines end at 10 + 2 x 10.
    assert_eq!(ink(sized, "HHHH HHHH HHHH")[3], 30.0);
    assert_eq!(ink(sized, "H\\nH")[3], 20.0);
}

#[test]
fn a_tspan_styles_its_words_and_stars_are_text() {
    let image = card(TITLE, "card_bbox,title\n,\"H <tspan fill='red' style='font-size:200%'>H</tspan>\"");
    let [_, top, _, bottom] = extent(&image, is_red);
    // Lato's capitals are 0.72 em high.
    assert!((bottom - top - 0.72 * 2.0 * 4.233).abs() <= 0.4 && bottom == 15.0);
    assert!(ink(TITLE, "**H**")[2] > ink(TITLE, "H")[2] + 5.0);
}

#[test]
fn snippets_and_built_ins_become_spans() {
    let with_snippet = card(
        TITLE,
        "# :Warn(text colour=red) = <tspan fill='${colour}'>${text}</tspan>\ncard_bbox,title\n,\":Warn(\"\"two words\"\") :TB(b):TH(2)\"",
    );
    let spans = "<tspan fill='red'>two words</tspan> <tspan font-weight='bold'>b</tspan><tspan baseline-shift='super' font-size='65%'>2</tspan>";
    assert!(with_snippet == card(TITLE, &format!("card_bbox,title\n,{spans}")));
}

#[test]
fn an_icon_is_an_object_or_a_file_one_em_high_and_takes_a_fit() {
    let big = r#"<text id="title" x="5" y="20" font-size="10">Old</text>"#;
    let icon = |cell: &str| extent(&card(big, &format!("card_bbox,title\n,{cell}")), is_red);
    assert_eq!(icon(":red:"), [5., 11.5, 15., 21.5]);
    assert_eq!(icon(":fire:"), [5., 11.5, 15., 21.5]);
    assert_eq!(icon(":red~[60%]:"), [5., 13.5, 11., 19.5]);
    assert_eq!(icon(":red~[60%]2:"), [5., 15.5, 11., 21.5]);
}

#[test]
fn a_gradient_on_a_text_is_kept() {
    let inside = r#"<linearGradient id="g" gradientUnits="userSpaceOnUse" x1="20" x2="21"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>
        <text id="title" x="5" y="20" font-size="10" fill="url(#g)">Old</text>"#;
    let image = card(inside, "card_bbox,title\n,HHHHH");
    assert!(extent(&image, is_red)[2] <= 21.0 && extent(&image, is_blue)[0] >= 20.0);
}

#[test_with::executable(pdftotext)]
#[test]
fn the_pdf_has_the_cells_as_real_text() {
    let pdf =
        support::render(&stencil(TITLE, "card_bbox,title\n,Level *[1..2]"), &options(&[OutputKind::Pdf])).unwrap();
    let text = poppler("pdftotext", &[], &pdf.files["print.pdf"]);
    assert_eq!(String::from_utf8(text).unwrap().split_whitespace().collect::<Vec<_>>(), ["Level", "1", "Level", "2"]);
}

#[test]
fn a_clone_of_a_text_shows_the_cell_too_and_a_lone_span_stands_for_its_text() {
    let cloned = format!(r##"{TITLE}<use href="#title" y="20"/>"##);
    let once = ink(TITLE, "Queen");
    assert_near(ink(&cloned, "Queen"), [once[0], once[1], once[2], once[3] + 20.0]);
    assert_near(ink(r#"<text x="5" y="15" font-size="4.23333"><tspan id="title">Old</tspan></text>"#, "Queen"), once);
}

#[test]
fn a_text_keeps_its_letter_case_and_column_a_may_be_in_capitals() {
    let capitals = TITLE.replace("x=", r#"style="text-transform:uppercase" x="#);
    assert!(card(&capitals, "CARD_BBOX,TITLE\n,Queen") == card(TITLE, "card_bbox,title\n,QUEEN"));
}
