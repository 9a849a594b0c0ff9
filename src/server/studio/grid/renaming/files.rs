//! New names of columns and numbers of rows in a template's files. All else stays as it was typed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jsonc_parser::ast::{Object, Value as Node};
use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::names::{Names, Replacements, replaced};
use crate::base::diagnostic::Diagnostic;
use crate::base::json::{self, locate::tree};
use crate::base::limits::Limits;
use crate::base::project::{Project, extension};
use crate::data::sheet::loose;
use crate::design::template::{SHARED_FILE, Template, is_deck};
use crate::pipeline::Build;
use crate::server::studio::grid::Rewritten;

pub type Numbers = BTreeMap<u64, u64>;

/// How the decks that use a file read the sheet.
#[derive(Default)]
struct Scope {
    is_own: bool,
    /// The names of the lookups, in lower case.
    tables: BTreeSet<String>,
}

pub struct Rewriter<'a> {
    project: &'a Project,
    limits: &'a Limits,
    names: &'a Names,
    numbers: Option<&'a Numbers>,
    files: BTreeMap<String, Scope>,
}

impl<'a> Rewriter<'a> {
    pub fn new(build: Build<'a>, names: &'a Names, numbers: Option<&'a Numbers>) -> Self {
        Self { project: build.project, limits: build.limits, names, numbers, files: BTreeMap::new() }
    }

    /// Its own file, the shared one, and those that they name for components or constants.
    pub fn add<'t>(&mut self, template: &Template, is_own: bool, tables: impl Iterator<Item = &'t str>) {
        let tables: Vec<String> = tables.map(str::to_lowercase).collect();
        let mut open =
            vec![(template.places.root.file.to_string(), String::new()), (SHARED_FILE.into(), String::new())];
        let mut seen = BTreeSet::new();
        while let Some((name, from)) = open.pop() {
            let Some(path) = self.project.find(&name, &from).ok().flatten() else { continue };
            if extension(path) != "json" || !seen.insert(path) {
                continue;
            }
            let scope = self.files.entry(path.to_owned()).or_default();
            scope.is_own |= is_own;
            scope.tables.extend(tables.iter().cloned());
            let bytes = self.project.read(path).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let named = text.split('"').filter(|part| extension(part) == "json");
            open.extend(named.map(|name| (name.to_owned(), path.to_owned())));
        }
    }

    pub fn finish(self) -> Result<Rewritten, Diagnostic> {
        let mut rewritten = Vec::new();
        for (path, scope) in &self.files {
            let text = json::decode(&self.project.read(path)?, path)?;
            let Some(top) = tree(&text) else { continue };
            let mut found = Replacements::new();
            match &top {
                Node::Object(root) if is_deck(path) || path.eq_ignore_ascii_case(SHARED_FILE) => {
                    self.in_root(root, scope, &mut found);
                }
                _ => self.in_value(&top, scope, &mut found),
            }
            if !found.is_empty() {
                rewritten.push((path.clone(), replaced(&text, found).into_bytes()));
            }
        }
        Ok(rewritten)
    }

    fn in_root(&self, root: &Object<'_>, scope: &Scope, found: &mut Replacements) {
        for entry in &root.properties {
            let value = &entry.value;
            match &*entry.name.as_str().to_lowercase() {
                "rows" => {}
                "headerrow" if scope.is_own => found.extend(self.as_number(value)),
                "skiprows" | "keeprows" if scope.is_own => self.in_rules(value, found),
                "mergerows" if scope.is_own => found.extend(self.as_name(value)),
                "filter" if scope.is_own => objects(value).for_each(|filter| self.in_filter(filter, found)),
                "fields" if scope.is_own => objects(value).for_each(|kinds| self.in_fields(kinds, found)),
                _ => self.in_value(value, scope, found),
            }
        }
    }

    fn in_filter(&self, filter: &Object<'_>, found: &mut Replacements) {
        if let (Some(column), Some(_), 2) = (field(filter, "Column"), field(filter, "Value"), filter.properties.len()) {
            return found.extend(self.as_name(column));
        }
        self.in_keys(filter, found);
    }

    /// The number of a row that is removed goes, with what parts it from a neighbour.
    fn in_rules(&self, rules: &Node<'_>, found: &mut Replacements) {
        objects(rules).for_each(|cells| self.in_keys(cells, found));
        let rules = rules.as_array().map_or(&[][..], |array| &array.elements);
        let is_gone =
            |rule: &Node<'_>| number(rule).zip(self.numbers).is_some_and(|(row, all)| !all.contains_key(&row));
        let first_kept = rules.iter().position(|rule| !is_gone(rule)).unwrap_or(rules.len());
        for (at, rule) in rules.iter().enumerate() {
            if at < first_kept {
                found.push((rule.start()..rules.get(at + 1).map_or(rule.end(), Ranged::start), String::new()));
            } else if is_gone(rule) {
                found.push((rules[at - 1].end()..rule.end(), String::new()));
            } else {
                found.extend(self.as_number(rule));
            }
        }
    }

    fn as_number(&self, value: &Node<'_>) -> Option<(Range<usize>, String)> {
        let old = number(value)?;
        Some((span(value), self.numbers?.get(&old).filter(|&&new| new != old)?.to_string()))
    }

    fn in_keys(&self, filter: &Object<'_>, found: &mut Replacements) {
        let keys = filter.properties.iter().map(|entry| &entry.name);
        found.extend(keys.filter_map(|key| Some((span(key), literal(self.names.new_for(key.as_str())?)))));
    }

    /// A field is read from the column of its name. Those of the deck and its groups are not.
    fn in_fields(&self, kinds: &Object<'_>, found: &mut Replacements) {
        let of_items = kinds.properties.iter().filter(|kind| !matches!(&*loose(kind.name.as_str()), "deck" | "group"));
        let names = of_items.flat_map(|kind| objects(&kind.value)).filter_map(|declared| field(declared, "name"));
        found.extend(names.filter_map(|name| self.as_name(name)).map(|(at, new)| (at, new.replacen("\"$", "\"", 1))));
    }

    fn as_name(&self, value: &Node<'_>) -> Option<(Range<usize>, String)> {
        Some((span(value), literal(self.names.new_for(&value.as_string_lit()?.value)?)))
    }

    fn in_value(&self, value: &Node<'_>, scope: &Scope, found: &mut Replacements) {
        match value {
            Node::StringLit(old) => {
                let new = self.names.in_lookups(&old.value, &scope.tables);
                let new = if scope.is_own { self.names.in_property(&new, self.limits) } else { new };
                found.extend((new != old.value).then(|| (span(value), literal(&new))));
            }
            Node::Array(array) => array.elements.iter().for_each(|entry| self.in_value(entry, scope, found)),
            Node::Object(object) => {
                let is_raw = field(object, "RawText").and_then(Node::as_boolean_lit).is_some_and(|raw| raw.value);
                let is_as_typed = |key: &str| is_raw && key.eq_ignore_ascii_case("Source");
                for entry in object.properties.iter().filter(|entry| !is_as_typed(entry.name.as_str())) {
                    self.in_value(&entry.value, scope, found);
                }
            }
            _ => {}
        }
    }
}

/// An object, or those of a list.
fn objects<'n, 't>(value: &'n Node<'t>) -> impl Iterator<Item = &'n Object<'t>> {
    let entries = value.as_array().map_or(std::slice::from_ref(value), |array| &array.elements);
    entries.iter().filter_map(Node::as_object)
}

fn field<'n, 't>(object: &'n Object<'t>, key: &str) -> Option<&'n Node<'t>> {
    object.properties.iter().find(|entry| entry.name.as_str().eq_ignore_ascii_case(key)).map(|entry| &entry.value)
}

fn number(value: &Node<'_>) -> Option<u64> {
    value.as_number_lit()?.value.parse().ok()
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn literal(text: &str) -> String {
    Value::from(text).to_string()
}
