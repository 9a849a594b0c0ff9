use super::*;

fn boxed(source: &str, more: Value) -> Value {
    let mut text = json!({"Type": "Text", "Source": source, "X": 5, "Y": 5, "Width": 50, "Height": 20});
    text.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    json!({"Children": [text]})
}

fn assert_ink_inside_the_box(png: &[u8]) {
    let [left, top, right, bottom] = extent(&decode(png), |pixel| pixel != WHITE);
    assert!(left >= 4.75 && top >= 4.75 && right <= 55.25 && bottom <= 25.25, "{left} {top} {right} {bottom}");
}

#[test]
fn long_rules_with_icons_shrink_to_the_height_of_their_box() {
    let shown = preview(boxed(&"Pay 2 :fire: to draw a card. ".repeat(8), json!({})));
    let size = shown.elements[0].font_size.unwrap();
    assert!((6.0..12.0).contains(&size) && shown.warnings.is_empty(), "{size} {}", shown.warnings);
    assert_ink_inside_the_box(&shown.png);
    let larger = boxed(&"Pay 2 :fire: to draw a card. ".repeat(8), json!({"MinFontSize": size + 0.25}));
    assert_eq!(codes(&preview(larger).warnings), ["TEXT_OVERFLOW"], "it is as large as it can be");
}

#[test]
fn a_long_word_shrinks_rather_than_breaks() {
    let shown = preview(boxed("Donaudampfschifffahrtsgesellschaftskapitän", json!({})));
    let [_, top, _, bottom] = extent(&decode(&shown.png), |pixel| pixel != WHITE);
    assert!(bottom - top < 4.0 && shown.warnings.is_empty());
    assert_ink_inside_the_box(&shown.png);
}

#[test]
fn an_icon_is_one_em_high_and_sits_the_same_anywhere_in_a_line() {
    // 18 pt is 6.35 mm. Lato's baseline is 0.905 em below the top of its line, and the icon's top is 0.85 em above the baseline.
    let (em, top) = (6.35, 5.0 + 6.35 * (0.905 - 0.85));
    for align in ["Left", "Center", "Right", "Justify"] {
        for source in [":fire: a b", "a :fire: b", "a b :fire:", ":fire:"] {
            let png = preview(boxed(source, json!({"FontSize": 18, "Align": align}))).png;
            let [left, upper, right, lower] = extent(&decode(&png), is_red);
            let mut checks = vec![(upper, top), (lower, top + em), (right - left, em)];
            checks.extend((align == "Right" && source.ends_with(':')).then_some((right, 55.0)));
            checks.extend((align == "Left" && source.starts_with(':')).then_some((left, 5.0)));
            checks.extend((align == "Center" && source == ":fire:").then_some((left, 30.0 - em / 2.0)));
            assert!(checks.iter().all(|(is, should)| (is - should).abs() <= 0.26), "{align} {source}: {checks:?}");
        }
    }
}

#[test]
fn a_tall_icon_pushes_its_line_clear_of_those_above_and_below() {
    let mut template = boxed("gjpqy gjpqy<br>:big:<br>Tall", json!({"Height": 60}));
    template["Icons"] = json!({"big": {"Source": "fire", "Scale": 3}});
    let image = decode(&preview(template).png);
    let [_, top, _, bottom] = extent(&image, is_red);
    assert!((bottom - top - 12.7).abs() <= 0.26);
    let is_ink = |y: u32| (0..image.width()).any(|x| image.get_pixel(x, y).0[0] < 128);
    assert!(!((top * 4.0) as u32..(bottom * 4.0) as u32).any(is_ink));
    assert!((0..(top * 4.0) as u32).any(is_ink));
}

#[test]
fn a_full_stop_never_leaves_its_icon_for_the_next_line() {
    for width in 14..24 {
        let png = preview(boxed("Gain :fire:<color=blue>.</color>", json!({"Width": width, "FontSize": 18}))).png;
        let image = decode(&png);
        let (icon, stop) = (extent(&image, is_red), extent(&image, |[r, _, b, _]| b > 200 && r < 128));
        assert!(stop[0] >= icon[2] - 0.25 && stop[3] <= icon[3], "at {width} mm");
    }
}

#[test]
fn signs_in_a_cell_print_as_typed() {
    let typed = ["Deal <3 & \"draw\" 2 * 2", "a_b_c at 10:30:00", "1. Draw [[Ink]] # 4"];
    let rows: Vec<Value> = typed.iter().map(|text| json!({"Rules": text})).collect();
    let template = one_text("{{Rules}}", json!({"Rows": rows, "Constants": {"Ink": "red"}}));
    assert_same_cards(&deck(&template, &[]), &showing(&typed));
}

#[test]
fn numbered_icons_that_touch_are_no_time_of_day() {
    let template = one_text("{{Rules}}", json!({"Icons": {"2": "fire", "3": "fire"}}));
    assert_same_cards(&with_sheet(template.clone(), "Rules\n:2::3:"), &with_sheet(template, "Rules\n:fire::fire:"));
}

#[test]
fn stars_around_a_blank_cell_print_nothing() {
    assert_same_cards(
        &with_sheet(one_text("**{{Word}}**{{Rules}}", json!({})), "Word,Rules\n,Draw"),
        &showing(&["Draw"]),
    );
}

#[test]
fn replacements_are_made_in_cells_once_and_the_longest_first() {
    let replace = json!({"Constants": {"Word": "heart"}, "Replace": {"{H}": "[[Word]]", "{H}{H}": "{H}", "Say": "no"}});
    assert_same_cards(&with_sheet(one_text("Say {{A}}", replace), "A\n{H} {H}{H}"), &showing(&["Say heart {H}"]));
    let template = one_text("{{A}}", json!({"Replace": "words.csv", "Rows": [{"A": "HP Find"}]}));
    assert_same_cards(&deck(&template, &[("words.csv", b"Find,Replace\nHP,Life")]), &showing(&["Life Find"]));
}

#[test]
fn a_replacement_is_literal_and_the_longest_wins() {
    let replace = json!({"Replace": {"Fire": "1", "Fireball": "Fireball", "ATK": "2", "oe": "ö"}});
    let typed = with_sheet(one_text("{{A}}", replace), "A\nFire Fireball 3xATK schoen");
    assert_same_cards(&typed, &showing(&["1 Fireball 3x2 schön"]));
}

#[test]
fn scripts_with_no_spaces_wrap_at_full_size() {
    // 25 Japanese letters of 4.23 mm make three lines of at most 11, and 36 Thai ones of about 2.3 mm make two.
    for (text, bottom) in
        [("カードを一枚引く。その後、手札から二枚捨ててもよい", 19.0), ("จั่วการ์ดหนึ่งใบแล้วทิ้งการ์ดสองใบจากมือของคุณ", 13.0)]
    {
        let mut files = folder("docs/reference/fonts");
        files.push(("cards.deck.json".into(), boxed(text, json!({})).to_string().into()));
        let shown = preview_of(&support::project(files), 1);
        assert_eq!((shown.elements[0].font_size, shown.warnings.len()), (Some(12.0), 0), "{text}");
        assert_ink_inside_the_box(&shown.png);
        assert!(extent(&decode(&shown.png), |pixel| pixel != WHITE)[3] > bottom, "{text}");
    }
}

#[test]
fn a_soft_hyphen_shows_only_where_the_line_breaks() {
    for (align, typed, expected) in [
        ("Right", "Ein~hei~ten", "Einheiten"),
        ("Right", "Die Donau~dampf~schiffsgesell~schaft", "Die Donaudampf-\nschiffsgesellschaft"),
        ("Center", "Die Donau~dampf~schiffsgesell~schaft", "Die Donaudampf-\nschiffsgesellschaft"),
        ("Left", "Nimm die neueste Auf~lagenhöhe", "Nimm die neueste Auf-\nlagenhöhe"),
    ] {
        let drawn = |text: &str| decode(&preview(boxed(text, json!({"Align": align, "Width": 45}))).png);
        let (found, expected) = (drawn(&typed.replace('~', "\u{ad}")), drawn(expected));
        assert!(found.iter().zip(expected.iter()).all(|(one, other)| one.abs_diff(*other) < 128), "{align} {typed}");
    }
}

#[test]
fn a_hyphen_stays_inside_the_box_and_ends_a_justified_line() {
    let text = "Ein Ge~gen~stand mit Ver~tei~di~gungs~wert".replace('~', "\u{ad}");
    for width in (34..60).map(|halves| f64::from(halves) / 2.0) {
        let shown = preview(boxed(&text, json!({"Width": width, "Height": 40, "Align": "Justify"})));
        let (image, is_ink) = (decode(&shown.png), |pixel: [u8; 4]| pixel[0] < 200);
        let first_line = image::imageops::crop_imm(&image, 0, 0, 252, 38).to_image();
        assert!(extent(&first_line, is_ink)[2] >= 4.5 + width && extent(&image, is_ink)[2] <= 5.25 + width, "{width}");
        assert_eq!(shown.elements[0].font_size, Some(12.0), "{width}");
    }
}

#[test_with::executable(pdftotext)]
#[test]
fn a_soft_hyphen_that_is_not_used_leaves_nothing_in_the_pdf_s_words() {
    let project = deck(&one_text("Auf\u{ad}la\u{ad}ge", json!({})), &[]);
    let pdf = support::render(&project, &options(&[OutputKind::Pdf])).unwrap();
    let text = poppler("pdftotext", &[], &pdf.files["print.pdf"]);
    assert_eq!(String::from_utf8(text).unwrap().trim(), "Auflage");
}

#[test]
fn a_large_initial_makes_only_its_own_line_taller() {
    let text = "<size=30>H</size>HHHHHH <color=red>HHHHHHHHHHHH</color> <color=blue>HHHHHHHHHHHH</color>";
    let image = decode(&preview(boxed(text, json!({"Height": 60, "LineHeight": 1}))).png);
    let step = extent(&image, |[r, _, b, _]| b > 200 && r < 128)[3] - extent(&image, is_red)[3];
    assert!((step - 4.23).abs() <= 0.3, "12 pt is 4.23 mm, not {step}");
}

#[test]
fn french_punctuation_stays_with_its_word() {
    let drawn = |text| preview(boxed(text, json!({"Width": 26}))).png;
    assert!(drawn("Gagnez deux !") == drawn("Gagnez\ndeux !"));
}

#[test]
fn an_emoji_that_no_font_has_warns_at_its_cell() {
    // Unassigned, in the block of the newest emoji, so that no system has it either.
    let warning = only(&with_sheet(one_text("{{A}}", json!({})), "A\nfine\nRoll \u{1faff}"));
    assert_eq!((warning.code.as_str(), warning.place.cell.as_deref()), ("GLYPH_MISSING", Some("A3")));
}

#[test]
fn the_texts_of_a_fit_group_share_the_smallest_size_whatever_the_filter() {
    let csv = "Name\nImp\nThe Very Long Name of a Dragon King";
    let project = |more| with_sheet(boxed("{{Name}}", more), csv);
    let alone = preview_of(&project(json!({"Wrap": false})), 2).elements[0].font_size;
    assert!(alone < Some(12.0));
    let grouped = project(json!({"Wrap": false, "FitGroup": "names"}));
    assert_eq!(preview_of(&grouped, 1).elements[0].font_size, alone);
    let filtered = Options { filter: vec![("Name".into(), "Imp".into())], ..options(&[OutputKind::Png]) };
    assert!(
        support::render(&grouped, &filtered).unwrap().files["cards/image1.png"]
            == pngs(&grouped).files["cards/image1.png"]
    );
}

#[test]
fn text_that_would_print_wrongly_warns_at_its_cell() {
    let long = "word ".repeat(170);
    let two =
        json!({"Children": [{"Type": "Text", "Source": "{{A}}"}, {"Type": "Text", "Source": "Other", "X": 2, "Y": 1}]});
    for (template, cell, code) in [
        (boxed("{{A}}", json!({})), long.as_str(), "TEXT_OVERFLOW"),
        (boxed("{{A}}", json!({"MinFontSize": 2})), &long, "TEXT_TOO_SMALL"),
        (boxed("{{A}}", json!({"X": 50})), "Off the right edge", "TEXT_OVERFLOW"),
        (json!({"Shape": "Circle", "Children": [{"Type": "Text", "Source": "{{A}}"}]}), "Corner", "TEXT_OVERFLOW"),
        (boxed("{{A}}", json!({"MinFontSize": 2, "FitGroup": "all"})), &long, "TEXT_TOO_SMALL"),
        (two, "Under", "TEXT_OVERLAP"),
        (boxed("{{A}}", json!({})), ":fier:", "MARKUP_UNRESOLVED"),
        (boxed("{{A}}", json!({})), "{{A}}", "MARKUP_UNRESOLVED"),
        (boxed("a", json!({"Font": "{{A}}"})), "No Such Grotesk", "FONT_MISSING"),
    ] {
        let warning = only(&with_sheet(template, &format!("A\n{cell}")));
        assert_eq!(
            (warning.code.as_str(), warning.place.cell.as_deref(), warning.is_error()),
            (code, Some("A2"), false)
        );
    }
}

#[test]
fn texts_whose_boxes_overlap_but_not_their_lines_do_not_warn() {
    let texts =
        [json!({"Type": "Text", "Source": "Left"}), json!({"Type": "Text", "Source": "Right", "Align": "Right"})];
    assert_eq!(codes(&preview(json!({"Children": texts})).warnings), [""; 0]);
}

#[test_with::executable(pdftotext)]
#[test]
fn a_reader_of_the_pdf_finds_ligatures_and_emoji() {
    let mut files = folder("docs/reference/fonts");
    files.push(("cards.deck.json".into(), one_text("The **first** office 🐉", json!({})).to_string().into()));
    let pdf = support::render(&support::project(files), &options(&[OutputKind::Pdf])).unwrap();
    let text = poppler("pdftotext", &[], &pdf.files["print.pdf"]);
    assert_eq!(
        String::from_utf8(text).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["The", "first", "office", "🐉"]
    );
}

#[test]
fn a_face_may_be_named_as_font_menus_list_it() {
    let by_name = deck(&boxed("Imp", json!({"Font": "Lato Bold Italic"})), &[]);
    assert_same_cards(&by_name, &deck(&boxed("Imp", json!({"Style": "BoldItalic"})), &[]));
    let emphasised = deck(&boxed("**Imp**", json!({"Font": "Lato Light"})), &[]);
    assert_same_cards(&emphasised, &deck(&boxed("Imp", json!({"Style": "Bold"})), &[]));
}

#[test]
fn icons_that_touch_stay_on_one_line() {
    for width in 14..30 {
        let png = preview(boxed("Now gain :fire::fire:<b>:fire:</b> more", json!({"Width": width}))).png;
        let [_, top, _, bottom] = extent(&decode(&png), is_red);
        assert!(bottom - top < 4.6, "12 pt is 4.23 mm; at {width} mm they are {} high", bottom - top);
    }
}

#[test]
fn a_replacement_with_markup_may_stand_inside_other_markup() {
    let replace = json!({"Replace": {"Draw": "**Draw**", "Swift": "*Swift*", "fire": ":fire:", "red": "**red**"}});
    for (cell, expected) in [
        ("**Draw twice**", "**Draw twice**"),
        ("**Then Draw**. <b>Draw</b>", "**Then Draw**. **Draw**"),
        ("**Draw** DrawDraw", "**Draw** **DrawDraw**"),
        ("*Swift Draw* now", "*Swift <b>Draw</b>* now"),
        ("**Swift** ~~Draw~~", "***Swift*** <s><b>Draw</b></s>"),
        ("fire :fire: <color=red>red</color>", ":fire: :fire: <color=red>**red**</color>"),
    ] {
        let typed = with_sheet(one_text("{{A}}", replace.clone()), &format!("A\n{cell}"));
        assert_same_cards(&typed, &with_sheet(one_text(expected, json!({})), "A\n1"));
    }
}

#[test]
fn a_bold_cell_inside_bold_prints_no_stars() {
    let typed = with_sheet(one_text("**{{A}}**", json!({})), "A\n**Draw** twice\n**Draw twice**\nDraw **twice**");
    assert_same_cards(&typed, &with_sheet(one_text("**Draw twice**", json!({})), "A\n1\n2\n3"));
    let stars = ["Rated ****", "f**** it", "****ing"];
    assert_same_cards(&with_sheet(one_text("{{A}}", json!({})), &format!("A\n{}", stars.join("\n"))), &showing(&stars));
}

#[test]
fn a_glossary_that_cannot_do_what_it_says_warns_where_it_is_used() {
    let glossary = b"Haste,Haste (Pay {T}.)\n{T},tap\nHP,Life\nHP,Health";
    let found = |cell: &str| {
        let template = one_text("{{A}}", json!({"Replace": "words.csv", "Rows": [{"A": cell}]}));
        check(&deck(&template, &[("words.csv", glossary)]))
    };
    assert!(found("Haste {T}").is_empty());
    assert_eq!((codes(&found("HP")), found("HP")[0].place.cell.as_deref()), (vec!["KEY_UNUSED"], Some("A4")));
}
