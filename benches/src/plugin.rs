//! What the plugin costs a DSH that does not use it, how soon a tool call shows on its card, and
//! seeded kills in the chat. DSH and Chromium are real, and the model is scripted.

use anyhow::{Context, Result, ensure};
use dsh_evidence::{EventKind, Home, session};
use dshx_testkit::web::Web;
use dshx_testkit::web::kills::{self, Job, Victim};
use dshx_testkit::{ScriptedModel, TestHome, TestRepo, tools};
use serde_json::{Value, json};

use crate::measure::{dshx, median, memory_mb, report, seconds};

const STEPS: usize = 50;
/// One pair's ratio varies by more than the target allows, so it takes many.
const PAIRS: usize = 41;
/// Of that many sorted ratios, these two hold the true median with 97% confidence.
const MEDIAN_BOUNDS: [usize; 2] = [13, 27];
const CALLS: usize = 30;

pub fn kills() -> Result<()> {
    let jobs = [Job::Round, Job::Adoption, Job::Undo];
    let victims = [Victim::Sidecar, Victim::Sidecar, Victim::Dsh];
    let batch = victims.map(|victim| jobs.map(|job| (victim, job))).concat();
    let seeds = 0..4;
    for seed in seeds.clone() {
        kills::inject(&dshx()?, seed, &batch);
    }
    println!("kills survived: {}", batch.len() * seeds.count());
    Ok(())
}

fn shell(command: String, delay: f64) -> Value {
    json!({ "tool": "bash", "input": { "command": command, "description": "Work" }, "delay": delay })
}

fn ending(steps: impl Iterator<Item = Value>) -> Value {
    steps.chain([json!({ "text": "Done." })]).collect()
}

pub fn idle_overhead() -> Result<()> {
    let dshx = &dshx()?;
    let steps = (1..STEPS).map(|step| shell(format!("echo {step}"), 0.0));
    let model = ScriptedModel::start(json!({ "*": ending(steps) }));
    let repo = TestRepo::with_files([("a.txt", "one\n")]);
    let (without, with) = (TestHome::with_model(&model), TestHome::with_model(&model));
    let profile = ["--profile", "headless"];
    seconds(with.command(dshx).args(["plugin", "install"]).args(profile))?;
    let doctor = with
        .command(dshx)
        .args(["doctor", "--json"])
        .args(profile)
        .output()?;
    let doctor: Value = serde_json::from_slice(&doctor.stdout)?;
    ensure!(
        doctor["plugin"]["active"] == true,
        "the plugin does not load: {doctor}"
    );

    let turn = |home: &TestHome| {
        let before = model.requests().len();
        let mut dsh = home.command(tools::dsh());
        let elapsed = seconds(dsh.current_dir(repo.path()).args(profile).arg("Go"))?;
        ensure!(
            model.requests().len() >= before + STEPS,
            "the turn ended early"
        );
        Ok(elapsed)
    };
    // A home's first start also sets it up.
    turn(&without)?;
    turn(&with)?;
    let (mut plain, mut ratios) = (Vec::new(), Vec::new());
    for pair in 0..PAIRS {
        let (alone, loaded) = if pair % 2 == 0 {
            (turn(&without)?, turn(&with)?)
        } else {
            let loaded = turn(&with)?;
            (turn(&without)?, loaded)
        };
        plain.push(alone);
        ratios.push(loaded / alone);
    }
    println!(
        "{STEPS}-step turn without the plugin: {:.2} s",
        median(plain)
    );
    ratios.sort_by(f64::total_cmp);
    let [low, high] = MEDIAN_BOUNDS.map(|rank| ratios[rank]);
    println!("97% interval of the median ratio: {low:.3} to {high:.3}");
    report("with the idle plugin / without", median(ratios), 1.03, "×");
    Ok(())
}

pub fn in_the_browser() -> Result<()> {
    let dshx = &dshx()?;
    let marks =
        |name: &str| ending((0..CALLS).map(|call| shell(format!("echo mark-{name}-{call}."), 0.3)));
    let model = ScriptedModel::start(json!({ "m1": marks("m1"), "m2": marks("m2") }));
    let home = TestHome::with_model(&model);
    let repo = TestRepo::with_files([("a.txt", "one\n")]);
    seconds(home.command(dshx).args(["plugin", "install"]))?;
    let mut web = Web::start(dshx, &home, &repo);
    web.step("driver", "see", json!({ "text": "Comparison test" }));
    let sidecar = web.sidecar().context("no sidecar runs")?;
    let resident = || memory_mb(sidecar, "VmRSS").context("the sidecar has gone");
    report("idle sidecar, with a page open", resident()?, 20.0, " MB");

    let drawn = web.step("latency", "marksDrawn", json!({}));
    report("idle sidecar, after a round", resident()?, 20.0, " MB");
    let round = home
        .command(dshx)
        .args(["show", "last", "--json"])
        .output()?;
    let round: Value = serde_json::from_slice(&round.stdout)?;
    let mut calls = Vec::new();
    for run in round["candidates"].as_array().into_iter().flatten() {
        let id = run["session_ids"][0].as_str().context("no session")?;
        session::resolve(id, &Home::at(home.dsh_home()))?.events(|event| {
            if let EventKind::ToolCall(call) = event.kind {
                calls.push((event.time_ms, call.arguments));
            }
        })?;
    }
    ensure!(calls.len() == 2 * CALLS, "only {} tool calls", calls.len());
    let drawn = drawn.as_object().context("no marks")?;
    let delay = |(logged_ms, arguments): &(u64, String)| {
        let found = drawn.iter().find(|(mark, _)| arguments.contains(*mark));
        // A call that the next one overtook was never drawn.
        let drawn_ms = found.and_then(|(_, time)| time.as_f64());
        drawn_ms.map_or(f64::INFINITY, |time| time - *logged_ms as f64)
    };
    let mut delays: Vec<f64> = calls.iter().map(delay).collect();
    delays.sort_by(f64::total_cmp);
    let (p95, slowest) = (
        delays[delays.len() * 95 / 100 - 1],
        delays[delays.len() - 1],
    );
    println!(
        "tool call to card: median {:.0} ms, slowest {slowest:.0} ms",
        median(delays)
    );
    report("tool call to card, 95th percentile", p95, 100.0, " ms");
    Ok(())
}
