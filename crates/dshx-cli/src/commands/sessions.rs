use std::path::PathBuf;

use anyhow::Result;
use dsh_evidence::event::now_ms;
use dsh_evidence::session::{self, Filter};

use crate::context::Context;
use crate::exit::Exit;
use crate::{terminal, view};

/// List recorded DSH sessions, newest first
#[derive(clap::Args)]
pub struct Args {
    /// A project, for the sessions that worked in it; or another DSH home or folder of logs
    folder: Option<PathBuf>,
    /// Only those whose id, title, folder or route holds this text
    #[arg(long, value_name = "TEXT")]
    grep: Option<String>,
    /// Only those active within this time, such as 2h or 30d
    #[arg(long, value_name = "TIME")]
    since: Option<humantime::Duration>,
    /// Leave out the sessions that another agent started
    #[arg(long)]
    no_subagents: bool,
    /// List at most this many
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let mut filter = Filter::default();
    filter.folder = args.folder;
    filter.text = args.grep;
    filter.since_ms = args
        .since
        .map(|span| now_ms().saturating_sub(span.as_millis().try_into().unwrap_or(u64::MAX)));
    filter.without_subagents = args.no_subagents;
    filter.limit = args.limit;
    let listing = session::list_masked(&context.home, &filter, &context.app().redactor())?;
    listing.warnings.iter().for_each(terminal::warn);
    context.emit(&listing.sessions, || {
        view::renderer().session_list(&listing.sessions)
    })?;
    Ok(Exit::Done)
}
