//! What scoring costs in time and memory.

use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use dsh_advisor::{Scorer, Step};
use dsh_evidence::Event;
use serde_json::{Value, json};

use crate::measure::{dshx, median, peak_mb, report};

/// The recorded outputs are cut to 600 characters; live ones can be far longer.
const LONG_OUTPUT_BYTES: usize = 30_000;

pub fn run(steps: &[Step]) -> Result<()> {
    time("recorded steps", steps);
    let mut long = steps[..2000].to_vec();
    for step in &mut long {
        step.output = step
            .output
            .repeat(LONG_OUTPUT_BYTES / step.output.len().max(1));
    }
    time("outputs of 30 kB", &long);
    let (once, tenfold) = (memory(steps, 1)?, memory(steps, 10)?);
    println!(
        "replay of {} steps: {once:.1} MB; of ten times as many: {tenfold:.1} MB",
        steps.len()
    );
    report("memory at ten times the steps", tenfold / once, 1.2, "×");
    Ok(())
}

fn line(step: &Step) -> String {
    json!({ "tool": step.tool, "input": step.input, "output": step.output, "exit_code": step.exit_code }).to_string()
}

fn time(what: &str, steps: &[Step]) {
    let events: Vec<Event> = steps.iter().cloned().flat_map(Step::events).collect();
    let lines: Vec<String> = steps.iter().map(line).collect();
    let micros_per_event = |work: &dyn Fn()| {
        let once = |_| {
            let start = Instant::now();
            work();
            start.elapsed().as_secs_f64() * 1e6 / events.len() as f64
        };
        median((0..7).map(once).collect())
    };
    let scoring = micros_per_event(&|| {
        let mut scorer = Scorer::default();
        events
            .iter()
            .for_each(|event| _ = black_box(scorer.push(event)));
    });
    let parsing = micros_per_event(&|| {
        lines
            .iter()
            .for_each(|line| _ = black_box(serde_json::from_str::<Value>(line)))
    });
    report(&format!("{what}, time per event"), scoring, 50.0, " µs");
    println!(
        "{what}: {:.1}× the time that serde_json takes to parse them",
        scoring / parsing
    );
}

fn memory(steps: &[Step], copies: usize) -> Result<f64> {
    let file = tempfile::NamedTempFile::new()?;
    let mut writer = BufWriter::new(file.as_file());
    for step in steps.iter().cycle().take(steps.len() * copies) {
        writeln!(writer, "{}", line(step))?;
    }
    writer.flush()?;
    peak_mb(
        Command::new(dshx()?)
            .args(["advisor", "replay", "--steps"])
            .arg(file.path()),
    )
}
