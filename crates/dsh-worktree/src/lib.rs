#![doc = include_str!("../README.md")]

mod adopt;
mod base;
mod baseline;
mod error;
mod exclusions;
mod files;
mod frozen;
mod git;
mod git_dir;
mod globs;
mod id;
mod index;
mod live;
mod observer;
mod path;
mod platform;
mod pool;
mod read;
mod repository;
mod tree;
mod workspace;

pub use adopt::{Adoption, Undo};
pub use base::Base;
pub use baseline::Baseline;
pub use error::{Error, Result};
pub use frozen::Frozen;
pub use git::{GIT_ENV, git_version};
pub use globs::Globs;
pub use id::CommitId;
pub use observer::{Observer, Snapshot, WorkspaceDiff};
pub use path::RepoPath;
pub use pool::Pool;
pub use read::{ChangeKind, Changes, DiffText, FileChange};
pub use repository::Repository;
pub use tree::{AgentCommit, Capture, Edits, LeftTree, Omission, OmissionReason, Tree};
pub use workspace::Workspace;
