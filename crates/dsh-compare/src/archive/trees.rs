//! Work that is still in a tree: that of a killed run, and edits made by hand in a kept one.

use std::path::Path;

use dsh_evidence::record::{Kind, Notes, Round, Run, State};
use dsh_evidence::store::{Entry, Lock};
use dsh_words::{AdoptionFact, Items, RoundFact};
use dsh_worktree::{Base, CommitId, Edits, LeftTree};
use parking_lot::Mutex;

use super::{Archive, candidate, commit_id, recovery, repository, workspace};
use crate::engine::pool;
use crate::error::{Error, Result};
use crate::runner::rescue_ignored_files;
use crate::trial;

/// What adopting a candidate would commit.
pub(super) struct Work<'a> {
    pub run: &'a Run,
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
            if let Some(run) = runs.find(|run| run.label == tree.name() && run.tree.is_none()) {
                name_kept_tree(run, tree);
                lock.save(&round)?;
            }
        }
        Ok(())
    }

    /// A candidate's capture, with whatever was edited by hand in its kept tree.
    pub(super) fn work<'a>(
        &self,
        entry: &Entry,
        round: &'a Round,
        label: &str,
    ) -> Result<Work<'a>> {
        let run = candidate(round, label)?;
        let (id, repository) = (&round.header.id, repository(round)?);
        let capture = run.capture.as_deref().map(commit_id).transpose()?;
        let mut notes = Notes::default();
        let edited = match self.edits(entry, run)? {
            Some(edits) => {
                if !edits.left_out.is_empty() {
                    notes.push(AdoptionFact::EditsLeftOut {
                        files: Items::of(&edits.left_out),
                    });
                }
                edits.commit
            }
            None => {
                if let Some(root) = run.tree.as_ref().filter(|root| self.is_touched(root)) {
                    notes.push(AdoptionFact::TreeLeftOut { path: root.clone() });
                }
                repository.pinned_edits(id, &run.label)?
            }
        };
        if let (Some(capture), Some(edited)) = (&capture, &edited) {
            let files = repository.changes(capture, edited)?.files;
            let paths: Vec<_> = files.into_iter().map(|file| file.path).collect();
            notes.push(AdoptionFact::IncludesEdits {
                files: Items::of(&paths),
            });
        }
        let commit = edited.or(capture).ok_or_else(|| {
            let reason = run
                .failure
                .as_ref()
                .map_or(AdoptionFact::StillAtWork.into(), |failure| {
                    failure.message.clone()
                });
            Error::refused(AdoptionFact::NoCapture {
                id: id.clone(),
                label: label.into(),
                reason,
            })
        })?;
        Ok(Work { run, commit, notes })
    }

    /// `None` if the run has no kept tree, or one that lacks what a second capture needs.
    pub(super) fn edits(&self, entry: &Entry, run: &Run) -> Result<Option<Edits>> {
        let Some(root) = run.tree.as_deref().map(Path::new).filter(|it| it.is_dir()) else {
            return Ok(None);
        };
        let left = pool(&self.home).left()?;
        let Some(tree) = left.iter().find(|tree| tree.root() == root) else {
            return Ok(None);
        };
        let capture = run.capture.as_deref().map(commit_id).transpose()?;
        Ok(Some(tree.edits(&base_of(entry, tree)?, capture.as_ref())?))
    }

    /// Whether the user may have changed a file in a kept tree.
    pub(super) fn is_touched(&self, root: impl AsRef<Path>) -> bool {
        pool(&self.home).is_touched(root.as_ref()).unwrap_or(true)
    }
}

fn base_of(entry: &Entry, tree: &LeftTree) -> Result<Base> {
    if entry.kind() == Kind::Trial {
        return Ok(trial::frozen(entry)?.base(tree.base())?);
    }
    let round: Round = entry.load()?;
    if round.header.state == State::Discarded {
        return Err(super::discarded(&round));
    }
    Ok(workspace(&round)?.base(tree.id(), tree.base().as_str())?)
}

pub(crate) fn name_kept_tree(run: &mut Run, tree: &LeftTree) {
    let root = tree.root().display().to_string();
    run.warnings
        .push(RoundFact::TreeKept { path: root.clone() });
    run.tree = Some(root);
    run.tree_has_unsaved_work = true;
}
