use super::*;

#[test]
fn a_long_line_is_squeezed_as_far_as_it_must_be_and_then_shrinks() {
    let name = |source: &str, least: f64| [text(source, json!({"Wrap": false, "MinScaleX": least}))];
    assert!(image(&name("Imp", 0.5)) == image(&name("Imp", 1.0)));
    let long = "Lamplighter of the Drowned Harbour :fire:";
    assert_eq!(size_pt(&name(long, 0.5)), 12.0);
    let squeezed = image(&name(long, 0.5));
    let [left, top, right, bottom] = extent(&squeezed, is_red);
    assert_near(right, 54.6, 0.5);
    assert_near(right - left, bottom - top, 0.26);
    assert_near(size_pt(&name(long, 0.9)), size_pt(&name(long, 1.0)) / 0.9, 0.3);
}

#[test]
fn columns_are_equally_long_and_leave_their_gap_free() {
    let more = json!({"Columns": 2, "Spacing": 6, "FontSize": 7, "Align": "Justify", "Height": 50});
    let ink = ink(&image(&[text(RULES, more.clone())]));
    assert!(!ink.iter().any(|(x, _)| (27.2..32.8).contains(x)));
    let bottom = |side: f64| ink.iter().filter(|(x, _)| (x - 30.0) * side > 0.0).map(|(_, y)| *y).fold(0.0, f64::max);
    assert_near(bottom(-1.0), bottom(1.0), 3.6);

    let hugging = text(RULES, with(more, json!({"Height": "", "AutoWeight": true})));
    assert_near(5.0 + shown(card(&[hugging])).elements[0].box_mm.height, bottom(-1.0), 1.0);
}

#[test]
fn columns_that_run_leftwards_start_at_the_right() {
    let mut files = folder("docs/reference/fonts");
    let template = card(&[text("<color=red>שלום</color> עולם", json!({"Columns": 2, "FontSize": 20}))]);
    files.push(("cards.deck.json".into(), template.to_string().into()));
    let image = decode(&preview_of(&support::project(files), 1).png);
    assert_near(extent(&image, is_red)[2], 55.0, 1.0);
    assert!(extent(&image, is_ink)[2] < 30.0);
}

#[test]
fn a_divider_runs_across_the_box_between_its_paragraphs() {
    let divided = |source: &str| image(&[text(source, json!({"FontSize": 24}))]);
    let image = divided("HIT<color=red><hr></color>HIT");
    let [left, top, right, bottom] = extent(&image, is_red);
    assert_eq!((left, right), (5.0, 55.0));
    let (first, last) = range(&image, |_, y| y);
    assert_near(top + bottom, first + last, 1.5);
    let at_a_break = |source: &str| super::image(&[text(source, json!({"Columns": 2, "Height": 6}))]);
    assert!(at_a_break("HIT<hr>HIT") == at_a_break("HIT<br>HIT"));
    assert!(divided("HIT\n<hr/>\nHIT") == divided("HIT<hr>HIT"));
}

#[test_with::executable(pdftotext)]
#[test]
fn even_lines_are_as_many_and_leave_no_word_alone() {
    let lines = |source: &str, more: Value| pdf_lines(card(&[text(source, with(json!({"Align": "Center"}), more))]));
    let same = ["mud"; 8].join(" ");
    assert_eq!(lines(&same, json!({})), [["mud"; 5].join(" "), ["mud"; 3].join(" ")]);
    assert_eq!(lines(&same, json!({"Wrap": "Even"})), [["mud"; 4].join(" "), ["mud"; 4].join(" ")]);
    let lone = "Do it or go to a counterrevolutionary";
    assert_eq!(lines(lone, json!({}))[1], "counterrevolutionary");
    for more in [json!({}), json!({"Align": "Justify"}), json!({"Hyphenate": true})] {
        assert_eq!(lines(lone, with(more, json!({"Wrap": "Even"}))), ["Do it or go to", "a counterrevolutionary"]);
    }
}

#[test]
fn words_break_at_the_syllables_of_each_edition_s_language() {
    let narrow = |source: &str| text(source, json!({"Width": 16}));
    let root = json!({"Hyphenate": true, "Language": "[[L]]", "Variants": {"a": {"L": "de"}, "b": {"L": "ja"}}});
    let rendered = pngs(&deck(&with(card(&[narrow("Verteidigung")]), root), &[]));
    assert!(rendered.outcome.warnings.is_empty(), "{}", rendered.outcome.warnings);
    let alone = |source| pngs(&deck(&card(&[narrow(source)]), &[])).files.remove("cards/image1.png").unwrap();
    assert!(rendered.files["a/cards/image1.png"] == alone("Ver\u{ad}tei\u{ad}di\u{ad}gung"));
    assert!(rendered.files["b/cards/image1.png"] == alone("Verteidigung"));

    let unknown = only(&deck(&with(card(&[narrow("a")]), json!({"Hyphenate": true, "Language": "Elvish"})), &[]));
    assert_eq!((unknown.code.as_str(), unknown.place.pointer.as_deref()), ("KEY_UNUSED", Some("/Hyphenate")));
}

#[test]
fn hyphenation_moves_no_letter_of_a_line_that_it_does_not_break() {
    for more in [json!({}), json!({"LetterSpacing": 0.3}), json!({"SmallCaps": true})] {
        let plain = text("Traveller AVATAR away", more);
        assert!(image(&[with(plain.clone(), json!({"Hyphenate": true}))]) == image(&[plain]));
    }
}

#[test_with::executable(pdftotext)]
#[test]
fn hyphenated_and_justified_lines_keep_every_letter_and_end_at_the_edge() {
    let long = RULES.replace("look at", "systematically investigate").repeat(2);
    let narrow = text(&long, json!({"Hyphenate": true, "Align": "Justify", "Width": 25, "Height": 52}));
    assert_near(extent(&image(std::slice::from_ref(&narrow)), is_ink)[2], 30.0, 0.26);
    let lines = pdf_lines(card(&[narrow]));
    assert!(lines.iter().any(|line| line.ends_with('-')));
    assert_eq!(lines.join(" ").replace("- ", ""), long);
}

#[test]
fn hyphenation_takes_no_letter_from_another_font() {
    for font in ["Deckpress Book", "Deckpress Capitals", "Deckpress Condensed", "Deckpress Round"] {
        let plain = text("Sieben Brunnen", json!({"Font": font, "FontSize": 14}));
        assert!(image(&[with(plain.clone(), json!({"Hyphenate": true}))]) == image(&[plain]), "{font}");
        let narrow = |source: &str| image(&[text(source, json!({"Font": font, "FontSize": 20, "Width": 19}))]);
        assert!(narrow("Schaf\u{ad}leder") == narrow("Schaf-<br>leder"), "{font}");
    }
}

#[test_with::executable(pdftotext)]
#[test]
fn even_lines_that_are_justified_keep_their_hyphens() {
    let source = "You may systematically investigate it all";
    let even = text(source, json!({"Hyphenate": true, "Align": "Justify", "Width": 38, "Wrap": "Even"}));
    assert_eq!(pdf_lines(card(&[even])), ["You may systemati-", "cally investigate", "it all"]);
}

/// Whether a text in two columns is these two texts side by side.
fn has_columns(source: &str, left: &str, right: &str) -> bool {
    let column = |source: &str, x: u32| text(source, json!({"X": x, "Width": 22, "Wrap": "Even"}));
    let both = text(source, json!({"Columns": 2, "Spacing": 6, "Wrap": "Even"}));
    image(&[both]) == image(&[column(left, 5), column(right, 33)])
}

#[test]
fn no_divider_ends_a_column() {
    assert!(has_columns("a<br>b<hr>c<br>d<br>e", "a<br>b", "c<br>d<br>e"));
    assert!(has_columns("a<hr>b<hr>c<hr>d", "a<hr>b", "c<hr>d"));
}

#[test]
fn no_first_line_of_a_paragraph_ends_a_column() {
    assert!(has_columns("a\nb\nmummy mummy\nc", "a\nb", "mummy mummy\nc"));
    assert!(has_columns("a\nb\nHead<br>c<br>d", "a\nb", "Head<br>c<br>d"));
    assert!(has_columns("a\nb\nc\nd", "a\nb", "c\nd"));
}

#[test]
fn a_centred_line_moves_only_as_far_as_a_shape_makes_it() {
    let line = text("HHHHHH", json!({"Align": "Center"}));
    let beside = |right: u32| {
        let shape = json!({"Type": "Rectangle", "X": 0, "Y": 0, "Width": right, "Height": 40, "FillColor": "white", "KeepClear": 1});
        extent(&image(&[shape, line.clone()]), is_ink)
    };
    assert_eq!(beside(15), extent(&image(std::slice::from_ref(&line)), is_ink));
    assert_near(beside(25)[0], 26.25, 0.3);
}
