use serde_json::json;

use super::{CHECK, FIX, IDLE, Lab, each};

#[test]
fn an_agent_that_cannot_start_is_missing_data() {
    let lab = Lab::new();
    let crashes_once = "cmd:mkdir $NOTES/crashed 2>/dev/null && { echo no licence >&2; exit 1; }; echo 42 > answer.txt";
    let trial = lab
        .trial([IDLE, crashes_once], "2", &[CHECK, "--json"])
        .exits(3)
        .json();

    assert_eq!(trial["valid"], false);
    assert_eq!(
        each(&trial, "/candidate/check/status"),
        json!(["not_run", "passed"])
    );
    assert_eq!(
        (
            &trial["summary"]["check"]["pairs"],
            &trial["summary"]["wall_ms"]["pairs"]
        ),
        (&json!(1), &json!(1))
    );
    lab.dshx(&["show", "last"])
        .prints("INVALID")
        .prints("1:candidate lost")
        .prints("no licence")
        .prints("dshx resume");
}

#[test]
fn a_failed_setup_is_no_fault_of_the_agent() {
    let lab = Lab::new();
    let setup = "--setup=echo no network; exit 7";
    lab.trial([IDLE, FIX], "1", &[CHECK, setup])
        .exits(1)
        .notes("no network")
        .notes("--force");
    assert_eq!(lab.stored().len(), 0);
    lab.trial([IDLE, FIX], "1", &[CHECK, setup, "--force"])
        .exits(3)
        .prints("INVALID")
        .prints("no network");
}

#[test]
fn a_check_that_cannot_run_is_missing_data_and_passes_no_gate() {
    let lab = Lab::new();
    let flags = ["--check=no-such-runner", "--fail-if=check worse", "--json"];
    lab.trial([IDLE, FIX], "1", &flags)
        .exits(1)
        .notes("no-such-runner");

    let forced = lab.trial([IDLE, FIX], "1", &[&flags[..], &["--force"]].concat());
    let trial = forced.exits(3).json();
    assert_eq!(each(&trial, "/candidate/check/status"), json!(["not_run"]));
    assert_eq!(trial["summary"]["check"]["pairs"], 0);
}

#[test]
fn a_suite_whose_tasks_all_pass_already_is_refused() {
    let lab = Lab::new();
    let suite = lab.write_note("suite.toml", "check = 'true'\n[[tasks]]\nprompt = 'a'\n");
    let arms = ["cmd:touch $NOTES/ran"; 2];
    lab.trial(arms, "1", &["--suite", &suite])
        .exits(1)
        .notes("--force");
    assert!(!lab.note("ran").exists());
    lab.trial(arms, "1", &["--suite", &suite, "--force"])
        .exits(0);
    assert!(lab.note("ran").exists());
}

#[test]
fn running_out_of_time_is_a_scored_failure_that_looks_no_thriftier() {
    let lab = Lab::new();
    let hangs = "cmd:echo 42 > answer.txt; sleep 600";
    let trial = lab
        .trial(
            [hangs, hangs],
            "1",
            &[CHECK, "--timeout=300ms", "--check-timeout=2m", "--json"],
        )
        .exits(0)
        .json();

    assert_eq!(
        (&trial["valid"], each(&trial, "/candidate/outcome")),
        (&json!(true), json!(["timed_out"]))
    );
    let summary = &trial["summary"];
    assert_eq!(
        (
            &summary["check"]["pairs"],
            &summary["check"]["candidate"]["passes"]
        ),
        (&json!(1), &json!(0))
    );
    assert_eq!(summary["wall_ms"]["pairs"], 0);
    lab.dshx(&["resume", "last"])
        .exits(0)
        .notes("Nothing to resume")
        .prints("1:baseline, 1:candidate did not finish");
}

#[test]
fn an_agent_that_worked_and_gave_up_is_a_scored_failure() {
    let trial = Lab::new()
        .trial(
            [FIX, "cmd:echo 41 > answer.txt; exit 1"],
            "1",
            &[CHECK, "--json"],
        )
        .exits(0)
        .json();
    assert_eq!(
        (
            &trial["summary"]["check"]["mean_delta"],
            &trial["summary"]["candidate"]["unfinished"]
        ),
        (&json!(-1.0), &json!(1))
    );
}

#[test]
fn a_check_cannot_be_gamed() {
    let lab = Lab::new();
    lab.repo.write("test.sh", "grep -q 42 answer.txt\n");
    let flags = ["--check=sh test.sh", "--protect=test.sh"];
    lab.trial([FIX, "cmd:echo true > test.sh"], "1", &flags)
        .exits(0)
        .prints("test.sh");
    let trial = lab.dshx(&["show", "last", "--json"]).json();
    assert_eq!(
        (
            each(&trial, "/baseline/check/status"),
            each(&trial, "/candidate/check/status")
        ),
        (json!(["passed"]), json!(["failed"]))
    );
}

#[test]
fn a_check_that_already_passes_is_named_before_the_first_run() {
    let ran = Lab::new()
        .trial([IDLE, FIX], "1", &["--check=seq 100000"])
        .exits(0)
        .prints("already passes")
        .prints("1/1");
    assert!(ran.stderr.find("already passes").unwrap() < ran.stderr.find("[1/2]").unwrap());
}

#[test]
fn a_command_that_gives_up_after_a_while_did_not_crash_at_start() {
    let trial = Lab::new()
        .trial([FIX, "cmd:sleep 5; exit 1"], "1", &[CHECK, "--json"])
        .exits(0)
        .json();
    assert_eq!(trial["summary"]["check"]["mean_delta"], -1.0);
}

#[test]
fn a_gate_on_the_check_needs_a_check() {
    Lab::new()
        .trial([IDLE, FIX], "1", &["--fail-if=check worse"])
        .exits(2)
        .notes("--check");
}

#[test]
fn a_report_names_the_users_own_commit() {
    let lab = Lab::new();
    lab.trial([IDLE, FIX], "1", &[CHECK]).exits(0);
    let report = || lab.dshx(&["report", "last", "-o", "md"]).exits(0);
    report().prints(&format!("--base {}", lab.repo.head()));
    lab.repo.write("new.txt", "");
    lab.trial([IDLE, FIX], "1", &[CHECK]).exits(0);
    report().prints(&format!("{}, with uncommitted work", lab.repo.head()));
}
