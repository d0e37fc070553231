//! Paired measurements: time, tokens, cost.

use serde::{Deserialize, Serialize};
use statrs::statistics::{Data, Median};

use crate::distributions::{ALPHA, sign_test, t_beyond, t_test};
use crate::pair::{Units, mean};
use crate::skew::{self, SKEWED};
use crate::{Caveat, Finding, Pair, Reading, Sampling, power, sequence};

/// Larger values count as infinite, which keeps every sum and interval finite.
const LARGEST: f64 = 1e150;

/// The paired comparison of a measurement. With several tasks, every mean and median is over the
/// tasks' own means, so each task weighs the same.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NumberSummary {
    /// Pairs that entered the figures.
    pub pairs: usize,
    /// Tasks among those pairs.
    pub tasks: usize,
    /// Pairs left out because a value is NaN, infinite or beyond ±1e150.
    pub dropped: usize,
    /// The baseline alone.
    pub baseline: ArmNumbers,
    /// The candidate alone.
    pub candidate: ArmNumbers,
    /// Mean of candidate minus baseline.
    pub mean_delta: Option<f64>,
    /// Median of candidate minus baseline.
    pub median_delta: Option<f64>,
    /// `mean_delta` as a percentage of the baseline's mean; absent when that is zero.
    pub percent: Option<f64>,
    /// 95% interval of `mean_delta`, from two pairs up. It is `t_ci95`, widened for several tasks
    /// or a long tail, and after an early stop a confidence sequence.
    pub ci95: Option<[f64; 2]>,
    /// Student's t interval, as other statistics programs give it.
    #[serde(default)]
    pub t_ci95: Option<[f64; 2]>,
    /// Two-sided paired t-test; the exact sign test where every delta is the same.
    pub p_value: Option<f64>,
    /// What this shows and cannot show.
    pub reading: Reading,
}

/// One arm's side of a [`NumberSummary`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ArmNumbers {
    /// The arm's mean.
    pub mean: Option<f64>,
    /// The arm's median.
    pub median: Option<f64>,
}

impl ArmNumbers {
    fn of(values: &[f64]) -> Self {
        Self {
            mean: mean(values),
            median: median(values),
        }
    }
}

impl NumberSummary {
    /// Summarizes any pairs, none included. Give NaN for an unknown value: its pair is dropped.
    pub fn of(pairs: &[Pair<f64>]) -> Self {
        Self::sampled(pairs, Sampling::Fixed)
    }

    /// As [`NumberSummary::of`], for pairs whose number a stopping rule may have decided.
    pub fn sampled(pairs: &[Pair<f64>], sampling: Sampling) -> Self {
        let usable =
            |pair: &&Pair<f64>| pair.baseline.abs() <= LARGEST && pair.candidate.abs() <= LARGEST;
        let units = Units::of(
            pairs
                .iter()
                .filter(usable)
                .map(|pair| (&*pair.task, pair.baseline, pair.candidate)),
        );
        let mut summary = Self {
            pairs: units.pairs,
            tasks: units.tasks,
            dropped: pairs.len() - units.pairs,
            baseline: ArmNumbers::of(&units.baseline),
            candidate: ArmNumbers::of(&units.candidate),
            mean_delta: mean(&units.deltas),
            median_delta: median(&units.deltas),
            percent: None,
            ci95: None,
            t_ci95: None,
            p_value: None,
            reading: Reading::open(&units),
        };
        if let Some(delta) = summary.mean_delta {
            summary.percent = summary.percent_of_baseline(delta);
            if units.len() >= 2 {
                summary.test(&units, delta, sampling);
            }
        }
        summary
    }

    /// Takes another p-value, such as one that is corrected for several tests.
    pub fn retest(&mut self, p_value: f64) {
        self.p_value = Some(p_value);
        self.reading.settle(p_value, self.mean_delta > Some(0.0));
    }

    pub(crate) fn percent_of_baseline(&self, value: f64) -> Option<f64> {
        Some(100.0 * value / self.baseline.mean?.abs()).filter(|percent| percent.is_finite())
    }

    fn test(&mut self, units: &Units, delta: f64, sampling: Sampling) {
        let count = units.len() as f64;
        let largest = |values: &mut dyn Iterator<Item = f64>| {
            values.fold(0.0, |max, value| value.abs().max(max))
        };
        // 1.1 - 1.0 and 2.1 - 2.0 differ in their last bits; that is rounding, not variance.
        let rounding = 2.0
            * f64::EPSILON
            * largest(&mut units.baseline.iter().chain(&units.candidate).copied());
        if largest(&mut units.deltas.iter().map(|value| value - units.deltas[0])) <= rounding {
            return self.test_constant(units.len(), delta, rounding, sampling);
        }
        // Moments are taken of scaled residuals, whose powers neither overflow nor vanish.
        let scale = largest(&mut units.deltas.iter().map(|value| value - delta));
        let moment = |power| {
            units
                .deltas
                .iter()
                .map(|value| ((value - delta) / scale).powi(power))
                .sum::<f64>()
                / count
        };
        let variance = moment(2);
        let scaled_error = (variance / (count - 1.0)).sqrt();
        let (error, statistic) = (scaled_error * scale, delta / scale / scaled_error);
        let skewness = moment(3) / variance.powf(1.5);
        let t = t_beyond(ALPHA / 2.0, units.len() - 1);
        let (bound, p_value) = match sampling {
            Sampling::Fixed => (Some(t), t_test(statistic, units.len() - 1)),
            Sampling::Stopped => (
                sequence::t_bound(units.len()),
                sequence::t_test(statistic, units.len()),
            ),
        };
        let [below, above] = skew::allowance(units, t, skewness);
        self.t_ci95 = Some([delta - t * error, delta + t * error]);
        self.ci95 = bound.map(|bound| {
            let (low, high) = (
                delta - (bound + below) * error,
                delta + (bound + above) * error,
            );
            // Equal arms give deltas without skew, so the widening does not undo the test.
            match (p_value < ALPHA, delta > 0.0) {
                (true, true) => [low.max(0.0), high],
                (true, false) => [low, high.min(0.0)],
                (false, _) => [low, high],
            }
        });
        self.p_value = Some(p_value);
        if !self.reading.settle(p_value, delta > 0.0) {
            let deviation = scaled_error * count.sqrt() * scale;
            self.reading.needed = power::for_numbers(
                units.len(),
                delta,
                deviation,
                self.baseline.mean.unwrap_or(0.0),
            );
        }
        if skewness.abs() > SKEWED {
            self.reading.caveats.push(Caveat::Skewed);
        }
    }

    /// The t statistic would be 0/0 or infinite, and would call two equal deltas a certainty.
    fn test_constant(&mut self, units: usize, delta: f64, rounding: f64, sampling: Sampling) {
        if delta.abs() <= rounding {
            self.ci95 = Some([delta, delta]);
            self.p_value = Some(1.0);
            self.reading.finding = Finding::Tied;
            return;
        }
        let p_value = match sampling {
            Sampling::Fixed => sign_test(units, 0),
            Sampling::Stopped => 1.0 / sequence::e_value(units, 0),
        };
        self.p_value = Some(p_value);
        self.reading.caveats.push(Caveat::NoVariance);
        if self.reading.settle(p_value, delta > 0.0) {
            self.ci95 = Some([delta, delta]);
        } else {
            self.reading.needed = Some(power::for_constant(delta));
        }
    }
}

fn median(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| Data::new(values.to_vec()).median())
}
