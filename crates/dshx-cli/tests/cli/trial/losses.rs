//! What a trial keeps through kills and damage.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use dshx_testkit::wait_until;
use serde_json::json;

use super::{CHECK, FIX, IDLE, Lab, each, trial_args};
use crate::support::{command, dshx};

/// The stored files with this ending.
fn stored_files(lab: &Lab, ending: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(lab.home.dsh_home().join("dshx/records"));
    let paths = files.into_iter().map(|file| file.unwrap().into_path());
    paths
        .filter(|path| path.to_string_lossy().ends_with(ending))
        .collect()
}

#[test]
fn the_work_of_a_killed_run_is_kept_also_once_it_is_made_again() {
    let lab = Lab::new();
    let candidate = "cmd:printf x >> $NOTES/runs; cp $NOTES/runs tries; test $(cat tries) = xxx || { cp tries $NOTES/hangs; sleep 600; }; echo 42 > answer.txt";
    let start = trial_args([IDLE, candidate], "1", &[CHECK]);
    for (args, tries) in [(&start[..], "x"), (&["resume", "last"], "xx")] {
        let mut trial = command(&lab.home, lab.repo.path(), args);
        let mut child = trial.stderr(Stdio::null()).spawn().unwrap();
        wait_until("the run", || {
            (lab.read_note("hangs") == tries).then_some(())
        });
        child.kill().unwrap();
        child.wait().unwrap();
    }

    let trial = lab.dshx(&["resume", "last", "--json"]).exits(0).json();

    assert_eq!(trial["summary"]["check"]["candidate"]["passes"], 1);
    for (run, tries) in [("", "xxx"), ("~1", "xx"), ("~2", "x")] {
        let run = format!("1:candidate{run}");
        assert_eq!(lab.dshx(&["export", "last", &run, "tries"]).stdout, tries);
    }
}

#[test]
fn a_moved_project_is_followed_and_no_run_is_scored_without_its_dependencies() {
    let mut lab = Lab::new();
    lab.repo.write(".gitignore", "node_modules\n");
    lab.repo.commit("Ignore the dependencies");
    lab.repo.write("node_modules/answer", "42\n");
    let agent = "cmd:test $READY || exec no-such-agent; cp node_modules/answer answer.txt";
    lab.trial([IDLE, agent], "1", &[CHECK]).exits(3);
    lab.home.set("READY", "1");
    let moved = lab.repo.beside("moved");
    fs::rename(lab.repo.path(), &moved).unwrap();

    dshx(&lab.home, &lab.home.path(), &["resume", "last"])
        .exits(1)
        .notes("no longer there");
    dshx(&lab.home, &moved, &["list"]).prints("trial");
    let resumed = dshx(&lab.home, &moved, &["resume", "last", "--json"]);

    let trial = resumed.exits(0).json();
    assert_eq!(trial["summary"]["check"]["candidate"]["passes"], 1);
}

#[test]
fn a_damaged_run_costs_only_itself() {
    let lab = Lab::new();
    let counted = "cmd:printf c >> $NOTES/runs; echo 42 > answer.txt";
    lab.trial([IDLE, counted], "2", &[CHECK]).exits(0);
    fs::write(&stored_files(&lab, "2-candidate.json")[0], "{\"ver").unwrap();

    lab.dshx(&["list"]).exits(0).prints("0/2 vs 1/2 passed");
    let before = lab.dshx(&["show", "last", "--json"]).exits(0).json();
    assert_eq!(before["valid"], false);
    assert_eq!(
        each(&before, "/candidate/failure/kind"),
        json!([null, "harness"])
    );
    lab.dshx(&["diff", "last", "2:candidate"]).prints("+42");
    let after = lab.dshx(&["resume", "last", "--json"]).exits(0).json();

    assert_eq!(lab.read_note("runs"), "ccc");
    assert_eq!(after["pairs"][0], before["pairs"][0]);
}

#[test]
fn exact_inputs_that_hold_a_secret_go_once_the_trial_is_whole() {
    let mut lab = Lab::new();
    lab.home.set("SHOP_TOKEN", "token-of-the-shop-71f3");
    let agent = "cmd:echo 42 > answer.txt # token-of-the-shop-71f3";
    lab.trial([IDLE, agent], "1", &[CHECK]).exits(0);
    assert!(stored_files(&lab, "plan.json").is_empty());

    fs::write(&stored_files(&lab, "1-candidate.json")[0], "").unwrap();
    lab.dshx(&["resume", "last"]).exits(1).notes("new trial");
}

#[test]
#[cfg(unix)]
fn trials_of_the_same_files_share_them_and_go_one_by_one() {
    use std::os::unix::fs::MetadataExt;
    let lab = Lab::new();
    for _ in 0..2 {
        lab.trial([IDLE, FIX], "1", &[CHECK]).exits(0);
    }
    let packs = stored_files(&lab, ".pack");
    let inode = |at: usize| packs[at].metadata().unwrap().ino();
    assert_eq!((packs.len(), inode(0)), (2, inode(1)));

    lab.dshx(&["config", "set", "compare.keep_records", "1"]);
    lab.dshx(&["clean"]).prints("records: 1");
    lab.dshx(&["diff", "last", "1:candidate"]).prints("-0\n+42");
}
