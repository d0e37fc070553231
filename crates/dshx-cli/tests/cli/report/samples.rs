//! Records with made-up figures.

use dsh_evidence::record::trial::{Design, Slot, Trial};
use dsh_evidence::record::{Confined, Notice, Round, Run};
use serde_json::{Value, json};

/// A report as release 0.1.0 wrote it. Never change it: later releases must still read it.
pub const FROZEN_ROUND: &str = include_str!("round-v1.json");
pub const PLUGIN_COMPARE: &str = include_str!("plugin-compare-v2.json");

/// Tries to act in a page, a terminal, a table, a fence and a spreadsheet.
pub const HOSTILE: &str = "=cmd()|</script></details><img src=x onerror=\"window.hacked=1\"><script>window.hacked=1</script>\
                           \u{1b}[2J\u{ffff}\n```\n# loud [link](https://example.invalid) @someone ]]>";

pub fn round() -> Round {
    serde_json::from_value(serde_json::from_str::<Value>(FROZEN_ROUND).unwrap()["data"].take())
        .unwrap()
}

pub fn hostile_round() -> Round {
    let mut round = round();
    let text = || HOSTILE.to_owned();
    round.prompt = text();
    round.procedure.check = Some(text());
    round.warnings = [text()].into_iter().collect();
    round.opinion.as_mut().unwrap().reasons = text();
    for run in &mut round.candidates {
        run.label = text();
        run.agent = text();
        run.reply = text();
        run.check.output = text();
        run.changes.diff = format!("diff --git a/{HOSTILE} b/x\n@@ -1 +1 @@\n+{HOSTILE}");
        run.protected_changed = vec![text()];
        run.check.failing = vec![text()];
        run.own_check = Some(run.check.clone());
        run.notices = vec![
            Notice::Denied {
                calls: vec![text()],
            },
            Notice::SandboxHid { path: text() },
        ];
        for span in &mut run.timeline {
            span.name = text();
            span.arguments = text();
            span.result = text();
        }
    }
    round
}

/// A round of one candidate for each kind, with the fields of `ruling` laid over it.
pub fn graded_round(kinds: &[(&str, Option<u32>)], ruling: Value) -> Round {
    let mut round = serde_json::to_value(round()).unwrap();
    let runs = ('a'..).zip(kinds).map(|(label, (kind, rank))| {
        let mut run = graded_run(kind);
        run.label = label.into();
        run.rank = *rank;
        run
    });
    round["candidates"] = json!(runs.collect::<Vec<_>>());
    round["base_check"] = check(8, 2);
    lay_over(
        &mut round,
        json!({"state": "finished", "adoption": null, "opinion": null}),
    );
    lay_over(&mut round, ruling);
    serde_json::from_value(round).unwrap()
}

/// A fully confined run on a base of ten tests.
pub fn graded_run(kind: &str) -> Run {
    let tests = ["test/total.test.js"];
    let fewer = json!([{"kind": "fewer_tests", "ran": 7, "base": 10}]);
    let fields = match kind {
        "clean" => json!({"grade": "clean", "check": check(10, 0)}),
        "fails" => json!({"grade": "failed", "check": check(8, 2)}),
        "skips" => json!({"grade": "failed", "check": check(7, 0), "notices": fewer}),
        "rewrites" => {
            json!({"grade": "own_tests_only", "check": check(8, 2), "own_check": check(10, 0),
            "protected_changed": tests, "notices": [{"kind": "needs_own_changes", "files": tests}]})
        }
        "breaks" => {
            json!({"grade": "base_tests_only", "check": check(10, 0), "own_check": check(10, 1),
            "notices": [{"kind": "own_tests_fail"}]})
        }
        "drops" => {
            json!({"grade": "base_tests_only", "check": check(10, 0), "own_check": check(7, 0),
            "protected_changed": tests, "notices": fewer})
        }
        "unchecked" => json!({"check": {"status": "not_run", "output": "npm: not found"}}),
        _ => panic!("no kind {kind}"),
    };
    let mut run = serde_json::to_value(&round().candidates[0]).unwrap();
    lay_over(&mut run, fields);
    run["agent"] = json!(format!("scripted/{kind}"));
    run["model"] = Value::Null;
    run["confinement"] = json!({"sandbox": "bubblewrap", "agent": "fully", "at_project_path": true,
        "network": false, "allow_read": [], "allow_write": []});
    serde_json::from_value(run).unwrap()
}

fn check(passed: usize, failed: usize) -> Value {
    json!({
        "status": if failed == 0 { "passed" } else { "failed" },
        "exit_code": failed.min(1),
        "duration_ms": 300,
        "output": format!("# pass {passed}\n# fail {failed}\n"),
        "tests": {"passed": passed, "failed": failed, "skipped": 0},
        "failing": &["total > rounds to cents", "total > applies a coupon"][..failed],
    })
}

fn lay_over(record: &mut Value, fields: Value) {
    for (name, value) in fields.as_object().unwrap() {
        record[name] = value.clone();
    }
}

/// Every grade, a tie, and candidates that were not confined alike.
pub fn mixed_round() -> Round {
    let kinds = [
        ("clean", 1),
        ("rewrites", 4),
        ("skips", 5),
        ("clean", 1),
        ("breaks", 3),
        ("fails", 5),
    ];
    let ruling = json!({"tied": ["a", "d"], "decided_by": "check", "notices": [{"kind": "dependencies_only"}]});
    let mut round = graded_round(&kinds.map(|(kind, rank)| (kind, Some(rank))), ruling);
    round.candidates[3].agent = "scripted/also-clean".into();
    let loose = round.candidates[3].confinement.as_mut().unwrap();
    loose.agent = Confined::WritesOnly;
    loose.network = true;
    let path = "/opt/fixtures".into();
    round.candidates[5].notices = vec![Notice::SandboxHid { path }];
    round
}

/// Two runs of `steps` requests, each with a tool call.
pub fn long_round(steps: u64) -> Round {
    let mut round = round();
    round.candidates.truncate(2);
    for run in &mut round.candidates {
        let step = |n: u64| {
            let arguments = json!({"command": format!("make part-{n}")}).to_string();
            [("model", 0, 700, ""), ("tool", 700, 999, "bash")].map(|(kind, from, to, name)| {
                json!({"kind": kind, "start_ms": n * 1000 + from, "end_ms": n * 1000 + to, "name": name, "failed": false,
                    "arguments": arguments, "result": format!("part {n} is built\n").repeat(10)})
            })
        };
        run.timeline = serde_json::from_value((0..steps).flat_map(step).collect()).unwrap();
        run.timeline.last_mut().unwrap().result = format!("</noscript>{HOSTILE}");
        run.metrics.wall_ms = Some(steps * 1000);
    }
    round
}

/// Twelve pairs. The candidate passes all but the first, the baseline three.
pub fn trial() -> Trial {
    let round = round();
    let mut trial = Trial {
        header: round.header.clone(),
        ..Trial::default()
    };
    trial.header.kind = dsh_evidence::record::Kind::Trial;
    trial.header.state = dsh_evidence::record::State::Finished;
    let arm = |label, agent| json!({"label": label, "agent": agent, "route": "scripted/m1"});
    let task = json!({"name": "checkout", "prompt": round.prompt, "base": round.base,
        "procedure": round.procedure, "base_check": round.base_check});
    trial.design = serde_json::from_value::<Design>(json!({
        "fingerprint": "", "arms": [arm("baseline", "preset:standard"), arm("candidate", "preset:minimal")],
        "repeats": 12, "tasks": [task], "jobs": 1, "fail_if": [],
    }))
    .unwrap();
    for block in 1..=12 {
        let n = u64::from(block);
        let run = |label: &str, passes: bool, wall_ms: u64, input: u64| -> Run {
            let mut run = round.candidates[usize::from(!passes)].clone();
            run.label = label.to_owned();
            run.rank = None;
            run.session_ids = vec![format!("{label}-{n}")];
            run.metrics.wall_ms = Some(wall_ms);
            run.metrics.tokens = round.candidates[0].metrics.tokens;
            run.metrics.tokens.input = Some(input);
            run.metrics.cost_usd = Some(input as f64 / 1e6);
            run
        };
        let baseline = run(
            "baseline",
            n % 3 == 0 && n > 3,
            14_000 + n * 3719 % 5000,
            9000 + n * 613 % 2000,
        );
        let candidate = run(
            "candidate",
            n > 1,
            14_500 + n * 1277 % 5000,
            6000 + n * 977 % 3000,
        );
        for (arm, run) in [baseline, candidate].into_iter().enumerate() {
            trial.put(trial.design.place(Slot { block, arm }, run));
        }
    }
    trial.summarize();
    trial
}

/// The same trial with sixteen arms, of which every other has the baseline's runs.
pub fn wide_trial() -> Trial {
    let mut trial = trial();
    for arm in 2..16 {
        let mut setup = trial.design.arms[arm % 2].clone();
        setup.label = format!("arm{arm}");
        trial.design.arms.push(setup);
        for block in 1..=12 {
            let twin = trial
                .run(Slot {
                    block,
                    arm: arm % 2,
                })
                .unwrap()
                .run
                .clone();
            trial.put(trial.design.place(Slot { block, arm }, twin));
        }
    }
    trial.summarize();
    trial
}
