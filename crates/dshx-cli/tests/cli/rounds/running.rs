use dshx_testkit::{is_running, scratch};
use serde_json::json;

use super::*;

#[test]
fn candidates_run_at_once_apart_and_leave_the_repository_alone() {
    let user = User::new();
    let head = user.repo.head();
    let notes = user.notes();
    let meet = |own: &str, other: &str| {
        let (mine, theirs) = (notes.join(own), notes.join(other));
        format!(
            "cmd:cat > {own}.txt; touch {}; until [ -e {} ]; do sleep 0.05; done; ls *.txt",
            mine.display(),
            theirs.display()
        )
    };

    let round = user
        .compare(&[&meet("x", "y"), &meet("y", "x")], &["--timeout", "2m"])
        .exits(0)
        .json();

    assert_eq!(round["base"], head);
    assert_eq!(
        candidates(&round, "/reply"),
        [
            "answer.txt\nnotes.txt\nx.txt",
            "answer.txt\nnotes.txt\ny.txt"
        ]
    );
    assert_eq!(candidates(&round, "/rank"), [1, 1]);
    assert_eq!(round["tied"], json!(["a", "b"]));
    assert_eq!(
        candidates(&round, "/metrics/tokens/input"),
        [Value::Null, Value::Null]
    );
    assert_eq!(
        user.dshx(&["export", "last", "b", "y.txt"]).stdout,
        "Answer the question"
    );
    assert_eq!((user.repo.head(), user.status()), (head, String::new()));
}

#[test]
fn a_failing_or_hanging_candidate_costs_only_itself() {
    let user = User::new();
    let agents = [
        "cmd:echo half > half.txt; echo broke >&2; exit 7",
        "cmd:echo part > part.txt; sleep 600",
        FIX,
    ];

    let round = user
        .compare(
            &agents,
            &["--check", CHECK, "--timeout", "5s", "--check-timeout", "2m"],
        )
        .exits(0)
        .json();

    assert_eq!(
        candidates(&round, "/outcome"),
        ["failed", "timed_out", "completed"]
    );
    assert_eq!(
        candidates(&round, "/check/status"),
        ["not_run", "not_run", "passed"]
    );
    assert_eq!(
        user.dshx(&["export", "last", "a", "half.txt"]).stdout,
        "half\n"
    );
    assert_eq!(
        user.dshx(&["export", "last", "b", "part.txt"]).stdout,
        "part\n"
    );
    user.dshx(&["adopt", "last", "c"]).exits(0);
}

/// Starts a round, and returns once `a` is done and `b` has a child process, whose id it gives.
fn half_done(user: &User) -> (Child, u32) {
    // Its own `$!` would be an id inside the sandbox.
    let slow = r#"cmd:echo part > part.txt; mkdir plots; echo "*" > plots/.gitignore; echo ignored > plots/a
        sh -c 'sleep 600; :' "$HOME/slow" & wait"#;
    let mut command = command(
        &user.home,
        user.repo.path(),
        &compare_args(&[FIX, slow], &["--check", CHECK]),
    );
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let pid = wait_until("b's child", || {
        let mut search = Command::new("pgrep");
        let found = search.arg("-of").arg(user.home.path().join("slow"));
        Ran::from(found.output().unwrap())
            .stdout
            .trim()
            .parse()
            .ok()
    });
    wait_until("a's result", || {
        (user.dshx(&["show", "last", "--json"]).json()["candidates"][0]["phase"] == "done")
            .then_some(())
    });
    (child, pid)
}

#[test]
fn ctrl_c_ends_every_process_and_saves_the_round() {
    let user = User::new();
    let (child, pid) = half_done(&user);
    user.dshx(&["adopt", "last", "b"]).exits(1).notes("still");

    Command::new("kill")
        .args(["-INT", &child.id().to_string()])
        .status()
        .unwrap();
    let round = Ran::from(child.wait_with_output().unwrap()).json();

    assert!(!is_running(pid));
    assert_eq!(candidates(&round, "/outcome"), ["completed", "cancelled"]);
    assert_eq!(user.states(), ["cancelled"]);
    assert_eq!(
        user.dshx(&["export", "last", "b", "part.txt"]).stdout,
        "part\n"
    );
    user.dshx(&["adopt", "last", "a"]).exits(0);
}

#[test]
fn a_killed_round_keeps_finished_and_unfinished_work() {
    let user = User::new();
    let (mut child, pid) = half_done(&user);

    child.kill().unwrap();
    child.wait().unwrap();

    wait_until("the orphan's end", || (!is_running(pid)).then_some(()));
    assert_eq!(user.states(), ["interrupted"]);
    let b = &user.dshx(&["show", "last", "--json"]).json()["candidates"][1];
    assert_eq!(b["metrics"]["wall_ms"], Value::Null);
    assert_eq!(b["notices"][0]["files"][1], "plots/a");
    user.dshx(&["export", "last", "b", "plots/a"])
        .prints("ignored");
    user.dshx(&["adopt", "last", "b"])
        .exits(0)
        .prints("may be partial");
    assert_eq!(user.repo.read("part.txt"), "part\n");
    user.dshx(&["undo"]).exits(0);
    user.dshx(&["adopt", "last", "a"]).exits(0);
    assert_eq!(user.repo.read("answer.txt"), "42\n");
}

#[test]
fn the_table_shows_what_is_known_and_no_escape_code() {
    let user = User::new();
    let rude = r"loud=cmd:printf 'red\033[31m\033]0;title\007'; printf 'x\ny\nz\n' > answer.txt";

    let ran = user
        .dshx(&["compare", "Answer", "-a", FIX, "-a", rude, "--check", CHECK])
        .exits(0);

    for row in ["outcome", "time", "M answer.txt", "Fixed it"] {
        assert!(ran.stdout.contains(row), "no {row} in\n{}", ran.stdout);
    }
    for row in ["tool calls", "tokens", "cache hit", "decode rate", "cost"] {
        assert!(!ran.stdout.contains(row), "{row} in\n{}", ran.stdout);
    }
    assert!(!(ran.stdout.clone() + &ran.stderr).contains(['\x1b', '\x07']));
    ran.prints(" +3 -1 ")
        .prints("a ranks first and passed")
        .notes("completed, check passed");
}

#[test]
fn a_subfolder_is_where_agents_and_checks_start() {
    let user = User::new();
    user.repo.write("app/main.txt", "");
    user.repo.commit("Add a subfolder");
    let args = compare_args(
        &["cmd:touch made", "cmd:true"],
        &["--check", "test -e made -a -e main.txt"],
    );

    let round = dshx(&user.home, &user.repo.path().join("app"), &args)
        .exits(0)
        .json();

    assert_eq!(candidates(&round, "/check/status"), ["passed", "failed"]);
    assert_eq!(
        round["candidates"][0]["changes"]["paths"][0]["path"],
        "app/made"
    );
}

#[test]
fn a_folder_without_git_gets_a_baseline_without_its_secrets() {
    let (home, folder) = (TestHome::new(), scratch());
    std::fs::write(folder.path().join("answer.txt"), "?\n").unwrap();
    std::fs::write(folder.path().join(".env"), "TOKEN=abcdefgh12345678\n").unwrap();

    dshx(
        &home,
        folder.path(),
        &compare_args(&[FIX, FIX], &["--no-init"]),
    )
    .exits(1);
    dshx(
        &home,
        folder.path(),
        &compare_args(&[FIX, "nowhere/model"], &[]),
    )
    .exits(1);
    assert!(!folder.path().join(".git").exists());

    let ran = dshx(
        &home,
        folder.path(),
        &compare_args(&["cmd:ls -A | grep -v git", FIX], &[]),
    )
    .exits(0);
    assert_eq!(
        ran.notes("baseline commit").notes(".env").json()["candidates"][0]["reply"],
        "answer.txt"
    );
    dshx(&home, folder.path(), &["adopt", "last", "b"]).exits(0);
}

#[test]
fn later_rounds_hear_of_what_was_adopted_and_nothing_else() {
    let user = User::new();
    let first = user.round();
    user.dshx(&["adopt", "last", "a"]).exits(0);
    user.compare(&["cmd:echo Never adopted", "cmd:true"], &[])
        .exits(0);

    let round = user
        .compare(&["cmd:cat", "cmd:true"], &["--continue"])
        .exits(0)
        .json();

    let told = round["candidates"][0]["reply"].as_str().unwrap();
    assert!(
        told.contains("Fixed it") && told.contains(&user.repo.head()),
        "{told}"
    );
    assert!(
        !told.contains("Wrong answer") && !told.contains("Never adopted"),
        "{told}"
    );
    assert_eq!(round["continues"], json!([first["id"]]));

    let before = user
        .compare(&["cmd:cat", "cmd:true"], &["--continue", "--base", "HEAD~"])
        .exits(0);
    assert_eq!(
        before.notes("nothing to continue").json()["candidates"][0]["reply"],
        "Answer the question"
    );
}
