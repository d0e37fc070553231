//! Ordinary work that looks a little like a loop.

use dsh_advisor::Step;
use serde_json::json;

use crate::dialect::{assert_quiet, red};

#[test]
fn polling_a_live_job() {
    assert_quiet(12, |_, _| {
        vec![Step::new(
            "job_output",
            json!({ "job_id": "bash-1" }),
            "(no new output)\n[status: running]",
        )]
    });
    assert_quiet(12, |agent, _| {
        vec![agent.run("sleep 5 && cat build.txt", 0, "Compiling shop")]
    });
    assert_quiet(12, |agent, _| {
        vec![
            agent.run("sleep 5", 0, ""),
            agent.read("build.txt", "Compiling shop"),
        ]
    });
    assert_quiet(12, |agent, _| {
        vec![agent.run("tail -n 3 build.log", 0, "Compiling shop")]
    });
    assert_quiet(12, |agent, _| {
        vec![agent.run("sleep 2; curl -s localhost:3000/health", 7, "")]
    });
    assert_quiet(12, |agent, _| {
        vec![agent.run(
            "curl -s localhost:3000/jobs/7",
            0,
            r#"{"state": "running"}"#,
        )]
    });
    assert_quiet(12, |agent, _| {
        vec![agent.run("ps aux | grep train.py", 0, "me 812 python train.py")]
    });
    assert_quiet(12, |agent, _| {
        vec![agent.run("gh run view 77", 0, "* main CI")]
    });
}

#[test]
fn the_same_call_with_new_output() {
    assert_quiet(12, |agent, lap| {
        vec![agent.run("wc -l out.csv", 0, &format!("{}000 out.csv", lap + 1))]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.run("date -Is", 0, &format!("2026-03-01T10:00:{lap:02}"))]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.run(
            "python step.py",
            1,
            &format!("AssertionError: assert {}00 == 5000", lap + 10),
        )]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.run(
            "python fit.py",
            1,
            &format!("AssertionError: expected 0.5, got 0.{}", lap + 10),
        )]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.read("notes.md", &"x".repeat(lap))]
    });
}

#[test]
fn one_pattern_over_many_files() {
    let file = |lap: usize| format!("src/mod{lap}.py");
    assert_quiet(12, |agent, lap| {
        vec![agent.edit(&file(lap), "old_name", "new_name")]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.search("import os", &file(lap), "1:import os")]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.read(&file(lap), "# Copyright the authors")]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.run(&format!("python -m py_compile {}", file(lap)), 0, "")]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.run(
            &format!("pytest tests/test_{lap}.py"),
            0,
            "1 passed in 0.01s",
        )]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.run(&format!("ls app{lap}"), 0, "__init__.py")]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.run(
            &format!("cat {}", file(lap)),
            1,
            &format!("cat: {}: No such file or directory", file(lap)),
        )]
    });
}

#[test]
fn one_passing_check_after_each_of_many_edits() {
    assert_quiet(12, |agent, lap| {
        vec![
            agent.edit("cart.py", &format!("old{lap}"), &format!("new{lap}")),
            agent.run("cargo test", 0, "test result: ok. 9 passed; 0 failed"),
        ]
    });
}

#[test]
fn a_search_with_no_match() {
    assert_quiet(12, |agent, lap| {
        vec![agent.search(&format!("name{lap}"), "src", "")]
    });
    assert_quiet(3, |agent, _| vec![agent.search("old_name", "src", "")]);
    for command in [
        "rg old_name",
        "git diff --quiet",
        "test -f lock",
        "pytest -q | grep FAILED",
    ] {
        assert_quiet(12, |agent, lap| {
            vec![
                agent.write("a.py", &lap.to_string()),
                agent.run(command, 1, ""),
            ]
        });
    }
}

#[test]
fn a_search_whose_hits_quote_a_failure() {
    assert_quiet(12, |agent, lap| {
        vec![
            agent.write("a.py", &lap.to_string()),
            agent.run("grep -h Error ci.txt | tail -1", 0, "ValueError: bad total"),
        ]
    });
}

#[test]
fn a_red_test_run_twice_on_purpose() {
    assert_quiet(6, |agent, lap| {
        let (command, test) = (format!("pytest -k case{lap}"), format!("test_case{lap}"));
        vec![
            agent.run(&command, 1, &red(&[&test], 0)),
            agent.run(&command, 1, &red(&[&test], 1)),
        ]
    });
}

#[test]
fn taking_a_fix_out_to_see_the_test_fail() {
    assert_quiet(1, |agent, _| {
        let (fix, undo) = (
            agent.edit("cart.py", "a - b", "a + b"),
            agent.edit("cart.py", "a + b", "a - b"),
        );
        let (fails, passes) = (
            agent.run("pytest", 1, &red(&["test_total"], 0)),
            agent.run("pytest", 0, "10 passed"),
        );
        vec![
            fails.clone(),
            fails.clone(),
            fix.clone(),
            passes.clone(),
            undo,
            fails,
            fix,
            passes,
        ]
    });
}

#[test]
fn failures_that_shrink() {
    let tests = ["a", "b", "c", "d", "e", "f"];
    assert_quiet(6, |agent, lap| {
        vec![agent.run(
            "pytest | tail -1",
            0,
            &format!("{} failed in 0.3s", 6 - lap),
        )]
    });
    assert_quiet(12, |agent, lap| {
        vec![
            agent.write("cart.py", &lap.to_string()),
            agent.run("pytest", 1, &red(&tests[lap / 2..], lap)),
        ]
    });
}

#[test]
fn failures_that_get_fixed() {
    assert_quiet(6, |agent, lap| {
        vec![
            agent.run(
                "pytest tests/test_cart.py::test_total",
                1,
                &red(&["test_total"], lap),
            ),
            agent.write("cart.py", &lap.to_string()),
            agent.run("uv run python -m pytest -q tests/", 0, "10 passed in 0.2s"),
        ]
    });
    assert_quiet(6, |agent, lap| {
        vec![
            agent.failed_edit("cart.py", "typo"),
            agent.edit("cart.py", &format!("old{lap}"), "new"),
        ]
    });
    assert_quiet(6, |agent, lap| {
        vec![
            agent.timeout("npm test", ""),
            agent.write("cart.js", &lap.to_string()),
            agent.run("npm test", 0, "9 passing"),
        ]
    });
}

#[test]
fn unrelated_failures_near_or_far_apart() {
    assert_quiet(12, |agent, lap| {
        vec![agent.run(
            &format!("tool{lap}"),
            127,
            &format!("bash: tool{lap}: command not found"),
        )]
    });
    assert_quiet(12, |agent, lap| {
        vec![agent.run(&format!("./step{lap}.sh"), 1, "")]
    });
}

#[test]
fn old_trouble_is_forgotten() {
    assert_quiet(5, |agent, lap| {
        let work = (0..15).map(|n| agent.read(&format!("src/m{lap}_{n}.py"), "pass"));
        work.chain([
            agent.run("pip download x", 1, "ERROR: no network"),
            agent.timeout("npm start", ""),
        ])
        .collect()
    });
}

#[test]
fn denials() {
    let refusals = [
        "Error: the user rejected escalating this command to \"danger-full-access\"",
        "Error: sandbox escalation to \"danger-full-access\" requires approval, but no approval channel is available",
        "Error: [sandbox: file access denied under read-only mode]",
        "Error: tool call aborted",
    ];
    for refusal in refusals {
        assert_quiet(12, |agent, _| {
            vec![
                agent.refuse(agent.run("rm -r build", 0, ""), refusal),
                agent.refuse(agent.write("a.py", "x"), refusal),
            ]
        });
    }
    let sandboxed = "touch: cannot touch '/usr/x': Read-only file system\n[sandbox: file access denied under workspace-write mode]";
    assert_quiet(12, |agent, _| vec![agent.run("touch /usr/x", 1, sandboxed)]);
}
