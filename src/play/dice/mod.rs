//! Dice formulas such as `4d6kh3+2`: reading them, throwing them and working out their odds.
//!
//! In whatever order they are typed, a pool's modifiers apply as reroll, explode, keep or drop, count successes.

mod exact;
mod odds;
mod parse;
mod throw;

use std::ops::{Range, RangeInclusive};

pub use self::odds::Odds;
pub use self::throw::Throw;
use super::value::{LARGEST, floor_div};
use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// The most dice of one throw, with rerolled and exploded ones.
const MOST_DICE: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Formula {
    text: String,
    term: Term,
}

#[derive(Clone, Debug)]
enum Term {
    Number(i64),
    Pool(Box<Pool>),
    Binary(Operator, Box<Term>, Box<Term>),
}

#[derive(Clone, Copy, Debug)]
struct Operator {
    symbol: char,
    /// In characters from 0, like every place in a formula.
    at: usize,
}

/// Dice of one kind that are thrown together.
#[derive(Clone, Debug)]
struct Pool {
    at: usize,
    count: usize,
    faces: RangeInclusive<i64>,
    reroll: Option<Reroll>,
    explodes: bool,
    selections: Vec<(Selection, usize)>,
    successes: Option<RangeInclusive<i64>>,
}

#[derive(Clone, Debug)]
struct Reroll {
    faces: RangeInclusive<i64>,
    once: bool,
}

#[derive(Clone, Copy, Debug)]
enum Selection {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

/// What is wrong at one place in a formula.
#[derive(Clone, Debug)]
struct Fault {
    code: Code,
    at: usize,
    message: String,
    hint: &'static str,
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        match parse::parse(text) {
            Ok((term, None)) => Ok(Self { text: text.trim().to_owned(), term }),
            Ok((_, Some(fault))) | Err(fault) => Err(fault.within(text)),
        }
    }

    /// Checks the notation alone, for a formula whose numbers are not all known yet. `text` has stand-ins for them, and
    /// a fault quotes `typed`.
    pub(super) fn check_notation(text: &str, typed: &str) -> Result<(), Diagnostic> {
        parse::parse(text).map(drop).map_err(|fault| fault.within(typed))
    }
}

impl Operator {
    fn apply(self, left: i64, right: i64) -> Result<i64, Fault> {
        let result = match self.symbol {
            '+' => left.checked_add(right),
            '-' => left.checked_sub(right),
            '*' => left.checked_mul(right),
            _ if right == 0 => return Err(Fault::invalid(self.at, "This divides by zero", "Change the divisor.")),
            _ => floor_div(left, right),
        };
        result.filter(|result| (-LARGEST..=LARGEST).contains(result)).ok_or_else(|| Fault::too_large(self.at))
    }
}

impl Pool {
    fn sides(&self) -> i64 {
        self.faces.end() - self.faces.start() + 1
    }

    /// What a kept die adds to the total.
    fn score(&self, face: i64) -> i64 {
        self.successes.as_ref().map_or(face, |successes| successes.contains(&face).into())
    }

    /// Which of `count` dice are kept, when they are in rising order.
    fn kept(&self, count: usize) -> Range<usize> {
        self.selections.iter().fold(0..count, |kept, &(selection, amount)| {
            let amount = amount.min(kept.len());
            match selection {
                Selection::KeepHighest => kept.end - amount..kept.end,
                Selection::KeepLowest => kept.start..kept.start + amount,
                Selection::DropHighest => kept.start..kept.end - amount,
                Selection::DropLowest => kept.start + amount..kept.end,
            }
        })
    }
}

impl Fault {
    fn invalid(at: usize, message: impl Into<String>, hint: &'static str) -> Self {
        Self { code: Code::DiceInvalid, at, message: message.into(), hint }
    }

    fn limit(at: usize, message: impl Into<String>, hint: &'static str) -> Self {
        Self { code: Code::LimitExceeded, ..Self::invalid(at, message, hint) }
    }

    fn too_many_dice(at: usize) -> Self {
        let message = format!("This throws more than {MOST_DICE} dice");
        Self::limit(at, message, "Throw fewer dice, and leave a face that neither explodes nor is rerolled.")
    }

    fn too_large(at: usize) -> Self {
        Self::limit(at, format!("This gives a number beyond {LARGEST}"), "Use smaller numbers.")
    }

    fn within(self, formula: &str) -> Diagnostic {
        let column = self.at + 1;
        let message = format!("{}, at character {column} of {}.", self.message, quoted(formula));
        Diagnostic::new(self.code, message).hint(self.hint).at_line(1, column)
    }
}
