//! Adopting in other ways than whole and onto HEAD.

use serde_json::json;

use super::*;

const CODE: &str = "cmd:echo 42 > answer.txt; echo a > notes.txt";
const TEST: &str = "cmd:echo 42 b > answer.txt; echo true > test/more.sh";

fn user_with_round() -> (User, String) {
    let user = User::new();
    user.compare(&[CODE, TEST], &[]).exits(0);
    let base = user.repo.head();
    (user, base)
}

#[test]
fn the_code_of_one_and_the_test_of_another_are_adopted_and_undone_in_turn() {
    let (user, base) = user_with_round();

    user.dshx(&[
        "adopt",
        "last",
        "a",
        "-m",
        "Answer",
        "-m",
        "#42 it is",
        "--",
        "answer.txt",
    ])
    .exits(0)
    .prints("on main");
    assert_eq!(
        user.repo.git(["log", "-1", "--format=%B"]).trim(),
        "Answer\n\n#42 it is"
    );
    let first = user.repo.head();
    user.dshx(&["adopt", "last", "b", "--", "nowhere"])
        .exits(1)
        .notes("nowhere");
    user.dshx(&["adopt", "last", "b", "--", "answer.txt"])
        .exits(1)
        .notes("answer.txt");
    assert_eq!(
        (user.repo.head(), user.status()),
        (first.clone(), String::new())
    );
    dshx(
        &user.home,
        &user.repo.path().join("test"),
        &["adopt", "last", "b", "--", "."],
    )
    .exits(0);

    assert_eq!(
        user.repo.git(["diff", "--name-only", &base]),
        "answer.txt\ntest/more.sh"
    );
    assert_eq!(user.repo.read("answer.txt"), "42\n");
    user.dshx(&["undo"]).exits(0);
    assert_eq!(
        (user.repo.head(), user.states()),
        (first, vec![json!("adopted")])
    );
    user.dshx(&["undo"]).exits(0);
    assert_eq!(
        (user.repo.head(), user.states()),
        (base, vec![json!("finished")])
    );
    assert_eq!(user.status(), "");
}

#[test]
fn a_branch_leaves_the_checkout_alone_and_undo_removes_it() {
    let (user, base) = user_with_round();
    user.repo.write("answer.txt", "mine\n");
    user.repo.git(["add", "answer.txt"]);
    user.repo.git(["branch", "taken"]);
    for name in ["taken", "main", "two words"] {
        user.dshx(&["adopt", "last", "a", "--branch", name])
            .exits(1)
            .notes(name);
    }

    let adopted = user
        .dshx(&["adopt", "last", "a", "--branch", "try/a", "--json"])
        .exits(0)
        .json();
    user.dshx(&["adopt", "last", "b", "--branch", "try/a", "--", "test"])
        .exits(0)
        .prints("try/a");

    assert_eq!(adopted["branch"], "try/a");
    assert_eq!(
        user.repo.git(["diff", "--name-only", "main", "try/a"]),
        "answer.txt\nnotes.txt\ntest/more.sh"
    );
    assert_eq!(
        (user.repo.head(), user.status()),
        (base, "M  answer.txt".into())
    );
    user.dshx(&["undo"]).exits(0);
    assert_eq!(user.repo.git(["rev-parse", "try/a"]), adopted["commit"]);
    user.dshx(&["undo"]).exits(0);
    assert_eq!(
        user.repo.git(["branch", "--format=%(refname:short)"]),
        "main\ntaken"
    );
    assert_eq!(user.repo.read("answer.txt"), "mine\n");
}

#[test]
fn without_a_commit_only_files_change_and_undo_spares_later_edits() {
    let (user, base) = user_with_round();
    user.repo.write("notes.txt", "mine\n");
    user.dshx(&["adopt", "last", "a", "--no-commit"])
        .exits(1)
        .notes("notes.txt");
    assert_eq!(user.repo.read("answer.txt"), "?\n");

    let adopted = user
        .dshx(&["adopt", "last", "b", "--no-commit", "--json"])
        .exits(0)
        .json();

    assert_eq!((&adopted["commit"], user.repo.head()), (&json!(null), base));
    assert_eq!(user.repo.git(["diff", "--cached", "--name-only"]), "");
    assert_eq!(user.repo.read("test/more.sh"), "true\n");
    user.repo.write("answer.txt", "43\n");
    user.dshx(&["undo"]).exits(1).notes("answer.txt");
    assert_eq!(user.repo.read("answer.txt"), "43\n");
    user.repo.write("answer.txt", "42 b\n");
    user.dshx(&["undo"]).exits(0);
    assert_eq!(user.status().trim(), "M notes.txt");
}

#[test]
fn a_kill_and_then_an_edit_leave_no_doubt_whether_the_files_were_changed() {
    let (user, _) = user_with_round();
    let records = user.home.dsh_home().join("dshx/records");
    let mut folders = std::fs::read_dir(records).unwrap().flatten();
    let folder = folders.find(|it| it.path().is_dir()).unwrap().path();
    let record = folder.join("record.json");
    // It leaves the store as a kill does that comes once the files have changed.
    let killed_then_edited = |args: &[&str]| {
        let before = std::fs::read(&record).unwrap();
        user.dshx(args).exits(0);
        let intended = user.shown()["adoption"].to_string();
        std::fs::write(&record, before).unwrap();
        std::fs::write(folder.join("changing"), intended).unwrap();
        user.repo.write("answer.txt", "mine\n");
        user.shown()["state"].clone()
    };

    assert_eq!(
        killed_then_edited(&["adopt", "last", "b", "--no-commit"]),
        "adopted"
    );
    user.repo.write("answer.txt", "42 b\n");
    assert_eq!(killed_then_edited(&["undo"]), "finished");

    user.dshx(&["adopt", "last", "b", "--no-commit"]).exits(1);
    assert_eq!(user.shown()["state"], "finished");
}

#[test]
fn a_finished_candidate_is_adopted_while_another_runs() {
    let user = User::new();
    let [began, go] = ["began", "go"].map(|name| user.repo.beside("notes").join(name));
    user.notes();
    let slow = format!(
        "cmd:touch {}; until test -f {}; do sleep 0.1; done; echo 42 b > answer.txt",
        began.display(),
        go.display()
    );
    let child = user.start(&compare_args(&[FIX, &slow], &["--check", CHECK]), &began);
    wait_until("a's result", || {
        (user.shown()["candidates"][0]["phase"] == "done").then_some(())
    });

    user.dshx(&["adopt", "last", "a"]).exits(0);

    assert_eq!(user.repo.read("answer.txt"), "42\n");
    assert_eq!(user.shown()["adoption"]["label"], "a");
    std::fs::write(go, "").unwrap();
    let round = Ran::from(child.wait_with_output().unwrap()).exits(0).json();
    assert_eq!(candidates(&round, "/grade"), ["clean", "clean"]);
    assert_eq!(round["adoption"]["commit"], user.repo.head());
    assert_eq!(user.states(), ["adopted"]);
    user.dshx(&["undo"]).exits(0);
    assert_eq!(user.repo.read("answer.txt"), "?\n");
}

#[test]
fn a_reply_is_kept_for_the_next_round_without_a_commit() {
    let user = User::new();
    let base = user.repo.head();
    user.compare(&["cmd:echo It is $((6 * 7)), I think"], &[])
        .exits(0);

    user.dshx(&["adopt", "last", "a"]).exits(0);

    assert_eq!(user.repo.head(), base);
    let next = user.compare(&["cmd:cat"], &["--continue"]).exits(0).json();
    assert!(
        next["candidates"][0]["reply"]
            .as_str()
            .unwrap()
            .contains("It is 42"),
        "{next:#}"
    );
}

#[test]
fn a_candidate_that_failed_without_changes_or_a_reply_is_not_adopted() {
    let user = User::new();
    user.compare(&["cmd:exit 1"], &[]).exits(3);

    user.dshx(&["adopt", "last", "a"])
        .exits(1)
        .notes("changed no file");

    assert_eq!(user.states(), ["finished"]);
}

#[test]
fn a_new_branch_names_the_one_that_is_in_its_way() {
    let (user, _) = user_with_round();
    user.repo.git(["branch", "fix/total"]);

    for name in ["fix", "fix/total", "fix/total/a"] {
        user.dshx(&["adopt", "last", "a", "--branch", name])
            .exits(1)
            .notes("the branch fix/total exists already");
    }
    user.dshx(&["adopt", "last", "a", "--branch", "fix/tot"])
        .exits(0);
}

#[test]
fn a_commit_that_was_reset_away_is_not_listed_as_adopted() {
    let (user, base) = user_with_round();
    user.dshx(&["adopt", "last", "a"]).exits(0);
    assert_eq!(user.states(), ["adopted"]);

    user.repo.git(["reset", "--hard", &base]);

    assert_eq!(user.states(), ["finished"]);
}

#[test]
fn a_stat_counts_a_change_or_how_two_differ() {
    let (user, _) = user_with_round();

    let own = user
        .dshx(&["diff", "last", "b", "--stat"])
        .exits(0)
        .prints("test/more.sh");
    let both = user
        .dshx(&["diff", "last", "a", "b", "--stat"])
        .exits(0)
        .prints("3 files");

    assert!(!own.stdout.contains("notes.txt") && !both.stdout.contains("@@"));
    assert!(!user.dshx(&["show", "last"]).stdout.contains('%'));
}
