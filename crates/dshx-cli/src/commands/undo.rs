use anyhow::Result;
use dsh_compare::Undone;
use dsh_evidence::record::AdoptionKind;
use dsh_report::terminal::short;

use crate::context::{Context, cancel_on_signal, current_folder};
use crate::exit::Exit;

/// Take back this repository's last adoption, while nothing is built on it and it is unpushed
#[derive(clap::Args)]
pub struct Args {}

pub fn run(context: &Context, _: Args) -> Result<Exit> {
    // An undo is short, and better finished than broken off.
    cancel_on_signal()?;
    let archive = context.archive();
    let undone = archive.undo_last(&archive.in_checkout(&current_folder()?))?;
    context.emit(&undone, || {
        let mut text = summary(&undone) + "\nThe round's candidates can still be adopted.";
        if !undone.uncommitted.is_empty() {
            text += &format!("\nUncommitted again: {}", undone.uncommitted.join(", "));
        }
        text
    })?;
    Ok(Exit::Done)
}

fn summary(undone: &Undone) -> String {
    let candidate = format!("candidate {} of round {}", undone.label, undone.id);
    let commit = short(undone.commit.as_deref().unwrap_or_default());
    let branch = undone.branch.as_deref().unwrap_or_default();
    match undone.kind {
        AdoptionKind::Reply => format!("The reply of {candidate} is no longer kept."),
        AdoptionKind::Uncommitted => format!("Took the changes of {candidate} out of your files."),
        AdoptionKind::Branch if undone.branch_deleted => {
            format!("Took back {commit}, {candidate}, and deleted the branch {branch}.")
        }
        AdoptionKind::Branch => format!("Took {commit}, {candidate}, off the branch {branch}."),
        AdoptionKind::Commit => {
            format!(
                "Took back {commit}, {candidate}; HEAD is {} again.",
                short(&undone.head)
            )
        }
    }
}
