//! Puts replacements in the place of matches. The bold words of a cell stay bold.

use std::collections::HashSet;

use super::edges::{Edges, is_bracketed};
use super::search::{Found, Search};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::within;
use crate::design::layout::{Filled, References};
use crate::design::template::glossary::{Finder, Piece, Rule};

/// The work on one cell.
pub struct Rewrite<'a> {
    references: &'a References<'a>,
    spent: &'a mut HashSet<usize>,
    /// The entries whose replacements are being searched, outermost first.
    within: Vec<usize>,
    /// Signs within signs can multiply, even if they come to nothing in the end.
    made_bytes: u64,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Rewrite<'a> {
    pub fn new(references: &'a References<'a>, spent: &'a mut HashSet<usize>) -> Self {
        Self { references, spent, within: Vec::new(), made_bytes: 0, warnings: Vec::new() }
    }

    pub fn apply(&mut self, filled: &mut Filled) -> Result<(), Diagnostic> {
        let text = filled.text.as_str();
        let mut search = Search::new(&self.references.tables.replace, text);
        let edges = Edges::of(text);
        let mut replaced = Filled::default();
        let mut taken = 0;
        let mut from = 0;
        loop {
            let all = search.next(from);
            let Some(first) = all.first() else { break };
            self.references.monitor.proceed()?;
            let Some(found) = all.iter().find(|found| self.takes(found, text, &edges)) else {
                from = text.ceil_char_boundary(first.bytes.start + 1);
                continue;
            };
            replaced.push(&filled.part(&text[taken..found.bytes.start]));
            replaced.push(&self.replacement(found, filled, &search)?);
            taken = found.bytes.end;
            from = taken;
        }
        if taken > 0 {
            replaced.push(&filled.part(&text[taken..]));
            filled.text = replaced.text;
            filled.formatting = replaced.formatting;
        }
        Ok(())
    }

    fn takes(&mut self, found: &Found, text: &str, edges: &Edges<'_>) -> bool {
        let entries = &self.references.tables.replace.entries;
        let entry = &entries[found.entry];
        let sign = &text[found.bytes.clone()];
        let host = self.within.last().map(|&host| &*entries[host].rule);
        let is_sought = host.is_none_or(|host| is_sign_in(host, sign)) && !self.spent.contains(&found.entry);
        if !is_sought || !edges.allow(&entry.rule, &found.bytes) {
            return false;
        }

        // A rule may show its own sign, as in `**{T}**`. One that comes back through others is a slip.
        let Some(depth) = self.within.iter().position(|&outer| outer == found.entry) else { return true };
        if depth + 1 < self.within.len() {
            let message = format!("The replacement of {} leads back to it, so it prints as typed.", quoted(sign));
            let warning =
                Diagnostic::new(Code::MarkupUnresolved, message).hint("Take it out of one rule of the circle.");
            self.warnings.push(warning.at(&entry.pointer));
        }
        false
    }

    fn replacement(&mut self, found: &Found, whole: &Filled, search: &Search<'_>) -> Result<Filled, Diagnostic> {
        let entry = &self.references.tables.replace.entries[found.entry];
        self.warnings.extend(entry.warning.clone());
        if entry.rule.once {
            self.spent.insert(found.entry);
        }
        let groups = search.groups(found);
        let mut made = Filled::default();
        for piece in &entry.rule.replacement {
            let start = made.text.len();
            match piece {
                Piece::Text(words) => {
                    made.text.push_str(words);
                    made.formatting.set(start..made.text.len(), whole.formatting.at(found.bytes.start));
                }
                Piece::Group(group) => {
                    let bytes =
                        groups.as_ref().and_then(|groups| groups.get(*group)).map_or(0..0, |found| found.range());
                    made.push(&whole.part(&whole.text[bytes]));
                }
            }
            self.count(made.text.len() - start)?;
        }
        // An entry that only keeps a word whole leaves it as it is.
        let matched = &whole.text[found.bytes.clone()];
        if made.text == matched {
            return Ok(whole.part(matched));
        }

        self.within.push(found.entry);
        within(self.within.len() as u64, "nesting", self.references.limits.nesting, "replacements inside each other")?;
        self.apply(&mut made)?;
        self.within.pop();
        Ok(made)
    }

    fn count(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.made_bytes += bytes as u64;
        within(self.made_bytes, "face_text_bytes", self.references.limits.face_text_bytes, "bytes of text on a face")
    }
}

/// Whether a match in the replacement of `host` is a sign. Words are none, so a reminder may name other keywords.
fn is_sign_in(host: &Rule, found: &str) -> bool {
    match host.finder {
        Finder::Pair => is_bracketed(found) && !host.find.contains(found),
        _ => !found.trim_start().starts_with(char::is_alphanumeric),
    }
}
