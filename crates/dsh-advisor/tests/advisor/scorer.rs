//! Weights, reasons and the fold's own laws.

use dsh_advisor::{Bounded, Language, Scorer, Step, Weights};
use dsh_evidence::{Event, EventKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::dialect::Dialect::Dsh;
use crate::dialect::{alarms, red};

fn failing(laps: usize) -> Vec<Step> {
    (0..laps)
        .map(|lap| Dsh.run("pytest", 1, &red(&["test_tax", "test_total"], lap)))
        .collect()
}

fn feed(scorer: &mut Scorer, steps: impl IntoIterator<Item = Step>) -> Vec<u32> {
    steps
        .into_iter()
        .flat_map(Step::events)
        .filter_map(|event| scorer.push(&event))
        .map(|alarm| alarm.step)
        .collect()
}

#[test]
fn a_reason_reads_as_a_sentence_in_both_languages() {
    let reason = &alarms(Weights::default(), failing(3))[0].reasons[0];
    let detail = "FAILED tests/test_cart.py::test_total - AssertionError";
    assert_eq!(
        reason.text(Language::English),
        format!("`pytest` failed the same way 3 times (steps 1, 2, 3): {detail}")
    );
    assert_eq!(
        reason.text(Language::Chinese),
        format!("`pytest` 以同样的方式失败了 3 次（第 1、2、3 步）：{detail}")
    );
}

#[test]
fn weights_move_the_alarm_or_turn_it_off() {
    for (weight, expected) in [
        (2, vec![3, 6]),
        (4, vec![2, 4, 6]),
        (1, vec![5]),
        (0, vec![]),
    ] {
        let mut weights = Weights::default();
        weights.same_failure = Bounded::new(weight);
        assert_eq!(feed(&mut Scorer::new(weights), failing(6)), expected);
    }
    let refused = serde_json::from_value::<Weights>(json!({ "threshold": 0 })).unwrap_err();
    assert_eq!(refused.to_string(), "0 is not from 1 to 100");
}

#[test]
fn the_score_falls_with_progress_and_with_time() {
    let fewer = Dsh.run("pytest", 1, &red(&["test_total"], 0));
    let passed = Dsh.run("python -m pytest", 0, "10 passed");
    let elsewhere = (0..=Weights::default().memory.get())
        .map(|n| Dsh.read(&format!("m{n}.py"), "pass"))
        .collect();
    for then in [vec![fewer], vec![passed], elsewhere] {
        let mut scorer = Scorer::default();
        feed(&mut scorer, failing(2));
        assert_eq!(scorer.score(), 2);
        feed(&mut scorer, then);
        assert_eq!(scorer.score(), 0);
    }
}

#[test]
fn a_user_message_excuses_a_repeat_but_not_a_failure() {
    for (step, expected) in [
        (Dsh.run("git status", 0, "clean tree"), 0),
        (failing(1).remove(0), 1),
    ] {
        let mut scorer = Scorer::default();
        let mut count = 0;
        for _ in 0..3 {
            scorer.push(&Event::new(0, EventKind::Prompt("once more".into())));
            count += feed(&mut scorer, [step.clone()]).len();
        }
        assert_eq!(count, expected);
    }
}

#[test]
fn a_subagents_events_are_not_its_parents() {
    let mut scorer = Scorer::default();
    for mut event in failing(4).into_iter().flat_map(Step::events) {
        event.subagent = Some("child".into());
        assert_eq!(scorer.push(&event), None);
    }
    assert_eq!(scorer.steps(), 0);
}

#[test]
fn memory_stops_growing() {
    let mut scorer = Scorer::default();
    let mut size_after = |range: std::ops::Range<usize>| {
        feed(
            &mut scorer,
            range.map(|n| {
                Dsh.run(
                    &format!("pytest t{n}.py > o{n}.txt"),
                    1,
                    &format!("E   {}", "é".repeat(n % 500)),
                )
            }),
        );
        serde_json::to_vec(&scorer).unwrap().len()
    };
    let (early, late) = (size_after(1000..1300), size_after(1300..4000));
    assert!(late < early + early / 10, "{early} bytes grew to {late}");
}

#[test]
fn only_the_newest_64_calls_wait_for_their_results() {
    for (later_calls, expected) in [(63, 2), (64, 0)] {
        let mut scorer = Scorer::default();
        feed(&mut scorer, failing(1));
        let mut second_lap = failing(2).remove(1).events().into_iter();
        let call = second_lap.next().unwrap();
        scorer.push(&call);
        for n in 0..later_calls {
            let mut other = call.clone();
            if let EventKind::ToolCall(call) = &mut other.kind {
                call.id = format!("other-{n}");
            }
            scorer.push(&other);
        }
        let mut eager = Weights::default();
        eager.threshold = Bounded::new(1);
        scorer.set_weights(eager);

        let alarm = second_lap.find_map(|event| scorer.push(&event));

        assert_eq!(alarm.map_or(0, |alarm| alarm.score), expected);
    }
}

fn any_step() -> impl Strategy<Value = Step> {
    let tool = prop::sample::select(vec!["bash", "edit", "read", "job_output"]);
    let command = prop_oneof![
        Just("pytest | tail".to_owned()),
        Just("sed -i s/a/b/ f".to_owned()),
        "\\PC{0,20}"
    ];
    let output = prop_oneof![
        Just("1 failed".to_owned()),
        "[0-9a-fé错:. \n\\[\\]-]{0,40}",
        "\\PC{900,1100}"
    ];
    (tool, command, output, prop::option::of(0..3)).prop_map(|(tool, command, output, code)| {
        let mut step = Step::new(tool, json!({ "command": command }), output);
        step.exit_code = code;
        step
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn saving_and_restoring_between_any_two_steps_changes_nothing(steps in prop::collection::vec(any_step(), 0..40)) {
        let (mut restored, mut found) = (Scorer::default(), Vec::new());
        for step in steps.clone() {
            found.extend(feed(&mut restored, [step]));
            restored = serde_json::from_str(&serde_json::to_string(&restored).unwrap()).unwrap();
        }
        prop_assert_eq!(found, feed(&mut Scorer::default(), steps));
    }
}
