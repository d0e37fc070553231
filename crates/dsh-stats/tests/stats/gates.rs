use dsh_stats::{Gate, Summary};

use crate::{numbers, passes};

fn trips(condition: &str, summary: Summary<'_>) -> bool {
    condition
        .parse::<Gate>()
        .unwrap()
        .judge(Some(summary))
        .failed
}

#[test]
fn worse_needs_evidence_and_knows_which_way_is_bad() {
    assert!(trips("check worse", Summary::Passes(&passes([0, 6, 0, 0]))));
    assert!(!trips(
        "check worse",
        Summary::Passes(&passes([0, 5, 0, 0]))
    ));
    assert!(trips(
        "check:not-better",
        Summary::Passes(&passes([0, 0, 5, 0]))
    ));
    assert!(!trips(
        "Check Not Better",
        Summary::Passes(&passes([0, 0, 6, 0]))
    ));
    assert!(trips(
        "time worse",
        Summary::Numbers(&numbers(&[(1.0, 2.0); 6]))
    ));
    assert!(!trips(
        "time worse",
        Summary::Numbers(&numbers(&[(2.0, 1.0); 6]))
    ));
}

#[test]
fn thresholds_compare_the_figure_named() {
    let tokens = numbers(&[(100.0, 104.0), (100.0, 105.0), (100.0, 112.0)]);
    let check = passes([6, 3, 1, 0]);
    for (condition, summary, expected) in [
        ("tokens > 7%", Summary::Numbers(&tokens), false),
        ("tokens >= +7 %", Summary::Numbers(&tokens), true),
        ("tokens.median>5.5", Summary::Numbers(&tokens), false),
        ("tokens.low > 0", Summary::Numbers(&tokens), false),
        ("tokens.ci95.high > 15%", Summary::Numbers(&tokens), true),
        ("candidate > 106", Summary::Numbers(&tokens), true),
        ("check < -10%", Summary::Passes(&check), true),
        ("check.candidate < 0.7", Summary::Passes(&check), false),
        ("check.p < 0.05", Summary::Passes(&check), false),
    ] {
        assert_eq!(trips(condition, summary), expected, "{condition}");
    }
}

#[test]
fn a_gate_that_the_data_cannot_decide_fails() {
    let outcome = "cost > 10%"
        .parse::<Gate>()
        .unwrap()
        .judge(Some(Summary::Numbers(&numbers(&[]))));
    assert_eq!((outcome.failed, outcome.value), (true, None));
}

#[test]
fn a_malformed_condition_is_refused() {
    for text in [
        "",
        "tokens",
        "tokens > lots",
        "tokens.max > 1",
        "tokens > nan",
        "1 < tokens < 2",
    ] {
        assert!(text.parse::<Gate>().is_err(), "{text}");
    }
}
