//! The style properties that are drawn, and those that cannot change a picture. Any other is reported.

/// The values of a property that are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Grammar {
    Any,
    Color,
    Families,
    Filter,
    /// One of these words, or a length.
    Length(&'static str),
    Lengths,
    Link,
    /// One of these words, or a number or a percentage.
    Number(&'static str),
    Origin,
    Paint,
    PaintOrder,
    Transform,
    Word(&'static str),
    /// Any number of these.
    Words(&'static str),
    /// The property is not drawn, but these words leave the picture as it is.
    Only(&'static str),
}

/// What a property acts on.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The element and all in it, as one.
    Whole,
    /// Stops and the steps of filters.
    Parts,
    Shapes,
    Fills,
    Strokes,
    Letters,
}

#[derive(Clone, Copy)]
pub struct Property {
    pub grammar: Grammar,
    pub reach: Reach,
    /// What `initial` stands for, where that differs from leaving the property out.
    pub initial: Option<&'static str>,
}

const BLENDS: &str = "normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light \
    difference exclusion hue saturation color luminosity";
const BASELINES: &str = "auto baseline alphabetic ideographic hanging mathematical central middle before-edge \
    after-edge text-before-edge text-after-edge use-script no-change reset-size";
const SIZES: &str = "xx-small x-small small medium large x-large xx-large smaller larger";
const WIDTHS: &str = "normal narrower wider ultra-condensed extra-condensed condensed semi-condensed semi-expanded \
    expanded extra-expanded ultra-expanded";

/// More of a web page's properties, and those of one program.
#[rustfmt::skip]
const IDLE_STARTS: [&str; 21] = [
    "margin", "padding", "border", "flex", "grid", "align-", "justify-", "min-", "max-", "overflow-", "scroll",
    "transition", "-inkscape-", "-moz-", "-ms-", "-o-", "-webkit-transition", "-webkit-tap-", "-webkit-user-",
    "-webkit-font-", "-webkit-print-",
];

/// What leaves the picture as it is, in a property that is not known by name.
const NEUTRAL: &str = "none normal auto 0 0px";

/// Nothing for a property that cannot change a picture.
pub fn named(name: &str) -> Option<Property> {
    listed(name).or_else(|| {
        let reach = match name {
            _ if is_idle(name) => return None,
            _ if is_about_letters(name) => Reach::Letters,
            _ if name.starts_with("stroke-") => Reach::Strokes,
            _ => Reach::Whole,
        };
        Some(Property { grammar: Grammar::Only(NEUTRAL), reach, initial: None })
    })
}

/// Whether usvg takes a declaration with this name.
pub fn is_drawn(name: &str) -> bool {
    matches!(name, "font" | "marker") || listed(name).is_some_and(|one| !matches!(one.grammar, Grammar::Only(_)))
}

fn listed(name: &str) -> Option<Property> {
    use {Grammar::*, Reach::*};
    let (grammar, reach, initial) = match name {
        "fill" => (Paint, Fills, "black"),
        "fill-opacity" => (Number(""), Fills, "1"),
        "fill-rule" => (Word("nonzero evenodd"), Fills, "nonzero"),
        "stroke" => (Paint, Strokes, "none"),
        "stroke-width" => (Length(""), Strokes, "1"),
        "stroke-opacity" => (Number(""), Strokes, "1"),
        "stroke-linecap" => (Word("butt round square"), Strokes, "butt"),
        "stroke-linejoin" => (Word("miter miter-clip round bevel"), Strokes, "miter"),
        "stroke-miterlimit" => (Number(""), Strokes, "4"),
        "stroke-dasharray" => (Lengths, Strokes, "none"),
        "stroke-dashoffset" => (Length(""), Strokes, "0"),
        "vector-effect" => (Word("none non-scaling-stroke"), Strokes, ""),
        "-inkscape-stroke" => (Word("none hairline"), Strokes, ""),
        "color" => (Color, Shapes, "black"),
        "paint-order" => (PaintOrder, Shapes, "normal"),
        "marker-start" | "marker-mid" | "marker-end" => (Link, Shapes, "none"),
        "clip-rule" => (Word("nonzero evenodd"), Shapes, "nonzero"),
        "visibility" => (Word("visible hidden collapse"), Shapes, "visible"),
        "shape-rendering" => (Word("auto optimizeSpeed crispEdges geometricPrecision"), Shapes, "auto"),
        "image-rendering" => {
            (Word("auto optimizeQuality optimizeSpeed smooth high-quality crisp-edges pixelated"), Shapes, "auto")
        }

        "display" => (Any, Whole, ""),
        "opacity" => (Number(""), Whole, ""),
        "overflow" => (Word("visible hidden scroll auto"), Whole, ""),
        "clip-path" | "mask" => (Link, Whole, ""),
        "mask-type" => (Word("luminance alpha"), Whole, ""),
        "filter" => (Filter, Whole, ""),
        "mix-blend-mode" => (Word(BLENDS), Whole, ""),
        "isolation" => (Word("auto isolate"), Whole, ""),
        "transform" => (Transform, Whole, ""),
        "transform-origin" => (Origin, Whole, ""),
        "transform-box" => (Only("view-box"), Whole, ""),
        "background-color" => (Color, Whole, ""),
        _ if is_geometry(name) => (Length(""), Whole, ""),

        "stop-color" | "flood-color" | "lighting-color" => (Color, Parts, ""),
        "stop-opacity" | "flood-opacity" => (Number(""), Parts, ""),
        "color-interpolation" | "color-interpolation-filters" => (Word("auto sRGB linearRGB"), Parts, ""),

        "font-family" => (Families, Letters, ""),
        "font-size" => (Length(SIZES), Letters, "medium"),
        "font-style" => (Word("normal italic oblique"), Letters, "normal"),
        "font-weight" => (Number("normal bold bolder lighter"), Letters, "normal"),
        "font-stretch" => (Word(WIDTHS), Letters, "normal"),
        "font-variant" => (Word("normal small-caps"), Letters, "normal"),
        "font-kerning" => (Word("auto normal none"), Letters, "auto"),
        "font-optical-sizing" => (Word("auto none"), Letters, "auto"),
        "font-variation-settings" => (Any, Letters, "normal"),
        "letter-spacing" | "word-spacing" => (Length("normal"), Letters, "normal"),
        "text-anchor" => (Word("start middle end"), Letters, "start"),
        "text-decoration" => (Words("none underline overline line-through solid"), Letters, ""),
        "text-rendering" => (Any, Letters, "auto"),
        "text-transform" => (Word("none uppercase lowercase"), Letters, "none"),
        "white-space" => (Word("normal nowrap pre pre-wrap pre-line break-spaces"), Letters, "normal"),
        "writing-mode" => (Word("horizontal-tb lr lr-tb rl rl-tb tb tb-rl vertical-rl vertical-lr"), Letters, "lr"),
        "baseline-shift" => (Length("baseline sub super"), Letters, ""),
        "dominant-baseline" | "alignment-baseline" => (Word(BASELINES), Letters, "auto"),
        "direction" => (Only("ltr"), Letters, ""),
        "unicode-bidi" => (Only("normal embed isolate"), Letters, ""),
        "text-orientation" => (Only("mixed"), Letters, ""),
        "text-decoration-style" => (Only("solid"), Letters, ""),
        "font-variant-ligatures" => (Only("normal common-ligatures contextual"), Letters, ""),
        "font-size-adjust" => (Only("none"), Letters, ""),
        "clip" => (Only("auto"), Whole, ""),
        _ => return None,
    };
    Some(Property { grammar, reach, initial: Some(initial).filter(|initial| !initial.is_empty()) })
}

pub fn is_geometry(name: &str) -> bool {
    matches!(name, "x" | "y" | "width" | "height" | "cx" | "cy" | "r" | "rx" | "ry")
}

/// Whether it counts only in a style, and not as an attribute.
pub fn is_style_only(name: &str) -> bool {
    matches!(name, "mix-blend-mode" | "isolation" | "font-kerning" | "text-transform" | "white-space")
}

/// Whether an attribute sets a property. One that SVG does not have changes nothing anywhere.
pub fn is_attribute(name: &str) -> bool {
    match listed(name).map(|property| property.grammar) {
        // usvg reads a transform there as a browser does.
        None | Some(Grammar::Transform) => false,
        Some(Grammar::Only(_)) => matches!(name, "clip" | "direction" | "unicode-bidi" | "font-size-adjust"),
        Some(_) => !is_style_only(name),
    }
}

fn is_about_letters(name: &str) -> bool {
    ["font", "text-", "-webkit-text-", "glyph-", "word-", "line-", "shape-", "inline-size", "kerning", "hyphens"]
        .iter()
        .any(|start| name.starts_with(start))
}

#[rustfmt::skip]
fn is_idle(name: &str) -> bool {
    match name {
        // Editors' notes, and hints that change nothing on paper.
        "enable-background" | "color-rendering" | "color-profile" | "color-scheme" | "solid-color" | "solid-opacity"
        | "print-color-adjust" | "forced-color-adjust" | "buffered-rendering" | "font-smooth" | "font-synthesis"
        | "text-size-adjust" | "-webkit-text-size-adjust" | "text-decoration-color" | "text-decoration-skip-ink"
        | "block-progression" => true,
        // An editor has turned these into the place of each line.
        "line-height" | "text-align" | "text-align-last" | "text-indent" | "text-overflow" | "text-wrap"
        | "text-wrap-mode" | "white-space-collapse" | "word-wrap" | "word-break" | "shape-padding" | "shape-margin"
        | "shape-subtract" => true,
        // The place of a drawing on a web page, and what it does there.
        "pointer-events" | "cursor" | "user-select" | "touch-action" | "will-change" | "position" | "top" | "right"
        | "bottom" | "left" | "inset" | "float" | "clear" | "z-index" | "box-sizing" | "vertical-align"
        | "aspect-ratio" | "object-fit" | "object-position" | "contain" | "gap" | "zoom" => true,
        _ => IDLE_STARTS.iter().any(|start| name.starts_with(start)),
    }
}
