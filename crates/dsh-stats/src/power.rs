//! How many units give a two-sided 5% test an 80% chance to show a difference.

use crate::Needed;
use crate::distributions::{ALPHA, Z, t_beyond};

/// The fewest untied units with which a sign test can reach the 5% level: 2 / 2^6 < 0.05.
pub(crate) const SIGN_TEST_MINIMUM: usize = 6;
/// The standard normal quantile at the power, 0.8.
const Z_POWER: f64 = 0.841_621_233_572_914_3;
/// Nobody runs more; past it the advice is about a difference of [`WORTH_KNOWING`] instead.
const MOST_UNITS: f64 = 10_000.0;
/// A tenth of the baseline, or ten points of pass rate.
const WORTH_KNOWING: f64 = 0.1;

pub(crate) fn for_numbers(
    have: usize,
    delta: f64,
    deviation: f64,
    baseline: f64,
) -> Option<Needed> {
    let size = |delta: f64| {
        let ratio = (deviation / delta).powi(2);
        let normal = ((Z + Z_POWER).powi(2) * ratio).ceil();
        // t's tails are heavier than the normal's, so the answer is at or a little above this.
        (normal <= MOST_UNITS).then(|| {
            let enough = |n: &usize| {
                let t = t_beyond(ALPHA / 2.0, n - 1) + t_beyond(0.2, n - 1);
                *n as f64 >= t * t * ratio
            };
            ((normal as usize).max(2)..).find(enough)
        })?
    };
    advise(have, delta.abs(), size(delta), || {
        let delta = WORTH_KNOWING * baseline.abs();
        Some((delta, size(delta)?))
    })
}

/// `up` and `down` count the units that favour each arm; `delta` is the observed difference.
pub(crate) fn for_passes(have: usize, up: usize, down: usize, delta: f64) -> Option<Needed> {
    let untied = (up + down) as f64 / have as f64;
    let lead = up.abs_diff(down) as f64 / have as f64;
    advise(
        have,
        delta.abs(),
        sign_test_size(untied, lead).filter(|_| delta != 0.0),
        || {
            Some((
                WORTH_KNOWING,
                sign_test_size(untied.max(WORTH_KNOWING), WORTH_KNOWING)?,
            ))
        },
    )
}

/// Connor (1987), Biometrics 43, with a continuity correction because the test is exact.
fn sign_test_size(untied: f64, lead: f64) -> Option<usize> {
    let spread = Z * untied.sqrt() + Z_POWER * (untied - lead * lead).max(0.0).sqrt();
    let size = ((spread / lead).powi(2) + 1.0 / lead).ceil();
    (size <= MOST_UNITS).then(|| (size as usize).max(SIGN_TEST_MINIMUM))
}

/// With no variance the sign test decides, and every unit points the same way.
pub(crate) fn for_constant(delta: f64) -> Needed {
    Needed {
        units: SIGN_TEST_MINIMUM,
        delta: delta.abs(),
        observed: true,
    }
}

fn advise(
    have: usize,
    delta: f64,
    for_observed: Option<usize>,
    fallback: impl FnOnce() -> Option<(f64, usize)>,
) -> Option<Needed> {
    if let Some(units) = for_observed {
        return Some(Needed {
            units: units.max(have + 1),
            delta,
            observed: true,
        });
    }
    let (delta, units) = fallback()?;
    (units > have).then_some(Needed {
        units,
        delta,
        observed: false,
    })
}
