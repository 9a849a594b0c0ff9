//! What one copy of each element of a drawing weighs, and which others it names.

use std::collections::HashMap;

use roxmltree::{Document, Node};
use svgtypes::{FilterValue, FilterValueListParser, FuncIRI, IRI, Paint, PointsParser, SimplifyingPathParser};

use super::rules::Rules;

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";

// In the parser's trees and in the scene, together.
const ELEMENT_BYTES: f64 = 1024.0;
const STOP_BYTES: f64 = 32.0;
const SEGMENT_BYTES: f64 = 128.0;
const LETTER_BYTES: f64 = 2048.0;
/// A circle, or a rectangle with round corners.
const SHAPE_SEGMENTS: usize = 10;

/// The properties that can name another element.
#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Fill,
    Stroke,
    MarkerStart,
    MarkerMid,
    MarkerEnd,
    Clip,
    Mask,
    Filter,
}

impl Property {
    pub const ALL: [Self; 8] = {
        use Property::*;
        [Fill, Stroke, MarkerStart, MarkerMid, MarkerEnd, Clip, Mask, Filter]
    };

    /// Those that a style with this name sets.
    pub fn named(name: &str) -> &'static [Self] {
        match name {
            "fill" => &[Self::Fill],
            "stroke" => &[Self::Stroke],
            "marker-start" => &[Self::MarkerStart],
            "marker-mid" => &[Self::MarkerMid],
            "marker-end" => &[Self::MarkerEnd],
            "marker" => &[Self::MarkerStart, Self::MarkerMid, Self::MarkerEnd],
            "clip-path" => &[Self::Clip],
            "mask" => &[Self::Mask],
            "filter" => &[Self::Filter],
            _ => &[],
        }
    }

    pub fn is_marker(self) -> bool {
        matches!(self, Self::MarkerStart | Self::MarkerMid | Self::MarkerEnd)
    }

    pub fn is_inherited(self) -> bool {
        !matches!(self, Self::Clip | Self::Mask | Self::Filter)
    }

    pub fn can_name(self, tag: &str) -> bool {
        match self {
            Self::Fill | Self::Stroke => matches!(tag, "pattern" | "linearGradient" | "radialGradient"),
            Self::MarkerStart | Self::MarkerMid | Self::MarkerEnd => tag == "marker",
            Self::Clip => tag == "clipPath",
            Self::Mask => tag == "mask",
            Self::Filter => tag == "filter",
        }
    }
}

pub enum Value {
    Plain,
    Inherit,
    ContextFill,
    ContextStroke,
    /// An id. A filter may have several, with spaces between.
    Link(String),
}

impl Value {
    pub fn parse(property: Property, text: &str) -> Self {
        let link = match (text.trim(), property) {
            ("inherit", _) => return Self::Inherit,
            ("context-fill", _) => return Self::ContextFill,
            ("context-stroke", _) => return Self::ContextStroke,
            (text, _) if !text.contains('(') => None,
            (text, Property::Fill | Property::Stroke) => match Paint::from_str(text) {
                Ok(Paint::FuncIRI(id, _)) => Some(key(id)),
                _ => None,
            },
            (text, Property::Filter) => {
                let filters = FilterValueListParser::from(text).map_while(Result::ok);
                let ids = filters.filter_map(|filter| if let FilterValue::Url(id) = filter { Some(id) } else { None });
                Some(ids.map(key).collect::<Vec<_>>().join(" "))
            }
            (text, _) => FuncIRI::from_str(text).ok().map(|link| key(link.0)),
        };
        link.map_or(Self::Plain, Self::Link)
    }
}

pub struct Element {
    pub bytes: f64,
    /// 1, or more for an element that takes long.
    pub visits: f64,
    pub style_steps: f64,
    pub letters: f64,
    pub href: Option<String>,
    corners: usize,
    /// With whether each is `!important`.
    values: Vec<(Property, Value, bool)>,
}

impl Element {
    pub fn value(&self, property: Property) -> Option<&Value> {
        self.values.iter().find(|(set, ..)| *set == property).map(|(_, value, _)| value)
    }

    /// How many times it shows what the property names.
    pub fn uses(&self, property: Property) -> f64 {
        match property {
            Property::MarkerMid => self.corners.saturating_sub(2) as f64,
            Property::MarkerStart | Property::MarkerEnd => f64::from(self.corners > 0),
            Property::Fill | Property::Stroke => f64::from(self.corners > 0 || self.letters > 0.0),
            Property::Clip | Property::Mask | Property::Filter => 1.0,
        }
    }

    fn read(node: Node<'_, '_>, rules: &Rules<'_>) -> Result<Self, &'static str> {
        let own = || node.attributes().filter(|attribute| matches!(attribute.namespace(), None | Some(SVG | XLINK)));
        let attribute = |name| own().find(|attribute| attribute.name() == name).map(|attribute| attribute.value());
        let tag = node.tag_name().name();
        let corners = match tag {
            "path" => SimplifyingPathParser::from(attribute("d").unwrap_or_default()).map_while(Result::ok).count(),
            "polyline" | "polygon" => PointsParser::from(attribute("points").unwrap_or_default()).count() + 1,
            "rect" | "circle" | "ellipse" | "line" => SHAPE_SEGMENTS,
            _ => 0,
        };
        let letters = if matches!(tag, "text" | "tspan" | "textPath" | "a") { letters(node.children()) } else { 0.0 };
        let written: usize = own().map(|attribute| attribute.value().len()).sum();
        let fixed = if tag == "stop" { STOP_BYTES } else { ELEMENT_BYTES };
        let bytes = fixed + written as f64 + SEGMENT_BYTES * corners as f64 + LETTER_BYTES * letters;
        let href = node.attribute("href").or(node.attribute((XLINK, "href"))).filter(|_| tag != "a");
        let href = href.and_then(|href| IRI::from_str(href).ok()).map(|link| key(link.0));
        let mut element = Self { bytes, visits: 1.0, style_steps: 0.0, letters, href, corners, values: Vec::new() };
        if tag == "text" {
            // The parser shapes all of a text again for each of its spans.
            element.visits += node.descendants().count() as f64 * self::letters(node.descendants()) / 16.0;
        }

        // From the weakest style to the strongest.
        for attribute in own().rev().filter(|attribute| attribute.name() != "marker") {
            element.set(simplecss::Declaration { name: attribute.name(), value: attribute.value(), important: false });
        }
        let steps = rules.apply(node, |declaration| {
            element.bytes += declaration.value.len() as f64;
            element.set(declaration);
        })?;
        element.style_steps = steps;
        simplecss::DeclarationTokenizer::from(node.attribute("style").unwrap_or_default())
            .for_each(|declaration| element.set(declaration));
        Ok(element)
    }

    fn set(&mut self, declaration: simplecss::Declaration<'_>) {
        for &property in Property::named(declaration.name) {
            self.values.retain(|(set, _, is_important)| *set != property || *is_important);
            if self.value(property).is_none() {
                self.values.push((property, Value::parse(property, declaration.value), declaration.important));
            }
        }
    }
}

fn letters<'a>(nodes: impl Iterator<Item = Node<'a, 'a>>) -> f64 {
    nodes.filter(Node::is_text).filter_map(|node| node.text()).map(|text| text.trim().chars().count() as f64).sum()
}

/// An id as it is looked up: with no space, as that parts the ids of a list.
fn key(id: &str) -> String {
    id.replace(' ', "\0")
}

pub struct Outline<'a> {
    /// By the number of each node.
    elements: Vec<Option<Element>>,
    by_id: HashMap<String, Vec<Node<'a, 'a>>>,
}

impl<'a> Outline<'a> {
    pub fn of(xml: &'a Document<'a>) -> Result<Self, &'static str> {
        let sheets = Rules::sheets(xml);
        let rules = Rules::parse(&sheets)?;
        let mut outline = Self { elements: Vec::new(), by_id: HashMap::new() };
        for node in xml.descendants() {
            let is_read = node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG));
            outline.elements.push(is_read.then(|| Element::read(node, &rules)).transpose()?);
            for id in node.attributes().filter(|attribute| attribute.name() == "id") {
                outline.by_id.entry(key(id.value())).or_default().push(node);
            }
        }
        Ok(outline)
    }

    /// Nothing for what the parser passes over.
    pub fn element(&self, node: Node<'_, '_>) -> Option<&Element> {
        self.elements.get(node.id().get_usize())?.as_ref()
    }

    /// What the `href` of `node` may lead to. A clone shows the first element with its id.
    pub fn named_by(&self, node: Node<'_, '_>, id: &str) -> &[Node<'a, 'a>] {
        let all = self.with_id(id);
        let is_plain = |first: &Node<'_, '_>| first.attribute("id") == Some(id);
        if node.has_tag_name("use") && all.first().is_some_and(is_plain) { &all[..1] } else { all }
    }

    /// More than one only in a faulty drawing.
    pub fn with_id(&self, id: &str) -> &[Node<'a, 'a>] {
        self.by_id.get(id).map_or(&[], Vec::as_slice)
    }
}
