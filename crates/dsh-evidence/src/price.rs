//! What tokens cost.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Prices by `PROVIDER/MODEL`.
pub type Prices = BTreeMap<String, Price>;

/// US dollars per million tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
#[serde(default, deny_unknown_fields)]
pub struct Price {
    /// Prompt tokens that miss the cache.
    pub input: Option<f64>,
    /// Prompt tokens read from the cache.
    pub cached: Option<f64>,
    /// Prompt tokens written to the cache.
    pub cache_write: Option<f64>,
    /// Reply tokens.
    pub output: Option<f64>,
}
