//! Loops that raise an alarm on their third lap.

use dsh_advisor::{Signal, Step};
use serde_json::json;

use crate::dialect::{assert_alarm_on_third_lap, red};

#[test]
fn the_same_failure_though_times_ids_or_addresses_differ() {
    let failures = [
        [
            "at 2026-03-01T09:59:58.123Z",
            "at 2026-03-01T10:00:04.9Z",
            "at 2026-03-02T00:01:44.020Z",
        ],
        [
            "Mon 9:59:58 gave up",
            "Mon 10:00:04 gave up",
            "Mon 10:03:41 gave up",
        ],
        ["took 950ms", "took 1.02s", "took 1m 3s"],
        ["after 3 seconds", "after 12 seconds", "after 4.5 seconds"],
        [
            "<Cart at 0x7f3a9c0b12d0>",
            "<Cart at 0x7fe1bb04aa10>",
            "<Cart at 0x55d0>",
        ],
        [
            "dial 127.0.0.1:54321",
            "dial 10.0.3.17:8080",
            "dial 192.168.0.2:443",
        ],
        [
            "550e8400-e29b-41d4-a716-446655440000",
            "abcdefab-dead-4bad-beef-0123456789ab",
            "12345678-1234-4abc-9def-aaaaaaaaaaaa",
        ],
        [
            "request req_9fK2mQ7x",
            "request req_Zx81LmN4",
            "request req_a1b2c3d4",
        ],
        ["pid 812 died", "pid 9 died", "pid 40112 died"],
        [
            "in /tmp/tmpab_k3x9z/db",
            "in /tmp/tmpqwertyui/db",
            "in /tmp/tmp8f2kd0s1/db",
        ],
        [
            "in /tmp/pytest-of-me/pytest-7/t0",
            "in /tmp/pytest-of-me/pytest-8/t0",
            "in /tmp/pytest-of-me/pytest-12/t0",
        ],
        ["src/cart.ts:41:7", "src/cart.ts:43:7", "src/cart.ts:108:12"],
        ["commit 3fa9c1d", "commit 0b77e21", "commit 9912044"],
    ];
    for texts in failures {
        assert_alarm_on_third_lap(Signal::SameFailure, |agent, lap| {
            vec![agent.run(
                "python app.py",
                1,
                &format!(
                    "Traceback (most recent call last):\nRuntimeError: {}",
                    texts[lap]
                ),
            )]
        });
    }
}

#[test]
fn the_same_failure_after_each_new_edit() {
    assert_alarm_on_third_lap(Signal::SameFailure, |agent, lap| {
        vec![
            agent.read("cart.py", &format!("total = {lap}")),
            agent.edit(
                "cart.py",
                &format!("total = {lap}"),
                &format!("total = {}", lap + 1),
            ),
            agent.run(
                ["pytest", "python -m pytest", "uv run pytest"][lap],
                1,
                &red(&["test_total"], lap),
            ),
        ]
    });
}

#[test]
fn the_same_failure_while_another_check_passes() {
    assert_alarm_on_third_lap(Signal::SameFailure, |agent, lap| {
        vec![
            agent.run("pytest tests/test_cart.py", 1, &red(&["test_total"], lap)),
            agent.run("pytest tests/test_tax.py", 0, "3 passed in 0.1s"),
        ]
    });
}

#[test]
fn two_errors_in_turn() {
    assert_alarm_on_third_lap(Signal::AlternatingFailures, |agent, lap| {
        vec![
            agent.write("cart.py", &format!("total = {lap}")),
            agent.run("make test", 2, &red(&["test_total", "test_tax"], lap)),
            agent.write("cart.py", &format!("tax = {lap}")),
            agent.run("make test", 2, &red(&["test_empty"], lap)),
        ]
    });
}

#[test]
fn a_failing_edit_retried() {
    assert_alarm_on_third_lap(Signal::FailedEdit, |agent, _| {
        vec![agent.failed_edit("cart.py", "access denied")]
    });
    assert_alarm_on_third_lap(Signal::FailedEdit, |agent, lap| {
        vec![
            agent.failed_edit("cart.py", &format!("{}return a", " ".repeat(lap))),
            agent.read("cart.py", "return  a"),
        ]
    });
    assert_alarm_on_third_lap(Signal::FailedEdit, |agent, lap| {
        vec![agent.run(
            &format!("git apply <<'EOF'\n@@ -{lap} +1 @@\nEOF"),
            1,
            &format!("error: patch failed: cart.py:{lap}"),
        )]
    });
}

#[test]
fn edit_and_revert() {
    assert_alarm_on_third_lap(Signal::Revert, |agent, _| {
        vec![
            agent.edit("cart.py", "a - b", "a + b"),
            agent.edit("cart.py", "a + b", "a - b"),
        ]
    });
    assert_alarm_on_third_lap(Signal::Revert, |agent, _| {
        vec![
            agent.write("cart.py", "a + b"),
            agent.write("cart.py", "a - b"),
        ]
    });
}

#[test]
fn a_new_edit_each_time_and_each_reverted() {
    assert_alarm_on_third_lap(Signal::Revert, |agent, lap| {
        let attempt = format!("a + {lap}");
        vec![
            agent.edit("cart.py", "a - b", &attempt),
            agent.run("python demo.py", 0, &attempt),
            agent.edit("cart.py", &attempt, "a - b"),
        ]
    });
    assert_alarm_on_third_lap(Signal::Revert, |agent, lap| {
        vec![
            agent.edit("/repo/cart.py", "a - b", &format!("a + {lap}")),
            agent.run("git checkout -- cart.py", 0, ""),
        ]
    });
}

#[test]
fn a_short_cycle_of_successful_calls_with_unchanged_results() {
    for length in 1..=5 {
        assert_alarm_on_third_lap(Signal::Cycle, |agent, lap| {
            let cycle = [
                agent.read("cart.py", "raise ValueError('pending')"),
                agent.run("git status --short", 0, " M cart.py"),
                agent.search("total", "src", "src/cart.py:3: total = 0"),
                agent.run(
                    "cargo clippy",
                    0,
                    &format!("    Finished `dev` profile in 0.{lap}4s"),
                ),
                agent.run("ls", 0, "cart.py"),
            ];
            cycle
                .into_iter()
                .cycle()
                .skip(length)
                .take(length)
                .collect()
        });
    }
}

#[test]
fn a_cycle_with_planning_in_between() {
    assert_alarm_on_third_lap(Signal::Cycle, |agent, lap| {
        vec![
            agent.read("cart.py", "total = 0"),
            Step::new(
                "todo_write",
                json!({ "todos": [lap] }),
                format!("{lap} done"),
            ),
        ]
    });
}

#[test]
fn calls_that_differ_by_a_throwaway_word_and_learn_nothing() {
    let words = ["first", "again", "really"];
    let listing = "cart.py\ntax.py";
    for template in [
        "ls src # @",
        "TRY=@ ls src",
        "python list.py --note @",
        "ls src; true @",
        "python -c 'print(files()) # @'",
    ] {
        assert_alarm_on_third_lap(Signal::Variation, |agent, lap| {
            vec![agent.run(&template.replace('@', words[lap]), 0, listing)]
        });
    }
    assert_alarm_on_third_lap(Signal::Variation, |agent, lap| {
        vec![agent.run(
            &format!("echo 'attempt {lap}' && ls src"),
            0,
            &format!("attempt {lap}\n{listing}"),
        )]
    });
    assert_alarm_on_third_lap(Signal::Variation, |agent, lap| {
        vec![agent.run(&format!("ls src | head -{}0", lap + 2), 0, listing)]
    });
    assert_alarm_on_third_lap(Signal::Variation, |agent, lap| {
        vec![agent.run(&format!("echo {}", words[lap]), 0, words[lap])]
    });
    assert_alarm_on_third_lap(Signal::Variation, |_, lap| {
        vec![Step::new(
            "web_search",
            json!({ "queries": [format!("cart rounding bug {}", words[lap])] }),
            "1. Rounding in Python",
        )]
    });
}

#[test]
fn repeated_timeouts() {
    assert_alarm_on_third_lap(Signal::Timeout, |agent, lap| {
        vec![agent.timeout("npm test", &".".repeat(lap))]
    });
    assert_alarm_on_third_lap(Signal::Timeout, |agent, lap| {
        vec![agent.timeout(
            ["pytest", "pytest -x", "pytest tests/test_slow.py"][lap],
            "",
        )]
    });
}

#[test]
fn a_failing_test_hidden_by_a_pipe() {
    let hidden = [
        (
            "python -m pytest -q 2>&1 | tail -5",
            "1 failed, 9 passed in 0.@s",
        ),
        (
            "uv run pytest || true",
            "FAILED tests/test_cart.py::test_total\n1 failed in 0.@s",
        ),
        (
            "make test 2>&1 | tail -1",
            "make: *** [Makefile:4: test] Error 1",
        ),
        (
            "cargo clippy 2>&1 | head -20",
            "error[E0308]: mismatched types\n --> src/lib.rs:@:5",
        ),
        (
            "cargo test | tail -2",
            "test result: FAILED. 3 passed; 1 failed; finished in 0.@s",
        ),
        (
            "go test ./... | tail; echo done",
            "FAIL\tshop/cart\t0.@s\ndone",
        ),
        (
            "pytest | tail -1",
            "\x1b[32m9 passed\x1b[0m, \x1b[1m4 errors\x1b[0m in 0.@s",
        ),
        ("npm test | grep -i fail", "  1 failing"),
        (
            "node --test | tail -4",
            "# pass 3\n# fail 1\n# duration_ms 4@.17",
        ),
    ];
    for (command, output) in hidden {
        assert_alarm_on_third_lap(Signal::HiddenFailure, |agent, lap| {
            vec![
                agent.write("cart.py", &lap.to_string()),
                agent.run(command, 0, &output.replace('@', &lap.to_string())),
            ]
        });
    }
}

#[test]
fn one_long_answer_to_different_calls_of_a_tool() {
    let answer = "Fill in this template to make your fix, with one entry for each line. ".repeat(6);
    assert_alarm_on_third_lap(Signal::Variation, |_, lap| {
        let patch = format!("max = Math.max(max, value({lap}));");
        vec![Step::new(
            "submit_fix",
            json!({ "lines": [patch] }),
            &answer,
        )]
    });
}
