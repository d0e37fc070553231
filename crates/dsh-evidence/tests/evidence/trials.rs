//! Trials of any number of arms: their order, their figures and their JSON.

use std::collections::HashMap;

use dsh_evidence::record::trial::{ArmSetup, Design, Shard, Slot, Trial, TrialTask};
use dsh_evidence::record::{AgentIdentity, CheckStatus, Failure, FailureKind, Outcome};
use serde_json::json;

/// One task with a check, and no runs yet.
fn planned(arms: usize, repeats: u32) -> Trial {
    let arm = |label: char| ArmSetup::new(label.into(), format!("acme/{label}"), None);
    let mut task = TrialTask::default();
    task.procedure.check = Some("test".into());
    Trial {
        design: Design {
            arms: ('a'..).take(arms).map(arm).collect(),
            tasks: vec![task],
            repeats,
            ..Design::default()
        },
        ..Trial::default()
    }
}

/// Each arm passes its first so many of ten runs. A run costs a dollar.
fn finished(passes: &[u32]) -> Trial {
    let mut trial = planned(passes.len(), 10);
    for slot in trial.slots() {
        let mut run = trial.design.arms[slot.arm].new_run();
        run.outcome = Some(Outcome::Completed);
        run.metrics.cost_usd = Some(1.0);
        run.check.status = if slot.block <= passes[slot.arm] {
            CheckStatus::Passed
        } else {
            CheckStatus::Failed
        };
        run.record_first_turn();
        trial.put(trial.design.place(slot, run));
    }
    trial.summarize();
    trial
}

#[test]
fn every_arm_takes_every_place_and_follows_every_other_equally_often() {
    for arms in Design::ARMS {
        let trial = planned(arms, 2 * arms as u32);
        let orders: Vec<Vec<usize>> = trial
            .blocks()
            .into_iter()
            .map(|block| block.slots().map(|slot| slot.arm).collect())
            .collect();

        for half in orders.chunks(arms) {
            for place in 0..arms {
                let mut takers: Vec<_> = half.iter().map(|order| order[place]).collect();
                takers.sort();
                assert_eq!(takers, Vec::from_iter(0..arms), "{arms} arms");
            }
        }
        let mut neighbours = HashMap::<&[usize], u32>::new();
        for two in orders.iter().flat_map(|order| order.windows(2)) {
            *neighbours.entry(two).or_default() += 1;
        }
        assert_eq!(neighbours.len(), arms * (arms - 1), "{arms} arms");
        assert!(neighbours.values().all(|count| *count == 2), "{arms} arms");
    }
}

#[test]
fn shards_divide_the_runs_between_them_and_every_run_has_its_own_key() {
    let mut trial = planned(16, 7);
    let whole = trial.slots();
    let mut joined = Vec::new();
    for index in 1..=3 {
        trial.shard = Some(Shard { index, count: 3 });
        joined.extend(trial.slots());
    }

    assert_eq!(whole.len(), 16 * 7);
    assert_eq!(joined, whole);
    for slot in whole {
        assert_eq!(Slot::from_key(&slot.key()), Some(slot));
    }
}

#[test]
fn a_difference_that_one_test_would_show_can_fall_to_holms_correction() {
    let trial = finished(&[0, 6, 10]);

    let tests = trial.comparisons.iter().map(|it| {
        let in_1024ths = |p: Option<f64>| (p.unwrap() * 1024.0).round() as u32;
        let p_values = [it.p_value, it.p_adjusted].map(in_1024ths);
        (it.a.as_str(), it.b.as_str(), p_values, it.is_settled())
    });
    // With n wins and no loss, the exact test gives 2 / 2^n.
    assert_eq!(
        tests.collect::<Vec<_>>(),
        [
            ("a", "b", [32, 64], false),
            ("a", "c", [2, 6], true),
            ("b", "c", [128, 128], false)
        ]
    );
    let costs: Vec<_> = trial.arms.iter().map(|it| it.cost_per_pass_usd).collect();
    assert_eq!(costs, [None, Some(10.0 / 6.0), Some(1.0)]);
    assert_eq!(trial.summary.spent_usd, Some(30.0));
}

#[test]
fn a_lost_run_leaves_the_figures_of_the_other_arms_whole() {
    let mut trial = finished(&[5, 5, 5]);
    trial.runs[2].run.failure = Some(Failure::new(FailureKind::Auth, "401"));
    trial.runs[3].run.metrics.cost_usd = None;
    trial.summarize();

    assert!(!trial.valid);
    let runs: Vec<_> = trial.arms.iter().map(|arm| arm.runs).collect();
    assert_eq!(runs, [10, 10, 9]);
    let pairs: Vec<_> = trial.comparisons.iter().map(|it| it.pairs).collect();
    assert_eq!(pairs, [10, 9, 9]);
    assert_eq!(trial.arms[0].cost_per_pass_usd, None);
}

#[test]
fn a_gate_holds_each_arm_against_the_first() {
    let mut trial = finished(&[5, 8, 2]);
    trial.design.fail_if = vec!["check < 0".into()];
    trial.summarize();

    let gates = trial.gates.iter().map(|it| (it.arm.as_deref(), it.failed));
    assert_eq!(
        Vec::from_iter(gates),
        [(Some("b"), false), (Some("c"), true)]
    );
}

#[test]
fn json_reads_back_equal_and_has_pairs_only_for_two_arms() {
    for passes in [&[1, 2][..], &[1, 2, 3]] {
        let mut trial = finished(passes);
        trial.header.version = dsh_evidence::record::VERSION;

        let json = serde_json::to_value(&trial).unwrap();

        for part in ["/pairs", "/summary", "/design/baseline"] {
            assert_eq!(json.pointer(part).is_some(), passes.len() == 2, "{part}");
        }
        assert_eq!(json["runs"][1]["arm"], "b");
        assert_eq!(serde_json::from_value::<Trial>(json).unwrap(), trial);
    }
}

#[test]
fn json_whose_runs_do_not_fit_its_design_is_refused() {
    let whole = serde_json::to_value(finished(&[1, 2, 3])).unwrap();
    let edits = [
        ("/runs/0/arm_index", json!(3)),
        ("/runs/0/arm_index", json!(1)),
        ("/runs/0/block", json!(0)),
        ("/runs/0/block", json!(11)),
        ("/design/repeats", json!(0)),
        ("/design/tasks", json!([])),
        ("/design/arms", json!([])),
    ];
    for (field, value) in edits {
        let mut edited = whole.clone();
        *edited.pointer_mut(field).unwrap() = value;
        assert!(serde_json::from_value::<Trial>(edited).is_err(), "{field}");
    }
}

#[test]
fn a_spec_is_taken_apart_into_an_identity() {
    let cases = [
        ("acme/org/m:1@high", "dsh|acme|org/m:1|high|"),
        ("acme/m@20260101", "dsh|acme|m@20260101||"),
        ("claude", "claude||||"),
        ("claude@low", "claude|||low|"),
        ("codex:gpt@high", "codex||gpt|high|"),
        ("patch:a/b.yml", "dsh|acme|shared||patch:a/b.yml"),
        ("cmd:./fix a@b", "cmd||||./fix a@b"),
    ];
    for (spec, expected) in cases {
        let it = AgentIdentity::of_spec(spec, Some("acme/shared")).unwrap();
        let parts = [
            Some(it.backend),
            it.provider,
            it.model,
            it.effort,
            it.variant,
        ];
        assert_eq!(parts.map(Option::unwrap_or_default).join("|"), expected);
    }
    assert_eq!(AgentIdentity::of_spec("", None), None);
}
