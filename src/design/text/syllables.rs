//! `Hyphenate`: soft hyphens between the syllables of each word.

pub use hypher::Lang as Hyphenation;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::hyphens::{NON_JOINER, SOFT_HYPHEN};

/// Shorter words stay whole.
const SHORTEST_WORD: usize = 5;
/// The fewest letters on either side of a hyphen.
const FEWEST_LETTERS: usize = 2;

pub fn with_soft_hyphens(text: &str, language: Hyphenation) -> String {
    let is_letter = |sign: char| sign.is_alphabetic() || is_combining_mark(sign);
    let (before, after) = language.bounds();
    // The patterns know an accented letter only as one sign.
    let text: String = text.nfc().collect();
    let mut hyphenated = String::with_capacity(text.len() * 2);
    for token in text.split_inclusive(char::is_whitespace) {
        if is_left_alone(token) {
            hyphenated.push_str(token);
            continue;
        }
        for part in token.split_inclusive(|sign| !is_letter(sign)) {
            let word = part.trim_end_matches(|sign| !is_letter(sign));
            if word.chars().count() < SHORTEST_WORD {
                hyphenated.push_str(part);
                continue;
            }
            let syllables =
                hypher::hyphenate_bounded(word, language, before.max(FEWEST_LETTERS), after.max(FEWEST_LETTERS));
            for (place, syllable) in syllables.enumerate() {
                if place > 0 {
                    // A ligature across the hyphen would hold the line together. In other scripts, this changes letters.
                    if hyphenated.ends_with(|letter: char| letter.is_ascii()) {
                        hyphenated.push(NON_JOINER);
                    }
                    hyphenated.push(SOFT_HYPHEN);
                }
                hyphenated.push_str(syllable);
            }
            hyphenated.push_str(&part[word.len()..]);
        }
    }
    hyphenated
}

/// A word with soft hyphens of its own breaks only there. In an address or a code, a hyphen would seem to belong to it.
fn is_left_alone(token: &str) -> bool {
    let has_inner_dot = token.split('.').skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
    has_inner_dot || token.contains(|sign: char| sign.is_ascii_digit() || matches!(sign, SOFT_HYPHEN | '@' | '_'))
}
