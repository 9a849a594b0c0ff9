//! The Root's `Replace`: what is typed in cells, turned into something else before markup is read.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::HashMap;

use regex::Regex;

use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::data::sheet::{Loader, Sheet};
use crate::design::template::{Replacements, Template};
use crate::design::text::markup;

#[derive(Default)]
pub struct Replace {
    by_text: HashMap<String, Entry>,
    /// Matches any of the texts to replace, the longest first.
    any: Option<Regex>,
}

struct Entry {
    /// With tags in place of its stars, which would run into those of the text around it.
    replacement: String,
    has_markup: bool,
    /// Given for each cell in which it is used.
    warnings: Vec<Diagnostic>,
}

impl Entry {
    fn of(typed: &str) -> Self {
        let replacement = markup::emphasis_as_tags(typed);
        Self { has_markup: !markup::signs(&replacement).is_empty(), replacement, warnings: Vec::new() }
    }
}

impl Replace {
    pub fn load(template: &Template, loader: &Loader<'_>, faults: &mut Diagnostics) -> Self {
        let mut by_text = HashMap::new();
        for replacements in &template.replace {
            match replacements {
                Replacements::Map(pairs) => {
                    by_text.extend(pairs.iter().map(|(text, typed)| (text.clone(), Entry::of(typed))));
                }
                Replacements::Sheet(file, pointer) => {
                    let entries = template.any_sheet().and_then(|reading| {
                        let sheet = loader.load_as(file, &pointer.file, &reading)?.merged_down();
                        faults.extend(sheet.doubts(sheet.rows().flat_map(|row| [(row, 0), (row, 1)])));
                        entries(&sheet, template)
                    });
                    by_text.extend(faults.keep(entries.map_err(|fault| fault.at(pointer))).into_iter().flatten());
                }
            }
        }
        let mut texts: Vec<&String> = by_text.keys().filter(|text| !text.is_empty()).collect();
        if texts.is_empty() {
            return Self::default();
        }
        texts.sort_by_key(|text| Reverse(text.len()));
        let pointer = template.pointer_of("Replace");
        let any = Regex::new(&texts.into_iter().map(|text| regex::escape(text)).collect::<Vec<_>>().join("|"));
        let too_many = |_| Diagnostic::new(Code::LimitExceeded, "Replace has too many entries.").at(&pointer);
        let Some(any) = faults.keep(any.map_err(too_many)) else { return Self::default() };
        for (text, entry) in &mut by_text {
            entry.warnings.extend(sign_left_over(text, &entry.replacement, &any));
            entry.warnings = entry.warnings.drain(..).map(|warning| warning.at(&pointer)).collect();
        }
        Self { by_text, any: Some(any) }
    }

    /// Makes the replacements in one pass, so that none feeds another, and gives the warnings of those that it made.
    /// It stops once the text has passed `most_bytes`.
    pub fn apply(&self, text: &mut String, most_bytes: u64) -> Vec<&Diagnostic> {
        let signs = LazyCell::new(|| markup::signs(text));
        let mut warnings = Vec::new();
        let mut replaced = String::new();
        let mut taken = 0;
        for found in self.any.iter().flat_map(|any| any.find_iter(text)) {
            if replaced.len() as u64 > most_bytes {
                break;
            }
            // Markup has no place within a tag or the name of an icon.
            let entry = &self.by_text[found.as_str()];
            let is_within_sign = || {
                let around = signs.get(signs.partition_point(|sign| sign.end <= found.end()));
                around.is_some_and(|sign| sign.start < found.start())
            };
            if entry.has_markup && is_within_sign() {
                continue;
            }
            replaced.extend([&text[taken..found.start()], &entry.replacement]);
            warnings.extend(&entry.warnings);
            taken = found.end();
        }
        if taken > 0 {
            *text = replaced + &text[taken..];
        }
        warnings
    }
}

/// The warning for a replacement that holds another entry's sign, such as `{T}`, which nothing replaces in its turn.
fn sign_left_over(text: &str, replacement: &str, any: &Regex) -> Option<Diagnostic> {
    let is_sign = |found: &&str| found.starts_with(['{', '[']) && found.ends_with(['}', ']']) && !text.contains(found);
    let sign = any.find_iter(replacement).map(|found| found.as_str()).find(is_sign)?;
    let message = format!("The replacement of {} holds {sign}, which prints as typed.", quoted(text));
    let hint = format!("Replacements are made once. Write what {sign} stands for in its place.");
    Some(Diagnostic::new(Code::MarkupUnresolved, message).hint(hint))
}

/// The first two columns of every row. A header among them does no harm unless a card quotes it, so the usual ones go.
fn entries(sheet: &Sheet, template: &Template) -> Result<HashMap<String, Entry>, Diagnostic> {
    let is_label = |text: &str| {
        ["find", "from", "to", "replace", "replacement", "with", "key", "value"].contains(&&*text.to_lowercase())
    };
    let mut rows = sheet.rows().filter(|row| !row.text(0).is_empty()).peekable();
    rows.next_if(|row| is_label(row.text(0)) || is_label(row.text(1)));
    let mut entries: HashMap<String, Entry> = HashMap::new();
    for row in rows {
        let text = row.text(0);
        let mut entry = Entry::of(&markup::with_tags(row.checked(1)?, template.drawn(row.formatting(1))));
        if entries.get(text).is_some_and(|earlier| earlier.replacement != entry.replacement) {
            let message = format!("An earlier row replaces {} too, and has no effect.", quoted(text));
            let hint = "Keep one of the rows. Spaces at the ends of a cell do not count.";
            entry.warnings.push(Diagnostic::new(Code::KeyUnused, message).hint(hint).at_cell(&row.cell(0)));
        }
        entries.insert(text.to_owned(), entry);
    }
    Ok(entries)
}
