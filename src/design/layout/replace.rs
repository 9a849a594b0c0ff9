//! The Root's `Replace`: what is typed in cells, turned into something else before markup is read.

use std::cmp::Reverse;
use std::collections::HashMap;

use regex::Regex;

use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::data::sheet::{Loader, Row, Sheet};
use crate::design::template::{Replacements, Template};

#[derive(Default)]
pub struct Replace {
    by_text: HashMap<String, String>,
    /// Matches any of the texts to replace, the longest first.
    any: Option<Regex>,
}

impl Replace {
    pub fn load(template: &Template, loader: &Loader<'_>, faults: &mut Diagnostics) -> Self {
        let mut by_text = HashMap::new();
        for replacements in &template.replace {
            match replacements {
                Replacements::Map(pairs) => by_text.extend(pairs.iter().cloned()),
                Replacements::Sheet(file, pointer) => {
                    let pairs = loader.load(file, &pointer.file, None, None).and_then(|sheet| pairs(&sheet));
                    by_text.extend(faults.keep(pairs.map_err(|fault| fault.at(pointer))).into_iter().flatten());
                }
            }
        }
        let mut texts: Vec<&String> = by_text.keys().filter(|text| !text.is_empty()).collect();
        if texts.is_empty() {
            return Self::default();
        }
        texts.sort_by_key(|text| Reverse(text.len()));
        let any = Regex::new(&texts.into_iter().map(|text| regex::escape(text)).collect::<Vec<_>>().join("|"));
        let too_many = |_| {
            Diagnostic::new(Code::LimitExceeded, "Replace has too many entries.").at(&template.pointer_of("Replace"))
        };
        Self { any: faults.keep(any.map_err(too_many)), by_text }
    }

    /// Makes the replacements in one pass, so that none feeds another. It stops once the text has passed `most_bytes`.
    pub fn apply(&self, text: &mut String, most_bytes: u64) {
        let mut replaced = String::new();
        let mut taken = 0;
        for found in self.any.iter().flat_map(|any| any.find_iter(text)) {
            if replaced.len() as u64 > most_bytes {
                break;
            }
            replaced.extend([&text[taken..found.start()], &self.by_text[found.as_str()]]);
            taken = found.end();
        }
        if taken > 0 {
            *text = replaced + &text[taken..];
        }
    }
}

/// The first two columns of every row. A header among them does no harm unless a card quotes it, so the usual ones go.
fn pairs(sheet: &Sheet) -> Result<Vec<(String, String)>, Diagnostic> {
    let is_label = |text: &str| {
        ["find", "from", "to", "replace", "replacement", "with", "key", "value"].contains(&&*text.to_lowercase())
    };
    let mut rows = sheet.rows().filter(|row| !row.text(0).is_empty()).peekable();
    rows.next_if(|row| is_label(row.text(0)) || is_label(row.text(1)));
    rows.map(|row: Row| Ok((row.text(0).to_owned(), row.checked(1)?.to_owned()))).collect()
}
