use super::transition::Transition;
use crate::repository::UNDO_REFS;
use crate::{CommitId, Error, RepoPath, Result, Workspace, read};

/// What [`Workspace::undo`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Undo {
    /// HEAD now.
    pub head: CommitId,
    /// Whether the commit was already gone, and this call changed nothing.
    pub already: bool,
    /// The user's files that the adoption had committed, and that are uncommitted again.
    pub uncommitted: Vec<RepoPath>,
}

/// Holds the user's files from before an adoption that committed them; its parent holds the index.
pub(super) fn undo_ref(commit: &CommitId) -> String {
    format!("{UNDO_REFS}{commit}")
}

impl Workspace {
    /// Takes back the adoption that made `commit`. Unrelated edits stay.
    ///
    /// # Errors
    /// [`Error::NotHead`], [`Error::Pushed`], and [`Error::LocalChanges`] if adopted files were
    /// edited since.
    pub fn undo(&self, commit: &CommitId) -> Result<Undo> {
        let lock = self.lock_and_recover()?;
        let parent = self.parent_of(commit)?;
        let before = self.repository.read_ref(&undo_ref(commit))?;
        let already = self.head()?.as_ref() == Some(&parent) && !self.is_in_use(commit)?;
        if !already {
            self.transit(&lock, |position, _| {
                self.require_undoable_at(&position.head, commit)?;
                let (files, index) = match &before {
                    Some(before) => (before.clone(), self.parent_of(before)?),
                    None => (parent.clone(), parent.clone()),
                };
                Ok(Transition {
                    target: parent.clone(),
                    files: [commit.clone(), files],
                    index: [commit.clone(), index],
                    mark: None,
                    reason: "dshx undo",
                })
            })?;
        }
        let mut uncommitted = Vec::new();
        if let Some(before) = before {
            let changes = read::tree_changes(&self.git(), parent.as_str(), before.as_str())?;
            uncommitted.extend(changes.into_iter().map(|change| change.path));
            self.repository.delete_ref(&undo_ref(commit)).ok();
        }
        Ok(Undo {
            head: parent,
            already,
            uncommitted,
        })
    }

    /// Refuses to take `commit` back from `head`, unless it is that commit and unpushed.
    ///
    /// # Errors
    /// [`Error::NotHead`] and [`Error::Pushed`].
    pub fn require_undoable_at(&self, head: &CommitId, commit: &CommitId) -> Result<()> {
        if head != commit {
            return Err(Error::NotHead {
                commit: commit.clone(),
            });
        }
        self.require_unpushed(commit)
    }

    pub(super) fn require_unpushed(&self, commit: &CommitId) -> Result<()> {
        match self.ref_with(commit, "refs/remotes")? {
            Some(remote) => Err(Error::Pushed {
                commit: commit.clone(),
                remote,
            }),
            None => Ok(()),
        }
    }
}
