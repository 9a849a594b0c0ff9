//! Hex grids, rings, fans and tracks, and the alignment of any element's children.

use super::*;

const ROOT_3: f64 = 1.732_050_807_568_877_2;

fn with(mut element: Value, more: Value) -> Value {
    element.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    element
}

fn red() -> Value {
    json!({"Type": "Rectangle", "FillColor": "red"})
}

fn list(size: [f64; 2], keys: Value, children: Value) -> Value {
    json!({"SizeMM": size, "Children": [with(json!({"Type": "List", "Children": children}), keys)]})
}

/// The middle and the size of each rectangle.
fn cells(template: Value) -> Vec<[f64; 4]> {
    let preview = preview(template);
    assert!(preview.warnings.is_empty(), "{}", preview.warnings);
    let boxes = preview.elements.iter().filter(|element| element.kind == "Rectangle").map(|element| element.box_mm);
    boxes.map(|it| [it.x + it.width / 2.0, it.y + it.height / 2.0, it.width, it.height]).collect()
}

#[track_caller]
fn assert_near(actual: &[[f64; 4]], expected: &[[f64; 4]]) {
    let is_near = actual.iter().flatten().zip(expected.iter().flatten()).all(|(one, other)| (one - other).abs() < 0.01);
    assert!(is_near && actual.len() == expected.len(), "{actual:?}\nis not\n{expected:?}");
}

/// Checks what `reference` gives in each cell: a rectangle is drawn only where it is the list's own entry.
#[track_caller]
fn assert_reads(keys: Value, reference: &str, expected: &str) {
    let matching = with(red(), json!({"Condition": format!("'{reference}' = '{{{{ListValue}}}}'")}));
    let keys = with(keys, json!({"Mode": "HexGrid", "Source": expected}));
    assert_eq!(cells(list([60.0, 60.0], keys, json!([matching]))).len(), expected.split(',').count(), "{reference}");
}

#[test]
fn hexes_tile_a_rectangle_that_fits_its_box() {
    let tall = 20.0 / ROOT_3;
    let pointed = list([25.0, 1.75 * tall], json!({"Mode": "HexGrid", "Count": 4}), json!([red()]));
    let rows = [[5.0, 0.5], [15.0, 0.5], [10.0, 1.25], [20.0, 1.25]];
    assert_near(&cells(pointed), &rows.map(|[x, y]| [x, y * tall, 10.0, tall]));

    let flat = list([1.75 * tall, 25.0], json!({"Mode": "HexGrid", "Count": 4, "HexTop": "Flat"}), json!([red()]));
    let columns = [[0.5, 5.0], [1.25, 10.0], [0.5, 15.0], [1.25, 20.0]];
    assert_near(&cells(flat), &columns.map(|[x, y]| [x * tall, y, tall, 10.0]));
}

#[test]
fn the_six_neighbours_of_a_sized_hex_lie_its_size_and_the_spacing_away() {
    for (top, side) in [("Pointed", "Width"), ("Flat", "Height")] {
        let keys = json!({"Mode": "HexGrid", "Rings": 1, "HexTop": top, "Spacing": 2});
        let all = cells(list([60.0, 60.0], keys, json!([with(red(), json!({side: 10}))])));
        let distances: Vec<f64> = all.iter().map(|[x, y, ..]| ((x - 30.0).hypot(y - 30.0) * 100.0).round()).collect();
        assert_eq!(distances, [1200.0, 1200.0, 1200.0, 0.0, 1200.0, 1200.0, 1200.0]);
    }
}

#[test]
fn each_hex_reads_its_coordinates() {
    assert_reads(json!({"Columns": 2}), "{{HexName}}", "A1,B1,A2,B2,A3");
    assert_reads(json!({"Columns": 2}), "{{HexColumn}}/{{hexrow}}", "0/0,1/0,0/1,1/1,0/2");
    assert_reads(json!({"Columns": 2}), "{{HexQ}}/{{HexR}}", "0/0,1/0,0/1,1/1,-1/2");
    assert_reads(json!({"Columns": 3, "HexTop": "Flat"}), "{{HexQ}}/{{HexR}}", "0/0,1/0,2/-1,0/1");
    assert_reads(json!({"Rings": 1}), "{{HexQ}}/{{HexR}}", "0/-1,1/-1,-1/0,0/0,1/0,-1/1,0/1");
    assert_reads(json!({"Rings": 1}), "{{HexRing}}{{HexName}}", "1A1,1B1,1A2,0B2,1C2,1A3,1B3");
    assert_reads(json!({"Rings": 1, "HexTop": "Flat"}), "{{HexName}}", "A1,A2,B1,B2,B3,C1,C2");
}

#[test]
fn a_group_and_a_list_look_their_hexes_up_alike() {
    let hex = json!({"Type": "Polygon", "Sides": 6, "FillColor": "{{{Map:At={{HexName}}:Fill=grey}}}"});
    let board = |child: Value| {
        let template = json!({"Lookups": [{"Name": "Map", "SheetFile": "map.csv"}], "Children": [child]});
        deck(&template, &[("map.csv", b"At,Fill\nB1,red\nA2,blue")])
    };
    let colored = ["grey", "red", "blue"].map(|color| with(hex.clone(), json!({"FillColor": color})));
    let expected = board(json!({"Mode": "HexGrid", "Children": colored}));
    assert_same_cards(&board(json!({"Mode": "HexGrid", "Children": [hex, hex, hex]})), &expected);
    let listed = json!({"Type": "List", "Mode": "HexGrid", "Count": 3, "Children": [hex]});
    assert_same_cards(&board(listed.clone()), &expected);
    assert_same_cards(&board(with(listed, json!({"ListGroupChildren": false}))), &expected);
}

#[test]
fn a_blank_entry_or_a_hidden_repeat_leaves_a_hole_in_a_board() {
    let board = |source: &str| {
        let child = with(red(), json!({"Condition": "{{ListValue}} != sea"}));
        cells(list([60.0, 60.0], json!({"Mode": "HexGrid", "Source": source}), json!([child])))
    };
    let full = board("a,b,c,d");
    assert_near(&board("a,,sea,d,"), &[full[0], full[3]]);
}

#[test]
fn a_hexagon_that_is_too_small_or_too_large_is_refused() {
    let fault = |keys| only(&deck(&list([60.0, 60.0], with(keys, json!({"Mode": "HexGrid"})), json!([red()])), &[]));
    let small = fault(json!({"Rings": 1, "Count": 8}));
    assert_eq!((small.code.as_str(), small.place.pointer.as_deref()), ("VALUE_INVALID", Some("/Children/0/Rings")));
    for keys in [json!({"Rings": 1e30}), json!({"Rings": 500, "Count": 1}), json!({"Count": 1e18})] {
        assert_eq!(fault(keys).code.as_str(), "LIMIT_EXCEEDED");
    }
}

#[test]
fn the_last_label_of_a_large_board_is_still_checked() {
    let hex = json!({"Type": "Polygon", "Sides": 6, "FillColor": "tan", "Stroke": 0.2});
    let label = json!({"Type": "Text", "Source": "{{HexName}}", "FontSize": 6});
    let mut board = list([505.0, 350.0], json!({"Mode": "HexGrid", "Columns": 50, "Count": 2000}), json!([hex, label]));
    assert!(check(&deck(&board, &[])).is_empty());
    let patch = with(red(), json!({"Anchor": "BottomRight", "Width": 9, "Height": 9}));
    board["Children"].as_array_mut().unwrap().push(patch);
    let hidden = only(&deck(&board, &[]));
    assert!(hidden.code.as_str() == "TEXT_HIDDEN" && hidden.message.contains("AX40"), "{hidden}");
}

#[test]
fn a_ring_starts_at_the_top_and_stays_in_its_box() {
    let square = with(red(), json!({"Width": 10, "Height": 10}));
    let ring = |keys| cells(list([70.0, 50.0], with(keys, json!({"Mode": "Ring"})), json!([square])));
    let [top, right, bottom, left] =
        [[35.0, 5.0], [55.0, 25.0], [35.0, 45.0], [15.0, 25.0]].map(|[x, y]| [x, y, 10.0, 10.0]);
    assert_near(&ring(json!({"Count": 4})), &[top, right, bottom, left]);
    assert_near(&ring(json!({"Count": 4, "Clockwise": false, "StartAngle": 90})), &[right, top, left, bottom]);
    assert_near(&ring(json!({"Count": 3, "StartAngle": -90, "Sweep": 180})), &[left, top, right]);
}

#[test]
fn a_track_has_a_cell_in_each_corner_and_closes_for_any_count() {
    let track = |keys| cells(list([40.0, 30.0], with(keys, json!({"Mode": "Track"})), json!([red()])));
    let edge = (0..7).map(|x| [x, 0]).chain((0..5).map(|y| [7, y]));
    let edge: Vec<[i32; 2]> = edge.clone().chain(edge.map(|[x, y]| [7 - x, 5 - y])).collect();
    let expected: Vec<_> =
        edge.iter().map(|&[x, y]| [f64::from(x) * 5.0 + 2.5, f64::from(y) * 5.0 + 2.5, 5.0, 5.0]).collect();
    assert_near(&track(json!({"Count": 24})), &expected);
    let backwards = track(json!({"Count": 24, "StartCorner": "BottomRight", "Clockwise": false}));
    assert_near(&backwards[..2], &[expected[12], expected[11]]);

    for count in 7..40 {
        let all = track(json!({"Count": count}));
        let [_, _, width, height] = all[0];
        let band = 40.0 * 30.0 - (40.0 - 2.0 * width) * (30.0 - 2.0 * height);
        let covered: f64 = all.iter().map(|[.., width, height]| width * height).sum();
        assert!(all.len() == count && (covered - band).abs() < 0.01, "{count}: {all:?}");
    }
}

#[test]
fn facing_turns_the_top_of_each_cell() {
    let cell = json!([{"Type": "Rectangle", "FillColor": "blue"}, with(red(), json!({"Y": 0, "Height": "40%"}))]);
    for (mode, count) in [("Ring", 4), ("Track", 16)] {
        for (facing, outer, inner) in [("Outward", RED, BLUE), ("Inward", BLUE, RED)] {
            let keys = json!({"Mode": mode, "Count": count, "Facing": facing});
            let image = decode(&preview(list([40.0, 40.0], keys, cell.clone())).png);
            let across = |depth: f64| [[20.0, depth], [40.0 - depth, 20.0], [20.0, 40.0 - depth], [depth, 20.0]];
            let deep = if mode == "Ring" { 11.0 } else { 7.0 };
            assert_eq!(across(1.0).map(|[x, y]| color_at(&image, x, y)), [outer; 4], "{mode} {facing}");
            assert_eq!(across(deep).map(|[x, y]| color_at(&image, x, y)), [inner; 4], "{mode} {facing}");
        }
    }
}

#[test]
fn a_fan_fits_its_box_and_may_cover_its_own_texts() {
    let card = json!([red(), {"Type": "Text", "Source": "Card number {{ListValue}}", "FontSize": 7}]);
    let mut template = list([70.0, 70.0], json!({"Mode": "Fan", "Count": 5}), card);
    template["Padding"] = json!(5);
    let fan = preview(template);
    assert!(fan.warnings.is_empty(), "{}", fan.warnings);
    let [left, top, right, bottom] = extent(&decode(&fan.png), is_red);
    assert!((left - 5.0).abs() <= 0.5 && (right - 65.0).abs() <= 0.5 && (top + bottom - 70.0).abs() <= 0.75);

    let sized = with(red(), json!({"Width": 10, "Height": 20}));
    let row = list([40.0, 20.0], json!({"Mode": "Fan", "Count": 3, "Sweep": 0, "Spacing": 4}), json!([sized]));
    assert_near(&cells(row), &[16.0, 20.0, 24.0].map(|x| [x, 10.0, 10.0, 20.0]));
}

#[test]
fn sized_cells_that_do_not_fit_are_scaled_down_and_then_warned_of() {
    let sized = with(red(), json!({"Width": 10}));
    for (mode, count) in [("HexGrid", 25), ("Track", 16)] {
        let board = |count| list([40.0, 40.0], json!({"Mode": mode, "Count": count, "Margin": 2}), json!([sized]));
        let scaled = preview(board(count));
        let [left, _, right, _] = extent(&decode(&scaled.png), is_red);
        assert!(scaled.warnings.is_empty() && (left - 2.0).abs() < 0.3 && (right - 38.0).abs() < 0.3, "{mode}");
        assert!(codes(&check(&deck(&board(200), &[]))).contains(&"LIST_OVERFLOW"), "{mode}");
    }
}

#[test]
fn no_count_or_box_upsets_a_figure() {
    for mode in ["HexGrid", "Ring", "Fan", "Track"] {
        for count in 0..7 {
            for keys in [json!({}), json!({"Width": 0}), json!({"Spacing": 500}), json!({"AutoWeight": true})] {
                let keys = with(keys, json!({"Mode": mode, "Count": count}));
                let elements = preview(list([30.0, 20.0], keys, json!([red()]))).elements;
                let sides = elements.iter().flat_map(|element| <[f64; 4]>::from(element.box_mm));
                assert!(elements.len() == count + 1 && sides.into_iter().all(f64::is_finite), "{mode} {count}");
            }
        }
    }
}

#[test]
fn a_key_of_another_mode_is_reported_as_unused() {
    for (mode, key, value) in [
        ("Ring", "Rings", json!(2)),
        ("Grid", "HexTop", json!("Flat")),
        ("Fan", "Facing", json!("Inward")),
        ("Track", "Sweep", json!(90)),
        ("Track", "Align", json!("Right")),
        ("Ring", "Columns", json!(2)),
        ("Ring", "StartCorner", json!("TopRight")),
    ] {
        let plain = json!({"Mode": mode, "Count": 5});
        let [plain, idle] = [plain.clone(), with(plain, json!({key: value}))]
            .map(|keys| preview(list([30.0, 20.0], keys, json!([red()]))));
        assert_eq!(codes(&idle.warnings), ["KEY_UNUSED"], "{mode} {key}");
        assert!(plain.png == idle.png);
    }
}

#[test]
fn shapes_and_images_align_their_children() {
    let child = with(red(), json!({"Width": 10, "Height": 4}));
    let place = |parent| cells(json!({"SizeMM": [30, 20], "Children": [with(parent, json!({"Children": [child]}))]}));
    let at_end = json!({"Align": "Right", "VAlign": "Bottom"});
    for parent in
        [json!({"Type": "Circle"}), json!({"Type": "Polygon", "Sides": 5}), json!({"Type": "Image", "Source": "fire"})]
    {
        assert_near(&place(with(parent, at_end.clone())), &[[25.0, 18.0, 10.0, 4.0]]);
    }
    // These mean something else by the keys.
    let reader =
        json!({"Type": "Circle", "Align": "Justify", "Pattern": {"Source": "[[Align]]", "Regex": "J"}, "Opacity": "1"});
    let reader = with(reader, json!({"Condition": "[[PatternMatch]]"}));
    let cased = json!({"Type": "Circle", "Align": "Right", "Cases": [{"Condition": "0", "Type": "Text"}]});
    let image = json!({"Type": "Image", "Source": "fire", "Align": "Right"});
    for parent in [with(json!({"Type": "Text", "Source": "A"}), at_end), image, reader, cased] {
        assert_near(&place(parent), &[[5.0, 2.0, 10.0, 4.0]]);
    }
}
