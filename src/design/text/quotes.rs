//! `SmartQuotes`: the quotation marks of a language in place of a typewriter's.

use super::{Paragraph, Span};

const APOSTROPHE: &str = "’";
/// Stands for an icon, which counts as a word.
const ICON: char = 'x';

/// The opening and closing marks that `"` and `'` become.
#[derive(Clone, Copy, Debug)]
pub struct Quotes {
    double: [&'static str; 2],
    single: [&'static str; 2],
}

impl Quotes {
    /// Both are in lower case. A language that is not listed has the English marks.
    pub fn of(language: &str, region: &str) -> Self {
        let (double, single) = match (language, region) {
            ("de" | "fr" | "it", "ch" | "li") | ("no" | "nb" | "nn", _) => (["«", "»"], ["‹", "›"]),
            ("de" | "cs" | "sk" | "sl" | "bg" | "is" | "lt" | "et" | "hr" | "sr", _) => (["„", "“"], ["‚", "‘"]),
            ("fr", _) => (["«\u{a0}", "\u{a0}»"], ["“", "”"]),
            ("pt", "br") => (["“", "”"], ["‘", "’"]),
            ("es" | "it" | "pt" | "ca" | "el" | "gl", _) => (["«", "»"], ["“", "”"]),
            ("ru" | "uk" | "be", _) => (["«", "»"], ["„", "“"]),
            ("pl" | "ro", _) => (["„", "”"], ["«", "»"]),
            ("hu", _) => (["„", "”"], ["»", "«"]),
            ("da", _) => (["»", "«"], ["›", "‹"]),
            ("sv" | "fi" | "he", _) => (["”", "”"], ["’", "’"]),
            ("ar" | "fa", _) => (["«", "»"], ["‹", "›"]),
            ("ja", _) | ("zh", "tw" | "hk" | "hant") => (["「", "」"], ["『", "』"]),
            _ => (["“", "”"], ["‘", "’"]),
        };
        Self { double, single }
    }

    /// A quotation may go on through markup, icons and line breaks.
    pub fn apply(self, paragraphs: &mut [Paragraph]) {
        let mut signs = Vec::new();
        for paragraph in paragraphs.iter() {
            for span in &paragraph.spans {
                match span {
                    Span::Text(text, _) => signs.extend(text.chars()),
                    Span::Icon(..) => signs.push(ICON),
                }
            }
            signs.push('\n');
        }
        let marks = self.marks(&signs);
        let mut at = 0;
        for paragraph in paragraphs {
            for span in &mut paragraph.spans {
                let Span::Text(text, _) = span else {
                    at += 1;
                    continue;
                };
                for sign in std::mem::take(text).chars() {
                    match marks[at] {
                        Some(mark) => text.push_str(mark),
                        None => text.push(sign),
                    }
                    at += 1;
                }
            }
            at += 1;
        }
    }

    /// What each sign becomes, unless it stays.
    fn marks(self, signs: &[char]) -> Vec<Option<&'static str>> {
        let mut marks = vec![None; signs.len()];
        let mut in_double = false;
        let mut open_single = None;
        for (at, &sign) in signs.iter().enumerate() {
            let before = at.checked_sub(1).map_or('\n', |before| signs[before]);
            let after = signs.get(at + 1).copied().unwrap_or('\n');
            let starts_word = !after.is_whitespace()
                && (before.is_whitespace()
                    || "([{-–—/".contains(before)
                    || ("\"'".contains(before) && after.is_alphanumeric()));
            match sign {
                // Inches and feet.
                '"' if before.is_ascii_digit() && !in_double => {}
                '\'' if before.is_ascii_digit() && open_single.is_none() && !after.is_alphabetic() => {}
                '"' => {
                    let ends_word = !before.is_whitespace() && after.is_whitespace();
                    // Each paragraph of a long quotation opens it again.
                    let opens_again = before.is_whitespace() && after.is_alphanumeric();
                    in_double = if in_double { opens_again } else { !ends_word };
                    let mark = self.double[usize::from(!in_double)];
                    marks[at] = Some(mark);
                    // A mark that brings its own space takes the place of a typed one.
                    if mark.contains('\u{a0}') && (if in_double { after } else { before }) == ' ' {
                        marks[if in_double { at + 1 } else { at - 1 }] = Some("");
                    }
                }
                // It is an apostrophe, as in 'tis, until a partner turns up.
                '\'' => {
                    marks[at] = Some(APOSTROPHE);
                    if starts_word {
                        open_single = Some(at);
                    } else if !after.is_alphanumeric()
                        && let Some(opening) = open_single.take()
                    {
                        marks[opening] = Some(self.single[0]);
                        marks[at] = Some(self.single[1]);
                    }
                }
                _ => {}
            }
        }
        marks
    }
}
