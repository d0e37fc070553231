use anyhow::Result;
use dsh_evidence::record::Kind;

use crate::context::Context;
use crate::exit::{Exit, usage};
use crate::view;

/// Show a stored round or trial
#[derive(clap::Args)]
pub struct Args {
    /// An id, its start, or `last`
    id: String,
    /// Show this candidate, or a trial's NUMBER:ARM, in full: its reply, tool calls and check output
    label: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let archive = context.archive();
    if archive.store().find(&args.id)?.kind() == Kind::Trial {
        match args.label {
            None => {
                let (entry, trial) = archive.trial(&args.id)?;
                super::trial::print(context, &entry, trial)?;
            }
            Some(name) => {
                let run = archive.trial_run(&args.id, &name)?;
                context.emit(&run, || view::renderer().run(&run, None))?;
            }
        }
        return Ok(Exit::Done);
    }
    let round = archive.round(&args.id)?;
    match args.label {
        None => context.emit(&round, || view::renderer().round(&round))?,
        Some(label) => {
            let run = round.candidate(&label).ok_or_else(|| {
                usage(format!(
                    "round {} has no candidate `{label}`",
                    round.header.id
                ))
            })?;
            context.emit(run, || view::renderer().run(run, Some(&round)))?;
        }
    }
    Ok(Exit::Done)
}
