use dsh_stats::{Caveat, Finding, NumberSummary, Pair, PassSummary, Unit};

use crate::{assert_close, numbers, passes};

#[test]
fn no_pairs_give_no_figures() {
    let time = numbers(&[]);
    assert_eq!(
        (time.pairs, time.mean_delta, time.ci95, time.p_value),
        (0, None, None, None)
    );
    assert_eq!(time.reading.finding, Finding::NoData);
    let check = passes([0; 4]);
    assert_eq!(
        (check.baseline.ci95, check.ci95, check.p_value),
        (None, None, None)
    );
    assert_eq!(check.explain(), "No pair has a value for both arms.");
}

#[test]
fn one_pair_has_a_delta_but_no_interval() {
    let time = numbers(&[(10.0, 7.0)]);
    assert_eq!(
        (time.mean_delta, time.median_delta),
        (Some(-3.0), Some(-3.0))
    );
    assert_eq!((time.ci95, time.p_value), (None, None));
    assert_eq!(
        time.explain(|value| format!("{value} s")),
        "The candidate was 3 s lower. One pair cannot tell a difference from chance."
    );
}

#[test]
fn equal_deltas_are_no_certainty_until_the_sign_test_says_so() {
    let few = numbers(&[(1.0, 1.1), (2.0, 2.1), (3.0, 3.1)]);
    assert_eq!(
        (few.p_value, few.reading.finding),
        (Some(0.25), Finding::Unclear)
    );
    assert!(few.reading.caveats.contains(&Caveat::NoVariance));
    assert_eq!(few.ci95, None);
    assert_eq!(few.reading.needed.unwrap().units, 6);

    let enough = numbers(&[(1.0, 3.0); 6]);
    assert_eq!(
        (enough.ci95, enough.reading.finding),
        (Some([2.0, 2.0]), Finding::Higher)
    );
}

#[test]
fn identical_arms_tie() {
    let time = numbers(&[(0.0, 0.0); 4]);
    assert_eq!(
        (time.p_value, time.percent, time.reading.finding),
        (Some(1.0), None, Finding::Tied)
    );
    let check = passes([10, 0, 0, 0]);
    assert_eq!(
        check.explain(),
        "The arms tied in all 10 pairs, which does not prove them equal; the data fit a pass rate \
         anywhere from 23 points lower to 23 points higher. About 87 pairs would show a difference of 10 points."
    );
}

#[test]
fn a_pair_with_an_unknown_value_is_dropped_and_counted() {
    let time = numbers(&[
        (1.0, 2.0),
        (f64::NAN, 1.0),
        (1.0, f64::INFINITY),
        (2.0, 5.0),
    ]);
    assert_eq!(
        (time.pairs, time.dropped, time.mean_delta),
        (2, 2, Some(2.0))
    );
}

#[test]
fn the_scale_of_the_values_does_not_change_the_test() {
    let at = |scale: f64| {
        numbers(&[
            (scale, 2.0 * scale),
            (scale, 4.0 * scale),
            (scale, 3.5 * scale),
        ])
        .p_value
    };
    assert_close(at(1e-250), at(1.0).unwrap());
    assert_close(at(1e140), at(1.0).unwrap());
}

#[test]
fn repeating_tasks_narrows_no_interval() {
    let tasks = [("a", 10.0, 8.0), ("b", 20.0, 14.0), ("c", 5.0, 6.0)];
    let repeated = |times: usize| tasks.repeat(times).into_iter();
    let time = |times| {
        NumberSummary::of(
            &repeated(times)
                .map(|(task, a, b)| Pair::on(task, a, b))
                .collect::<Vec<_>>(),
        )
    };
    let check = |times| {
        PassSummary::of(
            &repeated(times)
                .map(|(task, a, b)| Pair::on(task, a < 9.0, b < 15.0))
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(
        (time(50).pairs, time(50).tasks, time(50).reading.unit),
        (150, 3, Unit::Task)
    );
    assert_eq!(
        (time(50).ci95, time(50).p_value),
        (time(1).ci95, time(1).p_value)
    );
    assert_eq!(
        (check(50).ci95, check(50).p_value),
        (check(1).ci95, Some(0.5))
    );
    assert_eq!(
        (check(50).baseline.passes, check(50).baseline.ci95),
        (50, check(1).baseline.ci95)
    );
}

#[test]
fn a_task_weighs_the_same_however_often_it_ran() {
    let mut pairs = vec![Pair::on("often", 0.0, 10.0); 9];
    pairs.push(Pair::on("once", 0.0, 0.0));
    assert_eq!(NumberSummary::of(&pairs).mean_delta, Some(5.0));
}

#[test]
fn many_small_wins_against_a_few_large_losses_are_pointed_out() {
    let mut pairs = Vec::new();
    for task in 0..12 {
        for repeat in 0..10 {
            pairs.push(Pair::on(
                task.to_string(),
                task < 2,
                task >= 2 && repeat == 0,
            ));
        }
    }
    let check = PassSummary::of(&pairs);
    assert_eq!((check.candidate_ahead, check.baseline_ahead), (10, 2));
    assert!(check.reading.caveats.contains(&Caveat::TasksDisagree));
}

#[test]
fn one_huge_delta_is_called_skew() {
    let mut pairs: Vec<_> = (0..9)
        .map(|delta| (100.0, 100.0 + f64::from(delta)))
        .collect();
    assert!(!numbers(&pairs).reading.caveats.contains(&Caveat::Skewed));
    pairs.push((100.0, 900.0));
    assert!(numbers(&pairs).reading.caveats.contains(&Caveat::Skewed));
}

#[test]
fn five_wins_of_five_are_not_enough() {
    let check = passes([0, 0, 5, 0]);
    assert_eq!(
        (check.reading.finding, check.ci95),
        (Finding::Unclear, Some([0.0, 1.0]))
    );
    assert_eq!(check.reading.needed.unwrap().units, 6);
    assert_eq!(passes([0, 0, 6, 0]).reading.finding, Finding::Higher);
}
