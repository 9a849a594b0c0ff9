//! One throw of a formula.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Fault, Formula, MOST_DICE, Pool, Term};
use crate::base::diagnostic::Diagnostic;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Throw {
    pub formula: String,
    pub total: i64,
    /// In the order thrown.
    pub dice: Vec<Die>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Die {
    /// A Fate die has 3, with the values -1, 0 and 1.
    pub sides: i64,
    pub value: i64,
    /// False if it was dropped or rerolled.
    pub kept: bool,
}

impl Formula {
    pub fn throw(&self, rng: &mut dyn Rng) -> Result<Throw, Diagnostic> {
        let mut dice = Vec::new();
        let total = self.term.throw(rng, &mut dice).map_err(|fault| fault.within(&self.text))?;
        Ok(Throw { formula: self.text.clone(), total, dice })
    }
}

impl Term {
    pub(super) fn throw(&self, rng: &mut dyn Rng, dice: &mut Vec<Die>) -> Result<i64, Fault> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Pool(pool) => pool.throw(rng, dice),
            Self::Binary(operator, left, right) => operator.apply(left.throw(rng, dice)?, right.throw(rng, dice)?),
        }
    }
}

impl Pool {
    fn throw(&self, rng: &mut dyn Rng, dice: &mut Vec<Die>) -> Result<i64, Fault> {
        let first = dice.len();
        for _ in 0..self.count {
            while self.settle(rng, dice)? == *self.faces.end() && self.explodes {}
        }
        let own = &mut dice[first..];
        if !self.selections.is_empty() {
            let mut rising: Vec<&mut Die> = own.iter_mut().filter(|die| die.kept).collect();
            rising.sort_by_key(|die| die.value);
            let kept = self.kept(rising.len());
            rising.into_iter().enumerate().for_each(|(rank, die)| die.kept = kept.contains(&rank));
        }
        Ok(own.iter().filter(|die| die.kept).map(|die| self.score(die.value)).sum())
    }

    /// Throws one die until it needs no reroll, and gives its face.
    fn settle(&self, rng: &mut dyn Rng, dice: &mut Vec<Die>) -> Result<i64, Fault> {
        let mut reroll = self.reroll.as_ref();
        while dice.len() < MOST_DICE {
            let value = rng.random_range(self.faces.clone());
            let kept = !reroll.is_some_and(|reroll| reroll.faces.contains(&value));
            dice.push(Die { sides: self.sides(), value, kept });
            if kept {
                return Ok(value);
            }
            reroll = reroll.filter(|reroll| !reroll.once);
        }
        Err(Fault::too_many_dice(self.at))
    }
}
