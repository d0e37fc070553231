use dsh_stats::{ArmPasses, Finding, NumberSummary, Pair, PassSummary, Race, Sampling, e_value};

/// Runs a race in which `rates` gives each unit's results.
fn race(arms: usize, planned: usize, rates: impl Fn(usize) -> Vec<f64>) -> Race {
    let mut race = Race::new(arms, planned);
    while (0..arms).any(|arm| race.is_running(arm)) {
        race.push(&rates(race.units()));
    }
    race
}

#[test]
fn e_values_match_those_of_savvi() {
    for (wins, losses, expected) in [(8, 0, 28.4444), (10, 2, 4.7739), (15, 3, 16.9082)] {
        assert!(
            (e_value(wins, losses) - expected).abs() < 5e-5,
            "{wins} to {losses}"
        );
    }
    assert!(e_value(10_000, 0).is_finite());
}

#[test]
fn a_sweep_stops_at_an_e_value_of_100_or_once_the_exact_test_is_safe() {
    let sweep = |planned| race(2, planned, |_| vec![0.0, 1.0]);
    assert_eq!(sweep(100).stopped_after(1), Some(11));
    assert!((sweep(100).p_value([0, 1]) - 5.0 / e_value(11, 0)).abs() < 1e-12);
    // Nine of ten have p = 0.021, whatever the tenth does.
    assert_eq!(sweep(10).stopped_after(1), Some(9));
    assert_eq!(
        (sweep(6).stopped_after(1), sweep(6).sampling()),
        (None, Sampling::Fixed)
    );
    assert!(Race::can_settle(2, 6) && !Race::can_settle(2, 5) && !Race::can_settle(5, 8));
}

#[test]
fn the_last_test_is_at_four_percent() {
    // 15 to 5 has p = 0.041, which a fixed trial calls a difference.
    let close = race(2, 20, |unit| vec![0.5, f64::from(unit % 4 != 3)]);
    assert!(close.p_value([0, 1]) > 0.05);
    let clear = race(2, 20, |unit| vec![0.5, f64::from(unit % 5 != 4)]);
    assert!(clear.p_value([0, 1]) < 0.05);
}

#[test]
fn ties_stop_once_no_verdict_is_left() {
    let tied = race(2, 20, |_| vec![1.0, 1.0]);
    assert_eq!(
        (tied.stopped_after(0), tied.p_value([0, 1])),
        (Some(15), 1.0)
    );
}

#[test]
fn a_beaten_arm_stops_while_the_others_go_on() {
    let three = race(3, 40, |_| vec![1.0, 0.0, 1.0]);
    assert_eq!(
        [0, 1, 2].map(|arm| three.stopped_after(arm)),
        [Some(35), Some(12), Some(35)]
    );
}

#[test]
fn a_rate_after_a_stop_has_the_beta_binomial_sequence() {
    // The roots of B(s + 1, f + 1) = 20 p^s (1 - p)^f, by SciPy.
    for (passes, runs, expected) in [
        (15, 18, [0.49308, 0.98398]),
        (11, 11, [0.60760, 1.0]),
        (40, 100, [0.25396, 0.55923]),
    ] {
        let results = (0..runs).map(|run| ("", run < passes));
        let found = ArmPasses::alone(results, Sampling::Stopped).ci95.unwrap();
        assert!(
            (0..2).all(|end| (found[end] - expected[end]).abs() < 1e-3),
            "{found:?}"
        );
    }
}

#[test]
fn intervals_after_a_stop_are_wider_and_agree_with_the_rule() {
    let wins = vec![Pair::from((false, true)); 11];
    let stopped = PassSummary::sampled(&wins, Sampling::Stopped, Some(0.03));
    let [low, _] = stopped.ci95.unwrap();
    assert!(0.0 < low && low < PassSummary::of(&wins).ci95.unwrap()[0]);
    let open = PassSummary::sampled(&wins, Sampling::Stopped, Some(0.06));
    assert_eq!(
        (open.reading.finding, open.ci95.unwrap()[0]),
        (Finding::Unclear, 0.0)
    );

    let times = |count| {
        (0..count)
            .map(|it| Pair::from((100.0, 120.0 + f64::from(it))))
            .collect::<Vec<_>>()
    };
    let summary = NumberSummary::sampled(&times(11), Sampling::Stopped);
    assert!(summary.ci95.unwrap()[1] > summary.t_ci95.unwrap()[1]);
    assert_eq!(
        NumberSummary::sampled(&times(4), Sampling::Stopped).ci95,
        None
    );
}
