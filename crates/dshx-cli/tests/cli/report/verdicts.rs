//! Grades, ties, test counts and confinement, in the terminal and in every format.

use std::collections::HashMap;

use dsh_evidence::record::Round;
use dshx_testkit::TestRepo;
use serde_json::json;

use super::{Desk, every_format, samples};
use crate::support::dshx;

fn assert_holds(desk: &Desk, file: &str, texts: &[&str]) {
    let written = desk.read(file);
    for text in texts {
        assert!(written.contains(text), "no {text:?} in {file}:\n{written}");
    }
}

fn csv_columns(desk: &Desk, names: &[&str]) -> Vec<String> {
    let mut table = csv::Reader::from_path(desk.path("r.csv")).unwrap();
    let rows = table.deserialize().map(|row| {
        let row: HashMap<String, String> = row.unwrap();
        let cells: Vec<_> = names.iter().map(|name| row[*name].as_str()).collect();
        cells.join(",")
    });
    rows.collect()
}

fn markdown(round: &Round) -> crate::support::Ran {
    Desk::new().report(round, "-o md").exits(0)
}

#[test]
fn a_real_round_reads_the_same_in_the_terminal_and_every_format() {
    let tests = "const test = require('node:test'), assert = require('node:assert')\n\
                 test('doubles two', () => assert.equal(require('../double')(2), 4))\n\
                 test('doubles five', () => assert.equal(require('../double')(5), 10))\n";
    let repo = TestRepo::with_files([
        ("double.js", "module.exports = (n) => n + 2\n"),
        ("test/double.test.js", tests),
    ]);
    let desk = Desk::new();
    let mut compare = vec!["compare", "Fix double", "--check", "node --test"];
    for agent in [
        "cmd:echo 'module.exports = (n) => n * 2' > double.js",
        "cmd:perl -pi -e 's/10/7/' test/double.test.js",
        "cmd:echo 'module.exports = (n) => n + n' > double.js",
    ] {
        compare.extend(["-a", agent]);
    }

    dshx(&desk.home, repo.path(), &compare)
        .exits(0)
        .prints("a and c tie for first place")
        .prints("b: failing: doubles five")
        .prints("Sandbox: ");
    desk.dshx(&format!("report last {}", every_format()))
        .exits(0);

    let ruling =
        "a and c tie for first place. The rule that put them ahead of the rest: the check.";
    for file in ["r.html", "r.md", "r.svg"] {
        let texts = [ruling, "Needs its own tests", "1 passed, 1 failed"];
        assert_holds(&desk, file, &texts);
    }
    for file in ["r.html", "r.md"] {
        let texts = [
            "Failing: doubles five",
            "With its own tests: 2 passed",
            "may be right",
            "Sandbox",
        ];
        assert_holds(&desk, file, &texts);
    }
    assert_eq!(
        csv_columns(
            &desk,
            &[
                "rank",
                "tied",
                "grade",
                "own_check",
                "failing",
                "agent_confined"
            ]
        ),
        [
            "1,true,clean,,,fully",
            "3,false,own_tests_only,passed,doubles five,fully",
            "1,true,clean,,,fully"
        ]
    );
}

#[test]
fn only_a_clean_pass_reads_as_a_pass_and_what_was_unequal_is_named() {
    let desk = Desk::new();
    let round = samples::mixed_round();
    desk.report(&round, &every_format()).exits(0);
    desk.report(&round, "-o zh.md -o zh.svg --lang zh").exits(0);

    assert_eq!(
        csv_columns(&desk, &["check"]),
        ["passed", "failed", "failed", "passed", "failed", "failed"]
    );
    assert_eq!(desk.read("r.md").matches('✅').count(), 2);
    for file in ["r.html", "r.md"] {
        let texts = [
            "Too few tests ran",
            "Its own tests fail",
            "Fewer tests ran than on the base: 7 of 10.",
            "Only d had the network.",
            "The agent of d was confined in what it wrote",
            "Further paths to read",
        ];
        assert_holds(&desk, file, &texts);
    }
    assert_holds(&desk, "zh.md", &["只有 d 可以联网。", "运行的测试太少"]);
    assert_holds(&desk, "zh.svg", &["并列第一", "8 个通过，2 个失败"]);
}

#[test]
fn a_finished_round_without_a_pass_ranks_nobody() {
    let desk = Desk::new();
    let round = samples::graded_round(&[("fails", None), ("skips", None)], json!({}));

    desk.report(&round, &every_format())
        .exits(0)
        .prints("No candidate passed the check");

    for file in ["r.html", "r.md", "r.svg"] {
        assert_holds(&desk, file, &["Nobody is ranked."]);
    }
    assert_eq!(csv_columns(&desk, &["rank", "tied"]), [",", ","]);
    assert!(!desk.read("r.md").contains("may be right"));
    markdown(&samples::graded_round(&[("unchecked", None); 2], json!({})))
        .prints("## The check did not run, so nobody is ranked");
}

#[test]
fn a_leader_without_a_clean_pass_is_not_called_a_pass() {
    let kinds = [("drops", Some(1)), ("fails", Some(2))];
    markdown(&samples::graded_round(
        &kinds,
        json!({"decided_by": "check"}),
    ))
    .prints("## No clean pass; scripted/drops ranks first")
    .prints("Dropped tests");
    markdown(&samples::graded_round(
        &[("clean", Some(1)); 2],
        json!({"tied": ["a", "b"]}),
    ))
    .prints("All tie: no rule sets them apart.");
}

#[test]
fn a_trial_counts_clean_passes_alone_and_gives_each_run_its_counts() {
    let mut trial = samples::trial();
    for made in &mut trial.runs {
        made.run = samples::graded_run(["skips", "clean"][made.slot.arm]);
    }
    trial.summarize();

    Desk::new()
        .report(&trial, "-o md")
        .exits(0)
        .prints("12 against 0 in 12 pairs")
        .prints("Too few tests ran<br>7 passed")
        .prints("in 12 pairs, such as pair 1: Fewer tests ran")
        .prints("- Sandbox: bubblewrap\n- Network: off");
}
