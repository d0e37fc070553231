//! dshx as a server of the Model Context Protocol, for Claude Code, Codex and other hosts.
//!
//! The caller is a model. So it chooses among what the user has set up, and can name no command,
//! path or limit: those come from the user's settings alone.

mod compare;
mod consult;
mod definitions;
mod jobs;
mod protocol;
mod register;
mod server;
mod spending;

use dsh_agent::LabelledSpec;
use dsh_consult::settings::Dollars;
use dsh_evidence::settings::TimeLimit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::compare::ProjectTrust;
pub use self::protocol::serve;
pub use self::register::{Host, Registration};

/// The `[mcp]` section of the settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct McpSettings {
    /// The candidates of a comparison for which the host's model names none.
    pub candidates: Vec<LabelledSpec>,
    /// US dollars that all hosts together may spend in any 24 hours; 0 is no cap.
    pub max_daily_cost_usd: Dollars,
    /// US dollars for each candidate; 0 is no cap.
    pub max_candidate_cost_usd: Dollars,
    /// What a run of unknown cost counts as, against the daily cap.
    pub unpriced_cost_usd: Dollars,
    /// How long a call waits for its work before it returns an id; at most 5 minutes.
    pub wait: TimeLimit,
}

impl Default for McpSettings {
    fn default() -> Self {
        let dollars = |usd| Dollars::try_from(usd).expect("an amount");
        Self {
            candidates: Vec::new(),
            max_daily_cost_usd: dollars(25.0),
            max_candidate_cost_usd: dollars(5.0),
            unpriced_cost_usd: dollars(1.0),
            // Many hosts give up on a call after a minute.
            wait: TimeLimit::from_secs(45),
        }
    }
}
