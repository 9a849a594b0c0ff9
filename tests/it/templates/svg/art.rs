use super::*;

/// Where the red lies once a cell is placed in the box from 10, 10 to 50, 30.
fn red_of(cell: &str) -> [f64; 4] {
    extent(&card(ART, &format!("card_bbox,art\n,\"{cell}\"")), is_red)
}

#[test]
fn each_mode_scales_as_its_rule_says() {
    for (cell, expected) in [
        ("red", [20., 10., 40., 30.]),
        ("red~i", [20., 10., 40., 30.]),
        ("red~m", [10., 0., 50., 40.]),
        ("red~w", [10., 0., 50., 40.]),
        ("red~h", [20., 10., 40., 30.]),
        ("red~x", [10., 15., 50., 25.]),
        ("red~y", [25., 10., 35., 30.]),
        ("red~a", [10., 10., 50., 30.]),
        ("red~o", [25., 15., 35., 25.]),
    ] {
        assert_eq!(red_of(cell), expected, "{cell}");
    }
}

#[test]
fn anchors_lie_as_on_a_keypad() {
    let corners = [20., 15., 10.].into_iter().flat_map(|y| [10., 25., 40.].map(|x| (x, y)));
    for (key, (x, y)) in (1..).zip(corners) {
        assert_eq!(red_of(&format!("red~[50%]{key}")), [x, y, x + 10., y + 10.], "{key}");
    }
}

#[test]
fn a_border_changes_the_scale_and_not_the_anchor() {
    for (border, width, height) in [
        ("-2", 36., 16.),
        ("2", 44., 24.),
        ("-1 -5", 30., 18.),
        ("-1 -2 -3", 36., 16.),
        ("-1 -2 -3 -4", 34., 16.),
        ("50%", 20., 10.),
        ("%", 40., 20.),
        ("15x?", 15., 20.),
        ("25%x8", 10., 8.),
    ] {
        assert_eq!(red_of(&format!("red~[{border}]a7")), [10., 10., 10. + width, 10. + height], "{border}");
    }
}

#[test]
fn a_shift_comes_after_the_anchor_with_y_downwards() {
    assert_eq!(red_of("red~o7[2 -3]"), [12., 7., 22., 17.]);
    assert_eq!(red_of("red~o7[25% %]"), [20., 30., 30., 40.]);
}

#[test]
fn objects_are_clipped_turned_and_mirrored() {
    assert_eq!(red_of("red~m!"), [10., 10., 50., 30.]);
    assert_eq!(red_of("red~m[5 0]!"), [15., 10., 50., 30.]);
    assert_eq!(red_of("red~m![5 0]"), [15., 10., 55., 30.]);
    assert_eq!(red_of("half~o"), [20., 15., 30., 25.]);
    assert_eq!(red_of("half~o|"), [30., 15., 40., 25.]);
    assert_eq!(red_of("half~o^"), [25., 10., 35., 20.]);
    assert_eq!(red_of("half~o^-90"), [25., 20., 35., 30.]);
    assert_eq!(red_of("half~o||"), red_of("half~o"));
    assert_eq!(red_of("half^180"), [30., 10., 50., 30.]);
    let round = card(r#"<circle id="art" cx="30" cy="20" r="10"/>"#, "card_bbox,art\n,red~m!");
    assert_eq!((color_at(&round, 30., 11.), color_at(&round, 21., 11.)), (RED, WHITE));
}

#[test]
fn a_cell_lists_objects_and_an_array_is_fitted_as_one() {
    let both = card(ART, "card_bbox,art\n,red~o7 blue~o3");
    assert_eq!((extent(&both, is_red), extent(&both, is_blue)), ([10., 10., 20., 20.], [40., 20., 50., 30.]));
    // Five cells of 10 with four gaps of 7.5 are 80 wide, and so halved.
    let array = card(ART, "card_bbox,art\n,[blue 2*red - blue].L{5x1 g=7.5}~7");
    assert_eq!((extent(&array, is_red), extent(&array, is_blue)), ([18.75, 10., 32.5, 15.], [10., 10., 50., 15.]));
    assert_eq!(red_of("[4*red].L{2x2}"), [20., 10., 40., 30.]);
    assert_eq!(red_of("[8*red]~1"), [10., 25., 50., 30.]);
}

#[test]
fn an_object_is_an_id_a_file_or_an_object_of_a_file() {
    for cell in ["fire", "fire.svg", "@{art/fire.svg}", "@{cards.svg#crest}~o7 red"] {
        assert_eq!(red_of(cell), [20., 10., 40., 30.], "{cell}");
    }
    assert_eq!(red_of("wide"), [10., 10., 50., 30.]);
}

#[test]
fn the_target_is_hidden_even_by_a_blank_cell_unless_its_header_has_a_plus() {
    assert_eq!(color_at(&card(ART, "card_bbox,art,_n\n,,1"), 11., 11.), WHITE);
    let kept = card(ART, "card_bbox,art+\n,red");
    assert_eq!((color_at(&kept, 11., 11.), color_at(&kept, 30., 20.)), (LIME, RED));
}

#[test]
fn art_lies_just_above_its_target_and_takes_its_groups_opacity_but_not_its_own() {
    let inside = r#"<g opacity="0.5"><rect id="art" width="20" height="20" opacity="0.1"/></g><rect width="5" height="5" fill="blue"/>"#;
    let image = card(inside, "card_bbox,art\n,red");
    assert!(color_at(&image, 2., 2.) == BLUE && color_at(&image, 15., 15.)[1].abs_diff(128) <= 1);
}

#[test]
fn a_header_gives_a_default_object_or_a_default_fit() {
    let red = |csv| extent(&card(ART, csv), is_red);
    assert_eq!(red("card_bbox,art=red~o7,_n\n,,1"), [10., 10., 20., 20.]);
    assert_eq!(red("card_bbox,art=~o7\n,red"), [10., 10., 20., 20.]);
    assert_eq!(red("card_bbox,art=~o7\n,red~3"), [40., 20., 50., 30.]);
}
