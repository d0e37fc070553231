//! Paired pass/fail outcomes.

use serde::{Deserialize, Serialize};

use crate::distributions::{Z, sign_test};
use crate::pair::{Units, mean};
use crate::sequence::bounded_mean;
use crate::{Caveat, Pair, Reading, Sampling, power};

/// The paired comparison of pass rates. With several tasks, rates are means of the tasks' own
/// rates and each interval counts tasks, however often they were repeated.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PassSummary {
    /// Pairs that entered the figures.
    pub pairs: usize,
    /// Tasks among those pairs.
    pub tasks: usize,
    /// The baseline alone.
    pub baseline: ArmPasses,
    /// The candidate alone.
    pub candidate: ArmPasses,
    /// Units (pairs, or tasks) in which the baseline passed more often.
    pub baseline_ahead: usize,
    /// Units in which the candidate passed more often.
    pub candidate_ahead: usize,
    /// The candidate's pass rate minus the baseline's, from -1 to 1.
    pub mean_delta: Option<f64>,
    /// 95% interval of `mean_delta`. It excludes zero only if the exact test does.
    pub ci95: Option<[f64; 2]>,
    /// Exact two-sided McNemar test; with several tasks, the exact sign test on their differences.
    pub p_value: Option<f64>,
    /// What this shows and cannot show.
    pub reading: Reading,
}

/// One arm's side of a [`PassSummary`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ArmPasses {
    /// Runs that passed.
    pub passes: usize,
    /// The pass rate, from 0 to 1.
    pub rate: Option<f64>,
    /// Wilson 95% interval of `rate`; after an early stop a confidence sequence.
    pub ci95: Option<[f64; 2]>,
}

impl ArmPasses {
    /// One arm by itself, from each run's task and whether it passed.
    pub fn alone<'a>(
        runs: impl Iterator<Item = (&'a str, bool)> + Clone,
        sampling: Sampling,
    ) -> Self {
        let passes = runs.clone().filter(|(_, passed)| *passed).count();
        let units = Units::of(runs.map(|(task, passed)| (task, f64::from(passed), 0.0)));
        Self::of(passes, &units.baseline, sampling)
    }

    fn of(passes: usize, rates: &[f64], sampling: Sampling) -> Self {
        let rate = mean(rates);
        Self {
            passes,
            rate,
            ci95: rate.map(|rate| match sampling {
                Sampling::Fixed => wilson(rate, rates.len() as f64),
                Sampling::Stopped => bounded_mean(rates),
            }),
        }
    }
}

impl PassSummary {
    /// Summarizes any pairs, none included. `true` is a pass.
    pub fn of(pairs: &[Pair<bool>]) -> Self {
        Self::sampled(pairs, Sampling::Fixed, None)
    }

    /// As [`PassSummary::of`], for pairs under a stopping rule. `p_value` is that rule's, from
    /// [`Race::p_value`](crate::Race::p_value), and takes the place of the exact test's.
    pub fn sampled(pairs: &[Pair<bool>], sampling: Sampling, p_value: Option<f64>) -> Self {
        let units = Units::of(pairs.iter().map(|pair| {
            (
                &*pair.task,
                f64::from(pair.baseline),
                f64::from(pair.candidate),
            )
        }));
        let up = units.deltas.iter().filter(|delta| **delta > 0.0).count();
        let down = units.deltas.iter().filter(|delta| **delta < 0.0).count();
        let mut summary = Self {
            pairs: units.pairs,
            tasks: units.tasks,
            baseline: ArmPasses::of(
                pairs.iter().filter(|pair| pair.baseline).count(),
                &units.baseline,
                sampling,
            ),
            candidate: ArmPasses::of(
                pairs.iter().filter(|pair| pair.candidate).count(),
                &units.candidate,
                sampling,
            ),
            baseline_ahead: down,
            candidate_ahead: up,
            mean_delta: mean(&units.deltas),
            ci95: None,
            p_value: None,
            reading: Reading::open(&units),
        };
        let Some(delta) = summary.mean_delta else {
            return summary;
        };
        let p_value = p_value.unwrap_or_else(|| sign_test(up, down));
        let reading = &mut summary.reading;
        let [mut low, mut high] = match sampling {
            Sampling::Fixed => adjusted_wald(&units.deltas),
            Sampling::Stopped => {
                let shares: Vec<_> = units.deltas.iter().map(|it| (it + 1.0) / 2.0).collect();
                bounded_mean(&shares).map(|share| 2.0 * share - 1.0)
            }
        };
        if !reading.settle(p_value, up > down) {
            // The approximate interval must not claim what the exact test cannot.
            (low, high) = (low.min(0.0), high.max(0.0));
            reading.needed = power::for_passes(units.len(), up, down, delta);
        }
        if units.len() < power::SIGN_TEST_MINIMUM {
            reading.caveats.push(Caveat::TooFewToTest);
        }
        if (up > down && delta < 0.0) || (up < down && delta > 0.0) {
            reading.caveats.push(Caveat::TasksDisagree);
        }
        summary.ci95 = Some([low, high]);
        summary.p_value = Some(p_value);
        summary
    }

    /// Takes another p-value, such as one that is corrected for several tests.
    pub fn retest(&mut self, p_value: f64) {
        self.p_value = Some(p_value);
        let is_higher = self.candidate_ahead > self.baseline_ahead;
        self.reading.settle(p_value, is_higher);
    }
}

/// Wilson's score interval. A task's rate varies no more than one pass/fail draw of the same mean,
/// so counting each task as one draw can only widen it.
fn wilson(rate: f64, count: f64) -> [f64; 2] {
    let pull = Z * Z / count;
    let centre = (rate + pull / 2.0) / (1.0 + pull);
    let margin = Z * (rate * (1.0 - rate) / count + pull / (4.0 * count)).sqrt() / (1.0 + pull);
    [
        if rate == 0.0 { 0.0 } else { centre - margin },
        if rate == 1.0 { 1.0 } else { centre + margin },
    ]
}

/// Bonett and Price (2012), J. Educ. Behav. Stat. 37: the Wald interval after adding one unit won
/// outright by each arm. Written on deltas, it serves per-task differences as well.
fn adjusted_wald(deltas: &[f64]) -> [f64; 2] {
    let count = deltas.len() as f64 + 2.0;
    let centre = deltas.iter().sum::<f64>() / count;
    let square = (deltas.iter().map(|delta| delta * delta).sum::<f64>() + 2.0) / count;
    let margin = Z * ((square - centre * centre) / count).sqrt();
    [(centre - margin).max(-1.0), (centre + margin).min(1.0)]
}
