use anyhow::Result;
use dsh_compare::Retention;

use super::list::size;
use crate::context::Context;
use crate::exit::Exit;
use crate::terminal;

/// Remove pooled and kept worktrees, and old records if asked
#[derive(clap::Args)]
pub struct Args {
    /// Remove this project's rounds and trials that began longer ago, such as 30d, with their work
    #[arg(long, value_name = "AGE", conflicts_with = "all")]
    older_than: Option<humantime::Duration>,
    /// Apply --older-than to every project
    #[arg(long, requires = "older_than")]
    all_projects: bool,
    /// Remove every kept worktree, edited or not, and the rounds and trials of ALL projects,
    /// unless running; adopted commits stay
    #[arg(long)]
    all: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let archive = context.archive();
    let mut retention = Retention::default();
    retention.keep_records = context.settings()?.compare.keep_records;
    retention.older_than = args.older_than.map(Into::into);
    retention.everything = args.all;
    if !args.all_projects {
        retention.project = archive.store().project_nearby().map(Into::into);
    }
    let cleaned = archive.clean(&retention)?;
    for tree in &cleaned.spared {
        terminal::warn(format_args!(
            "{tree} holds edits or work that no capture has, so it stays until you delete it or discard its round"
        ));
    }
    context.emit(&cleaned, || {
        let freed = match cleaned.freed_bytes {
            0 => String::new(),
            bytes => format!(" ({})", size(bytes)),
        };
        format!(
            "Removed worktrees: {}. Removed records: {}{freed}.",
            cleaned.trees, cleaned.records
        )
    })?;
    Ok(Exit::Done)
}
