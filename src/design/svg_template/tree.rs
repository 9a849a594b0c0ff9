//! The elements of an SVG file, and what refers to what. They are numbered in the file's order, so all that lies inside
//! an element is one range of numbers.

use std::collections::HashMap;
use std::ops::Index;

use super::sheets;
use super::style::{Override, declarations};
use crate::base::diagnostic::{Code, Diagnostic, nearest, quoted};
use crate::base::limits::{Limits, within};
use crate::paint::svg;

const SVG: &str = "http://www.w3.org/2000/svg";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
const XLINK: &str = "http://www.w3.org/1999/xlink";

/// An element's place in its file's order.
pub type ElementId = usize;

/// The `<svg>` element.
pub const ROOT: ElementId = 0;

#[derive(Debug)]
pub struct SvgTemplate {
    pub path: String,
    pub text_bytes: usize,
    elements: Vec<Element>,
    by_id: HashMap<String, ElementId>,
}

#[derive(Debug, Default)]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    /// What style sheets say of the properties that usvg does not read.
    from_sheets: Vec<(&'static str, String)>,
    pub parent: Option<ElementId>,
    pub content: Vec<Child>,
    /// Its `inkscape:label`.
    pub label: Option<String>,
    is_layer: bool,
    /// Those up to here are inside it.
    pub end: ElementId,
    /// In the file, from 1.
    pub line: u32,
}

#[derive(Debug)]
pub enum Child {
    Element(ElementId),
    Text(String),
}

/// How far the count of an element and its clones has come.
#[derive(Clone, Copy)]
enum Count {
    NotStarted,
    UnderWay,
    Done(u64),
}

impl Index<ElementId> for SvgTemplate {
    type Output = Element;

    fn index(&self, element: ElementId) -> &Element {
        &self.elements[element]
    }
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn id(&self) -> Option<&str> {
        self.attribute("id")
    }

    pub fn is_text(&self) -> bool {
        matches!(&*self.tag, "text" | "flowRoot")
    }

    /// A property in its `style`, else in a style sheet, else as an attribute.
    pub fn property(&self, name: &str) -> Option<&str> {
        let declared = self.attribute("style").into_iter().flat_map(declarations);
        let declared = self.from_sheets.iter().map(|(key, value)| (*key, value.as_str())).chain(declared);
        declared.filter(|(key, _)| *key == name).map(|(_, value)| value).last().or_else(|| self.attribute(name))
    }

    pub fn children(&self) -> impl Iterator<Item = ElementId> {
        self.content.iter().filter_map(|content| if let Child::Element(child) = content { Some(*child) } else { None })
    }

    /// The text that lies directly in it.
    pub(super) fn own_text(&self) -> String {
        self.content
            .iter()
            .filter_map(|content| if let Child::Text(text) = content { Some(text.as_str()) } else { None })
            .collect()
    }

    /// The ids that it refers to.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        let texts = self.content.iter().filter_map(|content| match content {
            Child::Text(css) if self.tag == "style" => Some(css),
            _ => None,
        });
        let values = self.attributes.iter().filter(|(key, _)| key != "href" && key != "d").map(|(_, value)| value);
        values
            .chain(texts)
            .flat_map(|value| urls(value))
            .chain(self.attribute("href").and_then(|href| href.strip_prefix('#')))
    }
}

/// The ids in the `url(#…)` of a value.
pub fn urls(value: &str) -> impl Iterator<Item = &str> {
    let inside = value.split("url(").skip(1).filter_map(|rest| rest.split(')').next());
    inside.filter_map(|link| link.trim_matches([' ', '"', '\'']).strip_prefix('#'))
}

impl SvgTemplate {
    pub(super) fn parse(path: &str, text: &str, limits: &Limits) -> Result<Self, Diagnostic> {
        svg::guard(path, text)?;
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
            svg::invalid(path, &error.to_string()).at_line(error.pos().row as usize, error.pos().col as usize)
        })?;
        if xml.root_element().tag_name().name() != "svg" {
            return Err(svg::invalid(path, "it is not SVG"));
        }
        let mut template =
            Self { text_bytes: text.len(), path: path.to_owned(), elements: Vec::new(), by_id: HashMap::new() };
        let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        template.add(xml.root_element(), None, &breaks);
        for Override { element, property, value } in sheets::declared(&template) {
            let own = &mut template.elements[element].from_sheets;
            own.retain(|(earlier, _)| *earlier != property);
            own.push((property, value));
        }
        let mut sizes = vec![Count::NotStarted; template.elements.len()];
        for clone in (0..sizes.len()).filter(|&element| template[element].tag == "use") {
            let size = template.expanded(clone, &mut sizes, 0, limits)?;
            within(size, "face_elements", limits.face_elements, "elements in one clone")?;
        }
        Ok(template)
    }

    /// `breaks` are the places at which the file's lines end.
    fn add(&mut self, node: roxmltree::Node<'_, '_>, parent: Option<ElementId>, breaks: &[usize]) -> ElementId {
        let index = self.elements.len();
        let kept = node.attributes().filter_map(|attribute| match (attribute.namespace(), attribute.name()) {
            (None, name) | (Some(XLINK), name @ "href") => Some((name.to_owned(), attribute.value().to_owned())),
            (Some(roxmltree::NS_XML_URI), "space") => Some(("xml:space".to_owned(), attribute.value().to_owned())),
            _ => None,
        });
        let mut attributes: Vec<(String, String)> = kept.collect();
        if attributes.iter().filter(|(name, _)| name == "href").count() > 1 {
            attributes.retain(|(name, _)| name != "href");
            attributes.extend(node.attribute("href").map(|href| ("href".to_owned(), href.to_owned())));
        }
        self.elements.push(Element {
            tag: node.tag_name().name().to_owned(),
            attributes,
            parent,
            label: node.attribute((INKSCAPE, "label")).map(str::to_owned),
            is_layer: node.attribute((INKSCAPE, "groupmode")) == Some("layer"),
            line: breaks.partition_point(|&end| end < node.range().start) as u32 + 1,
            ..Element::default()
        });
        if let Some(id) = node.attribute("id") {
            self.by_id.entry(id.to_owned()).or_insert(index);
        }
        for child in node.children() {
            let content = match child.text() {
                Some(text) if child.is_text() => Child::Text(text.to_owned()),
                _ if child.is_element() && matches!(child.tag_name().namespace(), None | Some(SVG)) => {
                    Child::Element(self.add(child, Some(index), breaks))
                }
                // That it holds a piece of a web page is all that counts, as that is reported.
                _ if child.is_element() && node.has_tag_name("foreignObject") => Child::Text("html".to_owned()),
                _ => continue,
            };
            self.elements[index].content.push(content);
        }
        self.elements[index].end = self.elements.len();
        index
    }

    /// How many elements this one is once its clones are copies.
    fn expanded(
        &self,
        element: ElementId,
        sizes: &mut [Count],
        depth: u64,
        limits: &Limits,
    ) -> Result<u64, Diagnostic> {
        match sizes[element] {
            Count::UnderWay => {
                let message = format!("{} holds a clone of itself.", quoted(self[element].id().unwrap_or("A group")));
                return Err(Diagnostic::new(Code::ReferenceCycle, message).hint("Unlink the clone."));
            }
            Count::Done(size) => return Ok(size),
            Count::NotStarted => within(depth / 4, "nesting", limits.nesting, "clones inside each other")?,
        }
        sizes[element] = Count::UnderWay;
        let mut size = 1u64;
        for inner in self[element].children().chain(self.original(element)) {
            size = size.saturating_add(self.expanded(inner, sizes, depth + 1, limits)?);
        }
        sizes[element] = Count::Done(size);
        Ok(size)
    }

    pub fn by_id(&self, id: &str) -> Option<ElementId> {
        self.by_id.get(id).copied()
    }

    /// By id, else by `inkscape:label`, else by its title, else by its id in another letter case.
    pub fn named(&self, name: &str) -> Option<ElementId> {
        let all = || 0..self.elements.len();
        let titled = |title: ElementId| {
            self[title].parent.filter(|_| self[title].tag == "title" && self[title].own_text().trim() == name)
        };
        (self.by_id(name))
            .or_else(|| all().find(|&element| self[element].label.as_deref() == Some(name)))
            .or_else(|| all().find_map(titled))
            .or_else(|| all().find(|&element| self[element].id().is_some_and(|id| id.eq_ignore_ascii_case(name))))
    }

    /// The ids of an element and all inside it, those that a person chose before those that Inkscape numbered.
    pub fn ids(&self, top: ElementId) -> Vec<&str> {
        let mut ids: Vec<_> =
            (top..self[top].end).filter_map(|element| Some((self[element].id()?, &self[element].tag))).collect();
        ids.sort_by_key(|(id, tag)| {
            id.strip_prefix(tag.as_str()).is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit()))
        });
        ids.into_iter().map(|(id, _)| id).collect()
    }

    /// The id that `name` may be a slip for. Every card may ask, so a large drawing is searched only in part.
    pub fn near(&self, name: &str) -> Option<&str> {
        nearest(name, self.elements.iter().take(2000).filter_map(Element::id))
    }

    /// What a `<use>` is a clone of.
    pub fn original(&self, clone: ElementId) -> Option<ElementId> {
        self.by_id(self[clone].attribute("href").filter(|_| self[clone].tag == "use")?.strip_prefix('#')?)
    }

    /// An element and those around it, innermost first.
    pub fn outwards(&self, element: ElementId) -> impl Iterator<Item = ElementId> {
        std::iter::successors(Some(element), |&inner| self[inner].parent)
    }

    pub fn contains(&self, outer: ElementId, inner: ElementId) -> bool {
        (outer..self[outer].end).contains(&inner)
    }

    /// The outermost group around an element that is not a layer; without one, the layer or page that it lies on.
    pub fn card_around(&self, element: ElementId) -> ElementId {
        let groups = self.outwards(element).take_while(|&outer| outer != ROOT && !self[outer].is_layer);
        groups.filter(|&outer| self[outer].tag == "g").last().or(self[element].parent).unwrap_or(ROOT)
    }

    /// From a text to the innermost span around its first letter.
    pub fn to_first_letter(&self, text: ElementId) -> Vec<ElementId> {
        let is_span =
            |span: &ElementId| self.outwards(*span).take_while(|&outer| outer != text).all(|outer| self.is_span(outer));
        let first = (text..self[text].end).filter(is_span).find(|&span| !self[span].own_text().trim().is_empty());
        let mut chain: Vec<_> = self.outwards(first.unwrap_or(text)).take_while(|&span| span >= text).collect();
        chain.reverse();
        chain
    }

    fn is_span(&self, element: ElementId) -> bool {
        matches!(&*self[element].tag, "tspan" | "textPath" | "flowPara" | "flowSpan" | "flowDiv" | "a")
    }

    /// What a text says, with a line for each paragraph of flowed text.
    pub fn says(&self, text: ElementId) -> String {
        let part = |content: &Child| match content {
            Child::Text(words) if self[text].tag != "flowRoot" => words.clone(),
            Child::Element(span) if self[*span].tag == "flowPara" => format!("{}\n", self.says(*span)),
            Child::Element(span) if self.is_span(*span) => self.says(*span),
            _ => String::new(),
        };
        self[text].content.iter().map(part).collect()
    }
}
