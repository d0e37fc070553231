//! The commits that change both code and tests. Nothing is run to find them.

use dsh_worktree::{CommitId, LoggedCommit, Repository};

use super::{MAX_SOURCE_FILES, Reason};
use crate::error::Result;
use crate::project::{
    Rules, Selection, Split, only_tests, pattern, under_base_tests, without_hooks,
};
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

/// What a commit's files say about how to run its check.
pub(super) struct Hints {
    /// The check for its hidden tests alone.
    pub own_tests: Option<Selection>,
    /// The check without the scripts that run before and after the tests.
    pub bare_check: Option<String>,
    /// Whether it lists other dependencies than the newest commit.
    pub has_other_dependencies: bool,
}

impl Candidate {
    pub fn hints(
        &self,
        repository: &Repository,
        newest: &CommitId,
        rules: &Rules,
    ) -> Result<Hints> {
        let (then, now) = (
            CommitFiles::of(repository, &self.commit.id)?,
            CommitFiles::of(repository, newest)?,
        );
        let mut lists = now.changed_from(&then);
        lists.retain(|path| {
            pattern!(r"\.(toml|json|lock|yaml|txt|cfg|mod|xml|gradle|kts)$|setup\.py$")
                .is_match(path)
        });
        Ok(Hints {
            own_tests: only_tests(&then, rules.check, rules.folder, &self.split.hidden),
            bare_check: without_hooks(&then, rules.check, rules.folder),
            has_other_dependencies: !under_base_tests(&then, &now, &lists, rules)
                .dependencies
                .is_empty(),
        })
    }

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
