use super::*;

#[test]
fn adopting_makes_one_commit_and_repeating_it_is_harmless() {
    let user = User::new();
    let round = user.round();

    let adopted = user
        .dshx(&["adopt", &round["id"].as_str().unwrap()[..5], "a", "--json"])
        .exits(0)
        .json();
    user.dshx(&["adopt", "last", "a"]).exits(0).notes("already");
    user.dshx(&["adopt", "last", "b"])
        .exits(1)
        .notes("dshx undo");
    user.dshx(&["discard", "last"]).exits(1).notes("dshx undo");

    assert_eq!(adopted["commit"], user.repo.head());
    assert_eq!(round["base"], user.repo.git(["rev-parse", "HEAD~"]));
    assert_eq!(
        user.repo.git(["log", "-1", "--format=%s"]),
        "Answer the question"
    );
    assert_eq!(
        (user.status(), user.states()),
        (String::new(), vec!["adopted".into()])
    );
}

#[test]
fn undo_keeps_unrelated_edits_and_frees_the_round() {
    let user = User::new();
    let round = user.round();
    user.dshx(&["undo"]).exits(1).notes("no adoption");
    user.dshx(&["adopt", "last", "b"])
        .exits(0)
        .prints("no clean pass");
    user.repo.write("notes.txt", "edited\n");

    user.dshx(&["undo"]).exits(0);

    assert_eq!(round["base"], user.repo.head());
    assert_eq!(user.status(), " M notes.txt");
    user.dshx(&["adopt", "last", "a"]).exits(0);
    user.repo.commit("Go on");
    user.dshx(&["undo"]).exits(1).notes("git revert");
}

#[test]
fn a_moved_head_is_merged_and_a_conflict_changes_nothing() {
    let user = User::new();
    user.compare(&[FIX, "cmd:echo theirs > notes.txt"], &[])
        .exits(0);
    user.repo.write("notes.txt", "mine\n");
    let head = user.repo.commit("Meanwhile");

    user.dshx(&["adopt", "last", "b"])
        .exits(1)
        .notes("notes.txt");
    assert_eq!(
        (user.repo.head(), user.status(), user.states()),
        (head, String::new(), vec!["finished".into()])
    );

    user.dshx(&["adopt", "last", "a"]).exits(0).prints("merged");
    assert_eq!(
        user.repo.read("answer.txt") + &user.repo.read("notes.txt"),
        "42\nmine\n"
    );
}

#[test]
fn uncommitted_work_is_adopted_too_unless_it_changed_since() {
    let user = User::new();
    user.repo.write("draft.txt", "first\n");
    let round = user
        .compare(&["cmd:cp draft.txt answer.txt", FIX], &["--dirty"])
        .exits(0)
        .json();
    assert_eq!(candidates(&round, "/changes/files"), [1, 1]);
    assert_eq!(user.status(), "?? draft.txt");

    user.repo.write("draft.txt", "second\n");
    user.dshx(&["adopt", "last", "a"])
        .exits(1)
        .notes("draft.txt");
    user.repo.write("draft.txt", "first\n");
    user.dshx(&["adopt", "last", "a"])
        .exits(0)
        .prints("uncommitted work: draft.txt");

    assert_eq!(
        (user.status(), user.repo.read("answer.txt")),
        (String::new(), "first\n".into())
    );
}

#[test]
fn last_is_the_newest_round_of_the_current_repository() {
    let user = User::new();
    let here = user.round();
    let other = TestRepo::with_files([("answer.txt", "?\n")]);
    let there = dshx(
        &user.home,
        other.path(),
        &compare_args(&[WRONG, WRONG], &[]),
    )
    .json();

    assert_eq!(
        user.dshx(&["adopt", "last", "a", "--json"]).json()["id"],
        here["id"]
    );
    assert_eq!(
        dshx(&user.home, &user.home.path(), &["show", "last", "--json"]).json()["id"],
        there["id"]
    );
    dshx(&user.home, other.path(), &["undo"])
        .exits(1)
        .notes("no adoption");
}

#[test]
fn last_never_adopts_or_discards_in_another_repository() {
    let user = User::new();
    let id = user.compare(&[FIX, WRONG], &[]).json()["id"].clone();
    let elsewhere = User {
        home: user.home,
        repo: User::new().repo,
    };
    for args in [&["adopt", "last", "a"][..], &["discard", "last"]] {
        elsewhere.dshx(args).exits(1).notes(id.as_str().unwrap());
    }
    assert_eq!(user.repo.read("answer.txt"), "?\n");
    elsewhere
        .dshx(&["adopt", id.as_str().unwrap(), "a"])
        .exits(0);
    assert_eq!(user.repo.read("answer.txt"), "42\n");
}
