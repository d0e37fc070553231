//! Why a round or a trial was refused, or could not be changed.

mod foreign;

use std::path::PathBuf;

use dsh_evidence::record::Notice;
use dsh_evidence::settings::SettingsError;
use dsh_evidence::store::StoreError;
use dsh_words::{Items, Lines, Message, RoundFact, TrialFact};

pub use foreign::why_no_sandbox;
pub(crate) use foreign::{of_git, of_omission};

const LISTED_FILES: usize = 20;

/// A refusal or a failure. [`Error::message`] has the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum Error {
    /// The request itself is wrong, whatever the state of the repository.
    Invalid(Message),
    /// The request cannot be served as things stand.
    Refused(Message),
    /// The repository has uncommitted changes.
    Dirty(Vec<String>),
    /// This machine cannot confine commands.
    NoSandbox(dsh_sandbox::Unavailable),
    /// The network should be off, and the sandbox too.
    OfflineUnconfined,
    /// A path that the sandbox should allow does not exist.
    NothingToAllow(PathBuf),
    /// The user's ignored files and caches could not be lent to a run.
    Lending(std::io::Error),
    /// The check cannot run on the base, so it could not tell good work from bad.
    CheckCannotRun {
        /// The task, in a suite.
        task: Option<String>,
        /// The end of its output.
        reason: Message,
        /// What the sandbox kept from it.
        blame: Option<Notice>,
    },
    /// Every task of a suite passes before any work is done.
    NothingToSolve,
    /// An agent cannot run.
    Agent(dsh_agent::NotReady),
    /// Git refused, or would have lost work.
    Git(dsh_worktree::Error),
    /// A record could not be found, read or written.
    Store(StoreError),
    /// `dshx.toml` could not be used.
    Settings(SettingsError),
}

impl Error {
    /// The cause and the way out, as a fact.
    pub fn message(&self) -> Message {
        match self {
            Self::Invalid(message) | Self::Refused(message) => message.clone(),
            Self::Dirty(files) => Message::from(RoundFact::Uncommitted {
                files: Lines::List(Items::up_to(LISTED_FILES, files)),
            }),
            Self::NoSandbox(cause) => Message::from(RoundFact::NoSandbox {
                cause: why_no_sandbox(cause),
            }),
            Self::OfflineUnconfined => RoundFact::OfflineUnconfined.into(),
            Self::NothingToAllow(path) => Message::from(RoundFact::NothingToAllow {
                path: path.display().to_string(),
            }),
            Self::Lending(cause) => Message::from(RoundFact::LendingFailed {
                cause: cause.to_string(),
            }),
            Self::CheckCannotRun {
                task,
                reason,
                blame,
            } => check_cannot_run(task.clone(), reason.clone(), blame.clone()),
            Self::NothingToSolve => TrialFact::NothingToSolve.into(),
            Self::Agent(refusal) => refusal.message(),
            Self::Git(error) => of_git(error),
            Self::Store(error) => error.message(),
            Self::Settings(error) => error.message(),
        }
    }

    pub(crate) fn invalid(why: impl Into<Message>) -> Self {
        Self::Invalid(why.into())
    }

    pub(crate) fn refused(why: impl Into<Message>) -> Self {
        Self::Refused(why.into())
    }
}

fn check_cannot_run(task: Option<String>, output: Message, blame: Option<Notice>) -> Message {
    let mut cause = Message::from(RoundFact::CheckCannotRun {
        output: Lines::Text(output),
    });
    if let Some(name) = task {
        cause = TrialFact::InTask { name, cause }.into();
    }
    if let Some(notice) = blame {
        cause = cause.with_hint(notice);
    }
    cause.with_hint(RoundFact::CorrectTheCheck)
}

/// `#[from]` would make each a source too, which its message tells already.
macro_rules! wraps {
    ($($variant:ident($cause:ty),)*) => {$(
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::$variant(cause)
            }
        }
    )*};
}

wraps! {
    NoSandbox(dsh_sandbox::Unavailable),
    Agent(dsh_agent::NotReady),
    Git(dsh_worktree::Error),
    Store(StoreError),
    Settings(SettingsError),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// The first `most` items, and a count of the rest.
pub(crate) fn some_of(items: &[impl ToString], most: usize) -> Vec<String> {
    let mut shown: Vec<String> = items.iter().take(most).map(ToString::to_string).collect();
    if items.len() > most {
        shown.push(format!("and {} more", items.len() - most));
    }
    shown
}
