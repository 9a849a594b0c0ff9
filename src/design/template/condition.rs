//! Conditions. Their operators are found before any cell or constant is put in, so neither can add one.

use std::cmp::Ordering;

use super::constants::Constants;
use super::reference::{Part, Pattern, formula_opening};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::{Limits, within};

#[derive(Clone, Debug)]
pub enum Condition {
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
    Bare(Pattern),
    Compare(Pattern, Operator, Pattern),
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
        let left = left.trim().to_lowercase();
        let right = right.trim().to_lowercase();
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
        let parser = Parser { whole: text, constants, limits };
        if split(text, &["&&", "||"]).len() > 1 {
            return Err(parser.invalid("has && or ||, which are written as and, or"));
        }
        parser.condition(text, 0)
    }

    pub(crate) fn patterns(&self) -> Vec<&Pattern> {
        match self {
            Self::Any(inner) | Self::All(inner) => inner.iter().flat_map(Self::patterns).collect(),
            Self::Not(inner) => inner.patterns(),
            Self::Bare(value) => vec![value],
            Self::Compare(left, _, right) => vec![left, right],
        }
    }
}

struct Parser<'a> {
    whole: &'a str,
    constants: &'a Constants,
    limits: &'a Limits,
}

impl Parser<'_> {
    /// `or` binds least, then `and`, then `not`.
    fn condition(&self, typed: &str, depth: u64) -> Result<Condition, Diagnostic> {
        within(depth, "nesting", self.limits.nesting, "brackets inside each other")?;
        let typed = typed.trim();
        for (word, join) in [(" or ", Condition::Any as fn(_) -> _), (" and ", Condition::All)] {
            if let parts @ [_, _, ..] = &split(typed, &[word])[..] {
                return parts
                    .iter()
                    .map(|(part, _)| self.condition(part, depth + 1))
                    .collect::<Result<_, _>>()
                    .map(join);
            }
        }
        let starts = |sign: &&str| typed.get(..sign.len()).is_some_and(|start| start.eq_ignore_ascii_case(sign));
        if let Some(sign) = ["not ", "not(", "!"].into_iter().find(starts) {
            return Ok(Condition::Not(self.condition(&typed[sign.trim_end_matches('(').len()..], depth + 1)?.into()));
        }
        match (
            &split(typed, &OPERATORS.map(|(sign, _)| sign))[..],
            typed.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')),
        ) {
            ([_], Some(inner)) => self.condition(inner, depth + 1),
            ([_], None) => self.bare(typed, depth),
            (&[(left, sign), (right, _)], _)
                if (has_reference(typed) && !left.is_empty()) || left.trim().parse::<f64>().is_ok() =>
            {
                Ok(Condition::Compare(self.operand(left)?, OPERATORS[sign].1, self.operand(right)?))
            }
            ([_, _], _) => Err(self.invalid("compares no cell: a column's name goes in {{ }}")),
            _ => Err(self.invalid("needs one value on each side of one operator")),
        }
    }

    /// Words beside a reference, as in `{{Type}} is Unit`, would always be true. So would the `Spell` of `{{Type}} = Unit
    /// or Spell`.
    fn bare(&self, typed: &str, depth: u64) -> Result<Condition, Diagnostic> {
        let unfilled = Pattern::parse(typed, &Constants::default(), self.limits)?;
        let has_words = unfilled.0.iter().any(|part| matches!(part, Part::Text(text) if !text.trim().is_empty()));
        let is_switch = !is_true(typed) || ["1", "true", "yes"].iter().any(|yes| typed.eq_ignore_ascii_case(yes));
        if (has_words && !is_switch) || (typed.is_empty() && depth > 0) {
            return Err(self.invalid(&format!("has the part {}, which tests nothing", quoted(typed))));
        }
        self.operand(typed).map(Condition::Bare)
    }

    fn operand(&self, typed: &str) -> Result<Pattern, Diagnostic> {
        let typed = typed.trim();
        let unquoted = ['\'', '"'].into_iter().find_map(|quote| typed.strip_prefix(quote)?.strip_suffix(quote));
        Pattern::parse(unquoted.unwrap_or(typed), self.constants, self.limits)
    }

    fn invalid(&self, fault: &str) -> Diagnostic {
        Diagnostic::new(Code::ConditionInvalid, format!("The condition {} {fault}.", quoted(self.whole)))
            .hint("Write it as {{Cost}} >= 3 and {{Type}} = Spell. Quotes keep a value whole: 'Salt and Pepper'.")
    }
}

fn has_reference(typed: &str) -> bool {
    ["{{", "[[", "${"].iter().any(|sign| typed.contains(sign))
}

/// The pieces of `text` between `signs` that stand outside brackets and quotes, each with the sign after it.
fn split<'a>(text: &'a str, signs: &[&str]) -> Vec<(&'a str, usize)> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut depth = 0u32;
    let mut quote = None;
    let mut previous = ' ';
    let mut is_escaped = false;
    // The depth at which the formula began that it is in.
    let mut formula_depth = None;
    let last_quotes = ['\'', '"'].map(|sign| text.rfind(sign));
    for (at, letter) in text.char_indices() {
        let here = |sign: &&str| text[at..].get(..sign.len()).is_some_and(|typed| typed.eq_ignore_ascii_case(sign));
        let in_formula = formula_depth.is_some();
        let may_quote = if in_formula { !previous.is_alphanumeric() } else { " =<>(".contains(previous) };
        match letter {
            _ if at < start || std::mem::take(&mut is_escaped) => {}
            '\\' if quote.is_some() && in_formula => is_escaped = true,
            _ if quote.is_some() => quote = quote.filter(|&open| open != letter),
            '\'' | '"' if may_quote && !last_quotes.contains(&Some(at)) => quote = Some(letter),
            '{' | '[' | '(' => {
                formula_depth = formula_depth.or(formula_opening(&text[at..]).map(|_| depth));
                depth += 1;
            }
            '}' | ']' | ')' => {
                depth = depth.saturating_sub(1);
                formula_depth = formula_depth.filter(|&outer| outer < depth);
            }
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
