//! A commit's files, as the knowledge of ecosystems reads them.

use std::collections::HashMap;

use dsh_worktree::{CommitId, RepoPath, Repository, StoredFiles};

use crate::error::Result;
use crate::project::Files;

pub(crate) struct CommitFiles {
    pub stored: StoredFiles,
    names: Vec<String>,
    /// The few paths whose bytes differ from their name.
    exact: HashMap<String, RepoPath>,
}

impl CommitFiles {
    pub fn of(repository: &Repository, commit: &CommitId) -> Result<Self> {
        let stored = repository.files(commit)?;
        let names: Vec<_> = stored.paths().map(ToString::to_string).collect();
        let exact = names.iter().zip(stored.paths());
        let exact = exact.filter(|(name, path)| name.as_bytes() != path.as_bytes());
        Ok(Self {
            exact: exact
                .map(|(name, path)| (name.clone(), path.clone()))
                .collect(),
            names,
            stored,
        })
    }

    /// The names of the files that were added, changed or deleted since `before`, sorted.
    pub fn changed_from(&self, before: &Self) -> Vec<String> {
        let changed = self.stored.changed_from(&before.stored);
        let mut names: Vec<_> = changed.iter().map(ToString::to_string).collect();
        names.sort();
        names
    }
}

impl Files for CommitFiles {
    fn paths(&self) -> &[String] {
        &self.names
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self.exact.get(path) {
            Some(exact) => self.stored.read(exact),
            None => self.stored.read(&path.into()),
        }
    }
}
