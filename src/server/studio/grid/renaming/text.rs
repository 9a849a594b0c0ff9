//! New names for columns in a template's text. All else stays as it was typed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use jsonc_parser::ast::{Object, Value as Node};
use jsonc_parser::common::Ranged;
use regex::{Captures, Regex};
use serde_json::Value;

use crate::base::diagnostic::Diagnostic;
use crate::base::json::{self, locate::tree};
use crate::base::limits::Limits;
use crate::base::project::{Project, extension};
use crate::data::sheet::loose;
use crate::design::template::{SHARED_FILE, Template, is_deck};
use crate::design::template::reference::rename_column;
use crate::pipeline::Build;
use crate::server::studio::grid::Rewritten;

/// `${name}` and `${name? yes : no}` in a cell, up to the end of the name.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{([^{}?]+)").expect("a valid pattern"));

/// Old names with their new ones. They change all at once, so that two can be swapped.
#[derive(Default)]
pub struct Names(Vec<(String, String)>);

impl Names {
    pub fn add(&mut self, old: &str, new: &str) {
        if self.exactly(old).is_none() {
            self.0.push((old.to_owned(), new.to_owned()));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn exactly(&self, header: &str) -> Option<&str> {
        self.0.iter().find(|(old, _)| old == header).map(|(_, new)| new.as_str())
    }

    /// For a name as a template may write it.
    fn new_for(&self, name: &str) -> Option<&str> {
        self.exactly(name).or_else(|| self.0.iter().find(|(old, _)| loose(old) == loose(name)).map(|(_, new)| &**new))
    }

    pub fn in_cell(&self, text: &str) -> Option<String> {
        let renamed = |found: &Captures<'_>| match self.new_for(&found[1]) {
            Some(new) => format!("${{{}", new.trim_start_matches('$')),
            None => found[0].to_owned(),
        };
        text.contains("${").then(|| VARIABLE.replace_all(text, renamed).into_owned())
    }

    /// A name that a reference cannot spell stays as it was, and the column is then found to be lost.
    fn in_property(&self, text: &str, limits: &Limits) -> String {
        let rename = |text: String, is_old: &dyn Fn(&str) -> bool, new: &str| {
            rename_column(&text, is_old, new, limits).ok().flatten().unwrap_or(text)
        };
        if let [(_, new)] = &self.0[..] {
            return rename(text.to_owned(), &|name| self.new_for(name).is_some(), new);
        }
        let passing = |at: usize| format!("passing_name_{at}");
        let pairs = self.0.iter().enumerate();
        let text = pairs.clone().fold(text.to_owned(), |text, (at, (_, new))| {
            rename(text, &|name| self.new_for(name) == Some(new), &passing(at))
        });
        pairs.fold(text, |text, (at, (_, new))| rename(text, &|name| name == passing(at), new))
    }

    /// The key column and the target of each `{{{Table:Key=value:Target}}}` that reads one of `tables`.
    fn in_lookups(&self, text: &str, tables: &BTreeSet<String>) -> String {
        let columns = text.match_indices("{{{").filter_map(|(start, _)| lookup_columns(text, start + 3, tables));
        let renamed = columns.flatten().filter_map(|place| Some((place.clone(), self.new_for(&text[place])?.into())));
        replaced(text, renamed.collect())
    }
}

fn lookup_columns(text: &str, start: usize, tables: &BTreeSet<String>) -> Option<[Range<usize>; 2]> {
    let (table, rest) = text[start..].split_once(':')?;
    tables.get(&table.trim().to_lowercase())?;
    let key = start + table.len() + 1..text.len() - rest.len() + rest.find('=')?;
    let mut depth = 0;
    let is_end_of_value = |sign: char| {
        depth += i32::from(sign == '{') - i32::from(sign == '}');
        sign == ':' && depth == 0
    };
    let target = key.end + text[key.end..].find(is_end_of_value)? + 1;
    Some([key, target..target + text[target..].find(['=', '{', '}'])?])
}

type Replacements = Vec<(Range<usize>, String)>;

fn replaced(text: &str, mut replacements: Replacements) -> String {
    replacements.sort_by_key(|(place, _)| place.start);
    let mut text = text.to_owned();
    for (place, new) in replacements.into_iter().rev() {
        text.replace_range(place, &new);
    }
    text
}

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
    header_row: Option<usize>,
    files: BTreeMap<String, Scope>,
}

impl<'a> Rewriter<'a> {
    pub fn new(build: Build<'a>, names: &'a Names, header_row: Option<usize>) -> Self {
        Self { project: build.project, limits: build.limits, names, header_row, files: BTreeMap::new() }
    }

    /// Its own file, the shared one, and those that they name for components or constants.
    pub fn add<'t>(&mut self, template: &Template, is_own: bool, tables: impl Iterator<Item = &'t str>) {
        let tables: Vec<String> = tables.map(str::to_lowercase).collect();
        let mut open = vec![(template.places.root.file.to_string(), String::new()), (SHARED_FILE.into(), String::new())];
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
                "headerrow" if scope.is_own => found.extend(self.header_row.map(|row| (span(value), row.to_string()))),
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

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn literal(text: &str) -> String {
    Value::from(text).to_string()
}
