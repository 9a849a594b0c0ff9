//! A card has what a drawing shows its author, and only the faults of that.

use super::styles::{as_art, as_template, assert_color, page, shown, with_art};
use super::*;

const SQUARE: &str = r#"<rect id="ok" width="20" height="20" fill="red"/>"#;

/// Parts that begin at the page's corner, with the code that each gives there.
const FAULTY: [(&str, &str); 7] = [
    (
        r#"<flowRoot><flowRegion><rect width="9" height="9"/></flowRegion><flowPara>a</flowPara></flowRoot>"#,
        "ART_UNSUPPORTED",
    ),
    (r#"<foreignObject width="9" height="9">a</foreignObject>"#, "ART_UNSUPPORTED"),
    (r#"<rect width="9" height="9" fill="url(#mesh)"/><meshgradient id="mesh"/>"#, "ART_UNSUPPORTED"),
    (r#"<text y="9" font-family="Nope">a</text>"#, "FONT_MISSING"),
    ("<text y=\"9\">a\u{10FFFD}</text>", "GLYPH_MISSING"),
    (r#"<image width="9" height="9" href="gone.png"/>"#, "IMAGE_MISSING"),
    (r#"<image href="data:image/png;base64,AAAA"/>"#, "IMAGE_INVALID"),
];

fn using(source: &str, inside: &str) -> Project {
    with_art(json!({"SizeMM": [20, 20], "Children": [{"Type": "Image", "Source": source}]}), inside)
}

#[test]
fn a_fault_beside_the_page_counts_only_if_it_is_brought_onto_it() {
    for (part, code) in FAULTY {
        let moved =
            |x| format!(r#"{SQUARE}<g><g id="part" transform="translate({x} 0)"><circle r="0.5"/>{part}</g></g>"#);
        assert_eq!(color_at(&shown(&as_art(&moved(21))), 10.0, 10.0), RED, "{part}");
        let shift = r#"<filter id="f" x="-9" width="20"><feOffset dx="-21"/></filter>"#;
        for project in [
            as_art(&moved(17)),
            as_art(&format!(r##"{}<use href="#part" x="-21"/>"##, moved(21))),
            as_art(&format!(r#"{shift}<g filter="url(#f)">{}</g>"#, moved(21))),
            using("a.svg#part", &moved(21)),
        ] {
            assert_eq!(codes(&check(&project)), [code], "{part}");
        }
    }
}

#[test]
fn a_fault_in_another_object_or_in_a_clear_group_does_not_count() {
    for (part, _) in FAULTY {
        for project in [
            using("a.svg#ok", &format!("<g>{SQUARE}{part}</g>")),
            as_art(&format!(r#"{SQUARE}<g opacity="0">{part}</g>"#)),
        ] {
            assert_eq!(color_at(&shown(&project), 10.0, 10.0), RED, "{part}");
        }
    }
}

#[test]
fn a_fault_on_the_page_keeps_its_line_when_another_lies_beside_it() {
    let inside = "<foreignObject x='30' width='9' height='9'>a</foreignObject>\n<video/>";
    assert!(only(&as_art(inside)).message.ends_with("<video> on line 3."));
}

/// A yellow card with a text, beneath a drawing whose `OVERLAY` multiplies with magenta.
fn overlaid(inside: &str) -> Project {
    let text = json!({"Type": "Text", "Source": "Orc", "Color": "black"});
    let template =
        json!({"SizeMM": [20, 20], "Background": "yellow", "Children": [text, {"Type": "Image", "Source": "a"}]});
    let overlay = r#"<g style="mix-blend-mode:multiply"><rect width="20" height="20" fill="magenta"/></g>"#;
    let clip = r#"<clipPath id="c"><rect width="20" height="18"/></clipPath>"#;
    with_art(template, &(inside.replace("OVERLAY", overlay) + clip))
}

#[test]
fn an_overlay_in_a_frame_blends_with_the_card() {
    for inside in [
        r#"<g clip-path="url(#c)">OVERLAY</g>"#,
        r#"<g><g clip-path="url(#c)"><g clip-path="url(#c)"><rect width="1" height="1"/>OVERLAY</g></g></g>"#,
    ] {
        let image = shown(&overlaid(inside));
        assert_color(color_at(&image, 19.0, 17.0), [255, 0, 0], inside);
        assert_color(color_at(&image, 19.0, 19.0), [255, 255, 0], inside);
    }
}

#[test]
fn an_overlay_that_cannot_blend_with_a_text_hides_it() {
    for inside in [
        r#"<g style="isolation:isolate">OVERLAY</g>"#,
        r#"<g opacity="0.95">OVERLAY</g>"#,
        r#"<rect width="1" height="1"/><g clip-path="url(#c)">OVERLAY</g>"#,
    ] {
        assert_eq!(codes(&check(&overlaid(inside))), ["TEXT_HIDDEN"], "{inside}");
    }
}

#[test]
fn a_face_that_the_font_lacks_is_reported() {
    // Lato's regular face as a family of its own.
    let mut font = include_bytes!("../../../../assets/fonts/Lato-Regular.ttf").to_vec();
    for (old, new) in [(&b"Lato"[..], &b"Solo"[..]), (b"\0L\0a\0t\0o", b"\0S\0o\0l\0o")] {
        while let Some(at) = font.windows(old.len()).position(|window| window == old) {
            font[at..at + old.len()].copy_from_slice(new);
        }
    }
    let with = |style: &str| {
        let text = page(&format!(r#"<text y="9" style="{style}"><tspan>Orc</tspan></text>"#));
        let template = json!({"Children": [{"Type": "Image", "Source": "a"}]});
        deck(&template, &[("a.svg", text.as_bytes()), ("solo.ttf", &font)])
    };
    for (style, what) in [("font-weight:bold", "bold"), ("font-weight:600", "bold"), ("font-style:italic", "italic")] {
        let warning = only(&with(&format!("font-family:Solo;{style}")));
        assert_eq!(warning.code.as_str(), "ART_UNSUPPORTED");
        assert!(
            warning.message.contains(&format!("{what} letters that the font \"Solo\" lacks")),
            "{}",
            warning.message
        );
        assert!(check(&with(&format!("font-family:Lato;{style}"))).is_empty());
    }
    assert!(check(&with("font-family:Solo;font-weight:500")).is_empty());
}

#[test]
fn small_capitals_that_the_font_lacks_are_made_from_capitals() {
    let text = |style, words| format!(r#"<text y="9" font-size="5" style="{style}">{words}</text>"#);
    let by_hand = text("", r#"O<tspan font-size="3.5">RC</tspan> <tspan font-size="3.5">AX</tspan>"#);
    for style in ["font-variant:small-caps", "font-variant-caps:small-caps"] {
        for project in [as_art, as_template] {
            assert!(shown(&project(&text(style, "Orc ax"))) == shown(&project(&by_hand)), "{style}");
        }
    }
    let title = TITLE.replace("<text", r#"<text font-variant="small-caps""#);
    assert_eq!(codes(&check(&stencil(&title, "card_bbox,title\n1,Orc\n"))), ["ART_UNSUPPORTED"]);
}

#[test]
fn a_join_of_arcs_is_passed_over() {
    let path = |style| as_art(&format!(r#"<path d="M4 4H16V16Z" stroke="red" stroke-width="3" style="{style}"/>"#));
    assert!(shown(&path("stroke-linejoin:arcs")) == shown(&path("stroke-linejoin:miter")));
}

#[test]
fn current_color_can_be_mixed() {
    let square =
        |more| format!(r#"<rect width="20" height="20" style="fill:color-mix(in srgb,currentColor 25%,red);{more}"/>"#);
    for (inside, expected) in [
        (format!(r#"<g color="blue">{}</g>"#, square("")), [191, 0, 64]),
        (square("color:lime"), [191, 64, 0]),
        (square(""), [191, 0, 0]),
    ] {
        assert_color(color_at(&shown(&as_art(&inside)), 10.0, 10.0), expected, &inside);
    }
    let text = json!({"Type": "Text", "Source": ":a:", "Color": "blue", "FontSize": 20});
    let image = shown(&with_art(json!({"SizeMM": [20, 20], "Children": [text]}), &square("")));
    assert!(image.pixels().any(|pixel| pixel.0 == [191, 0, 64, 255]));
}

#[test]
fn an_animation_that_brings_a_shape_into_view_is_reported() {
    for (name, from, to) in
        [("opacity", "0", "1"), ("display", "none", "inline"), ("visibility", "hidden", "visible"), ("x", "30", "0")]
    {
        let shape = |begin| {
            as_art(&format!(
                r#"<rect width="9" height="9" {name}="{from}">
                <animate attributeName="{name}" to="{to}" begin="{begin}" dur="1s" fill="freeze"/></rect>"#
            ))
        };
        assert!(only(&shape("0s")).message.contains("an animation"), "{name}");
        assert!(check(&shape("click")).is_empty(), "{name}");
    }
}

#[test]
fn a_drawing_in_a_component_that_is_an_icon_takes_the_colour_of_the_text() {
    let pip = json!({"Children": [{"Type": "Image", "Source": "a"}]});
    let text = json!({"Type": "Text", "Source": ":pip:", "Color": "blue", "FontSize": 20});
    let template = json!({"SizeMM": [20, 20], "Components": {"pip": pip}, "Children": [text]});
    let image = shown(&with_art(template, r#"<rect width="20" height="20" fill="currentColor"/>"#));
    assert!(image.pixels().any(|pixel| pixel.0 == BLUE));
}
