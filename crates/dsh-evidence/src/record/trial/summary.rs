//! Which runs count for what, and the statistics over them.

use dsh_stats::{Gate, GateOutcome, NumberSummary, Pair, PassSummary, Race, Sampling, Summary};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BASELINE, Block, CANDIDATE, Design, PAIR, Trial, TrialRun};
use crate::record::{Outcome, Run};

/// How a run counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It has not been made yet.
    Pending,
    /// The agent could not work, or was stopped. It enters no figure until it is run again.
    Lost,
    /// The agent ran out of time or tokens, or gave up: a failed check. Its time and tokens are
    /// those of unfinished work, which would look thrifty, so it enters no mean.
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

/// The statistics of two arms. Deltas are candidate minus baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// US dollars over all runs of the trial whose cost is known, lost ones included.
    pub spent_usd: Option<f64>,
}

impl Default for TrialSummary {
    fn default() -> Self {
        Self::of(&[], PAIR, None)
    }
}

/// One arm's runs, by [`Standing`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ArmTally {
    /// Runs in which the agent completed.
    pub completed: u32,
    /// Runs that count as failures because the agent did not finish.
    pub unfinished: u32,
    /// Runs that must be run again.
    pub lost: u32,
    /// Runs not made yet.
    pub pending: u32,
    /// Runs that an early stop made needless.
    #[serde(default)]
    pub skipped: u32,
    /// Runs that changed existing tests, runner settings or protected files.
    pub protected_changed: u32,
}

/// The passes on one task.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

/// The results of two arms' checks, in the blocks where both count.
fn paired_passes(blocks: &[Block<'_>], arms: [usize; 2]) -> Vec<Pair<bool>> {
    let pair = |block: &Block<'_>| {
        let [first, second] = block.values(arms, Measure::Check)?;
        Some(Pair::on(&block.task.name, first > 0.0, second > 0.0))
    };
    blocks.iter().filter_map(pair).collect()
}

/// The pass rates of two arms, tested by the stopping rule if there is one.
pub(super) fn passes_of(
    blocks: &[Block<'_>],
    arms: [usize; 2],
    race: Option<&Race>,
) -> PassSummary {
    let sampling = race.map_or(Sampling::Fixed, Race::sampling);
    let p_value = race.map(|race| race.p_value(arms));
    PassSummary::sampled(&paired_passes(blocks, arms), sampling, p_value)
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

    /// Gives one measure the p-value that a correction for several tests left it with.
    fn retest(&mut self, measure: Measure, p_value: f64) {
        match measure {
            Measure::Check => self.check.retest(p_value),
            Measure::WallMs => self.wall_ms.retest(p_value),
            Measure::Tokens => self.tokens.retest(p_value),
            Measure::CostUsd => self.cost_usd.retest(p_value),
            Measure::InputTokens => self.input_tokens.retest(p_value),
            Measure::CachedTokens => self.cached_tokens.retest(p_value),
            Measure::OutputTokens => self.output_tokens.retest(p_value),
        }
    }

    fn p_value(&self, measure: Measure) -> Option<f64> {
        match self.get(measure) {
            Summary::Numbers(numbers) => numbers.p_value,
            Summary::Passes(passes) => passes.p_value,
        }
    }

    fn of(blocks: &[Block<'_>], arms: [usize; 2], rule: Option<(&Design, &Race)>) -> Self {
        let race = rule.map(|(_, race)| race);
        let sampling = race.map_or(Sampling::Fixed, Race::sampling);
        let tally = |arm| {
            let last = rule.and_then(|(design, race)| design.last_block(race, arm));
            ArmTally::of(blocks, arm, last)
        };
        let numbers = |measure| {
            let known = blocks.iter().filter_map(|block| {
                let [baseline, candidate] = block.values(arms, measure)?;
                Some(Pair::on(&block.task.name, baseline, candidate))
            });
            NumberSummary::sampled(&known.collect::<Vec<_>>(), sampling)
        };
        let by_task = blocks.chunk_by(|a, b| a.task.name == b.task.name);
        let tasks = by_task.map(|repeats| {
            let pairs = paired_passes(repeats, arms);
            TaskSummary {
                task: repeats[0].task.name.clone(),
                pairs: pairs.len() as u32,
                baseline_passes: pairs.iter().map(|pair| u32::from(pair.baseline)).sum(),
                candidate_passes: pairs.iter().map(|pair| u32::from(pair.candidate)).sum(),
            }
        });
        let runs = blocks.iter().flat_map(|block| block.runs());
        Self {
            check: passes_of(blocks, arms, race),
            wall_ms: numbers(Measure::WallMs),
            tokens: numbers(Measure::Tokens),
            cost_usd: numbers(Measure::CostUsd),
            input_tokens: numbers(Measure::InputTokens),
            cached_tokens: numbers(Measure::CachedTokens),
            output_tokens: numbers(Measure::OutputTokens),
            baseline: tally(arms[0]),
            candidate: tally(arms[1]),
            tasks: tasks.collect(),
            spent_usd: runs.flat_map(TrialRun::costs).reduce(|a, b| a + b),
        }
    }
}

impl ArmTally {
    pub(super) fn of(blocks: &[Block<'_>], arm: usize, last_needed: Option<u32>) -> Self {
        let mut tally = Self::default();
        for block in blocks {
            match block.standing(arm) {
                Standing::Completed => tally.completed += 1,
                Standing::Unfinished => tally.unfinished += 1,
                _ if last_needed.is_some_and(|last| block.number > last) => tally.skipped += 1,
                Standing::Lost => tally.lost += 1,
                Standing::Pending => tally.pending += 1,
            }
            let run = block.run(arm);
            if run.is_some_and(|run| !run.protected_changed.is_empty()) {
                tally.protected_changed += 1;
            }
        }
        tally
    }
}

impl Trial {
    /// The paired statistics of any two arms, with the first as the baseline.
    pub fn compare(&self, arms: [usize; 2]) -> TrialSummary {
        let race = self.race();
        let rule = race.as_ref().map(|race| (&self.design, race));
        TrialSummary::of(&self.blocks(), arms, rule)
    }

    /// Derives `valid`, `stopped_early`, the figures and `gates` from the runs.
    pub fn summarize(&mut self) {
        self.summarize_arms();
        self.valid = !self.blocks().is_empty() && self.missing().is_empty();
        self.stopped_early = self.valid && self.arms.iter().any(|arm| arm.tally.skipped > 0);
        self.summary = self.compare(PAIR);
        self.gates = self.judge_gates();
    }

    /// Holds each arm against the baseline, with Holm's correction for their number.
    fn judge_gates(&self) -> Vec<GateOutcome> {
        let conditions = self.design.fail_if.iter();
        let gates: Vec<Gate> = conditions.filter_map(|text| text.parse().ok()).collect();
        if gates.is_empty() || self.shard.is_some_and(|shard| shard.count > 1) {
            return Vec::new();
        }
        let others = CANDIDATE..self.design.arms.len();
        let mut summaries: Vec<_> = others.map(|arm| self.compare([BASELINE, arm])).collect();
        let mut corrected = Vec::new();
        for measure in gates
            .iter()
            .filter_map(|gate| Measure::named(gate.measure()))
        {
            if !corrected.contains(&measure) {
                correct(&mut summaries, measure);
                corrected.push(measure);
            }
        }
        let mut outcomes = Vec::new();
        for (summary, setup) in summaries.iter().zip(&self.design.arms[CANDIDATE..]) {
            for gate in &gates {
                let measure = Measure::named(gate.measure());
                let mut outcome = gate.judge(measure.map(|measure| summary.get(measure)));
                outcome.arm = (!self.design.is_paired()).then(|| setup.label.clone());
                outcomes.push(outcome);
            }
        }
        outcomes
    }
}

fn correct(summaries: &mut [TrialSummary], measure: Measure) {
    let p_values = summaries
        .iter()
        .map(|it| it.p_value(measure).unwrap_or(1.0));
    let adjusted = dsh_stats::holm(&p_values.collect::<Vec<_>>());
    for (summary, adjusted) in summaries.iter_mut().zip(adjusted) {
        if summary.p_value(measure).is_some() {
            summary.retest(measure, adjusted);
        }
    }
}
