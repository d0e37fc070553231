//! `acp:` agents in rounds and trials. dsh-agent's `acp_agent.py` plays them: it runs the prompt as Python.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use dshx_testkit::{TestHome, TestRepo, checkout};
use serde_json::{Value, json};

use crate::support::dshx;

/// A user whose `qwen` is that agent, with a login.
fn user() -> (TestHome, TestRepo) {
    let (mut home, repo) = (TestHome::new(), TestRepo::with_files([("a.txt", "one\n")]));
    let script = fs::read_to_string(checkout().join("crates/dsh-agent/tests/agent/acp_agent.py"));
    let script = format!("#!/usr/bin/env python3\n{}", script.unwrap());
    for (path, content) in [
        ("bin/qwen", &*script),
        ("bin/fake", &script),
        (".qwen/.env", ""),
        (".aws/key", ""),
        ("out/a", ""),
    ] {
        let path = home.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!(
        "{}/bin:{}",
        home.path().display(),
        dshx_testkit::tools::path().display()
    );
    home.set("PATH", path);
    (home, repo)
}

fn replies(runs: &Value) -> Vec<&str> {
    let runs = runs.as_array().unwrap().iter();
    runs.map(|run| run["reply"].as_str().unwrap()).collect()
}

#[test]
fn a_named_agent_gets_its_model_variables_and_paths_and_its_rival_does_not() {
    let (home, repo) = user();
    let settings = "[agents.mine]\nagent = 'acp:fake'\nmodel = 'lab/large'\nenv = { TONE = 'dry' }\n\
                    allow_read = ['~/.aws']\nallow_write = ['~/out']";
    home.write("dshx/config.toml", settings);
    let prompt = "say(' '.join([state['model'], os.getenv('TONE', '-'), can_read('~/.aws/key'), can_write('~/out/a')]))";
    let args = [
        "compare",
        prompt,
        "-a",
        "mine",
        "-a",
        "qwen",
        "-a",
        "cmd:true",
        "--network",
        "off",
        "--json",
    ];

    let round = dshx(&home, repo.path(), &args).exits(0).json();

    assert_eq!(
        replies(&round["candidates"]),
        ["lab/large dry yes yes", "lab/small - no no", ""]
    );
    let of = |index: usize, field: &str| round["candidates"][index].pointer(field).unwrap().clone();
    assert_eq!(
        [0, 2].map(|run| of(run, "/confinement/network")),
        [true, false]
    );
    assert_eq!(
        [0, 1].map(|run| of(run, "/identity/backend")),
        ["acp", "qwen"]
    );
    assert_eq!(
        [of(1, "/metrics/cost_usd"), of(1, "/metrics/tokens/input")],
        [json!(null), json!(null)]
    );
}

#[test]
fn a_command_from_a_suite_gets_no_login_by_looking_like_an_agent() {
    let (home, repo) = user();
    let suite = "[agents.theirs]\nagent = 'acp:true && qwen'\n\
                 [[tasks]]\nname = 'look'\ncheck = 'true'\nprompt = \"say(can_read('~/.qwen/.env'))\"";
    fs::write(repo.beside("suite.toml"), suite).unwrap();
    let suite = repo.beside("suite.toml").display().to_string();
    let args = [
        "trial",
        "--suite",
        &suite,
        "-a",
        "theirs",
        "-a",
        "qwen",
        "--repeats",
        "1",
        "--force",
        "--json",
    ];

    let trial = dshx(&home, repo.path(), &args).exits(0).json();

    let reply_of = |arm: &str| {
        let mut runs = trial["runs"].as_array().unwrap().iter();
        runs.find(|run| run["agent"] == arm).unwrap()["reply"].clone()
    };
    assert_eq!([reply_of("theirs"), reply_of("qwen")], ["no", "yes"]);
}
