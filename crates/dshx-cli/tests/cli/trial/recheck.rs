use std::fs;
use std::process::Stdio;

use dshx_testkit::wait_until;
use serde_json::json;

use super::*;
use crate::support::command;

const MISTYPED: &str = "--check=grep -q 24 answer.txt";

fn passes(trial: &Value) -> Value {
    let check = &trial["summary"]["check"];
    json!([check["baseline"]["passes"], check["candidate"]["passes"]])
}

#[test]
fn another_check_scores_the_stored_runs_anew() {
    let lab = Lab::new();
    let fix = format!("{FIX}; echo ran >> $NOTES/runs");
    let before = lab.trial([IDLE, &fix], "2", &[MISTYPED, "--json"]).json();
    assert_eq!(passes(&before), json!([0, 0]));
    lab.dshx(&["recheck", "last", "--check=no-such-runner"])
        .exits(1);

    let after = lab
        .dshx(&["recheck", "last", CHECK, "--json"])
        .exits(0)
        .json();

    assert_eq!(passes(&after), json!([0, 2]));
    assert_eq!(lab.dshx(&["show", "last", "--json"]).json(), after);
    assert_eq!(fs::read_to_string(lab.note("runs")).unwrap(), "ran\nran\n");
    let longer = lab
        .dshx(&[
            "resume",
            "last",
            "-a",
            "cmd:echo 42. > answer.txt",
            "--json",
        ])
        .exits(0)
        .json();
    assert_eq!(longer["runs"][2]["check"]["status"], "passed", "{longer:#}");
}

#[test]
fn a_recheck_that_is_killed_half_way_leaves_the_trial_as_it_was() {
    let lab = Lab::new();
    let before = lab.trial([IDLE, FIX], "1", &[CHECK, "--json"]).json();
    let hangs = "--check=! grep -q 42 answer.txt || { touch $NOTES/reached; sleep 600; }";
    let mut recheck = command(&lab.home, lab.repo.path(), &["recheck", "last", hangs]);
    let mut child = recheck.stderr(Stdio::null()).spawn().unwrap();
    wait_until("the second run", || {
        lab.note("reached").exists().then_some(())
    });

    child.kill().unwrap();
    child.wait().unwrap();

    assert_eq!(lab.dshx(&["show", "last", "--json"]).json(), before);
    let again = lab.dshx(&["recheck", "last", "--json"]).exits(0).json();
    assert_eq!(passes(&again), json!([0, 1]));
}

#[test]
fn a_recheck_of_format_1_that_had_all_its_results_is_completed_by_the_next_reader() {
    let lab = Lab::new();
    let trial = lab.trial([IDLE, FIX], "1", &[CHECK, "--json"]).json();
    let records = lab.home.dsh_home().join("dshx/records");
    let folder = fs::read_dir(records)
        .unwrap()
        .flatten()
        .find(|it| it.path().is_dir())
        .unwrap()
        .path();
    let read =
        |path: &std::path::Path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    fs::create_dir(folder.join("recheck")).unwrap();
    for file in fs::read_dir(folder.join("runs")).unwrap().flatten() {
        let mut stored = read(&file.path());
        stored["run"]["check"]["status"] = json!("passed");
        stored["run"]["grade"] = json!("clean");
        fs::write(
            folder.join("recheck").join(file.file_name()),
            stored.to_string(),
        )
        .unwrap();
    }
    let done = json!({"version": 1, "design": trial["design"], "warnings": [], "notices": [], "plan": null});
    fs::write(folder.join("recheck/done.json"), done.to_string()).unwrap();

    let shown = lab.dshx(&["show", "last", "--json"]).exits(0).json();

    assert_eq!(passes(&shown), json!([1, 1]));
    assert!(!folder.join("recheck").exists());
}
