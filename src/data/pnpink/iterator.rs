//! `*[a b c]`: a list of values, each of which makes a variant of its row. A list knows its length without being
//! spelled out, so `*[1..999999999]` can be refused at once.

use super::words::{Word, closing_bracket, first_word, is_gap};

#[derive(Debug)]
pub struct List<'a> {
    /// Its number of stars. Lists of one level advance together, and fewer stars vary faster.
    pub level: usize,
    /// Each piece, after the length of the list up to and with it.
    pieces: Vec<(u64, Piece<'a>)>,
}

#[derive(Debug)]
enum Piece<'a> {
    Word(Word<'a>),
    Made(String),
    Numbers { from: i64, to: i64, digits: usize },
    Letters { from: u8, to: u8 },
}

impl<'a> List<'a> {
    /// The iterator that `text` starts with, and what follows it.
    pub fn parse_start(text: &'a str) -> Option<(Self, &'a str)> {
        let after_stars = text.trim_start_matches('*');
        let level = text.len() - after_stars.len();
        let inner = after_stars.strip_prefix('[').filter(|_| level > 0)?;
        let end = closing_bracket(inner, '[', ']')?;
        let mut pieces = Vec::new();
        let mut length = 0u64;
        let mut rest = inner[..end].trim_start_matches(is_gap);
        while !rest.is_empty() {
            let (times, repeated) = repeat_count(rest);
            let (word, after) = first_word(repeated, is_gap);
            let piece = Piece::range(word).unwrap_or(Piece::Word(word));
            length = length.saturating_add(piece.len().saturating_mul(times));
            pieces.push((length, piece));
            rest = after.trim_start_matches(is_gap);
        }
        (length > 0).then(|| (Self { level, pieces }, &inner[end + 1..]))
    }

    /// `values` is not empty.
    pub fn of(level: usize, values: Vec<String>) -> Self {
        Self { level, pieces: (1..).zip(values.into_iter().map(Piece::Made)).collect() }
    }

    /// The bytes in its longest word.
    pub fn longest(&self) -> usize {
        let bytes = |(_, piece): &(u64, Piece)| match piece {
            Piece::Word(Word::Bare(text) | Word::Quoted(text) | Word::Several(text)) => text.len(),
            Piece::Made(text) => text.len(),
            Piece::Numbers { .. } | Piece::Letters { .. } => 0,
        };
        self.pieces.iter().map(bytes).max().unwrap_or(0)
    }

    pub fn len(&self) -> u64 {
        self.pieces.last().map_or(0, |(length, _)| *length)
    }

    /// The value at `index`, starting over past the end. A cell of tags must `keep_quotes` to keep a tag whole.
    pub fn get(&self, index: u64, keep_quotes: bool) -> String {
        let index = index % self.len();
        let at = self.pieces.partition_point(|(length, _)| *length <= index);
        let start = at.checked_sub(1).map_or(0, |before| self.pieces[before].0);
        let piece = &self.pieces[at].1;
        let step = (index - start) % piece.len();
        match *piece {
            Piece::Word(Word::Quoted(text)) if keep_quotes && text.contains(is_gap) => format!("\"{text}\""),
            Piece::Word(Word::Bare(text) | Word::Quoted(text) | Word::Several(text)) => text.trim().to_owned(),
            Piece::Made(ref text) => text.clone(),
            Piece::Numbers { from, to, digits } => {
                format!("{:0digits$}", i128::from(from) + i128::from(step) * if to < from { -1 } else { 1 })
            }
            Piece::Letters { from, to } => {
                char::from(if to < from { from - step as u8 } else { from + step as u8 }).into()
            }
        }
    }
}

/// The 2 and the `x` of `2*x`.
fn repeat_count(text: &str) -> (u64, &str) {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - after_digits.len()];
    match after_digits.strip_prefix('*') {
        Some(repeated) if !digits.is_empty() && repeated.starts_with(|c| !is_gap(c)) => {
            (digits.parse().unwrap_or(u64::MAX), repeated)
        }
        _ => (1, text),
    }
}

impl Piece<'_> {
    fn range(word: Word) -> Option<Self> {
        let Word::Bare(text) = word else { return None };
        let (first, last) = text.split_once("..")?;
        if let (Some(from), Some(to)) = (whole_number(first), whole_number(last)) {
            let padded = [first, last].into_iter().filter(|end| end.len() > 1 && end.starts_with('0'));
            return Some(Self::Numbers { from, to, digits: padded.map(str::len).max().unwrap_or(0).min(32) });
        }
        match (first.as_bytes(), last.as_bytes()) {
            (&[from @ b'a'..=b'z'], &[to @ b'a'..=b'z']) | (&[from @ b'A'..=b'Z'], &[to @ b'A'..=b'Z']) => {
                Some(Self::Letters { from, to })
            }
            _ => None,
        }
    }

    fn len(&self) -> u64 {
        match *self {
            Self::Word(_) | Self::Made(_) => 1,
            Self::Numbers { from, to, .. } => from.abs_diff(to).saturating_add(1),
            Self::Letters { from, to } => u64::from(from.abs_diff(to)) + 1,
        }
    }
}

/// One too large to hold counts as the largest, so that its range is refused and not printed.
fn whole_number(text: &str) -> Option<i64> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    text.parse().map(Some).unwrap_or_else(|error: std::num::ParseIntError| match error.kind() {
        PosOverflow => Some(i64::MAX),
        NegOverflow => Some(i64::MIN),
        _ => None,
    })
}
