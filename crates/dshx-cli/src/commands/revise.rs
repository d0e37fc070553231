use anyhow::Result;
use dsh_agent::{Route, Spec};
use dsh_compare::{FollowUp, Reopen, has_winner};
use dsh_evidence::record::{Outcome, Round, Run};
use dsh_evidence::settings::TimeLimit;

use crate::context::{Context, cancel_on_signal, text_or_stdin};
use crate::exit::Exit;
use crate::procedure_flags::SandboxFlags;
use crate::view;

/// Send a follow-up to candidates of a round, each in its own session and from its own work
#[derive(clap::Args)]
#[command(after_help = view::SPEC_HELP)]
pub struct Args {
    /// The round: an id, its start, or `last`
    id: String,
    /// The candidates; a@1 goes on from the work of a's first turn
    #[arg(value_name = "LABEL[,LABEL…]")]
    labels: String,
    /// What they should do now; - reads it from stdin
    prompt: String,
    /// Hand the work to this agent, which is told the story so far
    #[arg(short, long, value_name = "SPEC")]
    agent: Option<Spec>,
    /// The route for preset:, plugin:, patch: and set: agents [default: the round's]
    #[arg(long, value_name = "PROVIDER/MODEL")]
    model: Option<Route>,
    /// Time for each agent's turn [default: as before]
    #[arg(long, value_name = "TIME")]
    timeout: Option<TimeLimit>,
    /// A new cap in US dollars on all of a candidate's turns together
    #[arg(long, value_name = "USD", allow_negative_numbers = true)]
    max_cost: Option<f64>,
    #[command(flatten)]
    sandbox: SandboxFlags,
    /// Go on though the check cannot run on the base
    #[arg(long)]
    force: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    let archive = context.archive();
    let mut request = Reopen::new(archive.id_to_change(&args.id)?);
    request.overrides.timeout = args.timeout;
    request.overrides.max_cost_usd = args.max_cost;
    request.overrides.sandbox = args.sandbox.choice();
    request.overrides.force = args.force;
    let labels = args
        .labels
        .split(',')
        .filter(|label| !label.trim().is_empty());
    let mut follow_up = FollowUp::new(
        labels.map(Into::into).collect(),
        text_or_stdin(args.prompt)?,
    );
    follow_up.agent = args.agent;
    let model = args.model.or(archive.round_model(&request.id)?);

    request.cancel = cancel_on_signal()?;
    let interrupted = request.cancel.clone();
    let engine = context.engine(&context.settings()?, model);
    let labels = follow_up.labels.clone();
    let live = engine.revise(request, follow_up).await?;
    view::follow(live.watch(), &interrupted).await;
    let round = live.finish().await?;

    let was_revised = |run: &&Run| {
        let is_it = |name: &String| {
            name.trim()
                .split('@')
                .next()
                .is_some_and(|it| it.eq_ignore_ascii_case(&run.label))
        };
        labels.iter().any(is_it)
    };
    let revised = round.candidates.iter().filter(was_revised);
    let mut follow_ups = revised.filter_map(|run| run.turns.iter().rfind(|turn| !turn.by_hand));
    let exit = conclude(context, &round)?;
    // An earlier pass stands, but a script must not take it for the follow-up's.
    Ok(
        match follow_ups.any(|turn| turn.outcome == Some(Outcome::Completed)) {
            true => exit,
            false => Exit::NoWinner,
        },
    )
}

/// Prints a round that has ended, and says how it went.
pub(super) fn conclude(context: &Context, round: &Round) -> Result<Exit> {
    context.emit(round, || view::renderer().round(round))?;
    Ok(if has_winner(round) {
        Exit::Done
    } else {
        Exit::NoWinner
    })
}
