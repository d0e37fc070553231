//! The table that sets the figures of runs side by side.

use serde::Serialize;

use super::Who;
use crate::Language;
use dsh_evidence::record::Run;
use dsh_evidence::{Metrics, text};

#[derive(Serialize)]
pub struct Table {
    pub columns: Vec<Who>,
    pub has_delta: bool,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: &'static str,
    pub cells: Vec<Cell>,
    pub delta: String,
}

#[derive(Serialize)]
pub struct Cell {
    pub text: String,
    /// Percent of the row's largest value.
    share: Option<f64>,
}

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
    pub fn write(self, value: f64) -> String {
        match self {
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

    /// A difference, with its share of `base` where that means something.
    pub fn change(self, delta: f64, base: f64) -> String {
        let share = delta / base;
        if self == Self::Share || !share.is_normal() {
            return self.signed(delta);
        }
        format!("{} ({})", self.signed(delta), Self::Share.signed(share))
    }
}

pub type Figure = fn(&Metrics) -> Option<f64>;

/// The three figures that lead everywhere.
pub fn main_figures(t: Language) -> [(&'static str, Scale, Figure); 3] {
    let labels = t.labels();
    [
        (labels.time, Scale::Time, |m| number(m.wall_ms)),
        (labels.tokens, Scale::Tokens, |m| number(m.tokens.total())),
        (labels.cost, Scale::Money, |m| m.cost_usd),
    ]
}

fn further_figures(t: Language) -> [(&'static str, Scale, Figure); 13] {
    let labels = t.labels();
    [
        (labels.input_tokens, Scale::Tokens, |m| {
            number(m.tokens.input)
        }),
        (labels.cached_tokens, Scale::Tokens, |m| {
            number(m.tokens.cached)
        }),
        (labels.cache_write_tokens, Scale::Tokens, |m| {
            number(m.tokens.cache_write)
        }),
        (labels.output_tokens, Scale::Tokens, |m| {
            number(m.tokens.output)
        }),
        (labels.reasoning_tokens, Scale::Tokens, |m| {
            number(m.tokens.reasoning)
        }),
        (labels.cache_hit, Scale::Share, |m| m.tokens.cache_hit()),
        (labels.first_token, Scale::Time, |m| {
            number(m.first_token_ms())
        }),
        (labels.decode_rate, Scale::Count, Metrics::tokens_per_second),
        (labels.steps, Scale::Count, |m| number(m.steps)),
        (labels.tool_calls, Scale::Count, |m| number(m.tool_calls)),
        (labels.tool_errors, Scale::Count, |m| number(m.tool_errors)),
        (labels.command_failures, Scale::Count, |m| {
            number(m.command_failures)
        }),
        (labels.retries, Scale::Count, |m| number(m.retries)),
    ]
}

fn number(count: Option<u64>) -> Option<f64> {
    count.map(|count| count as f64)
}

impl Table {
    /// Figures that no run reported get no row.
    pub fn of(runs: &[(Who, &Run)], t: Language) -> Self {
        let row = |(name, scale, figure): (_, Scale, Figure)| {
            let values: Vec<_> = runs.iter().map(|(_, run)| figure(&run.metrics)).collect();
            let largest = values.iter().flatten().copied().reduce(f64::max)?;
            let cell = |value: &Option<f64>| Cell {
                text: text::or_unknown(*value, |value| scale.write(value)),
                share: value
                    .map(|value| (100.0 * value / largest).round())
                    .filter(|share| share.is_finite()),
            };
            Some(Row {
                name,
                cells: values.iter().map(cell).collect(),
                delta: match values[..] {
                    [Some(first), Some(second)] => scale.change(second - first, first),
                    _ => text::UNKNOWN.to_owned(),
                },
            })
        };
        let figures = main_figures(t).into_iter().chain(further_figures(t));
        Self {
            columns: runs.iter().map(|(who, _)| who.clone()).collect(),
            has_delta: runs.len() == 2,
            rows: figures.filter_map(row).collect(),
        }
    }
}
