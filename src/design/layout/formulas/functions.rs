//! What the functions of a formula do. How many values each has was checked when it was read.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rhai::{Array, Engine};

use super::decimals::Mark;
use super::operators::of_numbers;
use super::value::{Outcome, Value, settled};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::within;
use crate::design::layout::Filled;
use crate::design::template::reference::formula::Function;

/// A number has no more digits than this on either side of its point.
const MOST_PLACES: f64 = 15.0;

/// Counts the text that `repeat` makes on one face, before it is made.
#[derive(Clone)]
pub struct Room {
    most_bytes: u64,
    taken_bytes: Arc<AtomicU64>,
}

impl Room {
    pub fn new(most_bytes: u64) -> Self {
        Self { most_bytes, taken_bytes: Arc::default() }
    }

    fn take(&self, bytes: u64) -> Result<(), Diagnostic> {
        let taken = self.taken_bytes.load(Ordering::Relaxed).saturating_add(bytes);
        within(taken, "face_text_bytes", self.most_bytes, "bytes of repeated text on a face")?;
        self.taken_bytes.store(taken, Ordering::Relaxed);
        Ok(())
    }
}

pub fn register(engine: &mut Engine) {
    for (name, function) in Function::all() {
        engine.register_fn(Function::symbol(name), move |room: Room, values: Array| {
            // A value is nothing where an `if` within it has no `else`.
            let values: Option<Vec<Outcome>> = values.into_iter().map(|value| value.try_cast()).collect();
            values.map(|values| call(function, values, &room)).ok_or_else(|| Box::<rhai::EvalAltResult>::from(name))
        });
    }
}

fn call(function: Function, values: Vec<Outcome>, room: &Room) -> Outcome {
    let mut values = values.into_iter();
    let mut next = || values.next().unwrap_or_else(|| Ok(Value::Cell(Filled::default())));
    let first = next()?;
    match function {
        Function::If => {
            let then = next();
            if first.holds() { then } else { next() }
        }
        Function::Repeat => repeat(first, &next()?, room),
        Function::Round => of_numbers(&first, &next()?, round),
        Function::Hypot => of_numbers(&first, &next()?, f64::hypot),
        Function::Min => extreme(first, values, f64::lt),
        Function::Max => extreme(first, values, f64::gt),
        Function::Pi => Value::number(std::f64::consts::PI, None),
        Function::Stepped(function) => Value::number(function(settled(first.to_number()?)), first.cell()),
        Function::Smooth(function) => Value::number(function(first.to_number()?), first.cell()),
    }
}

fn extreme(first: Value, others: impl Iterator<Item = Outcome>, beats: fn(&f64, &f64) -> bool) -> Outcome {
    let mut best = first;
    for other in others {
        let other = other?;
        if beats(&other.to_number()?, &best.to_number()?) {
            best = other;
        }
    }
    Value::number(best.to_number()?, best.cell())
}

/// A half goes away from zero. It is the 1.005 that was typed that is rounded, not the 1.00499… that is stored.
fn round(number: f64, places: f64) -> f64 {
    let scale = 10f64.powf(settled(places).trunc().clamp(-MOST_PLACES, MOST_PLACES));
    settled(number * scale).round() / scale
}

/// A fraction of a time is dropped, as by a spreadsheet's REPT.
fn repeat(text: Value, times: &Value, room: &Room) -> Outcome {
    let count = settled(times.to_number()?).trunc();
    if count < 0.0 {
        let fault = Diagnostic::new(Code::ValueInvalid, format!("A text cannot be repeated {count} times."));
        return Err(fault.hint("Give 0 or more, as max(0, Cost) does.").at_cell(&times.cell()));
    }
    let mut repeated = Filled { cell: times.cell_with(&text), ..Filled::default() };
    let mark = if let Value::Text(_, mark) = text { mark } else { Mark::Point };
    let piece = text.into_filled(mark);
    if !piece.text.is_empty() {
        room.take((count * piece.text.len() as f64) as u64).map_err(|limit| limit.at_cell(&repeated.cell))?;
        (0..count as u64).for_each(|_| repeated.push(&piece));
    }
    Ok(Value::Text(repeated, mark))
}
