//! Exit codes.

use std::io::ErrorKind;
use std::process::ExitCode;

use crate::terminal;

pub const HELP: &str = "Exit codes: 0 done; 1 failed or refused; 2 wrong usage; \
3 it ran, but no candidate completed and passed, the trial is invalid, or a trial or review fails its gate.";

/// How a command that ran to its end went.
#[derive(Clone, Copy)]
pub enum Exit {
    Done = 0,
    /// The result, already printed, is a failure.
    Failed = 1,
    NoWinner = 3,
}

/// An error that is the command line's fault.
#[derive(Debug)]
struct Usage(String);

impl std::fmt::Display for Usage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// An error that exits with 2.
pub fn usage(message: impl ToString) -> anyhow::Error {
    Usage(message.to_string()).into()
}

pub fn code(result: anyhow::Result<Exit>) -> ExitCode {
    match result {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(format_args!("error: {error:#}"));
            ExitCode::from(if is_usage(&error) { 2 } else { 1 })
        }
    }
}

fn is_usage(error: &anyhow::Error) -> bool {
    error.is::<Usage>()
        || matches!(error.downcast_ref(), Some(dsh_compare::Error::Agent(it)) if it.is_unknown())
        || matches!(
            error.downcast_ref(),
            Some(dsh_compare::Error::Invalid(_) | dsh_compare::Error::OfflineUnconfined)
        )
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
