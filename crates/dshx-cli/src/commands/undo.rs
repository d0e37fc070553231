use anyhow::Result;
use dsh_report::terminal::short;

use crate::context::{Context, cancel_on_signal, current_folder};
use crate::exit::Exit;

/// Take back this repository's last adoption, while it is HEAD and unpushed
#[derive(clap::Args)]
pub struct Args {}

pub fn run(context: &Context, _: Args) -> Result<Exit> {
    // An undo is short, and better finished than broken off.
    cancel_on_signal()?;
    let undone = context.archive().undo_last(&current_folder()?)?;
    context.emit(&undone, || {
        let mut text = format!(
            "Took back {}, candidate {} of round {}; HEAD is {} again.\nThe round's candidates can still be adopted.",
            short(&undone.commit),
            undone.label,
            undone.id,
            short(&undone.head)
        );
        if !undone.uncommitted.is_empty() {
            text += &format!("\nUncommitted again: {}", undone.uncommitted.join(", "));
        }
        text
    })?;
    Ok(Exit::Done)
}
