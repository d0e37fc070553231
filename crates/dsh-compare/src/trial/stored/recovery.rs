//! Records the work of runs that were captured but never saved. They count as lost, so a resume
//! runs them again.

use dsh_evidence::record::trial::{ArmSetup, Slot};
use dsh_evidence::record::{Failure, FailureKind, Outcome, Phase, Run, State, Trial};
use dsh_evidence::store::{Entry, Lock};
use dsh_words::TrialFact;
use dsh_worktree::{CommitId, LeftTree};

use super::{base_commit, frozen};
use crate::archive::{name_kept_tree, recovered_changes, recovered_notice};
use crate::error::Result;

/// The captures that no run of the trial names.
pub(super) fn unrecorded(entry: &Entry, trial: &Trial) -> Result<Vec<(Slot, CommitId)>> {
    let mut found = Vec::new();
    for (pin, commit) in frozen(entry)?.repository().captures(entry.id())? {
        let Some(slot) = slot_of(trial, &pin) else {
            continue;
        };
        let is_it = |capture: &Option<String>| capture.as_deref() == Some(commit.as_str());
        let is_known = trial.run(slot).is_some_and(|made| {
            trial.standing(slot).is_scored()
                || is_it(&made.run.capture)
                || made.lost_runs.iter().any(|lost| is_it(&lost.capture))
        });
        found.extend((!is_known).then_some((slot, commit)));
    }
    Ok(found)
}

/// Saves a lost run for each such capture and for each of the `kept` trees, and returns the trial.
pub(crate) fn catch_up(lock: &Lock, kept: &[LeftTree]) -> Result<Trial> {
    let entry = lock.entry();
    let mut trial = Trial::load_brief(entry)?;
    if trial.header.state == State::Running {
        trial.header.state = State::Interrupted;
        // On a full disk it only looks as if it ran, until we let go.
        let _ = trial.save(lock);
    }
    let repository = frozen(entry)?.repository().clone();
    for (slot, commit) in unrecorded(entry, &trial)? {
        let base = base_commit(&trial, slot)?;
        let changes = recovered_changes(entry, &repository, &base, &commit, &trial.copied)?;
        let is_earlier = |run: &Run| run.capture.is_some();
        amend_run(lock, &trial, slot, is_earlier, |run| {
            run.capture = Some(commit.to_string());
            run.changes = changes;
            run.notices.extend(recovered_notice(&repository, &commit));
        })?;
    }
    for tree in kept.iter().filter(|tree| tree.is_uncaptured()) {
        if let Some(slot) = slot_of(&trial, tree.name()) {
            amend_run(
                lock,
                &trial,
                slot,
                |_| false,
                |run| {
                    if run.tree.is_none() {
                        name_kept_tree(run, tree);
                    }
                },
            )?;
        }
    }
    let header = trial.header;
    let mut trial = Trial::load_brief(entry)?;
    trial.header = header;
    Ok(trial)
}

/// Edits a slot's run. If there is none, or only one that `is_earlier`, a lost run takes the place.
fn amend_run(
    lock: &Lock,
    trial: &Trial,
    slot: Slot,
    is_earlier: impl Fn(&Run) -> bool,
    edit: impl FnOnce(&mut Run),
) -> Result<()> {
    let killed = killed_run(&trial.design.arms[slot.arm]);
    let mut made = match trial.load_run(lock.entry(), slot)? {
        Some(mut made) if is_earlier(&made.run) => {
            made.run_again(killed);
            made
        }
        Some(made) => made,
        None => trial.design.place(slot, killed),
    };
    edit(&mut made.run);
    made.run.record_first_turn();
    Ok(made.save(lock)?)
}

fn killed_run(arm: &ArmSetup) -> Run {
    Run {
        phase: Phase::Done,
        outcome: Some(Outcome::Cancelled),
        failure: Some(Failure::new(FailureKind::Harness, TrialFact::EndedUnsaved)),
        ..arm.new_run()
    }
}

/// The slot of this trial after which a capture or a tree is named.
fn slot_of(trial: &Trial, key: &str) -> Option<Slot> {
    Slot::from_key(key)
        .filter(|slot| trial.block(slot.block).is_some() && slot.arm < trial.design.arms.len())
}
