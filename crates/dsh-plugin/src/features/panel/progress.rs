//! What a page shows of the trial that the panel runs.

use std::collections::BTreeMap;

use dsh_compare::trial::Progress;
use dsh_evidence::record::Trial;
use dsh_evidence::record::trial::Slot;
use parking_lot::Mutex;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::Panel;
use super::grid::{RunState, TrialView};
use super::trials::TrialLaunch;
use crate::features::refusal::StartRefusal;
use crate::frame::{Host, Push};

#[derive(Serialize, TS)]
pub(super) struct TrialChanged;

impl Push for TrialChanged {
    const TOPIC: &'static str = "panel.changed";
}

#[derive(Serialize, TS)]
pub(super) struct TrialProgress {
    stage: TrialStage,
    /// `None` until the arms are ready and the source is frozen, and if a new trial was refused.
    trial: Option<TrialView>,
    /// Why it did not start, or broke off.
    error: Option<String>,
    /// In place of `error`.
    refusal: Option<StartRefusal>,
    launch: TrialLaunch,
    left_ms: Option<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
enum TrialStage {
    #[default]
    Preparing,
    CheckingBase,
    Running,
    Stopping,
    Ended,
}

#[derive(Default)]
struct Watched {
    stage: TrialStage,
    /// Its runs are abridged.
    trial: Option<Trial>,
    /// A run was saved since its figures were worked out.
    is_stale: bool,
    working: BTreeMap<Slot, RunState>,
    left_ms: Option<u64>,
    error: Option<dsh_compare::Error>,
}

pub(super) struct LiveTrial {
    host: Host,
    launch: TrialLaunch,
    pub cancel: CancellationToken,
    watched: Mutex<Watched>,
}

impl LiveTrial {
    pub fn new(host: &Host, launch: TrialLaunch) -> Self {
        Self {
            host: host.clone(),
            launch,
            cancel: host.closing(),
            watched: Mutex::default(),
        }
    }

    pub fn id(&self) -> Option<String> {
        Some(self.watched.lock().trial.as_ref()?.header.id.clone())
    }

    pub fn has_ended(&self) -> bool {
        self.watched.lock().stage == TrialStage::Ended
    }

    /// It blocks: once the trial has ended, the store has the last word on it.
    pub fn progress(&self, panel: &Panel) -> TrialProgress {
        let id = match &self.launch {
            TrialLaunch::Start(_) => self.id(),
            // It stays on the page, though going on with it was refused.
            TrialLaunch::Resume(asked) => Some(asked.id.clone()),
        };
        let language = self.host.language();
        let watched = &mut *self.watched.lock();
        let error = watched.error.as_ref();
        let refusal = error.and_then(|error| StartRefusal::of(error, language));
        let error = error.filter(|_| refusal.is_none());
        let trial = match (&mut watched.trial, watched.stage) {
            // A new trial that was refused is not stored.
            (_, TrialStage::Ended) => id.and_then(|id| panel.view_of_stored(&id).ok()),
            (Some(trial), _) => {
                if std::mem::take(&mut watched.is_stale) {
                    trial.summarize();
                }
                Some(TrialView::of(trial, &watched.working, language))
            }
            (None, _) => None,
        };
        TrialProgress {
            stage: watched.stage,
            trial,
            error: error.map(|error| error.message().on_page(language)),
            refusal,
            launch: self.launch.clone(),
            left_ms: watched.left_ms,
        }
    }

    pub fn begin(&self, trial: &Trial) {
        self.change(|all| all.trial = Some(trial.clone()));
    }

    pub fn on_progress(&self, progress: Progress<'_>) {
        match progress {
            Progress::CheckingBase(_) => self.change(|all| all.set_stage(TrialStage::CheckingBase)),
            Progress::Warning(warning) => self.change(|all| {
                if let Some(trial) = &mut all.trial
                    && trial.warnings.iter().all(|known| known != warning)
                {
                    trial.warnings.push(warning.clone());
                }
            }),
            Progress::Working(slot, run) => {
                let state = RunState::working(run);
                let before = self.watched.lock().working.insert(slot, state.clone());
                // Most events change nothing that is shown.
                if before != Some(state) {
                    self.change(|all| all.set_stage(TrialStage::Running));
                }
            }
            Progress::Saved(slot, run, tally) => self.change(|all| {
                all.working.remove(&slot);
                all.left_ms = Some(tally.left.as_millis() as u64);
                all.is_stale = true;
                let Some(trial) = &mut all.trial else { return };
                let mut made = match trial.run(slot).cloned() {
                    Some(mut earlier) => {
                        earlier.run_again(run.clone());
                        earlier
                    }
                    None => trial.design.place(slot, run.clone()),
                };
                made.abridge();
                trial.put(made);
            }),
            _ => {}
        }
    }

    pub fn stop(&self) {
        self.change(|all| all.set_stage(TrialStage::Stopping));
        self.cancel.cancel();
    }

    pub fn end(&self, error: Option<dsh_compare::Error>) {
        self.change(|all| {
            all.stage = TrialStage::Ended;
            all.error = error;
        });
    }

    fn change(&self, change: impl FnOnce(&mut Watched)) {
        change(&mut self.watched.lock());
        self.host.push(&TrialChanged);
    }
}

impl Watched {
    fn set_stage(&mut self, stage: TrialStage) {
        if !matches!(self.stage, TrialStage::Stopping | TrialStage::Ended) {
            self.stage = stage;
        }
    }
}
