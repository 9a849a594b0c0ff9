//! A drawing's style sheets. usvg applies them too, but keeps only the properties that it draws.

use simplecss::{AttributeOperator, PseudoClass, StyleSheet};

use super::style::Override;
use super::{ElementId, ROOT, SvgTemplate};

/// What is read from the drawing here, and not from usvg.
const PROPERTIES: [&str; 8] = [
    "shape-inside",
    "shape-subtract",
    "shape-padding",
    "inline-size",
    "line-height",
    "text-align",
    "text-transform",
    "direction",
];

/// Each rule is tried on each element, so a drawing gets no more tries than this.
const MOST_TRIES: usize = 2_000_000;

/// Each declaration that applies. Of two for one property, the later wins.
pub fn declared(template: &SvgTemplate) -> Vec<Override> {
    let all = || 0..template[ROOT].end;
    let texts: Vec<String> =
        all().filter(|&at| template[at].tag == "style").map(|at| template[at].own_text()).collect();
    let mut sheet = StyleSheet::new();
    for text in &texts {
        sheet.parse_more(text);
    }
    // The rules come in the order of their specificity.
    let wanted = sheet.rules.iter().flat_map(|rule| rule.declarations.iter().map(move |one| (rule, one)));
    let wanted =
        wanted.filter_map(|(rule, one)| Some((rule, *PROPERTIES.iter().find(|name| **name == one.name)?, one)));
    let mut found = Vec::new();
    for (rule, name, declaration) in wanted.take(MOST_TRIES / all().len()) {
        let matching = all().filter(|&element| rule.selector.matches(&Cursor { template, element }));
        found.extend(matching.map(|element| Override { element, property: name, value: declaration.value.to_owned() }));
    }
    found
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    template: &'a SvgTemplate,
    element: ElementId,
}

impl simplecss::Element for Cursor<'_> {
    fn parent_element(&self) -> Option<Self> {
        Some(Self { element: self.template[self.element].parent?, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let parent = self.template[self.element].parent?;
        // What comes just before it in the file lies in that sibling, if it has one.
        let element =
            self.template.outwards(self.element - 1).find(|&outer| self.template[outer].parent == Some(parent))?;
        Some(Self { element, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.template[self.element].tag == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.template[self.element].attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
