//! The expression engine that a Framework's rules and a template's formulas share. It is rhai, with no statements,
//! loops or functions of its own. Each user adds the operators that fit its numbers.

use rhai::{Engine, OptimizationLevel};

use super::diagnostic::{Code, Diagnostic};

const MOST_BYTES: usize = 2_000;
const MOST_OPERATIONS: u64 = 2_000;
const MOST_ENTRIES: usize = 1_000;

type OfFraction = fn(f64) -> f64;

/// The functions of one number that mean the same to both.
pub const MATHS: [(&str, OfFraction); 7] = [
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("ln", f64::ln),
    ("log", f64::log10),
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
];

/// An engine for expressions that lie up to `most_depth` deep.
pub fn engine(most_depth: usize) -> Engine {
    let mut engine = Engine::new_raw();
    engine
        .set_strict_variables(true)
        .set_fail_on_invalid_map_property(true)
        .set_allow_looping(false)
        .set_max_operations(MOST_OPERATIONS)
        .set_max_expr_depths(most_depth)
        .set_max_array_size(MOST_ENTRIES)
        .set_max_map_size(MOST_ENTRIES)
        .set_optimization_level(OptimizationLevel::None)
        // Fast operators would bypass those that are registered.
        .set_fast_operators(false);
    for word in ["eval", "Fn", "call", "curry", "print", "debug"] {
        engine.disable_symbol(word);
    }
    engine
}

pub fn allow_length(bytes: usize) -> Result<(), Diagnostic> {
    if bytes > MOST_BYTES {
        return Err(Diagnostic::new(Code::LimitExceeded, format!("The expression is longer than {MOST_BYTES} bytes.")));
    }
    Ok(())
}
