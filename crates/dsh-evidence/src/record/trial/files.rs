//! A trial in the store. The record holds no runs and each run has a file of its own, so that
//! saving a run costs the same in a trial of any size.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::ser::{Error as _, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};

use super::json::{PairJson, TrialJson};
use super::{LostRun, Slot, Trial, TrialRun};
use crate::record::{Failure, FailureKind, Outcome, Phase, Run, VERSION, migrate};
use crate::store::{Entry, Lock, StoreError, read_packed, write_packed};

const BRIEF_FAILING_NAMES: usize = 5;

#[derive(Serialize, Deserialize)]
struct RunFile<R> {
    version: u32,
    run: R,
    /// Format 1 has the other name.
    #[serde(alias = "made_up")]
    lost_runs: Vec<LostRun>,
}

fn run_path(entry: &Entry, slot: Slot) -> PathBuf {
    path_in(&entry.folder().join("runs"), slot)
}

fn path_in(folder: &Path, slot: Slot) -> PathBuf {
    folder.join(format!("{}.json", slot.key()))
}

impl Trial {
    /// A stored trial with all its evidence, its true state and fresh figures.
    pub fn load(entry: &Entry) -> Result<Self, StoreError> {
        Self::load_with(entry, |_| {})
    }

    /// Like [`Trial::load`], but small at any size: runs have no reply, diff, check output or timeline.
    pub fn load_brief(entry: &Entry) -> Result<Self, StoreError> {
        Self::load_with(entry, TrialRun::abridge)
    }

    fn load_with(entry: &Entry, trim: fn(&mut TrialRun)) -> Result<Self, StoreError> {
        let header = entry.header()?;
        let mut trial = Self {
            header,
            ..entry.load()?
        };
        for slot in trial.slots() {
            if let Some(mut run) = trial.load_run(entry, slot)? {
                trim(&mut run);
                trial.put(run);
            }
        }
        trial.summarize();
        Ok(trial)
    }

    /// One run as it is stored, with all its evidence; `None` if it has not ended.
    /// A run whose file is damaged counts as lost, so that a resume runs it again.
    pub fn load_run(&self, entry: &Entry, slot: Slot) -> Result<Option<TrialRun>, StoreError> {
        let Some(arm) = self.design.arms.get(slot.arm) else {
            return Ok(None);
        };
        match read_packed::<RunFile<Run>>(&run_path(entry, slot), VERSION) {
            Ok(mut file) => {
                migrate::complete(&mut file.run, arm.route.as_deref());
                Ok(Some(TrialRun {
                    lost_runs: file.lost_runs,
                    ..self.design.place(slot, file.run)
                }))
            }
            Err(error) if error.is_absent() => Ok(None),
            Err(error) if error.is_damage() => {
                let damaged = Run {
                    phase: Phase::Done,
                    outcome: Some(Outcome::Failed),
                    failure: Some(Failure::new(FailureKind::Harness, error.to_string())),
                    ..arm.new_run()
                };
                Ok(Some(self.design.place(slot, damaged)))
            }
            Err(error) => Err(error),
        }
    }

    /// The stored form of each of these runs, with all its evidence.
    pub fn load_runs(&self, entry: &Entry, runs: &[TrialRun]) -> Result<Vec<TrialRun>, StoreError> {
        runs.iter()
            .filter_map(|made| self.load_run(entry, made.slot).transpose())
            .collect()
    }

    /// Stores the runs that [`TrialRun::save_in`] put in `folder`, in place of those that it had.
    pub fn take_runs_from(&self, folder: &Path, lock: &Lock) -> Result<(), StoreError> {
        for slot in self.slots() {
            match read_packed::<RunFile<Run>>(&path_in(folder, slot), VERSION) {
                Err(error) if error.is_absent() => {}
                file => write_packed(&run_path(lock.entry(), slot), &file?)?,
            }
        }
        Ok(())
    }

    /// Deletes the stored runs of this arm and of those after it.
    pub fn remove_runs_from_arm(&self, first: usize, lock: &Lock) -> Result<(), StoreError> {
        for made in self.runs.iter().filter(|made| made.slot.arm >= first) {
            let path = run_path(lock.entry(), made.slot);
            std::fs::remove_file(&path).map_err(|cause| StoreError::Io { path, cause })?;
        }
        Ok(())
    }

    /// Saves all but the runs, which [`TrialRun::save`] saves.
    pub fn save(&self, lock: &Lock) -> Result<(), StoreError> {
        let no_runs: [TrialRun; 0] = [];
        lock.save(&TrialJson::new(self, no_runs, None::<()>))
    }

    /// Writes the JSON of the whole trial, reading one block at a time from the store.
    pub fn write_json(&self, entry: &Entry, out: impl Write) -> serde_json::Result<()> {
        let list = |as_pairs| StoredRuns {
            trial: self,
            entry,
            as_pairs,
        };
        serde_json::to_writer_pretty(out, &TrialJson::new(self, list(false), Some(list(true))))
    }
}

/// A list that reads the runs from the store while it is written.
struct StoredRuns<'a> {
    trial: &'a Trial,
    entry: &'a Entry,
    as_pairs: bool,
}

impl Serialize for StoredRuns<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for block in self.trial.blocks() {
            let runs = self.trial.load_runs(self.entry, block.runs());
            let runs = runs.map_err(S::Error::custom)?;
            if self.as_pairs {
                list.serialize_element(&PairJson::of(block, &runs))?;
            } else {
                runs.iter()
                    .try_for_each(|run| list.serialize_element(run))?;
            }
        }
        list.end()
    }
}

impl TrialRun {
    /// Saves it in its trial's folder.
    pub fn save(&self, lock: &Lock) -> Result<(), StoreError> {
        self.save_in(&lock.entry().folder().join("runs"))
    }

    /// Saves it in another folder, where it does not count yet.
    pub fn save_in(&self, folder: &Path) -> Result<(), StoreError> {
        let file = RunFile {
            version: VERSION,
            run: &self.run,
            lost_runs: self.lost_runs.clone(),
        };
        write_packed(&path_in(folder, self.slot), &file)
    }

    /// Drops the bulky evidence, and keeps what the figures and a table need.
    pub fn abridge(&mut self) {
        let run = &mut self.run;
        run.reply = String::new();
        for check in [&mut run.check].into_iter().chain(&mut run.own_check) {
            check.output = String::new();
            check.failing.truncate(BRIEF_FAILING_NAMES);
        }
        run.changes.diff = String::new();
        run.changes.paths = Vec::new();
        run.timeline = Vec::new();
        for turn in &mut run.turns {
            turn.reply = None;
        }
    }
}
