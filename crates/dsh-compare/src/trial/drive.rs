//! Making a trial's runs, and saving each as it ends.

use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use dsh_agent::{Agent, Budget, CancellationToken};
use dsh_evidence::record::trial::{Design, Slot, TrialTask};
use dsh_evidence::record::{CheckStatus, Failure, FailureKind, Outcome, Run, State, Trial};
use dsh_evidence::redact::Redactor;
use dsh_evidence::store::Lock;
use dsh_evidence::text;
use dsh_words::{GeneralFact, Items, Message, RoundFact, TrialFact};
use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt, stream};

use super::extension::Unextended;
use super::plan::Plan;
use super::queue::Queue;
use super::start::{Opened, Start, mask};
use super::{Progress, Tally};
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, drive};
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
    budget: Budget,
    start: Start,
    unextended: Option<Box<Unextended>>,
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
            unextended,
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
        let budget = Budget::new(trial.max_cost_usd, trial.summary.spent_usd, |cap| {
            // The money ran out for the whole trial, which is no fault of this agent.
            let cap = text::money(cap);
            Failure::new(FailureKind::Cancelled, TrialFact::ReachedCostCap { cap })
        });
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
            unextended,
        })
    }

    /// The trial as it stands, with its runs abridged.
    pub fn trial(&self) -> &Trial {
        &self.trial
    }

    /// The runs that it will make, in order: those not made yet, and those lost to infrastructure.
    pub fn to_run(&self) -> Vec<Slot> {
        self.trial.missing()
    }

    /// Makes the runs, until they are done, `cancel` fires or the money is spent. `progress` must
    /// not block. The result's runs are abridged; [`Trial::load`] gives all their evidence.
    ///
    /// # Errors
    /// Before any run, if a check cannot run on its base, or every task of a suite passes already.
    /// If no added arm could work, which leaves the trial as it was.
    /// Later, if a run could not be saved. The trial then stops, as more work would be paid for and lost.
    pub async fn run(
        mut self,
        cancel: CancellationToken,
        progress: impl Fn(Progress<'_>) + Send + Sync + 'static,
    ) -> Result<Trial> {
        let cancel = cancel.child_token();
        let progress: Listener = Arc::new(progress);
        let slots = self.to_run();
        if let Err(refusal) = self.check_bases(&slots, &cancel, &progress).await {
            self.withdraw().await;
            return Err(refusal);
        }
        self.save_record().await?;

        let engine = self.engine.clone();
        let mut running = RunningTrial {
            waiting: Queue::of(&self.trial),
            ready: self,
            done: 0,
            at_work: 0,
            began: Instant::now(),
            cancel: cancel.clone(),
            progress,
        };
        drive(&mut running, &engine, &cancel).await?;
        let ready = running.ready;
        let unextended = ready.unextended.as_ref();
        if let Some(refusal) = unextended.and_then(|it| it.in_vain(&ready.trial)) {
            ready.withdraw().await;
            return Err(Error::Refused(refusal));
        }
        Ok(ready.trial)
    }

    /// Leaves the store as it was before a refusal. If that fails, `clean` removes what is left.
    async fn withdraw(mut self) {
        if let Some(earlier) = self.unextended.take() {
            let _ = blocking(move || earlier.restore(&self.trial, &self.lock)).await;
        } else if let Start::Resumed { from, .. } = self.start {
            self.trial.header.state = match from {
                State::Finished => State::Invalid,
                state => state,
            };
            let _ = self.save_record().await;
        } else if let Some(lock) = Arc::into_inner(self.lock) {
            let _ = blocking(move || lock.remove()).await;
        }
    }

    /// A resumed trial tries its bases again, since its shell may lack what the first one had.
    async fn check_bases(
        &mut self,
        slots: &[Slot],
        cancel: &CancellationToken,
        progress: &Listener,
    ) -> Result<()> {
        let design = &self.trial.design;
        let mut open: Vec<usize> = slots
            .iter()
            .map(|slot| design.task_index(slot.block))
            .collect();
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
            if !task.procedure.force && !matches!(start, Start::Resumed { force: true, .. }) {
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
        self.trial.warnings = self.plan.warnings.iter().cloned().chain(warnings).collect();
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

        let (lock, trial) = (self.lock.clone(), std::mem::take(&mut self.trial));
        let (saved, trial) = blocking(move || (trial.save(&lock), trial)).await;
        self.trial = trial;
        Ok(saved?)
    }
}

struct RunningTrial {
    ready: ReadyTrial,
    waiting: Queue,
    done: usize,
    /// Runs that have begun and are not done. Those that were cancelled stay among them.
    at_work: usize,
    began: Instant,
    cancel: CancellationToken,
    progress: Listener,
}

impl RunningTrial {
    fn is_stopped(&self) -> bool {
        self.cancel.is_cancelled() || self.ready.budget.is_spent()
    }

    fn tally(&self) -> Tally {
        let runs_left = self.waiting.len() + self.at_work;
        Tally {
            done: self.done,
            total: self.done + runs_left,
            left: self
                .began
                .elapsed()
                .mul_f64(runs_left as f64 / self.done.max(1) as f64),
            spent_usd: self.ready.budget.spent_usd(),
        }
    }
}

#[async_trait]
impl Experiment for RunningTrial {
    type Place = Slot;

    fn runs_at_once(&self) -> usize {
        self.ready.trial.design.jobs as usize
    }

    fn next_run(&mut self) -> Option<BoxFuture<'static, (Slot, Run)>> {
        if self.is_stopped() {
            return None;
        }
        let slot = self.waiting.pop()?;
        self.at_work += 1;
        let ready = &self.ready;
        let task = ready.trial.design.task_index(slot.block);
        let job = Job {
            run: ready.trial.design.arms[slot.arm].new_run(),
            agent: ready.agents[slot.arm].clone(),
            prompt: ready.plan.tasks[task].prompt.clone(),
            pin: slot.key(),
            cancel: self.cancel.child_token(),
            turn: Default::default(),
        };
        let has_check = ready.plan.tasks[task].procedure.check.is_some();
        let runner = ready.runners[task].clone();
        let progress = self.progress.clone();
        Some(Box::pin(async move {
            progress(Progress::Working(slot, &job.run));
            let observer = move |run: &Run| progress(Progress::Working(slot, run));
            let mut run = runner.run(job, Arc::new(observer)).await;
            mark_missing_data(&mut run, has_check);
            (slot, run)
        }))
    }

    async fn add_run(&mut self, slot: Slot, run: Run) -> Result<()> {
        if run
            .failure
            .as_ref()
            .is_none_or(|it| it.kind != FailureKind::Cancelled)
        {
            self.done += 1;
            self.at_work -= 1;
        }
        let trial = &self.ready.trial;
        let made = match trial.run(slot).cloned() {
            Some(mut earlier) => {
                earlier.run_again(run);
                earlier
            }
            None => trial.design.place(slot, run),
        };
        let lock = self.ready.lock.clone();
        let mut made = blocking(move || made.save(&lock).map(|()| made)).await?;
        let run = made.run.clone();
        made.abridge();
        self.ready.trial.put(made);
        self.waiting.learn(&self.ready.trial, slot);
        (self.progress)(Progress::Saved(slot, &run, self.tally()));
        Ok(())
    }

    async fn conclude(&mut self) -> bool {
        let trial = &mut self.ready.trial;
        trial.summarize();
        let stopped_arms = self.waiting.warnings(trial);
        trial.warnings.extend(stopped_arms);
        self.is_stopped() && !self.ready.trial.valid
    }

    async fn save_as(&mut self, state: State) -> Result<()> {
        let ready = &mut self.ready;
        ready.trial.header.state = match state {
            State::Cancelled if !self.cancel.is_cancelled() => State::CostLimit,
            State::Finished if !ready.trial.valid => State::Invalid,
            state => state,
        };
        ready.save_record().await?;
        super::mined::pack_captures(&ready.lock).await;
        if ready.trial.valid {
            ready.plan.forget_secrets(&ready.lock, &ready.trial.design);
        }
        Ok(())
    }

    fn with_way_out(&self, error: Error) -> Error {
        let id = self.ready.trial.header.id.clone();
        Error::refused(error.message().with_hint(TrialFact::ResumeGoesOn { id }))
    }

    fn note_unpruned(&mut self, error: Error) {
        let cause = error.message();
        self.ready
            .trial
            .warnings
            .push(RoundFact::NotPruned { cause });
    }
}

const CRASH_WITHIN_MS: u64 = 5_000;

/// Marks two more cases as lost, so that they are run again: an agent that crashed at its start,
/// and a check that did not run. In a round, both are plain failures.
pub(super) fn mark_missing_data(run: &mut Run, has_check: bool) {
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
                RoundFact::CheckNotRun {
                    reason: run.check.message(),
                },
            ));
        }
        _ => {}
    }
}

/// What the checks on the untouched bases say, each said once.
pub(super) fn base_warnings(design: &Design) -> Vec<Message> {
    let mut tasks_by_warning = std::collections::BTreeMap::<Message, Vec<&str>>::new();
    for task in &design.tasks {
        if let Some(warning) = base_check_warning(&task.base_check) {
            tasks_by_warning
                .entry(warning)
                .or_default()
                .push(&task.name);
        }
    }
    let name_tasks = |(warning, tasks): (Message, Vec<&str>)| match design.tasks.len() {
        1 => warning,
        _ => Message::from(GeneralFact::About {
            names: Items::of(&tasks),
            cause: warning,
        }),
    };
    tasks_by_warning.into_iter().map(name_tasks).collect()
}
