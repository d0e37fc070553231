//! The figures of a run. Unknown is `None`, never zero.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Tokens by kind. `input`, `cached` and `cache_write` together are the prompt.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Tokens {
    /// Prompt tokens that missed the cache.
    pub input: Option<u64>,
    /// Prompt tokens read from the cache.
    pub cached: Option<u64>,
    /// Prompt tokens written to the cache.
    pub cache_write: Option<u64>,
    /// Reply tokens, reasoning included.
    pub output: Option<u64>,
    /// The part of `output` that was reasoning.
    pub reasoning: Option<u64>,
}

impl Tokens {
    /// Prompt and reply together.
    pub fn total(&self) -> Option<u64> {
        let kinds = [self.input, self.cached, self.cache_write, self.output];
        kinds.into_iter().flatten().reduce(u64::saturating_add)
    }

    /// One request's tokens, counting once a prompt that is reported as both input and cache write.
    ///
    /// The Anthropic protocol keeps the two apart, and harnesses pass them on unchecked, but some
    /// gateways put the same tokens in both.
    #[must_use]
    pub fn without_repeated_input(mut self) -> Self {
        if self.input.is_some() && self.input == self.cache_write {
            self.input = Some(0);
        }
        self
    }

    /// What a later sample of one request adds to an `earlier` one.
    pub(crate) fn beyond(self, earlier: Self) -> Self {
        self.each(earlier, |now, before| {
            Some(now?.saturating_sub(before.unwrap_or(0)))
        })
    }

    fn each(self, other: Self, combine: fn(Option<u64>, Option<u64>) -> Option<u64>) -> Self {
        Self {
            input: combine(self.input, other.input),
            cached: combine(self.cached, other.cached),
            cache_write: combine(self.cache_write, other.cache_write),
            output: combine(self.output, other.output),
            reasoning: combine(self.reasoning, other.reasoning),
        }
    }

    /// The share of the prompt that came from the cache, from 0 to 1.
    pub fn cache_hit(&self) -> Option<f64> {
        let kinds = [self.input, self.cached, self.cache_write];
        let prompt: f64 = kinds.into_iter().flatten().map(|count| count as f64).sum();
        (prompt > 0.0).then_some(self.cached? as f64 / prompt)
    }
}

impl std::ops::AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        *self = self.each(other, |a, b| {
            a.into_iter().chain(b).reduce(u64::saturating_add)
        });
    }
}

/// What a run took. The default knows nothing, as for a plain command.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Metrics {
    /// Turns begun.
    pub turns: Option<u64>,
    /// Model requests begun, without retries.
    pub steps: Option<u64>,
    /// Tool calls, those inside `run_code` included.
    pub tool_calls: Option<u64>,
    /// Calls in which the tool itself failed.
    pub tool_errors: Option<u64>,
    /// Shell commands that ended with a signal or a status other than 0.
    pub command_failures: Option<u64>,
    /// Model requests sent again.
    pub retries: Option<u64>,
    /// Tokens by kind.
    pub tokens: Tokens,
    /// Tokens spent on summarising the history: in the cost, but not in `tokens`.
    pub compaction_tokens: Option<u64>,
    /// How the last turn ended, or `unfinished` or `empty`.
    pub outcome: Option<String>,
    /// Time at work, without the pauses between turns.
    pub wall_ms: Option<u64>,
    /// Time spent waiting for the model.
    pub llm_ms: Option<u64>,
    /// Time spent in tools; parallel calls add up.
    pub tool_ms: Option<u64>,
    /// The sum of the waits for a first token.
    pub ttft_ms: Option<u64>,
    /// The steps in `ttft_ms`.
    pub ttft_steps: Option<u64>,
    /// The sum of the times from first to last token.
    pub decode_ms: Option<u64>,
    /// The tokens produced in `decode_ms`.
    pub decode_tokens: Option<u64>,
    /// US dollars, if every route used has a price.
    pub cost_usd: Option<f64>,
}

impl Metrics {
    /// The figures of this turn and a later one together. A figure that one of them lacks is the
    /// other's, but tokens without a price leave the cost unknown.
    #[must_use]
    pub fn followed_by(&self, later: &Self) -> Self {
        let sum = |figure: fn(&Self) -> Option<u64>| {
            let known = figure(self).into_iter().chain(figure(later));
            known.reduce(u64::saturating_add)
        };
        let is_unpriced = |it: &Self| it.cost_usd.is_none() && it.tokens.total() > Some(0);
        let costs = self.cost_usd.into_iter().chain(later.cost_usd);
        let mut tokens = self.tokens;
        tokens += later.tokens;
        Self {
            turns: sum(|it| it.turns),
            steps: sum(|it| it.steps),
            tool_calls: sum(|it| it.tool_calls),
            tool_errors: sum(|it| it.tool_errors),
            command_failures: sum(|it| it.command_failures),
            retries: sum(|it| it.retries),
            tokens,
            compaction_tokens: sum(|it| it.compaction_tokens),
            outcome: later.outcome.clone().or(self.outcome.clone()),
            wall_ms: sum(|it| it.wall_ms),
            llm_ms: sum(|it| it.llm_ms),
            tool_ms: sum(|it| it.tool_ms),
            ttft_ms: sum(|it| it.ttft_ms),
            ttft_steps: sum(|it| it.ttft_steps),
            decode_ms: sum(|it| it.decode_ms),
            decode_tokens: sum(|it| it.decode_tokens),
            cost_usd: costs
                .reduce(|first, next| first + next)
                .filter(|_| !is_unpriced(self) && !is_unpriced(later)),
        }
    }

    /// The mean wait for a first token.
    pub fn first_token_ms(&self) -> Option<u64> {
        self.ttft_ms?.checked_div(self.ttft_steps?)
    }

    /// The decode rate.
    pub fn tokens_per_second(&self) -> Option<f64> {
        let decode_ms = self.decode_ms.filter(|&ms| ms > 0)?;
        Some(self.decode_tokens? as f64 * 1000.0 / decode_ms as f64)
    }
}
