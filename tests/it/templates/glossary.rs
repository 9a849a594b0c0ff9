use super::*;

fn rule(find: &str, replace: &str, matching: &str) -> Value {
    json!({"Find": find, "Replace": replace, "Match": matching})
}

/// Each cell must draw as the markup beside it does.
fn assert_replaced(replace: Value, files: &[(&str, &[u8])], cases: &[(&str, &str)]) {
    let files = [files, &[("fire.svg", RED_SQUARE.as_bytes()), ("2.svg", RED_SQUARE.as_bytes())]].concat();
    let cards = |cell: &str, replace: &Value| {
        let project = deck(&one_text("{{A}}", json!({"Replace": replace, "Rows": [{"A": cell}]})), &files);
        let mut rendered = pngs(&project);
        // Letters that no font has are drawn alike, but are still counted.
        let mut warnings = codes(&rendered.outcome.warnings).into_iter();
        assert!(warnings.all(|code| code == "GLYPH_MISSING"), "{cell}: {}", rendered.outcome.warnings);
        rendered.files.remove("cards/image1.png").unwrap()
    };
    for (cell, expected) in cases {
        assert!(cards(cell, &replace) == cards(expected, &json!({})), "{cell} is not {expected}");
    }
}

#[test]
fn a_word_matches_only_whole_in_any_script() {
    let words = ["Haste", "Haste a", "Über", "Щит", "飛行", "飞行", "बल", "+1"];
    assert_replaced(
        words.iter().map(|word| rule(word, "X", "word")).collect(),
        &[],
        &[
            ("Haste. Hasten, haste, Haste2", "X. Hasten, haste, Haste2"),
            ("Haste all", "X all"),
            ("_Haste_ <b>Haste</b>\\nHaste", "_X_ <b>X</b>\\nX"),
            ("Über Überall Hasteé Haste\u{301}", "X Überall Hasteé Haste\u{301}"),
            ("Щит, Щиты", "X, Щиты"),
            ("飛行を持つ飛行機", "Xを持つ飛行機"),
            ("具有飞行能力", "具有X能力"),
            ("बल बल्ला", "X बल्ला"),
            ("a+1 +10", "aX +10"),
        ],
    );
}

#[test]
fn a_regular_expression_hands_its_groups_to_the_replacement() {
    let rules = json!([
        rule(r"\{(\w+)\}", ":$1:", "Regex"),
        rule("{R}", ":fire:", "Anywhere"),
        rule(r"\bArmor (\d)", "**Armor $1** *(Prevent $1, then {R}.)*", "Regex"),
        rule(r"#(?<n>[[:digit:]]+)(x)?", "$1st ${n}$2 $$", "Regex"),
        rule("q*", "Q", "Regex"),
    ]);
    assert_replaced(
        rules,
        &[],
        &[
            ("{2}{R}", ":2::fire:"),
            ("a\\nArmor 3", "a\\n**Armor 3** *(Prevent 3, then :fire:.)*"),
            ("#21", "21st 21 $"),
            ("aqqb", "aQb"),
        ],
    );
}

#[test]
fn a_replacement_holds_the_signs_of_other_rules_but_not_their_words() {
    let rules = json!([
        rule("Haste", "**Haste** (Pay {T} @. No Guard.)", "Word"),
        rule("Guard", "**Guard** (Stops Haste.)", "Word"),
        rule("{T}", "{T}={F}", "Anywhere"),
        rule("{F}", ":fire:", "Anywhere"),
        rule("@", "gold", "Anywhere"),
    ]);
    assert_replaced(rules, &[], &[("Haste", "**Haste** (Pay {T}=:fire: gold. No Guard.)")]);
    let map = json!({"Haste": "Haste (Pay {T} @.)", "{T}": ":fire:", "@": "gold"});
    assert_replaced(map, &[], &[("Haste @", "Haste (Pay :fire: @.) gold")]);
}

#[test]
fn signs_in_a_circle_end_with_a_warning_and_signs_that_multiply_meet_the_limit() {
    let fault = |replace: Value| only(&with_sheet(one_text("{{A}}", json!({"Replace": replace})), "A\n{0}"));
    let circle = fault(json!({"{0}": "a{1}", "{1}": "b{0}"}));
    assert_eq!((circle.code.as_str(), circle.place.cell.as_deref()), ("MARKUP_UNRESOLVED", Some("A2")));
    let doubling = (0..50).map(|step| (format!("{{{step}}}"), json!(format!("{{{}}}", step + 1).repeat(2))));
    let doubling = doubling.chain([("{50}".to_owned(), json!("x".repeat(500)))]).collect();
    assert_eq!(fault(Value::Object(doubling)).code.as_str(), "LIMIT_EXCEEDED");
}

#[test]
fn a_rule_leaves_tags_icons_and_emphasis_whole() {
    let rules = json!([
        rule("red", "rot", "Word"),
        rule("b", "B", "Anywhere"),
        rule("fire", "Feuer", "Word"),
        rule(r"\d+", "#$0", "Regex"),
        rule("*", "×", "Anywhere"),
        rule("n", "N", "Anywhere"),
    ]);
    assert_replaced(
        rules,
        &[],
        &[
            ("<color=red>red</color> <b>b</b>", "<color=red>rot</color> <b>B</b>"),
            (":fire: fire <size=20>3</size>", ":fire: Feuer <size=20>#3</size>"),
            ("**a** x * y *z*\\nn", "**a** x × y *z*\\nN"),
        ],
    );
    let map = json!({"or": "oder", "blue": "red"});
    assert_replaced(map, &[], &[("<color=blue>a or c</color>", "<color=red>a oder c</color>")]);
}

#[test]
fn once_counts_on_each_card_and_a_spared_text_does_not_use_it_up() {
    let rules = json!([rule("Haste", "**Haste**", "Word"), {"Find": "Haste", "Replace": "Haste (fast)", "Once": true}]);
    let card = |replace: Value, texts: [&str; 3]| {
        let row = json!({"Name": texts[0], "Rules": texts[1], "More": texts[2]});
        let children = json!([
            {"Type": "Text", "Source": "{{Name}}", "Replace": false},
            {"Replace": false, "Children": [{"Type": "Textlist", "Source": "{{Name}}"}]},
            {"Type": "Text", "Source": "Haste {{Rules}}"},
            {"Type": "Textlist", "Source": "{{More}}"},
        ]);
        deck(&json!({"Mode": "Column", "Replace": replace, "Rows": [row, row], "Children": children}), &[])
    };
    assert_same_cards(
        &card(rules, ["Haste Potion", "Haste, Haste", "Haste"]),
        &card(json!({}), ["Haste Potion", "Haste (fast), **Haste**", "**Haste**"]),
    );
}

#[test]
fn a_sheet_gives_match_and_once_in_columns_of_their_own() {
    let cases = [("Fly Flyer Fly A2", "Soar Flyer Fly 2A")];
    for sheet in [
        "Keyword,Text,Notes,Once,Match\nFly,Soar,new,x,word\nA(\\d),$1A,,,Regex",
        "Match,Once,Replace,Find\nWord,TRUE,Soar,Fly\nRegex,FALSE,$1A,A(\\d)",
    ] {
        assert_replaced(json!("g.csv"), &[("g.csv", sheet.as_bytes())], &cases);
    }
    assert_replaced(json!("g.csv"), &[("g.csv", b"Fly,Soar,Word\nA,B,")], &[("Fly Flyer AA", "Soar Flyer BB")]);
    assert_replaced(json!("g.csv"), &[("g.csv", b"Fly,Soar,Word\nA,B,a note")], &[("Flyer", "Soarer")]);
}

#[test]
fn a_bad_rule_is_an_error_at_its_pointer_or_cell() {
    let fault = |replace: Value, sheet: &str| {
        only(&deck(&one_text("a", json!({"Replace": replace})), &[("g.csv", sheet.as_bytes())]))
    };
    for (bad, key, cell) in [
        (["(a", "b", "Regex"], "Find", "A3"),
        (["(a)", "$2", "Regex"], "Replace", "B3"),
        (["a", "b", "Wrod"], "Match", "C3"),
    ] {
        let listed = fault(json!([rule("x", "y", "Word"), rule(bad[0], bad[1], bad[2])]), "");
        assert_eq!((listed.code.as_str(), listed.place.pointer), ("VALUE_INVALID", Some(format!("/Replace/1/{key}"))));
        let in_sheet = fault(json!("g.csv"), &format!("Find,Replace,Match\nx,y,Word\n{}", bad.join(",")));
        assert_eq!((in_sheet.code.as_str(), in_sheet.place.cell.as_deref()), ("VALUE_INVALID", Some(cell)));
    }
    assert_eq!(fault(json!([{"Find": "a"}]), "").code.as_str(), "KEY_MISSING");
    assert_eq!(fault(json!([rule("", "a", "Word")]), "").code.as_str(), "VALUE_INVALID");
}

#[test]
fn a_deck_s_rule_takes_the_place_of_the_project_s() {
    let shared = br#"{"Replace": {"Fly": "Soar", "Run": "Dash"}}"#;
    let template =
        one_text("{{A}}", json!({"Replace": [rule("Fly", "Glide", "Word")], "Rows": [{"A": "Fly Flyer Run"}]}));
    assert_same_cards(&deck(&template, &[("project.json", shared)]), &showing(&["Glide Flyer Dash"]));
}

#[test]
fn each_of_hundreds_of_rules_is_found() {
    let words = (0..300).map(|number| rule(&format!("Key{number}"), &format!("k{number}"), "Word"));
    let regexes = (0..100).map(|number| rule(&format!(r"Ward{number} (\d)"), &format!("w{number}/$1"), "Regex"));
    assert_replaced(words.chain(regexes).collect(), &[], &[("Key29 Key299 Key300 Ward99 4", "k29 k299 Key300 w99/4")]);
}

#[test]
fn a_no_break_space_holds_a_number_to_its_keyword() {
    let rule = json!({"Find": "Armor (\\d)", "Replace": "Armor\u{a0}$1", "Match": "Regex"});
    let narrow = |more: Value, cell: &str| {
        let mut template = one_text("{{Rules}}", more);
        template["Children"][0]["Width"] = json!(23);
        with_sheet(template, &format!("Rules\n{cell}"))
    };
    assert_same_cards(&narrow(json!({"Replace": [rule]}), "Gain Armor 2"), &narrow(json!({}), "Gain<br>Armor 2"));
}
