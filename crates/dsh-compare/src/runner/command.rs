//! The project's own commands, setup and check, in the sandbox.

use std::ops::ControlFlow;
use std::time::Duration;

use dsh_agent::CancellationToken;
use dsh_agent::process::clock::Stopwatch;
use dsh_agent::process::{Ending, Process};
use dsh_evidence::record::{Check, CheckStatus, Notice, TestCounts};
use dsh_evidence::text;
use dsh_words::{GeneralFact, Message, RoundFact};

use super::Runner;
use crate::error::{Error, Result};
use crate::project::{self, TestReader, TestResults};
use crate::site::{Site, blame};

const MAX_OUTPUT_BYTES: usize = 40_000;
/// More than is ever shown, so that the text is masked before it is cut.
const READ_OUTPUT_BYTES: usize = 1 << 20;
const MAX_FAILING_NAMES: usize = 100;

/// What came of a command.
#[derive(Debug, Default)]
pub(crate) struct Ran {
    pub check: Check,
    /// What the sandbox kept from it, if it failed.
    pub blame: Option<Notice>,
    /// It failed before any test, as when its runner is missing.
    pub cannot_run: bool,
    pub has_failed_setup: bool,
}

impl Ran {
    pub fn of(check: Check) -> Self {
        Self {
            check,
            ..Self::default()
        }
    }

    /// Refuses to go on from a base on which the check cannot run.
    pub fn require_runnable(&self, task: Option<&str>) -> Result<()> {
        if self.check.status != CheckStatus::NotRun {
            return Ok(());
        }
        Err(Error::CheckCannotRun {
            task: task.map(Into::into),
            reason: end_of_output(&self.check, 8),
            blame: self.blame.clone(),
        })
    }

    /// The same, for a base that has an `earlier` result. If it only now runs out of time, so would
    /// the work, whose results would be lost.
    pub fn require_runnable_after(&self, earlier: &Check, task: Option<&str>) -> Result<()> {
        let had_ended = matches!(earlier.status, CheckStatus::Passed | CheckStatus::Failed);
        if self.check.status != CheckStatus::TimedOut || !had_ended {
            return self.require_runnable(task);
        }
        Err(Error::CheckCannotRun {
            task: task.map(Into::into),
            reason: RoundFact::CheckTimedOut.into(),
            blame: self.blame.clone(),
        })
    }

    /// A setup that did not pass, in the place of the check that was to follow it.
    pub(super) fn into_setup_failure(mut self) -> Self {
        let cause = Message::from(match (self.check.status, self.check.exit_code) {
            (CheckStatus::NotRun, _) => return self,
            (CheckStatus::TimedOut, _) => RoundFact::SetupTimedOut,
            (_, Some(code)) => RoundFact::SetupExited { code },
            _ => RoundFact::SetupFailed,
        });
        let detail = end_of_output(&self.check, 10);
        if detail.is_empty() {
            self.check.explain(cause);
        } else {
            self.check
                .explain(GeneralFact::WithDetail { cause, detail });
        }
        self.check.tests = None;
        self.cannot_run = true;
        self.has_failed_setup = true;
        self
    }
}

impl Runner {
    /// Runs a check, and takes its counts from JUnit files if it prints none.
    pub(super) async fn run_tests(
        &self,
        command: &str,
        site: &Site,
        network: bool,
        cancel: &CancellationToken,
    ) -> Ran {
        let began = site.tree.moment();
        let mut ran = self.run_command(command, site, network, cancel).await;
        if let (None, Ok(began)) = (ran.check.tests, began) {
            let mut written = site.written_since(began, &|path| path.name() == b"node_modules");
            written.retain(|(path, _)| project::may_be_junit(&path.to_string()));
            let reports: Vec<_> = written.into_iter().map(|(_, file)| file).collect();
            self.note_results(&mut ran.check, project::read_junit(&reports));
        }
        ran
    }

    pub(super) async fn run_command(
        &self,
        command: &str,
        site: &Site,
        network: bool,
        cancel: &CancellationToken,
    ) -> Ran {
        let stopwatch = Stopwatch::start();
        let ran = self.run_once(command, site, network, cancel).await;
        // A pause breaks the time limits inside a test, which is nobody's failure.
        if stopwatch.was_paused() && ran.check.status != CheckStatus::Passed {
            return self.run_once(command, site, network, cancel).await;
        }
        ran
    }

    async fn run_once(
        &self,
        command: &str,
        site: &Site,
        network: bool,
        cancel: &CancellationToken,
    ) -> Ran {
        let mut sandbox = site.sandbox.clone();
        sandbox.set_network(network).keep_named_in(command);
        let process = Process::shell(command)
            .environment(&self.ground.conditions.environment)
            .confined(&sandbox)
            .cwd(&site.folder)
            .timeout(Duration::from_millis(self.procedure.check_timeout_ms))
            .interleaved()
            .output_limit(READ_OUTPUT_BYTES);
        let mut reader = TestReader::default();
        let finished = process.run_lines(cancel, |line| {
            reader.push_line(&String::from_utf8_lossy(line));
            ControlFlow::Continue(())
        });
        let finished = match finished.await {
            Ok(finished) => finished,
            Err(error) => {
                return Ran::of(not_run(RoundFact::CommandNotStarted {
                    cause: error.to_string(),
                }));
            }
        };
        let mut ran = Ran::default();
        let check = &mut ran.check;
        check.status = match finished.ending {
            Ending::Exited(status) => {
                check.exit_code = status.code();
                if status.success() {
                    CheckStatus::Passed
                } else {
                    CheckStatus::Failed
                }
            }
            Ending::TimedOut => CheckStatus::TimedOut,
            _ => return Ran::of(not_run(RoundFact::StoppedDuringCheck)),
        };
        check.duration_ms = Some(finished.elapsed.as_millis() as u64);
        let (redactor, (head, tail)) = (self.redactor(), finished.stdout.ends());
        let output = text::join_cut(&redactor, &head, finished.stdout.omitted(), &tail);
        check.output = text::ends(&redactor, &text::without_colours(&output), MAX_OUTPUT_BYTES);
        self.note_results(check, reader.finish());
        if check.status != CheckStatus::Passed {
            ran.blame = blame(&sandbox, &check.output);
            ran.cannot_run = check.tests.is_none_or(|tests| tests.ran() == 0)
                && (project::cannot_run(check.exit_code, &output)
                    || sandbox.failed_to_start(&output));
        }
        ran
    }

    fn note_results(&self, check: &mut Check, results: Option<TestResults>) {
        let Some(results) = results else { return };
        check.tests = Some(TestCounts {
            passed: results.passed,
            failed: results.failed,
            skipped: results.skipped,
        });
        check.extra_failures = results.extra_failures;
        let (redactor, names) = (
            self.redactor(),
            results.failing.iter().take(MAX_FAILING_NAMES),
        );
        check.failing = names.map(|name| text::head(&redactor, name, 300)).collect();
    }
}

pub(super) fn not_run(reason: impl Into<Message>) -> Check {
    let mut check = Check::default();
    check.explain(reason);
    check
}

/// What the check on the untouched base says about the check itself.
pub(crate) fn base_check_warning(check: &Check) -> Option<Message> {
    let reason = end_of_output(check, 3);
    Some(Message::from(match check.status {
        CheckStatus::Passed => RoundFact::BaseCheckPasses,
        CheckStatus::TimedOut => RoundFact::BaseCheckTimedOut,
        CheckStatus::NotRun if !reason.is_empty() => RoundFact::BaseCheckNotRun { reason },
        _ => return None,
    }))
}

/// The last lines of a check's output, or of why it did not run.
pub(crate) fn end_of_output(check: &Check, lines: usize) -> Message {
    check.message().edited(&|text| last_lines(text, lines))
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
