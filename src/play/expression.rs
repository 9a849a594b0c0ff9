//! The expressions of a Framework's rules. They are rhai, cut down to arithmetic, logic and maths.

use std::sync::LazyLock;

use regex::Regex;
use rhai::packages::{ArithmeticPackage, BasicMathPackage, LogicPackage, Package};
use rhai::{AST, Dynamic, Engine, EvalAltResult, ImmutableString, ParseErrorType, Position, Scope};

use super::value::{Kind, MOST_TEXT_BYTES, Scalar, Values, floor_div};
use crate::base::diagnostic::{Code, Diagnostic, Pointer, quoted};
use crate::base::expression::{MATHS, allow_length, engine};

const MOST_DEPTH: usize = 48;
const FUNCTIONS: [&str; 17] = [
    "min", "max", "abs", "sign", "floor", "ceiling", "round", "sqrt", "hypot", "exp", "ln", "log", "sin", "cos", "tan",
    "to_int", "to_float",
];

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = engine(MOST_DEPTH);
    ArithmeticPackage::new().register_into_engine(&mut engine);
    LogicPackage::new().register_into_engine(&mut engine);
    BasicMathPackage::new().register_into_engine(&mut engine);
    // rhai adds up the text of a whole target, so one attribute's limit would be too tight.
    engine.set_max_string_size(MOST_TEXT_BYTES * 10);
    engine.register_fn("/", divide);
    engine.register_fn("%", |left: i64, right: i64| {
        divide(left, right).map(|times| left.wrapping_sub(times.wrapping_mul(right)))
    });
    engine.register_fn("+", |text: &str, number: i64| format!("{text}{number}"));
    engine.register_fn("+", |number: i64, text: &str| format!("{number}{text}"));
    engine.register_fn("+", |text: &str, number: f64| format!("{text}{}", Scalar::Fraction(number)));
    engine.register_fn("+", |number: f64, text: &str| format!("{}{text}", Scalar::Fraction(number)));
    // A number attribute may be whole or not. rhai has these only for fractions, and gives a fraction back, which
    // would not round down when it is divided.
    for (name, rounded) in [("floor", f64::floor as fn(f64) -> f64), ("ceiling", f64::ceil), ("round", f64::round)] {
        engine.register_fn(name, |number: i64| number);
        engine.register_fn(name, move |number: f64| {
            let number = Scalar::Fraction(rounded(number));
            dynamic(&number.clone().fit(Kind::Number, name).unwrap_or(number))
        });
    }
    for (name, function) in MATHS {
        engine.register_fn(name, move |number: i64| function(number as f64));
    }
    engine.register_fn("hypot", |one: i64, other: i64| (one as f64).hypot(other as f64));
    engine.register_fn("hypot", |one: i64, other: f64| (one as f64).hypot(other));
    engine.register_fn("hypot", |one: f64, other: i64| one.hypot(other as f64));
    refuse_comparing::<i64, ImmutableString>(&mut engine, Kind::Number, Kind::String);
    refuse_comparing::<f64, ImmutableString>(&mut engine, Kind::Number, Kind::String);
    refuse_comparing::<i64, bool>(&mut engine, Kind::Number, Kind::Boolean);
    refuse_comparing::<f64, bool>(&mut engine, Kind::Number, Kind::Boolean);
    refuse_comparing::<bool, ImmutableString>(&mut engine, Kind::Boolean, Kind::String);
    engine
});

/// rhai takes values of two kinds for unequal and unordered, so `hp > "3"` and `1 < hp < 9` would never hold.
fn refuse_comparing<A, B>(engine: &mut Engine, one: Kind, other: Kind)
where
    A: Clone + Send + Sync + 'static,
    B: Clone + Send + Sync + 'static,
{
    let refusal = move || -> Result<bool, Box<EvalAltResult>> { Err(format!("{one} is compared with {other}").into()) };
    for operator in ["==", "!=", "<", "<=", ">", ">="] {
        engine.register_fn(operator, move |_: A, _: B| refusal());
        engine.register_fn(operator, move |_: B, _: A| refusal());
    }
}

fn divide(left: i64, right: i64) -> Result<i64, Box<EvalAltResult>> {
    let cause = if right == 0 { "Division by zero" } else { "Overflow" };
    floor_div(left, right).ok_or_else(|| EvalAltResult::ErrorArithmetic(cause.into(), Position::NONE).into())
}

/// The names that an expression can read, with their values.
#[derive(Clone, Default)]
pub struct Variables(Scope<'static>);

impl Variables {
    pub fn of(values: &Values) -> Self {
        let mut variables = Self::default();
        values.iter().for_each(|(name, value)| variables.add(name, value));
        variables
    }

    pub fn add(&mut self, name: &str, value: &Scalar) {
        self.0.push_dynamic(name, dynamic(value));
    }

    /// Adds an element, whose attributes are read as `name.hp`.
    pub fn add_target(&mut self, name: &str, values: &Values) {
        let map: rhai::Map = values.iter().map(|(name, value)| (name.into(), dynamic(value))).collect();
        self.0.push(name, map);
    }
}

fn dynamic(value: &Scalar) -> Dynamic {
    match value {
        Scalar::Boolean(value) => (*value).into(),
        Scalar::Whole(number) => (*number).into(),
        Scalar::Fraction(number) => (*number).into(),
        Scalar::Text(text) => text.into(),
    }
}

/// A name in an expression's text.
pub struct Word<'a> {
    pub name: &'a str,
    /// What stands before its dot.
    owner: Option<&'a str>,
    is_called: bool,
    offset: usize,
}

/// rhai looks functions and properties up only when it reaches them, and a check must find them on every branch.
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?-u)"(?u:\\.|[^"\\])*"|\d\w*|(?:(\w+)\s*\.\s*)?([A-Za-z_]\w*)(\s*\()?"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    WORD.captures_iter(text).filter_map(|found| {
        let name = found.get(2)?;
        let owner = found.get(1).map(|owner| owner.as_str());
        Some(Word { name: name.as_str(), owner, is_called: found.get(3).is_some(), offset: name.start() })
    })
}

/// The offset of a sign that means something else to rhai than to those who write rules, and what to write.
fn misleading_sign(text: &str) -> Option<(usize, &'static str)> {
    static SIGN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:\\.|[^"\\])*"|\^|//"#).expect("the pattern is valid"));
    SIGN.find_iter(text).find_map(|found| match found.as_str() {
        "^" => Some((found.start(), "Write ** for a power.")),
        "//" => Some((found.start(), "Write / to divide. Between whole numbers it rounds down.")),
        _ => None,
    })
}

/// Whether an expression can refer to something of this name.
pub fn is_name(name: &str) -> bool {
    let mut scope = Scope::new();
    scope.push(name, Dynamic::UNIT);
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && ENGINE.eval_expression_with_scope::<()>(&mut scope, name).is_ok()
}

#[derive(Debug)]
pub struct Expression {
    text: String,
    tree: AST,
    pointer: Pointer,
}

impl Expression {
    /// Compiles `text` and tries it on `samples`. It gives the kind of its result too, unless the samples make it
    /// divide by zero or the like, which real values need not.
    pub fn compile(text: &str, samples: &mut Variables, pointer: &Pointer) -> Result<(Self, Option<Kind>), Diagnostic> {
        let mut expression = Self { text: text.to_owned(), tree: AST::empty(), pointer: pointer.clone() };
        allow_length(text.len()).map_err(|limit| limit.hint("Move parts into \"derived\".").at(pointer))?;
        if let Some((offset, hint)) = misleading_sign(text) {
            let column = text[..offset].chars().count() + 1;
            return Err(expression.fault(Code::ExpressionInvalid, "There is no such operator", column).hint(hint));
        }
        expression.tree = ENGINE.compile_expression_with_scope(&samples.0, text).map_err(|error| {
            let fault = expression.fault(Code::ExpressionInvalid, &error.0.to_string(), expression.column(error.1));
            match &*error.0 {
                ParseErrorType::VariableUndefined(name) => {
                    fault.suggest(name, samples.0.iter_raw().map(|entry| entry.0))
                }
                _ => fault.hint("Write one expression, as in max(0, hp - amount). Text goes in double quotes."),
            }
        })?;
        words(text).try_for_each(|word| expression.check_word(&word, samples))?;
        let kind = match ENGINE.eval_ast_with_scope::<Dynamic>(&mut samples.0, &expression.tree) {
            Ok(result) => Some(expression.value(result)?.kind()),
            Err(error) if matches!(error.unwrap_inner(), EvalAltResult::ErrorArithmetic(..)) => None,
            Err(error) => return Err(expression.failure(Code::ExpressionInvalid, &error)),
        };
        Ok((expression, kind))
    }

    fn check_word(&self, word: &Word, samples: &Variables) -> Result<(), Diagnostic> {
        let target = word.owner.and_then(|owner| samples.0.get_value_ref::<rhai::Map>(owner));
        let (what, known): (_, Vec<&str>) = match target {
            _ if word.is_called && !["if", "else", "switch", "in"].contains(&word.name) => {
                ("function", FUNCTIONS.into())
            }
            Some(target) => ("attribute", target.keys().map(|name| name.as_str()).collect()),
            None => return Ok(()),
        };
        if known.contains(&word.name) {
            return Ok(());
        }
        let column = self.text[..word.offset].chars().count() + 1;
        let message = format!("There is no {what} {}", quoted(word.name));
        Err(self.fault(Code::ExpressionInvalid, &message, column).suggest(word.name, known))
    }

    /// The result, which is for `name` and must be of that `kind` if one is given.
    pub fn evaluate(&self, variables: &mut Variables, kind: Option<Kind>, name: &str) -> Result<Scalar, Diagnostic> {
        let result = ENGINE.eval_ast_with_scope::<Dynamic>(&mut variables.0, &self.tree);
        let value = self.value(result.map_err(|error| self.failure(Code::ExpressionFailed, &error))?)?;
        let kind = kind.unwrap_or(value.kind());
        value.fit(kind, name).map_err(|fault| fault.at(&self.pointer))
    }

    fn value(&self, result: Dynamic) -> Result<Scalar, Diagnostic> {
        let scalar = result.as_int().map(Scalar::Whole).or_else(|_| result.as_float().map(Scalar::Fraction));
        let scalar = scalar.or_else(|_| result.as_bool().map(Scalar::Boolean));
        scalar.or_else(|_| result.into_string().map(Scalar::Text)).map_err(|_| {
            self.fault(Code::ExpressionInvalid, "The result is not a number, text, true or false", 1)
                .hint("Give every \"if\" an \"else\", and name an attribute of a target, as in target.hp.")
        })
    }

    fn failure(&self, code: Code, error: &EvalAltResult) -> Diagnostic {
        let cause = error.unwrap_inner();
        let column = self.column(if error.position().is_none() { cause.position() } else { error.position() });
        let told = cause.to_string();
        let told = told.rsplit_once(" (line ").map_or(&*told, |(message, _)| message);
        match cause {
            EvalAltResult::ErrorTooManyOperations(_) | EvalAltResult::ErrorDataTooLarge(..) => {
                self.fault(Code::LimitExceeded, told, column).hint("Simplify the expression.")
            }
            _ => self.fault(code, told, column).hint("Check the kinds and sizes of the values that meet here."),
        }
    }

    /// In characters from 1, over all lines.
    fn column(&self, position: Position) -> usize {
        let above = self.text.split_inclusive('\n').take(position.line().unwrap_or(1) - 1);
        above.map(|line| line.chars().count()).sum::<usize>() + position.position().unwrap_or(1)
    }

    fn fault(&self, code: Code, message: &str, column: usize) -> Diagnostic {
        Diagnostic::new(code, format!("{message}, at character {column} of {}.", quoted(&self.text))).at(&self.pointer)
    }
}
