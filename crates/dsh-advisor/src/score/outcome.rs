//! How a call ended, from its status where that can be trusted and otherwise from its text.

use std::borrow::Cow;

use dsh_evidence::event::ToolResult;

use super::action::Action;
use super::fingerprint::ends;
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
        let output = output.trim();
        let [head, tail] = ends(output);
        let tail = if tail.is_empty() { head } else { tail };
        let first_line = head
            .strip_prefix("ERROR:\n")
            .unwrap_or(head)
            .lines()
            .next()
            .unwrap_or_default();
        let opens_with_error = output.starts_with("ERROR:\n") || output.starts_with("Error: ");
        let is_error = result.is_error
            || opens_with_error && !action.is_shell && action.purpose != Purpose::Read;
        let exit_code = result
            .exit_code
            .or_else(|| stated_exit_code(tail).filter(|_| action.is_shell));

        if (is_error || opens_with_error && exit_code.is_none()) && is_denial(first_line)
            || action.is_shell && action.purpose > Purpose::Search && tail.contains("[sandbox: ")
        {
            return Outcome::Denied;
        }
        if result
            .error_code
            .as_deref()
            .is_some_and(|code| code.contains(TIMEOUT))
            || exit_code == Some(124)
            || is_error && first_line.contains("timed out")
        {
            return Outcome::TimedOut;
        }
        if action.purpose == Purpose::Poll && !is_error {
            return Outcome::Waiting;
        }
        if action.is_shell
            && action.purpose > Purpose::Search
            && exit_code != Some(0)
            && shows_timeout(tail)
            || output.starts_with("[still running after")
        {
            return Outcome::TimedOut;
        }
        if is_error {
            return Outcome::Refused;
        }
        let has_failed = result.command_failed || exit_code.is_some_and(|code| code != 0);
        if action.starts_job && !has_failed
            || !has_failed && matches!(action.purpose, Purpose::Run) && shows_live_job(output)
        {
            return Outcome::Waiting;
        }
        if action.ends_in_search && exit_code == Some(1) && !shows_failure(tail)
            || action.purpose == Purpose::Search && !has_failed && is_empty_answer(output)
        {
            return Outcome::NoMatch;
        }
        if has_failed {
            return Outcome::Failed;
        }
        let status_is_known = exit_code.is_some();
        match action.purpose {
            _ if !action.is_shell => Outcome::Succeeded,
            // Files and search hits may quote any failure.
            Purpose::Read | Purpose::Search | Purpose::Edit
                if !status_is_known && is_shell_complaint(first_line) =>
            {
                Outcome::Failed
            }
            Purpose::Run | Purpose::Check
                if (action.hides_status || !status_is_known)
                    && (shows_failure(tail) || shows_failure(head)) =>
            {
                if action.hides_status {
                    Outcome::FailedUnseen
                } else {
                    Outcome::Failed
                }
            }
            _ => Outcome::Succeeded,
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(
            self,
            Outcome::Refused | Outcome::Failed | Outcome::FailedUnseen
        )
    }
}

/// Test runners colour their summaries even into a pipe.
pub(crate) fn uncoloured(output: &str) -> Cow<'_, str> {
    let Some((plain, rest)) = output.split_once('\x1b') else {
        return output.into();
    };
    let after_codes = rest.split('\x1b').map(|part| {
        let code = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == '[' || c == ';');
        code.strip_prefix(['m', 'K']).unwrap_or(part)
    });
    [plain].into_iter().chain(after_codes).collect()
}

/// DSH's and OpenHands' closing line, for steps that come without a status.
fn stated_exit_code(tail: &str) -> Option<i32> {
    let marker = tail
        .lines()
        .next_back()?
        .strip_prefix('[')?
        .strip_suffix(']')?;
    let (_, code) = marker.rsplit_once("exit code")?;
    code.trim_matches([':', ' ', '.']).parse().ok()
}

fn is_denial(line: &str) -> bool {
    // An editor's complaint goes on to quote the file, which may say anything.
    let own_words = line.split('`').next().unwrap_or(line).to_lowercase();
    [
        "denied",
        "rejected",
        "declined",
        "not allowed",
        "approval",
        "cancelled",
        "canceled",
        "aborted",
        "blocked",
        "[sandbox",
    ]
    .iter()
    .any(|word| own_words.contains(word))
}

fn shows_timeout(tail: &str) -> bool {
    tail.lines().rev().take(3).any(|line| {
        line.starts_with("[timed out after")
            || line.starts_with("[still running after")
            || line.contains("ommand timed out")
            || line.contains("timed out and has been killed")
    })
}

fn shows_live_job(output: &str) -> bool {
    let last_line = output.lines().next_back().unwrap_or_default();
    if last_line.starts_with("[status: running") || last_line.starts_with("[status: stopping") {
        return true;
    }
    // Only a short answer is a status; a long one may use these words for anything.
    output.len() <= 240 && {
        let status = output.to_lowercase();
        [
            "still running",
            "in progress",
            "in_progress",
            "pending",
            "queued",
            "\"running\"",
            ": running",
            "=running",
            "is running",
        ]
        .iter()
        .any(|word| status.contains(word))
            || status == "running"
    }
}

fn is_empty_answer(output: &str) -> bool {
    matches!(output, "" | "0" | "(no output)")
        || output.len() < 200
            && ["No matches", "No files", "No results"]
                .iter()
                .any(|start| output.starts_with(start))
}

fn is_shell_complaint(line: &str) -> bool {
    line.ends_with("No such file or directory")
        || line.ends_with("command not found")
        || ["sed: ", "error: ", "fatal: ", "patch: "]
            .iter()
            .any(|start| line.starts_with(start))
}

fn shows_failure(text: &str) -> bool {
    text.lines().any(is_failure_line)
}

fn is_failure_line(line: &str) -> bool {
    const STARTS: [&str; 15] = [
        "FAIL",
        "--- FAIL",
        "ERROR ",
        "ERROR:",
        "E   ",
        "error:",
        "error[",
        "fatal:",
        "not ok ",
        "npm ERR!",
        "npm error",
        "Traceback (most",
        "test result: FAILED",
        "BUILD FAILED",
        "DO *NOT* COMMIT",
    ];
    let line = line.trim();
    let first_word = line.split([':', ' ']).next().unwrap_or(line);
    STARTS.iter().any(|start| line.starts_with(start))
        || (first_word.ends_with("Error") || first_word.ends_with("Exception"))
            && !line[first_word.len()..].starts_with(' ')
        || first_word.starts_with("make") && line.contains("***")
        || line.contains(": error")
        || line.contains(": No module named")
        || line.ends_with("command not found")
        || line.ends_with("No such file or directory")
        || failures_in(line).is_some_and(|count| count > 0)
}

/// The number in a summary such as `3 failed, 9 passed`, or Node's `# fail 3`.
fn failures_in(line: &str) -> Option<u32> {
    let (before, after) = line
        .split_once(" fail")
        .or_else(|| line.split_once(" error"))?;
    let count = if matches!(before, "#" | "ℹ") {
        after.trim()
    } else {
        before.rsplit([' ', '(']).next()?
    };
    count.parse().ok()
}

/// How many tests or errors a check reports, if it says.
pub(super) fn failure_count(output: &str) -> Option<u32> {
    output.lines().rev().take(8).find_map(failures_in)
}

/// Whether a check whose exit code was hidden says itself that it passed.
#[cfg(feature = "consult")]
pub(crate) fn shows_pass(output: &str) -> bool {
    output.lines().rev().take(8).any(|line| {
        line.contains(" passed")
            || line.contains(" passing")
            || line.starts_with("ok ")
            || line.starts_with("OK")
    })
}

/// The line that best says what went wrong.
pub(crate) fn headline(output: &str) -> &str {
    let mut lines = output.lines().map(str::trim).filter(|line| {
        !line.is_empty() && !line.starts_with('[') && *line != "ERROR:" && *line != "(no output)"
    });
    let named = lines
        .clone()
        .rev()
        .take(12)
        .find(|line| is_failure_line(line) && !line.starts_with("=="));
    named.or_else(|| lines.next()).unwrap_or_default()
}
