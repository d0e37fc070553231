//! Moves the user's branch, index and files together.
//!
//! `git merge --ff-only` writes files in place, so a kill or a full disk leaves them half-written,
//! and it can replace ignored files. Here git writes the new files and the new index aside. Then,
//! under the index lock, the branch moves and they are renamed into place. See [`super::journal`].

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use super::journal::{Journal, Plan, Step};
use crate::files::{self, Stamp};
use crate::index::{Edit, Entry, Index, Staged, index_info};
use crate::read::{TreeChange, tree_changes};
use crate::{Busy, CommitId, Error, RepoPath, Result, Workspace, git_dir};

/// The state of the workspace that a transition is planned from.
pub(super) struct Position {
    pub(super) head: CommitId,
    branch: Option<String>,
    index_stamp: Option<Stamp>,
    entries: BTreeMap<RepoPath, Staged>,
}

impl Position {
    pub(super) fn entry(&self, path: &RepoPath) -> Option<&Entry> {
        self.entries.get(path).map(|staged| &staged.entry)
    }

    /// Whether a sparse checkout left this file out.
    pub(super) fn is_sparse(&self, root: &Path, path: &RepoPath) -> bool {
        self.entries
            .get(path)
            .is_some_and(|staged| staged.skip_worktree)
            && files::kind(root, path).is_none()
    }
}

pub(super) struct Transition {
    pub(super) target: CommitId,
    /// Files that differ between these two must be as in the first, and become as in the second.
    pub(super) files: [CommitId; 2],
    /// The same for index entries.
    pub(super) index: [CommitId; 2],
    /// A ref to set once the files have changed, which tells so where HEAD stays.
    pub(super) mark: Option<(String, CommitId)>,
    /// For the reflog.
    pub(super) reason: &'static str,
}

impl Workspace {
    /// Carries out what `plan` gives, and returns the new HEAD. If the user's git gets in between,
    /// it plans again.
    pub(super) fn transit(
        &self,
        lock: &File,
        plan: impl Fn(&Position, &Path) -> Result<Transition>,
    ) -> Result<CommitId> {
        for attempt in 0..20 {
            self.require_idle()?;
            let journal = Journal::begin(self)?;
            // At first the index lock is taken last, so that a kill rarely leaves it behind. With a
            // busy user that could fail for ever.
            let locked = if attempt == 0 {
                Ok(())
            } else {
                journal.lock_index()
            };
            let outcome = locked.and_then(|()| self.attempt(lock, &journal, &plan));
            // However far it came, this finishes it or clears it away.
            let settled = journal.settle(lock);
            match outcome {
                Ok(Some(target)) => return settled.map(|()| target),
                Ok(None) => settled?,
                Err(error) => return Err(error),
            }
        }
        Err(Error::Busy {
            reason: Busy::KeepsChanging,
        })
    }

    fn attempt(
        &self,
        lock: &File,
        journal: &Journal<'_>,
        plan: impl Fn(&Position, &Path) -> Result<Transition>,
    ) -> Result<Option<CommitId>> {
        let index_stamp = files::stamp_of(&self.index_file());
        let index = Index::copy_of(&self.git(), journal.new_index(), &self.index_file())?;
        let position = self.position(&index, index_stamp)?;
        if let Some((path, _)) = position.entries.iter().find(|(_, staged)| staged.unmerged) {
            return Err(Error::Busy {
                reason: Busy::Unresolved(path.clone()),
            });
        }
        let prepared = plan(&position, journal.folder()).and_then(|transition| {
            let steps = self.prepare(&transition, &position, &index, journal)?;
            Ok((transition, steps))
        });
        let (transition, steps) = match prepared {
            Ok(prepared) => prepared,
            // What looked like an obstacle may have been the user's git at work.
            Err(_) if !self.is_at(&position)? || journal.is_index_busy() => {
                return Ok(None);
            }
            Err(error) => return Err(error),
        };

        let plan = Plan::new(&transition, position.branch.clone(), steps);
        // Where HEAD stays, the plan's being there is what decides, so it is written last.
        let head_stays = transition.target == position.head;
        if !head_stays {
            journal.record(&plan)?;
        }
        journal.lock_index()?;
        if !self.is_at(&position)? || !plan.steps.iter().all(|step| step.is_due(&self.root)) {
            return Ok(None);
        }
        if head_stays {
            journal.record(&plan)?;
            return Ok(Some(transition.target));
        }
        let update = [
            "update-ref",
            "-m",
            transition.reason,
            "HEAD",
            transition.target.as_str(),
            position.head.as_str(),
        ];
        match self.git().call(update).holding(lock).run() {
            Ok(_) => Ok(Some(transition.target)),
            Err(_) if self.head()?.as_ref() == Some(&transition.target) => {
                Ok(Some(transition.target))
            }
            Err(_) if !self.is_at(&position)? => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub(super) fn position(&self, index: &Index, index_stamp: Option<Stamp>) -> Result<Position> {
        let head = self.head()?.ok_or_else(|| Error::NoCommits {
            folder: self.root.clone(),
        })?;
        Ok(Position {
            head,
            branch: self.branch()?,
            index_stamp,
            entries: index.entries()?,
        })
    }

    fn is_at(&self, position: &Position) -> Result<bool> {
        Ok(files::stamp_of(&self.index_file()) == position.index_stamp
            && self.head()?.as_ref() == Some(&position.head)
            && self.branch()? == position.branch)
    }

    /// Refuses if work would be lost; otherwise writes the new files and index into the journal.
    fn prepare(
        &self,
        transition: &Transition,
        position: &Position,
        index: &Index,
        journal: &Journal<'_>,
    ) -> Result<Vec<Step>> {
        let git = self.git();
        let between = |[from, to]: &[CommitId; 2]| tree_changes(&git, from.as_str(), to.as_str());
        let (mut file_changes, index_changes) =
            (between(&transition.files)?, between(&transition.index)?);
        file_changes.retain(|change| !position.is_sparse(&self.root, &change.path));
        // Stamped before they are read, so that an edit at any later time is noticed.
        let steps: Vec<_> = file_changes
            .iter()
            .map(|change| Step::new(&self.root, change))
            .collect();
        self.refuse_loss(&file_changes, &index_changes, position, journal.folder())?;

        let is_file = |change: &&TreeChange| {
            change
                .new
                .as_ref()
                .is_some_and(|entry| !entry.is_submodule())
        };
        let written: Vec<_> = file_changes
            .iter()
            .filter(is_file)
            .map(|change| change.path.clone())
            .collect();
        let converting = git_dir::filters_run_in(
            git.clone(),
            &git_dir::conversion_settings(&git)?,
            &self.root,
        );
        Index::of_tree(
            &converting,
            journal.folder().join("target"),
            transition.files[1].as_str(),
        )?
        .extract(&written, &journal.new_files())?;

        let edits: Vec<Edit> = index_changes
            .into_iter()
            .map(|change| (change.path, change.new))
            .collect();
        files::write(
            &journal.index_edits(),
            index_info(&edits, position.head.as_str().len()),
        )?;
        index.edit(&edits)?;
        let still_sparse = edits
            .into_iter()
            .filter(|(path, entry)| entry.is_some() && position.is_sparse(&self.root, path));
        index.update(
            &still_sparse.map(|(path, _)| path).collect::<Vec<_>>(),
            &["--skip-worktree"],
        )?;
        Ok(steps)
    }

    fn refuse_loss(
        &self,
        files: &[TreeChange],
        index: &[TreeChange],
        position: &Position,
        scratch: &Path,
    ) -> Result<()> {
        let replaced: Vec<Edit> = files
            .iter()
            .filter(|change| change.old.is_some())
            .map(|change| (change.path.clone(), change.old.clone()))
            .collect();
        let mut paths = self.differing(&replaced, position, scratch)?;
        paths.extend(
            index
                .iter()
                .filter(|change| position.entry(&change.path) != change.old.as_ref())
                .map(|change| change.path.clone()),
        );
        paths.sort();
        paths.dedup();
        if !paths.is_empty() {
            return Err(Error::LocalChanges { paths });
        }
        let paths = self.in_the_way(files)?;
        if paths.is_empty() {
            Ok(())
        } else {
            Err(Error::WouldOverwrite { paths })
        }
    }
}
