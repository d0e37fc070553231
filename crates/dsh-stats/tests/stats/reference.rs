//! Every expected value here comes from SciPy's `ttest_rel` and `binomtest`.

use dsh_stats::{NumberSummary, Pair};
use serde_json::Value;

use crate::{assert_close, assert_interval, numbers, passes};

/// The cases that `scipy_cases.py` wrote, and further ones if the outside data is there.
fn cases(kind: &str) -> Vec<Value> {
    let read = |json: &str| field::<Vec<Value>>(&serde_json::from_str(json).unwrap(), kind);
    let mut cases = read(include_str!("scipy_cases.json"));
    assert!(!cases.is_empty(), "there are no cases of {kind}");
    if let Some(path) = dshx_testkit::shared("data/paired-stats.json") {
        cases.extend(read(&std::fs::read_to_string(path).unwrap()));
    }
    cases
}

fn field<T: serde::de::DeserializeOwned>(case: &Value, name: &str) -> T {
    serde_json::from_value(case[name].clone()).unwrap()
}

#[track_caller]
fn assert_is_widened(summary: &NumberSummary) {
    let ([low, high], [t_low, t_high]) = (summary.ci95.unwrap(), summary.t_ci95.unwrap());
    assert!(low < t_low && t_high < high);
}

#[test]
fn measurements_match_the_reference_data() {
    for case in cases("measurements") {
        let [baseline, candidate] =
            ["baseline", "candidate"].map(|arm| field::<Vec<f64>>(&case, arm));
        let summary = numbers(&baseline.into_iter().zip(candidate).collect::<Vec<_>>());
        assert_close(summary.mean_delta, field(&case, "mean_delta"));
        assert_close(summary.median_delta, field(&case, "median_delta"));
        assert_close(summary.p_value, field(&case, "p_value"));
        assert_interval(summary.t_ci95, field(&case, "ci95"));
        let name: String = field(&case, "name");
        // In these the arms vary apart from each other, so pairing leaves their tails.
        if name.starts_with("skewed") || name == "small values" {
            assert_is_widened(&summary);
        } else {
            assert_eq!(summary.ci95, summary.t_ci95, "{name}");
        }
    }
}

#[test]
fn checks_match_the_reference_data() {
    for case in cases("checks") {
        let summary = passes(
            ["both", "baseline_only", "candidate_only", "neither"].map(|cell| field(&case, cell)),
        );
        assert_close(summary.p_value, field(&case, "p_value"));
        assert_interval(summary.baseline.ci95, field(&case, "baseline_wilson95"));
        assert_interval(summary.candidate.ci95, field(&case, "candidate_wilson95"));
    }
}

#[test]
fn large_samples_keep_their_digits() {
    let sample = |count: u32| {
        numbers(
            &(0..count)
                .map(|i| (49.8, f64::from(i * 37 % 101)))
                .collect::<Vec<_>>(),
        )
    };
    assert_close(sample(1000).p_value, 0.8201050891473992);
    assert_interval(sample(1000).t_ci95, [-1.601633592491725, 2.021633592491729]);
    let large = sample(200_001);
    assert_close(large.p_value, 0.002182471849755941);
    assert_interval(large.t_ci95, [0.07198989413797552, 0.32754010821201607]);
    assert_close(passes([0, 40, 61, 0]).p_value, 0.046044066929342785);
    assert_close(passes([0, 49_700, 50_300, 0]).p_value, 0.058197353110190364);
}

#[test]
fn several_tasks_are_tested_on_their_means() {
    let pairs = [
        ("a", 10.0, 9.0),
        ("b", 20.0, 14.0),
        ("a", 12.0, 9.0),
        ("c", 5.0, 6.0),
    ];
    let summary = NumberSummary::of(&pairs.map(|(task, a, b)| Pair::on(task, a, b)));
    assert_close(summary.p_value, 0.36883125573279735);
    assert_interval(summary.t_ci95, [-11.05733826846846, 6.390671601801792]);
    assert_is_widened(&summary);
}
