use std::io;
use std::path::{Path, PathBuf};

use crate::{CommitId, RepoPath};

/// The result of any call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Ends the message of a git command that failed on a full disk.
pub(crate) const DISK_FULL: &str = " (the disk is full)";

/// What went wrong. [`Error::hint`] gives the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The git executable could not be started.
    #[error("cannot run git: {0}")]
    GitMissing(io::Error),
    /// The git executable lacks commands that we need.
    #[error("git {version} is too old")]
    GitTooOld {
        /// The version found.
        version: String,
    },
    /// A git command failed.
    #[error("git {command} failed: {message}")]
    Git {
        /// The subcommand.
        command: String,
        /// What it printed.
        message: String,
    },
    /// A file operation failed.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
    /// The caller's writer failed.
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    /// The folder is in no repository, or in one that ignores it.
    #[error("{} is not in a git repository", folder.display())]
    NotARepository {
        /// The folder asked for.
        folder: PathBuf,
    },
    /// HEAD is unborn.
    #[error("the repository at {} has no commit yet", folder.display())]
    NoCommits {
        /// The repository's top folder.
        folder: PathBuf,
    },
    /// A repository or folder that we cannot serve.
    #[error("cannot work in {}: {reason}", folder.display())]
    Unsupported {
        /// The folder asked for.
        folder: PathBuf,
        /// Why not.
        reason: String,
    },
    /// A revision that names no commit.
    #[error("{rev:?} is not a commit in this repository")]
    UnknownRevision {
        /// The text given.
        rev: String,
    },
    /// A pattern that does not parse.
    #[error("bad file pattern {pattern:?}: {reason}")]
    BadGlob {
        /// The text given.
        pattern: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The commit holds no such file.
    #[error("there is no file {path:?} in that result; paths start at the repository's root")]
    NoSuchFile {
        /// The path asked for.
        path: String,
    },
    /// Symbolic links that would let a run reach outside its tree.
    #[error("symbolic links lead out of the project: {}", list(paths))]
    LinksLeave {
        /// The links.
        paths: Vec<RepoPath>,
    },
    /// The capture conflicts with commits made since its base.
    #[error("the change conflicts with the current commit in: {}", list(paths))]
    Conflict {
        /// The conflicting files.
        paths: Vec<RepoPath>,
    },
    /// Untracked or ignored files are in the way.
    #[error("this would replace files that git does not track: {}", list(paths))]
    WouldOverwrite {
        /// The files in the way.
        paths: Vec<RepoPath>,
    },
    /// Uncommitted edits are in the way.
    #[error("this would overwrite uncommitted changes in: {}", list(paths))]
    LocalChanges {
        /// The edited files.
        paths: Vec<RepoPath>,
    },
    /// Uncommitted work that is part of the base is no longer what it was.
    #[error(
        "uncommitted files that were part of the base have changed since: {}",
        list(paths)
    )]
    UncommittedChanged {
        /// The changed files.
        paths: Vec<RepoPath>,
    },
    /// Git is in the middle of something else.
    #[error("the repository is busy: {reason}")]
    Busy {
        /// What it is doing.
        reason: String,
    },
    /// Another capture with the same id is adopted.
    #[error("another candidate of this round is already adopted, as {}", commit.short())]
    OtherAdopted {
        /// That adoption's commit.
        commit: CommitId,
    },
    /// The adoption would be an empty commit.
    #[error("HEAD has this change already, so there is nothing to commit")]
    AlreadyInHead,
    /// The adoption to undo is not the current commit.
    #[error("the adopted commit {} is no longer HEAD", commit.short())]
    NotHead {
        /// The adoption's commit.
        commit: CommitId,
    },
    /// The adoption to undo is on a remote.
    #[error("the adopted commit {} is already pushed to {remote}", commit.short())]
    Pushed {
        /// The adoption's commit.
        commit: CommitId,
        /// A remote-tracking branch that has it.
        remote: String,
    },
    /// The branch moved, and some files could not follow yet.
    #[error("HEAD has moved, but not all files could be updated: {0}")]
    Unfinished(Box<Error>),
}

impl Error {
    /// What the user can do about it, where the message does not say.
    pub fn hint(&self) -> Option<String> {
        let text = match self {
            Self::GitMissing(_) | Self::GitTooOld { .. } => "install git 2.38 or later, on PATH",
            Self::NotARepository { .. } => "run `git init` and make a first commit",
            Self::NoCommits { .. } => "make a first commit",
            Self::LinksLeave { .. } => "remove the links, ignore them, or make them relative",
            Self::Conflict { .. } => {
                "nothing was changed; export the patch and apply it with `git apply --3way`"
            }
            Self::WouldOverwrite { .. } => {
                "nothing was changed; move those files aside and try again"
            }
            Self::LocalChanges { .. } => {
                "nothing was changed; commit or stash those files and try again"
            }
            Self::UncommittedChanged { .. } => {
                "nothing was changed; put those files back as they were, or export the patch and apply it"
            }
            Self::Busy { .. } => "nothing was changed; finish or abort that, and try again",
            Self::OtherAdopted { .. } => "undo that adoption first",
            Self::Unfinished(_) => {
                "fix the cause; the next command in this repository finishes the update"
            }
            Self::NotHead { commit } | Self::Pushed { commit, .. } => {
                return Some(format!("take it back with `git revert {}`", commit.short()));
            }
            _ if self.is_disk_full() => "free some space, and try again",
            _ => return None,
        };
        Some(text.to_owned())
    }

    fn is_disk_full(&self) -> bool {
        match self {
            Self::Git { message, .. } => message.ends_with(DISK_FULL),
            Self::Io { cause, .. } | Self::Output(cause) => {
                cause.kind() == io::ErrorKind::StorageFull
            }
            _ => false,
        }
    }

    /// All the files that the error is about; the message names the first twenty.
    pub fn paths(&self) -> &[RepoPath] {
        match self {
            Self::LinksLeave { paths }
            | Self::Conflict { paths }
            | Self::WouldOverwrite { paths }
            | Self::LocalChanges { paths }
            | Self::UncommittedChanged { paths } => paths,
            _ => &[],
        }
    }

    pub(crate) fn unsupported(folder: &Path, reason: impl Into<String>) -> Self {
        Self::Unsupported {
            folder: folder.to_owned(),
            reason: reason.into(),
        }
    }

    pub(crate) fn unreadable(command: &str) -> Self {
        Self::Git {
            command: command.to_owned(),
            message: "its output has an unknown form".to_owned(),
        }
    }
}

fn list(paths: &[RepoPath]) -> String {
    const SHOWN: usize = 20;
    let mut names: Vec<String> = paths.iter().take(SHOWN).map(ToString::to_string).collect();
    if paths.len() > SHOWN {
        names.push(format!("and {} more", paths.len() - SHOWN));
    }
    names.join(", ")
}

/// Names the file that an I/O error is about.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io {
            path: path.to_owned(),
            cause,
        })
    }
}
