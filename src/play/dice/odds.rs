//! How likely each total of a formula is.

use std::collections::BTreeMap;

use rand::Rng;
use serde::Serialize;
use utoipa::ToSchema;

use super::exact::{self, Spread, Stop};
use super::{Fault, Formula};
use crate::base::diagnostic::Diagnostic;

const MOST_SAMPLES: u32 = 100_000;
/// Sampling stops after this many dice, so that a huge pool takes no longer than a small one.
const MOST_SAMPLED_DICE: usize = 5_000_000;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Odds {
    pub formula: String,
    /// False if the odds are estimated from `samples` throws.
    pub exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<u32>,
    pub mean: f64,
    /// From the lowest total to the highest.
    pub distribution: Vec<Chance>,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Chance {
    pub total: i64,
    pub probability: f64,
    /// The probability of this total or a higher one.
    pub at_least: f64,
}

impl Formula {
    /// `rng` is used only where exact odds would take long.
    pub fn odds(&self, rng: &mut dyn Rng) -> Result<Odds, Diagnostic> {
        let found = match exact::spread(&self.term) {
            Ok(spread) => Ok((spread, None)),
            Err(Stop::Costly) => self.sample(rng).map(|(spread, samples)| (spread, Some(samples))),
            Err(Stop::Fault(fault)) => Err(fault),
        };
        let (spread, samples) = found.map_err(|fault| fault.within(&self.text))?;
        let mut at_least = 0.0_f64;
        let falling = spread.iter().rev().map(|(&total, &probability)| {
            at_least = (at_least + probability).min(1.0);
            Chance { total, probability, at_least }
        });
        let mut distribution: Vec<Chance> = falling.collect();
        distribution.reverse();
        let mean = distribution.iter().map(|chance| chance.total as f64 * chance.probability).sum();
        Ok(Odds { formula: self.text.clone(), exact: samples.is_none(), samples, mean, distribution })
    }

    fn sample(&self, rng: &mut dyn Rng) -> Result<(Spread, u32), Fault> {
        let mut counts = BTreeMap::<i64, u32>::new();
        let mut dice = Vec::new();
        let mut samples = 0;
        let mut thrown = 0;
        while samples < MOST_SAMPLES && thrown < MOST_SAMPLED_DICE {
            dice.clear();
            *counts.entry(self.term.throw(rng, &mut dice)?).or_default() += 1;
            samples += 1;
            thrown += dice.len();
        }
        let shares = counts.into_iter().map(|(total, count)| (total, f64::from(count) / f64::from(samples)));
        Ok((shares.collect(), samples))
    }
}
