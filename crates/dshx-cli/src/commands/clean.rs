use anyhow::Result;

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

/// Remove pooled and kept worktrees, and records beyond compare.keep_records
#[derive(clap::Args)]
pub struct Args {
    /// Remove the rounds and trials of ALL projects too, unless running; adopted commits stay
    #[arg(long)]
    all: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let keep = context.settings()?.compare.keep_records;
    let cleaned = context.archive().clean((!args.all).then_some(keep))?;
    for tree in &cleaned.spared {
        terminal::warn(format_args!(
            "{tree} holds work that no capture has; `dshx discard` or `dshx clean --all` removes it"
        ));
    }
    context.emit(&cleaned, || {
        format!(
            "Removed worktrees: {}. Removed records: {}.",
            cleaned.trees, cleaned.records
        )
    })?;
    Ok(Exit::Done)
}
