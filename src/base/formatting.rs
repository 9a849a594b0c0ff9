//! Bold, italic and the like on a part of a cell. They travel beside the text and never in it, so that whatever reads a
//! cell as an id, a number or a file's name sees plain words.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A set of formats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format(u8);

impl Format {
    pub const PLAIN: Self = Self(0);
    pub const BOLD: Self = Self(1);
    pub const ITALIC: Self = Self(2);
    pub const UNDERLINE: Self = Self(4);
    pub const STRIKE: Self = Self(8);
    pub const SUPERSCRIPT: Self = Self(16);
    pub const SUBSCRIPT: Self = Self(32);

    pub fn has(self, one: Self) -> bool {
        self.0 & one.0 != 0
    }

    /// With each of `changes` turned on or off. `None` leaves one as it is.
    pub fn changed(self, changes: impl IntoIterator<Item = (Self, Option<bool>)>) -> Self {
        changes.into_iter().fold(self, |format, (one, is_on)| match is_on {
            Some(true) => Self(format.0 | one.0),
            Some(false) => Self(format.0 & !one.0),
            None => format,
        })
    }
}

/// The format of each byte of a text. Bytes beyond its end are plain, so that of a plain text is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formatting(Vec<Format>);

impl Formatting {
    pub const PLAIN: &Self = &Self(Vec::new());

    pub fn is_plain(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_bytes(&self) -> impl ExactSizeIterator<Item = u8> {
        self.0.iter().map(|format| format.0)
    }

    pub fn at(&self, byte: usize) -> Format {
        self.0.get(byte).copied().unwrap_or_default()
    }

    pub fn set(&mut self, bytes: Range<usize>, format: Format) {
        if format != Format::PLAIN && !bytes.is_empty() {
            self.0.resize(self.0.len().max(bytes.end), Format::PLAIN);
            self.0[bytes].fill(format);
        }
    }

    /// Adds that of a text which is put at the byte `start`, in place of all from there on.
    pub fn append(&mut self, start: usize, other: &Self) {
        self.0.truncate(start);
        if !other.is_plain() {
            self.0.resize(start, Format::PLAIN);
            self.0.extend(&other.0);
        }
    }

    pub fn slice(&self, bytes: Range<usize>) -> Self {
        Self(self.0.get(bytes.start..bytes.end.min(self.0.len())).unwrap_or_default().to_vec())
    }

    /// That of `part`, which is a slice of its text `whole`.
    pub fn of_part(&self, whole: &str, part: &str) -> Self {
        let start = part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        self.slice(start..start.saturating_add(part.len()))
    }

    /// The stretches of `bytes` that have one format each.
    pub fn runs(&self, bytes: Range<usize>) -> impl Iterator<Item = (Range<usize>, Format)> {
        let mut start = bytes.start;
        std::iter::from_fn(move || {
            let format = self.at(start);
            let known = self.0.len().min(bytes.end);
            let change = (start..known).find(|&byte| self.0[byte] != format);
            let end = change.unwrap_or(if format == Format::PLAIN { bytes.end } else { known });
            let run = std::mem::replace(&mut start, end)..end;
            (!run.is_empty()).then_some((run, format))
        })
    }

    /// Without the formats that every letter of `text` has: those are the whole cell's.
    pub fn partial(&self, text: &str) -> Self {
        let letters = || text.char_indices().filter(|(_, letter)| !letter.is_whitespace()).map(|(at, _)| self.at(at).0);
        let common = letters().fold(u8::MAX, |common, format| common & format);
        if letters().all(|format| format == common) {
            return Self::default();
        }
        Self(self.0.iter().map(|format| Format(format.0 & !common)).collect())
    }

    /// That of `new`, which is what `rewrite` makes of its text `old`. A run ends where the text up to its end is
    /// rewritten to.
    pub fn rewritten(&self, old: &str, new: &str, rewrite: impl Fn(&str) -> String) -> Self {
        /// Starting afresh after so many runs keeps the work linear.
        const BATCH: usize = 64;
        if self.is_plain() || old == new {
            return self.clone();
        }
        let runs: Vec<_> = self.runs(0..old.len()).collect();
        let mut result = Self::default();
        let mut done = 0;
        for batch in runs.chunks(BATCH) {
            let old_start = batch[0].0.start;
            let new_start = done;
            for (run, format) in batch {
                let reached = new_start + shared_start(&rewrite(&old[old_start..run.end]), &new[new_start..]);
                let end = if run.end == old.len() { new.len() } else { reached.max(done) };
                result.set(done..end, *format);
                done = end;
            }
        }
        result
    }

    /// That of `new`, which was made of pieces of its text `old`, in their order, and of other words.
    pub fn traced(&self, old: &str, new: &str) -> Self {
        if self.is_plain() {
            return Self::default();
        }
        if let Some(start) = old.find(new) {
            return self.slice(start..start + new.len());
        }
        let head = shared_start(old, new);
        let ends = old[head..].chars().rev().zip(new[head..].chars().rev());
        let tail: usize = ends.take_while(|(one, other)| one == other).map(|(letter, _)| letter.len_utf8()).sum();
        let mut result = self.slice(0..head);
        let mut done = head;
        for (run, format) in self.runs(head..old.len() - tail) {
            if let Some(found) = new[done..new.len() - tail].find(&old[run.clone()]) {
                done += found + run.len();
                result.set(done - run.len()..done, format);
            }
        }
        result.append(new.len() - tail, &self.slice(old.len() - tail..old.len()));
        result
    }
}

/// How many bytes two texts begin alike with.
fn shared_start(one: &str, other: &str) -> usize {
    one.chars().zip(other.chars()).take_while(|(one, other)| one == other).map(|(letter, _)| letter.len_utf8()).sum()
}
