use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use dsh_agent::{CancellationToken, LabelledSpec, Route};
use dsh_compare::Project;
use dsh_compare::trial::{ReadyTrial, Suite, TaskRequest, TrialRequest};
use dsh_evidence::record::Trial;
use dsh_evidence::record::trial::Shard;
use dsh_evidence::store::Entry;
use dsh_report::terminal::trial::{announcement, result};
use dsh_stats::Gate;

use crate::context::{Context, cancel_on_signal, current_folder, text_or_stdin};
use crate::exit::Exit;
use crate::procedure_flags::ProcedureFlags;
use crate::{terminal, view};

pub(super) const GATE_HELP: &str = "A CONDITION is one of:
  MEASURE worse               the data show that the candidate is worse
  MEASURE not-better          the data do not show that it is better
  MEASURE[.FIGURE] OP N[%]    such as `tokens > 10%` or `check.low < -5%`
MEASURE: check, time, tokens, cost. FIGURE: delta (default), median, low, high, p, baseline, candidate.";

/// Run 2 to 16 agents on the same tasks, to learn which passes most often and at what price
#[derive(clap::Args)]
#[command(after_help = format!("{}\n\n{GATE_HELP}", view::SPEC_HELP))]
#[command(mut_arg("max_cost", |flag| flag.help("Stop the trial once all its runs together have cost this many US dollars")))]
#[command(group = clap::ArgGroup::new("count").args(["repeats", "pairs"]))]
pub struct Args {
    /// What the agents should do; - reads it from stdin
    #[arg(required_unless_present = "suite", conflicts_with = "suite")]
    prompt: Option<String>,
    /// A TOML file of [[tasks]], each with a prompt and optionally base, setup, check and protect
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// An arm; give 2 to 16. Gates hold the others against the first
    #[arg(short, long = "agent", value_name = "[LABEL=]SPEC")]
    agents: Vec<LabelledSpec>,
    /// Runs of each arm on each task [default: 1]
    #[arg(long, value_name = "N")]
    repeats: Option<u32>,
    /// Run each arm both with and without these files, such as AGENTS.md; one arm is then enough
    #[arg(long, value_name = "GLOB", conflicts_with = "candidate")]
    without: Vec<String>,
    /// Stop an arm once it is beaten, and the trial once no verdict can change
    #[arg(long)]
    stop_early: bool,
    /// Print the runs, time and money that it would take, going by earlier runs, and run nothing
    #[arg(long)]
    estimate: bool,
    /// The first arm: what you use today
    #[arg(long, value_name = "[LABEL=]SPEC")]
    baseline: Option<LabelledSpec>,
    /// The second arm: what you want to try
    #[arg(
        long,
        value_name = "[LABEL=]SPEC",
        requires = "baseline",
        requires = "count"
    )]
    candidate: Option<LabelledSpec>,
    /// As --repeats; an even number lets each of two arms go first equally often
    #[arg(long, value_name = "N")]
    pairs: Option<u32>,
    #[command(flatten)]
    procedure: ProcedureFlags,
    /// The route for preset:, plugin:, patch: and set: arms [default: DSH's]
    #[arg(long, value_name = "PROVIDER/MODEL")]
    model: Option<Route>,
    /// Start from this commit [default: the working files, uncommitted work included]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Runs at work at once; above 1 they blur each other's times [default: 1]
    #[arg(short, long, value_name = "N")]
    jobs: Option<u32>,
    /// Run only part K of N, for `dshx merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Exit with 3 if this holds; may be repeated
    #[arg(long, value_name = "CONDITION")]
    fail_if: Vec<Gate>,
    /// Keep the worktrees until `dshx clean`
    #[arg(long)]
    keep: bool,
    /// As `compare` takes it; a trial includes uncommitted work anyway
    #[arg(long, hide = true, conflicts_with = "base")]
    dirty: bool,
    /// As `compare` takes it; a trial never makes a repository
    #[arg(long, hide = true)]
    no_init: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    let settings = context.settings()?;
    let folder = current_folder()?;
    let (project, flags) = (Project::load(&folder)?, args.procedure.overrides());
    let suite = args.suite.as_deref().map(Suite::load).transpose()?;
    let tasks = match &suite {
        Some(suite) => suite.tasks(&settings.compare, &project, &flags, args.base.as_deref())?,
        None => {
            let prompt = text_or_stdin(args.prompt.unwrap_or_default())?;
            let mut task = TaskRequest::new(prompt, settings.compare.procedure(&project, &flags)?);
            task.base = args.base;
            vec![task]
        }
    };
    let arms = args
        .baseline
        .into_iter()
        .chain(args.candidate)
        .chain(args.agents);
    let repeats = args.repeats.or(args.pairs).unwrap_or(1);
    let mut request = TrialRequest::new(folder, tasks, arms.collect(), repeats);
    request.without = args.without;
    request.stop_early = args.stop_early;
    request.suite_agents = suite.as_ref().map(Suite::agents).unwrap_or_default();
    request.title = suite.as_ref().and_then(Suite::name).map(str::to_owned);
    request.is_suite = suite.is_some();
    request.model = args.model.clone();
    request.shard = args.shard;
    request.fail_if = args.fail_if;
    request.keep_trees = args.keep;
    request.pace.jobs = args.jobs;
    request.pace.max_cost_usd = flags.max_cost_usd;

    let engine = context.engine(&settings, args.model);
    if args.estimate {
        let estimate = engine.estimate_trial(&request)?;
        context.emit(&estimate, || {
            view::estimate::page(&estimate, args.stop_early)
        })?;
        return Ok(Exit::Done);
    }
    let cancel = cancel_on_signal()?;
    let ready = unless_stopped(&cancel, engine.plan_trial(request)).await?;
    terminal::note(announcement(ready.trial()));
    finish(context, ready, cancel).await
}

/// Preparing the arms can take long, as when a plugin is installed.
pub(super) async fn unless_stopped(
    cancel: &CancellationToken,
    preparation: impl Future<Output = Result<ReadyTrial, dsh_compare::Error>>,
) -> Result<ReadyTrial> {
    let ready = cancel.run_until_cancelled(preparation).await;
    Ok(ready.context("stopped before the first run")??)
}

/// Runs a trial under a live view, and prints its result.
pub(super) async fn finish(
    context: &Context,
    ready: ReadyTrial,
    cancel: CancellationToken,
) -> Result<Exit> {
    ready.trial().warnings.iter().for_each(terminal::warn);
    ready.trial().notices.iter().for_each(terminal::warn);
    let screen = Arc::new(view::trial::Screen::new(
        ready.trial(),
        ready.to_run().len(),
    ));
    let listener = screen.clone();
    let trial = ready
        .run(cancel, move |progress| listener.show(progress))
        .await;
    screen.clear();
    let trial = trial?;
    conclude(
        context,
        &context.archive().store().find(&trial.header.id)?,
        trial,
    )
}

/// Prints a trial whose runs are abridged, and gives the exit code that it earns.
pub(super) fn conclude(context: &Context, entry: &Entry, trial: Trial) -> Result<Exit> {
    let exit = if trial.succeeded() {
        Exit::Done
    } else {
        Exit::NoWinner
    };
    print(context, entry, trial).map(|()| exit)
}

/// Its JSON has all the evidence, which is read from `entry` one pair at a time.
pub(super) fn print(context: &Context, entry: &Entry, trial: Trial) -> Result<()> {
    if !context.json {
        return Ok(terminal::print(result(&trial))?);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let written = trial.write_json(entry, &mut out).map_err(io::Error::from);
    match written
        .and_then(|()| writeln!(out))
        .and_then(|()| out.flush())
    {
        // A reader that has left must not turn a failed gate into a success.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
