//! `dshx advisor replay`.

use std::fmt::Write as _;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use dsh_advisor::{Language, Reason, Replay};
use serde::Serialize;

use crate::context::Context;
use crate::exit::Exit;

/// See what the escalation advisor would do
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show where the stuck score would have raised an alarm, and why. No model is called
    Replay {
        /// Read steps of any agent, one JSON object a line with "tool", "input" and "output"; `-` is stdin
        #[arg(long, value_name = "FILE.jsonl")]
        steps: PathBuf,
    },
}

#[derive(Serialize)]
struct Report<'a> {
    steps: u32,
    threshold: u32,
    peak: u32,
    alarms: Vec<Alarm<'a>>,
}

#[derive(Serialize)]
struct Alarm<'a> {
    step: u32,
    score: u32,
    reasons: Vec<String>,
    signals: &'a [Reason],
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let Command::Replay { steps } = args.command;
    let weights = context.settings()?.advisor.score;
    let threshold = weights.threshold.get();
    let mut replay = Replay::new(weights);
    read_steps(&mut replay, &steps).with_context(|| format!("cannot read {}", steps.display()))?;
    let alarms = replay.alarms.iter().map(|alarm| Alarm {
        step: alarm.step,
        score: alarm.score,
        reasons: alarm
            .reasons
            .iter()
            .map(|reason| reason.text(Language::English))
            .collect(),
        signals: &alarm.reasons,
    });
    let report = Report {
        steps: replay.steps(),
        threshold,
        peak: replay.peak,
        alarms: alarms.collect(),
    };
    context.emit(&report, || describe(&report))?;
    Ok(Exit::Done)
}

fn read_steps(replay: &mut Replay, path: &Path) -> Result<()> {
    if path == Path::new("-") {
        return Ok(replay.read_steps(std::io::stdin().lock())?);
    }
    Ok(replay.read_steps(BufReader::new(File::open(path)?))?)
}

fn describe(report: &Report<'_>) -> String {
    let mut text = String::new();
    for alarm in &report.alarms {
        let _ = writeln!(text, "step {}: alarm, score {}", alarm.step, alarm.score);
        text.extend(alarm.reasons.iter().map(|reason| format!("  {reason}\n")));
    }
    let Report {
        steps,
        threshold,
        peak,
        ..
    } = report;
    let alarms = match report.alarms.len() {
        0 => "No alarm".to_owned(),
        1 => "1 alarm".to_owned(),
        count => format!("{count} alarms"),
    };
    let calls = if *steps == 1 { "call" } else { "calls" };
    text + &format!(
        "{alarms} in {steps} tool {calls}. The highest score was {peak}; an alarm comes at {threshold}."
    )
}
