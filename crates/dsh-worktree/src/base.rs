use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::git::Git;
use crate::git_dir::{self, Settings};
use crate::shield::Shield;
use crate::{CommitId, RepoPath, Repository};

/// A commit that trees start from, with all that they inherit.
#[derive(Clone, Debug)]
pub struct Base {
    pub(crate) commit: CommitId,
    pub(crate) origin: Arc<Origin>,
    pub(crate) uncommitted: Vec<RepoPath>,
    pub(crate) left_out: Vec<RepoPath>,
    pub(crate) times: FileTimes,
    pub(crate) shield: Option<Shield>,
}

/// The modification times that the files of a tree get.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileTimes {
    /// Whatever they have: a recycled tree keeps old ones.
    #[default]
    Any,
    /// Those of the user's checkout where the file is the same, and else the present. The checkout's
    /// build cache is then warm, and never stale.
    OfCheckout,
    /// The present, so that any build cache builds them all again.
    New,
}

/// Where a base comes from.
#[derive(Debug)]
pub(crate) struct Origin {
    pub(crate) repository: Repository,
    /// The git directory whose settings we trust; a linked worktree has its own.
    pub(crate) git_dir: PathBuf,
    /// The top of the user's files.
    pub(crate) root: PathBuf,
    pub(crate) prefix: RepoPath,
    pub(crate) settings: Settings,
    /// The repository's own settings, as a tree gets them.
    pub(crate) tree_settings: Settings,
    /// The objects that a tree may borrow. Without any, it gets a copy of its base's.
    pub(crate) objects: Option<PathBuf>,
    /// The refs that a tree gets, as a `packed-refs` file.
    pub(crate) refs: Vec<u8>,
}

impl Base {
    pub(crate) fn new(commit: CommitId, origin: Origin) -> Self {
        Self::sharing(commit, Arc::new(origin))
    }

    pub(crate) fn sharing(commit: CommitId, origin: Arc<Origin>) -> Self {
        Self {
            commit,
            origin,
            uncommitted: Vec::new(),
            left_out: Vec::new(),
            times: FileTimes::Any,
            shield: None,
        }
    }

    /// The top of the user's own files.
    pub fn checkout(&self) -> &Path {
        &self.origin.root
    }

    /// The way from the top to the folder that the user is in.
    pub fn prefix(&self) -> &RepoPath {
        &self.origin.prefix
    }

    /// Sets the times that the files of its trees get.
    pub fn set_file_times(&mut self, times: FileTimes) {
        self.times = times;
    }

    /// The commit.
    pub fn commit(&self) -> &CommitId {
        &self.commit
    }

    /// Where it and the captures of its trees are stored.
    pub fn repository(&self) -> &Repository {
        &self.origin.repository
    }

    /// The files by which a base from [`Workspace::dirty_base`](crate::Workspace::dirty_base) differs from HEAD.
    pub fn uncommitted(&self) -> &[RepoPath] {
        &self.uncommitted
    }

    /// Dependency folders, nested repositories and likely secrets that the user has and the base does not.
    pub fn left_out(&self) -> &[RepoPath] {
        &self.left_out
    }
}

impl Origin {
    /// Git with the user's settings and objects, for use on a tree of ours.
    pub(crate) fn git(&self) -> Git {
        let folder = if self.root.is_dir() {
            &self.root
        } else {
            &self.git_dir
        };
        git_dir::filters_run_in(Git::at(&self.git_dir), &self.settings, folder)
    }

    /// Equal for origins that write the same bytes for the same commit.
    pub(crate) fn pool_key(&self) -> String {
        let mut hasher = DefaultHasher::new();
        (self.repository.path(), &self.settings).hash(&mut hasher);
        for file in [
            self.repository.path().join("info/attributes"),
            self.git_dir.join("info/sparse-checkout"),
        ] {
            std::fs::read(file).ok().hash(&mut hasher);
        }
        format!("{:016x}", hasher.finish())
    }
}
