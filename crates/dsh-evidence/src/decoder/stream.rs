//! What a model's stream tells: when its first token came, and what it used.

use serde::Deserialize;

use super::json::{Fold, Folded, Raw};
use super::row::{Body, Step};
use crate::Tokens;

/// What one row adds to the knowledge of a request.
#[derive(Debug, Default)]
pub(crate) struct Sample {
    pub step: Step,
    pub first_token_ms: Option<u64>,
    pub usage: Option<Tokens>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Usage<'a> {
    input_tokens: Raw<'a>,
    cache_read_tokens: Raw<'a>,
    cache_write_tokens: Raw<'a>,
    output_tokens: Raw<'a>,
    reasoning_tokens: Raw<'a>,
}

impl From<Usage<'_>> for Tokens {
    fn from(usage: Usage) -> Self {
        Self {
            input: usage.input_tokens.number(),
            cached: usage.cache_read_tokens.number(),
            cache_write: usage.cache_write_tokens.number(),
            output: usage.output_tokens.number(),
            reasoning: usage.reasoning_tokens.number(),
        }
        .without_repeated_input()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Chunk<'a> {
    r#type: Raw<'a>,
    text: Raw<'a>,
    arguments_delta: Raw<'a>,
    name: Raw<'a>,
    usage: Option<Usage<'a>>,
}

/// One chunk with its time, or a packed run of deltas.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Record<'a> {
    time: Raw<'a>,
    chunk: Option<Chunk<'a>>,
    time0: Raw<'a>,
    dt: Raw<'a>,
    texts: Raw<'a>,
    args: Raw<'a>,
    name: Raw<'a>,
    // Before format 2, a record is a row of its own, and names its step.
    turn: Raw<'a>,
    step: Raw<'a>,
}

impl<'a> Record<'a> {
    pub fn body(mut self, row_time: Raw<'a>) -> Body {
        let mut sample = Sample {
            step: step_of(self.turn, self.step),
            ..Sample::default()
        };
        self.time = row_time;
        self.time0 = row_time;
        sample.push(self);
        Body::Sample(sample)
    }

    fn first_token_ms(&self) -> Option<u64> {
        if let Some(chunk) = &self.chunk {
            let is_delta = chunk.r#type.json().ends_with("-delta\"");
            let has_token = [chunk.text, chunk.arguments_delta, chunk.name]
                .into_iter()
                .any(Raw::has_text);
            return self.time.number().filter(|_| is_delta && has_token);
        }
        let start = self.time0.number()?;
        let members = if self.texts.json().is_empty() {
            self.args
        } else {
            self.texts
        };
        let begins_with_token = members
            .json()
            .strip_prefix("[\"")
            .is_some_and(|rest| !rest.starts_with('"'));
        if self.name.has_text() || begins_with_token {
            return Some(start);
        }
        let empty = members
            .parse::<Vec<Raw>>()?
            .into_iter()
            .position(Raw::has_text)?;
        let offset: f64 = self
            .dt
            .parse::<Vec<f64>>()
            .unwrap_or_default()
            .into_iter()
            .take(empty)
            .sum();
        Some(start.saturating_add_signed(offset as i64))
    }
}

impl<'de> Fold<'de> for Sample {
    type Item = Record<'de>;

    fn push(&mut self, record: Record<'de>) {
        self.first_token_ms = self.first_token_ms.or_else(|| record.first_token_ms());
        if let Some(usage) = record.chunk.and_then(|chunk| chunk.usage) {
            self.usage = Some(usage.into());
        }
    }
}

/// A request that produced no message.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Attempt<'a> {
    turn: Raw<'a>,
    step: Raw<'a>,
    stream: Folded<Sample>,
}

impl Attempt<'_> {
    pub fn body(self) -> Body {
        Body::Sample(Sample {
            step: step_of(self.turn, self.step),
            ..self.stream.0
        })
    }
}

pub(super) fn step_of(turn: Raw, step: Raw) -> Step {
    (turn.number().unwrap_or(0), step.number().unwrap_or(0))
}
