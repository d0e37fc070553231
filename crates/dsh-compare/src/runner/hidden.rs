//! Checks under a task's hidden tests. They reach a tree only after its agent has gone.

use dsh_agent::CancellationToken;
use dsh_evidence::record::{CheckStatus, Grade, Notice, Outcome, Phase, Run};
use dsh_words::{Lines, RoundFact, SuiteFact};
use dsh_worktree::{CommitId, RepoPath};

use super::check::Plan;
use super::command::{Ran, end_of_output, not_run};
use super::{Baseline, MAX_LISTED_FILES, Observer, Runner};
use crate::archive::commit_id;
use crate::engine::blocking;
use crate::error::{Result, some_of};
use crate::site::{Answer, Site};

/// The files that a check is run on.
#[derive(Clone)]
pub(crate) enum Subject {
    /// The base with its own tests.
    Untouched,
    /// The base under the hidden tests.
    Base,
    /// The fix or a capture, under the base's runner settings and the hidden tests.
    Work(CommitId),
    /// A capture with its own tests and runner settings, and no hidden one.
    AsItIs(CommitId),
}

/// A site that is set up for checks, and what the work in it has changed besides the product.
pub(crate) struct Stand {
    pub site: Site,
    edits: Edits,
}

#[derive(Default)]
struct Edits {
    tampered: Vec<String>,
    dependencies: Vec<String>,
    /// Whether the work has added or changed tests or runner settings.
    has_own_tests: bool,
}

impl Runner {
    /// The error stands in for the check.
    pub async fn open_stand(
        &self,
        subject: Subject,
        cancel: &CancellationToken,
    ) -> std::result::Result<Stand, Box<Ran>> {
        let unready = |why| Box::new(Ran::of(not_run(why)));
        let (variant, edits) = match &subject {
            Subject::Work(commit) | Subject::AsItIs(commit) => {
                let plan = self.plan_under_hidden_tests(commit.clone()).await;
                let plan = plan.map_err(|error| unready(error.message()))?;
                let edits = Edits {
                    tampered: plan.tampered,
                    dependencies: plan.dependencies,
                    has_own_tests: plan.as_it_is.is_some(),
                };
                let own = plan
                    .as_it_is
                    .filter(|_| matches!(subject, Subject::AsItIs(_)));
                (own.unwrap_or(plan.under_base_tests), edits)
            }
            _ => Default::default(),
        };
        let update = variant.update.clone();
        let opened = self.open_site(variant, true).await;
        let mut site = opened.map_err(|failure| unready(failure.message))?;
        let ground = self.ground.clone();
        let laid = blocking(move || {
            let answer = ground.answer.as_ref();
            if let Some(answer) =
                answer.filter(|_| matches!(subject, Subject::Base | Subject::Work(_)))
            {
                site.tree.apply(&answer.fix, &answer.hidden)?;
            }
            Result::Ok(site)
        });
        let mut site = laid.await.map_err(|error| unready(error.message()))?;

        // A new dependency could be a later release of the project.
        let may_fetch = self.ground.conditions.insists_on_network();
        let update = update.filter(|_| may_fetch);
        if let Some(command) = self.procedure.setup.as_ref().or(update.as_ref()) {
            let network = may_fetch || edits.dependencies.is_empty();
            let setup = self.run_command(command, &site, network, cancel).await;
            if setup.check.status != CheckStatus::Passed {
                blocking(move || drop(site)).await;
                return Err(Box::new(setup.into_setup_failure()));
            }
        }
        let ground = self.ground.clone();
        let sealed = blocking(move || ground.seal(&mut site).map(|()| site)).await;
        Ok(Stand {
            site: sealed.map_err(|error| unready(error.message()))?,
            edits,
        })
    }

    async fn plan_under_hidden_tests(&self, work: CommitId) -> Result<Plan> {
        let (ground, protected) = (self.ground.clone(), self.protected.clone());
        let command = self.procedure.check.clone().unwrap_or_default();
        blocking(move || {
            let mut plan = Plan::of(&ground.base, &work, &command, &protected)?;
            let hidden = ground.answer.as_ref().map_or(&[][..], |it| &it.hidden);
            // A file in the place of a hidden test's folder would keep that test out, and so would the reverse.
            let is_free = |path: &RepoPath| {
                let meets = |it: &RepoPath| {
                    it == path
                        || it.parents().any(|above| above == *path)
                        || path.parents().any(|above| above == *it)
                };
                !hidden.iter().any(meets)
            };
            let variant = &mut plan.under_base_tests;
            variant.written.retain(|(path, _)| is_free(path));
            if let Some((_, paths)) = &mut variant.taken {
                paths.retain(is_free);
            }
            Ok(plan)
        })
        .await
    }

    /// Runs `command` as a check, when it is this runner's turn.
    pub async fn check_on(&self, stand: &Stand, command: &str, cancel: &CancellationToken) -> Ran {
        let network = self.ground.conditions.check_network(self.ground.era);
        let ran = match cancel.run_until_cancelled(self.check_slots.acquire()).await {
            Some(_slot) if !cancel.is_cancelled() => {
                self.run_tests(command, &stand.site, network, cancel).await
            }
            _ => Ran::of(not_run(RoundFact::StoppedBeforeCheck)),
        };
        match ran.check.status == CheckStatus::Failed && stand.site.tree.is_disk_full() {
            true => Ran::of(not_run(RoundFact::DiskFull)),
            false => ran,
        }
    }

    /// The check in a new tree, and what `subject` has changed besides the product.
    async fn check_once(&self, subject: Subject, cancel: &CancellationToken) -> (Ran, Edits) {
        let stand = match self.open_stand(subject, cancel).await {
            Ok(stand) => stand,
            Err(ran) => return (*ran, Default::default()),
        };
        let command = self.procedure.check.as_deref().unwrap_or_default();
        let ran = self.check_on(&stand, command, cancel).await;
        blocking(move || drop(stand.site)).await;
        (ran, stand.edits)
    }

    /// The check on the base. It counts as not run if the fix fails too: then nobody could pass.
    pub(super) async fn check_base_and_fix(
        &self,
        answer: &Answer,
        cancel: &CancellationToken,
    ) -> Ran {
        let check_fix = || self.check_once(Subject::Work(answer.fix.clone()), cancel);
        let (mut fix, _) = check_fix().await;
        // One unlucky run must not refuse a whole suite.
        if fix.check.status == CheckStatus::Failed {
            (fix, _) = check_fix().await;
        }
        if fix.check.status != CheckStatus::Passed {
            let output = Lines::Text(end_of_output(&fix.check, 6));
            fix.check = not_run(SuiteFact::FixFailsHere { output });
            return fix;
        }
        // Tests that fail to load are not counted, so it takes the fix to tell how many there are.
        if let Some(tests) = &mut fix.check.tests {
            tests.passed = tests
                .passed
                .saturating_sub(answer.examples)
                .max(tests.passed.min(1));
        }
        self.baseline.get_or_init(|| Baseline {
            check: fix.check,
            ..Baseline::default()
        });
        self.check_once(Subject::Base, cancel).await.0
    }

    /// The run's own tests decide nothing: they and the base's may rightly disagree with the hidden ones.
    pub(super) async fn check_under_hidden_tests(
        &self,
        run: &mut Run,
        cancel: &CancellationToken,
        observer: &Observer,
    ) {
        if run.confinement.as_ref().is_some_and(|it| it.network) {
            run.warnings.push(SuiteFact::CouldReachFix);
        }
        let capture = run.capture.as_deref().and_then(|id| commit_id(id).ok());
        let Some(capture) = capture.filter(|_| run.outcome == Some(Outcome::Completed)) else {
            return;
        };
        run.phase = Phase::Checking;
        observer(run);
        let (ran, edits) = self
            .check_once(Subject::Work(capture.clone()), cancel)
            .await;
        let dependencies = edits.dependencies;
        run.protected_changed = some_of(&edits.tampered, MAX_LISTED_FILES);
        let may_fetch = self.ground.conditions.insists_on_network();
        if !dependencies.is_empty() && may_fetch {
            let files = some_of(&dependencies, MAX_LISTED_FILES);
            run.notices.push(Notice::DependenciesChanged { files });
        } else if !dependencies.is_empty() {
            run.warnings.push(SuiteFact::NothingFetched);
        }
        run.check = ran.check;
        run.check.has_hidden_tests = true;
        if run.check.status == CheckStatus::NotRun {
            return;
        }
        let baseline = self.baseline.get().cloned().unwrap_or_default();
        let corrected = baseline.correct(&mut run.check);
        let (grade, notices) = baseline.grade(&run.check, None, &[]);
        if grade != Grade::Clean && run.check.status == CheckStatus::Passed {
            run.check.status = CheckStatus::Failed;
        }
        run.notices
            .extend(ran.blame.into_iter().chain(corrected).chain(notices));
        run.grade = Some(grade);
        if edits.has_own_tests {
            let mut own = self
                .check_once(Subject::AsItIs(capture), cancel)
                .await
                .0
                .check;
            baseline.correct(&mut own);
            run.own_check = (own.status != CheckStatus::NotRun).then_some(own);
        }
    }
}
