//! Finds what is wrong with a template before any row is read: keys, fixed values, names and cycles.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::choices::Kind;
use super::constants::{Constants, cycle, unknown_name};
use super::element::{Element, Expression, Property, STRUCTURE, named};
use super::properties::{self as props, DEFINITIONS, Holders, definitions};
use super::reference::Part;
use super::values::FromText;
use super::{Back, PATTERN_MATCH, Template};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::json;
use crate::paint::scene::Color;

pub fn check(template: &Template, constants: &Constants, faults: &mut Diagnostics) {
    let read = template.names_read();
    let mut check = Check { template, constants, read, ancestors: Vec::new(), in_component: false, faults };
    check.element(&template.front, Some(Holders::ROOT));
    check.root();
    check.ancestors.push(&template.front);
    match &template.back {
        Some(Back::Tree(back)) => check.element(back, None),
        Some(Back::Named(name)) => check.references(name, &template.front),
        None => {}
    }
    template.icons.values().for_each(|icon| check.element(icon, Some(Holders::ICON)));
    check.in_component = true;
    let mut finished = HashSet::new();
    for (name, component) in template.components.values() {
        check.element(component, None);
        check.component_cycle(name, &mut Vec::new(), &mut finished);
    }
}

struct Check<'a> {
    template: &'a Template,
    constants: &'a Constants,
    /// The properties that some reference reads, in lower case. Any element may carry those for it.
    read: HashSet<String>,
    ancestors: Vec<&'a Element>,
    /// A component's ancestors are not known until it is used.
    in_component: bool,
    faults: &'a mut Diagnostics,
}

/// What an element turns out to be.
struct Resolved<'a> {
    holders: Holders,
    params: Vec<&'a Property>,
    /// False for a `Type` that names nothing, of whose keys nothing can be said.
    is_known: bool,
}

impl<'a> Check<'a> {
    /// `only` says what the element is in place of its `Type`.
    fn element(&mut self, element: &'a Element, only: Option<Holders>) {
        for layer in [element].into_iter().chain(&element.cases) {
            let typed = if layer.property(props::TYPE.name).is_some() { layer } else { element };
            let mut resolved = only.map_or_else(
                || self.resolve(typed),
                |holders| Resolved { holders, params: Vec::new(), is_known: true },
            );
            resolved.params.extend(&element.params);
            let is_case = !std::ptr::eq(layer, element);
            if !is_case {
                // Its own properties may be meant for the type that a case gives it.
                for case in element.cases.iter().filter(|case| case.property(props::TYPE.name).is_some()) {
                    let other = self.resolve(case);
                    resolved.holders = resolved.holders.and(other.holders);
                    resolved.params.extend(other.params);
                    resolved.is_known &= other.is_known;
                }
            }
            for property in &layer.properties {
                if !(is_case && matches!(property.value, Expression::Condition(_))) {
                    self.key_and_value(property, &resolved);
                }
                self.references(property, element);
            }
            layer.params.iter().for_each(|param| self.references(param, element));
            self.ancestors.push(element);
            layer.children.iter().for_each(|child| self.element(child, None));
            self.ancestors.pop();
        }
    }

    /// What the Root cannot do, though other elements can.
    fn root(&mut self) {
        let root = &self.template.front;
        let typed = [root].into_iter().chain(&root.cases).filter_map(|layer| layer.property(props::TYPE.name));
        for typed in
            typed.filter(|typed| !typed.literal().is_some_and(|name| ["root", "none"].contains(&&*name.to_lowercase())))
        {
            let fault = Diagnostic::new(Code::ValueInvalid, "The Root has no other Type than Root.");
            self.faults.push(fault.hint("Put the element in its Children.").at(&typed.pointer));
        }
        let per_item = [props::OUTPUT.name, props::GROUP.name, props::COPIES.name, props::KEY.name];
        for property in root.cases.iter().flat_map(|case| per_item.map(|name| case.property(name))).flatten() {
            let fault = Diagnostic::new(Code::KeyUnknown, format!("A case cannot change {}.", property.name));
            self.faults.push(fault.hint("Give it a column of its own, or a lookup.").at(&property.pointer));
        }
    }

    fn resolve(&mut self, mut element: &'a Element) -> Resolved<'a> {
        let mut params = Vec::new();
        for _ in 0..=self.template.components.len() {
            let Some(typed) = element.property(props::TYPE.name) else {
                return Resolved { holders: Holders::of(Kind::None), params, is_known: true };
            };
            let Some(name) = typed.literal().map(str::trim) else { break };
            if let Some(component) = self.template.component(name) {
                params.extend(&component.params);
                element = component;
            } else if let Some(kind) = Kind::named(if name.is_empty() { "None" } else { name }) {
                return Resolved { holders: Holders::of(kind), params, is_known: true };
            } else {
                self.faults.push(self.template.unknown_component(name).at(&typed.pointer));
                return Resolved { holders: Holders::ANY, params, is_known: false };
            }
        }
        Resolved {
            holders: Holders::ANY,
            params: self.template.components.values().flat_map(|(_, top)| &top.params).collect(),
            is_known: true,
        }
    }

    fn key_and_value(&mut self, property: &Property, resolved: &Resolved<'_>) {
        let name = &property.name;
        if !resolved.is_known || resolved.params.iter().any(|param| param.name.eq_ignore_ascii_case(name)) {
            return;
        }
        let fitting: Vec<_> =
            definitions(name).filter(|definition| definition.holders.meets(resolved.holders)).collect();
        if fitting.is_empty() && !(definitions(name).next().is_some() && self.read.contains(&name.to_lowercase())) {
            let own = DEFINITIONS.iter().filter(|definition| definition.holders.meets(resolved.holders));
            let params = resolved.params.iter().map(|param| param.name.as_str());
            let known: IndexSet<&str> = params.chain(own.map(|definition| definition.name)).chain(STRUCTURE).collect();
            let fault = json::unknown_key(name, known).at(&property.pointer);
            let takes_it = |word: &&str| {
                Kind::named(word)
                    .is_some_and(|kind| definitions(name).any(|known| known.holders.meets(Holders::of(kind))))
            };
            let kinds: Vec<&str> = Kind::WORDS.iter().copied().filter(takes_it).collect();
            let is_vague = !fault.hint.as_ref().is_some_and(|hint| hint.starts_with("Did"));
            return self.faults.push(match name.to_lowercase().as_str() {
                "text" | "content" | "src" | "file" | "value" => fault.hint("What an element shows is its \"Source\"."),
                "bold" | "italic" => fault.hint("Write \"Style\": \"Bold\", \"Italic\" or \"BoldItalic\"."),
                _ if is_vague && !kinds.is_empty() => {
                    fault.hint(format!("It belongs to the Type {}.", kinds.join(" or ")))
                }
                _ => fault,
            });
        }
        if let Expression::Colors(pairs) = &property.value {
            let colors = pairs.iter().flatten().filter_map(|color| color.literal());
            let wrong = colors.filter_map(|color| Color::from_text(color.trim(), Default::default()).err());
            self.faults.extend(wrong.map(|fault| fault.at(&property.pointer)));
        }
        // A shape may carry the Align of a text or an image inside it.
        let is_carried = name == props::GROUP_ALIGN.name && self.read.contains(&name.to_lowercase());
        let fitting = if is_carried { definitions(name).collect() } else { fitting };
        if let Some(text) = property.literal().map(str::trim).filter(|text| !text.is_empty()) {
            let tries: Option<Vec<Diagnostic>> =
                fitting.iter().map(|definition| (definition.check)(text).err()).collect();
            self.faults.extend(tries.into_iter().flatten().take(1).map(|fault| fault.at(&property.pointer)));
        }
    }

    fn references(&mut self, property: &Property, element: &'a Element) {
        for pattern in property.patterns() {
            pattern.walk(&mut |part| {
                let fault = match part {
                    Part::Own(name) => self.own_name(name, property, element),
                    Part::Inherited(name) => self.inherited_name(name),
                    Part::Lookup(lookup) => self.table(&lookup.table),
                    _ => None,
                };
                self.faults.extend(fault.map(|fault| fault.at(&property.pointer)));
            });
        }
    }

    fn own_name(&self, name: &str, property: &Property, element: &'a Element) -> Option<Diagnostic> {
        let has_pattern = || {
            self.in_component
                || self.ancestors.iter().chain([&element]).any(|outer| self.has(outer, props::PATTERN.name))
        };
        if name.eq_ignore_ascii_case(PATTERN_MATCH) && has_pattern() {
            return None;
        }
        let from_instance = self.in_component && self.ancestors.len() == 1 && definitions(name).next().is_some();
        if !self.has(element, name) && !from_instance {
            let own = element.properties.iter().chain(&element.params).map(|own| own.name.as_str());
            return Some(unknown_name(name, self.constants.names().chain(own)));
        }
        reaches(element, name, &property.name, &mut HashSet::new()).then(|| cycle(name))
    }

    fn inherited_name(&self, name: &str) -> Option<Diagnostic> {
        let params =
            self.template.components.values().flat_map(|(_, top)| &top.params).map(|param| param.name.as_str());
        let outer = self.ancestors.iter().flat_map(|outer| &outer.properties).map(|outer| outer.name.as_str());
        let possible = self.in_component
            && (definitions(name).next().is_some() || params.clone().any(|param| param.eq_ignore_ascii_case(name)));
        let found = possible || self.ancestors.iter().any(|outer| self.has(outer, name));
        (!found).then(|| no_ancestor(name).suggest(name, params.filter(|_| self.in_component).chain(outer)))
    }

    fn table(&self, name: &str) -> Option<Diagnostic> {
        let names = self.template.lookups.iter().map(|lookup| lookup.name.as_str());
        (!names.clone().any(|known| known.eq_ignore_ascii_case(name))).then(|| {
            Diagnostic::new(Code::LookupUnknown, format!("There is no lookup table {}.", quoted(name)))
                .hint("Declare it in Lookups.")
                .suggest(name, names)
        })
    }

    /// Whether the element, a case of it or its component has a property.
    fn has(&self, element: &Element, name: &str) -> bool {
        let component = |element: &Element| self.template.component(element.literal(props::TYPE.name)?);
        let tops = std::iter::successors(component(element), |top| component(top)).take(self.template.components.len());
        let layers = [element].into_iter().chain(tops).flat_map(|layer| [layer].into_iter().chain(&layer.cases));
        layers.into_iter().any(|layer| layer.property(name).or(named(&layer.params, name)).is_some())
    }

    /// Reports a component that always contains itself. One behind a condition or a list may come to an end.
    fn component_cycle(&mut self, name: &str, within: &mut Vec<String>, finished: &mut HashSet<String>) {
        let key = name.trim().to_lowercase();
        let Some(top) = self.template.component(name).filter(|_| !finished.contains(&key)) else { return };
        if within.contains(&key) {
            return self.faults.push(cycle(name).hint("A component cannot contain itself.").at(&top.pointer));
        }
        within.push(key.clone());
        let mut waiting = vec![top];
        while let Some(element) = waiting.pop().filter(|_| within.len() < 256) {
            let optional =
                [props::CONDITION.name, props::NOT_CONDITION.name].iter().any(|name| element.property(name).is_some());
            let typed = element.literal(props::TYPE.name).unwrap_or_default();
            if !optional && element.cases.is_empty() && Kind::named(typed) != Some(Kind::List) {
                self.component_cycle(typed, within, finished);
                waiting.extend(&element.children);
            }
        }
        within.pop();
        finished.insert(key);
    }
}

/// Whether the property `from` is `goal`, or reads it through `[[…]]`.
fn reaches<'a>(element: &'a Element, from: &'a str, goal: &str, seen: &mut HashSet<&'a str>) -> bool {
    let mut found = from.eq_ignore_ascii_case(goal);
    let patterns = element.property(from).filter(|_| seen.len() < 256 && seen.insert(from)).map(Property::patterns);
    for pattern in patterns.into_iter().flatten() {
        pattern
            .walk(&mut |part| found = found || matches!(part, Part::Own(next) if reaches(element, next, goal, seen)));
    }
    found
}

pub fn no_ancestor(name: &str) -> Diagnostic {
    Diagnostic::new(Code::NameUnknown, format!("No element around this one has the property {}.", quoted(name)))
        .hint("Set it on the component's instance, or give it a default in Params.")
}
