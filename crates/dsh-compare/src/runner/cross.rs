//! Cross-tests: the new tests of each candidate that ties, run on the base and on its rivals.

use std::collections::HashMap;

use dsh_agent::CancellationToken;
use dsh_evidence::record::{Check, CheckStatus, CrossCheck, Run};
use dsh_evidence::text;
use dsh_worktree::{Base, CommitId, Globs};

use super::check::Plan;
use super::{CommitFiles, Runner, Variant};
use crate::archive::commit_id;
use crate::engine::blocking;
use crate::error::Result;
use crate::project::Rules;
use crate::project::cross::{Tests, Work, did_not_load, has_unloaded_file};

/// How often tests that cannot load are left out and the rest run again.
const MAX_RERUNS: usize = 3;
const MAX_LISTED_TESTS: usize = 20;

/// A candidate or the base, as something to run tests on.
#[derive(Default)]
struct Target {
    label: String,
    /// Its code under the base's tests.
    variant: Variant,
    work: Work,
}

impl Target {
    fn of(
        base: &Base,
        (label, capture): (String, CommitId),
        check: &str,
        protect: &Globs,
        request: &str,
    ) -> Result<Self> {
        let repository = base.repository();
        let before = CommitFiles::of(repository, base.commit())?;
        let after = CommitFiles::of(repository, &capture)?;
        let changed = after.stored.changed_from(&before.stored);
        let changed: Vec<_> = changed.iter().map(ToString::to_string).collect();
        let folder = &base.prefix().to_string();
        let rules = Rules {
            check,
            folder,
            protect,
        };
        let is_in_base = |text: &str| repository.has_text(base.commit(), text).unwrap_or(true);
        Ok(Self {
            label,
            variant: Plan::of(base, &capture, check, protect)?.under_base_tests,
            work: Work::of((&before, &after), &changed, &rules, request, &is_in_base),
        })
    }
}

impl Runner {
    /// The grid of those that tie; empty if they wrote no tests, or if it was stopped.
    /// `announce` is called before the first test runs.
    #[tracing::instrument(skip_all)]
    pub async fn cross_test(
        &self,
        tied: &[&Run],
        request: &str,
        announce: impl FnOnce(),
        cancel: &CancellationToken,
    ) -> Vec<CrossCheck> {
        let own_tests_pass = |run: &Run| {
            run.own_check
                .as_ref()
                .is_some_and(|it| it.status == CheckStatus::Passed)
        };
        if tied.len() < 2 || !tied.iter().any(|run| own_tests_pass(run)) || cancel.is_cancelled() {
            return Vec::new();
        }
        let Ok(targets) = self.targets(tied, request).await else {
            return Vec::new();
        };
        let mut authors = tied.iter().zip(&targets).collect::<Vec<_>>();
        authors.retain(|(run, target)| own_tests_pass(run) && target.work.has_tests());
        if !authors.is_empty() {
            announce();
        }
        let (base, mut grid) = (self.base_target(), Vec::new());
        for (run, author) in authors {
            let ran = |check: &Check| check.tests.map(|tests| tests.ran());
            let row = Row {
                runner: self,
                author,
                base: &base,
                baseline: self.baseline.get().cloned().unwrap_or_default().check,
                adds_tests: run.own_check.as_ref().and_then(ran) > ran(&run.check),
                cancel,
                known: HashMap::new(),
            };
            grid.extend(row.run(&targets).await);
        }
        // Half a grid would count against those whose turn came first.
        grid.retain(|_| !cancel.is_cancelled());
        grid
    }

    async fn targets(&self, tied: &[&Run], request: &str) -> Result<Vec<Target>> {
        let named = |run: &&Run| {
            Ok((
                run.label.clone(),
                commit_id(run.capture.as_deref().unwrap_or_default())?,
            ))
        };
        let captures = tied.iter().map(named).collect::<Result<Vec<_>>>()?;
        let (base, protect) = (self.ground.base.clone(), self.protected.clone());
        let (check, request) = (
            self.procedure.check.clone().unwrap_or_default(),
            request.to_owned(),
        );
        let target = move |capture| Target::of(&base, capture, &check, &protect, &request);
        blocking(move || captures.into_iter().map(target).collect()).await
    }

    fn base_target(&self) -> Target {
        Target {
            label: CrossCheck::BASE.into(),
            ..Target::default()
        }
    }
}

/// One author's tests, on each of the others.
struct Row<'a> {
    runner: &'a Runner,
    author: &'a Target,
    base: &'a Target,
    /// The check on the untouched base.
    baseline: Check,
    /// More tests run with the author's than with the base's.
    adds_tests: bool,
    cancel: &'a CancellationToken,
    /// The runs on the base and the author so far, by which it was and what was written there.
    known: HashMap<(bool, Vec<(String, String)>), Check>,
}

impl Row<'_> {
    async fn run(mut self, tied: &[Target]) -> Vec<CrossCheck> {
        let tests = self.author.work.tests();
        let mut on_base = self.cell(self.base, &tests);
        let mut cells = Vec::new();
        if !tests.is_empty() {
            let check = self.once(self.base, &tests).await;
            let mut new = check.failing.clone();
            new.retain(|name| !self.baseline.failing.contains(name));
            on_base.failing = listed(new);
            on_base.status = check.status;
            if check.status == CheckStatus::Failed && !self.fails_anew(&check) {
                on_base.status = CheckStatus::Passed;
            }
            if self.passes_them_over(&check) {
                on_base.status = CheckStatus::NotRun;
            }
            // Where the base failed already, they may have added to a test that fails there.
            if matches!(check.status, CheckStatus::Passed | CheckStatus::NotRun) {
                return vec![on_base];
            }
        }
        for rival in tied.iter().filter(|it| it.label != self.author.label) {
            cells.push(self.on_rival(rival, &tests).await);
        }
        if cells.iter().any(CrossCheck::counts_against) && !on_base.counts_against() {
            on_base.status = CheckStatus::Failed;
        }
        cells.insert(0, on_base);
        cells
    }

    async fn on_rival(&mut self, rival: &Target, all: &Tests<'_>) -> CrossCheck {
        if let Some(unmet) = self.unmet(rival, all, "") {
            return unmet;
        }
        let mut tests = all.clone().for_rival(&rival.work);
        for _ in 0..=MAX_RERUNS {
            if tests.is_empty() {
                break;
            }
            let check = self.run_on(rival, &tests).await;
            if has_failed(&check)
                && let Some(unmet) = self.unmet(rival, &tests, &check.output)
            {
                return unmet;
            }
            let fewer = match check.status {
                CheckStatus::Failed => tests.without_unloadable(&check.output, &rival.work),
                _ => None,
            };
            match fewer {
                Some(fewer) if fewer.written(&rival.work) == tests.written(&rival.work) => break,
                Some(fewer) => tests = fewer,
                None => {
                    let (status, failing) = self.judge(rival, &tests, check).await;
                    return CrossCheck {
                        status,
                        failing: listed(failing),
                        ..self.cell(rival, &tests)
                    };
                }
            }
        }
        self.cell(rival, &tests)
    }

    /// The cell of a rival that lacks something which the request names and the tests use.
    fn unmet(&self, rival: &Target, tests: &Tests<'_>, output: &str) -> Option<CrossCheck> {
        let failing = self.masked(&tests.unmet_by(&rival.work, output));
        (!failing.is_empty()).then(|| CrossCheck {
            status: CheckStatus::Failed,
            failing,
            ..self.cell(rival, tests)
        })
    }

    /// Whether the check never gets to the new tests, as when it names other files.
    fn passes_them_over(&self, on_base: &Check) -> bool {
        on_base.status == CheckStatus::Passed
            && on_base.tests.is_some()
            && on_base.tests == self.baseline.tests
            && self.author.work.only_adds_test_files()
    }

    /// What a run on a rival shows against it, and by which tests.
    async fn judge(
        &mut self,
        rival: &Target,
        tests: &Tests<'_>,
        check: Check,
    ) -> (CheckStatus, Vec<String>) {
        let status = self.reading(&check);
        if matches!(status, CheckStatus::Passed | CheckStatus::NotRun) {
            return (status, Vec::new());
        }
        // Leaving some out may have broken the others.
        if !tests.is_whole() && self.once(self.author, tests).await.status != CheckStatus::Passed {
            return (CheckStatus::NotRun, Vec::new());
        }
        let on_base = self.once(self.base, tests).await;
        let mut failing = check.failing.clone();
        failing.retain(|name| self.fails_on_base(name, &on_base));
        let counts = match check.failing.is_empty() {
            true => self.fails_anew(&on_base),
            false => !failing.is_empty(),
        };
        // A test that fails only now and then must not decide.
        if !counts
            || (status == CheckStatus::Failed
                && self.run_on(rival, tests).await.status == CheckStatus::Passed)
        {
            return (CheckStatus::Passed, Vec::new());
        }
        (status, failing)
    }

    /// How the tests did, where the check may also have failed before them or after.
    fn reading(&self, check: &Check) -> CheckStatus {
        let failed = check.tests.map(|it| it.failed);
        let unloaded = check
            .failing
            .iter()
            .filter(|it| it.contains("_FailedTest"))
            .count();
        let has_failed_test = failed > Some(check.extra_failures + unloaded as u64);
        match check.status {
            CheckStatus::Failed if has_failed_test => CheckStatus::Failed,
            CheckStatus::Failed if did_not_load(&check.output) => CheckStatus::NotRun,
            // A bar on coverage, say, which the rival's own tests would have met.
            CheckStatus::Failed if failed == Some(0) => CheckStatus::Passed,
            CheckStatus::Failed if failed.is_none() && self.baseline.tests.is_some() => {
                CheckStatus::NotRun
            }
            status => status,
        }
    }

    /// Whether the new tests fail on the base, and not just those that failed without them.
    fn fails_anew(&self, on_base: &Check) -> bool {
        let has_more_failures = match (on_base.tests, self.baseline.tests) {
            (Some(now), Some(before)) => now.failed > before.failed,
            _ => true,
        };
        let is_new = |name: &String| !self.baseline.failing.contains(name);
        has_failed(on_base)
            && (has_more_failures
                || on_base.failing.iter().any(is_new)
                || self.hides_tests(on_base))
    }

    fn fails_on_base(&self, name: &str, on_base: &Check) -> bool {
        // tape adds the assertion to the name, and another one may fail first on the base.
        let test_of = |name: &str| name.split(": ").next().unwrap_or(name).to_owned();
        let is_named = on_base
            .failing
            .iter()
            .any(|it| test_of(it) == test_of(name));
        has_failed(on_base) && (is_named || self.hides_tests(on_base))
    }

    /// Whether a failed run on the base may not have got to the new tests, or not have named them.
    fn hides_tests(&self, on_base: &Check) -> bool {
        let (Some(now), Some(before)) = (on_base.tests, self.baseline.tests) else {
            return true;
        };
        now.ran() < before.ran() + u64::from(self.adds_tests)
            || on_base.failing.is_empty()
            || on_base.extra_failures > self.baseline.extra_failures
            || has_unloaded_file(&on_base.output)
    }

    /// A run on the base or on the author, which the same tests need only once.
    async fn once(&mut self, target: &Target, tests: &Tests<'_>) -> Check {
        let key = (target.variant.taken.is_none(), tests.written(&target.work));
        if !self.known.contains_key(&key) {
            let check = self.run_on(target, tests).await;
            self.known.insert(key.clone(), check);
        }
        self.known[&key].clone()
    }

    async fn run_on(&self, target: &Target, tests: &Tests<'_>) -> Check {
        let mut variant = target.variant.clone();
        let capture = self
            .author
            .variant
            .taken
            .iter()
            .map(|(capture, _)| capture.clone());
        let paths = || {
            tests
                .taken(&target.work)
                .into_iter()
                .map(Into::into)
                .collect()
        };
        variant.tests = capture.map(|capture| (capture, paths())).next();
        let mut written = tests.written(&target.work);
        if variant.taken.is_none() && has_failed(&self.baseline) && self.baseline.tests.is_none() {
            let older = self.author.work.older_scripts().iter();
            written.extend(older.map(|path| (path.clone(), String::new())));
        }
        let written = written
            .into_iter()
            .map(|(path, text)| (path.as_str().into(), text.into_bytes()));
        variant.written.extend(written);
        let ran = self.runner.check_variant(variant, self.cancel).await;
        let mut check = ran.check;
        if let Some(baseline) = self.runner.baseline.get() {
            baseline.correct(&mut check);
        }
        if ran.has_failed_setup {
            check.status = CheckStatus::NotRun;
        }
        check
    }

    /// A cell in which nothing ran.
    fn cell(&self, target: &Target, tests: &Tests) -> CrossCheck {
        CrossCheck {
            tests_of: self.author.label.clone(),
            on: target.label.clone(),
            status: CheckStatus::NotRun,
            failing: Vec::new(),
            left_out: self.masked(tests.left_out()),
        }
    }

    /// Names from the tests' text, fit to store.
    fn masked(&self, names: &[String]) -> Vec<String> {
        let redactor = self.runner.redactor();
        let names = names.iter().map(|name| text::head(&redactor, name, 120));
        listed(names.collect())
    }
}

fn has_failed(check: &Check) -> bool {
    matches!(check.status, CheckStatus::Failed | CheckStatus::TimedOut)
}

fn listed(mut names: Vec<String>) -> Vec<String> {
    names.dedup();
    names.truncate(MAX_LISTED_TESTS);
    names
}
