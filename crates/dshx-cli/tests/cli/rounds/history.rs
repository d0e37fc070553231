//! What the user does to a repository between a round and its adoption, and after.

use std::fs;
use std::path::Path;

use super::*;

fn shown(user: &User) -> Value {
    user.dshx(&["show", "last", "--json"]).exits(0).json()
}

#[test]
fn an_amended_adoption_still_stands() {
    let user = User::new();
    user.compare(&[FIX, "cmd:echo rival > rival.txt"], &[])
        .exits(0);
    user.dshx(&["adopt", "last", "a"]).exits(0);
    let before = shown(&user);
    user.repo.write("answer.txt", "42, I think\n");
    user.repo.git(["commit", "-qa", "--amend", "-m", "Mine"]);
    let head = user.repo.head();
    let revert = format!("git revert {}", &head[..10]);

    user.dshx(&["undo"]).exits(1).notes(&revert);
    user.dshx(&["adopt", "last", "a"]).exits(0).notes("already");
    user.dshx(&["adopt", "last", "b"]).exits(1).notes(&revert);

    assert_eq!((user.repo.head(), shown(&user)), (head.clone(), before));
    let next = user.compare(&["cmd:cat", FIX], &["--continue"]).json();
    let told = next["candidates"][0]["reply"].as_str().unwrap();
    assert!(told.contains(&head), "{told}");
    user.repo.git(["revert", "--no-edit", "HEAD"]);
    let first = next["continues"][0].as_str().unwrap();
    user.dshx(&["adopt", first, "b"]).exits(0);
}

#[test]
fn an_adoption_that_was_reset_is_none() {
    let user = User::new();
    let id = user.round()["id"].as_str().unwrap().to_owned();
    user.dshx(&["adopt", &id, "a"]).exits(0);
    user.repo.git(["reset", "-q", "--hard", "HEAD~"]);

    assert_eq!(shown(&user)["adoption"], Value::Null);
    user.dshx(&["undo"]).exits(1).notes("no adoption");
    let next = user.compare(&[FIX, FIX], &["--continue"]).json();
    assert_eq!(next["continues"], serde_json::json!([]));

    user.dshx(&["adopt", &id, "b"]).exits(0);
    assert_eq!(user.repo.read("answer.txt"), "41\n");
    user.repo.git(["reset", "-q", "--hard", "HEAD~"]);
    user.dshx(&["discard", &id]).exits(0);
}

#[test]
fn a_step_from_a_base_that_head_lacks_is_adopted_only_on_request() {
    let user = User::new();
    user.repo.git(["switch", "-qc", "feature"]);
    user.repo.write("helper.txt", "needed\n");
    user.repo.commit("Add the helper");
    user.repo.git(["switch", "-q", "-"]);
    let head = user.repo.head();

    let flags = ["--base", "feature", "--check", CHECK, "--adopt-best"];
    user.compare(&[FIX, WRONG], &flags)
        .exits(1)
        .notes("Add the helper")
        .notes("--step-only");
    assert_eq!(user.repo.head(), head);

    user.dshx(&["adopt", "last", "a", "--step-only"])
        .exits(0)
        .prints("are missing");
    assert_eq!(user.repo.read("answer.txt"), "42\n");
}

#[test]
fn the_log_of_nohup_is_no_uncommitted_work() {
    let user = User::new();
    user.repo.write("nohup.out", "");
    user.compare(&[FIX, WRONG], &[]).exits(0);
    user.repo.write("notes.txt", "mine\n");
    user.compare(&[FIX, WRONG], &["--dirty"]).exits(0);
    user.repo.write("nohup.out", "The round's table\n");

    user.dshx(&["adopt", "last", "a"]).exits(0);

    assert_eq!(user.status(), "?? nohup.out");
}

#[test]
fn rounds_follow_a_repository_that_was_moved() {
    for is_replaced in [false, true] {
        let user = User::new();
        let [dropped, early, _] = [(); 3].map(|()| user.round()["id"].clone());
        let (dropped, early) = (dropped.as_str().unwrap(), early.as_str().unwrap());
        let moved = user.repo.beside("moved");
        fs::rename(user.repo.path(), &moved).unwrap();
        let git = |args: &[&str]| {
            let mut git = user.home.command("git");
            Ran::from(git.current_dir(&moved).args(args).output().unwrap()).exits(0)
        };
        if is_replaced {
            git(&["clone", "-q", ".", user.repo.path().to_str().unwrap()]);
        }
        let away = |args: &[&str]| dshx(&user.home, &user.home.path(), args);
        let there = |args: &[&str]| dshx(&user.home, &moved, args);

        away(&["adopt", early, "a"]).exits(1).notes("wherever");
        away(&["discard", dropped]).exits(0);
        there(&["list"]).exits(0).prints(early);
        there(&["adopt", "last", "a"]).exits(0);
        assert_eq!(fs::read(moved.join("answer.txt")).unwrap(), b"42\n");
        there(&["undo"]).exits(0);
        away(&["diff", early, "b"]).prints("+41");
        away(&["discard", early]).exits(0);
        there(&["discard", "last"]).exits(0);

        assert_eq!(git(&["for-each-ref", "refs/dshx"]).stdout, "");
    }
}

#[test]
fn rounds_follow_a_repository_back_and_forth() {
    let user = User::new();
    let (home, moved) = (user.repo.path(), user.repo.beside("moved"));
    user.round();
    fs::rename(home, &moved).unwrap();
    dshx(&user.home, &moved, &["discard", "last"]).exits(0);
    fs::rename(&moved, home).unwrap();
    let [kept, _] = [(); 2].map(|()| user.round()["id"].clone());
    user.dshx(&["discard", "last"]).exits(0);

    for (from, to) in [(home, &*moved), (&moved, home)] {
        fs::rename(from, to).unwrap();
        dshx(&user.home, to, &["list"]).prints(kept.as_str().unwrap());
    }
}

#[test]
fn a_round_outlives_its_linked_worktree() {
    let user = User::new();
    let linked = user.repo.beside("linked");
    let name = linked.to_str().unwrap();
    user.repo.git(["worktree", "add", "-q", name]);
    dshx(&user.home, &linked, &compare_args(&[FIX, WRONG], &[])).exits(0);
    assert!(user.states().is_empty(), "it is that worktree's");

    user.repo.git(["worktree", "remove", name]);

    user.dshx(&["adopt", "last", "a"]).exits(0);
    assert_eq!(user.repo.read("answer.txt"), "42\n");
}

#[test]
fn edits_in_a_kept_tree_are_adopted_and_spared_until_then() {
    let user = User::new();
    user.repo.write(".env", "KEY=copied\n");
    let flags = ["--keep", "--copy", ".env", "--check", CHECK];
    let round = user.compare(&[FIX, WRONG], &flags).exits(0).json();
    let trees = candidates(&round, "/tree");
    let [edited, untouched] = [0, 1].map(|at| Path::new(trees[at].as_str().unwrap()));
    fs::write(edited.join("notes.txt"), "by hand\n").unwrap();

    user.dshx(&["clean"]).exits(0).notes("holds edits");
    user.dshx(&["discard", "last"])
        .exits(1)
        .notes("the kept tree of a has your edits");
    assert!(edited.exists() && !untouched.exists());
    user.dshx(&["export", "last", "a"])
        .prints("+by hand")
        .notes("your edits");
    user.dshx(&["adopt", "last", "a"])
        .exits(0)
        .prints("no check has seen: notes.txt");
    assert_eq!(
        user.repo.git(["show", "--format=", "--name-only"]),
        "answer.txt\nnotes.txt"
    );

    fs::write(edited.join("later.txt"), "more\n").unwrap();
    user.dshx(&["adopt", "last", "a"])
        .exits(1)
        .notes("edited since");
    fs::remove_file(edited.join("later.txt")).unwrap();
    // Git counts in seconds, and the same files must be recognised at a later time.
    std::thread::sleep(std::time::Duration::from_secs(1));
    user.dshx(&["clean"]).exits(0);
    assert!(!edited.exists());
    user.dshx(&["undo"]).exits(0);
    user.dshx(&["adopt", "last", "a"]).exits(0);
    assert_eq!(user.repo.read("notes.txt"), "by hand\n");
}
