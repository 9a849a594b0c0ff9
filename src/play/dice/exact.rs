//! Exact odds, within a budget of work.

use std::collections::BTreeMap;

use super::{Fault, Pool, Term};

/// In multiplications: some hundredths of a second.
const BUDGET: usize = 60_000_000;
/// What a pair of totals costs under an operator, where it goes into a map.
const PAIR_COST: usize = 100;
const MOST_TOTALS: usize = 100_000;
/// An exploding die has no highest total, so chains less likely than this are left out.
const NEGLIGIBLE: f64 = 1e-15;

/// The probability of each possible total.
pub(super) type Spread = BTreeMap<i64, f64>;

pub(super) enum Stop {
    Costly,
    Fault(Fault),
}

pub(super) fn spread(term: &Term) -> Result<Spread, Stop> {
    Work { left: BUDGET }.term(term)
}

/// The probabilities of consecutive totals.
#[derive(Clone, Default)]
struct Run {
    lowest: i64,
    chances: Vec<f64>,
}

impl Run {
    fn certain(total: i64) -> Self {
        Self { lowest: total, chances: vec![1.0] }
    }

    /// Adds `other`, with its totals moved by `shift` and its probabilities scaled by `weight`.
    fn add(&mut self, other: &Self, shift: i64, weight: f64) {
        if other.chances.is_empty() || weight == 0.0 {
            return;
        }
        let from = other.lowest + shift;
        if self.chances.is_empty() {
            self.lowest = from;
        } else if from < self.lowest {
            self.chances.splice(..0, std::iter::repeat_n(0.0, (self.lowest - from) as usize));
            self.lowest = from;
        }
        let start = (from - self.lowest) as usize;
        self.chances.resize(self.chances.len().max(start + other.chances.len()), 0.0);
        self.chances[start..].iter_mut().zip(&other.chances).for_each(|(sum, chance)| *sum += chance * weight);
    }

    fn totals(&self) -> impl Iterator<Item = (i64, f64)> {
        (self.lowest..).zip(self.chances.iter().copied()).filter(|&(_, chance)| chance > 0.0)
    }
}

struct Work {
    left: usize,
}

impl Work {
    fn spend(&mut self, factors: &[usize]) -> Result<(), Stop> {
        let cost = factors.iter().fold(1_usize, |cost, &factor| cost.saturating_mul(factor));
        self.left = self.left.checked_sub(cost).ok_or(Stop::Costly)?;
        Ok(())
    }

    fn term(&mut self, term: &Term) -> Result<Spread, Stop> {
        let spread = match term {
            Term::Number(number) => Spread::from([(*number, 1.0)]),
            Term::Pool(pool) => self.pool(pool)?.totals().collect(),
            Term::Binary(operator, left, right) => {
                let left = self.term(left)?;
                let right = self.term(right)?;
                let mut spread = Spread::new();
                self.spend(&[left.len(), right.len(), PAIR_COST])?;
                for (&one, first) in &left {
                    for (&other, second) in &right {
                        *spread.entry(operator.apply(one, other).map_err(Stop::Fault)?).or_default() += first * second;
                    }
                }
                spread
            }
        };
        if spread.len() > MOST_TOTALS { Err(Stop::Costly) } else { Ok(spread) }
    }

    fn pool(&mut self, pool: &Pool) -> Result<Run, Stop> {
        self.spend(&[pool.sides() as usize, PAIR_COST])?;
        match (pool.selections.is_empty(), pool.explodes) {
            (true, _) => self.sum(pool),
            (false, false) => self.selected(pool),
            (false, true) => Err(Stop::Costly),
        }
    }

    fn sum(&mut self, pool: &Pool) -> Result<Run, Stop> {
        let die = self.die(pool)?;
        let width = die.chances.len();
        self.spend(&[pool.count, pool.count.saturating_sub(1) * width / 2 + 1, width])?;
        Ok((0..pool.count).fold(Run::certain(0), |so_far, _| {
            let mut next = Run::default();
            die.totals().for_each(|(score, chance)| next.add(&so_far, score, chance));
            next
        }))
    }

    /// The score of one die, with those that it explodes into.
    fn die(&mut self, pool: &Pool) -> Result<Run, Stop> {
        let mut faces = faces(pool);
        let (top, again) = faces.pop_if(|_| pool.explodes).unwrap_or_default();
        let mut last = Run::default();
        let mut die = Run::default();
        let one = Run::certain(0);
        faces.into_iter().for_each(|(face, chance)| last.add(&one, pool.score(face), chance));
        let mut shift = 0;
        let mut weight = 1.0;
        while weight > NEGLIGIBLE {
            self.spend(&[pool.sides() as usize, PAIR_COST])?;
            die.add(&last, shift, weight);
            (shift, weight) = (shift + pool.score(top), weight * again);
        }
        Ok(die)
    }

    /// Deals the faces out in rising order. `placed[n]` is the score so far when the lowest `n` dice have a face.
    fn selected(&mut self, pool: &Pool) -> Result<Run, Stop> {
        let faces = faces(pool);
        let count = pool.count;
        let kept = pool.kept(pool.count);
        self.spend(&[faces.len(), count + 1, count / 2 + 1, kept.len() * faces.len() / 2 + PAIR_COST / 4])?;
        let mut placed = vec![Run::default(); count + 1];
        placed[0] = Run::certain(0);
        for (index, &(face, chance)) in faces.iter().enumerate().filter(|(_, (_, chance))| *chance > 0.0) {
            let share = chance / faces[index..].iter().map(|(_, chance)| chance).sum::<f64>();
            let mut next = vec![Run::default(); count + 1];
            // How likely it is that 0, 1, 2… of the dice that are left show this face.
            let mut binomial = Run::certain(0);
            for done in (0..=count).rev() {
                for (showing, weight) in binomial.totals() {
                    let end = done + showing as usize;
                    let counted = end.min(kept.end).saturating_sub(done.max(kept.start));
                    next[end].add(&placed[done], counted as i64 * pool.score(face), weight);
                }
                let fewer = std::mem::take(&mut binomial);
                binomial.add(&fewer, 0, 1.0 - share);
                binomial.add(&fewer, 1, share);
            }
            placed = next;
        }
        Ok(placed.swap_remove(count))
    }
}

/// Each face in rising order, with how likely a die is to rest on it after its rerolls.
fn faces(pool: &Pool) -> Vec<(i64, f64)> {
    let is_rerolled = |face: &i64| pool.reroll.as_ref().is_some_and(|reroll| reroll.faces.contains(face));
    let once = pool.reroll.as_ref().is_some_and(|reroll| reroll.once);
    let sides = pool.sides() as f64;
    let rerolled = pool.faces.clone().filter(is_rerolled).count() as f64;
    let chance = |face| match (once, is_rerolled(&face)) {
        (true, true) => rerolled / sides / sides,
        (true, false) => (1.0 + rerolled / sides) / sides,
        (false, true) => 0.0,
        (false, false) => 1.0 / (sides - rerolled),
    };
    pool.faces.clone().map(|face| (face, chance(face))).collect()
}
