use anyhow::Result;
use dsh_agent::{LabelledSpec, Route, Spec};
use dsh_compare::{Dirty, History, RoundRequest, has_winner, init};

use crate::context::{Context, cancel_on_signal, current_folder, text_or_stdin};
use crate::exit::{Exit, usage};
use crate::procedure_flags::ProcedureFlags;
use crate::{terminal, view};

/// Give one prompt to several agents, each in its own worktree, and rank the results
#[derive(clap::Args)]
#[command(after_help = view::SPEC_HELP)]
pub struct Args {
    /// What the candidates should do; - reads it from stdin
    prompt: String,
    /// A candidate; give 1 to 8
    #[arg(short, long = "agent", value_name = "[LABEL=]SPEC")]
    agents: Vec<LabelledSpec>,
    #[command(flatten)]
    procedure: ProcedureFlags,
    /// The route for preset:, plugin:, patch: and set: candidates [default: DSH's]
    #[arg(long, value_name = "PROVIDER/MODEL")]
    model: Option<Route>,
    /// Start from this commit, such as HEAD, without your uncommitted work
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Start from your uncommitted work, but for likely secrets; adopting then commits it too
    #[arg(long)]
    dirty: bool,
    /// Refuse a folder without git, in place of making a baseline commit
    #[arg(long)]
    no_init: bool,
    /// Keep the worktrees until `dshx clean`
    #[arg(long)]
    keep: bool,
    /// Tell the candidates the requests, replies and commits adopted so far
    #[arg(long = "continue")]
    continue_: bool,
    /// Leave a tie as it is, without running each one's new tests on the others
    #[arg(long)]
    no_cross_tests: bool,
    /// Have this expert rank the candidates that tie on checks, from their unlabelled diffs
    #[arg(long, value_name = "SPEC")]
    judge: Option<Spec>,
    /// Adopt the first in rank, if it has a clean pass; of several that tie, the cheapest
    #[arg(long)]
    adopt_best: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    let settings = context.settings()?;
    let names_check = args.procedure.names_check();
    let procedure = args.procedure.procedure(&settings.compare)?;
    if procedure.check.is_none() {
        let folder = Some(current_folder()?).filter(|_| !names_check);
        let found = folder.and_then(|folder| init::suggest(&folder));
        let hint = found.map(|found| format!("\n{}", view::init::suggestion(&found.check)));
        if args.adopt_best {
            return Err(usage(format!(
                "--adopt-best adopts only a candidate that passed, so it needs --check{}",
                hint.unwrap_or_default()
            )));
        } else if let Some(hint) = hint {
            terminal::warn(format_args!("no check will say who is right{hint}"));
        }
    }
    let mut request = RoundRequest::new(
        current_folder()?,
        text_or_stdin(args.prompt)?,
        args.agents,
        procedure,
    );
    request.base = args.base;
    request.judge = args.judge;
    request.cross_tests = !args.no_cross_tests;
    request.model.clone_from(&args.model);
    request.dirty = if args.dirty {
        Dirty::Include
    } else if request.base.is_some() {
        Dirty::Leave
    } else {
        Dirty::Refuse
    };
    request.init = !args.no_init;
    request.keep_trees = args.keep;
    request.history = if args.continue_ {
        History::InBase
    } else {
        History::None
    };
    request.cancel = cancel_on_signal()?;
    let interrupted = request.cancel.clone();

    if request.procedure.check.is_some() {
        terminal::note("Trying the check on the untouched base.");
    }
    let live = context.engine(&settings, args.model).start(request).await?;
    view::follow(live.watch(), &interrupted).await;
    let mut round = live.finish().await?;

    let mut refusal = None;
    if args.adopt_best && interrupted.is_cancelled() {
        terminal::note("Nothing was adopted: the round was stopped.");
    } else if args.adopt_best {
        match context.archive().adopt_best(&round) {
            Ok(Some(adopted)) => round = adopted,
            Ok(None) => terminal::note(
                "Nothing was adopted: no candidate changed something and has a clean pass.",
            ),
            Err(error) => refusal = Some(error),
        }
    }
    context.emit(&round, || view::renderer().round(&round))?;
    match refusal {
        Some(error) => Err(error.into()),
        None => Ok(if has_winner(&round) {
            Exit::Done
        } else {
            Exit::NoWinner
        }),
    }
}
