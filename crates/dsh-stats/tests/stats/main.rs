//! The statistics against reference values, at their edges, and as laws.

mod edges;
mod gates;
mod laws;
mod rating;
mod reference;
mod stopping;
#[cfg(feature = "csv")]
mod table;

use dsh_stats::{NumberSummary, Pair, PassSummary};

fn numbers(pairs: &[(f64, f64)]) -> NumberSummary {
    NumberSummary::of(&pairs.iter().copied().map(Pair::from).collect::<Vec<_>>())
}

/// From the counts of pairs that both, only the baseline, only the candidate and neither passed.
fn passes(counts: [usize; 4]) -> PassSummary {
    let kinds = [(true, true), (true, false), (false, true), (false, false)];
    let pairs = kinds
        .into_iter()
        .zip(counts)
        .flat_map(|(kind, count)| vec![Pair::from(kind); count]);
    PassSummary::of(&pairs.collect::<Vec<_>>())
}

#[track_caller]
fn assert_close(found: Option<f64>, expected: f64) {
    let found = found.expect("a figure");
    assert!(
        (found - expected).abs() <= 1e-9 * expected.abs(),
        "{found} is not {expected}"
    );
}

#[track_caller]
fn assert_interval(found: Option<[f64; 2]>, expected: [f64; 2]) {
    assert_close(found.map(|ends| ends[0]), expected[0]);
    assert_close(found.map(|ends| ends[1]), expected[1]);
}
