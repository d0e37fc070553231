use anyhow::Result;

use crate::context::Context;
use crate::exit::{Exit, usage};
use crate::view;

/// Show a stored round or trial
#[derive(clap::Args)]
pub struct Args {
    /// An id, its start, or `last`
    id: String,
    /// Show this candidate in full: its reply, tool calls and check output
    label: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let round = context.archive().round(&args.id)?;
    match args.label {
        None => context.emit(&round, || view::round(&round))?,
        Some(label) => {
            let run = round.candidate(&label).ok_or_else(|| {
                usage(format!(
                    "round {} has no candidate `{label}`",
                    round.header.id
                ))
            })?;
            context.emit(run, || view::run_in_full(run))?;
        }
    }
    Ok(Exit::Done)
}
