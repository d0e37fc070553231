//! What the settings can say of a role.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use dsh_agent::Spec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::OutputKind;

/// One role as the settings hold it. For a built-in role, unset fields keep their defaults.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RoleSettings {
    /// Its contract.
    pub output: Option<OutputKind>,
    /// Its name for display.
    pub label: Option<String>,
    /// When to consult it; the agent reads this.
    pub description: Option<String>,
    /// Its standing instructions.
    pub prompt: Option<String>,
    /// Its expert, as a SPEC.
    #[cfg_attr(feature = "ts", ts(type = "string | null"))]
    pub agent: Option<Spec>,
    /// Its model.
    pub model: Option<String>,
    /// The model to try once when that one is unknown or overloaded.
    pub fallback: Option<String>,
    /// How hard it thinks.
    pub effort: Option<Effort>,
    /// Whether it can be consulted; it can unless this is false.
    pub enabled: Option<bool>,
}

/// The roles of the settings, by name.
pub(crate) type RoleTable = BTreeMap<String, RoleSettings>;

/// How hard an expert thinks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ExpertEffort"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effort {
    /// The least.
    Low,
    /// A middle level.
    Medium,
    /// More than most defaults.
    High,
    /// Between `high` and `max`.
    Xhigh,
    /// The most.
    Max,
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Effort {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        serde_json::from_value(text.trim().to_lowercase().into())
            .map_err(|_| format!("`{text}` is not low, medium, high, xhigh or max"))
    }
}
