//! New names for columns, in one text.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::limits::Limits;
use crate::data::sheet::loose;
use crate::design::template::reference::rename_column;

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
    pub fn new_for(&self, name: &str) -> Option<&str> {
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
    pub fn in_property(&self, text: &str, limits: &Limits) -> String {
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
    pub fn in_lookups(&self, text: &str, tables: &BTreeSet<String>) -> String {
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

pub type Replacements = Vec<(Range<usize>, String)>;

pub fn replaced(text: &str, mut replacements: Replacements) -> String {
    replacements.sort_by_key(|(place, _)| place.start);
    let mut text = text.to_owned();
    for (place, new) in replacements.into_iter().rev() {
        text.replace_range(place, &new);
    }
    text
}
