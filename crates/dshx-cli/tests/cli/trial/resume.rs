use std::process::{Child, Stdio};

use dshx_testkit::wait_until;
use serde_json::json;

use super::{CHECK, Lab, each, trial_args};
use crate::support::{Ran, command, dshx};

const BASELINE: &str = "cmd:printf b >> $NOTES/runs; cat answer.txt";

#[test]
fn only_lost_runs_are_made_again_and_from_the_frozen_source() {
    let lab = Lab::new();
    let needs_key = "cmd:test -e $NOTES/key || exec no-such-agent; printf c >> $NOTES/runs; cat answer.txt; echo 42 > answer.txt";
    lab.trial([BASELINE, needs_key], "2", &[CHECK]).exits(3);
    lab.write_note("key", "");
    lab.repo.write("answer.txt", "edited since\n");

    let resumed = dshx(&lab.home, &lab.home.path(), &["resume", "last", "--json"]);
    let trial = resumed
        .exits(0)
        .notes("2 runs of its 4")
        .notes("1:candidate, 2:candidate lost")
        .json();

    assert_eq!(lab.read_note("runs"), "bbcc");
    assert_eq!(
        (&trial["valid"], each(&trial, "/candidate/reply")),
        (&json!(true), json!(["0", "0"]))
    );
    assert_eq!(
        each(&trial, "/made_up/0/failure/kind"),
        json!(["start", "start"])
    );
    assert_eq!(lab.stored().len(), 1);
}

/// A trial of two pairs that hangs in its third run, the first time.
fn hanging(lab: &Lab) -> Child {
    let candidate = "cmd:printf c >> $NOTES/runs; test $(cat $NOTES/runs) = bcc && sleep 600; echo 42 > answer.txt";
    let mut trial = command(
        &lab.home,
        lab.repo.path(),
        &trial_args([BASELINE, candidate], "2", &[CHECK]),
    );
    let child = trial
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the third run", || {
        (lab.read_note("runs") == "bcc").then_some(())
    });
    child
}

#[test]
fn a_killed_trial_keeps_every_finished_run() {
    let lab = Lab::new();
    let mut child = hanging(&lab);
    lab.dshx(&["resume", "last"])
        .exits(1)
        .notes("still running");
    child.kill().unwrap();
    child.wait().unwrap();

    assert_eq!(lab.stored()[0]["state"], "interrupted");
    let before = lab.dshx(&["show", "last", "--json"]).json();
    assert_eq!(
        (&before["valid"], each(&before, "/candidate/outcome")),
        (&json!(false), json!(["completed", "cancelled"]))
    );
    let after = lab
        .dshx(&["resume", "last", "--json"])
        .exits(0)
        .notes("2:candidate lost")
        .json();
    assert_eq!(
        (lab.read_note("runs"), &after["pairs"][0]),
        ("bcccb".to_owned(), &before["pairs"][0])
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_it_and_scores_nobody_for_that() {
    let lab = Lab::new();
    let child = hanging(&lab);
    assert!(
        std::process::Command::new("sh")
            .arg("-c")
            .arg(format!("kill -INT {}", child.id()))
            .status()
            .unwrap()
            .success()
    );

    Ran::from(child.wait_with_output().unwrap())
        .exits(3)
        .prints("(cancelled)")
        .prints("2:candidate lost");
    assert_eq!(lab.read_note("runs"), "bcc");
    let trial = lab.dshx(&["resume", "last", "--json"]).exits(0).json();
    assert_eq!(trial["summary"]["check"]["candidate"]["passes"], 2);
}
