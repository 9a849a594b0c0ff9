use deckpress::Side;

use super::*;

fn text(source: &str) -> Value {
    json!({"Type": "Text", "Source": source})
}

#[test]
fn an_instance_overrides_its_component_and_inner_elements_read_its_properties() {
    let badge = json!({"Params": {"Label": "none"}, "Width": 10, "Children": [text("[[[Label]]] [[[Width]]]")]});
    let outer =
        json!({"Params": {"Label": "outer"}, "Children": [{"Type": "Badge", "Width": 63, "Label": "<[[[Label]]]>"}]});
    let children = json!([
        {"Type": "badge", "Width": 63, "Condition": "{{A}} = 1"},
        {"Type": "Badge", "Width": 63, "Label": "row {{A}}", "Condition": "{{A}} = 2"},
        {"Type": "Outer", "Condition": "{{A}} = 3"},
    ]);
    let template = json!({"SizeMM": [63, 30], "Components": {"Badge": badge, "Outer": outer}, "Children": children});
    assert_same_cards(&with_sheet(template, "A\n1\n2\n3"), &showing(&["none 63", "row 2 63", "<outer> 63"]));
}

#[test]
fn each_row_may_pick_its_layout_and_a_wrong_name_is_reported_at_its_cell() {
    let components = json!({"Unit": text("unit {{Name}}"), "Spell": text("spell {{Name}}")});
    let template = json!({"SizeMM": [63, 30], "Components": components, "Children": [{"Type": "{{Layout}}"}]});
    assert_same_cards(&with_sheet(template.clone(), "Name,Layout\na,Unit\nb,spell"), &showing(&["unit a", "spell b"]));
    let fault = only(&with_sheet(template, "Name,Layout\na,Unit\nb,Spel"));
    assert_eq!((fault.code.as_str(), fault.place.cell.as_deref()), ("COMPONENT_UNKNOWN", Some("B3")));
    assert_eq!(fault.hint.as_deref(), Some("Did you mean \"Spell\"?"));
}

#[test]
fn the_first_case_that_holds_overrides() {
    let cases = json!([{"Condition": "{{N}} > 5", "Source": "big"}, {"Condition": "{{N}} > 1", "Source": "some"}]);
    let template = json!({"SizeMM": [63, 30], "Children": [{"Type": "Text", "Source": "one", "Cases": cases}]});
    assert_same_cards(&with_sheet(template, "N\n9\n2\n1"), &showing(&["big", "some", "one"]));
}

#[test]
fn a_pattern_gives_its_first_group_or_its_whole_match_or_nothing() {
    for (regex, expected) in [(r"(\d+)x", "[12]"), (r"\d+x", "[12x]"), ("z", "[]")] {
        let element =
            json!({"Pattern": {"Source": "{{A}}", "Regex": regex}, "Children": [text("{{B}}[[PatternMatch]]{{C}}")]});
        assert_same_cards(
            &with_sheet(json!({"SizeMM": [63, 30], "Children": [element]}), "A,B,C\na12x,[,]"),
            &showing(&[expected]),
        );
    }
}

#[test]
fn nested_lists_read_their_own_values_and_indexes() {
    let inner = json!({"Type": "List", "Source": "{{ListValue}}", "Separator": "+", "Name": "Pip", "Children": [text("{{ListIndex}}.{{PipIndex}} {{PipValue}}")]});
    let template = json!({"SizeMM": [63, 30], "Children": [{"Type": "List", "Source": "{{A}}", "Children": [inner]}]});
    let flat = |source: &str, y: f64| json!({"Type": "Text", "Source": source, "Y": y});
    // The two inner lists share the height, and each text takes a line of 5.08 mm.
    let expected =
        json!({"SizeMM": [63, 30], "Children": [flat("0.0 a", 0.0), flat("0.1 b", 5.08), flat("1.0 c", 15.0)]});
    assert_same_cards(&with_sheet(template, "A\n\"a+b, , c\""), &deck(&expected, &[]));
}

#[test]
fn a_list_over_merged_rows_reads_each_row_and_does_not_split_its_commas() {
    let list = json!({"Type": "List", "Source": "{{Ability}}", "Children": [text("{{Hero}}: {{Ability}} ({{Cost}})")]});
    let template = json!({"SizeMM": [63, 30], "MergeRows": "Hero", "Children": [list]});
    let csv = "Hero,Ability,Cost\nAda,\"Run, hide\",1\nBo,\"Sing, dance\",2\nAda,Fly,3\nAda,,4";
    assert_same_cards(
        &with_sheet(template, csv),
        &showing(&["Ada: Run, hide (1)\nAda: Fly (3)\nAda:  (4)", "Bo: Sing, dance (2)"]),
    );
}

#[test]
fn a_textlist_puts_so_many_pieces_on_a_line() {
    let list = json!({"Type": "Textlist", "Source": "{{A}}", "Separator": "/", "MaxPerLine": 2, "Spacer": " + "});
    assert_same_cards(
        &with_sheet(json!({"SizeMM": [63, 30], "Children": [list]}), "A\na/ b /c"),
        &showing(&["a + b\nc"]),
    );
}

#[test]
fn each_row_may_pick_its_back_and_equal_backs_are_written_once() {
    let template = json!({"SizeMM": [10, 10], "Back": "{{Back}}", "Components": {"Sea": {"Background": "blue"}}});
    let project = with_sheet(template, "Name,Back\na,fire\nb,Sea\nc,fire.svg\nd,");
    let rendered = pngs(&project);
    let manifest: Value = serde_json::from_slice(&rendered.files["items.json"]).unwrap();
    let back = |item: usize| {
        manifest["items"][item]["back"].as_str().map(|path| color_at(&decode(&rendered.files[path]), 5.0, 5.0))
    };
    assert_eq!([back(0), back(1), back(2), back(3)], [Some(RED), Some(BLUE), Some(RED), None]);
    assert_eq!(png_names(&rendered).iter().filter(|path| path.starts_with("cards/backs/")).count(), 2);
    let pick = Pick { item: Some("4".into()), side: Side::Back, ..Pick::default() };
    assert_eq!(
        codes(&with_build(&project, &options(&[]), |build| build.preview(&pick)).unwrap_err()),
        ["BACK_MISSING"]
    );
}

#[test]
fn a_back_in_a_file_sees_the_same_row() {
    let template = json!({"SizeMM": [10, 10], "Rows": [{"Ink": "blue"}], "Back": "parts/back.json"});
    let rendered =
        pngs(&deck(&template, &[("parts/back.json", br#"[{"Type": "Rectangle", "FillColor": "{{Ink}}"}]"#)]));
    assert_eq!(color_at(&decode(&rendered.files[png_names(&rendered)[0]]), 5.0, 5.0), BLUE);
}

#[test]
fn decks_share_project_json_where_their_own_values_win_maps_merge_and_tags_add_up() {
    let shared =
        json!({"SizeMM": [10, 10], "Constants": {"A": "red", "B": "red"}, "Tags": ["game"], "Background": "[[A]]"});
    let tokens = json!({"sizemm": [5, 5], "Constants": {"A": "blue"}, "Tags": ["token"], "Children": [{"Type": "Rectangle", "Width": 1, "FillColor": "[[B]]"}]});
    let files = [
        ("project.json", shared.to_string()),
        ("cards.deck.json", "{}".into()),
        ("bits/tokens.deck.json", tokens.to_string()),
    ];
    let rendered = pngs(&support::project(files));
    let (card, token) = (decode(&rendered.files["cards/image1.png"]), decode(&rendered.files["tokens/image1.png"]));
    assert_eq!((card.width(), color_at(&card, 3.0, 3.0)), (40, RED));
    assert_eq!((token.width(), color_at(&token, 3.0, 3.0), color_at(&token, 0.5, 3.0)), (20, BLUE, RED));
    let manifest: Value = serde_json::from_slice(&rendered.files["items.json"]).unwrap();
    let token = manifest["items"].as_array().unwrap().iter().find(|item| item["deck"] == "tokens").unwrap();
    assert_eq!(token["tags"], json!(["game", "token"]));
}

#[test]
fn a_gradient_is_placed_as_css_places_it() {
    let at = |fill: &str, x: f64, y: f64| {
        color_at(
            &decode(&preview(json!({"SizeMM": [40, 20], "Children": [{"Type": "Rectangle", "FillColor": fill}]})).png),
            x,
            y,
        )
    };
    // A pixel's centre lies an eighth of a millimetre further on.
    for (fill, x, y, share) in [
        ("linear-gradient(red, blue)", 3.0, 5.0, 5.125 / 20.0),
        ("linear-gradient(red -100%, blue 300%)", 3.0, 5.0, 25.125 / 80.0),
        ("linear-gradient(to left, red, blue)", 10.0, 5.0, 29.875 / 40.0),
        ("linear-gradient(90deg, red 50%, blue)", 30.0, 5.0, 10.125 / 20.0),
        ("linear-gradient(to bottom right, red, blue)", 39.75, 0.0, 0.5),
        ("radial-gradient(circle closest-side, red, blue)", 25.0, 10.0, 5.127 / 10.0),
    ] {
        let [r, _, b, _] = at(fill, x, y);
        assert!(
            (f64::from(b) - 255.0 * share).abs() <= 2.5 && (f64::from(r) - 255.0 * (1.0 - share)).abs() <= 2.5,
            "{fill}: {r} {b}"
        );
    }
    let [r, g, ..] = at("linear-gradient(red, transparent)", 3.0, 10.0);
    assert!(r >= 254 && g.abs_diff(129) <= 3, "a fade does not pass through grey: {r} {g}");
}

#[test]
fn a_param_that_is_set_from_a_blank_cell_takes_its_default() {
    let badge = json!({"Params": {"Label": "none"}, "Children": [text("[[[Label]]]")]});
    let template =
        json!({"SizeMM": [63, 30], "Components": {"Badge": badge}, "Children": [{"Type": "Badge", "Label": "{{L}}"}]});
    assert_same_cards(&with_sheet(template, "$id,L\n1,\n2,some"), &showing(&["none", "some"]));
}

#[test]
fn a_component_has_its_background_on_the_front_too() {
    let template = json!({"Components": {"Night": {"Background": "blue"}}, "Children": [{"Type": "Night"}]});
    assert_eq!(color_at(&decode(&preview(template).png), 5.0, 5.0), BLUE);
}

#[test]
fn a_components_list_repeats_for_the_merged_rows_of_the_column_that_it_is_given() {
    let lines = json!({"Params": {"Of": ""}, "Children": [{"Type": "Textlist", "Source": "[[[Of]]]"}]});
    let template = json!({"SizeMM": [63, 30], "MergeRows": "K", "Components": {"Lines": lines}, "Children": [{"Type": "Lines", "Of": "{{A}}"}]});
    assert_same_cards(&with_sheet(template, "K,A\n1,a\n1,b"), &showing(&["a\nb"]));
}
