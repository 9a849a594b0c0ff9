//! The width to write for a hairline, or for another stroke that does not scale.

use svgtypes::{Transform, ViewBox};

use super::cascade::{Cascade, Scope};
use super::elements::{self, Role};
use super::values;
use crate::paint::svg::{length, strokes};

/// That of a text which sets no size.
const EM_PX: f64 = 16.0;

pub fn is_fixed(scope: &Scope<'_>) -> bool {
    (scope.own("vector-effect") == Some("non-scaling-stroke") || is_hairline(scope))
        && matches!(elements::role(scope.node), Role::Shape | Role::Text)
}

fn is_hairline(scope: &Scope<'_>) -> bool {
    scope.own("-inkscape-stroke") == Some("hairline")
}

/// In the element's own units. A stroke that is a node of the scene gets its width on the card, and is marked for that.
/// Any other has the width that it shows when the drawing is at its own size.
pub fn width(cascade: &Cascade<'_>, scope: &Scope<'_>) -> f64 {
    let own = scope.inherited("stroke-width").and_then(|width| length(width, EM_PX)).unwrap_or(1.0);
    let px = if is_hairline(scope) { strokes::HAIRLINE_PX } else { own };
    if reaches_scene(cascade, scope) { px * strokes::FIXED } else { px / scope.outwards().map(scale).product::<f64>() }
}

fn reaches_scene(cascade: &Cascade<'_>, scope: &Scope<'_>) -> bool {
    let is_set = |value: Option<&str>| value.is_some_and(|value| value != "none");
    let has_effect = |outer: &Scope<'_>| {
        let clip = outer.own("clip-path").and_then(values::link).and_then(|id| cascade.with_id(id).first());
        is_set(outer.own("mask"))
            || is_set(outer.own("filter"))
            || clip.is_some_and(|clip| clip.children().filter(|part| part.is_element()).count() > 1)
            || matches!(outer.node.tag_name().name(), "mask" | "pattern")
    };
    // Markers are as large as their line is wide.
    let has_marker = ["marker-start", "marker-mid", "marker-end"].into_iter().any(|name| is_set(scope.inherited(name)));
    !has_marker && !scope.outwards().any(has_effect)
}

/// By how much an element enlarges what is in it.
fn scale(scope: &Scope<'_>) -> f64 {
    let node = scope.node;
    let transform = scope.own("transform").or(node.attribute("transform")).and_then(|text| text.parse().ok());
    let by_transform = transform.map_or(1.0, |Transform { a, b, c, d, .. }| (a * d - b * c).abs().sqrt());
    // A symbol has the size of its clone.
    let side = |name| {
        let given = scope.outwards().take(2).find_map(|outer| outer.node.attribute(name));
        length(given.filter(|side| !side.ends_with('%'))?, EM_PX)
    };
    let by_view = node.attribute("viewBox").and_then(|text| text.parse().ok()).and_then(|ViewBox { w, h, .. }| {
        [side("width").map(|width| width / w), side("height").map(|height| height / h)]
            .into_iter()
            .flatten()
            .reduce(f64::min)
    });
    by_transform * by_view.unwrap_or(1.0)
}
