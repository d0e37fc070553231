//! Showing that a task's check fails on its base and passes with its fix, every time.

use dsh_agent::CancellationToken;
use dsh_evidence::record::{Check, CheckStatus, Notice};
use dsh_words::{Message, SuiteFact};
use serde::{Deserialize, Serialize};

use super::{REPEATS, Reason};
use crate::engine::blocking;
use crate::error::some_of;
use crate::project::{Selection, pattern, without_tests};
use crate::runner::{Runner, Stand, Subject, end_of_output};

/// With more tests left out than this, the check is as good as broken.
const MAX_LEFT_OUT: usize = 20;

/// What was seen of a valid task.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Proof {
    /// The check that proved it, if the usual one fails for other reasons.
    #[serde(default)]
    pub check: Option<String>,
    /// The check's output on the base, masked.
    #[serde(default)]
    pub failure: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Rejection {
    pub reason: Reason,
    #[serde(default)]
    pub detail: Option<Message>,
}

impl Rejection {
    pub fn new(reason: Reason, detail: impl Into<Option<Message>>) -> Self {
        let detail = detail.into().filter(|it| !it.is_empty());
        Self { reason, detail }
    }

    fn of(reason: Reason, check: &Check) -> Self {
        let detail = match missing_dependency(&check.output) {
            Some(line) if reason == Reason::NeedsDependencies => Message::verbatim(line),
            _ if !check.failing.is_empty() => {
                Message::verbatim(some_of(&check.failing, 4).join("\n"))
            }
            _ => end_of_output(check, 4),
        };
        Self::new(reason, detail)
    }
}

pub(super) type Verdict = Result<Proof, Rejection>;

#[derive(Clone, Copy)]
enum Side {
    Untouched,
    Base,
    Fix,
}

/// Runs the checks of one task. The repeats of a side share a tree, and so its build.
pub(super) struct Prover<'a> {
    runner: &'a Runner,
    check: &'a str,
    cancel: &'a CancellationToken,
    stands: [Option<Stand>; 3],
}

impl<'a> Prover<'a> {
    pub fn new(runner: &'a Runner, check: &'a str, cancel: &'a CancellationToken) -> Self {
        Self {
            runner,
            check,
            cancel,
            stands: Default::default(),
        }
    }

    /// Proves a commit with as few whole checks as can be. `own_tests` runs only its hidden tests.
    pub async fn mine(mut self, own_tests: Option<Selection>) -> Verdict {
        let verdict = self.try_commit(own_tests).await;
        blocking(move || drop(self.stands)).await;
        verdict
    }

    /// Proves a task with its check as it is written. Without a fix, only that the base fails.
    pub async fn verify(mut self) -> Verdict {
        let verdict = self.try_task().await;
        blocking(move || drop(self.stands)).await;
        verdict
    }

    async fn try_task(&mut self) -> Verdict {
        let check = self.check;
        let failure = self.fail_on_base(check, Reason::PassesOnBase).await?;
        if self.runner.ground().answer.is_some() {
            let first = self.run(Side::Fix, check).await?;
            if first.status != CheckStatus::Passed {
                return Err(self.explain_failure(&first).await);
            }
            self.repeat_fix(check, &first).await?;
        }
        for _ in 1..REPEATS {
            self.fail_on_base(check, Reason::Flaky).await?;
        }
        Ok(Proof {
            check: None,
            failure: failure.output,
        })
    }

    async fn try_commit(&mut self, own_tests: Option<Selection>) -> Verdict {
        let quick = own_tests.as_ref().filter(|it| it.is_whole);
        let quick = quick.map_or(self.check, |it| &it.command);
        let first = self.fail_on_base(quick, Reason::PassesOnBase).await?;

        let mut check = self.check.to_owned();
        let mut fixed = self.run(Side::Fix, &check).await?;
        if fixed.status != CheckStatus::Passed {
            let own_tests = own_tests.as_ref().map(|it| it.command.clone());
            (check, fixed) = self.avoid_old_failures(&fixed, own_tests).await?;
        }

        let (mut failure, mut failures, mut again) = (first.clone(), 1, check.as_str());
        if check != quick {
            failure = self.fail_on_base(&check, Reason::PassesOnBase).await?;
            // The quick check stands in for the whole only where both name the same failure.
            if check == self.check && first.failing.iter().any(|it| failure.failing.contains(it)) {
                (failures, again) = (2, quick);
            }
        }
        self.repeat_fix(&check, &fixed).await?;
        for _ in failures..REPEATS {
            self.fail_on_base(again, Reason::Flaky).await?;
        }
        Ok(Proof {
            check: (check != self.check).then_some(check),
            failure: failure.output,
        })
    }

    /// A check that the fix passes, if all that it fails has failed before its commit too.
    async fn avoid_old_failures(
        &mut self,
        failed: &Check,
        own_tests: Option<String>,
    ) -> Result<(String, Check), Rejection> {
        let before = self.run(Side::Untouched, self.check).await;
        let is_old = |name: &String| before.as_ref().is_ok_and(|it| it.failing.contains(name));
        let has_failed_before = before
            .as_ref()
            .is_ok_and(|it| it.status != CheckStatus::Passed);
        if has_failed_before && failed.failing.iter().all(is_old) {
            let names = Some(&failed.failing).filter(|it| (1..=MAX_LEFT_OUT).contains(&it.len()));
            let without = names.and_then(|names| without_tests(self.check, names));
            for check in without.into_iter().chain(own_tests) {
                let ran = self.run(Side::Fix, &check).await.ok();
                if let Some(ran) = ran.filter(|it| it.status == CheckStatus::Passed) {
                    return Ok((check, ran));
                }
            }
        }
        Err(self.explain_failure(failed).await)
    }

    async fn explain_failure(&mut self, failed: &Check) -> Rejection {
        if missing_dependency(&failed.output).is_some() {
            return Rejection::of(Reason::NeedsDependencies, failed);
        }
        match self.run(Side::Fix, self.check).await {
            Ok(again) if again.status == CheckStatus::Passed => {
                Rejection::of(Reason::Flaky, failed)
            }
            _ => Rejection::of(Reason::FixFails, failed),
        }
    }

    async fn fail_on_base(&mut self, command: &str, otherwise: Reason) -> Result<Check, Rejection> {
        let ran = self.run(Side::Base, command).await?;
        match ran.status {
            CheckStatus::Passed => Err(Rejection::new(otherwise, None)),
            _ => Ok(ran),
        }
    }

    /// A trial holds runs to the fix's count of tests, so that must be steady too.
    async fn repeat_fix(&mut self, command: &str, first: &Check) -> Result<(), Rejection> {
        let count = |check: &Check| check.tests.map(|tests| tests.ran());
        if count(first) == Some(0) {
            return Err(Rejection::new(
                Reason::FixFails,
                Message::from(SuiteFact::NoTestRan),
            ));
        }
        for _ in 1..REPEATS {
            let again = self.run(Side::Fix, command).await?;
            if again.status != CheckStatus::Passed || count(&again) != count(first) {
                return Err(Rejection::of(Reason::Flaky, &again));
            }
        }
        Ok(())
    }

    /// A check that has passed or failed. Any other ending rejects the task.
    async fn run(&mut self, side: Side, command: &str) -> Result<Check, Rejection> {
        let is_repeat = self.stands[side as usize].is_some();
        let check = self.run_once(side, command).await?;
        let remembered = pattern!(
            r"(?m):test (UP-TO-DATE|FROM-CACHE)|\(cached\)$|cache hit, |from the cache instead|is up to date\.$"
        );
        if !(is_repeat && remembered.is_match(&check.output)) {
            return Ok(check);
        }
        // The build tool has told its last result again.
        let used = self.stands[side as usize].take();
        blocking(move || drop(used)).await;
        self.run_once(side, command).await
    }

    async fn run_once(&mut self, side: Side, command: &str) -> Result<Check, Rejection> {
        let (runner, cancel) = (self.runner, self.cancel);
        let stand = match &mut self.stands[side as usize] {
            Some(stand) => stand,
            empty => empty.insert(open(runner, side, cancel).await?),
        };
        let ran = runner.check_on(stand, command, cancel).await;
        let is_blocked = ran.blame.is_some() && ran.check.tests.is_none();
        match ran.check.status {
            CheckStatus::TimedOut => Err(Rejection::of(Reason::TimedOut, &ran.check)),
            CheckStatus::NotRun => Err(Rejection::of(Reason::CannotRun, &ran.check)),
            // On a base, a missing script or package may be just what the fix adds.
            CheckStatus::Failed
                if matches!(side, Side::Base) && runner.ground().answer.is_some() =>
            {
                Ok(ran.check)
            }
            CheckStatus::Failed if ran.cannot_run || is_blocked => {
                let is_missing = missing_dependency(&ran.check.output).is_some();
                let blame = ran.blame.filter(|_| !is_missing);
                let lacks = is_missing || blame == Some(Notice::SandboxRefusedNetwork);
                let reason = if lacks {
                    Reason::NeedsDependencies
                } else {
                    Reason::CannotRun
                };
                let mut rejection = Rejection::of(reason, &ran.check);
                if let Some((detail, blame)) = rejection.detail.clone().zip(blame) {
                    rejection.detail = Some(detail.with_hint(blame));
                }
                Err(rejection)
            }
            _ => Ok(ran.check),
        }
    }
}

async fn open(runner: &Runner, side: Side, cancel: &CancellationToken) -> Result<Stand, Rejection> {
    let ground = runner.ground();
    let subject = match (side, &ground.answer) {
        (Side::Fix, Some(answer)) => Subject::Work(answer.fix.clone()),
        (Side::Untouched, _) => Subject::Untouched,
        _ => Subject::Base,
    };
    let mut stand = runner.open_stand(subject, cancel).await.map_err(|ran| {
        let reason = if ran.has_failed_setup {
            Reason::NeedsDependencies
        } else {
            Reason::CannotRun
        };
        Rejection::of(reason, &ran.check)
    })?;
    // Go would tell its first result again, and another tree would cost another build.
    let mut flags = ground
        .conditions
        .user
        .variable("GOFLAGS")
        .unwrap_or_default()
        .to_owned();
    flags.push(" -count=1");
    stand.site.sandbox.set_variable("GOFLAGS", Some(&flags));
    Ok(stand)
}

/// The line which says that a package or tool is missing, or is of another age than the code.
fn missing_dependency(output: &str) -> Option<&str> {
    let sign = pattern!(
        r#"No module named |cannot import name .*(site|dist)-packages|PackageNotFoundError|DistributionNotFound|PytestRemovedIn\d+Warning|Missing required plugins|unrecognized arguments: --|Cannot find (module|package) '[^./]|ERR_PACKAGE_PATH_NOT_EXPORTED|ERR_REQUIRE_ESM|ESLint couldn't find|no matching package named|failed to (select a version|download|get `)|missing go\.sum entry|no required module provides|module lookup disabled|^go: .*dial tcp|Could not resolve (all )?(dependencies|files|artifact)|(Source|Target) option \d+ is no longer supported|Unsupported class file major version|cannot find -l\w|Package .* was not found in the pkg-config"#
    );
    let line = output.lines().find(|line| sign.is_match(line))?.trim();
    Some(&line[..line.floor_char_boundary(300)])
}
