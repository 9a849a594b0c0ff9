use super::*;

fn large(source: &str, more: Value) -> RgbaImage {
    image(&[text(source, with(json!({"FontSize": 40}), more))])
}

#[test]
fn an_outline_reaches_its_width_beyond_the_letters() {
    let plain = extent(&large("HIT", json!({})), is_ink);
    let outlined = large("HIT", json!({"Outline": "1 red"}));
    for ((is, letters), outwards) in extent(&outlined, is_red).into_iter().zip(plain).zip([-1.0, -1.0, 1.0, 1.0]) {
        assert_near(is, letters + outwards, 0.26);
    }
    assert!(large("HIT", json!({"Outline": "red"})) == large("<outline=red>HIT</outline>", json!({})));
}

#[test]
fn a_gradient_spans_the_letters_and_spares_those_with_a_colour() {
    let more = json!({"Color": "linear-gradient(to right, red 50%, blue 50%)", "FontWeight": 900});
    let image = large("HH<color=black>I</color>", more);
    let red = extent(&image, |pixel| pixel == RED);
    let blue = extent(&image, |pixel| pixel == BLUE);
    assert_near(red[2] - red[0], blue[2] - blue[0], 0.5);
    assert!(red[2] <= blue[0] && blue[2] < extent(&image, |pixel| pixel == [0, 0, 0, 255])[0]);
}

#[test]
fn small_capitals_are_made_where_the_font_has_none() {
    let made = large("Aß:fire:é", json!({"SmallCaps": true}));
    assert!(made == large("A<size=31.2>SS</size>:fire:<size=31.2>É</size>", json!({})));
    let bottom = |source| extent(&image(&[text(source, json!({"SmallCaps": true}))]), is_ink)[3];
    assert_eq!(bottom("hit<br>hit<br>hit"), bottom("HIT<br>HIT<br>HIT"), "their lines are as high");
}

#[test]
fn a_font_s_own_small_capitals_are_used() {
    // Lato's superior letters stand in for them.
    let mut font = include_bytes!("../../../../assets/fonts/Lato-Regular.ttf").to_vec();
    while let Some(at) = font.windows(4).position(|tag| tag == b"sups") {
        font[at..at + 4].copy_from_slice(b"smcp");
    }
    let own = deck(&card(&[text("Hand", json!({"SmallCaps": true}))]), &[("lato.ttf", &font)]);
    assert_same_cards(&own, &deck(&card(&[text("Hand", json!({"Features": "smcp"}))]), &[("lato.ttf", &font)]));
    assert!(preview_of(&own, 1).png != shown(card(&[text("Hand", json!({"SmallCaps": true}))])).png);
}

#[test]
fn features_are_turned_on_and_off_in_any_spelling() {
    let set = |features: Value| large("fi 479", json!({"Features": features}));
    let both = set(json!("onum, -liga"));
    assert!(both != set(json!("onum")) && both != set(json!("-liga")));
    for spelling in [json!(["onum", "-liga"]), json!("+onum liga=0"), json!("\"onum\" on, 'liga' off")] {
        assert!(set(spelling) == both);
    }
}

#[test_with::executable(pdftotext)]
#[test]
fn a_reader_of_the_pdf_finds_the_words_as_typed() {
    let more = json!({"SmallCaps": true, "Outline": "0.3 red", "Color": "linear-gradient(red, blue)", "MinScaleX": 0.5, "Wrap": false});
    let name = "Anna and the Last Keeper of the Light";
    assert_eq!(pdf_lines(card(&[text(name, more)])), [name]);
}

#[test]
fn quotation_marks_are_those_of_the_language() {
    for (language, typed, expected) in [
        ("", r#""It's 'far'," (**"she"**) said."#, "“It’s ‘far’,” (**“she”**) said."),
        ("en", r#"'Tis the '90s. Move 6" or "2"."#, "’Tis the ’90s. Move 6\" or “2”."),
        ("en", r#"The dogs' ":fire:" and "'a'""#, "The dogs’ “:fire:” and “‘a’”"),
        ("de", r#""Geht's 'gut'?""#, "„Geht’s ‚gut‘?“"),
        ("de-CH", r#""Gut""#, "«Gut»"),
        ("fr", r#""L'eau" et " feu ""#, "«\u{a0}L’eau\u{a0}» et «\u{a0}feu\u{a0}»"),
    ] {
        let smart = with(card(&[text(typed, json!({}))]), json!({"Language": language, "SmartQuotes": true}));
        assert!(shown(smart).png == shown(card(&[text(expected, json!({}))])).png, "{typed}");
    }
    for spared in [json!({"SmartQuotes": false}), json!({"RawText": true})] {
        let plain = card(&[text("\"a\"", spared)]);
        assert!(shown(with(plain.clone(), json!({"SmartQuotes": true}))).png == shown(plain).png);
    }
}

#[test]
fn the_root_s_quotation_marks_reach_the_cells_of_an_svg_template() {
    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg" width="60mm" height="30mm" viewBox="0 0 60 30">
        <g><rect id="card" width="60" height="30" fill="white"/><text id="name" x="5" y="15" font-size="6">a</text></g></svg>"#;
    let project = |name: &str, is_smart: bool| {
        let root = json!({"SvgFile": "card.svg", "SheetFile": "cards.csv", "Language": "de", "SmartQuotes": is_smart});
        deck(&root, &[("card.svg", drawing.as_bytes()), ("cards.csv", format!("card,name\n,Ein {name}").as_bytes())])
    };
    assert_same_cards(&project("'Wort'", true), &project("‚Wort‘", false));
}
