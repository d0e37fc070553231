//! Pairs from a delimited text file, as people and spreadsheets save it.
//!
//! The header names the columns `baseline`, `candidate` and optionally `task`, in any order and
//! letter case. Lines above it and other columns are ignored. Where a file can be read in two
//! ways, reading stops and the error says which [`Options`] field decides.
//!
//! ```
//! use dsh_stats::table::{self, Options, Pairs};
//!
//! let file = "Run of 3 May\r\nBaseline;Candidate\r\n1,5;2,25\r\n";
//! let table = table::read(file.as_bytes(), &Options::default())?;
//! assert_eq!(table.pairs, Pairs::Numbers(vec![(1.5, 2.25).into()]));
//! # Ok::<(), table::ReadError>(())
//! ```

mod cells;
mod rows;

use crate::Pair;

/// The largest file that is read, in bytes.
pub const MAX_BYTES: usize = 32 << 20;
const MAX_LINES: usize = 2_000_000;

/// Choices that a file alone may leave open.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The name of the baseline's column.
    pub baseline: String,
    /// The name of the candidate's column.
    pub candidate: String,
    /// The name of the task's column, which must then exist. By default `task`, if there is one.
    pub task: Option<String>,
    /// The decimal mark, `.` or `,`. By default the values decide.
    pub decimal: Option<char>,
    /// Read columns of only 0 and 1 as numbers, not as fail and pass.
    pub numbers: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            baseline: "baseline".into(),
            candidate: "candidate".into(),
            task: None,
            decimal: None,
            numbers: false,
        }
    }
}

/// What a file holds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The complete pairs.
    pub pairs: Pairs,
    /// Lines left out because a value is empty, `NA`, `NaN`, infinite or the like.
    pub incomplete_lines: Vec<u64>,
}

/// Pairs of either kind.
#[derive(Debug, Clone, PartialEq)]
pub enum Pairs {
    /// Measurements.
    Numbers(Vec<Pair<f64>>),
    /// Pass (`true`) or fail.
    Passes(Vec<Pair<bool>>),
}

/// Why a file gives no pairs.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file is past [`MAX_BYTES`], or has more than two million lines.
    #[error("the file is larger than the limit of {} MiB or {MAX_LINES} lines", MAX_BYTES >> 20)]
    TooLarge,
    /// No line names the columns.
    #[error("no line among the first {} names the columns {}", rows::HEADER_WITHIN, .columns.join(" and "))]
    NoHeader {
        /// The names looked for.
        columns: Vec<String>,
    },
    /// [`Options::decimal`] must decide.
    #[error("line {line}: {value:?} may have a decimal mark or a thousands separator")]
    AmbiguousDecimal {
        /// The first such line, from 1.
        line: u64,
        /// The value as written.
        value: String,
    },
    /// A line that cannot be used.
    #[error("line {line}: {problem}")]
    Line {
        /// The line, from 1.
        line: u64,
        /// What is wrong, and the way out.
        problem: String,
    },
}

impl ReadError {
    fn at(line: u64, problem: impl Into<String>) -> Self {
        Self::Line {
            line,
            problem: problem.into(),
        }
    }
}

/// Reads the pairs in a file's bytes.
///
/// # Errors
/// If the columns are missing, or a line is malformed or ambiguous.
pub fn read(bytes: &[u8], options: &Options) -> Result<Table, ReadError> {
    let count = |end: u8| bytes.iter().filter(|byte| **byte == end).count();
    if bytes.len() > MAX_BYTES || count(b'\n').max(count(b'\r')) > MAX_LINES {
        return Err(ReadError::TooLarge);
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let (separator, rows) = rows::split(&text, options)?;
    let (incomplete, rows): (Vec<_>, Vec<_>) = rows
        .into_iter()
        .partition(|row| row.values.iter().any(|value| cells::is_missing(value)));
    Ok(Table {
        pairs: cells::interpret(rows, separator, options)?,
        incomplete_lines: incomplete.iter().map(|row| row.line).collect(),
    })
}
