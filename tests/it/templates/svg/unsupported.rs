//! What cannot be drawn is reported with its place, and what cannot show is not.

use super::styles::{as_art, as_template, page};
use super::*;

const MESH: &str =
    r#"<meshgradient id="m"><meshrow><meshpatch><stop path="l 9,0"/></meshpatch></meshrow></meshgradient>"#;
const HTML: &str = r#"<div xmlns="http://www.w3.org/1999/xhtml" style="background:conic-gradient(red,blue)"/>"#;

/// `BOX` is a size, and `MESH` and `HTML` are the constants.
fn spelt(inside: &str) -> String {
    inside.replace("BOX", r#"width="9" height="9""#).replace("MESH", MESH).replace("HTML", HTML)
}

#[test]
fn what_cannot_be_drawn_is_named_with_its_id_and_line() {
    for (inside, what) in [
        (r#"<defs>MESH</defs><rect id="it" BOX style="fill:url(#m)"/>"#, "a mesh gradient"),
        (r#"<hatch id="h"/><g stroke="url(#h)"><rect id="it" BOX/></g>"#, "a hatch"),
        (r#"<foreignObject id="it" BOX>HTML</foreignObject>"#, "a piece of a web page"),
        (
            r#"<switch><foreignObject id="it" BOX>HTML</foreignObject><text>Lab…</text></switch>"#,
            "a piece of a web page",
        ),
        (r#"<mask id="k"><video id="it"/></mask><rect BOX mask="url(#k)"/>"#, "<video>"),
        (r#"<rect BOX><animate id="it" attributeName="x" to="9"/></rect>"#, "an animation"),
        (r#"<use id="it" href="other.svg#orc"/>"#, "other.svg#orc"),
        (r#"<g id="it" style="backdrop-filter:blur(2px)"><rect BOX/></g>"#, "backdrop-filter"),
        (r#"<rect id="it" BOX style="clip-path:circle(40%)"/>"#, "circle(40%)"),
        (r#"<rect id="it" BOX style="mix-blend-mode:plus-darker"/>"#, "plus-darker"),
        (r#"<rect id="it" BOX fill="contrast-color(red)"/>"#, "contrast-color"),
        (r#"<rect id="it" BOX stroke="red" stroke-width="calc(1px + 2%)"/>"#, "calc"),
        (r#"<style>.a{text-shadow:1px 1px red}</style><text id="it" class="a" y="9">Orc</text>"#, "text-shadow"),
        (r#"<text id="it" y="9" style="inline-size:9">Orc of war</text>"#, "inline-size"),
        (r#"<style id="it">rect:nth-child(2){fill:red}</style><rect BOX/>"#, "nth-child"),
        (
            r#"<filter id="f"><feBlend id="it" in2="BackgroundImage"/></filter><rect BOX filter="url(#f)"/>"#,
            "BackgroundImage",
        ),
    ] {
        for project in [as_art(&spelt(inside)), as_template(&spelt(inside))] {
            let warning = only(&project);
            assert_eq!(warning.code.as_str(), "ART_UNSUPPORTED", "{inside}");
            let message = &warning.message;
            assert!(message.starts_with("a.svg has ") && message.contains(what), "{message}");
            assert!(message.ends_with("\"it\" on line 2."), "{message}");
        }
    }
}

#[test]
fn an_element_with_no_id_is_named_by_its_line() {
    let inside = spelt("\n\n<foreignObject BOX>HTML</foreignObject>");
    for project in [as_art(&inside), as_template(&inside)] {
        let message = only(&project).message;
        assert!(message.ends_with("<foreignObject> on line 4."), "{message}");
    }
}

#[test]
fn flowed_text_is_reported_where_it_is_not_drawn_as_written() {
    let flowed = |words| {
        spelt(&format!(
            r#"<flowRoot font-size="3"><flowRegion><rect BOX/></flowRegion><flowPara>{words}</flowPara></flowRoot>"#
        ))
    };
    assert_eq!(codes(&check(&as_art(&flowed("<flowSpan>Orc</flowSpan>")))), ["ART_UNSUPPORTED"]);
    assert_eq!(codes(&check(&as_template(&flowed(r#"A <flowSpan fill="red">b</flowSpan>"#)))), ["ART_UNSUPPORTED"]);
    assert!(check(&as_template(&flowed("Orc"))).is_empty());
    assert!(check(&as_art(&flowed(""))).is_empty());
}

#[test]
fn a_hairline_around_a_pattern_is_reported() {
    let inside = r#"<pattern id="p" width="1" height="1"><rect BOX/></pattern>
        <rect id="it" BOX fill="url(#p)" stroke="red" vector-effect="non-scaling-stroke"/>"#;
    assert!(only(&as_art(&spelt(inside))).message.contains("\"it\""));
}

#[test]
fn what_cannot_show_is_passed_over() {
    for inside in [
        r#"<defs>MESH<foreignObject BOX>HTML</foreignObject><rect BOX fill="url(#m)"/></defs>"#,
        r#"MESH<g style="display:none"><rect BOX fill="url(#m)"/></g><rect BOX opacity="0" fill="url(#m)"/>"#,
        r#"MESH<g visibility="hidden"><rect BOX fill="url(#m)"/></g><g fill="url(#m)"><rect BOX fill="red"/></g>"#,
        r#"<metadata><x/></metadata><e:view xmlns:e="urn:editor"><video/></e:view><script>run()</script>"#,
        r#"<rect BOX data-name="a" style="font-variant-caps:all-small-caps;-inkscape-font-specification:'A, B';cursor:move"/>"#,
        r#"<rect BOX stroke-linejoin="arcs" style="transform-box:fill-box;enable-background:new"/>"#,
        r#"<style>rect:hover{fill:red}.unused{backdrop-filter:blur(2px)}</style><rect BOX/>"#,
        r#"<switch><foreignObject requiredExtensions="urn:editor" BOX>HTML</foreignObject><g/></switch>"#,
        r#"<text style="inline-size:9;white-space:pre;line-height:1.2" font-size="3"><tspan x="1" y="5">Orc</tspan></text>"#,
    ] {
        for project in [as_art(&spelt(inside)), as_template(&spelt(inside))] {
            let all = check(&project);
            assert!(all.is_empty(), "{inside}: {all}");
        }
    }
}

#[test]
fn only_the_object_that_is_used_counts() {
    let text = page(&spelt(r#"MESH<rect id="good" BOX/><g id="bad"><rect BOX fill="url(#m)"/></g>"#));
    let using = |source| {
        let template = json!({"SizeMM": [20, 20], "Children": [{"Type": "Image", "Source": source}]});
        check(&deck(&template, &[("a.svg", text.as_bytes())]))
    };
    assert!(using("a.svg#good").is_empty());
    assert_eq!(codes(&using("a.svg#bad")), ["ART_UNSUPPORTED"]);

    let placeholder =
        spelt(r#"<defs>MESH<rect id="bad" BOX fill="url(#m)"/></defs><rect id="art" BOX fill="url(#m)"/>"#);
    assert!(check(&stencil(&placeholder, "card_bbox,art\n1,red\n")).is_empty());
    assert_eq!(codes(&check(&stencil(&placeholder, "card_bbox,art\n1,bad\n"))), ["ART_UNSUPPORTED"]);
}
