//! The commits that change both code and tests. Nothing is run to find them.

use dsh_worktree::{CommitId, LoggedCommit, Repository};

use super::{MAX_SOURCE_FILES, Reason};
use crate::error::Result;
use crate::project::{Rules, Split};
use crate::runner::CommitFiles;

/// A commit that may become a task.
#[derive(Clone)]
pub(super) struct Candidate {
    pub commit: LoggedCommit,
    /// Its first parent, so that a merge counts as all that it brings.
    pub base: CommitId,
    pub changed: Vec<String>,
    pub split: Split,
}

impl Candidate {
    pub fn of(
        repository: &Repository,
        commit: &LoggedCommit,
        rules: &Rules,
    ) -> Result<std::result::Result<Self, Reason>> {
        let Some(base) = commit.parents.first() else {
            return Ok(Err(Reason::NoParent));
        };
        let before = CommitFiles::of(repository, base)?;
        let after = CommitFiles::of(repository, &commit.id)?;
        let changed = after.changed_from(&before);
        let split = Split::of(&before, &after, &changed, rules);
        Ok(match (split.has_tests, split.source.len()) {
            (false, _) if split.has_inline_tests => Err(Reason::InlineTests),
            (false, _) => Err(Reason::NoTests),
            (true, 0) => Err(Reason::NoCode),
            (true, count) if count > MAX_SOURCE_FILES => Err(Reason::TooLarge),
            _ => Ok(Self {
                commit: commit.clone(),
                base: base.clone(),
                changed,
                split,
            }),
        })
    }
}
