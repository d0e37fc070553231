//! Another check on a trial's stored work.

mod staging;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use dsh_agent::CancellationToken;
use dsh_evidence::record::trial::Slot;
use dsh_evidence::record::{Outcome, Run, State, Trial};
use dsh_evidence::store::{Lock, StoreError};
use dsh_words::{Fact, Items, Message, RevisionFact, RoundFact, TrialFact};
use futures_util::{StreamExt, TryStreamExt, stream};

pub(super) use staging::finish_interrupted;

use super::drive::{base_warnings, mark_missing_data};
use super::plan::{Plan, hash};
use super::start::{mask, refuse_if_project_is_gone};
use super::{Progress, Tally, frozen, grounds};
use crate::archive::commit_id;
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::round::require_exact;
use crate::runner::{Observer, Runner, unprotected_warning};
use crate::{Archive, Overrides, Reopen};

type Listener<'a> = &'a (dyn Fn(Progress<'_>) + Sync);

/// A locked trial, with the procedures that it is checked by now.
struct Recheck {
    lock: Arc<Lock>,
    trial: Trial,
    plan: Plan,
    /// The plan is the stored one, which a resume needs.
    has_own_plan: bool,
}

impl Engine {
    /// Checks each task's base and every completed run again, and sums the trial up anew. No model
    /// is asked. Tasks with hidden tests keep them. The result's runs are abridged.
    ///
    /// # Errors
    /// If it is refused or stopped. The trial then stays as it was.
    pub async fn recheck_trial(&self, request: Reopen, progress: Listener<'_>) -> Result<Trial> {
        let (archive, asked) = (self.archive(), request.clone());
        let recheck = blocking(move || Recheck::open(&archive, &asked)).await?;
        let (mut recheck, runners) = self.runners_for(recheck, &request.overrides).await?;
        let checked = async {
            recheck
                .check_bases(&runners, &request.cancel, progress)
                .await?;
            recheck
                .check_runs(&runners, &request.cancel, progress)
                .await
        };
        let checked = match checked.await {
            _ if request.cancel.is_cancelled() => Err(Error::refused(RevisionFact::RecheckStopped)),
            checked => checked,
        };
        for runner in &runners {
            mask(&mut recheck.trial, &runner.redactor());
        }
        blocking(move || {
            let Recheck {
                lock,
                trial,
                plan,
                has_own_plan,
            } = recheck;
            checked.inspect_err(|_| staging::discard(&lock))?;
            staging::commit(&lock, trial, has_own_plan.then_some(plan))
        })
        .await
    }

    /// One runner for each task.
    async fn runners_for(
        &self,
        mut recheck: Recheck,
        overrides: &Overrides,
    ) -> Result<(Recheck, Vec<Runner>)> {
        let mut choice = recheck.plan.sandbox();
        choice.off |= overrides.sandbox.off;
        let conditions = self.conditions(&choice).await?.among(&[]);
        let engine = self.clone();
        blocking(move || {
            let Recheck {
                lock, trial, plan, ..
            } = &mut recheck;
            let source = frozen(lock.entry())?.moved_to(Path::new(&trial.header.repository));
            let tasks = trial.design.tasks.iter();
            let bases = tasks.map(|task| Ok(source.base(&commit_id(&task.base)?)?));
            let bases = bases.collect::<Result<Vec<_>>>()?;
            let grounds = grounds::lay(trial, plan, bases, &conditions)?;
            let (mut runners, mut unprotected) = (Vec::<Runner>::new(), Vec::new());
            for (task, ground) in plan.tasks.iter().zip(grounds) {
                let (id, procedure) = (&trial.header.id, task.procedure.clone());
                unprotected.extend(unprotected_warning(&ground.base, &procedure)?);
                let mut runner =
                    Runner::new(&engine, id, ground, procedure, engine.redactor(&[]), false)?;
                if let Some(first) = runners.first() {
                    runner.take_turns_with(first);
                }
                runners.push(runner);
            }
            recheck.renew_warnings(unprotected);
            Ok((recheck, runners))
        })
        .await
    }
}

impl Recheck {
    fn open(archive: &Archive, request: &Reopen) -> Result<Self> {
        let (entry, trial) = archive.trial(&request.id)?;
        let id = entry.id().to_owned();
        if trial.header.state == State::Running {
            return Err(StoreError::Running(id).into());
        }
        if !trial.merged_from.is_empty() {
            let shards = Items::of(&trial.merged_from);
            return Err(Error::refused(RevisionFact::RecheckOfMerge { id, shards }));
        }
        let lock = Arc::new(entry.lock()?);
        staging::discard(&lock);
        // Another process may have changed it before we had the lock.
        let trial = Trial::load_brief(&entry)?;
        let own_plan = archive.plan_of(&entry, &trial).ok();
        let mut recheck = Self {
            has_own_plan: own_plan.is_some(),
            plan: own_plan.unwrap_or_else(|| Plan::for_checks(&trial)),
            lock,
            trial,
        };
        if !request.overrides.force {
            refuse_if_project_is_gone(&recheck.trial, &recheck.plan)?;
        }
        recheck.change_procedures(&request.overrides)?;
        Ok(recheck)
    }

    fn change_procedures(&mut self, overrides: &Overrides) -> Result<()> {
        let (id, design) = (&self.trial.header.id, &mut self.trial.design);
        let is_unchanged = self.has_own_plan
            && self
                .plan
                .fingerprint(design)
                .is_ok_and(|it| it == design.fingerprint);
        let how = |plan: &Plan| {
            let procedures = plan.tasks.iter().map(|task| &task.procedure);
            let parts =
                procedures.map(|it| (&it.setup, &it.check, &it.protect, it.check_timeout_ms));
            serde_json::json!(parts.collect::<Vec<_>>()).to_string()
        };
        let before = how(&self.plan);
        for (task, shown) in self.plan.tasks.iter_mut().zip(&mut design.tasks) {
            // That the first check could not run on the base says nothing of another.
            task.procedure.force &= overrides.project.check.is_none();
            let mut procedure = overrides.on_top_of(&task.procedure)?;
            // Doing without the sandbox once must not let a later agent out of it.
            procedure.sandbox.off = task.procedure.sandbox.off;
            require_exact(id, &procedure)?;
            Runner::validate(&procedure)?;
            shown.procedure = procedure.clone();
            task.procedure = procedure;
        }
        if design.tasks.iter().all(|it| it.procedure.check.is_none()) {
            return Err(Error::invalid(RevisionFact::NoCheckToRun {
                id: id.clone(),
            }));
        }
        // Only shards that were checked alike may merge, and a patch that has changed must stay refused.
        let after = how(&self.plan);
        if is_unchanged {
            design.fingerprint = self.plan.fingerprint(design)?;
        } else if after != before {
            design.fingerprint = hash(format!("{}{after}", design.fingerprint).as_bytes());
        }
        Ok(())
    }

    /// Drops what was said of the earlier checks.
    fn renew_warnings(&mut self, mut unprotected: Vec<Message>) {
        let checks_all = self
            .plan
            .tasks
            .iter()
            .all(|it| it.procedure.check.is_some());
        let of_bases = base_warnings(&self.trial.design);
        let still_holds = |warning: &Message| match warning.fact() {
            Some(Fact::Round(RoundFact::NothingProtected { .. })) => false,
            Some(Fact::Trial(TrialFact::NoCheck | TrialFact::UncheckedTasks { .. })) => !checks_all,
            _ => !of_bases.contains(warning),
        };
        unprotected.sort();
        unprotected.dedup();
        self.plan.warnings.retain(still_holds);
        self.plan.warnings.extend(unprotected.iter().cloned());
        self.trial.warnings.retain(still_holds);
        self.trial.warnings.extend(unprotected);
    }

    async fn check_bases(
        &mut self,
        runners: &[Runner],
        cancel: &CancellationToken,
        progress: Listener<'_>,
    ) -> Result<()> {
        let trial = &mut self.trial;
        let mut begun: Vec<_> = trial
            .runs
            .iter()
            .map(|it| trial.design.task_index(it.slot.block))
            .collect();
        begun.dedup();
        let is_suite = trial.design.tasks.len() > 1;
        for index in begun {
            let task = &mut trial.design.tasks[index];
            if task.procedure.check.is_none() || cancel.is_cancelled() {
                continue;
            }
            progress(Progress::CheckingBase(&task.name));
            let ran = runners[index].check_base(cancel).await;
            if !task.procedure.force {
                ran.require_runnable_after(&task.base_check, is_suite.then_some(&task.name))?;
            }
            task.base_check = ran.check;
            let notices = &mut trial.notices;
            notices.extend(ran.blame.filter(|it| !notices.contains(it)));
        }
        trial.warnings.extend(base_warnings(&trial.design));
        Ok(())
    }

    async fn check_runs(
        &self,
        runners: &[Runner],
        cancel: &CancellationToken,
        progress: Listener<'_>,
    ) -> Result<()> {
        let (design, began) = (&self.trial.design, Instant::now());
        let completed = self
            .trial
            .runs
            .iter()
            .filter(|it| it.run.outcome == Some(Outcome::Completed));
        let mut slots: Vec<Slot> = completed.map(|it| it.slot).collect();
        slots.retain(|it| {
            design.tasks[design.task_index(it.block)]
                .procedure
                .check
                .is_some()
        });
        let (mut done, total) = (0, slots.len());
        let checks = stream::iter(slots)
            .take_until(cancel.cancelled())
            .map(|slot| self.check_run(slot, &runners[design.task_index(slot.block)], cancel));
        let mut checks = std::pin::pin!(checks.buffer_unordered(design.jobs.max(1) as usize));
        while let Some((slot, run)) = checks.try_next().await? {
            done += 1;
            let left = began.elapsed().mul_f64((total - done) as f64 / done as f64);
            if let Some(run) = run.filter(|_| !cancel.is_cancelled()) {
                let spent_usd = None;
                progress(Progress::Saved(
                    slot,
                    &run,
                    Tally {
                        done,
                        total,
                        left,
                        spent_usd,
                    },
                ));
            }
        }
        Ok(())
    }

    async fn check_run(
        &self,
        slot: Slot,
        runner: &Runner,
        cancel: &CancellationToken,
    ) -> Result<(Slot, Option<Run>)> {
        let Some(mut made) = self.trial.load_run(self.lock.entry(), slot)? else {
            return Ok((slot, None));
        };
        // All that a completed run can have lacked is its check.
        made.run.failure = None;
        let unseen: Observer = Arc::new(|_| {});
        runner.check_again(&mut made.run, cancel, &unseen).await;
        mark_missing_data(&mut made.run, true);
        let lock = self.lock.clone();
        blocking(move || staging::put(&lock, &made).map(|()| (slot, Some(made.run)))).await
    }
}
