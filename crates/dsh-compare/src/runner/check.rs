//! The checks of a capture. Each runs in a new tree, which holds nothing that the agent did outside its commit.

use std::collections::HashSet;

use dsh_agent::CancellationToken;
use dsh_evidence::record::{Check, CheckStatus, Grade, Notice, Outcome, Phase, Run};
use dsh_words::RoundFact;
use dsh_worktree::{Base, CommitId, Globs, RepoPath};

use super::command::{self, Ran};
use super::{Baseline, CommitFiles, MAX_LISTED_FILES, Observer, Runner};
use crate::archive::commit_id;
use crate::engine::blocking;
use crate::error::{Result, some_of};
use crate::project::{self, Edit, Rules};
use crate::site::Site;

/// How a tree differs from the base.
#[derive(Debug, Clone, Default)]
pub(crate) struct Variant {
    /// A capture, and the paths that are taken from it.
    pub taken: Option<(CommitId, Vec<RepoPath>)>,
    /// Another capture, and the tests that are then taken from that.
    pub tests: Option<(CommitId, Vec<RepoPath>)>,
    /// Files that get this content.
    pub written: Vec<(RepoPath, Vec<u8>)>,
    /// The command that installs changed dependencies.
    pub update: Option<String>,
}

/// The trees in which a capture is checked.
pub(super) struct Plan {
    pub under_base_tests: Variant,
    /// `None` if that would be the same tree.
    pub as_it_is: Option<Variant>,
    /// The files in which the two differ.
    restored: Vec<String>,
    pub tampered: Vec<String>,
    pub dependencies: Vec<String>,
}

impl Plan {
    pub(super) fn of(
        base: &Base,
        capture: &CommitId,
        check: &str,
        protect: &Globs,
    ) -> Result<Self> {
        let before = CommitFiles::of(base.repository(), base.commit())?;
        let after = CommitFiles::of(base.repository(), capture)?;
        let changed = after.stored.changed_from(&before.stored);
        let names: Vec<_> = changed.iter().map(ToString::to_string).collect();
        let folder = &base.prefix().to_string();
        let rules = Rules {
            check,
            folder,
            protect,
        };
        let restoration = project::under_base_tests(&before, &after, &names, &rules);

        let restored: HashSet<_> = restoration.edits.iter().map(Edit::path).collect();
        let kept = changed
            .iter()
            .filter(|path| !restored.contains(&*path.to_string()));
        let merged = restoration.edits.iter().filter_map(|edit| match edit {
            Edit::Write(path, content) => Some((path.as_str().into(), content.clone())),
            Edit::Restore(_) => None,
        });
        let update = project::update_command(&after, &restoration.dependencies, folder);
        Ok(Self {
            under_base_tests: Variant {
                taken: Some((capture.clone(), kept.cloned().collect())),
                written: merged.collect(),
                update: update.clone(),
                ..Variant::default()
            },
            as_it_is: (!restored.is_empty()).then(|| Variant {
                taken: Some((capture.clone(), changed)),
                update,
                ..Variant::default()
            }),
            restored: restoration
                .edits
                .iter()
                .map(|edit| edit.path().into())
                .collect(),
            tampered: restoration.tampered,
            dependencies: restoration.dependencies,
        })
    }
}

impl Runner {
    /// Runs the check on the base, which must come before any run.
    /// A check that could not run has the status `NotRun`.
    #[tracing::instrument(skip_all)]
    pub async fn check_base(&self, cancel: &CancellationToken) -> Ran {
        if let Some(answer) = &self.ground.answer {
            return self.check_base_and_fix(answer, cancel).await;
        }
        let Some(command) = self.procedure.check.clone() else {
            return Ran::default();
        };
        let mut ran = self.check_variant(Variant::default(), cancel).await;
        // Without counts, nothing shows that it got further than the sandbox let it.
        let is_blocked = ran.blame.is_some() && ran.check.tests.is_none();
        if ran.check.status == CheckStatus::Failed && (ran.cannot_run || is_blocked) {
            ran.check.status = CheckStatus::NotRun;
        }
        let base = self.ground.base.clone();
        let reports_counts = blocking(move || {
            let files = CommitFiles::of(base.repository(), base.commit());
            let folder = base.prefix().to_string();
            files.is_ok_and(|files| project::reports_counts(&files, &command, &folder))
        });
        let baseline = Baseline {
            check: ran.check.clone(),
            reports_counts: reports_counts.await,
        };
        self.baseline.get_or_init(|| baseline);
        ran
    }

    #[tracing::instrument(skip_all)]
    pub(super) async fn check(
        &self,
        run: &mut Run,
        cancel: &CancellationToken,
        observer: &Observer,
    ) {
        if self.ground.answer.is_some() {
            return self.check_under_hidden_tests(run, cancel, observer).await;
        }
        let Some(capture) = run.capture.as_deref().and_then(|id| commit_id(id).ok()) else {
            return;
        };
        let command = self.procedure.check.clone().unwrap_or_default();
        let (base, protected) = (self.ground.base.clone(), self.protected.clone());
        let plan = match blocking(move || Plan::of(&base, &capture, &command, &protected)).await {
            Ok(plan) => plan,
            Err(error) => return run.check = command::not_run(error.message()),
        };
        run.protected_changed = some_of(&plan.tampered, MAX_LISTED_FILES);
        if !plan.dependencies.is_empty() {
            let files = some_of(&plan.dependencies, MAX_LISTED_FILES);
            run.notices.push(Notice::DependenciesChanged { files });
        }
        if self.procedure.check.is_none() || run.outcome != Some(Outcome::Completed) {
            return;
        }
        run.phase = Phase::Checking;
        observer(run);

        let baseline = self.baseline.get().cloned().unwrap_or_default();
        let mut notices = Vec::new();
        let mut judge = |ran: Ran| {
            let mut check = ran.check;
            // It is the candidate's fault only if the check could run on the base.
            let is_unusable = ran.cannot_run || (ran.blame.is_some() && check.tests.is_none());
            if is_unusable && baseline.check.status == CheckStatus::NotRun {
                check.status = CheckStatus::NotRun;
            }
            notices.extend(ran.blame.into_iter().chain(baseline.correct(&mut check)));
            check
        };
        let check = judge(self.check_variant(plan.under_base_tests, cancel).await);
        let own_check = match plan.as_it_is {
            Some(variant) => Some(judge(self.check_variant(variant, cancel).await)),
            None => None,
        };
        let needed = if plan.tampered.is_empty() {
            &plan.restored
        } else {
            &plan.tampered
        };
        let (grade, graded) = baseline.grade(
            &check,
            own_check.as_ref(),
            &some_of(needed, MAX_LISTED_FILES),
        );
        let is_unchecked = |check: &Check| check.status == CheckStatus::NotRun;
        if let (false, Some(own)) = (
            is_unchecked(&check),
            own_check.as_ref().filter(|it| is_unchecked(it)),
        ) {
            // Half of the evidence is no verdict, either way.
            run.check = command::not_run(own.message());
            return;
        }
        notices.dedup();
        run.notices.extend(notices.into_iter().chain(graded));
        run.grade = (!is_unchecked(&check) || grade == Grade::OwnTestsOnly).then_some(grade);
        run.check = check;
        run.own_check = own_check;
    }

    /// Runs the check in a new tree, after the setup.
    pub async fn check_variant(&self, variant: Variant, cancel: &CancellationToken) -> Ran {
        let (is_base, update) = (variant.taken.is_none(), variant.update.clone());
        let site = match self.open_site(variant, true).await {
            Ok(site) => site,
            Err(failure) => return Ran::of(command::not_run(failure.message)),
        };
        let mut ran = self.check_in(&site, update.as_deref(), cancel).await;
        if ran.has_failed_setup && is_base {
            ran.check.status = CheckStatus::NotRun;
        } else if ran.check.status == CheckStatus::Failed && site.tree.is_disk_full() {
            ran = Ran::of(command::not_run(RoundFact::DiskFull));
        }
        blocking(move || drop(site)).await;
        ran
    }

    /// The command that makes a tree ready, and whether it has the network.
    pub(super) fn preparation<'a>(&'a self, update: Option<&'a str>) -> Option<(&'a str, bool)> {
        let setup = self.procedure.setup.as_deref().map(|setup| (setup, true));
        setup.or(update.map(|update| (update, self.ground.conditions.update_network())))
    }

    async fn check_in(&self, site: &Site, update: Option<&str>, cancel: &CancellationToken) -> Ran {
        let conditions = &self.ground.conditions;
        if let Some((command, network)) = self.preparation(update) {
            let setup = self.run_command(command, site, network, cancel).await;
            if setup.check.status != CheckStatus::Passed {
                return setup.into_setup_failure();
            }
        }
        let command = self.procedure.check.as_deref().unwrap_or_default();
        let network = conditions.check_network(self.ground.era);
        match cancel.run_until_cancelled(self.check_slots.acquire()).await {
            Some(_slot) if !cancel.is_cancelled() => {
                self.run_tests(command, site, network, cancel).await
            }
            _ => Ran::of(command::not_run(RoundFact::StoppedBeforeCheck)),
        }
    }
}
