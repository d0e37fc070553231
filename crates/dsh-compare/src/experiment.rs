//! What rounds and trials share: how their runs are driven, and how their record ends.
//!
//! A round is one task whose runs all work at once. A trial has many, and runs a few at a time.

use async_trait::async_trait;
use dsh_agent::CancellationToken;
use dsh_evidence::record::{Run, State};
use dsh_words::TrialFact;
use futures_util::future::BoxFuture;
use tokio::task::JoinSet;

use crate::engine::{Engine, blocking};
use crate::error::{Error, Result};

/// A round or a trial that has begun. It holds its record's lock until it is dropped.
#[async_trait]
pub(crate) trait Experiment: Send {
    /// Says where in the record a run belongs.
    type Place: Send + 'static;

    fn runs_at_once(&self) -> usize;

    /// The next run to make; `None` if no more should begin.
    fn next_run(&mut self) -> Option<BoxFuture<'static, (Self::Place, Run)>>;

    /// Takes in a run that has ended. An error stops all other runs.
    async fn add_run(&mut self, place: Self::Place, run: Run) -> Result<()>;

    /// Draws the result from the runs, and says whether they were cut short.
    async fn conclude(&mut self) -> bool;

    /// Saves the record for the last time.
    async fn save_as(&mut self, state: State) -> Result<()>;

    /// Adds to an error what the user can do about the work so far.
    fn with_way_out(&self, error: Error) -> Error;

    /// Tells the caller, though not the stored record, that old records could not be removed.
    fn note_unpruned(&mut self, error: Error);
}

/// Makes the runs, saves the result and tidies the store.
pub(crate) async fn drive(
    experiment: &mut impl Experiment,
    engine: &Engine,
    cancel: &CancellationToken,
) -> Result<()> {
    if let Err(error) = run_and_save(experiment, cancel).await {
        return Err(experiment.with_way_out(error));
    }
    // The record is still locked, so that a resumed one is not removed for its age.
    let engine = engine.clone();
    let pruned = blocking(move || engine.archive().prune(engine.settings.keep_records));
    if let Err(error) = pruned.await {
        experiment.note_unpruned(error);
    }
    Ok(())
}

async fn run_and_save(experiment: &mut impl Experiment, cancel: &CancellationToken) -> Result<()> {
    let mut at_work = JoinSet::new();
    let mut first_error = None;
    loop {
        while at_work.len() < experiment.runs_at_once() {
            let Some(run) = experiment.next_run() else {
                break;
            };
            at_work.spawn(run);
        }
        let added = match at_work.join_next().await {
            Some(Ok((place, run))) => experiment.add_run(place, run).await,
            Some(Err(error)) => Err(Error::refused(TrialFact::RunBrokeOff {
                cause: error.to_string(),
            })),
            None => break,
        };
        if let Err(error) = added {
            // The others are stopped and awaited, so that no process outlives the record's lock.
            cancel.cancel();
            first_error.get_or_insert(error);
        }
    }
    if let Some(error) = first_error {
        return Err(error);
    }
    let was_cut_short = experiment.conclude().await;
    let state = if was_cut_short {
        State::Cancelled
    } else {
        State::Finished
    };
    experiment.save_as(state).await
}
