//! Pairs of a baseline and a candidate arm, on one or more tasks.

mod design;
mod files;
mod remarks;
mod summary;

use dsh_stats::GateOutcome;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use design::{Arm, ArmSetup, Design, Shard, TrialTask};
pub use remarks::ArmNotice;
pub use summary::{ArmTally, Measure, Standing, TaskSummary, TrialSummary};

use super::{Failure, Header, Notice, Run};

/// A trial, as it is shown. In the store each run has a file of its own: use [`Trial::load`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Trial {
    /// Its id, state and time.
    #[serde(flatten)]
    pub header: Header,
    /// Every run was made and had a fair chance. Otherwise the summary is provisional.
    pub valid: bool,
    /// What is compared, and how.
    pub design: Design,
    /// The part of the design that this record runs, if not all.
    pub shard: Option<Shard>,
    /// The ids of the shards that it was merged from.
    pub merged_from: Vec<String>,
    /// The statistics over all pairs.
    pub summary: TrialSummary,
    /// What became of each of the design's `fail_if`. A shard leaves them to the merge.
    pub gates: Vec<GateOutcome>,
    /// The US dollars after which the whole trial stops.
    pub max_cost_usd: Option<f64>,
    /// The user's files that were copied into the trees, whose secrets are masked.
    #[serde(default)]
    pub copied: Vec<String>,
    /// What a reader should know, such as a check that already passed.
    pub warnings: Vec<String>,
    /// More that a reader should know, as values.
    #[serde(default)]
    pub notices: Vec<Notice>,
    /// Every planned pair, in the order of running.
    pub pairs: Vec<TrialPair>,
}

impl Trial {
    /// It is valid and trips no gate.
    pub fn succeeded(&self) -> bool {
        self.valid && self.gates.iter().all(|gate| !gate.failed)
    }

    /// The pair with this number.
    pub fn pair(&self, number: u32) -> Option<&TrialPair> {
        self.pairs.iter().find(|pair| pair.number == number)
    }
}

/// One run of each arm on one task.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TrialPair {
    /// Its place in the whole design, from 1.
    pub number: u32,
    /// The name of its task.
    pub task: String,
    /// The arm that goes first.
    pub first: Arm,
    /// The baseline's run; `None` until it has ended.
    pub baseline: Option<Run>,
    /// The candidate's run; `None` until it has ended.
    pub candidate: Option<Run>,
    /// Earlier runs that were lost to infrastructure, and have been made again.
    pub made_up: Vec<LostRun>,
}

impl TrialPair {
    /// One arm's run, if it has ended.
    pub fn run(&self, arm: Arm) -> Option<&Run> {
        match arm {
            Arm::Baseline => self.baseline.as_ref(),
            Arm::Candidate => self.candidate.as_ref(),
        }
    }

    /// The place of one arm's run.
    pub fn run_mut(&mut self, arm: Arm) -> &mut Option<Run> {
        match arm {
            Arm::Baseline => &mut self.baseline,
            Arm::Candidate => &mut self.candidate,
        }
    }

    /// How one arm's run counts.
    pub fn standing(&self, arm: Arm) -> Standing {
        self.run(arm).map_or(Standing::Pending, Standing::of)
    }

    /// The arms in the order that they run.
    pub fn order(&self) -> [Arm; 2] {
        match self.first {
            Arm::Baseline => Arm::BOTH,
            Arm::Candidate => [Arm::Candidate, Arm::Baseline],
        }
    }
}

/// What remains of a run that was made again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct LostRun {
    /// Whose run it was.
    pub arm: Arm,
    /// Why it was lost.
    pub failure: Option<Failure>,
    /// What it cost all the same.
    pub cost_usd: Option<f64>,
    /// The commit that holds its work.
    #[serde(default)]
    pub capture: Option<String>,
}

impl LostRun {
    /// What remains of this run.
    pub fn of(arm: Arm, run: Run) -> Self {
        Self {
            arm,
            failure: run.failure,
            cost_usd: run.metrics.cost_usd,
            capture: run.capture,
        }
    }
}
