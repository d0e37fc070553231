//! What a recorded session has beyond a run: several prompts, and perhaps several models.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Failure, Outcome};

/// One thing that the user asked, and what came of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Prompt {
    /// The user's words, masked and cut.
    pub text: String,
    /// The `PROVIDER/MODEL` that was asked last for it; `None` until its turn has ended.
    pub route: Option<String>,
    /// How its turn ended; `None` until it has.
    pub outcome: Option<Outcome>,
    /// Why it did not complete.
    pub failure: Option<Failure>,
}

/// One model's part in a session, without subagents and compaction.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RouteShare {
    /// Its `PROVIDER/MODEL`.
    pub route: String,
    /// The replies that it finished.
    pub replies: u64,
    /// Its tokens of all kinds.
    pub tokens: Option<u64>,
    /// What they cost, if it has a price.
    pub cost_usd: Option<f64>,
}
