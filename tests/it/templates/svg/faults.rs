use super::*;

#[test]
fn syntax_that_is_not_read_is_an_error_at_its_cell() {
    let inside = format!("{ART}{TITLE}");
    for (csv, cell) in [
        ("card_bbox,art\n,red.T{o=50%}", "B2"),
        ("card_bbox,art\n,red~t", "B2"),
        ("card_bbox,art\n,red~77", "B2"),
        ("card_bbox,art\n,@sprites[A4]", "B2"),
        ("card_bbox,art\n,@{wkmc://File:A.svg}", "B2"),
        ("card_bbox,art\n,[3*red].L{2x1}", "B2"),
        ("card_bbox,art\n,[red].L{s=hexgrid}", "B2"),
        ("card_bbox,title\n,<tspan rotate='5'>a</tspan>", "B2"),
        ("card_bbox,title\n,<tspan>a", "B2"),
        ("card_bbox,art[flil]\n,red", "B1"),
        ("card_bbox,title,{rear @page}\n,a,", "C1"),
        ("card_bbox,title,{rear @back}\n,a,[2..? 1]", "C2"),
        ("card_bbox,title\n{A4}.L{s=hexgrid},a", "A2"),
    ] {
        let fault = only(&stencil(&inside, csv));
        assert_eq!(
            (fault.code.as_str(), fault.is_error(), fault.place.cell.as_deref()),
            ("SYNTAX_UNSUPPORTED", true, Some(cell)),
            "{csv}"
        );
    }
    for value in ["rde", "url(#nothing)", "red;stroke:blue"] {
        let fault = only(&stencil(ART, &format!("card_bbox,art[fill]\n,{value}")));
        assert_eq!((fault.code.as_str(), fault.place.cell.as_deref()), ("VALUE_INVALID", Some("B2")));
    }
}

#[test]
fn a_missing_bounding_element_lists_the_ids() {
    let fault = only(&stencil(ART, "{{border}},art\n,red"));
    assert_eq!((fault.code.as_str(), fault.place.cell.as_deref()), ("TEMPLATE_UNKNOWN", Some("A1")));
    assert!(fault.hint.unwrap().contains("\"card_bbox\", \"art\""));
}

#[test]
fn a_missing_font_or_object_warns_once() {
    let text = r#"<text id="title" y="9" font-size="5" font-family="'No Such Grotesk'">Old</text>"#;
    assert_eq!(only(&stencil(text, "card_bbox,title\n,a\n,b")).code.as_str(), "FONT_MISSING");
    let generic = |family: &str| check(&stencil(&text.replace("'No Such Grotesk'", family), "card_bbox,title\n,a"));
    assert_eq!((codes(&generic("serif")), generic("sans-serif").len()), (vec!["FONT_MISSING"], 0));
    let missing = only(&stencil(ART, "card_bbox,art\n,bleu"));
    assert_eq!((missing.code.as_str(), missing.hint.as_deref()), ("IMAGE_MISSING", Some("Did you mean \"blue\"?")));
}

#[test]
fn a_drawing_that_leaves_the_project_or_never_ends_is_refused() {
    let doubling: String =
        (1..40).map(|n| format!(r##"<g id="g{n}"><use href="#g{0}"/><use href="#g{0}"/></g>"##, n - 1)).collect();
    for (inside, code) in [
        (r#"<image xlink:href="../outside.png" width="9" height="9"/>"#.to_owned(), "PATH_OUTSIDE_PROJECT"),
        (r##"<g id="a"><use href="#b"/></g><g id="b"><use xlink:href="#a"/></g>"##.into(), "REFERENCE_CYCLE"),
        (format!(r#"<rect id="g0" width="1" height="1"/>{doubling}"#), "LIMIT_EXCEEDED"),
        (format!("{}{}", "<g>".repeat(50_000), "</g>".repeat(50_000)), "IMAGE_INVALID"),
    ] {
        assert_eq!(only(&stencil(&inside, "card_bbox,_n\n,1")).code.as_str(), code);
    }
    assert_eq!(only(&stencil(ART, "card_bbox,art\n,[999999999999*red]")).code.as_str(), "LIMIT_EXCEEDED");
    for entities in [r#"<!ENTITY a "ha"><!ENTITY b "&a;&a;">"#, r#"<!ENTITY b SYSTEM "outside.txt">"#] {
        let svg = format!("<!DOCTYPE svg [{entities}]>{}", drawing("<text>&b;</text>"));
        assert_eq!(
            only(&support::project([("cards.svg", svg.as_str()), ("cards.csv", "card_bbox,_n\n,1")])).code.as_str(),
            "IMAGE_INVALID"
        );
    }
}

#[test]
fn a_column_that_cannot_be_drawn_says_so() {
    for (inside, header, code) in [
        (r#"<text y="9">a <tspan id="title">b</tspan></text>"#.to_owned(), "title", "SYNTAX_UNSUPPORTED"),
        (format!(r#"<g id="all">{ART}</g>"#), "all art", "SYNTAX_UNSUPPORTED"),
        (r#"<text id="title" y="9" style="display:none">a</text>"#.into(), "title", "TARGET_UNKNOWN"),
        (ART.into(), "art[display]", "VALUE_INVALID"),
    ] {
        assert_eq!(only(&stencil(&inside, &format!("card_bbox,{header}\n,red"))).code.as_str(), code, "{header}");
    }
    assert_eq!(color_at(&card(ART, "card_bbox,art[display]\n,FALSE"), 20., 20.), WHITE);
}

#[test]
fn a_drawing_that_is_not_utf_8_is_refused() {
    let latin_1: Vec<u8> = drawing(r#"<text y="9">Café</text>"#).chars().map(|letter| letter as u8).collect();
    let project = support::project([("cards.svg", &latin_1[..]), ("cards.csv", b"card_bbox,_n\n,1")]);
    assert_eq!(only(&project).hint.as_deref(), Some("Save it as UTF-8."));
}
