//! Counts and names from what the real runners printed for one small suite, in `output/`.

use std::path::{Path, PathBuf};

use dsh_compare::project::{TestReader, TestResults, cannot_run, read_junit, reports_counts};

use crate::support::*;

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/project/output")
        .join(name)
}

fn read(runner: &str) -> Option<TestResults> {
    let output = std::fs::read_to_string(sample(&format!("{runner}.txt"))).unwrap();
    let mut reader = TestReader::default();
    output.lines().for_each(|line| reader.push_line(line));
    reader.finish()
}

fn results(
    [passed, failed, skipped, extra_failures]: [u64; 4],
    failing: &[&str],
) -> Option<TestResults> {
    let failing = failing.iter().map(ToString::to_string).collect();
    Some(TestResults {
        passed,
        failed,
        skipped,
        extra_failures,
        failing,
    })
}

#[track_caller]
fn all_read_as(cases: &[(&str, Option<TestResults>)]) {
    let found = cases
        .iter()
        .map(|(runner, expected)| (runner, read(runner), expected));
    let wrong: Vec<_> = found
        .filter(|(_, found, expected)| found != *expected)
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn two_pass_one_fails_and_one_is_skipped_in_every_runner() {
    let failing = |name| results([2, 1, 1, 0], &[name]);
    all_read_as(&[
        ("pytest", failing("test_cart.py::Cart::test_total")),
        ("pytest-quiet", failing("test_cart.py::Cart::test_total")),
        ("pytest-xdist", failing("test_cart.py::Cart::test_total")),
        ("unittest", failing("test_cart.Cart.test_total")),
        ("node-tap", results([2, 1, 1, 0], &["total", "cart"])),
        ("node-spec", failing("total")),
        ("tape", failing("cart: total")),
        ("mocha", failing("cart total")),
        ("jest", failing("cart › total")),
        ("vitest", failing("v.spec.mjs > cart > total")),
        ("ava", failing("total")),
        ("cargo", failing("total")),
        ("cargo-quiet", failing("total")),
        ("nextest", failing("cart total")),
        ("go-verbose", failing("TestTotal")),
        ("go-json", failing("TestTotal")),
        ("go", results([0, 1, 0, 0], &["TestTotal"])),
        ("googletest", failing("Cart.Total")),
        ("ctest", failing("total")),
        ("prove", results([2, 1, 0, 0], &["cart.t"])),
    ]);
    assert_eq!(
        read_junit(&[sample("pytest.xml")]),
        failing("test_cart.Cart.test_total")
    );
}

/// Otherwise the fix of such a failure would seem to run fewer tests than its base.
#[test]
fn a_failed_hook_or_subtest_is_no_test_of_its_own() {
    let pytest = [
        "odd.py::test_rows",
        "odd.py::test_text[a - b]",
        "odd.py::test_leak",
    ];
    let tape = ["cart: not reached", "plan: plan != count"];
    all_read_as(&[
        ("pytest-extra", results([1, 5, 0, 3], &pytest)),
        (
            "pytest-subtest",
            results([2, 4, 0, 4], &["sub.py::Cart::test_rows"]),
        ),
        (
            "unittest-extra",
            results(
                [0, 2, 0, 0],
                &["sub.Cart.tearDownClass", "sub.Cart.test_rows"],
            ),
        ),
        ("node-extra", results([2, 1, 0, 1], &["/shop/nh.js"])),
        (
            "mocha-extra",
            results([2, 1, 0, 1], &["cart \"after all\" hook for \"two\""]),
        ),
        ("tape-extra", results([3, 2, 0, 2], &tape)),
        (
            "maven",
            results([3, 2, 1, 1], &["LeakTest", "total(CartTest)"]),
        ),
        (
            "gradle",
            results(
                [3, 2, 1, 1],
                &["CartTest > total", "LeakTest > classMethod"],
            ),
        ),
    ]);
    let reports = [sample("gradle-cart.xml"), sample("gradle-leak.xml")];
    let failing = ["CartTest.total", "LeakTest.classMethod"];
    assert_eq!(read_junit(&reports), results([3, 2, 1, 1], &failing));
}

#[test]
fn a_runner_that_ends_before_its_summary_has_failed() {
    let unfinished = |count| {
        results(
            [0, count, 0, count],
            &["(the runner ended before its summary)"],
        )
    };
    all_read_as(&[
        ("pytest-exit", unfinished(1)),
        ("tape-exit", unfinished(1)),
        ("cargo-exit", unfinished(4)),
    ]);
}

#[test]
fn a_missing_runner_is_told_from_broken_code() {
    for (code, output, expected) in [
        (127, "sh: 1: no-such-runner: not found", true),
        (1, "/usr/bin/python3: No module named pytest", true),
        (5, "no tests ran in 0.01s", true),
        (1, "npm error Missing script: \"test\"", true),
        (101, "error: no such command: `nextest`", true),
        (2, "make: *** No rule to make target 'test'.  Stop.", true),
        (2, "E   ModuleNotFoundError: No module named 'cart'", false),
        (101, "error[E0425]: cannot find function `tax`", false),
        (127, "sh: 1: ./cart: not found", false),
    ] {
        assert_eq!(cannot_run(Some(code), output), expected, "{output}");
    }
}

#[test]
fn counts_are_expected_only_where_they_get_to_the_output() {
    for (project, check, expected) in [
        (&PYTHON, "uv run pytest -q", true),
        (&PYTHON, "pytest -qq", false),
        (&PYTHON, "pytest > log.txt", false),
        (&JAVASCRIPT, "npm test", true),
        (&JAVASCRIPT, "node test/cart.js", false),
        (&RUST, "cargo fmt --check && cargo test", true),
        (&RUST, "cargo test --no-run", false),
        (&MAVEN, "mvn -q test", false),
        (&MAKE, "make test", false),
    ] {
        let files = Commit::of(project.files);
        assert_eq!(reports_counts(&files, check, ""), expected, "{check}");
    }
}
