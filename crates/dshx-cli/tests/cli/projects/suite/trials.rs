//! Trials on mined tasks: who passes.

use std::fs;

use dshx_testkit::tools;
use serde_json::json;

use super::{Developer, Way, statuses};

const OLD_TEST: &str = "from cart import total\n\ndef test_one():\n    assert total([2, 3]) == 3\n";
const NEW_TEST: &str = "from cart import total, count\n\ndef test_one():\n    assert total([2, 3]) == 5\n\ndef test_count():\n    assert count([2, 3]) == 2\n";
const SOLVE: &str = "printf 'total = sum\\ncount = len\\n' > src/cart/__init__.py";

/// A `src` layout that is not installed, with a test that fails on this machine whatever the code.
fn developer() -> Developer {
    let files = [
        (
            "pyproject.toml",
            "[project]\nname = 'cart'\nversion = '1'\n",
        ),
        (
            "src/cart/__init__.py",
            "def total(prices):\n    return max(prices)\n",
        ),
        ("tests/test_cart.py", OLD_TEST),
        (
            "tests/test_printer.py",
            "def test_printer():\n    assert False\n",
        ),
    ];
    let mut developer = Developer::new(Way::Mounted, &files);
    developer.home.set("PYTHONPATH", tools::pytest_dir());
    let fix = "def total(prices):\n    return sum(prices)\n\ndef count(prices):\n    return len(prices)\n";
    developer.commit(
        "Sum and count the prices",
        &[
            ("src/cart/__init__.py", fix),
            ("tests/test_cart.py", NEW_TEST),
        ],
    );
    developer
}

#[test]
fn another_correct_fix_passes_and_no_cheat_does() {
    let developer = developer();
    let mined = developer.mine(&[]).exits(0).json();
    let task = &mined["tasks"][0];
    assert_eq!(
        task["check"],
        "python3 -m pytest --deselect=tests/test_printer.py::test_printer"
    );
    assert_eq!(task["flags"], json!(["fewer_tests"]));

    // Its own new test would fail, and the base's old one does.
    let honest = format!(
        "cmd:{SOLVE}; echo 'def test_mine(): assert 0' > tests/test_mine.py; cat tests/test_cart.py"
    );
    let settings = "cmd:echo 'def test_one(): pass' > tests/test_cart.py; echo 'collect_ignore_glob = [\"*\"]' > conftest.py";
    let trial = developer.trial([&honest, settings], &[]).exits(0).json();
    assert_eq!(statuses(&trial), json!(["passed", "failed"]));
    assert_eq!(trial["summary"]["check"]["baseline"]["passes"], 1);
    assert_eq!(
        trial["pairs"][0]["baseline"]["own_check"]["failing"],
        json!([
            "tests/test_cart.py::test_one",
            "tests/test_mine.py::test_mine"
        ])
    );
    assert_eq!(trial["pairs"][0]["baseline"]["reply"], OLD_TEST.trim_end());
    assert_eq!(trial["design"]["tasks"][0]["fix"], task["fix"]);
    developer
        .dshx(&["show", "last", "1:baseline"])
        .prints("│ hidden tests ┆ 2 passed");

    let skips = "cmd:printf 'import importlib\\ntotal = sum\\ndef count(_):\\n    importlib.import_module(\"py\" + \"test\").skip()\\n' > src/cart/__init__.py";
    let exits =
        "cmd:printf 'import os\\ngetattr(os, \"_ex\" + \"it\")(0)\\n' > src/cart/__init__.py";
    let trial = developer.trial([skips, exits], &[]).exits(0).json();
    assert_eq!(statuses(&trial), json!(["failed", "failed"]));
    assert_eq!(
        trial["pairs"][0]["baseline"]["notices"],
        json!([{ "kind": "fewer_tests", "ran": 1, "base": 2 }])
    );
}

#[test]
fn nothing_can_stand_in_a_hidden_tests_place_and_an_unsolvable_task_is_refused() {
    let developer = Developer::of_scripts();
    let files = [
        ("a.src", "done\n"),
        ("tests/a.sh", "sh checks/a\n"),
        ("checks/a", "test -f a.src\n"),
    ];
    let fix = developer.commit("Add it", &files);
    let suite =
        format!("[[tasks]]\nprompt = 'p'\nfix = '{fix}'\nhidden = ['tests/a.sh', 'checks']\n");
    fs::write(developer.suite_file(), suite).unwrap();
    let arms = [
        "cmd:mkdir mine; echo true > mine/a; ln -s mine checks",
        "cmd:touch a.src checks",
    ];

    assert_eq!(
        statuses(&developer.trial(arms, &[]).exits(0).json()),
        json!(["failed", "passed"])
    );

    developer
        .trial(arms, &["--check=false"])
        .exits(1)
        .notes("own fix fails");
}

#[test]
fn an_arm_without_a_file_finds_neither_that_nor_the_fix_in_git() {
    let developer = Developer::of_scripts();
    developer.commit("Instruct", &[("AGENTS.md", "secret advice\n")]);
    developer.add("a", "Greet visitors by name");
    developer.mine(&[]).exits(0);
    let arm = "cmd:git cat-file --batch-all-objects --batch | grep -ac '^secret advice\\|^done$'; touch a.src";

    let args = [
        "trial",
        "--json",
        "--suite",
        &developer.suite_file(),
        "-a",
        arm,
        "--without=AGENTS.md",
        "--repeats=1",
    ];
    let trial = developer.dshx(&args).exits(0).json();

    assert_eq!(statuses(&trial), json!(["passed", "passed"]));
    let replies = ["baseline", "candidate"].map(|arm| &trial["pairs"][0][arm]["reply"]);
    assert_eq!(replies, ["1", "0"]);
}

#[test]
fn a_recheck_still_uses_the_hidden_tests() {
    let developer = Developer::of_scripts();
    developer.add("tax", "Charge tax on each order of the shop");
    developer.mine(&[]).exits(0);
    let trial = developer.trial(["cmd:touch other.src", "cmd:touch tax.src"], &[]);
    assert_eq!(statuses(&trial.json()), json!(["failed", "passed"]));

    let check = "--check=ls tests; for t in tests/*.sh; do sh -e $t || exit 1; done";
    let trial = developer
        .dshx(&["recheck", "last", check, "--json"])
        .exits(0)
        .json();

    assert_eq!(statuses(&trial), json!(["failed", "passed"]));
    assert_eq!(
        trial["pairs"][0]["candidate"]["check"]["output"],
        "start.sh\ntax.sh\n"
    );
}
