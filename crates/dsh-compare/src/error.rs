//! Why a round or a trial was refused, or could not be changed.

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
        "the repository has uncommitted changes:\n{}\nhint: commit them, or pass --dirty to start from them",
        list_files(.0)
    )]
    Dirty(Vec<String>),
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
