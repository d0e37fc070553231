//! Why a round or a trial was refused, or could not be changed.

use std::path::PathBuf;

use dsh_evidence::record::Notice;
use dsh_evidence::settings::SettingsError;
use dsh_evidence::store::StoreError;

/// A refusal or a failure. Its text names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request itself is wrong, whatever the state of the repository.
    #[error("{0}")]
    Invalid(String),
    /// The request cannot be served as things stand.
    #[error("{0}")]
    Refused(String),
    /// The repository has uncommitted changes.
    #[error(
        "the repository has uncommitted changes:\n{}\nhint: commit them, pass --dirty to start from them, or pass --base HEAD to start from the last commit",
        list_files(.0)
    )]
    Dirty(Vec<String>),
    /// This machine cannot confine commands.
    #[error(
        "there is no sandbox for what the models write: {0}\n\
         hint: --no-sandbox, or the setting compare.sandbox = false, runs it with all your rights"
    )]
    NoSandbox(#[from] dsh_sandbox::Unavailable),
    /// The network should be off, and the sandbox too.
    #[error("only the sandbox can switch the network off; drop --no-sandbox or --network off")]
    OfflineUnconfined,
    /// A path that the sandbox should allow does not exist.
    #[error(
        "--allow-read or --allow-write names {0}, which does not exist; create it, or correct the path"
    )]
    NothingToAllow(PathBuf),
    /// The user's ignored files and caches could not be lent to a run.
    #[error("your dependencies and caches could not be lent to it: {0}")]
    Lending(std::io::Error),
    /// The check cannot run on the base, so it could not tell good work from bad.
    #[error(
        "{}the check cannot run on the untouched base, so no model was paid:\n  {}\n{}\
         hint: correct --check or --setup; if the task is to make it run, pass --force",
        .task.as_ref().map(|name| format!("task `{name}`: ")).unwrap_or_default(),
        .reason.replace('\n', "\n  "),
        .blame.as_ref().map(|notice| format!("hint: {notice}\n")).unwrap_or_default()
    )]
    CheckCannotRun {
        /// The task, in a suite.
        task: Option<String>,
        /// The end of its output.
        reason: String,
        /// What the sandbox kept from it.
        blame: Option<Notice>,
    },
    /// Every task of a suite passes before any work is done.
    #[error(
        "every task's check already passes on its untouched base, so no model was paid\n\
         hint: give each task a `base` from before its fix, or a check that fails there; or pass --force"
    )]
    NothingToSolve,
    /// An agent cannot run.
    #[error(transparent)]
    Agent(#[from] dsh_agent::NotReady),
    /// Git refused, or would have lost work.
    #[error("{}", with_hint(.0))]
    Git(dsh_worktree::Error),
    /// A record could not be found, read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// `dshx.toml` could not be used.
    #[error(transparent)]
    Settings(#[from] SettingsError),
}

impl From<dsh_worktree::Error> for Error {
    fn from(error: dsh_worktree::Error) -> Self {
        Self::Git(error)
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

fn with_hint(error: &dsh_worktree::Error) -> String {
    match error.hint() {
        Some(hint) => format!("{error}\nhint: {hint}"),
        None => error.to_string(),
    }
}

fn list_files(paths: &[String]) -> String {
    format!("  {}", some_of(paths, 20).join("\n  "))
}

/// The first `most` items, and a count of the rest.
pub(crate) fn some_of(items: &[impl ToString], most: usize) -> Vec<String> {
    let mut shown: Vec<String> = items.iter().take(most).map(ToString::to_string).collect();
    if items.len() > most {
        shown.push(format!("and {} more", items.len() - most));
    }
    shown
}

/// Items for the middle of a sentence.
pub(crate) fn in_a_line(items: &[impl ToString]) -> String {
    some_of(items, 8).join(", ")
}
