//! Stored trials, after their worktrees are gone.

mod recovery;

use std::path::Path;

use dsh_agent::Route;
use dsh_evidence::record::trial::Slot;
use dsh_evidence::record::{Kind, Run, State, Trial};
use dsh_evidence::store::{Entry, StoreError};
use dsh_words::{Items, StoreFact, TrialFact};
use dsh_worktree::{CommitId, Frozen, Repository};

pub(crate) use recovery::catch_up;

use super::plan::{Plan, source_folder};
use crate::Archive;
use crate::archive::{commit_id, explain_damage};
use crate::error::{Error, Result};

/// The two commits between which one run's changes lie.
pub(crate) struct Work {
    pub repository: Repository,
    pub from: CommitId,
    pub to: CommitId,
    /// The user's files that were copied into the trees.
    pub copied: Vec<String>,
}

impl Archive {
    /// A trial as it stands, with its runs abridged. The entry leads to all their evidence.
    pub fn trial(&self, id: &str) -> Result<(Entry, Trial)> {
        self.rescue();
        let entry = self.store().find(id)?;
        if entry.kind() != Kind::Trial {
            return Err(Error::refused(StoreFact::NotATrial {
                id: entry.id().into(),
            }));
        }
        super::recheck::finish_interrupted(&entry)?;
        let mut trial =
            Trial::load_brief(&entry).map_err(|error| explain_damage(&entry, error.into()))?;
        let may_lack_work = !trial.valid && trial.header.state != State::Running;
        if may_lack_work && recovery::unrecorded(&entry, &trial).is_ok_and(|it| !it.is_empty()) {
            // On a full disk it is shown as it is stored.
            trial = catch_up(&entry.lock()?, &[]).unwrap_or(trial);
        }
        Ok((entry, trial))
    }

    /// One run of a trial, with all its evidence. It is named `NUMBER:ARM`, by its block's number
    /// and its arm's label or name. In a trial of one block, the arm alone will do.
    pub fn trial_run(&self, id: &str, name: &str) -> Result<Run> {
        let (entry, trial) = self.trial(id)?;
        let slot = slot_named(&trial, name)?;
        let made = trial.load_run(&entry, slot)?.ok_or_else(|| {
            let run = trial.design.run_name(slot);
            Error::refused(TrialFact::RunNotMade { run })
        })?;
        Ok(made.run)
    }

    /// The route that a trial was told to use, which a resume must use too.
    pub fn trial_model(&self, id: &str) -> Result<Option<Route>> {
        Ok(self.resumable(id)?.2.model)
    }

    pub(super) fn resumable(&self, id: &str) -> Result<(Entry, Trial, Plan)> {
        let (entry, trial) = self.trial(id)?;
        if trial.header.state == State::Running {
            return Err(StoreError::Running(entry.id().to_owned()).into());
        }
        if !trial.merged_from.is_empty() {
            return Err(Error::refused(TrialFact::IsAMerge {
                id: entry.id().into(),
                shards: Items::of(&trial.merged_from),
            }));
        }
        let plan = self.plan_of(&entry, &trial)?;
        Ok((entry, trial, plan))
    }

    pub(super) fn plan_of(&self, entry: &Entry, trial: &Trial) -> Result<Plan> {
        let mut plan = Plan::load(entry).map_err(|error| match error {
            Error::Store(cause) if cause.is_damage() => Error::refused(TrialFact::InputsLost {
                id: entry.id().into(),
                cause: cause.message(),
            }),
            other => other,
        })?;
        plan.keep_arms(trial.design.arms.len());
        if !plan.folder.exists() {
            // The record follows a repository that was moved.
            plan.folder = Path::new(&trial.header.repository).join(&trial.design.folder);
        }
        Ok(plan)
    }

    /// One run's work, as a change to its base or, with `from`, to that other run's work.
    pub(crate) fn work_of_run(&self, id: &str, run: &str, from: Option<&str>) -> Result<Work> {
        let (entry, trial) = self.trial(id)?;
        let (slot, back) = attempt_named(&trial, run)?;
        let other = from.map(|name| attempt_named(&trial, name)).transpose()?;
        let (entry, trial) = if trial.merged_from.is_empty() {
            (entry, trial)
        } else {
            self.shard_of(&trial, slot)?
        };
        let from = match other {
            Some((other, back)) => capture(&trial, other, back)?,
            None => base_commit(&trial, slot)?,
        };
        let repository = frozen(&entry)?.repository().clone();
        Ok(Work {
            repository,
            from,
            to: capture(&trial, slot, back)?,
            copied: trial.copied,
        })
    }

    /// A merge holds the records of its shards' runs, but their exact work stays with the shards.
    fn shard_of(&self, merged: &Trial, slot: Slot) -> Result<(Entry, Trial)> {
        let mut shards = merged
            .merged_from
            .iter()
            .filter_map(|id| self.trial(id).ok());
        shards
            .find(|(_, shard)| shard.block(slot.block).is_some())
            .ok_or_else(|| {
                Error::refused(TrialFact::WorkIsWithShard {
                    id: merged.header.id.clone(),
                    run: merged.design.run_name(slot),
                })
            })
    }
}

fn slot_named(trial: &Trial, name: &str) -> Result<Slot> {
    let design = &trial.design;
    let blocks = design.block_numbers(trial.shard);
    let (block, arm_name) = match name.split_once([':', '/']) {
        Some((block, arm)) => (block.parse().ok().filter(|it| blocks.contains(it)), arm),
        None => ((blocks.len() == 1).then_some(blocks.start), name),
    };
    let is_it = |known: &str| known.eq_ignore_ascii_case(arm_name);
    let by_label = design.arms.iter().position(|arm| is_it(&arm.label));
    let arm = by_label.or_else(|| (0..design.arms.len()).find(|arm| is_it(&design.arm_name(*arm))));
    if let (Some(block), Some(arm)) = (block, arm) {
        return Ok(Slot { block, arm });
    }
    let first = design.run_name(Slot {
        block: blocks.start,
        arm: 0,
    });
    let last = design.run_name(Slot {
        block: blocks.end - 1,
        arm: design.arms.len() - 1,
    });
    let form = if design.is_paired() {
        "PAIR:ARM"
    } else {
        "NUMBER:ARM"
    };
    Err(Error::refused(TrialFact::NoSuchRun {
        id: trial.header.id.clone(),
        name: name.into(),
        form: form.into(),
        first,
        last,
    }))
}

/// A trial's source, with every run's work.
pub(crate) fn frozen(entry: &Entry) -> Result<Frozen> {
    Ok(Frozen::open(&source_folder(entry))?)
}

fn base_commit(trial: &Trial, slot: Slot) -> Result<CommitId> {
    let task = trial.design.task(slot.block);
    commit_id(task.map_or("", |task| &task.base))
}

/// Reads `PAIR:ARM~N`, the run that was made N attempts before the present one.
fn attempt_named(trial: &Trial, name: &str) -> Result<(Slot, usize)> {
    let earlier = name
        .rsplit_once('~')
        .and_then(|(name, back)| Some((name, back.parse().ok()?)));
    let (name, back) = earlier.unwrap_or((name, 0));
    Ok((slot_named(trial, name)?, back))
}

/// The capture of a slot's run, or of the lost run that came `back` attempts before it.
fn capture(trial: &Trial, slot: Slot, back: usize) -> Result<CommitId> {
    let name = trial.design.run_name(slot);
    if trial.block(slot.block).is_none() {
        return Err(Error::refused(TrialFact::RunOfOtherShard { run: name }));
    }
    let made = trial.run(slot);
    if back > 0 {
        let lost = made.and_then(|made| made.lost_runs.iter().rev().nth(back - 1));
        let capture = lost.and_then(|lost| lost.capture.as_deref());
        return commit_id(
            capture
                .ok_or_else(|| Error::refused(TrialFact::NoEarlierCapture { run: name, back }))?,
        );
    }
    let run = made.map(|made| &made.run);
    let capture = run.and_then(|run| run.capture.as_deref()).ok_or_else(|| {
        let reason = run
            .and_then(|run| run.failure.as_ref())
            .map_or(TrialFact::NotMadeYet.into(), |failure| {
                failure.message.clone()
            });
        Error::refused(TrialFact::NoCapture { run: name, reason })
    })?;
    commit_id(capture)
}
