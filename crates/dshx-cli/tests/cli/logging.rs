//! The log that `DSHX_LOG` turns on.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use dshx_testkit::{TestHome, TestRepo};
use serde_json::{Value, json};

use crate::support::{Ran, command, dshx};

/// Stands in every text that must stay out of the log.
const PRIVATE: &str = "only-for-my-eyes";

/// The lines of the log, which begin with their time, without the other lines of stderr.
fn log_of(ran: &Ran) -> String {
    let lines = ran.stderr.split_inclusive('\n');
    let is_logged = |line: &&str| {
        ["Z  INFO ", "Z DEBUG ", "Z TRACE "]
            .iter()
            .any(|it| line.contains(it))
    };
    lines.filter(is_logged).collect()
}

#[track_caller]
fn assert_log(ran: &Ran, expected: &[&str]) {
    let log = log_of(ran);
    for text in expected {
        assert!(log.contains(text), "no {text:?} in:\n{log}");
    }
    assert!(!log.contains(PRIVATE), "{log}");
}

#[test]
fn a_round_logs_its_phases_but_no_prompt_command_or_output() {
    let repo = TestRepo::with_files([("a.txt", "a\n")]);
    let mut home = TestHome::new();
    home.set("DSHX_LOG", "trace").set("MY_TOKEN", PRIVATE);
    let agent = "cmd:cat; echo \"$MY_TOKEN\" >&2; echo 42 > a.txt";
    let (other, check) = (
        format!("cmd:echo {PRIVATE}"),
        format!("grep 42 a.txt # {PRIVATE}"),
    );
    let args = [
        "compare", PRIVATE, "-a", agent, "-a", &other, "--check", &check, "--json",
    ];

    let ran = dshx(&home, repo.path(), &args).exits(0);

    assert_eq!(ran.json()["candidates"][0]["check"]["status"], "passed");
    assert_log(
        &ran,
        &[
            "probe_sandbox: close",
            "sandbox backend=",
            r#"run{label="a"}:prepare:git{command="#,
            r#"run{label="a"}:work:process{program="shell"}: exited status=0"#,
            r#"run{label="a"}:capture: close"#,
            r#"run{label="a"}:check: close"#,
        ],
    );
}

#[test]
fn the_sidecar_logs_its_calls_without_their_arguments() {
    let mut home = TestHome::new();
    home.set("DSHX_LOG", "INFO");
    let mut serve = command(&home, &home.path(), &["plugin", "serve"]);
    serve
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut sidecar = serve.spawn().unwrap();
    let call =
        json!({ "method": "panel.sessions", "params": { "text": PRIVATE, "subagents": false } });
    let request = json!({ "id": 1, "method": "call", "params": call });

    writeln!(sidecar.stdin.as_mut().unwrap(), "{request}").unwrap();

    let mut answers = BufReader::new(sidecar.stdout.take().unwrap()).lines();
    let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
    assert_eq!(answer["id"], 1);
    let ran = Ran::from(sidecar.wait_with_output().unwrap());
    assert_log(
        &ran,
        &[r#"from_dsh{method="call" call="panel.sessions"}: close"#],
    );
}

#[test]
fn nothing_is_logged_unasked_and_a_wrong_level_is_named() {
    let repo = TestRepo::with_files([("a.txt", "a\n")]);
    let mut home = TestHome::new();
    let undo = |home: &TestHome| dshx(home, repo.path(), &["undo"]).exits(1);
    assert!(undo(&home).stderr.starts_with("error: "));

    home.set("DSHX_LOG", "debug");
    assert_log(&undo(&home), &["git{command="]);

    home.set("DSHX_LOG", "1");
    assert_eq!(log_of(&undo(&home).notes("info, debug, trace or off")), "");
}
