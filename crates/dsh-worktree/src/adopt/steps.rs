//! Commits that are made from captures: a part of one, the step between two, and two combined.

use std::collections::HashSet;

use super::{Share, Start};
use crate::index::Edit;
use crate::{CommitId, RepoPath, Result, Workspace, files, read};

impl Workspace {
    /// A commit beside `work`, with only those of its changes that `is_wanted`. The same changes
    /// give the same commit.
    pub fn part_of(
        &self,
        work: &CommitId,
        is_wanted: impl Fn(&RepoPath) -> bool,
    ) -> Result<CommitId> {
        let base = self.parent_of(work)?;
        let mut edits = self.edits_between(&base, work)?;
        edits.retain(|(path, _)| is_wanted(path));
        let files = self.overlay(&base, &edits, &base, files::temp_dir()?.path())?;
        let tree = self.repository.tree_of(&files)?;
        self.repository.commit_dated(&tree, &base, work)
    }

    /// A commit on `earlier` with the files of `work`, which holds what changed between the two.
    pub fn step_to(&self, work: &CommitId, earlier: &CommitId) -> Result<CommitId> {
        let tree = self.repository.tree_of(work)?;
        self.repository.commit_dated(&tree, earlier, work)
    }

    /// A commit beside `work` that also has the changes from `earlier` to `other`.
    ///
    /// # Errors
    /// [`Error::Conflict`](crate::Error::Conflict) if both changed the same lines.
    pub fn combine(
        &self,
        work: &CommitId,
        earlier: &CommitId,
        other: &CommitId,
    ) -> Result<CommitId> {
        let tree = self.merge(earlier, work, &self.step_to(other, earlier)?)?;
        let base = self.parent_of(work)?;
        self.repository.commit_dated(&tree, &base, work)
    }

    /// Where a part started, with the uncommitted work in its files that `parent` still lacks.
    pub(super) fn start_of_part(
        &self,
        id: &str,
        part: &CommitId,
        parent: &CommitId,
    ) -> Result<Start> {
        let mut start = self.start_of(id, part)?;
        start.share = Share::Part;
        if !start.uncommitted.is_empty() {
            let taken = self.paths_between(&start.base, part)?;
            let committed = self.paths_between(&start.committed, parent)?;
            let goes_along = |(path, _): &Edit| taken.contains(path) && !committed.contains(path);
            start.uncommitted.retain(goes_along);
        }
        Ok(start)
    }

    pub(super) fn edits_between(&self, from: &CommitId, to: &CommitId) -> Result<Vec<Edit>> {
        let changes = read::tree_changes(&self.git(), from.as_str(), to.as_str())?;
        Ok(changes.into_iter().map(|it| (it.path, it.new)).collect())
    }

    pub(super) fn paths_between(
        &self,
        from: &CommitId,
        to: &CommitId,
    ) -> Result<HashSet<RepoPath>> {
        let edits = self.edits_between(from, to)?;
        Ok(edits.into_iter().map(|(path, _)| path).collect())
    }
}
