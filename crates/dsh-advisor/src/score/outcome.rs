//! How a call ended, from its status where that can be trusted and otherwise from its text.

use dsh_evidence::event::ToolResult;

use super::action::Action;
use super::wording::Wording;
use crate::shell::Purpose;

/// The error code that marks a timeout in steps of other agents.
pub(crate) const TIMEOUT: &str = "TIMEOUT";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Succeeded,
    /// A search that found nothing.
    NoMatch,
    /// Something is still running, so looking again is reasonable.
    Waiting,
    /// The user, a policy or the sandbox said no, or the call was cancelled.
    Denied,
    TimedOut,
    /// The tool refused the call, so nothing happened.
    Refused,
    Failed,
    /// The exit code was 0, but the output shows a failure.
    FailedUnseen,
}

impl Outcome {
    pub fn of(action: &Action, result: &ToolResult, output: &str) -> Self {
        let (said, purpose) = (Wording::of(output), action.purpose);
        let exit_code = result
            .exit_code
            .or_else(|| said.exit_code().filter(|_| action.is_shell));
        // Files and search hits may quote any failure, timeout or state.
        let quotes = matches!(purpose, Purpose::Read | Purpose::Search);
        let is_error = result.is_error
            || !action.is_shell
                && (said.opens_with_error() && (!quotes || said.is_brief())
                    || purpose == Purpose::Edit && said.opens_with_complaint());

        if said.is_denial(is_error) || action.is_shell && !quotes && said.ends_in_sandbox_notice() {
            return Outcome::Denied;
        }
        let has_timeout_code = result
            .error_code
            .as_deref()
            .is_some_and(|code| code.contains(TIMEOUT));
        let is_live = || match purpose {
            Purpose::Poll => !(action.runs_program && said.shows_crash()),
            Purpose::Run => said
                .job_state()
                .unwrap_or_else(|| !said.was_cut_off() && said.speaks_of_live_job()),
            Purpose::Read => {
                said.is_one_live_word() || said.is_brief() && said.job_state() == Some(true)
            }
            _ => false,
        };
        if has_timeout_code || exit_code == Some(124) && purpose != Purpose::Poll {
            return Outcome::TimedOut;
        }
        if !result.is_error && is_live() {
            return Outcome::Waiting;
        }
        let runs = matches!(purpose, Purpose::Run | Purpose::Check | Purpose::Poll);
        let status_tells = exit_code.is_some() && !action.hides_status;
        if !(status_tells && exit_code == Some(0))
            && (said.was_cut_off() && (!quotes || said.is_brief())
                || (runs || is_error && purpose != Purpose::Edit) && said.shows_timeout())
        {
            return Outcome::TimedOut;
        }
        if is_error {
            return Outcome::Refused;
        }
        let has_failed = result.command_failed || exit_code.is_some_and(|code| code != 0);
        if action.starts_job && !has_failed && !said.shows_crash() {
            return Outcome::Waiting;
        }
        if action.ends_in_search && exit_code == Some(1) && !said.shows_failure()
            || purpose == Purpose::Search && !has_failed && said.found_nothing()
        {
            return Outcome::NoMatch;
        }
        match purpose {
            _ if has_failed => Outcome::Failed,
            _ if status_tells && purpose != Purpose::Edit => Outcome::Succeeded,
            _ if !runs && action.is_shell && said.is_tool_complaint() => Outcome::Failed,
            _ if !(runs && said.shows_failure()) => Outcome::Succeeded,
            _ if action.hides_status => Outcome::FailedUnseen,
            _ => Outcome::Failed,
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(
            self,
            Outcome::Refused | Outcome::Failed | Outcome::FailedUnseen
        )
    }
}
