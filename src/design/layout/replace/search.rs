//! Finds where rules match in a text. All plain texts are sought at once. A regular expression is sought again only
//! when its last match has been passed, so one that is not in the text costs a single look.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use regex::{Captures, Regex};

use super::Replace;

pub struct Search<'a> {
    replace: &'a Replace,
    text: &'a str,
    /// The text as regular expressions see it. It is as long, but the `n` of a typed line break is no letter.
    with_breaks: Cow<'a, str>,
    next_text: Option<Range<usize>>,
    /// Each regular expression that is still to match, with its entry and where.
    next_regexes: Vec<(&'a Regex, usize, Range<usize>)>,
}

pub struct Found {
    pub entry: usize,
    pub bytes: Range<usize>,
}

impl<'a> Search<'a> {
    pub fn new(replace: &'a Replace, text: &'a str) -> Self {
        let with_breaks: Cow<'_, str> =
            if text.contains("\\n") { text.replace("\\n", "\n\n").into() } else { text.into() };
        let first = |(regex, entry): &'a (Regex, usize)| Some((regex, *entry, next_match(regex, &with_breaks, 0)?));
        let next_regexes = replace.regexes.iter().filter_map(first).collect();
        let next_text = replace.any_text.as_ref().and_then(|any| next_match(any, text, 0));
        Self { replace, text, with_breaks, next_text, next_regexes }
    }

    /// All that matches at the first place from `from` on where anything does, the best first.
    pub fn next(&mut self, from: usize) -> Vec<Found> {
        if self.next_text.as_ref().is_some_and(|bytes| bytes.start < from) {
            self.next_text = self.replace.any_text.as_ref().and_then(|any| next_match(any, self.text, from));
        }
        self.next_regexes.retain_mut(|(regex, _, bytes)| {
            bytes.start >= from || next_match(regex, &self.with_breaks, from).map(|next| *bytes = next).is_some()
        });
        let all = self.next_regexes.iter().map(|(.., bytes)| bytes).chain(&self.next_text);
        let Some(start) = all.map(|bytes| bytes.start).min() else { return Vec::new() };

        // The longest text may not be allowed here, so those that it begins with are offered too.
        let mut found = Vec::new();
        let longest_end = self.next_text.as_ref().filter(|bytes| bytes.start == start).map_or(start, |bytes| bytes.end);
        for end in start + 1..=longest_end {
            let entries = self.text.get(start..end).and_then(|text| self.replace.by_text.get(text));
            found.extend(entries.into_iter().flatten().map(|&entry| Found { entry, bytes: start..end }));
        }
        let here = self.next_regexes.iter().filter(|(.., bytes)| bytes.start == start);
        found.extend(here.map(|(_, entry, bytes)| Found { entry: *entry, bytes: bytes.clone() }));

        // Among equals, plain texts stay before regular expressions, and those in their order.
        found.sort_by_key(|found| Reverse((found.bytes.end, self.replace.entries[found.entry].rule.once)));
        found
    }

    pub fn groups(&self, found: &Found) -> Option<Captures<'_>> {
        self.replace.entries[found.entry].rule.regex()?.captures_at(&self.with_breaks, found.bytes.start)
    }
}

/// A match of nothing at all is none.
fn next_match(regex: &Regex, text: &str, mut from: usize) -> Option<Range<usize>> {
    loop {
        let found = regex.find_at(text, from)?;
        if !found.is_empty() {
            return Some(found.range());
        }
        from = found.end() + text[found.end()..].chars().next()?.len_utf8();
    }
}
