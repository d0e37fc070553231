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
mod rows;
mod summary;

use std::path::PathBuf;

pub use comparison::{Comparison, Delta, Side};
pub use find::resolve;
pub use listing::{Filter, Listed, Listing, list, list_masked};
pub use log::{Header, Log};
pub use summary::{Figures, Session, Summary};

/// The newest format of log that is understood.
pub const NEWEST_FORMAT: u32 = 4;

/// A session could not be found or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// Neither a path nor an id.
    #[error("`{0}` is no file, folder or session id; `dshx sessions` lists the sessions")]
    NotFound(String),
    /// DSH keeps sessions in a database, which is not read.
    #[error(
        "DSH keeps sessions in {}, an SQLite database that dshx cannot read; export a session from DSH Web and give dshx the zip",
        .0.display()
    )]
    Database(PathBuf),
    /// Several sessions match.
    #[error("`{asked}` could be {}; name one of them", matches.join(" or "))]
    Ambiguous {
        /// What was asked for.
        asked: String,
        /// The first of those that match.
        matches: Vec<String>,
    },
    /// The file is something else.
    #[error("{} is not a DSH session log: {reason}", path.display())]
    Foreign {
        /// The file.
        path: PathBuf,
        /// What it is, or lacks.
        reason: String,
    },
    /// A later DSH wrote it.
    #[error("{} has log format {version}, newer than the formats 0 to {NEWEST_FORMAT} that this dshx reads; update dshx", path.display())]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format.
        version: u32,
    },
    /// It is past a limit of size.
    #[error("{} is refused: {reason}", path.display())]
    Limit {
        /// The file.
        path: PathBuf,
        /// The limit.
        reason: String,
    },
    /// The disk refused.
    #[error("cannot read {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
}

type Result<T> = std::result::Result<T, SessionError>;
