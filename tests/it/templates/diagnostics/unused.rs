//! Properties that have no effect where they stand.

use super::*;

/// The places of the `KEY_UNUSED` warnings, which must be all that there is.
fn unused(template: &Value) -> Vec<String> {
    let found = check(&with_sheet(template.clone(), "A,Mode,Layout\nsome words,Grid,Badge"));
    assert!(codes(&found).iter().all(|code| *code == "KEY_UNUSED"), "{template}: {found}");
    found.iter().map(|warning| warning.place.pointer.clone().unwrap()).collect()
}

fn with(mut element: Value, more: Value) -> Value {
    element.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    element
}

#[test]
fn a_property_that_is_reported_changes_no_pixel() {
    let text = |more| with(json!({"Type": "Text", "Source": "Imp"}), more);
    let image = |more| with(json!({"Type": "Image", "Source": "fire"}), more);
    let red = |more| with(json!({"Type": "Rectangle", "FillColor": "red"}), more);
    let list = |more| with(json!({"Type": "List", "Count": 2, "Children": [red(json!({"Height": 5}))]}), more);
    let none = || json!({});
    let group = |mode: &str, child: Value| json!({"Mode": mode, "Children": [child]});
    for (mode, element, key, value) in [
        ("Stack", text(json!({"Arc": 5})), "Columns", json!(2)),
        ("Stack", text(json!({"Arc": 5})), "Align", json!("Right")),
        ("Stack", text(json!({"Arc": 5})), "Wrap", json!("Even")),
        ("Stack", text(json!({"Arc": 5})), "Hyphenate", json!(true)),
        ("Stack", text(json!({"Wrap": false})), "Hyphenate", json!(true)),
        ("Stack", text(none()), "Features", json!("swsh")),
        ("Stack", text(none()), "Spacing", json!(2)),
        ("Stack", image(none()), "Mode", json!("Row")),
        ("Stack", red(none()), "Padding", json!(2)),
        ("Stack", group("Row", red(none())), "Columns", json!(2)),
        ("Stack", group("Stack", red(none())), "Spacing", json!(2)),
        ("Stack", group("Column", text(none())), "Align", json!("Center")),
        ("Stack", group("Column", red(none())), "VAlign", json!("Bottom")),
        ("Stack", group("Row", text(none())), "VAlign", json!("Middle")),
        ("Stack", red(none()), "RelativeWeight", json!(2)),
        ("Grid", red(none()), "RelativeWeight", json!(2)),
        ("Row", red(json!({"X": 5})), "RelativeWeight", json!(2)),
        ("Row", red(json!({"Width": 5})), "RelativeWeight", json!(2)),
        ("Column", red(json!({"Height": 5})), "AutoWeight", json!(true)),
        ("Column", red(json!({"RelativeWeight": 1})), "AutoWeight", json!(true)),
        ("Stack", image(none()), "Anchor", json!("BottomRight")),
        ("Stack", red(json!({"Height": 5})), "Bleed", json!(true)),
        ("Row", text(none()), "Align", json!("Center")),
        ("Column", text(none()), "VAlign", json!("Middle")),
        ("Stack", text(json!({"Wrap": false})), "Align", json!("Justify")),
        ("Stack", text(json!({"FontWeight": 300})), "Style", json!("Bold")),
        ("Stack", json!({"Type": "Textlist", "Source": "a,b"}), "Spacer", json!("+")),
        ("Stack", image(none()), "ImageAnchor", json!("Top")),
        ("Stack", image(json!({"Fit": "Fill"})), "Align", json!("Top")),
        ("Stack", image(json!({"X": 1, "Width": 9})), "Align", json!("Right")),
        ("Stack", image(json!({"Width": 9})), "Align", json!("Center")),
        ("Stack", image(json!({"Mask": "Circle"})), "CornerRadius", json!(3)),
        ("Stack", image(none()), "TintAmount", json!(0.5)),
        ("Stack", json!({"Type": "Line"}), "Align", json!("Right")),
        ("Stack", json!({"Type": "Circle", "Stroke": 1}), "FillOpacity", json!(0.5)),
        ("Stack", red(none()), "StrokeColor", json!("blue")),
        ("Stack", red(json!({"Stroke": 1})), "StrokeMM", json!(3)),
        ("Stack", red(none()), "OuterColor", json!("blue")),
        ("Stack", json!({"Type": "Polygon", "Stroke": 1, "Points": [[0, 0], [9, 0], [0, 9]]}), "Sides", json!(6)),
        ("Stack", list(none()), "Source", json!("a,b,c")),
        ("Stack", list(json!({"ListGroupChildren": false})), "ChildGroupHeight", json!(9)),
        ("Stack", text(none()), "Pattern", json!({"Source": "a", "Regex": "a"})),
    ] {
        let card = |element| with(group(mode, element), json!({"SizeMM": [30, 20]}));
        let plain = preview(card(element.clone()));
        let idle = card(with(element, json!({key: value})));
        assert_eq!(unused(&idle), [format!("/Children/0/{key}")], "{idle}");
        assert!(plain.warnings.is_empty() && plain.png == preview(idle.clone()).png, "{idle}");
    }
}

#[test]
fn the_root_its_back_cases_and_instances_are_judged_too() {
    let badge = json!({"Badge": {"Type": "Circle", "FillColor": "red", "StrokeColor": "blue"}});
    for (template, expected) in [
        (json!({"Shape": "Circle", "CornerRadius": 3}), vec!["/CornerRadius"]),
        (json!({"Back": {"Columns": 2, "Children": [{}]}}), vec!["/Back/Columns"]),
        (json!({"Children": [{"Cases": [{"Condition": "{{A}}", "Spacing": 1}]}]}), vec!["/Children/0/Cases/0/Spacing"]),
        (json!({"Children": [{"Cases": [{"Width": 1}, {"Width": 2}]}]}), vec!["/Children/0/Cases/1"]),
        (
            json!({"Components": badge, "Children": [{"Type": "Badge", "RelativeWeight": 2}]}),
            vec!["/Children/0/RelativeWeight", "/Components/Badge/StrokeColor"],
        ),
    ] {
        assert_eq!(unused(&template), expected, "{template}");
    }
}

#[test]
fn a_property_that_has_an_effect_on_some_card_or_in_some_place_is_not_reported() {
    let badge = json!({"Badge": {"Type": "Circle", "StrokeColor": "blue", "RelativeWeight": 2, "Padding": 1}});
    let instance = json!({"Type": "Badge", "Stroke": 1, "Children": [{}]});
    for template in [
        json!({"Mode": "{{Mode}}", "Columns": 2, "Spacing": 1, "Children": [{"RelativeWeight": 2}]}),
        json!({"Columns": 2, "Cases": [{"Condition": "{{A}} = 1", "Mode": "Grid"}], "Children": [{}]}),
        json!({"Columns": 2, "Children": [{"Mode": "Grid", "Columns": "[[[Columns]]]", "Children": [{}]}]}),
        json!({"Components": badge, "Children": [{"Type": "Badge"}, instance]}),
        json!({"Components": badge, "Children": [with(instance.clone(), json!({"Type": "{{Layout}}"}))]}),
        json!({"Variants": {"a": {"M": "Row"}, "b": {"M": "Grid"}}, "Mode": "[[M]]", "Columns": 2, "Children": [{}]}),
        json!({"Mode": "Column", "Align": "Center", "Children": [{"Type": "Image", "Source": "fire", "Height": 9}]}),
        json!({"Mode": "Row", "Children": [{"Type": "Text", "Source": "{{A}}", "Align": "Center"}]}),
        json!({"Mode": "Column", "Padding": 2, "Children": []}),
        json!({"Children": [{"Type": "List", "Count": 2, "VAlign": "Middle", "ChildGroupHeight": 7, "Children": [{}]}]}),
    ] {
        assert_eq!(unused(&template), [""; 0], "{template}");
    }
    let shared = [("project.json", br#"{"CornerRadius": 3}"#.as_slice())];
    assert!(check(&deck(&json!({"Shape": "Circle"}), &shared)).is_empty(), "another deck may have corners");
}
