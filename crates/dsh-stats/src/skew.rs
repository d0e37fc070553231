//! Widening the t interval where a sample has probably missed its rare large values.
//!
//! Times, tokens and costs have a long upper tail. A sample without it understates both the mean
//! and the spread, and does not look skewed. So the skewness is taken from each arm's spread
//! relative to its mean, as for a log-normal, and not from the sample's shape alone.

use crate::Unit;
use crate::pair::{Units, mean};

/// Past this sample skewness the t interval is visibly too short on one side.
pub(crate) const SKEWED: f64 = 1.5;
/// Past this deviation of the pairs' log ratios, pairing has not cancelled the arms' tails.
const ERRATIC: f64 = 0.5;
/// A log-normal's skewness at σ = 1. Beyond it, the correction's series no longer holds.
const MOST_SKEWNESS: f64 = 6.0;

/// How many standard errors to add below and above an interval of `t` standard errors.
/// `skewness` is that of the deltas.
pub(crate) fn allowance(units: &Units, t: f64, skewness: f64) -> [f64; 2] {
    let mut values = units.baseline.iter().chain(&units.candidate);
    let are_amounts = values.all(|value| *value >= 0.0);
    let has_tail = match units.unit() {
        Unit::Task => true,
        Unit::Pair if are_amounts => is_erratic(units),
        Unit::Pair => skewness.abs() > SKEWED,
    };
    // With two units t is 12.7, which leaves room for any tail.
    if !has_tail || units.len() < 3 {
        return [0.0; 2];
    }
    let [low, high] = if are_amounts {
        implied_skewness(units)
    } else {
        [0.0; 2]
    };
    // The first term of the t statistic's Edgeworth expansion (Hall 1992).
    let shift = (2.0 * t * t + 1.0) / (6.0 * (units.len() as f64).sqrt());
    [low.max(-skewness), high.max(skewness)].map(|skewness| skewness.min(MOST_SKEWNESS) * shift)
}

fn is_erratic(units: &Units) -> bool {
    let pairs = units.baseline.iter().zip(&units.candidate);
    let ratios: Vec<_> = pairs.map(|(a, b)| b.ln() - a.ln()).collect();
    // A zero has no logarithm, and is as far from the other values as can be.
    ratios.iter().any(|ratio| !ratio.is_finite()) || deviation(&ratios) > ERRATIC
}

/// The baseline's tail stretches the deltas downwards, and the candidate's upwards. The arm that
/// varies less has a smaller part in them.
fn implied_skewness(units: &Units) -> [f64; 2] {
    let arms = [&units.baseline, &units.candidate].map(|values| {
        let centre = mean(values).filter(|mean| *mean > 0.0).unwrap_or(1.0);
        let relative: Vec<_> = values.iter().map(|value| value / centre).collect();
        let variation = deviation(&relative);
        (variation, variation * centre)
    });
    let widest = arms[0].1.max(arms[1].1).max(f64::MIN_POSITIVE);
    arms.map(|(variation, spread)| {
        let skewness = (3.0 + variation * variation) * variation;
        skewness.min(MOST_SKEWNESS) * (spread / widest).powi(3)
    })
}

fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values).unwrap_or(0.0);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (squares / (values.len() as f64 - 1.0)).sqrt()
}
