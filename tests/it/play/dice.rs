use std::collections::BTreeMap;
use std::process::Command;

use deckpress::{Formula, Odds, Throw};
use proptest::prelude::{ProptestConfig, proptest};
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::{Value, json};

use super::table::{assert_refused, success};
use crate::support::TestApp;

fn throws(formula: &str) -> impl Iterator<Item = Throw> {
    let (formula, mut rng) = (Formula::parse(formula).unwrap(), StdRng::seed_from_u64(7));
    std::iter::repeat_with(move || formula.throw(&mut rng).unwrap())
}

fn odds(formula: &str) -> Odds {
    Formula::parse(formula).unwrap().odds(&mut StdRng::seed_from_u64(7)).unwrap()
}

/// The odds found by going through every way that the dice can fall, each sorted from low to high.
fn by_counting(dice: u32, sides: i64, total: impl Fn(&[i64]) -> i64) -> BTreeMap<i64, f64> {
    let mut chances = BTreeMap::new();
    for way in 0..sides.pow(dice) {
        let mut faces: Vec<i64> = (0..dice).map(|die| way / sides.pow(die) % sides + 1).collect();
        faces.sort();
        *chances.entry(total(&faces)).or_default() += 1.0 / sides.pow(dice) as f64;
    }
    chances
}

fn known_odds() -> Vec<(&'static str, BTreeMap<i64, f64>)> {
    let exploding = (1..90).filter(|total| total % 6 != 0).map(|total| (total, 6_f64.powi(-1 - total as i32 / 6)));
    vec![
        ("2d6", (2..=12).map(|total: i64| (total, (6 - (total - 7).abs()) as f64 / 36.0)).collect()),
        ("4d6kh3", by_counting(4, 6, |faces| faces[1..].iter().sum())),
        ("2d20kl1", (1..=20).map(|total| (total, (41 - 2 * total) as f64 / 400.0)).collect()),
        ("1d6!", exploding.collect()),
        ("4d6dh1dl1", by_counting(4, 6, |faces| faces[1] + faces[2])),
        ("4dF", by_counting(4, 3, |faces| faces.iter().sum::<i64>() - 8)),
        ("3d10>=8", by_counting(3, 10, |faces| faces.iter().filter(|&&face| face >= 8).count() as i64)),
        ("4d6kl2<=2", by_counting(4, 6, |faces| faces[..2].iter().filter(|&&face| face <= 2).count() as i64)),
        ("3d4=4", by_counting(3, 4, |faces| faces.iter().filter(|&&face| face == 4).count() as i64)),
        ("1d6ro<=2", (1..=6).map(|total| (total, if total <= 2 { 2.0 / 36.0 } else { 8.0 / 36.0 })).collect()),
        ("1d6rr1", (2..=6).map(|total| (total, 0.2)).collect()),
        ("(1d6-4)/2*3", by_counting(1, 6, |faces| ((faces[0] - 4) as f64 / 2.0).floor() as i64 * 3)),
        ("d%", (1..=100).map(|total| (total, 0.01)).collect()),
    ]
}

#[test]
fn exact_odds_agree_with_counting_and_closed_forms() {
    for (formula, expected) in known_odds() {
        let odds = odds(formula);
        assert!(odds.exact, "{formula}");
        let found: BTreeMap<i64, f64> = odds.distribution.iter().map(|one| (one.total, one.probability)).collect();
        for total in expected.keys().chain(found.keys()) {
            let gap = expected.get(total).unwrap_or(&0.0) - found.get(total).unwrap_or(&0.0);
            assert!(gap.abs() < 1e-12, "{formula} = {total}");
        }
    }
    assert!((odds("4d6kh3").mean - 15869.0 / 1296.0).abs() < 1e-9);
    assert!((odds("1d6!").mean - 4.2).abs() < 1e-9);
    assert!((odds("5d10!>=8").mean - 5.0 * 0.3 / 0.9).abs() < 1e-9);
}

#[test]
fn seeded_throws_pass_a_chi_squared_test_against_the_known_odds() {
    const THROWS: usize = 10_000;
    for (formula, expected) in known_odds() {
        // Totals too rare for the test share one class.
        let class = |total: i64| (expected[&total] * THROWS as f64 >= 10.0).then_some(total);
        let mut classes = BTreeMap::<Option<i64>, (f64, f64)>::new();
        expected
            .iter()
            .for_each(|(&total, chance)| classes.entry(class(total)).or_default().0 += chance * THROWS as f64);
        throws(formula).take(THROWS).for_each(|throw| classes.get_mut(&class(throw.total)).unwrap().1 += 1.0);
        let statistic: f64 = classes.values().map(|(due, seen)| (seen - due).powi(2) / due).sum();
        // The 99.9th percentile, by the Wilson-Hilferty approximation.
        let freedom = (classes.len() - 1) as f64;
        let spread = 2.0 / (9.0 * freedom);
        assert!(statistic < freedom * (1.0 - spread + 3.09 * spread.sqrt()).powi(3), "{formula}: {statistic}");
    }
}

#[test]
fn odds_that_are_costly_are_sampled_and_say_so() {
    let odds = odds("2d6!kh1");
    assert_eq!((odds.exact, odds.samples), (false, Some(100_000)));
    // The best die is a 6 unless neither of the first two is.
    assert!((odds.distribution.last().unwrap().probability - 11.0 / 36.0).abs() < 0.01);
}

#[test]
fn arithmetic_keeps_precedence_and_rounds_down() {
    let cases = [("1+2*3", 7), ("(1+2)*3", 9), ("7/2", 3), ("-7/2", -4), ("7/-2", -4), ("9-3-2", 4), ("2--3d1", 5)];
    let typed = [(" 3D1 + 2 ", 5), ("(1+2)d1", 3), ("0d6", 0), ("2d1 × 3 − 1", 5), ("2d1kh5", 2), ("2d1dl5", 0)];
    for (formula, total) in cases.into_iter().chain(typed) {
        assert_eq!(throws(formula).next().unwrap().total, total, "{formula}");
    }
}

#[test]
fn dropped_and_rerolled_dice_are_listed_but_not_counted() {
    for throw in throws("4d6ro1kh3").take(200) {
        let kept: Vec<i64> = throw.dice.iter().filter(|die| die.kept).map(|die| die.value).collect();
        assert_eq!((kept.len(), kept.iter().sum()), (3, throw.total));
        assert!(throw.dice.iter().all(|die| die.sides == 6 && (die.kept || kept.iter().all(|&one| one >= die.value))));
    }
    assert!(throws("4d6ro1kh3").take(200).any(|throw| throw.dice.len() > 4));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_thrown_within_its_odds_or_refused_at_a_place(
        text in "[-(]?[0-4]?d[1-8F](k[hl][0-3]|d[hl]|r[or](<=|>=)?[0-3]?|[<>]?=[0-5]|[-+*/][0-3](d[1-4]!?)?|[) é]){0,3}"
    ) {
        let mut rng = StdRng::seed_from_u64(1);
        match Formula::parse(&text).and_then(|formula| Ok((formula.throw(&mut rng)?, formula.odds(&mut rng)?))) {
            Ok((throw, odds)) => {
                assert!(odds.distribution.iter().any(|chance| chance.total == throw.total));
                assert!((odds.distribution[0].at_least - 1.0).abs() < 1e-9);
            }
            Err(fault) => assert!(fault.place.column.unwrap() as usize <= text.chars().count() + 1),
        }
    }
}

#[tokio::test]
async fn the_routes_roll_and_give_odds() {
    let app = TestApp::start().await;
    let throw = success(app.post("/roll").json(&json!({"formula": "2d1kh1+2"})).await);
    let die = |kept| json!({"sides": 1, "value": 1, "kept": kept});
    assert_eq!(throw, json!({"formula": "2d1kh1+2", "total": 3, "dice": [die(false), die(true)]}));
    for query in ["1d2%2B3", "1d2+3", "1d2+%2B+3", "1d2kh+3", "3+d2", "1d2+*+1+%2B+3"] {
        let odds = success(app.get(&format!("/odds?formula={query}")).await);
        assert_eq!(odds["distribution"][1], json!({"total": 5, "probability": 0.5, "at_least": 0.5}), "{query}");
    }
}

#[tokio::test]
async fn a_faulty_or_endless_formula_is_refused_at_its_place() {
    let app = TestApp::start().await;
    let (deep, long) = (format!("{}1{}", "(".repeat(400), ")".repeat(400)), "1+".repeat(100_000));
    let faulty = [("", 1), ("2d", 3), ("2d6+", 5), ("2d6 x", 5), ("(1d4", 5), ("1d0", 3), ("1d6/0", 4), ("1d6!!", 5)];
    let ambiguous = [("4d6r1", 4), ("5d10>7", 5), ("2d6ro<3", 6), ("(1d4)d6", 1), ("{{hp}}", 1)];
    let endless =
        [("1d1!", 1), ("2+1d6rr<=6", 3), ("1d2rr1!", 1), ("10001d6", 1), ("6000d6+6000d6", 8), ("9000d2!", 1)];
    let huge = [("99999999999999999999", 1), ("99999999*99999999*9", 9), (&*deep, 33), (&*long, 1001)];
    let invalid = faulty.into_iter().chain(ambiguous).map(|case| (case, "DICE_INVALID"));
    for ((formula, column), code) in invalid.chain(endless.into_iter().chain(huge).map(|case| (case, "LIMIT_EXCEEDED")))
    {
        let problem = assert_refused(app.post("/roll").json(&json!({"formula": formula})).await, 422, code);
        assert_eq!(problem["diagnostics"][0]["column"], column, "{formula:.20}");
        assert!(problem["diagnostics"][0]["hint"].is_string());
    }
    assert_refused(app.get("/odds?formula=1d1!").await, 422, "LIMIT_EXCEEDED");
    assert_refused(app.get("/odds?formula=6/(1d2-1)").await, 422, "DICE_INVALID");
    assert_eq!(success(app.post("/roll").json(&json!({"formula": "10000d1"})).await)["total"], 10_000);
}

#[test]
fn the_command_rolls_and_gives_odds() {
    let run = |args: &[&str]| Command::new(env!("CARGO_BIN_EXE_deckpress")).arg("roll").args(args).output().unwrap();
    let printed = |args: &[&str]| String::from_utf8(run(args).stdout).unwrap();
    assert_eq!(printed(&["-2d1kh1+5"]), "-2d1kh1+5 = 4  [(1) 1]\n");
    assert_eq!(printed(&["20d20", "--seed", "3"]), printed(&["20d20", "--seed", "3"]));
    assert_ne!(printed(&["20d20"]), printed(&["20d20"]));
    assert!(printed(&["2d6", "--odds"]).contains(" 7   16.67%    58.33%"));
    assert_eq!(printed(&["1d2", "--odds", "--json"]).parse::<Value>().unwrap()["mean"], 1.5);
    let refused = run(&["4d6r1"]);
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("character 4"));
}
