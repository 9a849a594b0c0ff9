use super::*;

/// The box of each element but groups and lists, on a face of 100 x 60 mm.
fn boxes(root: Value) -> Vec<[f64; 4]> {
    let mut template = json!({"SizeMM": [100, 60]});
    template.as_object_mut().unwrap().extend(root.as_object().unwrap().clone());
    let elements = preview(template).elements.into_iter().filter(|element| !matches!(&*element.kind, "None" | "List"));
    elements.map(|element| <[f64; 4]>::from(element.box_mm).map(|mm| (mm * 100.0).round() / 100.0)).collect()
}

fn rectangle(mut properties: Value) -> Value {
    properties["Type"] = json!("Rectangle");
    properties
}

/// Lato's ascent, descent and gap add up to 1.2 em, so a line of 12 pt is 14.4 pt high.
const LINE_MM: f64 = 5.08;

#[test]
fn a_stack_is_filled_unless_sized_and_margins_go_in_css_order() {
    let margins = [json!(0), json!([1, 2]), json!([1, 2, 3]), json!("1 2 3 4")]
        .map(|margin| rectangle(json!({"Margin": margin})));
    let expected = [[0., 0., 100., 60.], [2., 1., 96., 58.], [2., 1., 96., 56.], [4., 1., 94., 56.]];
    assert_eq!(boxes(json!({"Children": margins})), expected);
    let sized = rectangle(json!({"Width": "50%", "Height": "1in"}));
    assert_eq!(boxes(json!({"Padding": 10, "Children": [sized]})), [[10., 10., 40., 25.4]]);
}

#[test]
fn x_and_y_count_inward_from_each_of_the_nine_anchors() {
    let anchors = ["TopLeft", "Top", "TopRight", "Left", "Center", "Right", "BottomLeft", "Bottom", "BottomRight"];
    let children =
        anchors.map(|anchor| rectangle(json!({"Anchor": anchor, "X": 3, "Y": 2, "Width": 10, "Height": 20})));
    let expected: Vec<_> = [2., 22., 38.].into_iter().flat_map(|y| [3., 48., 87.].map(|x| [x, y, 10., 20.])).collect();
    assert_eq!(boxes(json!({"Children": children})), expected);
}

#[test]
fn a_row_shares_its_free_space_by_weight_and_a_hidden_or_pinned_child_takes_none() {
    let children = [
        json!({"Width": 16}),
        json!({"Condition": "no"}),
        json!({"RelativeWeight": 3}),
        json!({"X": 1, "Width": 5, "Height": 5}),
        json!({}),
    ];
    let expected = [[0., 0., 16., 60.], [18., 0., 60., 60.], [1., 0., 5., 5.], [80., 0., 20., 60.]];
    assert_eq!(boxes(json!({"Mode": "Row", "Spacing": 2, "Children": children.map(rectangle)})), expected);
}

#[test]
fn in_a_column_text_takes_its_own_height_and_the_others_the_rest() {
    let children = [json!({"Type": "Text", "Source": "a\nb"}), rectangle(json!({}))];
    let expected = [[0., 0., 100., 2. * LINE_MM], [0., 2. * LINE_MM, 100., 49.84]];
    assert_eq!(boxes(json!({"Mode": "Column", "Children": children})), expected);
}

#[test]
fn auto_weight_sizes_a_panel_by_its_text_and_padding() {
    let panel = rectangle(json!({"AutoWeight": true, "Padding": 2, "Children": [{"Type": "Text", "Source": "a"}]}));
    assert_eq!(boxes(json!({"Mode": "Column", "Children": [panel]})), [[0., 0., 100., 9.08], [2., 2., 96., LINE_MM]]);
}

#[test]
fn text_gives_way_when_a_column_is_too_full() {
    let children = [rectangle(json!({"Height": 52})), json!({"Type": "Text", "Source": "a\nb"})];
    let shown = preview(json!({"SizeMM": [100, 60], "Mode": "Column", "Children": children}));
    // Two lines of 1.2 em in 8 mm allow 9.45 pt.
    assert_eq!((shown.elements[1].font_size, shown.warnings.len()), (Some(9.25), 0));
}

#[test]
fn a_grid_fills_its_rows_from_the_left() {
    let children = vec![rectangle(json!({})); 3];
    let expected = [[0., 0., 48., 28.], [52., 0., 48., 28.], [0., 32., 48., 28.]];
    assert_eq!(boxes(json!({"Mode": "Grid", "Columns": 2, "Spacing": 4, "Children": children})), expected);
}

#[test]
fn a_list_of_sized_pips_can_be_centred() {
    let pips = json!({"Type": "List", "Count": 2, "Mode": "Row", "Align": "Center", "Spacing": 2, "Height": 10,
        "Children": [{"Type": "Circle", "Width": 10}]});
    assert_eq!(boxes(json!({"Children": [pips]})), [[39., 0., 10., 10.], [51., 0., 10., 10.]]);
}

#[test]
fn a_pinned_image_with_one_side_keeps_its_shape() {
    assert_eq!(
        boxes(json!({"Children": [{"Type": "Image", "Source": "fire", "X": 5, "Width": 8}]})),
        [[5., 0., 8., 8.]]
    );
}

#[test]
fn rotation_is_clockwise_about_the_centre() {
    let left_half = rectangle(json!({"Width": "50%", "FillColor": "red"}));
    let turned = json!({"X": 10, "Y": 10, "Width": 20, "Height": 10, "Rotation": 90, "Children": [left_half]});
    assert_eq!(extent(&decode(&preview(json!({"Children": [turned]})).png), is_red), [15., 5., 25., 15.]);
}

#[test]
fn a_full_background_reaches_into_the_bleed_and_a_sized_one_only_if_asked() {
    let red = |more: Value| {
        let mut shape = rectangle(more);
        shape["FillColor"] = json!("red");
        let project = deck(&json!({"SizeMM": [20, 20], "BleedMM": 3, "Children": [shape]}), &[]);
        let pick = Pick { guides: true, ..Pick::default() };
        let png = with_build(&project, &options(&[]), |build| build.preview(&pick)).unwrap().png;
        extent(&decode(&png), |pixel| pixel == RED).map(f64::round)
    };
    assert_eq!(red(json!({})), [0., 0., 26., 26.]);
    assert_eq!(red(json!({"Height": 10})), [3., 3., 23., 13.]);
    assert_eq!(red(json!({"Height": 10, "Bleed": true})), [0., 0., 26., 13.]);
}

#[test]
fn an_unsized_text_turns_about_itself_at_its_anchor() {
    let ink = |anchor: &str, degrees: i32| {
        let text =
            json!({"Type": "Text", "Source": "Spine title", "Anchor": anchor, "X": 3, "Y": 3, "Rotation": degrees});
        extent(&decode(&preview(json!({"Children": [text]})).png), |pixel| pixel != WHITE)
    };
    let ([left, top, ..], [_, _, right, bottom]) = (ink("TopLeft", 0), ink("BottomRight", 180));
    assert!((right - (63.0 - left)).abs() <= 0.25 && (bottom - (88.0 - top)).abs() <= 0.25);
    let [left, top, right, bottom] = ink("TopLeft", -90);
    assert!(left >= 3.0 && right <= 3.0 + LINE_MM && top >= 3.0 && bottom > 18.0);
}

#[test]
fn a_list_that_is_too_long_is_scaled_down_to_half_and_then_warns() {
    let pips = |count: u32| {
        let pip = rectangle(json!({"Width": 10, "Height": 10, "FillColor": "red"}));
        preview(
            json!({"SizeMM": [60, 20], "Children": [{"Type": "List", "Mode": "Row", "Count": count, "Children": [pip]}]}),
        )
    };
    assert_eq!((extent(&decode(&pips(8).png), is_red), pips(12).warnings.len()), ([0., 0., 60., 7.5], 0));
    assert_eq!(codes(&pips(13).warnings), ["LIST_OVERFLOW", "ELEMENT_OFF_CARD"]);
}

#[test]
fn a_long_text_leaves_the_art_a_quarter_of_the_column() {
    let children = [json!({"Type": "Image", "Source": "fire"}), json!({"Type": "Text", "Source": "line\n".repeat(12)})];
    assert_eq!(boxes(json!({"Mode": "Column", "Children": children})), [[0., 0., 100., 15.], [0., 15., 100., 45.]]);
}

#[test]
fn bleed_changes_nothing_of_a_shape_inside_the_trim() {
    let framed = rectangle(json!({"Stroke": 2.5, "StrokeColor": "red", "FillColor": "linear-gradient(white, blue)"}));
    let card = |bleed: u32| decode(&preview(json!({"SizeMM": [20, 20], "BleedMM": bleed, "Children": [framed]})).png);
    assert!(card(3) == card(0) && color_at(&card(3), 2.25, 10.0) == RED);
}

#[test]
fn an_image_that_is_left_no_room_warns() {
    let children = [rectangle(json!({"Height": 88})), json!({"Type": "Image", "Source": "fire"})];
    assert!(codes(&preview(json!({"Mode": "Column", "Children": children})).warnings).contains(&"ELEMENT_OFF_CARD"));
}

#[test]
fn a_list_of_any_mode_is_scaled_into_its_box_or_warns() {
    let square = json!({"Type": "Rectangle", "Width": 10, "Height": 10, "FillColor": "red"});
    for (mode, fitting, too_many) in [("Row", 4, 5), ("Column", 4, 5), ("Grid", 8, 9)] {
        let list = |count: u32| {
            let columns = if mode == "Grid" { "2" } else { "" };
            let list = json!({"Type": "List", "Count": count, "Mode": mode, "Columns": columns, "Width": 20,
                "Height": 20, "Children": [square]});
            preview(json!({"Children": [list]}))
        };
        let [_, _, right, bottom] = extent(&decode(&list(fitting).png), is_red);
        assert!(right.max(bottom) == 20.0 && list(fitting).warnings.is_empty(), "{mode}: {right} x {bottom}");
        assert_eq!(codes(&list(too_many).warnings), ["LIST_OVERFLOW"], "{mode}");
    }
}

#[test]
fn the_texts_of_a_full_column_shrink_in_proportion() {
    let sizes = |rules: Value| {
        let title = json!({"Type": "Text", "Source": "Title", "FontSize": 16});
        let panel = json!({"AutoWeight": true, "Children": [{"Type": "Text", "Source": "Small print", "FontSize": 8}]});
        let shown = preview(json!({"SizeMM": [60, 32], "Mode": "Column", "Children": [title, rules, panel]}));
        assert!(shown.warnings.is_empty(), "{}", shown.warnings);
        shown.elements.iter().filter_map(|element| element.font_size).collect::<Vec<_>>()
    };
    // The lines are 1.2 x (16 + 6 x 12 + 8) pt high, and 32 mm are 90.7 pt, so each text may have 78.7% of its size.
    let lines = "a\nb\nc\nd\ne\nf";
    assert_eq!(sizes(json!({"Type": "Text", "Source": lines})), [12.5, 9.25, 6.25]);
    assert_eq!(sizes(json!({"Type": "Text", "Source": lines, "RelativeWeight": 1})), [12.5, 9.25, 6.25]);
    assert_eq!(sizes(json!({"Type": "Text", "Source": "a"})), [16.0, 12.0, 8.0]);

    let wrapped = sizes(json!({"Type": "Text", "Source": "Draw a card, then discard one. ".repeat(8)}));
    let share = wrapped[0] / 16.0;
    assert!(share < 0.9 && (wrapped[1] - 12.0 * share).abs() < 0.25 && (wrapped[2] - 8.0 * share).abs() < 0.25);
}

#[test]
fn of_a_column_that_cannot_fit_only_the_longest_text_is_blamed() {
    let children = [json!({"Type": "Text", "Source": "Title"}), json!({"Type": "Text", "Source": "a\n".repeat(40)})];
    let warning = only(&deck(&json!({"Mode": "Column", "Children": children}), &[]));
    assert_eq!(
        (warning.code.as_str(), warning.place.pointer.as_deref()),
        ("TEXT_OVERFLOW", Some("/Children/1/Source"))
    );
}

#[test]
fn a_sized_image_or_line_lies_in_its_row_or_column_as_its_align_says() {
    for (mode, mut child, expected) in [
        ("Column", json!({"Height": 10, "Align": "Center"}), [45., 0., 10., 10.]),
        ("Column", json!({"Width": 20, "Height": 10, "Align": "Right"}), [80., 0., 20., 10.]),
        ("Column", json!({"Width": 20, "Height": 10, "Fit": "Cover", "Align": "Top"}), [0., 0., 20., 10.]),
        ("Column", json!({"Height": 10}), [0., 0., 10., 10.]),
        ("Row", json!({"Width": 10, "Align": "Bottom"}), [0., 50., 10., 10.]),
        ("Grid", json!({"Width": 10, "Height": 10, "Align": "Center"}), [45., 0., 10., 10.]),
    ] {
        child["Type"] = json!("Image");
        child["Source"] = json!("fire");
        assert_eq!(boxes(json!({"Mode": mode, "Children": [child]})), [expected], "{mode} {child}");
    }
    let line = json!({"Type": "Line", "Width": 20, "Align": "Center"});
    assert_eq!(boxes(json!({"Mode": "Column", "Children": [line]})), [[40., 0., 20., 0.5]]);
}

#[test]
fn a_cost_stays_on_one_line_at_the_far_end_of_its_row() {
    let cost = json!({"Type": "Text", "Source": ":fire:".repeat(5), "Align": "Right"});
    let mut weighted = cost.clone();
    weighted["RelativeWeight"] = json!(1);
    for (title, cost) in [("Thunderhoof the Enraged King", &weighted), ("Imp", &weighted), ("Imp", &cost)] {
        let row = json!({"Mode": "Row", "AutoWeight": true, "Children": [{"Type": "Text", "Source": title}, cost]});
        let shown = preview(json!({"Mode": "Column", "Children": [row]}));
        // Five icons of 12 pt are 21.2 mm long and 4.2 mm high.
        let [left, top, right, bottom] = extent(&decode(&shown.png), is_red);
        assert!((left - 41.8).abs() < 0.3 && right == 63.0 && bottom - top < 4.6, "{title}: {left} {right} {bottom}");
        assert!(shown.warnings.is_empty(), "{}", shown.warnings);
    }
}
