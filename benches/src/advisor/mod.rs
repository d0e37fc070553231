//! The stuck score on recorded SWE-bench runs: false alarms, spliced and real loops, time and memory.

mod cost;
mod real_loops;
mod splice;

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use dsh_advisor::{Replay, Step, Weights};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::measure::report;
use splice::{LOOPS, Splicer};

/// Each kind of loop goes into each run at this many places.
const PLACES: usize = 3;

type Keep = fn(&Step) -> Step;

/// Many agents' logs have no exit codes or error flags, so the score is also measured without.
const FORMS: [(&str, Keep); 2] = [
    ("as recorded", Step::clone),
    ("text only", |step| {
        Step::new(&step.tool, step.input.clone(), &step.output)
    }),
];

#[derive(Deserialize)]
struct Run {
    task: String,
    source: String,
    resolved: bool,
    steps: Vec<Step>,
}

impl Run {
    /// Two fifths of the tasks, chosen before the score was written. Never tune on them.
    fn is_held_out(&self) -> bool {
        Sha256::digest(&self.task)[0] % 5 < 2
    }
}

pub fn run() -> Result<()> {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/trajectories/runs.jsonl.zst");
    let file = File::open(&path).with_context(|| format!("cannot open {}", path.display()))?;
    let runs = serde_json::Deserializer::from_slice(&zstd::decode_all(file)?)
        .into_iter()
        .collect::<Result<Vec<Run>, _>>()?;
    let (held_out, tuning): (Vec<&Run>, Vec<&Run>) = runs.iter().partition(|run| run.is_held_out());
    let step_limit = step_limit(&tuning);
    for (part, runs) in [("tuning", tuning), ("held out", held_out)] {
        alarm_rates(part, &runs, step_limit);
        for (form, keep) in FORMS {
            false_alarms(&format!("{part}, {form}"), &runs, keep);
            spliced_loops(&format!("{part}, {form}"), &runs, keep);
        }
    }
    real_loops::run()?;
    cost::run(
        &runs
            .into_iter()
            .flat_map(|run| run.steps)
            .collect::<Vec<_>>(),
    )
}

fn alarm_steps(steps: &[Step], keep: Keep) -> Vec<usize> {
    let mut replay = Replay::new(Weights::default());
    steps
        .iter()
        .map(keep)
        .flat_map(Step::events)
        .for_each(|event| replay.push(&event));
    replay
        .alarms
        .iter()
        .map(|alarm| alarm.step as usize)
        .collect()
}

/// The plain peer: an alarm after more steps than all but 5% of the solved tuning runs take.
fn step_limit(tuning: &[&Run]) -> usize {
    let mut lengths: Vec<_> = tuning
        .iter()
        .filter(|run| run.resolved)
        .map(|run| run.steps.len())
        .collect();
    lengths.sort_unstable();
    lengths[lengths.len() - 1 - lengths.len() / 20]
}

fn alarm_rates(part: &str, runs: &[&Run], step_limit: usize) {
    let has_alarm = |run: &Run| !alarm_steps(&run.steps, Step::clone).is_empty();
    for source in runs.iter().map(|run| &run.source).collect::<BTreeSet<_>>() {
        for (resolved, outcome) in [(true, "solved"), (false, "unsolved")] {
            let runs = || {
                runs.iter()
                    .filter(|run| &run.source == source && run.resolved == resolved)
            };
            let scored = runs().filter(|run| has_alarm(run)).count();
            let long = runs().filter(|run| run.steps.len() > step_limit).count();
            println!(
                "{part}, {source}, {} {outcome}: score alarms on {scored}, over {step_limit} steps on {long}",
                runs().count()
            );
        }
    }
}

fn false_alarms(part: &str, runs: &[&Run], keep: Keep) {
    let solved = || runs.iter().filter(|run| run.resolved);
    let alarmed = solved()
        .filter(|run| !alarm_steps(&run.steps, keep).is_empty())
        .count();
    report(
        &format!("{part}, solved runs with an alarm"),
        percent(alarmed, solved().count()),
        3.0,
        "%",
    );
}

/// A loop is caught if an alarm comes within its three laps.
fn spliced_loops(part: &str, runs: &[&Run], keep: Keep) {
    let mut splicer = Splicer::new(runs);
    let mut all_missed = 0;
    for (name, lap) in LOOPS {
        let mut missed = 0;
        for run in runs.iter().flat_map(|run| [run; PLACES]) {
            let (steps, start) = splicer.splice(run, lap);
            missed += usize::from(!alarm_steps(&steps, keep).iter().any(|step| *step > start));
        }
        let total = runs.len() * PLACES;
        println!("{part}, {name}: caught {} of {total}", total - missed);
        all_missed += missed;
    }
    report(
        &format!("{part}, spliced loops missed"),
        percent(all_missed, runs.len() * PLACES * LOOPS.len()),
        5.0,
        "%",
    );
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}
