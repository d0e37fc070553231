//! The results of a recheck count all together or not at all. They gather in a folder of their
//! own, and one last file makes them count. If dshx dies after that, the next reader moves them in.

use std::fs;
use std::path::PathBuf;

use dsh_evidence::record::trial::{Design, TrialRun};
use dsh_evidence::record::{Notice, State, Trial, Warnings};
use dsh_evidence::store::{Entry, Lock, read_json, write_json};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::trial::plan::Plan;

const VERSION: u32 = 1;

/// All that a recheck changes besides the runs.
#[derive(Serialize, Deserialize)]
struct Outcome {
    version: u32,
    design: Design,
    #[serde(flatten)]
    warnings: Warnings,
    notices: Vec<Notice>,
    plan: Option<Plan>,
}

fn folder(entry: &Entry) -> PathBuf {
    entry.folder().join("recheck")
}

fn last_file(entry: &Entry) -> PathBuf {
    folder(entry).join("done.json")
}

pub(super) fn put(lock: &Lock, run: &TrialRun) -> Result<()> {
    Ok(run.save_in(&folder(lock.entry()))?)
}

pub(super) fn discard(lock: &Lock) {
    // Without that file, what stays only takes room.
    let _ = fs::remove_file(last_file(lock.entry()));
    let _ = fs::remove_dir_all(folder(lock.entry()));
}

pub(super) fn commit(lock: &Lock, trial: Trial, plan: Option<Plan>) -> Result<Trial> {
    let outcome = Outcome {
        version: VERSION,
        design: trial.design,
        warnings: trial.warnings,
        notices: trial.notices,
        plan,
    };
    write_json(&last_file(lock.entry()), &outcome)?;
    move_in(lock, outcome)
}

/// Completes a recheck that had all its results when its process died.
pub(in crate::trial) fn finish_interrupted(entry: &Entry) -> Result<()> {
    if last_file(entry).exists() && !entry.is_locked() {
        let lock = entry.lock()?;
        move_in(&lock, read_json(&last_file(entry), VERSION)?)?;
    }
    Ok(())
}

fn move_in(lock: &Lock, outcome: Outcome) -> Result<Trial> {
    let entry = lock.entry();
    Trial::load_brief(entry)?.take_runs_from(&folder(entry), lock)?;
    let mut trial = Trial {
        design: outcome.design,
        warnings: outcome.warnings,
        notices: outcome.notices,
        ..Trial::load_brief(entry)?
    };
    trial.summarize();
    trial.header.state = match trial.header.state {
        _ if trial.valid => State::Finished,
        State::Finished => State::Invalid,
        state => state,
    };
    if let Some(plan) = &outcome.plan {
        plan.save(lock)?;
    }
    trial.save(lock)?;
    if let Some(plan) = outcome.plan.filter(|_| trial.valid) {
        plan.forget_secrets(lock, &trial.design);
    }
    discard(lock);
    Ok(trial)
}
