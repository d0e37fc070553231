//! What the advisor hands back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much a verdict matters.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorSeverity"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// Nothing is wrong.
    None,
    /// A remark that can wait.
    Nit,
    /// The agent should change course.
    Concern,
    /// The agent must not go on as it is.
    Blocker,
}
