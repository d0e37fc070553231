//! What a page shows of a running trial.

use dsh_compare::trial::{Progress, ReadyTrial};
use dsh_evidence::record::trial::{BASELINE, CANDIDATE, Design, Slot, Standing};
use dsh_evidence::record::{Check, CheckVerdict, Confinement, Phase, Run, TestCounts};
use dsh_evidence::{SpanKind, text};
use parking_lot::Mutex;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::trials::StartTrial;
use crate::features::refusal::StartRefusal;
use crate::frame::{Host, Language, Push};

const MAX_ACTIVITY_CHARS: usize = 160;
const MAX_FAILING: usize = 3;

#[derive(Serialize, TS)]
pub(super) struct TrialChanged;

impl Push for TrialChanged {
    const TOPIC: &'static str = "panel.changed";
}

#[derive(Clone, Default, Serialize, TS)]
pub(super) struct TrialProgress {
    /// `None` until the arms are ready and the source is frozen.
    id: Option<String>,
    title: String,
    baseline: String,
    candidate: String,
    stage: TrialStage,
    /// Why it did not start, or broke off.
    error: Option<String>,
    /// In place of `error`.
    refusal: Option<StartRefusal>,
    /// What was refused, so that a page can ask for it again. `None` for a resumed trial.
    refused: Option<StartTrial>,
    warnings: Vec<String>,
    /// The runs that this sitting makes, in order.
    runs: Vec<TrialRun>,
    left_ms: Option<u64>,
    spent_usd: Option<f64>,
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

#[derive(Clone, PartialEq, Serialize, TS)]
struct TrialRun {
    pair: u32,
    /// `baseline` or `candidate`.
    arm: String,
    state: TrialRunState,
}

#[derive(Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum TrialRunState {
    Waiting,
    Working {
        phase: Phase,
        tool_calls: u64,
        /// Its latest tool call.
        activity: String,
    },
    Saved {
        standing: Standing,
        verdict: CheckVerdict,
        check: TrialCheck,
        own_check: Option<TrialCheck>,
        confinement: Option<Box<Confinement>>,
        warnings: Vec<String>,
        wall_ms: Option<u64>,
        failure: Option<String>,
    },
}

/// A check without its output, since every push carries all runs.
#[derive(Clone, PartialEq, Serialize, TS)]
struct TrialCheck {
    tests: Option<TestCounts>,
    exit_code: Option<i32>,
    /// The first of them.
    failing: Vec<String>,
}

impl TrialCheck {
    fn of(check: &Check) -> Self {
        Self {
            tests: check.tests,
            exit_code: check.exit_code,
            failing: check.first_failing(MAX_FAILING).0.to_vec(),
        }
    }
}

pub(super) struct LiveTrial {
    host: Host,
    pub cancel: CancellationToken,
    progress: Mutex<TrialProgress>,
}

impl LiveTrial {
    pub fn new(host: &Host) -> Self {
        Self {
            host: host.clone(),
            cancel: host.closing(),
            progress: Mutex::default(),
        }
    }

    pub fn progress(&self) -> TrialProgress {
        self.progress.lock().clone()
    }

    pub fn has_ended(&self) -> bool {
        self.progress.lock().stage == TrialStage::Ended
    }

    pub fn begin(&self, ready: &ReadyTrial) {
        let trial = ready.trial();
        let waiting = |slot: Slot| TrialRun {
            pair: slot.block,
            arm: Design::arm_key(slot.arm),
            state: TrialRunState::Waiting,
        };
        self.change(|progress| {
            progress.id = Some(trial.header.id.clone());
            progress.title.clone_from(&trial.header.title);
            progress
                .baseline
                .clone_from(&trial.design.arms[BASELINE].agent);
            progress
                .candidate
                .clone_from(&trial.design.arms[CANDIDATE].agent);
            progress.warnings = trial.warnings.on_page(&trial.notices, self.host.language());
            progress.runs = ready.to_run().into_iter().map(waiting).collect();
        });
    }

    pub fn on_progress(&self, progress: Progress<'_>) {
        let language = self.host.language();
        match progress {
            Progress::CheckingBase(_) => self.change(|all| all.set_stage(TrialStage::CheckingBase)),
            Progress::Warning(warning) => self.change(|all| {
                let warning = warning.on_page(language);
                all.warnings.retain(|known| *known != warning);
                all.warnings.push(warning);
            }),
            Progress::Working(slot, run) => {
                // Most events change nothing that is shown.
                let has_changed = self.progress.lock().set(slot, working(run));
                if has_changed {
                    self.change(|all| all.set_stage(TrialStage::Running));
                }
            }
            Progress::Saved(slot, run, tally) => self.change(|all| {
                all.set(slot, saved(run, language));
                all.left_ms = Some(tally.left.as_millis() as u64);
                all.spent_usd = tally.spent_usd;
            }),
            _ => {}
        }
    }

    pub fn stop(&self) {
        self.change(|progress| progress.set_stage(TrialStage::Stopping));
        self.cancel.cancel();
    }

    pub fn end(&self, error: Option<dsh_compare::Error>, asked: Option<StartTrial>) {
        let language = self.host.language();
        self.change(|progress| {
            progress.stage = TrialStage::Ended;
            match error.as_ref().and_then(|it| StartRefusal::of(it, language)) {
                Some(refusal) => {
                    progress.refusal = Some(refusal);
                    progress.refused = asked;
                    // No run was made, so there is nothing to list or to open.
                    progress.id = None;
                }
                None => progress.error = error.map(|error| error.message().on_page(language)),
            }
        });
    }

    fn change(&self, change: impl FnOnce(&mut TrialProgress)) {
        change(&mut self.progress.lock());
        self.host.push(&TrialChanged);
    }
}

impl TrialProgress {
    fn set_stage(&mut self, stage: TrialStage) {
        if !matches!(self.stage, TrialStage::Stopping | TrialStage::Ended) {
            self.stage = stage;
        }
    }

    /// Whether that changed it.
    fn set(&mut self, slot: Slot, state: TrialRunState) -> bool {
        let mut runs = self.runs.iter_mut();
        runs.find(|run| run.pair == slot.block && run.arm == Design::arm_key(slot.arm))
            .filter(|run| run.state != state)
            .map(|run| run.state = state)
            .is_some()
    }
}

fn working(run: &Run) -> TrialRunState {
    let mut spans = run.timeline.iter();
    let call = spans.rfind(|span| span.kind == SpanKind::Tool);
    let activity = call.map(|call| format!("{} {}", call.name, call.gist()));
    TrialRunState::Working {
        phase: run.phase,
        tool_calls: run.metrics.tool_calls.unwrap_or(0),
        activity: text::one_line(&activity.unwrap_or_default(), MAX_ACTIVITY_CHARS),
    }
}

fn saved(run: &Run, language: Language) -> TrialRunState {
    TrialRunState::Saved {
        standing: Standing::of(run),
        verdict: run.verdict(),
        check: TrialCheck::of(&run.check),
        own_check: run.own_check.as_ref().map(TrialCheck::of),
        confinement: run.confinement.clone().map(Box::new),
        warnings: run.warnings.on_page(&run.notices, language),
        wall_ms: run.metrics.wall_ms,
        failure: run
            .failure
            .as_ref()
            .map(|failure| failure.message.on_page(language)),
    }
}
