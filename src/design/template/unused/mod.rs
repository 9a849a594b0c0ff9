//! Properties that an element takes, but that have no effect where it stands.
//!
//! This is judged from the template alone. Cells, cases and the instances of a component may each give an element other
//! values, so a `site` knows all that it may be, and one of the `rules` holds only if it does for every one of them.

mod rules;
mod site;

use std::collections::{HashMap, HashSet};

use self::rules::RULES;
use self::site::{Parent, Site};
use super::element::{Element, Property};
use super::properties as props;
use super::{Back, Edition, PATTERN_MATCH, SHARED_FILE, Template};
use crate::base::diagnostic::{Code, Diagnostic};

/// A `KEY_UNUSED` for each such property.
pub fn unused(template: &Template) -> Vec<Diagnostic> {
    let mut walk = Walk { template, read: template.names_read(), warnings: Vec::new() };
    walk.element(Site::root(template));
    if let Some(Back::Tree(back)) = &template.back {
        walk.element(Site::new(template, back, Parent::FACE, &[]));
    }
    for (name, top) in template.components.values() {
        walk.element(Site::component(template, name, top));
    }
    walk.warnings
}

/// A property that has an effect with one edition's constants is not unused.
pub fn keep_common(editions: &mut [Edition]) {
    let mut counts: HashMap<_, usize> = HashMap::new();
    let key =
        |deck: &str, warning: &Diagnostic| (deck.to_owned(), warning.place.file.clone(), warning.place.pointer.clone());
    for deck in editions.iter().flat_map(|edition| &edition.decks) {
        for warning in &deck.unused {
            *counts.entry(key(&deck.name, warning)).or_default() += 1;
        }
    }
    let all = editions.len();
    for deck in editions.iter_mut().flat_map(|edition| &mut edition.decks) {
        deck.unused.retain(|warning| counts[&key(&deck.name, warning)] >= all);
    }
}

struct Walk<'a> {
    template: &'a Template,
    /// The properties that some reference reads, in lower case. They have an effect there.
    read: HashSet<String>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Walk<'a> {
    fn element(&mut self, site: Site<'a>) {
        let element = site.element;
        self.layer(element, &site);
        for case in &element.cases {
            self.layer(case, &site.in_case(case));
        }

        let has_condition = |case: &Element| {
            [props::CONDITION.name, props::NOT_CONDITION.name].iter().any(|name| case.property(name).is_some())
        };
        if let Some(unreached) = element.cases.iter().skip_while(|case| has_condition(case)).nth(1) {
            let message = "This case has no effect, since one before it has no Condition and always holds.";
            let hint = "Put the case with no Condition last.";
            self.warnings.push(Diagnostic::new(Code::KeyUnused, message).hint(hint).at(&unreached.pointer));
        }
        for param in element.params.iter().filter(|_| !site.is_component) {
            self.report(param, "in the Params of an element that is not a component", "Move it to Constants.");
        }
    }

    /// An element or one of its cases.
    fn layer(&mut self, layer: &'a Element, site: &Site<'a>) {
        for property in &layer.properties {
            // What project.json gives every Root may be meant for another deck.
            let is_shared = site.is_root() && &*property.pointer.file == SHARED_FILE;
            let is_blank = property.literal().is_some_and(|text| text.trim().is_empty());
            if is_shared || is_blank || site.is_unknown() || self.read.contains(&property.name.to_lowercase()) {
                continue;
            }
            if let Some(rule) = RULES.iter().find(|rule| rule.names.contains(&&*property.name) && (rule.holds)(site)) {
                self.report(property, rule.reason, rule.hint);
            } else if property.name == props::PATTERN.name && !self.read.contains(&PATTERN_MATCH.to_lowercase()) {
                self.report(property, "while nothing reads its match", "Write [[PatternMatch]] where it should show.");
            }
        }
        if layer.children.is_empty() {
            return;
        }
        let parent = site.as_parent();
        for (index, child) in layer.children.iter().enumerate() {
            self.element(Site::new(self.template, child, parent, &layer.children[index + 1..]));
        }
    }

    fn report(&mut self, property: &Property, reason: &str, hint: &str) {
        let message = format!("{} has no effect {reason}.", property.name);
        self.warnings.push(Diagnostic::new(Code::KeyUnused, message).hint(hint).at(&property.pointer));
    }
}
