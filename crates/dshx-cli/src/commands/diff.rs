use anyhow::Result;
use serde_json::json;

use crate::context::Context;
use crate::exit::Exit;
use crate::{terminal, view};

const MAX_BYTES: usize = 16 << 20;

/// Read a candidate's changes, or how a second candidate differs from it
#[derive(clap::Args)]
pub struct Args {
    /// The round or trial: an id, its start, or `last`
    id: String,
    /// The candidate, or its turn as in a@1; in a trial NUMBER:ARM, such as 3:baseline
    label: String,
    /// Show the step from the first candidate to this one
    other: Option<String>,
    /// List the changed files with their counts of lines
    #[arg(long)]
    stat: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let (from, to) = match &args.other {
        Some(other) => (Some(args.label.as_str()), other),
        None => (None, &args.label),
    };
    let export = context.archive().export(&args.id, to, from)?;
    let (diff, is_cut) = match args.stat {
        true => Default::default(),
        false => export.diff(None, MAX_BYTES)?,
    };
    if context.json {
        let mut changes = json!(export.changes()?);
        (changes["diff"], changes["diff_truncated"]) = (diff.into(), is_cut.into());
        context.emit(&changes, String::new)?;
    } else if args.stat {
        terminal::print(view::renderer().stat(&export.changes()?))?;
    } else if diff.is_empty() {
        terminal::note("There is no difference.");
    } else {
        terminal::print_diff(&diff)?;
    }
    for note in export.notes() {
        terminal::note(format_args!("note: {note}"));
    }
    export.secret_notice()?.into_iter().for_each(terminal::warn);
    if is_cut {
        terminal::warn("the diff is cut at 16 MiB; `dshx export` gives the whole patch");
    }
    Ok(Exit::Done)
}
