//! Works out a formula for one item. Its operands are filled in as any reference is, and the engine joins them.

mod decimals;
mod functions;
mod operators;
mod value;

use std::sync::LazyLock;

use rhai::{Dynamic, Engine, EvalAltResult};

use self::decimals::Mark;
pub use self::decimals::ends_in_tag;
pub use self::functions::Room;
use self::value::{Outcome, Value};
use super::resolver::{Resolver, Use};
use super::scope::{Filled, Scope};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::design::template::reference::formula::{self, Formula, Operand, ROOM};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = formula::engine();
    operators::register(&mut engine);
    functions::register(&mut engine);
    engine
});

impl Resolver<'_> {
    pub(super) fn formula(&mut self, formula: &Formula, scope: &Scope<'_>, purpose: Use) -> Result<Filled, Diagnostic> {
        let is_printed = purpose != Use::Value && !self.is_in_tag;
        let language = self.references.template.language.as_deref().filter(|_| is_printed);
        let mark = language.map_or(Mark::Point, Mark::of);
        let mut variables = rhai::Scope::with_capacity(formula.operands.len() + 1);
        let mut bytes = 0;
        let mut blanks = Vec::new();
        for (index, operand) in formula.operands.iter().enumerate() {
            let outcome = match self.operand(operand, scope, mark) {
                // A lookup may miss on a branch that is not taken.
                Err(fault) if fault.code != Code::LookupMissing => return Err(fault),
                outcome => outcome,
            };
            bytes += outcome.as_ref().map_or(0, Value::text_bytes);
            self.allow_text(bytes as u64)?;
            blanks.extend(outcome.iter().filter(|value| value.is_blank()).filter_map(Value::cell));
            variables.push(formula::variable(index), outcome);
        }
        let most_bytes = self.references.limits.face_text_bytes;
        variables.push(ROOM, self.repeat_room.get_or_insert_with(|| Room::new(most_bytes)).clone());

        let result = ENGINE.eval_ast_with_scope::<Dynamic>(&mut variables, &formula.tree);
        let mut filled = outcome(result, formula)?.into_filled(mark);
        // `Copies` would take a blank cell for the whole count, since a format may hide a number in it.
        if self.item_count.is_none() {
            filled.cell.take_if(|cell| blanks.contains(cell));
        }
        if purpose == Use::Markup {
            self.replace_in(&mut filled);
        }
        filled.apply(&formula.filters);
        Ok(filled)
    }

    fn operand(&mut self, operand: &Operand, scope: &Scope<'_>, mark: Mark) -> Outcome {
        match operand {
            Operand::Number(number) => Value::number(*number, None),
            Operand::Truth(truth) => Ok(Value::Truth(*truth, None)),
            Operand::Text(pattern) => self.fill(pattern, scope, Use::Value).map(|text| Value::Text(text, mark)),
            Operand::Reference(pattern) => self.fill(pattern, scope, Use::Value).map(Value::Cell),
        }
    }
}

fn outcome(result: Result<Dynamic, Box<EvalAltResult>>, formula: &Formula) -> Outcome {
    let failed = |what: &str, hint: &str| {
        Diagnostic::new(Code::ExpressionFailed, format!("The formula {} {what}.", quoted(&formula.typed))).hint(hint)
    };
    let no_branch = || failed("has no branch for this card", "Give each if an else, and each switch a case _.");
    match result.as_ref().map_err(|error| error.unwrap_inner()) {
        Ok(_) => result.ok().and_then(Dynamic::try_cast).unwrap_or_else(|| Err(no_branch())),
        // The test of an `if`, or the subject of a `switch`, was at fault.
        Err(EvalAltResult::ErrorRuntime(fault, _)) => Err(fault.clone().try_cast().unwrap_or_else(no_branch)),
        Err(EvalAltResult::ErrorTooManyOperations(_)) => {
            Err(failed("has too many parts", "Work out some in the sheet."))
        }
        Err(_) => Err(no_branch()),
    }
}
