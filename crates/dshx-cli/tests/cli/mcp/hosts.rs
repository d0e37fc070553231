//! The real Claude Code and Codex as hosts, with real DSH as the expert. Only the model is scripted.

use std::fs;
use std::process::Stdio;

use dshx_testkit::{DUMMY_KEY, ScriptedModel, TestHome, TestRepo};
use serde_json::{Value, json};

use super::User;
use crate::consult::{point_codex_at, review, written};
use crate::support::Ran;

/// The expert's key is only in the environment, so it answers only if the host passes that on.
fn user_with(model: &ScriptedModel) -> User {
    let user = User {
        home: TestHome::with_model(model),
        repo: TestRepo::with_files([("a.txt", "one\n")]),
    };
    user.repo.write("a.txt", "two\n");
    let settings = "[consult]\nagent = 'deepseek-official/deepseek-flash'\n[compare]\ncheck = 'test -f done'\n\
                    [mcp]\nwait = '5m'\ncandidates = ['good=cmd:echo made-by-good > done', 'cmd:true']";
    user.home.write("dshx/config.toml", settings);
    user
}

/// A host's model that uses the tools in turn; `step` writes a call as that host wants it.
fn script(host: &str, step: fn(&str, Value) -> Value) -> ScriptedModel {
    ScriptedModel::start(json!({
        host: [
            step("consult_expert", json!({ "role": "reviewer", "question": "Ready?" })),
            step("compare_start", json!({ "prompt": "Do it" })),
            step("wait", json!({ "id": "last" })),
            step("compare_diff", json!({ "id": "last", "label": "good" })),
            { "text": "All done." },
        ],
        "deepseek-flash": [written(&review("revise", &["a.txt:1"]))],
    }))
}

fn assert_all_tools_answered(model: &ScriptedModel, host: &str) {
    let told = model.requests_for(host).pop().unwrap().body.to_string();
    for text in ["Every sum is wrong.", "dshx adopt", "+made-by-good"] {
        assert!(
            told.contains(text),
            "no {text:?} in {}",
            &told[told.len().saturating_sub(6_000)..]
        );
    }
    assert!(!told.contains(DUMMY_KEY));
}

fn run(user: &User, program: &str, args: &[&str]) -> Ran {
    let mut host = user.home.command(program);
    host.args(args)
        .current_dir(user.repo.path())
        .stdin(Stdio::null());
    Ran::from(host.output().unwrap()).exits(0)
}

#[test]
fn claude_code_consults_and_compares() {
    let model = script(
        "c1",
        |tool, input| json!({ "tool": format!("mcp__dshx__{tool}"), "input": input }),
    );
    let user = user_with(&model);
    let file = user.home.path().join(".claude.json");
    let theirs = json!({ "other": { "type": "stdio", "command": "true", "args": [] } });
    fs::write(&file, json!({ "mcpServers": theirs }).to_string()).unwrap();

    user.run(&["mcp", "install", "claude"])
        .exits(0)
        .prints("Registered");
    user.run(&["mcp", "install", "claude"])
        .exits(0)
        .prints("already");
    run(
        &user,
        "claude",
        &["-p", "Go", "--model", "c1", "--allowedTools", "mcp__dshx"],
    )
    .prints("All done.");

    assert_all_tools_answered(&model, "c1");
    user.await_no_process();
    user.run(&["mcp", "remove", "claude"])
        .exits(0)
        .prints("Removed");
    let settings: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    assert_eq!(settings["mcpServers"], theirs);
}

#[test]
fn codex_consults_and_compares() {
    // Its usual model calls tools from JavaScript.
    const HOST: &str = "gpt-6.3-astra";
    let model = script(
        HOST,
        |tool, input| json!({ "tool": "exec", "input": format!("// @exec: {{\"yield_time_ms\": 300000}}\ntext(await tools.mcp__dshx__{tool}({input}))") }),
    );
    let user = user_with(&model);
    point_codex_at(
        &user.home,
        model.url(),
        "# mine\n[features]\nplugins = false\napps = false\n",
    );
    let file = user.home.path().join(".codex/config.toml");
    let before = fs::read_to_string(&file).unwrap();

    user.run(&["mcp", "install", "codex"]).exits(0);
    let installed = fs::read_to_string(&file).unwrap();
    user.run(&["mcp", "remove", "codex"]).exits(0);
    assert_eq!(fs::read_to_string(&file).unwrap(), before);
    fs::write(&file, installed).unwrap();
    run(&user, "codex", &["exec", "-m", HOST, "Go"]).prints("All done.");

    assert_all_tools_answered(&model, HOST);
    user.await_no_process();
}
