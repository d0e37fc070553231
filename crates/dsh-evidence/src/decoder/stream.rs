//! What a model's stream tells: when its first token came, and what it used.

use serde::Deserialize;

use super::json::Raw;
use super::row::Step;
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
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Chunk<'a> {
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
    pub time: Raw<'a>,
    pub chunk: Option<Chunk<'a>>,
    pub time0: Raw<'a>,
    pub dt: Raw<'a>,
    pub texts: Raw<'a>,
    pub args: Raw<'a>,
    pub name: Raw<'a>,
}

impl Record<'_> {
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

pub(super) fn sample(step: Step, records: &[Record]) -> Sample {
    let chunks = records.iter().filter_map(|record| record.chunk.as_ref());
    Sample {
        step,
        first_token_ms: records.iter().find_map(Record::first_token_ms),
        usage: chunks.rev().find_map(|chunk| chunk.usage).map(Tokens::from),
    }
}
