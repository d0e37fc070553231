//! Tests and intervals that hold wherever the data made a trial stop.

use std::f64::consts::LN_2;

use statrs::function::beta::ln_beta;

use crate::distributions::ALPHA;

/// The bets that [`bounded_mean`] averages over.
const BETS: usize = 64;

/// The evidence against two arms being equal: 2^(w+l) × B(w+1, l+1). If they are, the chance that
/// it ever reaches `x` is at most `1 / x`.
///
/// ```
/// assert!((dsh_stats::e_value(8, 0) - 28.4444).abs() < 1e-4);
/// ```
pub fn e_value(wins: usize, losses: usize) -> f64 {
    let (wins, losses) = (wins as f64, losses as f64);
    let log = (wins + losses) * LN_2 + ln_beta(wins + 1.0, losses + 1.0);
    log.exp().min(f64::MAX)
}

/// A 95% confidence sequence for the mean of values from 0 to 1: the means against which an even
/// mixture of bets has not won twentyfold (Orabona and Jun 2023). On passes and failures this is
/// Robbins's beta-binomial sequence.
pub(crate) fn bounded_mean(values: &[f64]) -> [f64; 2] {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let groups = sorted.chunk_by(|a, b| a == b);
    let counts: Vec<_> = groups.map(|same| (same[0], same.len() as f64)).collect();
    let is_refuted = |mean: f64| {
        let wealth = |bet: usize| {
            let share = (bet as f64 + 0.5) / BETS as f64;
            let gain =
                |value: f64| share * value / mean + (1.0 - share) * (1.0 - value) / (1.0 - mean);
            let logs = counts
                .iter()
                .map(|(value, count)| count * gain(*value).ln());
            logs.sum::<f64>().exp()
        };
        (0..BETS).map(wealth).sum::<f64>() / BETS as f64 >= 1.0 / ALPHA
    };
    let observed = values.iter().sum::<f64>() / values.len() as f64;
    [0.0, 1.0].map(|mut outside: f64| {
        let mut inside = observed;
        while (outside - inside).abs() > 1e-6 {
            let middle = (inside + outside) / 2.0;
            if is_refuted(middle) {
                outside = middle;
            } else {
                inside = middle;
            }
        }
        outside
    })
}

/// The p-value of Wang and Ramdas's (2025) sequential t-test, with a unit normal mixture.
pub(crate) fn t_test(statistic: f64, units: usize) -> f64 {
    let count = units as f64;
    let explained = 1.0 / (1.0 + (count - 1.0) / (statistic * statistic));
    let rest = 1.0 - explained * count / (count + 1.0);
    ((count + 1.0).sqrt() * rest.powf(count / 2.0)).min(1.0)
}

/// The statistic at which [`t_test`] reaches 5%. Under five units none does.
pub(crate) fn t_bound(units: usize) -> Option<f64> {
    let count = units as f64;
    let rest = (ALPHA * ALPHA / (count + 1.0)).powf(1.0 / count);
    let explained = (1.0 - rest) * (count + 1.0) / count;
    (explained < 1.0).then(|| (explained * (count - 1.0) / (1.0 - explained)).sqrt())
}
