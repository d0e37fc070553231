//! Letting go of evidence. Only the user does that: by `discard`, `clean` or `keep_records`.

mod deletion;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dsh_evidence::event::now_ms;
use dsh_evidence::record::{Kind, Round, Run, State, Trial};
use dsh_evidence::store::{Entry, StoreError};
use dsh_words::AdoptionFact;
use dsh_worktree::{Repository, Workspace};
use serde::Serialize;

use super::edits::Look;
use super::listing::size_of;
use super::{Archive, recovery, repository, workspace};
use crate::engine::pool;
use crate::error::{Error, Result};
use crate::runner::Shelf;

/// The records that [`Archive::clean`] removes. By default, none.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Retention {
    /// Those beyond the newest rounds, and the newest trials, of all projects together.
    pub keep_records: Option<NonZeroUsize>,
    /// Those that began longer ago.
    pub older_than: Option<Duration>,
    /// The root of the one project that `older_than` applies to.
    pub project: Option<PathBuf>,
    /// All that are not running, and every kept tree, whatever it holds.
    pub everything: bool,
}

/// What [`Archive::clean`] removed.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Cleaned {
    /// Worktrees: pooled, abandoned or kept on request.
    pub trees: usize,
    /// Rounds and trials.
    pub records: usize,
    /// What those records took in the DSH home.
    pub freed_bytes: u64,
    /// Trees left in place, as they hold edits made by hand, or work that no capture has.
    pub spared: Vec<String>,
}

impl Archive {
    /// Drops a round's captures and kept trees. Its figures stay, to be shown.
    /// A round or trial whose record is damaged is removed whole.
    pub fn discard(&self, id: &str) -> Result<Round> {
        let _ = self.follow_moves();
        let entry = self.store.find(id)?;
        if is_damaged(&entry) {
            return self.discard_damaged(id, &entry);
        }
        let (lock, mut round) = self.lock_round(id)?;
        if round.adoption.is_some() {
            return Err(Error::refused(AdoptionFact::DiscardOfAdopted {
                id: round.header.id.clone(),
            }));
        }
        let is_edited = |run: &&Run| {
            let look = self.look(lock.entry(), run).ok().flatten();
            let is_edited = |look: Look| look.edits.commit.is_some() || has_hand_edits(run);
            run.capture.is_some() && look.is_some_and(is_edited)
        };
        if let Some(run) = round.candidates.iter().find(is_edited) {
            return Err(Error::refused(AdoptionFact::DiscardOfEdited {
                label: run.label.clone(),
                path: run.tree.clone().unwrap_or_default(),
            }));
        }
        let holder = repository(&round).ok();
        // The record first: it must never promise captures that are gone.
        round.header.state = State::Discarded;
        lock.save(&round)?;
        self.release(&mut round, holder)?;
        Shelf::delete_all(lock.entry());
        lock.save(&round)?;
        Ok(round)
    }

    fn discard_damaged(&self, asked: &str, entry: &Entry) -> Result<Round> {
        let holder = self.holder_of(entry);
        let project = entry.project().map(PathBuf::from);
        let project = project.or(holder.map(|workspace| workspace.root().to_owned()));
        self.refuse_last_elsewhere(asked, entry.id(), project.as_deref())?;
        if entry.is_locked() {
            return Err(StoreError::Running(entry.id().to_owned()).into());
        }
        let lock = entry.lock()?;
        self.release_damaged(entry)?;
        Shelf::delete_all(entry);
        lock.remove()?;

        let mut round = Round::default();
        round.header.id = entry.id().to_owned();
        round.header.kind = entry.kind();
        round.header.state = State::Discarded;
        round.header.created_ms = entry.created_ms();
        round.header.repository = project.unwrap_or_default().display().to_string();
        Ok(round)
    }

    /// Empties the pool of trees, removes the kept ones that hold nothing of their own, and removes
    /// the records that `retention` names.
    pub fn clean(&self, retention: &Retention) -> Result<Cleaned> {
        // Idle trees go first, since a rescue needs room on the disk.
        let mut cleaned = Cleaned {
            trees: pool(&self.home).empty()?,
            ..Cleaned::default()
        };
        self.rescue();
        self.remove_kept_trees(retention.everything, &mut cleaned)?;
        self.remove_records(retention, &mut cleaned)?;
        if retention.everything {
            crate::suite::forget_all(&self.home);
        }
        Ok(cleaned)
    }

    /// Tidies up after a round or trial. It removes records only if the user has set `keep_records`.
    pub(crate) fn prune(&self, keep_records: Option<NonZeroUsize>) -> Result<()> {
        let retention = Retention {
            keep_records,
            ..Retention::default()
        };
        self.remove_records(&retention, &mut Cleaned::default())?;
        self.share_sources()
    }

    fn remove_kept_trees(&self, everything: bool, cleaned: &mut Cleaned) -> Result<()> {
        let pool = pool(&self.home);
        let roots = pool.kept()?;
        if roots.is_empty() {
            return Ok(());
        }
        let mut owners = Vec::new();
        for entry in self.store.entries()? {
            let (state, runs) = runs_of(&entry).unwrap_or_default();
            let keepers = runs.into_iter().filter(|run| run.tree.is_some());
            owners.extend(keepers.map(|run| (entry.clone(), state, run)));
        }
        for root in roots {
            let owner = owners
                .iter()
                .find(|(.., run)| run.tree.as_deref().map(Path::new) == Some(&root));
            let holds_work = || match owner {
                Some((entry, _, run)) => self.holds_work(entry, run, &root),
                None => pool.is_uncaptured(&root) || self.is_touched(&root),
            };
            if owner.is_some_and(|(_, state, _)| *state == State::Running) {
                continue;
            }
            if !everything && holds_work() {
                cleaned.spared.push(root.display().to_string());
            } else {
                pool.remove_kept(&root)?;
                cleaned.trees += 1;
            }
        }
        Ok(())
    }

    /// Whether a kept tree holds anything that is neither an agent's captured work nor adopted.
    fn holds_work(&self, entry: &Entry, run: &Run, root: &Path) -> bool {
        // Reading the round makes a turn of the edits.
        let round = self.round(entry.id()).ok();
        let run = round
            .as_ref()
            .and_then(|it| it.candidate(&run.label))
            .unwrap_or(run);
        let mut adoptions = round.iter().flat_map(Round::adoptions);
        let is_adopted = adoptions.any(|it| it.paths.is_empty() && it.capture == run.capture);
        run.tree_has_unsaved_work
            || match self.look(entry, run) {
                Ok(Some(Look { edits, .. })) => {
                    !edits.left_out.is_empty()
                        || edits.commit.is_some()
                        || (has_hand_edits(run) && !is_adopted)
                }
                _ => self.is_touched(root),
            }
    }

    fn remove_records(&self, retention: &Retention, cleaned: &mut Cleaned) -> Result<()> {
        self.store.sweep()?;
        let Retention {
            keep_records,
            older_than,
            project,
            everything,
        } = retention;
        if !everything && keep_records.is_none() && older_than.is_none() {
            return Ok(());
        }
        let is_old = |entry: &Entry| {
            let age = Duration::from_millis(now_ms().saturating_sub(entry.created_ms()));
            older_than.is_some_and(|limit| age >= limit)
                && (project.is_none() || entry.project().map(Path::new) == project.as_deref())
        };
        let entries = self.store.entries()?;
        for kind in [Kind::Round, Kind::Trial] {
            let of_kind = entries.iter().filter(|entry| entry.kind() == kind);
            for (newer, entry) in of_kind.enumerate() {
                let is_surplus = keep_records.is_some_and(|keep| newer >= keep.get());
                if *everything || ((is_surplus || is_old(entry)) && !can_be_undone(entry)) {
                    let bytes = size_of(entry.folder());
                    if self.remove(entry)? {
                        cleaned.records += 1;
                        cleaned.freed_bytes += bytes;
                    }
                }
            }
        }
        Ok(())
    }

    /// False if the record is spared: it is in use, has a kept tree, or is a later release's.
    fn remove(&self, entry: &Entry) -> Result<bool> {
        if entry.is_locked() || matches!(entry.header(), Err(StoreError::Newer { .. })) {
            return Ok(false);
        }
        let left = pool(&self.home).left()?;
        let has_tree = left
            .iter()
            .any(|tree| tree.id() == entry.id() && tree.root().exists());
        if has_tree || runs_of(entry).is_ok_and(|(_, runs)| has_kept_tree(&runs)) {
            return Ok(false);
        }
        // Another process may be removing it too.
        let Ok(lock) = entry.lock() else {
            return Ok(false);
        };
        match (entry.kind(), entry.load::<Round>()) {
            (Kind::Round, Ok(mut round)) => {
                let holder = repository(&round).ok();
                self.release(&mut round, holder)?;
            }
            _ => self.release_damaged(entry)?,
        }
        Shelf::delete_all(entry);
        lock.remove()?;
        Ok(true)
    }

    fn release(&self, round: &mut Round, holder: Option<Repository>) -> Result<()> {
        for run in &mut round.candidates {
            if let Some(root) = run.tree.take().filter(|root| Path::new(root).exists()) {
                pool(&self.home).remove_kept(Path::new(&root))?;
            }
        }
        self.remove_trees_of(&round.header.id)?;
        self.unpin(&round.header.id, holder.as_ref())
    }

    /// What can be found of a record without reading it.
    fn release_damaged(&self, entry: &Entry) -> Result<()> {
        self.remove_trees_of(entry.id())?;
        if entry.kind() == Kind::Trial {
            return Ok(());
        }
        let holder = self.holder_of(entry);
        self.unpin(entry.id(), holder.as_ref().map(Workspace::repository))
    }

    fn remove_trees_of(&self, id: &str) -> Result<()> {
        for tree in pool(&self.home).left()? {
            if tree.id() == id {
                tree.remove()?;
            }
        }
        Ok(())
    }

    fn unpin(&self, id: &str, repository: Option<&Repository>) -> Result<()> {
        match repository {
            Some(repository) => repository.unpin(id)?,
            None => self.release_later(id),
        }
        Ok(())
    }

    /// The record's own repository or the one nearby, whichever holds its refs.
    fn holder_of(&self, entry: &Entry) -> Option<Workspace> {
        let roots = [
            entry.project().map(Path::new),
            self.store.repository_nearby(),
        ];
        let mut workspaces = roots.into_iter().flatten().flat_map(Workspace::open);
        workspaces.find(|it| it.repository().has_id(entry.id()).unwrap_or(false))
    }
}

fn is_damaged(entry: &Entry) -> bool {
    let error = match entry.kind() {
        Kind::Trial => entry.load::<Trial>().err(),
        _ => entry.load::<Round>().err(),
    };
    error.is_some_and(|error| error.is_damage())
}

fn has_hand_edits(run: &Run) -> bool {
    run.turns.iter().any(|turn| turn.by_hand)
}

/// Whether the record is a round whose adoption is HEAD, or was made on it without a commit. `dshx undo` needs it.
fn can_be_undone(entry: &Entry) -> bool {
    let is_head = || {
        let round: Round = entry.load().ok()?;
        let adoption = round.adoption.as_ref()?;
        let commit = adoption.commit.as_ref().unwrap_or(&adoption.previous_head);
        Some(workspace(&round).ok()?.resolve("HEAD").ok()?.as_str() == commit)
    };
    entry.kind() == Kind::Round && is_head() == Some(true)
}

fn runs_of(entry: &Entry) -> Result<(State, Vec<Run>)> {
    if entry.kind() == Kind::Round {
        let round = recovery::load(entry)?;
        return Ok((round.header.state, round.candidates));
    }
    let trial = Trial::load_brief(entry)?;
    let runs = trial.runs.into_iter().map(|made| made.run);
    Ok((trial.header.state, runs.collect()))
}

fn has_kept_tree(runs: &[Run]) -> bool {
    let mut trees = runs.iter().filter_map(|run| run.tree.as_ref());
    trees.any(|root| Path::new(root).exists())
}
