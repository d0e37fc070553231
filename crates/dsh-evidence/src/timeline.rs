//! A run as spans on a time axis.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a [`Span`] shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SpanKind {
    /// One model request.
    #[default]
    Model,
    /// One tool call.
    Tool,
    /// A failed request that was sent again.
    Retry,
}

/// One stretch of a run. Its texts are masked and cut for display.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Span {
    /// What it shows.
    pub kind: SpanKind,
    /// Milliseconds from the start of the run.
    pub start_ms: u64,
    /// `None` while it runs, or if it never ended.
    pub end_ms: Option<u64>,
    /// The tool's name.
    pub name: String,
    /// The tool's arguments.
    pub arguments: String,
    /// The tool's result, the model's text or the reason for the retry.
    pub result: String,
    /// The tool or its command failed.
    pub failed: bool,
    /// The subagent's session id, if it was a subagent's work.
    pub subagent: Option<String>,
}
