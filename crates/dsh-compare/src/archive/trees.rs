//! Work that is still in a tree: that of a killed run, and edits made by hand in a kept one.

use std::path::Path;

use dsh_evidence::record::{CheckStatus, Kind, Notes, Round, Run, State};
use dsh_evidence::store::{Entry, Lock};
use dsh_words::{AdoptionFact, Items, RoundFact};
use dsh_worktree::{Base, CommitId, LeftTree};
use parking_lot::Mutex;

use super::{Archive, capture_of, commit_id, recovery, repository, turn_named, workspace};
use crate::engine::pool;
use crate::error::Result;
use crate::round::pin_of;
use crate::runner::rescue_ignored_files;
use crate::trial;

/// What adopting a candidate would commit.
pub(super) struct Work<'a> {
    pub run: &'a Run,
    /// The number of the turn that it ends with.
    pub turn: usize,
    pub commit: CommitId,
    /// What the user should know about the edits in its kept tree.
    pub notes: Notes,
}

impl Archive {
    /// Captures the work of the runs whose process was killed, and deletes their trees.
    pub(crate) fn rescue(&self) {
        // A page asks for its round while the new sidecar rescues it, and must not see it running.
        static RESCUING: Mutex<()> = Mutex::new(());
        let _turn = RESCUING.lock();
        let left = pool(&self.home).left().unwrap_or_default();
        for tree in left.iter().filter(|tree| tree.needs_rescue()) {
            // A tree that could not be captured is kept, and its run names it.
            let _ = self.rescue_tree(tree);
        }
    }

    fn rescue_tree(&self, tree: &LeftTree) -> Result<()> {
        let Some(entry) = self.store.with_ids(|id| id == tree.id())?.pop() else {
            return Ok(tree.keep()?);
        };
        let lock = entry.lock()?;
        // Saved first, so that other commands wait for us and do not take the record for running.
        let closed = self.catch_up(&lock);
        if !tree.needs_rescue() {
            return closed;
        }
        let rescued = match closed.and_then(|()| base_of(&entry, tree)) {
            Ok(base) => tree
                .rescue_with(&base, |capture, began| {
                    // No adoption needs them, so they must not hold up the rescue.
                    let _ = rescue_ignored_files(tree, &base, began, capture);
                })
                .map(drop),
            Err(_) => tree.keep(),
        };
        self.catch_up(&lock)?;
        Ok(rescued?)
    }

    /// Records the captures and the kept trees that the record's process did not get to.
    fn catch_up(&self, lock: &Lock) -> Result<()> {
        let mut kept = pool(&self.home).left()?;
        kept.retain(|tree| tree.id() == lock.entry().id() && tree.is_kept());
        if lock.entry().kind() == Kind::Trial {
            return trial::catch_up(lock, &kept).map(drop);
        }
        let mut round = recovery::load_locked(lock)?;
        for tree in &kept {
            let mut runs = round.candidates.iter_mut();
            if let Some(run) = runs.find(|run| {
                pin_of(run, run.turns.len().max(1)) == tree.name() && run.tree.is_none()
            }) {
                name_kept_tree(run, tree);
                lock.save(&round)?;
            }
        }
        Ok(())
    }

    /// The work of a candidate, or of the turn that `name` gives after an `@`.
    pub(super) fn work<'a>(&self, entry: &Entry, round: &'a Round, name: &str) -> Result<Work<'a>> {
        let (index, turn) = turn_named(round, name)?;
        let (run, repository) = (&round.candidates[index], repository(round)?);
        let mut notes = Notes::default();
        // Edits are a turn by now, unless the round is running or the run has no capture.
        let edited = match self.look(entry, run)? {
            _ if name.contains('@') => None,
            Some(look) => {
                if !look.edits.left_out.is_empty() {
                    notes.push(AdoptionFact::EditsLeftOut {
                        files: Items::of(&look.edits.left_out),
                    });
                }
                let is_current = run.turns.len() <= 1 || run.tree_capture == run.capture;
                look.edits.commit.filter(|_| is_current)
            }
            None => {
                if let Some(root) = run.tree.as_ref().filter(|root| self.is_touched(root)) {
                    notes.push(AdoptionFact::TreeLeftOut { path: root.clone() });
                }
                let edited = repository.pinned_edits(&round.header.id, &run.label)?;
                edited.filter(|_| run.turns.len() <= 1)
            }
        };
        let commit = edited.map_or_else(|| capture_of(round, run, turn), Ok)?;
        let mut earlier = run.turns.iter().take(turn).rev();
        let checked = earlier.find(|it| !it.by_hand || it.check != CheckStatus::NotRun);
        let checked = checked.and_then(|turn| turn.capture.as_deref());
        if let Some(checked) = checked.filter(|it| *it != commit.as_str()) {
            let files = repository.changes(&commit_id(checked)?, &commit)?.files;
            let paths: Vec<_> = files.into_iter().map(|file| file.path).collect();
            let files = Items::of(&paths);
            notes.extend((!paths.is_empty()).then_some(AdoptionFact::IncludesEdits { files }));
        }
        Ok(Work {
            run,
            turn,
            commit,
            notes,
        })
    }

    /// Whether the user may have changed a file in a kept tree.
    pub(super) fn is_touched(&self, root: impl AsRef<Path>) -> bool {
        pool(&self.home).is_touched(root.as_ref()).unwrap_or(true)
    }
}

pub(super) fn base_of(entry: &Entry, tree: &LeftTree) -> Result<Base> {
    if entry.kind() == Kind::Trial {
        return Ok(trial::frozen(entry)?.base(tree.base())?);
    }
    let round: Round = entry.load()?;
    if round.header.state == State::Discarded {
        return Err(super::discarded(&round));
    }
    Ok(workspace(&round)?.stored_base(tree.id(), tree.base(), "")?)
}

pub(crate) fn name_kept_tree(run: &mut Run, tree: &LeftTree) {
    let root = tree.root().display().to_string();
    run.warnings
        .push(RoundFact::TreeKept { path: root.clone() });
    run.tree = Some(root);
    run.tree_has_unsaved_work = true;
}
