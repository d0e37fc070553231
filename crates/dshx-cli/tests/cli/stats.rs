use dshx_testkit::TestHome;
use serde_json::json;

use crate::support::{Ran, dshx};

fn stats(file: &str, flags: &[&str]) -> Ran {
    let home = TestHome::new();
    std::fs::write(home.path().join("pairs.csv"), file).unwrap();
    dshx(
        &home,
        &home.path(),
        &[&["stats", "pairs.csv"], flags].concat(),
    )
}

#[test]
fn numbers_give_the_fields_that_scripts_rely_on() {
    let figures = stats("baseline,candidate\n10,8\n20,14\n5,6\n", &["--json"])
        .exits(0)
        .json();
    assert_eq!(
        (&figures["pairs"], &figures["median_delta"]),
        (&json!(3), &json!(-2.0))
    );
    // From SciPy's ttest_rel.
    for (found, expected) in [
        (&figures["mean_delta"], -7.0 / 3.0),
        (&figures["p_value"], 0.36883125573279735),
        (&figures["ci95"][0], -11.05733826846846),
    ] {
        assert!(
            (found.as_f64().unwrap() / expected - 1.0).abs() < 1e-9,
            "{found}"
        );
    }
}

#[test]
fn pass_and_fail_give_counts_a_test_and_plain_words() {
    let file = format!(
        "Baseline;Candidate\r\n{}PASS;PASS\r\n",
        "FAIL;PASS\r\n".repeat(6)
    );
    let figures = stats(&file, &["--json"]).exits(0).json();
    assert_eq!(
        (
            &figures["baseline"]["passes"],
            &figures["candidate"]["passes"]
        ),
        (&json!(1), &json!(7))
    );
    assert_eq!(figures["p_value"], 0.03125);
    stats(&file, &[]).prints("ahead in 6 and behind in 0 of 7 pairs, more than chance explains");
}

#[test]
fn a_missing_value_costs_its_pair_and_is_named() {
    let ran = stats("baseline,candidate\n1,3\nNaN,2\n", &["--json"])
        .exits(0)
        .notes("the first on line 3");
    assert_eq!(
        (&ran.json()["pairs"], &ran.json()["ci95"]),
        (&json!(1), &json!(null))
    );
}

#[test]
fn an_ambiguous_number_names_the_flag_that_decides() {
    let file = "baseline,candidate\n\"1,200\",\"1,500\"\n";
    stats(file, &[]).exits(1).notes("line 2").notes("--decimal");
    assert_eq!(
        stats(file, &["--decimal", "point", "--json"]).json()["mean_delta"],
        300.0
    );
}

#[test]
fn a_gate_sets_the_exit_code_for_any_columns() {
    let gated = |gate| {
        stats(
            "old,new\n100,120\n100,110\n",
            &["--baseline=old", "--candidate=new", "--fail-if", gate],
        )
    };
    gated("delta > 10%").exits(3).prints("FAILED, at 15");
    gated("delta > 20%").exits(0);
    gated("delta > lots").exits(2);
}
