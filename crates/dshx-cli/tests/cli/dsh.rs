//! Rounds on real DSH, with the scripted model.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use dshx_testkit::{DUMMY_KEY, ScriptedModel, TestHome, TestRepo, checkout, wait_until};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{Ran, command, dshx};

fn bash(line: &str) -> Value {
    json!({ "tool": "bash", "input": { "command": line, "description": "Run it" } })
}

pub fn files(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned()
    };
    files
        .map(|file| (name(file.path()), fs::read(file.path()).unwrap()))
        .collect()
}

fn each(round: &Value, pointer: &str) -> Value {
    let candidates = round["candidates"].as_array().unwrap().iter();
    candidates
        .map(|run| run.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

/// A round of two candidates that `b` cannot finish, once `b` has written `partial.txt`.
fn stuck_round(then: Value) -> (ScriptedModel, TestHome, TestRepo) {
    let model = ScriptedModel::start(json!({ "stuck": [bash("echo so far > partial.txt"), then] }));
    let home = TestHome::with_model(&model);
    (model, home, TestRepo::with_files([("a.txt", "a\n")]))
}

const STUCK_ROUND: [&str; 7] = [
    "compare",
    "Go",
    "-a",
    "cmd:echo done > a.txt",
    "-a",
    "scripted/stuck",
    "--json",
];

#[test]
fn the_main_job_adopts_the_fix_and_a_refused_key_fails_one_candidate_only() {
    let examples = checkout().join("examples");
    let mut script: Value =
        serde_json::from_slice(&fs::read(examples.join("demo-script.json")).unwrap()).unwrap();
    script["refused"] = json!([{ "status": 401, "error": format!("bad key {DUMMY_KEY}") }]);
    let model = ScriptedModel::start(script);
    let (home, repo) = (
        TestHome::with_model(&model),
        TestRepo::with_files(files(&examples.join("checkout"))),
    );
    let settings = || {
        (
            files(&home.dsh_home().join("profiles")),
            fs::read(home.dsh_home().join(".credentials.yaml")).unwrap(),
        )
    };
    let before = settings();
    let variables = repo.beside("check.env");
    fs::write(&variables, "").unwrap();
    let check = format!("env > {}; npm test", variables.display());

    let mut args = vec![
        "compare",
        "Fix the checkout total",
        "--check",
        &check,
        "--protect",
        "test/**",
        "--allow-write",
        variables.to_str().unwrap(),
        "--json",
    ];
    args.extend([
        "-a",
        "scripted/edits-the-test",
        "-a",
        "deepseek-official/fixes-it",
        "-a",
        "scripted/refused",
    ]);
    let ran = dshx(&home, repo.path(), &args)
        .exits(0)
        .notes("does not list the model \"fixes-it\"");

    let round = ran.json();
    assert_eq!(
        each(&round, "/outcome"),
        json!(["completed", "completed", "failed"]),
        "{round:#}"
    );
    assert_eq!(
        each(&round, "/check/status"),
        json!(["failed", "passed", "not_run"])
    );
    assert_eq!(each(&round, "/failure/kind"), json!([null, null, "auth"]));
    assert_eq!(
        each(&round, "/protected_changed"),
        json!([["test/checkout.test.js"], [], []])
    );
    assert_eq!(each(&round, "/metrics/tool_calls"), json!([5, 4, 0]));
    // The sums of the script's steps.
    let tokens = &round["candidates"][1]["metrics"]["tokens"];
    assert_eq!(
        json!([tokens["input"], tokens["cached"], tokens["output"]]),
        json!([7740, 27920, 280])
    );

    dshx(&home, repo.path(), &["adopt", "last", "b"]).exits(0);
    assert_eq!(
        repo.git(["show", "--format=", "--numstat"]),
        "1\t1\tsrc/checkout.js"
    );
    assert!(
        home.command("npm")
            .arg("test")
            .current_dir(repo.path())
            .output()
            .unwrap()
            .status
            .success()
    );

    assert_eq!(settings(), before);
    let variables = fs::read_to_string(variables).unwrap();
    assert!(variables.contains("PATH="));
    let mut texts = vec![ran.stdout, ran.stderr, variables];
    texts.extend(
        files(&home.dsh_home().join("dshx"))
            .iter()
            .map(|(_, bytes)| String::from_utf8_lossy(bytes).into()),
    );
    assert!(texts.iter().all(|text| !text.contains(DUMMY_KEY)));
}

#[test]
fn a_copied_secret_is_masked_in_the_candidates_own_sessions() {
    let secret = "plum7orchard9";
    let note = json!({ "tool": "write", "input": { "file_path": "note.txt", "content": secret } });
    let steps = json!([bash("cut -d= -f2 .env"), note, { "text": "Done." }]);
    let model = ScriptedModel::start(json!({ "m1": steps }));
    let home = TestHome::with_model(&model);
    let repo = TestRepo::with_files([(".gitignore", ".env\n")]);
    repo.write(".env", format!("SHOP_PASSWORD={secret}\n"));
    let run = |line: &str| dshx(&home, repo.path(), &Vec::from_iter(line.split(' '))).exits(0);

    let round = run("compare Go -a scripted/m1 -a scripted/m1 --copy .env --json").json();

    let [a, b] = [0, 1].map(|at| round["candidates"][at]["session_ids"][0].as_str().unwrap());
    let lines = [
        format!("report {a} {b} -o json"),
        format!("inspect {a} {b}"),
        "diff last a".into(),
    ];
    for line in &lines {
        let ran = run(line).prints("[REDACTED:known_secret]");
        assert!(!ran.stdout.contains(secret), "{line}: {ran:?}");
    }
    repo.write(".env", "SHOP_PASSWORD=another7value\n");
    for line in &lines {
        let ran = run(line).prints("[REDACTED:known_secret]");
        assert!(!ran.stdout.contains(secret), "{line}: {ran:?}");
    }
}

#[test]
fn a_model_that_hangs_times_out_and_the_other_candidate_stays_adoptable() {
    let model = ScriptedModel::start(json!({ "stuck": [{ "hold": "for ever" }] }));
    let (home, repo) = (
        TestHome::with_model(&model),
        TestRepo::with_files([("a.txt", "a\n")]),
    );

    let round = dshx(
        &home,
        repo.path(),
        &[&STUCK_ROUND[..], &["--timeout", "10s"]].concat(),
    )
    .exits(0)
    .json();

    assert_eq!(each(&round, "/outcome"), json!(["completed", "timed_out"]));
    dshx(&home, repo.path(), &["adopt", "last", "a"]).exits(0);
    assert_eq!(repo.read("a.txt"), "done\n");
}

#[test]
fn max_cost_stops_only_the_candidate_that_passes_it() {
    let model = ScriptedModel::start(json!({
        "thrifty": [{ "text": "Done." }],
        "spender": [{ "tool": "glob", "input": { "pattern": "*" }, "usage": { "output": 2_000_000 } }, { "hold": "for ever" }],
    }));
    let (home, repo) = (
        TestHome::with_model(&model),
        TestRepo::with_files([("a.txt", "a\n")]),
    );
    home.write("dshx/config.toml", "[prices]\n'scripted/thrifty' = { input = 0, output = 1 }\n'scripted/spender' = { input = 0, output = 1 }\n");

    let args = [
        "compare",
        "Go",
        "-a",
        "scripted/thrifty",
        "-a",
        "scripted/spender",
        "--max-cost",
        "1",
        "--json",
    ];
    let round = dshx(&home, repo.path(), &args).exits(0).json();

    assert_eq!(
        each(&round, "/failure/kind"),
        json!([null, "budget"]),
        "{round:#}"
    );
    assert_eq!(round["candidates"][1]["metrics"]["cost_usd"], 2.0);
}

fn signal(name: &str, target: String) {
    assert!(
        Command::new("kill")
            .args(["-s", name, "--", &target])
            .status()
            .unwrap()
            .success()
    );
}

/// The processes that run with this user's scratch DSH homes on their command line.
fn dsh_processes(home: &TestHome) -> usize {
    let listed = Command::new("ps")
        .args(["-A", "-ww", "-o", "args="])
        .output()
        .unwrap();
    String::from_utf8_lossy(&listed.stdout)
        .lines()
        .filter(|line| line.contains(home.dsh_home().to_str().unwrap()))
        .count()
}

#[test]
fn ctrl_c_ends_dsh_and_keeps_its_partial_work() {
    let (model, home, repo) = stuck_round(json!({ "hold": "for ever" }));
    let mut dshx_command = command(&home, repo.path(), &STUCK_ROUND);
    let child = dshx_command
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    model.wait_for(|request| request.replies() == 1);
    assert!(dsh_processes(&home) > 0);

    // A terminal signals its whole foreground group.
    signal("INT", format!("-{}", child.id()));
    let round = Ran::from(child.wait_with_output().unwrap()).json();

    assert_eq!(dsh_processes(&home), 0);
    assert_eq!(round["candidates"][1]["outcome"], "cancelled");
    dshx(&home, repo.path(), &["diff", "last", "b"])
        .exits(0)
        .prints("+so far");
    let session = round["candidates"][1]["session_ids"][0].as_str().unwrap();
    assert_eq!(
        dshx(&home, repo.path(), &["inspect", session, "--json"])
            .exits(0)
            .json()["outcome"],
        "aborted"
    );
}

#[test]
fn dsh_does_not_outlive_a_killed_dshx_and_the_next_start_tidies_up() {
    let (model, home, repo) = stuck_round(json!({ "hold": "for ever" }));
    let mut child = command(&home, repo.path(), &STUCK_ROUND)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    model.wait_for(|request| request.replies() == 1);
    let scratch_homes = || {
        let names = fs::read_dir(home.dsh_home())
            .unwrap()
            .map(|entry| entry.unwrap().file_name());
        names
            .filter(|name| name.to_string_lossy().starts_with("dshx-scratch-"))
            .count()
    };

    child.kill().unwrap();
    child.wait().unwrap();

    wait_until("DSH to end", || (dsh_processes(&home) == 0).then_some(()));
    assert_eq!(scratch_homes(), 1);
    dshx(
        &home,
        repo.path(),
        &["compare", "Go", "-a", "nope/m", "-a", "cmd:true"],
    )
    .exits(1)
    .notes("scripted");
    assert_eq!(scratch_homes(), 0);
}

#[test]
fn a_set_arm_with_a_setting_that_does_not_exist_is_refused() {
    let (home, repo) = (TestHome::new(), TestRepo::with_files([("a.txt", "a\n")]));
    let args = [
        "compare",
        "Go",
        "-a",
        "preset:standard",
        "-a",
        "set:advisor.mood=escalate",
    ];
    dshx(&home, repo.path(), &args)
        .exits(1)
        .notes("set:advisor.mood=escalate: ");
}
