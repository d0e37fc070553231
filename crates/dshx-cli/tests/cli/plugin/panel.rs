//! The Compare panel: sessions, a trial, the history and their reports.

mod benchmark;

use serde_json::{Value, json};

use self::benchmark::*;
use super::harness::{Harness, Web, browser_tests};

const SECRET: &str = "password=hunter2hunter2";

fn script() -> Value {
    let shell = |command: &str| json!({ "tool": "bash", "input": { "command": command, "description": "Work" } });
    json!({ "m1": [
        { "when": "Say hello", "steps": [{ "text": "Hello. </script><img src=x onerror=alert(1)>" }] },
        { "when": "Show the login", "steps": [shell(&format!("echo {SECRET}")), { "text": "Shown." }] },
        { "when": "Fix a.txt", "steps": [shell("echo fixed > a.txt"), { "hold": "fix", "text": "Fixed." }] },
    ], "keyless": [{ "status": 401, "error": "Bad key" }] })
}

browser_tests! {
    with_a_round_and_a_session:
    two_sessions_are_compared_and_exported,
    a_renamed_session_has_its_new_name needs two_sessions_are_compared_and_exported,
    the_history_keeps_its_search_through_a_report_and_a_reload needs a_renamed_session_has_its_new_name,
    a_trial_waits_for_consent_and_can_be_cancelled,
    a_cancelled_trial_is_resumed_and_exported needs a_trial_waits_for_consent_and_can_be_cancelled,
    a_run_opens_and_leads_to_its_session needs a_cancelled_trial_is_resumed_and_exported,
    runs_of_trials_bury_no_session_of_the_user needs a_run_opens_and_leads_to_its_session,
    a_round_is_run_again_and_deleted needs runs_of_trials_bury_no_session_of_the_user,
    mining_is_stopped_and_goes_on_to_a_suite,
    three_arms_run_on_the_suite_and_a_fourth_is_added needs mining_is_stopped_and_goes_on_to_a_suite,
    the_suite_runs_again_without_a_file needs three_arms_run_on_the_suite_and_a_fourth_is_added,
    the_leaderboard_is_that_of_the_terminal needs three_arms_run_on_the_suite_and_a_fourth_is_added,
    a_trial_at_its_cost_limit_goes_on_to_a_refused_key,
    history_report_and_form_are_in_chinese needs a_cancelled_trial_is_resumed_and_exported,
    a_trial_can_start_despite_a_check_that_cannot_run needs history_report_and_form_are_in_chinese,
}

fn with_a_round_and_a_session() -> Harness {
    let dsh = Harness::new(script());
    let marks = dsh.repo.beside("marks");
    std::fs::create_dir(&marks).unwrap();
    dsh.config("compare.allow_write", &json!([marks]).to_string());
    let checked = marks.join("checked");
    let check = format!("touch '{}'; grep -q fixed a.txt", checked.display());
    dsh.repo.write("dshx.toml", format!("check = {check:?}\n"));
    dsh.repo.commit("Add the check");
    let agents = ["-a", "cmd:echo fixed > a.txt", "-a", "cmd:true"];
    let compare = [
        "compare",
        "From the terminal",
        "--check",
        "grep -q fixed a.txt",
    ];
    dsh.dshx(&[&compare[..], &agents].concat()).exits(0);
    dsh.headless("m1", "Show the login").exits(0);
    dsh
}

fn a_renamed_session_has_its_new_name(_: &Harness, web: &mut Web) {
    web.step("panel", "findARenamedSession", json!({}));
}

fn the_history_keeps_its_search_through_a_report_and_a_reload(_: &Harness, web: &mut Web) {
    web.step("panel", "searchOpenAndComeBack", json!({}));
}

fn a_run_opens_and_leads_to_its_session(_: &Harness, web: &mut Web) {
    web.step("panel", "openARunAndItsSession", json!({}));
}

fn runs_of_trials_bury_no_session_of_the_user(_: &Harness, web: &mut Web) {
    let counts = web.step("panel", "findOnlyOnesOwnSessions", json!({}));
    // The trial's two runs, and the one that was cancelled.
    assert_eq!(counts, json!([2, 5]));
}

fn a_round_is_run_again_and_deleted(dsh: &Harness, web: &mut Web) {
    dsh.repo.write("a.txt", "fixed since\n");
    dsh.repo.commit("Fix it meanwhile");
    web.step("panel", "runTheRoundAgain", json!({}));
    let trial = dsh.dshx(&["show", "last", "--json"]).json();
    let passes = [0, 1, 2].map(|arm| &trial["arms"][arm]["passes"]);
    assert_eq!(passes, [1, 0, 0], "it starts from the round's base");
    dsh.repo.git(["reset", "--hard", "HEAD~"]);

    assert_ne!(dsh.repo.git(["for-each-ref", "refs/dshx"]), "");
    web.step("panel", "deleteTheRound", json!({}));
    let records = dsh.dshx(&["list", "--json"]).json();
    assert_eq!(records.as_array().unwrap().len(), 2);
    assert_eq!(dsh.repo.git(["for-each-ref", "refs/dshx"]), "");
}

fn a_trial_waits_for_consent_and_can_be_cancelled(dsh: &Harness, web: &mut Web) {
    let checked = dsh.repo.beside("marks").join("checked");
    web.step("panel", "setUpATrial", json!({}));
    assert!(!checked.exists(), "the project's check waits for the user");
    web.step("panel", "allowWatchAndCancel", json!({}));
    assert!(checked.exists());
    assert_eq!(
        dsh.dshx(&["list", "--json"]).json()[0]["state"],
        "cancelled"
    );
}

fn a_cancelled_trial_is_resumed_and_exported(dsh: &Harness, web: &mut Web) {
    dsh.model.release("fix");
    let report = web.step("panel", "resumeAndExport", json!({}));
    assert_eq!(report["data"]["valid"], true);
    let procedure = &report["data"]["design"]["tasks"][0]["procedure"];
    assert_eq!(procedure["setup"], "true");
    assert_eq!(procedure["timeout_ms"], 420_000);
    assert_eq!(
        report["data"]["design"]["candidate"]["agent"],
        "preset:minimal"
    );
    assert_eq!(report["data"]["summary"]["check"]["baseline"]["passes"], 1);
    assert_eq!(dsh.repo.git(["status", "--porcelain"]), "");
}

fn history_report_and_form_are_in_chinese(_: &Harness, web: &mut Web) {
    web.step("panel", "inChinese", json!({}));
}

fn a_trial_can_start_despite_a_check_that_cannot_run(_: &Harness, web: &mut Web) {
    web.step("panel", "startDespiteACheckThatCannotRun", json!({}));
}

fn two_sessions_are_compared_and_exported(_: &Harness, web: &mut Web) {
    web.step("driver", "send", json!({ "text": "Say hello" }));
    web.step("driver", "see", json!({ "text": "Hello. </script>" }));

    let files = web.step("panel", "compareTwoSessions", json!({}));

    for format in ["HTML", "JSON", "SVG"] {
        let text = files[format].as_str().unwrap();
        assert!(text.contains("zero proves nothing"), "{format}");
        assert!(!text.contains(SECRET), "{format}");
    }
    assert!(
        files["HTML"]
            .as_str()
            .unwrap()
            .contains("password=[REDACTED:")
    );
    assert!(files["PNG"].as_str().unwrap().contains("PNG\r\n"));
}
