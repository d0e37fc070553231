//! The figures of each arm, and which arms can be told apart.

use dsh_stats::{ArmPasses, PassSummary};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::summary::paired_passes;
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
    /// The Wilson 95% interval of `rate`.
    pub ci95: Option<[f64; 2]>,
    /// US dollars over all its runs whose cost is known, lost ones included.
    pub spent_usd: Option<f64>,
    /// What its checked runs cost, over its passes; `None` without a pass, or if a cost is unknown.
    pub cost_per_pass_usd: Option<f64>,
    /// The time that its checked runs took, over its passes.
    pub wall_ms_per_pass: Option<f64>,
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
    /// The exact paired test, for this comparison alone.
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
    /// Derives `arms` and `comparisons` from the runs.
    pub(super) fn summarize_arms(&mut self) {
        let blocks = self.blocks();
        let arms = (0..self.design.arms.len()).map(|arm| self.result_of(arm, &blocks));
        let arms = arms.collect();
        self.comparisons = self.comparisons_in(&blocks);
        self.arms = arms;
    }

    fn result_of(&self, arm: usize, blocks: &[Block<'_>]) -> ArmResult {
        let checked: Vec<_> = blocks
            .iter()
            .filter(|block| block.value(arm, Measure::Check).is_some())
            .filter_map(|block| Some((block.task.name.as_str(), block.run(arm)?)))
            .collect();
        let alone = ArmPasses::alone(checked.iter().map(|(task, run)| (*task, run.passed())));
        let per_pass = |measure: Measure| {
            let total: Option<f64> = checked.iter().map(|(_, run)| measure.of(run)).sum();
            Some(total.filter(|_| alone.passes > 0)? / alone.passes as f64)
        };
        let own_runs = self.runs.iter().filter(|made| made.slot.arm == arm);
        let setup = &self.design.arms[arm];
        let tally = ArmTally::of(blocks, arm);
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
            tally,
        }
    }

    fn comparisons_in(&self, blocks: &[Block<'_>]) -> Vec<Comparison> {
        let mut comparisons = Vec::new();
        for (a, first) in self.design.arms.iter().enumerate() {
            for (b, second) in self.design.arms.iter().enumerate().skip(a + 1) {
                let passes = PassSummary::of(&paired_passes(blocks, [a, b]));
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
