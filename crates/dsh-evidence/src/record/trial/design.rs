//! What a trial compares, and the runs that follow from it.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BASELINE, CANDIDATE, TrialRun};
use crate::record::{AgentIdentity, Check, Procedure, Run};

/// What a trial compares, and how.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Design {
    /// A hash of all that bears on the results. Only shards with equal ones can be merged.
    pub fingerprint: String,
    /// The agents, in the order given. The first is the baseline.
    #[serde(default)]
    pub arms: Vec<ArmSetup>,
    /// The folder that the agents start in, from the source's root.
    #[serde(default)]
    pub folder: String,
    /// How often each arm runs on each task.
    #[serde(default)]
    pub repeats: u32,
    /// The tasks; one, for a trial of a prompt.
    pub tasks: Vec<TrialTask>,
    /// The runs at work at once. Above 1 they compete for the machine, which blurs their times.
    pub jobs: u32,
    /// The user's conditions for failure, each a [`dsh_stats::Gate`] on a [`Measure`](super::Measure).
    pub fail_if: Vec<String>,
    /// Globs of files. Each arm is followed by the same agent without them.
    #[serde(default)]
    pub without: Vec<String>,
    /// An arm stops once it is beaten, and all stop once no verdict can change.
    #[serde(default)]
    pub stop_early: bool,
}

impl Design {
    /// How many arms a trial may have.
    pub const ARMS: RangeInclusive<usize> = 2..=16;
    /// The most runs that a trial may have.
    pub const MAX_RUNS: u32 = 20_000;

    /// Whether it has just two arms, a baseline and a candidate.
    pub fn is_paired(&self) -> bool {
        self.arms.len() == 2
    }

    /// The blocks of all tasks and all shards.
    pub fn total_blocks(&self) -> u64 {
        self.tasks.len() as u64 * u64::from(self.repeats)
    }

    /// The numbers of the blocks to run. A task's repeats follow one another, and a shard is a
    /// stretch of blocks, so that the order of the arms is balanced within each.
    pub fn block_numbers(&self, shard: Option<Shard>) -> Range<u32> {
        let most = u64::from(Self::MAX_RUNS) / self.arms.len().max(1) as u64;
        let total = self.total_blocks().min(most);
        let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
        let blocks_up_to =
            |index: u32| (total * u64::from(index) / u64::from(count.max(1))).min(total) as u32;
        blocks_up_to(index.saturating_sub(1)) + 1..blocks_up_to(index) + 1
    }

    /// Where in `tasks` the task of this block is.
    pub fn task_index(&self, block: u32) -> usize {
        (block.saturating_sub(1) / self.repeats.max(1)) as usize
    }

    /// The task of this block.
    pub fn task(&self, block: u32) -> Option<&TrialTask> {
        self.tasks.get(self.task_index(block))
    }

    /// A run, with the names of the slot that it fills.
    pub fn place(&self, slot: Slot, run: Run) -> TrialRun {
        let task = self.task(slot.block).map(|task| task.name.clone());
        let label = self.arms.get(slot.arm).map(|arm| arm.label.clone());
        TrialRun {
            slot,
            task: task.unwrap_or_default(),
            repeat: slot.block.saturating_sub(1) % self.repeats.max(1) + 1,
            arm: label.unwrap_or_default(),
            run,
            lost_runs: Vec::new(),
        }
    }

    /// What people call an arm: `baseline` or `candidate` if there are two, and else its label.
    pub fn arm_name(&self, arm: usize) -> String {
        match self.arms.get(arm) {
            Some(setup) if !self.is_paired() => setup.label.clone(),
            _ => Self::arm_key(arm),
        }
    }

    /// What people call a run, such as `3:candidate`.
    pub fn run_name(&self, slot: Slot) -> String {
        format!("{}:{}", slot.block, self.arm_name(slot.arm))
    }

    /// An arm's name in files and refs. It depends on neither the labels nor the number of arms.
    pub fn arm_key(arm: usize) -> String {
        match arm {
            BASELINE => "baseline".to_owned(),
            CANDIDATE => "candidate".to_owned(),
            _ => format!("arm{}", arm + 1),
        }
    }
}

/// The arms in the order that they run in this block, by Williams's (1949) design.
///
/// In every `arms` blocks, each arm takes each place once. Each arm also follows each other equally
/// often, which for an odd number of arms takes twice as many blocks, the second half reversed.
pub(super) fn running_order(arms: usize, block: u32) -> impl Iterator<Item = usize> {
    let row = block.saturating_sub(1) as usize;
    let is_reversed = arms % 2 == 1 && (row / arms) % 2 == 1;
    (0..arms).map(move |place| {
        let place = if is_reversed { arms - 1 - place } else { place };
        // The first block runs 0, 1, n-1, 2, n-2 and so on.
        let in_first_block = match place % 2 {
            1 => place.div_ceil(2),
            _ => arms - place / 2,
        };
        (in_first_block + row) % arms
    })
}

/// The place of a run in its trial.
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
pub struct Slot {
    /// The number of its block, from 1. A block is one repeat of one task.
    pub block: u32,
    /// The index of its arm in the design, from 0.
    #[serde(rename = "arm_index")]
    pub arm: usize,
}

impl Slot {
    /// The name of its run's file, capture and tree.
    pub fn key(self) -> String {
        format!("{}-{}", self.block, Design::arm_key(self.arm))
    }

    /// The slot with this [`Slot::key`].
    pub fn from_key(key: &str) -> Option<Self> {
        let (block, arm_key) = key.split_once('-')?;
        Some(Self {
            block: block.parse().ok()?,
            arm: (0..*Design::ARMS.end()).find(|arm| Design::arm_key(*arm) == arm_key)?,
        })
    }
}

/// The agent of one arm.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ArmSetup {
    /// Its name, which its runs carry.
    pub label: String,
    /// The agent, as a SPEC.
    pub agent: String,
    /// The `PROVIDER/MODEL` that it runs on, where that is known ahead.
    pub route: Option<String>,
    /// The agent in parts; `None` where it is unknown.
    #[serde(default)]
    pub identity: Option<AgentIdentity>,
}

impl ArmSetup {
    /// An arm for the agent with this SPEC.
    pub fn new(label: String, agent: String, route: Option<String>) -> Self {
        Self {
            identity: AgentIdentity::of_spec(&agent, route.as_deref()),
            label,
            agent,
            route,
        }
    }

    /// The agent for people, such as `claude without AGENTS.md`.
    pub fn name(&self) -> String {
        AgentIdentity::describe(self.identity.as_ref(), &self.agent)
    }

    /// What its SPEC leaves unsaid: the agent behind a name, or the route of a variant of DSH.
    pub fn detail(&self) -> Option<String> {
        let behind = self.identity.as_ref().and_then(AgentIdentity::behind_name);
        let is_unsaid =
            |route: &String| !self.agent.starts_with(route) && !route.starts_with("codex/");
        behind.or(self.route.clone().filter(is_unsaid))
    }

    /// A run of this arm that has not begun.
    pub fn new_run(&self) -> Run {
        Run {
            label: self.label.clone(),
            agent: self.agent.clone(),
            identity: self.identity.clone(),
            ..Run::default()
        }
    }
}

/// One piece of work that every arm is given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// The commit that solved it, if it was mined from the project's history.
    #[serde(default)]
    pub fix: Option<String>,
    /// The paths that its check takes from `fix`, and that no agent sees.
    #[serde(default)]
    pub hidden: Vec<String>,
    /// Where `prompt` came from, if not from the user.
    #[serde(default)]
    pub prompt_from: Option<String>,
    /// How each run is prepared, bounded and checked.
    pub procedure: Procedure,
    /// The check on the untouched base.
    pub base_check: Check,
}

/// Part `index` of `count`, written `K/N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
