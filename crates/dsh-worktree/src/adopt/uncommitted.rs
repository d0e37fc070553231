//! Adopting into the user's files alone. HEAD and the index stay as they are.
//!
//! What was done is kept as a commit of the files afterwards. Its parent holds the files before,
//! and that one's parent is HEAD at the time. The journal moves its ref together with the files,
//! since after a kill and an edit the files alone cannot tell what happened. While nothing is
//! applied, that ref names the work itself.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use super::transition::{Position, Transition};
use crate::index::{Edit, Index};
use crate::repository::{aside_ref, prepared_ref};
use crate::{CommitId, Error, RepoPath, Result, Workspace, files};

/// What [`Workspace::apply`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Applied {
    /// HEAD, which did not move.
    pub head: CommitId,
    /// Whether HEAD was not the base, so that the change was merged onto it.
    pub merged: bool,
}

impl Workspace {
    /// Writes the changes of `work` into the user's files. They are merged with HEAD, and with
    /// the `earlier` work of `id` that was applied before.
    ///
    /// # Errors
    /// As [`Workspace::adopt`].
    pub fn apply(&self, id: &str, work: &CommitId, earlier: &[CommitId]) -> Result<Applied> {
        let lock = self.lock_and_recover()?;
        let mark = aside_ref(id, work, None);
        // It may be left from files that the user put back, and must not pass for this attempt's.
        self.set_mark(&mark, work.as_str(), &lock)?;
        let head = self.transit(&lock, |position, scratch| {
            let head = &position.head;
            let start = self.start_of_part(id, work, head)?;
            let mut known = BTreeMap::from_iter(start.uncommitted);
            for earlier in earlier {
                let applied = self.applied(id, earlier)?;
                let committed = self.committed_since(&applied, head)?;
                let edits = self.edits_between(&self.parent_of(&applied)?, &applied)?;
                known.extend(edits.into_iter().filter(|it| !committed.contains(&it.0)));
            }
            let known: Vec<Edit> = known.into_iter().collect();
            let after = self.repository.pin(&prepared_ref(id), head, || {
                let files = self.overlay(head, &known, head, scratch)?;
                let files = self.repository.tree_of(&files)?;
                let before = self.repository.commit(&files, head, "Files before")?;
                let merged = self.merge(&start.base, &before, work)?;
                if merged == files {
                    return Err(Error::AlreadyInHead);
                }
                self.repository.commit(&merged, &before, "Files after")
            })?;
            Ok(Transition {
                target: head.clone(),
                files: [self.parent_of(&after)?, after.clone()],
                index: [head.clone(), head.clone()],
                mark: Some((mark.clone(), after)),
                reason: "dshx adopt",
            })
        })?;
        let merged = head != self.start_of(id, work)?.committed;
        Ok(Applied { head, merged })
    }

    /// Whether `work` was applied, and the user has not put all its files back since.
    pub fn is_applied(&self, id: &str, work: &CommitId) -> Result<bool> {
        let Some(applied) = self.marked(id, work)? else {
            return Ok(false);
        };
        let position = self.position(&Index::at(&self.git(), self.index_file()), None)?;
        let scratch = files::temp_dir()?;
        Ok(!self
            .to_put_back(&applied, &position, scratch.path())?
            .is_empty())
    }

    /// Takes back what [`Workspace::apply`] wrote, from the index too if the user has staged it.
    ///
    /// # Errors
    /// [`Error::CommittedSince`], and [`Error::LocalChanges`] if the files were edited since.
    pub fn unapply(&self, id: &str, work: &CommitId) -> Result<CommitId> {
        let lock = self.lock_and_recover()?;
        let applied = self.applied(id, work)?;
        self.transit(&lock, |position, scratch| {
            let head = &position.head;
            self.require_uncommitted(id, work)?;
            let back = self.to_put_back(&applied, position, scratch)?;
            let mut staged = self.edits_between(&self.parent_of(&applied)?, &applied)?;
            staged.retain(|(path, entry)| position.entry(path) == entry.as_ref());
            Ok(Transition {
                target: head.clone(),
                files: [
                    applied.clone(),
                    self.overlay(&applied, &back, head, scratch)?,
                ],
                index: [self.overlay(head, &staged, head, scratch)?, head.clone()],
                mark: Some((aside_ref(id, work, None), work.clone())),
                reason: "dshx undo",
            })
        })
    }

    /// Refuses once a file that `work` was applied to is committed.
    ///
    /// # Errors
    /// [`Error::CommittedSince`].
    pub fn require_uncommitted(&self, id: &str, work: &CommitId) -> Result<()> {
        let paths = self.committed_since(&self.applied(id, work)?, &self.resolve("HEAD")?)?;
        if paths.is_empty() {
            Ok(())
        } else {
            Err(Error::CommittedSince { paths })
        }
    }

    pub(super) fn set_mark(&self, name: &str, commit: &str, mutex: &File) -> Result<()> {
        // Only dshx writes this ref, and under the mutex, so a lock on it is a killed git's.
        files::remove(&self.repository.path().join(format!("{name}.lock")))?;
        let words = ["update-ref", name, commit];
        self.git().call(words).holding(mutex).run().map(drop)
    }

    fn marked(&self, id: &str, work: &CommitId) -> Result<Option<CommitId>> {
        let marked = self.repository.adopted_aside_as(id, work, None)?;
        Ok(marked.filter(|it| it != work))
    }

    fn applied(&self, id: &str, work: &CommitId) -> Result<CommitId> {
        self.marked(id, work)?
            .ok_or_else(|| Error::UnknownRevision {
                rev: work.to_string(),
            })
    }

    /// The files that it wrote, and that `head` has otherwise than HEAD had at the time.
    fn committed_since(&self, applied: &CommitId, head: &CommitId) -> Result<Vec<RepoPath>> {
        let before = self.parent_of(applied)?;
        let committed = self.paths_between(&self.parent_of(&before)?, head)?;
        let written = self.edits_between(&before, applied)?.into_iter();
        let written = written.map(|(path, _)| path);
        Ok(written.filter(|path| committed.contains(path)).collect())
    }

    /// The earlier state of each file that it wrote, and that is not in that state now.
    fn to_put_back(
        &self,
        applied: &CommitId,
        position: &Position,
        scratch: &Path,
    ) -> Result<Vec<Edit>> {
        let mut earlier = self.edits_between(applied, &self.parent_of(applied)?)?;
        let differing = self.differing(&earlier, position, scratch)?;
        earlier.retain(|(path, _)| differing.binary_search(path).is_ok());
        Ok(earlier)
    }
}
