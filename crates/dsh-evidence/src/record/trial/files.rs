//! A trial in the store. The record holds no pairs and each run has a file of its own, so that
//! saving a run costs the same in a trial of any size.

use std::io::Write;
use std::path::PathBuf;

use serde::ser::{Error as _, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};

use super::{Arm, LostRun, Trial, TrialPair};
use crate::record::{Failure, FailureKind, Outcome, Phase, Run, VERSION};
use crate::store::{Entry, Lock, StoreError, read_packed, write_packed};

const BRIEF_FAILING_NAMES: usize = 5;

#[derive(Serialize, Deserialize)]
struct RunFile<R> {
    version: u32,
    run: R,
    made_up: Vec<LostRun>,
}

fn run_path(entry: &Entry, number: u32, arm: Arm) -> PathBuf {
    entry
        .folder()
        .join("runs")
        .join(format!("{number}-{arm}.json"))
}

/// Stands in for a run whose file cannot be read. It counts as lost, so a resume makes it again.
fn damaged(arm: Arm, error: &StoreError) -> Run {
    Run {
        label: arm.to_string(),
        phase: Phase::Done,
        outcome: Some(Outcome::Failed),
        failure: Some(Failure::new(FailureKind::Harness, error.to_string())),
        ..Run::default()
    }
}

impl Trial {
    /// A stored trial with all its evidence, its true state and a fresh summary.
    pub fn load(entry: &Entry) -> Result<Self, StoreError> {
        Self::load_with(entry, |_| {})
    }

    /// Like [`Trial::load`], but small at any size: runs have no reply, diff, check output or timeline.
    pub fn load_brief(entry: &Entry) -> Result<Self, StoreError> {
        Self::load_with(entry, TrialPair::abridge)
    }

    fn load_with(entry: &Entry, trim: fn(&mut TrialPair)) -> Result<Self, StoreError> {
        let header = entry.header()?;
        let mut trial = Self {
            header,
            ..entry.load()?
        };
        trial.pairs = trial.design.schedule(trial.shard);
        for pair in &mut trial.pairs {
            *pair = pair.load(entry)?;
            trim(pair);
        }
        trial.summarize();
        Ok(trial)
    }

    /// Saves all but the pairs, which [`TrialPair::save_run`] saves.
    pub fn save(&mut self, lock: &Lock) -> Result<(), StoreError> {
        let pairs = std::mem::take(&mut self.pairs);
        let saved = lock.save(self);
        self.pairs = pairs;
        saved
    }

    /// Writes the JSON of the whole trial, reading one pair at a time from the store.
    pub fn write_json(mut self, entry: &Entry, out: impl Write) -> serde_json::Result<()> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            rest: serde_json::Map<String, serde_json::Value>,
            pairs: StoredPairs<'a>,
        }
        let pairs = StoredPairs(entry, std::mem::take(&mut self.pairs));
        let mut rest: serde_json::Map<_, _> = serde_json::from_value(serde_json::to_value(self)?)?;
        rest.shift_remove("pairs");
        serde_json::to_writer_pretty(out, &Whole { rest, pairs })
    }
}

struct StoredPairs<'a>(&'a Entry, Vec<TrialPair>);

impl Serialize for StoredPairs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.1.len()))?;
        for pair in &self.1 {
            list.serialize_element(&pair.load(self.0).map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

impl TrialPair {
    /// This pair as it is stored, with all its evidence.
    pub fn load(&self, entry: &Entry) -> Result<Self, StoreError> {
        let mut pair = Self {
            number: self.number,
            task: self.task.clone(),
            first: self.first,
            ..Self::default()
        };
        for arm in Arm::BOTH {
            match read_packed::<RunFile<Run>>(&run_path(entry, self.number, arm), VERSION) {
                Ok(file) => {
                    *pair.run_mut(arm) = Some(file.run);
                    pair.made_up.extend(file.made_up);
                }
                Err(error) if error.is_absent() => {}
                Err(error) if error.is_damage() => *pair.run_mut(arm) = Some(damaged(arm, &error)),
                Err(error) => return Err(error),
            }
        }
        Ok(pair)
    }

    /// Saves one arm's run, if it has one.
    pub fn save_run(&self, lock: &Lock, arm: Arm) -> Result<(), StoreError> {
        let Some(run) = self.run(arm) else {
            return Ok(());
        };
        let made_up = self
            .made_up
            .iter()
            .filter(|lost| lost.arm == arm)
            .cloned()
            .collect();
        write_packed(
            &run_path(lock.entry(), self.number, arm),
            &RunFile {
                version: VERSION,
                run,
                made_up,
            },
        )
    }

    /// Drops the bulky evidence of both runs, and keeps what the summary and a table need.
    pub fn abridge(&mut self) {
        for run in [&mut self.baseline, &mut self.candidate]
            .into_iter()
            .flatten()
        {
            run.reply = String::new();
            for check in [&mut run.check].into_iter().chain(&mut run.own_check) {
                check.output = String::new();
                check.failing.truncate(BRIEF_FAILING_NAMES);
            }
            run.changes.diff = String::new();
            run.changes.paths = Vec::new();
            run.timeline = Vec::new();
        }
    }
}
