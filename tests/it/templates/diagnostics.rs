mod hidden;
mod unused;

use super::*;

fn faults(template: Value) -> Diagnostics {
    with_build(&deck(&template, &[]), &Options::default(), |build| build.templates()).unwrap_err()
}

#[test]
fn every_fault_of_a_template_comes_at_once_with_its_pointer_and_a_suggestion() {
    let all = faults(json!({
        "SizeMN": [63, 88],
        "OutputDPI": "high",
        "Constants": {"Ink": "red"},
        "Children": [
            {"Type": "Txet"},
            {"Type": "Text", "FontSzie": 9, "Align": "Centr", "Color": "[[Inc]]", "Source": "{{Name"},
            {"Type": "Rectangle", "FillColor": "gren", "Width": "wide", "FontSize": 9, "Condition": "{{A}} = 1 = 2"},
        ],
    }));
    let mut found: Vec<_> =
        all.iter().map(|fault| (fault.place.pointer.as_deref().unwrap(), fault.code.as_str())).collect();
    found.sort_unstable();
    let expected = [
        ("/Children/0/Type", "COMPONENT_UNKNOWN"),
        ("/Children/1/Align", "VALUE_INVALID"),
        ("/Children/1/Color", "NAME_UNKNOWN"),
        ("/Children/1/FontSzie", "KEY_UNKNOWN"),
        ("/Children/1/Source", "REFERENCE_INVALID"),
        ("/Children/2/Condition", "CONDITION_INVALID"),
        ("/Children/2/FillColor", "VALUE_INVALID"),
        ("/Children/2/FontSize", "KEY_UNKNOWN"),
        ("/Children/2/Width", "VALUE_INVALID"),
        ("/OutputDPI", "VALUE_INVALID"),
        ("/SizeMN", "KEY_UNKNOWN"),
    ];
    assert_eq!(found, expected);
    assert!(all.iter().all(|fault| fault.hint.is_some() && fault.place.file.as_deref() == Some("cards.deck.json")));
    for word in ["SizeMM", "Text", "FontSize", "Center", "Ink", "green"] {
        assert!(all.iter().any(|fault| fault.hint == Some(format!("Did you mean \"{word}\"?"))), "{word}");
    }
}

#[test]
fn broken_json_is_reported_at_its_line() {
    let fault = only(&support::project([("cards.deck.json", "{\n  \"Mode\": \"Row\"\n  \"Spacing\": 1\n}")]));
    assert!(fault.code.as_str() == "JSON_INVALID" && matches!(fault.place.line, Some(2 | 3)), "{fault:?}");
}

#[test]
fn a_key_that_is_given_twice_is_an_error() {
    for text in [r#"{"Children": [{"Width": 1, "width": 2}]}"#, r#"{"Children": [{"Width": 1, "Width": 2}]}"#] {
        assert_eq!(only(&support::project([("cards.deck.json", text)])).code.as_str(), "KEY_REPEATED");
    }
}

#[test]
fn the_faults_of_all_rows_come_together_each_at_its_cell() {
    let template =
        json!({"Children": [{"Type": "Text", "Source": "{{Nmae}}", "Color": "{{Ink}}", "FontSize": "{{Size}}"}]});
    let all = check(&with_sheet(template, "Name,Ink,Size\na,red,9\nb,rde,9\nc,red,big"));
    let places: Vec<_> =
        all.iter().map(|fault| (fault.code.as_str(), fault.place.cell.as_deref(), fault.count)).collect();
    assert_eq!(
        places,
        [("COLUMN_UNKNOWN", None, Some(3)), ("VALUE_INVALID", Some("B3"), None), ("VALUE_INVALID", Some("C4"), None)]
    );
    assert_eq!(all[0].hint.as_deref(), Some("Did you mean \"Name\"?"));
    assert_eq!(
        (all[1].place.file.as_deref(), all[1].place.pointer.as_deref()),
        (Some("cards.csv"), Some("/Children/0/Color"))
    );
}

#[test]
fn circles_of_names_are_errors() {
    for template in [
        json!({"Constants": {"A": "[[B]]", "B": "x[[A]]"}, "Children": [{"Type": "Text", "Source": "[[A]]"}]}),
        json!({"Children": [{"Width": "[[Height]]", "Height": "[[Width]]"}]}),
        json!({"Components": {"A": {"Children": [{"Type": "B"}]}, "B": {"Type": "A"}}}),
    ] {
        assert_eq!(faults(template.clone())[0].code.as_str(), "REFERENCE_CYCLE", "{template}");
    }
}

#[test]
fn a_template_that_would_grow_past_a_limit_is_refused_and_names_it() {
    let doubling: serde_json::Map<_, _> = (0..40)
        .map(|n| (format!("C{n}"), json!(format!("[[C{0}]][[C{0}]]", n + 1))))
        .chain([("C40".into(), json!("x".repeat(999)))])
        .collect();
    let deep = (0..70).fold(json!({}), |inner, _| json!({"Children": [inner]}));
    let repeated =
        |count: u64, child: Value| json!({"Children": [{"Type": "List", "Count": count, "Children": [child]}]});
    for (template, setting) in [
        (json!({"Constants": doubling, "Children": [{"Type": "Text", "Source": "[[C0]]"}]}), "face_text_bytes"),
        (
            json!({"Rows": [{"A": "x".repeat(99_999)}], "Children": [{"Type": "Text", "Source": "{{A}}".repeat(11)}]}),
            "face_text_bytes",
        ),
        (deep, "nesting"),
        (json!({"Children": [{"Type": "Text", "Source": "a\n".repeat(100_001)}]}), "face_elements"),
        (json!({"Constants": {"A": ["[[A]]", "[[A]]"]}, "Children": "[[A]]"}), "nesting"),
        (json!({"Components": {"A": {"Type": "Text", "Source": ":A:"}}, "Children": [{"Type": "A"}]}), "nesting"),
        (repeated(1_000_000_000_000, json!({"Condition": "no"})), "face_elements"),
        (json!({"SizeMM": [9000, 9000]}), "megapixels"),
    ] {
        let fault = only(&deck(&template, &[]));
        assert!(
            fault.code.as_str() == "LIMIT_EXCEEDED" && fault.message.contains(&format!("limits.{setting}")),
            "{fault}"
        );
    }
}

#[test]
fn under_strict_a_warning_fails_the_render() {
    let project = deck(&json!({"SizeMM": [20, 20], "Children": [{"Type": "Image", "Source": "gone.png"}]}), &[]);
    assert_eq!(codes(&pngs(&project).outcome.warnings), ["IMAGE_MISSING"]);
    let strict = Options { strict: true, ..Options::default() };
    assert_eq!(codes(&support::render(&project, &strict).unwrap_err()), ["IMAGE_MISSING", "STRICT"]);
}

#[test]
fn boxes_with_no_room_and_odd_numbers_draw_without_a_panic() {
    let odd = [json!(0), json!(0.0001), json!(99_999)];
    for (size, other) in odd.iter().flat_map(|size| odd.iter().map(move |other| (size, other))) {
        let own = [
            json!({"Type": "Text", "Source": "a :fire: <ul><li>b</ul>", "Align": "Justify", "LetterSpacing": other}),
            json!({"Type": "Image", "Source": "fire", "Mask": "Hex", "Fit": "Cover"}),
            json!({"Type": "Image", "Source": "gone"}),
            json!({"Type": "Rectangle", "FillColor": "linear-gradient(to top right, red, blue)", "Stroke": other, "CornerRadius": other}),
            json!({"Type": "Circle", "FillColor": "radial-gradient(red, blue)", "Rotation": 30, "Shadow": "1 1 2 red"}),
            json!({"Type": "Polygon", "Sides": 5, "Stroke": other}),
            json!({"Type": "List", "Count": 2, "Mode": "Grid", "Spacing": other, "Children": [{"Type": "Line"}]}),
        ];
        let children = own.map(|mut child| {
            (child["Width"], child["Height"]) = (size.clone(), other.clone());
            child
        });
        assert_eq!(decode(&preview(json!({"SizeMM": [5, 5], "Children": children})).png).dimensions(), (20, 20));
    }
}

#[test]
fn keys_that_the_root_would_pass_over_are_refused() {
    assert_eq!(codes(&faults(json!({"Type": "{{Layout}}"}))), ["VALUE_INVALID"]);
    assert_eq!(codes(&faults(json!({"Cases": [{"Condition": "{{A}}", "Copies": 2}]}))), ["KEY_UNKNOWN"]);
}

#[test]
fn a_file_that_is_too_large_is_refused_without_being_read() {
    let huge = deckpress::Content::new(deckpress::Hash::of(b""), 1 << 40, std::sync::Arc::new(bytes::Bytes::new()));
    for (path, template) in [
        ("a.csv", json!({})),
        ("a.data", json!({"SheetFile": "a.data"})),
        ("a.bin", json!({"Back": {"Type": "Image", "Source": "a.bin"}})),
    ] {
        let mut project = deck(&template, &[]);
        project.insert("sketch.psd".into(), huge.clone());
        project.insert(path.into(), huge.clone());
        let fault = only(&project);
        assert!(fault.message.contains("limits.file_bytes") && fault.place.file.as_deref() == Some(path), "{fault}");
    }
}

#[test]
fn a_recolor_that_misses_the_colours_of_its_art_warns() {
    let warnings =
        |map: Value| preview(json!({"Children": [{"Type": "Image", "Source": "fire", "Recolor": map}]})).warnings;
    for map in [json!({"black": "blue"}), json!({"#fe0000": "blue", "green": "blue"})] {
        let found = warnings(map);
        assert_eq!(
            (codes(&found), found[0].hint.as_deref()),
            (vec!["RECOLOR_IGNORED"], Some("Its colours are \"#ff0000\"."))
        );
    }
    assert!(warnings(json!({"red": "blue", "green": "blue"})).is_empty(), "other art may have the green");
    let by_cell = json!({"Children": [{"Type": "Image", "Source": "{{Icon}}", "Recolor": {"black": "white"}}]});
    assert!(check(&with_sheet(by_cell, "Icon\nfire")).is_empty(), "other rows' icons may be black");
}

#[test]
fn an_unknown_type_is_one_error_whatever_its_keys() {
    let template = json!({"Children": [{"Type": "Badge", "Label": "a", "Color": "warm"}]});
    assert_eq!(only(&deck(&template, &[])).code.as_str(), "COMPONENT_UNKNOWN");
}

#[test]
fn a_warning_names_its_element_and_its_cell() {
    let pips = json!({"Type": "List", "Count": "{{N}}", "Mode": "Row", "Children": [{"Type": "Circle", "Width": 10}]});
    let template = json!({"Language": "de", "Children": [{"Type": "Text", "Source": "{{Name}}"}, pips]});
    let all = check(&with_sheet(template, "Name,Name de,N\nImp,,20"));
    let places: Vec<_> = all
        .iter()
        .map(|one| (one.code.as_str(), one.place.pointer.as_deref().unwrap(), one.place.cell.as_deref().unwrap()))
        .collect();
    let expected = [
        ("TRANSLATION_MISSING", "/Children/0/Source", "B2"),
        ("LIST_OVERFLOW", "/Children/1", "C2"),
        ("ELEMENT_OFF_CARD", "/Children/1/Children/0", "C2"),
    ];
    assert_eq!(places, expected);
}
