//! What a consultation adds to the bare Claude Code call, what a panel adds to its slowest member,
//! and how soon a dead key or port is reported. The model is scripted.

use std::fs;
use std::net::TcpListener;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use dsh_consult::answer::OutputKind;
use dshx_testkit::{DUMMY_KEY, ScriptedModel, TestHome, TestRepo, tools};
use serde_json::{Value, json};

use crate::measure::{dshx, median, report, seconds};

const PAIRS: usize = 21;
const FILES: usize = 200;
const ROLES: [&str; 4] = ["reviewer", "second", "third", "fourth"];

fn script(delay: f64) -> Value {
    let answer = json!({ "verdict": "pass", "summary": "Fine.", "findings": [], "checked_scope": [], "unknowns": [] });
    json!({ "*": [{ "tool": "StructuredOutput", "input": answer, "delay": delay }] })
}

pub fn run() -> Result<()> {
    let model = ScriptedModel::start(script(0.0));
    let mut home = TestHome::with_model(&model);
    let repo =
        TestRepo::with_files((0..FILES).map(|n| (format!("src/{n}.txt"), "a line\n".repeat(100))));
    repo.write("src/0.txt", "changed\n");
    repo.write("new.txt", "new\n");
    let roles: String = ROLES
        .iter()
        .map(|role| format!("[consult.roles.{role}]\noutput = 'reviewer'\n"))
        .collect();
    home.write("dshx/config.toml", roles);
    let program = dshx()?;
    let consult = |home: &TestHome, roles: &str| {
        let mut command = home.command(&program);
        command
            .current_dir(repo.path())
            .args(["consult", roles, "Ready?"]);
        command
    };

    // The first call also reads the program's help, once for each installed build.
    let first = seconds(&mut consult(&home, "reviewer"))?;
    let (mut bare, mut added) = (Vec::new(), Vec::new());
    for _ in 0..PAIRS {
        let alone = seconds(&mut bare_call(&home, &repo))?;
        added.push(seconds(&mut consult(&home, "reviewer"))? - alone);
        bare.push(alone);
    }
    let (bare, added) = (median(bare) * 1e3, median(added) * 1e3);
    println!(
        "bare call: {bare:.0} ms; first consultation after an install: {:.0} ms",
        first * 1e3
    );
    report(
        "a review adds",
        added,
        (bare * 0.1).max(50.0).round(),
        " ms",
    );

    model.set_script(script(5.0));
    let alone = ROLES
        .iter()
        .map(|role| seconds(&mut consult(&home, role)))
        .collect::<Result<Vec<_>>>()?;
    let panel = seconds(&mut consult(&home, &ROLES.join(",")))?;
    report(
        "panel of four / slowest member alone",
        panel / alone.into_iter().fold(0.0, f64::max),
        1.3,
        "×",
    );

    model.set_script(json!({ "*": [{ "status": 401, "error": "invalid key" }] }));
    let closed = format!("http://{}", TcpListener::bind("127.0.0.1:0")?.local_addr()?);
    for (fault, url) in [("bad key", model.url()), ("refused connection", &closed)] {
        point_at(&mut home, url)?;
        for agent in ["claude", "codex"] {
            let start = Instant::now();
            let output = consult(&home, "advisor").args(["-a", agent]).output()?;
            ensure!(
                output.status.code() == Some(1),
                "{agent} did not fail on a {fault}"
            );
            report(
                &format!("{agent}, {fault}"),
                start.elapsed().as_secs_f64(),
                15.0,
                " s",
            );
        }
    }
    Ok(())
}

/// The same confined call, with a one-line prompt and no diff.
fn bare_call(home: &TestHome, repo: &TestRepo) -> Command {
    let mut command = home.command(tools::claude());
    let flags = "--print Ready? --output-format stream-json --verbose --safe-mode --restricted --strict-mcp-config \
                 --no-session-persistence --tools Read,Grep,Glob --permission-mode dontAsk --json-schema";
    command
        .current_dir(repo.path())
        .args(flags.split_whitespace())
        .arg(OutputKind::Reviewer.schema().to_string());
    command
}

fn point_at(home: &mut TestHome, url: &str) -> Result<()> {
    home.set("ANTHROPIC_BASE_URL", url)
        .set("GATEWAY_KEY", DUMMY_KEY);
    let folder = home.path().join(".codex");
    fs::create_dir_all(&folder)?;
    let config = format!(
        "model_provider = 'g'\nanalytics.enabled = false\nfeedback.enabled = false\n\
         model_providers.g = {{ name = 'g', base_url = '{url}/v1', env_key = 'GATEWAY_KEY', wire_api = 'responses' }}\n"
    );
    Ok(fs::write(folder.join("config.toml"), config)?)
}
