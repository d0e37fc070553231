//! The facts of dsh-worktree and dsh-sandbox, which depend on no catalogue.

// Their enums are non-exhaustive, so it takes this lint to notice a variant that has no words.
#![deny(clippy::wildcard_enum_match_arm)]

use std::path::Path;

use dsh_sandbox::Unavailable;
use dsh_words::{GeneralFact, GitFact, Items, Message, RevisionFact, RoundFact};
use dsh_worktree::{Busy, Error, Omission, OmissionReason, Unsupported};

const LISTED_PATHS: usize = 20;

fn name(path: &Path) -> String {
    path.display().to_string()
}

/// The cause, and the way out where there is one.
pub(crate) fn of_git(error: &Error) -> Message {
    let cause = git_cause(error);
    if error.is_disk_full() {
        return cause.with_hint(GitFact::FreeSpace);
    }
    cause
}

fn git_cause(error: &Error) -> Message {
    let paths = Items::up_to(LISTED_PATHS, error.paths());
    Message::from(match error {
        Error::GitMissing(cause) => GitFact::Missing {
            cause: cause.to_string(),
        },
        Error::GitTooOld { version } => GitFact::TooOld {
            version: version.clone(),
        },
        Error::Git {
            command,
            message,
            is_disk_full,
        } => {
            let (command, output) = (command.clone(), message.clone());
            if *is_disk_full {
                GitFact::FailedOnFullDisk { command, output }
            } else {
                GitFact::Failed { command, output }
            }
        }
        Error::UnknownOutput { command } => GitFact::UnknownOutput {
            command: command.to_string(),
        },
        Error::Io { path, cause } => {
            return Message::from(GeneralFact::About {
                names: Items::of(&[path.display()]),
                cause: Message::verbatim(cause),
            });
        }
        Error::Output(cause) => GitFact::CannotWrite {
            cause: cause.to_string(),
        },
        Error::NotARepository { folder } => GitFact::NotARepository {
            folder: name(folder),
        },
        Error::NoCommits { folder } => GitFact::NoCommits {
            folder: name(folder),
        },
        Error::Unsupported { folder, reason } => GitFact::Unsupported {
            folder: name(folder),
            reason: unsupported(reason),
        },
        Error::UnknownRevision { rev } => GitFact::UnknownRevision {
            revision: rev.clone(),
        },
        Error::BadGlob { pattern, reason } => GitFact::BadPattern {
            pattern: pattern.clone(),
            reason: reason.clone(),
        },
        Error::GlobLeaves { pattern } => GitFact::PatternLeaves {
            pattern: pattern.clone(),
        },
        Error::NoSuchFile { path } => GitFact::NoSuchFile { path: path.clone() },
        Error::LinksLeave { .. } => GitFact::LinksLeave { paths },
        Error::Conflict { .. } => GitFact::Conflict { paths },
        Error::WouldOverwrite { .. } => GitFact::WouldOverwrite { paths },
        Error::LocalChanges { .. } => GitFact::LocalChanges { paths },
        Error::UncommittedChanged { .. } => GitFact::UncommittedChanged { paths },
        Error::Busy { reason } => GitFact::Busy {
            reason: busy(reason),
        },
        Error::OtherAdopted { commit } => GitFact::OtherAdopted {
            commit: commit.short().into(),
        },
        Error::AlreadyInHead => GitFact::AlreadyInHead,
        Error::NotHead { commit } => GitFact::NotHead {
            commit: commit.short().into(),
        },
        Error::Pushed { commit, remote } => GitFact::Pushed {
            commit: commit.short().into(),
            remote: remote.clone(),
        },
        Error::BadBranchName { name } => {
            return RevisionFact::BadBranchName { name: name.clone() }.into();
        }
        Error::BranchExists { name } => {
            return RevisionFact::BranchExists { name: name.clone() }.into();
        }
        Error::BranchMoved { name } => {
            return RevisionFact::BranchMoved { name: name.clone() }.into();
        }
        Error::BranchInUse { name, folder } => {
            let (name, folder) = (name.clone(), folder.clone());
            return RevisionFact::BranchInUse { name, folder }.into();
        }
        Error::CommittedSince { .. } => return RevisionFact::CommittedSince { paths }.into(),
        // Its own way out would say that nothing was changed.
        Error::Unfinished(cause) => GitFact::Unfinished {
            cause: Message::verbatim(cause),
        },
        _ => return Message::verbatim(error),
    })
}

fn unsupported(reason: &Unsupported) -> Message {
    Message::from(match *reason {
        Unsupported::BrokenGitFolder => GitFact::BrokenGitFolder,
        Unsupported::TooLarge => GitFact::TooLarge,
        Unsupported::TooManyUntracked(limit) => GitFact::TooManyUntracked { limit },
        Unsupported::HomeFolder => GitFact::HomeFolder,
        Unsupported::Bare => GitFact::Bare,
        Unsupported::LineBreakInPath => GitFact::LineBreakInPath,
        Unsupported::WorktreeElsewhere => GitFact::WorktreeElsewhere,
        Unsupported::NotInBase => GitFact::NotInBase,
        Unsupported::OtherBase => GitFact::OtherBase,
        Unsupported::NotKept => GitFact::NotKept,
        Unsupported::Replaced => GitFact::Replaced,
        Unsupported::OtherFormat => GitFact::OtherFormat,
        Unsupported::NewerFormat(version) => GitFact::NewerFormat { version },
        Unsupported::NewerAdoption(version) => GitFact::NewerAdoption { version },
        Unsupported::Other(ref text) => return Message::verbatim(text),
        _ => return Message::verbatim(reason),
    })
}

fn busy(reason: &Busy) -> Message {
    Message::from(match reason {
        Busy::InProgress(command) => GitFact::InProgress {
            command: command.to_string(),
        },
        Busy::Locked(path) => GitFact::Locked { path: name(path) },
        Busy::KeepsChanging => GitFact::KeepsChanging,
        Busy::Unresolved(path) => GitFact::Unresolved {
            path: path.to_string(),
        },
        _ => return Message::verbatim(reason),
    })
}

pub(crate) fn of_omission(omission: &Omission) -> Message {
    let path = omission.path.to_string();
    Message::from(match omission.reason {
        OmissionReason::Ignored => GitFact::OmittedAsIgnored { path },
        OmissionReason::Prepared => GitFact::OmittedAsPrepared { path },
        OmissionReason::Submodule => GitFact::OmittedInSubmodule { path },
        OmissionReason::Unstorable => GitFact::OmittedAsUnstorable { path },
        _ => return Message::verbatim(omission),
    })
}

/// Why this machine has no sandbox, without the way out that [`crate::Error::message`] adds.
pub fn why_no_sandbox(cause: &Unavailable) -> Message {
    Message::from(match cause {
        Unavailable::NotInstalled => RoundFact::NoBubblewrap,
        Unavailable::Broken { program, reason } => RoundFact::SandboxBroken {
            program: name(program),
            reason: reason.clone(),
        },
        Unavailable::Unsupported => RoundFact::NoSandboxForSystem,
        _ => return Message::verbatim(cause),
    })
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;

    use dsh_words::Language;

    use super::*;

    #[test]
    fn the_catalogue_says_what_the_library_says_and_adds_the_way_out() {
        let commit = || "1234567890".repeat(4).parse().unwrap();
        let paths = (0..22).map(|n| n.to_string().as_str().into()).collect();
        let cases = [
            (Error::WouldOverwrite { paths }, "move those files aside"),
            (Error::NotHead { commit: commit() }, "git revert 123"),
            (
                Error::Pushed {
                    commit: commit(),
                    remote: "origin/main".into(),
                },
                "git revert 123",
            ),
            (
                Error::Busy {
                    reason: Busy::InProgress("rebase"),
                },
                "finish or abort",
            ),
            (
                Error::Output(ErrorKind::StorageFull.into()),
                "free some space",
            ),
            (
                Error::Git {
                    command: "add".into(),
                    message: "no".into(),
                    is_disk_full: true,
                },
                "free some space",
            ),
        ];

        for (error, way_out) in cases {
            let message = of_git(&error);
            let (cause, hint) = message.split_once("\nhint: ").unwrap();
            assert_eq!(cause, error.to_string());
            assert!(hint.contains(way_out), "{hint}");
            assert!(message.on_page(Language::Chinese).contains("\n提示："));
        }
    }
}
