use serde_json::json;

use super::*;

/// Errs at first, and does what a follow-up says. It replies with all that it was told.
const LEARNS: &str = r#"cmd:told=$(cat); printf '%s' "$told"; case "$told" in
    *"it:"?"Crash") echo 0 > answer.txt; exit 1;;
    *"Make it 42") echo 42 > answer.txt;;
    *) echo 41 > answer.txt; echo first > first.txt;; esac"#;

fn turns(round: &Value, pointer: &str) -> Vec<Value> {
    each(&round["candidates"][0]["turns"], pointer)
}

#[test]
fn a_follow_up_builds_on_the_work_hears_the_failure_and_is_adopted_whole() {
    let mut user = User::new();
    user.home.set("SHOP_API_KEY", "sk-Fak3Key0123456789abcdef");
    let check = format!("echo Expected $((6 * 7)) sk-Fak3Key01234''56789abcdef; {CHECK}");
    user.compare(&[LEARNS], &["--check", &check]).exits(3);
    user.dshx(&["clean"]).exits(0);

    let round = user
        .dshx(&["revise", "last", "a", "Make it 42", "--json"])
        .exits(0)
        .json();

    assert_eq!(turns(&round, "/check"), ["failed", "passed"]);
    assert_eq!(turns(&round, "/prompt"), [json!(null), json!("Make it 42")]);
    assert_eq!(candidates(&round, "/metrics/turns"), [2]);
    let told = round["candidates"][0]["reply"].as_str().unwrap();
    for part in ["Answer the question", "first.txt", "Expected 42"] {
        assert!(told.contains(part), "{part} in {told}");
    }
    assert!(!told.contains("sk-Fak3Key0123456789abcdef"), "{told}");
    user.dshx(&["show", "last"])
        .prints("a@2")
        .prints("Make it 42");
    user.dshx(&["report", "last", "-o", "md"])
        .prints("Make it 42");

    user.dshx(&["adopt", "last", "a@1"]).exits(0);
    assert_eq!(user.repo.read("answer.txt"), "41\n");
    user.dshx(&["undo"]).exits(0);
    user.dshx(&["adopt", "last", "a"]).exits(0);
    assert_eq!(
        user.repo.git(["show", "--format=", "--name-only"]),
        "answer.txt\nfirst.txt"
    );
    assert_eq!(user.repo.read("answer.txt"), "42\n");
}

#[test]
fn a_follow_up_that_fails_is_stopped_or_is_killed_leaves_the_earlier_result() {
    let user = User::new();
    let notes = user.notes();
    let before = user.round();
    let standing =
        |round: &Value| ["/capture", "/grade", "/rank", "/reply"].map(|it| candidates(round, it));

    let ran = user.dshx(&["revise", "last", "a", "Crash", "-a", LEARNS, "--json"]);
    assert_eq!(standing(&ran.exits(3).json()), standing(&before));
    for name in ["-INT", "-KILL"] {
        let began = notes.join(name);
        let hangs = format!(
            "cmd:echo half > answer.txt; touch {}; sleep 600",
            began.display()
        );
        signal(
            user.start(&["revise", "last", "a", "Go on", "-a", &hangs], &began),
            name,
        );
        assert_eq!(standing(&user.shown()), standing(&before), "{name}");
    }

    assert_eq!(
        turns(&user.shown(), "/outcome"),
        ["completed", "failed", "cancelled", "cancelled"]
    );
    assert_eq!(
        user.dshx(&["export", "last", "a@4", "answer.txt"]).stdout,
        "half\n"
    );
    user.dshx(&["adopt", "last", "a"]).exits(0);
    assert_eq!(user.repo.read("answer.txt"), "42\n");
}

#[test]
fn a_later_turn_is_held_to_the_tests_of_the_original_base() {
    let user = User::new();
    user.compare(
        &["cmd:echo true > test/check.sh", WRONG],
        &["--check", CHECK],
    );
    let other = "cmd:echo more >> notes.txt";

    let ran = user.dshx(&["revise", "last", "a,b", "More", "-a", other, "--json"]);

    let round = ran.exits(3).json();
    assert_eq!(candidates(&round, "/grade"), ["own_tests_only", "failed"]);
    assert_eq!(candidates(&round, "/changes/files"), [2, 2]);
    assert_eq!(candidates(&round, "/agent"), [other; 2]);
    user.dshx(&["revise", "last", "z", "More"]).exits(1);
    assert_eq!(user.shown(), round);
}

#[test]
fn resume_runs_only_those_that_could_not_work() {
    let user = User::new();
    let key = user.notes().join("key");
    let needs_key = format!("cmd:test -f {} && echo 42 > answer.txt", key.display());
    user.compare(&[&needs_key, WRONG], &["--check", CHECK])
        .exits(3);
    std::fs::write(key, "").unwrap();

    let round = user.dshx(&["resume", "last", "--json"]).exits(0).json();

    assert_eq!(candidates(&round, "/grade"), ["clean", "failed"]);
    assert_eq!(candidates(&round, "/metrics/turns"), [2, 1]);
    user.dshx(&["resume", "last"])
        .exits(0)
        .notes("Nothing to resume");
}
