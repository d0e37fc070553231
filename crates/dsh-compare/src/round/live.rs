//! A round while it runs.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use dsh_agent::CancellationToken;
use dsh_evidence::record::{Notice, Phase, Round, Run, State};
use dsh_evidence::store::Lock;
use dsh_words::{Fact, Message, RevisionFact, RoundFact};
use futures_util::future::BoxFuture;
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

use super::start::mask;
use super::turns::Sequel;
use super::{best_on_evidence, rank};
use crate::archive::{Archive, meanwhile};
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, drive};
use crate::judge::Judge;
use crate::runner::{Job, Observer, Runner};

/// How soon watchers learn of an adoption that was made while the round runs.
const ADOPTION_POLL: Duration = Duration::from_millis(250);

/// A round that is ready to run, for the first time or again.
pub(super) struct Launch {
    pub lock: Lock,
    pub round: Round,
    pub runner: Runner,
    pub steps: Vec<Step>,
    /// In a recheck, the round with its new check. It replaces `round` only once it is whole.
    pub rechecked: Option<Round>,
    pub cross_tests: bool,
    pub judge: Option<Judge>,
    pub cancel: CancellationToken,
}

/// What is to be done for the candidate at `index`.
pub(super) struct Step {
    pub index: usize,
    pub action: Action,
}

pub(super) enum Action {
    /// An agent's turn: its first, or a sequel.
    Work(Box<Job>, Option<Box<Sequel>>),
    /// The check on its stored work.
    Check,
}

/// A running round. Dropping it leaves the round to run to its end.
#[must_use]
pub struct LiveRound {
    progress: watch::Receiver<Round>,
    stopper: Stopper,
    task: JoinHandle<Result<Round>>,
}

/// Stops a round, or one of its candidates. What they have done is kept.
#[derive(Debug, Clone)]
pub struct Stopper {
    all: CancellationToken,
    candidates: Vec<(String, CancellationToken)>,
}

impl Stopper {
    /// Stops every candidate and check.
    pub fn stop_all(&self) {
        self.all.cancel();
    }

    /// Stops one candidate; false if there is none with this label.
    pub fn stop(&self, label: &str) -> bool {
        let found = self.candidates.iter().find(|(known, _)| known == label);
        found.inspect(|(_, cancel)| cancel.cancel()).is_some()
    }
}

impl LiveRound {
    pub(super) fn spawn(engine: Engine, mut launch: Launch) -> Self {
        let mut candidates = Vec::new();
        for Step { index, action } in &launch.steps {
            let run = &mut launch.round.candidates[*index];
            match action {
                Action::Work(job, sequel) => {
                    candidates.push((run.label.clone(), job.cancel.clone()));
                    if let Some(sequel) = sequel {
                        *run = sequel.with(&job.run);
                    }
                }
                Action::Check => run.phase = Phase::Checking,
            }
        }
        let stopper = Stopper {
            all: launch.cancel.clone(),
            candidates,
        };
        let (cancel, is_recheck) = (launch.cancel.clone(), launch.rechecked.is_some());
        let mut running = RunningRound::new(launch);
        let progress = running.record.round.subscribe();
        let task = tokio::spawn(async move {
            drive(&mut running, &engine, &cancel).await?;
            let is_void = is_recheck && running.rechecked.is_some();
            let round = running.publish(engine.archive()).await;
            match is_void {
                true => Err(Error::refused(RevisionFact::RecheckStopped)),
                false => Ok(round),
            }
        });
        Self {
            progress,
            stopper,
            task,
        }
    }

    /// The round as it is now, and each time it changes. The channel closes once it is saved.
    pub fn watch(&self) -> watch::Receiver<Round> {
        self.progress.clone()
    }

    /// A handle that stops it.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Waits until every candidate has ended and the round is ranked and saved.
    pub async fn finish(self) -> Result<Round> {
        self.task.await.map_err(|error| {
            Error::refused(RoundFact::BrokeOff {
                cause: error.to_string(),
            })
        })?
    }
}

/// The record of a round, which its runs change as they go.
struct LiveRecord {
    lock: Lock,
    round: watch::Sender<Round>,
    runner: Runner,
}

impl LiveRecord {
    fn snapshot(&self) -> Round {
        let mut round = self.round.borrow().clone();
        // By now the secrets of the copied files are known too.
        mask(&mut round, &self.runner.redactor());
        let copied = self.runner.copied_files();
        if !copied.is_empty() {
            round.copied = copied;
        }
        round
    }

    /// Saves whenever a candidate enters another phase, so that a crash loses no result.
    async fn save_until(self: Arc<Self>, done: CancellationToken) {
        let stage = |round: &Round| {
            let phases = round.candidates.iter().map(|run| run.phase);
            let adoptions = round.adoptions().count();
            (
                phases.collect::<Vec<_>>(),
                round.is_cross_testing,
                adoptions,
            )
        };
        let mut progress = self.round.subscribe();
        let mut saved = Default::default();
        loop {
            let moved_on = async {
                let change = progress.wait_for(|round| stage(round) != saved);
                tokio::time::timeout(ADOPTION_POLL, change).await.is_ok()
            };
            match done.run_until_cancelled(moved_on).await {
                None => return,
                Some(false) => {
                    let entry = self.lock.entry();
                    self.round
                        .send_if_modified(|round| meanwhile::read(entry, round));
                }
                Some(true) => {
                    let round = self.snapshot();
                    saved = stage(&round);
                    let record = self.clone();
                    // A full disk must not stop paid work; the last save reports it if it lasts.
                    let _ = blocking(move || record.lock.save(&round)).await;
                }
            }
        }
    }

    async fn work(&self, index: usize, job: Job, sequel: Option<Box<Sequel>>) -> Run {
        let whole = Arc::new(move |turn: &Run| match &sequel {
            Some(sequel) => sequel.with(turn),
            None => turn.clone(),
        });
        let (watchers, so_far) = (self.round.clone(), whole.clone());
        let observer =
            move |turn: &Run| watchers.send_modify(|round| put(round, index, so_far(turn)));
        whole(&self.runner.run(job, Arc::new(observer)).await)
    }

    async fn check(&self, index: usize, every_turn: bool, cancel: &CancellationToken) -> Run {
        let mut run = self.round.borrow().candidates[index].clone();
        let unseen: Observer = Arc::new(|_| {});
        self.runner.check_again(&mut run, cancel, &unseen).await;
        if every_turn {
            self.runner.check_earlier_turns(&mut run, cancel).await;
        }
        run
    }
}

/// Replaces a candidate. If its result is another, what compared the old one with the rest is void.
fn put(round: &mut Round, index: usize, run: Run) {
    let old = &round.candidates[index];
    if (&old.capture, old.grade) != (&run.capture, run.grade) {
        round.forget_comparisons();
    }
    round.candidates[index] = run;
}

struct RunningRound {
    record: Arc<LiveRecord>,
    waiting: std::vec::IntoIter<Step>,
    /// It is still here at the end if the recheck was stopped.
    rechecked: Option<Round>,
    cross_tests: bool,
    judge: Option<Judge>,
    cancel: CancellationToken,
    /// Runs [`LiveRecord::save_until`].
    saver: JoinSet<()>,
    stop_saver: CancellationToken,
    /// The state to go back to after a recheck, which changes nothing about how the agents ended.
    ended_as: Option<State>,
    /// The ranked round. Watchers get it only once it is saved.
    result: Round,
}

impl RunningRound {
    fn new(launch: Launch) -> Self {
        let ended_as = launch.round.ended_as.filter(|_| launch.rechecked.is_some());
        let record = Arc::new(LiveRecord {
            lock: launch.lock,
            round: watch::Sender::new(launch.round),
            runner: launch.runner,
        });
        let stop_saver = CancellationToken::new();
        let mut saver = JoinSet::new();
        saver.spawn(record.clone().save_until(stop_saver.clone()));
        Self {
            result: record.snapshot(),
            record,
            waiting: launch.steps.into_iter(),
            rechecked: launch.rechecked,
            cross_tests: launch.cross_tests,
            judge: launch.judge,
            cancel: launch.cancel,
            saver,
            stop_saver,
            ended_as,
        }
    }

    /// Lets go of the lock, and then shows the result to the watchers, who may adopt at once.
    async fn publish(self, archive: Archive) -> Round {
        let (watchers, mut result) = (self.record.round.clone(), self.result);
        drop(self.record);
        if result
            .candidates
            .iter()
            .any(|run| run.tree.is_some() && run.turns.len() > 1)
        {
            // Reading it gives the open folders their candidates' new work.
            let id = result.header.id.clone();
            result = blocking(move || archive.round(&id)).await.unwrap_or(result);
        }
        watchers.send_replace(result.clone());
        result
    }

    /// Holds those that tie against each other: by their new tests, and then before the judge.
    async fn break_ties(&mut self, round: &mut Round) {
        let record = &self.record;
        if self.cross_tests && round.cross_checks.is_empty() {
            let announce = || record.round.send_modify(|it| it.is_cross_testing = true);
            let tied = best_on_evidence(round);
            let grid = record
                .runner
                .cross_test(&tied, &round.prompt, announce, &self.cancel);
            round.cross_checks = grid.await;
            record
                .round
                .send_if_modified(|it| std::mem::take(&mut it.is_cross_testing));
        }
        // One that failed gave no order, and gets another try.
        let lacks_order = round.current_opinion().is_none_or(|it| it.order.is_empty());
        let is_due = lacks_order && !self.cancel.is_cancelled();
        if let Some(judge) = self.judge.take().filter(|_| is_due) {
            round.warnings.retain(|warning| {
                use RoundFact::{JudgeNotAsked, JudgeNote, NoTieToJudge};
                let Some(Fact::Round(fact)) = warning.fact() else {
                    return true;
                };
                !matches!(fact, NoTieToJudge | JudgeNotAsked { .. } | JudgeNote { .. })
            });
            let (opinion, notes) = judge.judge(round, &record.runner, &self.cancel).await;
            round.warnings.extend(notes);
            if let Some(mut opinion) = opinion {
                let earlier = round.opinion.take().and_then(|it| it.cost_usd);
                opinion.cost_usd = earlier
                    .into_iter()
                    .chain(opinion.cost_usd)
                    .reduce(|a, b| a + b);
                round.opinion = Some(opinion);
            }
        }
    }
}

#[async_trait]
impl Experiment for RunningRound {
    /// The candidate's index.
    type Place = usize;

    fn runs_at_once(&self) -> usize {
        usize::MAX
    }

    /// A stopped round begins its runs too, so that each records that it was stopped.
    fn next_run(&mut self) -> Option<BoxFuture<'static, (usize, Run)>> {
        let Step { index, action } = self.waiting.next()?;
        let (record, cancel) = (self.record.clone(), self.cancel.clone());
        let is_recheck = self.rechecked.is_some();
        Some(Box::pin(async move {
            let run = match action {
                Action::Work(job, sequel) => record.work(index, *job, sequel).await,
                Action::Check => record.check(index, is_recheck, &cancel).await,
            };
            (index, run)
        }))
    }

    async fn add_run(&mut self, index: usize, run: Run) -> Result<()> {
        let watchers = &self.record.round;
        match &mut self.rechecked {
            Some(rechecked) => rechecked.candidates[index] = run,
            None => watchers.send_modify(|round| put(round, index, run)),
        }
        Ok(())
    }

    async fn conclude(&mut self) -> bool {
        let mut round = self
            .rechecked
            .clone()
            .unwrap_or_else(|| self.record.snapshot());
        mask(&mut round, &self.record.runner.redactor());
        self.break_ties(&mut round).await;
        let is_stopped = self.cancel.is_cancelled();
        if is_stopped && self.rechecked.is_some() {
            self.result = self.record.snapshot();
            let runs = self.result.candidates.iter_mut();
            runs.for_each(|run| run.phase = Phase::Done);
            return true;
        }
        self.rechecked = None;
        let uncopied = self.record.runner.uncopied_warning();
        let uncopied = uncopied.filter(|warning| !round.warnings.contains(warning));
        round.warnings.extend(uncopied);
        rank(&mut round);
        self.result = round;
        is_stopped
    }

    async fn save_as(&mut self, state: State) -> Result<()> {
        self.stop_saver.cancel();
        self.saver.join_next().await;
        let (record, mut round) = (self.record.clone(), self.result.clone());
        let state = self.ended_as.unwrap_or(state);
        let saved = blocking(move || {
            meanwhile::settle(&record.lock, &mut round, |round| {
                excuse_adoptions(round);
                round.end_as(state);
            })
            .map(|()| round)
        });
        self.result = saved.await?;
        Ok(())
    }

    /// No record names the kept trees, so this must.
    fn with_way_out(&self, error: Error) -> Error {
        let round = self.record.snapshot();
        let mut message = Message::from(RoundFact::Unsaved {
            id: round.header.id.clone(),
            cause: error.message(),
        });
        for run in &round.candidates {
            if let Some(root) = &run.tree {
                message = message.with_hint(RoundFact::FilesRemainAt {
                    label: run.label.clone(),
                    path: root.clone(),
                });
            }
        }
        Error::Refused(message)
    }

    fn note_unpruned(&mut self, error: Error) {
        let cause = error.message();
        self.result.warnings.push(RoundFact::NotPruned { cause });
    }
}

/// What an adoption did to the checkout while others ran unconfined is none of their doing.
fn excuse_adoptions(round: &mut Round) {
    let adopted = round
        .adoptions()
        .filter_map(|it| round.candidate(&it.label));
    let adopted = adopted.flat_map(|run| &run.changes.paths);
    let adopted: Vec<String> = adopted.map(|file| file.path.clone()).collect();
    if adopted.is_empty() {
        return;
    }
    for run in &mut round.candidates {
        run.notices.retain_mut(|notice| {
            let Notice::CheckoutChanged { files } = notice else {
                return true;
            };
            files.retain(|file| !adopted.contains(file) && !file.starts_with(".git/refs/heads"));
            !files.is_empty()
        });
    }
}
