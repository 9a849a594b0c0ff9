//! The filter, mask or clip of a group, on what a card puts in that group.
//!
//! Their regions follow the size of what they act on, so usvg reads them again for each card, around a box of that
//! size.

use kurbo::{Affine, Rect};

use super::Filler;
use crate::base::diagnostic::Diagnostic;
use crate::data::pnpink::unsupported;
use crate::design::svg_template::excerpt::{Excerpt, element_of};
use crate::design::svg_template::style::{Override, Overrides};
use crate::design::svg_template::{ElementId, ROOT, SvgTemplate, urls};
use crate::paint::scene::{self, Color, Effect, GlyphRun, Node, Picture};
use crate::paint::svg::length;

impl Filler<'_> {
    /// `nodes` as they look through the effects of the element with this id.
    pub(super) fn through_effects(&self, id: &str, nodes: Vec<Node>) -> Result<Vec<Node>, Diagnostic> {
        let template = self.template;
        let Some(content) = geometry(&nodes).filter(|content| content.area() > 0.0) else { return Ok(Vec::new()) };
        let unread = || unsupported(&format!("The filter or mask around {id}"), "Set it in the style of a group.");
        let top = element_of(template, id).filter(|&top| top != ROOT).ok_or_else(unread)?;

        // The group around these nodes has the element's opacity and blend already.
        let mut overrides = self.overrides.clone();
        overrides.retain(|set| !set.sets(top, "mix-blend-mode"));
        overrides.push(Override { element: top, property: "opacity", value: "1".to_owned() });
        overrides.push(Override { element: top, property: "mix-blend-mode", value: "normal".to_owned() });

        // Its filter is named in the drawing or in a cell.
        let from_cells = self.overrides.iter().filter(|set| set.element == top).flat_map(|set| urls(&set.value));
        for element in template[top].references().chain(from_cells).filter_map(|id| template.by_id(id)) {
            if template[element].tag == "filter" {
                overrides.extend(widened(template, element, content));
            }
        }

        let excerpt = Excerpt { stand_in: Some(content), ..Excerpt::of(template, top, &overrides) };
        let document = template.read_excerpt(excerpt, &self.pass.layout.assets)?;
        let (svg, area) = document.around_picture(id).ok_or_else(unread)?;

        // The words stay there, unseen, for a PDF's reader to find.
        let mut words = Vec::new();
        scene::visit(&nodes, Affine::IDENTITY, &mut |node, transform| {
            if let Node::Text(run) = node {
                let unseen = GlyphRun { color: Color::TRANSPARENT, outline: None, ..run.clone() };
                words.push(Node::transformed(transform, vec![Node::Text(unseen)]));
            }
        });
        words.insert(
            0,
            Picture::effect(nodes, area, Effect::Svg { file: template.path.clone(), svg, id: id.to_owned() }),
        );
        Ok(words)
    }
}

/// The box around the nodes. As in SVG, that of a text is as high as its font, whatever its letters.
fn geometry(nodes: &[Node]) -> Option<Rect> {
    let mut all = scene::bounds(nodes)?;
    scene::visit(nodes, Affine::IDENTITY, &mut |node, transform| {
        if let Node::Text(run) = node
            && let Some(glyph) = run.glyphs.first()
        {
            let x = f64::from(glyph.x);
            let y = f64::from(glyph.y);
            all =
                all.union(transform.transform_rect_bbox(Rect::new(x, y - 0.9 * run.size_mm, x, y + 0.2 * run.size_mm)));
        }
    });
    Some(all)
}

/// A region for a filter that holds all that it blurs and moves. The drawing's own was made for the placeholder,
/// and would cut the shadow off a shorter text, or the end off a longer one.
fn widened(template: &SvgTemplate, filter: ElementId, content: Rect) -> Overrides {
    let own = &template[filter];
    let steps = [("stdDeviation", 3.0), ("dx", 1.0), ("dy", 1.0), ("radius", 1.0), ("scale", 0.5)];
    let reach_of = |step: ElementId| {
        steps.map(|(name, times)| {
            let numbers = svgtypes::NumberListParser::from(template[step].attribute(name).unwrap_or_default());
            times * numbers.map_while(Result::ok).map(f64::abs).fold(0.0, f64::max)
        })
    };
    let reach: f64 = own.children().flat_map(reach_of).sum();
    let is_pinned = own.attribute("filterUnits") == Some("userSpaceOnUse");
    let reach = if own.attribute("primitiveUnits") == Some("objectBoundingBox") { 0.0 } else { reach };
    if reach == 0.0 && !is_pinned {
        return Overrides::new();
    }
    let needed = if is_pinned {
        content.inflate(reach, reach)
    } else {
        Rect::new(0.0, 0.0, 1.0, 1.0).inflate(reach / content.width(), reach / content.height())
    };
    let given = |name| own.attribute(name).and_then(|value| length(value, 1.0));
    let drawn = || Some(Rect::from_origin_size((given("x")?, given("y")?), (given("width")?, given("height")?)));
    let region = drawn().map_or(needed, |drawn| drawn.union(needed));
    let sides = [("x", region.x0), ("y", region.y0), ("width", region.width()), ("height", region.height())];
    sides
        .into_iter()
        .map(|(property, value)| Override { element: filter, property, value: value.to_string() })
        .collect()
}
