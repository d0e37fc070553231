use std::fmt::Write as _;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use dsh_advisor::{Language, Reason, Replay, Weights};
use dsh_evidence::redact::Redactor;
use dsh_evidence::session::{self, Log};
use serde::Serialize;

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

/// See where the escalation advisor would have been called
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show where the stuck score would have raised an alarm, and why. No model is called
    Replay(Source),
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Source {
    /// An id or its start, a log, its folder, or an export zip
    session: Option<String>,
    /// Any agent's steps, one JSON object a line with "tool", "input" and "output"; `-` is stdin
    #[arg(long, value_name = "FILE.jsonl")]
    steps: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    session: Option<String>,
    steps: u32,
    threshold: u32,
    peak: u32,
    alarms: Vec<Alarm>,
    subagents: Vec<Report>,
}

#[derive(Serialize)]
struct Alarm {
    step: u32,
    score: u32,
    reasons: Vec<String>,
    /// The same reasons as data.
    signals: Vec<Reason>,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let Command::Replay(source) = args.command;
    let weights = context.settings()?.advisor.score;
    let redactor = context.app().redactor_for_sharing();
    let report = match source.steps {
        Some(path) => replay_steps(&path, &weights, &redactor)
            .with_context(|| format!("cannot read {}", path.display()))?,
        None => {
            let log = session::resolve(&source.session.unwrap_or_default(), &context.home)?;
            let subagents = log
                .subagents()
                .iter()
                .map(|log| replay_log(log, &weights, &redactor))
                .collect::<Result<_>>()?;
            Report {
                subagents,
                ..replay_log(&log, &weights, &redactor)?
            }
        }
    };
    context.emit(&report, || describe(&report))?;
    Ok(Exit::Done)
}

fn replay_steps(path: &Path, weights: &Weights, redactor: &Redactor) -> Result<Report> {
    let mut replay = Replay::new(weights.clone());
    if path == Path::new("-") {
        replay.read_steps(std::io::stdin().lock())?;
    } else {
        replay.read_steps(BufReader::new(File::open(path)?))?;
    }
    Ok(report(None, &replay, weights, redactor))
}

fn replay_log(log: &Log, weights: &Weights, redactor: &Redactor) -> Result<Report> {
    let mut replay = Replay::new(weights.clone());
    log.events(|event| replay.push(&event))?
        .iter()
        .for_each(terminal::warn);
    Ok(report(
        Some(log.header().id.clone()),
        &replay,
        weights,
        redactor,
    ))
}

fn report(
    session: Option<String>,
    replay: &Replay,
    weights: &Weights,
    redactor: &Redactor,
) -> Report {
    let alarms = replay.alarms.iter().map(|alarm| {
        let signals: Vec<_> = alarm
            .reasons
            .iter()
            .map(|reason| reason.masked(redactor))
            .collect();
        let reasons = signals
            .iter()
            .map(|reason| reason.text(Language::English))
            .collect();
        Alarm {
            step: alarm.step,
            score: alarm.score,
            reasons,
            signals,
        }
    });
    Report {
        session,
        steps: replay.steps(),
        threshold: weights.threshold.get(),
        peak: replay.peak,
        alarms: alarms.collect(),
        subagents: Vec::new(),
    }
}

fn describe(report: &Report) -> String {
    let mut text = String::new();
    for alarm in &report.alarms {
        let _ = writeln!(text, "Step {}: alarm, score {}", alarm.step, alarm.score);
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
    let _ = writeln!(
        text,
        "{alarms} in {steps} tool {calls}. The highest score was {peak}; an alarm comes at {threshold}."
    );
    for subagent in &report.subagents {
        let id = subagent.session.as_deref().unwrap_or_default();
        let _ = write!(text, "\nSubagent {id}\n{}", describe(subagent));
    }
    text
}
