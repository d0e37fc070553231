//! The cheap arm first, and the strong one when the check fails.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ArmResult, Block, Measure, Trial};
use crate::record::Run;

/// What the recorded runs would have given, had the strong arm run only where the cheap one failed.
/// Both arms are chosen from the same runs, which flatters the result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cascade {
    /// The label of the arm whose runs cost least; if no cost is known, of the quickest.
    pub first: String,
    /// The label of the arm that passed most often.
    pub then: String,
    /// The repeats of tasks in which both were checked.
    pub attempts: u32,
    /// Those in which `first` failed, so that `then` was needed.
    pub escalations: u32,
    /// Those that either passed.
    pub passes: u32,
    /// US dollars over all attempts.
    pub cost_usd: Option<f64>,
    /// The agents' time over all attempts.
    pub wall_ms: Option<f64>,
    /// The passes of `then` alone, in the same attempts.
    pub alone_passes: u32,
    /// What `then` alone cost.
    pub alone_cost_usd: Option<f64>,
    /// The time that `then` alone took.
    pub alone_wall_ms: Option<f64>,
    /// The failures were told by hidden tests, which nobody has for new work.
    pub needs_hidden_tests: bool,
    /// The arm to start with for the least money, if that is not `first`, which may fail too often.
    pub cheaper: Option<CheaperStart>,
}

/// A [`Cascade`] that starts with another arm.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheaperStart {
    /// The label of that arm.
    pub first: String,
    /// The attempts that it or the strong arm passed.
    pub passes: u32,
    /// US dollars over all attempts.
    pub cost_usd: f64,
}

impl Trial {
    pub(super) fn cascade_in(&self, blocks: &[Block<'_>]) -> Option<Cascade> {
        let ranking = self.ranking();
        let least = |figure: fn(&ArmResult) -> Option<f64>| {
            let known = ranking
                .iter()
                .filter_map(|arm| Some((*arm, figure(&self.arms[*arm])?)));
            known.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(arm, _)| arm)
        };
        // Two arms are a change and what it is compared with, where time alone makes neither the cheap one.
        let quickest = least(|arm| arm.mean_wall_ms).filter(|_| !self.design.is_paired());
        let cheap = least(|arm| arm.mean_cost_usd).or(quickest)?;
        let strong = *ranking.first()?;
        let mut cascade = self.cascade_of(blocks, cheap, strong)?;
        let to_beat = cascade
            .cost_usd
            .zip(cascade.alone_cost_usd)
            .map(|(own, alone)| own.min(alone));
        let others = ranking
            .iter()
            .filter_map(|arm| self.cascade_of(blocks, *arm, strong));
        let starts = others
            .filter(|other| other.attempts == cascade.attempts)
            .filter_map(|other| {
                let cost_usd = other.cost_usd.filter(|usd| Some(*usd) < to_beat)?;
                Some(CheaperStart {
                    first: other.first,
                    passes: other.passes,
                    cost_usd,
                })
            });
        cascade.cheaper = starts.min_by(|a, b| a.cost_usd.total_cmp(&b.cost_usd));
        Some(cascade)
    }

    fn cascade_of(&self, blocks: &[Block<'_>], cheap: usize, strong: usize) -> Option<Cascade> {
        let shared = || {
            let is_checked = |it: &&Block<'_>| it.values([cheap, strong], Measure::Check).is_some();
            blocks.iter().filter(is_checked)
        };
        let pairs: Vec<_> = shared()
            .filter_map(|it| it.run(cheap).zip(it.run(strong)))
            .collect();
        if cheap == strong || pairs.is_empty() {
            return None;
        }
        let alone: Vec<_> = pairs.iter().map(|(_, second)| *second).collect();
        let mut made = Vec::new();
        for (first, second) in &pairs {
            made.push(*first);
            made.extend((!first.passed()).then_some(*second));
        }
        let passes = |runs: &[&Run]| runs.iter().filter(|run| run.passed()).count() as u32;
        let total = |runs: &[&Run], measure: Measure| runs.iter().map(|run| measure.of(run)).sum();
        Some(Cascade {
            first: self.arms[cheap].label.clone(),
            then: self.arms[strong].label.clone(),
            attempts: pairs.len() as u32,
            escalations: (made.len() - pairs.len()) as u32,
            passes: passes(&made),
            cost_usd: total(&made, Measure::CostUsd),
            wall_ms: total(&made, Measure::WallMs),
            alone_passes: passes(&alone),
            alone_cost_usd: total(&alone, Measure::CostUsd),
            alone_wall_ms: total(&alone, Measure::WallMs),
            needs_hidden_tests: shared().any(|block| !block.task.hidden.is_empty()),
            cheaper: None,
        })
    }
}
