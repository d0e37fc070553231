use std::path::PathBuf;

use anyhow::Result;
use dsh_compare::trial::ShardSource;
use dsh_stats::Gate;

use super::trial::{GATE_HELP, conclude};
use crate::context::Context;
use crate::exit::Exit;

/// Join the shards of a trial into one stored trial, with the summary over all
#[derive(clap::Args)]
#[command(after_help = GATE_HELP)]
pub struct Args {
    /// A shard's id, or a file with what its `dshx trial --json` printed, or its JSON report
    #[arg(required = true, value_name = "ID|FILE")]
    shards: Vec<PathBuf>,
    /// Exit with 3 if this holds, besides the shards' own conditions; may be repeated
    #[arg(long, value_name = "CONDITION")]
    fail_if: Vec<Gate>,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let source = |shard: PathBuf| match shard.to_str() {
        Some(id) if !shard.is_file() && id.chars().all(|c| c.is_ascii_alphanumeric()) => {
            ShardSource::Stored(id.to_owned())
        }
        _ => ShardSource::File(shard),
    };
    let shards: Vec<_> = args.shards.into_iter().map(source).collect();
    let (entry, trial) = context.archive().merge(&shards, &args.fail_if)?;
    conclude(context, &entry, trial)
}
