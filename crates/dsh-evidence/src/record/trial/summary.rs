//! Which runs count for what, and the statistics over them.

use std::collections::HashMap;

use dsh_stats::{Gate, NumberSummary, Pair, PassSummary, Summary};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Arm, Trial, TrialPair};
use crate::record::{CheckStatus, Outcome, Run};

/// How a run counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It has not been made yet.
    Pending,
    /// The agent could not work, or was stopped. Its pair enters no figure until it is made up.
    Lost,
    /// The agent ran out of time or tokens, or gave up: a failed check. Its time and tokens are
    /// those of unfinished work, which would look thrifty, so its pair enters no mean.
    Unfinished,
    /// The agent completed, and its check decides.
    Completed,
}

impl Standing {
    /// How a run that has ended counts.
    pub fn of(run: &Run) -> Self {
        match (&run.failure, run.outcome) {
            (Some(failure), _) if failure.kind.is_infrastructure() => Self::Lost,
            (_, None) | (None, Some(Outcome::Cancelled)) => Self::Lost,
            (None, Some(Outcome::Completed)) => Self::Completed,
            _ => Self::Unfinished,
        }
    }

    /// Whether the run is data, good or bad.
    pub fn is_scored(self) -> bool {
        matches!(self, Self::Unfinished | Self::Completed)
    }
}

/// What a trial measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// Whether the check passed.
    Check,
    /// The agent's time.
    WallMs,
    /// Tokens of all kinds.
    Tokens,
    /// US dollars.
    CostUsd,
    /// Prompt tokens that missed the cache.
    InputTokens,
    /// Prompt tokens read from the cache.
    CachedTokens,
    /// Reply tokens.
    OutputTokens,
}

impl Measure {
    /// The measure that a gate names: a field of [`TrialSummary`], or `pass`, `time` or `cost`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "check" | "pass" => Self::Check,
            "wall_ms" | "time" => Self::WallMs,
            "tokens" => Self::Tokens,
            "cost_usd" | "cost" => Self::CostUsd,
            "input_tokens" => Self::InputTokens,
            "cached_tokens" => Self::CachedTokens,
            "output_tokens" => Self::OutputTokens,
            _ => return None,
        })
    }

    /// A run's value, if known. A pass is 1.
    pub fn of(self, run: &Run) -> Option<f64> {
        let (metrics, tokens) = (&run.metrics, &run.metrics.tokens);
        let count = match self {
            Self::Check => Some(run.passed().into()),
            Self::CostUsd => return metrics.cost_usd,
            Self::WallMs => metrics.wall_ms,
            Self::Tokens => tokens.total(),
            Self::InputTokens => tokens.input,
            Self::CachedTokens => tokens.cached,
            Self::OutputTokens => tokens.output,
        };
        count.map(|count| count as f64)
    }
}

/// The statistics of a trial. Deltas are candidate minus baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TrialSummary {
    /// Pass rates, over the pairs whose task has a check and whose runs are both scored.
    pub check: PassSummary,
    /// Time. Like the measures below, over the pairs in which both agents completed.
    pub wall_ms: NumberSummary,
    /// Tokens of all kinds, which weighs a cache read like a reply token.
    pub tokens: NumberSummary,
    /// US dollars.
    pub cost_usd: NumberSummary,
    /// Prompt tokens that missed the cache.
    pub input_tokens: NumberSummary,
    /// Prompt tokens read from the cache.
    pub cached_tokens: NumberSummary,
    /// Reply tokens.
    pub output_tokens: NumberSummary,
    /// What became of the baseline's runs.
    pub baseline: ArmTally,
    /// What became of the candidate's runs.
    pub candidate: ArmTally,
    /// Passes by task, for the tasks that have pairs in this record.
    pub tasks: Vec<TaskSummary>,
    /// US dollars over all runs whose cost is known, lost ones included.
    pub spent_usd: Option<f64>,
}

impl Default for TrialSummary {
    fn default() -> Self {
        Self::of(&[], |_| false)
    }
}

/// One arm's runs, by [`Standing`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ArmTally {
    /// Runs in which the agent completed.
    pub completed: u32,
    /// Runs that count as failures because the agent did not finish.
    pub unfinished: u32,
    /// Runs that must be made up.
    pub lost: u32,
    /// Runs not made yet.
    pub pending: u32,
    /// Runs that changed existing tests, runner settings or protected files.
    pub protected_changed: u32,
}

/// The passes on one task.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TaskSummary {
    /// The task's name.
    pub task: String,
    /// Its pairs that enter the pass rates.
    pub pairs: u32,
    /// The baseline's passes among them.
    pub baseline_passes: u32,
    /// The candidate's passes among them.
    pub candidate_passes: u32,
}

impl TrialPair {
    /// The baseline's and the candidate's value, if the pair enters that measure's statistics.
    /// For [`Measure::Check`], its task must also have a check.
    pub fn values(&self, measure: Measure) -> Option<[f64; 2]> {
        let [baseline, candidate] = Arm::BOTH.map(|arm| {
            let counts = match self.standing(arm) {
                Standing::Completed => true,
                standing => standing.is_scored() && measure == Measure::Check,
            };
            measure.of(self.run(arm).filter(|_| counts)?)
        });
        Some([baseline?, candidate?])
    }

    fn has_check_result(&self) -> bool {
        Arm::BOTH
            .into_iter()
            .filter_map(|arm| self.run(arm))
            .any(|run| run.check.status != CheckStatus::NotRun)
    }
}

impl TrialSummary {
    /// The summary of one measure.
    pub fn get(&self, measure: Measure) -> Summary<'_> {
        Summary::Numbers(match measure {
            Measure::Check => return Summary::Passes(&self.check),
            Measure::WallMs => &self.wall_ms,
            Measure::Tokens => &self.tokens,
            Measure::CostUsd => &self.cost_usd,
            Measure::InputTokens => &self.input_tokens,
            Measure::CachedTokens => &self.cached_tokens,
            Measure::OutputTokens => &self.output_tokens,
        })
    }

    fn of(pairs: &[TrialPair], is_checked: impl Fn(&TrialPair) -> bool) -> Self {
        let numbers = |measure| {
            let known = pairs.iter().filter_map(|pair| {
                let [baseline, candidate] = pair.values(measure)?;
                Some(Pair::on(&pair.task, baseline, candidate))
            });
            NumberSummary::of(&known.collect::<Vec<_>>())
        };
        let verdicts = |pairs: &[TrialPair]| -> Vec<Pair<bool>> {
            let checked = pairs
                .iter()
                .filter(|pair| is_checked(pair))
                .filter_map(|pair| {
                    let [baseline, candidate] = pair.values(Measure::Check)?;
                    Some(Pair::on(&pair.task, baseline > 0.0, candidate > 0.0))
                });
            checked.collect()
        };
        let tasks = pairs.chunk_by(|a, b| a.task == b.task).map(|repeats| {
            let verdicts = verdicts(repeats);
            TaskSummary {
                task: repeats[0].task.clone(),
                pairs: verdicts.len() as u32,
                baseline_passes: verdicts.iter().map(|pair| u32::from(pair.baseline)).sum(),
                candidate_passes: verdicts.iter().map(|pair| u32::from(pair.candidate)).sum(),
            }
        });
        let costs = pairs.iter().flat_map(|pair| {
            let current = Arm::BOTH.map(|arm| pair.run(arm).and_then(|run| run.metrics.cost_usd));
            current
                .into_iter()
                .chain(pair.made_up.iter().map(|lost| lost.cost_usd))
        });
        Self {
            check: PassSummary::of(&verdicts(pairs)),
            wall_ms: numbers(Measure::WallMs),
            tokens: numbers(Measure::Tokens),
            cost_usd: numbers(Measure::CostUsd),
            input_tokens: numbers(Measure::InputTokens),
            cached_tokens: numbers(Measure::CachedTokens),
            output_tokens: numbers(Measure::OutputTokens),
            baseline: ArmTally::of(pairs, Arm::Baseline),
            candidate: ArmTally::of(pairs, Arm::Candidate),
            tasks: tasks.collect(),
            spent_usd: costs.flatten().reduce(|sum, cost| sum + cost),
        }
    }
}

impl ArmTally {
    fn of(pairs: &[TrialPair], arm: Arm) -> Self {
        let mut tally = Self::default();
        for pair in pairs {
            *match pair.standing(arm) {
                Standing::Completed => &mut tally.completed,
                Standing::Unfinished => &mut tally.unfinished,
                Standing::Lost => &mut tally.lost,
                Standing::Pending => &mut tally.pending,
            } += 1;
            tally.protected_changed += u32::from(
                pair.run(arm)
                    .is_some_and(|run| !run.protected_changed.is_empty()),
            );
        }
        tally
    }
}

impl Trial {
    /// Derives `summary`, `valid` and `gates` from the pairs.
    pub fn summarize(&mut self) {
        let has_check: HashMap<&str, bool> = self
            .design
            .tasks
            .iter()
            .map(|task| (&*task.name, task.procedure.check.is_some()))
            .collect();
        self.summary = TrialSummary::of(&self.pairs, |pair| {
            has_check.get(&*pair.task) == Some(&true) || pair.has_check_result()
        });
        let is_scored =
            |pair: &TrialPair| Arm::BOTH.iter().all(|arm| pair.standing(*arm).is_scored());
        self.valid = !self.pairs.is_empty() && self.pairs.iter().all(is_scored);
        let is_whole = self.shard.is_none_or(|shard| shard.count == 1);
        let gates = self
            .design
            .fail_if
            .iter()
            .filter(|_| is_whole)
            .filter_map(|text| text.parse::<Gate>().ok());
        self.gates = gates
            .map(|gate| {
                gate.judge(Measure::named(gate.measure()).map(|measure| self.summary.get(measure)))
            })
            .collect();
    }
}
