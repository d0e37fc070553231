//! Making a trial's runs, and saving each as it ends.

use std::sync::Arc;
use std::time::Instant;

use dsh_agent::{Agent, CancellationToken};
use dsh_evidence::record::trial::{Arm, Design, LostRun, TrialTask};
use dsh_evidence::record::{CheckStatus, Failure, FailureKind, Outcome, Run, State, Trial};
use dsh_evidence::redact::Redactor;
use dsh_evidence::store::Lock;
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::task::JoinSet;

use super::budget::Budget;
use super::plan::Plan;
use super::start::{Opened, Start, mask};
use super::{Progress, Slot, Tally};
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result, in_a_line};
use crate::runner::{Job, Runner, base_check_warning};

type Listener = Arc<dyn Fn(Progress<'_>) + Send + Sync>;

/// A saved trial whose agents are ready. Dropped without being run, it can be resumed.
#[must_use]
pub struct ReadyTrial {
    engine: Engine,
    lock: Arc<Lock>,
    /// Its runs are abridged, so that memory does not grow with their evidence.
    trial: Trial,
    plan: Plan,
    /// One for each task.
    runners: Vec<Arc<Runner>>,
    agents: Vec<Arc<dyn Agent>>,
    budget: Arc<Budget>,
    start: Start,
}

impl ReadyTrial {
    pub(super) fn new(
        engine: &Engine,
        opened: Opened,
        agents: Vec<Arc<dyn Agent>>,
        redactor: Redactor,
    ) -> Result<Self> {
        let Opened {
            lock,
            trial,
            plan,
            grounds,
            start,
        } = opened;
        let mut runners: Vec<Arc<Runner>> = Vec::new();
        for (task, ground) in plan.tasks.iter().zip(grounds) {
            let mut runner = Runner::new(
                engine,
                &trial.header.id,
                ground,
                task.procedure.clone(),
                redactor.clone(),
                plan.keep_trees,
            )?;
            if let Some(first) = runners.first() {
                runner.take_turns_with(first);
            }
            runners.push(Arc::new(runner));
        }
        let budget = Budget::new(trial.max_cost_usd, trial.summary.spent_usd);
        let agents = agents.into_iter().map(|agent| budget.bind(agent)).collect();
        Ok(Self {
            engine: engine.clone(),
            lock: Arc::new(lock),
            trial,
            plan,
            runners,
            agents,
            budget,
            start,
        })
    }

    /// The trial as it stands, with its runs abridged.
    pub fn trial(&self) -> &Trial {
        &self.trial
    }

    /// The runs that it will make, in order: those not made yet, and those lost to infrastructure.
    pub fn to_run(&self) -> Vec<Slot> {
        let open = self.trial.pairs.iter().flat_map(|pair| {
            let arms = pair
                .order()
                .into_iter()
                .filter(|arm| !pair.standing(*arm).is_scored());
            arms.map(|arm| Slot {
                pair: pair.number,
                arm,
            })
        });
        open.collect()
    }

    /// Makes the runs, until they are done, `cancel` fires or the money is spent. `progress` must
    /// not block. The result's runs are abridged; [`Trial::load`] gives all their evidence.
    ///
    /// # Errors
    /// Before any run, if a check cannot run on its base, or every task of a suite passes already.
    /// Later, if a run could not be saved. The trial then stops, as more work would be paid for and lost.
    pub async fn run(
        mut self,
        cancel: CancellationToken,
        progress: impl Fn(Progress<'_>) + Send + Sync + 'static,
    ) -> Result<Trial> {
        let (cancel, progress): (_, Listener) = (cancel.child_token(), Arc::new(progress));
        let slots = self.to_run();
        if let Err(refusal) = self.check_bases(&slots, &cancel, &progress).await {
            self.withdraw().await;
            return Err(refusal);
        }
        self.save_record().await?;
        self.make_runs(&slots, &cancel, &progress).await?;

        self.trial.summarize();
        let was_stopped = cancel.is_cancelled() || self.budget.is_exhausted();
        self.trial.header.state = if was_stopped && !self.trial.valid {
            State::Cancelled
        } else {
            State::Finished
        };
        self.save_record().await?;
        let Self {
            engine,
            lock,
            mut trial,
            ..
        } = self;
        if trial.valid {
            self.plan.forget_secrets(&lock, &trial.design);
        }
        // Still locked, a resumed trial is not pruned for its age.
        if let Err(error) =
            blocking(move || engine.archive().prune(engine.settings.keep_records)).await
        {
            trial
                .warnings
                .push(format!("old records could not be removed: {error}"));
        }
        drop(lock);
        Ok(trial)
    }

    /// Leaves the store as it was before. The refusal is the error to tell; `clean` gets what stays.
    async fn withdraw(mut self) {
        if matches!(self.start, Start::Resumed { .. }) {
            self.trial.header.state = State::Cancelled;
            let _ = self.save_record().await;
        } else if let Some(lock) = Arc::into_inner(self.lock) {
            let _ = blocking(move || lock.remove()).await;
        }
    }

    fn task_of(&self, slot: Slot) -> usize {
        ((slot.pair - 1) / self.trial.design.pairs_per_task) as usize
    }

    /// A resumed trial tries its bases again, since its shell may lack what the first one had.
    async fn check_bases(
        &mut self,
        slots: &[Slot],
        cancel: &CancellationToken,
        progress: &Listener,
    ) -> Result<()> {
        let design = &self.trial.design;
        let mut open: Vec<usize> = slots.iter().map(|slot| self.task_of(*slot)).collect();
        open.dedup();
        open.retain(|task| design.tasks[*task].procedure.check.is_some());
        let (runners, start) = (&self.runners, self.start);
        let checks = stream::iter(open).map(|index| async move {
            if cancel.is_cancelled() {
                return Ok(None);
            }
            let task = &design.tasks[index];
            progress(Progress::CheckingBase(&task.name));
            let ran = runners[index].check_base(cancel).await;
            if cancel.is_cancelled() {
                return Ok(None);
            }
            if !task.procedure.force && start != (Start::Resumed { force: true }) {
                ran.require_runnable((design.tasks.len() > 1).then_some(&task.name))?;
            }
            Ok::<_, Error>(Some((index, ran)))
        });
        let checks: Vec<_> = checks
            .buffer_unordered(design.jobs as usize)
            .try_collect()
            .await?;
        for (index, ran) in checks.into_iter().flatten() {
            self.trial.design.tasks[index].base_check = ran.check;
            let notices = &mut self.trial.notices;
            notices.extend(ran.blame.filter(|it| !notices.contains(it)));
        }
        let is_solved = |task: &TrialTask| {
            task.base_check.status == CheckStatus::Passed && !task.procedure.force
        };
        if start == Start::NewSuite && self.trial.design.tasks.iter().all(is_solved) {
            return Err(Error::NothingToSolve);
        }
        let warnings = base_warnings(&self.trial.design);
        warnings
            .iter()
            .for_each(|warning| progress(Progress::Warning(warning)));
        self.trial.warnings = [self.plan.warnings.clone(), warnings].concat();
        Ok(())
    }

    async fn make_runs(
        &mut self,
        slots: &[Slot],
        cancel: &CancellationToken,
        progress: &Listener,
    ) -> Result<()> {
        let began = Instant::now();
        let (mut waiting, mut at_work) = (slots.iter(), JoinSet::new());
        let mut first_error = None;
        for done in 1.. {
            while at_work.len() < self.trial.design.jobs as usize
                && !cancel.is_cancelled()
                && !self.budget.is_exhausted()
            {
                let Some(slot) = waiting.next() else { break };
                at_work.spawn(self.begin(*slot, cancel, progress));
            }
            let Some(ended) = at_work.join_next().await else {
                break;
            };
            let tally = Tally {
                done,
                total: slots.len(),
                left: began
                    .elapsed()
                    .mul_f64((slots.len() - done) as f64 / done as f64),
                spent_usd: self.budget.spent(),
            };
            let saved = match ended {
                Ok((slot, run)) => self.save_run(slot, run, tally, progress).await,
                Err(error) => Err(Error::Refused(format!("a run broke off: {error}"))),
            };
            if let Err(error) = saved {
                // The others are stopped and awaited, so that no process outlives the trial.
                cancel.cancel();
                first_error.get_or_insert(error);
            }
        }
        first_error.map_or(Ok(()), |error| {
            let id = &self.trial.header.id;
            Err(Error::Refused(format!(
                "{error}\nhint: the runs before it are saved; `dshx resume {id}` goes on"
            )))
        })
    }

    fn begin(
        &self,
        slot: Slot,
        cancel: &CancellationToken,
        progress: &Listener,
    ) -> impl Future<Output = (Slot, Run)> + use<> {
        let task = self.task_of(slot);
        let setup = self.trial.design.arm(slot.arm);
        let mut run = Run::default();
        (run.label, run.agent) = (setup.label.clone(), setup.agent.clone());
        let job = Job {
            run,
            agent: self.agents[usize::from(slot.arm == Arm::Candidate)].clone(),
            prompt: self.plan.tasks[task].prompt.clone(),
            pin: format!("{}-{}", slot.pair, slot.arm),
            cancel: cancel.child_token(),
        };
        let has_check = self.plan.tasks[task].procedure.check.is_some();
        let (runner, budget, progress) = (
            self.runners[task].clone(),
            self.budget.clone(),
            progress.clone(),
        );
        async move {
            progress(Progress::Working(slot, &job.run));
            let meter = budget.clone();
            let observer = move |run: &Run| {
                meter.update(slot, run.metrics.cost_usd);
                progress(Progress::Working(slot, run));
            };
            let mut run = runner.run(job, Arc::new(observer)).await;
            budget.close(slot);
            mark_missing_data(&mut run, has_check);
            (slot, run)
        }
    }

    async fn save_run(
        &mut self,
        slot: Slot,
        run: Run,
        tally: Tally,
        progress: &Listener,
    ) -> Result<()> {
        let index = (slot.pair - self.trial.pairs[0].number) as usize;
        let mut pair = self.trial.pairs[index].clone();
        if let Some(earlier) = pair.run_mut(slot.arm).replace(run) {
            pair.made_up.push(LostRun::of(slot.arm, earlier));
        }
        let lock = self.lock.clone();
        let mut pair = blocking(move || pair.save_run(&lock, slot.arm).map(|()| pair)).await?;
        if let Some(run) = pair.run(slot.arm) {
            progress(Progress::Saved(slot, run, tally));
        }
        pair.abridge();
        self.trial.pairs[index] = pair;
        Ok(())
    }

    async fn save_record(&mut self) -> Result<()> {
        // By now the secrets of copied files are known too. Tasks mostly copy the same ones.
        let mut copiers: Vec<_> = self
            .plan
            .tasks
            .iter()
            .zip(&self.runners)
            .filter(|(task, _)| !task.procedure.copy.is_empty())
            .collect();
        copiers.dedup_by_key(|(task, _)| &task.procedure.copy);
        for (_, runner) in copiers {
            mask(&mut self.trial, &runner.redactor());
            self.trial.copied.extend(runner.copied_files());
        }
        self.trial.copied.sort();
        self.trial.copied.dedup();

        let (lock, mut trial) = (self.lock.clone(), std::mem::take(&mut self.trial));
        let saved;
        (saved, self.trial) = blocking(move || (trial.save(&lock), trial)).await;
        Ok(saved?)
    }
}

const CRASH_WITHIN_MS: u64 = 5_000;

/// Names the two kinds of missing data that a round has no need to tell from a loss.
fn mark_missing_data(run: &mut Run, has_check: bool) {
    let did_nothing =
        run.reply.is_empty() && run.changes.files == 0 && run.metrics.tool_calls.unwrap_or(0) == 0;
    // One that tried for longer gave up, and running it again until it passes would flatter it.
    let was_quick = run.metrics.wall_ms.is_none_or(|ms| ms < CRASH_WITHIN_MS);
    match &mut run.failure {
        Some(failure) if failure.kind == FailureKind::Agent && did_nothing && was_quick => {
            failure.kind = FailureKind::Start
        }
        None if has_check
            && run.outcome == Some(Outcome::Completed)
            && run.check.status == CheckStatus::NotRun =>
        {
            run.failure = Some(Failure::new(
                FailureKind::Harness,
                format!("its check did not run: {}", run.check.output),
            ));
        }
        _ => {}
    }
}

/// What the checks on the untouched bases say, each said once.
pub(super) fn base_warnings(design: &Design) -> Vec<String> {
    let mut tasks_by_warning = std::collections::BTreeMap::<String, Vec<&str>>::new();
    for task in &design.tasks {
        if let Some(warning) = base_check_warning(&task.base_check) {
            tasks_by_warning
                .entry(warning)
                .or_default()
                .push(&task.name);
        }
    }
    let name_tasks = |(warning, tasks): (String, Vec<&str>)| match design.tasks.len() {
        1 => warning,
        _ => format!("{}: {warning}", in_a_line(&tasks)),
    };
    tasks_by_warning.into_iter().map(name_tasks).collect()
}
