//! Measures how often each interval covers the truth, and how often identical arms are called
//! different. Prints the tables of `docs/statistics.md`.
//!
//! `cargo run --release -p dsh-stats --example simulate`

use dsh_stats::{Finding, NumberSummary, Pair, PassSummary, Reading};
use fastrand::Rng;

const TRIALS: usize = 20_000;
const SEED: u64 = 1908;

/// Tasks, and pairs of each.
type Size = (usize, usize);
const SIZES: [Size; 7] = [
    (1, 3),
    (1, 10),
    (1, 30),
    (1, 100),
    (3, 10),
    (10, 5),
    (30, 3),
];

#[derive(Debug, Clone, Copy)]
enum Noise {
    Normal,
    /// Log-normal with σ = 1: one run in 50 is eight times the median.
    Skewed,
}

struct NumberRates {
    false_positives: f64,
    coverage: f64,
    coverage_of_t: f64,
    coverage_ignoring_tasks: f64,
}

struct PassRates {
    false_positives: f64,
    false_positives_ignoring_tasks: f64,
    arm_coverage: f64,
    delta_coverage: f64,
}

fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

/// A positive factor with mean 1.
fn log_normal(random: &mut Rng, sigma: f64) -> f64 {
    (sigma * normal(random) - sigma * sigma / 2.0).exp()
}

/// Draws a trial. `task` gives the two arms' true values on a new task; `run` one run's result.
fn draw<T>(
    random: &mut Rng,
    (tasks, repeats): Size,
    task: impl Fn(&mut Rng) -> [f64; 2],
    run: impl Fn(&mut Rng, f64) -> T,
) -> Vec<Pair<T>> {
    let mut pairs = Vec::new();
    for name in 0..tasks {
        let [baseline, candidate] = task(random);
        for _ in 0..repeats {
            pairs.push(Pair::on(
                name.to_string(),
                run(random, baseline),
                run(random, candidate),
            ));
        }
    }
    pairs
}

/// Runs cost 100 on average and the candidate `ratio` times that. Among several tasks, sizes
/// differ and each arm has tasks that suit it.
fn numbers(random: &mut Rng, size: Size, noise: Noise, ratio: f64) -> Vec<Pair<f64>> {
    let spread = if size.0 > 1 { 1.0 } else { 0.0 };
    let task = |random: &mut Rng| {
        let scale = 100.0 * log_normal(random, 0.5 * spread);
        [1.0, ratio].map(|arm| scale * arm * log_normal(random, 0.3 * spread))
    };
    draw(random, size, task, |random, mean| match noise {
        Noise::Normal => mean * (1.0 + 0.2 * normal(random)),
        Noise::Skewed => mean * log_normal(random, 1.0),
    })
}

/// Each arm passes at its rate on average. Among several tasks, an arm's chance on one task is
/// Beta(rate / (1 - rate), 1), so its repeats there are alike.
fn passes(random: &mut Rng, size: Size, rates: [f64; 2]) -> Vec<Pair<bool>> {
    let task = |random: &mut Rng| {
        rates.map(|rate| {
            if size.0 > 1 {
                random.f64().powf(1.0 / rate - 1.0)
            } else {
                rate
            }
        })
    };
    draw(random, size, task, |random, chance| random.f64() < chance)
}

fn ignoring_tasks<T>(pairs: Vec<Pair<T>>) -> Vec<Pair<T>> {
    pairs
        .into_iter()
        .map(|pair| (pair.baseline, pair.candidate).into())
        .collect()
}

fn covers(interval: Option<[f64; 2]>, truth: f64) -> bool {
    interval.is_some_and(|[low, high]| (low..=high).contains(&truth))
}

fn differs(reading: &Reading) -> bool {
    matches!(reading.finding, Finding::Lower | Finding::Higher)
}

/// The percentage of seeded trials in which `happens`.
fn rate(trials: usize, happens: impl Fn(&mut Rng) -> bool) -> f64 {
    let mut random = Rng::with_seed(SEED);
    100.0 * (0..trials).filter(|_| happens(&mut random)).count() as f64 / trials as f64
}

fn number_rates(trials: usize, size: Size, noise: Noise) -> NumberRates {
    let halved = |random: &mut Rng| numbers(random, size, noise, 0.5);
    NumberRates {
        false_positives: rate(trials, |random| {
            differs(&NumberSummary::of(&numbers(random, size, noise, 1.0)).reading)
        }),
        coverage: rate(trials, |random| {
            covers(NumberSummary::of(&halved(random)).ci95, -50.0)
        }),
        coverage_of_t: rate(trials, |random| {
            covers(NumberSummary::of(&halved(random)).t_ci95, -50.0)
        }),
        coverage_ignoring_tasks: rate(trials, |random| {
            covers(
                NumberSummary::of(&ignoring_tasks(halved(random))).ci95,
                -50.0,
            )
        }),
    }
}

fn pass_rates(trials: usize, size: Size, baseline: f64) -> PassRates {
    let same = |random: &mut Rng| passes(random, size, [baseline; 2]);
    let worse =
        |random: &mut Rng| PassSummary::of(&passes(random, size, [baseline, baseline - 0.25]));
    PassRates {
        false_positives: rate(trials, |random| {
            differs(&PassSummary::of(&same(random)).reading)
        }),
        false_positives_ignoring_tasks: rate(trials, |random| {
            differs(&PassSummary::of(&ignoring_tasks(same(random))).reading)
        }),
        arm_coverage: rate(trials, |random| {
            covers(worse(random).baseline.ci95, baseline)
        }),
        delta_coverage: rate(trials, |random| covers(worse(random).ci95, -0.25)),
    }
}

fn main() {
    let clustered = |size: Size, rate: f64| {
        if size.0 > 1 {
            format!("{rate:.1}%")
        } else {
            String::new()
        }
    };
    println!(
        "| Noise | Tasks × pairs | False positives | Coverage | Coverage of plain t | Coverage if tasks were ignored |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    for noise in [Noise::Normal, Noise::Skewed] {
        for size in SIZES {
            let NumberRates {
                false_positives,
                coverage,
                coverage_of_t,
                coverage_ignoring_tasks,
            } = number_rates(TRIALS, size, noise);
            let ignoring = clustered(size, coverage_ignoring_tasks);
            println!(
                "| {noise:?} | {} × {} | {false_positives:.1}% | {coverage:.1}% | {coverage_of_t:.1}% | {ignoring} |",
                size.0, size.1
            );
        }
    }
    println!(
        "\n| Pass rate | Tasks × pairs | False positives | Coverage, one arm | Coverage, difference | False positives if tasks were ignored |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    for baseline in [0.5, 0.9] {
        for size in SIZES {
            let PassRates {
                false_positives,
                false_positives_ignoring_tasks,
                arm_coverage,
                delta_coverage,
            } = pass_rates(TRIALS, size, baseline);
            let ignoring = clustered(size, false_positives_ignoring_tasks);
            println!(
                "| {:.0}% | {} × {} | {false_positives:.1}% | {arm_coverage:.1}% | {delta_coverage:.1}% | {ignoring} |",
                100.0 * baseline,
                size.0,
                size.1
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: usize = 1_000;
    /// Three standard errors of a 5% rate over `QUICK` trials, in points.
    const ERROR: f64 = 2.1;

    #[test]
    fn pass_rates_keep_their_level_even_when_clustered() {
        for size in [(1, 10), (1, 100), (3, 10), (30, 3)] {
            let rates = pass_rates(QUICK, size, 0.5);
            assert!(rates.false_positives <= 5.0 + ERROR, "{size:?}");
            assert!(rates.arm_coverage >= 95.0 - ERROR, "{size:?}");
            assert!(rates.delta_coverage >= 95.0 - ERROR, "{size:?}");
        }
        assert!(pass_rates(QUICK, (3, 10), 0.5).false_positives_ignoring_tasks > 15.0);
    }

    #[test]
    fn the_t_interval_keeps_its_level_on_normal_noise() {
        let rates = number_rates(QUICK, (1, 10), Noise::Normal);
        assert!((rates.false_positives - 5.0).abs() <= ERROR);
        assert!((rates.coverage - 95.0).abs() <= ERROR);
    }

    #[test]
    fn skew_and_clusters_do_not_make_identical_arms_differ() {
        assert!(number_rates(QUICK, (1, 10), Noise::Skewed).false_positives <= 5.0 + ERROR);
        let clustered = number_rates(QUICK, (10, 5), Noise::Normal);
        assert!(clustered.false_positives <= 5.0 + ERROR);
        assert!(clustered.coverage > clustered.coverage_ignoring_tasks + 15.0);
    }

    #[test]
    fn skew_and_clusters_keep_a_coverage_of_94_percent() {
        for (size, noise) in [
            ((1, 10), Noise::Skewed),
            ((10, 5), Noise::Normal),
            ((10, 5), Noise::Skewed),
        ] {
            let rates = number_rates(QUICK, size, noise);
            assert!(
                rates.coverage >= 94.0 && rates.coverage_of_t < 94.0,
                "{size:?} {noise:?}"
            );
        }
    }

    #[test]
    fn the_pairs_advised_have_about_the_power_promised() {
        // New trials are drawn from the pilot itself, so its difference is the truth.
        let pilot = [
            [(false, true); 4].as_slice(),
            &[(true, false)],
            &[(true, true); 5],
        ]
        .concat();
        let needed = PassSummary::of(&pilot.iter().copied().map(Pair::from).collect::<Vec<_>>())
            .reading
            .needed
            .unwrap();
        let power = rate(QUICK, |random| {
            let pairs: Vec<_> = (0..needed.units)
                .map(|_| pilot[random.usize(..10)].into())
                .collect();
            differs(&PassSummary::of(&pairs).reading)
        });
        assert!((75.0..=87.0).contains(&power), "{power}% with {needed:?}");

        // Deltas with mean 0.5 and deviation 1.
        let needed = NumberSummary::of(&[(0.0, -0.5), (0.0, 0.5), (0.0, 1.5)].map(Pair::from))
            .reading
            .needed
            .unwrap();
        let power = rate(QUICK, |random| {
            let pairs: Vec<_> = (0..needed.units)
                .map(|_| (0.0, 0.5 + normal(random)).into())
                .collect();
            differs(&NumberSummary::of(&pairs).reading)
        });
        assert!((75.0..=87.0).contains(&power), "{power}% with {needed:?}");
    }
}
