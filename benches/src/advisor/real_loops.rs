//! The stuck score on RepairAgent's runs, in which a weak model really goes in circles.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use dsh_advisor::Step;
use serde::Deserialize;

use super::alarm_steps;
use crate::measure::{CHECKOUTS, output};

/// A run in which the study's authors labelled this many repetitions counts as looping.
const MANY_REPETITIONS: usize = 5;
const LAPS: usize = 3;

#[derive(Deserialize)]
struct Run {
    task: String,
    resolved: bool,
    steps: Vec<Step>,
    /// `None` where the study has no labels.
    repetitions: Option<Vec<usize>>,
}

impl Run {
    fn is_labelled_looping(&self) -> bool {
        self.repetitions.as_ref().map_or(0, Vec::len) >= MANY_REPETITIONS
    }

    /// Whether one call, word for word, gets one result three times.
    fn repeats_a_call(&self) -> bool {
        let mut counts = HashMap::new();
        self.steps.iter().any(|step| {
            let key = (&step.tool, step.input.to_string(), &step.output);
            *counts.entry(key).and_modify(|n| *n += 1).or_insert(1) == LAPS
        })
    }
}

pub fn run() -> Result<()> {
    let Some(checkouts) = std::env::var_os(CHECKOUTS).map(PathBuf::from) else {
        println!("real loops skipped: set {CHECKOUTS}, as docs/benchmarks.md describes");
        return Ok(());
    };
    let mut script = Command::new("python3");
    script.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/advisor/repair_agent.py"));
    let rows = output(script.arg(checkouts.join("llm-agents-study")))?;
    let runs = serde_json::Deserializer::from_slice(&rows).into_iter();
    let runs: Vec<Run> = runs.collect::<Result<_, _>>()?;

    let alarms = |run: &Run| alarm_steps(&run.steps, Step::clone);
    let count = |name: &str, belongs: fn(&Run) -> bool| {
        let group: Vec<_> = runs.iter().filter(|run| belongs(run)).collect();
        let caught = group.iter().filter(|run| !alarms(run).is_empty()).count();
        println!(
            "RepairAgent, {name}: an alarm on {caught} of {}",
            group.len()
        );
    };
    count("labelled as repeating", Run::is_labelled_looping);
    count("a call three times over", Run::repeats_a_call);
    count("unsolved", |run| !run.resolved);
    count("solved", |run| run.resolved);

    // An alarm on a solved run is false only if the agent was not repeating itself then.
    for run in runs.iter().filter(|run| run.resolved) {
        let times_seen = |step: &usize| {
            let so_far = &run.steps[..*step];
            let same = so_far
                .iter()
                .filter(|it| it.output == so_far[step - 1].output);
            (*step, same.count())
        };
        let found: Vec<_> = alarms(run).iter().map(times_seen).collect();
        println!(
            "{}: alarms at (step, times that its result has come) {found:?}",
            run.task
        );
    }
    Ok(())
}
