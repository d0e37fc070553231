//! What a trial compares, and the pairs that follow from it.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TrialPair;
use crate::record::{Check, Procedure};

/// One side of a pair.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    /// What is in use today.
    #[default]
    Baseline,
    /// What is being tried.
    Candidate,
}

impl Arm {
    /// The baseline, then the candidate.
    pub const BOTH: [Self; 2] = [Self::Baseline, Self::Candidate];
}

/// What a trial compares, and how.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Design {
    /// A hash of all that bears on the results. Only shards with equal ones can be merged.
    pub fingerprint: String,
    /// The baseline's agent.
    pub baseline: ArmSetup,
    /// The candidate's agent.
    pub candidate: ArmSetup,
    /// The folder that the agents start in, from the source's root.
    #[serde(default)]
    pub folder: String,
    /// The pairs that each task gets.
    pub pairs_per_task: u32,
    /// The tasks; one, for a trial of a prompt.
    pub tasks: Vec<TrialTask>,
    /// The runs at work at once. Above 1 they compete for the machine, which blurs their times.
    pub jobs: u32,
    /// The user's conditions for failure, each a [`dsh_stats::Gate`] on a [`Measure`](super::Measure).
    pub fail_if: Vec<String>,
}

impl Design {
    /// The most pairs that a trial may have.
    pub const MAX_PAIRS: u32 = 10_000;

    /// One arm's agent.
    pub fn arm(&self, arm: Arm) -> &ArmSetup {
        match arm {
            Arm::Baseline => &self.baseline,
            Arm::Candidate => &self.candidate,
        }
    }

    /// The pairs of all tasks and all shards.
    pub fn total_pairs(&self) -> u64 {
        self.tasks.len() as u64 * u64::from(self.pairs_per_task)
    }

    /// The pairs to run, without runs. Tasks follow one another, so that the first arm alternates
    /// within each task as well as over the trial. A shard is a stretch of them, for the same reason.
    pub fn schedule(&self, shard: Option<Shard>) -> Vec<TrialPair> {
        let total = self.total_pairs().min(Self::MAX_PAIRS.into());
        let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
        let edge =
            |index: u32| (total * u64::from(index) / u64::from(count.max(1))).min(total) as u32;
        (edge(index.saturating_sub(1))..edge(index))
            .map(|at| TrialPair {
                number: at + 1,
                task: self.tasks[(at / self.pairs_per_task) as usize].name.clone(),
                first: Arm::BOTH[at as usize % 2],
                ..TrialPair::default()
            })
            .collect()
    }
}

/// The agent of one arm.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ArmSetup {
    /// Its name, which its runs carry.
    pub label: String,
    /// The agent, as a SPEC.
    pub agent: String,
    /// The `PROVIDER/MODEL` that it runs on, where that is known ahead.
    pub route: Option<String>,
}

/// One piece of work that both arms are given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TrialTask {
    /// Its name within the trial.
    pub name: String,
    /// What the agents are asked, masked.
    pub prompt: String,
    /// The revision that the user named; `None` for the working files.
    pub revision: Option<String>,
    /// The frozen commit that its runs begin from. Its id depends on content alone.
    pub base: String,
    /// The commit of the user's repository that `base` was made from, if there is one.
    #[serde(default)]
    pub source_commit: Option<String>,
    /// Whether `base` also holds work that `source_commit` does not.
    #[serde(default)]
    pub has_uncommitted_work: bool,
    /// How each run is prepared, bounded and checked.
    pub procedure: Procedure,
    /// The check on the untouched base.
    pub base_check: Check,
}

/// Part `index` of `count`, written `K/N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Shard {
    /// From 1 to `count`.
    pub index: u32,
    /// The number of shards.
    pub count: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self {
                index: index.trim().parse().ok()?,
                count: count.trim().parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or(format!(
                "`{text}` is not a shard; write K/N with K from 1 to N, such as 2/4"
            ))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
