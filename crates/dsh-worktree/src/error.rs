use std::io;
use std::path::{Path, PathBuf};

use crate::{CommitId, RepoPath};

/// The result of any call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, with the facts from which a frontend can word a way out.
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
    #[error("git {command} failed: {message}{}", if *is_disk_full { " (the disk is full)" } else { "" })]
    Git {
        /// The subcommand.
        command: String,
        /// What it printed.
        message: String,
        /// A full disk is the likely cause.
        is_disk_full: bool,
    },
    /// A git command printed what we cannot read.
    #[error("git {command} failed: its output has an unknown form")]
    UnknownOutput {
        /// The subcommand.
        command: &'static str,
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
        reason: Unsupported,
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
    /// A pattern that is empty, or leaves the project.
    #[error("bad file pattern {pattern:?}: it must name files inside the project")]
    GlobLeaves {
        /// The text given.
        pattern: String,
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
        reason: Busy,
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
    /// Git does not take this for the name of a branch.
    #[error("{name:?} cannot be the name of a branch")]
    BadBranchName {
        /// The text given.
        name: String,
    },
    /// The branch to make is there already.
    #[error("the branch {name} exists already")]
    BranchExists {
        /// Its name.
        name: String,
    },
    /// The branch that an adoption made has other commits now.
    #[error("the branch {name} has moved since the adoption")]
    BranchMoved {
        /// Its name.
        name: String,
    },
    /// Moving the branch would leave a checkout's files behind.
    #[error("the branch {name} is checked out in {folder}")]
    BranchInUse {
        /// Its name.
        name: String,
        /// That checkout.
        folder: String,
    },
    /// Files that were adopted without a commit have been committed.
    #[error("these files have been committed since the adoption: {}", list(paths))]
    CommittedSince {
        /// The files.
        paths: Vec<RepoPath>,
    },
    /// The branch moved, and some files could not follow yet.
    #[error("HEAD has moved, but not all files could be updated: {0}")]
    Unfinished(Box<Error>),
}

/// Why a folder cannot be served.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unsupported {
    /// Git does not take its `.git` for a repository.
    #[error("its .git is not a usable repository; repair or remove it")]
    BrokenGitFolder,
    /// It is too large for a first commit.
    #[error("its files exceed 2 GiB; add the large ones to .gitignore")]
    TooLarge,
    /// It has more untracked files than this limit.
    #[error("it has over {0} untracked files; add the generated ones to .gitignore")]
    TooManyUntracked(usize),
    /// Taking all its files would take the user's.
    #[error("it is a home folder, or holds one; change to the project's own folder")]
    HomeFolder,
    /// It has no files checked out.
    #[error("it is a bare repository or a git directory; use a checkout of it")]
    Bare,
    /// Git's answers about it could not be told apart.
    #[error("its path contains a line break")]
    LineBreakInPath,
    /// Its repository's files are somewhere else.
    #[error("core.worktree points at another folder")]
    WorktreeElsewhere,
    /// The base commit lacks it.
    #[error("it is not a folder in the base commit")]
    NotInBase,
    /// The tree was made from another commit.
    #[error("it has another base")]
    OtherBase,
    /// The pool does not keep it.
    #[error("it is not a kept tree")]
    NotKept,
    /// A link or a file stands where the tree was.
    #[error("the tree was replaced by something else")]
    Replaced,
    /// A file of ours cannot be read.
    #[error("it is of another format")]
    OtherFormat,
    /// A later release stored it, in this format.
    #[error("its format {0} is from a newer release; upgrade")]
    NewerFormat(u64),
    /// A later release was killed while it adopted, and left a journal of this format.
    #[error("a newer release left an unfinished adoption (format {0}); run that release once")]
    NewerAdoption(u64),
    /// What git or a parser said of it.
    #[error("{0}")]
    Other(String),
}

/// What keeps a repository from taking a commit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Busy {
    /// The user is part-way through this git command.
    #[error("a {0} is in progress")]
    InProgress(&'static str),
    /// This lock file exists.
    #[error("another git command holds {} (if none is running, remove that file)", .0.display())]
    Locked(PathBuf),
    /// It changed during every attempt.
    #[error("other commands keep changing it")]
    KeepsChanging,
    /// The index has a conflict in this file.
    #[error("{0} has an unresolved conflict")]
    Unresolved(RepoPath),
}

impl Error {
    /// Whether freeing space may help.
    pub fn is_disk_full(&self) -> bool {
        match self {
            Self::Git { is_disk_full, .. } => *is_disk_full,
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
            | Self::CommittedSince { paths }
            | Self::UncommittedChanged { paths } => paths,
            _ => &[],
        }
    }

    pub(crate) fn unsupported(folder: &Path, reason: Unsupported) -> Self {
        Self::Unsupported {
            folder: folder.to_owned(),
            reason,
        }
    }

    pub(crate) fn unreadable(command: &'static str) -> Self {
        Self::UnknownOutput { command }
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
