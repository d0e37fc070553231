use std::fs;
use std::path::PathBuf;

use super::*;

fn open(user: &User, label: &str) -> PathBuf {
    user.dshx(&["open", "last", label])
        .exits(0)
        .stdout
        .trim()
        .into()
}

#[test]
fn edits_in_an_opened_folder_become_a_turn_that_is_checked_and_adopted() {
    let user = User::new();
    user.round();
    let folder = open(&user, "b");
    assert_eq!(
        fs::read_to_string(folder.join("answer.txt")).unwrap(),
        "41\n"
    );
    assert_eq!(candidates(&user.shown(), "/metrics/turns"), [1, 1]);

    fs::write(folder.join("answer.txt"), "42 by hand\n").unwrap();

    assert_eq!(open(&user, "b"), folder);
    user.dshx(&["show", "last"]).prints("by hand");
    let turns = &user.shown()["candidates"][1]["turns"];
    assert_eq!(each(turns, "/by_hand"), [false, true]);
    assert_eq!(each(turns, "/check"), ["failed", "not_run"]);
    let round = user.dshx(&["recheck", "last", "--json"]).exits(0).json();
    assert_eq!(candidates(&round, "/grade"), ["clean", "clean"]);
    user.dshx(&["adopt", "last", "b"]).exits(0);
    assert_eq!(user.repo.read("answer.txt"), "42 by hand\n");
}

#[test]
fn edits_reach_the_next_turn_and_outlive_clean() {
    let user = User::new();
    user.round();
    let folder = open(&user, "b");
    fs::write(folder.join("mine.txt"), "mine\n").unwrap();

    let agent = "cmd:cp mine.txt seen.txt; echo 42 > answer.txt";
    user.dshx(&["revise", "last", "b", "Go on", "-a", agent])
        .exits(0);

    assert_eq!(
        fs::read_to_string(folder.join("seen.txt")).unwrap(),
        "mine\n"
    );
    fs::write(folder.join("last.txt"), "last\n").unwrap();
    user.dshx(&["clean"]).exits(0);
    user.dshx(&["adopt", "last", "b"]).exits(0);
    let files = ["answer.txt", "mine.txt", "seen.txt", "last.txt"].map(|it| user.repo.read(it));
    assert_eq!(files, ["42\n", "mine\n", "mine\n", "last\n"]);
}

#[test]
fn commands_in_the_folder_mean_the_checkout_and_a_secret_added_there_stays_out() {
    let user = User::new();
    user.round();
    let (base, folder) = (user.repo.head(), open(&user, "a"));
    for name in [".env.local", ".coverage", "mine.txt"] {
        fs::write(folder.join(name), "mine\n").unwrap();
    }
    let there = |args: &[&str]| crate::support::dshx(&user.home, &folder, args).exits(0);

    assert_eq!(each(&there(&["list", "--json"]).json(), "/kind"), ["round"]);
    there(&["adopt", "last", "a"]).prints("look like secrets: .env.local\n");

    let changed = user.repo.git(["diff", "--name-only", &base]);
    assert_eq!(Vec::from_iter(changed.lines()), ["answer.txt", "mine.txt"]);
    there(&["undo"]);
    assert_eq!(user.repo.head(), base);
}
