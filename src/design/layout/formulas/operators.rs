//! What the operators of a formula do.

use std::cmp::Ordering;

use rhai::{Dynamic, Engine, EvalAltResult, Position};

use super::decimals::{Mark, ends_in_tag};
use super::value::{Outcome, Value, settled};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::design::template::reference::formula;

type Binary = fn(Value, Value) -> Outcome;

const BINARY: [(&str, Binary); 12] = [
    ("+", add),
    ("-", |left, right| of_numbers(&left, &right, |left, right| left - right)),
    ("*", |left, right| of_numbers(&left, &right, |left, right| left * right)),
    ("**", |left, right| of_numbers(&left, &right, f64::powf)),
    ("/", |left, right| of_numbers(&left, divisor(&right)?, |left, right| left / right)),
    // As a spreadsheet's MOD, it has the sign of its divisor.
    ("%", |left, right| {
        of_numbers(&left, divisor(&right)?, |left, right| left - right * settled(left / right).floor())
    }),
    ("==", |left, right| Ok(Value::Truth(are_equal(&left, &right)?, left.cell_with(&right)))),
    ("!=", |left, right| Ok(Value::Truth(!are_equal(&left, &right)?, left.cell_with(&right)))),
    ("<", |left, right| in_order(&left, &right, Ordering::is_lt)),
    ("<=", |left, right| in_order(&left, &right, Ordering::is_le)),
    (">", |left, right| in_order(&left, &right, Ordering::is_gt)),
    (">=", |left, right| in_order(&left, &right, Ordering::is_ge)),
];

pub fn register(engine: &mut Engine) {
    for (sign, operator) in BINARY {
        engine.register_fn(sign, move |left: Outcome, right: Outcome| operator(left?, right?));
    }
    // The right side counts only if the left leaves it open, so `N > 0 && 6 / N > 2` is safe.
    for (sign, decisive) in [("&", false), ("|", true)] {
        engine.register_fn(sign, move |left: Outcome, right: Outcome| -> Outcome {
            let left = left?;
            let deciding = if left.holds() == decisive { left } else { right? };
            Ok(Value::Truth(deciding.holds(), deciding.cell()))
        });
    }
    engine.register_fn("!", |value: Outcome| value.map(|value| Value::Truth(!value.holds(), value.cell())));
    for (sign, factor) in [("-", -1.0), ("+", 1.0)] {
        engine.register_fn(sign, move |value: Outcome| -> Outcome {
            let value = value?;
            Value::number(factor * value.to_number()?, value.cell())
        });
    }

    // What the translation of a formula puts around a lone operand, the test of an `if` and the subject of a `switch`.
    engine.register_fn("alone", |value: Outcome| match value? {
        Value::Cell(filled) if filled.text.trim().is_empty() => Value::number(0.0, filled.cell),
        value => Ok(value),
    });
    engine.register_fn("holds", |test: Outcome| test.map(|test| test.holds()).map_err(thrown));
    engine.register_fn("key", |subject: Outcome| subject.map(|subject| formula::key(&lower(&subject))).map_err(thrown));
}

fn thrown(fault: Diagnostic) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(fault), Position::NONE).into()
}

pub fn of_numbers(left: &Value, right: &Value, operator: fn(f64, f64) -> f64) -> Outcome {
    Value::number(operator(left.to_number()?, right.to_number()?), left.cell_with(right))
}

/// Two cells are always added, so that a word among numbers is a fault and never prints as `3many`.
fn add(left: Value, right: Value) -> Outcome {
    let ((&Value::Text(_, mark), _) | (_, &Value::Text(_, mark))) = (&left, &right) else {
        return of_numbers(&left, &right, |left, right| left + right);
    };
    let cell = left.cell_with(&right);
    let mut joined = left.into_filled(mark);
    joined.push(&right.into_filled(if ends_in_tag(&joined.text) { Mark::Point } else { mark }));
    joined.cell = cell;
    joined.picture = None;
    Ok(Value::Text(joined, mark))
}

fn divisor(value: &Value) -> Result<&Value, Diagnostic> {
    if settled(value.to_number()?) != 0.0 {
        return Ok(value);
    }
    let fault = Diagnostic::new(Code::ExpressionFailed, "A formula divides by zero.");
    Err(fault.hint("A blank counts as 0. Guard it, as in if(Cost == 0, 0, Power / Cost).").at_cell(&value.cell()))
}

fn are_equal(left: &Value, right: &Value) -> Result<bool, Diagnostic> {
    match (left, right) {
        (Value::Text(..), _) | (_, Value::Text(..)) => Ok(lower(left) == lower(right)),
        (Value::Truth(truth, _), cell @ Value::Cell(_)) | (cell @ Value::Cell(_), Value::Truth(truth, _)) => {
            Ok(cell.holds() == *truth)
        }
        _ => match (left.to_number(), right.to_number()) {
            (Ok(left), Ok(right)) => Ok(settled(left) == settled(right)),
            (Err(fault), Ok(_)) | (Ok(_), Err(fault)) if fault.code == Code::NumberAmbiguous => Err(fault),
            _ => Ok(lower(left) == lower(right)),
        },
    }
}

/// Numbers are ordered by size and texts by their letters. One of each has no order.
fn in_order(left: &Value, right: &Value, is_wanted: fn(Ordering) -> bool) -> Outcome {
    if matches!((left, right), (Value::Truth(..), _) | (_, Value::Truth(..))) {
        let fault = Diagnostic::new(Code::ExpressionFailed, "A formula asks whether true or false is more or less.");
        return Err(fault.hint("Write 1 < Cost && Cost < 5 in place of 1 < Cost < 5."));
    }
    let is_words =
        |value: &Value| value.is_blank() || value.to_number().is_err_and(|fault| fault.code != Code::NumberAmbiguous);
    let order = if is_words(left) && is_words(right) {
        lower(left).cmp(&lower(right))
    } else {
        settled(left.to_number()?).total_cmp(&settled(right.to_number()?))
    };
    Ok(Value::Truth(is_wanted(order), left.cell_with(right)))
}

/// Texts are alike in any letter case.
fn lower(value: &Value) -> String {
    value.clone().into_filled(Mark::Point).text.trim().to_lowercase()
}
