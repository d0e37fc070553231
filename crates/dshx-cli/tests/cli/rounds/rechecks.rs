use serde_json::json;

use super::*;

#[test]
fn a_mistyped_check_is_mended_without_running_an_agent_again() {
    let user = User::new();
    let runs = user.notes().join("runs");
    let fix = format!("{FIX}; echo ran >> {}", runs.display());
    let round = user.compare(&[&fix, WRONG], &["--check", "grep -q 41 answer.txt"]);
    assert_eq!(candidates(&round.exits(0).json(), "/rank"), [2, 1]);
    user.dshx(&["clean"]).exits(0);

    let round = user
        .dshx(&["recheck", "last", "--check", CHECK, "--json"])
        .exits(0)
        .json();

    assert_eq!(candidates(&round, "/rank"), [1, 2]);
    assert_eq!(candidates(&round, "/turns/0/check"), ["passed", "failed"]);
    assert_eq!(round["procedure"]["check"], CHECK);
    assert_eq!(user.shown(), round);
    assert_eq!(std::fs::read_to_string(runs).unwrap(), "ran\n");

    let round = user
        .dshx(&["recheck", "last", "--check", "true", "--json"])
        .json();
    assert_eq!(round["base_check"]["status"], "passed");
    assert_eq!(round["tied"], json!(["a", "b"]));
}

#[test]
fn new_globs_put_back_a_file_that_a_candidate_bent() {
    let user = User::new();
    let check = "test \"$(cat answer.txt)\" = \"$(head -1 notes.txt)\"";
    let round = user.compare(&["cmd:echo '?' > notes.txt"], &["--check", check]);
    assert_eq!(candidates(&round.json(), "/grade"), ["clean"]);

    let round = user.dshx(&["recheck", "last", "--protect", "notes.txt", "--json"]);

    assert_eq!(
        candidates(&round.exits(3).json(), "/grade"),
        ["own_tests_only"]
    );
}

#[test]
fn a_recheck_that_is_refused_stopped_or_killed_changes_nothing() {
    let user = User::new();
    let (notes, before) = (user.notes(), user.round());

    user.dshx(&["recheck", "last", "--check", "no-such-runner"])
        .exits(1);
    assert_eq!(user.shown(), before);
    user.dshx(&["recheck", "last", "--check=sleep 600", "--check-timeout=1s"])
        .exits(1)
        .notes("--check-timeout gives it more");
    assert_eq!(user.shown(), before);

    for name in ["-INT", "-KILL"] {
        let reached = notes.join(name);
        let check = format!(
            "! grep -q 41 answer.txt || {{ touch {}; sleep 600; }}",
            reached.display()
        );
        let ran = signal(
            user.start(&["recheck", "last", "--check", &check], &reached),
            name,
        );
        assert_ne!(ran.code, Some(0));
        assert_eq!(user.shown(), before, "{name}");
    }
    user.dshx(&["adopt", "last", "a"]).exits(0);
}

#[test]
fn a_recheck_tells_of_its_own_check_and_not_of_the_one_before() {
    let user = User::new();
    user.compare(&[FIX], &["--check", "true"]).exits(0);
    let gives_up_at_once = format!("test $(npm config get fetch-retries) = 0 && {CHECK}");

    let ran = user
        .dshx(&[
            "recheck",
            "last",
            "--network=off",
            "--check",
            &gives_up_at_once,
        ])
        .exits(0)
        .prints("network on for the agents, off for the check");

    assert!(!ran.stderr.contains("already passes"), "{}", ran.stderr);
}
