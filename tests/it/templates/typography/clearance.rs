use super::*;

fn rules(more: Value) -> Value {
    text(RULES, with(json!({"FontSize": 9, "Align": "Justify"}), more))
}

fn obstacle(more: Value) -> Value {
    with(
        json!({"Type": "Rectangle", "X": 40, "Y": 10, "Width": 16, "Height": 16, "FillColor": "#f008", "KeepClear": 2}),
        more,
    )
}

/// How near the ink comes to what the obstacle paints.
fn gap(image: &RgbaImage) -> f64 {
    let is_pink = |[r, g, ..]: [u8; 4]| r > 240 && g < 140;
    let pink: Vec<_> = image
        .enumerate_pixels()
        .filter(|(.., pixel)| is_pink(pixel.0))
        .map(|(x, y, _)| (f64::from(x), f64::from(y)))
        .collect();
    let to_pink = |x: f64, y: f64| {
        pink.iter().map(|at| (at.0 + 0.5 - 4.0 * x).hypot(at.1 + 0.5 - 4.0 * y)).fold(f64::MAX, f64::min)
    };
    range(image, to_pink).0 / 4.0
}

#[test]
fn text_keeps_its_distance_from_each_shape_whichever_is_painted_first() {
    for shape in [
        json!({}),
        json!({"CornerRadius": 6}),
        json!({"Rotation": 45, "Width": 11, "Height": 11}),
        json!({"Type": "Circle", "X": 22}),
        json!({"Type": "Polygon", "Sides": 3, "X": 0}),
        json!({"Type": "Path", "Source": "M0 0H9V9Q9 0 0 0Z", "Flip": "Vertical"}),
    ] {
        let after = image(&[rules(json!({})), obstacle(shape.clone())]);
        assert!((1.9..3.0).contains(&gap(&after)), "{shape}: {}", gap(&after));
        assert!(after == image(&[obstacle(shape), rules(json!({}))]));
    }
}

#[test]
fn text_enters_the_corners_that_a_shape_leaves_of_its_box() {
    let triangle =
        json!({"Type": "Polygon", "Points": [[0, 0], [30, 0], [30, 30]], "X": 25, "Y": 5, "Width": 30, "Height": 30});
    let image = image(&[rules(json!({})), obstacle(triangle)]);
    assert!(ink(&image).iter().any(|&(x, y)| x > 35.0 && y > 25.0));
    assert!(range(&image, |x, y| x - y).1 < 20.0 - 1.9 * 2f64.sqrt());
}

#[test]
fn every_kind_of_text_in_any_group_keeps_clear() {
    let deep = json!({"Rotation": 10, "Children": [{"Children": [obstacle(json!({}))]}]});
    let icons = RULES.replace("the ", "<size=14>big</size> ").replace("deck", "<ul><li>deck");
    for more in [
        json!({"Rotation": -8}),
        json!({"Align": "Right", "VAlign": "Bottom"}),
        json!({"Align": "Center", "VAlign": "Middle", "Wrap": "Even", "Hyphenate": true, "MinScaleX": 0.8}),
        json!({"Columns": 2, "Hyphenate": true}),
        json!({"Source": icons + "</ul>"}),
    ] {
        let image = image(&[json!({"Children": [rules(more.clone())]}), deep.clone()]);
        assert!(gap(&image) >= 1.9, "{more}: {}", gap(&image));
    }
}

#[test]
fn a_text_shrinks_for_the_room_that_it_loses_and_warns_if_that_fails() {
    let large = rules(json!({"FontSize": 14}));
    assert!(size_pt(&[large.clone(), obstacle(json!({}))]) < size_pt(std::slice::from_ref(&large)));
    let wall = obstacle(json!({"X": 8, "Y": 0, "Width": 50, "Height": 33}));
    assert_eq!(codes(&preview(card(&[large, wall])).warnings), ["TEXT_OVERFLOW"]);
}

#[test]
fn a_text_in_a_column_grows_and_moves_the_next_one_down() {
    let texts = [
        json!({"Type": "Text", "Source": RULES, "FontSize": 9}),
        json!({"Type": "Text", "Source": "Next", "FontSize": 9}),
    ];
    for valign in ["Top", "Middle", "Bottom"] {
        let column = json!({"Mode": "Column", "Padding": 5, "VAlign": valign, "Children": texts});
        let free = shown(card(std::slice::from_ref(&column)));
        let narrowed = shown(card(&[column, obstacle(json!({"Y": 5, "Height": 45}))]));
        assert!(narrowed.elements[1].box_mm.height > free.elements[1].box_mm.height + 3.0);
        assert_eq!([1, 2].map(|at| narrowed.elements[at].font_size), [Some(9.0); 2]);
        assert!(gap(&decode(&narrowed.png)) >= 1.9);
    }
}

#[test]
fn what_is_hidden_blank_or_far_away_changes_nothing() {
    let alone = image(&[rules(json!({}))]);
    let unseen = json!({"X": 40, "Y": 10, "Width": 16, "Height": 16, "KeepClear": 2});
    for other in [
        obstacle(json!({"Condition": "no"})),
        with(unseen.clone(), json!({"Type": "Text", "Source": ""})),
        with(unseen.clone(), json!({"Type": "Image", "Source": ""})),
        with(unseen.clone(), json!({"Y": 40})),
    ] {
        assert!(image(&[rules(json!({})), other.clone()]) == alone, "{other}");
    }
    assert!(image(&[rules(json!({})), unseen]) != alone, "an empty group keeps its box free");
}

#[test]
fn the_texts_of_the_element_and_a_label_on_it_stay() {
    let label = json!({"Type": "Text", "Source": "3/4", "Align": "Center", "VAlign": "Middle"});
    let beside = with(label.clone(), json!({"X": 40, "Y": 10, "Width": 16, "Height": 16}));
    let expected = image(&[obstacle(json!({"KeepClear": ""})), beside.clone()]);
    assert!(image(&[obstacle(json!({"Children": [label]}))]) == expected);
    assert!(image(&[obstacle(json!({})), beside]) == expected);
}

#[test]
fn an_unsized_text_or_list_is_avoided_only_where_it_shows_something() {
    let initial =
        json!({"Type": "Text", "Source": "W", "X": 5, "Y": 3, "FontSize": 40, "Color": "#f008", "KeepClear": 2});
    let pips = json!({"Type": "List", "Count": 2, "X": 5, "Y": 5, "Mode": "Row", "KeepClear": 2,
        "Children": [{"Type": "Circle", "Width": 6, "Height": 6, "FillColor": "#f008"}]});
    for other in [initial, pips] {
        let gap = gap(&image(&[rules(json!({})), other]));
        assert!((1.9..4.0).contains(&gap), "{gap}");
    }
}

#[test]
fn text_follows_the_inside_of_a_shape_with_clip() {
    let inside = |shape: Value, source: &str| {
        let text = json!({"Type": "Text", "Source": source, "FontSize": 20, "MinFontSize": 6, "Align": "Center", "VAlign": "Middle"});
        image(&[with(json!({"Clip": true, "Padding": 3, "Children": [text]}), shape)])
    };
    let circle = inside(json!({"Type": "Circle"}), RULES);
    assert!((24.0..=27.1).contains(&range(&circle, |x, y| (x - 30.0).hypot(y - 30.0)).1));
    let lined = inside(json!({"Type": "Circle", "Stroke": 6, "StrokeColor": "red"}), RULES);
    assert!((21.0..=23.8).contains(&range(&lined, |x, y| (x - 30.0).hypot(y - 30.0)).1));
    let diamond = inside(json!({"Type": "Path", "Source": "M1 0L2 1L1 2L0 1Z"}), RULES);
    assert!(range(&diamond, |x, y| (x - 30.0).abs() + (y - 30.0).abs()).1 <= 30.1 - 3.0 * 2f64.sqrt());
    let (top, bottom) = range(&inside(json!({"Type": "Polygon", "Sides": 6}), "HIT"), |_, y| y);
    assert_near(top + bottom, 60.0, 1.5);
}

#[test]
fn a_fit_group_shares_the_size_that_an_obstacle_leaves() {
    let grouped = rules(json!({"FontSize": 14, "FitGroup": "rules"}));
    let project = with_sheet(card(&[grouped.clone(), obstacle(json!({"Condition": "{{Box}}"}))]), "Box\nno\nyes");
    assert_eq!(preview_of(&project, 1).elements[0].font_size, Some(size_pt(&[grouped, obstacle(json!({}))])));
}

#[test]
fn the_texts_of_a_list_that_keeps_clear_do_not_avoid_each_other() {
    let list = |distance: Value| json!({"Type": "List", "Source": "Swift, Deep, Old", "KeepClear": distance, "Children": [{"Type": "Text", "Source": "{{ListValue}}"}]});
    assert!(image(&[list(json!(3))]) == image(&[list(json!(""))]));
}

#[test]
fn the_cells_of_a_fan_do_not_move_each_other_s_texts() {
    // The box lies below the text of its own cell, but over that of the next.
    let fan = |distance: Value| {
        let corner = json!({"Anchor": "Bottom", "Width": 20, "Height": 18, "KeepClear": distance});
        let words = json!({"Type": "Text", "Source": "Draw two cards, then put one back", "FontSize": 6, "Height": 8});
        let cell = json!({"Width": 20, "Height": 26, "Background": "white", "Children": [words, corner]});
        json!({"Mode": "Fan", "Children": vec![cell; 5]})
    };
    assert!(image(&[fan(json!(0))]) == image(&[fan(json!(""))]));
}
