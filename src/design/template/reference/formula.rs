//! `{{= Wood + Stone}}`, compiled once for all cards.
//!
//! The engine never sees a column's name or a cell. Each name, number, text and reference is an operand, which it knows
//! only as a variable. So a name may be in any script, and no cell can be run.

use std::sync::{Arc, LazyLock};

use rhai::{AST, Engine, ParseErrorType, Scope};

use super::{Filter, Pattern};
use crate::base::expression::{self, MATHS};

/// Each term of a sum lies one deeper than the one before.
const MOST_DEPTH: usize = 128;

/// The variable that holds how much text `repeat` may still make. Every function is given it.
pub const ROOM: &str = "room";

#[derive(Clone, Debug)]
pub struct Formula {
    /// As it was typed, for messages.
    pub typed: String,
    pub tree: Arc<AST>,
    /// In the order of their [`variable`]s.
    pub operands: Vec<Operand>,
    pub filters: Vec<Filter>,
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.typed == other.typed
    }
}

#[derive(Clone, Debug)]
pub enum Operand {
    Number(f64),
    Truth(bool),
    /// In quotes.
    Text(Pattern),
    /// A column, or any other reference. It is a number wherever one is needed.
    Reference(Pattern),
}

impl Formula {
    /// Those of its operands that may read something.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::Text(pattern) | Operand::Reference(pattern) => Some(pattern),
            Operand::Number(_) | Operand::Truth(_) => None,
        })
    }
}

/// The name under which the engine knows an operand.
pub fn variable(operand: usize) -> String {
    format!("v{operand}")
}

/// What a `switch` compares for a text. It is safe to put between quotes in code.
pub fn key(text: &str) -> String {
    text.trim().bytes().map(|byte| format!("{byte:02x}")).collect()
}

/// An engine that can read formulas, but has yet to be told what their operators do.
pub fn engine() -> Engine {
    expression::engine(MOST_DEPTH)
}

pub(super) fn compile(code: &str, operands: usize) -> Result<AST, ParseErrorType> {
    static READER: LazyLock<Engine> = LazyLock::new(engine);
    let mut scope = Scope::new();
    for name in (0..operands).map(variable).chain([ROOM.to_owned()]) {
        scope.push(name, ());
    }
    READER.compile_expression_with_scope(&scope, code).map_err(|error| *error.0)
}

#[derive(Clone, Copy, Debug)]
pub enum Function {
    If,
    Repeat,
    Round,
    Min,
    Max,
    Hypot,
    Pi,
    /// Of one number, as it would print. That matters to those which jump, as `floor` does.
    Stepped(fn(f64) -> f64),
    /// Of one number.
    Smooth(fn(f64) -> f64),
}

impl Function {
    /// Each with its name.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let own = [
            ("if", Self::If),
            ("repeat", Self::Repeat),
            ("round", Self::Round),
            ("min", Self::Min),
            ("max", Self::Max),
            ("abs", Self::Smooth(f64::abs)),
            ("floor", Self::Stepped(f64::floor)),
            ("ceil", Self::Stepped(f64::ceil)),
            ("ceiling", Self::Stepped(f64::ceil)),
            ("sign", Self::Stepped(|number| if number == 0.0 { 0.0 } else { number.signum() })),
            ("to_int", Self::Stepped(f64::trunc)),
            ("to_float", Self::Smooth(std::convert::identity)),
            ("hypot", Self::Hypot),
            ("pi", Self::Pi),
        ];
        own.into_iter().chain(MATHS.map(|(name, function)| (name, Self::Smooth(function))))
    }

    /// What the engine calls the function of this name. It keeps some names, such as `if`, for itself.
    pub fn symbol(name: &str) -> String {
        format!("call_{name}")
    }

    /// How many values it takes, and what they are.
    pub(super) fn takes(self) -> (std::ops::RangeInclusive<usize>, &'static str) {
        match self {
            Self::If => (2..=3, "test, then, otherwise"),
            Self::Repeat => (2..=2, "text, times"),
            Self::Round => (1..=2, "number, places"),
            Self::Min | Self::Max => (1..=usize::MAX, "one, other"),
            Self::Hypot => (2..=2, "one, other"),
            Self::Pi => (0..=0, ""),
            Self::Stepped(_) | Self::Smooth(_) => (1..=1, "number"),
        }
    }
}
