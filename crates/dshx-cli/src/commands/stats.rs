use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use dsh_report::terminal::statistics::{self, Statistics};
use dsh_stats::table::{self, Pairs, ReadError};
use dsh_stats::{Gate, GateOutcome, NumberSummary, PassSummary, Summary, Unit};
use serde::Serialize;

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

/// Paired statistics for your own data
///
/// FILE has the columns `baseline` and `candidate`, and optionally `task`. Values are numbers,
/// or pass/fail (also true/false, yes/no, 1/0). With several tasks, the task is the unit.
#[derive(clap::Args)]
pub struct Args {
    /// A CSV file, or - for stdin
    file: PathBuf,
    /// The baseline's column
    #[arg(long, value_name = "COLUMN", default_value = "baseline")]
    baseline: String,
    /// The candidate's column
    #[arg(long, value_name = "COLUMN", default_value = "candidate")]
    candidate: String,
    /// The task's column [default: task, if there is one]
    #[arg(long, value_name = "COLUMN")]
    task: Option<String>,
    /// The decimal mark, for values such as 1,234 that can be read both ways
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// Read columns of only 0 and 1 as numbers, not as fail and pass
    #[arg(long)]
    numbers: bool,
    /// Exit with 3 if this holds, such as `worse` or `delta > 10%`; may be repeated
    #[arg(long, value_name = "CONDITION", value_parser = gate)]
    fail_if: Vec<Gate>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Decimal {
    #[value(alias = ".")]
    Point,
    #[value(alias = ",")]
    Comma,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Figures {
    Numbers(NumberSummary),
    PassFail(PassSummary),
}

#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    figures: Figures,
    incomplete_rows: usize,
    gates: Vec<GateOutcome>,
}

fn gate(text: &str) -> Result<Gate> {
    let gate: Gate = text.parse()?;
    anyhow::ensure!(
        gate.measure().is_empty(),
        "a file has one measure, so name none: `worse` or `delta > 10%`"
    );
    Ok(gate)
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let mut options = table::Options::default();
    options.baseline = args.baseline;
    options.candidate = args.candidate;
    options.task = args.task;
    options.numbers = args.numbers;
    options.decimal = args.decimal.map(|mark| match mark {
        Decimal::Point => '.',
        Decimal::Comma => ',',
    });
    let table = read(&args.file, &options)
        .with_context(|| format!("cannot read {}", args.file.display()))?;
    if let [first, ..] = table.incomplete_lines[..] {
        let count = table.incomplete_lines.len();
        terminal::warn(format_args!(
            "rows left out for a missing value: {count}, the first on line {first}"
        ));
    }
    let figures = match &table.pairs {
        Pairs::Numbers(pairs) => Figures::Numbers(NumberSummary::of(pairs)),
        Pairs::Passes(pairs) => Figures::PassFail(PassSummary::of(pairs)),
    };
    let mut statistics = Statistics::default();
    let (summary, reading) = match &figures {
        Figures::Numbers(numbers) => {
            statistics.numbers("value", numbers, statistics::plain);
            (Summary::Numbers(numbers), &numbers.reading)
        }
        Figures::PassFail(passes) => {
            statistics.passes("passes", passes);
            (Summary::Passes(passes), &passes.reading)
        }
    };
    let gates: Vec<_> = args
        .fail_if
        .iter()
        .map(|gate| gate.judge(Some(summary)))
        .collect();
    let mut lines = vec![statistics.text()];
    if reading.unit == Unit::Task {
        lines.push(format!(
            "Each of the {} tasks counts once, however often it ran.",
            reading.units
        ));
    }
    lines.extend(gates.iter().map(statistics::gate));
    let exit = if gates.iter().any(|gate| gate.failed) {
        Exit::NoWinner
    } else {
        Exit::Done
    };
    let output = Output {
        figures,
        incomplete_rows: table.incomplete_lines.len(),
        gates,
    };
    context.emit(&output, || lines.join("\n"))?;
    Ok(exit)
}

fn read(file: &Path, options: &table::Options) -> Result<table::Table> {
    let source: Box<dyn Read> = if file == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(file)?)
    };
    let mut bytes = Vec::new();
    source
        .take(table::MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    table::read(&bytes, options).map_err(|error| match error {
        ReadError::AmbiguousDecimal { .. } => anyhow!("{error}; say which with `--decimal point` or `--decimal comma`"),
        ReadError::NoHeader { .. } => {
            anyhow!("{error}; save it as CSV with that header, or name its columns with --baseline and --candidate")
        }
        error => error.into(),
    })
}
