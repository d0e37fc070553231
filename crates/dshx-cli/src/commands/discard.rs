use anyhow::Result;

use crate::context::Context;
use crate::exit::Exit;

/// Drop the work of all of a round's candidates and their kept worktrees, or a damaged record
#[derive(clap::Args)]
pub struct Args {
    /// The round: an id, its start, or `last`
    id: String,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let header = context.archive().discard(&args.id)?.header;
    context.emit(&header, || {
        format!(
            "Discarded {} {}. Your files are unchanged.",
            header.kind, header.id
        )
    })?;
    Ok(Exit::Done)
}
