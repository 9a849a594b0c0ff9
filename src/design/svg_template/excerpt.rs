//! An SVG of one element of a drawing, where it lies on the page, with only the definitions that it uses.

use std::collections::BTreeSet;
use std::fmt::Write;

use kurbo::Rect;
use quick_xml::escape::escape;

use super::style::{Override, Overrides, declarations};
use super::tree::{Child, urls};
use super::{ElementId, ROOT, SvgTemplate};
use crate::data::pnpink::style_properties::GEOMETRY;
use crate::paint::scene::{Color, Effect};
use crate::paint::svg::length;

/// The id that an element has in an excerpt, whether or not it has one in the drawing.
pub fn id_of(template: &SvgTemplate, element: ElementId) -> String {
    template[element].id().map_or_else(|| format!("unnamed {element}"), str::to_owned)
}

/// The element that has this id in an excerpt.
pub fn element_of(template: &SvgTemplate, id: &str) -> Option<ElementId> {
    template.by_id(id).or_else(|| id.strip_prefix("unnamed ")?.parse().ok())
}

pub struct Excerpt<'a> {
    pub template: &'a SvgTemplate,
    pub top: ElementId,
    pub overrides: &'a Overrides,
    /// Texts that cells replace. Each is cut down to one letter, from which usvg works out its style.
    pub texts: &'a [ElementId],
    /// Elements of which only the box is wanted, and which are there even if they are hidden or their files are
    /// missing.
    pub boxes: &'a [ElementId],
    /// Makes `top` a group with its own effects, around nothing but this box.
    pub stand_in: Option<Rect>,
    /// That of the text in which `top` is an icon.
    pub current: Option<Color>,
}

impl<'a> Excerpt<'a> {
    pub fn of(template: &'a SvgTemplate, top: ElementId, overrides: &'a Overrides) -> Self {
        Self { template, top, overrides, texts: &[], boxes: &[], stand_in: None, current: None }
    }

    pub fn svg(&self) -> String {
        let template = self.template;
        let mut out = String::new();
        let mut around: Vec<ElementId> = template.outwards(self.top).skip(1).collect();
        around.reverse();
        let sheets: Vec<_> =
            (ROOT..template[ROOT].end).filter(|&sheet| template[sheet].tag == "style" && !self.holds(sheet)).collect();

        // What lies around the element is kept as plain groups, for its transforms and inherited styles.
        for &outer in &around {
            self.open(outer, if outer == ROOT { "svg" } else { "g" }, &mut out);
            if outer == ROOT {
                out.push_str("<defs>");
                for definition in self.needed(&around, &sheets) {
                    self.element(definition, &mut out);
                }
                out.push_str("</defs>");
            }
        }
        match self.stand_in {
            Some(Rect { x0, y0, x1, y1 }) => {
                self.open(self.top, "g", &mut out);
                let id = Effect::CONTENT;
                let style = "fill:#000;stroke:none;marker:none;filter:none;opacity:1";
                _ = write!(out, "<path id='{id}' style='{style}' d='M{x0} {y0}H{x1}V{y1}H{x0}Z'/></g>");
            }
            None => self.element(self.top, &mut out),
        }
        for &outer in around.iter().rev() {
            out.push_str(if outer == ROOT { "</svg>" } else { "</g>" });
        }
        out
    }

    fn holds(&self, element: ElementId) -> bool {
        if self.stand_in.is_some() { element == self.top } else { self.template.contains(self.top, element) }
    }

    /// The elements outside the excerpt that it refers to, directly or through others, and the style sheets.
    fn needed(&self, around: &[ElementId], sheets: &[ElementId]) -> Vec<ElementId> {
        let template = self.template;
        let mut found: BTreeSet<ElementId> = sheets.iter().copied().collect();
        let inside = |top: ElementId| (top..template[top].end).flat_map(|element| template[element].references());
        let mut waiting: Vec<&str> = match self.stand_in {
            Some(_) => template[self.top].references().collect(),
            None => inside(self.top).collect(),
        };
        waiting.extend(around.iter().chain(sheets).flat_map(|&outer| template[outer].references()));
        waiting.extend(self.overrides.iter().flat_map(|set| urls(&set.value)));
        while let Some(id) = waiting.pop() {
            let outside = |element: &ElementId| !self.holds(*element) && !around.contains(element);
            if let Some(element) = template.by_id(id).filter(outside).filter(|element| found.insert(*element)) {
                waiting.extend(inside(element));
            }
        }
        let is_outermost =
            |element: &ElementId| !template.outwards(*element).skip(1).any(|outer| found.contains(&outer));
        found.iter().copied().filter(is_outermost).collect()
    }

    fn element(&self, element: ElementId, out: &mut String) {
        if self.texts.contains(&element) {
            return self.letter(element, out);
        }
        let holds_target = |original: &ElementId| {
            self.texts.iter().chain(self.boxes).any(|&target| self.template.contains(*original, target))
        };
        if let Some(original) = self.template.original(element).filter(holds_target) {
            // usvg takes the ids off a clone, so one that is to be filled in too is written as a copy.
            let [x, y] = ["x", "y"]
                .map(|axis| self.template[element].attribute(axis).and_then(|at| length(at, 0.0)).unwrap_or(0.0));
            self.open(element, "g", out);
            _ = write!(out, "<g transform=\"translate({x} {y})\">");
            Self { top: original, ..*self }.element(original, out);
            return out.push_str("</g></g>");
        }
        let tag = match &*self.template[element].tag {
            "symbol" if element == self.top => "g",
            "image" if self.boxes.contains(&element) => "rect",
            tag => tag,
        };
        self.open(element, tag, out);
        for content in &self.template[element].content {
            match content {
                Child::Element(child) => self.element(*child, out),
                Child::Text(text) => out.push_str(&escape(text)),
            }
        }
        _ = write!(out, "</{tag}>");
    }

    fn letter(&self, text: ElementId, out: &mut String) {
        let chain = self.template.to_first_letter(text);
        let tag = |span: ElementId| match &*self.template[span].tag {
            _ if span == text => "text",
            "textPath" => "textPath",
            _ => "tspan",
        };
        for &span in &chain {
            self.open(span, tag(span), out);
        }
        out.push('x');
        for &span in chain.iter().rev() {
            _ = write!(out, "</{}>", tag(span));
        }
    }

    fn open(&self, element: ElementId, tag: &str, out: &mut String) {
        let template = self.template;
        let own = &self.template[element];
        // What a cell sets on a text holds for its spans too, which Inkscape gives styles of their own.
        let in_text = template.outwards(element).find(|&outer| template[outer].is_text());
        let applies = |set: &&Override| set.element == element || Some(set.element) == in_text;
        let (geometry, mut style): (Vec<_>, Vec<_>) = self
            .overrides
            .iter()
            .filter(applies)
            .map(|set| (set.property, set.value.as_str()))
            .partition(|(key, _)| GEOMETRY.contains(key));
        if element != in_text.unwrap_or(element) {
            style.retain(|(key, _)| !matches!(*key, "opacity" | "filter" | "mask" | "clip-path"));
        }
        // Templates and libraries are often kept on hidden layers.
        let must_show = template.contains(element, self.top) || self.boxes.contains(&element);
        if must_show && !style.iter().any(|(key, _)| *key == "display") {
            style.push(("display", "inline"));
        }
        let kept = own
            .attribute("style")
            .into_iter()
            .flat_map(declarations)
            .filter(|(key, _)| !style.iter().any(|(set, _)| set == key));
        let style: String = kept.chain(style.iter().copied()).map(|(key, value)| format!("{key}:{value};")).collect();

        _ = write!(out, "<{tag} id=\"{}\" style=\"{}\"", escape(id_of(template, element)), escape(style));
        if element == ROOT {
            out.push_str(" xmlns=\"http://www.w3.org/2000/svg\"");
        }
        let is_kept = |key: &str| {
            !matches!(key, "id" | "style")
                && !geometry.iter().any(|(set, _)| *set == key)
                && (key != "href" || tag != "rect")
        };
        let attributes =
            own.attributes.iter().map(|(key, value)| (key.as_str(), value.as_str())).filter(|(key, _)| is_kept(key));
        let mut written = Vec::new();
        for (key, value) in attributes.chain(geometry.iter().rev().copied()) {
            if !written.contains(&key) {
                written.push(key);
                _ = write!(out, " {key}=\"{}\"", escape(value));
            }
        }
        out.push('>');
    }
}
