//! A round while it runs.

use std::sync::Arc;

use async_trait::async_trait;
use dsh_agent::CancellationToken;
use dsh_evidence::record::{Phase, Round, Run, State};
use dsh_evidence::store::Lock;
use dsh_words::{Message, RoundFact};
use futures_util::future::BoxFuture;
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

use super::rank;
use super::start::mask;
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, drive};
use crate::judge::Judge;
use crate::runner::{Job, Runner};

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
    pub(super) fn spawn(
        engine: Engine,
        lock: Lock,
        round: Round,
        runner: Runner,
        jobs: Vec<Job>,
        judge: Option<Judge>,
        cancel: CancellationToken,
    ) -> Self {
        let candidates = jobs
            .iter()
            .map(|job| (job.run.label.clone(), job.cancel.clone()))
            .collect();
        let (sender, progress) = watch::channel(round);
        let record = Arc::new(LiveRecord {
            lock,
            round: sender,
            runner,
        });
        let stopper = Stopper {
            all: cancel.clone(),
            candidates,
        };
        let task = tokio::spawn(async move {
            let mut running = RunningRound::new(record, jobs, judge, cancel.clone());
            drive(&mut running, &engine, &cancel).await?;
            Ok(running.publish())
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
        round.copied = self.runner.copied_files();
        round
    }

    /// Saves whenever a candidate enters another phase, so that a crash loses no result.
    async fn save_until(self: Arc<Self>, done: CancellationToken) {
        let phases = |round: &Round| -> Vec<Phase> {
            round.candidates.iter().map(|run| run.phase).collect()
        };
        let mut progress = self.round.subscribe();
        let mut saved = vec![Phase::Preparing; progress.borrow().candidates.len()];
        loop {
            let moved_on = async {
                progress
                    .wait_for(|round| phases(round) != saved)
                    .await
                    .is_ok()
            };
            if done.run_until_cancelled(moved_on).await != Some(true) {
                return;
            }
            let round = self.snapshot();
            saved = phases(&round);
            let record = self.clone();
            // A full disk must not stop paid work; the last save reports it if it lasts.
            let _ = blocking(move || record.lock.save(&round)).await;
        }
    }
}

struct RunningRound {
    record: Arc<LiveRecord>,
    waiting: std::iter::Enumerate<std::vec::IntoIter<Job>>,
    judge: Option<Judge>,
    cancel: CancellationToken,
    /// Runs [`LiveRecord::save_until`].
    saver: JoinSet<()>,
    stop_saver: CancellationToken,
    /// The ranked round. Watchers get it only once it is saved.
    result: Round,
}

impl RunningRound {
    fn new(
        record: Arc<LiveRecord>,
        jobs: Vec<Job>,
        judge: Option<Judge>,
        cancel: CancellationToken,
    ) -> Self {
        let stop_saver = CancellationToken::new();
        let mut saver = JoinSet::new();
        saver.spawn(record.clone().save_until(stop_saver.clone()));
        Self {
            result: record.snapshot(),
            record,
            waiting: jobs.into_iter().enumerate(),
            judge,
            cancel,
            saver,
            stop_saver,
        }
    }

    /// Lets go of the lock, and then shows the result to the watchers, who may adopt at once.
    fn publish(self) -> Round {
        let watchers = self.record.round.clone();
        drop(self.record);
        watchers.send_replace(self.result.clone());
        self.result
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
        let (index, job) = self.waiting.next()?;
        let record = self.record.clone();
        let watchers = record.round.clone();
        let observer =
            move |run: &Run| watchers.send_modify(|round| round.candidates[index].clone_from(run));
        Some(Box::pin(async move {
            (index, record.runner.run(job, Arc::new(observer)).await)
        }))
    }

    async fn add_run(&mut self, index: usize, run: Run) -> Result<()> {
        let watchers = &self.record.round;
        watchers.send_modify(|round| round.candidates[index] = run);
        Ok(())
    }

    async fn conclude(&mut self) -> bool {
        let mut round = self.record.snapshot();
        if let Some(judge) = self.judge.take().filter(|_| !self.cancel.is_cancelled()) {
            let (opinion, notes) = judge.judge(&round, &self.cancel).await;
            round.opinion = opinion;
            round.warnings.extend(notes);
        }
        round.warnings.extend(self.record.runner.uncopied_warning());
        rank(&mut round);
        self.result = round;
        self.cancel.is_cancelled()
    }

    async fn save_as(&mut self, state: State) -> Result<()> {
        self.stop_saver.cancel();
        self.saver.join_next().await;
        self.result.header.state = state;
        let (record, round) = (self.record.clone(), self.result.clone());
        Ok(blocking(move || record.lock.save(&round)).await?)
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
