//! All the diagnostics of a run.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Code, Diagnostic};

/// Past this many of one code at one element, further ones only raise the last one's count.
const MOST_OF_A_KIND: usize = 200;

/// The diagnostics of a run, in the order found, with repeats of one cause folded into a count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Diagnostic>", into = "Vec<Diagnostic>")]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    /// Positions in `list`, by code and pointer.
    kinds: HashMap<(Code, Option<String>), Vec<usize>>,
}

impl Diagnostics {
    pub fn push(&mut self, new: Diagnostic) {
        let kind = self.kinds.entry((new.code, new.place.pointer.clone())).or_default();
        let same_cause = |old: &Diagnostic| {
            old.message == new.message && old.severity == new.severity && old.place.file == new.place.file
        };
        let repeat = kind.iter().find(|&&index| same_cause(&self.list[index]));
        let overflow = kind.get(MOST_OF_A_KIND - 1).filter(|&&last| self.list[last].severity == new.severity);
        match repeat.or(overflow) {
            Some(&index) if self.list[index].place == new.place => {}
            Some(&index) => {
                let count = &mut self.list[index].count;
                *count = Some(count.unwrap_or(1).saturating_add(new.count.unwrap_or(1)));
            }
            None => {
                kind.push(self.list.len());
                self.list.push(new);
            }
        }
    }

    /// The value of a step that may fail, keeping its faults so that the caller can go on and find more.
    pub(crate) fn keep<T>(&mut self, result: Result<T, impl Into<Diagnostics>>) -> Option<T> {
        result.map_err(|faults| self.extend(faults.into())).ok()
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.list.iter().any(Diagnostic::is_error)
    }

    /// `value` if there is no error among these.
    pub(crate) fn into_result<T>(self, value: T) -> Result<T, Self> {
        if self.has_errors() { Err(self) } else { Ok(value) }
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, new: I) {
        new.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(new: I) -> Self {
        let mut all = Self::default();
        all.extend(new);
        all
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(one: Diagnostic) -> Self {
        Self::from_iter([one])
    }
}

impl From<Vec<Diagnostic>> for Diagnostics {
    fn from(list: Vec<Diagnostic>) -> Self {
        Self::from_iter(list)
    }
}

impl From<Diagnostics> for Vec<Diagnostic> {
    fn from(all: Diagnostics) -> Self {
        all.list
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}

impl std::error::Error for Diagnostics {}
