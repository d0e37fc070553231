//! Showing that a task's check fails on its base and passes with its fix, every time.

use dsh_agent::CancellationToken;
use dsh_evidence::record::{Check, CheckStatus, Notice};
use dsh_words::{Message, SuiteFact};
use serde::{Deserialize, Serialize};

use super::candidates::Hints;
use super::{REPEATS, Reason};
use crate::engine::blocking;
use crate::error::some_of;
use crate::project::{pattern, without_tests};
use crate::runner::{Runner, Stand, Subject, end_of_output};

/// With more tests left out than this, the check is as good as broken.
const MAX_LEFT_OUT: usize = 20;
/// If a check takes this many times as long as a commit's own tests, those stand in for it on the base.
const SLOW_CHECK_FACTOR: u64 = 2;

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
    /// The generated file that the last check of the fix could not find.
    missed_file: Option<String>,
}

impl<'a> Prover<'a> {
    pub fn new(runner: &'a Runner, check: &'a str, cancel: &'a CancellationToken) -> Self {
        Self {
            runner,
            check,
            cancel,
            stands: Default::default(),
            missed_file: None,
        }
    }

    /// Proves a commit with as few whole checks as can be.
    pub async fn mine(mut self, hints: Hints) -> Verdict {
        let verdict = self.try_commit(hints).await;
        self.conclude(verdict).await
    }

    /// Proves a task with its check as it is written. Without a fix, only that the base fails.
    pub async fn verify(mut self) -> Verdict {
        let verdict = self.try_task().await;
        self.conclude(verdict).await
    }

    async fn conclude(self, verdict: Verdict) -> Verdict {
        blocking(move || drop(self.stands)).await;
        verdict.map_err(|rejection| match (rejection.reason, self.missed_file) {
            (Reason::NeedsDependencies | Reason::CannotRun | Reason::FixFails, Some(file)) => {
                Rejection::new(Reason::NeedsBuild, Message::verbatim(file))
            }
            _ => rejection,
        })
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
        self.repeat_base(check).await?;
        Ok(Proof {
            check: None,
            failure: failure.output,
        })
    }

    async fn try_commit(&mut self, hints: Hints) -> Verdict {
        let own_tests = hints.own_tests.as_ref();
        let mut quick = own_tests.map_or(self.check, |it| &it.command);
        let mut first = self.run(Side::Base, quick).await?;
        // Other tests may read a fixture that the commit changes.
        if first.status == CheckStatus::Passed && own_tests.is_some_and(|it| !it.is_whole) {
            quick = self.check;
            first = self.run(Side::Base, quick).await?;
        }
        if first.status == CheckStatus::Passed {
            return Err(Rejection::new(Reason::PassesOnBase, None));
        }
        let fixed = self.run(Side::Fix, self.check).await?;
        if fixed.status != CheckStatus::Passed {
            return self.avoid_old_failures(&fixed, &hints).await;
        }
        if quick != self.check && !self.can_stand_in(quick, &first, &fixed).await? {
            quick = self.check;
            first = self.fail_on_base(quick, Reason::PassesOnBase).await?;
        }
        // Always the whole check: any flaky test in it would fail runs that are right.
        self.repeat_fix(self.check, &fixed).await?;
        self.repeat_base(quick).await?;
        Ok(Proof {
            check: None,
            failure: first.output,
        })
    }

    /// Whether a failure of the commit's own tests shows that of the check, which is much slower and
    /// is seen to include them. `failed` is their run on the base, and `whole` the check's on the fix.
    async fn can_stand_in(
        &mut self,
        quick: &str,
        failed: &Check,
        whole: &Check,
    ) -> Result<bool, Rejection> {
        let is_included = |name: &String| {
            let file = name.split("::").next().filter(|it| it.ends_with(".py"));
            whole.output.contains(file.unwrap_or(name))
        };
        let is_slow = whole.duration_ms > failed.duration_ms.map(|ms| ms * SLOW_CHECK_FACTOR);
        if !is_slow || !failed.failing.iter().any(is_included) {
            return Ok(false);
        }
        // They may be unable to run without the others.
        Ok(self.run(Side::Fix, quick).await?.status == CheckStatus::Passed)
    }

    /// Proves the commit with a narrower check, if all that its fix fails had failed before it too.
    async fn avoid_old_failures(&mut self, failed: &Check, hints: &Hints) -> Verdict {
        let before = self.run(Side::Untouched, self.check).await;
        let is_old = |name: &String| before.as_ref().is_ok_and(|it| it.failing.contains(name));
        let has_passed = before
            .as_ref()
            .is_ok_and(|it| it.status == CheckStatus::Passed);
        if has_passed || !failed.failing.iter().all(is_old) {
            return Err(self.explain_failure(failed).await);
        }
        let names = Some(&failed.failing).filter(|it| (1..=MAX_LEFT_OUT).contains(&it.len()));
        let without = names.and_then(|names| without_tests(self.check, names));
        let own_tests = hints.own_tests.as_ref().map(|it| it.command.clone());
        for check in [without, hints.bare_check.clone(), own_tests]
            .into_iter()
            .flatten()
        {
            let fixed = self.run(Side::Fix, &check).await.ok();
            let Some(fixed) = fixed.filter(|it| it.status == CheckStatus::Passed) else {
                continue;
            };
            // The commit's own tests may be among those left out.
            let Ok(failure) = self.fail_on_base(&check, Reason::PassesOnBase).await else {
                break;
            };
            self.repeat_fix(&check, &fixed).await?;
            self.repeat_base(&check).await?;
            return Ok(Proof {
                check: Some(check),
                failure: failure.output,
            });
        }
        let mut rejection = self.explain_failure(failed).await;
        if rejection.reason == Reason::FixFails && hints.has_other_dependencies {
            rejection.reason = Reason::NeedsDependencies;
        }
        Err(rejection)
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

    async fn repeat_base(&mut self, command: &str) -> Result<(), Rejection> {
        for _ in 1..REPEATS {
            self.fail_on_base(command, Reason::Flaky).await?;
        }
        Ok(())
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
        if matches!(side, Side::Fix) {
            let missed = runner.ground().missed_file(&ran.check.output);
            self.missed_file = missed.map(ToString::to_string);
        }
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
