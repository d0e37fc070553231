//! A report of two runs of 5,000 steps: writing it, and opening it in real Chromium.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use dsh_evidence::record::{Outcome, Round, Run, VERSION};
use dsh_evidence::{Span, SpanKind};
use dshx_testkit::{checkout, tools};
use serde::Deserialize;
use serde_json::json;

use crate::measure::{dshx, median, report, seconds};

const STEPS: u64 = 5_000;
/// Past this, browsers' own guidelines call a response to input poor.
const FROZEN_MS: f64 = 500.0;

#[derive(Deserialize)]
struct Visit {
    load_ms: f64,
    longest_task_ms: f64,
}

#[derive(Deserialize)]
struct Visits {
    report: Vec<Visit>,
    plain: Vec<Visit>,
}

pub fn run() -> Result<()> {
    let scratch = dshx_testkit::scratch();
    let folder = scratch.path();
    let small = write(folder, STEPS / 10)?;
    let large = write(folder, STEPS)?;
    let megabytes = fs::metadata(folder.join("report.html"))?.len() as f64 / 1e6;
    println!("2 runs of {STEPS} steps: {megabytes:.1} MB of HTML, written in {large:.2} s");
    report(
        "time to write, over that for a tenth",
        large / small,
        12.0,
        "x",
    );

    let mut node = Command::new("node");
    node.arg(checkout().join("benches/src/report/open.mjs"));
    node.arg(folder)
        .env("DSHX_NODE_MODULES", tools::node_modules());
    let output = node.output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let visits: Visits = serde_json::from_slice(&output.stdout)?;
    let [(load, task), (plain_load, plain_task)] = [visits.report, visits.plain].map(|visits| {
        let of = |figure: fn(&Visit) -> f64| median(visits.iter().map(figure).collect());
        (of(|visit| visit.load_ms), of(|visit| visit.longest_task_ms))
    });
    println!("the report loads in {load:.0} ms");
    println!("its text as one plain page: {plain_load:.0} ms, longest task {plain_task:.0} ms");
    report(
        "time to load, over the plain page",
        load / plain_load,
        1.0,
        "x",
    );
    report(
        "longest task while it loads and is used",
        task,
        FROZEN_MS,
        " ms",
    );
    Ok(())
}

/// Writes `report.html` and `plain.html`, and returns the seconds that the first took.
fn write(folder: &Path, steps: u64) -> Result<f64> {
    let mut round = Round::default();
    round.header.version = VERSION;
    round.candidates = ["a", "b"].map(|label| long_run(label, steps)).into();
    fs::write(folder.join("round.json"), serde_json::to_vec(&round)?)?;
    let spans = round.candidates.iter().flat_map(|run| &run.timeline);
    let text: String = spans
        .flat_map(|span| [&span.arguments, &span.result, "\n"])
        .collect();
    fs::write(
        folder.join("plain.html"),
        format!("<!doctype html><pre>{text}</pre>"),
    )?;

    let mut dshx = Command::new(dshx()?);
    dshx.current_dir(folder).env("DSH_HOME", folder);
    dshx.args(["report", "round.json", "-o", "report.html"]);
    Ok(median(
        (0..3).map(|_| seconds(&mut dshx)).collect::<Result<_>>()?,
    ))
}

/// Each step is a model request and a tool call with 1 kB of output.
fn long_run(label: &str, steps: u64) -> Run {
    let mut run = Run {
        label: label.to_owned(),
        outcome: Some(Outcome::Completed),
        ..Run::default()
    };
    for step in 0..steps {
        let (mut request, mut call) = (Span::default(), Span::default());
        request.start_ms = step * 1000;
        request.end_ms = Some(step * 1000 + 700);
        request.result = format!("Next I build part {step}.");
        call.start_ms = step * 1000 + 700;
        call.end_ms = Some(step * 1000 + 999);
        call.kind = SpanKind::Tool;
        call.name = "bash".to_owned();
        call.arguments = json!({ "command": format!("make part-{step}") }).to_string();
        let line =
            |file| format!("cc -O2 -c src/part-{step:04}/file-{file:02}.c -o out/{file:02}.o\n");
        call.result = (0..22).map(line).collect();
        run.timeline.extend([request, call]);
    }
    run
}
