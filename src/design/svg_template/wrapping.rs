//! What usvg does not read of a text: its box, how its lines lie in that, and its letter case.

use kurbo::{Affine, Rect};

use super::style::Overrides;
use super::tree::{self, Element};
use super::{ElementId, SvgTemplate};
use crate::base::diagnostic::Diagnostic;
use crate::data::pnpink::unsupported;
use crate::design::text::Align;
use crate::paint::svg::length;

/// How a text wraps, in its own units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wrapping {
    /// The box of a `shape-inside` or a `flowRoot`.
    pub inside: Option<Rect>,
    pub inline_size: Option<f64>,
    /// A multiple of the font size.
    pub line_height: Option<f64>,
    pub align: Option<Align>,
    pub change_case: Option<fn(&str) -> String>,
    pub runs_leftwards: bool,
    /// Only a text that does not wrap has one.
    pub length: Option<TextLength>,
}

/// How wide a text must be, whatever it says.
#[derive(Clone, Copy, Debug)]
pub struct TextLength {
    pub units: f64,
    pub adjust: Adjust,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Adjust {
    Spacing,
    SpacingAndGlyphs,
}

impl TextLength {
    fn of(span: &Element, font_size: f64) -> Option<Self> {
        let units = length(span.attribute("textLength")?, font_size).filter(|units| *units > 0.0)?;
        let stretches = span.attribute("lengthAdjust") == Some("spacingAndGlyphs");
        Some(Self { units, adjust: if stretches { Adjust::SpacingAndGlyphs } else { Adjust::Spacing } })
    }
}

impl Wrapping {
    pub fn of(
        template: &SvgTemplate,
        text: ElementId,
        overrides: &Overrides,
        font_size: f64,
    ) -> Result<Self, Diagnostic> {
        let innermost = template.to_first_letter(text).last().copied().unwrap_or(text);
        let all = |name: &'static str| {
            let set = overrides.iter().filter(move |set| set.sets(text, name));
            set.map(|set| set.value.as_str())
                .chain(template.outwards(innermost).filter_map(move |outer| template[outer].property(name)))
        };
        let in_units = |name| all(name).next().and_then(|value| length(value, font_size));

        // The box is the first shape of a `flowRegion`, or the one that `shape-inside` names.
        let region = template[text]
            .children()
            .find(|&child| template[child].tag == "flowRegion")
            .and_then(|region| template[region].children().next());
        let shape = region.or_else(|| template.by_id(tree::urls(template[text].property("shape-inside")?).next()?));
        if template[text].property("shape-subtract").is_some_and(|shapes| shapes.contains("url(")) {
            return Err(unsupported("Text that flows around a shape", "Flow it into a smaller rectangle."));
        }
        let padding = in_units("shape-padding").unwrap_or(0.0);
        // Inkscape sets the outer line height to 0 and the real one on the spans, or the other way round.
        let line_height =
            all("line-height").map(|value| value.parse().ok().or_else(|| Some(length(value, font_size)? / font_size)));
        let inline_size = in_units("inline-size").filter(|width| *width > 0.0);
        let length = template.outwards(innermost).find_map(|span| TextLength::of(&template[span], font_size));
        Ok(Self {
            runs_leftwards: all("direction").next() == Some("rtl"),
            length: length.filter(|_| shape.is_none() && inline_size.is_none()),
            inside: shape
                .map(|shape| rectangle(template, shape, overrides))
                .transpose()?
                .map(|inside| inside.inflate(-padding, -padding)),
            inline_size,
            line_height: line_height.into_iter().find(|multiple| *multiple != Some(0.0)).flatten(),
            align: all("text-align").next().map(|align| match align {
                "center" => Align::Center,
                "end" | "right" => Align::Right,
                "justify" => Align::Justify,
                _ => Align::Start,
            }),
            change_case: match all("text-transform").next() {
                Some("uppercase") => Some(str::to_uppercase),
                Some("lowercase") => Some(str::to_lowercase),
                _ => None,
            },
        })
    }
}

fn rectangle(template: &SvgTemplate, shape: ElementId, overrides: &Overrides) -> Result<Rect, Diagnostic> {
    let original = template.original(shape);
    let rect = original.unwrap_or(shape);
    if template[rect].tag != "rect" {
        return Err(unsupported(&format!("Text flowed into a <{}>", template[rect].tag), "Flow it into a rectangle."));
    }
    let side = |name: &str| {
        let set = overrides.iter().find(|set| set.sets(rect, name)).map(|set| set.value.as_str());
        set.or(template[rect].attribute(name)).and_then(|value| length(value, 0.0)).unwrap_or(0.0)
    };
    let own = |element: ElementId| {
        template[element].attribute("transform").and_then(|text| text.parse::<svgtypes::Transform>().ok())
    };
    let transforms = [Some(shape), original]
        .into_iter()
        .flatten()
        .filter_map(own)
        .map(|t| Affine::new([t.a, t.b, t.c, t.d, t.e, t.f]));
    let transform = transforms.fold(Affine::IDENTITY, |outer, inner| outer * inner);
    Ok(transform.transform_rect_bbox(Rect::from_origin_size((side("x"), side("y")), (side("width"), side("height")))))
}
