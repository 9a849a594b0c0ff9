//! A drawing's style sheets, matched as the parser will match them, but with a limit on the steps.

use std::cell::Cell;

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, Declaration, PseudoClass, Rule, StyleSheet};

use super::expansion::TOO_MANY_STYLES;
use super::outline::{Property, Value};

/// A rule is copied for each selector in its list.
const MOST_DECLARATIONS: usize = 2_000_000;
/// Matching recurses once for each part of a selector.
pub const LONGEST_SELECTOR: usize = 2000;
/// A selector such as `a g g g g g g` tries every choice of ancestors.
pub const MOST_STEPS: u64 = 50_000_000;
/// A rule with less in it adds little to an element's weight.
const LIGHT_RULE_BYTES: usize = 256;
/// What only the top element is taken to have, as the selectors know no `:root`.
pub const ROOT_ATTRIBUTE: &str = "deckpress-root";

pub struct Rules<'a> {
    /// Those that can add to an element's cost. The rest only give colours and the like, and take one step each.
    costly: Vec<Rule<'a>>,
    light: usize,
    steps: Cell<u64>,
}

impl<'a> Rules<'a> {
    pub fn sheets(xml: &Document<'_>) -> Vec<String> {
        let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
        let sheets = xml.descendants().filter(|node| node.has_tag_name("style"));
        let sheets = sheets.filter(|sheet| sheet.attribute("type").is_none_or(is_css));
        sheets.map(|sheet| sheet.children().filter(Node::is_text).filter_map(|part| part.text()).collect()).collect()
    }

    pub fn parse(sheets: &'a [String]) -> Result<Self, &'static str> {
        let declarations = |rule: &str| {
            let (selectors, body) = rule.split_once('{').unwrap_or_default();
            selectors.split(',').count() * body.split(';').count()
        };
        let count: usize = sheets.iter().flat_map(|sheet| sheet.split('}')).map(declarations).sum();
        // The rules are sorted again after each sheet.
        if count.saturating_mul(sheets.len().div_ceil(50)) > MOST_DECLARATIONS {
            return Err(TOO_MANY_STYLES);
        }
        let mut all = StyleSheet::new();
        sheets.iter().for_each(|sheet| all.parse_more(sheet));
        if all.rules.iter().any(|rule| rule.selector.to_string().len() > LONGEST_SELECTOR) {
            return Err(TOO_MANY_STYLES);
        }
        let (costly, light): (Vec<_>, Vec<_>) = all.rules.into_iter().partition(is_costly);
        Ok(Self { costly, light: light.len(), steps: Cell::new(0) })
    }

    /// Calls `set` with what the costly rules say of `node`, and gives the steps that all rules take for it.
    pub fn apply(&self, node: Node<'_, '_>, mut set: impl FnMut(Declaration<'a>)) -> Result<f64, &'static str> {
        let before = self.steps.get();
        let counted = Counted { node, steps: &self.steps };
        for rule in self.costly.iter().filter(|rule| rule.selector.matches(&counted)) {
            self.steps.set(self.steps.get() + rule.declarations.len() as u64);
            rule.declarations.iter().copied().for_each(&mut set);
        }
        let after = self.steps.get() + self.costly.len() as u64;
        self.steps.set(after);
        if after > MOST_STEPS { Err(TOO_MANY_STYLES) } else { Ok((after - before) as f64 + self.light as f64) }
    }
}

fn is_costly(rule: &Rule<'_>) -> bool {
    let may_link = |declaration: &Declaration<'_>| {
        let is_link = |&property: &Property| !matches!(Value::parse(property, declaration.value), Value::Plain);
        Property::named(declaration.name).iter().any(|property| property.is_marker() || is_link(property))
    };
    let bytes: usize = rule.declarations.iter().map(|set| set.name.len() + set.value.len()).sum();
    bytes > LIGHT_RULE_BYTES || rule.declarations.iter().any(may_link) || rule.selector.to_string().contains(' ')
}

/// An element that has no relatives once the steps are used up, which ends any search.
#[derive(Clone, Copy)]
pub struct Counted<'a> {
    pub node: Node<'a, 'a>,
    pub steps: &'a Cell<u64>,
}

impl<'a> Counted<'a> {
    fn step_to(&self, node: Option<Node<'a, 'a>>) -> Option<Self> {
        self.steps.set(self.steps.get() + 1);
        node.filter(|_| self.steps.get() <= MOST_STEPS).map(|node| Self { node, ..*self })
    }
}

impl simplecss::Element for Counted<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.step_to(self.node.parent_element())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step_to(self.node.prev_sibling_element())
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.node.attribute(name).is_some_and(|value| operator.matches(value))
            || (name == ROOT_ATTRIBUTE && self.node.parent_element().is_none())
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.node.prev_sibling_element().is_none()
    }
}
