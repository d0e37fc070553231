use std::path::Path;

use anyhow::Result;
use dsh_compare::{Project, Reopen};
use dsh_evidence::record::Kind;
use dsh_evidence::settings::TimeLimit;

use super::revise::conclude;
use crate::context::{Context, cancel_on_signal};
use crate::exit::Exit;
use crate::procedure_flags::SandboxFlags;
use crate::{terminal, view};

/// Check the stored work of a round or trial again, and rank it anew; no model is asked
#[derive(clap::Args)]
pub struct Args {
    /// The round or trial: an id, its start, or `last`
    id: String,
    /// Shell command that exits with 0 for good work [default: as before]
    #[arg(long, value_name = "CMD")]
    check: Option<String>,
    /// Treat these files as tests, in place of those named before
    #[arg(long, value_name = "GLOB")]
    protect: Option<Vec<String>>,
    /// Shell command that prepares each tree [default: as before]
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// Time for each setup and check [default: as before]
    #[arg(long, value_name = "TIME")]
    check_timeout: Option<TimeLimit>,
    #[command(flatten)]
    sandbox: SandboxFlags,
    /// Go on though the check cannot run on the base
    #[arg(long)]
    force: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    let (archive, settings) = (context.archive(), context.settings()?);
    let mut request = Reopen::new(archive.id_to_change(&args.id)?);
    request.cancel = cancel_on_signal()?;
    let overrides = &mut request.overrides;
    overrides.project.check = args.check;
    overrides.project.protect = args.protect;
    overrides.project.setup = args.setup;
    overrides.check_timeout = args.check_timeout;
    overrides.sandbox = args.sandbox.choice();
    overrides.force = args.force;
    let engine = context.engine(&settings, None);
    if archive.store().find(&request.id)?.kind() == Kind::Trial {
        let (entry, trial) = archive.trial(&request.id)?;
        let screen = view::trial::Screen::new(&trial, trial.runs.len());
        let trial = engine
            .recheck_trial(request, &|progress| screen.show(progress))
            .await;
        screen.clear();
        return super::trial::conclude(context, &entry, trial?);
    }
    let round = archive.round(&request.id)?;
    if round.procedure.check.is_none() && request.overrides.project.check.is_none() {
        let project = Project::load(&Path::new(&round.header.repository).join(&round.folder))?;
        request.overrides.project.check = project.check.or(settings.compare.check);
    }
    let interrupted = request.cancel.clone();
    terminal::note("Trying the check on the untouched base.");
    let live = engine.recheck(request).await?;
    view::follow_recheck(live.watch(), &interrupted).await;
    conclude(context, &live.finish().await?)
}
