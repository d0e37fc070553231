//! A round while it runs.

use std::sync::Arc;

use dsh_agent::CancellationToken;
use dsh_evidence::record::{Phase, Round, Run, State};
use dsh_evidence::store::{Lock, StoreError};
use futures_util::future::join_all;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::rank;
use super::start::mask;
use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::runner::{Job, Observer, Runner};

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
        let driver = Driver {
            engine,
            lock: Arc::new(lock),
            round: sender,
            runner,
            cancel: cancel.clone(),
        };
        Self {
            progress,
            stopper: Stopper {
                all: cancel,
                candidates,
            },
            task: tokio::spawn(driver.run(jobs, judge)),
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
        self.task
            .await
            .map_err(|error| Error::Refused(format!("the round broke off: {error}")))?
    }
}

struct Driver {
    engine: Engine,
    lock: Arc<Lock>,
    round: watch::Sender<Round>,
    runner: Runner,
    cancel: CancellationToken,
}

impl Driver {
    async fn run(self, jobs: Vec<Job>, judge: Option<Judge>) -> Result<Round> {
        let done = CancellationToken::new();
        let work = async {
            let runs = jobs
                .into_iter()
                .enumerate()
                .map(|(index, job)| self.runner.run(job, self.observer(index)));
            join_all(runs).await;
            if let Some(judge) = judge.filter(|_| !self.cancel.is_cancelled()) {
                let (opinion, notes) = judge.judge(&self.snapshot(), &self.cancel).await;
                self.round.send_modify(|round| {
                    round.opinion = opinion;
                    round.warnings.extend(notes);
                });
            }
            done.cancel();
        };
        tokio::join!(work, self.save_as_it_goes(&done));

        let mut round = self.snapshot();
        round.header.state = if self.cancel.is_cancelled() {
            State::Cancelled
        } else {
            State::Finished
        };
        round.warnings.extend(self.runner.uncopied_warning());
        rank(&mut round);
        let Self {
            engine,
            lock,
            round: progress,
            ..
        } = self;
        let round = blocking(move || {
            lock.save(&round).map_err(|error| unsaved(&round, &error))?;
            drop(lock);
            if let Err(error) = engine.archive().prune(engine.settings.keep_records) {
                round
                    .warnings
                    .push(format!("old records could not be removed: {error}"));
            }
            Ok::<_, Error>(round)
        })
        .await?;
        progress.send_replace(round.clone());
        Ok(round)
    }

    fn observer(&self, index: usize) -> Observer {
        let round = self.round.clone();
        Arc::new(move |run: &Run| {
            round.send_modify(|round| round.candidates[index].clone_from(run))
        })
    }

    /// Saves whenever a candidate enters another phase, so that a crash loses no result.
    async fn save_as_it_goes(&self, done: &CancellationToken) {
        let phases = |round: &Round| {
            round
                .candidates
                .iter()
                .map(|run| run.phase)
                .collect::<Vec<Phase>>()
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
            let (round, lock) = (self.snapshot(), self.lock.clone());
            saved = phases(&round);
            // A full disk must not stop paid work; the last save reports it if it lasts.
            let _ = blocking(move || lock.save(&round)).await;
        }
    }

    fn snapshot(&self) -> Round {
        let mut round = self.round.borrow().clone();
        // By now the secrets of the copied files are known too.
        mask(&mut round, &self.runner.redactor());
        round.copied = self.runner.copied_files();
        round
    }
}

/// No record names the kept trees, so this must.
fn unsaved(round: &Round, error: &StoreError) -> Error {
    let mut text = format!(
        "the round ran, but its results could not be saved: {error}\n\
         hint: what was captured stays adoptable; fix the cause, then see `dshx show {}`",
        round.header.id
    );
    for run in &round.candidates {
        if let Some(root) = &run.tree {
            text += &format!(
                "\nhint: until `dshx clean`, the files of {} are in {root}",
                run.label
            );
        }
    }
    Error::Refused(text)
}
