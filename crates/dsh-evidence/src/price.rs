//! What tokens cost.

pub mod list;

use std::collections::BTreeMap;

use dsh_words::{SettingFact, refuse_value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Tokens;

/// Prices by `PROVIDER/MODEL`.
pub type Prices = BTreeMap<String, Price>;

/// US dollars per million tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
#[serde(default, deny_unknown_fields)]
pub struct Price {
    /// Prompt tokens that miss the cache.
    #[serde(deserialize_with = "dollars")]
    pub input: Option<f64>,
    /// Prompt tokens read from the cache.
    #[serde(deserialize_with = "dollars")]
    pub cached: Option<f64>,
    /// Prompt tokens written to the cache.
    #[serde(deserialize_with = "dollars")]
    pub cache_write: Option<f64>,
    /// Reply tokens.
    #[serde(deserialize_with = "dollars")]
    pub output: Option<f64>,
    /// It comes from the [`list`] that dshx ships, and not from the user.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub is_listed: bool,
}

/// Where the price behind a cost came from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "from", rename_all = "snake_case")]
pub enum PriceSource {
    /// The user's own prices.
    Settings,
    /// The list that dshx ships.
    List {
        /// The table that it was taken from, and when.
        name: String,
    },
    /// The agent counted its cost itself.
    Agent,
}

impl Price {
    /// Whether it has an input and an output price, without which no cost is known.
    pub fn is_complete(&self) -> bool {
        self.input.is_some() && self.output.is_some()
    }

    /// What these tokens cost; unknown without an input and an output price.
    /// Cache reads and writes without a price of their own cost as much as input.
    pub fn cost_usd(&self, tokens: &Tokens) -> Option<f64> {
        let (input, output) = (self.input?, self.output?);
        let parts = [
            (tokens.input, input),
            (tokens.cached, self.cached.unwrap_or(input)),
            (tokens.cache_write, self.cache_write.unwrap_or(input)),
            (tokens.output, output),
        ];
        let micro_dollars = parts
            .into_iter()
            .filter_map(|(count, usd)| Some(count? as f64 * usd));
        micro_dollars.reduce(|a, b| a + b).map(|sum| sum / 1e6)
    }
}

fn dollars<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    match Option::<f64>::deserialize(deserializer)? {
        Some(usd) if !(usd.is_finite() && usd >= 0.0) => Err(serde::de::Error::custom(
            refuse_value(SettingFact::NotAnAmount {
                value: usd.to_string(),
            }),
        )),
        price => Ok(price),
    }
}
