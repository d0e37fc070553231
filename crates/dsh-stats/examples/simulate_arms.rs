//! Measures how often stopping early calls equal arms different and what it saves, and how often a
//! rating's interval covers the truth. Prints the last tables of `docs/statistics.md`.
//!
//! `cargo run --release -p dsh-stats --example simulate_arms`

use dsh_stats::{Game, Pair, PassSummary, Race, holm, ratings};
use fastrand::Rng;

const TRIALS: usize = 10_000;
const SEED: u64 = 1949;

/// Each unit's pass rate for each arm.
type Results = Vec<Vec<f64>>;

/// Shares of all trials in percent, but for `runs`.
#[derive(Default)]
struct Rates {
    /// Any two arms were called different, by a trial of fixed size.
    fixed: f64,
    /// The same, under the stopping rule.
    different: f64,
    /// Two arms that are equal were called different under the rule.
    false_positives: f64,
    /// The share of the planned runs that were made.
    runs: f64,
    /// The interval of the first two arms' difference held the truth.
    coverage: f64,
}

/// Two arms, of which the second wins and loses a pair with these chances.
fn pair(random: &mut Rng, [win, loss]: [f64; 2]) -> Vec<f64> {
    match random.f64() {
        draw if draw < win => vec![0.0, 1.0],
        draw if draw < win + loss => vec![1.0, 0.0],
        _ => vec![1.0, 1.0],
    }
}

/// One task, run twice by arms with these mean pass rates. An arm's chance on it is
/// Beta(rate / (1 - rate), 1), so its repeats are alike.
fn task(random: &mut Rng, rates: &[f64]) -> Vec<f64> {
    let of_arm = |rate: &f64| {
        let chance = random.f64().powf(1.0 / rate - 1.0);
        (f64::from(random.f64() < chance) + f64::from(random.f64() < chance)) / 2.0
    };
    rates.iter().map(of_arm).collect()
}

fn as_pairs(results: &[Vec<f64>], [a, b]: [usize; 2]) -> Vec<Pair<bool>> {
    let repeats = |(name, rates): (usize, &Vec<f64>)| {
        [0.25, 0.75].map(|bar| Pair::on(name.to_string(), rates[a] > bar, rates[b] > bar))
    };
    results.iter().enumerate().flat_map(repeats).collect()
}

fn fixed_p_value(results: &Results, [a, b]: [usize; 2]) -> f64 {
    let signs = results
        .iter()
        .map(|it| Pair::from((it[a] > it[b], it[b] > it[a])));
    PassSummary::of(&signs.collect::<Vec<_>>())
        .p_value
        .unwrap_or(1.0)
}

/// `truth` has each arm's mean pass rate, or anything with the same differences.
fn simulate(
    trials: usize,
    units: usize,
    truth: &[f64],
    unit: impl Fn(&mut Rng) -> Vec<f64>,
) -> Rates {
    let (arms, mut random, mut rates) = (truth.len(), Rng::with_seed(SEED), Rates::default());
    let duels: Vec<_> = (0..arms)
        .flat_map(|a| (a + 1..arms).map(move |b| [a, b]))
        .collect();
    let settled = |p_value: &dyn Fn([usize; 2]) -> f64| {
        let adjusted = holm(&duels.iter().map(|duel| p_value(*duel)).collect::<Vec<_>>());
        let found = duels.iter().zip(adjusted).filter(|(_, p)| *p < 0.05);
        found.map(|(duel, _)| *duel).collect::<Vec<_>>()
    };
    let share = 100.0 / trials as f64;
    for _ in 0..trials {
        let results: Results = (0..units).map(|_| unit(&mut random)).collect();
        let mut race = Race::new(arms, units);
        results.iter().for_each(|unit| race.push(unit));
        let made = |arm| race.stopped_after(arm).unwrap_or(units);
        let found = settled(&|duel| race.p_value(duel));
        let pairs = as_pairs(&results[..made(0).min(made(1))], [0, 1]);
        let summary = PassSummary::sampled(&pairs, race.sampling(), Some(race.p_value([0, 1])));
        let covers = |[low, high]: [f64; 2]| (low..=high).contains(&(truth[1] - truth[0]));

        rates.fixed +=
            share * f64::from(!settled(&|duel| fixed_p_value(&results, duel)).is_empty());
        rates.different += share * f64::from(!found.is_empty());
        rates.false_positives +=
            share * f64::from(found.iter().any(|[a, b]| truth[*a] == truth[*b]));
        rates.runs += share * (0..arms).map(made).sum::<usize>() as f64 / (arms * units) as f64;
        rates.coverage += share * f64::from(summary.ci95.is_some_and(covers));
    }
    rates
}

/// How often the first of five players' intervals holds its true rating, in rounds of three.
fn rating_coverage(trials: usize, rounds: usize) -> f64 {
    const STRENGTHS: [f64; 5] = [1.0, 0.5, 0.0, -0.5, -1.0];
    let mut random = Rng::with_seed(SEED);
    let round = |random: &mut Rng| {
        let mut players = [0, 1, 2, 3, 4];
        random.shuffle(&mut players);
        // With Gumbel noise on each, any two follow Bradley and Terry's model.
        let shown = STRENGTHS.map(|strength| strength - (-random.f64().ln()).ln());
        let game = |[a, b]: [usize; 2]| Game {
            players: [players[a], players[b]],
            score: f64::from(shown[players[a]] > shown[players[b]]),
        };
        [[0, 1], [0, 2], [1, 2]].map(game).to_vec()
    };
    let truth = 1000.0 + 400.0 * STRENGTHS[0] / std::f64::consts::LN_10;
    let rated = (0..trials).filter_map(|_| {
        let contests: Vec<_> = (0..rounds).map(|_| round(&mut random)).collect();
        let [low, high] = ratings(5, &contests)[0]?.ci95;
        Some((low..=high).contains(&truth))
    });
    let rated: Vec<_> = rated.collect();
    100.0 * rated.iter().filter(|covers| **covers).count() as f64 / rated.len() as f64
}

fn main() {
    let row = |name: String, it: Rates| {
        println!(
            "| {name} | {:.1}% | {:.1}% | {:.1}% | {:.0}% | {:.1}% |",
            it.fixed, it.different, it.false_positives, it.runs, it.coverage
        );
    };
    println!(
        "| Arms | Different, fixed size | Different, stopping early | False positives | Runs made | Coverage |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for [win, loss] in [
        [0.15, 0.15],
        [0.5, 0.5],
        [0.15, 0.05],
        [0.3, 0.05],
        [0.55, 0.05],
    ] {
        let rates = simulate(TRIALS, 100, &[loss, win], |random| {
            pair(random, [win, loss])
        });
        row(
            format!(
                "2, 100 pairs: win {:.0}%, loss {:.0}%",
                100.0 * win,
                100.0 * loss
            ),
            rates,
        );
    }
    let fields: [(&str, &[f64]); 5] = [
        ("all 50%", &[0.5; 3]),
        ("all 50%", &[0.5; 5]),
        ("all 50%", &[0.5; 16]),
        ("80, 80, 50, 20, 20%", &[0.8, 0.8, 0.5, 0.2, 0.2]),
        ("90, 40, 30, 30, 10%", &[0.9, 0.4, 0.3, 0.3, 0.1]),
    ];
    for (name, truth) in fields {
        let rates = simulate(TRIALS, 60, truth, |random| task(random, truth));
        row(format!("{}, 60 tasks × 2: {name}", truth.len()), rates);
    }
    println!("\n| Rounds | Coverage of a rating |\n|--:|--:|");
    for rounds in [10, 30, 100] {
        println!("| {rounds} | {:.1}% |", rating_coverage(TRIALS, rounds));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: usize = 400;

    #[test]
    fn equal_arms_are_rarely_called_different_however_many_there_are() {
        for truth in [&[0.5; 2][..], &[0.5; 5], &[0.8, 0.8, 0.2, 0.2]] {
            let rates = simulate(QUICK, 40, truth, |random| task(random, truth));
            assert!(rates.false_positives <= 5.0, "{truth:?}");
            assert!(rates.coverage >= 95.0, "{truth:?}");
        }
    }

    #[test]
    fn a_clear_difference_is_found_with_under_a_third_of_the_runs() {
        let rates = simulate(QUICK, 100, &[0.05, 0.55], |random| {
            pair(random, [0.55, 0.05])
        });
        assert!(rates.different > 99.0 && rates.runs < 30.0);
    }

    #[test]
    fn a_ratings_interval_keeps_its_level() {
        assert!(rating_coverage(QUICK, 30) >= 93.0);
    }
}
