use super::*;

/// 12 pt capitals are 3 mm high.
fn ring(source: &str, more: Value) -> Value {
    with(json!({"Type": "Text", "Source": source, "Style": "Bold"}), more)
}

fn radius(x: f64, y: f64) -> f64 {
    (x - 30.0).hypot(y - 30.0)
}

#[test]
fn texts_along_the_top_and_the_bottom_fill_the_same_ring() {
    for (arc, side) in [(json!(20), -1.0), (json!(-20), 1.0), (json!("33.33%"), -1.0)] {
        let image = image(&[ring("THE HILL THIEF", json!({"Arc": arc}))]);
        let (inner, outer) = range(&image, radius);
        assert_near(inner, 18.5, 0.3);
        assert_near(outer, 21.5, 0.3);
        assert!(range(&image, |_, y| (y - 30.0) * side).0 > 5.0);
        let (left, right) = range(&image, |x, _| x);
        assert_near(left + right, 60.0, 1.0);
    }
}

#[test]
fn letters_along_the_bottom_stand_upright_and_read_from_the_left() {
    let image = image(&[ring("T :fire:", json!({"Arc": -20, "FontSize": 24}))]);
    let [left, top, right, bottom] = extent(&image, is_ink);
    assert!(right <= extent(&image, is_red)[0] && left < 30.0);
    let in_upper_half = ink(&image).iter().filter(|(_, y)| *y < top.midpoint(bottom)).count();
    assert!(in_upper_half * 5 > ink(&image).len() * 3, "a T has most of its ink at the top");
}

#[test]
fn a_text_shrinks_before_it_meets_itself_or_leaves_a_small_box() {
    let long = "THE LONG AND WINDING ROAD TO THE HARBOUR";
    assert_eq!(size_pt(&[ring(long, json!({"Arc": 25}))]), 12.0);
    assert!(size_pt(&[ring(long, json!({"Arc": 13}))]) < 12.0);
    assert_eq!(size_pt(&[ring(long, json!({"Arc": 13, "MinScaleX": 0.5}))]), 12.0);
    assert_eq!(codes(&preview(card(&[ring(long, json!({"Arc": 3}))])).warnings), ["TEXT_OVERFLOW"]);
    for arc in [40, -40] {
        let [left, top, right, bottom] =
            extent(&image(&[text("THE LONG AND WINDING ROAD", json!({"Arc": arc, "Height": 10}))]), is_ink);
        assert!(left >= 5.0 && top >= 5.0 && right <= 55.0 && bottom <= 15.0 && bottom - top > 6.0);
    }
}

#[test]
fn it_is_the_bent_letters_that_collide_or_leave_the_card() {
    let token = |children: &[Value]| preview(with(card(children), json!({"Shape": "Circle"}))).warnings;
    let around = ring("THE LONG AND WINDING ROAD HOME", json!({"Arc": 28}));
    let middle = ring("7", json!({"Align": "Center", "VAlign": "Middle", "FontSize": 60}));
    assert_eq!(codes(&token(&[around.clone(), ring("HOME", json!({"Arc": -28})), middle])), [""; 0]);
    assert_eq!(codes(&token(&[around, ring("AGAIN", json!({"Arc": 27, "Rotation": 50}))])), ["TEXT_OVERLAP"]);
    assert_eq!(codes(&token(&[ring("THE EDGE", json!({"Arc": 30}))])), ["TEXT_OVERFLOW"]);
}

#[test]
fn a_bent_text_shrinks_to_stop_short_of_an_element_that_keeps_clear() {
    let long = ring("THE LONG AND WINDING ROAD HOME", json!({"Arc": 20}));
    let stud = json!({"Type": "Circle", "X": 7, "Y": 27, "Width": 6, "FillColor": "red", "KeepClear": 1});
    assert!(range(&image(std::slice::from_ref(&long)), |_, y| y).1 > 30.0);
    assert!(range(&image(&[long, stud]), |x, y| (x - 10.0).hypot(y - 30.0)).0 > 3.5);
}

#[test_with::executable(pdftotext)]
#[test]
fn a_reader_of_the_pdf_finds_the_words_on_a_circle() {
    let above = ring("The long road home", json!({"Arc": 15, "SmallCaps": true}));
    let below = ring("First lantern", json!({"Arc": -15, "Color": "linear-gradient(red, blue)"}));
    assert_eq!(pdf_lines(card(&[above, below])), ["The long road home", "First lantern"]);
}

#[test]
fn a_text_just_below_the_top_of_a_round_piece_is_on_it() {
    for tenths in 10..30 {
        let near_top =
            json!({"Type": "Text", "Source": "10", "Anchor": "Top", "Y": f64::from(tenths) / 10.0, "FontSize": 6});
        shown(with(card(&[near_top]), json!({"Shape": "Circle"})));
    }
}
