//! Conditions. Their operators are found before any cell or constant is put in, so neither can add one.

use std::cmp::Ordering;

use super::constants::Constants;
use super::reference::Pattern;
use crate::diagnostic::{Diagnostic, quoted};
use crate::limits::Limits;

/// Holds when all the tests of any one alternative do: `and` binds tighter than `or`.
#[derive(Clone, Debug)]
pub struct Condition(pub Vec<Vec<Test>>);

#[derive(Clone, Debug)]
pub struct Test {
    pub left: Pattern,
    pub comparison: Option<(Operator, Pattern)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
}

/// Longer signs come first, so that `<=` is not read as `<`.
const OPERATORS: [(&str, Operator); 9] = [
    (" contains ", Operator::Contains),
    ("!=", Operator::NotEqual),
    ("<>", Operator::NotEqual),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

impl Operator {
    /// `numbers` is how the sides compare when both are numbers. Text is equal in any letter case, and has no order.
    pub fn holds(self, left: &str, right: &str, numbers: Option<Ordering>) -> bool {
        let (left, right) = (left.trim().to_lowercase(), right.trim().to_lowercase());
        match self {
            Self::Equal => numbers.map_or(left == right, Ordering::is_eq),
            Self::NotEqual => numbers.map_or(left != right, Ordering::is_ne),
            Self::Contains => !right.is_empty() && left.contains(&right),
            Self::Less => numbers.is_some_and(Ordering::is_lt),
            Self::AtMost => numbers.is_some_and(Ordering::is_le),
            Self::Greater => numbers.is_some_and(Ordering::is_gt),
            Self::AtLeast => numbers.is_some_and(Ordering::is_ge),
        }
    }
}

/// Whether a bare value counts as true.
pub fn is_true(value: &str) -> bool {
    !["", "0", "false", "no"].iter().any(|no| value.trim().eq_ignore_ascii_case(no))
}

impl Condition {
    pub fn parse(text: &str, constants: &Constants, limits: &Limits) -> Result<Self, Diagnostic> {
        let invalid = |fault: &str| {
            Diagnostic::error("CONDITION_INVALID", format!("The condition {} {fault}.", quoted(text)))
                .hint("Write it as {{Cost}} >= 3 and {{Type}} = Spell. Quotes keep a value whole: 'Salt and Pepper'.")
        };
        let operand = |typed: &str| {
            let typed = typed.trim();
            let unquoted = ['\'', '"'].into_iter().find_map(|quote| typed.strip_prefix(quote)?.strip_suffix(quote));
            Pattern::parse(unquoted.unwrap_or(typed), constants, limits)
        };
        let test = |typed: &str, alone: bool| match split(typed, &OPERATORS.map(|(sign, _)| sign))[..] {
            [(bare, _)] if alone || !(bare.trim().is_empty() || operand(bare)?.literal().is_some_and(is_word)) => {
                Ok(Test { left: operand(bare)?, comparison: None })
            }
            [(bare, _)] => Err(invalid(&format!("has the part {}, which tests nothing", quoted(bare.trim())))),
            [(left, sign), (right, _)] if !left.trim().is_empty() => {
                Ok(Test { left: operand(left)?, comparison: Some((OPERATORS[sign].1, operand(right)?)) })
            }
            _ => Err(invalid("needs one value on each side of one operator")),
        };
        if split(text, &["&&", "||"]).len() > 1 {
            return Err(invalid("has && or ||, which are written as and, or"));
        }
        let alone = split(text, &[" or ", " and "]).len() == 1;
        let all = |(tests, _)| split(tests, &[" and "]).into_iter().map(|(typed, _)| test(typed, alone)).collect();
        split(text, &[" or "]).into_iter().map(all).collect::<Result<_, _>>().map(Self)
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let tests = self.0.iter().flatten();
        tests.flat_map(|test| [&test.left].into_iter().chain(test.comparison.as_ref().map(|(_, right)| right)))
    }
}

/// A fixed word that is always true, such as the `Spell` of `{{Type}} = Unit or Spell`.
fn is_word(text: &str) -> bool {
    is_true(text) && !["1", "true", "yes"].iter().any(|yes| text.eq_ignore_ascii_case(yes))
}

/// The pieces of `text` between `signs` that stand outside references and quotes, each with the sign after it.
fn split<'a>(text: &'a str, signs: &[&str]) -> Vec<(&'a str, usize)> {
    let (mut pieces, mut start, mut depth, mut quote) = (Vec::new(), 0, 0u32, None);
    let mut previous = ' ';
    for (at, letter) in text.char_indices() {
        let here = |sign: &&str| text[at..].get(..sign.len()).is_some_and(|typed| typed.eq_ignore_ascii_case(sign));
        match letter {
            _ if at < start => {}
            _ if quote.is_some() => quote = quote.filter(|&open| open != letter),
            '\'' | '"' if depth == 0 && " =<>".contains(previous) && text[at + 1..].contains(letter) => {
                quote = Some(letter)
            }
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => {
                if let Some(sign) = signs.iter().position(here) {
                    pieces.push((&text[start..at], sign));
                    start = at + signs[sign].len();
                }
            }
            _ => {}
        }
        previous = letter;
    }
    pieces.push((&text[start..], 0));
    pieces
}
