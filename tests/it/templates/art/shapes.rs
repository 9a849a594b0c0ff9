use super::*;

#[test_with::executable(pdftoppm)]
#[test]
fn a_path_is_fitted_to_its_box() {
    let wedge = "m100 100 h8 l-4 4 z";
    for (source, more, expected) in [
        (wedge, json!({"FillColor": "red"}), [4., 12., 36., 28.]),
        (wedge, json!({"FillColor": "red", "Fit": "Fill"}), [4., 4., 36., 36.]),
        ("M2 3h5v6H2z", json!({"FillColor": "red", "Fit": "None"}), [6., 7., 11., 13.]),
        ("M0 0a1 1 0 0 0 2 0z", json!({"Stroke": 2, "StrokeColor": "red"}), [4., 12., 36., 28.]),
        ("M0 5H9", json!({"Stroke": 2, "StrokeColor": "red"}), [5., 19., 35., 21.]),
    ] {
        let mut element = json!({"Type": "Path", "Source": source, "Margin": 4});
        element.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        png_and_pdf(&card(json!([element])), &[]).iter().for_each(|image| assert_covers(image, RED, expected));
    }
}

#[test_with::executable(pdftoppm)]
#[test]
fn dashes_and_gaps_have_their_lengths_on_every_kind_of_line() {
    let pen = json!({"Stroke": 1, "StrokeColor": "red"});
    for (mut element, more) in [
        (json!({"Type": "Line", "Align": "Top"}), &pen),
        (json!({"Type": "Rectangle"}), &pen),
        (json!({"Type": "Polygon", "Points": [[0, 0], [40, 0], [20, 30]]}), &pen),
        (json!({"Type": "Path", "Source": "M0 0.5H40", "Fit": "None"}), &pen),
        (json!({}), &json!({"Border": "1 red"})),
    ] {
        element.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        element["Dash"] = json!([3, 1]);
        for image in png_and_pdf(&card(json!([element])), &[]) {
            let row: Vec<bool> = (16..144).map(|x| is_red(image.get_pixel(x, 2).0)).collect();
            let runs: Vec<&[bool]> = row.chunk_by(|one, next| one == next).collect();
            assert!(runs.len() >= 16, "{element}");
            for run in &runs[1..runs.len() - 1] {
                assert!(run.len().abs_diff(if run[0] { 12 } else { 4 }) <= 1, "{element} {runs:?}");
            }
        }
    }
}

#[test]
fn the_fill_reaches_the_edge_between_dashes() {
    let image = painted(&card(json!([{"Type": "Rectangle", "FillColor": "red", "Stroke": 2, "Dash": [1, 9]}])), &[]);
    assert_eq!(color_at(&image, 6., 0.1), RED);
}

#[test_with::executable(pdftoppm)]
#[test]
fn the_sides_of_a_path_that_lie_on_the_cut_go_on_into_the_bleed() {
    for (stroke, in_bleed) in [(0, RED), (1, BLACK)] {
        let mut template = card(json!([{
            "Type": "Path", "Source": "M0 0H4V2L0 1Z", "Fit": "Fill", "Height": 20, "Bleed": true,
            "FillColor": "red", "Stroke": stroke
        }]));
        template["BleedMM"] = json!(3);
        assert_eq!(codes(&check(&deck(&template, &[]))), [""; 0]);
        let page = page(&pdf(&template, &[]), DPI);
        assert_eq!([(1., 1.), (1., 12.), (20., 1.), (45., 22.)].map(|(x, y)| color_at(&page, x, y)), [in_bleed; 4]);
        // On the card, its lower side still runs from 10 mm down to 20 mm.
        assert_eq!([(1., 14.), (23., 18.5), (23., 16.)].map(|(x, y)| color_at(&page, x, y)), [WHITE, WHITE, RED]);
    }
}

#[test]
fn a_pinned_shape_with_one_side_keeps_its_shape_round_a_picture() {
    let shapes = [
        (json!({"Type": "Circle"}), 1.0),
        (json!({"Type": "Polygon", "Sides": 6}), 2.0 / 3f64.sqrt()),
        (json!({"Type": "Path", "Source": "M0 0h4v2H0z"}), 0.5),
    ];
    let tall = RED_SQUARE.replace("0 0 9 9", "0 0 300 900");
    for (mut shape, height_per_width) in shapes {
        for (clips, fit) in [(true, "Cover"), (false, "Cover"), (false, "Contain")] {
            let more = json!({"X": 0, "Y": 0, "Width": 28, "Clip": clips, "Children": [{"Type": "Image", "Source": "tall", "Fit": fit}]});
            shape.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
            let project = deck(&json!({"SizeMM": [60, 100], "Children": [shape]}), &[("tall.svg", tall.as_bytes())]);
            let height = preview_of(&project, 1).elements[0].box_mm.height;
            assert!((height - 28.0 * height_per_width).abs() < 0.01, "{shape} is {height} mm high");
        }
    }
}
