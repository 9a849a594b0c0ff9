//! `deckpress roll`: throws dice, or shows their odds.

use std::io::{self, Write};

use rand::SeedableRng;
use rand::rngs::StdRng;
use serde::Serialize;

use crate::base::diagnostic::Diagnostics;
use crate::base::output::write_failed;
use crate::play::dice::{Formula, Odds, Throw};

const BAR_WIDTH: f64 = 40.0;
/// Totals at either end that would print as 0.00% are left out of the table.
const FAINT: f64 = 0.00005;

#[derive(Debug, clap::Args)]
pub struct Roll {
    /// Dice notation, such as 4d6kh3+2
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// Show how likely each total is, instead of throwing
    #[arg(long)]
    odds: bool,
    /// Print JSON, as the HTTP routes answer
    #[arg(long)]
    json: bool,
    /// Throw the same dice each time
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,
}

pub fn run(args: &Roll) -> Result<(), Diagnostics> {
    let formula = Formula::parse(&args.formula)?;
    let mut rng = args.seed.map_or_else(rand::make_rng, StdRng::seed_from_u64);
    let out = &mut io::stdout().lock();
    let written = match (args.odds, args.json) {
        (true, true) => write_json(out, &formula.odds(&mut rng)?),
        (true, false) => write_odds(out, &formula.odds(&mut rng)?),
        (false, true) => write_json(out, &formula.throw(&mut rng)?),
        (false, false) => write_throw(out, &formula.throw(&mut rng)?),
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(write_failed(error).into()),
        _ => Ok(()),
    }
}

fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(value)?)
}

fn write_throw(out: &mut impl Write, throw: &Throw) -> io::Result<()> {
    let faces = throw.dice.iter().map(|die| if die.kept { die.value.to_string() } else { format!("({})", die.value) });
    writeln!(out, "{} = {}  [{}]", throw.formula, throw.total, faces.collect::<Vec<_>>().join(" "))
}

fn write_odds(out: &mut impl Write, odds: &Odds) -> io::Result<()> {
    let basis = odds.samples.map_or("exact".to_owned(), |samples| format!("estimated from {samples} throws"));
    writeln!(
        out,
        "{}: mean {:.2}, {basis}\n{:>8} {:>8} {:>9}",
        odds.formula, odds.mean, "total", "chance", "at least"
    )?;
    let peak = odds.distribution.iter().map(|chance| chance.probability).fold(0.0, f64::max);
    for chance in &odds.distribution {
        let at_most = 1.0 - chance.at_least + chance.probability;
        if chance.at_least.min(at_most) >= FAINT {
            let bar = "█".repeat((chance.probability / peak * BAR_WIDTH).round() as usize);
            let share = chance.probability * 100.0;
            let at_least = chance.at_least * 100.0;
            writeln!(out, "{:>8} {share:>7.2}% {at_least:>8.2}%  {bar}", chance.total)?;
        }
    }
    Ok(())
}
