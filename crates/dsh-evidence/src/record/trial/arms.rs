//! The figures of each arm, and which arms can be told apart.

use dsh_stats::{ArmPasses, NumberSummary, Pair, Race, Sampling};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::summary::passes_of;
use super::{ArmTally, Block, Measure, Trial, TrialRun};

/// How one arm did, over all its own runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ArmResult {
    /// Its name.
    pub label: String,
    /// The agent, as a SPEC.
    pub agent: String,
    /// Its runs that are data, good or bad.
    pub runs: u32,
    /// Those among them whose task has a check.
    pub checked: u32,
    /// Those that passed it.
    pub passes: u32,
    /// Its pass rate, from 0 to 1. With several tasks, the mean of their rates.
    pub rate: Option<f64>,
    /// The Wilson 95% interval of `rate`; after an early stop a confidence sequence.
    pub ci95: Option<[f64; 2]>,
    /// US dollars over all its runs whose cost is known, lost ones included.
    pub spent_usd: Option<f64>,
    /// What its checked runs cost, over its passes; `None` without a pass, or if a cost is unknown.
    pub cost_per_pass_usd: Option<f64>,
    /// The time that its checked runs took, over its passes.
    pub wall_ms_per_pass: Option<f64>,
    /// What one of its runs cost, passed or not; `None` if the cost of any is unknown.
    #[serde(default)]
    pub mean_cost_usd: Option<f64>,
    /// The 95% interval of `mean_cost_usd`.
    #[serde(default)]
    pub cost_ci95: Option<[f64; 2]>,
    /// The time that one of its runs took, passed or not.
    #[serde(default)]
    pub mean_wall_ms: Option<f64>,
    /// The 95% interval of `mean_wall_ms`.
    #[serde(default)]
    pub wall_ci95: Option<[f64; 2]>,
    /// The last block in which it was needed, if the stopping rule spared it the rest.
    #[serde(default)]
    pub stopped_after: Option<u32>,
    /// What became of its runs.
    #[serde(flatten)]
    pub tally: ArmTally,
}

/// The pass rates of two arms, over the blocks in which both are scored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    /// The label of the arm that was given first.
    pub a: String,
    /// The label of the other.
    pub b: String,
    /// The pairs of runs that entered the figures.
    pub pairs: usize,
    /// The pass rate of `b` minus that of `a`, from -1 to 1.
    pub mean_delta: Option<f64>,
    /// The 95% interval of `mean_delta`, for this comparison alone.
    pub ci95: Option<[f64; 2]>,
    /// The exact paired test, or that of the stopping rule, for this comparison alone.
    pub p_value: Option<f64>,
    /// `p_value` after Holm's correction for all comparisons of the trial.
    pub p_adjusted: Option<f64>,
}

impl Comparison {
    /// The two arms differ by more than chance explains, even among all that were compared.
    pub fn is_settled(&self) -> bool {
        self.p_adjusted.is_some_and(|p| p < 0.05)
    }
}

impl Trial {
    /// Derives `arms`, `comparisons` and `cascade` from the runs.
    pub(super) fn summarize_arms(&mut self) {
        let (blocks, race) = (self.blocks(), self.race());
        let arms = 0..self.design.arms.len();
        let arms = arms
            .map(|arm| self.result_of(arm, &blocks, race.as_ref()))
            .collect();
        self.comparisons = self.comparisons_in(&blocks, race.as_ref());
        self.arms = arms;
        self.cascade = self.cascade_in(&self.blocks());
    }

    /// The indices of the arms, by pass rate, then by cost, then by time.
    pub fn ranking(&self) -> Vec<usize> {
        let key = |arm: &usize| {
            let arm = &self.arms[*arm];
            // Means that are equal may differ in their last bits.
            let misses = arm.rate.map(|rate| (-rate * 1e9).round());
            [misses, arm.mean_cost_usd, arm.mean_wall_ms].map(|it| it.unwrap_or(f64::INFINITY))
        };
        let mut order: Vec<_> = (0..self.arms.len()).collect();
        order.sort_by(|a, b| {
            key(a)
                .partial_cmp(&key(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        order
    }

    /// The comparison of two arms, in whichever order they were given.
    pub fn comparison(&self, arms: [usize; 2]) -> Option<&Comparison> {
        let [a, b] = [arms[0].min(arms[1]), arms[0].max(arms[1])].map(|arm| &self.arms[arm].label);
        self.comparisons.iter().find(|it| it.a == *a && it.b == *b)
    }

    fn result_of(&self, arm: usize, blocks: &[Block<'_>], race: Option<&Race>) -> ArmResult {
        let sampling = race.map_or(Sampling::Fixed, Race::sampling);
        let checked: Vec<_> = blocks
            .iter()
            .filter(|block| block.value(arm, Measure::Check).is_some())
            .filter_map(|block| Some((block.task.name.as_str(), block.run(arm)?)))
            .collect();
        let results = checked.iter().map(|(task, run)| (*task, run.passed()));
        let alone = ArmPasses::alone(results, sampling);
        let per_run = |measure: Measure| {
            let scored = blocks.iter().filter(|it| it.standing(arm).is_scored());
            let values =
                scored.map(|it| Some(Pair::on(&it.task.name, 0.0, measure.of(it.run(arm)?)?)));
            let values: Vec<_> = values.collect::<Option<_>>().unwrap_or_default();
            let summary = NumberSummary::sampled(&values, sampling);
            let interval = summary.ci95.map(|ends| ends.map(|end| end.max(0.0)));
            (summary.mean_delta, interval)
        };
        let (mean_cost_usd, cost_ci95) = per_run(Measure::CostUsd);
        let (mean_wall_ms, wall_ci95) = per_run(Measure::WallMs);
        let per_pass = |measure: Measure| {
            let total: Option<f64> = checked.iter().map(|(_, run)| measure.of(run)).sum();
            Some(total.filter(|_| alone.passes > 0)? / alone.passes as f64)
        };
        let own_runs = self.runs.iter().filter(|made| made.slot.arm == arm);
        let setup = &self.design.arms[arm];
        let stopped_after = race.and_then(|race| self.design.last_block(race, arm));
        let tally = ArmTally::of(blocks, arm, stopped_after);
        ArmResult {
            label: setup.label.clone(),
            agent: setup.agent.clone(),
            runs: tally.completed + tally.unfinished,
            checked: checked.len() as u32,
            passes: alone.passes as u32,
            rate: alone.rate,
            ci95: alone.ci95,
            spent_usd: own_runs.flat_map(TrialRun::costs).reduce(|a, b| a + b),
            cost_per_pass_usd: per_pass(Measure::CostUsd),
            wall_ms_per_pass: per_pass(Measure::WallMs),
            mean_cost_usd,
            cost_ci95,
            mean_wall_ms,
            wall_ci95,
            stopped_after,
            tally,
        }
    }

    fn comparisons_in(&self, blocks: &[Block<'_>], race: Option<&Race>) -> Vec<Comparison> {
        let mut comparisons = Vec::new();
        for (a, first) in self.design.arms.iter().enumerate() {
            for (b, second) in self.design.arms.iter().enumerate().skip(a + 1) {
                let passes = passes_of(blocks, [a, b], race);
                comparisons.push(Comparison {
                    a: first.label.clone(),
                    b: second.label.clone(),
                    pairs: passes.pairs,
                    mean_delta: passes.mean_delta,
                    ci95: passes.ci95,
                    p_value: passes.p_value,
                    p_adjusted: None,
                });
            }
        }
        // One that has no data yet still counts among those that were planned.
        let p_values = comparisons.iter().map(|it| it.p_value.unwrap_or(1.0));
        let adjusted = dsh_stats::holm(&p_values.collect::<Vec<_>>());
        for (comparison, adjusted) in comparisons.iter_mut().zip(adjusted) {
            comparison.p_adjusted = comparison.p_value.and(Some(adjusted));
        }
        comparisons
    }
}
