use super::*;

const PIPS: &str = r#"<rect id="pip-1" width="10" height="10"/><rect id="pip-2" x="20" width="10" height="10"/>
    <rect id="a" x="40" y="30" width="10" height="10" style="fill:lime"/>"#;

#[test]
fn the_template_is_the_outermost_group_around_the_element_that_column_a_names() {
    for name in ["card_bbox", "Outline", "Edge", "{{card_bbox}}", "{{t=card_bbox}}"] {
        let image = card(ART, &format!("{name},_n\n,1"));
        assert_eq!(
            (image.dimensions(), color_at(&image, 1., 1.), color_at(&image, 11., 11.)),
            ((240, 160), WHITE, LIME),
            "{name}"
        );
    }
}

#[test]
fn a_header_names_one_element_several_or_all_with_a_prefix() {
    let red = |header: &str| extent(&card(PIPS, &format!("card_bbox,{header}\n,red")), is_red);
    assert_eq!(
        [red("pip-2"), red("pip-1 a"), red("pip-*")],
        [[20., 0., 30., 10.], [0., 0., 50., 40.], [0., 0., 30., 10.]]
    );
    let unknown = only(&stencil(PIPS, "card_bbox,pip-3\n,red"));
    assert_eq!(
        (unknown.code.as_str(), unknown.is_error(), unknown.place.cell.as_deref()),
        ("TARGET_UNKNOWN", false, Some("B1"))
    );
}

#[test]
fn a_style_column_sets_a_property_and_a_blank_keeps_the_templates() {
    let project = stencil(PIPS, "card_bbox,a[fill],[stroke],[stroke-width],_n\n,f00,#0000ff,4,1\n,,,,2");
    let (first, second) = (decode(&preview_of(&project, 1).png), decode(&preview_of(&project, 2).png));
    assert_eq!(
        [color_at(&first, 45., 35.), color_at(&first, 38.5, 35.), color_at(&second, 45., 35.)],
        [RED, BLUE, LIME]
    );
    let spanned = r#"<text id="title" y="20" font-size="20"><tspan style="fill:blue">Old</tspan></text>"#;
    assert!(!card(spanned, "card_bbox,title,[fill]\n,H,red").pixels().any(|pixel| is_blue(pixel.0)));
}

#[test]
fn underscore_and_dollar_columns_are_not_drawn_but_can_be_read() {
    assert!(
        card(TITLE, "card_bbox,_level,$suit,title\n,3,hearts,${_level} of ${suit}")
            == card(TITLE, "card_bbox,title\n,3 of hearts")
    );
}

#[test]
fn back_columns_fill_their_own_template_at_the_fronts_size() {
    let rendered = pngs(&stencil(TITLE, "card_bbox,title,{rear @back},crest\n,a,,red\n,b,0,red\n,c,-,\n,d,,red"));
    let items = manifest(&rendered);
    assert!(items[0]["back"] == items[3]["back"] && items[1]["back"].is_null() && items[2]["back"].is_null());
    let back = decode(&rendered.files[items[0]["back"].as_str().unwrap()]);
    assert_eq!((extent(&back, is_red), extent(&back, is_blue)), ([0., 0., 20., 20.], [0., 0., 60., 40.]));
}

#[test]
fn each_dataset_has_its_own_template_and_size() {
    let rendered = pngs(&stencil(TITLE, "{{card_bbox}},title\n,a\n{{rear}},crest\n2,red"));
    let items = manifest(&rendered);
    assert_eq!([&items[0]["sizeMM"], &items[1]["sizeMM"]].map(|size| size[0].as_f64().unwrap()), [60.0, 30.0]);
    assert_eq!(decode(&rendered.files[items[1]["front"].as_str().unwrap()]).dimensions(), (120, 80));
}

#[test]
fn a_root_may_name_the_drawing_and_add_its_own_keys() {
    let root = json!({"SvgFile": "cards.svg", "SheetFile": "cards.csv", "Output": "{{title}}", "SizeMM": [30, 20]})
        .to_string();
    let files =
        [("units.deck.json", root), ("cards.svg", drawing(TITLE)), ("cards.csv", "card_bbox,title\n,Imp".into())];
    let rendered = pngs(&support::project(files));
    assert_eq!(png_names(&rendered), ["units/Imp.png"]);
    assert_eq!(decode(&rendered.files["units/Imp.png"]).dimensions(), (120, 80));
}

#[test]
fn datasets_with_game_data_render_through_a_drawing_with_a_title() {
    let ranks = "*[ace 2 3 4 5 6 7 8 9 10 jack queen king]";
    for (csv, items, backs) in [
        ("card_bbox,$id,title\n,unit-01,Unit 01\n,unit-01@back,Unit back".to_owned(), 1, 1),
        ("card_bbox,$id,$type,$role,$tags,$suit,$rank,$strength,title\n,king-hearts,card,playing-card,royal scoring,hearts,king,13,King of Hearts".into(), 1, 0),
        ("card_bbox,$rank,$strength,title\n,*[ace 2 3 king],*[14 2 3 13],*[Ace 2 3 King]".into(), 4, 0),
        (format!("card_bbox,$type,$role,$rank,$suit\n,card,playing-card,{ranks},**[hearts diamonds clubs spades]"), 52, 0),
    ] {
        let rendered = support::render(&stencil(TITLE, &csv), &Options { dpi: Some(20.0), strict: true, ..options(&[OutputKind::Png]) }).unwrap();
        assert_eq!((rendered.outcome.stats.items, png_names(&rendered).len()), (items, items as usize + backs), "{csv}");
    }
    let backed = pngs(&stencil(TITLE, "card_bbox,$id,title\n,unit-01,Unit 01\n,unit-01@back,Unit back"));
    assert!(
        decode(&backed.files[manifest(&backed)[0]["back"].as_str().unwrap()])
            == card(TITLE, "card_bbox,title\n,Unit back")
    );
}

#[test]
fn the_dataset_of_the_manual_fills_the_example() {
    let page = include_str!("../../../../docs/svg-templates.md");
    let csv = page.split("```csv\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let mut files = folder("examples/apothecary");
    files.push(("cards.csv".into(), csv.into()));
    let rendered =
        support::render(&support::project(files), &Options { dpi: Some(20.0), strict: true, ..Options::default() })
            .unwrap();
    assert_eq!((rendered.outcome.stats.items, rendered.outcome.stats.copies), (4, 5));
}
