use anyhow::Result;
use dsh_agent::{LabelledSpec, Route};
use dsh_compare::trial::Pace;
use dsh_compare::{Reopen, can_resume};
use dsh_evidence::record::{Kind, State};
use dsh_report::terminal::trial::resumption;

use super::revise;
use super::trial::{conclude, finish, unless_stopped};
use crate::context::{Context, cancel_on_signal};
use crate::exit::{Exit, usage};
use crate::{terminal, view};

/// Make the runs of a trial that are missing, or run again the candidates that could not work
#[derive(clap::Args)]
pub struct Args {
    /// The trial or round: an id, its start, or `last`
    id: String,
    /// Add this arm to the trial, and run it on every task; the runs that were made stay
    #[arg(short, long = "agent", value_name = "[LABEL=]SPEC")]
    agents: Vec<LabelledSpec>,
    /// Runs at work at once [default: as before]
    #[arg(short, long, value_name = "N")]
    jobs: Option<u32>,
    /// A new cap in US dollars on all its runs together, earlier ones included
    #[arg(long, value_name = "USD", allow_negative_numbers = true)]
    max_cost: Option<f64>,
    /// The route that the trial began on, if DSH's default has changed since
    #[arg(long, value_name = "PROVIDER/MODEL")]
    model: Option<Route>,
    /// Run agents, setup and checks with all your rights
    #[arg(long)]
    no_sandbox: bool,
    /// Go on though a check cannot run on its base, or the project and its dependencies are gone
    #[arg(long)]
    force: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    if context.archive().store().find(&args.id)?.kind() == Kind::Round {
        return resume_round(context, args).await;
    }
    let (entry, trial) = context.archive().trial(&args.id)?;
    if trial.valid && args.agents.is_empty() {
        terminal::note(format_args!(
            "Nothing to resume: trial {} has all its runs.",
            entry.id()
        ));
        return conclude(context, &entry, trial);
    }
    let pace = Pace {
        jobs: args.jobs,
        max_cost_usd: args.max_cost,
        no_sandbox: args.no_sandbox,
        force: args.force,
    };
    let model = context.archive().trial_model(entry.id())?.or(args.model);

    let cancel = cancel_on_signal()?;
    let engine = context.engine(&context.settings()?, model);
    let ready = unless_stopped(&cancel, engine.extend_trial(entry.id(), args.agents, pace)).await?;
    terminal::note(resumption(ready.trial()));
    finish(context, ready, cancel).await
}

async fn resume_round(context: &Context, args: Args) -> Result<Exit> {
    if !args.agents.is_empty() {
        return Err(usage(
            "-a adds an arm to a trial; in a round, `dshx revise -a SPEC` hands a candidate to another agent",
        ));
    }
    let archive = context.archive();
    let mut request = Reopen::new(archive.id_to_change(&args.id)?);
    let round = archive.round(&request.id)?;
    if !can_resume(&round) && !matches!(round.header.state, State::Running | State::Discarded) {
        terminal::note(format_args!(
            "Nothing to resume: every candidate of round {} had its chance.",
            request.id
        ));
        return revise::conclude(context, &round);
    }
    request.overrides.max_cost_usd = args.max_cost;
    request.overrides.sandbox.off = args.no_sandbox;
    request.overrides.force = args.force;
    request.cancel = cancel_on_signal()?;
    let interrupted = request.cancel.clone();
    let model = args.model.or(archive.round_model(&request.id)?);
    let live = context
        .engine(&context.settings()?, model)
        .resume(request)
        .await?;
    view::follow(live.watch(), &interrupted).await;
    revise::conclude(context, &live.finish().await?)
}
