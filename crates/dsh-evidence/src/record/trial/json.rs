//! A trial as JSON. With two arms it shows the runs a second time, as `pairs`. Format 1 had only
//! that view, so reading it back is also the migration from format 1.

use std::borrow::Cow;

use dsh_stats::GateOutcome;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    ArmResult, ArmSetup, BASELINE, Block, CANDIDATE, Cascade, Comparison, Design, LostRun, PAIR,
    Shard, Slot, Trial, TrialRun, TrialSummary,
};
use crate::record::{AgentIdentity, Header, Notice, Run, Warnings, migrate};

/// Arms that each ran on the same tasks, equally often.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Trial")]
pub(super) struct TrialJson<Runs, Pairs> {
    #[serde(flatten)]
    header: Header,
    /// Every run was made and had a fair chance. Otherwise the figures are provisional.
    valid: bool,
    /// What is compared, and how.
    design: DesignJson,
    /// The part of the design that this record runs, if not all.
    shard: Option<Shard>,
    /// The ids of the shards that it was merged from.
    merged_from: Vec<String>,
    /// How each arm did, in the design's order.
    #[serde(default)]
    arms: Vec<ArmResult>,
    /// The pass rates of every two arms.
    #[serde(default)]
    comparisons: Vec<Comparison>,
    /// What trying the cheapest arm first would have given, if another passes more often.
    #[serde(default)]
    cascade: Option<Cascade>,
    /// With two arms, the statistics over all pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<TrialSummary>,
    /// What became of each of the design's `fail_if`. A shard leaves them to the merge.
    gates: Vec<GateOutcome>,
    /// A stopping rule ended it before all its runs were made.
    #[serde(default)]
    stopped_early: bool,
    /// US dollars over all runs whose cost is known, lost ones included.
    spent_usd: Option<f64>,
    /// The US dollars after which the whole trial stops.
    max_cost_usd: Option<f64>,
    /// The user's files that were copied into the trees, whose secrets are masked.
    #[serde(default)]
    copied: Vec<String>,
    /// What a reader should know, such as a check that already passed.
    #[serde(flatten)]
    warnings: Warnings,
    /// More that a reader should know, as values.
    #[serde(default)]
    notices: Vec<Notice>,
    /// The runs that have ended, by block and arm.
    runs: Option<Runs>,
    /// With two arms, every planned pair, in the order of running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pairs: Option<Pairs>,
}

type WholeJson = TrialJson<Vec<TrialRun>, Vec<PairJson<'static>>>;

/// What a trial compares, and how.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Design")]
struct DesignJson {
    #[serde(flatten)]
    design: Design,
    /// With two arms, the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<ArmSetup>,
    /// With two arms, the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    candidate: Option<ArmSetup>,
    /// With two arms, the same as `repeats`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pairs_per_task: Option<u32>,
}

/// One run of each of two arms on one task.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TrialPair")]
pub(super) struct PairJson<'a> {
    /// Its place in the whole design, from 1.
    number: u32,
    /// The name of its task.
    task: String,
    /// The arm that goes first: `baseline` or `candidate`.
    first: String,
    /// The baseline's run; `None` until it has ended.
    baseline: Option<Cow<'a, Run>>,
    /// The candidate's run; `None` until it has ended.
    candidate: Option<Cow<'a, Run>>,
    /// Earlier runs that were lost to infrastructure, and were run again.
    #[serde(rename = "made_up")]
    lost_runs: Vec<LostInPair>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct LostInPair {
    /// `baseline` or `candidate`.
    arm: String,
    #[serde(flatten)]
    lost: LostRun,
}

impl<'a> PairJson<'a> {
    /// `runs` are those of `block`, perhaps with more evidence than it holds.
    pub(super) fn of(block: Block<'_>, runs: &'a [TrialRun]) -> Self {
        let run = |arm| {
            let made = runs.iter().find(|made| made.slot.arm == arm)?;
            Some(Cow::Borrowed(&made.run))
        };
        let lost_runs = runs.iter().flat_map(|made| {
            made.lost_runs.iter().map(|lost| LostInPair {
                arm: Design::arm_key(made.slot.arm),
                lost: lost.clone(),
            })
        });
        Self {
            number: block.number,
            task: block.task.name.clone(),
            first: Design::arm_key(block.first()),
            baseline: run(BASELINE),
            candidate: run(CANDIDATE),
            lost_runs: lost_runs.collect(),
        }
    }

    fn into_runs(self, design: &Design) -> Vec<TrialRun> {
        let mut runs = Vec::new();
        for (arm, run) in PAIR.into_iter().zip([self.baseline, self.candidate]) {
            let Some(run) = run else { continue };
            let block = self.number;
            let key = Design::arm_key(arm);
            let lost = self.lost_runs.iter().filter(|lost| lost.arm == key);
            runs.push(TrialRun {
                lost_runs: lost.map(|it| it.lost.clone()).collect(),
                ..design.place(Slot { block, arm }, run.into_owned())
            });
        }
        runs
    }
}

impl DesignJson {
    fn into_design(self) -> Design {
        let mut design = self.design;
        if design.arms.is_empty() {
            design.arms.extend(self.baseline);
            design.arms.extend(self.candidate);
            design.repeats = self.pairs_per_task.unwrap_or(0);
            for arm in &mut design.arms {
                arm.identity = AgentIdentity::of_spec(&arm.agent, arm.route.as_deref());
            }
        }
        design
    }
}

impl<Runs, Pairs> TrialJson<Runs, Pairs> {
    /// Without `pairs`, the design lacks its view of two arms as well.
    pub(super) fn new(trial: &Trial, runs: Runs, pairs: Option<Pairs>) -> Self {
        let design = &trial.design;
        let pairs = pairs.filter(|_| design.is_paired());
        let side = |arm: usize| pairs.as_ref().and(design.arms.get(arm)).cloned();
        Self {
            header: trial.header.clone(),
            valid: trial.valid,
            design: DesignJson {
                design: design.clone(),
                baseline: side(BASELINE),
                candidate: side(CANDIDATE),
                pairs_per_task: pairs.is_some().then_some(design.repeats),
            },
            shard: trial.shard,
            merged_from: trial.merged_from.clone(),
            arms: trial.arms.clone(),
            comparisons: trial.comparisons.clone(),
            cascade: trial.cascade.clone(),
            summary: design.is_paired().then(|| trial.summary.clone()),
            gates: trial.gates.clone(),
            stopped_early: trial.stopped_early,
            spent_usd: trial.summary.spent_usd,
            max_cost_usd: trial.max_cost_usd,
            copied: trial.copied.clone(),
            warnings: trial.warnings.clone(),
            notices: trial.notices.clone(),
            runs: Some(runs),
            pairs,
        }
    }
}

impl WholeJson {
    fn into_trial(self) -> Result<Trial, &'static str> {
        let design = self.design.into_design();
        if !Design::ARMS.contains(&design.arms.len()) {
            return Err("its design does not have 2 to 16 arms");
        }
        let mut runs = self.runs.unwrap_or_else(|| {
            let pairs = self.pairs.into_iter().flatten();
            pairs.flat_map(|pair| pair.into_runs(&design)).collect()
        });
        runs.sort_by_key(|run| run.slot);
        let planned = design.block_numbers(self.shard);
        let is_planned = |slot: Slot| planned.contains(&slot.block) && slot.arm < design.arms.len();
        if !runs.iter().all(|run| is_planned(run.slot))
            || !runs.is_sorted_by(|a, b| a.slot < b.slot)
        {
            return Err("its runs are not those of its design; it was edited or cut");
        }
        for made in &mut runs {
            migrate::complete(&mut made.run, design.arms[made.slot.arm].route.as_deref());
        }
        let mut trial = Trial {
            header: self.header,
            valid: self.valid,
            design,
            shard: self.shard,
            merged_from: self.merged_from,
            gates: self.gates,
            stopped_early: self.stopped_early,
            max_cost_usd: self.max_cost_usd,
            copied: self.copied,
            warnings: self.warnings,
            notices: self.notices,
            runs,
            ..Trial::default()
        };
        trial.summarize_arms();
        // An imported trial's summary holds figures that its runs lack.
        trial.summary = self.summary.unwrap_or_else(|| trial.compare(PAIR));
        Ok(trial)
    }
}

impl Serialize for Trial {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let blocks = self.blocks().into_iter();
        let pairs: Vec<_> = blocks.map(|it| PairJson::of(it, it.runs())).collect();
        TrialJson::new(self, &self.runs, Some(pairs)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Trial {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = WholeJson::deserialize(deserializer)?;
        json.into_trial().map_err(D::Error::custom)
    }
}

impl JsonSchema for Trial {
    fn schema_name() -> Cow<'static, str> {
        WholeJson::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        WholeJson::json_schema(generator)
    }
}
