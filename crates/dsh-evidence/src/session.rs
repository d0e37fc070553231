//! Recorded DSH sessions: finding, reading, listing and comparing them.
//!
//! Logs of the formats 0 to 4 are read plain, compressed or from an export zip, as a stream.
//! Each event is counted once, whether forks copied it or compaction repeated it.
//!
//! ```no_run
//! use dsh_evidence::redact::Redactor;
//! use dsh_evidence::session::{self, Filter, Log};
//! use dsh_evidence::{Home, Prices};
//!
//! for listed in session::list(&Home::from_env()?, &Filter::default())?.sessions {
//!     let summary = Log::open(listed.path.as_ref())?.summarize(&Prices::new(), &Redactor::new())?;
//!     println!("{}: {:?} tokens", listed.header.id, summary.total.tokens.total());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod comparison;
mod edits;
mod export;
mod find;
mod frames;
mod limits;
mod listing;
mod log;
mod order;
mod pauses;
mod prompts;
mod routes;
mod rows;
mod summary;
mod titles;

use std::path::PathBuf;

use dsh_words::{GeneralFact, Message, StoreFact};

pub use comparison::{Comparison, Delta, Side};
pub use find::resolve;
pub use listing::{Filter, Listed, Listing, list, list_again, list_masked};
pub use log::{Header, Log, is_run_of_dshx};
pub use summary::{Figures, Session, Summary};
pub use titles::Titles;

/// The newest format of log that is understood.
pub const NEWEST_FORMAT: u32 = 4;

/// A session could not be found or read.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum SessionError {
    /// Neither a path nor an id.
    NotFound(String),
    /// DSH keeps sessions in a database, which is not read.
    Database(PathBuf),
    /// Several sessions match.
    Ambiguous {
        /// What was asked for.
        asked: String,
        /// The first of those that match.
        matches: Vec<String>,
    },
    /// The file is something else.
    Foreign {
        /// The file.
        path: PathBuf,
        /// What it is, or lacks.
        reason: String,
    },
    /// A later DSH wrote it.
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format.
        version: u32,
    },
    /// It is past a limit of size.
    Limit {
        /// The file.
        path: PathBuf,
        /// The limit.
        reason: String,
    },
    /// The disk refused.
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
}

impl SessionError {
    /// The cause and the way out, as a fact.
    pub fn message(&self) -> Message {
        match self {
            Self::NotFound(asked) => Message::from(StoreFact::NoSuchSession {
                asked: asked.clone(),
            }),
            Self::Database(path) => Message::from(StoreFact::SessionsInDatabase {
                path: path.display().to_string(),
            }),
            Self::Ambiguous { asked, matches } => Message::from(StoreFact::AmbiguousSession {
                asked: asked.clone(),
                matches: matches.join(" or "),
            }),
            Self::Foreign { path, reason } => Message::from(StoreFact::NotASession {
                path: path.display().to_string(),
                reason: reason.clone(),
            }),
            Self::Newer { path, version } => Message::from(StoreFact::NewerSession {
                path: path.display().to_string(),
                version: *version,
                known: NEWEST_FORMAT,
            }),
            Self::Limit { path, reason } => Message::from(StoreFact::SessionPastLimit {
                path: path.display().to_string(),
                reason: reason.clone(),
            }),
            Self::Io { path, cause } => Message::from(GeneralFact::CannotRead {
                path: path.display().to_string(),
                cause: cause.to_string(),
            }),
        }
    }
}

type Result<T> = std::result::Result<T, SessionError>;
