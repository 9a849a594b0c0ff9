//! Where a match may begin and end: not in the middle of markup, nor for a `Word` in the middle of one.

use std::cell::OnceCell;
use std::ops::Range;

use icu_segmenter::WordSegmenter;
use unicode_normalization::char::is_combining_mark;

use crate::design::template::glossary::{Finder, Rule};
use crate::design::text::markup;

/// Each list is in order, and is made only if a match needs it.
pub struct Edges<'a> {
    text: &'a str,
    /// Tags, icons and line breaks.
    signs: OnceCell<Vec<Range<usize>>>,
    /// The stars and the like that make bold and italics.
    emphases: OnceCell<Vec<Range<usize>>>,
    word_breaks: OnceCell<Vec<usize>>,
}

impl<'a> Edges<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, signs: OnceCell::new(), emphases: OnceCell::new(), word_breaks: OnceCell::new() }
    }

    pub fn allow(&self, rule: &Rule, bytes: &Range<usize>) -> bool {
        let ends = [bytes.start, bytes.end];
        match rule.finder {
            Finder::Word if !ends.into_iter().all(|at| self.is_word_edge(at)) => false,
            // These may stand for a colour, a font or a part of an icon's name, where markup has no place.
            _ if matches!(rule.finder, Finder::Pair) || is_bracketed(&self.text[bytes.clone()]) => {
                let Some(sign) = cut(self.signs(), bytes.end).filter(|sign| sign.start < bytes.start) else {
                    return true;
                };
                let before = &self.text[sign.start..bytes.start];
                let is_name_of_tag = before.starts_with('<') && !before.contains('=');
                !rule.has_markup && !is_name_of_tag
            }
            _ => ends.into_iter().all(|at| cut(self.signs(), at).is_none()) && !self.breaks_emphasis(bytes),
        }
    }

    fn signs(&self) -> &[Range<usize>] {
        self.signs.get_or_init(|| markup::signs(self.text))
    }

    /// Whether it would take a part of `**`, or nothing but that.
    fn breaks_emphasis(&self, bytes: &Range<usize>) -> bool {
        if !self.text[bytes.clone()].contains(['*', '_', '~']) {
            return false;
        }
        let emphases = self.emphases.get_or_init(|| emphases(self.text));
        let is_one = emphases.binary_search_by_key(&(bytes.start, bytes.end), |sign| (sign.start, sign.end)).is_ok();
        is_one || cut(emphases, bytes.start).or(cut(emphases, bytes.end)).is_some()
    }

    /// Chinese, Japanese and Thai put no space between words, so there a dictionary says where one ends.
    fn is_word_edge(&self, at: usize) -> bool {
        let (before, after) = self.text.split_at(at);
        let in_word = |letter: &char| letter.is_alphanumeric() || is_combining_mark(*letter);
        let last = before.chars().next_back().filter(in_word).filter(|_| !before.ends_with("\\n"));
        let (Some(last), Some(next)) = (last, after.chars().next().filter(in_word)) else { return true };
        let breaks = || WordSegmenter::new_dictionary(Default::default()).segment_str(self.text).collect();
        !(last.is_ascii() && next.is_ascii()) && self.word_breaks.get_or_init(breaks).binary_search(&at).is_ok()
    }
}

/// As `{T}` and `[T]` are.
pub fn is_bracketed(text: &str) -> bool {
    text.starts_with(['{', '[']) && text.ends_with(['}', ']'])
}

/// The stretch that has bytes on both sides of `at`.
fn cut(stretches: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    stretches.get(stretches.partition_point(|stretch| stretch.end <= at)).filter(|stretch| stretch.start < at)
}

/// They are where the text differs from itself with tags for them.
fn emphases(text: &str) -> Vec<Range<usize>> {
    let tagged = markup::emphasis_as_tags(text);
    let mut tagged = tagged.bytes();
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(byte) = tagged.next() {
        let start = at;
        at += 1;
        if text.as_bytes().get(start) != Some(&byte) {
            let name = tagged.by_ref().take_while(|&byte| byte != b'>').last();
            at += usize::from(name != Some(b'i'));
            found.push(start..at);
        }
    }
    found
}
