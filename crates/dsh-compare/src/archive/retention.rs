//! Letting go of evidence: discarding a round, the cap on records, and cleaning up.

use std::num::NonZeroUsize;
use std::path::Path;

use dsh_evidence::record::{Kind, Round, Run, State, Trial};
use dsh_evidence::store::{Entry, StoreError};
use serde::Serialize;

use super::{Archive, recovery, repository};
use crate::engine::pool;
use crate::error::{Error, Result};

/// What [`Archive::clean`] removed.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Cleaned {
    /// Worktrees: pooled, abandoned or kept on request.
    pub trees: usize,
    /// Rounds and trials.
    pub records: usize,
    /// Trees left in place, as they hold work that no capture has.
    pub spared: Vec<String>,
}

impl Archive {
    /// Drops a round's captures and kept trees. Its figures stay, to be shown.
    pub fn discard(&self, id: &str) -> Result<Round> {
        let (lock, mut round) = self.lock_round(id)?;
        if round.adoption.is_some() {
            return Err(Error::Refused(format!(
                "round {} is adopted\nhint: `dshx undo` takes the adoption back, and then it can be discarded",
                round.header.id
            )));
        }
        // The record first: it must never promise captures that are gone.
        round.header.state = State::Discarded;
        lock.save(&round)?;
        self.release(&mut round)?;
        lock.save(&round)?;
        Ok(round)
    }

    /// Empties the pool of trees, removes those kept on request, and leaves the newest
    /// `keep_records` rounds and trials; with `None`, only those that are running.
    pub fn clean(&self, keep_records: Option<NonZeroUsize>) -> Result<Cleaned> {
        let pool = pool(&self.home);
        let mut cleaned = Cleaned {
            trees: pool.empty()?,
            ..Cleaned::default()
        };
        let mut wanted = Vec::new();
        for entry in self.store.entries()? {
            let Ok((state, runs)) = runs_of(&entry) else {
                continue;
            };
            let is_running = state == State::Running;
            for run in &runs {
                let is_spared = run.tree_has_unsaved_work && keep_records.is_some();
                wanted.extend(run.tree.clone().filter(|_| is_running || is_spared));
                cleaned.spared.extend(
                    run.tree
                        .clone()
                        .filter(|root| is_spared && Path::new(root).exists()),
                );
            }
        }
        for root in pool.kept()? {
            if !wanted.iter().any(|wanted| Path::new(wanted) == root) {
                pool.remove_kept(&root)?;
                cleaned.trees += 1;
            }
        }
        cleaned.records = self.keep_newest(keep_records.map_or(0, NonZeroUsize::get))?;
        Ok(cleaned)
    }

    /// Removes the records beyond the newest `keep` of each kind.
    pub(crate) fn prune(&self, keep: NonZeroUsize) -> Result<usize> {
        self.keep_newest(keep.get())
    }

    fn keep_newest(&self, keep: usize) -> Result<usize> {
        self.store.sweep()?;
        let entries = self.store.entries()?;
        let mut removed = 0;
        for kind in [Kind::Round, Kind::Trial] {
            for entry in entries
                .iter()
                .filter(|entry| entry.kind() == kind)
                .skip(keep)
            {
                removed += usize::from(self.remove(entry)?);
            }
        }
        Ok(removed)
    }

    /// False if the record is spared: it is in use, has a kept tree, or is a later release's.
    fn remove(&self, entry: &Entry) -> Result<bool> {
        if entry.is_locked() || matches!(entry.header(), Err(StoreError::Newer { .. })) {
            return Ok(false);
        }
        // Another process may be removing it too.
        let Ok(lock) = entry.lock() else {
            return Ok(false);
        };
        if let (Kind::Round, Ok(mut round)) = (entry.kind(), entry.load::<Round>()) {
            if has_kept_tree(&round.candidates) {
                return Ok(false);
            }
            self.release(&mut round)?;
        } else if entry.kind() == Kind::Trial
            && runs_of(entry).is_ok_and(|(_, runs)| has_kept_tree(&runs))
        {
            return Ok(false);
        }
        lock.remove()?;
        Ok(true)
    }

    fn release(&self, round: &mut Round) -> Result<()> {
        for run in &mut round.candidates {
            if let Some(root) = run.tree.take().filter(|root| Path::new(root).exists()) {
                pool(&self.home).remove_kept(Path::new(&root))?;
            }
        }
        // A repository that is gone has no pins left.
        if let Ok(repository) = repository(round) {
            repository.unpin(&round.header.id)?;
        }
        Ok(())
    }
}

pub(super) fn runs_of(entry: &Entry) -> Result<(State, Vec<Run>)> {
    if entry.kind() == Kind::Round {
        let round = recovery::load(entry)?;
        return Ok((round.header.state, round.candidates));
    }
    let trial = Trial::load_brief(entry)?;
    let runs = trial
        .pairs
        .into_iter()
        .flat_map(|pair| [pair.baseline, pair.candidate]);
    Ok((trial.header.state, runs.flatten().collect()))
}

fn has_kept_tree(runs: &[Run]) -> bool {
    let mut trees = runs.iter().filter_map(|run| run.tree.as_ref());
    trees.any(|root| Path::new(root).exists())
}
