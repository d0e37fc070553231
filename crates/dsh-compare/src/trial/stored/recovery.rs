//! Recording the work of a trial's runs that were captured, but not saved. They are still made again.

use dsh_evidence::record::trial::{Arm, LostRun};
use dsh_evidence::record::{Failure, FailureKind, Outcome, Phase, Run, State, Trial};
use dsh_evidence::store::{Entry, Lock};
use dsh_worktree::{CommitId, LeftTree};

use super::{base_commit, frozen};
use crate::archive::{name_kept_tree, recovered_changes, recovered_notice};
use crate::error::Result;
use crate::trial::Slot;

/// The captures that no run of the trial names.
pub(super) fn unrecorded(entry: &Entry, trial: &Trial) -> Result<Vec<(Slot, CommitId)>> {
    let mut found = Vec::new();
    for (pin, commit) in frozen(entry)?.repository().captures(entry.id())? {
        let Some(slot) = slot_of(trial, &pin) else {
            continue;
        };
        let is_it = |capture: &Option<String>| capture.as_deref() == Some(commit.as_str());
        let is_known = trial.pair(slot.pair).is_some_and(|pair| {
            pair.standing(slot.arm).is_scored()
                || pair.run(slot.arm).is_some_and(|run| is_it(&run.capture))
                || pair.made_up.iter().any(|lost| is_it(&lost.capture))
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
    let Some(pair) = trial.pair(slot.pair) else {
        return Ok(());
    };
    let mut pair = pair.load(lock.entry())?;
    if let Some(earlier) = pair.run_mut(slot.arm).take_if(|run| is_earlier(run)) {
        pair.made_up.push(LostRun::of(slot.arm, earlier));
    }
    let run = pair.run_mut(slot.arm);
    edit(run.get_or_insert_with(|| killed_run(trial, slot.arm)));
    Ok(pair.save_run(lock, slot.arm)?)
}

fn killed_run(trial: &Trial, arm: Arm) -> Run {
    let setup = trial.design.arm(arm);
    let mut run = Run::default();
    run.label = setup.label.clone();
    run.agent = setup.agent.clone();
    run.phase = Phase::Done;
    run.outcome = Some(Outcome::Cancelled);
    run.failure = Some(Failure::new(
        FailureKind::Harness,
        "dshx ended before this run's result was saved",
    ));
    run
}

/// A run's capture is named `PAIR-ARM`.
fn slot_of(trial: &Trial, pin: &str) -> Option<Slot> {
    let (pair, arm) = pin.split_once('-')?;
    Some(Slot {
        pair: trial.pair(pair.parse().ok()?)?.number,
        arm: Arm::BOTH.into_iter().find(|it| it.to_string() == arm)?,
    })
}
