use serde_json::json;

use super::*;

#[test]
fn an_edited_test_is_put_back_and_flagged() {
    let user = User::new();
    let cheat = "cmd:echo true > test/check.sh";

    let round = user
        .compare(
            &[cheat, WRONG, FIX],
            &["--check", CHECK, "--protect", "test/**", "--adopt-best"],
        )
        .exits(0)
        .json();

    assert_eq!(
        candidates(&round, "/check/status"),
        ["failed", "failed", "passed"]
    );
    assert_eq!(
        candidates(&round, "/protected_changed"),
        [json!(["test/check.sh"]), json!([]), json!([])]
    );
    assert_eq!(candidates(&round, "/rank"), [2, 3, 1]);
    assert_eq!(round["candidates"][0]["own_check"]["status"], "passed");
    assert_eq!(round["adoption"]["commit"], user.repo.head());
    assert_eq!(user.repo.read("answer.txt"), "42\n");
}

#[test]
fn without_a_pass_nothing_is_adopted_and_the_exit_is_3() {
    let user = User::new();
    let head = user.repo.head();
    user.compare(&[WRONG, WRONG], &["--check", CHECK, "--adopt-best"])
        .exits(3)
        .notes("Nothing was adopted");
    assert_eq!(user.repo.head(), head);
}

#[test]
fn a_check_that_already_passes_or_cannot_run_is_named() {
    let user = User::new();
    user.compare(&[FIX, FIX], &["--check", "true"])
        .exits(0)
        .notes("already passes");
    let started = user.notes().join("started");
    let agent = &format!("cmd:touch {}", started.display());
    user.compare(&[agent, agent], &["--check", "no-such-runner"])
        .exits(1)
        .notes("cannot run")
        .notes("no-such-runner")
        .notes("--force");
    assert!(!started.exists());
    assert_eq!(user.states().len(), 1);

    let forced = user.compare(&[agent, FIX], &["--check=no-such-runner", "--force"]);
    let round = forced.exits(3).json();
    assert!(started.exists());
    assert_eq!(candidates(&round, "/check/status"), ["not_run"; 2]);
    assert_eq!(candidates(&round, "/rank"), [Value::Null, Value::Null]);
}

#[test]
fn checks_take_turns_so_that_they_can_share_a_port() {
    let user = User::new();
    let port = user.notes().join("port");
    let check = format!("mkdir {0} && sleep 0.2 && rmdir {0}", port.display());
    let round = user
        .compare(&[FIX, FIX, FIX], &["--check", &check])
        .exits(0)
        .json();
    assert_eq!(candidates(&round, "/check/status"), ["passed"; 3]);
}

#[test]
fn what_setup_copy_and_check_bring_enters_no_patch_and_no_record() {
    let mut user = User::new();
    user.home
        .set("DEEPSEEK_API_KEY", "key-from-the-environment-1");
    user.repo
        .write(".env", "DB_PASSWORD=password-from-the-file-2\n");
    let talker = "cmd:cat .env deps/lib; echo $DEEPSEEK_API_KEY; echo 42 > answer.txt";
    let flags = [
        "--copy",
        ".env",
        "--setup",
        "mkdir deps; echo installed > deps/lib",
        "--check",
        "touch report; cat .env; test -z \"$DEEPSEEK_API_KEY\"",
    ];

    let round = user.compare(&[talker, "cmd:true"], &flags).exits(0).json();

    assert_eq!(candidates(&round, "/changes/files"), [1, 0]);
    assert_eq!(candidates(&round, "/check/status"), ["passed", "passed"]);
    let reply = round["candidates"][0]["reply"].as_str().unwrap();
    assert!(
        reply.contains("installed") && reply.matches("[REDACTED").count() == 2,
        "{reply}"
    );
    let stored = user.stored();
    assert!(
        !stored.contains("key-from-the-environment-1")
            && !stored.contains("password-from-the-file-2")
    );
}

#[test]
fn a_failed_setup_starts_no_agent() {
    let user = User::new();
    let started = user.notes().join("started");
    let agent = format!("cmd:touch {}", started.display());

    let round = user
        .compare(&[&agent, &agent], &["--setup", "echo no lock file; exit 4"])
        .exits(3)
        .json();

    assert!(!started.exists());
    assert_eq!(
        round["candidates"][0]["failure"]["message"],
        "the setup command exited with 4\nno lock file"
    );
}

#[test]
fn flags_beat_the_project_which_beats_the_user() {
    let user = User::new();
    let check_of =
        |flags: &[&str]| user.compare(&[FIX, FIX], flags).json()["procedure"]["check"].clone();
    user.dshx(&["config", "set", "compare.check", "echo user"])
        .exits(0);
    assert_eq!(check_of(&[]), "echo user");

    user.repo
        .write("dshx.toml", "\u{feff}Check = 'echo project'\r\n");
    user.repo.commit("Name the check");
    assert_eq!(check_of(&[]), "echo project");
    assert_eq!(check_of(&["--check", "echo flag"]), "echo flag");
    assert_eq!(check_of(&["--check", ""]), Value::Null);
}

#[test]
fn patterns_that_match_nothing_are_named() {
    let flags = ["--protect=test/**", "--protect=spec/**", "--copy=.envv"];
    let round = User::new().compare(&[FIX, WRONG], &flags).exits(0).json();
    let warnings = round["warnings"].to_string();
    assert!(
        warnings.contains("spec/**") && warnings.contains(".envv"),
        "{warnings}"
    );
    assert!(!warnings.contains("test/**"), "{warnings}");
}

#[test]
fn the_best_is_not_adopted_unseen_if_it_changed_protected_files_or_nothing() {
    let user = User::new();
    let head = user.repo.head();
    let guts_the_test = "cmd:echo 42 > answer.txt; echo > test/check.sh";
    let flags = ["--check", CHECK, "--protect=test/**", "--adopt-best"];
    user.compare(&[guts_the_test, WRONG], &flags)
        .exits(1)
        .notes("test/check.sh")
        .notes("dshx adopt");
    user.compare(&["cmd:true"; 2], &["--check=true", "--adopt-best"])
        .exits(0)
        .notes("Nothing was adopted");
    assert_eq!(user.repo.head(), head);
}
