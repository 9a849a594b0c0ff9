//! The elements that are drawn, and those that cannot change a picture. Any other is reported.

use roxmltree::Node;

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
const ANIMATIONS: [&str; 5] = ["set", "animate", "animateColor", "animateMotion", "animateTransform"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Group,
    /// It shows the first of its children that can be shown.
    Switch,
    Clone,
    Shape,
    Image,
    Text,
    /// It shows only where another element names it.
    Definition,
    /// A stop, or a step of a filter.
    Part,
    /// It never shows. Scripts do not run in an image.
    Idle,
    Unknown,
}

pub fn role(node: Node<'_, '_>) -> Role {
    if !is_svg(node) {
        return Role::Idle;
    }
    match node.tag_name().name() {
        "svg" | "g" | "a" => Role::Group,
        "switch" => Role::Switch,
        "use" => Role::Clone,
        "path" | "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon" => Role::Shape,
        "image" => Role::Image,
        "text" | "tspan" | "textPath" | "tref" => Role::Text,
        "linearGradient" | "radialGradient" | "pattern" | "clipPath" | "mask" | "filter" | "marker" | "symbol" => {
            Role::Definition
        }
        "stop"
        | "feBlend"
        | "feColorMatrix"
        | "feComponentTransfer"
        | "feComposite"
        | "feConvolveMatrix"
        | "feDiffuseLighting"
        | "feDisplacementMap"
        | "feDistantLight"
        | "feDropShadow"
        | "feFlood"
        | "feFuncA"
        | "feFuncB"
        | "feFuncG"
        | "feFuncR"
        | "feGaussianBlur"
        | "feImage"
        | "feMerge"
        | "feMergeNode"
        | "feMorphology"
        | "feOffset"
        | "fePointLight"
        | "feSpecularLighting"
        | "feSpotLight"
        | "feTile"
        | "feTurbulence" => Role::Part,
        "defs" | "style" | "title" | "desc" | "metadata" | "script" | "view" | "cursor" | "color-profile" | "font"
        | "font-face" | "namedview" => Role::Idle,
        // These paints are reported with the shape that has them.
        "meshgradient" | "meshGradient" | "hatch" | "solidcolor" | "solidColor" => Role::Idle,
        _ if is_animation(node) && waits_for_user(node) => Role::Idle,
        _ => Role::Unknown,
    }
}

/// What an element that is not drawn is called, and what to do about it.
pub fn described(tag: &str) -> (String, &'static str) {
    let (what, hint) = match tag {
        "flowRoot" => ("flowed text", "In Inkscape, use Text > Convert to Text."),
        "foreignObject" => (
            "a piece of a web page",
            "Figma writes angular gradients and background blurs so, and draw.io its labels. Export it as a PNG.",
        ),
        "meshgradient" | "meshGradient" => ("a mesh gradient", "In Inkscape, use Edit > Make a Bitmap Copy."),
        "hatch" => ("a hatch", "Use a pattern, or export the drawing as a PNG."),
        _ if ANIMATIONS.contains(&tag) => ("an animation", "Save the drawing without it."),
        _ => return (format!("the element <{tag}>"), "Remove it, or export the drawing as a PNG."),
    };
    (what.to_owned(), hint)
}

pub fn is_animation(node: Node<'_, '_>) -> bool {
    is_svg(node) && ANIMATIONS.contains(&node.tag_name().name())
}

/// Whether it is an animation that may bring a hidden element into view.
pub fn reveals(node: Node<'_, '_>) -> bool {
    is_animation(node)
        && !waits_for_user(node)
        && matches!(node.attribute("attributeName"), Some("opacity" | "display" | "visibility"))
}

/// An image gets no clicks, so such an animation never starts.
fn waits_for_user(animation: Node<'_, '_>) -> bool {
    let is_event = |start: &str| ["click", "mouse", "focus", "indefinite"].iter().any(|event| start.contains(event));
    animation.attribute("begin").is_some_and(|starts| starts.split(';').all(is_event))
}

/// Whether an element is one of SVG, and not an editor's own.
pub fn is_svg(node: Node<'_, '_>) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG))
}

pub fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let in_space = |space| node.attributes().find(|one| one.name() == "href" && one.namespace() == space);
    in_space(None).or_else(|| in_space(Some(XLINK))).map(|href| href.value().trim())
}

/// The pieces of text in an element that are not blank.
pub fn words<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(|part| part.is_text() && part.text().is_some_and(|text| !text.trim().is_empty()))
}
