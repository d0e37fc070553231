use dsh_stats::{Finding, NumberSummary, Pair, PassSummary};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn pairs<T: std::fmt::Debug>(
    value: impl Strategy<Value = T> + Clone,
) -> impl Strategy<Value = Vec<Pair<T>>> {
    (1..12u8).prop_flat_map(move |tasks| {
        let pair = (0..tasks, value.clone(), value.clone())
            .prop_map(|(task, a, b)| Pair::on(task.to_string(), a, b));
        prop::collection::vec(pair, 0..40)
    })
}

fn swapped<T: Copy>(pairs: &[Pair<T>]) -> Vec<Pair<T>> {
    pairs
        .iter()
        .map(|pair| Pair::on(&pair.task, pair.candidate, pair.baseline))
        .collect()
}

fn mirrored(interval: Option<[f64; 2]>) -> Option<[f64; 2]> {
    interval.map(|[low, high]| [-high, -low])
}

fn opposite(finding: Finding) -> Finding {
    match finding {
        Finding::Lower => Finding::Higher,
        Finding::Higher => Finding::Lower,
        other => other,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn swapping_arms_negates_each_delta_of_a_measurement(pairs in pairs(-1e6..1e6)) {
        let (there, back) = (NumberSummary::of(&pairs), NumberSummary::of(&swapped(&pairs)));
        prop_assert_eq!(back.mean_delta, there.mean_delta.map(|delta| -delta));
        prop_assert_eq!(back.median_delta, there.median_delta.map(|delta| -delta));
        prop_assert_eq!(back.ci95, mirrored(there.ci95));
        prop_assert_eq!(back.p_value, there.p_value);
        prop_assert_eq!(back.reading.finding, opposite(there.reading.finding));
    }

    #[test]
    fn swapping_arms_negates_the_difference_in_pass_rate(pairs in pairs(any::<bool>())) {
        let (there, back) = (PassSummary::of(&pairs), PassSummary::of(&swapped(&pairs)));
        prop_assert_eq!(back.mean_delta, there.mean_delta.map(|delta| -delta));
        prop_assert_eq!(back.ci95, mirrored(there.ci95));
        prop_assert_eq!((back.p_value, back.baseline), (there.p_value, there.candidate));
        prop_assert_eq!(back.reading.finding, opposite(there.reading.finding));
    }

    #[test]
    fn any_floats_give_finite_figures(pairs in pairs(prop::num::f64::ANY)) {
        let summary = NumberSummary::of(&pairs);
        // JSON has no NaN or infinity, so either would not survive the round trip.
        let json = serde_json::to_string(&summary).unwrap();
        prop_assert_eq!(&serde_json::from_str::<NumberSummary>(&json).unwrap(), &summary);
        prop_assert!(summary.p_value.is_none_or(|p| (0.0..=1.0).contains(&p)));
    }

    #[test]
    fn the_pass_interval_holds_its_estimate_and_claims_no_more_than_the_test(pairs in pairs(any::<bool>())) {
        let summary = PassSummary::of(&pairs);
        if let (Some([low, high]), Some(delta), Some(p)) = (summary.ci95, summary.mean_delta, summary.p_value) {
            prop_assert!(low <= delta && delta <= high);
            prop_assert!(p < 0.05 || (low <= 0.0 && 0.0 <= high));
        }
    }
}
