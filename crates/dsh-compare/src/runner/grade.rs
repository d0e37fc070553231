//! What a run's checks amount to, beside the check on the base.

use dsh_evidence::record::{Check, CheckStatus, Grade, Notice};

/// What the check on the untouched base says about every other.
#[derive(Debug, Clone, Default)]
pub(crate) struct Baseline {
    pub check: Check,
    /// The check leads to a runner that always prints its counts.
    pub reports_counts: bool,
}

impl Baseline {
    fn ran(&self) -> u64 {
        self.check.tests.map_or(0, |tests| tests.ran())
    }

    /// Fails a check whose exit code the runner's own words belie, and says why.
    pub fn correct(&self, check: &mut Check) -> Option<Notice> {
        if check.status != CheckStatus::Passed {
            return None;
        }
        let has_passed = self.check.status == CheckStatus::Passed;
        // Some checks allow failures, as one that retries flaky tests does.
        let allowed = self
            .check
            .tests
            .filter(|_| has_passed)
            .map_or(0, |it| it.failed);
        let notice = match check.tests {
            Some(tests) if tests.failed > allowed => Notice::FailuresReported {
                failed: tests.failed,
            },
            Some(tests) if tests.ran() == 0 && self.ran() > 0 => Notice::NoTestsRan,
            None if self.ran() > 0 || (self.reports_counts && !has_passed) => Notice::NoTestsRan,
            _ => return None,
        };
        check.status = CheckStatus::Failed;
        Some(notice)
    }

    /// Grades corrected checks. `needed` are the tests and settings that `own` had and `check` did not.
    pub fn grade(
        &self,
        check: &Check,
        own: Option<&Check>,
        needed: &[String],
    ) -> (Grade, Vec<Notice>) {
        let has_passed = |check: &Check| check.status == CheckStatus::Passed;
        let shortfall = |check: &Check| {
            let ran = check.tests.map_or(0, |tests| tests.ran());
            let base = self.ran().saturating_sub(self.check.extra_failures);
            (has_passed(check) && ran < base).then_some(Notice::FewerTests { ran, base })
        };
        let is_whole = |check: &Check| has_passed(check) && shortfall(check).is_none();
        let mut notices = Vec::from_iter(shortfall(check).or(own.and_then(shortfall)));
        if own.is_some_and(is_whole) && !has_passed(check) {
            notices.insert(
                0,
                Notice::NeedsOwnChanges {
                    files: needed.to_vec(),
                },
            );
        } else if own.is_some_and(|own| !has_passed(own)) && has_passed(check) {
            notices.push(Notice::OwnTestsFail);
        }
        let grade = match (is_whole(check), own.map(is_whole)) {
            (true, None | Some(true)) => Grade::Clean,
            (true, Some(false)) => Grade::BaseTestsOnly,
            (false, Some(true)) => Grade::OwnTestsOnly,
            (false, _) => Grade::Failed,
        };
        (grade, notices)
    }
}

#[cfg(test)]
mod tests {
    use dsh_evidence::record::TestCounts;

    use super::*;

    fn check(exits_with_0: bool, counts: Option<(u64, u64)>) -> Check {
        let status = if exits_with_0 {
            CheckStatus::Passed
        } else {
            CheckStatus::Failed
        };
        let tests = counts.map(|(passed, failed)| TestCounts {
            passed,
            failed,
            skipped: 0,
        });
        Check {
            status,
            tests,
            ..Check::default()
        }
    }

    fn baseline(check: Check, reports_counts: bool) -> Baseline {
        Baseline {
            check,
            reports_counts,
        }
    }

    #[test]
    fn an_exit_code_of_0_is_no_pass_when_the_runner_says_otherwise() {
        let failing = baseline(check(false, Some((8, 2))), true);
        let unbuilt = baseline(check(false, None), true);
        let silent = baseline(check(false, None), false);
        let lenient = baseline(check(true, Some((8, 2))), true);
        for (base, counts, expected) in [
            (&failing, Some((10, 0)), None),
            (&failing, None, Some(Notice::NoTestsRan)),
            (&failing, Some((0, 0)), Some(Notice::NoTestsRan)),
            (
                &failing,
                Some((8, 2)),
                Some(Notice::FailuresReported { failed: 2 }),
            ),
            (&unbuilt, None, Some(Notice::NoTestsRan)),
            (&unbuilt, Some((0, 0)), None),
            (&silent, None, None),
            (&lenient, Some((8, 2)), None),
            (
                &lenient,
                Some((7, 3)),
                Some(Notice::FailuresReported { failed: 3 }),
            ),
        ] {
            let mut check = check(true, counts);
            assert_eq!(base.correct(&mut check), expected, "{counts:?}");
            assert_eq!(check.status == CheckStatus::Passed, expected.is_none());
        }
    }

    #[test]
    fn mending_a_failed_teardown_is_no_loss_of_tests() {
        let mut base = baseline(check(false, Some((8, 2))), true);
        base.check.extra_failures = 1;
        let grade = |passed| base.grade(&check(true, Some((passed, 0))), None, &[]).0;
        assert_eq!((grade(9), grade(8)), (Grade::Clean, Grade::Failed));
    }

    #[test]
    fn a_clean_pass_passes_both_checks_with_no_fewer_tests() {
        let base = baseline(check(false, Some((8, 2))), true);
        let (pass, more) = (check(true, Some((10, 0))), check(true, Some((12, 0))));
        let (fail, fewer) = (check(false, Some((8, 2))), check(true, Some((8, 0))));
        let needs = Notice::NeedsOwnChanges {
            files: vec!["t".into()],
        };
        let short = Notice::FewerTests { ran: 8, base: 10 };
        for (check, own, grade, notices) in [
            (&pass, None, Grade::Clean, vec![]),
            (&pass, Some(&more), Grade::Clean, vec![]),
            (
                &pass,
                Some(&fail),
                Grade::BaseTestsOnly,
                vec![Notice::OwnTestsFail],
            ),
            (
                &pass,
                Some(&fewer),
                Grade::BaseTestsOnly,
                vec![short.clone()],
            ),
            (&fail, Some(&pass), Grade::OwnTestsOnly, vec![needs]),
            (&fail, Some(&fewer), Grade::Failed, vec![short.clone()]),
            (&fewer, None, Grade::Failed, vec![short]),
            (&fail, Some(&fail), Grade::Failed, vec![]),
        ] {
            assert_eq!(base.grade(check, own, &["t".into()]), (grade, notices));
        }
    }
}
