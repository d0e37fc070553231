use anyhow::Result;
use serde_json::json;

use crate::context::{Context, cancel_on_signal};
use crate::exit::Exit;
use crate::terminal;

/// Print a folder with a candidate's files, to run and edit; the edits become a turn
#[derive(clap::Args)]
pub struct Args {
    /// The round: an id, its start, or `last`
    id: String,
    /// The candidate
    label: String,
}

pub async fn run(context: &Context, args: Args) -> Result<Exit> {
    let id = context.archive().id_to_change(&args.id)?;
    let engine = context.engine(&context.settings()?, None);
    let opened = engine
        .open_candidate(&id, &args.label, &cancel_on_signal()?)
        .await?;
    for note in &opened.notes {
        terminal::note(format_args!("note: {note}"));
    }
    let path = opened.path.display().to_string();
    let notes: Vec<_> = opened.notes.iter().map(ToString::to_string).collect();
    let result = json!({"id": id, "label": args.label, "path": path, "notes": notes});
    context.emit(&result, || &path)?;
    Ok(Exit::Done)
}
