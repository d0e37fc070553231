//! Checks and confinement, in a few words.

use super::{Terminal, name};
use crate::view::checks;
use crate::view::checks::exposures;
use crate::view::setup::network;
use dsh_evidence::record::{
    Check, CheckStatus, CheckVerdict, Confined, Confinement, Procedure, Run, SandboxKind,
    SharedConfinement,
};
use dsh_evidence::text::one_line;

impl Terminal {
    /// How a check ended, such as `failed (exit 1)`.
    pub fn check_status(self, check: &Check) -> String {
        match (check.status, check.exit_code) {
            (CheckStatus::Failed, Some(code)) if code != 0 => self.t.status_failed_with(code),
            (status, _) => self.status(status),
        }
    }

    /// What the test runner counted, such as `8 passed, 2 failed`.
    pub fn test_counts(self, check: &Check) -> Option<String> {
        check.tests.map(|tests| checks::counts(tests, self.t))
    }

    pub(super) fn status(self, status: CheckStatus) -> String {
        let t = self.t;
        match status {
            CheckStatus::Passed => t.status_passed(),
            CheckStatus::Failed => t.status_failed(),
            CheckStatus::TimedOut => name(t.labels().timed_out),
            CheckStatus::NotRun => name(t.labels().not_run),
        }
    }

    /// What a run's checks come to. Only a clean pass begins with "passed".
    pub fn verdict(self, run: &Run) -> String {
        let (t, labels) = (self.t, self.t.labels());
        match run.verdict() {
            CheckVerdict::OwnTestsFail => t.unclean_because(name(labels.own_tests_fail)),
            CheckVerdict::DroppedTests => t.unclean_because(name(labels.dropped_tests)),
            CheckVerdict::OwnTestsOnly => t.unclean_because(name(labels.own_tests_only)),
            CheckVerdict::TooFewTests => t.about(t.status_failed(), name(labels.too_few_tests)),
            CheckVerdict::Passed
            | CheckVerdict::Failed
            | CheckVerdict::TimedOut
            | CheckVerdict::NotRun => self.check_status(&run.check),
        }
    }

    /// A check's counts, or else how it ended; `None` if it did not run.
    pub(super) fn tests(self, check: &Check) -> Option<String> {
        let ending = || (check.status != CheckStatus::NotRun).then(|| self.status(check.status));
        checks::counts_or_exit(check, self.t).or_else(ending)
    }

    /// The tests that failed, one to a line.
    pub(super) fn all_failing(self, check: &Check) -> String {
        let (names, more) = check.first_failing(usize::MAX);
        let more = (more > 0 && !names.is_empty()).then(|| self.t.more(more));
        let names = names.iter().map(|name| one_line(name, 160));
        names.chain(more).collect::<Vec<_>>().join("\n")
    }

    /// The sandbox of a trial's runs, and where it differed.
    pub(super) fn trial_confinement(self, trial: &dsh_evidence::record::Trial) -> Vec<String> {
        let shared = trial.shared_confinement();
        let shared = shared.zip(trial.design.tasks.first());
        let shared = shared.map(|(shared, task)| self.shared_confinement(shared, &task.procedure));
        let exposures = exposures(&trial.exposures(), self.t);
        shared.into_iter().chain(exposures).collect()
    }

    pub(super) fn shared_confinement(
        self,
        shared: SharedConfinement,
        procedure: &Procedure,
    ) -> String {
        let t = self.t;
        t.sandbox_of_all(match shared.network {
            Some(is_on) => t.list(shared.sandbox, t.network_is(network(is_on, procedure, t))),
            None => shared.sandbox.to_string(),
        })
    }

    /// All of a run's confinement, a fact a line.
    pub(super) fn confinement(self, confinement: &Confinement) -> String {
        let t = self.t;
        let sandbox = match confinement.sandbox {
            SandboxKind::None => t.without_sandbox(),
            sandbox => sandbox.to_string(),
        };
        let agent = match confinement.agent {
            Confined::Fully => t.agent_confined(),
            Confined::WritesOnly => t.agent_confined_in_writes(),
            Confined::No => t.agent_not_confined(),
        };
        let mut lines = vec![
            t.sandbox_of_checks(sandbox),
            t.list(agent, self.network(confinement.network)),
        ];
        lines.extend(confinement.allow_read.iter().map(|path| t.may_read(path)));
        lines.extend(confinement.allow_write.iter().map(|path| t.may_write(path)));
        lines.join("\n")
    }

    fn network(self, is_on: bool) -> String {
        let labels = self.t.labels();
        self.t
            .network_is(if is_on { labels.on } else { labels.off })
    }
}
