//! A trial runs each of its arms on each of its tasks, several times.
//!
//! One repeat of one task, with a run for every arm, is a [`Block`]. Statistics compare two arms
//! within the same blocks, so with two arms a block is a pair.

mod arms;
mod block;
mod cascade;
mod design;
mod files;
mod json;
mod remarks;
mod stopping;
mod summary;

use dsh_stats::GateOutcome;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use arms::{ArmResult, Comparison};
pub use block::Block;
pub use cascade::{Cascade, CheaperStart};
pub use design::{ArmSetup, Design, Shard, Slot, TrialTask};
pub use remarks::ArmNotice;
pub use summary::{ArmTally, Measure, Standing, TaskSummary, TrialSummary};

use super::{Failure, Header, Notice, Run, State, Warnings};

/// The index of the arm that is in use today. Gates hold each other arm against it.
pub const BASELINE: usize = 0;
/// The index of the second arm.
pub const CANDIDATE: usize = 1;
/// The arms that [`Trial::summary`] compares.
pub const PAIR: [usize; 2] = [BASELINE, CANDIDATE];

/// A trial, as it is shown. In the store each run has a file of its own: use [`Trial::load`].
///
/// [`Trial::summarize`] derives `valid`, `stopped_early`, the figures and `gates` from `runs`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trial {
    /// Its id, state and time.
    pub header: Header,
    /// Every run that is needed was made and had a fair chance. Otherwise the figures are provisional.
    pub valid: bool,
    /// What is compared, and how.
    pub design: Design,
    /// The part of the design that this record runs, if not all.
    pub shard: Option<Shard>,
    /// The ids of the shards that it was merged from.
    pub merged_from: Vec<String>,
    /// How each arm did, in the design's order.
    pub arms: Vec<ArmResult>,
    /// The pass rates of every two arms.
    pub comparisons: Vec<Comparison>,
    /// What trying the cheapest arm first would have given, if another passes more often.
    pub cascade: Option<Cascade>,
    /// The second arm against the first. [`Trial::compare`] gives the same for any two.
    pub summary: TrialSummary,
    /// What became of each of the design's `fail_if`. A shard leaves them to the merge.
    pub gates: Vec<GateOutcome>,
    /// A stopping rule ended it before all its runs were made.
    pub stopped_early: bool,
    /// The US dollars after which the whole trial stops.
    pub max_cost_usd: Option<f64>,
    /// The user's files that were copied into the trees, whose secrets are masked.
    pub copied: Vec<String>,
    /// What a reader should know, such as a check that already passed.
    pub warnings: Warnings,
    /// More that a reader should know, as values.
    pub notices: Vec<Notice>,
    /// The runs that have ended, ordered by slot. [`Trial::put`] keeps that order.
    pub runs: Vec<TrialRun>,
}

impl Trial {
    /// It is valid and trips no gate.
    pub fn succeeded(&self) -> bool {
        self.valid && self.gates.iter().all(|gate| !gate.failed)
    }

    /// The state in its header, or `Invalid` where that says `Finished` though runs are missing, as
    /// in records from before that state and after damage to a run's file.
    pub fn state(&self) -> State {
        match self.header.state {
            State::Finished if !self.valid => State::Invalid,
            state => state,
        }
    }

    /// The run in this slot, if it has ended.
    pub fn run(&self, slot: Slot) -> Option<&TrialRun> {
        self.runs.get(self.position(slot).ok()?)
    }

    /// How the run in this slot counts.
    pub fn standing(&self, slot: Slot) -> Standing {
        self.run(slot)
            .map_or(Standing::Pending, |made| Standing::of(&made.run))
    }

    /// How many runs did work at a cost that is unknown, and so is in no sum.
    pub fn unpriced_runs(&self) -> usize {
        self.runs
            .iter()
            .filter(|made| made.run.is_unpriced())
            .count()
    }

    /// Adds a run, in place of any that has its slot.
    pub fn put(&mut self, run: TrialRun) {
        match self.position(run.slot) {
            Ok(index) => self.runs[index] = run,
            Err(index) => self.runs.insert(index, run),
        }
    }

    fn position(&self, slot: Slot) -> Result<usize, usize> {
        self.runs.binary_search_by_key(&slot, |run| run.slot)
    }
}

/// One arm's run on one repeat of one task.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TrialRun {
    /// Its place in the design.
    #[serde(flatten)]
    pub slot: Slot,
    /// The name of its task.
    pub task: String,
    /// Which of that task's repeats it is, from 1.
    pub repeat: u32,
    /// The label of its arm.
    pub arm: String,
    /// What the agent did.
    #[serde(flatten)]
    pub run: Run,
    /// Earlier runs in this slot that were lost to infrastructure, oldest first.
    pub lost_runs: Vec<LostRun>,
}

impl TrialRun {
    /// Takes a new run for this slot, and keeps the present one among the lost.
    pub fn run_again(&mut self, run: Run) {
        let lost = std::mem::replace(&mut self.run, run);
        self.lost_runs.push(LostRun {
            failure: lost.failure,
            cost_usd: lost.metrics.cost_usd,
            capture: lost.capture,
        });
    }

    /// The known costs of this run and of those that were lost before it, in US dollars.
    pub fn costs(&self) -> impl Iterator<Item = f64> {
        let lost = self.lost_runs.iter().filter_map(|lost| lost.cost_usd);
        self.run.metrics.cost_usd.into_iter().chain(lost)
    }
}

/// What remains of a run that was run again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LostRun {
    /// Why it was lost.
    pub failure: Option<Failure>,
    /// What it cost all the same.
    pub cost_usd: Option<f64>,
    /// The commit that holds its work.
    #[serde(default)]
    pub capture: Option<String>,
}
