//! The figures of runs, and how each is written.

use serde::Serialize;

use super::Who;
use crate::Language;
use dsh_evidence::record::Run;
use dsh_evidence::{Metrics, text};

/// How a kind of figure is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Time,
    Tokens,
    Money,
    Count,
    Share,
}

impl Scale {
    /// Writes a value that is not negative.
    pub fn write(self, value: f64) -> String {
        match self {
            // Rounding would turn a small mean into 0ms.
            Self::Time if value < 10.0 && value.fract() != 0.0 => format!("{value:.1}ms"),
            Self::Time => text::duration(value.round() as u64),
            Self::Tokens => text::tokens(value.round() as u64),
            Self::Money => text::money(value),
            Self::Count => format!("{value:.0}"),
            Self::Share => text::percent(value),
        }
    }

    pub fn signed(self, delta: f64) -> String {
        match delta {
            0.0 => "0".to_owned(),
            ..0.0 => format!("−{}", self.write(-delta)),
            _ => format!("+{}", self.write(delta)),
        }
    }

    /// A difference, with its share of `base` where that means something. One of shares is in points.
    pub fn change(self, delta: f64, base: f64, t: Language) -> String {
        if self == Self::Share {
            return t.points(Self::Count.signed((100.0 * delta).round()));
        }
        let share = delta / base.abs();
        if !share.is_normal() {
            return self.signed(delta);
        }
        format!("{} ({})", self.signed(delta), Self::Share.signed(share))
    }
}

/// One thing that is measured of a run or a session.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "session"), allow(dead_code))]
pub enum Figure {
    Time,
    ModelTime,
    ToolTime,
    Cost,
    Tokens,
    PromptTokens,
    InputTokens,
    CachedTokens,
    CacheWriteTokens,
    OutputTokens,
    ReasoningTokens,
    CompactionTokens,
    CacheHit,
    FirstToken,
    DecodeRate,
    Turns,
    Steps,
    ToolCalls,
    ToolErrors,
    CommandFailures,
    Retries,
}

impl Figure {
    /// The three that lead everywhere.
    pub const MAIN: [Self; 3] = [Self::Time, Self::Tokens, Self::Cost];

    const FURTHER: [Self; 13] = [
        Self::InputTokens,
        Self::CachedTokens,
        Self::CacheWriteTokens,
        Self::OutputTokens,
        Self::ReasoningTokens,
        Self::CacheHit,
        Self::FirstToken,
        Self::DecodeRate,
        Self::Steps,
        Self::ToolCalls,
        Self::ToolErrors,
        Self::CommandFailures,
        Self::Retries,
    ];

    pub fn of(self, metrics: &Metrics) -> Option<f64> {
        let tokens = &metrics.tokens;
        let count = match self {
            Self::Cost => return metrics.cost_usd,
            Self::CacheHit => return tokens.cache_hit(),
            Self::DecodeRate => return metrics.tokens_per_second(),
            Self::Time => metrics.wall_ms,
            Self::ModelTime => metrics.llm_ms,
            Self::ToolTime => metrics.tool_ms,
            Self::Tokens => tokens.total(),
            Self::PromptTokens => [tokens.input, tokens.cached, tokens.cache_write]
                .into_iter()
                .flatten()
                .reduce(u64::saturating_add),
            Self::InputTokens => tokens.input,
            Self::CachedTokens => tokens.cached,
            Self::CacheWriteTokens => tokens.cache_write,
            Self::OutputTokens => tokens.output,
            Self::ReasoningTokens => tokens.reasoning,
            Self::CompactionTokens => metrics.compaction_tokens,
            Self::FirstToken => metrics.first_token_ms(),
            Self::Turns => metrics.turns,
            Self::Steps => metrics.steps,
            Self::ToolCalls => metrics.tool_calls,
            Self::ToolErrors => metrics.tool_errors,
            Self::CommandFailures => metrics.command_failures,
            Self::Retries => metrics.retries,
        };
        count.map(|count| count as f64)
    }

    pub fn scale(self) -> Scale {
        match self {
            Self::Time | Self::ModelTime | Self::ToolTime | Self::FirstToken => Scale::Time,
            Self::Cost => Scale::Money,
            Self::CacheHit => Scale::Share,
            Self::Tokens
            | Self::PromptTokens
            | Self::InputTokens
            | Self::CachedTokens
            | Self::CacheWriteTokens
            | Self::OutputTokens
            | Self::ReasoningTokens
            | Self::CompactionTokens => Scale::Tokens,
            Self::DecodeRate
            | Self::Turns
            | Self::Steps
            | Self::ToolCalls
            | Self::ToolErrors
            | Self::CommandFailures
            | Self::Retries => Scale::Count,
        }
    }

    pub fn label(self, t: Language) -> &'static str {
        let labels = t.labels();
        match self {
            Self::Time => labels.time,
            Self::ModelTime => labels.model_time,
            Self::ToolTime => labels.tool_time,
            Self::Cost => labels.cost,
            Self::Tokens => labels.tokens,
            Self::PromptTokens => labels.prompt_tokens,
            Self::InputTokens => labels.input_tokens,
            Self::CachedTokens => labels.cached_tokens,
            Self::CacheWriteTokens => labels.cache_write_tokens,
            Self::OutputTokens => labels.output_tokens,
            Self::ReasoningTokens => labels.reasoning_tokens,
            Self::CompactionTokens => labels.compaction_tokens,
            Self::CacheHit => labels.cache_hit,
            Self::FirstToken => labels.first_token,
            Self::DecodeRate => labels.decode_rate,
            Self::Turns => labels.turns,
            Self::Steps => labels.steps,
            Self::ToolCalls => labels.tool_calls,
            Self::ToolErrors => labels.tool_errors,
            Self::CommandFailures => labels.command_failures,
            Self::Retries => labels.retries,
        }
    }

    pub fn text(self, metrics: &Metrics) -> Option<String> {
        self.of(metrics).map(|value| self.scale().write(value))
    }
}

/// The name and scale of each of [`Figure::MAIN`].
pub fn main_figures(t: Language) -> [(&'static str, Scale, Figure); 3] {
    Figure::MAIN.map(|figure| (figure.label(t), figure.scale(), figure))
}

/// What a run or a consultation took, as text. A figure that was not reported is `None`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Figures {
    /// Time at work.
    pub time: Option<String>,
    /// Model requests.
    pub steps: Option<String>,
    /// Tool calls.
    pub tool_calls: Option<String>,
    /// Tokens of all kinds.
    pub tokens: Option<String>,
    /// Prompt tokens, cached or not.
    pub tokens_in: Option<String>,
    /// Reply tokens.
    pub tokens_out: Option<String>,
    /// The share of the prompt that came from the cache.
    pub cache_hit: Option<String>,
    /// The mean wait for a first token.
    pub first_token: Option<String>,
    /// Tokens per second, without the unit.
    pub decode_rate: Option<String>,
    /// US dollars.
    pub cost: Option<String>,
}

impl Figures {
    /// The figures of a run.
    pub fn of(metrics: &Metrics) -> Self {
        Self {
            time: Figure::Time.text(metrics),
            steps: Figure::Steps.text(metrics),
            tool_calls: Figure::ToolCalls.text(metrics),
            tokens: Figure::Tokens.text(metrics),
            tokens_in: Figure::PromptTokens.text(metrics),
            tokens_out: Figure::OutputTokens.text(metrics),
            cache_hit: Figure::CacheHit.text(metrics),
            first_token: Figure::FirstToken.text(metrics),
            decode_rate: Figure::DecodeRate.text(metrics),
            cost: Figure::Cost.text(metrics),
        }
    }
}

/// The figures of runs, side by side.
#[derive(Serialize)]
pub struct Table {
    pub columns: Vec<Who>,
    pub has_delta: bool,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub cells: Vec<Cell>,
    /// The second value minus the first, if there are just two.
    pub delta: String,
}

#[derive(Serialize)]
pub struct Cell {
    pub text: String,
    /// Percent of the row's largest value.
    share: Option<f64>,
}

impl Table {
    pub fn of(runs: &[(Who, &Run)], t: Language) -> Self {
        let row = |figure: Figure| {
            let values: Vec<_> = runs
                .iter()
                .map(|(_, run)| figure.of(&run.metrics))
                .collect();
            Row::of(figure.label(t), figure.scale(), &values, t)
        };
        let figures = Figure::MAIN.into_iter().chain(Figure::FURTHER);
        Self {
            columns: runs.iter().map(|(who, _)| who.clone()).collect(),
            has_delta: runs.len() == 2,
            rows: figures.filter_map(row).collect(),
        }
    }
}

impl Row {
    /// A figure that nobody reported gets no row.
    pub fn of(
        name: impl Into<String>,
        scale: Scale,
        values: &[Option<f64>],
        t: Language,
    ) -> Option<Self> {
        let largest = values.iter().flatten().copied().reduce(f64::max)?;
        let cell = |value: &Option<f64>| Cell {
            text: text::or_unknown(*value, |value| scale.write(value)),
            share: value
                .map(|value| (100.0 * value / largest).round())
                .filter(|share| share.is_finite() && values.len() > 1),
        };
        Some(Self {
            name: name.into(),
            cells: values.iter().map(cell).collect(),
            delta: match *values {
                [Some(first), Some(second)] => scale.change(second - first, first, t),
                _ => text::UNKNOWN.to_owned(),
            },
        })
    }
}
