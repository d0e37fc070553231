//! A run's checks, as pills and short lines.

use super::{Pill, Tone, dotted};
use crate::Language;
use dsh_evidence::record::{Check, CheckStatus, CheckVerdict, Exposure, Notice, Run, TestCounts};
use dsh_evidence::text::one_line;

const LISTED_FAILING: usize = 3;

impl Pill {
    pub(super) fn of_verdict(run: &Run, t: Language) -> Self {
        let labels = t.labels();
        match run.verdict() {
            CheckVerdict::Passed => Self::new(Tone::Good, labels.passed),
            CheckVerdict::OwnTestsFail => Self::new(Tone::Warn, labels.own_tests_fail),
            CheckVerdict::DroppedTests => Self::new(Tone::Warn, labels.dropped_tests),
            CheckVerdict::OwnTestsOnly => Self::new(Tone::Warn, labels.own_tests_only),
            CheckVerdict::TooFewTests => Self::new(Tone::Bad, labels.too_few_tests),
            CheckVerdict::Failed => Self::new(Tone::Bad, labels.failed),
            CheckVerdict::TimedOut => Self::new(Tone::Bad, labels.check_timed_out),
            // The output of a check that did not run says why.
            CheckVerdict::NotRun if run.check.output.is_empty() => {
                Self::new(Tone::Plain, labels.completed)
            }
            CheckVerdict::NotRun => Self::new(Tone::Warn, labels.not_checked),
        }
    }

    /// One check of `run`, or with `None` of the base.
    pub(super) fn of_check(check: &Check, run: Option<&Run>, t: Language) -> Self {
        let labels = t.labels();
        let is_clean = run.is_none_or(|run| run.verdict() == CheckVerdict::Passed);
        match check.status {
            CheckStatus::Passed if is_clean => Self::new(Tone::Good, labels.passed),
            CheckStatus::Passed => Self::new(Tone::Warn, labels.not_clean),
            CheckStatus::Failed => Self::new(Tone::Bad, labels.failed),
            CheckStatus::TimedOut => Self::new(Tone::Bad, labels.check_timed_out),
            CheckStatus::NotRun => Self::new(Tone::Warn, labels.not_checked),
        }
    }

    /// The tests and settings that a run needed, or else that it changed some.
    pub(super) fn of_changed_tests(run: &Run, t: Language) -> Option<Self> {
        let needed = run.notices.iter().find_map(|notice| match notice {
            Notice::NeedsOwnChanges { files } => Some(files),
            _ => None,
        });
        let text = match needed {
            Some(files) if run.verdict() == CheckVerdict::OwnTestsOnly => {
                one_line(&t.needed(t.some_of(files)), 120)
            }
            _ if run.protected_changed.is_empty() => return None,
            _ => t.labels().changed_protected.to_owned(),
        };
        Some(Self::new(Tone::Warn, text))
    }
}

/// Such as `8 passed, 2 failed`.
pub fn counts(tests: TestCounts, t: Language) -> String {
    let failed = (tests.failed > 0).then(|| t.tests_failed(tests.failed));
    let skipped = (tests.skipped > 0).then(|| t.tests_skipped(tests.skipped));
    let others = failed.into_iter().chain(skipped);
    others.fold(t.tests_passed(tests.passed), |all, next| t.list(all, next))
}

/// A check's counts, or else its exit code.
pub fn counts_or_exit(check: &Check, t: Language) -> Option<String> {
    let counts = check.tests.map(|tests| counts(tests, t));
    counts.or_else(|| Some(t.exit_code(check.exit_code?)))
}

/// The names of the first `most` tests that failed, and a count of the rest.
pub fn failing_names(check: &Check, most: usize, t: Language) -> Option<String> {
    let (names, more) = check.first_failing(most);
    let names: Vec<_> = names.iter().map(|name| one_line(name, 160)).collect();
    (!names.is_empty()).then(|| t.items(&names, more))
}

/// The same, after the word "Failing".
pub fn failing(check: &Check, most: usize, t: Language) -> Option<String> {
    failing_names(check, most, t).map(|names| t.failing(names))
}

/// A run's checks, each with a name if there are two.
pub fn named(run: &Run, t: Language) -> Vec<(Option<&'static str>, &Check)> {
    let first = match run.check.has_hidden_tests {
        true => t.labels().with_hidden_tests,
        false => t.labels().with_base_tests,
    };
    match &run.own_check {
        None => vec![(None, &run.check)],
        Some(own) => vec![
            (Some(first), &run.check),
            (Some(t.labels().with_own_tests), own),
        ],
    }
}

/// A line for each check that gave counts or failing names, and for each of two.
pub fn lines(run: &Run, t: Language) -> Vec<String> {
    let line = |(name, check): (Option<&str>, &Check)| {
        let result = match name {
            None => t.tests(counts(check.tests?, t)),
            Some(name) => {
                let status = || Pill::of_check(check, None, t).text;
                t.about(name, counts_or_exit(check, t).unwrap_or_else(status))
            }
        };
        Some(dotted([Some(result), failing(check, LISTED_FAILING, t)]))
    };
    named(run, t).into_iter().filter_map(line).collect()
}

/// A sentence for each way in which confinement was less than full, or unequal.
pub fn exposures(exposures: &[(Exposure, Vec<&str>)], t: Language) -> Vec<String> {
    let sentence = |(exposure, names): &(Exposure, Vec<&str>)| {
        let names = t.items(names, 0);
        match exposure {
            Exposure::Unconfined => t.unconfined(names),
            Exposure::ChecksUnconfined => t.checks_unconfined(names),
            Exposure::AgentUnconfined => t.agent_unconfined(names),
            Exposure::WritesOnly => t.writes_only(names),
            Exposure::Reads { paths } => t.also_reads(names, t.some_of(paths)),
            Exposure::Writes { paths } => t.also_writes(names, t.some_of(paths)),
            Exposure::Network => t.only_network(names),
            Exposure::OtherPath => t.other_path(names),
        }
    };
    exposures.iter().map(sentence).collect()
}
