//! The Root's `Replace`: what is typed in cells, turned into something else before markup is read.
//!
//! A text is read once from left to right. Of the rules that match at one place, the longest wins. Its replacement is
//! searched only for signs, such as `{T}`, and not by a rule that it came from, so nothing can loop.

mod edges;
mod rewrite;
mod search;
mod sheet;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use regex::Regex;

use self::rewrite::Rewrite;
use super::resolver::Resolver;
use super::scope::{Filled, Scope};
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::data::sheet::Loader;
use crate::design::template::Template;
use crate::design::template::glossary::{Replacements, Rule};
use crate::design::template::properties as props;

#[derive(Default)]
pub struct Replace {
    entries: Vec<Entry>,
    /// The entries that are no regular expression, by their text.
    by_text: HashMap<String, Vec<usize>>,
    /// Matches any of those texts, the longest first.
    any_text: Option<Regex>,
    /// The other entries.
    regexes: Vec<(Regex, usize)>,
}

struct Entry {
    rule: Arc<Rule>,
    pointer: Pointer,
    /// Given for each cell in which it is used.
    warning: Option<Diagnostic>,
}

/// How far the glossary has come on one face.
#[derive(Default)]
pub struct Progress {
    /// The entries with `Once` that have matched.
    spent: HashSet<usize>,
    /// The element that is being bound has `"Replace": false`, or lies in one that has.
    is_spared: bool,
}

impl Replace {
    pub fn load(template: &Template, loader: &Loader<'_>, faults: &mut Diagnostics) -> Self {
        let mut entries = IndexMap::new();
        for replacements in &template.replace {
            let (rules, pointer) = match replacements {
                Replacements::Rules(rules, pointer) => {
                    (rules.iter().map(|rule| (rule.clone(), None)).collect(), pointer)
                }
                Replacements::Sheet(file, pointer) => (sheet::rules(file, pointer, template, loader, faults), pointer),
            };
            // A deck's rule takes the place of the project's.
            entries.extend(distinct(rules, pointer));
        }

        let mut replace = Self { entries: entries.into_values().collect(), ..Self::default() };
        for (index, Entry { rule, .. }) in replace.entries.iter().enumerate() {
            match rule.regex() {
                Some(regex) => replace.regexes.push((regex.clone(), index)),
                None => replace.by_text.entry(rule.find.clone()).or_default().push(index),
            }
        }
        let mut texts: Vec<&String> = replace.by_text.keys().collect();
        if !texts.is_empty() {
            texts.sort_by_key(|text| Reverse(text.len()));
            let any = Regex::new(&texts.into_iter().map(|text| regex::escape(text)).collect::<Vec<_>>().join("|"));
            let too_many = Diagnostic::new(Code::LimitExceeded, "Replace has too many entries.");
            replace.any_text = faults.keep(any.map_err(|_| too_many.at(&template.pointer_of("Replace"))));
        }
        replace
    }
}

/// What makes two rules the same one. A rule with `Once` leaves the later matches to its twin without.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    find: String,
    is_regex: bool,
    once: bool,
}

/// The last of each rule, with a warning if an earlier one says something else.
fn distinct(rules: Vec<(Arc<Rule>, Option<CellRef>)>, pointer: &Pointer) -> IndexMap<Identity, Entry> {
    let mut entries: IndexMap<Identity, Entry> = IndexMap::new();
    for (rule, cell) in rules {
        let identity = Identity { find: rule.find.clone(), is_regex: rule.regex().is_some(), once: rule.once };
        let differs = entries.get(&identity).is_some_and(|earlier| earlier.rule.replacement != rule.replacement);
        let warning = differs.then(|| {
            let message = format!("An earlier rule replaces {} too, and has no effect.", quoted(&rule.find));
            let hint = "Keep one of them. Spaces at the ends of a cell do not count: in a Regex, write \\s for one.";
            Diagnostic::new(Code::KeyUnused, message).hint(hint).at_cell(&cell).at(pointer)
        });
        entries.insert(identity, Entry { rule, pointer: pointer.clone(), warning });
    }
    entries
}

impl Resolver<'_> {
    /// Notes whether the texts of the element that begins are spared.
    pub(super) fn begin_replacing(&mut self, scope: &Scope<'_>) {
        if !self.references.tables.replace.entries.is_empty() {
            let nearest = scope.outwards().find_map(|outer| self.get(outer, props::REPLACE));
            self.glossary.is_spared = nearest == Some(false);
        }
    }

    /// Makes the replacements in a cell that is shown as markup.
    pub(super) fn replace_in(&mut self, filled: &mut Filled) {
        let references = self.references;
        if references.tables.replace.entries.is_empty() || self.glossary.is_spared {
            return;
        }
        let mut rewrite = Rewrite::new(references, &mut self.glossary.spent);
        let outcome = rewrite.apply(filled);
        for diagnostic in rewrite.warnings.into_iter().chain(outcome.err()) {
            self.report(diagnostic.at_cell(&filled.cell));
        }
    }
}
