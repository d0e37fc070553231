//! The project's own commands: setup and check.

use std::time::Duration;

use dsh_agent::CancellationToken;
use dsh_agent::process::Ending;
use dsh_evidence::record::{Check, CheckStatus};
use dsh_evidence::text;
use dsh_worktree::Tree;

use super::Runner;

const MAX_OUTPUT_BYTES: usize = 40_000;
/// What a shell exits with for a command that it cannot execute, or cannot find.
const CANNOT_RUN: [i32; 2] = [126, 127];

impl Runner {
    pub(super) async fn run_check(
        &self,
        command: &str,
        tree: &Tree,
        cancel: &CancellationToken,
    ) -> Check {
        match cancel.run_until_cancelled(self.check_slots.acquire()).await {
            Some(_slot) if !cancel.is_cancelled() => self.run_command(command, tree, cancel).await,
            _ => not_run("stopped before the check began"),
        }
    }

    pub(super) async fn run_command(
        &self,
        command: &str,
        tree: &Tree,
        cancel: &CancellationToken,
    ) -> Check {
        let timeout = Duration::from_millis(self.procedure.check_timeout_ms);
        let finished = match self
            .engine
            .agents
            .run_command(command, tree.folder(), timeout, cancel)
            .await
        {
            Ok(finished) => finished,
            Err(error) => return not_run(format!("it could not start: {error}")),
        };
        let mut check = Check::default();
        (check.status, check.exit_code) = match finished.ending {
            Ending::Exited(status) if status.success() => (CheckStatus::Passed, status.code()),
            Ending::Exited(status) => (CheckStatus::Failed, status.code()),
            Ending::TimedOut => (CheckStatus::TimedOut, None),
            _ => return not_run("stopped before the check ended"),
        };
        check.duration_ms = Some(finished.elapsed.as_millis() as u64);
        let (redactor, (head, tail)) = (self.redactor(), finished.stdout.ends());
        let output = text::join_cut(&redactor, &head, finished.stdout.omitted(), &tail);
        check.output = text::ends(&redactor, &output, MAX_OUTPUT_BYTES);
        check
    }
}

pub(super) fn not_run(reason: impl Into<String>) -> Check {
    let mut check = Check::default();
    check.output = reason.into();
    check
}

pub(super) fn setup_failure(setup: &Check) -> String {
    let how = match (setup.status, setup.exit_code) {
        (CheckStatus::TimedOut, _) => "ran out of time; raise --check-timeout".to_owned(),
        (_, Some(code)) => format!("exited with {code}"),
        _ => "failed".to_owned(),
    };
    format!("the setup command {how}\n{}", last_lines(&setup.output, 10))
        .trim_end()
        .to_owned()
}

/// What the check on the untouched base says about the check itself.
pub(crate) fn base_check_warning(check: &Check) -> Option<String> {
    let reason = last_lines(&check.output, 3);
    match check.status {
        CheckStatus::Passed => Some(
            "the check already passes on the untouched base, so a pass does not show that the task was done".into(),
        ),
        CheckStatus::TimedOut => {
            Some("the check runs out of time on the untouched base; raise --check-timeout".into())
        }
        CheckStatus::Failed if check.exit_code.is_some_and(|code| CANNOT_RUN.contains(&code)) => Some(format!(
            "the check cannot run on the untouched base (--setup, or `setup` in dshx.toml, installs what it needs): {reason}"
        )),
        CheckStatus::NotRun if !reason.is_empty() => {
            Some(format!("the check did not run on the untouched base: {reason}"))
        }
        _ => None,
    }
}

fn last_lines(output: &str, count: usize) -> String {
    let lines = output
        .lines()
        .rev()
        .filter(|line| !line.trim().is_empty())
        .take(count);
    let mut lines: Vec<String> = lines.map(|line| text::one_line(line, 300)).collect();
    lines.reverse();
    lines.join("\n")
}
