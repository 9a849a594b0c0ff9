//! The Root's keys that are not about sheets.

use super::*;

fn header_at(root: Value, dpi: Option<f64>) -> (u32, u32, u32) {
    let rendered = support::render(&deck(&root, &[]), &Options { dpi, ..options(&[OutputKind::Png]) }).unwrap();
    let reader = png::Decoder::new(std::io::Cursor::new(&rendered.files["cards/image1.png"])).read_info().unwrap();
    (reader.info().width, reader.info().height, reader.info().pixel_dims.unwrap().xppu)
}

#[test]
fn a_card_is_poker_size_at_300_dpi_unless_told_otherwise_and_its_png_says_so() {
    // 300 DPI are 11811 pixels a metre.
    assert_eq!(header_at(json!({}), None), (744, 1039, 11811));
    assert_eq!(header_at(json!({"SizeMM": [44, 67], "OutputDPI": 100}), None), (173, 264, 3937));
    assert_eq!(header_at(json!({"SizeMM": "Tarot", "OutputDPI": 600}), Some(25.4)), (70, 120, 1000));
    assert_eq!(
        header_at(json!({"SizeMM": ["2.5in", "3.5in"], "OutputDPI": "[[D]]", "Constants": {"D": 10}}), None),
        (25, 35, 394)
    );
}

#[test_with::executable(pdfinfo)]
#[test]
fn the_size_also_lays_out_the_pdf() {
    let pdf = support::render(
        &deck(&json!({"SizeMM": ["1in", "2in"], "Pdf": {"Paper": "Card"}}), &[]),
        &options(&[OutputKind::Pdf]),
    )
    .unwrap();
    let info = poppler("pdfinfo", &[], &pdf.files["print.pdf"]);
    assert!(String::from_utf8(info).unwrap().contains("72 x 144 pts"));
}

fn names(mut root: Value, csv: &str) -> Vec<String> {
    root["SizeMM"] = json!([2, 2]);
    png_names(&pngs(&with_sheet(root, csv))).into_iter().map(str::to_owned).collect()
}

#[test]
fn files_are_named_by_row_or_by_output_and_lie_in_their_group() {
    let csv = "Set,CardNumber,PrintAct\nCore,7,1\nPromo,8,2";
    assert_eq!(names(json!({}), csv), ["cards/image1.png", "cards/image2.png"]);
    assert_eq!(names(json!({"Filter": [{"Set": "Promo"}]}), csv), ["cards/image2.png"]);
    assert_eq!(names(json!({"Output": "{{Set}}-{{CardNumber}}"}), csv), ["cards/Core-7.png", "cards/Promo-8.png"]);
    assert_eq!(names(json!({"Group": "Act {{PrintAct}}"}), csv), ["cards/Act 1/image1.png", "cards/Act 2/image2.png"]);
}

#[test]
fn more_than_one_copy_is_a_suffix_of_every_name() {
    assert_eq!(names(json!({"Copies": 3, "Output": "{{N}}"}), "N\nImp\nOrc"), ["cards/Imp-x3.png", "cards/Orc-x3.png"]);
    assert_eq!(names(json!({"Copies": 1, "Output": "{{N}}"}), "N\nImp"), ["cards/Imp.png"]);
}

#[test]
fn awkward_names_give_as_many_files_all_inside_the_folder() {
    let csv = "N\nOrc\norc\nA/B\nCON\n..";
    assert_eq!(
        names(json!({"Output": "{{N}}"}), csv),
        ["cards/A-B.png", "cards/Orc.png", "cards/_.png", "cards/_CON.png", "cards/orc-2.png"]
    );
    let clash = only(&with_sheet(json!({"Output": "{{N}}"}), csv));
    assert_eq!((clash.code.as_str(), clash.place.cell.as_deref()), ("OUTPUT_CLASH", Some("A3")));
    let folders: Vec<_> =
        names(json!({"Group": "{{N}}"}), csv).iter().map(|path| path.split('/').nth(1).unwrap().to_owned()).collect();
    assert_eq!(folders, ["A-B", "Orc", "_", "_CON", "orc-2"]);
    assert_eq!(
        names(json!({"Output": "{{N}}", "Copies": "{{C}}"}), "N,C\nA,2\nA-x2,1"),
        ["cards/A-x2-2.png", "cards/A-x2.png"]
    );
    assert!(names(json!({"Output": "{{N}}"}), &format!("N\n{}", "é".repeat(300)))[0].len() < 255);
}

#[test]
fn constants_and_components_may_be_inline_or_in_files() {
    let inline = json!({"SizeMM": [63, 30], "Constants": {"Word": "hi"}, "Components": {"Say": {"Type": "Text", "Source": "[[Word]]"}}, "Children": [{"Type": "Say"}]});
    assert_same_cards(&deck(&inline, &[]), &showing(&["hi"]));
    let files: [(&str, &[u8]); 3] = [
        ("theme.json", b"\xef\xbb\xbf{\"Word\": \"hi\", /* a comment */}"),
        ("parts/all.json", br#"{"Say": "say.json"}"#),
        ("parts/say.json", br#"{"type": "TEXT", "source": "[[Word]]"}"#),
    ];
    let in_files = json!({"SizeMM": [63, 30], "Constants": "theme.json", "Components": "parts/all.json", "Children": [{"Type": "Say"}]});
    assert_same_cards(&deck(&in_files, &files), &showing(&["hi"]));
}

#[test]
fn a_round_or_hex_piece_is_transparent_outside() {
    // The share of its box that each shape covers.
    let corners = 1.0 - (4.0 - std::f64::consts::PI) * 25.0 / 400.0;
    for (root, share) in [
        (json!({"Shape": "circle"}), std::f64::consts::FRAC_PI_4),
        (json!({"Shape": "Hex"}), 0.75),
        (json!({"CornerRadius": 5}), corners),
    ] {
        let mut root = root;
        root["SizeMM"] = json!([20, 20]);
        let covered: f64 = decode(&preview(root).png).pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
        assert!((covered / 6400.0 - share).abs() < 0.006, "{covered}");
    }
}
